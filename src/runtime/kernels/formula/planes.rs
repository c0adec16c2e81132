//! A plane holds a number for each cell of a grid's window, and for a margin around it.

use super::lanes::{BLOCK, Lane};
use crate::analysis::kernels::formula::{Formula, Plane, Step};
use crate::lir::Range;
use crate::runtime::kernels::vectorised;
use crate::runtime::objects::word_of_cell as word_of;
use crate::value::{Cells, Grid, Point};

/// A plane goes on for this many rows and a block, so that a tile or a block can pass its end.
pub const SPARE_ROWS: usize = 3;

/// Where the window lies in a plane.
pub struct Margins {
    pub margin: Point,
    pub size: Point,
}

impl Margins {
    pub fn of(formula: &Formula, grid: &Grid) -> Self {
        let reach = |axis: usize| {
            let offsets = formula.steps.iter().map(|(step, _)| {
                if let Step::Source(_, offset) = step { offset[axis].abs() } else { 0 }
            });
            offsets.max().unwrap_or(0)
        };
        let margin = [0, 1, 2].map(reach);
        Self { margin, size: [0, 1, 2].map(|axis| grid.window.size[axis] + 2 * margin[axis]) }
    }

    /// Of a point that counts from the window's first cell.
    pub fn index(&self, point: Point) -> usize {
        (0..3).fold(0, |index, axis| index * self.size[axis] + point[axis] + self.margin[axis])
            as usize
    }
}

/// Every number is in the plane's range, in the margin too, so every step's is in its own.
#[inline(always)]
pub fn fill<L: Lane>(
    numbers: &mut Vec<L>,
    plane: &Plane,
    range: Range,
    grid: &Grid,
    margins: &Margins,
) {
    let window = grid.window;
    let side = margins.margin[2] as usize;
    let width = margins.size[2] as usize;
    let (outside, wraps) = match plane {
        Plane::Cells(own, wraps) => (own.background.as_ref().map_or(range.low, word_of), *wraps),
        _ => (range.low, false),
    };
    let count = margins.size.iter().product::<i64>() as usize;
    numbers.resize(count + BLOCK + SPARE_ROWS * width, L::default());
    let (lines, rest) = numbers.split_at_mut(count);
    rest.fill(L::of(outside));
    let along = |axis: usize| -margins.margin[axis]..window.size[axis] + margins.margin[axis];
    for ((level, row), line) in
        itertools::iproduct!(along(0), along(1)).zip(lines.chunks_exact_mut(width))
    {
        let point = if wraps { window.wrap([level, row, 0]) } else { [level, row, 0] };
        let Some(first) = window.index(point) else {
            line.fill(L::of(outside));
            continue;
        };
        let own = &mut line[side..][..window.cols()];
        let at = |axis: usize| grid.origin[axis] + point[axis];
        match plane {
            Plane::Cells(source, _) => match &source.cells {
                Cells::Numbers(cells) => own
                    .iter_mut()
                    .zip(&cells[first..])
                    .for_each(|(lane, cell)| *lane = L::of(*cell)),
                _ => own
                    .iter_mut()
                    .zip(&source.chars()[first..])
                    .for_each(|(lane, cell)| *lane = L::of((*cell).into())),
            },
            Plane::Coordinate(2) => (at(2)..).zip(own).for_each(|(col, lane)| *lane = L::of(col)),
            Plane::Coordinate(axis) => own.fill(L::of(at(*axis))),
            Plane::Inside => {
                own.fill(L::default());
                if grid.shape.index([at(0), at(1), 0]).is_some() {
                    own[-at(2) as usize..][..grid.shape.cols()].fill(L::of(1));
                }
            }
        }
        for col in (0..side).chain(width - side..width) {
            let across = side + (col as i64 - side as i64).rem_euclid(window.size[2]) as usize;
            line[col] = if wraps { line[across] } else { L::of(outside) };
        }
    }
}

pub fn measure(grid: &Grid) -> Range {
    vectorised(
        #[inline(always)]
        || range_of(grid),
    )
}

/// A range that holds the cells and the background. The grid must not be wide.
#[inline(always)]
pub fn range_of(grid: &Grid) -> Range {
    let cells = match &grid.cells {
        Cells::Numbers(cells) => {
            let (mut low, mut high) = (i32::MAX, i32::MIN);
            // A stretch stays in the cache from one pass to the next.
            for cells in cells.chunks(2 * BLOCK) {
                // Narrow numbers compare many at a time. Joining the bits shows whether all are narrow.
                if cells.iter().fold(0, |bits, cell| bits | (cell ^ (cell >> 63))) > i32::MAX.into()
                {
                    return Range::ANY;
                }
                (low, high) = cells.iter().fold((low, high), |(low, high), cell| {
                    (low.min(*cell as i32), high.max(*cell as i32))
                });
            }
            Range::new(low.into(), high.into())
        }
        _ => {
            let (low, high) = grid
                .chars()
                .iter()
                .fold((u8::MAX, 0), |(low, high), cell| (low.min(*cell), high.max(*cell)));
            Range::new(low.into(), high.into())
        }
    };
    grid.background.iter().map(word_of).map(Range::exactly).fold(cells, Range::union)
}
