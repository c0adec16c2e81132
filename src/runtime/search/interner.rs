//! Numbers rows of words in the order that they are first seen. Rows are
//! compared whole: a hash only says where to look.

use crate::lir::Word;
use crate::runtime::objects::{hash_numbers, same_words};

const FEWEST_SLOTS: usize = 64;

/// An open-addressing table. A slot is zero, or has the top half of a hash above one more than a
/// number, so growing reads no rows.
struct Index {
    slots: Vec<u64>,
    len: usize,
}

impl Default for Index {
    fn default() -> Self {
        Self { slots: vec![0; FEWEST_SLOTS], len: 0 }
    }
}

impl Index {
    fn clear(&mut self) {
        self.slots.truncate((32 * self.len).next_power_of_two().max(FEWEST_SLOTS));
        self.slots.fill(0);
        self.len = 0;
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) << 32 >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    /// The number that passes the test, or else a new one, with `true`.
    #[inline(always)]
    fn number(&mut self, hash: u64, is_it: impl Fn(usize) -> bool) -> (u32, bool) {
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                self.len += 1;
                self.slots[place] = hash >> 32 << 32 | self.len as u64;
                if 2 * self.len > self.slots.len() {
                    self.grow();
                }
                return (self.len as u32 - 1, true);
            }
            if slot >> 32 == hash >> 32 && is_it(slot as u32 as usize - 1) {
                return (slot as u32 - 1, false);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        let larger = crate::value::zeroes(2 * self.slots.len());
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| *slot != 0)
        {
            let mut place = self.home(slot);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }
}

/// For rows of one width.
#[derive(Default)]
pub struct Interner {
    index: Index,
    width: usize,
    rows: Vec<Word>,
}

impl Interner {
    pub fn reset(&mut self, width: usize) {
        self.index.clear();
        self.rows.clear();
        self.width = width;
    }

    pub fn len(&self) -> usize {
        self.index.len
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> &[Word] {
        &self.rows[number * self.width..][..self.width]
    }

    /// Starts fetching the memory that `intern` will read for this row.
    #[inline(always)]
    pub fn prefetch(&self, row: &[Word]) {
        crate::runtime::kernels::prefetch(&self.index.slots[self.index.home(hash_numbers(row))]);
    }

    pub fn is_large(&self) -> bool {
        self.index.slots.len() > 1 << 14
    }

    /// The row's number, and whether it is new.
    #[inline(always)]
    pub fn intern(&mut self, row: &[Word]) -> (u32, bool) {
        let rows = &self.rows;
        let (number, is_new) = self
            .index
            .number(hash_numbers(row), |number| same_words(row, &rows[number * row.len()..]));
        if is_new {
            self.rows.extend(row.iter().copied());
        }
        (number, is_new)
    }
}

/// For rows of any length.
#[derive(Default)]
pub struct RaggedInterner {
    index: Index,
    words: Vec<Word>,
    ends: Vec<usize>,
}

#[inline(always)]
fn row<'w>(words: &'w [Word], ends: &[usize], number: usize) -> &'w [Word] {
    &words[number.checked_sub(1).map_or(0, |before| ends[before])..ends[number]]
}

impl RaggedInterner {
    /// The number of rows, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.ends.len(), size_of_val(&self.words[..]))
    }

    pub fn clear(&mut self) {
        self.index.clear();
        self.words.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[Word] {
        row(&self.words, &self.ends, number as usize)
    }

    #[inline]
    pub fn intern(&mut self, wanted: &[Word]) -> u32 {
        let is_it = |number| {
            let own = row(&self.words, &self.ends, number);
            own.len() == wanted.len() && same_words(wanted, own)
        };
        let (number, is_new) = self.index.number(hash_numbers(wanted), is_it);
        if is_new {
            self.words.extend_from_slice(wanted);
            self.ends.push(self.words.len());
        }
        number
    }
}
