//! Actions that have one outcome or none. With none, the code leaves by the `fail` exit, and whoever
//! goes on from there undoes what must be undone.

use super::blocks::{Round, perform, perform_last, perform_round};
use super::condensing::Condenser;
use super::exprs::{self, borrow, evaluate};
use super::fetching::Fetcher;
use super::function::{Exit, Lowering};
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{
    choices, edits, grid_rules, groups, guards, invariants, loops, masks, occupancy, predication,
    reordering, repeat, rows, slots, tables,
};
use crate::analysis::effects::{changed_before_failure, is_idle_turn};
use crate::analysis::occupancy::in_loop;
use crate::analysis::places::Update;
use crate::analysis::rows::is_cheap;
use crate::analysis::streams::is_fused_loop;
use crate::ir::{Action, ActionKind, Change, Expr, ExprKind, Op, Slot, SlotSet, Type, Usage};
use crate::lir::Operand;
use crate::runtime::routines;
use crate::value::Value;

/// Performs one action. A slot that it binds lasts to the end of the caller's scope.
pub fn action<'a>(f: &mut Lowering<'a>, action: &'a Action, fail: Exit) {
    if !f.b.is_reachable() {
        return;
    }
    let dying = std::mem::take(&mut f.slots.dying);
    traps::within(f, Enclosing::Action(action.span), |f| {
        let repeated = repeated_in(action);
        let varying = match action.kind {
            // Every cell is worked out from the grid as it was.
            ActionKind::Cells { pos, .. } => [pos].into(),
            _ if repeated.is_empty() => SlotSet::new(),
            _ => Usage::of(std::slice::from_ref(action)).varies(),
        };
        invariants::around(f, repeated, varying, |f| {
            rows::around(f, action, |f| by_kind(f, action, &dying, fail))
        })
    });
}

/// The expressions that a loop works out in each round.
fn repeated_in(action: &Action) -> Vec<&Expr> {
    match &action.kind {
        ActionKind::For(.., body) | ActionKind::Repeat(body, _) => Action::exprs(body),
        ActionKind::ForWhile(_, _, body, test) | ActionKind::While(test, body) => {
            Action::exprs(body).into_iter().chain([test]).collect()
        }
        ActionKind::Cells { cell, .. } => vec![cell],
        _ => Vec::new(),
    }
}

/// Nothing reads the `dying` slots after the action.
fn by_kind<'a>(f: &mut Lowering<'a>, action: &'a Action, dying: &[Slot], fail: Exit) {
    // An action that branches is performed again for each outcome.
    let is_once = dying.is_empty() || !Action::branches(std::slice::from_ref(action));
    let dead_inside = if is_once { dying } else { &[] };
    match &action.kind {
        ActionKind::Let(slot, value) => define(f, *slot, value),
        ActionKind::Change(slot, _, value) if f.slots.rebound.contains(slot) => {
            define(f, *slot, value)
        }
        ActionKind::Change(slot, change, value) => {
            f.scope(|f| self::change(f, *slot, change, value))
        }
        ActionKind::Require(condition, _) => exprs::leave_if(f, condition, false, fail),
        ActionKind::If(condition, then, otherwise)
            if otherwise.is_empty() && predication::store_if(f, condition, then) => {}
        ActionKind::If(condition, then, otherwise) => {
            exprs::branch(f, condition, &mut |f, holds| {
                perform_last(f, if holds { then } else { otherwise }, dead_inside, fail)
            });
        }
        ActionKind::For(slot, source, body) if is_idle_turn(*slot, source, body) => {}
        ActionKind::For(slot, source, body) => {
            let is_over_few =
                occupancy::indexed(f, |run| in_loop(run, *slot, source, body)).is_some();
            groups::removing_at_once(f, source, body, is_over_few, |f| {
                each(f, *slot, source, body, dying, &|_| {}, fail)
            })
        }
        ActionKind::ForWhile(slot, source, body, goes_on) => f.block(|f, end| {
            each(f, *slot, source, body, dying, &|f| exprs::leave_if(f, goes_on, false, end), fail)
        }),
        ActionKind::While(condition, body) => f.block(|f, end| {
            let condenser = Condenser::new(f, body);
            f.b.repeat(|again| {
                exprs::leave_if(f, condition, false, end);
                traps::poll(f);
                perform(f, body, fail);
                condenser.condense(f);
                f.b.jump(again);
            })
        }),
        ActionKind::Debug(text) => f.scope(|f| {
            let text = borrow(f, text).word();
            let place = f.pin(action.span);
            call!(f, routines::texts::debug, place, text);
        }),
        ActionKind::Else(first, second) if Action::branches(first) => {
            choices::otherwise(f, first, second, fail)
        }
        ActionKind::Else(first, second) => otherwise(f, first, second, fail),
        ActionKind::Choose(slot, source, body) => {
            f.scope(|f| choices::choose(f, *slot, source, body, fail))
        }
        ActionKind::Either(branches) => choices::either(f, branches, fail),
        ActionKind::Repeat(body, watched) if Action::branches(body) => {
            choices::repeat(f, body, watched, action.span, fail)
        }
        ActionKind::Repeat(body, watched) => repeat::repeat(f, body, watched, action.span),
        ActionKind::Cells { grid, pos, cell } => {
            f.scope(|f| grid_rules::cells(f, *grid, *pos, cell))
        }
        ActionKind::Rewrite(grid, direction, rule) => {
            grid_rules::rewrite(f, *grid, direction, rule)
        }
        ActionKind::Labelled(_, body) => perform_last(f, body, dead_inside, fail),
        ActionKind::Print(line) => f.scope(|f| {
            let line = borrow(f, line).word();
            call!(f, routines::texts::print, line);
        }),
    }
}

fn define<'a>(f: &mut Lowering<'a>, slot: Slot, value: &'a Expr) {
    if let Some((original, count)) =
        value.as_load().and_then(|original| Some((original, f.slots.listed(original)?)))
        && f.slots.deferred.contains(&slot)
    {
        let words = slots::words(f, original);
        return slots::declare_listed(f, slot, count, &words, false);
    }
    if super::sifting::define_listed(f, slot, value) {
        return;
    }
    let value = f.scope(|f| exprs::own(f, value));
    tables::fix(f, slot, &value);
    slots::bind(f, slot, value, true);
}

fn change<'a>(f: &mut Lowering<'a>, slot: Slot, change: &'a Change, value: &'a Expr) {
    match change {
        _ if f.rules.skipped.contains(&slot) => {}
        Change::Delete
            if let Some((_, allowed)) = f.rules.removing.take_if(|own| own.0 == slot) =>
        {
            let b = f.b;
            b.set(allowed, b.sub(b.get(allowed), 1));
            b.when(b.le(0, b.get(allowed)), || f.scope(|f| self::change(f, slot, change, value)));
            f.rules.removing = Some((slot, allowed));
        }
        // What is added may still be an error.
        _ if f.rules.ignored.contains(&slot) => {
            let key = if let Change::Store(key) = change { Some(key) } else { None };
            key.into_iter()
                .chain([value])
                .filter(|expr| !expr.is_trivial())
                .for_each(|expr| _ = borrow(f, expr));
        }
        Change::Store(member) if f.slots.listed(slot).is_some() => {
            groups::store(f, slot, member, value)
        }
        Change::Replace if f.slots.listed(slot).is_some() => groups::replace(f, slot, value),
        Change::Replace if chooses_edit(slot, value) => {
            exprs::each_arm(f, value, &|f, arm| {
                if arm.as_load() != Some(slot) {
                    self::change(f, slot, change, arm);
                }
            });
        }
        _ => match Update::of(slot, f.type_of(slot), change, value) {
            Some(update) if f.slots.universe(slot).is_some() => masks::update(f, slot, &update),
            Some(update) if update.read.is_some() => {
                // The place is read as a part of the value, whose errors quote what it reads of the input.
                // An error in the first key does not, and a cheap key costs nothing to work out again.
                if let Change::Store(key) = change
                    && key.ty.is_flat()
                    && is_cheap(key)
                {
                    borrow(f, key);
                }
                traps::within(f, Enclosing::Expr(value), |f| edits::update(f, slot, &update))
            }
            Some(update) => edits::update(f, slot, &update),
            None => {
                let value = evaluate(f, value);
                slots::replace(f, slot, value);
            }
        },
    }
}

/// Whether a collection's new value comes from its old one by way of a choice or a name, as in
/// `xs = if c then xs + [x] else xs`. Assigning in each arm lets that be an edit in place.
fn chooses_edit(slot: Slot, value: &Expr) -> bool {
    let has_arms = match &value.kind {
        // A name for a collection could be borrowed from the one that is edited.
        ExprKind::Let(_, parts) => parts[0].ty.is_flat(),
        kind => matches!(kind, ExprKind::If(_)),
    };
    has_arms && !value.ty.is_flat() && value.loads(slot)
}

/// Nothing reads the `dying` slots after the loop. `after` is lowered at the end of each round.
fn each<'a>(
    f: &mut Lowering<'a>,
    slot: Slot,
    source: &'a Expr,
    body: &'a Vec<Action>,
    dying: &[Slot],
    after: &dyn Fn(&mut Lowering<'a>),
    fail: Exit,
) {
    let usage = Usage::of(body);
    let last = if dying.is_empty() { None } else { last_number(f, source) };
    let condenser = Condenser::new(f, body);
    let mut turn = |f: &mut Lowering<'a>, item: Val| {
        let is_last = last.map_or(0.into(), |last| f.b.eq(item.word(), last));
        slots::bind(f, slot, item, false);
        perform_round(f, body, Round { dying, is_last }, fail);
        condenser.condense(f);
        after(f);
    };
    match occupancy::indexed(f, |run| in_loop(run, slot, source, body)) {
        Some(meeting) => occupancy::each_holder(f, meeting, &mut turn),
        None if is_fused_loop(f.program, slot, source, body) => {
            loops::each_once(f, source, &mut turn)
        }
        None => reordering::for_loop(f, slot, source, body, |f, source| {
            match Fetcher::of(f, source, &usage) {
                Some(fetcher) => fetcher.each(f, source, &usage.writes(), &mut turn),
                None => loops::each(f, source, &usage.writes(), Action::size(body) + 4, &mut turn),
            }
        }),
    }
}

/// The last item, if the source is a range whose end costs nothing to work out.
fn last_number<'a>(f: &mut Lowering<'a>, source: &'a Expr) -> Option<Operand> {
    match (source.as_op(Op::Range), source.as_constant()) {
        (Some([_, last @ Expr { ty: Type::Int, .. }]), _) if last.is_trivial() => {
            Some(exprs::word(f, last))
        }
        (_, Some(Value::List(items))) => match items.split_last()? {
            (last @ Value::Int(number), rest) if !rest.contains(last) => Some((*number).into()),
            _ => None,
        },
        _ => None,
    }
}

fn otherwise<'a>(f: &mut Lowering<'a>, first: &'a [Action], second: &'a [Action], fail: Exit) {
    f.block(|f, done| {
        guards::undoing(f, &changed_before_failure(first), |f, guard| {
            f.block(|f, failed| {
                perform(f, first, failed);
                f.leave(done);
            });
            guard.rewind(f);
        });
        perform(f, second, fail);
    });
}
