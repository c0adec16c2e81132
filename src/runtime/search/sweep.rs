//! Breadth-first search with a bit for each key. Compiled code works through the queue, and tests
//! and sets the bits. It returns here now and then, so that the front of the queue can be dropped.

use super::fetching::{self, Fetcher};
use super::marks::Marks;
use super::parents::{ParentLinks, link};
use super::{Attempted, Call, Collector, Interruption, RecordTag, records};
use crate::analysis::Tag;
use crate::drivers::search::{self, ROOT, admit_states};
use crate::engine::Technique;
use crate::lir::{WORD_BYTES, Word};
use crate::runtime::code::Output;
use crate::runtime::frame::{Exit, RunRegisters};
use crate::runtime::kernels::{Demand, vectorised};
use crate::runtime::ptr::bytes;

/// How many states show which poses a search has.
const SAMPLED: usize = 256;

struct Winner {
    stop: usize,
    key: Word,
    tag: Word,
    time: Word,
}

impl Call<'_> {
    pub(super) fn sweep(
        &mut self,
        tag: Tag,
        marks: &mut Marks,
        demand: &mut Demand,
    ) -> Attempted<usize> {
        let cx = self.cx;
        let run = self.run;
        self.list_starts()?;
        let width = 1 + usize::from(tag != Tag::Nothing);
        let table_bits = self.keys.table_bits();
        cx.watch.note(if table_bits.is_some() { Technique::Sweep } else { Technique::HashedSweep });
        self.registers.marks = marks.begin(table_bits);
        let mut winner = self.queue_starts(tag, width, marks);
        self.expander(Output::Queue(tag))?;
        if self.plan.allows_repeats {
            self.keys.allow_repeats(self.registers);
        }

        let swaps_grid = self.plan.swaps_grid;
        // `collect` would move each collector several times, which shows in a tiny search.
        let mut collectors = smallvec::SmallVec::<[Collector; 2]>::new();
        for survey in &run.surveys {
            collectors.push(Collector::new(cx, run, survey, swaps_grid));
        }
        let mut links = ParentLinks::default();
        let mut is_whole = true;
        let mut states = 0;
        // With no stop to wait for, a large search's marks tell a survey all, and 64 cells at a time.
        let mut reads_marks = false;
        let mark_words = table_bits.map_or(usize::MAX, |bits| (1_usize << bits).div_ceil(64));
        let mut stretch = cx.settings.thresholds.stretch;
        let mut fetchers = Vec::new();
        while winner.is_none() {
            let first = self.registers.head - self.registers.base;
            let exit = match self.keys.keying.is_deferred {
                true => self.expand_deferring(width, marks)?,
                false => {
                    self.registers.pause = self.registers.head + bytes(width * stretch);
                    self.expand()?
                }
            };
            let expanded =
                ((self.registers.head - self.registers.base - first) / bytes(width)) as usize;
            states += expanded;
            cx.count(0, expanded);
            if exit == Exit::Paused && self.registers.poses == 0 {
                let latest = records::written(self.registers).rchunks_exact(width).take(SAMPLED);
                self.registers.poses = self.keys.poses(latest.map(|entry| entry[0]));
            }
            self.add_work(expanded)?;
            if demand.is_met_by(states) {
                *demand = Demand::Met;
            }
            match exit {
                Exit::Paused if *demand == Demand::Met => return Err(Interruption::Restart),
                Exit::Paused => {}
                Exit::Stopped => {
                    let [stop, key, tag] = self.registers.detail;
                    winner = Some(Winner {
                        stop: stop as usize,
                        key,
                        tag,
                        time: self.registers.time + 1,
                    });
                    break;
                }
                _ => break,
            }
            let queue = records::written(self.registers);
            let done = ((self.registers.head - self.registers.base) / WORD_BYTES) as usize;
            // By the first pause the rules have filled their caches.
            if states == expanded {
                fetchers = Fetcher::of(self);
            }
            for fetcher in &fetchers {
                stretch = stretch.min(fetching::STRETCH);
                queue[done..]
                    .iter()
                    .step_by(width)
                    .take(stretch)
                    .for_each(|key| fetcher.fetch_round(*key));
            }
            // Moving the rest of the queue costs no more than what has been done since the last time.
            if 2 * done >= queue.len() {
                reads_marks = reads_marks
                    || run.conditions().next().is_none()
                        && mark_words <= 4 * states
                        && collectors.iter_mut().all(|own| own.can_read_marks(self.keys, states));
                if !reads_marks {
                    self.retire(tag, &queue[..done], &mut collectors, &mut links);
                }
                admit_states(links.len() + queue.len())?;
                queue.copy_within(done.., 0);
                self.registers.head -= bytes(done);
                self.registers.layer_end -= bytes(done);
                self.registers.tail -= bytes(done);
                is_whole = false;
            }
        }

        let queue = &*records::written(self.registers);
        if is_whole && table_bits.is_some() {
            marks.table.clear((0..queue.len() >> (width - 1)).map(|state| queue[state * width]));
        }
        let Some(winner) = winner else {
            match reads_marks {
                true => collectors.iter_mut().for_each(|own| {
                    vectorised(
                        #[inline(always)]
                        || own.add_marks(self.keys, &marks.table.words()[..mark_words]),
                    )
                }),
                false => self.retire(tag, queue, &mut collectors, &mut links),
            }
            cx.set_integer(run.time, self.registers.time.max(0));
            return Ok(search::exhausted(run)?);
        };
        let earlier = ((self.registers.layer_end - self.registers.base) / WORD_BYTES) as usize;
        self.retire(tag, &queue[..earlier], &mut collectors, &mut links);
        for collector in &mut collectors {
            collector.add_states(self.keys, [(&[winner.key][..], winner.time)].into_iter());
        }
        if run.reads_history(winner.stop) {
            self.follow(&links.choices_to(winner.tag))?;
        } else if run.reads_path(winner.stop) {
            self.load(&[winner.key]);
        }
        cx.set_integer(run.time, winner.time);
        Ok(winner.stop)
    }

    /// Expands a few states of one layer. The code leaves every outcome in the queue, and its objects with
    /// their pools. They are numbered and marked here, together, so that the waits for their tables overlap.
    fn expand_deferring(&mut self, width: usize, marks: &mut Marks) -> Attempted<Exit> {
        const BATCH: usize = 128;
        let RunRegisters { head, layer_end, base, tail, .. } = *self.registers;
        let batch_end = head + bytes(width * self.cx.settings.thresholds.stretch.min(BATCH));
        let layer_end = if head == layer_end { tail } else { layer_end };
        self.registers.pause = if head == tail { batch_end } else { batch_end.min(layer_end) };
        let exit = self.expand()?;
        let queue = records::written(self.registers);
        let first = ((tail - base) / WORD_BYTES) as usize;
        if let Err([field, number]) = self.keys.number_deferred(queue) {
            self.registers.detail = [field, number, 0];
            return self.unless_overflowed(Exit::Overflowed);
        }
        if exit == Exit::Stopped && first < queue.len() {
            self.registers.detail[1] = queue[queue.len() - width];
        }
        let kept = marks.mark_all(&mut queue[first..], width);
        self.registers.tail = self.registers.base + bytes(first + kept);
        Ok(exit)
    }

    /// Turns the starts' records into the first layer, unless a start is at a stop.
    fn queue_starts(&mut self, tag: Tag, width: usize, marks: &mut Marks) -> Option<Winner> {
        let words = records::written(self.registers);
        let mut winner = None;
        let mut used = 0;
        for record in (0..words.len()).step_by(2) {
            let key = words[record];
            let start = RecordTag(words[record + 1]);
            let own = if tag == Tag::Parent { link(ROOT, start.choice()) } else { 0 };
            if let Some(stop) = start.stop() {
                winner.get_or_insert(Winner { stop: stop as usize, key, tag: own, time: 0 });
            } else if marks.mark(key) {
                words[used..][..width].copy_from_slice(&[key, own][..width]);
                used += width;
            }
        }
        let registers = &mut self.registers;
        registers.tail = registers.base + bytes(used);
        registers.head = registers.base;
        registers.layer_end = registers.base;
        registers.time = -1;
        registers.number = 0;
        winner
    }

    /// Keeps what the results need of a stretch of the queue.
    fn retire(
        &self,
        tag: Tag,
        queue: &[Word],
        collectors: &mut [Collector],
        links: &mut ParentLinks,
    ) {
        if tag == Tag::Parent {
            queue.as_chunks().0.iter().for_each(|[_, link]| links.push(*link));
        }
        for collector in collectors {
            match tag {
                Tag::Nothing => {
                    collector.add_states(self.keys, queue.chunks_exact(1).map(|key| (key, 0)))
                }
                _ => collector
                    .add_states(self.keys, queue.chunks_exact(2).map(|state| (state, state[1]))),
            }
        }
    }
}
