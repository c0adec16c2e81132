//! Puts a run's parts together, and works out its state.

use super::builder::RunBuilder;
use super::clock::{Reading, analyse};
use super::games::Sides;
use super::members::forget_removed;
use super::state::StartStep;
use crate::check::build::Builder;
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Clock, Expr, Run, Slot, SlotSet, Stop, Usage, Variable,
};

/// The state is what the tick changes or the starts disagree on. Also gives the first place
/// where the rules or the conditions read the clock.
pub fn assemble(
    build: &mut Builder,
    run: &mut RunBuilder,
    span: Span,
    rules: Block,
    stops: Vec<Stop>,
    within: Option<Expr>,
) -> (Run, Reading) {
    let mut setup = Block::new();
    let mut branching = Vec::new();
    let mut varies = SlotSet::new();
    for step in std::mem::take(&mut run.state.start) {
        match step {
            StartStep::Let(slot, value) if value.reads().is_disjoint(&varies) => {
                setup.push(Action { span: value.span, kind: ActionKind::Let(slot, value) })
            }
            StartStep::Let(slot, _) | StartStep::Choose(slot, _) => {
                varies.insert(slot);
                branching.push(step);
            }
        }
    }
    let forgetting = forget_removed(build, run, &rules, &mut setup, &varies, span);

    let load = |slot: Slot| build.slots.load(slot, span);
    let remember: Block = run
        .history
        .previous
        .iter()
        .map(|(slot, copy)| Action::assign(*copy, load(*slot), span))
        .collect();
    let start = branching.into_iter().rev().fold(remember.clone(), |rest, step| match step {
        StartStep::Let(slot, value) => {
            [vec![Action { span: value.span, kind: ActionKind::Let(slot, value) }], rest].concat()
        }
        StartStep::Choose(slot, source) => {
            vec![Action { span: source.span, kind: ActionKind::Choose(slot, source, rest) }]
        }
    });
    let free = run.costs.slots.map(|cost| {
        ActionKind::Let(cost.tick, Expr::blank(&build.slots[cost.tick].ty, span)).at(span)
    });
    let tick: Block = free.into_iter().chain(remember).chain(rules).chain(forgetting).collect();

    let used = stops.iter().fold(Usage::of(&tick), |usage, stop| {
        stop.exprs().into_iter().fold(usage, Usage::and_expr)
    });
    let used = run.asking.labels.iter().fold(used, Usage::and_expr);
    let written = used.writes();
    let mut state: Vec<Variable> = run
        .state
        .variables
        .iter()
        .filter(|variable| written.contains(&variable.slot) || varies.contains(&variable.slot))
        .cloned()
        .collect();
    let constants = varies.iter().filter(|slot| {
        used.loads(**slot) && !run.state.tallies.contains(slot) && !run.state.has_variable(**slot)
    });
    state.extend(constants.map(|slot| Variable { slot: *slot, range: None }));
    for variable in &mut state {
        variable.range.take_if(|(low, high)| {
            !low.reads().is_disjoint(&varies) || !high.reads().is_disjoint(&varies)
        });
    }
    let mut whole = Run {
        name: String::new(),
        span,
        searches: run.searches(),
        question: run.asking.question,
        labels: run.asking.labels.clone(),
        parameters: Vec::new(),
        grid: run.terrain.grid.as_ref().map(|place| place.slot),
        listed_cells: run.terrain.cells.as_ref().map(|place| place.slot),
        sides: run.asking.sides.as_ref().map(Sides::named),
        edges: run.terrain.edges,
        walls: None,
        looks: Vec::new(),
        agents: run.agents.iter().map(|agent| agent.ir.clone()).collect(),
        caches: Vec::new(),
        setup,
        start,
        tick,
        stops,
        within,
        state,
        clock: Clock::Phase(Vec::new()),
        tallies: run.state.tallies.clone(),
        previous: run.history.previous.iter().map(|(_, copy)| *copy).collect(),
        carried: run.state.carried.clone(),
        surveys: run.history.surveys.clone(),
        time: run.time,
        cost: run.costs.slots,
        cycle_start: run.cycle_start,
        cycle_length: run.cycle_length,
        reporting: None,
    };
    let reads_clock;
    (whole.clock, reads_clock) = analyse(&whole);
    // Recording a path reads the clock, but adds nothing to the state.
    let recording = std::mem::take(&mut run.history.recording);
    append_to_outcomes(&mut whole.start, recording.clone());
    whole.tick.extend(recording);
    whole.stops.iter_mut().for_each(|stop| stop.reads = stop.result.reads());
    (whole, reads_clock)
}

/// Adds to the end of a start, inside its choices.
fn append_to_outcomes(start: &mut Vec<Action>, more: Vec<Action>) {
    match start.last_mut().map(|last| &mut last.kind) {
        Some(ActionKind::Choose(_, _, body)) => append_to_outcomes(body, more),
        _ => start.extend(more),
    }
}
