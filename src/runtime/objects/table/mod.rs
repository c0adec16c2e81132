//! Sets and maps. A set is a map whose values have no words.
//!
//! A table is a short sorted list, a bitmap over a box of keys, or a hash table. The form follows
//! the keys that it holds, and no scenario can tell which one it got.

mod algebra;
mod bounds;
mod cells;
mod counts;
mod dense;
mod forms;
mod hashed;
mod order;
mod queue;
mod region;
mod spares;
mod strays;

use smallvec::SmallVec;

use super::{Header, IsObject, Kind, Layout, List, copy_words, release_all, retain_all};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::{Nullable, Ptr, Words, address_of};
pub use bounds::{Bounds, Corners};
pub use cells::mark;
pub use dense::{Dense, Window};
use hashed::Hashed;
pub use hashed::{FILTER_SHIFT, ROTATION_SHIFT};
pub use region::Regions;
pub use spares::Spares;

/// Up to this many entries are found as quickly without an index.
pub const MOST_SORTED: usize = 12;

static NO_WINDOW: Window = dense::EMPTY_WINDOW;

pub type Entry = SmallVec<[Word; 6]>;

#[derive(Clone, Copy)]
enum Form {
    /// `order` has the entries, unless there have been none.
    Sorted,
    Dense(Ptr<Dense>),
    /// A dense table, and the few entries outside its box. It has no `order`.
    Strayed(Ptr<Dense>, Ptr<Table>),
    Hashed(Ptr<Hashed>),
    /// A region, with its first cell. It is listed only if something asks for more than its size.
    Region(Ptr<Regions>, u32),
    /// Positions on a small grid, which are listed no sooner than a region's.
    Cells(cells::SmallCells),
    /// Counts, which a loop can go through as they are.
    Counts(Ptr<counts::Counts>),
}

#[repr(C)]
pub struct Table {
    pub header: Header,
    pub len: Word,
    /// The address of a `Window`, whose box is empty unless the table is dense.
    pub window: Word,
    /// The entries in order, if they are known. Whoever changes a dense table in place checks that
    /// they are not.
    pub order: Nullable<List>,
    form: Form,
}

impl IsObject for Table {
    const KIND: Kind = Kind::Table;
}

impl Form {
    fn strayed(mut dense: Ptr<Dense>, strays: Ptr<Table>) -> Self {
        // Compiled code may no longer take a key outside the box for absent.
        dense.window.shift = 0;
        Self::Strayed(dense, strays)
    }
}

impl Table {
    #[inline]
    pub fn new(heap: &Heap, layout: &'static Layout) -> Ptr<Self> {
        let header = Header::new(heap, layout);
        heap.place(Self {
            header,
            len: 0,
            window: address_of(&NO_WINDOW),
            order: Nullable::NONE,
            form: Form::Sorted,
        })
    }

    pub fn of_dense(heap: &Heap, layout: &'static Layout, dense: Dense, len: usize) -> Ptr<Self> {
        let mut table = Self::new(heap, layout);
        table.len = len as Word;
        table.set_form(heap, Form::Dense(heap.adopt(dense)));
        table
    }

    /// Takes over a list of entries that are in order and have different keys.
    #[inline]
    pub fn of_sorted(heap: &Heap, layout: &'static Layout, entries: Ptr<List>) -> Ptr<Self> {
        let mut table = Self::new(heap, layout);
        table.len = entries.len;
        table.order = entries.into();
        if entries.len() > MOST_SORTED {
            table.reform(heap, None);
        }
        table
    }

    /// # Safety
    /// The table must not be used again.
    pub unsafe fn destroy(mut table: Ptr<Self>, heap: &Heap) {
        let layout = table.header.layout;
        match table.form {
            _ if layout.is_flat => {}
            Form::Sorted => {}
            // Its list is quicker to go through than a sparse box.
            Form::Dense(_) if let Some(entries) = table.order.get() => {
                layout.release(heap, entries.words())
            }
            Form::Dense(dense) => {
                dense.each_value(|value| release_all(heap, layout.value(), value))
            }
            _ => table.each(heap, |entry| layout.release(heap, entry)),
        }
        match table.form {
            Form::Dense(dense) => {
                table.form = Form::Sorted;
                let mut stock = Spares::of(heap, layout);
                stock.forget(&table);
                // SAFETY: only this table had the form.
                unsafe { stock.keep(heap, dense, table.len()) };
            }
            Form::Hashed(_) => Spares::of(heap, layout).note_hashed_end(table.len()),
            _ => {}
        }
        match table.form {
            Form::Sorted => {
                table.order.get().into_iter().for_each(|entries| entries.object().release(heap))
            }
            _ => table.set_form(heap, Form::Sorted),
        }
        // SAFETY: the caller's.
        unsafe { heap.remove(table) }
    }

    /// Removes every entry. A dense table keeps its box.
    pub fn clear(&mut self, heap: &Heap) {
        let layout = self.header.layout;
        let form = self.begin_change(heap);
        if !layout.is_flat && !matches!(form, Form::Sorted) {
            self.each(heap, |entry| layout.release(heap, entry));
        }
        match form {
            Form::Dense(mut dense) => dense.clear(),
            _ => self.set_form(heap, Form::Sorted),
        }
        self.len = 0;
    }

    /// Frees the old form, but does not release the objects in a dense or a hashed one.
    fn set_form(&mut self, heap: &Heap, form: Form) {
        if let Some(order) = self.order.take() {
            order.object().release(heap);
        }
        if let (Form::Hashed(_) | Form::Dense(_) | Form::Strayed(..), Form::Sorted) =
            (self.form, form)
        {
            Spares::of(heap, self.header.layout).forget(self);
        }
        self.window = match form {
            Form::Dense(dense) | Form::Strayed(dense, _) => dense.word(),
            Form::Hashed(hashed) => hashed.word(),
            _ => address_of(&NO_WINDOW),
        };
        // SAFETY: only this table had the old form.
        unsafe {
            match std::mem::replace(&mut self.form, form) {
                Form::Sorted | Form::Cells(_) => {}
                Form::Dense(dense) => heap.destroy(dense.word()),
                Form::Strayed(dense, strays) => {
                    heap.destroy(dense.word());
                    strays.object().release(heap);
                }
                Form::Hashed(mut hashed) => {
                    hashed.forget_queues(heap);
                    heap.destroy(hashed.word());
                }
                Form::Region(regions, _) => Regions::release(regions, heap),
                Form::Counts(counts) => heap.destroy(counts.word()),
            }
        }
    }

    /// The form, once its entries can be looked into.
    #[inline(always)]
    fn listed(&mut self, heap: &Heap) -> Form {
        match self.form {
            Form::Region(regions, seed) => self.list_region(heap, regions, seed),
            Form::Cells(cells) => self.list_cells(heap, cells),
            Form::Counts(counts) => self.list_counts(heap, counts),
            _ => {}
        }
        self.form
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// The list of the entries, if they are kept nowhere else.
    #[inline]
    pub fn as_sorted(&self) -> Option<Ptr<List>> {
        self.order.get().filter(|_| matches!(self.form, Form::Sorted))
    }

    pub fn as_dense(&mut self, heap: &Heap) -> Option<Ptr<Dense>> {
        if let Form::Dense(dense) = self.listed(heap) { Some(dense) } else { None }
    }

    /// The address of the key's value, which holds until the table is changed.
    #[inline(always)]
    pub fn find(&mut self, heap: &Heap, key: &[Word]) -> Option<Words> {
        let address = match self.listed(heap) {
            Form::Dense(dense) => dense.find(key)?,
            Form::Strayed(dense, strays) => strays::find(heap, dense, strays, key)?,
            Form::Hashed(hashed) => hashed.find(heap, key)?,
            _ => {
                let entries = self.order.get()?;
                address_of(entries.item(entries.position(heap, key)?)[key.len()..].as_ptr())
            }
        };
        // SAFETY: the address is within the table's own memory.
        Some(unsafe { Words::new(address) })
    }

    pub fn get(&mut self, heap: &Heap, key: &[Word]) -> Option<&[Word]> {
        let width = self.header.layout.value().len();
        // SAFETY: a value has this many words, and the table is borrowed.
        self.find(heap, key).map(|value| unsafe { &*value.take(width) })
    }

    /// Must come before a change: it drops the order, or makes sure that no loop has the list.
    #[inline]
    fn begin_change(&mut self, heap: &Heap) -> Form {
        let form = self.listed(heap);
        if let Some(order) = self.order.get().map(Ptr::object)
            && (order.is_shared() || !matches!(form, Form::Sorted))
        {
            self.order = match form {
                Form::Sorted => order.copy(heap).downcast::<List>().into(),
                _ => Nullable::NONE,
            };
            order.release(heap);
        }
        form
    }

    /// The key's value, to be changed.
    pub fn get_mut(&mut self, heap: &Heap, key: &[Word]) -> Option<&mut [Word]> {
        self.begin_change(heap);
        let width = self.header.layout.value().len();
        // SAFETY: a value has this many words, and the table is borrowed.
        self.find(heap, key).map(|value| unsafe { value.take(width) })
    }

    /// Adds a copy of an entry whose key is absent.
    #[inline]
    pub fn add(&mut self, heap: &Heap, entry: &[Word]) {
        let layout = self.header.layout;
        let key = &entry[..layout.key_width];
        let has_room = match self.begin_change(heap) {
            Form::Dense(dense) | Form::Strayed(dense, _) => {
                dense.window.bounds.index(key).is_some()
            }
            Form::Hashed(hashed) => {
                !self.len().is_power_of_two() || !layout.has_integer_key || hashed.is_queue()
            }
            _ => self.len() < MOST_SORTED,
        };
        if !has_room {
            self.reform(heap, Some(key));
        }
        layout.retain(entry);
        self.len += 1;
        match self.form {
            Form::Dense(mut dense) => dense.add(entry),
            Form::Strayed(dense, strays) => strays::add(heap, dense, strays, entry),
            Form::Hashed(mut hashed) => hashed.add(heap, entry),
            _ => {
                let mut entries =
                    self.order.get().unwrap_or_else(|| List::new(heap, layout.list(), 4));
                self.order = entries.into();
                entries.insert_in_order(heap, entry, key.len());
            }
        }
    }

    /// Adds a copy of the entry, unless its key is there.
    #[inline]
    pub fn add_if_absent(&mut self, heap: &Heap, entry: &[Word]) {
        let layout = self.header.layout;
        if self.len == 0 && self.order.get().is_none() && matches!(self.form, Form::Sorted) {
            let early = Spares::of(heap, layout).take_early(heap, &entry[..layout.key_width]);
            if let Some(dense) = early {
                self.set_form(heap, Form::Dense(dense));
                return self.add(heap, entry);
            }
            let mut entries = List::new(heap, layout.list(), 4);
            layout.retain(entry);
            entries.push(heap, entry);
            self.len = 1;
            self.order = entries.into();
        } else if self.find(heap, &entry[..layout.key_width]).is_none() {
            self.add(heap, entry);
        }
    }

    /// Adds a copy of the entry, or of its value if the key is there.
    #[inline]
    pub fn put(&mut self, heap: &Heap, entry: &[Word]) {
        let layout = self.header.layout;
        let (key, new) = entry.split_at(layout.key_width);
        let Some(value) = self.get_mut(heap, key) else { return self.add(heap, entry) };
        if !layout.is_flat {
            retain_all(layout.value(), new);
            release_all(heap, layout.value(), value);
        }
        copy_words(value, new);
    }

    /// Gives the key's entry, whose objects the caller takes over.
    pub fn remove(&mut self, heap: &Heap, key: &[Word]) -> Option<Entry> {
        let entry = match self.begin_change(heap) {
            Form::Dense(mut dense) => dense.remove(key)?,
            Form::Strayed(mut dense, mut strays) => {
                dense.remove(key).or_else(|| strays.remove(heap, key))?
            }
            Form::Hashed(mut hashed) => hashed.remove(heap, key)?,
            _ => {
                let mut entries = self.order.get()?;
                let place = entries.position(heap, key)?;
                let entry = Entry::from_slice(entries.item(place));
                entries.splice(heap, place..place + 1, &[], 0);
                entry
            }
        };
        self.len -= 1;
        Some(entry)
    }

    /// Calls `see` with each entry, in any order.
    #[inline]
    pub fn each(&mut self, heap: &Heap, mut see: impl FnMut(&[Word])) {
        match self.listed(heap) {
            Form::Dense(dense) => dense.each(0, usize::MAX, see),
            Form::Strayed(dense, strays) => strays::each(heap, dense, strays, &mut see),
            Form::Hashed(hashed) => hashed.entries().for_each(see),
            _ => self.order.get().iter().for_each(|entries| entries.items().for_each(&mut see)),
        }
    }

    pub fn edit_values(&mut self, heap: &Heap, mut edit: impl FnMut(&mut [Word])) {
        let width = self.header.layout.key_width;
        let mut keys = Vec::new();
        self.each(heap, |entry| keys.extend_from_slice(&entry[..width]));
        keys.chunks_exact(width)
            .for_each(|key| self.get_mut(heap, key).into_iter().for_each(&mut edit));
    }

    pub fn copy(&mut self, heap: &Heap) -> Ptr<Self> {
        let layout = self.header.layout;
        let mut copy = Self::new(heap, layout);
        copy.len = self.len;
        match self.listed(heap) {
            Form::Dense(dense) if self.is_too_sparse(dense.window.bounds) => {
                copy.set_form(heap, self.hashed(heap, 0))
            }
            Form::Dense(dense) => copy.set_form(heap, Form::Dense(heap.adopt(dense.copy()))),
            Form::Strayed(dense, mut strays) => {
                let dense = heap.adopt(dense.copy());
                copy.set_form(heap, Form::strayed(dense, strays.copy(heap)));
            }
            Form::Hashed(hashed) => copy.set_form(heap, Form::Hashed(heap.adopt(hashed.copy()))),
            _ => {
                if let Some(entries) = self.order.get() {
                    entries.object().retain();
                }
                copy.order = self.order;
                return copy;
            }
        }
        if !layout.is_flat {
            copy.each(heap, |entry| layout.retain(entry));
        }
        copy
    }

    pub fn equals(&mut self, heap: &Heap, mut other: Ptr<Self>) -> bool {
        let layout = self.header.layout;
        if self.len != other.len || self.len == 0 {
            return self.len == other.len;
        }
        if self.len() <= MOST_SORTED && other.order.get().is_none() {
            // A small table keeps its order, so the next comparison is quick.
            other.sorted(heap).object().release(heap);
        }
        if let Some((ours, theirs)) = self.order.get().zip(other.order.get()) {
            return layout.equal(heap, ours.words(), theirs.words());
        }
        if let (Form::Dense(ours), Form::Dense(theirs)) = (self.listed(heap), other.listed(heap))
            && let Some(are_same) = ours.has_keys_of(&theirs)
            && (!are_same || layout.value().is_empty())
        {
            return are_same;
        }
        let mut is_equal = true;
        self.each(heap, |entry| {
            let (key, value) = entry.split_at(layout.key_width);
            is_equal = is_equal
                && other
                    .get(heap, key)
                    .is_some_and(|theirs| super::equal(heap, layout.value(), value, theirs));
        });
        is_equal
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::ir::Type;

    #[test]
    fn every_form_does_what_an_ordered_map_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (width, spread) in [(1, 40), (2, 9), (2, 300), (3, 4), (4, 3), (1, i64::MAX)] {
            let heap = Heap::default();
            let mut table = Table::new(&heap, Layout::of(&Type::position(width).map_to(Type::Int)));
            let mut model = BTreeMap::<Vec<Word>, Word>::new();
            for round in 0..3000 {
                let key: Vec<Word> = (0..width).map(|_| rng.i64(-spread..=spread)).collect();
                assert_eq!(table.get(&heap, &key).map(|value| value[0]), model.get(&key).copied());
                if rng.i64(..).rem_euclid(3000) > round {
                    table.put(&heap, &[&key[..], &[round]].concat());
                    model.insert(key, round);
                } else if let Some((least, _)) = model.pop_first() {
                    assert_eq!(table.extreme(&heap, false)[..least.len()], least);
                    assert!(table.remove(&heap, &least).is_some());
                }
                if round % 100 == 0 {
                    let wanted: Vec<Word> = model
                        .iter()
                        .flat_map(|(key, value)| key.iter().chain([value]))
                        .copied()
                        .collect();
                    let sorted = table.sorted(&heap);
                    assert_eq!(sorted.words(), wanted);
                    sorted.object().release(&heap);
                }
            }
            table.object().release(&heap);
            assert_eq!(heap.objects.get(), 0);
        }
    }
}
