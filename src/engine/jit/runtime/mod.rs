//! The functions that generated code calls. Every argument and result is one word.
//!
//! A `*const Value` points to a machine's slot, into a collection that a slot holds, to a pinned
//! constant or to the caller's stack. It is valid until a slot changes, so each function reads or
//! clones its arguments before it changes one. A function that can fail gives 0 if it does.

mod changes;
mod collections;
mod grids;
mod states;

use super::context::Context;
use super::words::{boxed, flatten};
use crate::diagnostic::Fallible;
use crate::ir::{Expr, Op, Slot, Type};
use crate::value::Value;
pub use changes::*;
pub use collections::*;
pub use grids::*;
pub use states::*;

/// A value that generated code points to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pointer(*const Value);

impl Pointer {
    fn get(&self) -> &Value {
        // SAFETY: only generated code makes a `Pointer`, and only to a live value, as said above.
        unsafe { &*self.0 }
    }
}

/// An array on the stack of generated code.
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T> Array<T> {
    fn first(&mut self, count: usize) -> &mut [T] {
        // SAFETY: generated code gives each call an array of its own, of the length that the call's
        // other arguments imply, and has filled it if the function reads it.
        unsafe { std::slice::from_raw_parts_mut(self.0, count) }
    }
}

fn slot(number: usize) -> Slot {
    Slot(number as u32)
}

impl Context<'_, '_> {
    #[inline(always)]
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Fallible<usize>) -> usize {
        self.machine.watch.check().and_then(|()| work(self)).unwrap_or_else(|fault| {
            self.fault = Some(fault);
            0
        })
    }

    fn put(&mut self, home: usize, value: Value) -> usize {
        self.machine.slots[slot(home)] = value;
        1
    }

    /// Makes a change, and gives one more than the journal's length.
    #[inline(always)]
    fn change(&mut self, records: usize, work: impl FnOnce(&mut Self) -> Fallible<()>) -> usize {
        self.machine.journal.set_recording(records != 0);
        self.attempt(|context| work(context).map(|()| context.machine.journal.len() + 1))
    }
}

pub extern "C" fn apply(
    context: &mut Context,
    op: &Op,
    mut args: Array<Pointer>,
    count: usize,
    home: usize,
) -> usize {
    context.attempt(|context| {
        let args = args.first(count);
        let value = match args {
            [first, second] => op.apply(&[first.get(), second.get()]),
            [first, second, third] => op.apply(&[first.get(), second.get(), third.get()]),
            _ => op.apply(&args.iter().map(Pointer::get).collect::<smallvec::SmallVec<[_; 4]>>()),
        }?;
        Ok(context.put(home, value))
    })
}

pub extern "C" fn call_run(
    context: &mut Context,
    run: usize,
    mut args: Array<Pointer>,
    count: usize,
    home: usize,
) -> usize {
    let args: smallvec::SmallVec<[Value; 4]> =
        args.first(count).iter().map(|arg| arg.get().clone()).collect();
    context.attempt(|context| {
        let value =
            context.machine.call(run, &args.iter().collect::<smallvec::SmallVec<[_; 4]>>())?;
        Ok(context.put(home, value))
    })
}

/// Fills the slot of a `Cached`.
pub extern "C" fn force(context: &mut Context, cached: &Expr) -> usize {
    context.attempt(|context| context.machine.eval(cached).map(|_| 1))
}

pub extern "C" fn print(context: &mut Context, line: Pointer) -> usize {
    context.machine.print(line.get());
    1
}

pub extern "C" fn copy(context: &mut Context, value: Pointer, home: usize) -> usize {
    context.put(home, value.get().clone())
}

pub extern "C" fn build(
    context: &mut Context,
    ty: &Type,
    mut words: Array<u64>,
    count: usize,
    home: usize,
) -> usize {
    context.put(home, boxed(ty, &mut words.first(count).iter().copied()))
}
