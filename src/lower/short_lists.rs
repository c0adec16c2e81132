//! Makes and frees a short list without a call, which leaves the registers to the loop around it.
//! The code does what `List::new` and `List::free` do for a list that needs no second block.

use std::mem::offset_of;

use super::function::{Lowering, layout_of};
use super::slots::Cell;
use crate::ir::Type;
use crate::lir::{FRAME, Operand, WORD_BYTES, Word};
use crate::runtime::frame::Registers;
use crate::runtime::objects::{Header, Layout, List};
use crate::runtime::{Context, routines};

fn context(f: &Lowering) -> Operand {
    f.b.load(FRAME, offset_of!(Registers, context))
}

fn count_objects(f: &Lowering, context: Operand, more: Word) {
    let count = f.b.load(context, Context::OBJECT_COUNT);
    f.b.store(context, Context::OBJECT_COUNT, f.b.add(count, more));
}

/// An empty list with room for at least this many items.
pub fn new(f: &Lowering, ty: &Type, room: Operand) -> Operand {
    let b = f.b;
    let layout = Layout::of(ty);
    let most = layout.items_in(List::INLINE_WORDS) as Word;
    let is_repeated = b.loop_depth() > 0 || f.function.is_some();
    if b.range(room).high > most || !is_repeated {
        return call!(f, routines::lists::new, layout_of(ty), room);
    }
    super::predication::settle(f);
    let context = context(f);
    b.rarely(b.not(b.load(context, Context::FREE_LISTS)), || {
        call!(f, routines::lists::restock);
    });
    let list = b.load(context, Context::FREE_LISTS);
    b.store(context, Context::FREE_LISTS, b.load(list, 0));
    count_objects(f, context, 1);
    let block = b.add(list, WORD_BYTES * List::HEAD_WORDS as Word);
    for (offset, word) in [
        (offset_of!(Header, holders), 1.into()),
        (offset_of!(Header, layout), layout_of(ty)),
        (offset_of!(List, len), 0.into()),
        (offset_of!(List, data), block),
        (offset_of!(List, room), most.into()),
        (offset_of!(List, block), block),
        (offset_of!(List, capacity), (List::INLINE_WORDS as Word).into()),
    ] {
        b.store(list, offset, word);
    }
    if layout.is_flat {
        f.short_lists.borrow_mut().push(Cell::Fixed(list));
    }
    list
}

/// Notes that a variable starts with this object.
pub fn follow(f: &Lowering, object: Operand, variable: Cell) {
    if is_likely(f, Cell::Fixed(object)) {
        f.short_lists.borrow_mut().push(variable);
    }
}

/// Whether the cell has a list of flat items or null, and the list has begun as a short one.
pub fn is_likely(f: &Lowering, cell: Cell) -> bool {
    f.short_lists.borrow().contains(&cell)
}

/// For a list of flat items, or null.
pub fn release(f: &Lowering, list: Operand) {
    let b = f.b;
    super::predication::settle(f);
    b.when(list, || {
        let holders = b.load(list, offset_of!(Header, holders));
        b.branch(b.eq(holders, 1), |is_last| {
            if !is_last {
                return b.store(list, offset_of!(Header, holders), b.sub(holders, 1));
            }
            let capacity = b.load(list, offset_of!(List, capacity));
            b.branch_with(b.ne(capacity, List::INLINE_WORDS as Word), true, |has_grown| {
                if has_grown {
                    call!(f, routines::release, list);
                    return;
                }
                let context = context(f);
                b.store(list, 0, b.load(context, Context::FREE_LISTS));
                b.store(context, Context::FREE_LISTS, list);
                count_objects(f, context, -1);
            });
        });
    });
}
