//! Records and undoes the commonest edits without a call: to a grid's cell, an item added to a small set,
//! and one added to the end of a list. See `runtime::trail`.

use std::mem::offset_of;

use super::edits::Holder;
use super::function::{Exit, Lowering};
use super::grids::Window;
use super::guards::trail_len;
use super::spots::Spot;
use super::value::Val;
use crate::ir::{Edges, Type};
use crate::lir::{FRAME, Operand, Range, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::{Layout, List};
use crate::runtime::routines;
use crate::runtime::trail::{Edit, Trail};

/// The tag of the edit that the code itself can make to an object of this type. That takes more code
/// than a call, so only a run's rules do it, and not in a browser.
pub fn common_edit(f: &Lowering, ty: &Type) -> Option<Word> {
    // A memo must be told when something is undone.
    let has_memo = f.program.functions.iter().any(|function| function.memo.is_some());
    if cfg!(target_family = "wasm") || f.rules.run.is_none() || has_memo {
        return None;
    }
    match ty {
        Type::Grid(grid) if grid.edges != Edges::Endless => Some(Edit::CELL),
        Type::Set(item) if item.is_flat() && matches!(item.width(), 1 | 2) => Some(Edit::INCLUDED),
        Type::List(item) if item.is_flat() => Some(Edit::SPLICED),
        _ => None,
    }
}

/// The last word of an `Edit::Spliced` that adds one item and removes none.
pub const ONE_ADDED: Word = 1;

fn address(f: &Lowering, trail: usize, index: Operand) -> Operand {
    let first = f.b.load(FRAME, trail + offset_of!(Trail, edits));
    f.b.add(first, f.b.mul(index, size_of::<Edit>() as Word))
}

/// Puts the type's `common_edit` of the holder's object on its trail, with these two words.
pub fn record(f: &mut Lowering, holder: Holder, words: [Operand; 2]) {
    let b = f.b;
    let trail = holder.trail_offset().expect("its edits are recorded");
    let tag = common_edit(f, holder.ty).expect("it has been asked");
    let len = trail_len(f, trail);
    b.rarely(b.eq(len, b.load(FRAME, trail + offset_of!(Trail, room))), || {
        call!(f, routines::widen_trail, f.frame_address(trail));
    });
    let object = holder.object(f);
    f.store_words(address(f, trail, len), 0, &[tag.into(), object, words[0], words[1]]);
    b.store(FRAME, trail + offset_of!(Trail, len), b.add(len, 1));
}

/// Undoes the edits since the mark, of which there are some, to a slot of this type.
pub fn rewind(f: &mut Lowering, ty: &Type, trail: usize, mark: Operand) {
    let b = f.b;
    f.block(|f, done| {
        if let Some(tag) = common_edit(f, ty) {
            f.block(|f, uncommon| {
                b.scan(|again| {
                    let last = b.sub(trail_len(f, trail), 1);
                    let edit = address(f, trail, last);
                    f.leave_if(b.ne(b.load(edit, 0), tag), uncommon);
                    let words = f.load_words(edit, WORD, &[Range::ANY; 3]).words;
                    undo(f, ty, words[0], [words[1], words[2]], uncommon);
                    b.store(FRAME, trail + offset_of!(Trail, len), last);
                    b.jump_if(b.ne(last, mark), again);
                });
                f.leave(done);
            });
        }
        call!(f, routines::rewind, f.frame_address(trail), mark);
    });
}

fn undo(f: &mut Lowering, ty: &Type, object: Operand, words: [Operand; 2], uncommon: Exit) {
    let b = f.b;
    match ty {
        Type::Grid(_) => {
            let [index, old] = words;
            let window = Window::of(f, ty, &Val::one(object));
            b.store_as(window.width, window.address(f, index), 0, old);
        }
        Type::List(_) => {
            let [start, counts] = words;
            let is_last = b.eq(b.add(start, 1), b.load(object, offset_of!(List, len)));
            f.leave_if(b.not(b.and(is_last, b.eq(counts, ONE_ADDED))), uncommon);
            b.store(object, offset_of!(List, len), start);
        }
        _ => {
            let key = &words[..Layout::of(ty).key_width];
            let spot = Spot::for_edit(f, Holder::fresh(f, ty, object), key);
            spot.branch(f, |f, is_plain| match is_plain {
                true => spot.remove_key(f, object),
                false => f.leave(uncommon),
            });
        }
    }
}
