//! What an error says about where it arose. The interpreter and compiled code word it alike.

use super::Watch;
use crate::diagnostic::{Cause, Fault, Quote};
use crate::ir::{Clock, Ending, Program, Run, Slot, Trigger};
use crate::value::Value;

/// How much of a run's slots describes the moment of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// They hold one state and its time.
    Placed,
    /// The same, but a group's positions may be those of a tick that failed.
    Ended,
    /// Only the time means anything.
    Timed,
    Unknown,
}

impl Moment {
    /// For an error in this stop's result. An engine need not find what the result does not read.
    pub fn of_result(run: &Run, stop: usize) -> Self {
        match run.stops[stop].trigger {
            _ if run.searches && !run.reads_path(stop) => Self::Timed,
            Trigger::On(Ending::Cycle) if !run.reads_cycle_start(stop) => Self::Unknown,
            Trigger::On(Ending::Stuck) => Self::Ended,
            _ => Self::Placed,
        }
    }
}

/// Adds the input's numbers that an expression reads, unless something nearer is blamed.
#[cold]
pub fn blame_input(
    mut fault: Fault,
    program: &Program,
    quotes: &[(Slot, Quote)],
    reads: impl Fn(Slot) -> bool,
) -> Fault {
    if fault.quotes.is_empty() && fault.cause != Cause::Limit && fault.during.is_none() {
        for (slot, quote) in quotes.iter().filter(|(slot, _)| reads(*slot)) {
            fault = fault.quote(quote.clone(), &program.slots[*slot].name);
        }
    }
    fault
}

/// Says in which run, at which tick and where the error arose, unless an inner run has.
#[cold]
pub fn during(
    mut fault: Fault,
    program: &Program,
    run: &Run,
    moment: Moment,
    watch: &Watch,
    value: impl Fn(Slot) -> Option<Value>,
) -> Fault {
    if fault.during.is_some() {
        return fault;
    }
    // Cheapest first, a search is at many ticks at once. An error that no rule raised is about the
    // paths as a whole.
    let is_of_paths = fault.labels.is_empty() && fault.cause != Cause::Limit;
    // A method that does not keep the time leaves it at zero, when a limit ends it between two ticks.
    let may_lack_time = run.searches && fault.cause == Cause::Limit;
    let time = value(run.time).filter(|time| !may_lack_time || *time != Value::Int(0));
    let mut note = match time {
        Some(time) if run.cost.is_none() && moment != Moment::Unknown && !is_of_paths => {
            format!("at tick {time} of {}", run.describe())
        }
        _ => format!("in {}", run.describe()),
    };
    if fault.cause == Cause::Limit {
        note += &work_so_far(program, run, watch);
        fault.labels = vec![(run.span, String::new())];
    } else if is_of_paths {
        fault = fault.at(run.span);
    } else if matches!(moment, Moment::Placed | Moment::Ended) {
        let place = |agent: &crate::ir::Agent| {
            let mut places = value(agent.pos)?;
            if let Some(present) = agent.group.and_then(|group| value(group.present?)) {
                let all = places.as_list().iter().zip(present.as_list());
                places = Value::list(
                    all.filter(|(_, is_there)| is_there.as_bool()).map(|(place, _)| place.clone()),
                );
            }
            Some(format!("{} at {}", agent.name, places.quoted()))
        };
        let places: Vec<String> = run
            .agents
            .iter()
            .filter(|agent| agent.group.is_none() || moment == Moment::Placed)
            .filter_map(place)
            .collect();
        if !places.is_empty() {
            note += &format!(", with {}", places.join(" and "));
        }
    }
    fault.during = Some(note);
    fault
}

fn work_so_far(program: &Program, run: &Run, watch: &Watch) -> String {
    let clock = matches!(run.clock, Clock::Whole(_)).then_some("the whole clock");
    let names = run.state_names(program).map(|name| format!("`{name}`"));
    let parts: Vec<String> = names.chain(clock.map(str::to_owned)).collect();
    let state = if parts.is_empty() { "empty".to_owned() } else { parts.join(", ") };
    let work = if run.searches {
        format!("{} states", watch.states())
    } else {
        format!("{} ticks", watch.ticks())
    };
    format!(", after {work} in all; its state is {state}")
}
