//! Finds the searches in which a tick costs a *toll*: an amount that depends only on the state that it
//! leads to. Cheapest first, the first way to reach such a state is a cheapest one.

use super::effects::unlabelled;
use crate::ir::{Action, ActionKind, Expr, Run, SlotSet, Usage};

pub fn has_tolls(run: &Run) -> bool {
    let Some(cost) = run.cost.filter(|cost| cost.so_far.is_none()) else { return false };
    let state: SlotSet = run.state_slots().collect();
    let usage = |action: &Action| Usage::of(std::slice::from_ref(action));
    let actions = in_sequence(&run.tick);
    let moves = |action: &Action| !usage(action).writes().is_disjoint(&state);
    let (moving, paying) =
        actions.split_at(actions.iter().rposition(moves).map_or(0, |last| last + 1));

    let is_same_for_all = |action: &Action| match &action.kind {
        ActionKind::Let(slot, value) | ActionKind::Change(slot, _, value) if *slot == cost.tick => {
            !value.calls_run() && value.reads().iter().all(|own| *own == cost.tick)
        }
        _ => !usage(action).varies().contains(&cost.tick),
    };
    let mut unsettled = &run.varying_in_rules() - &state;
    unsettled.remove(&cost.tick);
    moving.iter().all(is_same_for_all)
        && !Action::branches(paying)
        && !Action::exprs(paying).into_iter().any(Expr::calls_run)
        && Usage::of(paying).reads().is_disjoint(&unsettled)
}

/// The actions that every outcome goes through, with those in the block of a last `choose`.
fn in_sequence(block: &[Action]) -> Vec<Action> {
    match &unlabelled(block)[..] {
        [earlier @ .., Action { kind: ActionKind::Choose(_, _, body), .. }] => {
            earlier.iter().copied().cloned().chain(in_sequence(body)).collect()
        }
        all => all.iter().copied().cloned().collect(),
    }
}
