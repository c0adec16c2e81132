//! Runs a formula's steps over a grid, in the narrowest integers that hold all of its values.

mod batch;
mod compiled;
mod fronts;
mod lanes;
mod planes;
mod sweep;
mod tiles;

use std::num::Wrapping;

use super::vectorised;
use crate::analysis::kernels::formula::{Formula, Step};
use crate::engine::Watch;
use crate::lir::Range;
use crate::value::{Cells, Grid};
use lanes::{Aligned, BLOCK, Lane};
pub use planes::measure;
use planes::{Margins, fill};
pub use tiles::{Outcome, RepeatedFormula};

#[derive(Default)]
struct Memory<L> {
    planes: Vec<Vec<L>>,
    /// A block for each step.
    values: Aligned<L>,
    /// See `batch`.
    strips: Aligned<L>,
    changes: Vec<tiles::Change<L>>,
    codes: compiled::TileCodes,
}

/// Memory that one application leaves for the next.
#[derive(Default)]
pub struct Lanes {
    bytes: Memory<Wrapping<i8>>,
    narrow: Memory<Wrapping<i16>>,
    wide: Memory<Wrapping<i32>>,
}

/// Does the work with the memory whose lanes suit the formula.
macro_rules! narrowest {
    ($lanes:expr, $formula:expr, $memory:ident => $work:expr) => {{
        let fits = |most: i64| {
            let all = Range::new(-most - 1, most);
            $formula.steps.iter().all(|(_, range)| range.union(all) == all)
        };
        match $lanes {
            Lanes { bytes: $memory, .. } if fits(i8::MAX.into()) => $work,
            Lanes { narrow: $memory, .. } if fits(i16::MAX.into()) => $work,
            Lanes { wide: $memory, .. } => $work,
        }
    }};
}

impl Lanes {
    /// The cells of the grid's window after the rule.
    pub fn apply(&mut self, formula: &Formula, grid: &Grid) -> Cells {
        vectorised(
            #[inline(always)]
            || self.apply_portably(formula, grid),
        )
    }

    #[inline(always)]
    fn apply_portably(&mut self, formula: &Formula, grid: &Grid) -> Cells {
        narrowest!(self, formula, memory => memory.sweep(formula, grid))
    }

    /// The lowest byte of the formula's value for each cell.
    pub fn bytes(&mut self, formula: &Formula, grid: &Grid) -> Vec<u8> {
        vectorised(
            #[inline(always)]
            || narrowest!(self, formula, memory => memory.sweep_to(formula, grid, |code| code as u8)),
        )
    }

    /// Applies the rule again and again to a flat, bounded grid. `None` if the watch halts, or the grid
    /// comes back to an earlier state.
    pub fn repeat(
        &mut self,
        rule: &RepeatedFormula,
        grid: &Grid,
        watch: &Watch,
    ) -> Option<Outcome> {
        vectorised(
            #[inline(always)]
            || narrowest!(self, rule.formula, memory => memory.repeat(rule, grid, watch)),
        )
    }
}

impl<L: Lane> Memory<L> {
    /// Fills the planes, and the blocks of the constants.
    #[inline(always)]
    fn prepare(&mut self, formula: &Formula, grid: &Grid) -> Margins {
        let margins = Margins::of(formula, grid);
        self.planes.resize(self.planes.len().max(formula.planes.len()), Vec::new());
        for ((plane, range), numbers) in formula.planes.iter().zip(&mut self.planes) {
            fill(numbers, plane, *range, grid, &margins);
        }
        self.values.make_room(formula.steps.len() * BLOCK);
        for ((step, _), value) in formula.steps.iter().zip(self.values.blocks_mut()) {
            if let Step::Constant(constant) = step {
                value.fill(L::of((*constant).into()));
            }
        }
        margins
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::analysis::kernels::formula::Plane;
    use crate::value::Shape;

    #[test]
    fn the_portable_path_divides_as_the_processor_does() {
        let shape = Shape::new([1, 3, 700], 2).unwrap();
        for (greatest, divisor) in
            itertools::iproduct!([100, 30_000, i64::from(i32::MAX)], [1, 3, 7, 4096, 29_999])
        {
            let cells: Vec<i64> =
                (0..2100).map(|index| greatest - index * index % greatest).collect();
            let grid = Arc::new(Grid::new(shape, Cells::Numbers(cells.clone())));
            let range = planes::range_of(&grid);
            let formula = Formula {
                planes: vec![(Plane::Cells(grid.clone(), true), range)],
                steps: vec![
                    (Step::Source(0, [0, 1, 0]), range),
                    (Step::Quotient(0, divisor), range),
                ],
                result: 1,
                reads_cells: false,
            };
            let below = cells.iter().cycle().skip(700).take(2100);
            let wanted = Cells::Numbers(below.map(|cell| cell / i64::from(divisor)).collect());
            assert_eq!(Lanes::default().apply_portably(&formula, &grid), wanted);
            assert_eq!(Lanes::default().apply(&formula, &grid), wanted);
        }
    }
}
