//! The memory of dense tables that have been freed. A set or a map that is made in every tick
//! then starts in the box that the last one grew to, and is neither hashed nor widened on the way.

use std::cell::RefCell;

use super::{Bounds, Dense, Window};
use crate::runtime::heap::Heap;
use crate::runtime::objects::Layout;
use crate::runtime::ptr::Ptr;

/// At most one for each layout.
#[derive(Default)]
pub struct Spares(RefCell<Vec<(&'static Layout, Ptr<Dense>)>>);

impl Spares {
    /// Keeps the memory of a table that had this many entries, or frees it.
    ///
    /// # Safety
    /// Nothing else may have the dense table.
    pub(super) unsafe fn keep(heap: &Heap, layout: &'static Layout, dense: Ptr<Dense>, len: usize) {
        let mut freed = Some(dense);
        if dense.window.bounds.fits(Dense::most_cells(layout, len)) {
            freed = Self::remove(heap, layout);
            heap.spares.0.borrow_mut().push((layout, dense));
        }
        // SAFETY: the caller's, and only this list had a spare.
        freed.inspect(|dense| unsafe { heap.destroy(dense.word()) });
    }

    pub(super) fn bounds(heap: &Heap, layout: &Layout) -> Option<Bounds> {
        let spares = heap.spares.0.borrow();
        spares
            .iter()
            .find(|(own, _)| std::ptr::eq(*own, layout))
            .map(|(_, dense)| dense.window.bounds)
    }

    /// A table with no keys, whose box passes the test. A spare that does not is freed.
    pub(super) fn take(
        heap: &Heap,
        layout: &Layout,
        test: impl FnOnce(&Window) -> bool,
    ) -> Option<Ptr<Dense>> {
        let mut dense = Self::remove(heap, layout)?;
        if !test(&dense.window) {
            // SAFETY: only this list had the spare.
            unsafe { heap.destroy(dense.word()) };
            return None;
        }
        dense.clear();
        dense.effort = 0;
        Some(dense)
    }

    fn remove(heap: &Heap, layout: &Layout) -> Option<Ptr<Dense>> {
        let mut spares = heap.spares.0.borrow_mut();
        let index = spares.iter().position(|(own, _)| std::ptr::eq(*own, layout))?;
        Some(spares.swap_remove(index).1)
    }
}
