//! Looks the rows of `analysis::rows` up once, before their loop.
//!
//! If the loop changes the slot, each list on the way to a row is left with one holder, so no later
//! edit can move it. A row that is not there counts as empty, and gives its error where it is used.

use super::exprs::{borrow, word};
use super::function::Lowering;
use super::sequences::Sequence;
use super::value::{COUNT, Val, ranges};
use super::{edits, lists, slots, traps};
use crate::analysis::rows::{Row, steady_rows};
use crate::ir::{Action, Expr};
use crate::lir::Operand;

/// The address of a row's items, and their number.
pub type View = [Operand; 2];

pub struct Fetched<'a> {
    uses: Vec<&'a Expr>,
    view: View,
}

/// Lowers an action, with its rows at hand if it is a loop.
pub fn around<'a>(f: &mut Lowering<'a>, action: &'a Action, lower: impl FnOnce(&mut Lowering<'a>)) {
    let outer = f.rules.rows.len();
    for row in steady_rows(f.program, &f.analysis.storage, action) {
        let is_special = f.slots.is_unboxed(row.slot)
            || f.rules.ignored.contains(&row.slot)
            || f.rules.skipped.contains(&row.slot)
            || row.may_change && f.slots.recording.contains(&row.slot);
        if !is_special && known_view(f, row.uses[0]).is_none() {
            let view = fetch(f, &row);
            f.rules.rows.push(Fetched { uses: row.uses, view });
        }
    }
    lower(f);
    f.rules.rows.truncate(outer);
}

fn fetch<'a>(f: &mut Lowering<'a>, row: &Row<'a>) -> View {
    let b = f.b;
    let vars = [b.join(), b.join()];
    vars.iter().for_each(|var| b.set(*var, 0));
    traps::ignoring_errors(f, |f| {
        f.block(|f, absent| {
            let mut holder = edits::slot_holder(f, row.slot);
            if row.may_change {
                holder.unshare(f);
            }
            for index in &row.path {
                let (index, list) = (word(f, index), holder.value(f));
                let view = slots::view(f, holder.ty, &list);
                f.leave_if(b.le_unsigned(view[1], index), absent);
                let inner = match row.may_change {
                    true => lists::descend(f, holder, index, 0),
                    false => b.load(lists::address(f, holder.ty, view[0], index), 0),
                };
                holder = edits::Holder::fresh(f, holder.ty.parts()[0], inner);
            }
            let list = Val::one(holder.object(f));
            let view = slots::view(f, holder.ty, &list);
            vars.iter().zip(view).for_each(|(var, word)| b.set(*var, word));
        })
    });
    [b.get(vars[0]), b.within(b.get(vars[1]), COUNT)]
}

fn known_view(f: &Lowering, list: &Expr) -> Option<View> {
    let has_use = |row: &&Fetched| row.uses.iter().any(|own| std::ptr::eq(*own, list));
    f.rules.rows.iter().find(has_use).map(|row| row.view)
}

/// The list's view, if it is a row that has been fetched.
pub fn view<'a>(f: &mut Lowering<'a>, list: &'a Expr) -> Option<View> {
    let view = known_view(f, list)?;
    f.b.rarely(f.b.not(view[1]), || f.scope(|f| _ = borrow(f, list)));
    Some(view)
}

pub fn sequence<'a>(f: &mut Lowering<'a>, list: &'a Expr) -> Option<Sequence> {
    let [data, len] = view(f, list)?;
    Some(Sequence::Memory { data, len, ranges: ranges(list.ty.parts()[0]), known: None })
}
