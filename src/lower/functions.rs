//! Calls of functions that have a frame. A function borrows its arguments, but for those that its
//! value may be made from.
//!
//! A small one is lowered where it is called. Any other is a unit, which finds its arguments in the
//! scratch and leaves its value there. A memo is looked into before the call, and filled by the unit.

use std::mem::offset_of;

use super::blocks::perform_last;
use super::calls::done;
use super::edits::Holder;
use super::exprs::{borrow, own};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{Val, Words, object_words, ranges};
use super::{slots, tables};
use crate::analysis::descent::is_well_founded;
use crate::analysis::liveness::is_consumed;
use crate::engine::needs_own_value;
use crate::ir::{Action, Expr, Function, FunctionId, Slot, Type};
use crate::limits;
use crate::lir::{Callee, FRAME, Operand, Range, Word};
use crate::runtime::Unit;
use crate::runtime::frame::{Registers, WORD};
use crate::runtime::routines::functions as routines;

/// A function of up to this many nodes is lowered at each of its calls.
const SMALL_FUNCTION: usize = 120;

pub fn call<'a>(f: &mut Lowering<'a>, call: &'a Expr, id: FunctionId, args: &'a [Expr]) -> Val {
    let function = &f.program.functions[id];
    let size = Action::size(&function.body);
    let is_inlined = !function.is_recursive
        && function.memo.is_none()
        && (size <= SMALL_FUNCTION || f.analysis.storage.function_calls[id] == 1)
        && f.affords(2, size);
    // A slot that is passed as itself keeps its binding, with all that is known of it.
    let is_kept = |index: usize| {
        is_inlined
            && !is_consumed(f.program, function, index)
            && args[index].as_load() == Some(function.parameters[index])
    };
    let values: Vec<Val> = (0..args.len())
        .map(|index| match index {
            _ if is_consumed(f.program, function, index) => own(f, &args[index]),
            _ if is_kept(index) => Val::default(),
            _ => borrow(f, &args[index]),
        })
        .collect();
    let shown = values[..function.arity].iter().map(|value| value.words.clone()).collect();
    traps::within(f, Enclosing::Call(call, shown), |f| {
        if is_inlined {
            let passed = function
                .parameters
                .iter()
                .zip(&values)
                .enumerate()
                .filter(|(index, _)| !is_kept(*index));
            let bindings = f.slots.bindings_of(passed.clone().map(|(_, (slot, _))| *slot));
            passed.for_each(|(_, (slot, value))| slots::declare(f, *slot, value, false));
            let value = body(f, function);
            f.slots.rebind(bindings);
            return value;
        }
        let Some(steady) = &function.memo else { return invoke(f, id, &values, &call.ty) };
        if f.function != Some(id) {
            let b = f.b;
            let wanted = key(&values, steady, true);
            let tables = f.layout.memo(id).tables;
            let latest = f.load_words(FRAME, tables + 2 * WORD, &vec![Range::ANY; wanted.len()]);
            let is_selected = b.and(
                b.ne(b.load(FRAME, tables), 0),
                super::comparisons::same_words(b, &latest.words, &wanted),
            );
            b.rarely(b.not(is_selected), || {
                call!(f, routines::select_memo, id as Word, f.pass(&wanted));
            });
        }
        let [known, _] = memo_tables(f, id);
        let ty = &f.layout.memo(id).types[1];
        let key = key(&values, steady, false);
        let value = tables::find(f, tables::Lookup::new(ty, known, &key), |f, found| match found {
            Some(value) => f.owned(&call.ty, value),
            None => invoke(f, id, &values, &call.ty),
        });
        Val { is_owned: true, ..value }
    })
}

/// The words of the steady arguments, or of the others. See `MemoPlace::types`.
fn key(args: &[Val], steady: &[bool], wanted: bool) -> Words {
    let own = args.iter().zip(steady).filter(|(_, is_steady)| **is_steady == wanted);
    let words: Words = own.flat_map(|(arg, _)| arg.words.iter().copied()).collect();
    if words.is_empty() { Words::from_elem(0.into(), 1) } else { words }
}

/// The map of the values that are known, and the set of the keys that have been begun.
fn memo_tables(f: &Lowering, id: FunctionId) -> [Operand; 2] {
    [0, WORD].map(|offset| f.b.load(FRAME, f.layout.memo(id).tables + offset))
}

/// The value with objects that undoing cannot change, to the end of the scope. See `runtime::claims`.
fn for_memo(f: &mut Lowering, ty: &Type, words: &[Operand]) -> Words {
    let mut words = Words::from_slice(words);
    for index in object_words(ty) {
        words[index] = call!(f, routines::claim, words[index]);
    }
    f.borrowed(ty, Val { is_owned: true, ..Val::of(words) }).words
}

fn invoke(f: &mut Lowering, id: FunctionId, args: &[Val], ty: &Type) -> Val {
    f.pass(&args.iter().flat_map(|arg| arg.words.iter().copied()).collect::<Words>());
    let exit = super::profile::resuming(f, |f| match f.program.functions[id].is_recursive {
        true if f.function == Some(id) => recurse(f, id),
        true => call!(f, routines::call, id as Word),
        false => {
            f.call_unit(&Unit::Function(id));
            1.into()
        }
    });
    traps::checked(f, exit);
    Val { is_owned: true, ..f.result(ty) }
}

/// A function calls itself directly, but for the levels at which the stack and the limit are checked.
fn recurse(f: &mut Lowering, id: FunctionId) -> Operand {
    const { assert!(limits::CALL_DEPTH as Word % routines::LEVELS == 0) };
    let b = f.b;
    let offset = offset_of!(Registers, depth);
    let depth = b.load(FRAME, offset);
    f.choose(b.not(b.and(depth, routines::LEVELS - 1)), true, 1, |f, takes_care| {
        if takes_care {
            return Words::from_elem(call!(f, routines::call, id as Word), 1);
        }
        b.store(FRAME, offset, b.add(depth, 1));
        let exit = b.call(Callee::ITSELF, &[FRAME]);
        b.store(FRAME, offset, b.sub(b.load(FRAME, offset), 1));
        Words::from_elem(exit, 1)
    })[0]
}

/// The value is owned.
fn body<'a>(f: &mut Lowering<'a>, function: &'a Function) -> Val {
    let moved = std::mem::take(&mut f.slots.moved);
    let ty = f.type_of(function.result);
    // A parameter may have the slot of the run's grid, and another value.
    let totals = std::mem::take(&mut f.rules.totals);
    let value = f.scope(|f| {
        let parameters = function.parameters.iter().copied().enumerate();
        let consumed: Vec<Slot> = parameters
            .filter(|(index, _)| is_consumed(f.program, function, *index))
            .map(|(_, slot)| slot)
            .collect();
        for slot in &consumed {
            let value = slots::read(f, *slot);
            slots::bind(f, *slot, Val { is_owned: true, ..value }, true);
        }
        let blank = own(f, &function.blank);
        slots::bind(f, function.result, blank, true);
        f.block(|f, never| perform_last(f, &function.body, &consumed, never));
        let value = slots::read(f, function.result);
        if !slots::can_give_up(f, function.result) {
            return f.owned(ty, value);
        }
        for index in object_words(ty) {
            slots::set_word(f, function.result, index, 0.into());
        }
        Val { is_owned: true, ..value }
    });
    f.slots.moved = moved;
    f.rules.totals = totals;
    value
}

/// `Unit::Function`.
pub fn whole_function(f: &mut Lowering, id: FunctionId) {
    f.scope(|f| value_to_scratch(f, id));
    done(f);
}

fn value_to_scratch(f: &mut Lowering, id: FunctionId) {
    let function = &f.program.functions[id];
    f.function = Some(id);
    f.settings.spreads = false;
    let mut offset = f.layout.scratch;
    let mut args = Vec::new();
    for slot in &function.parameters {
        args.push(f.load_words(FRAME, offset, &ranges(f.type_of(*slot))));
        offset += WORD * f.type_of(*slot).width();
    }
    function
        .parameters
        .iter()
        .zip(&args)
        .for_each(|(slot, arg)| slots::declare(f, *slot, arg, false));
    let types = || function.parameters.iter().map(|slot| &f.program.slots[*slot].ty);
    let has_objects = types().any(|ty| !ty.is_flat());
    let key = function.memo.as_ref().map(|steady| {
        let ty = f.layout.memo(id).types[1].parts()[0];
        for_memo(f, ty, &key(&args, steady, false))
    });
    if let Some(key) = key.as_ref().filter(|_| !is_well_founded(f.program, id)) {
        let ty = &f.layout.memo(id).types[2];
        let [_, begun] = memo_tables(f, id);
        let before = tables::len(f, begun);
        tables::insert(f, Holder::fresh(f, ty, begun), key);
        let written = function.parameters[..function.arity].iter().zip(&args);
        let operands: Vec<_> =
            written.map(|(slot, arg)| (f.type_of(*slot), &arg.words[..])).collect();
        let name = function.name.clone();
        traps::fail_if(f, f.b.eq(tables::len(f, begun), before), &operands, move |args| {
            needs_own_value(&name, args)
        });
    }
    // A recursion looks at the watch every few levels, but a countdown must see every call.
    if f.settings.polls || !function.is_recursive {
        traps::poll(f);
    }
    let value = body(f, function);
    if let Some(key) = &key {
        let ty = &f.layout.memo(id).types[1];
        let [known, _] = memo_tables(f, id);
        let kept = if has_objects {
            for_memo(f, ty.parts()[1], &value.words)
        } else {
            value.words.clone()
        };
        tables::insert(f, Holder::fresh(f, ty, known), &[&key[..], &kept].concat());
    }
    f.pass(&value.words);
}
