//! Makes small grids out of those that have just been dropped.

use std::cell::RefCell;
use std::mem::discriminant;
use std::sync::Arc;

use super::{Grid, LAYOUT};
use crate::runtime::heap::Heap;
use crate::runtime::objects::Header;
use crate::runtime::ptr::Ptr;
use crate::value::{self, Cells, Shape, View};

/// The last few small grids to lose their holders. Making one takes longer than filling it.
#[derive(Default)]
pub struct SpareGrids(RefCell<Vec<Ptr<Grid>>>);

impl Grid {
    /// A grid of up to this many cells is used again.
    pub const SMALL: usize = 1 << 12;

    /// A bounded grid with cells of this kind, which hold anything.
    #[inline]
    pub fn unwritten(heap: &Heap, shape: Shape, kind: &Cells) -> Ptr<Self> {
        let mut spares = heap.spare_grids.0.borrow_mut();
        let fits = |spare: &Ptr<Self>| {
            spare.grid.shape == shape && discriminant(&spare.grid.cells) == discriminant(kind)
        };
        if let Some(place) = spares.iter().rposition(fits) {
            let mut spare = spares.swap_remove(place);
            spare.header = Header::new(heap, &LAYOUT);
            return spare;
        }
        let cells = match kind {
            Cells::Chars(_) => Cells::Chars(vec![0; shape.cells()]),
            Cells::Wide(_) => Cells::Wide(vec!['\0'; shape.cells()]),
            Cells::Numbers(_) => Cells::Numbers(vec![0; shape.cells()]),
        };
        let mut new = Self::new(heap, value::Grid::new(shape, cells));
        new.is_reusable = new.is_small();
        new
    }

    /// # Safety
    /// The grid must not be used again.
    pub unsafe fn destroy(grid: Ptr<Self>, heap: &Heap) {
        const MOST_SPARES: usize = 16;
        let mut dropped = grid;
        if grid.is_reusable && Arc::strong_count(&grid.grid) == 1 {
            let mut spares = heap.spare_grids.0.borrow_mut();
            spares.push(grid);
            if spares.len() <= MOST_SPARES {
                return;
            }
            dropped = spares.remove(0);
        }
        // SAFETY: the caller's, and nothing has a spare grid.
        unsafe { heap.destroy(dropped.word()) }
    }

    fn is_small(&self) -> bool {
        self.has_background == 0 && self.grid.cells.len() <= Self::SMALL
    }

    pub fn copy(&self, heap: &Heap) -> Ptr<Self> {
        if !self.is_small() {
            return Self::new(heap, self.grid().clone());
        }
        let mut new = Self::unwritten(heap, self.grid.shape, &self.grid.cells);
        // SAFETY: the new cells are of the old ones' kind, and only the new grid has them.
        unsafe {
            match &self.grid.cells {
                Cells::Chars(cells) => new.cells_mut().copy_from_slice(cells),
                Cells::Wide(cells) => new.cells_mut().copy_from_slice(cells),
                Cells::Numbers(cells) => new.cells_mut().copy_from_slice(cells),
            }
        }
        new
    }

    /// A bounded grid of the cells in a view of this one.
    #[inline]
    pub fn gathered(&self, heap: &Heap, view: &View) -> Ptr<Self> {
        let shape = Shape { size: view.size, rank: self.grid.shape.rank };
        let mut new = Self::unwritten(heap, shape, &self.grid.cells);
        // SAFETY: as for `copy`.
        unsafe {
            match &self.grid.cells {
                Cells::Chars(cells) => view.gather(cells, new.cells_mut()),
                Cells::Wide(cells) => view.gather(cells, new.cells_mut()),
                Cells::Numbers(cells) => view.gather(cells, new.cells_mut()),
            }
        }
        new
    }
}
