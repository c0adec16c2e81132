//! Takes a simulation to its ending, whichever engine performs the ticks.
//!
//! Brent's method finds the cycle's length with one saved state: compare every new state with it,
//! and save again at doubling intervals. The cycle's start is the first time whose state equals the
//! one a length later, which bisection finds with two more, helped by a few milestones if states are
//! small. Memory does not grow with the run.
//!
//! Brent's method can be twice as late as the cycle. So a long run now and then looks a stretch of its
//! states up among the milestones, as in the method of Sedgewick, Szymanski and Yao.

use foldhash::HashMap;

use super::milestones::{Milestones, Snapshot};
use super::{Schedule, stop_for};
use crate::diagnostic::{Diagnostic, Fallible, counted};
use crate::ir::{Arithmetic, Ending, Program, Run, Slot, Type};
use crate::value::NEVER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The `stop when` of this index holds.
    Stop(usize),
    /// The tick failed, and has been undone.
    Stuck,
    /// The tick changed nothing, in a run with a `stop on stable`.
    Stable,
    /// The state, apart from the clock, is the watched one.
    Returned,
    /// This is the first state to repeat, and it was first seen at this time.
    Closed(i64),
    /// The time is the one that was asked for.
    Reached,
}

pub trait Ticker {
    /// A copy of the state, the tallies and the slots behind `was`.
    type Copy: Clone;

    fn copy(&self) -> Self::Copy;
    fn restore(&mut self, copy: &Self::Copy);
    fn have_same_state(&self, first: &Self::Copy, second: &Self::Copy) -> bool;
    fn integer(&self, slot: Slot) -> i64;
    fn set_integer(&mut self, slot: Slot, number: i64);

    /// Ticks until an event, or until the time is `until`.
    fn advance(&mut self, until: i64, watched: Option<&Self::Copy>) -> Fallible<Event>;

    /// Like `advance` with the present state watched, but it compares only the state's numbers and its
    /// groups' positions, and so copies no other collection. An engine may say at once that they have returned.
    fn advance_watching_numbers(&mut self, _until: i64) -> Fallible<Event> {
        Ok(Event::Returned)
    }

    /// The first number of ticks between two milestones, if a copy is so small that they are worth keeping.
    fn milestone_spacing(&self) -> Option<i64> {
        None
    }

    /// The words of a state that has milestones. Two states with the same words are the same.
    fn words_of<'c>(&self, _copy: &'c Self::Copy) -> &'c [i64] {
        unreachable!("an engine that keeps milestones gives their words")
    }

    /// The number of ticks after which `shortcut` is worth starting again for, if there is one.
    fn patience(&self) -> Option<i64> {
        None
    }

    /// Goes from time 0 to the first event in the engine's own way. `None` gives up, at any time.
    fn shortcut(&mut self, _until: i64) -> Fallible<Option<Event>> {
        Ok(None)
    }
}

struct Simulation<'s, T: Ticker> {
    program: &'s Program,
    run: &'s Run,
    schedule: Schedule,
    ticker: &'s mut T,
    /// The last tick that the run may perform.
    horizon: i64,
    milestones: Milestones<T::Copy>,
}

/// Goes on from time 0, at which `holds` is the first `stop when` that holds. Gives the index of the
/// stop that ends the run, and leaves the slots as that stop's result reads them.
pub fn simulate<T: Ticker>(
    program: &Program,
    run: &Run,
    schedule: Schedule,
    ticker: &mut T,
    holds: Option<usize>,
) -> Fallible<usize> {
    let bounds = schedule.deadline.map(|(tick, _)| tick).into_iter().chain(schedule.within);
    let horizon = bounds.min().unwrap_or(i64::MAX).max(0);
    let milestones = Milestones::new(ticker.milestone_spacing());
    let mut simulation = Simulation { program, run, schedule, ticker, horizon, milestones };
    let event = match holds {
        Some(stop) => Event::Stop(stop),
        None => simulation.first_event()?,
    };
    simulation.stop_after(event)
}

impl<T: Ticker> Simulation<'_, T> {
    fn time(&self) -> i64 {
        self.ticker.integer(self.run.time)
    }

    fn snapshot(&self) -> Snapshot<T::Copy> {
        Snapshot { time: self.time(), copy: self.ticker.copy() }
    }

    fn restore(&mut self, snapshot: &Snapshot<T::Copy>) {
        self.ticker.set_integer(self.run.time, snapshot.time);
        self.ticker.restore(&snapshot.copy);
    }

    /// The snapshot some ticks later, within a stretch that is known to have no event.
    fn later(&mut self, snapshot: &Snapshot<T::Copy>, ticks: i64) -> Fallible<Snapshot<T::Copy>> {
        let time = snapshot.time + ticks;
        let nearer =
            self.milestones.latest_by(time).filter(|own| own.time > snapshot.time).cloned();
        self.restore(nearer.as_ref().unwrap_or(snapshot));
        self.ticker.advance(time, None)?;
        Ok(self.snapshot())
    }

    /// Ticks until an event. `Returned` means that the phase is the saved one too.
    fn advance_watching(
        &mut self,
        saved: &Snapshot<T::Copy>,
        period: i64,
        until: i64,
    ) -> Fallible<Event> {
        loop {
            let pause = until.min(self.milestones.next_due());
            match self.ticker.advance(pause, Some(&saved.copy))? {
                Event::Reached if pause < until => self.milestones.add(self.snapshot()),
                Event::Returned if (self.time() - saved.time) % period != 0 => {}
                event => return Ok(event),
            }
        }
    }

    fn first_event(&mut self) -> Fallible<Event> {
        let Some(period) = self.schedule.period else {
            return self.ticker.advance(self.horizon, None);
        };
        let wants_cycle = self.run.stop_on(Ending::Cycle);
        let origin = self.snapshot();
        let mut patience = self.ticker.patience();
        let mut interval = 16_i64;
        // Until the numbers come back the state has not, and saving it would make the next tick copy it.
        loop {
            let until = self.time().saturating_add(interval).min(self.horizon);
            match self.ticker.advance_watching_numbers(until)? {
                Event::Reached if self.time() < self.horizon => {
                    interval = interval.saturating_mul(2)
                }
                Event::Reached if wants_cycle.is_some() => {
                    return self.cycle_before_horizon(&origin, period);
                }
                Event::Returned => break,
                event => return Ok(event),
            }
        }
        let mut saved = self.snapshot();
        // A look costs tens of ticks for each state of a spacing, so it waits until that is a small share.
        let mut next_look = self.milestones.spacing().saturating_pow(2);
        loop {
            if patience.take_if(|ticks| *ticks <= saved.time).is_some() {
                self.restore(&origin);
                match self.ticker.shortcut(self.horizon)? {
                    Some(event) => return Ok(event),
                    None => self.restore(&saved),
                }
            }
            let until = saved.time.saturating_add(interval).min(self.horizon);
            match self.advance_watching(&saved, period, until.min(next_look))? {
                Event::Reached if self.time() < until => {
                    if let Some(lap_start) = self.lap_from_milestone(period)? {
                        saved = lap_start;
                        break;
                    }
                    next_look = next_look.saturating_add(next_look / 4 + 1);
                }
                Event::Reached if self.time() < self.horizon => {
                    saved = self.snapshot();
                    interval = interval.saturating_mul(2);
                }
                Event::Reached if wants_cycle.is_some() => {
                    return self.cycle_before_horizon(&origin, period);
                }
                Event::Returned => break,
                event => return Ok(event),
            }
        }
        let length = self.time() - saved.time;
        match wants_cycle {
            None if self.schedule.deadline.is_some() || self.schedule.within.is_some() => {
                self.skip_to_horizon(&saved)
            }
            Some(stop) if self.time() < self.horizon && !self.run.reads_cycle_start(stop) => {
                Ok(Event::Closed(saved.time))
            }
            _ => self.close_cycle(&origin, length, saved.time),
        }
    }

    /// If the last milestone is on a cycle, gives a milestone from which a lap has just closed. If not, the
    /// run stays where it was. One spacing of states meets each earlier lap at a milestone, and the nearest
    /// of those gives the length.
    fn lap_from_milestone(&mut self, period: i64) -> Fallible<Option<Snapshot<T::Copy>>> {
        let present = self.snapshot();
        let milestones = self.milestones.all();
        let Some(last) = milestones.last() else { return Ok(None) };
        let latest: HashMap<_, _> = milestones
            .iter()
            .map(|own| ((self.ticker.words_of(&own.copy), own.time % period), own))
            .collect();
        self.ticker.set_integer(self.run.time, last.time);
        self.ticker.restore(&last.copy);
        let mut shortest: Option<[Snapshot<T::Copy>; 2]> = None;
        for time in (1..=self.milestones.spacing()).map(|ticks| last.time + ticks) {
            if time >= self.horizon || self.ticker.advance(time, None)? != Event::Reached {
                shortest = None;
                break;
            }
            let copy = self.ticker.copy();
            let Some(start) = latest.get(&(self.ticker.words_of(&copy), time % period)) else {
                continue;
            };
            if shortest.as_ref().is_none_or(|[from, to]| time - start.time < to.time - from.time) {
                shortest = Some([(*start).clone(), Snapshot { time, copy }]);
            }
        }
        self.restore(shortest.as_ref().map_or(&present, |[_, end]| end));
        Ok(shortest.map(|[start, _]| start))
    }

    /// Brent's method is late, so a run that reached its last tick may have closed a cycle before.
    fn cycle_before_horizon(&mut self, origin: &Snapshot<T::Copy>, period: i64) -> Fallible<Event> {
        let last = self.snapshot();
        self.restore(origin);
        let starts_there = last.time > 0
            && self.ticker.have_same_state(&origin.copy, &last.copy)
            && last.time % period == 0;
        if !starts_there && self.advance_watching(&last, period, last.time - 1)? != Event::Returned
        {
            self.restore(&last);
            return Ok(Event::Reached);
        }
        let on_cycle = self.snapshot();
        self.advance_watching(&on_cycle, period, last.time)?;
        self.close_cycle(origin, self.time() - on_cycle.time, on_cycle.time)
    }

    /// Goes to the first state that repeats, given a time that is on the cycle.
    fn close_cycle(
        &mut self,
        origin: &Snapshot<T::Copy>,
        length: i64,
        mut on_cycle: i64,
    ) -> Fallible<Event> {
        let mut early = origin.clone();
        let mut late = self.later(origin, length)?;
        while !self.ticker.have_same_state(&early.copy, &late.copy) {
            let ticks = ((on_cycle - early.time) / 2).max(1);
            let next_early = self.later(&early, ticks)?;
            let next_late = self.later(&late, ticks)?;
            if ticks > 1 && self.ticker.have_same_state(&next_early.copy, &next_late.copy) {
                on_cycle = next_early.time;
            } else {
                early = next_early;
                late = next_late;
            }
        }
        self.restore(&late);
        Ok(Event::Closed(early.time))
    }

    /// Skips whole laps of the cycle that began at `lap_start` and has just closed.
    fn skip_to_horizon(&mut self, lap_start: &Snapshot<T::Copy>) -> Fallible<Event> {
        // A set gains nothing on a later lap, and an integer gains the same. The rest need every tick.
        let type_of = |slot: &Slot| &self.program.slots[*slot].ty;
        let tallies = &self.run.tallies;
        if tallies
            .iter()
            .all(|slot| matches!(type_of(slot), Type::Int | Type::Set(_) | Type::Map(..)))
        {
            let counters: Vec<Slot> =
                tallies.iter().filter(|slot| *type_of(slot) == Type::Int).copied().collect();
            let lap_end = self.snapshot();
            self.restore(lap_start);
            let before: Vec<i64> = counters.iter().map(|slot| self.ticker.integer(*slot)).collect();
            self.restore(&lap_end);
            let length = lap_end.time - lap_start.time;
            // A total can overflow in the middle of a lap and come back. If a skipped lap does, so does the last.
            let performed = i64::from(!counters.is_empty());
            let laps = ((self.horizon - lap_end.time) / length - performed).max(0);
            for (slot, before) in counters.into_iter().zip(before) {
                let total = self.after_laps(before, self.ticker.integer(slot), laps)?;
                self.ticker.set_integer(slot, total);
            }
            self.ticker.set_integer(self.run.time, lap_end.time + laps * length);
        }
        self.ticker.advance(self.horizon, None)
    }

    /// What a tally that went from `before` to `now` in one lap is after some more.
    fn after_laps(&self, before: i64, now: i64, laps: i64) -> Fallible<i64> {
        let knows_never = self.program.uses_never;
        if knows_never && now.unsigned_abs() == NEVER as u64 {
            return Ok(now);
        }
        let add =
            if knows_never { Arithmetic::on_extended_integers } else { Arithmetic::on_integers };
        Arithmetic::Subtract
            .on_integers(now, before)
            .and_then(|lap| Arithmetic::Multiply.on_integers(lap, laps))
            .and_then(|gained| add(Arithmetic::Add, now, gained))
            // With no place of its own, the error names no tick.
            .map_err(|_| Diagnostic::run("a tally does not fit in a 64-bit integer"))
    }

    fn stop_after(&mut self, event: Event) -> Fallible<usize> {
        let run = self.run;
        let time = self.time();
        let due = self.schedule.deadline.filter(|(tick, _)| *tick == time).map(|(_, stop)| stop);
        match (event, due) {
            (Event::Stop(stop), _) => Ok(due.map_or(stop, |due| due.min(stop))),
            (Event::Stuck, _) => {
                stop_for(run, Ending::Stuck, || "is stuck, because its tick failed".to_owned())
            }
            (_, Some(due)) => Ok(due),
            (Event::Stable, _) => stop_for(run, Ending::Stable, String::new),
            (Event::Closed(start), _) => {
                self.ticker.set_integer(run.cycle_start, start);
                self.ticker.set_integer(run.cycle_length, time - start);
                stop_for(run, Ending::Cycle, || {
                    format!("enters a cycle of {} at tick {start}", counted(time - start, "tick"))
                })
            }
            (Event::Reached | Event::Returned, _) => stop_for(run, Ending::Exhausted, || {
                "is exhausted, having reached its `within`".to_owned()
            }),
        }
    }
}
