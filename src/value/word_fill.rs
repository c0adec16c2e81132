//! Flood fill on a flat grid of up to 64 cells, which has a bit for each in one word.

use super::{Point, Shape};

/// A grid's shape with some steps, none of which cross an edge.
#[derive(Default)]
pub struct WordFill {
    /// For each step forwards in reading order: the cells that it can start from, and how far it goes.
    shifts: Vec<(u64, u32)>,
}

impl WordFill {
    pub const MOST_CELLS: usize = u64::BITS as usize;

    pub fn new(shape: Shape, steps: impl Iterator<Item = Point>) -> Self {
        let shift = |step: Point| {
            let target = |index| {
                shape.index(
                    [0, 1, 2].map(|axis| shape.point(index)[axis].saturating_add(step[axis])),
                )
            };
            let pairs = (0..shape.cells()).filter_map(|from| Some((from, target(from)?)));
            pairs.fold((0, 0), |(cells, _), (from, to)| {
                (cells | 1 << from.min(to), from.abs_diff(to) as u32)
            })
        };
        let mut shifts: Vec<_> = steps.map(shift).filter(|(_, distance)| *distance > 0).collect();
        shifts.sort_unstable();
        shifts.dedup();
        Self { shifts }
    }

    /// How many regions these cells make.
    #[inline]
    pub fn count(&self, mut cells: u64) -> usize {
        let mut count = 0;
        while cells != 0 {
            let mut fresh = cells & cells.wrapping_neg();
            while fresh != 0 {
                cells ^= fresh;
                let step = |(from, distance): &(u64, u32)| {
                    (fresh & from) << distance | fresh >> distance & from
                };
                fresh = self.shifts.iter().fold(0, |all, shift| all | step(shift)) & cells;
            }
            count += 1;
        }
        count
    }
}
