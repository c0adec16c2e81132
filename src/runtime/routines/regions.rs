//! Routines that give a grid's regions one at a time.

use smallvec::SmallVec;

use super::{Cx, operands};
use crate::ir::{Edges, Type};
use crate::library;
use crate::lir::Word;
use crate::runtime::kernels;
use crate::runtime::objects::table::{Bounds, Regions};
use crate::runtime::objects::{Grid, Layout, List, Table};
use crate::runtime::ptr::Ptr;
use crate::value::{CellSet, Point, Terrain, point_of};

/// A larger grid is left to the library, which puts a few cells in a box of their own.
const MOST_CELLS: usize = 1 << 12;

/// Takes the operands of `library::REGIONS`, of these types, from the scratch. The caller holds what
/// it gives until `end`.
pub extern "C" fn begin(cx: Cx, types: Ptr<Vec<Type>>) -> Word {
    let by_library = || library::terrain(&operands(&cx, &types).iter().collect::<Vec<_>>());
    let terrain = small_terrain(&cx, &types[0]).map_or_else(by_library, Ok);
    cx.outcome(terrain.map(|terrain| Regions::new(&cx.heap, terrain).word()))
}

/// The terrain on a small, flat grid, where converting the operands would cost more than the regions.
fn small_terrain(cx: &Cx, grid: &Type) -> Option<Terrain> {
    grid.grid().filter(|own| own.rank == 2 && own.edges != Edges::Endless)?;
    // SAFETY: the code has put the operands there, and these are their types.
    let (grid, mut set, steps, wraps) = unsafe {
        let words = cx.scratch().take(4);
        let (set, steps) = (Ptr::<Table>::new(words[1]), Ptr::<List>::new(words[2]));
        (Ptr::<Grid>::new(words[0]), set, steps, words[3] != 0)
    };
    let shape = Some(grid.grid().shape).filter(|shape| shape.cells() <= MOST_CELLS)?;
    let whole = Bounds::from(grid.grid().frame());
    let cells = match set.as_dense(&cx.heap).filter(|dense| dense.window.bounds == whole) {
        Some(dense) => CellSet::of_words(shape.into(), dense.bits().to_vec()),
        None => {
            let mut cells = CellSet::new(shape);
            set.each(&cx.heap, |at| _ = whole.index(at).map(|index| cells.insert(index)));
            Some(cells).filter(|cells| cells.len() == set.len())?
        }
    };
    let steps: SmallVec<[Point; 8]> = steps.items().map(point_of).collect();
    Some(Terrain::new(cells, &steps, wraps))
}

/// Zero after the last.
pub extern "C" fn next(cx: Cx, regions: Ptr<Regions>, layout: Ptr<Layout>) -> Word {
    let (heap, layout) = (&cx.heap, layout.lasting());
    kernels::vectorised(
        #[inline(always)]
        || Table::next_region(heap, layout, regions),
    )
    .map_or(0, Ptr::word)
}

pub extern "C" fn end(cx: Cx, regions: Ptr<Regions>) -> Word {
    // SAFETY: the code was a holder, and is done with them.
    unsafe { Regions::release(regions, &cx.heap) };
    0
}
