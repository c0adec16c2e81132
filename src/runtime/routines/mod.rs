//! The functions that compiled code calls.
//!
//! Each takes the context and then words, and gives a word. One that can fail gives zero then, and
//! leaves the fault in the context. Objects in arguments are borrowed, unless the routine says that
//! it takes them over, and an object that it gives is the caller's.
//!
//! A routine that *edits* takes a trail, which may be null, and a variable's object. It copies the
//! object first if that is shared, and gives the object that the variable must have afterwards.

pub mod arrangements;
pub mod endless;
mod fetching;
pub mod finding;
pub mod formulas;
pub mod functions;
pub mod grids;
pub mod lists;
pub mod members;
pub mod narrowing;
pub mod occupancy;
pub mod regions;
pub mod rows;
pub mod small_grids;
pub mod stencils;
pub mod tables;
pub mod texts;
pub mod worklist;

use std::mem::ManuallyDrop;

use super::context::Context;
use super::heap::Heap;
use super::objects::{IsObject, Object, Scalar, Typed};
use super::ptr::{Nullable, Ptr, Words};
use super::trail::{Edit, Trail};
use crate::diagnostic::Fallible;
use crate::drivers;
use crate::engine::{Finish, Report};
use crate::ir::{Arithmetic, Op, RunId, Type};
use crate::library::{Body, Function};
use crate::limits;
use crate::lir::Word;
use crate::value::Value;
pub use fetching::{FETCHED_MEMBERS, fetch_cells};

type Cx<'c> = Ptr<Context<'c>>;

/// The variable's object is now `new`, which it holds, in place of `old`.
#[inline]
fn exchange(heap: &Heap, trail: Nullable<Trail>, old: Object, new: Object) {
    match trail.get() {
        Some(mut trail) => trail.record(heap, Edit::Exchanged(old, new), &[]),
        None => old.release(heap),
    }
}

#[inline]
fn unshared<T: IsObject>(heap: &Heap, trail: Nullable<Trail>, object: Ptr<T>) -> Ptr<T> {
    if object.object().is_shared() {
        copy_for(heap, trail, object.object()).downcast()
    } else {
        object
    }
}

fn copy_for(heap: &Heap, trail: Nullable<Trail>, old: Object) -> Object {
    let new = old.copy(heap);
    exchange(heap, trail, old, new);
    new
}

/// Edits nothing, but leaves the object with one holder.
pub extern "C" fn unshare(cx: Cx, trail: Nullable<Trail>, object: Object) -> Word {
    if object.is_shared() { copy_for(&cx.heap, trail, object).word() } else { object.word() }
}

/// Records that a variable has got another object. The trail takes the old one over.
pub extern "C" fn replace(cx: Cx, trail: Nullable<Trail>, old: Object, new: Object) -> Word {
    exchange(&cx.heap, trail, old, new);
    0
}

/// Moves a list's item or a map's value to the scratch, and leaves zeros in its place. Gives zero, and does
/// nothing, if the collection is shared or lacks the key.
pub extern "C" fn move_item(cx: Cx, whole: Object, key: Words) -> Word {
    let take = |item: &mut [Word]| {
        leave(item, cx.scratch());
        item.fill(0);
        1
    };
    match whole.typed() {
        _ if whole.is_shared() => 0,
        Typed::List(mut list) if (0..list.len).contains(&key) => {
            let width = list.width();
            take(&mut list.words_mut()[*key as usize * width..][..width])
        }
        Typed::Table(mut table) => {
            // SAFETY: the code passes the address of a key.
            let key = unsafe { key.take(whole.layout.key_width) };
            table.get_mut(&cx.heap, key).map_or(0, take)
        }
        _ => 0,
    }
}

/// The object may be null.
pub extern "C" fn release(cx: Cx, object: Nullable<super::objects::Header>) -> Word {
    if let Some(object) = object.get() {
        object.release(&cx.heap);
    }
    0
}

pub extern "C" fn equal(cx: Cx, left: Object, right: Object) -> Word {
    left.equals(&cx.heap, right).into()
}

/// -1, 0 or 1.
pub extern "C" fn compare(cx: Cx, left: Object, right: Object) -> Word {
    left.compare(&cx.heap, right) as Word
}

pub extern "C" fn rewind(cx: Cx, mut trail: Ptr<Trail>, mark: Word) -> Word {
    trail.rewind(&cx.heap, mark as usize);
    cx.functions.forget_selections(&cx);
    0
}

pub extern "C" fn widen_trail(cx: Cx, mut trail: Ptr<Trail>) -> Word {
    trail.widen(&cx.heap);
    0
}

pub extern "C" fn commit(cx: Cx, mut trail: Ptr<Trail>) -> Word {
    trail.commit(&cx.heap, 0);
    0
}

pub extern "C" fn condense(cx: Cx, mut trail: Ptr<Trail>, mark: Word, recent: Word) -> Word {
    trail.condense(&cx.heap, mark as usize, recent as usize);
    0
}

/// 1 or 0, or 2 if only `compare_whole` can tell.
pub extern "C" fn has_changed(cx: Cx, trail: Ptr<Trail>, mark: Word, now: Object) -> Word {
    trail.has_changed(&cx.heap, mark as usize, now).map_or(2, Word::from)
}

/// An edit that changes nothing. It leaves in the scratch whether the object differs from the mark's.
pub extern "C" fn compare_whole(cx: Cx, mut trail: Ptr<Trail>, mark: Word, now: Object) -> Word {
    let (has_changed, object) = trail.compare_whole(&cx.heap, mark as usize, now);
    cx.functions.forget_selections(&cx);
    *cx.scratch() = has_changed.into();
    object.word()
}

/// Whether the watch, whose countdown has run out, asks for a halt.
pub extern "C" fn poll(cx: Cx) -> Word {
    cx.watch.check().is_err().into()
}

/// Fails if a list cannot have this many items.
pub extern "C" fn admit_items(cx: Cx, count: Word) -> Word {
    cx.outcome(limits::collection((count as u64).into()).map(|_| 1))
}

/// Zero stands for no period.
pub extern "C" fn common_period(_: Cx, period: Word, modulus: Word) -> Word {
    if period == 0 { 0 } else { drivers::common_period(period, modulus).unwrap_or(0) }
}

/// Arithmetic with `never`, whose result it leaves in the scratch.
pub extern "C" fn extended(cx: Cx, arithmetic: Ptr<Arithmetic>, left: Word, right: Word) -> Word {
    cx.outcome(arithmetic.on_extended_integers(left, right).map(|result| {
        *cx.scratch() = result;
        1
    }))
}

/// An operation that the library does, on the interpreter's values.
pub struct Operation {
    pub op: Op,
    pub operands: Vec<Type>,
    pub result: Vec<Scalar>,
}

fn operands(cx: &Context, types: &[Type]) -> smallvec::SmallVec<[Value; 4]> {
    // SAFETY: the code has put the operands there.
    let mut words = &*unsafe { cx.scratch().take(types.iter().map(Type::width).sum()) };
    types.iter().map(|ty| cx.borrow_value(ty, &mut words)).collect()
}

fn leave_result(cx: &Context, result: Fallible<Value>, scalars: &[Scalar]) -> Word {
    let words = result.and_then(|value| cx.import(value, scalars));
    cx.outcome(words.map(|words| {
        cx.write(cx.layout.scratch, &words);
        1
    }))
}

/// Takes the operands from the scratch, and leaves the result there.
pub extern "C" fn apply(cx: Cx, operation: Ptr<Operation>) -> Word {
    let values = operands(&cx, &operation.operands);
    let result = operation.op.apply(&values.iter().collect::<smallvec::SmallVec<[_; 4]>>());
    drop(values);
    leave_result(&cx, result, &operation.result)
}

pub const MOST_SCALARS: usize = 3;

/// `apply` for a few operands and a result that are each one number, character, boolean or turn.
/// Such an operation is so quick that the general conversion would take most of the time.
pub extern "C" fn apply_to_scalars(cx: Cx, operation: Ptr<Operation>) -> Word {
    let count = operation.operands.len();
    // SAFETY: the code has put the operands there, and the scratch has room for more.
    let words = unsafe { cx.scratch().take(MOST_SCALARS) };
    // Scalars own nothing, and dropping them would take as long as the operation.
    let mut values = ManuallyDrop::new([words[0], words[1], words[2]].map(Value::Int));
    for ((value, ty), word) in values.iter_mut().zip(&operation.operands).zip(&*words) {
        if !matches!(ty, Type::Int) {
            *value = ty.scalar_of(*word);
        }
    }
    let args = &values.each_ref()[..count];
    let result = match operation.op {
        Op::Library(&Function { body: Body::Rust(body), .. }) => body(args),
        op => op.apply(args),
    };
    match result {
        Ok(ref value) => {
            *cx.scratch() = value.scalar_word().expect("the result is a scalar");
            std::mem::forget(result);
            1
        }
        Err(fault) => cx.outcome(Err(fault)),
    }
}

/// Leaves a copy of a value in the scratch.
pub extern "C" fn constant(cx: Cx, constant: Ptr<(Value, Vec<Scalar>)>) -> Word {
    leave_result(&cx, Ok(constant.0.clone()), &constant.1)
}

/// Releases a run's objects and empties its caches, after a call.
pub extern "C" fn end_call(cx: Cx, run: Word) -> Word {
    cx.clear_slots(&cx.layout.runs[run as RunId].cleared);
    0
}

/// Notes how a call has ended, for those who have asked.
pub extern "C" fn finish(cx: Cx, run: Word, stop: Word) -> Word {
    let finish = Finish::of(cx.program, run as RunId, stop as usize, |slot| cx.integer(slot));
    if let Some(report) = Report::of(cx.program, finish, |slot| cx.value(slot)) {
        cx.watch.add_report(report);
    }
    cx.finishes.borrow_mut().iter_mut().for_each(|finishes| finishes.push(finish));
    0
}

/// Writes words to where compiled code has asked for them.
fn leave(words: &[Word], at: Words) -> Word {
    // SAFETY: the code gives the scratch, which has room for any value.
    super::objects::copy_words(unsafe { at.take(words.len()) }, words);
    1
}
