//! Records a call: the fastest engine finds its ending, and the interpreter replays its ticks.

use super::Replayer;
use super::board::{Board, Cell, Extent, Tile, as_grid, grid_of};
use super::narrator::{LONGEST_RESULT, Narrator, unfinished};
use super::recording::{Ending, Figure, Frame, Recording, price};
use super::text::{one_line, shortened};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault};
use crate::engine::stepper::{Aftermath, Call, Guide, Stepper, Testimony, Verdict};
use crate::engine::{Machine, Watch};
use crate::input::Case;
use crate::ir::{Action, ActionKind, Edges, Slot, Trigger};
use crate::scenario::Options;
use crate::value::{Point, Value};

/// Cells whose rule or wall is interpreted, over all recorded ticks: a few seconds' worth.
const MOST_WORK: usize = 8_000_000;
const MOST_FIGURES: usize = 2_000;
const MOST_TOKENS: usize = 10_000;
const MOST_OPTIONS: usize = 1_000;

/// The first and the last tick to show.
#[derive(Clone, Copy, Default)]
pub struct Ticks {
    pub first: i64,
    pub last: Option<i64>,
}

/// When one of these is used up, the recording goes straight to its last frame.
#[derive(Clone, Copy)]
pub struct Budget {
    pub frames: usize,
    /// Changed cells, figures, tokens, variables and notes, over all frames.
    pub items: usize,
    /// Figures to follow through the ticks that get no frame.
    pub tracks: usize,
}

impl Budget {
    pub const USUAL: Self = Self { frames: 10_000, items: 2_000_000, tracks: 0 };
}

#[derive(Clone)]
pub struct Request {
    pub ticks: Ticks,
    pub budget: Budget,
    /// For a search that is played by hand: the number of the start, then of each tick's outcome.
    pub choices: Option<Vec<usize>>,
}

struct Recorder<'r> {
    replayer: &'r Replayer,
    narrator: Narrator<'r>,
    call: &'r Call,
    request: &'r Request,
    watch: &'r Watch,
    finish: &'r Aftermath,
    guide: Guide<'r>,
    /// The tick of the last frame.
    last: i64,
    stepper: Stepper<'r>,
    spent: f64,
    token_slots: Vec<Slot>,
    recording: Recording,
}

fn machine<'r>(replayer: &'r Replayer, watch: &'r Watch) -> Machine<'r> {
    replayer.scenario.machine(Options::default(), watch)
}

fn too_late(first: i64, last: i64) -> Fault {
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
    let (grid, mut recording) = (grids.next(), blank(replayer, case, "no run"));
    recording
        .keep_part_of(grid.map_or(Extent::default(), |grid| Extent::of_map(grid.shape)), [0; 3]);
    let tile = |point| Tile { cell: Cell::at(grid, point), is_wall: false };
    recording.tiles = recording.extent.points().map(tile).collect();
    recording.frames.push(Frame::default());
    let result = Some(shortened(output.trim_end(), LONGEST_RESULT));
    recording.ending =
        Ending { kind: "none", words: "print".to_owned(), result, ..Ending::default() };
    Ok(recording)
}

pub fn record(
    replayer: &Replayer,
    case: &Case,
    call: &Call,
    request: &Request,
    watch: &Watch,
) -> Fallible<Recording> {
    let (program, probes) = (&replayer.scenario.program, &replayer.probes);
    let (run, ticks) = (&program.runs[call.run], request.ticks);
    // One tick further, to learn whether the last one is the run's own last.
    let until = ticks.last.and_then(|last| last.checked_add(1));
    let finish = match request.choices {
        Some(_) => Aftermath::unknown(call),
        None => machine(replayer, watch).finish_call(probes, call, until)?,
    };
    let (guide, end) = match (&request.choices, &finish.verdict) {
        (Some(choices), _) => (Guide::Choices(choices), choices.len() as i64 - 1),
        _ if !run.searches => (Guide::First, finish.time),
        (_, Verdict::Stopped(stop, _)) if matches!(run.stops[*stop].trigger, Trigger::When(_)) => {
            (Guide::Winner(&finish), finish.time)
        }
        _ => (Guide::First, 0),
    };
    let last = ticks.last.map_or(end, |last| last.min(end));
    if ticks.first > last {
        return Err(too_late(ticks.first, last));
    }
    let take = |reach: Option<Extent>| {
        let narrator = Narrator { program, listing: &replayer.listing, run };
        let mut recording = blank(replayer, case, &narrator.subject(&call.args));
        recording.ending =
            if last < end { unfinished(last) } else { narrator.ending(&finish, last) };
        let stepper = Stepper::new(machine(replayer, watch), probes, call, &finish)?;
        let (finish, token_slots, spent) = (&finish, Vec::new(), 0.0);
        Recorder {
            replayer,
            narrator,
            call,
            request,
            watch,
            finish,
            guide,
            last,
            stepper,
            spent,
            token_slots,
            recording,
        }
        .record(reach)
    };
    // How much of an endless grid to keep is known only after a first take.
    let taken = take(None).and_then(|(recording, reach)| match reach {
        Some(_) => take(reach).map(|(recording, _)| recording),
        None => Ok(recording),
    });
    taken.map_err(|fault| match &finish.verdict {
        Verdict::Failed(explained) if fault.cause != Cause::Limit => explained.clone(),
        _ => fault,
    })
}

impl Recording {
    fn keep_part_of(&mut self, whole: Extent, focus: Point) {
        self.extent = whole.bounded(focus);
        if self.extent != whole {
            self.omissions.push(format!("only the cells from {} are kept", self.extent));
        }
    }

    fn omit(&mut self, words: String) {
        if !self.omissions.contains(&words) {
            self.omissions.push(words);
        }
    }
}

impl Recorder<'_> {
    /// Also gives the part of an endless grid that is wanted, if it is more than was kept.
    fn record(mut self, reach: Option<Extent>) -> Fallible<(Recording, Option<Extent>)> {
        let (run, first) = (self.stepper.run, self.request.ticks.first);
        let starts = self.start()?;
        self.skip_to(first - 1)?;
        let grid = grid_of(&self.stepper);
        let focus = self.figures().first().map(|figure| figure.at);
        let whole = match as_grid(&grid) {
            Some(grid) => {
                let corners = grid.background.as_ref().and_then(|_| grid.touched_corners());
                let corners = corners.into_iter().flat_map(|(low, high)| [low, high]);
                corners.fold(Extent::of_map(grid.shape), Extent::including)
            }
            None => Extent::around(focus.unwrap_or_default(), self.rank_of_agents()),
        };
        self.describe_run(reach.unwrap_or(whole), focus.unwrap_or_default());
        let mut board = Board::new(&mut self.stepper, self.recording.extent);
        self.record_frames(&mut board)?;
        match self.guide {
            Guide::Choices(_) => self.offer_options(starts.len())?,
            Guide::First if run.searches => self.recording.frames[0].figures = starts.concat(),
            _ => {}
        }
        let (recording, is_endless) = (self.recording, run.edges == Edges::Endless);
        let wanted = is_endless.then(|| {
            let frames = recording.frames.iter();
            let figures = frames.clone().map(|frame| &frame.figures).chain(&recording.tracks);
            let points = (figures.chain(&recording.options).flatten().map(|figure| figure.at))
                .chain(frames.flat_map(|frame| &frame.tokens).map(|(_, point)| *point))
                .chain(recording.arrivals.iter().map(|(point, _)| *point));
            points.fold(board.reach, Extent::including).widened(1)
        });
        Ok((recording, wanted))
    }

    /// Goes to time 0, and gives the figures of each start.
    fn start(&mut self) -> Fallible<Vec<Vec<Figure>>> {
        let narrator = &self.narrator;
        let starts = self.stepper.options(true, MOST_OPTIONS, |value| narrator.figures(value))?;
        self.stepper.start(self.guide)?;
        Ok(starts)
    }

    fn rank_of_agents(&self) -> u8 {
        let ty =
            self.stepper.run.agents.first().map(|agent| &self.narrator.program.slots[agent.pos].ty);
        ty.and_then(|ty| ty.rank().or_else(|| ty.item()?.rank())).unwrap_or(2)
    }

    fn describe_run(&mut self, whole: Extent, focus: Point) {
        let (run, recording) = (self.stepper.run, &mut self.recording);
        recording.keep_part_of(whole, focus);
        (recording.searches, recording.has_costs) = (run.searches, run.cost.is_some());
        recording.wraps = run.edges == Edges::Wrap;
        recording.agents = run.agents.iter().map(|agent| agent.name.clone()).collect();
        self.token_slots = self.narrator.token_slots(whole.rank);
        let name = |slot: &Slot| self.narrator.program.slots[*slot].name.clone();
        recording.token_kinds = self.token_slots.iter().map(name).collect();
        let arrivals = self.finish.arrival.iter().flat_map(|arrival| arrival.as_map().unordered());
        recording.arrivals =
            arrivals.map(|(place, cost)| (place.as_point(), number(&cost))).collect();
    }

    fn record_frames(&mut self, board: &mut Board) -> Fallible<()> {
        let (budget, run, mut items) = (self.request.budget, self.stepper.run, 0);
        let sweeps = |action: &Action| {
            matches!(action.kind, ActionKind::Cells { .. } | ActionKind::Rewrite(..))
        };
        let tick_work = if Action::any(&run.tick, &sweeps) { board.tiles.len() } else { 0 };
        let mut tick = self.request.ticks.first;
        loop {
            let frame = self.frame(tick, board)?;
            items += frame.changes.len() + frame.figures.len() + frame.tokens.len();
            items += frame.variables.len() + frame.notes.len();
            if self.recording.frames.is_empty() {
                self.recording.tiles.clone_from(&board.tiles);
            }
            self.recording.frames.push(frame);
            if tick == self.last {
                debug_assert!(self.ends_as_the_engine_did());
                return Ok(());
            }
            (tick, board.work) = (tick + 1, board.work + tick_work);
            let is_spent = self.recording.frames.len() + 1 >= budget.frames
                || items > budget.items
                || board.work > MOST_WORK;
            if is_spent && tick < self.last {
                self.pass_over(tick, if tick_work > 0 { 0 } else { budget.tracks })?;
                tick = self.last;
            }
        }
    }

    fn ends_as_the_engine_did(&self) -> bool {
        let has_no_final_state = matches!(self.guide, Guide::First) && self.stepper.run.searches;
        let is_comparable = self.recording.ending.result.is_some() && !has_no_final_state;
        !is_comparable || self.stepper.agrees_with(self.finish)
    }

    /// Goes from before the tick `from` to before the last, keeping some figures on the way.
    fn pass_over(&mut self, from: i64, mut figures: usize) -> Fallible<()> {
        while self.stepper.time() < self.last - 1
            && figures > 0
            && !self.recording.agents.is_empty()
        {
            self.stepper.tick(self.guide)?;
            self.pay();
            let track = self.figures();
            figures = figures.saturating_sub(track.len().max(1));
            self.recording.tracks.push(track);
        }
        let (from, to) = (from + self.recording.tracks.len() as i64, self.last - 1);
        if from <= to {
            self.recording
                .omit(format!("ticks {from} to {to} are left out; `--ticks {from}..` shows more"));
        }
        self.skip_to(to)
    }

    fn skip_to(&mut self, tick: i64) -> Fallible<()> {
        if self.stepper.time() < tick && !self.stepper.run.searches {
            let mut machine = machine(self.replayer, self.watch);
            self.stepper.jump(&machine.finish_call(
                &self.replayer.probes,
                self.call,
                Some(tick),
            )?);
        }
        while self.stepper.time() < tick {
            self.stepper.tick(self.guide)?;
            self.pay();
        }
        Ok(())
    }

    fn pay(&mut self) {
        self.spent +=
            self.stepper.run.cost.map_or(1.0, |cost| number(self.stepper.value(cost.tick)));
    }

    fn figures(&mut self) -> Vec<Figure> {
        let mut figures = self.narrator.figures(&|slot| self.stepper.value(slot).clone());
        if figures.len() > MOST_FIGURES {
            figures.truncate(MOST_FIGURES);
            self.recording.omit(format!("only the first {MOST_FIGURES} agents are shown"));
        }
        figures
    }

    /// Performs the tick, unless it is tick 0.
    fn frame(&mut self, tick: i64, board: &mut Board) -> Fallible<Frame> {
        let mut testimony = Testimony::default();
        if tick > 0 {
            let done;
            (done, testimony) = self.stepper.witnessed_tick(self.guide);
            // The ending reports an error in the last tick, and the frame shows what led to it.
            if done.is_err() && (tick < self.last || self.recording.ending.fault.is_none()) {
                done?;
            }
            self.pay();
        }
        let ((notes, has_more_notes), figures) = (self.narrator.notes(&testimony), self.figures());
        let changes = board.look(&mut self.stepper);
        let value = |slot| self.stepper.value(slot).clone();
        let mut variables = self.narrator.variables(&value);
        let cost = || ("cost".to_owned(), price(self.spent));
        variables.extend(self.recording.has_costs.then(cost));
        let mut tokens = Narrator::tokens(&self.token_slots, &value);
        if tokens.len() > MOST_TOKENS {
            tokens.truncate(MOST_TOKENS);
            self.recording
                .omit(format!("only {MOST_TOKENS} of the variables' positions are drawn"));
        }
        let spent = self.spent;
        Ok(Frame { tick, figures, tokens, variables, notes, has_more_notes, changes, spent })
    }

    fn offer_options(&mut self, starts: usize) -> Fallible<()> {
        self.recording.starts = starts;
        if starts == 0 {
            return Ok(());
        }
        if let Some(stop) = self.stepper.stop_that_holds()? {
            self.recording.ending = self.narrator.stopped(stop);
        } else if self.stepper.within.is_none_or(|bound| self.last < bound) {
            let figures = |value: &dyn Fn(Slot) -> Value| self.narrator.figures(value);
            self.recording.options = self.stepper.options(false, MOST_OPTIONS, figures)?;
        }
        Ok(())
    }
}

fn number(value: &Value) -> f64 {
    match value {
        Value::Real(real) => real.0,
        Value::Int(integer) => *integer as f64,
        _ => 0.0,
    }
}
