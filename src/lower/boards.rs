//! A small grid in a search's state whose number is kept up to date. See `runtime::search::board`.

use super::edits::slot_holder;
use super::function::Lowering;
use super::grids::Window;
use super::{letters, packing, slots};
use crate::analysis::keys::Board;
use crate::ir::Slot;
use crate::lir::{Binary, Operand, Unary, Var, Word};
use crate::runtime::search::board;

#[derive(Clone, Copy)]
pub struct Numbered {
    pub board: Board,
    /// The address of its `BoardCodec`.
    pub codec: Operand,
    /// The number of the grid that the slot has now.
    pub number: Var,
    /// That of the state which is being expanded.
    pub unpacked: Var,
}

impl Numbered {
    fn cell_mask(self) -> Word {
        (1 << self.board.cell_bits) - 1
    }

    /// Gives the slot the grid of a state's number.
    pub fn unpack(self, f: &mut Lowering, wanted: Operand) {
        let b = f.b;
        b.rarely(b.lt(b.get(self.number), 0), || {
            call!(f, board::load, self.codec, wanted);
            b.set(self.number, wanted);
        });
        slots::declare_board(f, self);
        self.change_to(f, wanted);
        b.set(self.unpacked, wanted);
    }

    /// The number of the slot's grid, where it has not been kept up to date.
    pub fn encode(self, f: &mut Lowering) -> Operand {
        let grid = slots::words(f, self.slot())[0];
        let number = call!(f, board::encode, self.codec, grid);
        f.b.rarely(f.b.lt(number, 0), || packing::start_again(f, self.slot()));
        number
    }

    /// Comes with a write of the cell.
    pub fn note_write(self, f: &Lowering, index: Operand, cell: Operand) {
        let b = f.b;
        let code = letters::code_of(f, self.codec, cell, |code| {
            b.when(b.lt(self.cell_mask(), code), || packing::start_again(f, self.slot()))
        });
        let shift = b.mul(index, Word::from(self.board.cell_bits));
        let others = b.and(b.get(self.number), b.xor(b.shl(self.cell_mask(), shift), -1));
        b.set(self.number, b.or(others, b.shl(code, shift)));
    }

    /// Writes the cells in which the grid differs from that of another number.
    pub fn change_to(self, f: &mut Lowering, wanted: Operand) {
        let b = f.b;
        let cell_bits = Word::from(self.board.cell_bits);
        let left = b.var(b.xor(b.get(self.number), wanted));
        b.when(b.get(left), || {
            let holder = slot_holder(f, self.slot());
            holder.unshare(f);
            let grid = holder.value(f);
            let window = Window::of(f, holder.ty, &grid);
            b.scan(|again| {
                let bits = b.get(left);
                let lowest = b.unary(Unary::TrailingZeros, bits);
                let index = b.binary(Binary::DivUnsigned, lowest, cell_bits.into());
                let shift = b.mul(index, cell_bits);
                let code = b.and(b.shr_unsigned(wanted, shift), self.cell_mask());
                let cell = letters::letter(b, self.codec, code);
                b.store_as(window.width, window.address(f, index), 0, cell);
                b.set(left, b.and(bits, b.xor(b.shl(self.cell_mask(), shift), -1)));
                b.jump_if(b.get(left), again);
            });
        });
        b.set(self.number, wanted);
    }

    pub fn slot(self) -> Slot {
        self.board.slot
    }
}
