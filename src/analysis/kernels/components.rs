//! Recognises the named runs whose calls differ only in where they start.

use crate::analysis::Obstacle;
use crate::ir::{
    Action, Agent, Clock, Edges, Ending, Expr, Program, Run, Slot, SlotSet, SurveyKind, Usage,
};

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
    if run.stops[stop].reads.contains(&run.time) {
        return Err("it reads `time`");
    }
    has_one_graph(run).map(|()| stop)
}

/// Whether a simulation's calls in a case go through one graph, whose states are those of one walker.
pub fn shares_paths(program: &Program, run: &Run) -> Result<(), Obstacle> {
    let is_walker = |agent: &Agent| {
        let is_own = |slot: Slot| slot == agent.pos || Some(slot) == agent.heading;
        agent.group.is_none()
            && program.slots[agent.pos].ty.rank() == Some(2)
            && run.state_slots().any(|slot| slot == agent.pos)
            && run.state_slots().all(is_own)
    };
    if !matches!(&run.agents[..], [only] if is_walker(only)) || run.edges == Edges::Endless {
        return Err("its state is not one agent's position and heading on a flat, bounded grid");
    }
    if run.searches || run.parameters.is_empty() || !run.is_plain() || run.reporting.is_some() {
        return Err("it is not a plain simulation with arguments");
    }
    let reads_history = (0..run.stops.len()).any(|stop| run.reads_history(stop));
    if run.has_deadline() || run.within.is_some() || reads_history || !run.tallies.is_empty() {
        return Err("it has a last tick or a tally, or a result reads `was`");
    }
    if run.rules().any(Expr::calls_run) {
        return Err("it calls another run");
    }
    has_one_graph(run)
}

/// Whether what follows a state is the same in every call, and at any time.
fn has_one_graph(run: &Run) -> Result<(), Obstacle> {
    let rules: SlotSet = run.rules().flat_map(Expr::reads_through_caches).collect();
    if run.clock != Clock::Phase(Vec::new()) || rules.contains(&run.time) {
        return Err("it reads `time`");
    }
    let mut of_one_call: SlotSet = run.parameters.iter().copied().collect();
    for action in run.setup.chunks(1) {
        let mut reads = Action::exprs(action).into_iter().flat_map(Expr::reads_through_caches);
        if reads.any(|slot| of_one_call.contains(&slot)) {
            of_one_call.extend(Usage::of(action).varies());
        }
    }
    of_one_call.extend(Usage::of(&run.start).varies());
    let has_own_grid = run.grid.is_some_and(|grid| of_one_call.contains(&grid));
    run.state_slots()
        .chain(run.previous.iter().copied())
        .for_each(|slot| _ = of_one_call.remove(&slot));
    if has_own_grid || !rules.is_disjoint(&of_one_call) {
        return Err("its arguments change more than where it starts");
    }
    Ok(())
}
