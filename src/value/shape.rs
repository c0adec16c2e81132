//! The extent of a grid, and the numbering of its cells in reading order.

use super::Value;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

/// Level, row and column. A flat grid has only level 0.
pub type Point = [i64; 3];

/// The point of a position's two or three coordinates.
#[inline(always)]
pub fn point_of(position: &[i64]) -> Point {
    match *position {
        [row, col] => [0, row, col],
        _ => [position[0], position[1], position[2]],
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub size: Point,
    /// How many coordinates a position has: 2 or 3.
    pub rank: u8,
}

impl Shape {
    /// Refuses a size past the limit before anything is allocated.
    pub fn new(size: Point, rank: u8) -> Fallible<Self> {
        let shape = Self { size, rank };
        if size.iter().any(|extent| *extent < 0) {
            return Err(Diagnostic::run(format!("a grid cannot be {shape}")));
        }
        let cells = size.iter().try_fold(1_i64, |cells, extent| cells.checked_mul(*extent.max(&1)));
        if cells.is_none_or(|cells| !limits::admits(cells as u128, limits::GRID_CELLS)) {
            return Err(Diagnostic::limit(format!(
                "a grid of {shape} is past the limit of {} cells",
                limits::GRID_CELLS
            )));
        }
        Ok(shape)
    }

    pub fn rows(self) -> usize {
        self.size[1] as usize
    }

    pub fn cols(self) -> usize {
        self.size[2] as usize
    }

    pub fn cells(self) -> usize {
        self.size.iter().product::<i64>() as usize
    }

    #[inline]
    pub fn index(self, [level, row, col]: Point) -> Option<usize> {
        let [levels, rows, cols] = self.size;
        let inside = (level as u64) < levels as u64
            && (row as u64) < rows as u64
            && (col as u64) < cols as u64;
        inside.then(|| ((level * rows + row) * cols + col) as usize)
    }

    /// How far a step moves an index, if it stays on the grid.
    #[inline]
    pub fn distance(self, [levels, rows, cols]: Point) -> isize {
        levels
            .wrapping_mul(self.size[1])
            .wrapping_add(rows)
            .wrapping_mul(self.size[2])
            .wrapping_add(cols) as isize
    }

    #[inline]
    pub fn point(self, index: usize) -> Point {
        let index = index as u32;
        let rows = self.size[1] as u32;
        let cols = self.size[2] as u32;
        let line = index / cols;
        let (level, row) = if self.rank == 2 { (0, line) } else { (line / rows, line % rows) };
        [level, row, index % cols].map(i64::from)
    }

    pub fn position(self, index: usize) -> Value {
        Value::position(self.point(index), self.rank)
    }

    /// The point `steps` times `offset` away, if the sum fits.
    pub fn step(from: Point, offset: Point, steps: i64) -> Option<Point> {
        let axis = |axis: usize| from[axis].checked_add(offset[axis].checked_mul(steps)?);
        Some([axis(0)?, axis(1)?, axis(2)?])
    }

    /// The point on this shape that `point` is when the edges wrap.
    pub fn wrap(self, point: Point) -> Point {
        [0, 1, 2].map(|axis| point[axis].rem_euclid(self.size[axis].max(1)))
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [levels, rows, cols] = self.size;
        if self.rank == 3 {
            write!(out, "{levels} by ")?;
        }
        write!(out, "{rows} by {cols}")
    }
}
