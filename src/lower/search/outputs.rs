//! What is done with each outcome of a tick: it joins a sweep's queue, or becomes a record.

use std::mem::offset_of;

use super::Emitter;
use crate::analysis::Tag;
use crate::analysis::predication::is_light_value;
use crate::ir::{Ending, Trigger, Type};
use crate::lir::{FRAME, Operand, WORD_BYTES, Word};
use crate::lower::branching::Sieve;
use crate::lower::calls::test_stops;
use crate::lower::exprs::word;
use crate::lower::function::{Exit as Label, Lowering};
use crate::lower::packing::Unpacked;
use crate::lower::value::Words;
use crate::lower::{actions, predication, slots};
use crate::runtime::Output;
use crate::runtime::frame::{Exit, RunRegisters};
use crate::runtime::search::{self, RecordTag};

/// For the outcomes of one state.
impl Sieve for (&Emitter<'_>, &Unpacked) {
    fn key(&self, f: &mut Lowering) -> Operand {
        self.0.packing.pack(f, Some(self.1), None)[0]
    }

    fn marks(&self, f: &Lowering) -> Operand {
        self.0.marks(f)
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn emit(&self, f: &mut Lowering<'a>, from: Option<&Unpacked>, skip: Label) {
        let b = f.b;
        let choice = self.choice.map_or(0.into(), |choice| b.get(choice));
        if let Some(next) = self.choice {
            b.set(next, b.add(choice, predication::holds(f)));
        }
        if self.has_last_layer() {
            // Nothing follows the last layer, so its states need no keys.
            b.when(
                b.le(b.load(FRAME, register!(self, within)), slots::words(f, self.run.time)[0]),
                || {
                    self.closing_tests.iter().for_each(|test| actions::action(f, test, skip));
                    self.stop_sweep(f, 0.into(), 0.into());
                    f.leave(skip);
                },
            );
        }
        let offset = || b.sub(b.get(self.tail), b.load(FRAME, register!(self, base)));
        let key = self.packing.pack(f, from, self.is_deferred.then(offset));
        match self.output {
            Output::Queue(tag) => self.enqueue(f, key[0], tag, choice, skip),
            _ => self.record(f, key, choice, from.is_some(), skip),
        }
    }

    /// Whether `emit` can be lowered while there is a predicate.
    pub(super) fn heeds_predicate(&self, f: &Lowering) -> bool {
        let mut tests = self.run.conditions().map(|(_, test)| test).chain(&self.run.labels);
        !f.rules.is_in_order
            && !self.has_last_layer()
            && (self.skips_marked || tests.all(is_light_value))
    }

    /// Whether the search has a `within`, and nothing reads the states that are reached at that time.
    fn has_last_layer(&self) -> bool {
        let run = self.run;
        self.output == Output::Queue(Tag::Nothing)
            && run.within.is_some()
            && run.surveys.is_empty()
            && run.conditions().all(|(stop, _)| !run.reads_path(stop))
            && run
                .stop_on(Ending::Exhausted)
                .is_some_and(|stop| run.stops[stop].result.as_constant().is_some())
            && !run.stops.iter().any(|stop| {
                matches!(stop.trigger, Trigger::On(_)) && stop.reads.contains(&run.time)
            })
            && run.reporting.is_none()
            && self.packing.has_objects()
    }

    fn marks(&self, f: &Lowering) -> Operand {
        f.b.load(FRAME, register!(self, marks))
    }

    /// Whether an outcome that is marked may be passed over before it is even made.
    pub(super) fn may_sieve(&self) -> bool {
        self.skips_marked && self.choice.is_none() && self.packing.is_additive()
    }

    fn enqueue(&self, f: &mut Lowering<'a>, key: Operand, tag: Tag, choice: Operand, skip: Label) {
        let b = f.b;
        let own = match tag {
            Tag::Nothing => 0.into(),
            Tag::Time => slots::words(f, self.run.time)[0],
            Tag::Parent => b.or(b.shl(b.get(self.number), 32), choice),
        };
        let entry = &[key, own][..1 + usize::from(tag != Tag::Nothing)];
        if self.is_deferred {
            self.write(f, entry, predication::holds(f));
            return self.stop_sweep(f, key, own);
        }
        let [address, marks, is_marked] = b.load_bit(self.marks(f), key);
        // No stop held when the state was marked, so none holds now unless it reads more.
        if self.skips_marked {
            predication::require_that(f, b.xor(is_marked, 1), skip);
            predication::settle_for_good(f);
        }
        self.closing_tests.iter().for_each(|test| actions::action(f, test, skip));
        self.stop_sweep(f, key, own);
        let counts = predication::holds(f);
        b.store(address, 0, b.or(marks, b.shl(counts, key)));
        // Without a branch, because whether a state is new cannot be predicted.
        let is_new = b.and(counts, b.xor(is_marked, 1));
        self.write(f, entry, is_new);
    }

    fn stop_sweep(&self, f: &mut Lowering<'a>, key: Operand, tag: Operand) {
        test_stops(f, self.run, &mut |f, index| {
            f.store_words(FRAME, register!(self, detail), &[index.into(), key, tag]);
            self.finish(f, Exit::Stopped);
        });
    }

    fn record(
        &self,
        f: &mut Lowering<'a>,
        mut words: Words,
        choice: Operand,
        is_tick: bool,
        skip: Label,
    ) {
        let b = f.b;
        let run = self.run;
        let cost = run.cost.map(|cost| {
            (if is_tick { slots::words(f, cost.tick)[0] } else { 0.into() }, f.type_of(cost.tick))
        });
        if let Some((cost, ty)) =
            cost.filter(|_| self.output == Output::Unmarked && run.stops_read_only_state())
        {
            // The driver must see a step that costs nothing, or so much that a sum could overflow.
            let most = if *ty == Type::Real { 2_f64.powi(40).to_bits() as Word } else { 1 << 40 };
            let is_idle =
                b.and(b.load_bit(self.marks(f), words[0])[2], b.lt_unsigned(b.sub(cost, 1), most));
            predication::require_that(f, b.xor(is_idle, 1), skip);
            if !self.heeds_predicate(f) {
                predication::settle_for_good(f);
            }
        }
        let stop = b.join();
        f.block(|f, tested| {
            test_stops(f, run, &mut |f, index| {
                b.set(stop, index + 1);
                f.leave(tested);
            });
            b.set(stop, 0);
        });
        let stop = b.get(stop);
        let parent = b.shl(b.get(self.number), RecordTag::PARENT_SHIFT);
        words.push(b.or(b.or(parent, choice), b.shl(stop, RecordTag::STOP_SHIFT)));
        words.extend(cost.map(|(cost, _)| cost));
        words.extend(run.labels.iter().map(|label| word(f, label)));
        self.write(f, &words, predication::holds(f));
        if is_tick && cost.is_none() {
            b.rarely(stop, || {
                b.when(b.load(FRAME, register!(self, ends_at_stop)), || {
                    self.finish(f, Exit::Stopped)
                })
            });
        }
    }

    /// Adds the words at `tail` if `is_kept` is 1. Each state ends by making room, which is enough for
    /// the first few places that no loop comes back to.
    fn write(&self, f: &mut Lowering, words: &[Operand], is_kept: Operand) {
        let b = f.b;
        f.store_words(b.get(self.tail), 0, words);
        b.set(self.tail, b.add(b.get(self.tail), b.mul(is_kept, WORD_BYTES * words.len() as Word)));
        let spare = self.spare_records.get();
        match spare > 0 && b.loop_depth() == 1 {
            true => self.spare_records.set(spare - 1),
            false => self.make_room(f),
        }
    }

    pub(super) fn make_room(&self, f: &Lowering) {
        let b = f.b;
        b.rarely(b.lt_unsigned(b.load(FRAME, register!(self, limit)), b.get(self.tail)), || {
            let distance = call!(f, search::grow, f.frame_address(self.registers));
            b.set(self.tail, b.add(b.get(self.tail), distance));
            if let Output::Queue(_) = self.output {
                b.set(self.head, b.add(b.get(self.head), distance));
                for offset in [register!(self, layer_end), register!(self, pause)] {
                    b.store(FRAME, offset, b.add(b.load(FRAME, offset), distance));
                }
            }
        });
    }
}
