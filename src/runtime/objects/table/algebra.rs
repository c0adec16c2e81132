//! Union, difference and intersection of dense sets, 64 keys at a time where they have the same box.

use super::{Dense, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::Layout;
use crate::runtime::ptr::Ptr;

impl Table {
    /// The dense forms, if both tables are sets in the same box.
    pub fn aligned_with(&mut self, heap: &Heap, other: &mut Self) -> Option<[Ptr<Dense>; 2]> {
        let is_set = |table: &Self| table.header.layout.value().is_empty();
        if !is_set(self) || !is_set(other) {
            return None;
        }
        let (ours, theirs) = (self.as_dense(heap)?, other.as_dense(heap)?);
        (ours.window.bounds == theirs.window.bounds).then_some([ours, theirs])
    }

    /// Makes each word of this set's bits from it and another set's, if they are aligned. Says whether
    /// it has. This set must not be shared.
    pub fn combine(
        &mut self,
        heap: &Heap,
        other: &mut Self,
        both: impl Fn(u64, u64) -> u64,
    ) -> bool {
        let Some([mut ours, theirs]) = self.aligned_with(heap, other) else { return false };
        self.begin_change(heap);
        self.len = ours.combine(&theirs, both) as Word;
        true
    }

    /// The set of a map's keys, which has this layout.
    pub fn keys(&mut self, heap: &Heap, layout: &'static Layout) -> Ptr<Self> {
        let width = layout.key_width;
        let len = self.len();
        if let Some(dense) = self.as_dense(heap)
            && dense.window.bounds.fits(Dense::most_cells(layout, len))
        {
            let keys = Dense::of(dense.window.bounds, dense.bits().to_vec(), vec![], [width, 0]);
            return Self::of_dense(heap, layout, keys, len);
        }
        let mut keys = Self::new(heap, layout);
        self.each(heap, |entry| keys.add(heap, &entry[..width]));
        keys
    }

    /// The set of the keys that both sets have.
    pub fn intersection(&mut self, heap: &Heap, other: &mut Self) -> Ptr<Self> {
        let layout = self.header.layout;
        if let Some([ours, theirs]) = self.aligned_with(heap, other) {
            let mut dense = ours.copy();
            let len = dense.combine(&theirs, |own, other| own & other);
            if dense.window.bounds.fits(Dense::most_cells(layout, len)) {
                return Self::of_dense(heap, layout, dense, len);
            }
            let mut common = Self::new(heap, layout);
            dense.each(0, usize::MAX, |entry| common.add(heap, entry));
            return common;
        }
        let mut common = Self::new(heap, layout);
        let (smaller, larger) = if self.len <= other.len { (self, other) } else { (other, self) };
        smaller.each(heap, |entry| {
            if larger.find(heap, entry).is_some() {
                common.add(heap, entry);
            }
        });
        common
    }
}
