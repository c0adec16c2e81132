//! Says in plain words what a run's state is and which engine runs it.

use std::sync::Arc;

use super::cache::{Form, Plans};
use super::search::Method;
use super::{Attempt, Cache, Workspace};
use crate::diagnostic::{Diagnostic, Fallible, counted};
use crate::engine::Machine;
use crate::engine::jit::{Expansion, Filter, Part, Ticking, parts};
use crate::engine::run::Timetable;
use crate::ir::{Action, ActionKind, Clock, Edges, Run, RunId, Slot, Type};
use crate::plan::{self, Obstacle, Rules, Stencil};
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

impl<'p> Machine<'p> {
    /// From now on, explains each run at its first call, and stops with a limit after the last.
    pub fn start_explaining(&mut self) {
        if let Some(accelerator) = &mut self.accelerator {
            accelerator.explanations.resize_with(self.program.runs.len(), || None);
        }
    }

    pub fn take_explanations(&mut self) -> Vec<Option<Explanation>> {
        self.accelerator
            .as_mut()
            .map(|accelerator| std::mem::take(&mut accelerator.explanations))
            .unwrap_or_default()
    }

    pub(super) fn note_explanation(&mut self, id: RunId, args: &[&Value]) -> Fallible<()> {
        let Some(cache) = self.accelerator.as_ref().map(|accelerator| accelerator.cache) else {
            return Ok(());
        };
        let explanation = self.explain(cache, id, args)?;
        let Some(accelerator) = &mut self.accelerator else { return Ok(()) };
        accelerator.explanations[id] = Some(explanation);
        if accelerator.explanations.iter().all(Option::is_some) {
            return Err(Diagnostic::limit("every run is explained"));
        }
        Ok(())
    }

    fn explain(&mut self, cache: &'p Cache, id: RunId, args: &[&Value]) -> Fallible<Explanation> {
        let run = &self.program.runs[id];
        let timetable = self.set_up(run, args)?;
        let plan = Plans::new(self.program, id, true).for_call(cache, self);
        let sizes: Vec<Option<f64>> =
            run.state_slots().map(|slot| self.values_of(run, slot)).collect();
        let state = run
            .state_slots()
            .zip(&sizes)
            .map(|(slot, size)| self.describe_slot(slot, *size))
            .collect();
        let phases = timetable
            .period
            .or(timetable.within.map(|bound| bound + 1))
            .map(|phases| phases as f64);
        let mut explanation = Explanation {
            state,
            clock: describe_clock(run, &timetable),
            states: sizes.into_iter().chain([phases]).product(),
            engine: Vec::new(),
            obstacles: Vec::new(),
        };
        let mut workspace = Workspace::default();
        Attempt { machine: self, run, timetable, plan, cache, workspace: &mut workspace }
            .explain(&mut explanation)?;
        Ok(explanation)
    }

    fn describe_slot(&self, slot: Slot, size: Option<f64>) -> String {
        let info = &self.program.slots[slot];
        let size = size.map_or("no bound is known".to_owned(), |size| at_most(size, "value"));
        format!(
            "{}: {} ({size})",
            if info.name.is_empty() { "which members remain" } else { &info.name },
            info.ty
        )
    }

    /// At most how many values a slot of the state can have.
    fn values_of(&mut self, run: &Run, slot: Slot) -> Option<f64> {
        let shape = run
            .grid
            .filter(|_| run.edges != Edges::Endless)
            .map(|grid| self.slots[grid].as_grid().shape);
        let owner =
            run.agents.iter().find(|agent| agent.pos == slot || agent.heading == Some(slot));
        let range = run
            .state
            .iter()
            .find(|variable| variable.slot == slot)
            .and_then(|variable| variable.range.as_ref());
        let only_turns = !Action::any(
            &run.tick,
            &|action| matches!(&action.kind, ActionKind::Change(own, _, value) if *own == slot && value.as_op(crate::ir::Op::Rotate).is_none()),
        );
        let each = match (owner, range, &self.program.slots[slot].ty) {
            (_, Some((low, high)), _) => {
                (self.eval(high).ok()?.as_int() as f64 - self.eval(low).ok()?.as_int() as f64 + 1.0)
                    .max(0.0)
            }
            (Some(agent), ..) if agent.pos == slot => shape?.cells() as f64,
            (Some(_), ..) if only_turns && !Action::branches(&run.start) => 4.0,
            (.., Type::Bool) => 2.0,
            (.., Type::Turn) => 4.0,
            (.., Type::Char) => 128.0,
            _ => return None,
        };
        Some(if let Value::List(members) = &self.slots[slot] {
            each.powi(members.len() as i32)
        } else {
            each
        })
    }
}

/// An upper bound: a large one in scientific notation, and a small one exactly.
pub fn at_most(count: f64, noun: &str) -> String {
    match count {
        ..1e15 => format!("at most {}", counted(count as u64, noun)),
        ..=f64::MAX => format!("at most {count:.1e} {noun}s"),
        _ => format!("too many {noun}s to count"),
    }
}

fn describe_clock(run: &Run, timetable: &Timetable) -> String {
    match (&run.clock, timetable.period) {
        (Clock::Phase(_), Some(1)) => "adds nothing".to_owned(),
        (Clock::Phase(_), Some(period)) => format!("adds its phase, the time modulo {period}"),
        _ if run.searches => {
            "all of it is state, so states of different times never merge".to_owned()
        }
        _ => "all of it is state, so there is no cycle to look for".to_owned(),
    }
}

/// The kernel for each rule over the whole grid, or what keeps it from applying.
fn grid_kernels(rules: &Rules, block: &[Action], found: &mut Vec<Result<&'static str, Obstacle>>) {
    const STENCIL: &str = "the stencil kernel, which applies a rule to whole rows of cells at once";
    for action in block {
        let grid = action.changes().and_then(|slot| rules.types[slot].grid());
        match (&action.kind, grid) {
            (ActionKind::Cells { grid, pos, cell }, Some(ty)) => {
                found.push(Stencil::of_cells(*grid, ty, *pos, cell).map(|_| STENCIL))
            }
            (ActionKind::Rewrite(_, direction, rule), Some(ty)) => {
                found.push(Stencil::of_rewrite(ty, direction, rule).map(|_| STENCIL))
            }
            (ActionKind::Repeat(body, _), _) if plan::settling(&rules.types, body).is_some() => {
                found.push(Ok("the settling kernel, which does a repeated swap in one sweep"))
            }
            _ => action.parts().1.into_iter().for_each(|inner| grid_kernels(rules, inner, found)),
        }
    }
}

impl Attempt<'_, '_> {
    fn explain(mut self, explanation: &mut Explanation) -> Fallible<()> {
        let (run, plan) = (self.run, Arc::clone(&self.plan));
        let usual = if run.searches {
            Form::Expansion(Expansion { is_packed: false, mask_words: 1, filter: Filter::None })
        } else {
            Form::Ticks(Ticking::Watching)
        };
        let may_bail =
            match self.cache.code(self.machine.program, self.machine.watch, run, &plan, usual) {
                Ok(code) => code.may_bail,
                Err(refusal) => {
                    explanation.engine.push(format!(
                        "the interpreter, because the compiler cannot run it: {refusal}"
                    ));
                    return Ok(());
                }
            };
        let mut kernels: Vec<(&'static str, Result<&'static str, Obstacle>)> = Vec::new();
        let compiler = if run.searches {
            let parts = parts(run, &plan.rules, 1);
            self.lay_out(&parts, 1)?;
            let (method, _) = self.method(&parts, false);
            if run.cost.is_none() {
                let fits = plan
                    .spread
                    .as_ref()
                    .map_err(|obstacle| *obstacle)
                    .and_then(|_| crate::engine::kernels::bitboard_period(&self.timetable));
                kernels.push((
                    "bitboards",
                    fits.map(|_| "the bitboard kernel, which advances 64 cells at a time"),
                ));
            } else {
                let moves = plan
                    .moves
                    .as_ref()
                    .map_err(|obstacle| *obstacle)
                    .and_then(|moves| moves.target(run));
                let is_safe = if may_bail {
                    Err("a rule could be an error in a state that it would skip")
                } else {
                    Ok(())
                };
                let is_cheapest = if method == Method::Cheapest {
                    Ok(())
                } else {
                    Err("a result reads more than the cost")
                };
                kernels.push((
                    "distance bound",
                    moves
                        .and(is_safe)
                        .and(is_cheapest)
                        .map(|()| "the distance bound, which steers the search to its one goal"),
                ));
            }
            let growth =
                if parts.iter().all(|part| part.is_bounded(run, true) || *part == Part::Clock) {
                    ""
                } else {
                    ", as long as its fields stay small"
                };
            match method {
                Method::Sweep => {
                    format!("the compiler, breadth first with a bit for each packed state{growth}")
                }
                Method::Cheapest => {
                    format!("the compiler, cheapest first with a bit for each packed state{growth}")
                }
                Method::Numbered | Method::General => {
                    "the compiler, with a hash table of packed states".to_owned()
                }
            }
        } else {
            if run.agents.len() > 1 {
                kernels.push(("orbits", plan.orbits.as_ref().map(|_| "the orbit kernel, which solves for the meeting of two independent walkers").map_err(|obstacle| *obstacle)));
            }
            if !run.parameters.is_empty() {
                kernels.push(("leaps", plan.what_if.map(|_| "the leap kernel, which reuses the stretches that a what-if does not touch")));
            }
            let cycles = match (self.timetable.period, self.ticking()?) {
                (None, _) => "",
                (_, Ticking::Marking) => ", with a bit for each state to find the cycle",
                (_, Ticking::Stamping) => ", with a table of first visits to find the cycle",
                _ => ", with Brent's method to find the cycle",
            };
            format!("the compiler{cycles}")
        };
        let mut found = Vec::new();
        grid_kernels(&plan.rules, &plan.rules.tick, &mut found);
        found.dedup();
        for (name, verdict) in
            kernels.into_iter().chain(found.into_iter().map(|verdict| ("stencil", verdict)))
        {
            match verdict {
                Ok(description) => explanation.engine.push(description.to_owned()),
                Err(obstacle) => explanation.obstacles.push((name, obstacle)),
            }
        }
        if !(run.searches
            && run.cost.is_none()
            && explanation.obstacles.iter().all(|(name, _)| *name != "bitboards"))
        {
            explanation.engine.push(compiler);
        }
        Ok(())
    }
}
