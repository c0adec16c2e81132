//! Dynamic programming over keys, for a run whose ticks all follow one order of them.
//!
//! A key's *rank* is its place in that order. A pass upward marks the ranks that can be reached, and
//! a pass downward gives each its value from those above it. No edge is kept. A game for a win
//! that has no such order gets its values from `retrograde`. Anything else that is unusual, such as an
//! error, leaves the run to the methods that list the whole graph.

use std::ops::Range;

use foldhash::HashSet;

use super::{Attempted, Call, Interruption, RecordTag, retrograde};
use crate::analysis::kernels::Recurrence;
use crate::engine::Technique;
use crate::ir::{Ending, Question, Tick};
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::frame::Exit;
use crate::runtime::kernels::vectorised;
use crate::runtime::ptr::address_of;
use crate::value::packed_truths;

const MOST_BITS: u32 = 28;
const BATCH: usize = 512;
/// A pass takes about this many keys in the time that a search takes one state.
const STEPS_PER_STATE: usize = 8;
/// A batch of the upward pass is gathered from this many words of marks.
const WINDOW: usize = 64;
/// This many words of marks go with a page of values.
const PAGE: usize = 8;

#[derive(Default)]
pub struct Memory {
    /// A byte for each rank, because setting a bit would have to wait for its neighbour.
    reached: Vec<u8>,
    expanded: Vec<u64>,
    /// The parts of both that may not be zero.
    used: Range<usize>,
    values: Vec<Word>,
    batch: Vec<Word>,
    /// The words whose keys are in the batch though they may not be marked, with a bit for each.
    offered: Vec<(usize, u64)>,
    /// Set once a game for a win has turned out to have no order.
    retrograde: Option<retrograde::Memory>,
    is_given_up: bool,
    /// Set while a call whose states are too far apart is left to the other methods.
    pub is_passed_over: bool,
    /// The states of the calls so far, which have paid for some pages of `values`.
    earlier_states: usize,
}

/// Adds the keys that these marks of one word stand for, the lowest rank first.
#[inline(always)]
pub fn add_keys(batch: &mut Vec<Word>, word: usize, mut marks: u64, flips: Word) {
    batch.extend((0..marks.count_ones()).map(
        #[inline(always)]
        |_| {
            let bit = marks.trailing_zeros();
            marks &= marks - 1;
            (64 * word as Word + Word::from(bit)) ^ flips
        },
    ));
}

impl Memory {
    fn reset(&mut self, bits: u32) {
        let words = (1_usize << bits).div_ceil(64);
        if self.expanded.len() < words {
            self.reached = vec![0; 64 * words];
            self.expanded = vec![0; words];
        } else {
            self.reached[64 * self.used.start..64 * self.used.end].fill(0);
            self.expanded[self.used.clone()].fill(0);
        }
        self.used = 0..words;
        self.offered.clear();
    }

    /// The marks of one word's ranks that have been reached and not expanded.
    #[inline(always)]
    fn waiting(&self, word: usize) -> u64 {
        packed_truths(&self.reached[64 * word..]) ^ self.expanded[word]
    }

    /// Replaces the batch by keys of these words that wait, the lowest first. A word that waits a second
    /// time may have a chain of ticks in it, so its higher keys go too, and are skipped if they stay unmarked.
    fn take_waiting(&mut self, words: Range<usize>, flips: Word) {
        self.batch.clear();
        vectorised(
            #[inline(always)]
            || {
                for word in words {
                    let mut marks = self.waiting(word);
                    if marks != 0 && self.expanded[word] != 0 {
                        marks = (marks | marks.wrapping_neg()) & !self.expanded[word];
                        self.offered.push((word, marks));
                    } else {
                        self.expanded[word] |= marks;
                    }
                    add_keys(&mut self.batch, word, marks, flips);
                    if self.batch.len() >= BATCH {
                        break;
                    }
                }
            },
        );
    }

    /// The number of the batch's keys that have been expanded.
    fn settle_batch(&mut self) -> usize {
        let mut skipped = 0;
        while let Some((word, offered)) = self.offered.pop() {
            let waiting = self.waiting(word);
            self.expanded[word] |= offered & waiting;
            skipped += (offered & !waiting).count_ones() as usize;
        }
        self.batch.len() - skipped
    }

    /// Replaces the batch by the keys of the last of these words, the highest first.
    fn take_highest(&mut self, words: &mut Range<usize>, flips: Word) {
        self.batch.clear();
        vectorised(
            #[inline(always)]
            || {
                while self.batch.len() < BATCH
                    && let Some(word) = words.next_back()
                {
                    add_keys(&mut self.batch, word, self.expanded[word].reverse_bits(), flips ^ 63);
                }
            },
        );
    }

    /// Whether the values of so many states would take far more memory than their edges.
    fn is_sparse(&mut self, states: usize) -> bool {
        const STATES_PER_PAGE: usize = 16;
        const MOST_PAID_PAGES: usize = 1 << 14;
        let paid = (self.earlier_states / STATES_PER_PAGE).min(MOST_PAID_PAGES);
        self.earlier_states = self.earlier_states.saturating_add(states);
        let pages = self.expanded[self.used.clone()].chunks(PAGE);
        let used = pages.filter(|page| page.iter().any(|word| *word != 0)).count();
        used > 256 + paid + states / STATES_PER_PAGE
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
        let cx = self.cx;
        let thresholds = self.cx.settings.thresholds;
        let bits = self.keys.bits().filter(|bits| {
            (thresholds.fewest_ordered_bits..=MOST_BITS.min(thresholds.dense_bits)).contains(bits)
                && cx.watch.affords(8 << bits)
        });
        let is_modulus_sound =
            !matches!(recurrence, Recurrence::Total(Some(slot)) if cx.integer(slot) < 1);
        let applies = cx.settings.uses_kernels
            && !memory.is_given_up
            && !memory.is_passed_over
            && !self.keys.has_objects();
        let Some(bits) = bits.filter(|_| applies && is_modulus_sound) else { return Ok(None) };
        let line = match self.best_line(recurrence, memory, bits) {
            Err(Interruption::Restart) => return Err(Interruption::Restart),
            // Breadth first, another error might come before this one.
            Err(Interruption::Failed(_)) => cx.watch.check().map(|()| None)?,
            Ok(line) => line,
        };
        let Some((choices, stop, value)) = line else {
            memory.is_given_up = !memory.is_passed_over;
            cx.set_integer(self.run.time, 0);
            return Err(Interruption::Restart);
        };
        let is_ordered = memory.retrograde.is_none();
        cx.watch.note(if is_ordered { Technique::Ordered } else { Technique::Retrograde });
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
        let Some(states) = self.find_values(recurrence, memory, bits)? else { return Ok(None) };
        self.cx.count(0, states);
        self.list_starts()?;
        if let Recurrence::Total(_) = recurrence {
            let stop = run.conditions().next().map(|(stop, _)| stop);
            return Ok(stop
                .zip(self.total(recurrence, memory))
                .map(|(stop, sum)| (Vec::new(), stop, sum)));
        }
        let mut choices = Vec::new();
        let mut value = None;
        let mut drawn = HashSet::default();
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
            if memory.retrograde.is_some() && best.value == 0 && !drawn.insert(best.key) {
                break run.stop_on(Ending::Endless);
            }
            self.expander(Output::Records)?;
            self.expand_batch(&[best.key])?;
        };
        Ok(stop.map(|stop| (choices, stop, value.unwrap_or(Recurrence::NO_PATH))))
    }

    /// Gives each state its value, and gives the number of states. `None` gives the method up.
    fn find_values(
        &mut self,
        recurrence: Recurrence,
        memory: &mut Memory,
        bits: u32,
    ) -> Attempted<Option<usize>> {
        if memory.values.len() < 1 << bits {
            memory.values = vec![0; 1 << bits];
        }
        if let (Recurrence::Win(mover), Some(own)) = (recurrence, &mut memory.retrograde) {
            self.registers.flips = 0;
            return self.work_backwards(mover, own, &mut memory.values[..1 << bits]);
        }
        memory.reset(bits);
        let Some(states) = self.mark_reached(memory)? else {
            if !matches!(recurrence, Recurrence::Win(_)) {
                return Ok(None);
            }
            memory.retrograde = Some(Default::default());
            return Err(Interruption::Restart);
        };
        memory.is_passed_over = memory.is_sparse(states);
        Ok((!memory.is_passed_over && self.fill_values(recurrence, memory)?).then_some(states))
    }

    /// The keys of the starts that are not at a stop.
    pub(super) fn open_starts(&mut self) -> Attempted<Vec<Word>> {
        self.list_starts()?;
        let open = self.records().filter(|start| RecordTag(start[1]).stop().is_none());
        Ok(open.map(|start| start[0]).collect())
    }

    /// The number of states, unless they have no order.
    fn mark_reached(&mut self, memory: &mut Memory) -> Attempted<Option<usize>> {
        let flips = self.keys.flips();
        let mut lowest = Word::MAX;
        let mut highest = -1;
        for start in self.open_starts()? {
            let rank = start ^ flips;
            memory.reached[rank as usize] = 1;
            lowest = lowest.min(rank);
            highest = highest.max(rank);
        }
        self.registers.flips = flips;
        self.registers.marks = address_of(memory.reached.as_mut_ptr());
        self.registers.highest = highest;
        self.expander(Output::Marks)?;
        let end = |call: &Self| ((call.registers.highest + 64) / 64) as usize;
        let first = (lowest.min(highest.max(0)) / 64) as usize;
        let mut word = first;
        let mut states = 0;
        while word < end(self) {
            if memory.waiting(word) == 0 {
                word += 1;
                continue;
            }
            memory.take_waiting(word..end(self).min(word + WINDOW), flips);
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
            states += memory.settle_batch();
            self.add_work(memory.batch.len().div_ceil(STEPS_PER_STATE))?;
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
            memory.take_highest(&mut words, self.registers.flips);
            if self.expand_batch(&memory.batch)? == Exit::Declined {
                return Ok(false);
            }
            self.add_work(memory.batch.len().div_ceil(STEPS_PER_STATE))?;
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
        let moves = (0..).zip(self.records()).map(|(choice, record)| {
            let key = record[0];
            let tag = RecordTag(record[1]);
            let stop = tag.stop().map(|stop| stop as usize);
            let after = stop.map_or_else(
                || memory.values[(key ^ self.registers.flips) as usize],
                |stop| Recurrence::WIN * Word::from(self.run.stops[stop].winner.side(mover as i8)),
            );
            let value = match recurrence {
                Recurrence::Win(_) => after - after.signum(),
                _ => after.saturating_add(record.get(2).copied().unwrap_or(1)),
            };
            Move { choice, key, stop, value }
        });
        moves
            .filter(|own| own.value > Recurrence::NO_PATH / 2)
            .min_by_key(|own| (-sign * own.value, is_game && own.stop.is_none()))
    }
}
