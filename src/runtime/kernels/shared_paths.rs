//! A simulation that is called from many starts. Paths that meet go on together, so each state's fate is
//! worked out once in a case, and a call ticks only until it comes to a state whose fate is known.

use num_integer::Integer;

use crate::diagnostic::Fallible;
use crate::drivers::cycles::Event;
use crate::engine::Technique;
use crate::ir::{Ending, Run};
use crate::lir::Word;
use crate::runtime::objects::Grid;
use crate::runtime::simulate::{Compiled, FIRST_TICKS, MOST_FIRST_TICKS};

/// A few long calls are quicker without a table.
const FEWEST_CALLS: usize = 16;
const MOST_STATES: usize = 1 << 26;
/// Each step to a neighbour, or none.
const HEADINGS: usize = 9;

/// A position and perhaps a heading.
type State = [Word; 4];

/// What is known of a state. Zeros are nothing.
#[derive(Clone, Copy, Default)]
struct Fate {
    /// One more than the index of its `End`, or `ON_PATH`.
    end: u32,
    /// The ticks up to that end, or on the path its time.
    ticks: u32,
}

const ON_PATH: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct End {
    stop: u32,
    cycle_length: u32,
    state: State,
}

#[derive(Default)]
pub struct SharedPaths {
    /// Empty until the kernel takes over in this case.
    fates: Vec<Fate>,
    ends: Vec<End>,
    /// The indexes of the states of this call whose fates are still open.
    path: Vec<u32>,
    /// This case's calls, and the ticks that they have taken or would have.
    calls: usize,
    ticks: usize,
    /// The last case has paid for so many states that one with no more may begin with the kernel.
    paid_states: usize,
    is_given_up: bool,
}

/// The numbering of the states that are on the grid.
#[derive(Clone, Copy)]
struct Numbering {
    rows: Word,
    cols: Word,
    has_heading: bool,
}

impl Numbering {
    fn of(ticker: &Compiled) -> Option<Self> {
        let [_, rows, cols] = ticker.cx.object(ticker.run.grid?)?.downcast::<Grid>().size;
        Some(Self { rows, cols, has_heading: ticker.run.state.len() > 1 })
    }

    fn cells(self) -> usize {
        (self.rows * self.cols) as usize
    }

    fn len(self) -> usize {
        self.cells().saturating_mul(if self.has_heading { HEADINGS } else { 1 })
    }

    #[inline]
    fn index(self, [row, col, down, right]: State) -> Option<usize> {
        let is_numbered = (0..self.rows).contains(&row)
            && (0..self.cols).contains(&col)
            && [down, right].iter().all(|step| (-1..=1).contains(step));
        is_numbered.then(|| {
            let heading = if self.has_heading { 3 * down + right + 4 } else { 0 };
            ((heading * self.rows + row) * self.cols + col) as usize
        })
    }

    fn state(self, index: u32) -> State {
        let (heading, cell) = Word::from(index).div_rem(&(self.rows * self.cols));
        [cell / self.cols, cell % self.cols, heading / 3 - 1, heading % 3 - 1]
    }
}

/// The frame's words of the state, the position first.
struct Words<'c>(&'c [std::cell::Cell<Word>], &'c [std::cell::Cell<Word>]);

impl<'c> Words<'c> {
    fn of(ticker: &Compiled<'c>) -> Self {
        let (cx, agent) = (ticker.cx, &ticker.run.agents[0]);
        let words = |slot| cx.cells(cx.layout.slots[slot].offset, 2);
        let heading = agent.heading.filter(|_| ticker.run.state.len() > 1);
        Self(words(agent.pos), heading.map_or(&[], words))
    }

    #[inline]
    fn get(&self) -> State {
        let heading = |axis: usize| self.1.get(axis).map_or(0, std::cell::Cell::get);
        [self.0[0].get(), self.0[1].get(), heading(0), heading(1)]
    }

    #[inline]
    fn set(&self, state: State) {
        self.0.iter().chain(self.1).zip(state).for_each(|(word, own)| word.set(own));
    }
}

impl SharedPaths {
    pub fn end_case(&mut self) {
        if self.ticks > 0 {
            self.paid_states = (2 * self.fates.len()).min(self.ticks);
            self.fates.clear();
            self.ends.clear();
            (self.calls, self.ticks) = (0, 0);
        }
    }

    /// Counts a call, however it was done.
    pub fn earn(&mut self, ticks: Word) {
        self.calls += 1;
        self.ticks = self.ticks.saturating_add(ticks as usize);
    }

    /// On a large grid, a call that is longer than this should come to the driver, to be counted.
    pub fn most_first_ticks(&self, ticker: &Compiled) -> Word {
        const FEWEST_CELLS: usize = 1 << 10;
        let is_large = Numbering::of(ticker).is_some_and(|own| own.cells() >= FEWEST_CELLS);
        if is_large && !self.is_given_up { 2 * FIRST_TICKS } else { MOST_FIRST_TICKS }
    }

    /// Goes from time 0, at which no stop holds, and gives the index of the stop that ends the run. With
    /// `None` the slots are as they were.
    #[inline]
    pub fn follow(&mut self, ticker: &mut Compiled) -> Fallible<Option<usize>> {
        let (cx, run) = (ticker.cx, ticker.run);
        let Some(numbering) = Numbering::of(ticker).filter(|_| !self.is_given_up) else {
            return Ok(None);
        };
        if self.fates.is_empty() {
            let states = numbering.len();
            // With more ticks than states, some have been done twice.
            let is_due =
                states <= self.paid_states || self.ticks >= states && self.calls >= FEWEST_CALLS;
            let bytes = states.saturating_mul(size_of::<(Fate, u32, End)>()) as u64;
            if !is_due || states > MOST_STATES || !cx.watch.affords(bytes) {
                return Ok(None);
            }
            self.fates.resize(states, Fate::default());
            cx.watch.note(Technique::SharedPaths);
        }
        let words = Words::of(ticker);
        let start = words.get();
        let fate = self.fate(ticker, numbering, &words);
        // The path's states are still marked as open, and an error may be ignored.
        self.is_given_up = !matches!(fate, Ok(Some(_)));
        let Some(fate) = fate? else {
            words.set(start);
            cx.set_integer(run.time, 0);
            return Ok(None);
        };
        let end = self.ends[fate.end as usize - 1];
        words.set(end.state);
        cx.set_integer(run.time, fate.ticks.into());
        cx.set_integer(run.cycle_start, (fate.ticks - end.cycle_length).into());
        cx.set_integer(run.cycle_length, end.cycle_length.into());
        Ok(Some(end.stop as usize))
    }

    /// That of the state in the slots. `None` if a state has no index, or the run has no stop for its ending.
    #[inline]
    fn fate(
        &mut self,
        ticker: &mut Compiled,
        numbering: Numbering,
        words: &Words,
    ) -> Fallible<Option<Fate>> {
        let run = ticker.run;
        self.path.clear();
        let last = loop {
            let Some(index) = numbering.index(words.get()) else { return Ok(None) };
            match self.fates[index] {
                Fate { end: 0, .. } => {}
                Fate { end: ON_PATH, ticks } => {
                    let stop = run.stop_on(Ending::Cycle);
                    break stop.map(|stop| self.close_cycle(run, stop, numbering, ticks));
                }
                known => break Some(known),
            }
            self.fates[index] = Fate { end: ON_PATH, ticks: self.path.len() as u32 };
            self.path.push(index as u32);
            let stop = match ticker.tick_once(self.path.len() as i64)? {
                Event::Stop(stop) => Some(stop),
                Event::Stuck => run.stop_on(Ending::Stuck),
                Event::Stable => run.stop_on(Ending::Stable),
                _ => continue,
            };
            break stop.map(|stop| self.add_end(stop, 0, words.get()));
        };
        Ok(last.map(|mut fate| {
            for index in self.path.iter().rev() {
                fate.ticks += 1;
                self.fates[*index as usize] = fate;
            }
            fate
        }))
    }

    fn add_end(&mut self, stop: usize, cycle_length: u32, state: State) -> Fate {
        self.ends.push(End { stop: stop as u32, cycle_length, state });
        Fate { end: self.ends.len() as u32, ticks: cycle_length }
    }

    /// Takes the cycle that begins at this time off the path, and gives the fate of its first state.
    fn close_cycle(&mut self, run: &Run, stop: usize, numbering: Numbering, start: u32) -> Fate {
        let length = self.path.len() as u32 - start;
        let first = self.add_end(stop, length, numbering.state(self.path[start as usize]));
        let reads_state = run.reads_cycle_start(stop);
        for place in start as usize..self.path.len() {
            let index = self.path[place];
            // A path from any of its states ends at that same state.
            self.fates[index as usize] = if reads_state {
                self.add_end(stop, length, numbering.state(index))
            } else {
                first
            };
        }
        self.path.truncate(start as usize);
        first
    }
}
