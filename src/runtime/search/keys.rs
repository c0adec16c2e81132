//! A search's keys: their fields, their layout, and the pools of the fields that are objects.

use itertools::Itertools;

use super::alphabet::Alphabet;
use super::board::BoardCodec;
use super::layout::{Layout, Occasion};
use super::pools::Pool;
use crate::analysis::keys::{
    self, Board, Field, FieldKind, Lengths, MOST_LISTED_WORDS, MOST_MEMBERS, POSE_BITS,
};
use crate::analysis::{Method, RunPlan};
use crate::drivers::Schedule;
use crate::engine::profile::{RunProfile, StatePart};
use crate::ir::{Agent, RunId, Slot};
use crate::lir::Word;
use crate::runtime::code::Keying;
use crate::runtime::context::{Context, Row};
use crate::runtime::frame::{FieldRegisters, RunRegisters, WORD};
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, List, Object, Scalar};
use crate::runtime::ptr::{Ptr, address_of};
use crate::value::Point;

#[derive(Default)]
pub struct Keys {
    pub keying: Keying,
    /// How often the keys have been laid out. A key means the same only while this stays.
    pub arrangements: usize,
    width: usize,
    table_bits: Option<u32>,
    fields: Vec<Field>,
    /// The fields that are measured from the value that `setup` gives them.
    measured: Vec<usize>,
    layout: Layout,
    /// For each agent, the first field of its `plain_position`.
    plain_positions: Vec<Option<usize>>,
    /// With the index of each one's field.
    pools: Vec<(usize, Ptr<Pool>)>,
    /// Set if some field is a `Letter`.
    alphabet: Option<Ptr<Alphabet>>,
    /// The grid that is a board, until one does not fit.
    board_slot: Option<Slot>,
    codec: Option<Ptr<BoardCodec>>,
}

impl Keys {
    pub fn width(&self) -> usize {
        self.width
    }

    /// `None` if a key is more than one word.
    pub fn bits(&self) -> Option<u32> {
        (self.width == 1).then_some(self.layout.bits)
    }

    /// The same, if a table with a bit for each key is small enough.
    pub fn table_bits(&self) -> Option<u32> {
        self.table_bits
    }

    /// The most bits that index a table. A pool's highest bits are seldom used, and so cost no memory.
    /// Nor do most of a heading's values.
    pub fn dense_bits(&self, cx: &Context) -> u32 {
        let has_heading = self.fields.iter().any(|field| field.kind == FieldKind::HEADING);
        cx.settings.thresholds.dense_bits + if has_heading || self.has_objects() { 2 } else { 0 }
    }

    /// Whether a field stands for an object.
    pub fn has_objects(&self) -> bool {
        !self.pools.is_empty() || self.keying.board.is_some()
    }

    /// Lays the keys out for the search that has just been set up, and says whether they need other
    /// code than before.
    #[inline]
    pub fn prepare(&mut self, cx: &Context, id: RunId, plan: &RunPlan, schedule: Schedule) -> bool {
        let run = &cx.program.runs[id];
        let has_lists = !plan.groups.is_empty() || !plan.fixed_lists.is_empty();
        if self.width == 0 {
            self.keying.masked.clone_from(&plan.masked_sets);
            self.board_slot = plan.board;
        }
        let may_differ = self.width == 0 || has_lists || self.keying.board.is_some();
        let mut is_new = may_differ && self.choose_forms(cx, id, plan);
        let grid = run.grid.and_then(|grid| cx.object(grid)).map(Object::downcast::<Grid>);
        let clock =
            schedule.period.map_or(schedule.within.unwrap_or(0).min(255), |period| period - 1);
        let is_current = |known: &Occasion| {
            known.grid.as_ref() == grid.as_ref().map(|grid| &grid.size)
                && known.clock == clock
                && self
                    .measured
                    .iter()
                    .all(|index| known.origins[*index] == self.origin(cx, *index))
        };
        if !self.layout.occasion.as_ref().is_some_and(is_current) {
            is_new |= self.arrange(cx, id, grid.map(|grid| grid.size), clock);
        }
        // A pool's number is shorter, and most methods need a key of one word.
        if self.width > 1 && self.board_slot.take().is_some() {
            return self.prepare(cx, id, plan, schedule) | is_new;
        }
        self.pools.iter_mut().for_each(|(_, pool)| pool.begin(cx, grid.map(|grid| grid.size)));
        is_new
    }

    fn choose_board(&mut self, cx: &Context) -> Option<Board> {
        let slot = self.board_slot.take()?;
        let base = cx.object(slot)?.downcast::<Grid>();
        let codec = self.codec.get_or_insert_with(|| cx.heap.adopt(BoardCodec::new(slot, base)));
        let board = codec.begin(base, cx.settings.thresholds.most_board_bits)?;
        self.board_slot = Some(slot);
        Some(board)
    }

    /// Chooses the board and the lists that are kept item by item, and says whether that changes the fields.
    #[inline(never)]
    fn choose_forms(&mut self, cx: &Context, id: RunId, plan: &RunPlan) -> bool {
        let list_in = |slot: Slot| cx.object(slot).map(Object::downcast::<List>);
        let mut lengths = Lengths::new();
        for (members, lists) in &plan.groups {
            let count = list_in(*members).map_or(0, |members| members.len());
            if (1..=MOST_MEMBERS).contains(&count) {
                lengths.extend(lists.iter().chain([members]).map(|list| (*list, count)));
            }
        }
        for (slot, wanted) in &plan.fixed_lists {
            let list =
                list_in(*slot).filter(|list| (1..=MOST_LISTED_WORDS).contains(&list.words().len()));
            let list = list.filter(|list| wanted.is_none_or(|wanted| wanted == list.len()));
            lengths.extend(list.map(|list| (*slot, list.len())));
        }
        let board = self.choose_board(cx);
        let is_new =
            self.width == 0 || lengths != self.keying.lengths || board != self.keying.board;
        if is_new {
            self.keying.board = board;
            self.choose_fields(cx, id, lengths);
        }
        is_new
    }

    /// The value that `setup` has given the field.
    fn origin(&self, cx: &Context, index: usize) -> Word {
        let Field { slot, word, .. } = self.fields[index];
        match cx.object(slot) {
            Some(list) if self.is_listed(slot) => list.downcast::<List>().words()[word],
            _ => cx.cells(cx.layout.slots[slot].offset, word + 1)[word].get(),
        }
    }

    /// Gives each field its bits, and says whether that changes the `keying`.
    #[inline(never)]
    fn arrange(&mut self, cx: &Context, id: RunId, grid: Option<Point>, clock: Word) -> bool {
        let dense_bits = self.dense_bits(cx);
        let mut occasion =
            Occasion { grid, clock, dense_bits, origins: vec![0; self.fields.len()] };
        self.measured.iter().for_each(|index| occasion.origins[*index] = self.origin(cx, *index));
        self.layout.arrange(&self.fields, occasion);
        self.arrangements += 1;
        for (index, pool) in &self.pools {
            let field = &mut self.layout.fields[*index];
            field.pool = pool.word();
            field.universe = pool.universe.as_deref().map_or(0, |universe| address_of(universe));
        }
        for index in self.fields.iter().positions(|field| field.kind == FieldKind::Letter) {
            let alphabet = self.alphabet.get_or_insert_with(|| cx.heap.adopt(Alphabet::default()));
            self.layout.fields[index].alphabet = alphabet.word();
        }
        if let Some((index, codec)) = self.board_field() {
            self.layout.fields[index].alphabet = codec.word();
        }
        for (index, field) in self.layout.fields.iter().enumerate() {
            // SAFETY: the layout has room for the most fields that the run can have.
            *unsafe { cx.at::<FieldRegisters>(cx.layout.field(id, index)) } = *field;
        }
        let is_plain =
            |index: usize| self.layout.words[index] == 0 && self.layout.fields[index].relative == 0;
        let plain_position = |agent: &Agent| {
            let first = self.first_field(agent.pos).filter(|_| agent.group.is_none());
            first.filter(|first| is_plain(*first) && is_plain(first + 1))
        };
        self.plain_positions = cx.program.runs[id].agents.iter().map(plain_position).collect();
        let is_large = |(index, pool): &(usize, Ptr<Pool>)| {
            let bits = self.layout.fields[*index].mask.count_ones();
            pool.universe.is_none() && bits > cx.settings.thresholds.cached_pool_bits
        };
        let has_moved = self.keying.words != self.layout.words;
        self.keying.words.clone_from(&self.layout.words);
        self.width = self.keying.width();
        let is_one_word = self.width == 1;
        self.table_bits = Some(self.layout.bits)
            .filter(|bits| is_one_word && *bits <= dense_bits && cx.watch.affords((1 << bits) / 8));
        let is_sweep = matches!(cx.analysis.plan(cx.program, id).method, Method::Sweep(_));
        let is_deferred = is_sweep
            && is_one_word
            && (self.table_bits.is_none() || self.pools.iter().any(is_large));
        let was_deferred = std::mem::replace(&mut self.keying.is_deferred, is_deferred);
        has_moved || was_deferred != is_deferred
    }

    fn choose_fields(&mut self, cx: &Context, id: RunId, lengths: Lengths) {
        let run = &cx.program.runs[id];
        // SAFETY: the pools are empty between calls, and only the old layout has their addresses.
        self.pools.drain(..).for_each(|(_, pool)| unsafe { cx.heap.destroy(pool.word()) });
        self.fields = keys::fields(cx.program, cx.analysis, run, &lengths, self.keying.board);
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
            let masked = self.keying.masked.iter().find(|set| set.slot == field.slot);
            let pool =
                Pool::new(place.scalars[field.word], place.offset + WORD * field.word, masked);
            self.pools.push((index, cx.heap.adopt(pool)));
        }
    }

    fn board_field(&self) -> Option<(usize, Ptr<BoardCodec>)> {
        self.first_field(self.keying.board?.slot).zip(self.codec)
    }

    fn length_of(&self, slot: Slot) -> Option<usize> {
        self.keying.lengths.iter().find(|(own, _)| *own == slot).map(|(_, length)| *length)
    }

    fn is_listed(&self, slot: Slot) -> bool {
        self.length_of(slot).is_some()
    }

    pub fn widen(&mut self, index: usize, value: Word) {
        let field = self.fields[index];
        // Its alphabet has the new cell already, and `prepare` makes room for that.
        if self.board_slot == Some(field.slot) {
            return;
        }
        if let Some((_, pool)) = self.pools.iter_mut().find(|(own, _)| *own == index && value < 0) {
            pool.universe = None;
            self.keying.masked.retain(|set| set.slot != field.slot);
            self.layout.occasion = None;
            return;
        }
        self.layout.widen(index, &field, value);
        // A list's items are much alike, and each would otherwise cost false starts of its own.
        let item_width = self.fields.iter().filter(|own| own.slot == field.slot).count()
            / self.length_of(field.slot).unwrap_or(1);
        let is_alike = |own: &Field| {
            matches!(own.kind, FieldKind::Number | FieldKind::Letter)
                && (own.slot, own.word % item_width) == (field.slot, field.word % item_width)
        };
        let others = self.fields.iter().positions(is_alike);
        others.for_each(|other| self.layout.widen_like(other, index));
    }

    /// A bit for each *pose* of these keys: the distances between a state's positions, side by side in the
    /// order of their fields. Zero if there are none, or they take more than six bits.
    pub fn poses(&self, keys: impl Iterator<Item = Word>) -> Word {
        let distances = || self.layout.fields.iter().filter(|field| field.relative != 0);
        let pose = |key: Word| {
            distances()
                .fold(0, |pose, own| pose << own.mask.count_ones() | key >> own.shift & own.mask)
        };
        let bits: u32 = distances().map(|field| field.mask.count_ones()).sum();
        match bits {
            1..=POSE_BITS => keys.fold(0, |poses, key| poses | 1 << pose(key)),
            _ => 0,
        }
    }

    /// The bits in which a key of one word differs from its rank.
    pub fn flips(&self) -> Word {
        self.layout.ranking.flips(&self.layout.fields)
    }

    /// Lays the keys out again, from the next attempt on, so that the second of these ranks above the
    /// first. Says whether that can be done.
    pub fn reorder(&mut self, from: Word, to: Word) -> bool {
        self.layout.occasion = None;
        self.layout.ranking.learn(&self.layout.fields, from, to)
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

    /// Numbers the objects that the pools have been left, and puts each number into its key. The error is
    /// a field and a number that does not fit it.
    pub fn number_deferred(&mut self, queue: &mut [Word]) -> Result<(), [Word; 2]> {
        for (index, pool) in &mut self.pools {
            let FieldRegisters { shift, mask, .. } = self.layout.fields[*index];
            for (place, number) in pool.number_deferred() {
                if number > mask {
                    return Err([*index as Word, number]);
                }
                queue[place] = queue[place] & !(mask << shift) | number << shift;
            }
        }
        Ok(())
    }

    /// For the rest of this call, which is a sweep with these registers. See `Pool::bounded`.
    pub fn allow_repeats(&mut self, registers: Ptr<RunRegisters>) {
        self.pools.iter_mut().for_each(|(_, pool)| pool.bounded = Some(registers));
    }

    pub fn empty_pools(&mut self, heap: &Heap) {
        self.pools.iter_mut().for_each(|(_, pool)| pool.empty(heap));
    }

    /// The index of the slot's first field, if it is in the state.
    pub fn first_field(&self, slot: Slot) -> Option<usize> {
        self.fields.iter().position(|field| field.slot == slot)
    }

    /// For each word of a key, the bits that decide the slot's value.
    pub fn masks_of(&self, slot: Slot) -> Row {
        let mut masks = Row::from_elem(0, self.width);
        for own in self.fields.iter().positions(|field| field.slot == slot) {
            let base = self.fields[own].base.filter(|_| self.layout.fields[own].relative != 0);
            for index in base.into_iter().chain([own]) {
                let FieldRegisters { mask, shift, .. } = self.layout.fields[index];
                masks[self.layout.words[index]] |= mask << shift;
            }
        }
        masks
    }

    /// The fields of a slot of the state, if it holds only numbers.
    pub fn number_fields(&self, cx: &Context, slot: Slot) -> Option<std::ops::Range<usize>> {
        let first = self.first_field(slot).filter(|_| cx.program.slots[slot].ty.is_flat())?;
        Some(first..first + cx.layout.slots[slot].scalars.len())
    }

    pub fn field(&self, index: usize) -> Option<FieldRegisters> {
        self.layout.fields.get(index).copied()
    }

    #[inline]
    pub fn value(&self, index: usize, key: &[Word]) -> Word {
        let value = self.layout.value(&self.fields, index, key);
        match self.alphabet {
            Some(alphabet) if self.fields[index].kind == FieldKind::Letter => {
                alphabet.letter(value)
            }
            _ => value,
        }
    }

    /// The places of a lone agent's row and column in a key, if both are kept plainly in its first word.
    #[inline(always)]
    pub fn plain_position(&self, agent: usize) -> Option<[&FieldRegisters; 2]> {
        let first = (*self.plain_positions.get(agent)?)?;
        Some([&self.layout.fields[first], &self.layout.fields[first + 1]])
    }

    /// The slot's value in the key's state. The caller holds its objects.
    pub fn decode(&self, cx: &Context, key: &[Word], slot: Slot) -> Row {
        let scalars = &cx.layout.slots[slot].scalars;
        let Some(first) = self.first_field(slot) else {
            let words: Row = cx.words(slot).collect();
            crate::runtime::objects::retain_all(scalars, &words);
            return words;
        };
        if let Some((_, codec)) = self.board_field().filter(|(own, _)| *own == first) {
            return Row::from_elem(codec.decode(&cx.heap, self.value(first, key)).word(), 1);
        }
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
