//! Where each slot's value is in the function being lowered.
//!
//! A slot's words are operands or variables. A slot of the frame is also written there whenever it
//! changes, and the frame is then the holder of its objects.

use std::mem::offset_of;

use foldhash::HashMap;

use super::boards::Numbered;
use super::function::{Held, Lowering};
use super::value::{COUNT, EXTENT, Val, Words, field_offset, object_words, ranges};
use super::{grids, lists, masks, occupancy, stepping};
use crate::analysis::Analysis;
use crate::analysis::liveness::Part;
use crate::analysis::streams::Stream;
use crate::ir::{Edges, Expr, Op, Program, Slot, SlotSet, Type};
use crate::lir::{Builder, FRAME, Operand, Range, Var};
use crate::runtime::frame::WORD;
use crate::runtime::objects::{Grid, List};
use crate::runtime::{Input, routines};

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Fixed(Operand),
    Var(Var),
}

impl Cell {
    pub fn get(self, b: &Builder) -> Operand {
        match self {
            Self::Fixed(operand) => operand,
            Self::Var(var) => b.get(var),
        }
    }

    fn set(self, b: &Builder, value: Operand) {
        let Self::Var(var) = self else { unreachable!("a slot that changes has variables") };
        b.set(var, value);
    }
}

#[derive(Clone, Default)]
pub struct Binding {
    words: Vec<Cell>,
    view: Vec<Cell>,
    /// The length of a list whose items are the words.
    items: Option<usize>,
    /// The address of the universe of a set whose word is a mask.
    universe: Option<Operand>,
    board: Option<Numbered>,
    /// Whether the slot is the holder of its objects, and not the frame or something else.
    is_holder: bool,
    /// Whether the slot has one value for as long as the function runs.
    is_input: bool,
}

#[derive(Default)]
pub struct Environment<'a> {
    bindings: HashMap<Slot, Binding>,
    /// The slots of the frame that this function changes, though another one has bound them.
    pub changes: SlotSet,
    /// The slots of the frame that are written there only by `spill`.
    pub deferred: SlotSet,
    /// The slots behind `was`, if setting one gives it a first value.
    pub rebound: SlotSet,
    /// What the rules keep every word of a slot within.
    pub ranges: HashMap<Slot, Range>,
    /// For the position of an agent that is always on a grid, that grid.
    pub on_grid: HashMap<Slot, Slot>,
    /// The slots whose edits go on their trails, once for each guard that needs that.
    pub recording: Vec<Slot>,
    /// The reads in the action being lowered that take their slots' objects.
    pub moved: Vec<&'a Expr>,
    /// Its reads that take an item out of a list or a map. See `analysis::replaced`.
    pub moved_items: Vec<&'a Expr>,
    /// The slots that nothing reads after that action.
    pub dying: Vec<Slot>,
    /// See `signatures`.
    pub signatures: HashMap<Slot, Var>,
    /// A list that has not been built, and that the action goes through.
    pub stream: Option<Stream<'a>>,
}

impl Environment<'_> {
    pub fn new(program: &Program) -> Self {
        Self {
            rebound: program.runs.iter().flat_map(|run| run.previous.iter().copied()).collect(),
            ..Self::default()
        }
    }

    /// Makes a word the value of a slot that is not the program's.
    pub fn stand_in(&mut self, slot: Slot, word: Operand) {
        self.bindings
            .insert(slot, Binding { words: vec![Cell::Fixed(word)], ..Binding::default() });
    }

    /// The bindings that these slots have now, for `rebind`.
    pub fn bindings_of(&self, slots: impl Iterator<Item = Slot>) -> Vec<(Slot, Binding)> {
        slots.filter_map(|slot| Some((slot, self.bindings.get(&slot)?.clone()))).collect()
    }

    pub fn rebind(&mut self, bindings: Vec<(Slot, Binding)>) {
        self.bindings.extend(bindings);
    }

    /// Whether the cache is the pairs of a listed group, which are never computed.
    pub fn is_of_members(&self, analysis: &Analysis, cache: Slot) -> bool {
        let members = analysis
            .storage
            .caches
            .get(&cache)
            .and_then(|value| value.as_op(Op::Pairs)?[0].as_load());
        members.is_some_and(|members| self.listed(members).is_some())
    }

    /// The length, if the slot is a list that is kept item by item.
    pub fn listed(&self, slot: Slot) -> Option<usize> {
        self.bindings.get(&slot)?.items
    }

    pub fn universe(&self, slot: Slot) -> Option<Operand> {
        self.bindings.get(&slot)?.universe
    }

    pub fn board(&self, slot: Slot) -> Option<Numbered> {
        self.bindings.get(&slot)?.board
    }

    /// Whether the slot is a collection that is kept as numbers, and has no object.
    pub fn is_unboxed(&self, slot: Slot) -> bool {
        self.listed(slot).is_some() || self.universe(slot).is_some()
    }
}

/// The fields of a list or a grid that are kept at hand with it, by their offsets. They are a list's
/// items and length, or a grid's cells, its size, and if it is endless its window.
pub fn view_fields(ty: &Type) -> Vec<(usize, Range)> {
    let axes = |offset: usize, rank: u8, range| {
        (3 - usize::from(rank)..3).map(move |axis| (offset + WORD * axis, range))
    };
    match ty {
        Type::List(_) => vec![(offset_of!(List, data), Range::ANY), (offset_of!(List, len), COUNT)],
        Type::Grid(grid) => {
            let mut fields = vec![(offset_of!(Grid, cells), Range::ANY)];
            fields.extend(axes(offset_of!(Grid, size), grid.rank, EXTENT));
            if grid.edges == Edges::Endless {
                fields.extend(axes(offset_of!(Grid, origin), grid.rank, Range::ANY));
                fields.extend(axes(offset_of!(Grid, window), grid.rank, EXTENT));
            }
            fields
        }
        _ => Vec::new(),
    }
}

pub fn view(f: &Lowering, ty: &Type, value: &Val) -> Words {
    let fields = view_fields(ty);
    if value.view.len() == fields.len() {
        return value.view.clone();
    }
    fields
        .into_iter()
        .map(|(offset, range)| f.b.within(f.b.load(value.word(), offset), range))
        .collect()
}

fn word_ranges(f: &Lowering, slot: Slot, ty: &Type) -> Vec<Range> {
    f.slots.ranges.get(&slot).map_or_else(|| ranges(ty), |range| vec![*range; ty.width()])
}

fn is_written_through(f: &Lowering, slot: Slot) -> bool {
    f.layout.slots[slot].offset != 0 && !f.slots.deferred.contains(&slot)
}

/// The inputs that are a slot's words, and then those that are its view.
pub fn inputs(f: &Lowering, slot: Slot) -> [Vec<(Input, Range)>; 2] {
    let place = &f.layout.slots[slot];
    let ty = f.type_of(slot);
    assert!(place.offset != 0, "slot {slot:?} is neither bound nor in the frame");
    let first =
        Input { flag: Some(place.flag).filter(|flag| *flag != 0), ..Input::at(place.offset) };
    let words = word_ranges(f, slot, ty).into_iter().enumerate();
    [
        words
            .map(|(index, range)| (Input { offset: place.offset + WORD * index, ..first }, range))
            .collect(),
        view_fields(ty)
            .into_iter()
            .map(|(field, range)| (Input { field: Some(field), ..first }, range))
            .collect(),
    ]
}

/// Takes a grid's size from the inputs, if only its cells are edited. Hot code then has the size as a
/// constant.
fn fix_size(f: &mut Lowering, slot: Slot, view: &mut [Cell]) {
    let keeps_size = match f.rules.run {
        Some(run) => f.program.runs[run].keeps_size_of(slot),
        None => !f.analysis.storage.replaced.contains(&slot),
    };
    let Some(grid) = f.type_of(slot).grid().filter(|_| keeps_size) else { return };
    let [_, fields] = inputs(f, slot);
    for (cell, (input, range)) in view.iter_mut().zip(fields).skip(1).take(grid.rank.into()) {
        *cell = Cell::Fixed(f.input_of_changing(input, range));
    }
}

/// The slot's binding. One that has none yet has the value that the frame had on entry.
fn binding(f: &mut Lowering, slot: Slot) -> Binding {
    if let Some(binding) = f.slots.bindings.get(&slot) {
        return binding.clone();
    }
    let b = f.b;
    let changes = f.slots.changes.contains(&slot);
    let [words, mut view]: [Vec<Cell>; 2] = inputs(f, slot).map(|inputs| {
        let cell = |(input, range): (Input, Range)| match changes {
            true => Cell::Var(b.var_at_entry(f.load_at_entry(input, range), range)),
            false => Cell::Fixed(f.input(input, range)),
        };
        inputs.into_iter().map(cell).collect()
    });
    if changes {
        fix_size(f, slot, &mut view);
    }
    let binding = Binding { words, view, is_input: !changes, ..Binding::default() };
    f.slots.bindings.insert(slot, binding.clone());
    binding
}

pub fn is_input(f: &mut Lowering, slot: Slot) -> bool {
    binding(f, slot).is_input
}

/// The slot's words: those of its items, if it is listed.
pub fn words(f: &mut Lowering, slot: Slot) -> Words {
    let words: Words = binding(f, slot).words.iter().map(|cell| cell.get(f.b)).collect();
    if let Some(grid) = f
        .slots
        .on_grid
        .get(&slot)
        .copied()
        .filter(|_| f.type_of(slot).is_flat() || f.slots.listed(slot).is_some())
    {
        let value = read(f, grid);
        let size = grids::size(f, f.type_of(grid), &value);
        words
            .iter()
            .zip(size.iter().cycle())
            .for_each(|(word, extent)| f.b.assume(f.b.lt_unsigned(*word, *extent)));
    }
    words
}

/// The variable that has one word of the slot, if that changes.
pub fn variable(f: &mut Lowering, slot: Slot, index: usize) -> Option<Var> {
    if let Cell::Var(var) = binding(f, slot).words[index] { Some(var) } else { None }
}

/// The items of a slot that is listed.
pub fn items(f: &mut Lowering, slot: Slot) -> Option<Vec<Val>> {
    let count = f.slots.listed(slot)?;
    let words = words(f, slot);
    Some(words.chunks(words.len() / count).map(|item| Val::of(item.iter().copied())).collect())
}

pub fn read(f: &mut Lowering, slot: Slot) -> Val {
    if let Some(items) = items(f, slot) {
        return lists::of_items(f, f.type_of(slot), items);
    }
    if f.slots.universe(slot).is_some() {
        return masks::object(f, slot);
    }
    let view = binding(f, slot).view.iter().map(|cell| cell.get(f.b)).collect();
    Val { words: words(f, slot), view, is_owned: false }
}

/// The value of a slot or of a field, moved out, if this is its last read.
pub fn take(f: &mut Lowering, expr: &Expr) -> Option<Val> {
    let is_last = f.slots.moved.iter().any(|own| std::ptr::eq(*own, expr));
    let Part { slot, field } = Part::of(expr).filter(|_| is_last)?;
    let mut value = read(f, slot);
    let first = field.map_or(0, |field| field_offset(f.type_of(slot), field));
    if field.is_some() {
        value = Val::of(value.words[first..][..expr.ty.width()].iter().copied());
    }
    object_words(&expr.ty).into_iter().for_each(|index| set_word(f, slot, first + index, 0.into()));
    Some(Val { is_owned: true, ..value })
}

/// Whether the slot's objects may be moved out just before it gets others.
pub fn can_be_emptied(f: &Lowering, slot: Slot) -> bool {
    let is_in_frame = f.slots.changes.contains(&slot) && is_written_through(f, slot);
    let is_special = f.slots.is_unboxed(slot)
        || f.slots.recording.contains(&slot)
        || f.slots.rebound.contains(&slot)
        || f.rules.ignored.contains(&slot)
        || f.rules.run.is_some_and(|run| f.program.runs[run].grid == Some(slot));
    (can_give_up(f, slot) || is_in_frame) && !is_special
}

/// Whether the slot's objects may be moved or released before its scope ends.
pub fn can_give_up(f: &Lowering, slot: Slot) -> bool {
    f.slots.bindings.get(&slot).is_some_and(|binding| binding.is_holder)
        && !f.slots.recording.contains(&slot)
}

pub fn give_up(f: &mut Lowering, slot: Slot) {
    let binding = binding(f, slot);
    for index in object_words(f.type_of(slot)) {
        f.release_object(binding.words[index].get(f.b));
        binding.words[index].set(f.b, 0.into());
    }
}

fn cells(
    b: &Builder,
    words: &[Operand],
    ranges: impl IntoIterator<Item = Range>,
    are_vars: bool,
) -> Vec<Cell> {
    let cell = |(word, range): (&Operand, Range)| {
        if !are_vars {
            return Cell::Fixed(*word);
        }
        let var = b.var_in(range);
        b.set(var, *word);
        Cell::Var(var)
    };
    words.iter().zip(ranges).map(cell).collect()
}

/// Makes the words the slot's, and changes neither the frame nor who holds what.
pub fn declare(f: &mut Lowering, slot: Slot, value: &Val, has_vars: bool) {
    let ty = f.type_of(slot);
    let words = cells(f.b, &value.words, word_ranges(f, slot, ty), has_vars);
    let fields = view(f, ty, value);
    let mut view =
        cells(f.b, &fields, view_fields(ty).into_iter().map(|(_, range)| range), has_vars);
    if let Some(grid) = ty.grid().filter(|_| !f.analysis.storage.replaced.contains(&slot)) {
        (1..=grid.rank.into()).for_each(|axis: usize| view[axis] = Cell::Fixed(fields[axis]));
    }
    f.slots.bindings.insert(slot, Binding { words, view, ..Binding::default() });
}

/// `declare` for a part of the state that a search expands.
pub fn declare_unpacked(f: &mut Lowering, slot: Slot, value: &Val) {
    declare(f, slot, value, true);
    let mut binding = binding(f, slot);
    fix_size(f, slot, &mut binding.view);
    f.slots.bindings.insert(slot, binding);
}

/// The same for a board, whose grid is in the frame.
pub fn declare_board(f: &mut Lowering, board: Numbered) {
    declare_unpacked(f, board.slot(), &from_frame(f, board.slot()));
    f.slots.bindings.entry(board.slot()).and_modify(|binding| binding.board = Some(board));
}

/// Makes the slot a list of this many flat items, kept as these words.
pub fn declare_listed(
    f: &mut Lowering,
    slot: Slot,
    count: usize,
    words: &[Operand],
    has_vars: bool,
) {
    let item = f.type_of(slot).item().unwrap_or_default();
    let words = cells(f.b, words, word_ranges(f, slot, &item).repeat(count), has_vars);
    f.slots.bindings.insert(slot, Binding { words, items: Some(count), ..Binding::default() });
}

/// Makes the slot the set of this universe that the mask gives.
pub fn declare_masked(f: &mut Lowering, slot: Slot, universe: Operand, mask: Operand) {
    let words = cells(f.b, &[mask], [Range::ANY], true);
    f.slots
        .bindings
        .insert(slot, Binding { words, universe: Some(universe), ..Binding::default() });
}

/// Gives a slot its first value. With `outlives_changes`, a borrowed value could go bad while the
/// slot is in use, so the slot becomes a holder.
pub fn bind(f: &mut Lowering, slot: Slot, mut value: Val, outlives_changes: bool) {
    let ty = f.type_of(slot);
    let changes = f.analysis.storage.changed.contains(&slot);
    let is_framed = is_written_through(f, slot);
    let is_holder = !is_framed && !ty.is_flat() && (changes || outlives_changes);
    value = if is_framed || is_holder { f.owned(ty, value) } else { f.borrowed(ty, value) };
    if is_framed {
        store_in_frame(f, slot, &value.words);
    }
    declare(f, slot, &value, changes || is_holder);
    if is_holder && let Some(binding) = f.slots.bindings.get_mut(&slot) {
        binding.is_holder = true;
        let words = binding.words.clone();
        for index in object_words(ty) {
            super::short_lists::follow(f, value.words[index], words[index]);
            f.held.push(Held::Object(words[index]));
        }
    }
    f.traps.place(slot);
}

/// The frame takes over the words' objects, and releases those that it had.
pub fn store_in_frame(f: &Lowering, slot: Slot, words: &[Operand]) {
    let offset = f.layout.slots[slot].offset;
    for index in object_words(f.type_of(slot)) {
        let old = f.b.load(FRAME, offset + WORD * index);
        f.b.when(old, || f.release_shared(old));
    }
    f.store_words(FRAME, offset, words);
}

/// The value that the frame has for the slot now.
pub fn from_frame(f: &Lowering, slot: Slot) -> Val {
    f.load_words(FRAME, f.layout.slots[slot].offset, &ranges(f.type_of(slot)))
}

/// Writes a deferred slot to the frame.
pub fn spill(f: &mut Lowering, slot: Slot) {
    let on_grid = f.slots.on_grid.remove(&slot);
    if f.slots.deferred.contains(&slot) && f.slots.bindings.contains_key(&slot) {
        let value = read(f, slot);
        store_in_frame(f, slot, &value.words);
    }
    f.slots.on_grid.extend(on_grid.map(|grid| (slot, grid)));
}

/// Sets one word, and changes nothing about who holds what.
pub fn set_word(f: &mut Lowering, slot: Slot, index: usize, word: Operand) {
    stepping::note_change(f, slot, index, word);
    binding(f, slot).words[index].set(f.b, word);
    if is_written_through(f, slot) {
        f.b.store(FRAME, f.layout.slots[slot].offset + WORD * index, word);
    }
}

pub fn set_view(f: &mut Lowering, slot: Slot, view: &[Operand]) {
    for (cell, word) in binding(f, slot).view.iter().zip(view) {
        // A field that is fixed is the same in every object that the slot gets.
        if let Cell::Var(var) = cell {
            f.b.set(*var, *word);
        }
    }
}

/// The offset of the trail of one of the slot's words, if its edits are being recorded.
pub fn trail(f: &Lowering, slot: Slot, index: usize) -> Option<usize> {
    f.slots.recording.contains(&slot).then(|| f.layout.trail(slot, index))
}

/// Gives the slot another value.
pub fn replace(f: &mut Lowering, slot: Slot, value: Val) {
    let ty = f.type_of(slot);
    let value = f.owned(ty, value);
    let old = binding(f, slot).words;
    for index in object_words(ty) {
        let old = old[index].get(f.b);
        match trail(f, slot, index) {
            Some(trail) => {
                _ = call!(f, routines::replace, f.frame_address(trail), old, value.words[index])
            }
            None => f.release_object(old),
        }
    }
    value.words.iter().enumerate().for_each(|(index, word)| set_word(f, slot, index, *word));
    set_view(f, slot, &view(f, ty, &value));
    occupancy::forget(f, slot);
}
