//! A search's keys: their fields, their layout, and the pools of the fields that are objects.

use super::layout::{Layout, Occasion};
use super::pools::Pool;
use crate::analysis::RunPlan;
use crate::analysis::keys::{self, Field, FieldKind, Lengths, MOST_MEMBERS};
use crate::drivers::Schedule;
use crate::engine::profile::{RunProfile, StatePart};
use crate::ir::{RunId, Slot};
use crate::lir::Word;
use crate::runtime::code::Keying;
use crate::runtime::context::{Context, Row};
use crate::runtime::frame::{FieldRegisters, WORD};
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, List, Scalar};
use crate::runtime::ptr::Ptr;

#[derive(Default)]
pub struct Keys {
    pub keying: Keying,
    width: usize,
    fields: Vec<Field>,
    /// The fields that are measured from the value that `setup` gives them.
    measured: Vec<usize>,
    layout: Layout,
    /// With the index of each one's field.
    pools: Vec<(usize, Ptr<Pool>)>,
}

impl Keys {
    pub fn width(&self) -> usize {
        self.width
    }

    /// `None` if a key is more than one word.
    pub fn bits(&self) -> Option<u32> {
        (self.width == 1).then_some(self.layout.bits)
    }

    pub fn has_pools(&self) -> bool {
        !self.pools.is_empty()
    }

    /// Lays the keys out for the search that has just been set up, and says whether they need other
    /// code than before.
    pub fn prepare(&mut self, cx: &Context, id: RunId, plan: &RunPlan, schedule: Schedule) -> bool {
        let run = &cx.program.runs[id];
        let mut lengths = Lengths::new();
        for (members, lists) in &plan.groups {
            let count = cx.object(*members).map_or(0, |members| members.downcast::<List>().len());
            if (1..=MOST_MEMBERS).contains(&count) {
                lengths.extend(lists.iter().chain([members]).map(|list| (*list, count)));
            }
        }
        let mut is_new =
            self.width == 0 || !plan.groups.is_empty() && lengths != self.keying.lengths;
        if is_new {
            self.choose_fields(cx, id, lengths);
        }
        let origin = |index: &usize| {
            let Field { slot, word, .. } = self.fields[*index];
            match cx.object(slot) {
                Some(list) if self.is_listed(slot) => list.downcast::<List>().words()[word],
                _ => cx.cells(cx.layout.slots[slot].offset, word + 1)[word].get(),
            }
        };
        let grid =
            run.grid.and_then(|grid| cx.object(grid)).map(|grid| grid.downcast::<Grid>().size);
        let clock =
            schedule.period.map_or(schedule.within.unwrap_or(0).min(255), |period| period - 1);
        let is_current = |known: &Occasion| {
            known.grid == grid
                && known.clock == clock
                && self.measured.iter().all(|index| known.origins[*index] == origin(index))
        };
        if !self.layout.occasion.as_ref().is_some_and(is_current) {
            let mut occasion = Occasion { grid, clock, origins: vec![0; self.fields.len()] };
            self.measured.iter().for_each(|index| occasion.origins[*index] = origin(index));
            self.layout.arrange(&self.fields, occasion);
            self.pools
                .iter()
                .for_each(|(index, pool)| self.layout.fields[*index].pool = pool.word());
            for (index, field) in self.layout.fields.iter().enumerate() {
                // SAFETY: the layout has room for the most fields that the run can have.
                *unsafe { cx.at::<FieldRegisters>(cx.layout.field(id, index)) } = *field;
            }
            is_new |= self.keying.words != self.layout.words;
            self.keying.words.clone_from(&self.layout.words);
            self.width = self.keying.width();
        }
        self.pools.iter_mut().for_each(|(_, pool)| pool.begin(cx));
        is_new
    }

    fn choose_fields(&mut self, cx: &Context, id: RunId, lengths: Lengths) {
        let run = &cx.program.runs[id];
        // SAFETY: the pools are empty between calls, and only the old layout has their addresses.
        self.pools.drain(..).for_each(|(_, pool)| unsafe { cx.heap.destroy(pool.word()) });
        self.fields = keys::fields(cx.program, run, &lengths);
        let is_measured = |field: &Field| {
            matches!(field.kind, FieldKind::Number | FieldKind::Offset { .. })
                && run.setup.iter().any(|action| action.binds() == Some(field.slot))
        };
        self.measured =
            (0..self.fields.len()).filter(|index| is_measured(&self.fields[*index])).collect();
        self.keying.lengths = lengths;
        self.layout = Layout::default();
        for (index, field) in
            self.fields.iter().enumerate().filter(|(_, field)| field.kind == FieldKind::Pooled)
        {
            let place = &cx.layout.slots[field.slot];
            let pool = Pool::new(place.scalars[field.word], place.offset + WORD * field.word);
            self.pools.push((index, cx.heap.adopt(pool)));
        }
    }

    fn is_listed(&self, slot: Slot) -> bool {
        self.keying.lengths.iter().any(|(own, _)| *own == slot)
    }

    pub fn widen(&mut self, index: usize, value: Word) {
        self.layout.widen(index, &self.fields[index], value);
    }

    /// Says what a key is made of. The pools must not have been emptied.
    pub fn describe(&self, cx: &Context, profile: &mut RunProfile) {
        let mut parts = indexmap::IndexMap::<&str, StatePart>::new();
        for (index, field) in
            self.fields.iter().enumerate().filter(|(index, _)| self.layout.fields[*index].mask != 0)
        {
            let name = if field.kind == FieldKind::Clock {
                "time"
            } else {
                cx.program.slots[field.slot].name.as_str()
            };
            let name = if name.is_empty() { "which members remain" } else { name };
            let part = parts.entry(name).or_insert_with(|| StatePart {
                name: name.to_owned(),
                bits: 0,
                kept: None,
            });
            part.bits += self.layout.fields[index].mask.count_ones();
            part.kept = self
                .pools
                .iter()
                .find(|(own, _)| *own == index)
                .map(|(_, pool)| pool.size())
                .or(part.kept);
        }
        profile.state_bytes = WORD * self.width;
        profile.parts = parts.into_values().collect();
    }

    pub fn empty_pools(&mut self, heap: &Heap) {
        self.pools.iter_mut().for_each(|(_, pool)| pool.empty(heap));
    }

    /// The index of the slot's first field, if it is in the state.
    pub fn first_field(&self, slot: Slot) -> Option<usize> {
        self.fields.iter().position(|field| field.slot == slot)
    }

    #[inline]
    pub fn value(&self, index: usize, key: &[Word]) -> Word {
        self.layout.value(&self.fields, index, key)
    }

    /// The places of a position's row and column in a key, if both are kept plainly in its first word.
    #[inline]
    pub fn plain_position(&self, slot: Slot) -> Option<[FieldRegisters; 2]> {
        let first = self.first_field(slot)?;
        let is_plain =
            |index: usize| self.layout.words[index] == 0 && self.layout.fields[index].relative == 0;
        (is_plain(first) && is_plain(first + 1))
            .then(|| [self.layout.fields[first], self.layout.fields[first + 1]])
    }

    /// The slot's value in the key's state. The caller holds its objects.
    pub fn decode(&self, cx: &Context, key: &[Word], slot: Slot) -> Row {
        let scalars = &cx.layout.slots[slot].scalars;
        let Some(first) = self.first_field(slot) else {
            let words: Row = cx.words(slot).collect();
            crate::runtime::objects::retain_all(scalars, &words);
            return words;
        };
        let word = |index: usize| match self.pools.iter().find(|(own, _)| *own == index) {
            Some((_, pool)) => pool.decode(cx, self.value(index, key) as u32).word(),
            None => self.value(index, key),
        };
        let words: Row = (first..self.fields.len())
            .take_while(|index| self.fields[*index].slot == slot)
            .map(word)
            .collect();
        match scalars[0] {
            Scalar::Object(layout) if self.is_listed(slot) => {
                Row::from_elem(List::of(&cx.heap, layout, &words).word(), 1)
            }
            _ => words,
        }
    }
}
