//! Branching by a stack of choices, which needs one copy of each action however it is nested.
//!
//! The action is performed once for each outcome, from the same state. At each place where it
//! branches it takes the option that the stack names, and where the stack ends it adds the first
//! option. Afterwards the last choice that has options left goes on to its next one, as an odometer's
//! wheels do. So the outcomes come in written order.

use std::mem::offset_of;

use super::actions;
use super::blocks::perform;
use super::branching::Continuation;
use super::edits::Holder;
use super::function::{Exit, Lowering, layout_of};
use super::value::{COUNT, Val};
use super::{comparisons, guards, lists, sequences, slots, tables, traps};
use crate::diagnostic::Span;
use crate::engine::endless_repeat;
use crate::ir::{Action, Block, Expr, Slot, SlotSet, Type, Usage};
use crate::lir::{Operand, Var, WORD_BYTES, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::List;
use crate::runtime::routines;

#[derive(Clone, Copy)]
pub struct Choices {
    /// A list with the option that is taken and the number of options, for each choice.
    stack: Operand,
    /// How many choices have been made in this performance.
    depth: Var,
}

fn stack_type() -> Type {
    Type::position(2).list()
}

impl Choices {
    fn len(self, f: &Lowering) -> Operand {
        f.b.load(self.stack, offset_of!(List, len))
    }

    fn address(self, f: &Lowering, index: Operand) -> Operand {
        f.b.add(f.b.load(self.stack, offset_of!(List, data)), f.b.mul(index, 2 * WORD_BYTES))
    }
}

/// Lowers `next` at each outcome of the action. Both change only the `changed` slots.
pub fn replay<'a>(
    f: &mut Lowering<'a>,
    action: &'a Action,
    changed: &SlotSet,
    next: &Continuation<'_, 'a>,
) {
    let b = f.b;
    guards::undoing(f, changed, |f, guard| {
        let stack = Val::owned(call!(f, routines::lists::new, layout_of(&stack_type()), 8));
        let choices =
            Choices { stack: f.borrowed(&stack_type(), stack).word(), depth: b.var_in(COUNT) };
        b.repeat(|again| {
            traps::poll(f);
            b.set(choices.depth, 0);
            guard.restore_numbers(f);
            f.block(|f, failed| {
                let outer = f.choices.replace(choices);
                actions::action(f, action, failed);
                f.choices = outer;
                if b.is_reachable() {
                    (next.lower)(f);
                }
            });
            guard.rewind(f);
            b.block(|exhausted| {
                b.repeat(|back| {
                    b.jump_if(b.not(choices.len(f)), exhausted);
                    let last = b.sub(choices.len(f), 1);
                    let address = choices.address(f, last);
                    let option = b.add(b.load(address, 0), 1);
                    b.store(address, 0, option);
                    b.jump_if(b.lt(option, b.load(address, WORD)), again);
                    b.store(choices.stack, offset_of!(List, len), last);
                    b.jump(back);
                });
            });
        });
    });
}

/// The option to take out of `count`, which is not zero, and the index of this choice.
fn take(f: &mut Lowering, count: Operand) -> (Operand, Operand) {
    let b = f.b;
    let choices =
        f.choices.expect("an action that branches is performed by `outcomes` or `replay`");
    let depth = b.get(choices.depth);
    b.when(b.eq(depth, choices.len(f)), || {
        lists::push(f, Holder::fresh(f, &stack_type(), choices.stack), Val::of([0.into(), count]))
    });
    b.set(choices.depth, b.add(depth, 1));
    (b.within(b.load(choices.address(f, depth), 0), COUNT), depth)
}

pub fn either<'a>(f: &mut Lowering<'a>, branches: &'a [Block], fail: Exit) {
    let Some((last, others)) = branches.split_last() else { return f.leave(fail) };
    let (option, _) = take(f, (branches.len() as Word).into());
    f.block(|f, done| {
        for (index, branch) in (0..).zip(others) {
            f.b.when(f.b.eq(option, index), || {
                perform(f, branch, fail);
                f.leave(done);
            });
        }
        perform(f, last, fail);
    });
}

pub fn choose<'a>(
    f: &mut Lowering<'a>,
    slot: Slot,
    source: &'a Expr,
    body: &'a [Action],
    fail: Exit,
) {
    let items = sequences::of(f, source, &Usage::of(body).writes());
    f.leave_if(f.b.not(items.len(f.b)), fail);
    let (option, _) = take(f, items.len(f.b));
    let item = items.item(f, option);
    slots::bind(f, slot, item, false);
    perform(f, body, fail);
}

/// Performs the block as the first of two options. The second, for which this gives `false`, is
/// taken only if the block has had no outcome.
fn attempt<'a>(
    f: &mut Lowering<'a>,
    block: &'a [Action],
    fail: Exit,
    mut then: impl FnMut(&mut Lowering<'a>, bool),
) {
    let (option, index) = take(f, 2.into());
    f.b.branch(option, |is_second| {
        if !is_second {
            perform(f, block, fail);
            let choices = f.choices.expect("a choice has just been made");
            f.b.store(choices.address(f, index), WORD, 1);
        }
        f.scope(|f| then(f, !is_second));
    });
}

/// `Else`, whose first block branches.
pub fn otherwise<'a>(f: &mut Lowering<'a>, first: &'a [Action], second: &'a [Action], fail: Exit) {
    attempt(f, first, fail, |f, has_succeeded| {
        if !has_succeeded {
            perform(f, second, fail);
        }
    });
}

/// `Repeat`, whose body branches. Coming back to a state on the same path is an error.
pub fn repeat<'a>(
    f: &mut Lowering<'a>,
    body: &'a [Action],
    watched: &[Slot],
    span: Span,
    fail: Exit,
) {
    let b = f.b;
    let ty = Type::tuple(watched.iter().map(|slot| f.type_of(*slot).clone()).chain([Type::Int]));
    let state = |f: &mut Lowering<'a>| {
        let mut words = Val::default();
        for slot in watched {
            let value = slots::read(f, *slot);
            words = words.pair(&f.borrowed(f.type_of(*slot), value));
        }
        // The last word gives a state with no slots something to be.
        words.pair(&Val::one(0.into()))
    };
    let path_type = ty.clone().set();
    f.block(|f, end| {
        let path = Val::owned(call!(f, routines::tables::new, layout_of(&path_type)));
        let path = f.borrowed(&path_type, path).word();
        b.repeat(|again| {
            traps::poll(f);
            f.scope(|f| {
                // The path holds the state's objects, so the body cannot change them.
                let before = state(f);
                let is_on_path =
                    tables::contains(f, tables::Lookup::new(&path_type, path, &before.words));
                traps::fail_if(f, is_on_path, &[], move |_| endless_repeat(span));
                tables::insert(f, Holder::fresh(f, &path_type, path), &before.words);
                attempt(f, body, fail, |f, has_succeeded| {
                    let after = state(f);
                    let is_over = if has_succeeded {
                        comparisons::equal(f, &ty, &before.words, &after.words)
                    } else {
                        1.into()
                    };
                    f.leave_if(is_over, end);
                });
            });
            b.jump(again);
        });
    });
}
