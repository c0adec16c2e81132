//! Actions with several outcomes, by backtracking: the code for what follows is put at each place
//! where an outcome arises, and a guard undoes it all before the next.
//!
//! Where that would copy too much code, or a loop branches, `choices` takes the action over.

use super::exprs;
use super::function::Lowering;
use super::strides::Stride;
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{
    actions, choices, groups, guards, loops, predication, reordering, sequences, slots, turns,
};
use crate::analysis::predication::is_light;
use crate::ir::{Action, ActionKind, Block, Expr, Slot, SlotSet, Usage};
use crate::lir::Operand;

/// A loop whose body branches is written out for up to this many items.
const MOST_TURNS: i64 = 8;

/// What is done at each outcome. It falls through when it has no more outcomes of its own.
pub struct Continuation<'c, 'a> {
    pub lower: &'c dyn Fn(&mut Lowering<'a>),
    /// The slots from before it that it changes.
    pub writes: SlotSet,
    /// Its size in nodes of the IR.
    pub size: usize,
    /// Whether it branches. A loop is then not written out, which leaves the budget to those branches.
    pub branches: bool,
    /// Whether its actions are light, and its last part heeds the predicate.
    pub is_light: bool,
    /// Set if it does nothing for a state that is marked.
    pub sieve: Option<&'c dyn Sieve>,
}

/// Tells the states that a sweep has marked. A change to one field adds the same to any state's key.
pub trait Sieve {
    /// That of the state in the slots.
    fn key(&self, f: &mut Lowering) -> Operand;
    /// The address of the marks.
    fn marks(&self, f: &Lowering) -> Operand;
}

impl<'c, 'a> Continuation<'c, 'a> {
    /// One that changes no slot and does not branch.
    pub fn last(lower: &'c dyn Fn(&mut Lowering<'a>), size: usize) -> Self {
        Self { lower, writes: SlotSet::new(), size, branches: false, is_light: false, sieve: None }
    }

    /// The same, for code that heeds the predicate if it `is_light`.
    pub fn predicated(lower: &'c dyn Fn(&mut Lowering<'a>), size: usize, is_light: bool) -> Self {
        Self { is_light, ..Self::last(lower, size) }
    }
}

impl<'a> Continuation<'_, 'a> {
    /// The continuation that performs the block by `lower` and then this one.
    pub fn after<'c>(
        &self,
        block: &[Action],
        lower: &'c dyn Fn(&mut Lowering<'a>),
    ) -> Continuation<'c, 'a> {
        let usage = Usage::of(block);
        let size = self.size + Action::size(block);
        let branches = self.branches || Action::branches(block);
        Continuation {
            lower,
            writes: &(&usage.writes() | &self.writes) - &usage.bound,
            size,
            branches,
            is_light: self.is_light && is_light(block),
            sieve: None,
        }
    }
}

/// Lowers `next` at each outcome of the block, in written order.
pub fn outcomes<'a>(f: &mut Lowering<'a>, block: &'a [Action], next: &Continuation<'_, 'a>) {
    let outer = f.predicate.get();
    f.block(|f, done| {
        for (index, action) in block.iter().enumerate() {
            if next.is_light && predication::suits(f, &next.after(&block[index..], next.lower)) {
                predication::perform(f, &block[index..], done);
                break;
            }
            if !Action::branches(std::slice::from_ref(action)) {
                actions::action(f, action, done);
                continue;
            }
            let rest = &block[index + 1..];
            let sieve = next.sieve.filter(|_| rest.is_empty());
            return stacker::maybe_grow(1 << 20, 16 << 20, || {
                fork(
                    f,
                    action,
                    &Continuation { sieve, ..next.after(rest, &|f| outcomes(f, rest, next)) },
                )
            });
        }
        if f.b.is_reachable() {
            (next.lower)(f);
        }
        f.predicate.set(outer);
    });
}

fn fork<'a>(f: &mut Lowering<'a>, action: &'a Action, next: &Continuation<'_, 'a>) {
    let changed = next.after(std::slice::from_ref(action), next.lower).writes;
    match &action.kind {
        _ if !f.b.is_reachable() => {}
        ActionKind::Labelled(_, body) => outcomes(f, body, next),
        ActionKind::If(condition, then, otherwise) if f.affords(2, next.size) => {
            exprs::branch(f, condition, &mut |f, holds| {
                outcomes(f, if holds { then } else { otherwise }, next)
            });
        }
        ActionKind::Either(branches) if f.affords(branches.len(), next.size) => {
            guards::undoing(f, &changed, |f, guard| {
                for branch in branches {
                    outcomes(f, branch, next);
                    guard.rewind(f);
                }
            })
        }
        ActionKind::Choose(slot, source, body)
            if let Some(own) = Stride::of(*slot, source, body) =>
        {
            own.outcomes(f, &changed, next)
        }
        ActionKind::Choose(slot, source, body) => guards::undoing(f, &changed, |f, guard| {
            let rest = next.after(body, next.lower);
            loops::each(
                f,
                source,
                &changed,
                if rest.branches { usize::MAX } else { rest.size },
                &mut |f, item| {
                    guard.restore_numbers(f);
                    f.scope(|f| {
                        slots::bind(f, *slot, item, false);
                        outcomes(f, body, next);
                    });
                    guard.rewind(f);
                },
            );
        }),
        ActionKind::Else(first, second) if f.affords(2, next.size) => {
            let b = f.b;
            let has_outcome = b.var(0);
            guards::undoing(f, &changed, |f, guard| {
                let note = |f: &mut Lowering<'a>| {
                    b.set(has_outcome, 1);
                    (next.lower)(f);
                };
                outcomes(f, first, &Continuation { is_light: false, ..next.after(&[], &note) });
                guard.rewind(f);
            });
            b.when(b.not(b.get(has_outcome)), || outcomes(f, second, next));
        }
        ActionKind::For(slot, source, body)
            if let Some(members) = reordering::for_branches(f, *slot, source, body) =>
        {
            turns::apart(f, *slot, members, body, next);
        }
        ActionKind::For(slot, source, body) if let Some(count) = few_items(f, source, body) => f
            .scope(|f| {
                let sequence = traps::within(f, Enclosing::Action(action.span), |f| {
                    sequences::of(f, source, &changed)
                });
                let items: Vec<Val> =
                    (0..count as i64).map(|index| sequence.item(f, index.into())).collect();
                one_by_one(f, *slot, &items, body, next);
            }),
        _ => choices::replay(f, action, &changed, next),
    }
}

/// The source's length, if that is known and the body can be written out for each item.
fn few_items(f: &mut Lowering, source: &Expr, body: &Block) -> Option<usize> {
    let constant =
        source.as_constant().and_then(|value| value.items().ok()).map(|items| items.len());
    let count = constant
        .or(source.as_op(crate::ir::Op::List).map(<[Expr]>::len))
        .or_else(|| groups::count(f, source));
    count.filter(|count| {
        (1..=MOST_TURNS).contains(&(*count as i64)) && f.affords(*count, Action::size(body))
    })
}

fn one_by_one<'a>(
    f: &mut Lowering<'a>,
    slot: Slot,
    items: &[Val],
    body: &'a Block,
    next: &Continuation<'_, 'a>,
) {
    let Some((item, later)) = items.split_first() else { return (next.lower)(f) };
    let rest = |f: &mut Lowering<'a>| {
        // The later turns bind the body's slots again, and this one's branches are not all lowered yet.
        let bindings = f.slots.bindings_of(Usage::of(body).bound.into_iter().chain([slot]));
        one_by_one(f, slot, later, body, next);
        f.slots.rebind(bindings);
    };
    f.scope(|f| {
        slots::bind(f, slot, item.clone(), false);
        let mut rest = next.after(if later.is_empty() { &[] } else { body }, &rest);
        rest.size += later.len().saturating_sub(1) * Action::size(body);
        outcomes(f, body, &rest);
    });
}
