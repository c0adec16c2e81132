//! A small grid in a search's state as one number, with a few bits for each cell. Such a *board* needs no
//! pool and no trail: compiled code keeps the number up to date with the grid, and undoes a tick by writing
//! the cells in which two numbers differ.

use super::alphabet::Alphabet;
use crate::analysis::keys::Board;
use crate::ir::Slot;
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, Object};
use crate::runtime::ptr::Ptr;

const MOST_CELL_BITS: u32 = 4;

#[repr(C)]
pub struct BoardCodec {
    /// It comes first, so that compiled code finds it at the codec's address.
    alphabet: Alphabet,
    pub board: Board,
    /// The grid that `setup` left, which the search holds.
    base: Ptr<Grid>,
}

impl BoardCodec {
    pub fn new(slot: Slot, base: Ptr<Grid>) -> Self {
        Self { alphabet: Alphabet::default(), board: Board { slot, cell_bits: 1, bits: 0 }, base }
    }

    /// Makes room for this grid, and for every cell that has been met. `None` if that takes too many bits.
    pub fn begin(&mut self, base: Ptr<Grid>, most_bits: u32) -> Option<Board> {
        let cells = u32::try_from(base.grid().cells.len()).ok().filter(|own| *own <= most_bits)?;
        (0..cells).for_each(|index| _ = self.alphabet.code_of(base.get(index as usize)));
        let cell_bits = self.alphabet.len().next_power_of_two().ilog2().max(1);
        // The field never shrinks, so cases of many sizes need few versions of the code.
        self.board =
            Board { cell_bits, bits: self.board.bits.max(cells * cell_bits), ..self.board };
        self.base = base;
        (cell_bits <= MOST_CELL_BITS && self.board.bits <= most_bits).then_some(self.board)
    }

    /// A new grid with this number's cells.
    pub fn decode(&self, heap: &Heap, number: Word) -> Object {
        let mut grid = self.base.object().copy(heap).downcast::<Grid>();
        let bits = self.board.cell_bits as usize;
        let cell = |index| self.alphabet.letter(number >> (index * bits) & ((1 << bits) - 1));
        grid.set_all((0..self.base.grid().cells.len()).map(|index| (index, cell(index))));
        grid.object()
    }
}

/// The grid's number, or -1 if it has a new cell whose code does not fit.
pub extern "C" fn encode(_: Ptr<Context>, mut codec: Ptr<BoardCodec>, grid: Ptr<Grid>) -> Word {
    let bits = codec.board.cell_bits;
    let number = (0..grid.grid().cells.len()).rev().try_fold(0, |number, index| {
        let code = codec.alphabet.code_of(grid.get(index));
        (code >> bits == 0).then_some(number << bits | code)
    });
    number.unwrap_or(-1)
}

/// Puts a grid with this number into the frame.
pub extern "C" fn load(cx: Ptr<Context>, codec: Ptr<BoardCodec>, number: Word) -> Word {
    cx.assign(codec.board.slot, &[codec.decode(&cx.heap, number).word()]);
    0
}
