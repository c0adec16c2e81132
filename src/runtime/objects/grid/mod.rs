//! A grid: the library's own, behind a header that compiled code can read.

mod spares;

use std::slice::from_raw_parts_mut;
use std::sync::{Arc, LazyLock};

use super::{Header, IsObject, Kind, Layout};
use crate::diagnostic::Fallible;
use crate::ir::{Edges, GridType, Type};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::{Ptr, address_of};
use crate::value::{self, Cells, Point, Value, View};
pub use spares::SpareGrids;

static LAYOUT: LazyLock<&Layout> = LazyLock::new(|| {
    Layout::of(&Type::Grid(GridType { of_numbers: false, rank: 2, edges: Edges::Wall }))
});

#[repr(C)]
pub struct Grid {
    pub header: Header,
    pub cells: Word,
    /// The size of the map as it was given.
    pub size: Point,
    /// The first position and the size of the part that `cells` holds.
    pub origin: Point,
    pub window: Point,
    /// 1 if the grid is endless, and then what lies beyond the window.
    pub has_background: Word,
    pub background: Word,
    /// How many chunks `cells` holds in place of a window.
    pub chunks: Word,
    /// Only this object has it, unless `header` counts a holder for the others.
    grid: Arc<value::Grid>,
    /// Whether `unwritten` has made it, and may give it out again.
    is_reusable: bool,
}

/// Room for the cells of `Grid::move_part`, of each kind.
#[derive(Default)]
pub struct MovedCells(Vec<u8>, Vec<u32>, Vec<Word>);

impl IsObject for Grid {
    const KIND: Kind = Kind::Grid;
}

pub fn word_of(cell: &Value) -> Word {
    if let Value::Char(character) = cell { *character as Word } else { cell.as_int() }
}

fn address_of_cells(grid: &mut Arc<value::Grid>) -> Word {
    match Arc::get_mut(grid).map(|grid| &mut grid.cells) {
        Some(Cells::Chars(cells)) => address_of(cells.as_mut_ptr()),
        Some(Cells::Wide(cells)) => address_of(cells.as_mut_ptr()),
        Some(Cells::Numbers(cells)) => address_of(cells.as_mut_ptr()),
        None => match &grid.cells {
            Cells::Chars(cells) => address_of(cells.as_ptr()),
            Cells::Wide(cells) => address_of(cells.as_ptr()),
            Cells::Numbers(cells) => address_of(cells.as_ptr()),
        },
    }
}

impl Grid {
    /// The grid must not be shared, and a character must fit the cells.
    pub fn fill(&mut self, cell: Word) {
        // SAFETY: the types are those of the cells, and the grid is not shared.
        unsafe {
            match self.grid.cells {
                Cells::Chars(_) => self.cells_mut().fill(cell as u8),
                Cells::Wide(_) => self.cells_mut().fill(cell as u32),
                Cells::Numbers(_) => self.cells_mut().fill(cell),
            }
        }
    }

    pub fn new(heap: &Heap, grid: value::Grid) -> Ptr<Self> {
        Self::sharing(heap, Arc::new(grid))
    }

    /// If others have the grid too, the caller must keep a second holder so that nothing changes it.
    pub fn sharing(heap: &Heap, mut grid: Arc<value::Grid>) -> Ptr<Self> {
        heap.adopt(Self {
            header: Header::new(heap, &LAYOUT),
            cells: address_of_cells(&mut grid),
            size: grid.shape.size,
            origin: grid.origin,
            window: grid.window.size,
            has_background: grid.background.is_some().into(),
            background: grid.background.as_ref().map_or(0, word_of),
            chunks: grid.chunks.as_ref().map_or(0, |chunks| chunks.len() as Word),
            grid,
            is_reusable: false,
        })
    }

    pub fn grid(&self) -> &value::Grid {
        &self.grid
    }

    /// The object must not be shared. Its cells may move.
    pub fn add_chunk(&mut self, point: Point) -> Fallible<()> {
        Arc::make_mut(&mut self.grid).add_chunk(point)?;
        self.cells = address_of_cells(&mut self.grid);
        self.chunks += 1;
        Ok(())
    }

    /// The value shares the cells, so it must be dropped before compiled code goes on.
    pub fn borrowed_value(&self) -> Value {
        Value::Grid(Arc::clone(&self.grid))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Word {
        match &self.grid.cells {
            Cells::Chars(cells) => cells[index].into(),
            Cells::Wide(cells) => cells[index] as Word,
            Cells::Numbers(cells) => cells[index],
        }
    }

    /// Copies one part over another of its size, which it may overlap. The grid must not be shared.
    #[inline(always)]
    pub fn move_part(
        &mut self,
        from: &View,
        to: &View,
        MovedCells(bytes, wide, words): &mut MovedCells,
    ) {
        #[inline(always)]
        fn by<T: Copy + Default>(cells: &mut [T], from: &View, to: &View, moved: &mut Vec<T>) {
            if moved.len() != from.len() {
                moved.resize(from.len(), T::default());
            }
            from.gather(cells, moved);
            let cols = to.size[2] as usize;
            let mut rest = &moved[..];
            to.each_row(|first| {
                let row = rest.split_off(..cols).expect("the sizes are equal");
                // A call of `memcpy` costs more than a short row.
                match (row, &mut cells[first..][..cols]) {
                    ([a], [b]) => *b = *a,
                    ([a, b], [c, d]) => (*c, *d) = (*a, *b),
                    (_, new) => new.copy_from_slice(row),
                }
            });
        }
        // SAFETY: the types are those of the cells, and the grid is not shared.
        unsafe {
            match self.grid.cells {
                Cells::Chars(_) => by(self.cells_mut(), from, to, bytes),
                Cells::Wide(_) => by(self.cells_mut(), from, to, wide),
                Cells::Numbers(_) => by(self.cells_mut(), from, to, words),
            }
        }
    }

    /// # Safety
    /// The cells must have this type, and the grid must not be shared.
    #[inline(always)]
    pub unsafe fn cells_mut<T>(&mut self) -> &mut [T] {
        // SAFETY: `cells` is the address of this many cells, and only this object has them.
        unsafe { from_raw_parts_mut(Ptr::<T>::new(self.cells).raw(), self.grid.cells.len()) }
    }

    /// `set` for each index and cell. It looks at the kind of the cells only once.
    #[inline(always)]
    pub fn set_all(&mut self, edits: impl Iterator<Item = (usize, Word)>) {
        if let Cells::Chars(_) = self.grid.cells {
            // SAFETY: the cells are bytes, and the caller may change them.
            let cells = unsafe { self.cells_mut::<u8>() };
            edits.for_each(|(index, cell)| cells[index] = cell as u8);
        } else {
            edits.for_each(|(index, cell)| _ = self.set(index, cell));
        }
    }

    /// Gives these cells the values that they have in another grid of the same size and kind.
    #[inline(always)]
    pub fn restore(&mut self, other: &Self, indexes: impl Iterator<Item = usize>) {
        match &other.grid.cells {
            Cells::Chars(cells) => self.set_all(indexes.map(|index| (index, cells[index].into()))),
            _ => self.set_all(indexes.map(|index| (index, other.get(index)))),
        }
    }

    /// Gives what the cell held. A character must fit the cells.
    #[inline]
    pub fn set(&mut self, index: usize, cell: Word) -> Word {
        let old = self.get(index);
        // SAFETY: `get` has checked the index, and only this object has the cells.
        unsafe {
            match &self.grid.cells {
                Cells::Chars(_) => Ptr::<u8>::new(self.cells).raw().add(index).write(cell as u8),
                Cells::Wide(_) => Ptr::<u32>::new(self.cells).raw().add(index).write(cell as u32),
                Cells::Numbers(_) => Ptr::<Word>::new(self.cells).raw().add(index).write(cell),
            }
        }
        old
    }
}
