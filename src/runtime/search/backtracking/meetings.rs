//! Estimates how often backtracking comes to a state that it has visited, from a sample of its visits.
//! A state is known here by its hash, so this chooses a method and never an answer.

use foldhash::HashMap;

use crate::ir::{Clock, Run};
use crate::runtime::context::{Context, Row};
use crate::runtime::objects::{hash, hash_numbers};

/// So few pairs may be chance.
const FEW_PAIRS: usize = 1 << 10;
const CACHED_BITS: u32 = 16;

pub struct Meetings {
    /// For each state of this call's sample, how many visits it stands for.
    weights: HashMap<u64, usize>,
    /// In all calls: the visits, and about how many pairs of them were to one state.
    visits: usize,
    pairs: usize,
    /// The most visits of one call.
    largest: usize,
    /// Whether doing a tick again costs more than keeping its state, however many there are.
    pub has_long_ticks: bool,
    rng: fastrand::Rng,
}

impl Default for Meetings {
    fn default() -> Self {
        Self {
            weights: HashMap::default(),
            visits: 0,
            pairs: 0,
            largest: 0,
            has_long_ticks: false,
            rng: fastrand::Rng::with_seed(0),
        }
    }
}

impl Meetings {
    pub fn forget_states(&mut self) {
        self.weights.clear();
    }

    /// Later calls are not judged by the ones so far.
    pub fn start_afresh(&mut self) {
        (self.visits, self.pairs, self.largest) = (0, 0, 0);
    }

    pub fn count(&mut self, visits: usize, in_call: usize) {
        self.visits += visits;
        self.largest = self.largest.max(in_call);
    }

    /// With gaps near the root of the visits, a pair in the sample is a small part of the estimate.
    /// Uneven gaps keep the sample out of step with the search.
    pub fn next_gap(&mut self) -> usize {
        1 + self.rng.usize(..=self.visits.isqrt() / 2)
    }

    /// The state in the frame stands for this many visits.
    pub fn sample(&mut self, cx: &Context, run: &Run, weight: usize) {
        let time = matches!(run.clock, Clock::Whole(_)).then_some(run.time);
        let of_slot = |slot| {
            hash(&cx.heap, &cx.layout.slots[slot].scalars, &cx.words(slot).collect::<Row>()) as i64
        };
        let parts: Row = run.state_slots().chain(time).map(of_slot).collect();
        let earlier = self.weights.entry(hash_numbers(&parts)).or_default();
        self.pairs = self.pairs.saturating_add(weight.saturating_mul(*earlier));
        *earlier += weight;
    }

    pub fn are_frequent(&self, pairs_per_visit: usize) -> bool {
        // Keeping states costs more once they outgrow the cache, so a large search is allowed more.
        let allowance = (self.largest >> CACHED_BITS).isqrt().clamp(1, 8);
        let most =
            if self.has_long_ticks { pairs_per_visit / 2 } else { allowance * pairs_per_visit };
        self.pairs > FEW_PAIRS + most * self.visits
    }
}
