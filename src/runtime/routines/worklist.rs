//! Routines for a repeated `cells` rule. A *change* is a cell's index and its new value.

use super::Cx;
use super::grids::write_cell;
use crate::analysis::kernels::Reach;
use crate::engine::Technique;
use crate::limits;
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

/// How many changes are few enough for a rule to look only near them: one in `rarity` cells.
fn most_changes(grid: &Grid, rarity: Word) -> usize {
    let cells = grid.grid().cells.len();
    if cells > limits::COLLECTION_ITEMS { 0 } else { cells / rarity as usize }
}

/// Takes over a list of changes, and gives it back if they are few.
pub extern "C" fn if_few(cx: Cx, grid: Ptr<Grid>, changes: Ptr<List>, rarity: Word) -> Word {
    if changes.len() < most_changes(&grid, rarity) {
        cx.watch.note(Technique::Worklist);
        return changes.word();
    }
    changes.object().release(&cx.heap);
    0
}

/// `if_few`, with one more change.
pub extern "C" fn add_change(
    cx: Cx,
    grid: Ptr<Grid>,
    mut changes: Ptr<List>,
    index: Word,
    rarity: Word,
) -> Word {
    changes.push(&cx.heap, &[index, grid.get(index as usize)]);
    if_few(cx, grid, changes, rarity)
}

/// The changes that lead from one grid to another of its size, if they are few.
pub extern "C" fn few_changes(
    cx: Cx,
    old: Ptr<Grid>,
    new: Ptr<Grid>,
    layout: Ptr<Layout>,
    rarity: Word,
) -> Word {
    let mut changes = List::new(&cx.heap, layout.lasting(), 4);
    for index in old.grid().cells.differences(&new.grid().cells).take(most_changes(&new, rarity)) {
        changes.push(&cx.heap, &[index as Word, new.get(index)]);
    }
    if_few(cx, new, changes, rarity)
}
