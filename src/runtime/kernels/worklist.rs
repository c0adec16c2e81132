//! The cells that a repeated `cells` rule must look at again: those within reach of a change.

use smallvec::SmallVec;

use crate::analysis::kernels::Reach;
use crate::lir::Word;
use crate::value::{Shape, ones};

/// Cells that lie side by side: a level, a row, the first and the last column, and the index of the
/// row's first cell.
pub type Stretch = [Word; 5];

/// A set of cells, which is empty between calls.
#[derive(Default)]
pub struct Worklist {
    /// A bit for each cell, and one for each word of those that may not be zero.
    marks: Vec<u64>,
    used: Vec<u64>,
}

pub fn whole_rows(shape: Shape) -> impl Iterator<Item = Stretch> {
    let [levels, rows, cols] = shape.size;
    (0..levels * rows).map(move |line| [line / rows, line % rows, 0, cols - 1, line * cols])
}

/// The readers of a cell as runs of bits, each with the distance from the cell to its first bit.
fn readers(shape: Shape, reach: &Reach) -> SmallVec<[(isize, u64); 8]> {
    let mut distances: SmallVec<[isize; 32]> =
        reach.offsets.iter().map(|offset| -shape.distance(*offset)).collect();
    distances.sort_unstable();
    let mut runs = SmallVec::<[(isize, u64); 8]>::new();
    for distance in distances {
        match runs.last_mut() {
            Some((first, bits)) if distance - *first < 64 => *bits |= 1 << (distance - *first),
            _ => runs.push((distance, 1)),
        }
    }
    runs
}

impl Worklist {
    /// Calls `see`, in reading order, with stretches that hold every cell that looks at a changed one.
    pub fn after(
        &mut self,
        shape: Shape,
        reach: &Reach,
        changed: impl ExactSizeIterator<Item = usize>,
        see: impl FnMut(Stretch),
    ) {
        if changed.len() == 0 {
            return;
        }
        if changed.len() * reach.offsets.len() > 2 * shape.cells() {
            return whole_rows(shape).for_each(see);
        }
        self.marks.resize(shape.cells().div_ceil(64) + 1, 0);
        self.used.resize(self.marks.len().div_ceil(64), 0);
        let readers = readers(shape, reach);
        let before = readers[0].0.unsigned_abs();
        let after =
            readers.last().map_or(0, |(first, bits)| first + bits.ilog2() as isize) as usize;
        let mut touched = (usize::MAX, 0);
        for index in changed {
            // A run that passes the end of a row marks cells of the next one, which does no harm.
            if !reach.wraps && index >= before && index + after < shape.cells() {
                readers.iter().for_each(|(distance, bits)| {
                    self.mark(index.wrapping_add_signed(*distance), *bits)
                });
                touched = (touched.0.min(index - before), touched.1.max(index + after));
                continue;
            }
            let point = shape.point(index);
            for offset in &reach.offsets {
                let reader = [0, 1, 2].map(|axis| point[axis] - offset[axis]);
                let wrapped = || reach.wraps.then(|| shape.index(shape.wrap(reader))).flatten();
                if let Some(index) = shape.index(reader).or_else(wrapped) {
                    self.mark(index, 1);
                    touched = (touched.0.min(index), touched.1.max(index));
                }
            }
        }
        self.drain(shape, touched.0 / 4096..self.used.len().min((touched.1 + 64) / 4096 + 1), see);
    }

    #[inline(always)]
    fn mark(&mut self, first: usize, bits: u64) {
        let word = first / 64;
        let bits = u128::from(bits) << (first % 64);
        self.marks[word] |= bits as u64;
        self.used[word / 64] |= 1 << (word % 64);
        if bits >> 64 != 0 {
            self.marks[word + 1] |= (bits >> 64) as u64;
            self.used[(word + 1) / 64] |= 1 << ((word + 1) % 64);
        }
    }

    /// `groups` are the words of `used` that may not be zero.
    fn drain(
        &mut self,
        shape: Shape,
        groups: std::ops::Range<usize>,
        mut see: impl FnMut(Stretch),
    ) {
        // The latest row. Only a new one needs a division.
        let [mut level, mut row, mut start] = [0, 0, 0];
        for group in groups {
            for word in ones(std::mem::take(&mut self.used[group])).map(|bit| 64 * group + bit) {
                let mut bits = std::mem::take(&mut self.marks[word]);
                while bits != 0 {
                    let first = bits.trailing_zeros();
                    let index = (64 * word + first as usize) as Word;
                    if index - start >= shape.size[2] {
                        let point = shape.point(index as usize);
                        [level, row, start] = [point[0], point[1], index - point[2]];
                    }
                    let col = index - start;
                    let count =
                        Word::from((bits >> first).trailing_ones()).min(shape.size[2] - col);
                    see([level, row, col, col + count - 1, start]);
                    bits &= !(u64::MAX >> (64 - count) << first);
                }
            }
        }
    }
}
