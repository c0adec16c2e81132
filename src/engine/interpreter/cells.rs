//! `cells`: every cell's next value, from the grid as it stands.
//!
//! On an endless grid the rule is applied within a box. On each side the box is widened until the
//! rule provably gives everything beyond it one value, which is the new background. A box that is
//! nearly empty is halved again and again, and only the chunks without such a proof are kept.

use super::intervals::{Abstract, Interpretation};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::Machine;
use crate::ir::{Expr, Slot};
use crate::value::{Chunks, Corners, FARTHEST_CHUNK, Grid, Value, hull};

/// Further out than any grid reaches.
const FAR: i64 = 1 << 40;

/// A box is halved if it has this many cells for each that is not background.
const SPARSE: usize = 4096;

/// Halving is given up after this many proofs for each chunk that the grid has. A rule that needs
/// more fills much of the box.
const PROOFS_PER_CHUNK: usize = 512;

impl Machine<'_> {
    pub(super) fn cells(&mut self, grid: Slot, pos: Slot, cell: &Expr) -> Fallible<()> {
        let (grown, background) = self.room_for_changes(grid, pos, cell)?;
        if let Some(grown) = grown {
            self.slots[grid] = grown.into();
        }
        let old = self.slots[grid].clone();
        let old = old.as_grid();
        let mut cells = old.cells.clone();
        for index in 0..cells.len() {
            self.watch.check()?;
            self.slots[pos] = Value::position(old.point(index), old.shape.rank);
            cells.set(index, &self.eval(cell)?);
        }
        self.set(grid, Grid { background, ..old.with_cells(cells) }.into());
        Ok(())
    }

    /// For an endless grid: the grid that keeps all but the next background, unless that is this one,
    /// and that background.
    pub fn room_for_changes(
        &mut self,
        grid: Slot,
        pos: Slot,
        cell: &Expr,
    ) -> Fallible<(Option<Grid>, Option<Value>)> {
        let value = self.slots[grid].clone();
        let own = value.as_grid();
        if own.background.is_none() {
            return Ok((None, None));
        }
        let rank = own.shape.rank;
        self.slots[pos] = Value::position([FAR; 3], rank);
        let background = self.eval(cell)?;
        let proof = Proof { rank, pos, cell, background: &background };
        let changes = proof.bounds(self, own.touched_corners().unwrap_or_default())?;
        let corners = hull(changes, ([0; 3], own.shape.size.map(|extent| extent - 1)));
        self.watch.check()?;
        if own.is_sparse_in(corners, SPARSE) {
            let touched = own.touched_chunks([0; 3]);
            self.slots[grid] = own.in_chunks(touched.clone())?.into();
            let chunks = proof.chunks(self, changes, touched);
            self.slots[grid] = value.clone();
            if let Some(chunks) = chunks? {
                return Ok((Some(own.in_chunks(chunks)?), Some(background)));
            }
        }
        let is_right = own.chunks.is_none() && own.frame().corners() == corners;
        Ok((if is_right { None } else { Some(own.between(corners)?) }, Some(background)))
    }
}

/// Finds where a rule gives the next background.
struct Proof<'r> {
    rank: u8,
    pos: Slot,
    cell: &'r Expr,
    background: &'r Value,
}

impl Proof<'_> {
    fn axes(&self) -> std::ops::Range<usize> {
        3 - usize::from(self.rank)..3
    }

    fn holds_in(&self, interpretation: &mut Interpretation, (low, high): Corners) -> bool {
        let coordinates = self.axes().map(|axis| Abstract::between((low[axis], high[axis])));
        interpretation.bind(self.pos, Abstract::tuple(coordinates.collect()));
        interpretation.eval(self.cell) == Abstract::Known(self.background.clone())
    }

    /// A box around this one, beyond which the proof holds.
    fn bounds(&self, machine: &mut Machine, (mut low, mut high): Corners) -> Fallible<Corners> {
        let mut interpretation = Interpretation::new(machine);
        let mut holds = |axis: usize, from: i64, to: i64| {
            let (mut low, mut high) = ([-FAR; 3], [FAR; 3]);
            (low[axis], high[axis]) = (from, to);
            self.holds_in(&mut interpretation, (low, high))
        };
        for axis in self.axes() {
            low[axis] -= least_margin(|margin| holds(axis, -FAR, low[axis] - margin - 1))?;
            high[axis] += least_margin(|margin| holds(axis, high[axis] + margin + 1, FAR))?;
        }
        Ok((low, high))
    }

    /// Adds the chunks of a box where the proof fails. `None` if there are too many.
    fn chunks(
        &self,
        machine: &mut Machine,
        whole: Corners,
        mut chunks: Chunks,
    ) -> Fallible<Option<Chunks>> {
        let watch = machine.watch;
        let mut interpretation = Interpretation::new(machine);
        let mut boxes = vec![whole];
        for _ in 0..(chunks.len() + 1) * PROOFS_PER_CHUNK {
            let Some((low, high)) = boxes.pop() else {
                // Which error is met first must not depend on how the chunks came to be.
                chunks.sort();
                return Ok(Some(chunks));
            };
            watch.check()?;
            if self.holds_in(&mut interpretation, (low, high)) {
                continue;
            }
            match chunks.halves((low, high)) {
                Some([first, second]) => boxes.extend([second, first]),
                None => chunks.cover((low, high)),
            }
        }
        Ok(None)
    }
}

/// Zero or the least power of two that is enough.
fn least_margin(mut is_enough: impl FnMut(i64) -> bool) -> Fallible<i64> {
    let powers = (0..=FARTHEST_CHUNK.ilog2()).map(|power| 1 << power);
    [0].into_iter().chain(powers).find(|margin| is_enough(*margin)).ok_or_else(|| {
        Diagnostic::run("this rule may tell the cells of the background apart at any distance, and an endless grid has no end of them")
            .help("bound the rule, as in `if inside(pos)`, or write single cells with `grid[p] = …`")
    })
}
