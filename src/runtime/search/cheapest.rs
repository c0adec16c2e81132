//! Dijkstra's method with a bit for each key, for a search whose result reads only totals and the last
//! state, or a survey of every state.
//!
//! No cost is stored. A state may wait in the frontier several times, and is marked when it first
//! leaves. With tolls it waits once, and is marked when it joins. With a distance bound the same loop is A*.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::marks::{MarkTable, keep_new};
use super::{Attempted, Call, Collector, Interruption, RecordTag};
use crate::drivers::search::{self, Frontier, Price};
use crate::engine::Technique;
use crate::ir::{Slot, Type};
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::kernels::DistanceBound;
use crate::value::Value;

const WAITS_PER_KEY: u64 = 8;

/// What waits in the frontier: a key, and the ticks to it if a result reads those.
trait Waiting: Copy + Ord {
    const IS_TIMED: bool;
    fn new(key: Word, time: u32) -> Self;
    fn key(self) -> Word;
    fn time(self) -> u32;
}

impl Waiting for u32 {
    const IS_TIMED: bool = false;

    fn new(key: Word, _: u32) -> Self {
        key as u32
    }

    fn key(self) -> Word {
        self.into()
    }

    fn time(self) -> u32 {
        0
    }
}

impl Waiting for u64 {
    const IS_TIMED: bool = true;

    fn new(key: Word, time: u32) -> Self {
        u64::from(time) << 32 | key as u64
    }

    fn key(self) -> Word {
        (self as u32).into()
    }

    fn time(self) -> u32 {
        (self >> 32) as u32
    }
}

/// Gives each state of a batch the least time that any of its copies has.
fn share_least_times<W: Waiting>(batch: &mut [W], least: &mut HashMap<u32, u32>) {
    least.clear();
    for state in &*batch {
        least
            .entry(state.key() as u32)
            .and_modify(|time| *time = state.time().min(*time))
            .or_insert(state.time());
    }
    if least.len() < batch.len() {
        batch
            .iter_mut()
            .for_each(|state| *state = W::new(state.key(), least[&(state.key() as u32)]));
    }
}

/// The best way to a stop so far.
#[derive(Clone, Copy)]
struct Winner<P> {
    price: P,
    time: u32,
    stop: u32,
    /// The bits of its key that the result reads.
    shown: Word,
    key: Word,
    /// Whether an equal way ends with other such bits. Only the order of the choices can part those.
    is_tied: bool,
}

impl<P: Price> Winner<P> {
    fn offer(self, best: &mut Option<Self>) {
        match best {
            Some(own) if (own.price, own.time) < (self.price, self.time) => {}
            Some(own) if (own.price, own.time) == (self.price, self.time) => {
                own.is_tied |= own.shown != self.shown
            }
            _ => *best = Some(self),
        }
    }
}

impl Call<'_> {
    /// `None` if this method cannot give the answer after all.
    pub(super) fn cheapest(&mut self, marks: &mut MarkTable) -> Attempted<Option<usize>> {
        let run = self.run;
        let is_real =
            run.cost.is_some_and(|cost| self.cx.program.slots[cost.total].ty == Type::Real);
        let is_timed = run.conditions().any(|(stop, _)| !run.ignores_winner(stop));
        match (is_real, is_timed) {
            (false, false) => self.cheapest_with::<u64, u32>(marks),
            (false, true) => self.cheapest_with::<u64, u64>(marks),
            (true, false) => self.cheapest_with::<u128, u32>(marks),
            (true, true) => self.cheapest_with::<u128, u64>(marks),
        }
    }

    fn cheapest_with<P: Price, W: Waiting>(
        &mut self,
        marks: &mut MarkTable,
    ) -> Attempted<Option<usize>> {
        let cx = self.cx;
        let run = self.run;
        self.list_starts()?;
        self.registers.marks = marks.begin(self.keys.bits().unwrap_or_default());
        self.registers.ends_at_stop = 0;
        // Where no rule can be an error, the order in which states are expanded is free.
        let is_order_free = !self.expander(Output::Unmarked)?.may_fail();
        let bound = (is_order_free && !W::IS_TIMED)
            .then(|| DistanceBound::<P>::new(self))
            .transpose()?
            .flatten();
        cx.watch.note(if bound.is_some() { Technique::DistanceBound } else { Technique::Cheapest });
        // With a bound, the state is one position.
        let [row, col] = [0, 1].map(|index| self.keys.field(index).unwrap_or_default());
        let estimate = |key: Word| match &bound {
            Some(bound) => bound.at([row.of(key), col.of(key)]),
            None => P::default(),
        };

        let waits_once = self.plan.has_tolls && !W::IS_TIMED && bound.is_none();
        let mut frontier = Frontier::<P, W>::new();
        let mut cheapest: Option<Winner<P>> = None;
        let is_read =
            |slot: &Slot| run.conditions().any(|(stop, _)| run.stops[stop].reads.contains(slot));
        let shown = run
            .state_slots()
            .filter(is_read)
            .fold(0, |all, slot| all | self.keys.masks_of(slot)[0]);
        let winner = |price, time, stop, key| Winner {
            price,
            time,
            stop,
            shown: key & shown,
            key,
            is_tied: false,
        };
        for record in self.records() {
            match RecordTag(record[1]).stop() {
                Some(stop) => winner(P::default(), 0, stop, record[0]).offer(&mut cheapest),
                None if waits_once && !marks.mark(record[0]) => {}
                None => frontier.push(estimate(record[0]), W::new(record[0], 0)),
            }
        }
        let mut batch = Vec::new();
        let mut keys = Vec::new();
        let mut marked = Vec::new();
        let mut times = HashMap::default();
        let collector = |survey| Collector::new(cx, run, survey, self.plan.swaps_grid);
        let mut collectors: SmallVec<[Collector; 2]> = run.surveys.iter().map(collector).collect();
        let mut count = 0;
        let mut most = 0;
        let mut latest = None;
        // If every state has many steps, each waits many times over. Keeping costs then takes less.
        let mut waiting = 0_usize;
        let keys_bits = self.keys.bits().unwrap_or_default();
        let most_waiting = (WAITS_PER_KEY << keys_bits).max(cx.settings.thresholds.stretch as u64);
        while let Some(price) = frontier.pop_batch(&mut batch) {
            if cheapest.is_some_and(|Winner { price: least, .. }| {
                price > least || price == least && is_order_free && !W::IS_TIMED
            }) {
                break;
            }
            // Free steps at the stop's price may have no end.
            let is_plateau = latest.replace(price) == Some(price)
                && cheapest.is_some_and(|Winner { price: least, .. }| least == price);
            if !is_plateau {
                most = 2 * count + cx.settings.thresholds.stretch;
            }
            let may_cross = self.plan.crosses_plateau && !W::IS_TIMED && count <= most;
            waiting = waiting.saturating_sub(batch.len());
            if is_plateau && !may_cross
                || waiting as u64 > most_waiting
                || price > P::of_ticks(1 << 62)
            {
                return Ok(None);
            }
            if W::IS_TIMED {
                share_least_times(&mut batch, &mut times);
            }
            if !waits_once {
                let kept = keep_new(&mut batch, |state| marks.mark(state.key()));
                batch.truncate(kept);
            }
            if let Some(slot) = run.cost.and_then(|cost| cost.so_far) {
                cx.set_integer(slot, word_of(&price.value()));
            }
            for part in batch.chunks(RecordTag::LARGEST_BATCH) {
                keys.clear();
                keys.extend(part.iter().map(|state| state.key()));
                count += keys.len();
                for collector in &mut collectors {
                    let cost = word_of(&price.value());
                    collector.add_states(self.keys, keys.chunks_exact(1).map(|key| (key, cost)));
                }
                if count <= cx.settings.thresholds.stretch {
                    marked.extend_from_slice(&keys);
                }
                match self.expand_batch(&keys) {
                    // In the order of time, the search might have ended before this state.
                    Err(Interruption::Failed(_)) if is_plateau => {
                        return Ok(cx.watch.check().map(|()| None)?);
                    }
                    expanded => expanded?,
                };
                let records = super::records::written(self.registers).as_chunks().0;
                waiting += if waits_once { 0 } else { records.len() };
                for [key, tag, cost] in records {
                    let tag = RecordTag(*tag);
                    let cost = *cost as u64;
                    let parent = part[tag.parent()];
                    let time = parent.time() + 1;
                    // A step that costs nothing could shorten a path to a state that has left.
                    let paid = if bound.is_some() { price - estimate(parent.key()) } else { price };
                    let total = paid.plus(cost).filter(|_| !W::IS_TIMED || cost != 0);
                    let Some(total) = total else { return Ok(None) };
                    match tag.stop() {
                        Some(stop) => winner(total, time, stop, *key).offer(&mut cheapest),
                        None if waits_once && !marks.mark(*key) => {}
                        None if bound.is_none() => frontier.push(total, W::new(*key, time)),
                        None => frontier.push(total + estimate(*key), W::new(*key, time)),
                    }
                }
            }
            cx.count(0, batch.len());
            self.add_work(batch.len())?;
        }
        if marked.len() == count {
            while waits_once && !batch.is_empty() {
                marked.extend(batch.iter().map(|state| state.key()));
                frontier.pop_batch(&mut batch);
            }
            marks.clear(marked.into_iter());
        }
        if cheapest.is_some_and(|winner| winner.is_tied) {
            return Ok(None);
        }
        cx.set_integer(run.time, cheapest.map_or(0, |winner| winner.time.into()));
        let Some(Winner { price, stop, key, .. }) = cheapest else {
            return Ok(Some(search::exhausted(run)?));
        };
        if run.reads_path(stop as usize) {
            self.load(&[key]);
        }
        if let Some(cost) = run.cost {
            cx.set_integer(cost.total, word_of(&price.value()));
        }
        Ok(Some(stop as usize))
    }
}

/// An integer, or the bits of a real.
pub fn word_of(number: &Value) -> Word {
    match number {
        Value::Int(number) => *number,
        Value::Real(number) => number.to_bits() as Word,
        _ => 0,
    }
}
