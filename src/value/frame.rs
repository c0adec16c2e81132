//! The rectangle of positions that a table covers, and how it grows with a set or a map.

use super::{Corners, Point, Shape, Value};
use crate::limits;

/// Up to this many items are found as quickly without a table.
pub const FEWEST_FRAMED: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub origin: Point,
    pub shape: Shape,
}

impl From<Shape> for Frame {
    fn from(shape: Shape) -> Self {
        Self { origin: [0; 3], shape }
    }
}

impl Frame {
    /// A flat frame round these corners, if it has at most `most` cells.
    fn between(low: Point, high: Point, most: usize) -> Option<Self> {
        let extent = |axis: usize| high[axis].checked_sub(low[axis])?.checked_add(1);
        let size = [1, extent(1)?, extent(2)?];
        let cells = usize::try_from(size[1].checked_mul(size[2])?).ok()?;
        limits::admits(cells as u128, most.min(limits::GRID_CELLS))
            .then_some(Self { origin: low, shape: Shape { size, rank: 2 } })
    }

    /// The smallest that holds all the values, if they are pairs and it has at most `most` cells.
    pub fn around(mut values: impl Iterator<Item = Value>, most: usize) -> Option<Self> {
        let nothing = ([0, i64::MAX, i64::MAX], [0, i64::MIN, i64::MIN]);
        let (low, high) = values.try_fold(nothing, |(low, high), value| {
            let Value::Pair(row, col) = value else { return None };
            Some(([0, low[1].min(row), low[2].min(col)], [0, high[1].max(row), high[2].max(col)]))
        })?;
        Self::between(low, high, most)
    }

    /// A frame of at most `most` cells that holds this one and the position, with room to spare.
    pub fn grown(self, position: &Value, most: usize) -> Option<Self> {
        let point = position.as_point();
        let mut low = self.origin;
        let mut high = self.origin;
        for axis in 1..3 {
            let extent = self.shape.size[axis];
            high[axis] += extent - 1;
            if point[axis] < low[axis] {
                low[axis] = point[axis].checked_sub(extent / 2)?;
            } else if point[axis] > high[axis] {
                high[axis] = point[axis].checked_add(extent / 2)?;
            }
        }
        Self::between(low, high, most).filter(|_| self.shape.rank == 2)
    }

    #[inline]
    pub fn index(&self, point: Point) -> Option<usize> {
        self.shape.index([0, 1, 2].map(|axis| point[axis].wrapping_sub(self.origin[axis])))
    }

    #[inline]
    pub fn point(&self, index: usize) -> Point {
        let point = self.shape.point(index);
        [0, 1, 2].map(|axis| point[axis] + self.origin[axis])
    }

    #[inline]
    pub fn position(&self, index: usize) -> Value {
        Value::position(self.point(index), self.shape.rank)
    }

    pub fn corners(&self) -> Corners {
        (self.origin, [0, 1, 2].map(|axis| self.origin[axis] + (self.shape.size[axis] - 1)))
    }

    /// For each row that the frames share: its first index here and in the other, and its length.
    #[inline]
    pub fn each_shared_row(self, other: Self, mut see: impl FnMut(usize, usize, usize)) {
        let own_last = self.corners().1;
        let other_last = other.corners().1;
        let low = [0, 1, 2].map(|axis| self.origin[axis].max(other.origin[axis]));
        let high = [0, 1, 2].map(|axis| own_last[axis].min(other_last[axis]));
        let [levels, rows, length] = super::extent((low, high)).map(|extent| extent as usize);
        let Some((from, to)) = self.index(low).zip(other.index(low)) else { return };
        for level in 0..levels {
            for row in 0..rows {
                let distance = |shape: Shape| (level * shape.rows() + row) * shape.cols();
                see(from + distance(self.shape), to + distance(other.shape), length);
            }
        }
    }
}
