//! What-if runs that differ in one position share nearly all of their way.
//!
//! A run is cut into leaps, each ending where an agent turns. A leap whose comparisons all fell in a
//! rectangle goes the same way for every position outside that rectangle, so it is done once and
//! remembered. A what-if then hops from leap to leap, and ticks only where it comes near.

use crate::diagnostic::Fallible;
use crate::drivers::cycles::Event;
use crate::lir::Word;
use crate::runtime::search::Interner;

pub const LONGEST_LEAP: i64 = 1024;

/// With more starts than this the state is too rich for leaps to be met again.
const MOST_STARTS: usize = 1 << 21;

#[derive(Clone, Copy)]
pub struct Leap {
    pub event: Event,
    pub ticks: i64,
    /// The least row and column, then the greatest, that the position was compared with.
    pub probed: [i64; 4],
}

impl Leap {
    fn is_near(&self, [row, col]: [i64; 2]) -> bool {
        let [top, left, bottom, right] = self.probed;
        (top <= row) & (row <= bottom) & (left <= col) & (col <= right)
    }
}

#[derive(Clone, Copy, Default)]
struct Start {
    /// The leap from here for a position that is not near it, and the start where it lands.
    known: Option<(Leap, u32)>,
    /// The latest run that was here.
    visitor: u64,
}

#[derive(Default)]
pub struct Leaps {
    states: Interner,
    starts: Vec<Start>,
    runs: u64,
}

impl Leaps {
    pub fn clear(&mut self) {
        self.starts.clear();
    }

    pub fn is_worthwhile(&self) -> bool {
        self.starts.len() < MOST_STARTS
    }

    fn start(&mut self, state: &[Word]) -> usize {
        let number = self.states.intern(state).0 as usize;
        self.starts.resize(self.states.len(), Start::default());
        number
    }

    /// The run's event, last state and time, or `None` if leaps turn out not to be worthwhile.
    /// `leap` takes a state and its time to the end of its leap. A cycle's time is not exact.
    pub fn follow(
        &mut self,
        first: &[Word],
        position: [i64; 2],
        mut leap: impl FnMut(&mut [Word], i64) -> Fallible<Leap>,
    ) -> Fallible<Option<(Event, &[Word], i64)>> {
        if self.starts.is_empty() {
            self.states.reset(first.len());
        }
        self.runs += 1;
        let mut at = self.start(first);
        let mut time = 0;
        let mut state = crate::runtime::context::Row::from_slice(first);
        while self.starts[at].visitor != self.runs {
            self.starts[at].visitor = self.runs;
            let (taken, next) = match self.starts[at].known {
                Some(known) if !known.0.is_near(position) => known,
                _ if !self.is_worthwhile() => return Ok(None),
                _ => {
                    state.copy_from_slice(self.states.get(at));
                    let fresh = (leap(&mut state, time)?, self.start(&state) as u32);
                    if !fresh.0.is_near(position) {
                        self.starts[at].known = Some(fresh);
                    }
                    fresh
                }
            };
            at = next as usize;
            time += taken.ticks;
            if taken.event != Event::Reached {
                return Ok(Some((taken.event, self.states.get(at), time)));
            }
        }
        Ok(Some((Event::Closed(0), self.states.get(at), time)))
    }
}
