//! Looks the rows of `analysis::rows` up once, before their loop.
//!
//! If the loop changes the slot, each list on the way to a row is left with one holder, so no later
//! edit can move it. A second copy of the loop runs if a row is not there, or would cost too much to copy.

use super::edits::{self, Holder};
use super::exprs::word;
use super::function::{Exit, Lowering};
use super::sequences::Sequence;
use super::value::{COUNT, ranges};
use super::{lists, slots, traps};
use crate::analysis::rows::{Row, is_cheap, steady_rows};
use crate::ir::{Action, ActionKind, Expr, Op, Type};
use crate::lir::{Operand, Var, Word};

/// The loop may never write, so a shared list is copied for it only if that has at most this many items
/// for each round, and for some rounds more.
const ITEMS_PER_ROUND: Word = 16;
const FREE_ROUNDS: Word = 16;

/// The address of a row's items, and their number.
pub type View = [Operand; 2];

pub struct Fetched<'a> {
    uses: Vec<&'a Expr>,
    view: View,
}

/// Lowers an action, with its rows at hand if it is a loop.
pub fn around<'a>(f: &mut Lowering<'a>, action: &'a Action, lower: impl Fn(&mut Lowering<'a>)) {
    let mut rows = steady_rows(f.program, &f.analysis.storage, action);
    rows.retain(|row| {
        let is_special = f.slots.is_unboxed(row.slot)
            || f.rules.ignored.contains(&row.slot)
            || f.rules.skipped.contains(&row.slot)
            || row.may_change && f.slots.recording.contains(&row.slot);
        !is_special && view(f, row.uses[0]).is_none()
    });
    if rows.is_empty()
        || f.slots.stream.is_some()
        || !f.affords(2, Action::size(std::slice::from_ref(action)))
    {
        return lower(f);
    }
    let b = f.b;
    let views: Vec<_> = rows.iter().map(|_| [b.var(0), b.var(0)]).collect();
    let has_all = b.var(0);
    traps::ignoring_errors(f, |f| {
        f.block(|f, declined| {
            let most_copied = b.mul(b.add(rounds(f, action), FREE_ROUNDS), ITEMS_PER_ROUND);
            rows.iter()
                .zip(&views)
                .for_each(|(row, vars)| fetch(f, row, *vars, most_copied, declined));
            b.set(has_all, 1);
        })
    });
    b.branch(b.get(has_all), |has_all| {
        let outer = f.rules.rows.len();
        for (row, [data, len]) in rows.iter().zip(&views).filter(|_| has_all) {
            let view = [b.get(*data), b.within(b.get(*len), COUNT)];
            f.rules.rows.push(Fetched { uses: row.uses.clone(), view });
        }
        f.scope(&lower);
        f.rules.rows.truncate(outer);
    });
}

/// About how often the loop goes round, or zero if that is not known.
fn rounds<'a>(f: &mut Lowering<'a>, action: &'a Action) -> Operand {
    let (ActionKind::For(_, source, _) | ActionKind::ForWhile(_, source, ..)) = &action.kind else {
        return 0.into();
    };
    let count = match (source.as_op(Op::Range), source.as_constant()) {
        (Some(ends @ [first, last]), _) if first.ty == Type::Int && ends.iter().all(is_cheap) => {
            let [first, last] = [word(f, first), word(f, last)];
            f.b.sub(last, first)
        }
        (_, Some(items)) => (items.items().map_or(0, |items| items.len()) as Word).into(),
        _ => 0.into(),
    };
    f.b.min(f.b.max(count, 0), COUNT.high)
}

fn fetch<'a>(
    f: &mut Lowering<'a>,
    row: &Row<'a>,
    vars: [Var; 2],
    most_copied: Operand,
    declined: Exit,
) {
    let b = f.b;
    let view_of = |f: &mut Lowering<'a>, holder: Holder| {
        let list = holder.value(f);
        slots::view(f, holder.ty, &list)
    };
    let admit_copy = |f: &mut Lowering<'a>, holder: Holder| {
        let is_long = b.lt(most_copied, view_of(f, holder)[1]);
        let is_shared = holder.is_shared(f);
        f.leave_if(b.and(is_shared, is_long), declined);
    };
    let mut holder = edits::slot_holder(f, row.slot);
    if row.may_change {
        admit_copy(f, holder);
        holder.unshare(f);
    }
    for index in &row.path {
        let index = word(f, index);
        let view = view_of(f, holder);
        let ty = holder.ty.parts()[0];
        f.leave_if(b.le_unsigned(view[1], index), declined);
        let mut inner = b.load(lists::address(f, holder.ty, view[0], index), 0);
        if row.may_change {
            admit_copy(f, Holder::temporary(f, ty, inner));
            inner = lists::descend(f, holder, index, 0);
        }
        holder = Holder::fresh(f, ty, inner);
    }
    vars.into_iter().zip(view_of(f, holder)).for_each(|(var, word)| b.set(var, word));
}

/// The list's view, if it is a row that has been fetched.
pub fn view(f: &Lowering, list: &Expr) -> Option<View> {
    let has_use = |row: &&Fetched| row.uses.iter().any(|own| std::ptr::eq(*own, list));
    f.rules.rows.iter().find(has_use).map(|row| row.view)
}

pub fn sequence(f: &Lowering, list: &Expr) -> Option<Sequence> {
    let [data, len] = view(f, list)?;
    Some(Sequence::Memory { data, len, ranges: ranges(list.ty.parts()[0]), known: None })
}
