//! Applies a formula once, to a block of neighbouring cells at a time.

use super::Memory;
use super::lanes::{BLOCK, Lane, perform};
use super::planes::Margins;
use crate::analysis::kernels::formula::{Formula, Step};
use crate::value::{Cells, Grid};

impl<L: Lane> Memory<L> {
    #[inline(always)]
    pub(super) fn sweep(&mut self, formula: &Formula, grid: &Grid) -> Cells {
        match grid.cells {
            Cells::Numbers(_) => Cells::Numbers(self.sweep_to(formula, grid, i64::from)),
            _ => Cells::Chars(self.sweep_to(formula, grid, |code| code as u8)),
        }
    }

    #[inline(always)]
    pub(super) fn sweep_to<T>(
        &mut self,
        formula: &Formula,
        grid: &Grid,
        cell: impl Fn(i32) -> T,
    ) -> Vec<T> {
        let margins = &self.prepare(formula, grid);
        let window = grid.window;
        let first = margins.index([0; 3]);
        let mut cells = Vec::with_capacity(window.cells());
        let mut block = 0..0;
        let steps = formula.needed_for(formula.result);
        for line in (0..window.cells()).step_by(window.cols()) {
            let mut next = margins.index(window.point(line)) - first;
            let end = next + window.cols();
            while next < end {
                if next >= block.end {
                    block = next..next + BLOCK;
                    self.perform(formula, &steps, margins, next);
                }
                let result = value(
                    formula,
                    &self.planes,
                    self.values.blocks(),
                    margins,
                    block.start,
                    formula.result,
                );
                let stretch = &result[next - block.start..end.min(block.end) - block.start];
                cells.extend(stretch.iter().map(|lane| cell(lane.number())));
                next += stretch.len();
            }
        }
        cells
    }

    #[inline(always)]
    fn perform(&mut self, formula: &Formula, steps: &[usize], margins: &Margins, start: usize) {
        for &index in steps {
            let (earlier, later) = self.values.blocks_mut().split_at_mut(index);
            perform(
                &formula.steps[index].0,
                &mut later[0],
                #[inline(always)]
                |step| value(formula, &self.planes, earlier, margins, start, step),
            );
        }
    }
}

/// A step's numbers for the block that starts this far from the window's first cell.
#[inline(always)]
fn value<'m, L>(
    formula: &Formula,
    planes: &'m [Vec<L>],
    values: &'m [[L; BLOCK]],
    margins: &Margins,
    start: usize,
    step: usize,
) -> &'m [L; BLOCK] {
    match formula.steps[step].0 {
        Step::Source(plane, offset) => planes[plane][start + margins.index(offset)..]
            .first_chunk()
            .expect("the planes are long enough"),
        _ => &values[step],
    }
}
