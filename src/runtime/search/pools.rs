//! A pool numbers the values of one object in a search's state, so that a key can hold the number.
//!
//! A grid is kept as the cells in which it differs from the one that `setup` left. One working copy
//! is patched from state to state, so a tick costs what it changes and not the size of the grid.

use super::codec::Codec;
use super::interner::RaggedInterner;
use super::universe::Universe;
use crate::analysis::masks::MaskedSet;
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, Kind, Layout, Object, Scalar};
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::{Edit, Trail};
use crate::value::Cells;

/// Small sets and maps are kept decoded, in this many places chosen by their numbers.
const CACHED: usize = 2048;
const MOST_CACHED_WORDS: usize = 4;

/// No patch starts with this.
const WHOLE: Word = -1;

pub struct Pool {
    layout: &'static Layout,
    /// The offset of the frame's word that holds the object.
    home: usize,
    /// A grid's row is its patch: in order, a word for each cell that differs from the base, with the
    /// index above the value. Any other row has the codec's bytes, after `WHOLE` if there is a base.
    values: RaggedInterner,
    codec: Codec,
    bytes: Vec<u8>,
    row: Vec<Word>,
    cache: Vec<Option<(u32, Object)>>,
    /// The grid that `setup` left, which the search holds.
    base: Option<Ptr<Grid>>,
    /// The address of the working copy, and the number of the patch that it has.
    working: (Word, u32),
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
            cache: Vec::new(),
            base: None,
            working: (0, 0),
            universe: masked.map(|set| Universe::new(layout, set.is_ordered)),
        }
    }

    fn in_frame(&self, cx: &Context) -> Option<Object> {
        Scalar::Object(self.layout).object(cx.cells(self.home, 1)[0].get())
    }

    pub fn begin(&mut self, cx: &Context) {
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
        self.universe.iter_mut().for_each(|universe| universe.clear());
        self.working = (0, 0);
    }

    /// The base and the patch, if this number's value is kept so.
    #[inline]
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
            grid.set_all(patch.iter().map(|edit| (index_of(*edit), cell_of(*edit))));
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
                    grid.restore(&base, self.values.get(before).iter().map(|edit| index_of(*edit)));
                    grid.set_all(patch.iter().map(|edit| (index_of(*edit), cell_of(*edit))));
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

    /// Makes `row` the grid's patch, unless it has none. `edits` have led to it from what was loaded.
    fn write_patch(&mut self, base: &Grid, grid: Ptr<Grid>, edits: &[Edit]) -> Option<()> {
        const MOST_EDITS: usize = 16;
        let row = &mut self.row;
        row.clear();
        let is_cell = |edit: &Edit| matches!(edit, Edit::Cell { .. });
        if grid.word() == self.working.0 && edits.len() <= MOST_EDITS && edits.iter().all(is_cell) {
            row.extend_from_slice(self.values.get(self.working.1));
            for edit in edits {
                let Edit::Cell { index, .. } = *edit else { continue };
                let (index, cell) = (index as usize, grid.get(index as usize));
                // A cell that is back at its first value leaves the patch, however large it is.
                let is_kept = cell != base.get(index);
                put_edit(row, edit_of(index, if is_kept { cell } else { 0 })?, is_kept);
            }
            return Some(());
        }
        match (&base.grid().cells, &grid.grid().cells) {
            _ if grid.has_background != 0 || grid.size != base.size => None,
            (Cells::Chars(old), Cells::Chars(new)) => differences(old, new, row, Word::from),
            (Cells::Wide(old), Cells::Wide(new)) => differences(old, new, row, |cell| cell as Word),
            (Cells::Numbers(old), Cells::Numbers(new)) => differences(old, new, row, |cell| cell),
            _ => None,
        }
    }
}

/// `None` if the cell does not fit half a word.
#[inline]
fn edit_of(index: usize, cell: Word) -> Option<Word> {
    Some((index as Word) << 32 | Word::from(i32::try_from(cell).ok()? as u32))
}

/// Takes the patch's edit of the same cell out, and puts this one in if it `is_kept`.
#[inline(always)]
fn put_edit(patch: &mut Vec<Word>, edit: Word, is_kept: bool) {
    const MOST_SHIFTED: usize = 24;
    if patch.len() > MOST_SHIFTED {
        let place = patch.partition_point(|own| index_of(*own) < index_of(edit));
        let is_there = patch.get(place).is_some_and(|own| index_of(*own) == index_of(edit));
        patch.splice(place..place + usize::from(is_there), is_kept.then_some(edit));
        return;
    }
    // A short patch is passed over without a branch, because where the edit goes cannot be predicted.
    let (mut count, mut carried) = (0, if is_kept { edit } else { Word::MAX });
    for place in 0..patch.len() {
        let own = patch[place];
        let is_other = index_of(own) != index_of(edit);
        patch[count] = own.min(carried);
        carried = std::hint::select_unpredictable(is_other, own.max(carried), carried);
        count += usize::from(is_other);
    }
    patch.truncate(count);
    patch.push(carried);
    patch.truncate(count + usize::from(is_kept));
}

fn index_of(edit: Word) -> usize {
    (edit >> 32) as usize
}

fn cell_of(edit: Word) -> Word {
    (edit as i32).into()
}

fn differences<T: Eq + Copy>(
    old: &[T],
    new: &[T],
    patch: &mut Vec<Word>,
    word: impl Fn(T) -> Word,
) -> Option<()> {
    const STRETCH: usize = 64;
    for (number, (old, new)) in old
        .chunks(STRETCH)
        .zip(new.chunks(STRETCH))
        .enumerate()
        .filter(|(_, (old, new))| old != new)
    {
        for (index, (_, new)) in
            old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new)
        {
            patch.push(edit_of(number * STRETCH + index, word(*new))?);
        }
    }
    Some(())
}

/// Puts the object with this number into the frame, and gives it.
pub extern "C" fn load(cx: Ptr<Context>, mut pool: Ptr<Pool>, number: Word) -> Word {
    let old = pool.in_frame(&cx);
    let new = pool.fetch(&cx, number as u32, old);
    cx.write(pool.home, &[new.word()]);
    old.inspect(|old| old.release(&cx.heap));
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
    let trail = trail.get();
    let edits = trail.as_ref().map_or(&[][..], |trail| trail.edits());
    if pool.base.and_then(|base| pool.write_patch(&base, object.downcast(), edits)).is_none() {
        pool.bytes.clear();
        pool.codec.write(&cx.heap, object, &mut pool.bytes);
        pool.bytes.extend([0; size_of::<Word>() - 1]);
        pool.row.clear();
        pool.row.extend(pool.base.map(|_| WHOLE));
        pool.row.extend(pool.bytes.as_chunks().0.iter().copied().map(Word::from_ne_bytes));
    }
    pool.values.intern(&pool.row).into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_patch_has_the_latest_edit_of_each_cell_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for cells in [3, 20, 70] {
            let (mut patch, mut model) = (Vec::new(), BTreeMap::new());
            for _ in 0..2000 {
                let (index, is_kept) = (rng.usize(..cells), rng.bool());
                let edit = edit_of(index, rng.i64(-3..3)).unwrap();
                put_edit(&mut patch, edit, is_kept);
                _ = if is_kept { model.insert(index, edit) } else { model.remove(&index) };
                assert!(patch.iter().eq(model.values()));
            }
        }
    }
}
