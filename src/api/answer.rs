//! The typed result of one case.

use crate::engine::{Report, Watch};
use crate::ir::{self, Program, Trigger};
use crate::value::Value;

/// What a scenario found for one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// What the case prints.
    pub output: String,
    /// The runs in the order that they ended, apart from those that another run or a comprehension
    /// called.
    pub runs: Vec<Run>,
}

/// How one `simulate` or `search` went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// With its constant arguments, such as `haul(4, 10)`. `None` for a run that has no name.
    pub name: Option<String>,
    /// The kind of stop that fired.
    pub ending: Ending,
    /// Which of the run's stops fired, counting from 1 in written order.
    pub stop: usize,
    /// The tick at which it ended. `None` for a search that is exhausted.
    pub time: Option<i64>,
    /// What the winning path cost, in a search that uses `cost`. An integer past 2⁵³ is rounded.
    pub cost: Option<f64>,
    /// The moves of a search's first agent on the winning path, each `[row, col]` or
    /// `[level, row, col]`. `None` if that agent is a group.
    pub route: Option<Vec<Vec<i64>>>,
}

/// The kind of stop that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// `stop when`: a condition held.
    When,
    /// `stop at`: a given tick came.
    At,
    /// `stop on cycle`: a state came back.
    Cycle {
        /// The first tick whose state repeats.
        start: i64,
        /// The ticks until it does.
        length: i64,
    },
    /// `stop on stable`: a tick changed nothing.
    Stable,
    /// `stop on stuck`: a tick failed.
    Stuck,
    /// `stop on exhausted`: no state was left, or `within` was reached.
    Exhausted,
    /// `stop on endless`: the run can go on for ever.
    Endless,
}

impl Answer {
    /// Takes the reports that the watch has gathered since the previous case.
    pub(crate) fn new(output: String, program: &Program, watch: &Watch) -> Self {
        let runs = watch.take_reports().into_iter().map(|report| Run::new(report, program));
        Self { output, runs: runs.collect() }
    }
}

impl Run {
    fn new(report: Report, program: &Program) -> Self {
        let finish = report.finish;
        let run = &program.runs[report.finish.run];
        let (start, length) = finish.cycle.unwrap_or_default();
        let coordinates = |step: &Value| match step {
            Value::Pair(row, col) => vec![*row, *col],
            _ => step.as_point().to_vec(),
        };
        Self {
            name: Some(run.name.clone()).filter(|name| !name.is_empty()),
            ending: match run.stops[finish.stop].trigger {
                Trigger::When(_) => Ending::When,
                Trigger::At(_) => Ending::At,
                Trigger::On(ir::Ending::Cycle) => Ending::Cycle { start, length },
                Trigger::On(ir::Ending::Stable) => Ending::Stable,
                Trigger::On(ir::Ending::Stuck) => Ending::Stuck,
                Trigger::On(ir::Ending::Exhausted) => Ending::Exhausted,
                Trigger::On(ir::Ending::Endless) => Ending::Endless,
            },
            stop: finish.stop + 1,
            time: report.has_path.then_some(finish.time),
            cost: report.cost.map(|cost| match cost {
                Value::Int(whole) => whole as f64,
                _ => cost.as_real(),
            }),
            route: report.route.map(|route| route.as_list().iter().map(coordinates).collect()),
        }
    }
}
