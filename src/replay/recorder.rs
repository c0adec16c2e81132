//! Replays a call's ticks in the interpreter, and takes a frame of as many as the budget allows.

use super::board::{Board, Extent, as_grid, grid_of};
use super::narrator::{Narrator, unfinished};
use super::pace::Pace;
use super::recording::{Figure, Frame, Note, Recording, Refusal, Token, price, sampled};
use super::text::visible;
use super::{Replayer, Request};
use crate::diagnostic::Fallible;
use crate::engine::stepper::{Aftermath, Call, Event, Guide, Stepper, Testimony};
use crate::engine::{Machine, Watch};
use crate::ir::{Action, ActionKind, Edges, Expr, Question};
use crate::value::{Point, Value};

pub const MOST_FIGURES: usize = 2_000;
pub const MOST_OPTIONS: usize = 1_000;
const MOST_TOKENS: usize = 10_000;
/// Roughly the expressions that a tick interprets for each agent.
const WORK_OF_AN_AGENT: usize = 8;

/// All that is known of a call before its ticks are replayed.
#[derive(Clone, Copy)]
pub struct Outline<'r> {
    pub replayer: &'r Replayer,
    pub call: &'r Call,
    pub request: &'r Request,
    pub watch: &'r Watch,
    pub aftermath: &'r Aftermath,
    /// The ticks that the engine performed to find the ending.
    pub performed: u64,
    pub guide: Guide<'r>,
    /// The tick of the last frame, unless the search is explored.
    pub last: i64,
}

pub struct Recorder<'r> {
    pub(super) outline: Outline<'r>,
    pub(super) narrator: Narrator<'r>,
    pub(super) stepper: Stepper<'r>,
    pub(super) recording: Recording,
    spent: f64,
    /// The positions of each of the recording's layers.
    layers: Vec<Expr>,
}

impl<'r> Recorder<'r> {
    /// `recording` has its title and its ending, and gets all the rest.
    pub fn new(
        outline: Outline<'r>,
        narrator: Narrator<'r>,
        recording: Recording,
    ) -> Fallible<Self> {
        let Outline { replayer, call, aftermath, watch, .. } = outline;
        let stepper = Stepper::new(
            Machine::new(&replayer.scenario.program, watch),
            &replayer.probes,
            call,
            aftermath,
        )?;
        Ok(Self { outline, narrator, stepper, spent: 0.0, layers: Vec::new(), recording })
    }

    /// Also gives the part of an endless grid that is wanted, if it is more than was kept.
    pub fn record(mut self, reach: Option<Extent>) -> Fallible<(Recording, Option<Extent>)> {
        let run = self.stepper.run;
        let starts = self.start()?;
        self.recording.origins = starts.iter().flatten().map(|figure| figure.at).collect();
        if !self.recording.is_explored {
            self.skip_to(self.outline.request.ticks.first - 1)?;
        }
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
        if !self.recording.is_explored {
            self.record_frames(&mut board)?;
        } else if self.explore(&mut board)? {
            self.recording.ending = unfinished(self.recording.last().tick);
        }
        match self.outline.guide {
            Guide::Choices(_) => self.offer_options(starts.len())?,
            Guide::First if run.searches && !self.recording.is_explored => {
                self.recording.frames[0].figures = starts.concat()
            }
            _ => {}
        }
        let recording = self.recording;
        let wanted = (run.edges == Edges::Endless)
            .then(|| recording.visited().fold(board.reach, Extent::including).widened(1));
        Ok((recording, wanted))
    }

    /// Goes to time 0, and gives the figures of each start.
    fn start(&mut self) -> Fallible<Vec<Vec<Figure>>> {
        let narrator = &self.narrator;
        let (starts, _) =
            self.stepper.options(true, MOST_OPTIONS, |value| narrator.figures(value))?;
        self.stepper.start(self.outline.guide)?;
        Ok(starts)
    }

    fn rank_of_agents(&self) -> u8 {
        let ty =
            self.stepper.run.agents.first().map(|agent| &self.narrator.program.slots[agent.pos].ty);
        ty.and_then(|ty| ty.rank().or_else(|| ty.item()?.rank())).unwrap_or(2)
    }

    fn describe_run(&mut self, whole: Extent, focus: Point) {
        let run = self.stepper.run;
        let recording = &mut self.recording;
        recording.keep_part_of(whole, focus);
        recording.searches = run.searches;
        recording.question = run.question;
        recording.has_costs = run.cost.is_some();
        recording.wraps = run.edges == Edges::Wrap;
        recording.agents = self.narrator.agents();
        let mut layers = self.narrator.layers(whole.rank);
        if let Guide::Choices(_) = self.outline.guide {
            layers.extend(self.narrator.goals());
        }
        (recording.layers, self.layers) = layers.into_iter().unzip();
        let arrivals =
            self.outline.aftermath.arrival.iter().flat_map(|arrival| arrival.as_map().unordered());
        recording.arrivals =
            arrivals.map(|(place, cost)| (place.as_point(), number(&cost))).collect();
    }

    fn record_frames(&mut self, board: &mut Board) -> Fallible<()> {
        let Outline { request, last, performed, .. } = self.outline;
        let run = self.stepper.run;
        let sweeps = |action: &Action| {
            matches!(action.kind, ActionKind::Cells { .. } | ActionKind::Rewrite(..))
        };
        let sweep = if Action::any(&run.tick, &sweeps) { board.tiles.len() } else { 0 };
        let cast = self.figures().len();
        let mut tick = request.ticks.first;
        let tick_work = sweep + WORK_OF_AN_AGENT * cast.max(1);
        let mut pace = Pace::new(request.budget, last - tick, performed, tick_work, run.searches);
        let tracks = (last - tick).saturating_mul(cast as i64);
        let is_tracked = (1..=request.budget.tracks as i64).contains(&tracks);
        let mut between = Vec::new();
        loop {
            let frame = Frame { between, ..self.frame(tick, board)? };
            pace.count(&frame);
            self.keep(frame, board);
            if tick == last {
                break;
            }
            tick += pace.stride(last - tick, board.work);
            between = Vec::new();
            while pace.walks && self.stepper.time() < tick - 1 {
                self.step()?;
                if is_tracked {
                    between.push(self.figures());
                }
            }
            self.skip_to(tick - 1)?;
        }
        debug_assert!(self.ends_as_the_engine_did());
        let kept = self.recording.frames.len() as u64;
        let all = last.abs_diff(request.ticks.first) + 1;
        if kept < all {
            self.recording.omit(sampled(kept, all));
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, frame: Frame, board: &Board) {
        if self.recording.frames.is_empty() {
            self.recording.tiles.clone_from(&board.tiles);
        }
        self.recording.frames.push(frame);
    }

    fn ends_as_the_engine_did(&self) -> bool {
        let has_no_final_state =
            matches!(self.outline.guide, Guide::First) && self.stepper.run.searches;
        let is_comparable = self.recording.ending.result.is_some() && !has_no_final_state;
        !is_comparable || self.stepper.agrees_with(self.outline.aftermath)
    }

    fn skip_to(&mut self, tick: i64) -> Fallible<()> {
        if self.stepper.time() < tick && !self.stepper.run.searches {
            let Outline { replayer, call, watch, .. } = self.outline;
            self.stepper.jump(&replayer.solver(watch).finish_call(
                &replayer.probes,
                call,
                Some(tick),
            )?);
        }
        while self.stepper.time() < tick {
            self.step()?;
        }
        Ok(())
    }

    fn step(&mut self) -> Fallible<()> {
        self.stepper.tick(self.outline.guide)?;
        self.pay();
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

    /// A layer that cannot be worked out in this tick is not drawn in it.
    pub(super) fn tokens(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        for (layer, positions) in self.layers.iter().enumerate() {
            let glyph = self.recording.layers[layer].glyph;
            let token = |position: &Value| Token { layer, at: position.as_point(), glyph };
            match self.stepper.evaluate(positions) {
                None | Some(Value::Unset) => {}
                Some(position) if positions.ty.rank().is_some() => tokens.push(token(&position)),
                Some(Value::Map(glyphs)) => {
                    for (position, own) in glyphs.sorted() {
                        let glyph = glyph.or(Some(visible(own.as_char())));
                        tokens.push(Token { glyph, ..token(&position) });
                    }
                }
                Some(positions) => {
                    tokens.extend(positions.items().unwrap_or_default().iter().map(token))
                }
            }
        }
        if tokens.len() > MOST_TOKENS {
            tokens.truncate(MOST_TOKENS);
            self.recording.omit(format!("only {MOST_TOKENS} of the sets' positions are drawn"));
        }
        tokens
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
        let (notes, has_more_notes) = self.narrator.notes(&testimony);
        let figures = self.figures();
        let value = |slot| self.stepper.value(slot).clone();
        let mut variables = self.narrator.variables(&value);
        if self.recording.has_costs {
            variables.push(("cost".to_owned(), price(self.spent)));
        }
        Ok(Frame {
            tick,
            loads: self.narrator.loads(&figures, &value),
            figures,
            variables,
            notes,
            has_more_notes,
            tokens: self.tokens(),
            changes: board.look(&mut self.stepper),
            spent: self.spent,
            ..Frame::default()
        })
    }

    /// The move that a failed requirement stopped, from where these figures stand.
    pub(super) fn refusal(&mut self, event: &Event, figures: &[Figure]) -> Option<(Refusal, Note)> {
        let actor = event.site.agent.map(|(agent, _)| (agent, event.member));
        let figure = figures.iter().find(|figure| Some(figure.key()) == actor).or(figures.first());
        let from = figure.map(|figure| figure.at).unwrap_or_default();
        let is_placed = figure.is_some() && event.value != Value::Unset;
        let to = if is_placed { event.value.as_point() } else { from };
        let (reason, _) = self.recording.reasons.insert_full(self.narrator.reason(event));
        let mut note = self.narrator.note(std::slice::from_ref(event))?;
        if from != to {
            let [from, to] = [from, to].map(|point| self.recording.position(point));
            note.detail +=
                &if note.detail == "false" { format!(" at {to}") } else { String::new() };
            note.detail += &format!(", coming from {from}");
        }
        Some((Refusal { from, to, reason }, note))
    }

    fn offer_options(&mut self, starts: usize) -> Fallible<()> {
        let is_game = self.stepper.run.question == Question::Game;
        self.recording.starts = if is_game { 2 * starts } else { starts };
        if starts == 0 {
            return Ok(());
        }
        if let Some(stop) = self.stepper.stop_that_holds()? {
            self.recording.ending = self.narrator.stopped(stop);
        } else if self.stepper.schedule.within.is_none_or(|bound| self.outline.last < bound) {
            let narrator = &self.narrator;
            let (options, refused) =
                self.stepper.options(false, MOST_OPTIONS, |value| narrator.figures(value))?;
            let figures = self.figures();
            self.recording.options = options;
            self.recording.is_lost =
                !is_game && self.stepper.schedule.deadline.is_none() && self.stepper.is_lost()?;
            self.recording.refusals =
                refused.iter().filter_map(|event| self.refusal(event, &figures)).collect();
        }
        Ok(())
    }
}

pub fn number(value: &Value) -> f64 {
    match value {
        Value::Real(real) => real.0,
        Value::Int(integer) => *integer as f64,
        _ => 0.0,
    }
}
