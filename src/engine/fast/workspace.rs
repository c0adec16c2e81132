//! The memory that generated code works in. It outlives a call, so that small runs allocate nothing.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::cache::Recent;
use super::layout::Layout;
use super::pools::{Pool, Universe};
use crate::engine::Machine;
use crate::engine::interpreter::RepeatWatch;
use crate::engine::jit::{Registers, boxed, flatten};
use crate::engine::kernels::Planes;
use crate::ir::Slot;
use crate::plan::Rules;
use crate::value::Value;

#[derive(Default)]
pub struct Workspace {
    pub registers: Registers,
    /// The flat inputs, then a simulation's variables and its watched state.
    pub words: Vec<u64>,
    pub layout: Layout,
    /// A bit or a stamp for each key.
    pub table: Vec<u64>,
    pub universe: Universe,
    pub pools: Vec<Pool>,
    /// The records of a search. The first `output_len` words are written.
    pub output: Vec<u64>,
    pub output_len: usize,
    pub holders: Option<Holders>,
    pub repeats: HashMap<usize, RepeatWatch>,
    pub planes: Planes,
    pub(super) recent: Recent,
}

impl Workspace {
    /// Starts the words afresh with these slots.
    pub fn take_words(&mut self, machine: &Machine, slots: &[Slot]) {
        self.words.clear();
        self.add_words(slots.iter().map(|slot| &machine.slots[*slot]));
    }

    pub fn add_words<'v>(&mut self, values: impl Iterator<Item = &'v Value>) {
        values.for_each(|value| flatten(value, &mut |word| self.words.push(word)));
    }

    pub fn holders_of(&mut self, slot: Slot, places: &[Value]) -> &Holders {
        self.holders.take_if(|holders| holders.slot != slot);
        self.holders.get_or_insert_with(|| {
            let mut holders = Holders { slot, members: HashMap::default() };
            (0..).zip(places).for_each(|(member, place)| {
                holders.members.entry(key(place)).or_default().push(member)
            });
            holders
        })
    }
}

/// The value of a flat slot, which the interpreter may know as a list.
pub fn value_of(rules: &Rules, slot: Slot, words: &mut impl Iterator<Item = u64>) -> Value {
    let ty = &rules.types[slot];
    if rules.lengths.iter().any(|(own, _)| *own == slot) {
        Value::list(ty.fields().iter().map(|item| boxed(item, words)))
    } else {
        boxed(ty, words)
    }
}

/// Which members of a group stand on each position, ascending.
pub struct Holders {
    pub slot: Slot,
    members: HashMap<(i64, i64, i64), SmallVec<[u32; 4]>>,
}

impl Holders {
    pub fn at(&self, place: &Value) -> &[u32] {
        self.members.get(&key(place)).map_or(&[], |members| members)
    }

    /// To be called just before the list of places is changed.
    pub fn moves(&mut self, places: &[Value], member: i64, to: &Value) {
        let Some(from) = places.get(member as usize) else { return };
        if let std::collections::hash_map::Entry::Occupied(mut here) = self.members.entry(key(from))
        {
            here.get_mut().retain(|own| i64::from(*own) != member);
            if here.get().is_empty() {
                here.remove();
            }
        }
        let there = self.members.entry(key(to)).or_default();
        there.insert(there.partition_point(|own| i64::from(*own) < member), member as u32);
    }
}

/// A tuple hashes faster than an array.
fn key(place: &Value) -> (i64, i64, i64) {
    place.as_point().into()
}
