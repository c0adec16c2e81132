//! A table's entries in the order of their keys.

use super::{Bounds, Dense, Entry, Form, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::List;
use crate::runtime::ptr::Ptr;

/// A loop takes a large dense table's entries this many at a time.
const CHUNK: usize = 512;

/// A dense table of up to this many entries keeps their list, if it is gone through again unchanged.
const MOST_KEPT: usize = 1 << 14;

/// Replaces the list's items by the entries that `write` puts into its room.
fn fill(list: &mut List, write: impl FnOnce(&mut [i64]) -> usize) {
    list.len = list.room;
    if list.len > 0 {
        list.len = write(list.words_mut()) as i64;
    }
}

impl Table {
    /// The list of all the entries, of which the caller becomes a holder.
    #[inline]
    pub fn sorted(&mut self, heap: &Heap) -> Ptr<List> {
        if let Form::Cells(cells) = self.form {
            return self.cells_in_order(heap, cells);
        }
        let form = self.listed(heap);
        match self.order.get() {
            Some(order) => order.object().retain().downcast(),
            None => self.sort(heap, form),
        }
    }

    fn sort(&mut self, heap: &Heap, mut form: Form) -> Ptr<List> {
        if let Form::Strayed(..) = form {
            self.convert(heap, None);
            form = self.form;
        }
        let layout = self.header.layout;
        let mut list = List::new(heap, layout.list(), self.len());
        match form {
            Form::Dense(dense) => fill(&mut list, |out| dense.write(0, out)),
            _ => self.each(heap, |entry| list.push(heap, entry)),
        }
        layout.retain(list.words());
        match form {
            Form::Dense(dense) if !self.keeps_list(&dense) => return list,
            Form::Hashed(_) => list.sort(heap),
            _ => {}
        }
        self.order = list.into();
        list.object().retain();
        list
    }

    fn keeps_list(&self, dense: &Dense) -> bool {
        self.len() <= CHUNK || self.len() <= MOST_KEPT && self.len() == dense.listed_len
    }

    /// Whether going through this box would take much longer than going through the entries.
    pub(super) fn is_too_sparse(&self, bounds: Bounds) -> bool {
        !bounds.fits(Dense::most_cells(self.header.layout, self.len()).saturating_mul(4))
    }

    /// Whether most of its keys have been removed.
    fn is_thinned(&self, dense: &Dense) -> bool {
        dense.bits().len() > 64 * self.len() && self.is_too_sparse(dense.window.bounds)
    }

    /// The address of a dense table's window, if only an edit can change that. A loop hashes a table
    /// that is thinned, and `extreme` one whose ends have cost too much. Until an edit, those cost at
    /// most one more pass over the bits.
    #[inline]
    pub fn settled_window(&self) -> Option<Word> {
        let Form::Dense(dense) = self.form else { return None };
        (!self.is_thinned(&dense) && dense.effort <= dense.bits().len()).then_some(self.window)
    }

    /// Like `sorted`, but of a large dense table only the first entries.
    #[inline]
    pub fn first_chunk(&mut self, heap: &Heap) -> Ptr<List> {
        let layout = self.header.layout;
        if let Form::Cells(cells) = self.form {
            return self.cells_in_order(heap, cells);
        }
        if let Form::Counts(counts) = self.form {
            let mut chunk = List::new(heap, layout.list(), CHUNK);
            fill(&mut chunk, |out| counts.write(0, layout.width(), out));
            return chunk;
        }
        if let Form::Dense(mut dense) = self.listed(heap) {
            if self.is_thinned(&dense) {
                self.convert(heap, None);
            } else if !self.keeps_list(&dense) {
                dense.listed_len = self.len();
                let mut chunk = List::new(heap, layout.list(), CHUNK);
                fill(&mut chunk, |out| dense.write(0, out));
                layout.retain(chunk.words());
                return chunk;
            }
        }
        self.sorted(heap)
    }

    /// Replaces a chunk by the entries that follow it. The loop must be a holder of the table.
    pub fn next_chunk(&mut self, heap: &Heap, chunk: &mut List) {
        let layout = self.header.layout;
        if let Form::Counts(counts) = self.form {
            let last = counts.index(&chunk.item(chunk.len() - 1)[..layout.key_width]);
            return fill(chunk, |out| counts.write(last + 1, layout.width(), out));
        }
        let dense = self.as_dense(heap).expect("a table keeps its form while a loop holds it");
        let last = dense.window.bounds.index(&chunk.item(chunk.len() - 1)[..layout.key_width]);
        layout.release(heap, chunk.words());
        fill(chunk, |out| dense.write(last.expect("the key is in the box") + 1, out));
        layout.retain(chunk.words());
    }

    /// The entry with the least or the greatest key, of which there must be one.
    pub fn extreme(&mut self, heap: &Heap, is_greatest: bool) -> Entry {
        if let Form::Cells(cells) = self.form {
            return Entry::from_slice(&cells.extreme(is_greatest));
        }
        let form = self.listed(heap);
        if let Some(order) = self.order.get() {
            return Entry::from_slice(order.item(if is_greatest { order.len() - 1 } else { 0 }));
        }
        match form {
            Form::Hashed(mut hashed) => hashed.extreme(heap, is_greatest),
            // Looking through the bits has cost more than keeping a queue would.
            Form::Dense(dense)
                if dense.effort > 16 * self.len() + 4 * dense.bits().len()
                    && self.header.holders == 1 =>
            {
                self.convert(heap, None);
                self.extreme(heap, is_greatest)
            }
            Form::Strayed(..) => {
                self.convert(heap, None);
                self.extreme(heap, is_greatest)
            }
            Form::Dense(mut dense) => {
                let mut found = Entry::new();
                let index = dense.extreme(is_greatest);
                dense.each(index, 1, |entry| found.extend_from_slice(entry));
                found
            }
            _ => unreachable!("a sorted table with an entry has its list"),
        }
    }
}
