//! Begins a recording: the fastest engine finds how the call ends, which settles what to replay.

use super::board::{Cell, Extent, Tile, as_grid};
use super::narrator::{LONGEST_RESULT, Narrator, unfinished};
use super::recorder::{Outline, Recorder};
use super::recording::{Ending, Frame, Recording};
use super::text::{one_line, shortened};
use super::{Replayer, Request};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault};
use crate::engine::stepper::{Aftermath, Call, Guide, Stepper, Verdict};
use crate::engine::{Machine, Watch};
use crate::input::Case;
use crate::ir::Question;

pub fn too_late(first: i64, last: i64) -> Fault {
    Diagnostic::run(format!("`--ticks` starts at {first}, but the last tick to show is {last}"))
}

fn blank(replayer: &Replayer, case: &Case, run: &str) -> Recording {
    let number = case.is_one_of_many.then(|| format!("case {}", case.number));
    let parts: Vec<String> = number.into_iter().chain([one_line(run)]).collect();
    let looks = replayer.scenario.program.looks.clone();
    Recording {
        title: replayer.title.clone(),
        looks,
        subject: parts.join(", "),
        ..Recording::default()
    }
}

/// The one frame of a case that calls no run.
pub fn still(
    replayer: &Replayer,
    case: &Case,
    output: &str,
    request: &Request,
) -> Fallible<Recording> {
    if request.ticks.first > 0 {
        return Err(too_late(request.ticks.first, 0));
    }
    let mut grids = case.fields.iter().filter_map(|(_, value)| as_grid(value));
    let grid = grids.next();
    let mut recording = blank(replayer, case, "no run");
    recording
        .keep_part_of(grid.map_or(Extent::default(), |grid| Extent::of_map(grid.shape)), [0; 3]);
    let tile = |point| Tile { cell: Cell::at(grid, point), is_wall: false };
    recording.tiles = recording.extent.points().map(tile).collect();
    recording.frames.push(Frame::default());
    let result = Some(shortened(output.trim_end(), LONGEST_RESULT));
    recording.ending = Ending { words: "print".to_owned(), result, ..Ending::default() };
    Ok(recording)
}

pub fn record(
    replayer: &Replayer,
    case: &Case,
    call: &Call,
    request: &Request,
    watch: &Watch,
) -> Fallible<Recording> {
    let program = &replayer.scenario.program;
    let probes = &replayer.probes;
    let run = &program.runs[call.run];
    let ticks = request.ticks;
    // One tick further, to learn whether the last one is the run's own last.
    let until = ticks.last.and_then(|last| last.checked_add(1));
    let ticks_before = watch.ticks();
    let aftermath = match request.choices {
        Some(_) => Aftermath::unknown(call),
        None => replayer.solver(watch).finish_call(probes, call, until)?,
    };
    let choices = match &request.choices {
        Some(own) if run.question == Question::Game => Some(
            Stepper::new(Machine::new(program, watch), probes, call, &aftermath)?
                .with_replies(own)?,
        ),
        own => own.clone(),
    };
    let (guide, end) = match (&choices, &aftermath.verdict) {
        (Some(choices), _) => (Guide::Choices(choices), choices.len() as i64 - 1),
        _ if !run.searches => (Guide::First, aftermath.time),
        (_, Verdict::Stopped(stop, _)) if run.has_path(*stop) => {
            (Guide::Winner(&aftermath), aftermath.time)
        }
        _ => (Guide::First, 0),
    };
    let performed = watch.ticks() - ticks_before;
    let is_explored =
        run.searches && matches!((guide, &aftermath.verdict), (Guide::First, Verdict::Stopped(..)));
    let last = ticks.last.map_or(end, |last| last.min(end));
    if ticks.first > last && !is_explored {
        return Err(too_late(ticks.first, last));
    }
    let outline =
        Outline { replayer, call, request, watch, aftermath: &aftermath, performed, guide, last };
    let take = |reach: Option<Extent>| {
        let narrator = Narrator { program, listing: &replayer.listing, run };
        let mut recording = blank(replayer, case, &narrator.subject(&call.args));
        recording.ending =
            if last < end { unfinished(last) } else { narrator.ending(&aftermath, last) };
        recording.is_explored = is_explored;
        Recorder::new(outline, narrator, recording)?.record(reach)
    };
    // How much of an endless grid to keep is known only after a first take.
    let taken = take(None).and_then(|(recording, reach)| match reach {
        Some(_) => take(reach).map(|(recording, _)| recording),
        None => Ok(recording),
    });
    taken.map_err(|fault| match &aftermath.verdict {
        Verdict::Failed(explained) if fault.cause != Cause::Limit => explained.clone(),
        _ => fault,
    })
}
