//! Between a character and its code in a key. See `runtime::search::alphabet`.

use std::mem::offset_of;

use super::Packing;
use crate::ir::Type;
use crate::lir::{Operand, Range, WORD_BYTES, Width, Word};
use crate::lower::function::Lowering;
use crate::lower::value::ranges;
use crate::runtime::frame::FieldRegisters;
use crate::runtime::search::alphabet::{self, ASCII, Alphabet, UNKNOWN};

impl Packing<'_> {
    fn alphabet(&self, f: &mut Lowering, index: usize) -> Operand {
        self.register(f, index, offset_of!(FieldRegisters, alphabet), Range::ANY)
    }

    pub(super) fn letter(&self, f: &mut Lowering, index: usize, code: Operand) -> Operand {
        let b = f.b;
        let alphabet = self.alphabet(f, index);
        let letters = b.load(alphabet, offset_of!(Alphabet, address));
        b.within(b.load(b.add(letters, b.mul(code, WORD_BYTES)), 0), ranges(&Type::Char)[0])
    }

    pub(super) fn code_of(&self, f: &mut Lowering, index: usize, letter: Operand) -> Operand {
        let b = f.b;
        let alphabet = self.alphabet(f, index);
        let place = b.add(alphabet, b.mul(b.min(letter, ASCII as Word), Width::Half.bytes()));
        let code = b.var(b.load_as(Width::Half, place, offset_of!(Alphabet, codes)));
        b.rarely(b.eq(b.get(code), Word::from(UNKNOWN)), || {
            b.set(code, call!(f, alphabet::code_of, alphabet, letter));
        });
        b.get(code)
    }
}
