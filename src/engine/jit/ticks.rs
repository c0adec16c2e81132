//! Compiles a simulation's inner loop: ticks until an event.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};

use super::builder::{Builder, register, runtime};
use super::context::Exit;
use super::packing::{Part, parts};
use crate::ir::{Ending, Run, Slot, SlotSet};
use crate::plan::Rules;

/// How a simulation's code notices that it has come back to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ticking {
    /// It compares each state with one watched state, whose words follow the variables'.
    Watching,
    /// A table holds, for each packed state, the time of its first visit plus `base`.
    Stamping,
    /// A table holds a bit for each packed state.
    Marking,
    /// It does not. It returns when an agent turns, and notes what this parameter was compared with.
    Leaping(Slot),
}

impl Builder<'_> {
    pub fn ticks_unit(&mut self, run: &Run, rules: &Rules, ticking: Ticking) {
        let used = self.survey_rules(run, rules);
        let (state, changing): (Vec<Slot>, SlotSet) =
            (run.state_slots().collect(), run.state_slots().chain(run.carried_slots()).collect());
        let first_variable = self.take_inputs(&(&used - &changing));
        let mut offset = first_variable;
        self.mutable.extend(&changing);
        for slot in run.state_slots().chain(run.carried_slots()) {
            if rules.types[slot].is_flat() {
                self.take_words(slot, &mut offset);
                self.built.variables.push(slot);
            } else {
                self.take_home(slot);
                self.own(slot, &rules.tick, &rules.exprs());
            }
        }
        let words = self.get(register!(words));
        let state_words: usize = state.iter().map(|slot| self.words_of(*slot).len()).sum();
        let watched: Vec<ir::Value> =
            (0..state_words).map(|index| self.load(words, 8 * (offset + index))).collect();
        let parts = parts(run, rules, 0);
        let packings = if matches!(ticking, Ticking::Stamping | Ticking::Marking) {
            self.packings(run, rules, &parts)
        } else {
            Vec::new()
        };
        if let Ticking::Leaping(parameter) = ticking {
            let corners = [i64::MAX, i64::MAX, i64::MIN, i64::MIN].map(|corner| self.int(corner));
            self.probe = Some((parameter, corners.map(|corner| self.variable(corner))));
        }
        let (time, until, table, base) = (
            self.get(register!(time)),
            self.get(register!(until)),
            self.get(register!(table)),
            self.get(register!(base)),
        );
        let (clock, exit, out) = (self.variable(time), self.int(0), self.cold_block());
        let exit = self.variable(exit);
        let leave = |this: &mut Self, reason: Exit| {
            let reason = this.int(reason as i64);
            this.code.def_var(exit, reason);
            this.jump(out);
        };
        let [reached, stuck, stable, returned] = [(); 4].map(|()| self.cold_block());

        let head = self.loop_head();
        let time = self.code.use_var(clock);
        let fields: Vec<ir::Value> = parts
            .iter()
            .flat_map(
                |part| if let Part::Flat(slot) = part { self.words_of(*slot) } else { Vec::new() },
            )
            .collect();
        let key = self.pack(&packings, &fields);
        if ticking == Ticking::Stamping {
            self.stamp(key, table, base, time, |this| leave(this, Exit::Closed));
        }
        let is_due = self.code.ins().icmp(IntCC::SignedGreaterThanOrEqual, time, until);
        self.jump_if(is_due, reached);
        if ticking == Ticking::Marking {
            self.mark(key, table, returned, |_| {});
        }
        let time = self.code.ins().iadd_imm_s(time, 1);
        self.code.def_var(clock, time);
        self.set_time(run, rules, time);

        let (saved, ends_stable, ends_stuck) = (
            self.save(&changing),
            run.stop_on(Ending::Stable).is_some(),
            run.stop_on(Ending::Stuck).is_some(),
        );
        let rewinds = ends_stuck && self.fails_after_writing(&rules.tick, &mut false);
        let records = rewinds || ends_stable && self.writes_homes(&rules.tick);
        self.recording(records, |this| this.perform(&rules.tick, stuck));
        self.stop_that_holds(rules, |this, stop| {
            let stop = this.size(stop);
            this.put(register!(detail), stop);
            leave(this, Exit::Stop);
        });
        if ends_stable {
            self.go_on_if_changed(&saved, &state, stable);
        }
        if records {
            self.commit(&saved);
        }
        match ticking {
            Ticking::Watching => self.leave_if_watched(&state, &watched, returned),
            Ticking::Stamping | Ticking::Marking => {}
            Ticking::Leaping(_) => {
                let (others, straight): (Vec<Slot>, _) = (
                    state
                        .iter()
                        .copied()
                        .filter(|slot| run.agents.iter().all(|agent| agent.pos != *slot))
                        .collect(),
                    self.block(),
                );
                self.go_on_if_changed(&saved, &others, straight);
                self.jump(reached);
                self.enter(straight);
            }
        }
        self.loop_back(head);

        for (block, reason) in
            [(reached, Exit::Done), (stable, Exit::Stable), (returned, Exit::Returned)]
        {
            self.enter(block);
            leave(self, reason);
        }
        self.enter(stuck);
        self.restore(&saved, rewinds);
        // With no stop for it, being stuck is an error, and its message needs the tick undone.
        leave(self, if ends_stuck { Exit::Stuck } else { Exit::Bail });

        self.enter(out);
        let variables: Vec<ir::Value> =
            self.built.variables.clone().into_iter().flat_map(|slot| self.words_of(slot)).collect();
        variables
            .into_iter()
            .enumerate()
            .for_each(|(index, word)| self.store(word, words, 8 * (first_variable + index)));
        for (index, corner) in self.probe.into_iter().flat_map(|(_, corners)| corners).enumerate() {
            let corner = self.code.use_var(corner);
            self.put(register!(probed) + 8 * index, corner);
        }
        let (time, exit) = (self.code.use_var(clock), self.code.use_var(exit));
        self.put(register!(time), time);
        self.code.ins().return_(&[exit]);
    }

    /// A stamp below `base` is left from an earlier run.
    fn stamp(
        &mut self,
        key: ir::Value,
        table: ir::Value,
        base: ir::Value,
        time: ir::Value,
        closed: impl FnOnce(&mut Self),
    ) {
        let entry = self.element(table, key, 4);
        let (old, new) = (
            self.code.ins().uload32(MemFlagsData::trusted(), entry, 0),
            self.code.ins().iadd(base, time),
        );
        let first_visit = self.code.ins().isub(old, base);
        let is_repeat = self.code.ins().icmp(IntCC::UnsignedLessThan, first_visit, time);
        self.seldom(is_repeat, |this| {
            this.put(register!(detail), first_visit);
            closed(this);
            let unreachable = this.block();
            this.enter(unreachable);
        });
        self.code.ins().istore32(MemFlagsData::trusted(), new, entry, 0);
    }

    fn leave_if_watched(&mut self, state: &[Slot], watched: &[ir::Value], returned: Block) {
        let differs = self.block();
        let words: Vec<ir::Value> = state.iter().flat_map(|slot| self.words_of(*slot)).collect();
        // Two words at a time, because one coordinate alone is equal too often to predict.
        for (words, watched) in words.chunks(2).zip(watched.chunks(2)) {
            let differences: Vec<ir::Value> = words
                .iter()
                .zip(watched)
                .map(|(now, then)| self.code.ins().bxor(*now, *then))
                .collect();
            let any = self.code.ins().bor(differences[0], differences[differences.len() - 1]);
            self.jump_if(any, differs);
        }
        let watches = self.get(register!(watches));
        self.unless(watches, differs);
        let homes: Vec<(usize, Slot)> = state
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((index, self.home_of(*slot)?)))
            .collect();
        if !homes.is_empty() {
            let homes = self.pin(homes);
            let is_watched = self.call(runtime!(is_watched), &[homes]);
            self.unless(is_watched, differs);
        }
        self.jump(returned);
        self.enter(differs);
    }
}
