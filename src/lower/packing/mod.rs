//! Between a search's state and its key. See `runtime::search::layout`.

mod poses;

use std::mem::offset_of;

use super::boards::Numbered;
use super::function::{Exit as Label, Lowering};
use super::value::{Val, Words, ranges};
use super::{guards, letters, masks, sequences, slots};
use crate::analysis::keys::{self, Field, FieldKind};
use crate::ir::{Run, RunId, Slot, Type, Usage};
use crate::lir::{FRAME, Operand, Range, Var, Word};
use crate::runtime::frame::{Exit, FieldRegisters, RunRegisters, WORD};
use crate::runtime::{Input, Keying, search};
pub use poses::Pose;

pub struct Packing<'a> {
    id: RunId,
    run: &'a Run,
    keying: Keying,
    fields: Vec<Field>,
    /// Whether a tick can change each field.
    may_change: Vec<bool>,
    /// For each field with a pool, the number of the object that the frame has, or the mask that the
    /// state was unpacked to.
    loaded: Vec<Option<Var>>,
    /// `Numbered::number`, which is -1 before the first state, and `Numbered::unpacked`.
    board: [Var; 2],
}

/// What the code does when a value does not fit its field.
pub struct Overflow {
    /// Where it goes, and the variable for the function's result.
    exit: (Label, Var),
    /// The offset of `RunRegisters::detail`.
    detail: usize,
    /// The slot of each field.
    slots: Vec<Slot>,
}

fn overflow(f: &Lowering, field: usize, value: Operand) {
    super::predication::settle(f);
    let Overflow { exit, detail, .. } = f.rules.overflow.as_ref().expect("a state is packed");
    f.store_words(FRAME, *detail, &[(field as Word).into(), value]);
    f.b.set(exit.1, Exit::Overflowed as Word);
    f.leave(exit.0);
}

/// Has the search start again, because a mask or a board has no room for an item.
pub fn start_again(f: &Lowering, slot: Slot) {
    let slots = f.rules.overflow.iter().flat_map(|overflow| &overflow.slots);
    overflow(f, slots.take_while(|own| **own != slot).count(), (-1).into());
}

/// The state that is being expanded.
pub struct Unpacked {
    pub key: Words,
    /// For each field, its bits in the key, and its value.
    bits: Words,
    values: Words,
    /// For each field, the word that its slot has got.
    words: Words,
}

impl<'a> Packing<'a> {
    pub fn new(f: &mut Lowering<'a>, id: RunId, keying: &Keying, exit: (Label, Var)) -> Self {
        let run = &f.program.runs[id];
        let fields = keys::fields(f.program, f.analysis, run, &keying.lengths, keying.board);
        let written = Usage::of(&run.tick).writes();
        let may_change = fields
            .iter()
            .map(|field| written.contains(&field.slot) || field.kind == FieldKind::Clock)
            .collect();
        let loaded = fields
            .iter()
            .map(|field| (field.kind == FieldKind::Pooled).then(|| f.b.var(-1)))
            .collect();
        let detail = f.layout.runs[id].registers + offset_of!(RunRegisters, detail);
        let slots = fields.iter().map(|field| field.slot).collect();
        f.rules.overflow = Some(Overflow { exit, detail, slots });
        Self {
            id,
            run,
            keying: keying.clone(),
            fields,
            may_change,
            loaded,
            board: [f.b.var(-1), f.b.var(0)],
        }
    }

    fn register(&self, f: &mut Lowering, index: usize, offset: usize, range: Range) -> Operand {
        f.input(Input::at(f.layout.field(self.id, index) + offset), range)
    }

    fn shift(&self, f: &mut Lowering, index: usize) -> Operand {
        self.register(f, index, offset_of!(FieldRegisters, shift), Range::new(0, 63))
    }

    fn mask(&self, f: &mut Lowering, index: usize) -> Operand {
        let is_narrow = matches!(
            self.fields[index].kind,
            FieldKind::Coordinate { is_proved: true, .. } | FieldKind::Pooled
        );
        self.register(
            f,
            index,
            offset_of!(FieldRegisters, mask),
            if is_narrow { Range::NATURAL } else { Range::ANY },
        )
    }

    fn bias(&self, f: &mut Lowering, index: usize) -> Operand {
        match self.fields[index].kind {
            FieldKind::Coordinate { is_proved: true, .. }
            | FieldKind::Pooled
            | FieldKind::Letter
            | FieldKind::Clock => 0.into(),
            FieldKind::Bounded(low, _) => low.into(),
            _ => self.register(f, index, offset_of!(FieldRegisters, bias), Range::ANY),
        }
    }

    fn universe(&self, f: &mut Lowering, index: usize) -> Operand {
        self.register(f, index, offset_of!(FieldRegisters, universe), Range::ANY)
    }

    fn alphabet(&self, f: &mut Lowering, index: usize) -> Operand {
        self.register(f, index, offset_of!(FieldRegisters, alphabet), Range::ANY)
    }

    /// The board, if it has this field.
    fn board(&self, f: &mut Lowering, index: usize) -> Option<Numbered> {
        let board = self.keying.board.filter(|board| board.slot == self.fields[index].slot)?;
        let [number, unpacked] = self.board;
        Some(Numbered { board, codec: self.alphabet(f, index), number, unpacked })
    }

    /// What the field is measured from, given a number for each field: its base's, or zero.
    fn base(&self, f: &mut Lowering, index: usize, numbers: &[Operand]) -> Operand {
        let Some(base) = self.fields[index].base else { return 0.into() };
        f.b.and(
            numbers[base],
            self.register(f, index, offset_of!(FieldRegisters, relative), Range::new(-1, 0)),
        )
    }

    /// Whether a field stands for an object.
    pub fn has_objects(&self) -> bool {
        self.loaded.iter().any(Option::is_some) || self.keying.board.is_some()
    }

    /// Whether each field's bits depend on that field alone, and cost nothing to work out.
    pub fn is_additive(&self) -> bool {
        let changing = |index: usize| self.may_change[index];
        let stands_alone = |(index, field): (usize, &Field)| {
            field.base.is_none_or(|base| !(changing(index) && changing(base)))
        };
        !self.has_objects()
            && self.fields.iter().all(|field| field.kind != FieldKind::Letter)
            && self.fields.iter().enumerate().all(stands_alone)
    }

    fn length_of(&self, slot: Slot) -> Option<usize> {
        self.keying.lengths.iter().find(|(own, _)| *own == slot).map(|(_, length)| *length)
    }

    /// Gives the state's slots their values from the key at this address, which has the pose.
    pub fn unpack(&self, f: &mut Lowering, address: Operand, pose: Pose) -> Unpacked {
        let b = f.b;
        let key = f.load_words(address, 0, &vec![Range::ANY; self.keying.width()]).words;
        let mut state =
            Unpacked { key, bits: Words::new(), values: Words::new(), words: Words::new() };
        for (index, field) in self.fields.iter().enumerate() {
            let shift = self.shift(f, index);
            let mask = self.mask(f, index);
            let of = |word| b.and(b.shr_unsigned(word, shift), mask);
            let is_posed =
                pose.mask != 0 && b.constant(of(pose.mask.into())).is_some_and(|own| own != 0);
            let bits =
                of(if is_posed { pose.bits.into() } else { state.key[self.keying.words[index]] });
            let value = b.add(b.add(bits, self.bias(f, index)), self.base(f, index, &state.values));
            if let FieldKind::Bounded(low, high) = field.kind {
                b.within(value, Range::new(low, high.max(low)));
            }
            state.bits.push(bits);
            state.values.push(value);
        }
        state.words.clone_from(&state.values);
        for slot in self.run.state_slots() {
            let own = || (0..self.fields.len()).filter(|index| self.fields[*index].slot == slot);
            if let Some(index) = own().next().filter(|_| self.keying.is_masked(slot)) {
                let universe = self.universe(f, index);
                let mask = masks::load(b, universe, state.values[index]);
                if let Some(loaded) = self.loaded[index] {
                    b.set(loaded, mask);
                }
                slots::declare_masked(f, slot, universe, mask);
                continue;
            }
            if let Some(index) = own().next()
                && let Some(board) = self.board(f, index)
            {
                board.unpack(f, state.values[index]);
                continue;
            }
            own().for_each(|index| state.words[index] = self.word(f, index, state.values[index]));
            let words: Words = own().map(|index| state.words[index]).collect();
            if let Some(length) = self.length_of(slot) {
                slots::declare_listed(f, slot, length, &words, true);
                continue;
            }
            words
                .iter()
                .zip(ranges(f.type_of(slot)))
                .for_each(|(word, range)| _ = b.within(*word, range));
            if !f.slots.deferred.contains(&slot) {
                f.store_words(FRAME, f.layout.slots[slot].offset, &words);
            }
            slots::declare_unpacked(f, slot, &Val::of(words));
        }
        state
    }

    /// The slot's word for a field's value, which for a pool is the object.
    fn word(&self, f: &mut Lowering, index: usize, value: Operand) -> Operand {
        let b = f.b;
        if self.fields[index].kind == FieldKind::Letter {
            let letter = letters::letter(b, self.alphabet(f, index), value);
            return b.within(letter, ranges(&Type::Char)[0]);
        }
        let Some(loaded) = self.loaded[index] else { return value };
        b.when(b.ne(value, b.get(loaded)), || {
            let pool = self.register(f, index, offset_of!(FieldRegisters, pool), Range::ANY);
            call!(f, search::load, pool, value);
            b.set(loaded, value);
        });
        b.load(
            FRAME,
            f.layout.slots[self.fields[index].slot].offset + WORD * self.fields[index].word,
        )
    }

    /// The clock's field, which is its phase or else the time.
    pub fn clock(&self, state: &Unpacked) -> Option<Operand> {
        self.fields
            .iter()
            .position(|field| field.kind == FieldKind::Clock)
            .map(|index| state.values[index])
    }

    /// The field's value in the slots now.
    fn value(
        &self,
        f: &mut Lowering,
        index: usize,
        from: Option<&Unpacked>,
        deferred: Option<Operand>,
    ) -> Operand {
        let b = f.b;
        let Field { slot, word, kind, .. } = self.fields[index];
        match (kind, from) {
            (_, Some(from)) if !self.may_change[index] => from.values[index],
            (_, Some(_)) if let Some(board) = self.board(f, index) => b.get(board.number),
            (_, None) if let Some(board) = self.board(f, index) => board.encode(f),
            (FieldKind::Clock, None) => 0.into(),
            (FieldKind::Clock, Some(from)) => {
                let period =
                    Input::at(f.layout.runs[self.id].registers + offset_of!(RunRegisters, period));
                let next = b.add(from.values[index], 1);
                b.select(b.eq(next, f.input(period, Range::NATURAL)), 0, next)
            }
            (FieldKind::Pooled, Some(from)) if self.keying.is_masked(slot) => {
                let mask = slots::words(f, slot)[0];
                let universe = self.universe(f, index);
                let before = b.get(self.loaded[index].expect("the field has a pool"));
                f.choose(b.ne(mask, before), false, 1, |f, is_edited| {
                    Val::one(match is_edited {
                        true => call!(f, search::universe::number, universe, mask),
                        false => from.values[index],
                    })
                    .words
                })[0]
            }
            (FieldKind::Pooled, _) => {
                let object = slots::words(f, slot)[word];
                let pool = self.register(f, index, offset_of!(FieldRegisters, pool), Range::ANY);
                let Some(from) = from else { return call!(f, search::intern, pool, object, 0) };
                let trail = f.layout.trail(slot, word);
                f.choose(guards::trail_len(f, trail), false, 1, |f, is_edited| {
                    let trail = f.frame_address(trail);
                    let old = from.values[index];
                    Val::one(match deferred {
                        _ if !is_edited => old,
                        None => call!(f, search::intern, pool, object, trail),
                        Some(offset) => {
                            call!(f, search::defer, pool, object, trail, offset);
                            old
                        }
                    })
                    .words
                })[0]
            }
            (FieldKind::Letter, _) => {
                let letter = self.flat_word(f, index);
                match from {
                    Some(from) if from.words[index] == letter => from.values[index],
                    _ => {
                        let alphabet = self.alphabet(f, index);
                        letters::code_of(f, alphabet, letter, |_| {})
                    }
                }
            }
            _ => self.flat_word(f, index),
        }
    }

    fn flat_word(&self, f: &mut Lowering, index: usize) -> Operand {
        let Field { slot, word, .. } = self.fields[index];
        if self.length_of(slot).is_none() || f.slots.listed(slot).is_some() {
            return slots::words(f, slot)[word];
        }
        let item = f.type_of(slot).item().unwrap_or_default();
        let list = slots::words(f, slot)[0];
        let items = sequences::in_memory(f, &item, list);
        items.item(f, ((word / item.width()) as Word).into()).words[word % item.width()]
    }

    /// The key of the state in the slots, which is a start or has come from an unpacked state. Only
    /// the differences are added to that one's key, and a fixed step then costs one addition.
    /// `deferred` is the key's offset in the queue, if the driver is to put the objects' numbers in.
    pub fn pack(
        &self,
        f: &mut Lowering,
        from: Option<&Unpacked>,
        deferred: Option<Operand>,
    ) -> Words {
        let b = f.b;
        let mut key = from.map_or_else(
            || Words::from_elem(0.into(), self.keying.width()),
            |from| from.key.clone(),
        );
        let mut changes = Words::new();
        for (index, field) in self.fields.iter().enumerate() {
            let value = self.value(f, index, from, deferred);
            changes.push(from.map_or(value, |from| b.sub(value, from.values[index])));
            let mut change = b.sub(changes[index], self.base(f, index, &changes));
            if from.is_none() {
                change = b.sub(change, self.bias(f, index));
            }
            if !field.is_proved() && (from.is_none() || b.constant(change) != Some(0)) {
                let bits = from.map_or(change, |from| b.add(from.bits[index], change));
                b.rarely(b.lt_unsigned(self.mask(f, index), bits), || {
                    let value = b.add(bits, self.bias(f, index));
                    overflow(f, index, value);
                });
            }
            let word = self.keying.words[index];
            key[word] = b.add(key[word], b.shl(change, self.shift(f, index)));
        }
        key
    }
}
