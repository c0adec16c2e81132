//! Dynamic programming over keys, for a run whose ticks all follow one order of them.
//!
//! A key's *rank* is its place in that order. A pass upward marks the ranks that can be reached, and
//! a pass downward gives each its value from those above it. No edge is kept. Anything unusual, such
//! as an error or a loop, leaves the run to the methods that list the whole graph.

use std::ops::Range;

use super::{Attempted, Call, Interruption, RecordTag};
use crate::analysis::kernels::Recurrence;
use crate::engine::Technique;
use crate::ir::{Ending, Question, Tick};
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::frame::Exit;
use crate::runtime::ptr::address_of;

const MOST_BITS: u32 = 27;
const BATCH: usize = 512;
/// A batch of the upward pass is gathered from this many words of marks.
const WINDOW: usize = 64;
/// This many words of marks go with a page of values.
const PAGE: usize = 8;

#[derive(Default)]
pub struct Memory {
    reached: Vec<u64>,
    expanded: Vec<u64>,
    /// The words of both that may not be zero.
    used: Range<usize>,
    values: Vec<Word>,
    batch: Vec<Word>,
    is_given_up: bool,
}

impl Memory {
    fn reset(&mut self, bits: u32) {
        let words = (1_usize << bits).div_ceil(64);
        for marks in [&mut self.reached, &mut self.expanded] {
            if marks.len() < words {
                *marks = vec![0; words];
            } else {
                marks[self.used.clone()].fill(0);
            }
        }
        self.used = 0..words;
    }

    /// Adds the keys that these marks of one word stand for, the lowest rank first.
    #[inline(always)]
    fn add_keys(&mut self, word: usize, mut marks: u64, flips: Word) {
        self.batch.extend((0..marks.count_ones()).map(|_| {
            let bit = marks.trailing_zeros();
            marks &= marks - 1;
            (64 * word as Word + Word::from(bit)) ^ flips
        }));
    }

    /// Whether the values of so many states would take far more memory than their edges.
    fn is_sparse(&self, states: usize) -> bool {
        let pages = self.reached[self.used.clone()].chunks(PAGE);
        pages.filter(|page| page.iter().any(|word| *word != 0)).count() > 256 + states / 64
    }
}

/// The way on from a state, and its value.
struct Move {
    choice: u32,
    key: Word,
    stop: Option<usize>,
    value: Word,
}

impl Call<'_> {
    /// The index of the stop, or `None` if this call is left to the other methods.
    pub(super) fn ordered(
        &mut self,
        recurrence: Recurrence,
        memory: &mut Memory,
    ) -> Attempted<Option<usize>> {
        let (cx, thresholds) = (self.cx, self.cx.settings.thresholds);
        let bits = self.keys.bits().filter(|bits| {
            (thresholds.fewest_ordered_bits..=MOST_BITS.min(thresholds.dense_bits)).contains(bits)
                && cx.watch.affords(8 << bits)
        });
        let is_modulus_sound =
            !matches!(recurrence, Recurrence::Total(Some(slot)) if cx.integer(slot) < 1);
        let applies = cx.settings.uses_kernels && !memory.is_given_up && !self.keys.has_pools();
        let Some(bits) = bits.filter(|_| applies && is_modulus_sound) else { return Ok(None) };
        memory.reset(bits);
        let line = match self.best_line(recurrence, memory, bits) {
            Err(Interruption::Restart) => return Err(Interruption::Restart),
            // Breadth first, another error might come before this one.
            Err(Interruption::Failed(_)) => cx.watch.check().map(|()| None)?,
            Ok(line) => line,
        };
        let Some((choices, stop, value)) = line else {
            memory.is_given_up = true;
            cx.set_integer(self.run.time, 0);
            return Err(Interruption::Restart);
        };
        cx.watch.note(Technique::Ordered);
        let total = match self.run.question {
            Question::Total { sum, .. } => Some(sum.answer),
            _ => self.run.cost.map(|cost| cost.total),
        };
        total
            .filter(|_| value > Recurrence::NO_PATH / 2 || recurrence != Recurrence::Dearest)
            .inspect(|slot| cx.set_integer(*slot, value));
        if self.run.has_path(stop) {
            if self.run.reads_path(stop) {
                self.follow(&choices)?;
            }
            cx.set_integer(self.run.time, choices.len() as Word - 1);
        }
        Ok(Some(stop))
    }

    /// The choices, the stop and the value of the answer. `None` gives the method up.
    fn best_line(
        &mut self,
        recurrence: Recurrence,
        memory: &mut Memory,
        bits: u32,
    ) -> Attempted<Option<(Vec<u32>, usize, Word)>> {
        let run = self.run;
        let Some(states) = self.mark_reached(memory)? else { return Ok(None) };
        if memory.values.len() < 1 << bits {
            memory.values = vec![0; 1 << bits];
        }
        if memory.is_sparse(states) || !self.fill_values(recurrence, memory)? {
            return Ok(None);
        }
        self.cx.count(0, states);
        self.list_starts()?;
        if let Recurrence::Total(_) = recurrence {
            let stop = run.conditions().next().map(|(stop, _)| stop);
            return Ok(stop
                .zip(self.total(recurrence, memory))
                .map(|(stop, sum)| (Vec::new(), stop, sum)));
        }
        let (mut choices, mut value) = (Vec::new(), None);
        let stop = loop {
            let Some(best) = self.best_move(recurrence, memory, choices.len()) else {
                let is_stuck = !choices.is_empty() && recurrence != Recurrence::Dearest;
                break run.stop_on(if is_stuck { Ending::Stuck } else { Ending::Exhausted });
            };
            choices.push(best.choice);
            value.get_or_insert(best.value);
            if best.stop.is_some() {
                break best.stop;
            }
            self.expander(Output::Records)?;
            self.expand_batch(&[best.key])?;
        };
        Ok(stop.map(|stop| (choices, stop, value.unwrap_or(Recurrence::NO_PATH))))
    }

    /// The number of states, unless they have no order.
    fn mark_reached(&mut self, memory: &mut Memory) -> Attempted<Option<usize>> {
        let flips = self.keys.flips();
        self.list_starts()?;
        let (mut lowest, mut highest) = (Word::MAX, -1);
        for start in self.records().filter(|start| RecordTag(start[1]).stop().is_none()) {
            let rank = start[0] ^ flips;
            memory.reached[rank as usize / 64] |= 1 << (rank % 64);
            (lowest, highest) = (lowest.min(rank), highest.max(rank));
        }
        self.registers.flips = flips;
        self.registers.marks = address_of(memory.reached.as_mut_ptr());
        self.registers.highest = highest;
        self.expander(Output::Marks)?;
        let end = |call: &Self| ((call.registers.highest + 64) / 64) as usize;
        let first = (lowest.min(highest.max(0)) / 64) as usize;
        let (mut word, mut states) = (first, 0);
        while word < end(self) {
            if memory.reached[word] == memory.expanded[word] {
                word += 1;
                continue;
            }
            memory.batch.clear();
            for word in word..end(self).min(word + WINDOW) {
                let before = std::mem::replace(&mut memory.expanded[word], memory.reached[word]);
                memory.add_keys(word, memory.reached[word] ^ before, flips);
                if memory.batch.len() >= BATCH {
                    break;
                }
            }
            if self.expand_batch(&memory.batch)? == Exit::Declined {
                let [from, to, _] = self.registers.detail;
                // The tuners would take the new layout for one that keeps changing.
                self.functions.expand.clear();
                return if self.keys.reorder(from, to) {
                    Err(Interruption::Restart)
                } else {
                    Ok(None)
                };
            }
            states += memory.batch.len();
            self.add_work(memory.batch.len())?;
        }
        memory.used = first..end(self).max(first);
        Ok(Some(states))
    }

    /// Says whether every value fits.
    fn fill_values(&mut self, recurrence: Recurrence, memory: &mut Memory) -> Attempted<bool> {
        self.registers.values = address_of(memory.values.as_mut_ptr());
        self.expander(Output::Values(recurrence))?;
        let mut words = memory.used.clone();
        while !words.is_empty() {
            let (mut first, mut count) = (words.end, 0);
            while first > words.start && count < BATCH {
                first -= 1;
                count += memory.reached[first].count_ones() as usize;
            }
            memory.batch.clear();
            for word in first..std::mem::replace(&mut words.end, first) {
                memory.add_keys(word, memory.reached[word], self.registers.flips);
            }
            memory.batch.reverse();
            if self.expand_batch(&memory.batch)? == Exit::Declined {
                return Ok(false);
            }
            self.add_work(count)?;
        }
        Ok(true)
    }

    /// The sum over the starts, which must be in the records, if it fits.
    fn total(&self, recurrence: Recurrence, memory: &Memory) -> Option<Word> {
        let labels = self.record_width() - self.run.labels.len();
        let worths = self.records().map(|start| match RecordTag(start[1]).stop() {
            Some(_) => start[labels + Tick::Payoff as usize],
            None => memory.values[(start[0] ^ self.registers.flips) as usize],
        });
        match recurrence {
            Recurrence::Total(Some(modulus)) => {
                let sum = worths.map(i128::from).sum::<i128>();
                Some(sum.rem_euclid(self.cx.integer(modulus).into()) as Word)
            }
            _ => worths.into_iter().try_fold(0, Word::checked_add),
        }
    }

    /// The best of the records, which follow this many choices. Of equal moves in a game it is one that
    /// ends the game, and else the first.
    fn best_move(&self, recurrence: Recurrence, memory: &Memory, depth: usize) -> Option<Move> {
        let is_game = recurrence != Recurrence::Dearest;
        // The first side chooses the start, though the second counts as the mover there.
        let mover = if depth % 2 == 1 { 1 } else { -1 };
        let sign = if is_game && depth > 0 { mover } else { 1 };
        let moves = self.records().map(|record| {
            let (key, tag) = (record[0], RecordTag(record[1]));
            let stop = tag.stop().map(|stop| stop as usize);
            let after = stop.map_or_else(
                || memory.values[(key ^ self.registers.flips) as usize],
                |stop| {
                    let [fixed, movers] = Recurrence::stakes(self.run.stops[stop].winner);
                    Recurrence::WIN * (fixed + movers * mover)
                },
            );
            let value = match recurrence {
                Recurrence::Win(_) => after - after.signum(),
                _ => after.saturating_add(record.get(2).copied().unwrap_or(1)),
            };
            Move { choice: tag.choice(), key, stop, value }
        });
        moves
            .filter(|own| own.value > Recurrence::NO_PATH / 2)
            .min_by_key(|own| (-sign * own.value, is_game && own.stop.is_none()))
    }
}
