//! Recognises a search that can try one path at a time, and undo each tick's edits on its way back.

use crate::analysis::keys::{self, is_closed};
use crate::analysis::{Obstacle, Storage};
use crate::ir::{
    Action, ActionKind, Clock, Expr, ExprKind, Program, Question, Run, Slot, Survey, SurveyKind,
    Type, Usage,
};

pub fn can_backtrack(program: &Program, storage: &Storage, run: &Run) -> Result<(), Obstacle> {
    if !asks_of_single_paths(program, run) {
        return Err("the question is not the fewest ticks, the greatest cost or a sum of integers");
    }
    if !run.surveys.iter().all(|survey| can_collect(program, run, survey)) {
        return Err("a result reads more of the search than the numbers that it reached");
    }
    if needs_earliest_times(run) {
        return Err("the run reads the time, and states of different times can merge");
    }
    if !can_be_repeated(program, storage, run) {
        return Err(
            "a tick calls a run or a function that it cannot leave half done, or has `debug`",
        );
    }
    if seeks_nearest(run) && run.rules().any(is_unmetered) {
        return Err("a tick beyond the nearest stop could take any time or memory");
    }
    if !keeps_ticks_apart(program, storage, run) {
        return Err("a tick keeps a collection that is not part of the state");
    }
    if has_unread_tally(run) {
        return Err("a result reads the last state, and not the run's tallies");
    }
    Ok(())
}

/// Lists that keep their length are a few fields of a key, which breadth first handles well.
pub fn edits_collection(program: &Program, run: &Run) -> bool {
    if !run.searches {
        return false;
    }
    let groups = keys::group_lists(program, run);
    let lists = keys::fixed_lists(program, run);
    let is_listed = |slot: Slot| {
        lists.iter().any(|(own, _)| *own == slot)
            || groups.iter().any(|(members, fields)| *members == slot || fields.contains(&slot))
    };
    let written = Usage::of(&run.tick).writes();
    run.state_slots().any(|slot| {
        written.contains(&slot) && !program.slots[slot].ty.is_flat() && !is_listed(slot)
    })
}

fn asks_of_single_paths(program: &Program, run: &Run) -> bool {
    let is_integer = |slot: Slot| program.slots[slot].ty == Type::Int;
    match run.question {
        Question::Cheapest => run.cost.is_none() && run.labels.is_empty() && !run.has_deadline(),
        Question::Dearest { is_distinct: false } => {
            run.cost.is_none_or(|cost| is_integer(cost.total) && cost.so_far.is_none())
                && run.labels.is_empty()
                && !run.has_deadline()
        }
        Question::Total { sum, is_distinct: false } => {
            is_integer(sum.answer)
                && !sum.has_gains
                && !(run.has_deadline() && run.within.is_some())
        }
        _ => false,
    }
}

/// With a winner, a survey would have to leave out the later states.
fn can_collect(program: &Program, run: &Run, survey: &Survey) -> bool {
    run.conditions().next().is_none()
        && run.question == Question::Cheapest
        && surveyed_slot(run, survey).is_some_and(|slot| program.slots[slot].ty.is_flat())
}

/// The part of the state whose values make up the survey.
pub fn surveyed_slot(run: &Run, survey: &Survey) -> Option<Slot> {
    match survey.kind {
        SurveyKind::Values(slot) => Some(slot),
        SurveyKind::Visited if is_closed(run) => Some(run.agents[survey.agent].pos),
        _ => None,
    }
}

/// A path can come to a state later than breadth first does.
fn needs_earliest_times(run: &Run) -> bool {
    let reads_last_time =
        |stop: usize| !run.has_path(stop) && run.stops[stop].reads.contains(&run.time);
    (0..run.stops.len()).any(reads_last_time)
        || !matches!(run.clock, Clock::Whole(_)) && run.rules().any(|expr| expr.loads(run.time))
}

/// The last state is made by following the path, on which such a tally could overflow.
fn has_unread_tally(run: &Run) -> bool {
    run.question == Question::Cheapest
        && !run.tallies.is_empty()
        && run.conditions().any(|(stop, _)| run.reads_path(stop) && !run.reads_history(stop))
}

/// Whether the search may visit states that lie beyond the stop which ends it.
pub fn seeks_nearest(run: &Run) -> bool {
    run.question == Question::Cheapest && run.conditions().next().is_some()
}

/// Whether a tick may take far longer than keeping its state would.
pub fn has_long_ticks(run: &Run) -> bool {
    let is_long = |action: &Action| {
        action.is_loop()
            || matches!(action.kind, ActionKind::Cells { .. } | ActionKind::Rewrite(..))
    };
    let loops = |part: &Expr| matches!(part.kind, ExprKind::Fold(_) | ExprKind::Call(..));
    Action::any(&run.tick, &is_long) || run.rules().any(|expr| expr.contains(&loops))
}

/// Whether a tick may be done twice, or left after an error, and nothing shows it.
fn can_be_repeated(program: &Program, storage: &Storage, run: &Run) -> bool {
    fn calls(expr: &Expr, minds_functions: bool) -> bool {
        expr.contains(&|part| match &part.kind {
            ExprKind::Run(..) => true,
            ExprKind::Call(..) => minds_functions,
            ExprKind::Cached(_, value) => calls(value, minds_functions),
            _ => false,
        })
    }
    let minds_functions =
        storage.functions_show || program.functions.iter().any(|function| function.memo.is_some());
    !Action::any(&run.tick, &|action| matches!(action.kind, ActionKind::Debug(_)))
        && !run.rules().any(|expr| calls(expr, minds_functions))
}

/// Whether the expression's work can escape the bounds on the run's own loops and on one collection's size.
fn is_unmetered(expr: &Expr) -> bool {
    let loops = |part: &Expr| matches!(part.kind, ExprKind::Fold(_));
    expr.contains(&|part| match (&part.kind, &part.ty) {
        (ExprKind::Call(..), _) => true,
        (ExprKind::Cached(_, value), _) => value.contains(&loops) || is_unmetered(value),
        (ExprKind::Const(_), _) => false,
        (_, Type::List(_) | Type::Set(_) | Type::Map(..)) => {
            part.ty.parts().iter().any(|inner| !inner.is_flat())
        }
        _ => false,
    })
}

/// Whether the state is all that a tick leaves in the frame, where the next one would overwrite it.
fn keeps_ticks_apart(program: &Program, storage: &Storage, run: &Run) -> bool {
    let is_object = |slot: &Slot| !program.slots[*slot].ty.is_flat();
    let is_read = |slot: &Slot| run.rules().any(|expr| expr.loads(*slot));
    let is_held = |slot: &Slot| is_object(slot) && run.state_slots().any(|own| own == *slot);
    let shared = storage.read_indirectly(program, run.rules());
    !run.tallies.iter().chain(&run.carried).filter(|slot| is_object(slot)).any(is_read)
        && !Usage::of(&run.tick).bound.intersection(&storage.framed).any(is_object)
        && shared.intersection(&run.varying_slots()).all(is_held)
        && !undoes_local(&run.tick, &is_object)
}

/// Whether the block makes an object, branches, and then edits it. Its trail would still be in use in the
/// next tick.
fn undoes_local(block: &[Action], is_object: &impl Fn(&Slot) -> bool) -> bool {
    block.iter().enumerate().any(|(index, action)| {
        let is_undone = |slot: Slot| {
            let edits = |later: &[Action]| Action::any(later, &|own| own.changes() == Some(slot));
            let last = block[index..].chunks(1).rposition(edits);
            last.is_some_and(|last| Action::branches(&block[index..=index + last]))
        };
        action.binds().filter(is_object).is_some_and(is_undone)
            || action.parts().1.into_iter().any(|inner| undoes_local(inner, is_object))
    })
}
