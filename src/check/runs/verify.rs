//! Checks a finished run against its stops.

use super::clock::Reading;
use crate::check::build::Builder;
use crate::check::faults::{Checked, Faults, all};
use crate::check::lints::never_fires;
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::ir::{Action, Clock, Ending, Question, Run, Stop, SurveyKind, Trigger};

pub fn verify(build: &mut Builder, run: &Run, reads_clock: Reading) -> Checked<()> {
    let checks = [
        check_clock(&mut build.faults, run, reads_clock.first),
        check_distinct(&mut build.faults, run, reads_clock),
        check_bounds(&mut build.faults, run),
        all((0..run.stops.len()).map(|index| check_ending(&mut build.faults, run, index)))
            .map(drop),
        check_reached(build, run),
        check_surveys(&mut build.faults, run),
    ];
    all(checks.into_iter()).map(drop)
}

fn check_clock(faults: &mut Faults, run: &Run, reads_clock: Option<Span>) -> Checked<()> {
    let stop_on = |ending| run.stop_on(ending).map(|index| run.stops[index].span);
    if let Some((stop, read)) = stop_on(Ending::Stable).zip(reads_clock) {
        let fault = Diagnostic::mistake(
            Mistake::Unanswerable,
            "a run that reads the clock is never known to be stable",
        )
        .at(stop)
        .label(read, "a later tick could act differently");
        let changes_grid = run.state_slots().any(|slot| Some(slot) == run.grid);
        return Err(faults.report(fault.help(match changes_grid {
            true => "write the test yourself: `stop when time > 0 and grid == was(grid)`",
            false => {
                "write the test yourself for a variable `x`: `stop when time > 0 and x == was(x)`"
            }
        })));
    }
    let is_bounded = run.within.is_some() || run.searches && run.has_deadline();
    let (Clock::Whole(read), false) = (&run.clock, is_bounded) else { return Ok(()) };
    let (what, span) = match stop_on(Ending::Cycle) {
        _ if matches!(run.question, Question::Total { .. } | Question::Average { .. }) => {
            ("this sum would never be complete", run.span)
        }
        _ if run.searches => ("this search would never be exhausted", run.span),
        Some(stop) => ("this cycle would never be found", stop),
        None => return Ok(()),
    };
    let label = if !run.searches || run.question != Question::Cheapest {
        "this is not `time % k` with a fixed `k`"
    } else if run.cost.is_some() {
        "with costs, even a deadline keeps the clock"
    } else {
        "this is neither `time % k` with a fixed `k`, nor a deadline"
    };
    let fault = Diagnostic::mistake(
        Mistake::Unanswerable,
        format!("{what}, because the whole clock is part of its state"),
    )
    .label(*read, label)
    .at(span);
    let bound = if run.searches {
        "bound the run with `within N`"
    } else {
        "end the run with `stop at N => …`"
    };
    let help = format!("{bound}, or reduce the clock first, as in `(time % 6) / 2`");
    Err(faults.report(fault.help(help)))
}

/// `distinct` leaves the whole clock out when it compares states. It then cannot tell phases apart, nor
/// whether a state that is at a stop has been visited.
fn check_distinct(faults: &mut Faults, run: &Run, reading: Reading) -> Checked<()> {
    let is_timed = run.is_distinct_in_time();
    let condition = run.conditions().find(|(_, condition)| condition.loads(run.time));
    let (span, what, help) = match (reading.first.filter(|_| is_timed), condition) {
        (Some(read), _) if reading.has_phase => (
            read,
            "`time % k` when the run is bounded by `within` or reads all of `time`",
            "keep the phase in a `var`",
        ),
        (Some(_), Some((_, condition))) => (
            condition.span,
            "a `stop when` that reads `time`",
            "write `stop at N`, or test `time` in the result",
        ),
        _ => return Ok(()),
    };
    faults.advise(Mistake::Unanswerable, span, format!("`distinct` cannot go with {what}"), help)
}

fn check_bounds(faults: &mut Faults, run: &Run) -> Checked<()> {
    let varies = run.varying_slots();
    let ticks = run
        .stops
        .iter()
        .filter_map(|stop| if let Trigger::At(tick) = &stop.trigger { Some(tick) } else { None });
    match ticks.chain(&run.within).find(|bound| !bound.reads().is_disjoint(&varies)) {
        Some(bound) => faults.advise(
            Mistake::NotConstant,
            bound.span,
            "this must be known when the run starts, but it reads what the run changes",
            "name it with `const`, or write `stop when`",
        ),
        None => Ok(()),
    }
}

fn check_ending(faults: &mut Faults, run: &Run, index: usize) -> Checked<()> {
    let stop = &run.stops[index];
    let reads_path = run.reads_path(index) || run.cost.is_some() && stop.reads.contains(&run.time);
    match stop.trigger {
        Trigger::On(ending) if run.stop_on(ending) != Some(index) => {
            never_fires(faults, stop.span, format!("an earlier stop has `on {}`", ending.word()))
        }
        Trigger::On(Ending::Stuck) if !Action::may_fail(&run.tick) => never_fires(
            faults,
            stop.span,
            "the tick has no `require`, and no move that a wall or an edge can stop",
        ),
        Trigger::On(Ending::Endless)
            if run.reads_path(index)
                || stop.reads.contains(&run.time)
                || run.cost.is_some_and(|cost| stop.reads.contains(&cost.total)) =>
        {
            faults.advise(
                Mistake::Misplaced,
                stop.result.span,
                "a run without end has no final state, time or cost to read",
                "a `const` keeps a value from the start",
            )
        }
        Trigger::On(Ending::Exhausted) if run.searches && reads_path => faults.advise(
            Mistake::Misplaced,
            stop.result.span,
            "a search that is exhausted has no final state to read",
            "`visited(agent)`, `arrival(agent)` and `reached(variable)` describe all that it \
                 reached; a `const` keeps a value from the start",
        ),
        _ => Ok(()),
    }
}

fn check_reached(build: &mut Builder, run: &Run) -> Checked<()> {
    let outside_state = run.surveys.iter().find_map(|survey| match survey.kind {
        SurveyKind::Values(slot) if run.state_slots().all(|own| own != slot) => Some(slot),
        _ => None,
    });
    let Some((slot, stop)) = outside_state.zip(run.stop_on(Ending::Exhausted)) else {
        return Ok(());
    };
    build.faults.advise(
        Mistake::Misplaced,
        run.stops[stop].result.span,
        format!("`{}` is not part of this search's state", build.slots[slot].name),
        "`reached` takes a `var`, an agent's field or `grid` that the rules change",
    )
}

fn check_surveys(faults: &mut Faults, run: &Run) -> Checked<()> {
    let reads_survey =
        |stop: &&Stop| run.surveys.iter().any(|survey| stop.reads.contains(&survey.slot));
    match run.stops.iter().find(reads_survey).filter(|_| run.question != Question::Cheapest) {
        Some(stop) => faults.advise(
            Mistake::Misplaced,
            stop.result.span,
            "only a search for the cheapest path knows all that it reached",
            "a result can read `route`, `visited` and tallies of the path that it ends",
        ),
        None => Ok(()),
    }
}
