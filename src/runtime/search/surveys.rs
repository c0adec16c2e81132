//! Collects what a result reads about a search as a whole: where an agent got to, and when, or the
//! values that a variable had.

use smallvec::SmallVec;

use super::Interner;
use super::keys::Keys;
use crate::ir::{Edges, Run, Slot, Survey, SurveyKind};
use crate::lir::Word;
use crate::runtime::context::{Context, Row};
use crate::runtime::frame::FieldRegisters;
use crate::runtime::kernels::prefetch_address;
use crate::runtime::objects::table::Dense;
use crate::runtime::objects::{Grid, Layout, List, Object, Scalar, Table, release_all};
use crate::runtime::ptr::{Ptr, bytes};
use crate::value::{Frame, Shape, ones, point_of};

/// This many states are not worth a table of the values that they have.
const FEW_STATES: usize = 64;

#[inline]
pub(super) fn layout_of_survey(cx: &Context, survey: &Survey) -> &'static Layout {
    let Scalar::Object(layout) = cx.layout.slots[survey.slot].scalars[0] else {
        unreachable!("the survey is a set or a map")
    };
    layout
}

pub struct Collector<'c> {
    cx: &'c Context<'c>,
    run: &'c Run,
    survey: Survey,
    table: Ptr<Table>,
    /// Positions off this are left out. An endless grid has none, nor has one that can be replaced.
    shape: Option<Shape>,
    /// The table, once it has a place for every cell of that grid.
    whole: Option<Ptr<Dense>>,
}

impl<'c> Collector<'c> {
    /// `swaps_grid` is `Run::swaps_grid`.
    #[inline]
    pub fn new(cx: &'c Context<'c>, run: &'c Run, survey: &Survey, swaps_grid: bool) -> Self {
        let layout = layout_of_survey(cx, survey);
        let is_of_places = !matches!(survey.kind, SurveyKind::Values(_));
        let grid = run.grid.filter(|_| is_of_places && run.edges != Edges::Endless && !swaps_grid);
        let shape =
            grid.and_then(|grid| cx.object(grid)).map(|grid| grid.downcast::<Grid>().grid().shape);
        Self { cx, run, survey: *survey, table: Table::new(&cx.heap, layout), shape, whole: None }
    }

    /// Chooses the table's form for about this many more positions.
    #[inline]
    pub fn expect(&mut self, more: usize) {
        let count = self.table.len() + more;
        if let Some(shape) = self.shape
            && self.whole.is_none()
            && count > 12
            && shape.cells() / 4 <= Dense::most_cells(self.table.header.layout, count)
        {
            self.table.spread_over(&self.cx.heap, Frame::from(shape).into());
            self.whole = self.table.as_dense(&self.cx.heap);
        }
    }

    /// A cell of the grid, by its index. The first cost that it is given stays.
    #[inline(always)]
    fn add_cell(&mut self, index: usize, cost: Word) {
        match (self.whole, self.shape) {
            (Some(mut dense), _) => {
                let value = if self.survey.kind == SurveyKind::Arrival { &[cost][..] } else { &[] };
                self.table.len += Word::from(dense.add_at(index, value));
            }
            (None, Some(shape)) => {
                self.add_entry(&shape.point(index)[3 - usize::from(shape.rank)..], cost)
            }
            (None, None) => unreachable!("cells are those of a grid"),
        }
    }

    #[inline(always)]
    fn add_position(&mut self, position: &[Word], cost: Word) {
        match self.shape.map(|shape| shape.index(point_of(position))) {
            Some(None) => {}
            Some(Some(index)) if self.whole.is_some() => self.add_cell(index, cost),
            _ => self.add_entry(position, cost),
        }
    }

    fn add_entry(&mut self, key: &[Word], cost: Word) {
        let mut entry = Row::from_slice(key);
        entry.resize(self.table.header.layout.width(), cost);
        self.table.add_if_absent(&self.cx.heap, &entry);
    }

    /// The states with these keys and costs.
    #[inline]
    pub(super) fn add_states<'k>(
        &mut self,
        keys: &Keys,
        states: impl ExactSizeIterator<Item = (&'k [Word], Word)>,
    ) {
        self.expect(states.len());
        if let SurveyKind::Values(slot) = self.survey.kind {
            if let Some(fields) =
                keys.number_fields(self.cx, slot).filter(|_| states.len() <= FEW_STATES)
            {
                let mut value = Row::from_elem(0, fields.len());
                for (key, _) in states {
                    value
                        .iter_mut()
                        .zip(fields.clone())
                        .for_each(|(word, field)| *word = keys.value(field, key));
                    self.table.add_if_absent(&self.cx.heap, &value);
                }
                return;
            }
            // Many states have one value, which costs less to look for by its bits than to decode.
            let masks = keys.masks_of(slot);
            let mut seen = Interner::default();
            let mut bits = masks.clone();
            seen.reset(masks.len());
            for (key, cost) in states {
                for ((own, word), mask) in bits.iter_mut().zip(key).zip(&masks) {
                    *own = word & mask;
                }
                if seen.intern(&bits).1 {
                    self.add_state(keys, key, cost);
                }
            }
            return;
        }
        let shape = self.shape.filter(|shape| shape.rank == 2);
        let Some((shape, [row, col])) =
            shape.and_then(|shape| Some((shape, keys.plain_position(self.survey.agent)?)))
        else {
            return states.for_each(|(key, cost)| self.add_state(keys, key, cost));
        };
        let [_, rows, cols] = shape.size;
        let on_grid = |(key, cost): (&[Word], Word)| {
            let [row, col] = [row.of(key[0]), col.of(key[0])];
            ((row as u64) < rows as u64 && (col as u64) < cols as u64).then_some([row, col, cost])
        };
        let entries = states.filter_map(on_grid);
        if self.whole.is_some() {
            return self
                .add_cells(entries.map(|[row, col, cost]| ((row * cols + col) as usize, cost)));
        }
        let width = self.table.header.layout.width();
        entries.for_each(|entry| self.table.add_if_absent(&self.cx.heap, &entry[..width]));
    }

    /// Starts fetching the memory that `add_cell` will write.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if let (Some(dense), SurveyKind::Arrival) = (self.whole, self.survey.kind) {
            prefetch_address(dense.window.values.wrapping_add(bytes(index)));
        }
    }

    /// `add_cell` for each index and cost.
    #[inline(always)]
    pub fn add_cells(&mut self, cells: impl Iterator<Item = (usize, Word)>) {
        match self.whole {
            Some(mut dense) if self.survey.kind != SurveyKind::Arrival => {
                self.table.len += dense.add_keys(cells.map(|(index, _)| index)) as Word;
            }
            Some(mut dense) => self.table.len += dense.add_numbers(cells) as Word,
            None => cells.for_each(|(index, cost)| self.add_cell(index, cost)),
        }
    }

    /// The items of a set that a collector for the same survey has made.
    pub(super) fn add_set(&mut self, mut set: Ptr<Table>) {
        let heap = &self.cx.heap;
        self.expect(set.len());
        if !self.table.combine(heap, &mut set, |own, more| own | more) {
            set.each(heap, |item| self.add_position(item, 0));
        }
    }

    /// The 64 cells from this index on, with a bit for each, in a survey that has no costs.
    #[inline(always)]
    pub(super) fn add_word(&mut self, first: usize, cells: u64) {
        match self.whole {
            Some(mut dense) => self.table.len += dense.add_bits(first, cells) as Word,
            None => self.add_cells(ones(cells).map(|bit| (first + bit, 0))),
        }
    }

    /// Whether a word of a sweep's marks is a stretch of one row of the set, after this many states.
    pub(super) fn can_read_marks(&mut self, keys: &Keys, states: usize) -> bool {
        self.expect(states);
        let is_row =
            |[_, col]: [&FieldRegisters; 2]| col.shift == 0 && col.bias == 0 && col.mask >= 63;
        self.survey.kind == SurveyKind::Visited
            && self.whole.is_some()
            && self.shape.is_some_and(|shape| shape.rank == 2)
            && keys.plain_position(self.survey.agent).is_some_and(is_row)
    }

    /// The states whose keys are marked.
    #[inline(always)]
    pub(super) fn add_marks(&mut self, keys: &Keys, marks: &[u64]) {
        let (Some(mut dense), Some(shape), Some([row, col])) =
            (self.whole, self.shape, keys.plain_position(self.survey.agent))
        else {
            unreachable!("`can_read_marks` has been asked")
        };
        // Most of the table is empty, and is skipped a cache line at a time.
        for (line, words) in (0..).zip(marks.chunks(8)) {
            if words.iter().fold(0, |all, bits| all | bits) == 0 {
                continue;
            }
            for (key, bits) in (8 * line..).map(|word| 64 * word).zip(words) {
                if let Some(first) = shape.index([0, row.of(key), col.of(key)]) {
                    let on_grid = u64::MAX >> (64 - (shape.size[2] - col.of(key)).min(64));
                    self.table.len += dense.add_bits(first, bits & on_grid) as Word;
                }
            }
        }
    }

    fn add_state(&mut self, keys: &Keys, key: &[Word], cost: Word) {
        let cx = self.cx;
        let mut decoded = SmallVec::<[(Slot, Row); 3]>::new();
        let mut decode = |slot: Slot| {
            let words = keys.decode(cx, key, slot);
            decoded.push((slot, words.clone()));
            words
        };
        let object = |slot: Slot, words: Row| -> Object {
            cx.layout.slots[slot].scalars[0].object(words[0]).expect("the slot has an object")
        };
        if let SurveyKind::Values(slot) = self.survey.kind {
            self.add_entry(&decode(slot), cost);
        } else {
            let agent = &self.run.agents[self.survey.agent];
            let own_grid =
                self.run.grid.filter(|_| self.shape.is_none() && self.run.edges != Edges::Endless);
            let shape =
                own_grid.map(|grid| object(grid, decode(grid)).downcast::<Grid>().grid().shape);
            let mut add = |position: &[Word]| {
                if shape.is_none_or(|shape| shape.index(point_of(position)).is_some()) {
                    self.add_position(position, cost);
                }
            };
            match agent.group {
                None => add(&decode(agent.pos)),
                Some(group) => {
                    let [members, positions] = [group.members, agent.pos]
                        .map(|slot| object(slot, decode(slot)).downcast::<List>());
                    members.words().iter().for_each(|member| add(positions.item(*member as usize)));
                }
            }
        }
        decoded.iter().for_each(|(slot, words)| {
            release_all(&cx.heap, &cx.layout.slots[*slot].scalars, words)
        });
    }
}

/// The survey's slot gets what has been collected, even if the search is to start again.
impl Drop for Collector<'_> {
    fn drop(&mut self) {
        self.cx.assign(self.survey.slot, &[self.table.word()]);
    }
}
