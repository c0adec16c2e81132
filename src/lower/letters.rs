//! Between a letter and its code in a key. See `runtime::search::alphabet`.

use std::mem::offset_of;

use super::function::Lowering;
use crate::lir::{Builder, Operand, WORD_BYTES, Width, Word};
use crate::runtime::search::alphabet::{self, Alphabet, LEAST_LISTED, LISTED, UNKNOWN};

pub fn letter(b: &Builder, alphabet: Operand, code: Operand) -> Operand {
    let letters = b.load(alphabet, offset_of!(Alphabet, address));
    b.load(b.add(letters, b.mul(code, WORD_BYTES)), 0)
}

/// `if_unlisted` is lowered where the code has needed a call, as a new one always does.
pub fn code_of(
    f: &Lowering,
    alphabet: Operand,
    letter: Operand,
    if_unlisted: impl FnOnce(Operand),
) -> Operand {
    let b = f.b;
    let index = b.sub(letter, LEAST_LISTED);
    let index = b.select(b.lt_unsigned(index, LISTED as Word), index, LISTED as Word);
    let place = b.add(alphabet, b.mul(index, Width::Half.bytes()));
    let code = b.var(b.load_as(Width::Half, place, offset_of!(Alphabet, codes)));
    b.rarely(b.eq(b.get(code), Word::from(UNKNOWN)), || {
        b.set(code, call!(f, alphabet::code_of, alphabet, letter));
        if_unlisted(b.get(code));
    });
    b.get(code)
}
