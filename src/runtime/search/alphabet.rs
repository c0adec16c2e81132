//! Numbers the characters that a search's lists hold, so that each takes only a few bits of a key.

use indexmap::IndexSet;

use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::ptr::{Ptr, address_of};

/// The code of a character that compiled code must ask `code_of` for.
pub const UNKNOWN: u32 = u32::MAX;
pub const ASCII: usize = 128;
/// How many codes a field has room for at first.
pub const FIRST_ROOM: usize = 4;

#[repr(C)]
pub struct Alphabet {
    /// The address of the character for each code.
    pub address: Word,
    /// The code of each ASCII character, and then `UNKNOWN` for all the others.
    pub codes: [u32; ASCII + 1],
    /// It is padded, so that any bits of a field can be looked up.
    letters: Vec<Word>,
    known: IndexSet<Word, foldhash::fast::RandomState>,
}

impl Default for Alphabet {
    fn default() -> Self {
        let (letters, known) = Default::default();
        Self { address: 0, codes: [UNKNOWN; ASCII + 1], letters, known }
    }
}

impl Alphabet {
    pub fn letter(&self, code: Word) -> Word {
        self.letters[code as usize]
    }
}

pub extern "C" fn code_of(_: Ptr<Context>, mut alphabet: Ptr<Alphabet>, letter: Word) -> Word {
    let (code, is_new) = alphabet.known.insert_full(letter);
    if is_new {
        alphabet.letters.truncate(code);
        alphabet.letters.resize((code + 1).next_power_of_two().max(FIRST_ROOM), letter);
        alphabet.address = address_of(alphabet.letters.as_ptr());
        if let Some(own) = alphabet.codes[..ASCII].get_mut(letter as usize) {
            *own = code as u32;
        }
    }
    code as Word
}
