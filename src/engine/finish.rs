//! How each call of a run ended, for the tools that want more than the answer.

use crate::ir::{Ending, Program, RunId, Slot};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    pub run: RunId,
    /// An index into the run's stops.
    pub stop: usize,
    /// This and the cycle are exact only in a run that reports, or after
    /// `Program::time_every_stop`.
    pub time: i64,
    /// The start and the length, at a `stop on cycle`.
    pub cycle: Option<(i64, i64)>,
}

impl Finish {
    pub fn of(program: &Program, id: RunId, stop: usize, integer: impl Fn(Slot) -> i64) -> Self {
        let run = &program.runs[id];
        let is_cycle = run.stop_on(Ending::Cycle) == Some(stop);
        let cycle = is_cycle.then(|| (integer(run.cycle_start), integer(run.cycle_length)));
        Self { run: id, stop, time: integer(run.time), cycle }
    }
}

/// What a run with `Run::reporting` tells the `Watch`: its finish, and its winning path.
#[derive(Debug)]
pub struct Report {
    pub finish: Finish,
    /// A search that is exhausted has none, and so no time, cost or route.
    pub has_path: bool,
    pub cost: Option<Value>,
    pub route: Option<Value>,
}

impl Report {
    /// `None` if the run does not report.
    pub fn of(
        program: &Program,
        finish: Finish,
        value: impl Fn(Slot) -> Option<Value>,
    ) -> Option<Self> {
        let run = &program.runs[finish.run];
        let reporting = run.reporting?;
        let has_path = run.has_path(finish.stop);
        let of_path = |slot: Option<Slot>| slot.filter(|_| has_path).and_then(&value);
        Some(Self {
            finish,
            has_path,
            cost: of_path(run.cost.map(|cost| cost.total)),
            route: of_path(reporting.route),
        })
    }
}
