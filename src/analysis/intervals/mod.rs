//! Interval analysis of the whole program: what the integers in each slot lie between, at any time.
//!
//! The low-level IR follows ranges only through registers. This follows them through collections,
//! grids and calls too, so that most arithmetic on what is read back needs no test for overflow.

mod bounds;
mod sources;
mod transfer;

use crate::ir::{Program, Slot, Slots};
use crate::limits;
use crate::lir::{Range, Word};
pub use bounds::Bounds;
use sources::{Source, sources};

/// No length is greater, nor a coordinate on a grid, a character or the number of a member.
const MOST_COUNTED: Word = 1 << 31;
const _: () = assert!(limits::GRID_CELLS <= MOST_COUNTED as usize);
const _: () = assert!(16 * limits::COLLECTION_ITEMS <= MOST_COUNTED as usize);
const COUNTS: Bounds = Bounds::All(Range::new(0, MOST_COUNTED));

/// Ranges are widened after the first of these rounds, and given up after the second.
const PRECISE_ROUNDS: usize = 6;
const MOST_ROUNDS: usize = 30;

/// The class of a case's numbers. Code for one class is right for those before it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Numbers {
    Counts,
    Small,
    Any,
    /// The slots get their values from outside the program, so nothing is assumed of any.
    Unknown,
}

impl Numbers {
    pub fn holding(range: Range) -> Self {
        let holds = |own: &Self| own.range().union(range) == own.range();
        [Self::Counts, Self::Small].into_iter().find(holds).unwrap_or(Self::Any)
    }

    fn range(self) -> Range {
        match self {
            Self::Counts => Range::new(0, MOST_COUNTED),
            Self::Small => Range::new(-MOST_COUNTED, MOST_COUNTED),
            Self::Any | Self::Unknown => Range::ANY,
        }
    }
}

pub struct Intervals {
    /// A slot past the last may hold anything.
    slots: Slots<Bounds>,
    /// The slot of each function's value.
    results: Vec<Slot>,
}

impl Intervals {
    pub fn new(program: &Program, numbers: Numbers) -> Self {
        let results = program.functions.iter().map(|function| function.result).collect();
        let unknown = Self { slots: Slots(Vec::new()), results };
        if numbers == Numbers::Unknown {
            return unknown;
        }
        let sources = sources(program, numbers);
        let mut slots = Slots(vec![Bounds::ANY; program.slots.0.len()]);
        sources.iter().for_each(|(slot, _)| slots[*slot] = Bounds::Nothing);
        let mut found = Self { slots, results: unknown.results.clone() };
        let is_settled = |round| !found.spread(program, &sources, round >= PRECISE_ROUNDS);
        if (0..MOST_ROUNDS).any(is_settled) { found } else { unknown }
    }

    pub fn of_slot(&self, slot: Slot) -> Bounds {
        self.slots.0.get(slot.0 as usize).cloned().unwrap_or(Bounds::ANY)
    }

    /// Adds each source to its slot once, and says whether any slot has changed.
    fn spread(&mut self, program: &Program, sources: &[(Slot, Source)], widens: bool) -> bool {
        let mut has_changed = false;
        for (slot, source) in sources {
            let more = match source {
                Source::Value(value) => self.of(value),
                Source::Items(collection) => self.of_items(collection),
                Source::Entry(key, value) => self.of_entry(&program.slots[*slot].ty, key, value),
                Source::Known(bounds) => bounds.clone(),
            };
            let old = self.of_slot(*slot);
            let new = if widens { old.widen(more) } else { old.union(more) };
            has_changed |= new != self.slots[*slot];
            self.slots[*slot] = new;
        }
        has_changed
    }
}
