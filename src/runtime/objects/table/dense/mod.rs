//! A table whose keys are up to four integers that lie close together: a bit, and room for a value,
//! for each key in a box. The bits are in the order of the keys.

mod listing;

use super::Entry;
use super::bounds::{Bounds, MOST_AXES};
use crate::lir::Word;
use crate::runtime::heap::LINE_WORDS;
use crate::runtime::kernels::vectorised;
use crate::runtime::objects::{Layout, copy_words};
use crate::runtime::ptr::{address_of, bytes};
use crate::value::{ones, zeroes};

/// The part of a dense or a hashed table that compiled code reads.
#[repr(C)]
pub struct Window {
    pub bounds: Bounds,
    /// The addresses of the bits and of the values.
    pub bits: Word,
    pub values: Word,
    /// Whether `Dense::ends` holds. Adding a key clears this.
    pub has_ends: Word,
    /// What is known of a key outside the box. With -1 it is absent, and with 0 nothing is. Any other
    /// number shifts a hash down to a place in the filter at `bits`. See `Hashed`.
    pub shift: Word,
    /// The address of a hashed table's index.
    pub slots: Word,
}

pub const EMPTY_WINDOW: Window = Window {
    bounds: Bounds { origin: [0; MOST_AXES], extent: [0; MOST_AXES] },
    bits: 0,
    values: 0,
    has_ends: 0,
    shift: 0,
    slots: 0,
};

#[repr(C)]
pub struct Dense {
    pub window: Window,
    bits: Vec<u64>,
    values: Vec<Word>,
    key_width: usize,
    value_width: usize,
    /// How many words have been looked through for the least or the greatest key.
    pub effort: usize,
    /// How many keys there were when a loop last went through them.
    pub listed_len: usize,
    /// Whether its table took it for the first key. See `Stock::take_early`.
    pub is_early: bool,
    /// See `Table::favour_box`.
    pub is_favoured: bool,
    /// The words of `bits` outside which there is no key.
    ends: std::ops::Range<usize>,
}

impl Dense {
    /// How many keys a box may have and be no larger than a few hash tables of this many entries.
    /// It is zero if the layout's tables cannot be dense.
    pub fn most_cells(layout: &Layout, entries: usize) -> usize {
        match layout.value().len() {
            _ if !layout.has_integer_key || layout.key_width > MOST_AXES => 0,
            0 => (8 + entries).saturating_mul(512),
            width => (512 + 24 * entries) / width.div_ceil(2),
        }
    }

    pub fn new(layout: &Layout, bounds: Bounds) -> Self {
        let value_width = layout.value().len();
        let bits = vec![0; bounds.cells().div_ceil(64)];
        Self::of(
            bounds,
            bits,
            zeroes(bounds.cells() * value_width),
            [layout.key_width, value_width],
        )
    }

    pub fn of(
        bounds: Bounds,
        mut bits: Vec<u64>,
        mut values: Vec<Word>,
        [key_width, value_width]: [usize; 2],
    ) -> Self {
        let window = Window {
            bounds,
            bits: address_of(bits.as_mut_ptr()),
            values: address_of(values.as_mut_ptr()),
            has_ends: 0,
            shift: -1,
            slots: 0,
        };
        Self {
            window,
            bits,
            values,
            key_width,
            value_width,
            effort: 0,
            listed_len: 0,
            is_early: false,
            is_favoured: false,
            ends: 0..0,
        }
    }

    /// A copy in a box that holds this one, made a row at a time.
    pub fn widened(&self, layout: &Layout, bounds: Bounds) -> Self {
        let (old, mut new) = (self.window.bounds, Self::new(layout, bounds));
        // The axes after the last that grows are copied as part of its rows.
        let last = (0..self.key_width).rfind(|axis| old.extent[*axis] != bounds.extent[*axis]);
        let cols = old.extent[last.unwrap_or(0)..].iter().product::<Word>() as usize;
        let width = self.value_width;
        let has_key = |from: &usize| {
            self.bits[from / 64..(from + cols).div_ceil(64)].iter().any(|bits| *bits != 0)
        };
        let rows = (0..old.cells()).step_by(cols).zip(old.rows_in(bounds, last.unwrap_or(0)));
        for (from, to) in rows.filter(|(from, _)| has_key(from)) {
            new.values[to * width..][..cols * width]
                .copy_from_slice(&self.values[from * width..][..cols * width]);
            let mut col = 0;
            while col < cols {
                let source = from + col;
                let target = to + col;
                let count = (cols - col).min(64 - source % 64).min(64 - target % 64);
                new.bits[target / 64] |= ((self.bits[source / 64] >> (source % 64))
                    & (u64::MAX >> (64 - count)))
                    << (target % 64);
                col += count;
            }
        }
        new
    }

    pub fn copy(&self) -> Self {
        Self::of(
            self.window.bounds,
            self.bits.clone(),
            self.values.clone(),
            [self.key_width, self.value_width],
        )
    }

    pub fn clear(&mut self) {
        self.bits.fill(0);
        self.listed_len = 0;
        self.window.has_ends = 0;
    }

    #[inline]
    pub fn each_value(&self, mut see: impl FnMut(&[Word])) {
        for (place, bits) in self.bits.iter().enumerate() {
            for bit in ones(*bits) {
                see(self.value_at(place * 64 + bit));
            }
        }
    }

    pub fn bits(&self) -> &[u64] {
        &self.bits
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn value_at(&self, index: usize) -> &[Word] {
        &self.values[index * self.value_width..][..self.value_width]
    }

    /// `None` if the boxes differ.
    pub fn has_keys_of(&self, other: &Self) -> Option<bool> {
        (self.window.bounds == other.window.bounds).then(|| self.bits == other.bits)
    }

    /// The address of the key's value.
    #[inline]
    pub fn find(&self, key: &[Word]) -> Option<Word> {
        let index = self.window.bounds.index(key).filter(|index| self.has(*index))?;
        Some(self.window.values + bytes(index * self.value_width))
    }

    /// Gives the key at this index a value, unless it has one. Says whether it was new.
    #[inline(always)]
    pub fn add_at(&mut self, index: usize, value: &[Word]) -> bool {
        let is_new = !self.has(index);
        self.window.has_ends = 0;
        self.bits[index / 64] |= 1 << (index % 64);
        if !value.is_empty() && is_new {
            copy_words(&mut self.values[index * value.len()..][..value.len()], value);
        }
        is_new
    }

    /// Adds the keys at these indexes to a set, and says how many were new.
    #[inline(always)]
    pub fn add_keys(&mut self, indexes: impl Iterator<Item = usize>) -> usize {
        self.window.has_ends = 0;
        let bits = &mut self.bits[..];
        let mut count = 0;
        for index in indexes {
            let old = bits[index / 64];
            bits[index / 64] = old | 1 << (index % 64);
            count += (!old >> (index % 64) & 1) as usize;
        }
        count
    }

    /// The same for a map to numbers. A key that is there keeps its number.
    #[inline(always)]
    pub fn add_numbers(&mut self, entries: impl Iterator<Item = (usize, Word)>) -> usize {
        self.window.has_ends = 0;
        let bits = &mut self.bits[..];
        let values = &mut self.values[..];
        let mut count = 0;
        for (index, number) in entries {
            let word = &mut bits[index / 64];
            let bit = 1 << (index % 64);
            if *word & bit == 0 {
                *word |= bit;
                values[index] = number;
                count += 1;
            }
        }
        count
    }

    /// Adds the key at `first + n` to a set for each bit `n`, and says how many were new.
    #[inline(always)]
    pub fn add_bits(&mut self, first: usize, bits: u64) -> usize {
        self.window.has_ends = 0;
        let spread = u128::from(bits) << (first % 64);
        let add = |(word, bits): (&mut u64, u64)| {
            (bits & !std::mem::replace(word, *word | bits)).count_ones() as usize
        };
        self.bits[first / 64..]
            .iter_mut()
            .zip([spread as u64, (spread >> 64) as u64])
            .map(add)
            .sum()
    }

    /// Makes each word of a set's bits from it and that of a set in the same box. Gives the number of keys.
    pub fn combine(&mut self, other: &Self, both: impl Fn(u64, u64) -> u64) -> usize {
        self.window.has_ends = 0;
        vectorised(
            #[inline(always)]
            || {
                let mut count = 0;
                for (ours, theirs) in self.bits.iter_mut().zip(&other.bits) {
                    *ours = both(*ours, *theirs);
                    count += ours.count_ones() as usize;
                }
                count
            },
        )
    }

    #[inline]
    pub fn add(&mut self, entry: &[Word]) {
        let (key, value) = entry.split_at(self.key_width);
        self.add_at(self.window.bounds.index(key).expect("the key is in the box"), value);
    }

    pub fn remove(&mut self, key: &[Word]) -> Option<Entry> {
        let index = self.window.bounds.index(key).filter(|index| self.has(*index))?;
        self.bits[index / 64] ^= 1 << (index % 64);
        Some(key.iter().chain(self.value_at(index)).copied().collect())
    }

    /// The bits from this index on, word by word with each one's place. Empty cache lines are left out.
    #[inline(always)]
    fn words_from(&self, from: usize) -> impl Iterator<Item = (usize, u64)> {
        let mut place = from / 64;
        let mut mask = u64::MAX << (from % 64);
        let is_empty = |line: &[u64; LINE_WORDS]| line.iter().fold(0, |all, bits| all | bits) == 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while place.is_multiple_of(LINE_WORDS)
                    && self.bits.get(place..)?.first_chunk().is_some_and(is_empty)
                {
                    place += LINE_WORDS;
                    mask = u64::MAX;
                }
                place += 1;
                Some((
                    place - 1,
                    self.bits.get(place - 1)? & std::mem::replace(&mut mask, u64::MAX),
                ))
            },
        )
    }

    /// Calls `see` with the entries in order, from the index `from` on, but with at most `most`.
    #[inline]
    pub fn each(&self, from: usize, mut most: usize, mut see: impl FnMut(&[Word])) {
        let Bounds { origin, extent } = self.window.bounds;
        let last = self.key_width - 1;
        let mut entry = Entry::from_elem(0, self.key_width + self.value_width);
        let entry = &mut entry[..];
        // The indexes whose keys differ only in the last word. Only a new row needs a division.
        let mut row = 0..0;
        for (place, bits) in self.words_from(from) {
            for index in ones(bits).map(|bit| place * 64 + bit) {
                if index >= row.end {
                    let mut line = index / extent[last] as usize;
                    row = line * extent[last] as usize..(line + 1) * extent[last] as usize;
                    for axis in (1..last).rev() {
                        entry[axis] = origin[axis] + (line % extent[axis] as usize) as Word;
                        line /= extent[axis] as usize;
                    }
                    entry[0] = origin[0] + line as Word;
                }
                entry[last] = origin[last] + (index - row.start) as Word;
                copy_words(&mut entry[last + 1..], self.value_at(index));
                see(entry);
                most -= 1;
                if most == 0 {
                    return;
                }
            }
        }
    }

    /// The index of the least or the greatest key, of which there must be one.
    pub fn extreme(&mut self, is_greatest: bool) -> usize {
        if std::mem::replace(&mut self.window.has_ends, 1) == 0 {
            self.ends = 0..self.bits.len();
        }
        let before = self.ends.len();
        let has_key = |place: &usize| self.bits[*place] != 0;
        let found = if is_greatest {
            self.ends.clone().rfind(has_key)
        } else {
            self.ends.clone().find(has_key)
        };
        let place = found.expect("the table has an entry");
        self.ends = if is_greatest { self.ends.start..place + 1 } else { place..self.ends.end };
        self.effort += (before - self.ends.len()).saturating_sub(8);
        let bits = self.bits[place];
        64 * place + (if is_greatest { bits.ilog2() } else { bits.trailing_zeros() }) as usize
    }
}
