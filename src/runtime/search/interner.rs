//! Numbers rows of words in the order that they are first seen. Rows are
//! compared whole: a hash only says where to look.

use crate::lir::Word;
use crate::runtime::kernels::prefetch;
use crate::runtime::objects::{HASH_FACTORS, Index, hash_numbers, same_words};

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
        self.index.len()
    }

    #[inline(always)]
    pub fn find(&self, row: &[Word]) -> Option<usize> {
        self.index.find(hash_numbers(row), |number| same_words(row, self.get(number)))
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> &[Word] {
        &self.rows[number * self.width..][..self.width]
    }

    /// These rows, end to end.
    pub fn rows(&self, numbers: std::ops::Range<usize>) -> &[Word] {
        &self.rows[numbers.start * self.width..numbers.end * self.width]
    }

    /// Starts fetching the memory that `intern` will read for this row.
    #[inline(always)]
    pub fn prefetch(&self, row: &[Word]) {
        prefetch(self.index.first_slot(hash_numbers(row)));
    }

    pub fn is_large(&self) -> bool {
        self.index.capacity() > 1 << 14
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
    rows: Rows,
    /// How many rows were there already, and how many have been added without a look.
    hits: usize,
    appended: usize,
}

#[derive(Default)]
struct Rows {
    words: Vec<Word>,
    /// Where each row ends. It is empty while all are as long as the first, which spares a cache miss.
    ends: Vec<usize>,
    first_len: usize,
}

impl Rows {
    #[inline(always)]
    fn get(&self, number: usize) -> &[Word] {
        if self.ends.is_empty() || number == 0 {
            return &self.words[number * self.first_len..][..self.first_len];
        }
        &self.words[self.ends[number - 1]..self.ends[number]]
    }

    /// `number` rows have come before it.
    #[inline(always)]
    fn push(&mut self, number: usize, row: &[Word]) {
        self.words.extend_from_slice(row);
        if number == 0 {
            self.first_len = row.len();
        } else if row.len() != self.first_len || !self.ends.is_empty() {
            self.ends.extend((self.ends.len()..number).map(|own| (own + 1) * self.first_len));
            self.ends.push(self.words.len());
        }
    }
}

/// Each word is mixed by itself, so no product waits for the one before.
#[inline(always)]
pub fn hash_long(row: &[Word]) -> u64 {
    let mix = |sum: u64, word: &Word| {
        let product = u128::from(*word as u64 ^ HASH_FACTORS[1]) * u128::from(HASH_FACTORS[0]);
        sum.rotate_left(23).wrapping_add((product ^ product >> 64) as u64)
    };
    hash_numbers(&[row.iter().fold(0, mix) as Word])
}

impl RaggedInterner {
    /// The number of rows, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.index.len() + self.appended, size_of_val(&self.rows.words[..]))
    }

    pub fn clear(&mut self) {
        self.index.clear();
        self.rows.words.clear();
        self.rows.ends.clear();
        self.hits = 0;
        self.appended = 0;
    }

    /// Whether most of the rows so far have been new.
    pub fn seldom_repeats(&self) -> bool {
        const FEWEST: usize = 8;
        3 * self.hits + FEWEST < self.index.len()
    }

    /// Gives the row a new number, whether or not it has one. No row may be interned afterwards.
    #[inline]
    pub fn append(&mut self, row: &[Word]) -> u32 {
        let number = self.index.len() + self.appended;
        self.rows.push(number, row);
        self.appended += 1;
        number as u32
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &[Word] {
        self.rows.get(number as usize)
    }

    /// Starts fetching the first memory that `intern` will read for a row with this hash.
    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(self.index.first_slot(hash));
    }

    /// The same for the rest, once that has come.
    #[inline(always)]
    pub fn prefetch_row(&self, hash: u64) {
        let likely = self.index.find(hash, |_| true);
        if let Some(first) = likely.and_then(|number| self.rows.get(number).first()) {
            prefetch(first);
        }
    }

    #[inline]
    pub fn intern(&mut self, wanted: &[Word]) -> u32 {
        self.intern_hashed(wanted, hash_long(wanted))
    }

    #[inline(always)]
    pub fn intern_hashed(&mut self, wanted: &[Word], hash: u64) -> u32 {
        let is_it = |number| {
            let own = self.rows.get(number);
            own.len() == wanted.len() && same_words(wanted, own)
        };
        let (number, is_new) = self.index.number(hash, is_it);
        if is_new {
            self.rows.push(number as usize, wanted);
        }
        self.hits += usize::from(!is_new);
        number
    }
}
