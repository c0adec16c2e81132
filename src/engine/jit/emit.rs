//! Compiles what is done at each outcome of a search's tick: its stops, its mark and its record.

use super::builder::{Builder, register, runtime};
use super::context::Exit;
use super::expand::{Emitter, Filter, HUGE_COST};
use crate::engine::search::any_stop_reads_history;
use crate::ir::Type;
use crate::plan::Rules;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};

impl Builder<'_> {
    /// Goes on if no stop holds. `at_stop` must end its block.
    pub fn stop_that_holds(&mut self, rules: &Rules, at_stop: impl Fn(&mut Self, usize)) {
        for (stop, condition) in &rules.conditions {
            let (holds, next, before) = (self.cold_block(), self.block(), self.inside.len());
            self.jump_if_alive_and(condition, holds);
            self.jump(next);
            self.enter(holds);
            self.drop_if_dead();
            let known = self.inside.split_off(before);
            at_stop(self, *stop);
            self.inside.extend(known);
            self.enter(next);
        }
    }

    pub fn emit(&mut self, emitter: &Emitter) {
        let before = self.inside.clone();
        self.speculating(|this, done| this.emit_until(emitter, done));
        self.inside = before;
    }

    fn emit_until(&mut self, emitter: &Emitter, done: ir::Block) {
        let tag = if emitter.is_tagged() { self.code.use_var(emitter.tag) } else { self.int(0) };
        // Only following a path needs the number of each choice.
        if any_stop_reads_history(emitter.run) {
            let is_alive = self.is_alive();
            let next_tag = self.code.ins().iadd(tag, is_alive);
            self.code.def_var(emitter.tag, next_tag);
        }
        let mut key = None;
        let stops = |this: &mut Self, key: &Option<Vec<ir::Value>>| {
            this.stop_that_holds(emitter.rules, |this, stop| {
                let (key, tag) = (
                    key.clone().unwrap_or_else(|| this.key_now(emitter)),
                    this.code.ins().bor_imm_s(tag, (stop as i64 + 1) << 32),
                );
                this.write_record(emitter, key, tag);
                let (ends, output, stop) = (
                    this.get(register!(ends_at_stop)),
                    this.code.use_var(emitter.output),
                    this.size(stop),
                );
                this.unless(ends, done);
                this.put(register!(output), output);
                this.put(register!(detail), stop);
                this.leave(Exit::Stop);
            });
        };
        if !emitter.tests_stops_late {
            stops(self, &key);
        }
        if emitter.expansion.filter == Filter::None {
            if emitter.run.within.is_some() {
                let only_stops = self.get(register!(only_stops));
                self.jump_if(only_stops, done);
            }
        } else if emitter.expansion.filter == Filter::Open {
            let packed = key.insert(self.key_now(emitter))[0];
            self.put_off_closed(emitter, packed, done);
        } else {
            let packed = key.insert(self.key_now(emitter))[0];
            match emitter.closing.is_empty()
                && emitter.late.is_empty()
                && emitter.expansion.filter != Filter::Flood
            {
                true => self.mark_if_alive(packed, emitter.table, done),
                false => self
                    .mark(packed, emitter.table, done, |this| this.perform(emitter.closing, done)),
            }
        }
        if emitter.tests_stops_late {
            self.perform(emitter.late, done);
            stops(self, &key);
        }
        let key = key.unwrap_or_else(|| self.key_now(emitter));
        match emitter.expansion.filter {
            Filter::Flood => self.hold(emitter, key[0]),
            _ => self.write_record(emitter, key, tag),
        }
    }

    /// Drops an edge to a state that is closed, unless its cost is so large that a sum could overflow.
    fn put_off_closed(&mut self, emitter: &Emitter, key: ir::Value, done: ir::Block) {
        let cost = emitter.run.cost.expect("only a search with costs closes states").tick;
        let huge = if self.types[cost] == Type::Real {
            (HUGE_COST as f64).to_bits() as i64
        } else {
            HUGE_COST
        };
        let (cost, (_, is_open)) = (self.words_of(cost)[0], self.find_mark(key, emitter.table));
        let is_huge = self.test(IntCC::UnsignedGreaterThanOrEqual, cost, huge);
        let is_huge = self.truth(is_huge).value;
        let is_kept = self.code.ins().bor(is_open, is_huge);
        self.put_off(is_kept, done);
    }

    fn make_room(&mut self, emitter: &Emitter, bytes: usize) {
        let (output, end) = (self.code.use_var(emitter.output), self.get(register!(output_end)));
        let after = self.code.ins().iadd_imm_s(output, bytes as i64);
        let is_full = self.code.ins().icmp(IntCC::UnsignedGreaterThan, after, end);
        self.seldom(is_full, |this| {
            let (moved, bail) =
                (this.call(runtime!(grow_output), &[output]), this.exit(Exit::Bail));
            this.unless(moved, bail);
            this.code.def_var(emitter.output, moved);
        });
    }

    pub fn write_record(&mut self, emitter: &Emitter, mut record: Vec<ir::Value>, tag: ir::Value) {
        let key_words = record.len();
        record.extend(emitter.is_tagged().then_some(tag));
        record.extend(emitter.run.cost.map(|cost| self.words_of(cost.tick)[0]));
        let bytes = 8 * record.len();
        match emitter.most_outcomes {
            // A dead outcome is written too, and then written over.
            Some(outcomes) => {
                self.built.output_words = ((outcomes + 1) * record.len()).div_ceil(key_words)
            }
            None => self.make_room(emitter, bytes),
        }
        let output = self.code.use_var(emitter.output);
        record
            .into_iter()
            .enumerate()
            .for_each(|(index, word)| self.store(word, output, 8 * index));
        let is_alive = self.is_alive();
        let after = self.element(output, is_alive, bytes);
        self.code.def_var(emitter.output, after);
    }
}
