//! Routines for a repeated `cells` rule. A *change* is a cell's index and its new value.

use super::Cx;
use super::grids::write_cell;
use crate::analysis::kernels::Reach;
use crate::engine::Technique;
use crate::lir::Word;
pub use crate::runtime::kernels::Stretch;
use crate::runtime::kernels::whole_rows;
use crate::runtime::objects::{Grid, Layout, List};
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::Trail;

/// The list of the stretches that cover the grid.
pub extern "C" fn all_cells(cx: Cx, grid: Ptr<Grid>, layout: Ptr<Layout>) -> Word {
    cx.watch.note(Technique::Worklist);
    let shape = grid.grid().shape;
    let mut stretches = List::new(&cx.heap, layout.lasting(), shape.rows());
    whole_rows(shape).for_each(|stretch| stretches.push(&cx.heap, &stretch));
    stretches.word()
}

/// The list of the stretches that these changes can affect.
pub extern "C" fn affected(
    cx: Cx,
    grid: Ptr<Grid>,
    changes: Ptr<List>,
    reach: Ptr<Reach>,
    layout: Ptr<Layout>,
) -> Word {
    let mut stretches = List::new(&cx.heap, layout.lasting(), 16);
    let changed = changes.items().map(|change| change[0] as usize);
    let add = |stretch: Stretch| {
        stretches.reserve(&cx.heap, 1);
        stretches.len += 1;
        *stretches.words_mut().last_chunk_mut().expect("it has just been added") = stretch;
    };
    cx.worklist.borrow_mut().after(grid.grid().shape, &reach, changed, add);
    stretches.word()
}

/// Edits.
pub extern "C" fn apply_changes(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    changes: Ptr<List>,
) -> Word {
    let write =
        |grid, change: &[Word]| write_cell(&cx.heap, trail, grid, change[0] as usize, change[1]);
    changes.items().fold(grid, write).word()
}
