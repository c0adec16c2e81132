//! When two parts of a simulation ignore each other, each goes round an orbit of its own.
//!
//! Their joint cycle can be as long as the product of the two periods, but recording the orbits
//! costs only the longer one. If one part shows a value at times `a` modulo its period and the other
//! at times `b` modulo its own, the Chinese remainder theorem gives the times when both do.

use std::ops::Range;

use num_integer::Integer;

use crate::analysis::kernels::Orbits;
use crate::diagnostic::Fallible;
use crate::drivers::cycles::Event;
use crate::engine::{Technique, Watch};
use crate::ir::Ending;
use crate::lir::Word;
use crate::runtime::code::Unit;
use crate::runtime::objects::{hash_numbers, same_words};
use crate::runtime::search::Interner;
use crate::runtime::simulate::Compiled;

/// A part with a longer orbit is left to Brent's method, which needs no memory.
const LONGEST_ORBIT: i64 = 1 << 21;

/// Only one state in this many is looked for again, so that their table stays in the cache.
const SPACING: usize = 32;

/// An orbit starts with room for this many words, which cost nothing until they are used.
const FIRST_ROOM: usize = 1 << 19;

#[derive(Default)]
struct Orbit {
    /// At each time: the part's slots and the phase, and then the value on its side of the stop's comparison.
    rows: Vec<Word>,
    state_width: usize,
    shown_width: usize,
    /// The states at the multiples of `SPACING`.
    watched: Interner,
    /// The times of its first loop, once they are known.
    lap: Option<Range<i64>>,
}

impl Orbit {
    /// The state and the shown value at a time that has been recorded.
    #[inline]
    fn row(&self, time: usize) -> (&[Word], &[Word]) {
        let width = self.state_width + self.shown_width;
        self.rows[time * width..][..width].split_at(self.state_width)
    }

    /// Takes in the latest row, which is at this time.
    fn look_for_loop(&mut self, time: usize) {
        let state = &self.rows[self.rows.len() - self.state_width - self.shown_width..];
        let state = &state[..self.state_width];
        if let Some(earlier) = self.watched.find(state).map(|number| number * SPACING) {
            let period = time - earlier;
            let repeats = |own: &usize| self.row(*own).0 == self.row(own + period).0;
            let start = (0..earlier).rev().take_while(repeats).last().unwrap_or(earlier);
            self.lap = Some(start as i64..(start + period) as i64);
        } else if time.is_multiple_of(SPACING) {
            self.watched.intern(state);
        }
    }

    fn lap(&self) -> Range<i64> {
        self.lap.clone().expect("the loop has been found")
    }

    fn period(&self) -> i64 {
        self.lap().end - self.lap().start
    }

    fn state_at(&self, time: i64) -> &[Word] {
        let start = self.lap().start;
        self.row(time.min(start + (time - start) % self.period()) as usize).0
    }
}

/// Goes from time 0 to the first event. `None` leaves the frame at some later time.
pub fn first_meeting(ticker: &mut Compiled, plan: &Orbits, until: i64) -> Fallible<Option<Event>> {
    let cx = ticker.cx;
    let run = ticker.run;
    let schedule = ticker.schedule;
    cx.watch.note(Technique::Orbits);
    let sides = [
        cx.compiler.code(&Unit::Probe(ticker.id, 0))?,
        cx.compiler.code(&Unit::Probe(ticker.id, 1))?,
    ];
    let phases = schedule.period.filter(|period| *period > 1);
    let mut orbits = plan.parts.each_ref().map(|(slots, side)| {
        let words = slots.iter().flat_map(|slot| cx.words(*slot)).count();
        let mut orbit = Orbit {
            rows: Vec::with_capacity(FIRST_ROOM),
            state_width: words + usize::from(phases.is_some()),
            shown_width: side.ty.width(),
            ..Orbit::default()
        };
        orbit.watched.reset(orbit.state_width);
        orbit
    });
    let mut time = 0;
    loop {
        for (index, orbit) in orbits.iter_mut().enumerate().filter(|(_, orbit)| orbit.lap.is_none())
        {
            plan.parts[index].0.iter().for_each(|slot| orbit.rows.extend(cx.words(*slot)));
            orbit.rows.extend(phases.map(|period| time % period));
            let Some(side) = cx.probe(&sides[index], orbit.shown_width) else { return Ok(None) };
            orbit.rows.extend(side.iter().copied());
            orbit.look_for_loop(time as usize);
        }
        if orbits.iter().all(|orbit| orbit.lap.is_some()) {
            break;
        }
        // A loop is seen some ticks late, so the whole run's may have closed by its last tick.
        if time == until.min(LONGEST_ORBIT) {
            return Ok(None);
        }
        time += 1;
        match ticker.tick_once(time)? {
            Event::Reached => {}
            event => return Ok(Some(event)),
        }
    }

    let start = orbits[0].lap().start.max(orbits[1].lap().start);
    let closes = start + orbits[0].period().lcm(&orbits[1].period());
    let is_skipped = run.stop_on(Ending::Cycle).is_none()
        && (schedule.deadline.is_some() || schedule.within.is_some());
    let (time, event) = match first_common_time(cx.watch, &orbits, time)? {
        Some(meeting) if meeting <= until => (meeting, Event::Stop(plan.stop)),
        None if closes <= until && !is_skipped => (closes, Event::Closed(start)),
        _ => (until, Event::Reached),
    };
    for (orbit, (slots, _)) in orbits.iter().zip(&plan.parts) {
        ticker.assign(slots.iter().copied(), orbit.state_at(time));
    }
    cx.set_integer(run.time, time);
    Ok(Some(event))
}

/// The first time after `now` at which both loops show the same value.
fn first_common_time(
    watch: &Watch,
    [first, second]: &[Orbit; 2],
    now: i64,
) -> Fallible<Option<i64>> {
    let (ours, theirs) = (first.period(), second.period());
    let gcd = ours.extended_gcd(&theirs);
    let laps = theirs / gcd.gcd;
    let joint = ours / gcd.gcd * theirs;
    let lap = second.lap();
    let bits = (theirs as usize).next_power_of_two().ilog2().max(1);
    // Only times that agree modulo the common divisor can coincide.
    let bucket = |orbit: &Orbit, time: i64| {
        let shown = hash_numbers(orbit.row(time as usize).1) as Word;
        (hash_numbers(&[shown, time % gcd.gcd]) >> (u64::BITS - bits)) as usize
    };
    // For each bucket its latest time in the lap, and for each time the one before in its bucket.
    let mut latest = vec![u32::MAX; 1 << bits];
    let link =
        |time: i64| std::mem::replace(&mut latest[bucket(second, time)], (time - lap.start) as u32);
    let before: Vec<u32> = lap.clone().map(link).collect();
    let mut earliest = None;
    for a in first.lap() {
        watch.check()?;
        let mut offset = latest[bucket(first, a)];
        while let Some(next) = before.get(offset as usize) {
            let b = lap.start + i64::from(std::mem::replace(&mut offset, *next));
            if same_words(first.row(a as usize).1, second.row(b as usize).1)
                && (b - a) % gcd.gcd == 0
            {
                let common = a + ours * ((b - a) / gcd.gcd * gcd.x).rem_euclid(laps);
                let time = now + 1 + (common - now - 1).rem_euclid(joint);
                earliest = Some(earliest.map_or(time, |own| time.min(own)));
            }
        }
    }
    Ok(earliest)
}
