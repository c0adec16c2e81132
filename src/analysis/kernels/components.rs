//! Recognises a named search that only explores, and whose calls differ only in where they start.

use crate::analysis::Obstacle;
use crate::ir::{Action, Clock, Ending, Expr, Run, SlotSet, SurveyKind};

/// The index of the stop, if all calls in a case go through one graph of states.
pub fn shared_graph(run: &Run) -> Result<usize, Obstacle> {
    if run.parameters.is_empty() || !run.is_plain() || run.reporting.is_some() {
        return Err("it is not a plain search with arguments");
    }
    let only_explores = run.conditions().next().is_none()
        && run.cost.is_none()
        && run.within.is_none()
        && matches!(&run.surveys[..], [only] if matches!(only.kind, SurveyKind::Visited | SurveyKind::Values(_)));
    let stop = run.stop_on(Ending::Exhausted).filter(|_| only_explores);
    let stop = stop.ok_or("it has a goal, a cost or a `within`, or gives more than one set")?;
    let rules: SlotSet =
        Action::exprs(&run.tick).into_iter().flat_map(Expr::reads_through_caches).collect();
    if run.clock != Clock::Phase(Vec::new())
        || rules.contains(&run.time)
        || run.stops[stop].reads.contains(&run.time)
    {
        return Err("it reads `time`");
    }
    let mut of_one_call: SlotSet = run.parameters.iter().copied().collect();
    for action in &run.setup {
        let mut reads = action.parts().0.into_iter().flat_map(Expr::reads_through_caches);
        if reads.any(|slot| of_one_call.contains(&slot)) {
            of_one_call.extend(action.binds());
        }
    }
    let has_own_grid = run.grid.is_some_and(|grid| of_one_call.contains(&grid));
    run.state_slots().for_each(|slot| _ = of_one_call.remove(&slot));
    if has_own_grid || !rules.is_disjoint(&of_one_call) {
        return Err("its arguments change more than where it starts");
    }
    Ok(stop)
}
