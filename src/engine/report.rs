//! What a run with `Run::reporting` tells the `Watch` of its ending.

use super::Machine;
use crate::ir::{Ending, RunId, Trigger};
use crate::value::Value;

#[derive(Debug)]
pub struct Report {
    pub run: RunId,
    /// An index into the run's stops.
    pub stop: usize,
    /// `None` for a search that is exhausted, as are the cost and the route.
    pub time: Option<i64>,
    /// The start and the length.
    pub cycle: Option<(i64, i64)>,
    pub cost: Option<Value>,
    pub route: Option<Value>,
}

impl Machine<'_> {
    #[inline]
    pub(super) fn report(&self, id: RunId, stop: usize) {
        let run = &self.program.runs[id];
        let Some(reporting) = run.reporting else { return };
        let has_path = !run.searches || matches!(run.stops[stop].trigger, Trigger::When(_));
        let of_path = |slot: Option<_>| slot.filter(|_| has_path).map(|at| self.slots[at].clone());
        let number = |slot| self.slots[slot].as_int();
        self.watch.add_report(Report {
            run: id,
            stop,
            time: has_path.then(|| number(run.time)),
            cycle: (run.stop_on(Ending::Cycle) == Some(stop))
                .then(|| (number(run.cycle_start), number(run.cycle_length))),
            cost: of_path(run.cost.map(|cost| cost.total)),
            route: of_path(reporting.route),
        });
    }
}
