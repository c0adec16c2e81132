//! The memory of dense tables that have been freed. A set or a map that is made in every tick
//! then starts in the box that the last one grew to, and is neither hashed nor widened on the way.
//!
//! Since only one table at a time has that memory, its box may be emptier than a dense table's
//! otherwise is. A hashed table that is freed leaves an *allowance* for one such box.

use std::cell::RefCell;

use super::{Bounds, Dense, Window};
use crate::runtime::heap::Heap;
use crate::runtime::objects::Layout;
use crate::runtime::ptr::Ptr;

/// The most cells of a box that an allowance lets be nearly empty.
pub(super) const MOST_ALLOWED: usize = 1 << 15;
/// With more cells than this for each entry, going through the box takes longer than hashing.
const MOST_CELLS_PER_ENTRY: usize = 256;

/// At most one spare and one allowance for each layout.
#[derive(Default)]
pub struct Spares {
    boxes: RefCell<Vec<(&'static Layout, Ptr<Dense>)>>,
    allowances: RefCell<Vec<&'static Layout>>,
}

impl Spares {
    /// Keeps the memory of a table that had this many entries, or frees it.
    ///
    /// # Safety
    /// Nothing else may have the dense table.
    pub(super) unsafe fn keep(heap: &Heap, layout: &'static Layout, dense: Ptr<Dense>, len: usize) {
        let mut freed = Some(dense);
        let allowed = MOST_ALLOWED.min(MOST_CELLS_PER_ENTRY.saturating_mul(len));
        if dense.window.bounds.fits(Dense::most_cells(layout, len).max(allowed)) {
            freed = Self::remove(heap, layout);
            heap.spares.boxes.borrow_mut().push((layout, dense));
        }
        // SAFETY: the caller's, and only this list had a spare.
        freed.inspect(|dense| unsafe { heap.destroy(dense.word()) });
    }

    /// A hashed table with this many entries has been freed.
    pub(super) fn allow(heap: &Heap, layout: &'static Layout, len: usize) {
        let is_worth_it = len >= MOST_ALLOWED / 2 / MOST_CELLS_PER_ENTRY;
        if is_worth_it && Dense::most_cells(layout, len) > 0 {
            Self::use_allowance(heap, layout);
            heap.spares.allowances.borrow_mut().push(layout);
        }
    }

    /// Whether there was one.
    pub(super) fn use_allowance(heap: &Heap, layout: &Layout) -> bool {
        let mut allowances = heap.spares.allowances.borrow_mut();
        let index = allowances.iter().position(|own| std::ptr::eq(*own, layout));
        index.map(|index| allowances.swap_remove(index)).is_some()
    }

    pub(super) fn bounds(heap: &Heap, layout: &Layout) -> Option<Bounds> {
        let spares = heap.spares.boxes.borrow();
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
        let mut spares = heap.spares.boxes.borrow_mut();
        let index = spares.iter().position(|(own, _)| std::ptr::eq(*own, layout))?;
        Some(spares.swap_remove(index).1)
    }
}
