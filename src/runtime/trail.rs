//! The trail of one variable: the edits to its object, kept so that they can be undone or noticed
//! without copying the object.
//!
//! While a trail has entries, every object that they name is held by the variable or by the trail.

use foldhash::HashSet;

use super::heap::Heap;
use super::objects::{Grid, List, Object, Table, Text, equal};
use super::ptr::{Nullable, Ptr};
use crate::lir::Word;

/// Compiled code writes and reads the first three as four words, the tag first.
#[derive(Clone, Copy)]
#[repr(i64)]
pub enum Edit {
    Cell {
        grid: Ptr<Grid>,
        index: Word,
        old: Word,
    } = Edit::CELL,
    /// An item of up to two numbers was added to a set.
    Included(Ptr<Table>, [Word; 2]) = Edit::INCLUDED,
    /// From `start` on, `added` items replaced `removed` others, which are saved.
    Spliced {
        list: Ptr<List>,
        start: Word,
        added: u32,
        removed: u32,
    } = Edit::SPLICED,
    /// The variable got the second object in place of the first, which the trail now holds.
    Exchanged(Object, Object),
    /// The entry was added. It is saved.
    Added(Ptr<Table>),
    /// The entry was removed, or its value replaced. It is saved as it was.
    Altered(Ptr<Table>),
    /// The text had this many bytes.
    Appended(Ptr<Text>, usize),
}

const EDIT_WORDS: usize = 4;
const _: () = assert!(size_of::<Edit>() == EDIT_WORDS * size_of::<Word>());

impl Edit {
    pub const CELL: Word = 0;
    pub const INCLUDED: Word = 1;
    pub const SPLICED: Word = 2;

    pub fn object(self) -> Object {
        match self {
            Self::Exchanged(old, _) => old,
            Self::Spliced { list, .. } => list.object(),
            Self::Included(table, _) | Self::Added(table) | Self::Altered(table) => table.object(),
            Self::Cell { grid, .. } => grid.object(),
            Self::Appended(text, _) => text.object(),
        }
    }

    /// How many words were saved with it. The trail holds their objects.
    #[inline]
    fn saved(self) -> usize {
        match self {
            Self::Spliced { list, removed, .. } => removed as usize * list.width(),
            Self::Added(table) | Self::Altered(table) => table.header.layout.width(),
            _ => 0,
        }
    }
}

/// It lies in the frame, where it starts as zeros.
#[repr(C)]
pub struct Trail {
    /// The number of edits, which compiled code uses as a mark.
    pub len: Word,
    /// The address of a block of the heap, and how many edits that has room for.
    pub edits: Word,
    pub room: Word,
    saved: Nullable<Vec<Word>>,
}

impl Trail {
    /// Takes over the objects in `saved`.
    #[inline(always)]
    pub fn record(&mut self, heap: &Heap, edit: Edit, saved: &[Word]) {
        if self.len == self.room {
            self.widen(heap);
        }
        // SAFETY: the block has room for one more.
        unsafe { Ptr::<Edit>::new(self.edits).raw().add(self.len as usize).write(edit) };
        self.len += 1;
        if let Some(mut words) = self.saved.get().filter(|_| !saved.is_empty()) {
            words.extend(saved.iter().copied());
        }
    }

    /// Makes room for more edits.
    #[cold]
    pub fn widen(&mut self, heap: &Heap) {
        const FIRST_ROOM: usize = 16;
        let words = self.room as usize * EDIT_WORDS;
        if words == 0 {
            self.edits = heap.allocate(FIRST_ROOM * EDIT_WORDS);
            self.saved = heap.adopt(Vec::new()).into();
        } else {
            // SAFETY: the block was allocated with this size.
            self.edits = unsafe { heap.grow(self.edits, words, words, 2 * words) };
        }
        self.room = (2 * self.room).max(FIRST_ROOM as Word);
    }

    #[inline(always)]
    fn all(&self) -> *mut [Edit] {
        // SAFETY: the address is not used while the trail is empty.
        let first = unsafe { Ptr::<Edit>::new(self.edits.max(align_of::<Edit>() as Word)) };
        std::ptr::slice_from_raw_parts_mut(first.raw(), self.len as usize)
    }

    #[inline(always)]
    pub fn edits(&self) -> &[Edit] {
        // SAFETY: so many edits have been written, and only this trail changes them.
        unsafe { &*self.all() }
    }

    /// The size of its edits and of what is saved with them.
    pub fn words(&self) -> usize {
        self.len as usize * EDIT_WORDS + self.saved.get().map_or(0, |saved| saved.len())
    }

    /// Calls `see` with each edit since the mark and its saved words, latest first, and drops them.
    #[inline(always)]
    fn unwind(&mut self, mark: usize, mut see: impl FnMut(Edit, &[Word])) {
        let Some(mut saved) = self.saved.get() else { return };
        let mut end = saved.len();
        for edit in self.edits()[mark..].iter().rev() {
            let start = end - edit.saved();
            see(*edit, &saved[start..end]);
            end = start;
        }
        saved.truncate(end);
        self.len = mark as Word;
    }

    /// Undoes the edits since the mark. The caller gives the variable the object that it had then.
    #[inline(always)]
    pub fn rewind(&mut self, heap: &Heap, mark: usize) {
        // A search's tick usually changes only cells.
        while self.len as usize > mark {
            let Some(&Edit::Cell { mut grid, index, old }) = self.edits().last() else {
                return self.rewind_any(heap, mark);
            };
            grid.set(index as usize, old);
            self.len -= 1;
        }
    }

    #[inline(never)]
    fn rewind_any(&mut self, heap: &Heap, mark: usize) {
        self.unwind(mark, |edit, saved| match edit {
            Edit::Exchanged(_, new) => new.release(heap),
            Edit::Spliced { mut list, start, added, removed } => {
                let added = start as usize..start as usize + added as usize;
                list.header.layout.release(heap, list.range(added.clone()));
                list.splice(heap, added, saved, removed as usize);
            }
            Edit::Included(mut table, item) => {
                let width = table.header.layout.key_width;
                table.remove(heap, &item[..width]);
            }
            Edit::Added(mut table) => {
                let layout = table.header.layout;
                let entry = table.remove(heap, &saved[..layout.key_width]);
                layout.release(heap, &entry.expect("the entry was added"));
                layout.release(heap, saved);
            }
            Edit::Altered(mut table) => {
                table.put(heap, saved);
                table.header.layout.release(heap, saved);
            }
            Edit::Cell { mut grid, index, old } => _ = grid.set(index as usize, old),
            Edit::Appended(mut text, size) => text.truncate(heap, size),
        });
    }

    /// Keeps the edits since the mark for good, and drops them from the trail.
    pub fn commit(&mut self, heap: &Heap, mark: usize) {
        // An object must outlive the edits that name it, so nothing is released before all are read.
        let mut held = smallvec::SmallVec::<[Object; 8]>::new();
        self.unwind(mark, |edit, saved| match edit {
            Edit::Exchanged(old, _) => held.push(old),
            _ if saved.is_empty() || edit.object().layout.is_flat => {}
            _ => {
                let scalars = edit.object().layout.item.iter().cycle();
                held.extend(saved.iter().zip(scalars).filter_map(|(word, own)| own.object(*word)));
            }
        });
        held.into_iter().for_each(|object| object.release(heap));
    }

    /// If the object has been exchanged since `recent`, makes one exchange of all those since `mark`, and of
    /// the edits to their objects. No guard may have a later mark.
    pub fn condense(&mut self, heap: &Heap, mark: usize, recent: usize) {
        // SAFETY: as in `edits`, and nothing else refers to them.
        let edits = unsafe { &mut *self.all() };
        let is_exchange = |edit: &Edit| matches!(edit, Edit::Exchanged(..));
        let Some(&Edit::Exchanged(_, newest)) =
            edits[recent..].iter().rfind(|own| is_exchange(own))
        else {
            return;
        };
        let start =
            edits[mark..recent].iter().rposition(is_exchange).map_or(recent, |at| mark + at);
        let first = start + edits[start..].iter().take_while(|own| !is_exchange(own)).count();
        edits[first] = Edit::Exchanged(edits[first].object(), newest);
        self.commit(heap, first + 1);
    }

    /// Whether the variable's object, `now`, differs from the one at the mark, if that can be told
    /// from the edits alone.
    pub fn has_changed(&self, heap: &Heap, mark: usize, now: Object) -> Option<bool> {
        let edits = &self.edits()[mark..];
        let Some(first) = edits.first() else { return Some(false) };
        let is_root = |edit: &Edit| edit.object().word() == now.word();
        match *first {
            Edit::Exchanged(old, _) => return Some(!old.equals(heap, now)),
            Edit::Cell { grid, index, old }
                if is_root(first) && grid.get(index as usize) != old =>
            {
                return Some(true);
            }
            _ if edits.iter().any(|edit| matches!(edit, Edit::Exchanged(..))) => return None,
            Edit::Cell { .. } if is_root(first) => return Some(has_new_cells(edits)),
            _ => {}
        }
        let growth = |edit: &Edit| match edit {
            Edit::Spliced { added, removed, .. } if is_root(edit) => {
                i64::from(*added) - i64::from(*removed)
            }
            _ => 0,
        };
        // An inner object is where it was if nothing that could hold it has been edited.
        let is_in_place = is_root(first) || edits.iter().all(|edit| edit.object().layout.is_flat);
        if edits.iter().map(growth).sum::<i64>() != 0 {
            return Some(true);
        }
        let saved = self.saved.get()?;
        let saved = &saved[saved.len() - edits.iter().map(|edit| edit.saved()).sum::<usize>()..];
        (is_in_place && differs(heap, edits, &saved[..first.saved()])).then_some(true)
    }

    /// The same, when the edits do not tell. The variable must take the object that this gives.
    pub fn compare_whole(&mut self, heap: &Heap, mark: usize, now: Object) -> (bool, Object) {
        let copy = now.deep_copy(heap);
        let exchanged =
            self.edits()[mark..].iter().find(|edit| matches!(edit, Edit::Exchanged(..)));
        let old = exchanged.map_or(now, |edit| edit.object());
        self.rewind(heap, mark);
        self.record(heap, Edit::Exchanged(old, copy), &[]);
        (!old.equals(heap, copy), copy)
    }
}

fn has_new_cells(edits: &[Edit]) -> bool {
    let mut seen = HashSet::default();
    edits.iter().any(|edit| matches!(*edit, Edit::Cell { grid, index, old } if seen.insert(index) && grid.get(index as usize) != old))
}

/// Whether what the first edit changed is sure to be different still. `saved` is that edit's.
fn differs(heap: &Heap, edits: &[Edit], saved: &[Word]) -> bool {
    let layout = edits[0].object().layout;
    match edits[0] {
        Edit::Spliced { list, removed: 0, .. } => {
            let growth = |edit: &Edit| match edit {
                Edit::Spliced { list: own, added, removed, .. } if own.word() == list.word() => {
                    i64::from(*added) - i64::from(*removed)
                }
                _ => 0,
            };
            edits.iter().map(growth).sum::<i64>() != 0
        }
        Edit::Spliced { list, start, .. } => {
            start as usize >= list.len()
                || !layout.equal(heap, &saved[..list.width()], list.item(start as usize))
        }
        Edit::Included(mut table, item) => table.find(heap, &item[..layout.key_width]).is_some(),
        Edit::Added(mut table) => table.find(heap, &saved[..layout.key_width]).is_some(),
        Edit::Altered(mut table) => {
            let (key, old) = saved.split_at(layout.key_width);
            table.get(heap, key).is_none_or(|value| !equal(heap, layout.value(), old, value))
        }
        Edit::Cell { grid, index, old } => grid.get(index as usize) != old,
        Edit::Appended(..) => true,
        Edit::Exchanged(..) => false,
    }
}
