//! A block's actions in order, with each collection given up after its last use.

use itertools::Itertools;

use super::actions::action;
use super::function::{Exit, Lowering};
use super::slots;
use crate::analysis::liveness::{Deaths, Part};
use crate::analysis::places::Update;
use crate::analysis::replaced::replaced_items;
use crate::analysis::streams::Stream;
use crate::ir::{Action, ActionKind, Change, Expr, ExprKind, Op, Slot, Usage};
use crate::lir::Operand;

/// For the body of a loop: the slots that nothing reads after the loop, and whether this is its last
/// round.
#[derive(Clone, Copy)]
pub struct Round<'r> {
    pub dying: &'r [Slot],
    pub is_last: Operand,
}

/// Performs a block in a scope of its own.
pub fn perform<'a>(f: &mut Lowering<'a>, block: &'a [Action], fail: Exit) {
    perform_last(f, block, &[], fail);
}

/// The same, if nothing reads these slots afterwards.
pub fn perform_last<'a>(f: &mut Lowering<'a>, block: &'a [Action], dead: &[Slot], fail: Exit) {
    perform_with(f, block, dead, Round { dying: &[], is_last: 0.into() }, fail);
}

pub fn perform_round<'a>(f: &mut Lowering<'a>, block: &'a [Action], round: Round, fail: Exit) {
    perform_with(f, block, &[], round, fail);
}

fn perform_with<'a>(
    f: &mut Lowering<'a>,
    block: &'a [Action],
    dead: &[Slot],
    round: Round,
    fail: Exit,
) {
    let deaths = Deaths::of(f.program, block, dead);
    let plainly = |f: &mut Lowering<'a>, index: usize| {
        let own = &block[index];
        let dying = deaths.after(index);
        let is_given_up =
            |part: &Part| own.changes() != Some(part.slot) && slots::can_give_up(f, part.slot);
        let moved = deaths.parts_after(index).filter(is_given_up).chain(remade_parts(f, own));
        f.slots.moved = moved.flat_map(|part| part.last_reads(f.program, own)).collect();
        let items = replaced_items(f.program, &block[index..]).into_iter();
        let items = items.filter(|(slot, _)| is_movable(f, *slot, own));
        f.slots.moved_items = items.map(|(_, read)| read).collect();
        f.slots.dying = dying.to_vec();
        action(f, own, fail);
        f.slots.moved.clear();
        f.slots.moved_items.clear();
        f.slots.dying.clear();
        give_up(f, dying);
    };
    f.scope(|f| {
        let mut index = 0;
        while index < block.len() {
            let Some(stream) =
                Stream::at_start_of(&block[index..]).filter(|own| may_stream(f, own))
            else {
                plainly(f, index);
                index += 1;
                continue;
            };
            let is_unread = if deaths.after(index + 1).contains(&stream.slot) {
                1.into()
            } else if round.dying.contains(&stream.slot)
                && stream.consumer.binds().is_none()
                && !Usage::of(&block[index + 2..]).touches().contains(&stream.slot)
            {
                round.is_last
            } else {
                0.into()
            };
            f.b.branch(is_unread, |is_unread| {
                if !is_unread {
                    return (index..index + 2).for_each(|index| plainly(f, index));
                }
                f.slots.stream = Some(stream);
                action(f, stream.consumer, fail);
                let dying = [index, index + 1].map(|index| deaths.after(index)).concat();
                give_up(
                    f,
                    &dying.into_iter().filter(|own| *own != stream.slot).collect::<Vec<_>>(),
                );
                f.slots.stream = None;
            });
            index += 2;
        }
    });
}

/// Whether the action may take objects out of a slot that is about to get others.
fn is_movable(f: &Lowering, slot: Slot, action: &Action) -> bool {
    // A run reads the frame without saying so.
    let may_be_read = f.analysis.storage.framed.contains(&slot)
        && (f.analysis.storage.functions_show || action.parts().0.into_iter().any(Expr::calls_run));
    !may_be_read && slots::can_be_emptied(f, slot)
}

/// For an action such as `g = f(g)`: the parts of the slot whose old values can go into the new one.
fn remade_parts(f: &Lowering, action: &Action) -> Vec<Part> {
    let ActionKind::Change(slot, change @ Change::Replace, value) = &action.kind else {
        return Vec::new();
    };
    // These are edits in place, or are made so arm by arm.
    let is_edit = || {
        matches!(value.kind, ExprKind::If(_) | ExprKind::Let(..))
            || Update::of(*slot, f.type_of(*slot), change, value).is_some()
    };
    match value.as_op(Op::Tuple) {
        _ if value.ty.is_flat() || !is_movable(f, *slot, action) || is_edit() => Vec::new(),
        Some(fields) => {
            let fields = fields.iter().positions(|field| !field.ty.is_flat());
            fields.map(|field| Part { slot: *slot, field: Some(field) }).collect()
        }
        None => vec![Part::whole(*slot)],
    }
}

/// A run could read the slot, and a profile counts each statement. In a run, a change to a tally may
/// be left out.
fn may_stream(f: &Lowering, stream: &Stream) -> bool {
    !f.analysis.storage.framed.contains(&stream.slot)
        && f.settings.profile_words == 0
        && f.rules.ignored.is_empty()
        && f.rules.skipped.is_empty()
}

fn give_up(f: &mut Lowering, dying: &[Slot]) {
    for slot in dying {
        if slots::can_give_up(f, *slot) {
            slots::give_up(f, *slot);
        }
    }
}
