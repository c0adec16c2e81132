//! The memory of dense tables that have been freed. A set or a map that is made in every tick
//! then starts in the box that the last one grew to, and is neither hashed nor widened on the way.
//!
//! Such a box may be emptier than a dense table's otherwise is, so only a few *borrowers* have one at
//! a time. A large table that is freed leaves an *allowance* for the next to make one.

use std::cell::{RefCell, RefMut};

use super::{Bounds, Dense, MOST_SORTED, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::Layout;
use crate::runtime::ptr::Ptr;

/// The most cells, or words of values, in a box that is made, or kept, nearly empty.
const MOST_ALLOWED: usize = 1 << 19;
/// With more cells than this for each entry, going through the box takes longer than hashing.
pub(super) const MOST_CELLS_PER_ENTRY: usize = 1024;
/// A smaller hashed table is quick enough.
const FEWEST_ENTRIES: usize = 64;
const MOST_BORROWERS: usize = 4;
/// Any set may have a box of this many cells. Sets that share a box are combined word by word.
const MOST_SHARED: usize = 1 << 13;
/// The same for a tiny set that asks for one. With no spare, only one request in so many is granted.
const MOST_FAVOURED: usize = 1 << 12;
const REQUESTS_PER_BOX: usize = 256;

#[derive(Default)]
pub struct Spares(RefCell<Vec<Stock>>);

/// What the tables of one layout have left.
pub(super) struct Stock {
    layout: &'static Layout,
    /// The box that the next table is offered, and empty memory for it.
    usual: Option<Bounds>,
    spares: Vec<Ptr<Dense>>,
    /// How many cells the latest tables could have had. It falls slowly, because their sizes vary.
    allowance: usize,
    /// Whether the latest tables have wanted a box, so that the next need not begin as a sorted list.
    is_eager: bool,
    borrowers: Vec<Ptr<Table>>,
    /// Whether a table has gone from a box to hashing since the last one was freed.
    pub has_outgrown: bool,
    /// How many more hashed tables must be freed before a box may be sparse again.
    wary_for: usize,
    /// The number of entries of the last of those, until the next is made.
    pub hashed_len: usize,
    /// How many calls of `take_shared` in a row have found no spare.
    refused: usize,
}

impl Spares {
    pub(super) fn of<'h>(heap: &'h Heap, layout: &'static Layout) -> RefMut<'h, Stock> {
        RefMut::map(heap.spares.0.borrow_mut(), |stocks| {
            let index = stocks.iter().position(|stock| std::ptr::eq(stock.layout, layout));
            let index = index.unwrap_or_else(|| {
                stocks.push(Stock {
                    layout,
                    usual: None,
                    spares: vec![],
                    allowance: 0,
                    is_eager: false,
                    borrowers: vec![],
                    has_outgrown: false,
                    wary_for: 0,
                    hashed_len: 0,
                    refused: 0,
                });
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
        self.allow(len);
        self.has_outgrown = false;
        let wants_box = len > MOST_SORTED || dense.is_favoured;
        if wants_box || dense.is_early {
            self.is_eager = wants_box;
        }
        let bounds = dense.window.bounds;
        let most = Dense::most_cells(self.layout, len);
        let is_usual =
            |usual: Bounds| usual == bounds || self.is_shared(usual) && usual.holds(bounds);
        let is_useful = bounds.fits(most.max(self.allowance));
        if is_useful && !self.usual.is_some_and(is_usual) {
            self.offer(heap, Some(bounds));
        }
        let room = if self.is_shared(bounds) { MOST_BORROWERS } else { 1 };
        if is_useful && self.usual == Some(bounds) && self.spares.len() < room {
            return self.spares.push(dense);
        }
        // SAFETY: the caller's.
        unsafe { heap.destroy(dense.word()) };
    }

    /// Whether the box is small enough for any table of the layout.
    fn is_shared(&self, bounds: Bounds) -> bool {
        self.layout.value().is_empty() && bounds.fits(MOST_SHARED)
    }

    /// Makes this the usual box.
    pub fn offer(&mut self, heap: &Heap, bounds: Option<Bounds>) {
        if std::mem::replace(&mut self.usual, bounds) != bounds {
            // SAFETY: only this stock had them.
            self.spares.drain(..).for_each(|dense| unsafe { heap.destroy(dense.word()) });
        }
    }

    /// A dense or a hashed table with this many entries has been freed.
    fn allow(&mut self, len: usize) {
        let most = MOST_ALLOWED / self.layout.value().len().max(1);
        let own = most.min(MOST_CELLS_PER_ENTRY.saturating_mul(len));
        self.allowance = own.max(self.allowance - self.allowance.div_ceil(8));
    }

    /// If the table has outgrown its boxes, as one along a diagonal does, the next will most likely too.
    pub fn note_hashed_end(&mut self, len: usize) {
        const WARY_TABLES: usize = 32;
        let has_outgrown = std::mem::take(&mut self.has_outgrown);
        self.wary_for = if has_outgrown { WARY_TABLES } else { self.wary_for.saturating_sub(1) };
        self.hashed_len = len;
        self.allow(len);
    }

    pub fn is_wary(&self) -> bool {
        self.wary_for > 0
    }

    pub fn allowance(&self) -> usize {
        self.allowance
    }

    /// How large the usual box may grow. A small one for a map is soon made again, and is better off tight.
    pub fn room_to_grow(&self) -> usize {
        match self.layout.value() {
            _ if self.is_generous() => self.allowance,
            [] => MOST_SHARED,
            _ => 0,
        }
    }

    /// Whether the latest tables were large enough to pay for a box that is nearly empty.
    fn is_generous(&self) -> bool {
        self.allowance >= FEWEST_ENTRIES * MOST_CELLS_PER_ENTRY
    }

    /// Whether the table may make a box that is nearly empty, and takes this share of the allowance.
    pub fn may_make(&mut self, table: &Table, bounds: Bounds, share: usize) -> bool {
        self.is_generous() && bounds.fits(self.allowance / share) && self.lend_to(table, bounds)
    }

    fn has_lent_to(&self, table: &Table) -> bool {
        self.borrowers.iter().any(|own| std::ptr::eq(own.raw(), table))
    }

    /// Makes the table a borrower of this box, unless there are too many. Any number of sets may have a
    /// small one, or one whose memory is there already.
    pub fn lend_to(&mut self, table: &Table, bounds: Bounds) -> bool {
        if self.has_lent_to(table) {
            return true;
        }
        self.borrowers.retain(|own| own.has_sparse_box());
        let has_room = self.borrowers.len() < MOST_BORROWERS;
        if has_room {
            // SAFETY: a table is forgotten before it is freed.
            self.borrowers.push(unsafe { Ptr::new(crate::runtime::ptr::address_of(table)) });
        }
        let is_spare = self.usual == Some(bounds) && !self.spares.is_empty();
        has_room || self.is_shared(bounds) || is_spare && self.layout.value().is_empty()
    }

    /// Must come before a table that may have borrowed becomes a sorted list or is freed.
    pub fn forget(&mut self, table: &Table) {
        self.borrowers.retain(|own| !std::ptr::eq(own.raw(), table));
    }

    /// The usual box, if a table that has only begun may take it.
    pub fn bounds(&self) -> Option<Bounds> {
        self.usual.filter(|usual| !self.spares.is_empty() || self.is_shared(*usual))
    }

    /// A table with no keys in this box, which becomes the usual one.
    pub fn take(&mut self, heap: &Heap, bounds: Bounds) -> Ptr<Dense> {
        self.offer(heap, Some(bounds));
        let Some(mut dense) = self.spares.pop() else {
            return heap.adopt(Dense::new(self.layout, bounds));
        };
        dense.clear();
        dense.effort = 0;
        dense.is_early = false;
        dense.is_favoured = false;
        dense
    }

    /// The usual box, if it is small and can grow to hold these bounds. Sets that lie all over a large grid
    /// get none.
    pub fn take_shared(&mut self, heap: &Heap, tight: Option<Bounds>) -> Option<Ptr<Dense>> {
        let usual =
            self.usual.or(tight).filter(|usual| usual.fits(MOST_FAVOURED) && !self.is_wary())?;
        let grown = tight.map_or(Some(usual), |tight| {
            usual
                .grown_within(&tight.origin, MOST_FAVOURED)?
                .grown_within(&tight.last(), MOST_FAVOURED)
        })?;
        self.offer(heap, Some(grown));
        // Sets that live at the same time, as in a deep recursion, must not all have a box.
        self.refused =
            if self.spares.is_empty() { (self.refused + 1) % REQUESTS_PER_BOX } else { 0 };
        (self.refused == 0).then(|| self.take(heap, grown))
    }

    /// A small spare for a table that is about to get its first key, if it is likely to need that.
    #[inline]
    pub fn take_early(&mut self, heap: &Heap, key: &[Word]) -> Option<Ptr<Dense>> {
        let bounds = self.usual.filter(|_| self.is_eager && !self.spares.is_empty())?;
        bounds.index(key).filter(|_| self.is_shared(bounds))?;
        let mut dense = self.take(heap, bounds);
        dense.is_early = true;
        Some(dense)
    }
}
