//! Groups. In a search a small group's fields are kept item by item, as numbers are.

use itertools::Itertools;

use super::edits::slot_holder;
use super::exprs::{self, borrow, word};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{Val, flat_constant};
use super::{comparisons, lists, slots};
use crate::ir::{Action, ActionKind, Block, Change, Expr, ExprKind, Group, Op, Slot, Type, Usage};
use crate::lir::{Operand, Word};
use crate::runtime::routines;

/// Moving a list's items this often takes about as long as testing each of them.
const MOST_DIRECT_REMOVALS: Word = 3;

/// The length of a listed group, or of its members in reading order.
pub fn count(f: &Lowering, expr: &Expr) -> Option<usize> {
    match expr.as_op(Op::ReadingOrder) {
        Some([members, positions]) => count(f, members).and(count(f, positions)),
        _ => f.slots.listed(expr.as_load()?),
    }
}

/// The pairs of a listed group, or its members in reading order.
pub fn listed(f: &mut Lowering, expr: &Expr) -> Option<Vec<Val>> {
    match &expr.kind {
        ExprKind::Cached(_, value) => listed(f, value),
        ExprKind::Op(Op::Pairs, args) => {
            let items = slots::items(f, args[0].as_load()?).filter(|items| items.len() > 1)?;
            Some(
                items
                    .iter()
                    .array_combinations()
                    .map(|[first, second]| first.pair(second))
                    .collect(),
            )
        }
        ExprKind::Op(Op::ReadingOrder, args) if count(f, expr).is_some() => {
            let positions = slots::items(f, args[1].as_load()?)?;
            Some(reading_order(f, &args[1].ty.item()?, &positions))
        }
        _ => None,
    }
}

/// A member's place in the order is the number of those that come before it.
fn reading_order(f: &mut Lowering, ty: &Type, positions: &[Val]) -> Vec<Val> {
    let b = f.b;
    let mut places = vec![Operand::Const(0); positions.len()];
    for [first, second] in (0..positions.len()).array_combinations() {
        let is_swapped =
            comparisons::less(f, ty, &positions[second].words, &positions[first].words);
        places[first] = b.add(places[first], is_swapped);
        places[second] = b.add(places[second], b.xor(is_swapped, 1));
    }
    let member_at = |place: Word| {
        (1..)
            .zip(&places[1..])
            .fold(0.into(), |other, (member, own)| b.select(b.eq(*own, place), member, other))
    };
    (0..positions.len() as Word).map(|place| Val::one(member_at(place))).collect()
}

/// Sets one item of a listed slot.
pub fn store<'a>(f: &mut Lowering<'a>, slot: Slot, member: &'a Expr, value: &'a Expr) {
    let is_member = member.ty != Type::Int;
    let member = word(f, member);
    let new = borrow(f, value).words;
    if let Some(count) = f.slots.listed(slot).filter(|_| !is_member) {
        lists::check_index(f, member, (count as Word).into());
    }
    for (index, old) in slots::words(f, slot).into_iter().enumerate() {
        let is_own = f.b.eq(member, (index / new.len()) as Word);
        slots::set_word(f, slot, index, f.b.select(is_own, new[index % new.len()], old));
    }
}

/// Sets every item of a listed slot, to a value that `keys::fixed_lists` has accepted.
pub fn replace<'a>(f: &mut Lowering<'a>, slot: Slot, value: &'a Expr) {
    if exprs::each_arm(f, value, &|f, arm| replace(f, slot, arm)) {
        return;
    }
    traps::within(f, Enclosing::Expr(value), |f| {
        let words: Vec<Operand> = match &value.kind {
            ExprKind::Op(Op::List, items) => {
                items.iter().flat_map(|item| borrow(f, item).words).collect()
            }
            ExprKind::Const(list) => {
                list.as_list().iter().flat_map(|item| flat_constant(item).words).collect()
            }
            ExprKind::Load(_) => return,
            // It is an error.
            _ => return drop(borrow(f, value)),
        };
        words.into_iter().enumerate().for_each(|(at, word)| slots::set_word(f, slot, at, word));
    })
}

/// Lowers a loop. If it removes members without looking at their group again, all but the first few leave
/// the list together at its end. One by one, each would move all the later ones.
pub fn removing_at_once<'a>(
    f: &mut Lowering<'a>,
    source: &Expr,
    body: &Block,
    is_over_few: bool,
    lower: impl FnOnce(&mut Lowering<'a>),
) {
    let run = f.rules.run.map(|run| &f.program.runs[run]).filter(|run| !run.searches);
    let Some(run) = run else { return lower(f) };
    let usage = Usage::of(body);
    let only_shrinks = |Group { members, present }| {
        let does_more = |action: &Action| {
            action.changes() == Some(members)
                && !matches!(action.kind, ActionKind::Change(_, Change::Delete, _))
        };
        let is_fit = usage.writes().contains(&members)
            && f.rules.removing.is_none_or(|(outer, _)| outer != members)
            && !usage.loads(members)
            && !Action::any(body, &does_more)
            && ![members, present?].into_iter().any(|slot| f.slots.is_unboxed(slot));
        is_fit.then_some((members, present?))
    };
    let mut groups = run.agents.iter().filter_map(|agent| agent.group);
    let Some((members, present)) = groups.find_map(only_shrinks) else { return lower(f) };
    let whole = source.as_op(Op::ReadingOrder).map_or(source, |args| &args[0]).as_load();
    // A loop over the whole group takes as long as the pass at its end.
    let direct = if whole == Some(members) && !is_over_few { 0 } else { MOST_DIRECT_REMOVALS };
    let allowed = f.b.var(direct);
    let outer = f.rules.removing.replace((members, allowed));
    lower(f);
    f.rules.removing = outer;
    f.b.when(f.b.lt(f.b.get(allowed), 0), || {
        let holder = slot_holder(f, members);
        let present = slots::words(f, present)[0];
        let trail = holder.trail(f);
        let list = holder.object(f);
        let kept = call!(f, routines::members::delete_absent, trail, list, present);
        holder.set(f, kept);
    });
}
