//! The buffer that a search's compiled code writes its outcomes to.

use crate::lir::{WORD_BYTES, Word};
use crate::runtime::context::Context;
use crate::runtime::frame::RunRegisters;
use crate::runtime::ptr::{Ptr, Words, bytes};

/// The word that follows a record's key.
#[derive(Clone, Copy)]
pub struct RecordTag(pub Word);

impl RecordTag {
    /// The lowest 32 bits are the choice. Then come the key's index in its batch, and one more than
    /// the index of the stop that holds.
    pub const PARENT_SHIFT: Word = 32;
    pub const STOP_SHIFT: Word = 43;
    pub const LARGEST_BATCH: usize = 1 << 10;

    pub fn choice(self) -> u32 {
        self.0 as u32
    }

    pub fn parent(self) -> usize {
        (self.0 >> Self::PARENT_SHIFT) as usize % Self::LARGEST_BATCH
    }

    pub fn stop(self) -> Option<u32> {
        ((self.0 >> Self::STOP_SHIFT) as u32).checked_sub(1)
    }
}

/// This many records fit after the buffer's `limit`, so the code need not test that after each.
pub const SPARE_RECORDS: usize = 64;

/// Empties the buffer, for records of up to this many words.
pub fn clear(cx: &Context, mut registers: Ptr<RunRegisters>, width: usize) {
    if (registers.capacity as usize) < 2 * SPARE_RECORDS * width {
        registers.capacity = (4 * SPARE_RECORDS * width) as Word;
        registers.base = cx.heap.allocate(registers.capacity as usize);
    }
    registers.tail = registers.base;
    registers.limit = registers.base + bytes(registers.capacity as usize - SPARE_RECORDS * width);
}

/// The words from `base` to `tail`, which hold until the code is next called.
#[inline]
pub fn written<'r>(registers: Ptr<RunRegisters>) -> &'r mut [Word] {
    // SAFETY: the code has written them.
    unsafe {
        Words::new(registers.base).take(((registers.tail - registers.base) / WORD_BYTES) as usize)
    }
}

/// Doubles the buffer, and gives how far it has moved. The caller moves its own addresses.
pub extern "C" fn grow(cx: Ptr<Context>, mut registers: Ptr<RunRegisters>) -> Word {
    let capacity = registers.capacity as usize;
    // SAFETY: `clear` allocated the block with this size.
    let base = unsafe { cx.heap.grow(registers.base, capacity, capacity, 2 * capacity) };
    let distance = base - registers.base;
    registers.base = base;
    registers.capacity *= 2;
    registers.limit += distance + bytes(capacity);
    distance
}
