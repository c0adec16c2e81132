//! The path that backtracking is on, the best that it has found, and the routines that its code calls.

use std::cell::RefCell;
use std::mem::offset_of;

use super::meetings::Meetings;
use crate::ir::{Question, Run, RunId};
use crate::lir::Word;
use crate::runtime::code::Code;
use crate::runtime::context::Context;
use crate::runtime::frame::{Exit, FrameLayout, RunRegisters, WORD};
use crate::runtime::ptr::{Ptr, address_of, bytes};
use crate::runtime::trail::Edit;

/// At the times that are multiples of this, the code has the stack and the path's length checked.
pub const CAREFUL_LEVELS: Word = 32;
const LONGEST_PATH: usize = 1 << 11;
const MOST_HELD_WORDS: usize = 1 << 22;

/// One state of the path. The state's words follow it. The first is a root, whose outcomes are the starts.
#[repr(C)]
pub struct Step {
    /// The outcome by which the path leaves it.
    pub choice: Word,
    /// How many states have been visited at its time.
    pub visits: Word,
    /// The cost of the path up to it.
    pub gain: Word,
    /// The sum of the lengths of the state's trails.
    pub edits: Word,
}

impl Step {
    /// The words from one step of the run to the next.
    pub fn stride(layout: &FrameLayout, run: &Run) -> usize {
        let state = run.state_slots().map(|slot| layout.slots[slot].scalars.len());
        size_of::<Self>() / WORD + state.sum::<usize>()
    }
}

/// Why the code has been told to give up.
#[derive(Clone, Copy)]
pub enum Setback {
    /// It has made the visits that it was allowed.
    Spent,
    /// Paths meet often, one is too long or too large, or its cost does not fit.
    Unsuited,
}

#[derive(Default)]
pub struct Best {
    pub stop: usize,
    pub gain: Word,
    /// Empty until a path has come to a stop.
    pub choices: Vec<u32>,
}

#[derive(Default)]
pub struct Walk {
    run: RunId,
    /// The address of the code.
    entry: usize,
    steps: Vec<Word>,
    /// The words of each step.
    stride: usize,
    best: Best,
    /// The sums of the paths' values, and of their sizes.
    sum: i128,
    magnitude: u128,
    visits: usize,
    allowed: usize,
    /// The visits from the last sample to the next.
    gap: usize,
    /// The latest time at which the path has been weighed.
    weighed: Word,
    pub(super) meetings: Meetings,
    setback: Option<Setback>,
}

impl Walk {
    pub fn begin(&mut self, cx: &Context, id: RunId, code: &Code, allowed: usize) {
        self.stride = Step::stride(cx.layout, &cx.program.runs[id]);
        self.steps.resize(self.stride * (LONGEST_PATH + CAREFUL_LEVELS as usize), 0);
        let used = 1 + self.visits_by_time().count();
        self.steps[..self.stride * used].fill(0);
        // No state has so few edits, so a look back along the path ends here.
        self.steps[offset_of!(Step, edits) / WORD] = -1;
        self.best.choices.clear();
        self.weighed = 0;
        self.meetings.forget_states();
        (self.run, self.entry, self.allowed) = (id, code.entry, allowed);
        (self.sum, self.magnitude, self.visits, self.setback) = (0, 0, 0, None);
        self.gap = self.meetings.next_gap();
        let path = &mut cx.run_registers(id).path;
        (path.countdown, path.best_gain) = (self.gap as Word, Word::MIN);
    }

    pub fn choose_start(&mut self, mut registers: Ptr<RunRegisters>, choice: u32) {
        self.steps[offset_of!(Step, choice) / WORD] = choice.into();
        registers.path.step = address_of(self.steps.as_mut_ptr()) + bytes(self.stride);
    }

    pub fn end(&mut self, cx: &Context) {
        self.count(cx, self.gap - cx.run_registers(self.run).path.countdown as usize);
    }

    /// Ends a walk that the code has left. Unless it was told to, a cost has overflowed.
    pub fn give_way(&mut self, cx: &Context) -> Setback {
        self.end(cx);
        self.setback.unwrap_or(Setback::Unsuited)
    }

    fn count(&mut self, cx: &Context, visits: usize) {
        self.visits += visits;
        self.meetings.count(visits, self.visits);
        cx.count(0, visits);
    }

    fn column(&self, offset: usize) -> impl Iterator<Item = Word> {
        self.steps.iter().skip(offset / WORD).step_by(self.stride).copied()
    }

    fn visits_by_time(&self) -> impl Iterator<Item = Word> {
        self.column(offset_of!(Step, visits)).skip(1).take_while(|visits| *visits != 0)
    }

    pub fn visits(&self) -> usize {
        self.visits
    }

    /// The visits to states that are earlier than the best path's stop.
    pub fn useful_visits(&self) -> usize {
        let times = self.best().map_or(usize::MAX, |best| best.choices.len() - 1);
        self.visits_by_time().take(times).sum::<Word>() as usize
    }

    pub fn best(&self) -> Option<&Best> {
        Some(&self.best).filter(|best| !best.choices.is_empty())
    }

    /// `None` if adding the values in some order could overflow.
    pub fn total(&self, modulus: Option<Word>) -> Option<Word> {
        match modulus {
            Some(modulus) => Some(self.sum.rem_euclid(modulus.into()) as Word),
            None => Word::try_from(self.magnitude).ok().map(|_| self.sum as Word),
        }
    }

    /// The path has come to a stop at this time. `worth` is its value in a `total`, and else its cost.
    #[inline]
    pub fn arrive(&mut self, cx: &Context, stop: usize, time: Word, worth: Word) {
        let mut registers = cx.run_registers(self.run);
        let length = time as usize + 1;
        match cx.program.runs[self.run].question {
            Question::Total { .. } => {
                self.sum += i128::from(worth);
                self.magnitude += u128::from(worth.unsigned_abs());
                return;
            }
            Question::Cheapest => registers.path.last_time = registers.path.last_time.min(time - 1),
            _ => {}
        }
        // Of equal paths the shortest wins, and of those the first.
        let is_better = |best: &Best| (worth, best.choices.len()) > (best.gain, length);
        if self.best().is_none_or(is_better) {
            let mut choices = std::mem::take(&mut self.best.choices);
            choices.clear();
            choices
                .extend(self.column(offset_of!(Step, choice)).take(length).map(|own| own as u32));
            registers.path.best_gain = worth;
            self.best = Best { stop, gain: worth, choices };
        }
    }

    /// Looks at the state in the frame, which is about to be visited.
    fn inspect(&mut self, cx: &Context) -> Option<Setback> {
        let run = &cx.program.runs[self.run];
        let mut registers = cx.run_registers(self.run);
        if registers.path.countdown == 0 {
            self.count(cx, self.gap);
            self.meetings.sample(cx, run, self.gap);
            self.gap = self.meetings.next_gap();
            registers.path.countdown = self.gap as Word;
        }
        let time = cx.integer(run.time);
        let replaced = if time > self.weighed { replaced_items(cx) } else { 0 };
        let held = replaced + cx.trails().map(|trail| trail.words()).sum::<usize>();
        let is_too_long = time >= LONGEST_PATH as Word || held > MOST_HELD_WORDS;
        self.weighed = self.weighed.max(time);
        if is_too_long || self.meetings.are_frequent(cx.settings.thresholds.meetings_per_visit) {
            return Some(Setback::Unsuited);
        }
        (self.visits >= self.allowed).then_some(Setback::Spent)
    }
}

/// About how many words the trails hold in the objects that the path's ticks have replaced.
fn replaced_items(cx: &Context) -> usize {
    let items = |edit: &Edit| if let Edit::Exchanged(old, _) = edit { old.items() } else { 0 };
    cx.trails().map(|trail| trail.edits().iter().map(items).sum::<usize>()).sum()
}

/// See `Walk::arrive`.
pub extern "C" fn arrive(
    cx: Ptr<Context>,
    walk: Ptr<RefCell<Walk>>,
    stop: Word,
    time: Word,
    worth: Word,
) -> Word {
    walk.borrow_mut().arrive(&cx, stop as usize, time, worth);
    0
}

/// Tries the paths from the state in the frame, unless it is time to give up. Gives the code's `Exit`.
pub extern "C" fn descend(cx: Ptr<Context>, walk: Ptr<RefCell<Walk>>) -> Word {
    let entry = {
        let mut walk = walk.borrow_mut();
        walk.setback = walk.inspect(&cx);
        if walk.setback.is_some() {
            return Exit::Declined as Word;
        }
        walk.entry
    };
    // SAFETY: the driver keeps the code until its first call is over.
    stacker::maybe_grow(4 << 20, crate::limits::STACK_BYTES, || unsafe { cx.enter_at(entry) })
}
