//! Runs a formula's steps over the grid, in the narrowest integers that hold all of its values.
//!
//! As for a stencil, a step is one plain loop over a block of cells of planes with a margin.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use super::vectors::vectorised;
use crate::analysis::kernels::formula::{Formula, Operator, Plane, Step};
use crate::lir::Range;
use crate::runtime::objects::word_of_cell as word_of;
use crate::value::{Cells, Grid, Point};

/// Cells at a time: all the steps' values stay in the first-level cache.
const BLOCK: usize = 512;

trait Lane:
    Copy
    + Default
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn of(number: i64) -> Self;
    fn number(self) -> i32;
}

macro_rules! lane {
    ($($integer:ty),*) => {$(
        impl Lane for Wrapping<$integer> {
            #[inline(always)]
            fn of(number: i64) -> Self {
                Self(number as $integer)
            }

            #[inline(always)]
            fn number(self) -> i32 {
                self.0.into()
            }
        }
    )*};
}

lane!(i16, i32);

#[derive(Default)]
struct Memory<L> {
    planes: Vec<Vec<L>>,
    values: Vec<[L; BLOCK]>,
}

/// Memory that one application leaves for the next.
#[derive(Default)]
pub struct Lanes {
    narrow: Memory<Wrapping<i16>>,
    wide: Memory<Wrapping<i32>>,
}

/// Where the window lies in a plane.
struct Margins {
    margin: Point,
    size: Point,
}

impl Margins {
    fn of(formula: &Formula, grid: &Grid) -> Self {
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
    fn index(&self, point: Point) -> usize {
        (0..3).fold(0, |index, axis| index * self.size[axis] + point[axis] + self.margin[axis])
            as usize
    }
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
        let narrow = Range::new(i16::MIN.into(), i16::MAX.into());
        match formula.steps.iter().all(|(_, range)| range.union(narrow) == narrow) {
            true => self.narrow.apply(formula, grid),
            false => self.wide.apply(formula, grid),
        }
    }
}

impl<L: Lane> Memory<L> {
    #[inline(always)]
    fn apply(&mut self, formula: &Formula, grid: &Grid) -> Cells {
        let margins = Margins::of(formula, grid);
        self.planes.resize(self.planes.len().max(formula.planes.len()), Vec::new());
        for ((plane, range), numbers) in formula.planes.iter().zip(&mut self.planes) {
            fill(numbers, plane, *range, grid, &margins);
        }
        self.values.resize(self.values.len().max(formula.steps.len()), [L::default(); BLOCK]);
        for ((step, _), value) in formula.steps.iter().zip(&mut self.values) {
            if let Step::Constant(constant) = step {
                value.fill(L::of((*constant).into()));
            }
        }
        match grid.cells {
            Cells::Numbers(_) => Cells::Numbers(self.results(formula, grid, &margins, i64::from)),
            _ => Cells::Chars(self.results(formula, grid, &margins, |code| code as u8)),
        }
    }

    #[inline(always)]
    fn results<T>(
        &mut self,
        formula: &Formula,
        grid: &Grid,
        margins: &Margins,
        cell: impl Fn(i32) -> T,
    ) -> Vec<T> {
        let (window, first) = (grid.window, margins.index([0; 3]));
        let mut cells = Vec::with_capacity(window.cells());
        let mut block = 0..0;
        for line in (0..window.cells()).step_by(window.cols()) {
            let mut next = margins.index(window.point(line)) - first;
            let end = next + window.cols();
            while next < end {
                if next >= block.end {
                    block = next..next + BLOCK;
                    self.perform(formula, margins, next);
                }
                let result = value(
                    formula,
                    &self.planes,
                    &self.values,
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
    fn perform(&mut self, formula: &Formula, margins: &Margins, start: usize) {
        for (index, (step, _)) in formula.steps.iter().enumerate() {
            let (earlier, later) = self.values.split_at_mut(index);
            perform(
                step,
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

#[inline(always)]
fn perform<'m, L: Lane + 'm>(
    step: &Step,
    out: &mut [L; BLOCK],
    value: impl Fn(usize) -> &'m [L; BLOCK],
) {
    #[inline(always)]
    fn each<L>(out: &mut [L; BLOCK], result: impl Fn(usize) -> L) {
        out.iter_mut().enumerate().for_each(|(lane, own)| *own = result(lane));
    }
    match *step {
        Step::Constant(_) | Step::Source(..) => {}
        Step::Binary(operator, a, b) => {
            let (a, b) = (value(a), value(b));
            match operator {
                Operator::Add => each(out, |lane| a[lane] + b[lane]),
                Operator::Subtract => each(out, |lane| a[lane] - b[lane]),
                Operator::Multiply => each(out, |lane| a[lane] * b[lane]),
                Operator::Min => each(out, |lane| a[lane].min(b[lane])),
                Operator::Max => each(out, |lane| a[lane].max(b[lane])),
                Operator::And => each(out, |lane| a[lane] & b[lane]),
                Operator::Or => each(out, |lane| a[lane] | b[lane]),
                Operator::Xor => each(out, |lane| a[lane] ^ b[lane]),
                Operator::Equal => each(out, |lane| L::of((a[lane] == b[lane]).into())),
                Operator::Less => each(out, |lane| L::of((a[lane] < b[lane]).into())),
            }
        }
        Step::Quotient(dividend, divisor) => {
            // Granlund and Montgomery's multiplier, which is exact for dividends of 31 bits.
            let shift = 31 + divisor.next_power_of_two().ilog2();
            let (dividend, factor) =
                (value(dividend), (1_u64 << shift).div_ceil(divisor.into()) as u32);
            each(out, |lane| {
                L::of(
                    ((u64::from(dividend[lane].number() as u32) * u64::from(factor)) >> shift)
                        as i64,
                )
            });
        }
        Step::Select(holds, a, b) => {
            let (holds, a, b) = (value(holds), value(a), value(b));
            each(out, |lane| b[lane] ^ ((a[lane] ^ b[lane]) & (L::default() - holds[lane])));
        }
        Step::Entry(index, ref entries) => {
            let index = value(index);
            each(out, |lane| L::of(entries[index[lane].number() as usize].into()));
        }
    }
}

/// Every number is in the plane's range, in the margin too, so every step's is in its own.
#[inline(always)]
fn fill<L: Lane>(
    numbers: &mut Vec<L>,
    plane: &Plane,
    range: Range,
    grid: &Grid,
    margins: &Margins,
) {
    let (window, side, width) = (grid.window, margins.margin[2] as usize, margins.size[2] as usize);
    let (outside, wraps) = match plane {
        Plane::Cells(own, wraps) => (own.background.as_ref().map_or(range.low, word_of), *wraps),
        _ => (range.low, false),
    };
    let count = margins.size.iter().product::<i64>() as usize;
    numbers.resize(count + BLOCK, L::default());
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
        let (own, at) =
            (&mut line[side..][..window.cols()], |axis: usize| grid.origin[axis] + point[axis]);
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
fn range_of(grid: &Grid) -> Range {
    let cells = match &grid.cells {
        Cells::Numbers(cells) => {
            // Narrow numbers compare many at a time. Joining the bits shows whether all are narrow.
            let bits = cells.iter().fold(0, |bits, cell| bits | (cell ^ (cell >> 63)));
            if bits > i32::MAX.into() {
                return Range::ANY;
            }
            let (low, high) = cells.iter().fold((i32::MAX, i32::MIN), |(low, high), cell| {
                (low.min(*cell as i32), high.max(*cell as i32))
            });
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

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::value::Shape;

    #[test]
    fn the_portable_path_divides_as_the_processor_does() {
        let shape = Shape::new([1, 3, 700], 2).unwrap();
        for (greatest, divisor) in
            itertools::iproduct!([30_000, i64::from(i32::MAX)], [1, 3, 7, 4096, 29_999])
        {
            let cells: Vec<i64> =
                (0..2100).map(|index| greatest - index * index % greatest).collect();
            let grid = Arc::new(Grid::new(shape, Cells::Numbers(cells.clone())));
            let range = range_of(&grid);
            let formula = Formula {
                planes: vec![(Plane::Cells(grid.clone(), true), range)],
                steps: vec![
                    (Step::Source(0, [0, 1, 0]), range),
                    (Step::Quotient(0, divisor), range),
                ],
                result: 1,
            };
            let below = cells.iter().cycle().skip(700).take(2100);
            let wanted = Cells::Numbers(below.map(|cell| cell / i64::from(divisor)).collect());
            assert_eq!(Lanes::default().apply_portably(&formula, &grid), wanted);
            assert_eq!(Lanes::default().apply(&formula, &grid), wanted);
        }
    }
}
