//! The keys that a search has met, as a bit for each. Long keys have too many bits for one table, so a
//! hash table keeps the words of it that are not zero.

use crate::lir::Word;
use crate::runtime::kernels::prefetch;
use crate::runtime::objects::hash_numbers;
use crate::runtime::ptr::address_of;
use crate::value::zeroes;

/// Moves the items that are new to the front, and gives their number. It has no branch, because which
/// they are cannot be predicted.
#[inline(always)]
pub fn keep_new<T: Copy>(items: &mut [T], mut is_new: impl FnMut(T) -> bool) -> usize {
    let mut kept = 0;
    // In one pass, each look would have to wait until the last item's place is known.
    for first in (0..items.len()).step_by(64) {
        let part = first..items.len().min(first + 64);
        let looks = items[part.clone()].iter().enumerate();
        let mut news = looks.fold(0, |bits, (bit, item)| bits | u64::from(is_new(*item)) << bit);
        for index in part {
            items[kept] = items[index];
            kept += (news & 1) as usize;
            news >>= 1;
        }
    }
    kept
}

/// Moves the entries of this many words whose keys are new to the front, and gives their words.
#[inline(always)]
fn keep_new_entries(
    entries: &mut [Word],
    width: usize,
    mut is_new: impl FnMut(Word) -> bool,
) -> usize {
    match width {
        1 => keep_new(entries, is_new),
        _ => 2 * keep_new(entries.as_chunks_mut().0, |[key, _]| is_new(key)),
    }
}

/// Both forms, with the one that the present search uses.
#[derive(Default)]
pub struct Marks {
    pub table: MarkTable,
    hashed: HashedMarks,
    is_hashed: bool,
}

impl Marks {
    /// Clears the form for keys of this many bits, or for longer ones. Gives the table's address, or zero.
    pub fn begin(&mut self, bits: Option<u32>) -> Word {
        self.is_hashed = bits.is_none();
        if self.is_hashed {
            self.hashed.clear();
        }
        bits.map_or(0, |bits| self.table.begin(bits))
    }

    /// Whether the key was not marked before.
    #[inline]
    pub fn mark(&mut self, key: Word) -> bool {
        if self.is_hashed { self.hashed.mark(key) } else { self.table.mark(key) }
    }

    /// Marks the first word of each entry, and keeps the new ones as `keep_new_entries` does.
    pub fn mark_all(&mut self, entries: &mut [Word], width: usize) -> usize {
        if self.is_hashed {
            entries.iter().step_by(width).for_each(|key| self.hashed.prefetch(*key));
            keep_new_entries(entries, width, |key| self.hashed.mark(key))
        } else {
            entries.iter().step_by(width).for_each(|key| self.table.prefetch(*key));
            keep_new_entries(entries, width, |key| self.table.mark(key))
        }
    }
}

/// For short keys. Parts that are never touched cost no memory.
#[derive(Default)]
pub struct MarkTable {
    words: Vec<u64>,
    /// Whether some bit may be set.
    is_used: bool,
}

impl MarkTable {
    /// Makes a clear table for keys of this many bits, and gives its address.
    pub fn begin(&mut self, bits: u32) -> Word {
        const MOST_FILLED: usize = 1 << 16;
        // Compiled code may read a word that starts in the last one.
        let count = (1_usize << bits).div_ceil(64) + 1;
        if self.is_used && self.words.len() <= MOST_FILLED {
            self.words.fill(0);
        } else if self.is_used {
            self.words = Vec::new();
        }
        if self.words.len() < count {
            self.words = Vec::new();
            self.words = vec![0; count];
        }
        self.is_used = true;
        address_of(self.words.as_mut_ptr())
    }

    /// Whether the key was not marked before.
    #[inline(always)]
    pub fn mark(&mut self, key: Word) -> bool {
        let word = &mut self.words[key as usize / 64];
        let bit = 1 << (key % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// Clears the table, given every key that was marked. For a small search that costs least.
    pub fn clear(&mut self, keys: impl ExactSizeIterator<Item = Word>) {
        if keys.len() < self.words.len() / 4 + 4 {
            keys.for_each(|key| self.words[key as usize / 64] = 0);
            self.is_used = false;
        }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Word) {
        prefetch(&self.words[key as usize / 64]);
    }
}

/// For any keys of one word.
#[derive(Default)]
struct HashedMarks {
    /// A key without its lowest six bits, and the marks of those 64 keys. A free slot has no marks.
    slots: Vec<[u64; 2]>,
    used: usize,
}

impl HashedMarks {
    const FEWEST_SLOTS: usize = 64;

    pub fn clear(&mut self) {
        self.slots.truncate((8 * self.used).next_power_of_two());
        self.slots.fill([0; 2]);
        self.slots.resize(self.slots.len().max(Self::FEWEST_SLOTS), [0; 2]);
        self.used = 0;
    }

    #[inline(always)]
    fn home(&self, group: u64) -> usize {
        (hash_numbers(&[group as Word]) >> (u64::BITS - self.slots.len().ilog2())) as usize
    }

    /// The slot of this group of keys, or the free one where it belongs.
    #[inline(always)]
    fn slot(&mut self, group: u64) -> &mut [u64; 2] {
        let mut place = self.home(group);
        while matches!(self.slots[place], [own, marks] if (own != group) & (marks != 0)) {
            place = (place + 1) & (self.slots.len() - 1);
        }
        &mut self.slots[place]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Word) {
        prefetch(&self.slots[self.home(key as u64 / 64)]);
    }

    /// Whether the key was not marked before.
    #[inline(always)]
    pub fn mark(&mut self, key: Word) -> bool {
        let group = key as u64 / 64;
        let bit = 1 << (key as u64 % 64);
        let slot = self.slot(group);
        let marks = slot[1];
        *slot = [group, marks | bit];
        self.used += usize::from(marks == 0);
        if 2 * self.used > self.slots.len() {
            self.grow();
        }
        marks & bit == 0
    }

    #[inline(never)]
    fn grow(&mut self) {
        let larger = zeroes(2 * self.slots.len());
        for [group, marks] in std::mem::replace(&mut self.slots, larger) {
            if marks != 0 {
                *self.slot(group) = [group, marks];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn hashed_marks_do_what_a_set_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut marks = HashedMarks::default();
        for count in [5000, 0, 3, 700] {
            let mut model = BTreeSet::new();
            marks.clear();
            for _ in 0..count {
                let key = (rng.i64(-20..20) << [0, 6, 40, 59][rng.usize(..4)]) | rng.i64(0..70);
                assert_eq!(marks.mark(key), model.insert(key));
            }
        }
    }
}
