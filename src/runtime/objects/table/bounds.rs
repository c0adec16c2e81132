//! A box of keys of up to four integers.

use crate::lir::Word;
use crate::value::Frame;

pub const MOST_AXES: usize = 4;

/// The least and the greatest of each word of some keys.
#[derive(Clone, Copy)]
pub struct Corners([(Word, Word); MOST_AXES]);

impl Corners {
    pub fn of(key: &[Word]) -> Self {
        Self(std::array::from_fn(|axis| key.get(axis).map_or((0, 0), |word| (*word, *word))))
    }

    #[inline]
    pub fn extend(corners: &mut Option<Self>, key: &[Word]) {
        let Self(ends) = corners.get_or_insert_with(|| Self::of(key));
        for ((low, high), word) in ends.iter_mut().zip(key) {
            *low = (*word).min(*low);
            *high = (*word).max(*high);
        }
    }

    /// The corners round every sum of one of these keys and one of the others.
    pub fn plus(self, other: Self) -> Option<Self> {
        let mut ends = self.0;
        for ((low, high), (least, most)) in ends.iter_mut().zip(other.0) {
            (*low, *high) = (low.checked_add(least)?, high.checked_add(most)?);
        }
        Some(Self(ends))
    }
}

/// A box of keys. A key of fewer words uses the first axes, and the others have an extent of 1.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Bounds {
    pub origin: [Word; MOST_AXES],
    pub extent: [Word; MOST_AXES],
}

impl Bounds {
    pub fn new(origin: &[Word], extent: &[Word]) -> Self {
        let padded = |words: &[Word], other| {
            std::array::from_fn(|axis| words.get(axis).copied().unwrap_or(other))
        };
        Self { origin: padded(origin, 0), extent: padded(extent, 1) }
    }

    pub fn between(Corners(ends): Corners) -> Option<Self> {
        let [a, b, c, d] = ends.map(|(low, high)| high.checked_add(1)?.checked_sub(low));
        Some(Self { origin: ends.map(|(low, _)| low), extent: [a?, b?, c?, d?] })
    }

    pub fn fits(&self, most: usize) -> bool {
        let cells = self.extent.iter().try_fold(1_i64, |cells, extent| cells.checked_mul(*extent));
        cells.is_some_and(|cells| cells <= most as Word)
    }

    pub fn holds(&self, other: Self) -> bool {
        self.index(&other.origin).and(self.index(&other.last())).is_some()
    }

    /// The greatest key.
    pub fn last(&self) -> [Word; MOST_AXES] {
        std::array::from_fn(|axis| self.origin[axis] + self.extent[axis] - 1)
    }

    pub fn cells(&self) -> usize {
        self.extent.iter().product::<Word>() as usize
    }

    #[inline(always)]
    pub fn index(&self, key: &[Word]) -> Option<usize> {
        let Self { origin, extent } = self;
        key.iter().zip(origin).zip(extent).try_fold(0, |index, ((word, origin), extent)| {
            let offset = word.wrapping_sub(*origin) as u64;
            (offset < *extent as u64).then(|| index * *extent as usize + offset as usize)
        })
    }

    /// The key at this index.
    pub fn key(&self, mut index: usize) -> [Word; MOST_AXES] {
        let mut key = self.origin;
        for (word, extent) in key.iter_mut().zip(self.extent).rev() {
            *word += (index % extent as usize) as Word;
            index /= extent as usize;
        }
        key
    }

    /// Where each row of this box begins in one that holds it. A row has the keys that share this many
    /// first words.
    #[inline]
    pub fn rows_in(self, outer: Self, shared: usize) -> impl Iterator<Item = usize> {
        let mut key = self.origin;
        std::iter::from_fn(move || {
            let index = outer.index(&key);
            for axis in (0..shared).rev() {
                key[axis] += 1;
                if key[axis] - self.origin[axis] < self.extent[axis] {
                    break;
                }
                key[axis] = self.origin[axis];
            }
            index
        })
    }

    /// How far this step moves an index, if it stays in the box.
    #[inline]
    pub fn distance(&self, step: impl Iterator<Item = Word>) -> Word {
        step.zip(self.extent)
            .fold(0, |distance, (word, extent)| distance.wrapping_mul(extent).wrapping_add(word))
    }

    /// A box of at most this many cells that holds this one and the key, with room to spare.
    pub fn grown_within(&self, key: &[Word], most: usize) -> Option<Self> {
        [2, 8].into_iter().filter_map(|share| self.grown(key, share)).find(|own| own.fits(most))
    }

    /// Beyond the key, it has one part in `share` of this box's extent.
    fn grown(&self, key: &[Word], share: Word) -> Option<Self> {
        let mut ends: [_; MOST_AXES] = std::array::from_fn(|axis| {
            (self.origin[axis], self.origin[axis] + self.extent[axis] - 1)
        });
        for (((low, high), extent), word) in ends.iter_mut().zip(self.extent).zip(key) {
            if word < low {
                *low = word.checked_sub(extent / share)?;
            } else if word > high {
                *high = word.checked_add(extent / share)?;
            }
        }
        Self::between(Corners(ends))
    }
}

impl From<Frame> for Bounds {
    fn from(Frame { origin, shape }: Frame) -> Self {
        let first = 3 - usize::from(shape.rank);
        Self::new(&origin[first..], &shape.size[first..])
    }
}
