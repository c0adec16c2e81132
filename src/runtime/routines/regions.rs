//! Routines that give a grid's regions one at a time.

use smallvec::SmallVec;

use super::{Cx, operands};
use crate::ir::{Edges, Type};
use crate::library;
use crate::lir::Word;
use crate::runtime::kernels;
use crate::runtime::objects::table::{Bounds, Regions};
use crate::runtime::objects::{Grid, Layout, List, Object, Table, Typed};
use crate::runtime::ptr::Ptr;
use crate::value::{CellSet, Point, Shape, Terrain, WordFill, point_of};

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

/// The latest small grid whose regions were counted: its shape and the words of its steps.
#[derive(Default)]
pub struct Counted(Option<(Shape, Vec<Word>, WordFill)>);

/// The number of regions of a list or a set of positions on a flat grid whose edges are not crossed. It
/// is -1 unless the grid fits a word, and has all the positions.
pub extern "C" fn count(cx: Cx, grid: Ptr<Grid>, positions: Object, steps: Ptr<List>) -> Word {
    let shape = grid.grid().shape;
    if shape.cells() > WordFill::MOST_CELLS {
        return -1;
    }
    let ([_, rows, cols], mut cells, mut are_inside) = (shape.size, 0, true);
    let mut add = |[row, col]: [Word; 2]| {
        are_inside &= (0..rows).contains(&row) & (0..cols).contains(&col);
        cells |= 1_u64.wrapping_shl(row.wrapping_mul(cols).wrapping_add(col) as u32);
    };
    match positions.typed() {
        Typed::List(list) => list.words().as_chunks().0.iter().copied().for_each(add),
        _ => {
            let mut set = positions.downcast::<Table>();
            match set
                .as_dense(&cx.heap)
                .filter(|dense| dense.window.bounds == grid.grid().frame().into())
            {
                Some(dense) => cells = dense.bits().first().copied().unwrap_or(0),
                None => set.each(&cx.heap, |at| add([at[0], at[1]])),
            }
        }
    }
    let Counted(latest) = &mut *cx.counted.borrow_mut();
    latest.take_if(|(own, words, _)| *own != shape || words != steps.words());
    let (.., fill) = latest.get_or_insert_with(|| {
        (shape, steps.words().to_vec(), WordFill::new(shape, steps.items().map(point_of)))
    });
    if are_inside { fill.count(cells) as Word } else { -1 }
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
