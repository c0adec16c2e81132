//! The parts of a key, and the code that packs them into bit fields.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};

use super::builder::{Builder, register};
use super::context::Exit;
use super::words::{Range, width};
use crate::engine::fast::Field;
use crate::ir::{Clock, Edges, Run, Slot, Type};
use crate::plan::Rules;

/// How one slot of the state goes into a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Flat(Slot),
    Mask(Slot),
    /// As the number that a pool gives its value.
    Pooled(Slot),
    /// With costs, states of different times are expanded together, so each carries its clock.
    Clock,
}

/// The parts of a run's key. Positions come first.
pub fn parts(run: &Run, rules: &Rules, mask_words: usize) -> Vec<Part> {
    let rank = run
        .grid
        .and_then(|grid| rules.types[grid].grid())
        .filter(|grid| grid.edges != Edges::Endless)
        .map(|grid| grid.rank);

    let is_small = |item: &Type| {
        matches!(item, Type::Char | Type::Int)
            || rank.is_some() && item.rank() == rank && !rules.swaps_grid
    };
    let part = |slot: Slot| match &rules.types[slot] {
        ty if ty.is_flat() => Part::Flat(slot),
        Type::Set(item) if mask_words > 0 && is_small(item) => Part::Mask(slot),
        _ => Part::Pooled(slot),
    };
    let mut slots: Vec<Slot> = run.state_slots().collect();
    slots.sort_by_key(|slot| run.agents.iter().all(|agent| agent.pos != *slot));
    let has_clock = run.cost.is_some() && run.clock != Clock::Phase(Vec::new());
    slots.into_iter().map(part).chain(has_clock.then_some(Part::Clock)).collect()
}

/// The indexes of this many parts, from the lowest bits of a key up, so that states which are met
/// close together in time have close keys. Breadth first, those are neighbours. Cheapest first, they
/// are the states of one cell, but a table that numbers them for a survey would then be too sparse.
pub fn bit_order(run: &Run, parts: usize) -> impl Iterator<Item = usize> + use<> {
    let is_reversed = run.cost.is_some() && run.surveys.is_empty();
    (0..parts).map(move |part| if is_reversed { parts - 1 - part } else { part })
}

impl Part {
    pub fn width(self, rules: &Rules, mask_words: usize) -> usize {
        match self {
            Self::Flat(slot) => width(&rules.types[slot]),
            Self::Mask(_) => mask_words,
            Self::Pooled(_) | Self::Clock => 1,
        }
    }

    /// Whether the checker keeps this part within the bounds that the layout starts from.
    pub fn is_bounded(self, run: &Run, keeps_agents_inside: bool) -> bool {
        let Self::Flat(slot) = self else { return false };
        run.agents.iter().any(|agent| agent.pos == slot) && keeps_agents_inside
            || run.state.iter().any(|variable| variable.slot == slot && variable.range.is_some())
    }
}

/// One field's place in a packed key, in registers.
pub struct Packing {
    bias: Option<ir::Value>,
    shift: Option<ir::Value>,
    mask: ir::Value,
    is_bounded: bool,
}

impl Builder<'_> {
    /// Loads the layout, unless it is constant.
    pub fn packings(&mut self, run: &Run, rules: &Rules, parts: &[Part]) -> Vec<Packing> {
        let (layout, mut packings) = (self.get(register!(layout)), Vec::new());
        for (number, part) in parts.iter().enumerate() {
            let (is_bounded, width) = (
                part.is_bounded(run, self.keeps_agents_inside),
                part.width(rules, self.mask_words),
            );
            let is_position =
                is_bounded && run.agents.iter().any(|agent| *part == Part::Flat(agent.pos));
            for index in 0..width {
                let known =
                    self.constants.as_ref().map(|constants| constants.fields[packings.len()]);
                let first = packings.len() * size_of::<Field>();
                let mut word = |offset: usize, of: fn(Field) -> u64| match known {
                    Some(field) => self.int(of(field) as i64),
                    None => self.load(layout, first + offset),
                };
                let is_biased = matches!(part, Part::Flat(_)) && !is_position;
                let is_lowest =
                    bit_order(run, parts.len()).next() == Some(number) && index + 1 == width;
                packings.push(Packing {
                    bias: is_biased.then(|| word(offset_of!(Field, bias), |field| field.bias)),
                    shift: (!is_lowest)
                        .then(|| word(offset_of!(Field, shift), |field| field.shift)),
                    mask: word(offset_of!(Field, mask), |field| field.mask),
                    is_bounded,
                });
            }
        }
        packings
    }

    /// The key of these fields. Leaves with `Exit::Widen` if one does not fit.
    pub fn pack(&mut self, packings: &[Packing], fields: &[ir::Value]) -> ir::Value {
        let packed = || packings.iter().zip(fields).enumerate();
        packed()
            .for_each(|(index, (packing, field))| self.widen_unless_fits(index, packing, *field));
        let step = |index: usize, field: ir::Value| {
            let (from, step) = self.as_step(field);
            self.as_unpacked(from).filter(|(own, _)| *own == index).map(|_| step)
        };
        let steps: Vec<Option<i64>> =
            packed().map(|(index, (_, field))| step(index, *field)).collect();
        // Where most fields are as they were or a step on, it is shorter to add the differences.
        let old =
            self.expanded.clone().filter(|_| 2 * steps.iter().flatten().count() >= fields.len());
        let mut key = old.as_ref().map_or_else(|| self.int(0), |(key, _)| *key);
        for (index, (packing, field)) in packed() {
            let bits = match (&old, steps[index]) {
                (Some(_), Some(0)) => continue,
                (Some(_), Some(step)) => self.int(step),
                (Some((_, old)), None) => self.code.ins().isub(*field, old[index]),
                (None, _) => packing.bias.map_or(*field, |bias| self.code.ins().isub(*field, bias)),
            };
            let bits = packing.shift.map_or(bits, |shift| self.code.ins().ishl(bits, shift));
            key = self.code.ins().iadd(key, bits);
        }
        key
    }

    fn widen_unless_fits(&mut self, index: usize, packing: &Packing, field: ir::Value) {
        if packing.is_bounded || self.as_unpacked(field).is_some_and(|(own, _)| own == index) {
            return;
        }
        let bits = packing.bias.map_or(field, |bias| self.code.ins().isub(field, bias));
        let is_too_wide = self.code.ins().icmp(IntCC::UnsignedGreaterThan, bits, packing.mask);
        self.seldom(is_too_wide, |this| {
            let (index, widen, unreachable) =
                (this.size(index), this.exit(Exit::Widen), this.block());
            this.put(register!(detail), index);
            this.put(register!(detail) + 8, field);
            this.jump(widen);
            this.enter(unreachable);
        });
    }

    /// The address of the word that has the key's bit and that word, and 1 if the bit is clear.
    pub fn find_mark(&mut self, key: ir::Value, table: ir::Value) -> ([ir::Value; 2], ir::Value) {
        let index = self.code.ins().ushr_imm_s(key, 6);
        let entry = self.element(table, index, 8);
        let word = self.load(entry, 0);
        let (shifted, one) = (self.code.ins().ushr(word, key), self.int(1));
        ([entry, word], self.code.ins().band_not(one, shifted))
    }

    fn set_mark(&mut self, key: ir::Value, [entry, word]: [ir::Value; 2]) {
        let is_alive = self.is_alive();
        let bit = self.code.ins().ishl(is_alive, key);
        let word = self.code.ins().bor(word, bit);
        self.store(word, entry, 0);
    }

    /// Jumps if the key's bit in the table is set. Otherwise does `first`, and then sets it.
    pub fn mark(
        &mut self,
        key: ir::Value,
        table: ir::Value,
        seen: ir::Block,
        first: impl FnOnce(&mut Self),
    ) {
        let (place, is_new) = self.find_mark(key, table);
        self.put_off(is_new, seen);
        self.stop_speculating();
        first(self);
        self.set_mark(key, place);
    }

    /// Like `mark`, but a key that was seen makes the outcome dead, and there is no jump.
    pub fn mark_if_alive(&mut self, key: ir::Value, table: ir::Value, seen: ir::Block) {
        let (place, is_new) = self.find_mark(key, table);
        self.put_off(is_new, seen);
        self.set_mark(key, place);
    }

    /// Notes that these are the fields of a key, and so fit the layout.
    pub fn note_unpacked(&mut self, fields: &[ir::Value]) {
        for (index, value) in fields.iter().enumerate() {
            let range = self.constants.as_ref().and_then(|constants| {
                let Field { bias, mask, .. } = constants.fields[index];
                Some(Range { low: bias as i64, high: (bias as i64).checked_add_unsigned(mask)? })
            });
            self.unpacked.insert(
                self.code.func.dfg.resolve_aliases(*value),
                (index, range.unwrap_or(Range::ANY)),
            );
        }
    }

    /// The field's index and range, if the word is still as it came out of the key.
    pub fn as_unpacked(&self, word: ir::Value) -> Option<(usize, Range)> {
        self.unpacked.get(&self.code.func.dfg.resolve_aliases(word)).copied()
    }

    pub fn unpack(&mut self, packing: &Packing, key: ir::Value) -> ir::Value {
        let shifted = packing.shift.map_or(key, |shift| self.code.ins().ushr(key, shift));
        let bits = self.code.ins().band(shifted, packing.mask);
        packing.bias.map_or(bits, |bias| self.code.ins().iadd(bits, bias))
    }
}
