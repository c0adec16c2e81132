//! Compiles a search's inner loop: for each packed state in, a record for each successor out.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::Variable;

use super::branching::Next;
use super::builder::{Builder, register};
use super::context::Exit;
use super::packing::{Packing, Part, parts};
use crate::ir::{Action, ActionKind, Clock, Run, SlotSet, split_closing_tests};
use crate::plan::{Rules, block_size, most_outcomes};

/// How a search's code is to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expansion {
    /// Whether a state is one word of bit fields. Otherwise each field has a word.
    pub is_packed: bool,
    /// How many words a set of small items has. With none, sets are pooled like other collections.
    pub mask_words: usize,
    pub filter: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Every edge gives a key, a `Tag` and its cost.
    None,
    /// Like `None`, but an edge with no stop is dropped if a table has a bit for its key.
    Open,
    /// A table has a bit for each key. Only a new state gives a record, which is just its key.
    Seen,
    /// Like `Seen`, with a `Tag` after the key.
    SeenTagged,
    /// Like `Seen`, but new states are expanded at once, depth first, and only the table tells.
    Flood,
}

/// Two costs below this have a sum that fits.
pub const HUGE_COST: i64 = 1 << 62;

/// The word of a record that says where it came from.
#[derive(Clone, Copy)]
pub struct Tag(pub u64);

impl Tag {
    pub fn of_start(choice: u32, stop: Option<usize>) -> Self {
        Self(stop.map_or(0, |stop| stop as u64 + 1) << 32 | u64::from(choice))
    }

    /// The index in the input of the state that was expanded.
    pub fn parent(self) -> usize {
        (self.0 >> 48) as usize
    }

    pub fn stop(self) -> Option<u32> {
        u32::from((self.0 >> 32) as u16).checked_sub(1)
    }

    pub fn choice(self) -> u32 {
        self.0 as u32
    }
}

pub struct Emitter<'e> {
    pub run: &'e Run,
    pub rules: &'e Rules,
    pub expansion: Expansion,
    pub parts: Vec<Part>,
    pub packings: Vec<Packing>,
    /// Tests that cannot be an error, and so need making only for a state that is new.
    pub closing: &'e [Action],
    /// Requirements that depend only on the new state, and so need testing only when it is new.
    pub late: &'e [Action],
    pub tests_stops_late: bool,
    /// If a state has few enough successors, room for all of them is made before the call.
    pub most_outcomes: Option<usize>,
    /// For each pooled part, the number that it had at the start of the tick.
    pub pooled: Vec<Variable>,
    /// The parent's index and the count of outcomes so far.
    pub tag: Variable,
    pub output: Variable,
    /// In a flood: the key of the latest new successor, or -1, and its fields. Earlier ones wait in
    /// the output.
    pub held: Variable,
    pub latest: Vec<Variable>,
    pub table: ir::Value,
    pub base: ir::Value,
}

impl Emitter<'_> {
    pub fn is_tagged(&self) -> bool {
        matches!(self.expansion.filter, Filter::None | Filter::Open | Filter::SeenTagged)
    }
}

impl Builder<'_> {
    pub fn expansion_unit(&mut self, run: &Run, rules: &Rules, expansion: &Expansion) {
        self.mask_words = expansion.mask_words;
        let (parts, state): (_, SlotSet) =
            (parts(run, rules, expansion.mask_words), run.state_slots().collect());
        let mut fixed = &self.survey_rules(run, rules) - &state;
        fixed.extend(run.grid.filter(|grid| !state.contains(grid)));
        self.take_inputs(&fixed);
        self.mutable.extend(&state);
        parts.iter().for_each(|part| {
            if let Part::Pooled(slot) = part {
                self.take_home(*slot)
            }
        });
        self.records = Action::any(&rules.tick, &|action| {
            action.changes().is_some_and(|slot| {
                !rules.types[slot].is_flat() && !parts.contains(&Part::Mask(slot))
            })
        });

        let reads_only_state = |reads: SlotSet| {
            reads
                .iter()
                .all(|slot| state.contains(slot) || fixed.contains(slot) || *slot == run.time)
        };
        let tests_stops_late = !matches!(expansion.filter, Filter::None | Filter::Open)
            && rules.conditions.iter().all(|(_, condition)| reads_only_state(condition.reads()));
        let is_late = |action: &&Action| {
            tests_stops_late
                && expansion.filter == Filter::Seen
                && matches!(&action.kind, ActionKind::Require(condition, _) if reads_only_state(condition.reads()))
        };
        let (tick, late) = rules
            .tick
            .split_at(rules.tick.len() - rules.tick.iter().rev().take_while(is_late).count());
        self.built.marks_failures = !late.is_empty();
        let (tick, closing) = match tests_stops_late && expansion.filter == Filter::Seen {
            true => split_closing_tests(tick, &|_| false),
            false => (tick, &[][..]),
        };
        let field_count = parts.iter().map(|part| part.width(rules, self.mask_words)).sum();
        let (output, none, zero) = (self.get(register!(output)), self.int(-1), self.int(0));
        let emitter = Emitter {
            run,
            rules,
            expansion: *expansion,
            packings: if expansion.is_packed {
                self.packings(run, rules, &parts)
            } else {
                Vec::new()
            },
            closing,
            late,
            tests_stops_late,
            most_outcomes: most_outcomes(tick)
                .filter(|most| *most <= 32 && expansion.filter != Filter::Flood),
            held: self.variable(none),
            latest: (0..field_count).map(|_| self.variable(zero)).collect(),
            pooled: parts
                .iter()
                .filter(|part| matches!(part, Part::Pooled(_)))
                .map(|_| self.variable(none))
                .collect(),
            parts,
            tag: self.variable(zero),
            output: self.variable(output),
            table: self.get(register!(table)),
            base: self.get(register!(base)),
        };
        if !emitter.parts.contains(&Part::Clock) {
            let time = self.get(register!(time));
            self.set_time(run, rules, time);
        }
        match expansion.filter {
            Filter::Flood => self.flood(&emitter, tick),
            _ => self.each_state(&emitter, tick),
        }
        let output = self.code.use_var(emitter.output);
        self.put(register!(output), output);
        self.leave(Exit::Done);
    }

    fn each_state(&mut self, emitter: &Emitter, tick: &[Action]) {
        let (input, end) = (self.get(register!(input)), self.get(register!(input_end)));
        let (cursor, done) = (self.variable(input), self.block());
        let head = self.loop_head();
        let address = self.code.use_var(cursor);
        let is_more = self.code.ins().icmp(IntCC::UnsignedLessThan, address, end);
        self.unless(is_more, done);
        let count = emitter.latest.len();
        let key = self.load(address, 0);
        let (fields, key_words): (Vec<ir::Value>, _) = match emitter.expansion.is_packed {
            true => (emitter.packings.iter().map(|packing| self.unpack(packing, key)).collect(), 1),
            false => ((0..count).map(|index| self.load(address, 8 * index)).collect(), count + 1),
        };
        let next = self.code.ins().iadd_imm_s(address, 8 * key_words as i64);
        self.code.def_var(cursor, next);

        self.expand_state(emitter, key, &fields, tick);
        if emitter.is_tagged() {
            let tag = self.code.use_var(emitter.tag);
            let tag = self.code.ins().bor_imm_s(tag, (1 << 48) - 1);
            let tag = self.code.ins().iadd_imm_s(tag, 1);
            self.code.def_var(emitter.tag, tag);
        }
        self.loop_back(head);
        self.enter(done);
    }

    pub fn expand_state(
        &mut self,
        emitter: &Emitter,
        key: ir::Value,
        fields: &[ir::Value],
        tick: &[Action],
    ) {
        let expanded = self.block();
        if emitter.expansion.is_packed {
            self.note_unpacked(fields);
            let has_phase =
                emitter.run.cost.is_none() && emitter.run.clock != Clock::Phase(Vec::new());
            let key = if has_phase { self.pack(&emitter.packings, fields) } else { key };
            if has_phase {
                self.compute_now(key);
            }
            self.expanded = Some((key, fields.to_vec()));
        }
        self.load_state(emitter, fields, expanded);
        if emitter.expansion.filter != Filter::Flood {
            self.locate_agent(emitter.run);
        }
        let saved = self.save(&SlotSet::new());
        let tests = block_size(emitter.closing)
            + emitter.late.len() * 20
            + emitter.rules.conditions.len() * 10;
        let size = 12 + 4 * fields.len() + tests;
        let speculates = !self.records && emitter.expansion.filter != Filter::Flood;
        self.outcomes(
            tick,
            &mut Next { size, speculates, compile: &mut |this| this.emit(emitter) },
        );
        self.restore(&saved, self.records);
        self.join(expanded);
    }
}
