//! Numbers the characters of a search's lists, or the cells of its board, so that each takes only a few
//! bits of a key.

use indexmap::IndexSet;

use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::ptr::{Ptr, address_of};

/// The code of a letter that compiled code must ask `code_of` for.
pub const UNKNOWN: u32 = u32::MAX;
/// The letters that have a place in `Alphabet::codes`: ASCII, and small numbers.
pub const LEAST_LISTED: Word = -128;
pub const LISTED: usize = 256;
/// How many codes a field has room for at first.
pub const FIRST_ROOM: usize = 4;

#[repr(C)]
pub struct Alphabet {
    /// The address of the letter for each code.
    pub address: Word,
    /// The code of each listed letter, and then `UNKNOWN` for all the others.
    pub codes: [u32; LISTED + 1],
    /// It is padded, so that any bits of a field can be looked up.
    letters: Vec<Word>,
    known: IndexSet<Word, foldhash::fast::RandomState>,
}

impl Default for Alphabet {
    fn default() -> Self {
        let (letters, known) = Default::default();
        Self { address: 0, codes: [UNKNOWN; LISTED + 1], letters, known }
    }
}

impl Alphabet {
    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn letter(&self, code: Word) -> Word {
        self.letters[code as usize]
    }

    /// A new letter gets the next code.
    #[inline]
    pub fn code_of(&mut self, letter: Word) -> Word {
        let place = (letter.wrapping_sub(LEAST_LISTED) as u64).min(LISTED as u64) as usize;
        if self.codes[place] != UNKNOWN {
            return self.codes[place].into();
        }
        let (code, is_new) = self.known.insert_full(letter);
        if is_new {
            self.letters.truncate(code);
            self.letters.resize((code + 1).next_power_of_two().max(FIRST_ROOM), letter);
            self.address = address_of(self.letters.as_ptr());
        }
        if place < LISTED {
            self.codes[place] = code as u32;
        }
        code as Word
    }
}

pub extern "C" fn code_of(_: Ptr<Context>, mut alphabet: Ptr<Alphabet>, letter: Word) -> Word {
    alphabet.code_of(letter)
}
