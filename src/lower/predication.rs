//! Predication: a search's requirement about cells becomes a truth, and not a jump.
//!
//! Whether a neighbour is a wall can seldom be predicted. So the rest of the tick is performed either
//! way, and the *predicate* says whether its outcome counts. The search undoes the changes in both
//! cases. Whatever else could be noticed, such as an error, a stop or a call, first `settle`s it.
//!
//! An `if` that only sets a cell is done so too: the cell gets its new value or its old one.

use super::branching::Continuation;
use super::function::{Exit, Lowering};
use super::traps::{self, Enclosing};
use super::{actions, exprs};
use crate::analysis::effects::unlabelled;
use crate::analysis::predication::{conditional_store, reads_memory};
use crate::ir::{Action, ActionKind, Expr, ExprKind, Op, Reason};
use crate::lir::Operand;

/// With more nodes than this after a requirement, performing them in vain costs more than a jump.
const MOST_WASTED: usize = 160;

#[derive(Clone, Copy)]
pub struct Predicate {
    holds: Operand,
    /// Where the code goes once it acts on a predicate that is false.
    failed: Exit,
}

/// Leaves unless the predicate holds.
pub fn settle(f: &Lowering) {
    if let Some(predicate) = f.predicate.take() {
        f.leave_if(f.b.not(predicate.holds), predicate.failed);
        f.predicate.set(Some(predicate));
    }
}

/// The same, in code that all the rest of the outcome follows.
pub fn settle_for_good(f: &Lowering) {
    settle(f);
    f.predicate.set(None);
}

/// Whether the outcome counts, as 1 or 0.
pub fn holds(f: &Lowering) -> Operand {
    f.predicate.get().map_or(1.into(), |predicate| predicate.holds)
}

/// Whether all of the continuation may be performed in vain. A profile would count its statements.
pub fn suits(f: &Lowering, rest: &Continuation) -> bool {
    let is_free = |slot: &_| f.type_of(*slot).is_flat() || f.rules.ignored.contains(slot);
    rest.is_light
        && rest.size <= MOST_WASTED
        && rest.writes.iter().all(is_free)
        && f.settings.profile_words == 0
}

/// Performs light actions, of which the requirements about cells only change the predicate.
pub fn perform<'a>(f: &mut Lowering<'a>, block: &'a [Action], failed: Exit) {
    for action in unlabelled(block) {
        match &action.kind {
            ActionKind::Require(condition, Reason::Wall(_) | Reason::Stated)
                if f.predicate.get().is_some() || reads_memory(condition) =>
            {
                traps::within(f, Enclosing::Action(action.span), |f| {
                    require(f, condition, true, failed)
                });
            }
            _ => actions::action(f, action, failed),
        }
    }
}

/// Performs an `if` with no `else`, if it only sets a cell. Says whether it has.
pub fn store_if<'a>(f: &mut Lowering<'a>, condition: &'a Expr, then: &'a [Action]) -> bool {
    let Some((grid, store)) = conditional_store(f.program, condition, then) else { return false };
    let suits = f.predicate.get().is_none()
        && f.settings.profile_words == 0
        && f.rules.fronts.is_empty()
        && !f.slots.recording.contains(&grid)
        && !exprs::has_parts(condition);
    if suits {
        f.block(|f, skipped| {
            let truth = exprs::word(f, condition);
            require_that(f, truth, skipped);
            actions::action(f, store, skipped);
            f.predicate.set(None);
        });
    }
    suits
}

/// Adds to the predicate that the condition has this value.
fn require<'a>(f: &mut Lowering<'a>, condition: &'a Expr, wanted: bool, failed: Exit) {
    let inside = |f: &mut Lowering<'a>, body: &dyn Fn(&mut Lowering<'a>)| {
        traps::within(f, Enclosing::Expr(condition), body);
    };
    match &condition.kind {
        _ if !f.b.is_reachable() => {}
        ExprKind::Op(Op::Not, args) => inside(f, &|f| require(f, &args[0], !wanted, failed)),
        ExprKind::Let(slot, parts) => inside(f, &|f| {
            exprs::define(f, *slot, &parts[0]);
            require(f, &parts[1], wanted, failed);
        }),
        ExprKind::If(parts)
            if let Some(fails) = (1..3).find(|arm| parts[*arm].as_bool() == Some(!wanted)) =>
        {
            inside(f, &|f| {
                require(f, &parts[0], fails == 2, failed);
                require(f, &parts[3 - fails], wanted, failed);
            });
        }
        // Off an open edge there is nothing to test.
        ExprKind::If(parts)
            if let Some(passes) = (1..3).find(|arm| parts[*arm].as_bool() == Some(wanted))
                && parts[0]
                    .as_op(Op::Not)
                    .map_or(&parts[0], |args| &args[0])
                    .as_op(Op::Inside)
                    .is_some() =>
        {
            let outer = f.predicate.get();
            let truth = f.b.join();
            inside(f, &|f| {
                exprs::branch(f, &parts[0], &mut |f, is_first| {
                    if is_first != (passes == 1) {
                        require(f, &parts[3 - passes], wanted, failed);
                    }
                    f.b.set(truth, holds(f));
                    f.predicate.set(outer);
                })
            });
            require_that(f, f.b.get(truth), failed);
        }
        // An edge is easy to predict, and testing it spares the later bounds checks.
        ExprKind::Op(Op::Inside, _) => exprs::leave_if(f, condition, !wanted, failed),
        _ => {
            let truth = exprs::word(f, condition);
            require_that(f, if wanted { truth } else { f.b.not(truth) }, failed);
        }
    }
}

/// Adds a truth to the predicate. `failed` must be the end of a block that the code is directly in.
pub fn require_that(f: &Lowering, truth: Operand, failed: Exit) {
    if f.b.constant(truth).is_some() {
        return f.leave_if(f.b.not(truth), failed);
    }
    f.predicate.set(Some(Predicate { holds: f.b.and(holds(f), truth), failed }));
}
