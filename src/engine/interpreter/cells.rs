//! `cells`: every cell's next value, from the grid as it stands.
//!
//! On an endless grid the rule is first tried far out in the background. Any cell that finds
//! background wherever that trial looked must behave the same, so only cells within the trial's
//! reach of a written one need the rule.

use crate::diagnostic::{Diagnostic, Fallible};
use crate::engine::Machine;
use crate::ir::{Expr, Op, Slot};
use crate::value::{Point, Value};

const FAR: i64 = 1 << 30;

/// How far from the trial's position the grid has been read.
pub struct Reach {
    from: Point,
    cells: i64,
}

impl Reach {
    pub(super) fn note(&mut self, op: Op, args: &[&Value]) {
        if let (Op::Index | Op::Lookup, [Value::Grid(_), position, ..]) = (op, args) {
            let distance = position
                .as_point()
                .iter()
                .zip(self.from)
                .map(|(to, from)| to.saturating_sub(from).saturating_abs())
                .max();
            // A read near the map is of a fixed cell, and not of a neighbour.
            self.cells =
                self.cells.max(distance.filter(|distance| *distance < FAR / 2).unwrap_or(0));
        }
    }
}

impl Machine<'_> {
    pub(super) fn cells(&mut self, grid: Slot, pos: Slot, cell: &Expr) -> Fallible<()> {
        self.cover_reach(grid, pos, cell)?;
        let old = self.slots[grid].clone();
        let old = old.as_grid();
        let mut cells = old.cells.clone();
        for index in 0..old.window.cells() {
            self.watch.check()?;
            self.slots[pos] = Value::position(old.point(index), old.shape.rank);
            cells.set(index, &self.eval(cell)?);
        }
        self.set(grid, old.with_cells(cells).into());
        Ok(())
    }

    /// Grows an endless grid's window to hold every cell that the rule can change.
    pub(in crate::engine) fn cover_reach(
        &mut self,
        grid: Slot,
        pos: Slot,
        cell: &Expr,
    ) -> Fallible<()> {
        let rank = self.slots[grid].as_grid().shape.rank;
        let Some(background) = self.slots[grid].as_grid().background.clone() else { return Ok(()) };
        let from = [if rank == 3 { FAR } else { 0 }, FAR, FAR];
        self.slots[pos] = Value::position(from, rank);
        let outer = self.reach.replace(Reach { from, cells: 0 });
        let result = self.eval(cell);
        let reach = std::mem::replace(&mut self.reach, outer).map_or(0, |reach| reach.cells);
        if result? != background {
            return Err(Diagnostic::run(
                "this rule changes the untouched background, of which an endless grid has no end",
            ));
        }
        let Some((low, high)) = self.slots[grid].as_grid().touched_corners() else { return Ok(()) };
        let margin = [if rank == 3 { reach } else { 0 }, reach, reach];
        self.slots[grid].grid_mut().cover(
            [0, 1, 2].map(|axis| low[axis] - margin[axis]),
            [0, 1, 2].map(|axis| high[axis] + margin[axis]),
        )
    }
}
