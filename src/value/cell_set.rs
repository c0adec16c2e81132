//! Sets of a grid's cells, one bit each.

use smallvec::SmallVec;

use super::{Frame, Point, Shape, Tiling};

/// Below this many cells, setting tiles up costs more than they save.
const FEWEST_TILED: usize = 2048;
/// Nor do they pay if the frame has this many cells for each of the terrain's.
const CELLS_PER_TILED: usize = 128;

/// A bit for each of 64 bytes that are 0 or 1.
#[inline(always)]
pub fn packed_truths(truths: &[u8]) -> u64 {
    // The product has the lowest bit of each byte in its highest byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    truths[..64].as_chunks().0.iter().rev().fold(0, |word, eight| word << 8 | gather(eight))
}

/// A bit for each of up to 64 cells that passes a test.
#[inline(always)]
pub fn bits_where<T: Copy>(cells: &[T], test: impl Fn(T) -> bool) -> u64 {
    if cells.len() <= 16 {
        return cells.iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(test(*cell)));
    }
    // Tests into bytes become vector instructions.
    let mut truths = [0_u8; 64];
    truths.iter_mut().zip(cells).for_each(|(truth, cell)| *truth = test(*cell).into());
    packed_truths(&truths)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellSet {
    pub frame: Frame,
    words: Vec<u64>,
    len: usize,
}

impl CellSet {
    /// The set with these bits, in reading order.
    pub fn of_words(frame: Frame, words: Vec<u64>) -> Self {
        let len = words.iter().map(|word| word.count_ones() as usize).sum();
        Self { frame, words, len }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn new(frame: impl Into<Frame>) -> Self {
        let frame = frame.into();
        Self { frame, words: vec![0; frame.shape.cells().div_ceil(64)], len: 0 }
    }

    /// The same cells in a frame that holds this one.
    pub fn reframed(&self, frame: Frame) -> Self {
        let mut cells = Self::new(frame);
        self.frame.each_shared_row(frame, |from, to, cols| {
            for col in (0..cols).step_by(63) {
                cells.insert_bits(to + col, self.bits(from + col, (cols - col).min(63)));
            }
        });
        cells
    }

    /// The cells, in reading order, that pass a test.
    pub fn of<T: Copy>(shape: Shape, cells: &[T], test: impl Fn(T) -> bool) -> Self {
        Self::of_words(
            shape.into(),
            cells.chunks(64).map(|chunk| bits_where(chunk, &test)).collect(),
        )
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Whether the cell is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        self.len += usize::from(is_new);
        is_new
    }

    /// A bit for each of `count` cells from `first` on. `count` is below 64.
    #[inline]
    pub fn bits(&self, first: usize, count: usize) -> u64 {
        let next = self.words.get(first / 64 + 1).copied().unwrap_or(0);
        ((u128::from(next) << 64 | u128::from(self.words[first / 64])) >> (first % 64)) as u64
            & ((1 << count) - 1)
    }

    /// Adds the cell `first + n` for each bit `n` that is set.
    pub fn insert_bits(&mut self, first: usize, bits: u64) {
        let spread = u128::from(bits) << (first % 64);
        for (word, bits) in
            self.words[first / 64..].iter_mut().zip([spread as u64, (spread >> 64) as u64])
        {
            self.len += (bits & !*word).count_ones() as usize;
            *word |= bits;
        }
    }

    /// Whether the cell was there.
    #[inline]
    pub fn remove(&mut self, index: usize) -> bool {
        let was_there = self.contains(index);
        self.words[index / 64] &= !(1 << (index % 64));
        self.len -= usize::from(was_there);
        was_there
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.indices_from(0)
    }

    /// Each index from this one on, with its point. Only the first cell of a row needs a division.
    pub fn points_from(&self, from: usize) -> impl Iterator<Item = (usize, Point)> {
        let mut row = 0..0;
        let mut start = [0; 3];
        self.indices_from(from).map(move |index| {
            if index >= row.end {
                let first = index - index % self.frame.shape.cols();
                row = first..first + self.frame.shape.cols();
                start = self.frame.point(first);
            }
            (index, [start[0], start[1], start[2] + (index - row.start) as i64])
        })
    }

    pub fn indices_from(&self, from: usize) -> impl Iterator<Item = usize> {
        let mut word = from / 64;
        let mut left = self.words.get(word).map_or(0, |bits| bits & u64::MAX << (from % 64));
        std::iter::from_fn(move || {
            while left == 0 {
                word += 1;
                left = *self.words.get(word)?;
            }
            let bit = left.trailing_zeros();
            left &= left - 1;
            Some(word * 64 + bit as usize)
        })
    }
}

/// The places of the word's set bits, from the lowest.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// Some cells, and the steps that join them into regions.
#[derive(Debug)]
pub struct Terrain {
    pub cells: CellSet,
    steps: Vec<Point>,
    /// How far each step moves an index, and the longest step along each axis.
    distances: SmallVec<[isize; 8]>,
    reach: Point,
    wraps: bool,
}

impl Terrain {
    /// A step joins two cells in both directions.
    pub fn new(cells: CellSet, steps: &[Point], wraps: bool) -> Self {
        let mut steps: Vec<Point> =
            steps.iter().flat_map(|step| [*step, step.map(i64::wrapping_neg)]).collect();
        steps.sort_unstable();
        steps.dedup();
        let distances = steps.iter().map(|step| cells.frame.shape.distance(*step)).collect();
        let reach = [0, 1, 2]
            .map(|axis| steps.iter().fold(0, |reach, step| step[axis].saturating_abs().max(reach)));
        Self { cells, steps, distances, reach, wraps }
    }

    /// The steps, unless they can cross an edge.
    pub(super) fn unwrapped_steps(&self) -> Option<&[Point]> {
        (!self.wraps).then_some(&self.steps)
    }

    /// The steps, if a flood fill on tiles applies and pays.
    pub(super) fn tiled_steps(&self) -> Option<&[Point]> {
        let is_tiled = !self.wraps
            && (FEWEST_TILED..self.cells.len().saturating_mul(CELLS_PER_TILED))
                .contains(&self.cells.frame.shape.cells())
            && self.steps.iter().all(|step| Tiling::allows(*step));
        is_tiled.then_some(&self.steps)
    }

    /// Lists in `region` the cells joined to `seed`. `claim` says whether a cell of the grid
    /// belongs to the terrain and is met for the first time.
    pub fn flood(
        &self,
        seed: usize,
        region: &mut Vec<Point>,
        mut claim: impl FnMut(usize) -> bool,
    ) {
        let shape = self.cells.frame.shape;
        region.clear();
        if claim(seed) {
            region.push(shape.point(seed));
        }
        let distances = &self.distances[..];
        let reach = self.reach;
        let mut done = 0;
        while let Some(&from) = region.get(done) {
            done += 1;
            // Away from the edges, no step needs a test.
            if (0..3).all(|axis| {
                from[axis] >= reach[axis] && from[axis] < shape.size[axis] - reach[axis]
            }) {
                let index = shape.distance(from) as usize;
                for (step, distance) in self.steps.iter().zip(distances) {
                    if claim(index.wrapping_add_signed(*distance)) {
                        region.push([from[0] + step[0], from[1] + step[1], from[2] + step[2]]);
                    }
                }
                continue;
            }
            for step in &self.steps {
                let to = [0, 1, 2].map(|axis| from[axis].wrapping_add(step[axis]));
                let to = if self.wraps { shape.wrap(to) } else { to };
                if shape.index(to).is_some_and(&mut claim) {
                    region.push(to);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::value::FloodFill;

    #[test]
    fn rows_and_tiles_find_the_regions_that_single_steps_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let (rank, levels) = if round % 3 == 0 { (3, rng.i64(1..4)) } else { (2, 1) };
            let shape = Shape { size: [levels, rng.i64(1..66), rng.i64(1..66)], rank };
            let noise: Vec<u8> = (0..shape.cells()).map(|_| rng.u8(..)).collect();
            let share = rng.u8(..);
            let reach = [1, 2, 8][round % 4 % 3];
            let steps: Vec<Point> = (0..round % 6)
                .map(|_| {
                    [
                        rng.i64(..).rem_euclid(rank.into()) / 2,
                        rng.i64(-reach..=reach),
                        rng.i64(-reach..=reach),
                    ]
                })
                .collect();
            let terrain =
                Terrain::new(CellSet::of(shape, &noise, |cell| cell < share), &steps, false);
            let fills = [
                FloodFill::new(&terrain),
                FloodFill::by(&terrain, Some(&terrain.steps)),
                FloodFill::by(&terrain, None),
            ];
            let [chosen, tiled, plain] = fills.map(|mut fill| {
                let region = || {
                    let found = fill.claim_next(&terrain)?;
                    let cells = fill.pieces(&terrain).flat_map(|([level, row, col], bits)| {
                        ones(bits)
                            .map(move |bit| [level, row + bit as i64 / 8, col + bit as i64 % 8])
                    });
                    Some((found, cells.collect::<BTreeSet<_>>()))
                };
                std::iter::from_fn(region).collect::<Vec<_>>()
            });
            assert!(chosen == plain && tiled == plain, "{shape}, {steps:?}");
        }
    }
}
