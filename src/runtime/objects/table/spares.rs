//! The memory of dense tables that have been freed. A set or a map that is made in every tick
//! then starts in the box that the last one grew to, and is neither hashed nor widened on the way.
//!
//! Such a box may be emptier than a dense table's otherwise is, so only a few *borrowers* have one at
//! a time. A hashed table that is freed leaves an *allowance* for the next to make one.

use std::cell::{RefCell, RefMut};

use super::{Bounds, Dense, Table};
use crate::runtime::heap::Heap;
use crate::runtime::objects::Layout;
use crate::runtime::ptr::Ptr;

/// The most cells of a box that is made, or kept, nearly empty.
pub(super) const MOST_ALLOWED: usize = 1 << 15;
/// With more cells than this for each entry, going through the box takes longer than hashing.
pub(super) const MOST_CELLS_PER_ENTRY: usize = 256;
const MOST_BORROWERS: usize = 4;

#[derive(Default)]
pub struct Spares(RefCell<Vec<Stock>>);

/// What the tables of one layout have left.
pub(super) struct Stock {
    layout: &'static Layout,
    spare: Option<Ptr<Dense>>,
    has_allowance: bool,
    borrowers: Vec<Ptr<Table>>,
}

impl Spares {
    pub(super) fn of<'h>(heap: &'h Heap, layout: &'static Layout) -> RefMut<'h, Stock> {
        RefMut::map(heap.spares.0.borrow_mut(), |stocks| {
            let index = stocks.iter().position(|stock| std::ptr::eq(stock.layout, layout));
            let index = index.unwrap_or_else(|| {
                stocks.push(Stock { layout, spare: None, has_allowance: false, borrowers: vec![] });
                stocks.len() - 1
            });
            &mut stocks[index]
        })
    }
}

impl Stock {
    /// Keeps the memory of a table that had this many entries, or frees it.
    ///
    /// # Safety
    /// Nothing else may have the dense table.
    pub unsafe fn keep(&mut self, heap: &Heap, dense: Ptr<Dense>, len: usize) {
        let allowed = MOST_ALLOWED.min(MOST_CELLS_PER_ENTRY.saturating_mul(len));
        let is_useful = dense.window.bounds.fits(Dense::most_cells(self.layout, len).max(allowed));
        let freed = if is_useful { self.spare.replace(dense) } else { Some(dense) };
        // SAFETY: the caller's, and only this stock had a spare.
        freed.inspect(|dense| unsafe { heap.destroy(dense.word()) });
    }

    /// A hashed table with this many entries has been freed.
    pub fn allow(&mut self, len: usize) {
        self.has_allowance |= len >= MOST_ALLOWED / 2 / MOST_CELLS_PER_ENTRY;
    }

    /// Whether the table may make a box that is nearly empty.
    pub fn may_make(&mut self, table: &Table) -> bool {
        self.has_lent_to(table) || std::mem::take(&mut self.has_allowance) && self.lend_to(table)
    }

    fn has_lent_to(&self, table: &Table) -> bool {
        self.borrowers.iter().any(|own| std::ptr::eq(own.raw(), table))
    }

    /// Makes the table a borrower, unless there are too many. A set's box has only bits, so any
    /// number of sets may have one.
    pub fn lend_to(&mut self, table: &Table) -> bool {
        if self.has_lent_to(table) {
            return true;
        }
        self.borrowers.retain(|own| own.has_sparse_box());
        let has_room = self.borrowers.len() < MOST_BORROWERS;
        if has_room {
            // SAFETY: a table is forgotten before it is freed.
            self.borrowers.push(unsafe { Ptr::new(crate::runtime::ptr::address_of(table)) });
        }
        has_room || self.layout.value().is_empty()
    }

    /// Must come before a table that may have borrowed becomes a sorted list or is freed.
    pub fn forget(&mut self, table: &Table) {
        self.borrowers.retain(|own| !std::ptr::eq(own.raw(), table));
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.spare.map(|dense| dense.window.bounds)
    }

    /// The spare, with no keys, if it suits. One that does not is freed.
    pub fn take(&mut self, heap: &Heap, suits: bool) -> Option<Ptr<Dense>> {
        let mut dense = self.spare.take()?;
        if !suits {
            // SAFETY: only this stock had the spare.
            unsafe { heap.destroy(dense.word()) };
            return None;
        }
        dense.clear();
        dense.effort = 0;
        Some(dense)
    }
}
