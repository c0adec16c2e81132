//! Routines that give a grid's regions one at a time.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Cx, operands};
use crate::diagnostic::Fallible;
use crate::ir::{Edges, Type};
use crate::library;
use crate::lir::Word;
use crate::runtime::kernels;
use crate::runtime::objects::table::{Regions, mark};
use crate::runtime::objects::{Grid, Layout, List, Object, Table, Typed};
use crate::runtime::ptr::Ptr;
use crate::value::{CellSet, Point, Shape, Terrain, WordFill, point_of};

/// A larger grid is left to the library, which puts a few cells in a box of their own.
const MOST_CELLS: usize = 1 << 12;

/// How far a loop has got.
pub enum Progress {
    /// With the cells that are left.
    InWord(Rc<WordFill>, u64),
    InTerrain(Ptr<Regions>),
}

/// The latest fill of one word, with the words of its steps.
#[derive(Default)]
pub struct LatestFill(Option<(Vec<Word>, Rc<WordFill>)>);

impl LatestFill {
    #[inline]
    fn get(&mut self, shape: Shape, steps: &List) -> &Rc<WordFill> {
        self.0.take_if(|(words, fill)| fill.shape != shape || words != steps.words());
        let new = || WordFill::new(shape, steps.items().map(point_of));
        &self.0.get_or_insert_with(|| (steps.words().to_vec(), Rc::new(new()))).1
    }
}

/// Takes the operands of `library::REGIONS`, of these types, from the scratch. The caller holds what
/// it gives until `end`.
pub extern "C" fn begin(cx: Cx, types: Ptr<Vec<Type>>) -> Word {
    let by_library = || -> Fallible<Progress> {
        let terrain = library::terrain(&operands(&cx, &types).iter().collect::<Vec<_>>())?;
        Ok(Progress::InTerrain(Regions::new(&cx.heap, terrain)))
    };
    let progress = on_small_grid(&cx, &types[0]).map_or_else(by_library, Ok);
    cx.outcome(progress.map(|progress| cx.heap.adopt(progress).word()))
}

/// For a small, flat grid, where converting the operands would cost more than the regions.
fn on_small_grid(cx: &Cx, grid: &Type) -> Option<Progress> {
    grid.grid().filter(|own| own.rank == 2 && own.edges != Edges::Endless)?;
    // SAFETY: the code has put the operands there, and these are their types.
    let (grid, mut set, steps, wraps) = unsafe {
        let words = cx.scratch().take(4);
        let set = Ptr::<Table>::new(words[1]);
        let steps = Ptr::<List>::new(words[2]);
        (Ptr::<Grid>::new(words[0]), set, steps, words[3] != 0)
    };
    let shape = Some(grid.grid().shape).filter(|shape| shape.cells() <= MOST_CELLS)?;
    if WordFill::fits(shape) && !wraps {
        let mut cells = [0];
        set.mark_cells(&cx.heap, shape, &mut cells)?;
        return Some(Progress::InWord(
            Rc::clone(cx.fill.borrow_mut().get(shape, &steps)),
            cells[0],
        ));
    }
    let mut words = vec![0; shape.cells().div_ceil(64)];
    set.mark_cells(&cx.heap, shape, &mut words)?;
    let steps: SmallVec<[Point; 8]> = steps.items().map(point_of).collect();
    let terrain = Terrain::new(CellSet::of_words(shape.into(), words), &steps, wraps);
    Some(Progress::InTerrain(Regions::new(&cx.heap, terrain)))
}

/// The number of regions of a list or a set of positions on a flat grid whose edges are not crossed. It
/// is -1 unless the grid fits a word, and has all the positions.
pub extern "C" fn count(cx: Cx, grid: Ptr<Grid>, positions: Object, steps: Ptr<List>) -> Word {
    let shape = grid.grid().shape;
    let mut cells = [0];
    let marked = match positions.typed() {
        _ if !WordFill::fits(shape) => None,
        Typed::List(list) => {
            list.words().chunks_exact(2).try_for_each(|position| mark(shape, &mut cells, position))
        }
        _ => positions.downcast::<Table>().mark_cells(&cx.heap, shape, &mut cells),
    };
    marked.map_or(-1, |()| {
        let mut latest = cx.fill.borrow_mut();
        let fill = latest.get(shape, &steps);
        (0..).take_while(|_| fill.claim_next(&mut cells[0]) != 0).count() as Word
    })
}

/// Zero after the last.
pub extern "C" fn next(cx: Cx, mut progress: Ptr<Progress>, layout: Ptr<Layout>) -> Word {
    let heap = &cx.heap;
    let layout = layout.lasting();
    match &mut *progress {
        Progress::InWord(_, 0) => 0,
        Progress::InWord(fill, left) => kernels::vectorised(
            #[inline(always)]
            || Table::of_cells(heap, layout, fill.shape, &[fill.claim_next(left)]).word(),
        ),
        Progress::InTerrain(regions) => kernels::vectorised(
            #[inline(always)]
            || Table::next_region(heap, layout, *regions).map_or(0, Ptr::word),
        ),
    }
}

pub extern "C" fn end(cx: Cx, progress: Ptr<Progress>) -> Word {
    // SAFETY: the code is done with the progress, which was a holder of its regions.
    unsafe {
        if let Progress::InTerrain(regions) = *progress {
            Regions::release(regions, &cx.heap);
        }
        cx.heap.destroy(progress.word());
    }
    0
}
