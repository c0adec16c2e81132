//! Cells as bits in 8 by 8 tiles, so that one shift of a word moves up to 64 of them.

use std::collections::BTreeMap;

use itertools::iproduct;

use super::{Point, Shape, ones};

/// The distance to a tile, and the masks and rotations that take a tile's bits there.
pub type Shift = (isize, Vec<(u64, u32)>);

/// The grid in tiles, with an empty tile on every side.
#[derive(Clone, Copy)]
pub struct Tiling {
    pub shape: Shape,
    across: usize,
    per_level: usize,
    /// Empty tiles before the first level: a whole level, on a 3-D grid.
    lead: usize,
}

impl Tiling {
    pub fn new(shape: Shape) -> Self {
        let across = shape.cols().div_ceil(8) + 2;
        let per_level = across * (shape.rows().div_ceil(8) + 2);
        Self { shape, across, per_level, lead: if shape.rank == 3 { per_level } else { 0 } }
    }

    pub fn count(self) -> usize {
        self.per_level * self.shape.size[0] as usize + 2 * self.lead
    }

    pub fn locate(self, point: Point) -> (usize, u64) {
        let [level, row, col] = point.map(|axis| axis as usize);
        (
            self.lead + level * self.per_level + (row / 8 + 1) * self.across + col / 8 + 1,
            1 << (row % 8 * 8 + col % 8),
        )
    }

    /// Calls `see` with the index of each cell that these tiles have a bit for.
    #[inline(always)]
    pub fn each_cell(self, tiles: impl Iterator<Item = (usize, u64)>, mut see: impl FnMut(usize)) {
        let cols = self.shape.cols();
        for (tile, bits) in tiles {
            let corner = self.shape.distance(self.corner(tile)) as usize;
            for bit in ones(bits) {
                see(corner + bit / 8 * cols + bit % 8);
            }
        }
    }

    /// The cells that hold one of these characters.
    pub fn plane(self, cells: &[u8], letters: &[u8]) -> Vec<u64> {
        self.plane_by(cells, |row, flags| {
            flags.fill(0);
            for letter in letters {
                flags
                    .iter_mut()
                    .zip(row)
                    .for_each(|(flag, cell)| *flag |= u8::from(cell == letter));
            }
        })
    }

    /// The cells whose bytes have this bit.
    pub fn plane_of_bit(self, cells: &[u8], bit: usize) -> Vec<u64> {
        self.plane_by(cells, |row, flags| {
            flags.iter_mut().zip(row).for_each(|(flag, cell)| *flag = cell >> bit & 1);
        })
    }

    /// `flag` is given a row, and puts 1 or 0 for each of its cells.
    #[inline(always)]
    fn plane_by(self, cells: &[u8], flag: impl Fn(&[u8], &mut [u8])) -> Vec<u64> {
        let mut plane = vec![0; self.count()];
        let cols = self.shape.cols();
        let mut flags = vec![0_u8; cols.next_multiple_of(8)];
        for (line, row) in cells.chunks(cols).enumerate() {
            flag(row, &mut flags);
            let (tile, bit) = self.locate(self.shape.point(line * cols));
            for (word, eight) in plane[tile..].iter_mut().zip(flags.as_chunks().0) {
                // The product gathers the low bit of each byte into the top byte.
                *word |=
                    (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) * bit;
            }
        }
        plane
    }

    /// Whether a step leads no further than the empty tiles round the grid.
    pub fn allows(step: Point) -> bool {
        step[0].unsigned_abs() <= 1 && step.iter().all(|axis| axis.unsigned_abs() <= 8)
    }

    /// The point of a tile's first bit.
    #[inline]
    pub fn corner(self, tile: usize) -> Point {
        let tile = (tile - self.lead) as u32;
        let per_level = self.per_level as u32;
        let across = self.across as u32;
        let (level, tile) =
            if self.lead == 0 { (0, tile) } else { (tile / per_level, tile % per_level) };
        [level, (tile / across - 1) * 8, (tile % across - 1) * 8].map(i64::from)
    }

    /// One for each tile that a move can reach from another.
    pub fn shifts(self, offsets: &[Point]) -> Vec<Shift> {
        /// The rows or columns of a tile that a step takes to each of two tiles, with how far those are.
        fn halves(step: i64) -> [(std::ops::Range<i64>, i64); 2] {
            let tiles = step.div_euclid(8);
            let cut = 8 - step.rem_euclid(8);
            [(0..cut, tiles), (cut..8, tiles + 1)]
        }
        let mut shifts = BTreeMap::<isize, BTreeMap<u32, u64>>::new();
        for [levels, down, right] in offsets.iter().copied() {
            for ((rows, below), (cols, beside)) in iproduct!(halves(down), halves(right)) {
                let line = cols.fold(0_u64, |line, col| line | 1 << col);
                let mask = rows.fold(0, |mask, row| mask | line << (8 * row));
                let distance = levels * self.per_level as i64 + below * self.across as i64 + beside;
                let rotation = (8 * down + right - 8 * beside).rem_euclid(64) as u32;
                if mask != 0 {
                    *shifts.entry(distance as isize).or_default().entry(rotation).or_default() |=
                        mask;
                }
            }
        }
        shifts
            .into_iter()
            .map(|(distance, masks)| {
                (distance, masks.into_iter().map(|(rotation, mask)| (mask, rotation)).collect())
            })
            .collect()
    }
}
