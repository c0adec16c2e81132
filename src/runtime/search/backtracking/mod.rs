//! Backtracking: a search that tries one path at a time in a single state, which it edits and undoes.
//!
//! It keeps no states, so it is quick only while paths seldom meet. It gives way to the methods that
//! keep them if a sample shows that they often do, if a path is very long or large, or at an error.

mod meetings;
mod walk;

use std::cell::RefCell;

use super::surveys::layout_of_survey;
use super::{Attempted, Call, Interruption, RecordTag, records};
use crate::analysis::kernels::{has_long_ticks, seeks_nearest};
use crate::diagnostic::Fallible;
use crate::drivers::search::exhausted;
use crate::engine::Technique;
use crate::ir::{Question, Tick};
use crate::limits::with_small_values;
use crate::lir::Word;
use crate::runtime::code::Unit;
use crate::runtime::context::Row;
use crate::runtime::frame::Exit;
use crate::runtime::objects::Table;
use crate::runtime::ptr::address_of;
use crate::runtime::tuning::Tuner;
pub use walk::{CAREFUL_LEVELS, Step, arrive, descend};
use walk::{Setback, Walk};

/// Beyond the nearest stop, a value may grow without bound. Past this size the search gives way.
const MOST_ITEMS: usize = 1 << 16;

#[derive(Default)]
pub struct Memory {
    walk: RefCell<Walk>,
    tuner: Option<Tuner>,
    /// Set by an error, which leaves objects behind, or by an answer that it cannot give.
    is_given_up: bool,
    /// Set while a call is left to the other methods.
    pub is_passed_over: bool,
    /// A search for the nearest stop may visit states that lie beyond it. This many such visits have
    /// been paid for by the useful work of earlier calls.
    credit: usize,
    /// How often it has given way. Each time doubles the credit that the next attempt needs.
    setbacks: u32,
}

impl Memory {
    /// Counts states that another method has expanded.
    pub fn earn(&mut self, states: usize) {
        self.credit = self.credit.saturating_add(states);
    }
}

impl Call<'_> {
    /// The index of the stop, or `None` if this call is left to the other methods.
    pub(super) fn backtrack(&mut self, memory: &mut Memory) -> Attempted<Option<usize>> {
        let cx = self.cx;
        let seeks_nearest = seeks_nearest(self.run);
        let least_credit = cx.settings.thresholds.least_credit << memory.setbacks.min(16);
        if memory.is_given_up
            || memory.is_passed_over
            || (seeks_nearest || memory.setbacks > 0) && memory.credit < least_credit
            || self.modulus().is_some_and(|modulus| modulus < 1)
        {
            return Ok(None);
        }
        self.list_starts()?;
        let marks: Row = cx.trails().map(|trail| trail.len).collect();
        let allowed = if seeks_nearest { memory.credit } else { usize::MAX };
        let mut ended = Ok(None);
        let most_items = if seeks_nearest { MOST_ITEMS } else { usize::MAX };
        if with_small_values(most_items, || ended = self.try_starts(memory, allowed)).is_none() {
            ended = ended.map(|_| Some(Setback::Unsuited));
        }
        let walk = memory.walk.get_mut();
        let (visits, useful) = (walk.visits(), walk.useful_visits());
        if let (Some(tuner), Ok(_)) = (&mut memory.tuner, &ended) {
            tuner.add_work(cx, visits)?;
        }
        match ended {
            Ok(None) if let Some(stop) = self.conclude(walk)? => {
                memory.credit = memory.credit.saturating_add(2 * useful).saturating_sub(visits);
                cx.watch.note(Technique::Backtracking);
                return Ok(Some(stop));
            }
            Ok(Some(Setback::Spent)) if visits < allowed => {}
            Ok(Some(_)) => {
                walk.meetings.start_afresh();
                memory.is_passed_over = true;
                memory.credit = 0;
                memory.setbacks += 1;
            }
            Ok(None) => memory.is_given_up = true,
            Err(fault) if cx.needs_wide_cells.get() => return Err(fault.into()),
            // Breadth first, another error or a stop might come before this one.
            Err(_) => {
                cx.watch.check()?;
                cx.has_ignored_error.set(true);
                memory.is_given_up = true;
            }
        }
        cx.trails().zip(marks).for_each(|(mut trail, mark)| trail.commit(&cx.heap, mark as usize));
        cx.set_integer(self.run.time, 0);
        Err(Interruption::Restart)
    }

    fn modulus(&self) -> Option<Word> {
        let Question::Total { sum, .. } = self.run.question else { return None };
        sum.modulus.map(|slot| self.cx.integer(slot))
    }

    /// Tries every path from the starts, which must be in the records.
    fn try_starts(&mut self, memory: &mut Memory, allowed: usize) -> Fallible<Option<Setback>> {
        let (cx, run) = (self.cx, self.run);
        let deadline = self.schedule.deadline.map(|(tick, _)| tick);
        self.registers.path.last_time = deadline.or(self.schedule.within).unwrap_or(Word::MAX);
        self.registers.path.walk = address_of(&memory.walk);
        for survey in &run.surveys {
            cx.assign(survey.slot, &[Table::new(&cx.heap, layout_of_survey(cx, survey)).word()]);
        }
        let tuner = match &mut memory.tuner {
            Some(tuner) => tuner,
            none => {
                memory.walk.get_mut().meetings.has_long_ticks = has_long_ticks(run);
                none.insert(Tuner::new(cx, Unit::Backtrack(self.id))?)
            }
        };
        tuner.begin(cx);
        tuner.add_work(cx, 0)?;
        // Calls that are open cannot change their code, so a long search starts again once it is hot.
        let allowed = allowed.min(tuner.work_before_hot().max(cx.settings.thresholds.hot));
        memory.walk.borrow_mut().begin(cx, self.id, tuner.code(), allowed);
        let width = self.keys.width();
        for start in records::written(self.registers).chunks_exact(self.record_width()) {
            let tag = RecordTag(start[width]);
            let label = |label: Tick| start[start.len() - run.labels.len() + label as usize];
            let is_total = matches!(run.question, Question::Total { .. });
            let mut walk = memory.walk.borrow_mut();
            walk.choose_start(self.registers, tag.choice());
            if let Some(stop) = tag.stop() {
                let worth = if is_total { label(Tick::Payoff) } else { 0 };
                walk.arrive(cx, stop as usize, 0, worth);
            } else if deadline == Some(0) {
                walk.arrive(cx, 0, 0, label(Tick::Last));
            } else {
                drop(walk);
                self.load(&start[..width]);
                cx.set_integer(run.time, 0);
                if cx.call(tuner.code())? == Exit::Declined {
                    return Ok(Some(memory.walk.borrow_mut().give_way(cx)));
                }
            }
        }
        memory.walk.borrow_mut().end(cx);
        Ok(None)
    }

    /// The index of the stop, with the slots as its result reads them. `None` if a sum does not fit.
    fn conclude(&mut self, walk: &Walk) -> Fallible<Option<usize>> {
        let (cx, run) = (self.cx, self.run);
        if let Question::Total { sum, .. } = run.question {
            let Some(total) = walk.total(self.modulus()) else { return Ok(None) };
            cx.set_integer(sum.answer, total);
            return Ok(Some(run.stop_of_sum()));
        }
        let Some(best) = walk.best() else {
            // Without that stop, the error's note names the last time.
            return Ok(exhausted(run).ok());
        };
        if let Some(cost) = run.cost {
            cx.set_integer(cost.total, best.gain);
        }
        if run.reads_path(best.stop) {
            self.follow(&best.choices)?;
        }
        cx.set_integer(run.time, best.choices.len() as Word - 1);
        Ok(Some(best.stop))
    }
}
