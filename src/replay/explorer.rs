//! Shows a search that has no winning path: breadth first, all that each tick reaches or is refused.
//!
//! The engine has found the ending and the arrival times already. This only illustrates them, so
//! it may give up early.

use foldhash::HashSet;
use itertools::Itertools;

use super::board::Board;
use super::narrator::MOST_NOTES;
use super::outline::too_late;
use super::pace::MOST_WORK;
use super::recorder::{MOST_FIGURES, MOST_OPTIONS, Recorder, number};
use super::recording::{Figure, Frame, Move};
use crate::diagnostic::{Fallible, counted};
use crate::engine::stepper::Event;
use crate::ir::Slot;
use crate::value::Value;

/// The frames that show the arrival times spreading once the budget is spent.
const MOST_WAVES: i64 = 60;

#[derive(Clone)]
struct Node {
    state: Vec<Value>,
    figures: Vec<Figure>,
    cost: f64,
}

/// Each state that was reached, with the clock's part of it.
type Seen = HashSet<(Vec<Value>, i64)>;

impl<'r> Recorder<'r> {
    /// Gives whether the search goes on after the last frame.
    pub(super) fn explore(&mut self, board: &mut Board) -> Fallible<bool> {
        let request = self.outline.request;
        let mut seen = Seen::default();
        let mut frontier = self.outcomes(None)?.0;
        frontier.retain(|node| seen.insert((node.state.clone(), 0)));
        // The cells and the sets that are drawn stay those of the first start.
        let scene = frontier.first().map(|node| node.state.clone());
        let mut frame = Frame::default();
        let mut items = 0;
        loop {
            let tick = frame.tick;
            let figures = frontier.iter().flat_map(|node| &node.figures).copied().unique();
            frame.figures = figures.take(MOST_FIGURES).collect();
            frame.spent =
                frontier.iter().map(|node| node.cost).reduce(f64::min).unwrap_or(f64::MAX);
            let states = format!("{} new, {} in all", frontier.len(), seen.len());
            frame.variables = vec![("states".to_owned(), states)];
            items += frontier.len() + frame.items();
            if tick >= request.ticks.first {
                if let Some(scene) = &scene {
                    self.stepper.restore(scene, tick);
                    frame.changes = board.look(&mut self.stepper);
                    frame.tokens = self.tokens();
                }
                items += frame.tokens.len() + frame.changes.len() / 4;
                self.keep(frame, board);
            }
            if frontier.is_empty()
                || self.stepper.schedule.within.is_some_and(|bound| tick >= bound)
                || self.stepper.schedule.deadline.is_some_and(|(last, _)| tick >= last)
            {
                let first = request.ticks.first;
                return if tick < first { Err(too_late(first, tick)) } else { Ok(false) };
            }
            if request.ticks.last == Some(tick) {
                return Ok(true);
            }
            let is_spent = items > request.budget.items
                || self.recording.frames.len() + MOST_WAVES as usize >= request.budget.frames
                || board.work > MOST_WORK;
            if is_spent {
                return Ok(self.flood(tick, board));
            }
            frame = Frame { tick: tick + 1, ..Frame::default() };
            frontier = self.expand(&frontier, &mut seen, &mut frame)?;
        }
    }

    /// The new states of the frame's tick. The frame gets the moves to them, and the refusals.
    fn expand(
        &mut self,
        frontier: &[Node],
        seen: &mut Seen,
        frame: &mut Frame,
    ) -> Fallible<Vec<Node>> {
        let phase = self.stepper.schedule.period.map_or(frame.tick, |period| frame.tick % period);
        let mut next = Vec::new();
        for node in frontier {
            self.outline.watch.check()?;
            self.stepper.restore(&node.state, frame.tick - 1);
            if self.stepper.stop_that_holds()?.is_some() {
                continue;
            }
            let (outcomes, refused) = self.outcomes(Some(node))?;
            for event in &refused {
                let Some((refusal, note)) = self.refusal(event, &node.figures) else { continue };
                frame.refusals.push(refusal);
                if frame.notes.len() < MOST_NOTES {
                    frame.notes.push(note);
                } else {
                    frame.has_more_notes = true;
                }
            }
            for outcome in outcomes {
                let is_new = seen.insert((outcome.state.clone(), phase));
                for to in &outcome.figures {
                    let from = node.figures.iter().find(|from| from.key() == to.key());
                    // A beam that joins an earlier one is drawn up to it.
                    let from =
                        from.filter(|from| from.at != to.at && (is_new || to.heading.is_some()));
                    frame.moves.extend(from.map(|from| Move { from: from.at, to: *to }));
                }
                if is_new {
                    next.push(outcome);
                }
            }
        }
        frame.moves = frame.moves.iter().copied().unique().collect();
        frame.refusals = frame.refusals.iter().copied().unique().collect();
        Ok(next)
    }

    /// The outcomes of the tick after `from`, or else the starts, and the requirements that failed.
    fn outcomes(&mut self, from: Option<&Node>) -> Fallible<(Vec<Node>, Vec<Event<'r>>)> {
        let run = self.stepper.run;
        let narrator = &self.narrator;
        let node = |value: &dyn Fn(Slot) -> Value| Node {
            state: run.state_slots().map(value).collect(),
            figures: narrator.figures(value),
            cost: from.map_or(0.0, |from| {
                from.cost + run.cost.map_or(1.0, |cost| number(&value(cost.tick)))
            }),
        };
        let (nodes, refused) = self.stepper.options(from.is_none(), MOST_OPTIONS, node)?;
        if nodes.len() == MOST_OPTIONS {
            self.recording.omit(format!("only {MOST_OPTIONS} outcomes of a state are followed"));
        }
        Ok((nodes, refused))
    }

    /// Adds frames that show only the arrival times after `tick`, and gives whether there are more.
    fn flood(&mut self, tick: i64, board: &Board) -> bool {
        let ticks = self.outline.request.ticks;
        let followed = counted(tick, "tick");
        self.recording
            .omit(format!("the moves are followed for {followed}, then only what is reached"));
        let costs = self.recording.arrivals.iter().map(|(_, cost)| *cost);
        let latest = if self.recording.has_costs { 0 } else { costs.fold(0.0, f64::max) as i64 };
        let end = latest.max(tick + 1).max(ticks.first);
        let last = ticks.last.map_or(end, |last| last.min(end));
        let first = ticks.first.max(tick + 1);
        let waves = (0..=MOST_WAVES).map(|wave| {
            first
                + (last - first) / MOST_WAVES * wave
                + (last - first) % MOST_WAVES * wave / MOST_WAVES
        });
        for tick in waves.dedup() {
            self.keep(Frame { tick, spent: tick as f64, ..Frame::default() }, board);
        }
        last < end
    }
}
