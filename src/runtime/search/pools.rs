//! A pool numbers the values of one object in a search's state, so that a key can hold the number.
//!
//! A grid is kept as `patches` has it. One working copy is changed from state to state, so a tick costs
//! what it changes and not the size of the grid.

use std::ops::Range;

use super::codec::Codec;
use super::interner::{RaggedInterner, hash_long};
use super::patches;
use super::universe::Universe;
use crate::analysis::masks::MaskedSet;
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::frame::RunRegisters;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, Kind, Layout, Object, Scalar};
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::Trail;
use crate::value::Point;

/// Small sets and maps are kept decoded, in this many places chosen by their numbers.
const CACHED: usize = 2048;
const MOST_CACHED_WORDS: usize = 4;

/// A state that is kept twice this near the end of a search costs less than looking for every state.
const LAST_TICKS: Word = 4;
/// After this many ticks, moves that can be made in either order have shown their repeats.
const FIRST_TICKS: Word = 3;

/// No row of `patches` starts with this.
const WHOLE: Word = -1;

/// Rows that have no numbers yet.
#[derive(Default)]
struct Deferred {
    words: Vec<Word>,
    /// For each: where it is in `words`, its hash, and the place of its key in the queue.
    rows: Vec<(Range<usize>, u64, usize)>,
}

pub struct Pool {
    layout: &'static Layout,
    /// The offset of the frame's word that holds the object.
    home: usize,
    /// A row that is not from `patches` has the codec's bytes, after `WHOLE` if there is a base.
    values: RaggedInterner,
    codec: Codec,
    bytes: Vec<u8>,
    row: Vec<Word>,
    deferred: Deferred,
    cache: Vec<Option<(u32, Object)>>,
    /// The grid that `setup` left, which the search holds.
    base: Option<Ptr<Grid>>,
    /// The address of the working copy, and the number of the patch that it has.
    working: (Word, u32),
    /// Those of a sweep that has a `within`, and gives the same if it meets a state twice.
    pub bounded: Option<Ptr<RunRegisters>>,
    /// While there is one, it keeps the values instead.
    pub universe: Option<Box<Universe>>,
}

impl Pool {
    pub fn new(scalar: Scalar, home: usize, masked: Option<&MaskedSet>) -> Self {
        let Scalar::Object(layout) = scalar else { unreachable!("a pooled field is an object") };
        Self {
            layout,
            home,
            values: RaggedInterner::default(),
            codec: Codec::default(),
            bytes: Vec::new(),
            row: Vec::new(),
            deferred: Deferred::default(),
            cache: Vec::new(),
            base: None,
            working: (0, 0),
            bounded: None,
            universe: masked.map(|set| Universe::new(layout, *set)),
        }
    }

    fn in_frame(&self, cx: &Context) -> Option<Object> {
        Scalar::Object(self.layout).object(cx.cells(self.home, 1)[0].get())
    }

    /// Comes before a search, with the size of its grid if it has one.
    pub fn begin(&mut self, cx: &Context, size: Option<Point>) {
        self.universe.iter_mut().zip(size).for_each(|(universe, size)| universe.begin(size));
        let grid = self.in_frame(cx).filter(|_| self.layout.kind == Kind::Grid);
        self.base = grid.map(Object::downcast::<Grid>).filter(|grid| grid.has_background == 0);
    }

    /// The number of values, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        self.universe.as_ref().map_or(self.values.size(), |universe| universe.size())
    }

    pub fn empty(&mut self, heap: &Heap) {
        self.cache.drain(..).flatten().for_each(|(_, object)| object.release(heap));
        self.values.clear();
        self.codec.clear();
        self.deferred.rows.clear();
        self.universe.iter_mut().for_each(|universe| universe.clear());
        self.working = (0, 0);
        self.bounded = None;
    }

    /// Whether values get new numbers without a look. Once that holds, it does to the end of the call.
    #[inline]
    fn keeps_repeats(&self) -> bool {
        let is_late = |sweep: Ptr<RunRegisters>| {
            sweep.time >= FIRST_TICKS && sweep.within - sweep.time <= LAST_TICKS
        };
        self.bounded.is_some_and(is_late) && self.values.seldom_repeats()
    }

    /// The place of each deferred object's key in the queue, and its number.
    pub fn number_deferred(&mut self) -> impl Iterator<Item = (usize, Word)> {
        let keeps_repeats = self.keeps_repeats();
        let Self { values, deferred: Deferred { words, rows }, .. } = self;
        rows.iter().for_each(|(_, hash, _)| values.prefetch_row(*hash));
        rows.drain(..).map(move |(row, hash, place)| match keeps_repeats {
            true => (place, values.append(&words[row]).into()),
            false => (place, values.intern_hashed(&words[row], hash).into()),
        })
    }

    /// Makes `row` the object's. The trail must have all the edits since `load`.
    #[inline(always)]
    fn write_row(&mut self, heap: &Heap, object: Object, trail: Nullable<Trail>) {
        let trail = trail.get();
        let edits = trail.as_ref().map_or(&[][..], |trail| trail.edits());
        let is_working = object.word() == self.working.0;
        let edited = if is_working { Some((self.values.get(self.working.1), edits)) } else { None };
        if let Some(base) = self.base
            && patches::write(&base, &object.downcast(), edited, &mut self.row).is_some()
        {
            return;
        }
        self.bytes.clear();
        self.codec.write(heap, object, &mut self.bytes);
        self.bytes.extend([0; size_of::<Word>() - 1]);
        self.row.clear();
        self.row.extend(self.base.map(|_| WHOLE));
        self.row.extend(self.bytes.as_chunks().0.iter().copied().map(Word::from_ne_bytes));
    }

    /// The base and the patch, if this number's value is kept so.
    #[inline(always)]
    fn patch(&self, number: u32) -> Option<(Ptr<Grid>, &[Word])> {
        self.base.zip(Some(self.values.get(number)).filter(|row| row.first() != Some(&WHOLE)))
    }

    /// A new object with this number's value.
    pub fn decode(&self, cx: &Context, number: u32) -> Object {
        if let Some(universe) = &self.universe {
            return universe.decode(&cx.heap, number);
        }
        if let Some((base, patch)) = self.patch(number) {
            let mut grid = base.object().copy(&cx.heap).downcast::<Grid>();
            patches::apply(&base, &mut grid, &[], patch);
            return grid.object();
        }
        let row = &self.values.get(number)[usize::from(self.base.is_some())..];
        // SAFETY: any words are bytes.
        let (_, mut bytes, _) = unsafe { row.align_to::<u8>() };
        self.codec.read(&cx.heap, self.layout, &mut bytes)
    }

    /// An object with this number's value, for the frame to hold in place of `old`.
    #[inline]
    fn fetch(&mut self, cx: &Context, number: u32, old: Option<Object>) -> Object {
        let place = number as usize % CACHED;
        if let Some(Some((own, object))) = self.cache.get(place)
            && *own == number
        {
            return object.retain();
        }
        let (address, before) = std::mem::take(&mut self.working);
        let object =
            match (self.patch(number), old.filter(|old| old.word() == address && !old.is_shared()))
            {
                (Some((base, patch)), Some(working)) => {
                    let mut grid = working.retain().downcast::<Grid>();
                    patches::apply(&base, &mut grid, self.values.get(before), patch);
                    working
                }
                _ => self.decode(cx, number),
            };
        if self.patch(number).is_some() {
            self.working = (object.word(), number);
        } else if self.layout.kind == Kind::Table
            && self.values.get(number).len() <= MOST_CACHED_WORDS
        {
            self.cache.resize(self.cache.len().max(place + 1), None);
            if let Some((_, evicted)) = self.cache[place].replace((number, object.retain())) {
                evicted.release(&cx.heap);
            }
        }
        object
    }
}

/// Puts the object with this number into the frame, and gives it.
pub extern "C" fn load(cx: Ptr<Context>, mut pool: Ptr<Pool>, number: Word) -> Word {
    let old = pool.in_frame(&cx);
    let new = pool.fetch(&cx, number as u32, old);
    cx.write(pool.home, &[new.word()]);
    if let Some(old) = old {
        old.release(&cx.heap);
    }
    new.word()
}

/// The object's number, or -1 if it is no mask of the pool's universe. A trail must have all the
/// edits since `load`.
pub extern "C" fn intern(
    cx: Ptr<Context>,
    mut pool: Ptr<Pool>,
    object: Object,
    trail: Nullable<Trail>,
) -> Word {
    let pool = &mut *pool;
    if let Some(universe) = &mut pool.universe {
        return universe.intern(&cx.heap, object.downcast()).map_or(-1, Word::from);
    }
    pool.write_row(&cx.heap, object, trail);
    match pool.keeps_repeats() {
        true => pool.values.append(&pool.row).into(),
        false => pool.values.intern(&pool.row).into(),
    }
}

/// Leaves the object for `number_deferred`. Its key is this many bytes into the queue.
pub extern "C" fn defer(
    cx: Ptr<Context>,
    mut pool: Ptr<Pool>,
    object: Object,
    trail: Nullable<Trail>,
    offset: Word,
) -> Word {
    pool.write_row(&cx.heap, object, trail);
    let Pool { row, values, deferred: Deferred { words, rows }, .. } = &mut *pool;
    let start = rows.last().map_or(0, |(earlier, ..)| earlier.end);
    let hash = hash_long(row);
    values.prefetch_slot(hash);
    words.truncate(start);
    words.extend(row.iter().copied());
    rows.push((start..words.len(), hash, offset as usize / size_of::<Word>()));
    0
}
