//! Replays a call's ticks in the interpreter, and takes a frame of each while the budget lasts.

use super::board::{Board, Extent, as_grid, grid_of};
use super::narrator::Narrator;
use super::recording::{Figure, Frame, Recording, price};
use super::{Replayer, Request};
use crate::diagnostic::Fallible;
use crate::engine::Watch;
use crate::engine::stepper::{Aftermath, Call, Guide, Stepper, Testimony};
use crate::ir::{Action, ActionKind, Edges, Slot};
use crate::value::{Point, Value};

/// Cells whose rule or wall is interpreted, over all recorded ticks: a few seconds' worth.
const MOST_WORK: usize = 8_000_000;
const MOST_FIGURES: usize = 2_000;
const MOST_TOKENS: usize = 10_000;
const MOST_OPTIONS: usize = 1_000;

/// All that is known of a call before its ticks are replayed.
#[derive(Clone, Copy)]
pub struct Outline<'r> {
    pub replayer: &'r Replayer,
    pub call: &'r Call,
    pub request: &'r Request,
    pub watch: &'r Watch,
    pub aftermath: &'r Aftermath,
    pub guide: Guide<'r>,
    /// The tick of the last frame.
    pub last: i64,
}

pub struct Recorder<'r> {
    outline: Outline<'r>,
    narrator: Narrator<'r>,
    stepper: Stepper<'r>,
    spent: f64,
    token_slots: Vec<Slot>,
    recording: Recording,
}

impl<'r> Recorder<'r> {
    /// `recording` has its title and its ending, and gets all the rest.
    pub fn new(
        outline: Outline<'r>,
        narrator: Narrator<'r>,
        recording: Recording,
    ) -> Fallible<Self> {
        let Outline { replayer, call, aftermath, watch, .. } = outline;
        let stepper = Stepper::new(replayer.machine(watch), &replayer.probes, call, aftermath)?;
        Ok(Self { outline, narrator, stepper, spent: 0.0, token_slots: Vec::new(), recording })
    }

    /// Also gives the part of an endless grid that is wanted, if it is more than was kept.
    pub fn record(mut self, reach: Option<Extent>) -> Fallible<(Recording, Option<Extent>)> {
        let (run, first) = (self.stepper.run, self.outline.request.ticks.first);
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
        match self.outline.guide {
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
        self.stepper.start(self.outline.guide)?;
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
        let arrivals =
            self.outline.aftermath.arrival.iter().flat_map(|arrival| arrival.as_map().unordered());
        recording.arrivals =
            arrivals.map(|(place, cost)| (place.as_point(), number(&cost))).collect();
    }

    fn record_frames(&mut self, board: &mut Board) -> Fallible<()> {
        let (budget, run, mut items) = (self.outline.request.budget, self.stepper.run, 0);
        let sweeps = |action: &Action| {
            matches!(action.kind, ActionKind::Cells { .. } | ActionKind::Rewrite(..))
        };
        let tick_work = if Action::any(&run.tick, &sweeps) { board.tiles.len() } else { 0 };
        let mut tick = self.outline.request.ticks.first;
        loop {
            let frame = self.frame(tick, board)?;
            items += frame.changes.len() + frame.figures.len() + frame.tokens.len();
            items += frame.variables.len() + frame.notes.len();
            if self.recording.frames.is_empty() {
                self.recording.tiles.clone_from(&board.tiles);
            }
            self.recording.frames.push(frame);
            if tick == self.outline.last {
                debug_assert!(self.ends_as_the_engine_did());
                return Ok(());
            }
            (tick, board.work) = (tick + 1, board.work + tick_work);
            let is_spent = self.recording.frames.len() + 1 >= budget.frames
                || items > budget.items
                || board.work > MOST_WORK;
            if is_spent && tick < self.outline.last {
                self.pass_over(tick, if tick_work > 0 { 0 } else { budget.tracks })?;
                tick = self.outline.last;
            }
        }
    }

    fn ends_as_the_engine_did(&self) -> bool {
        let has_no_final_state =
            matches!(self.outline.guide, Guide::First) && self.stepper.run.searches;
        let is_comparable = self.recording.ending.result.is_some() && !has_no_final_state;
        !is_comparable || self.stepper.agrees_with(self.outline.aftermath)
    }

    /// Goes from before the tick `from` to before the last, keeping some figures on the way.
    fn pass_over(&mut self, from: i64, mut figures: usize) -> Fallible<()> {
        while self.stepper.time() < self.outline.last - 1
            && figures > 0
            && !self.recording.agents.is_empty()
        {
            self.stepper.tick(self.outline.guide)?;
            self.pay();
            let track = self.figures();
            figures = figures.saturating_sub(track.len().max(1));
            self.recording.tracks.push(track);
        }
        let (from, to) = (from + self.recording.tracks.len() as i64, self.outline.last - 1);
        if from <= to {
            self.recording
                .omit(format!("ticks {from} to {to} are left out; `--ticks {from}..` shows more"));
        }
        self.skip_to(to)
    }

    fn skip_to(&mut self, tick: i64) -> Fallible<()> {
        if self.stepper.time() < tick && !self.stepper.run.searches {
            let mut machine = self.outline.replayer.machine(self.outline.watch);
            self.stepper.jump(&machine.finish_call(
                &self.outline.replayer.probes,
                self.outline.call,
                Some(tick),
            )?);
        }
        while self.stepper.time() < tick {
            self.stepper.tick(self.outline.guide)?;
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
            (done, testimony) = self.stepper.witnessed_tick(self.outline.guide);
            // The ending reports an error in the last tick, and the frame shows what led to it.
            if done.is_err() && (tick < self.outline.last || self.recording.ending.fault.is_none())
            {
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
        } else if self.stepper.within.is_none_or(|bound| self.outline.last < bound) {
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
