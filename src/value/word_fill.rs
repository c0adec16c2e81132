//! Flood fill on a flat grid of up to 64 cells, which has a bit for each in one word.

use super::{Point, Shape};

/// A grid's shape with some steps, none of which cross an edge.
pub struct WordFill {
    pub shape: Shape,
    /// For each step forwards in reading order: the cells that it can start from, and how far it goes.
    shifts: Vec<(u64, u32)>,
}

impl WordFill {
    pub fn fits(shape: Shape) -> bool {
        shape.rank == 2 && shape.cells() <= u64::BITS as usize
    }

    pub fn new(shape: Shape, steps: impl Iterator<Item = Point>) -> Self {
        let [_, rows, cols] = shape.size;
        let is_short = |[_, down, across]: &Point| {
            (1 - rows..rows).contains(down) && (1 - cols..cols).contains(across)
        };
        let shift = |[_, down, across]: Point| {
            let (down, across) = (down, across).max((-down, -across));
            let in_row = u64::MAX >> (64 - cols + across.abs()) << (-across).max(0);
            let starts = (0..rows - down).fold(0, |all, row| all | in_row << (row * cols));
            (starts, (down * cols + across) as u32)
        };
        let mut shifts: Vec<_> = steps.filter(is_short).map(shift).collect();
        shifts.sort_unstable();
        shifts.dedup();
        Self { shape, shifts }
    }

    /// Takes the first region out of these cells, and gives it. It is empty if they are.
    #[inline]
    pub fn claim_next(&self, cells: &mut u64) -> u64 {
        let before = *cells;
        let mut fresh = before & before.wrapping_neg();
        while fresh != 0 {
            *cells ^= fresh;
            let step = |(from, distance): &(u64, u32)| {
                (fresh & from) << distance | fresh >> distance & from
            };
            fresh = self.shifts.iter().fold(0, |all, shift| all | step(shift)) & *cells;
        }
        before ^ *cells
    }
}
