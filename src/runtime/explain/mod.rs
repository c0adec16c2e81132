//! Says in plain words what a run's state is, and what its plan does with it.

mod grid_rules;

use super::context::Context;
use super::kernels::bitboard_period;
use super::search;
use crate::analysis::kernels::{Passage, Recurrence};
use crate::analysis::{Method, Obstacle};
use crate::diagnostic::{Diagnostic, Fallible, counted};
use crate::drivers::Schedule;
use crate::drivers::graph::Verdicts;
use crate::engine::Machine;
use crate::ir::{
    Action, ActionKind, Change, Clock, Edges, Op, Program, Question, Run, RunId, Slot, Type,
};
use crate::value::Value;

pub struct Explanation {
    pub state: Vec<String>,
    pub clock: String,
    /// At most how many states there are in this case, if that can be said.
    pub states: Option<f64>,
    pub engine: Vec<String>,
    /// The kernels that do not apply, each with what keeps it from applying.
    pub obstacles: Vec<(&'static str, Obstacle)>,
}

/// A kernel's name, and what it does here or why it does not apply.
type Verdict = (&'static str, Result<&'static str, Obstacle>);

impl Context<'_> {
    /// If explanations are wanted, explains a run that has been set up. The last one ends the case
    /// with a limit.
    #[inline]
    pub(super) fn explain(&self, id: RunId) -> Fallible<()> {
        if self.explanations.borrow().get(id).is_none_or(Option::is_some) {
            return Ok(());
        }
        let explanation = explain(self, id)?;
        let mut all = self.explanations.borrow_mut();
        all[id] = Some(explanation);
        if all.iter().all(Option::is_some) {
            Err(Diagnostic::limit("every run is explained"))
        } else {
            Ok(())
        }
    }
}

fn explain(cx: &Context, id: RunId) -> Fallible<Explanation> {
    let run = &cx.program.runs[id];
    let schedule = cx.schedule(id);
    let mut machine = cx.interpreter(cx.analysis.storage.framed.iter().copied());
    let sizes: Vec<Option<f64>> =
        run.state_slots().map(|slot| values_of(cx, &mut machine, run, slot)).collect();
    let state = run
        .state_slots()
        .zip(&sizes)
        .map(|(slot, size)| describe_slot(cx.program, slot, *size))
        .collect();
    let phases = schedule.period.or(schedule.within.map(|bound| bound + 1));
    let (mut verdicts, general) =
        if run.searches { of_search(cx, id)? } else { of_simulation(cx, id) };
    match cx.analysis.plan(cx.program, id).swap {
        Some(_) => verdicts.push(grid_rules::SETTLING),
        None => verdicts.extend(grid_rules::verdicts(cx.program, run, &run.tick)),
    }
    verdicts.dedup();
    let has_bitboards = verdicts.iter().any(|(_, verdict)| *verdict == Ok(BITBOARDS));
    let used = verdicts.iter().filter_map(|(_, verdict)| verdict.ok());
    Ok(Explanation {
        state,
        clock: describe_clock(run, schedule),
        states: sizes.into_iter().chain([phases.map(|phases| phases as f64)]).product(),
        engine: used.chain(Some(general).filter(|_| !has_bitboards)).map(str::to_owned).collect(),
        obstacles: verdicts
            .iter()
            .filter_map(|(name, verdict)| Some((*name, verdict.err()?)))
            .collect(),
    })
}

const BITBOARDS: &str = "the bitboard kernel, which advances 64 cells at a time";

fn of_search(cx: &Context, id: RunId) -> Fallible<(Vec<Verdict>, &'static str)> {
    let run = &cx.program.runs[id];
    let plan = cx.analysis.plan(cx.program, id);
    const BACKTRACKING: &str =
        "backtracking, which tries one path at a time for as long as paths seldom meet";
    let backtracking = plan.backtracking.map(|own| ("backtracking", own.map(|()| BACKTRACKING)));
    if let Some(method) = method_for_question(run) {
        const ORDERED: &str = "dynamic programming over packed states, if they are many and have an order that every tick follows";
        const EITHER: &str =
            "dynamic programming or retrograde analysis over packed states, if they are many";
        let name = |recurrence| if let Recurrence::Win(_) = recurrence { EITHER } else { ORDERED };
        let verdict = ("dynamic programming", plan.recurrence.map(name));
        let verdicts = Some(verdict).filter(|_| !run.has_estimate()).into_iter();
        return Ok((verdicts.chain(backtracking).collect(), method));
    }
    let (method, may_fail) = search::describe(cx, id)?;
    let verdict = if run.cost.is_none() {
        let fits = plan.spread.as_ref().map_err(|obstacle| *obstacle).and_then(|spread| {
            bitboard_period(cx.schedule(id)).map(|_| match spread.passage {
                Passage::Entry(_) => BITBOARDS,
                Passage::Exits(_) => {
                    "the bitboard kernel, if the search covers much of a large grid and its tests \
                     are arithmetic on small numbers"
                }
            })
        });
        ("bitboards", fits)
    } else {
        let applies = match plan.target(run) {
            Err(obstacle) => Err(obstacle),
            _ if may_fail => Err("a rule could be an error in a state that it would skip"),
            _ if method != Method::Cheapest
                || run.conditions().any(|(stop, _)| !run.ignores_winner(stop)) =>
            {
                Err("a result reads more than the cost")
            }
            _ => Ok("the distance bound, which steers the search to its one goal"),
        };
        ("distance bound", applies)
    };
    let general = match method {
        Method::Sweep(_) => "the compiler, breadth first with a bit for each packed state",
        Method::Cheapest => "the compiler, cheapest first with a bit for each packed state",
        Method::Numbered => "the compiler, with a number for each packed state",
    };
    const FLOOD: &str =
        "the flood kernel, which does a search of few states in the code of its call";
    let flood = plan.flood.is_ok().then_some(("flood", Ok(FLOOD)));
    const COMPONENTS: &str = "the component kernel, once many calls have covered the same states";
    let components = plan.shared_graph.is_ok().then_some(("components", Ok(COMPONENTS)));
    Ok((
        flood.into_iter().chain(components).chain(backtracking).chain([verdict]).collect(),
        general,
    ))
}

fn method_for_question(run: &Run) -> Option<&'static str> {
    const SWEPT: &str = "the compiler lists the whole graph, which is swept once for each tick";
    Some(match run.question {
        Question::Cheapest if run.has_estimate() => "the compiler, with A* over numbered states",
        Question::Cheapest => return None,
        question if question.is_distinct() => {
            "the compiler lists the whole graph, and then every path that repeats no state is tried"
        }
        Question::Dearest { .. } => {
            "the compiler lists the whole graph, for Bellman and Ford's method"
        }
        Question::Game if Verdicts::of(run).is_some() => {
            "the compiler, depth first, which leaves a position as soon as one of its moves wins"
        }
        Question::Game if run.labels.is_empty() => {
            "the compiler lists the whole graph, which is solved backwards from its ends"
        }
        Question::Game => "the compiler lists the whole graph, for minimax",
        Question::Total { .. } if run.within.is_some() => SWEPT,
        _ if run.has_deadline() => SWEPT,
        Question::Total { .. } => {
            "the compiler lists the whole graph, which is summed backwards from its stops"
        }
        Question::Average { .. } => {
            "the compiler lists the whole graph, whose loops are solved as linear equations"
        }
    })
}

fn of_simulation(cx: &Context, id: RunId) -> (Vec<Verdict>, &'static str) {
    let run = &cx.program.runs[id];
    let plan = cx.analysis.plan(cx.program, id);
    let mut verdicts = Vec::new();
    if run.agents.len() > 1 {
        let orbits = plan.orbits.as_ref().map_err(|obstacle| *obstacle);
        verdicts.push((
            "orbits",
            orbits.map(
                |_| "the orbit kernel, which solves for the meeting of two independent walkers",
            ),
        ));
    }
    if !run.parameters.is_empty() {
        verdicts.push((
            "leaps",
            plan.what_if.map(
                |_| "the leap kernel, which reuses the stretches that a what-if does not touch",
            ),
        ));
    }
    if !run.parameters.is_empty() {
        const SHARED: &str = "the shared path kernel, once many calls have gone the same way";
        verdicts.push(("shared paths", plan.shared_paths.map(|()| SHARED)));
    }
    let has_period = cx.schedule(id).period.is_some();
    (
        verdicts,
        if has_period {
            "the compiler, with Brent's method to find the cycle"
        } else {
            "the compiler"
        },
    )
}

fn describe_slot(program: &Program, slot: Slot, size: Option<f64>) -> String {
    let info = &program.slots[slot];
    let size = size.map_or("no bound is known".to_owned(), |size| at_most(size, "value"));
    let name = if info.name.is_empty() { "which members remain" } else { &info.name };
    format!("{name}: {} ({size})", info.ty)
}

/// At most how many values a slot of the state can have.
fn values_of(cx: &Context, machine: &mut Machine, run: &Run, slot: Slot) -> Option<f64> {
    let grid = run.grid.filter(|_| run.edges != Edges::Endless).and_then(|grid| cx.value(grid));
    let owner = run.agents.iter().find(|agent| agent.pos == slot || agent.heading == Some(slot));
    let range = run.state.iter().find(|variable| variable.slot == slot)?.range.as_ref();
    let grows = |action: &Action| matches!(action.kind, ActionKind::Change(own, Change::Insert, _) if own == slot);
    if Action::any(&run.tick, &grows) {
        return None;
    }
    let is_not_turn = |action: &Action| matches!(&action.kind, ActionKind::Change(own, _, value) if *own == slot && value.as_op(Op::Rotate).is_none());
    let only_turns = !Action::any(&run.tick, &is_not_turn);
    let mut number =
        |end| crate::input::Evaluator::evaluate(machine, end).ok().map(|end| end.as_int() as f64);
    let each = match (owner, range, &cx.program.slots[slot].ty) {
        (_, Some((low, high)), _) => (number(high)? - number(low)? + 1.0).max(0.0),
        (Some(agent), ..) if agent.pos == slot => grid?.as_grid().shape.cells() as f64,
        (Some(_), ..) if only_turns && !Action::branches(&run.start) => 4.0,
        (.., Type::Bool) => 2.0,
        (.., Type::Turn) => 4.0,
        (.., Type::Char) => 128.0,
        _ => return None,
    };
    Some(if let Some(Value::List(members)) = cx.value(slot) {
        each.powi(members.len() as i32)
    } else {
        each
    })
}

/// An upper bound: a large one in scientific notation, and a small one exactly.
pub fn at_most(count: f64, noun: &str) -> String {
    match count {
        ..1e15 => format!("at most {}", counted(count as u64, noun)),
        ..=f64::MAX => format!("at most {count:.1e} {noun}s"),
        _ => format!("too many {noun}s to count"),
    }
}

fn describe_clock(run: &Run, schedule: Schedule) -> String {
    match (&run.clock, schedule.period) {
        (Clock::Phase(_), Some(1)) => "adds nothing".to_owned(),
        (Clock::Phase(_), Some(period)) => format!("adds its phase, the time modulo {period}"),
        _ if run.searches => {
            "all of it is state, so states of different times never merge".to_owned()
        }
        _ => "all of it is state, so there is no cycle to look for".to_owned(),
    }
}
