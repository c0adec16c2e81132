//! Flood fill on a small, flat grid, with a word of bits for each row. It needs almost no setting up.

use super::{CellSet, Point, ones};

#[derive(Clone, Copy, Default)]
struct Row {
    /// The cells that no region has claimed.
    left: u64,
    /// Those of them that the present region has reached, and has not gone on from.
    fresh: u64,
    /// The cells of the region that was claimed last.
    claimed: u64,
}

pub struct RowFill {
    /// With an empty row above the grid, and one below.
    rows: Vec<Row>,
    cols: usize,
    /// Each is all ones if there is such a step: to the east, and to the south-west, south and south-east.
    sideways: u64,
    downwards: [u64; 3],
    /// The row that the search for a seed has got to.
    next: usize,
    /// A bit for each row that has `claimed` cells.
    used: u64,
}

impl RowFill {
    /// `None` unless the grid is small, and the steps only reach a cell's eight neighbours.
    pub fn new(cells: &CellSet, steps: &[Point]) -> Option<Self> {
        let [levels, height, cols] = cells.frame.shape.size.map(|extent| extent as usize);
        let is_near = |step: &Point| matches!(step, [0, -1..=1, -1..=1]);
        if levels != 1 || height > 62 || !(1..64).contains(&cols) || !steps.iter().all(is_near) {
            return None;
        }
        let mut rows = vec![Row::default(); height + 2];
        for (index, row) in rows[1..=height].iter_mut().enumerate() {
            row.left = cells.bits(index * cols, cols);
        }
        let mask = |row, col| u64::from(steps.contains(&[0, row, col])).wrapping_neg();
        let downwards = [-1, 0, 1].map(|col| mask(1, col));
        Some(Self { rows, cols, sideways: mask(0, 1), downwards, next: 1, used: 0 })
    }

    /// Claims the next region in reading order, and gives its first cell and its size.
    #[inline]
    pub fn claim_next(&mut self) -> Option<(usize, u32)> {
        self.next += self.rows[self.next..].iter().position(|row| row.left != 0)?;
        let col = self.rows[self.next].left.trailing_zeros() as usize;
        Some(((self.next - 1) * self.cols + col, self.spread(self.next, col)))
    }

    /// Claims the region that has this cell, and gives its size.
    pub fn claim(&mut self, seed: usize) -> u32 {
        self.spread(seed / self.cols + 1, seed % self.cols)
    }

    #[inline]
    fn spread(&mut self, first_row: usize, col: usize) -> u32 {
        let Self { rows, sideways, downwards: [left, straight, right], .. } = self;
        rows[first_row].fresh = 1 << col;
        let mut waiting = 1_u64 << first_row;
        let mut used = 0_u64;
        let mut size = 0;
        while waiting != 0 {
            let index = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let row = &mut rows[index];
            let mut bits = std::mem::take(&mut row.fresh);
            while let more @ 1.. = (bits << 1 | bits >> 1) & *sideways & row.left & !bits {
                bits |= more;
            }
            row.left ^= bits;
            row.claimed = row.claimed & (used >> index & 1).wrapping_neg() | bits;
            used |= 1 << index;
            size += bits.count_ones();
            for (other, lower, higher) in [(index + 1, *left, *right), (index - 1, *right, *left)] {
                let reached =
                    (bits >> 1 & lower | bits & *straight | bits << 1 & higher) & rows[other].left;
                rows[other].fresh |= reached;
                waiting |= u64::from(reached != 0) << other;
            }
        }
        self.used = used;
        size
    }

    /// The region that was claimed last: each of its rows, with a bit for each column.
    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = (i64, u64)> {
        ones(self.used).map(|index| (index as i64 - 1, self.rows[index].claimed))
    }

    /// The same, as stretches of up to 8 cells in reading order.
    #[inline]
    pub fn pieces(&self) -> impl Iterator<Item = (Point, u64)> {
        let mut rows = self.rows();
        let mut row = 0;
        let mut bits = 0;
        std::iter::from_fn(move || {
            if bits == 0 {
                (row, bits) = rows.next()?;
            }
            let col = bits.trailing_zeros();
            let piece = bits >> col & 255;
            bits ^= piece << col;
            Some(([0, row, col.into()], piece))
        })
    }
}
