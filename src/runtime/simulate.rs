//! Gives the cycle finder a simulation whose ticks compiled code performs.

use std::sync::Arc;

use itertools::Itertools;

use super::code::{Code, Unit};
use super::context::{Context, Row};
use super::frame::{Exit, Watched};
use super::heap::Heap;
use super::kernels::{self, Leap, Leaps, SharedPaths};
use super::objects::{Grid, Object, Scalar, equal, release_all, retain_all};
use super::ptr::Ptr;
use super::tuning::Tuner;
use crate::diagnostic::Fallible;
use crate::drivers::Schedule;
use crate::drivers::cycles::{self, Event, Ticker};
use crate::engine::Technique;
use crate::ir::{Run, RunId, Slot, Trigger};
use crate::lir::Word;

/// About this many ticks take as long as one state of a search.
const TICKS_PER_STATE: usize = 4;

/// A pause this often costs a few hundredths of the cheapest ticks.
const MILESTONE_SPACING: usize = 2048;

/// How many ticks a small simulation tries where it is called, unless its driver asks for more or fewer.
pub const FIRST_TICKS: Word = 16;

/// Beyond this many ticks, the driver's own time is a small share of a call's.
pub const MOST_FIRST_TICKS: Word = 512;

/// What a simulation keeps between its calls.
#[derive(Default)]
pub struct Memory {
    /// The words of the state and then of the other slots that a tick changes, and how many are the
    /// state's.
    scalars: Option<(Vec<Scalar>, usize)>,
    ticks: Option<Tuner>,
    leap: Option<Arc<Code>>,
    leaps: Leaps,
    paths: SharedPaths,
}

impl Memory {
    pub fn end_case(&mut self) {
        self.leaps.clear();
        self.paths.end_case();
    }
}

/// Goes on from time 0. `holds` is the index of the `stop when` that holds then, or -1. Gives one
/// more than the index of the stop that ends the run.
pub extern "C" fn simulate(cx: Ptr<Context>, id: Word, holds: Word) -> Word {
    let before = cx.begin_call();
    let stop = cx
        .explain(id as RunId)
        .and_then(|()| finish(&cx, id as RunId, usize::try_from(holds).ok()));
    if let Some(before) = before {
        cx.note_call(id as RunId, before, |_| {});
    }
    cx.outcome(stop.map(|stop| stop as Word + 1))
}

fn finish(cx: &Context, id: RunId, holds: Option<usize>) -> Fallible<usize> {
    let run = &cx.program.runs[id];
    let Memory { scalars, ticks, leap, leaps, paths } = &mut cx.runs[id].borrow_mut().simulation;
    let (scalars, state_width) = scalars.get_or_insert_with(|| {
        let of = |slot: Slot| cx.layout.slots[slot].scalars.iter().copied();
        (
            run.state_slots().chain(run.carried_slots()).flat_map(of).collect(),
            run.state_slots().flat_map(of).count(),
        )
    });
    let ticks = match ticks {
        Some(ticks) => ticks,
        None => ticks.insert(Tuner::new(cx, Unit::Ticks(id))?),
    };
    ticks.begin(cx);
    let schedule = cx.schedule(id);
    let mut ticker =
        Compiled { cx, id, run, schedule, scalars, state_width: *state_width, ticks, leap, leaps };
    let may_share =
        cx.settings.uses_kernels && cx.analysis.plan(cx.program, id).shared_paths.is_ok();
    let shared = if may_share && holds.is_none() { paths.follow(&mut ticker)? } else { None };
    let stop = match shared {
        Some(stop) => stop,
        None => cycles::simulate(cx.program, run, schedule, &mut ticker, holds)?,
    };
    let time = cx.integer(run.time);
    if may_share {
        paths.earn(time);
    }
    // The next call is likely to be about as long. Ticks that it tries in vain are lost.
    let most = if may_share { paths.most_first_ticks(&ticker) } else { MOST_FIRST_TICKS };
    let is_short = time <= most && matches!(run.stops[stop].trigger, Trigger::When(_));
    let more = &mut cx.run_registers(id).more_first_ticks;
    *more = match shared {
        _ if is_short => most.min(time + time / 2),
        Some(_) => -FIRST_TICKS,
        None => (*more).max(0) / 2,
    };
    Ok(stop)
}

/// Words whose objects it holds.
pub struct Saved<'s> {
    heap: &'s Heap,
    scalars: &'s [Scalar],
    words: Row,
}

impl Clone for Saved<'_> {
    fn clone(&self) -> Self {
        retain_all(self.scalars, &self.words);
        Self { words: self.words.clone(), ..*self }
    }
}

impl Drop for Saved<'_> {
    fn drop(&mut self) {
        release_all(self.heap, self.scalars, &self.words);
    }
}

pub struct Compiled<'s> {
    pub(super) cx: &'s Context<'s>,
    pub(super) id: RunId,
    pub(super) run: &'s Run,
    pub(super) schedule: Schedule,
    scalars: &'s [Scalar],
    state_width: usize,
    ticks: &'s mut Tuner,
    leap: &'s mut Option<Arc<Code>>,
    leaps: &'s mut Leaps,
}

impl Compiled<'_> {
    /// The frame takes over the words' objects.
    pub(super) fn assign(&self, slots: impl Iterator<Item = Slot>, mut words: &[Word]) {
        for slot in slots {
            let width = self.cx.layout.slots[slot].scalars.len();
            self.cx.assign(slot, words.split_off(..width).expect("each slot has its words"));
        }
    }

    fn tick_until(&self, code: &Code, until: i64) -> Fallible<Event> {
        let from = self.cx.integer(self.run.time);
        let mut registers = self.cx.run_registers(self.id);
        registers.until = until;
        let exit = self.cx.call(code);
        self.cx.count((self.cx.integer(self.run.time) - from) as usize, 0);
        Ok(match exit? {
            Exit::Stopped => Event::Stop(registers.detail[0] as usize),
            Exit::Stuck => Event::Stuck,
            Exit::Stable => Event::Stable,
            Exit::Returned => Event::Returned,
            _ => Event::Reached,
        })
    }

    /// Performs the tick of this time, and watches no state.
    pub(super) fn tick_once(&self, time: i64) -> Fallible<Event> {
        self.cx.watch.check()?;
        self.cx.run_registers(self.id).watches = Watched::Nothing as Word;
        self.tick_until(self.ticks.code(), time)
    }

    /// How many ticks without a loop take as long as the next one may.
    fn weight_of_tick(&self) -> usize {
        let looped = &self.cx.analysis.plan(self.cx.program, self.id).looped;
        let in_frame = looped.iter().filter(|slot| self.cx.layout.slots[**slot].offset != 0);
        1 + in_frame.filter_map(|slot| self.cx.object(*slot)).map(Object::items).sum::<usize>()
    }

    /// Each stretch begins its censuses again, so it must be long enough to pay for that.
    fn longest_stretch(&self) -> usize {
        let censuses = &self.cx.analysis.plan(self.cx.program, self.id).censuses;
        let grids = censuses.iter().filter_map(|census| self.cx.object(census.grid));
        let cells = grids.map(|grid| grid.downcast::<Grid>().grid().cells.len());
        cells.fold(self.cx.settings.thresholds.stretch, usize::max)
    }

    fn tick_in_stretches(&mut self, until: i64) -> Fallible<Event> {
        let cx = self.cx;
        loop {
            cx.watch.check()?;
            let from = cx.integer(self.run.time);
            let weight = self.weight_of_tick();
            let before_hot = self.ticks.work_before_hot().saturating_mul(TICKS_PER_STATE) / weight;
            let stretch = self.longest_stretch().min(before_hot.saturating_add(1));
            let pause = until.min(from.saturating_add(stretch as i64));
            let event = self.tick_until(self.ticks.code(), pause)?;
            let ticks = (cx.integer(self.run.time) - from) as usize;
            self.ticks.add_work(cx, ticks.saturating_mul(weight).div_ceil(TICKS_PER_STATE))?;
            if event != Event::Reached || pause == until {
                return Ok(event);
            }
        }
    }

    fn follow_leaps(&mut self, parameter: Slot) -> Fallible<Option<Event>> {
        let cx = self.cx;
        let code = match &self.leap {
            Some(code) => Arc::clone(code),
            None => Arc::clone(self.leap.insert(cx.compiler.code(&Unit::Leap(self.id))?)),
        };
        cx.watch.note(Technique::Leaps);
        let state = || self.run.state_slots().flat_map(|slot| cx.words(slot));
        let position: Row = cx.words(parameter).collect();
        let mut leaps = std::mem::take(self.leaps);
        let ending =
            leaps.follow(&state().collect::<Row>(), [position[0], position[1]], |words, time| {
                self.assign(self.run.state_slots(), words);
                cx.set_integer(self.run.time, time);
                let event = self.tick_until(&code, time + kernels::LONGEST_LEAP)?;
                words.iter_mut().zip(state()).for_each(|(word, new)| *word = new);
                let ticks = cx.integer(self.run.time) - time;
                Ok(Leap { event, ticks, probed: cx.run_registers(self.id).probed })
            });
        let event = ending?.map(|(event, words, time)| {
            self.assign(self.run.state_slots(), words);
            cx.set_integer(self.run.time, time);
            event
        });
        *self.leaps = leaps;
        Ok(event)
    }

    fn what_if(&self) -> Option<Slot> {
        let plan = self.cx.analysis.plan(self.cx.program, self.id);
        plan.what_if.ok().filter(|_| self.schedule.period == Some(1) && self.leaps.is_worthwhile())
    }
}

impl<'s> Ticker for Compiled<'s> {
    type Copy = Saved<'s>;

    fn copy(&self) -> Saved<'s> {
        let slots = self.run.state_slots().chain(self.run.carried_slots());
        let mut words = Row::new();
        slots.for_each(|slot| words.extend(self.cx.words(slot)));
        retain_all(self.scalars, &words);
        Saved { heap: &self.cx.heap, scalars: self.scalars, words }
    }

    fn restore(&mut self, copy: &Saved) {
        retain_all(self.scalars, &copy.words);
        self.assign(self.run.state_slots().chain(self.run.carried_slots()), &copy.words);
    }

    fn have_same_state(&self, first: &Saved, second: &Saved) -> bool {
        equal(
            &self.cx.heap,
            self.scalars,
            &first.words[..self.state_width],
            &second.words[..self.state_width],
        )
    }

    fn integer(&self, slot: Slot) -> i64 {
        self.cx.integer(slot)
    }

    fn set_integer(&mut self, slot: Slot, number: i64) {
        self.cx.set_integer(slot, number);
    }

    fn advance(&mut self, until: i64, watched: Option<&Saved>) -> Fallible<Event> {
        let cx = self.cx;
        cx.run_registers(self.id).watches =
            if watched.is_some() { Watched::State } else { Watched::Nothing } as Word;
        if let Some(watched) = watched {
            cx.write(cx.layout.runs[self.id].state, &watched.words[..self.state_width]);
        }
        self.tick_in_stretches(until)
    }

    fn advance_watching_numbers(&mut self, until: i64) -> Fallible<Event> {
        let cx = self.cx;
        let run = self.run;
        let is_object = |scalar: &Scalar| matches!(scalar, Scalar::Object(_));
        let has_objects = |slot: &Slot| cx.layout.slots[*slot].scalars.iter().any(is_object);
        let is_watched = |slot: Slot| !has_objects(&slot) || run.has_agent_at(slot);
        if run.state_slots().map(is_watched).all_equal() || self.patience().is_some() {
            return Ok(Event::Returned);
        }
        let words: Row = run.state_slots().flat_map(|slot| cx.words(slot)).collect();
        cx.write(cx.layout.runs[self.id].state, &words);
        let lists = run.state_slots().filter(|slot| has_objects(slot) && is_watched(*slot));
        let lists: Vec<Object> = lists.filter_map(|slot| Some(cx.object(slot)?.retain())).collect();
        cx.run_registers(self.id).watches = Watched::Numbers as Word;
        let event = self.tick_in_stretches(until);
        lists.into_iter().for_each(|list| list.release(&cx.heap));
        event
    }

    fn milestone_spacing(&self) -> Option<i64> {
        let is_flat = !self.scalars.iter().any(|scalar| matches!(scalar, Scalar::Object(_)));
        is_flat.then_some(self.cx.settings.thresholds.stretch.min(MILESTONE_SPACING) as i64)
    }

    fn words_of<'c>(&self, copy: &'c Saved) -> &'c [Word] {
        &copy.words[..self.state_width]
    }

    fn patience(&self) -> Option<i64> {
        let plan = self.cx.analysis.plan(self.cx.program, self.id);
        match self.what_if() {
            _ if !self.cx.settings.uses_kernels => None,
            Some(_) => Some(0),
            None => plan.orbits.is_ok().then_some(self.cx.settings.thresholds.long_run),
        }
    }

    fn shortcut(&mut self, until: i64) -> Fallible<Option<Event>> {
        let plan = self.cx.analysis.plan(self.cx.program, self.id);
        match (self.what_if(), &plan.orbits) {
            (Some(parameter), _) => self.follow_leaps(parameter),
            (None, Ok(orbits)) => kernels::first_meeting(self, orbits, until),
            (None, Err(_)) => Ok(None),
        }
    }
}
