//! A block's actions in order, with each collection given up after its last use.

use super::actions::action;
use super::function::{Exit, Lowering};
use super::slots;
use crate::analysis::liveness::{Deaths, Part};
use crate::analysis::streams::Stream;
use crate::ir::{Action, ActionKind, Change, ExprKind, Slot, Usage};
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
        let (own, dying) = (&block[index], deaths.after(index));
        let is_given_up =
            |part: &Part| own.changes() != Some(part.slot) && slots::can_give_up(f, part.slot);
        let moved = deaths
            .parts_after(index)
            .filter(is_given_up)
            .chain(remade_slot(f, own).map(Part::whole));
        f.slots.moved = moved.flat_map(|part| part.last_reads(f.program, own)).collect();
        f.slots.dying = dying.to_vec();
        action(f, own, fail);
        f.slots.moved.clear();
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

/// The slot of an action such as `g = f(g)`, if its old value can go into the new one.
fn remade_slot(f: &Lowering, action: &Action) -> Option<Slot> {
    let ActionKind::Change(slot, Change::Replace, value) = &action.kind else { return None };
    let is_call = matches!(value.kind, ExprKind::Call(..)) || value.as_call("shifted").is_some();
    // A run reads the frame without saying so.
    let may_be_read = f.analysis.storage.framed.contains(slot)
        && (value.calls_run() || f.analysis.storage.functions_show);
    (is_call && !value.ty.is_flat() && !may_be_read && slots::can_be_emptied(f, *slot))
        .then_some(*slot)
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
