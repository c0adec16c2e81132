//! `cells`: every cell's next value, from the grid as it stands.
//!
//! On an endless grid the rule is applied within a box. On each side the box is widened until the
//! rule provably gives everything beyond it one value, which is the new background.

use super::intervals::{Abstract, Interpretation};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::Machine;
use crate::ir::{Expr, Slot};
use crate::limits;
use crate::value::{Grid, Value};

/// Further out than any grid reaches.
const FAR: i64 = 1 << 40;

impl Machine<'_> {
    pub(super) fn cells(&mut self, grid: Slot, pos: Slot, cell: &Expr) -> Fallible<()> {
        let (grown, background) = self.window_for_changes(grid, pos, cell)?;
        if let Some(grown) = grown {
            self.slots[grid] = grown.into();
        }
        let old = self.slots[grid].clone();
        let old = old.as_grid();
        let mut cells = old.cells.clone();
        for index in 0..old.window.cells() {
            self.watch.check()?;
            self.slots[pos] = Value::position(old.point(index), old.shape.rank);
            cells.set(index, &self.eval(cell)?);
        }
        self.set(grid, Grid { background, ..old.with_cells(cells) }.into());
        Ok(())
    }

    /// For an endless grid: the grid with a window that holds all but the next background, if it needs
    /// another window, and that background.
    pub fn window_for_changes(
        &mut self,
        grid: Slot,
        pos: Slot,
        cell: &Expr,
    ) -> Fallible<(Option<Grid>, Option<Value>)> {
        let own = self.slots[grid].as_grid();
        if own.background.is_none() {
            return Ok((None, None));
        }
        let (rank, (mut low, mut high)) =
            (own.shape.rank, own.touched_corners().unwrap_or_default());
        let axes = 3 - usize::from(rank)..3;
        self.slots[pos] = Value::position([FAR; 3], rank);
        let background = self.eval(cell)?;
        let mut interpretation = Interpretation::new(self);
        let mut is_untouched = |axis: usize, stretch: (i64, i64)| {
            let coordinate = |own| if own == axis { stretch } else { (-FAR, FAR) };
            let coordinates = axes.clone().map(coordinate).map(Abstract::between);
            interpretation.bind(pos, Abstract::tuple(coordinates.collect()));
            interpretation.eval(cell) == Abstract::Known(background.clone())
        };
        for axis in axes.clone() {
            low[axis] -= least_margin(|margin| is_untouched(axis, (-FAR, low[axis] - margin - 1)))?;
            high[axis] +=
                least_margin(|margin| is_untouched(axis, (high[axis] + margin + 1, FAR)))?;
        }
        self.watch.check()?;
        Ok((self.slots[grid].as_grid().narrowed(low, high)?, Some(background)))
    }
}

/// Zero or the least power of two that is enough.
fn least_margin(mut is_enough: impl FnMut(i64) -> bool) -> Fallible<i64> {
    let powers = (0..=limits::GRID_CELLS.ilog2()).map(|power| 1 << power);
    [0].into_iter().chain(powers).find(|margin| is_enough(*margin)).ok_or_else(|| {
        Diagnostic::run("this rule may tell the cells of the background apart at any distance, and an endless grid has no end of them")
            .help("bound the rule, as in `if inside(pos)`, or write single cells with `grid[p] = …`")
    })
}
