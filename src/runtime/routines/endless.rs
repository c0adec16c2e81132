//! Routines for the cells of an endless grid that lie outside its window.

use super::grids::{CellsRule, point, renew};
use super::{Cx, unshared};
use crate::ir::Slot;
use crate::lir::Word;
use crate::runtime::objects::{Grid, word_of_cell};
use crate::runtime::ptr::{Nullable, Ptr, Words};
use crate::runtime::trail::Trail;
use crate::value::{self, Room, Value};

/// A cell of a grid that has chunks.
pub extern "C" fn cell_of_chunks(
    _: Cx,
    grid: Ptr<Grid>,
    level: Word,
    row: Word,
    col: Word,
) -> Word {
    let index = grid.grid().chunks.as_ref().and_then(|chunks| chunks.index([level, row, col]));
    index.map_or(grid.background, |index| grid.get(index))
}

/// A coordinate of the first position of a chunk, or of the window.
pub extern "C" fn patch_origin(_: Cx, grid: Ptr<Grid>, number: Word, axis: Word) -> Word {
    grid.grid().patch(number as usize).1.origin[axis as usize]
}

/// Edits: makes room for a position outside the window, and leaves its index in the scratch. Fails
/// for a grid with no background.
pub extern "C" fn cover(cx: Cx, trail: Nullable<Trail>, grid: Ptr<Grid>, position: Words) -> Word {
    let point = point(position, grid.grid().shape.rank);
    let note_index =
        |grid: &value::Grid| grid.index(point).map(|index| *cx.scratch() = index as Word);
    if note_index(grid.grid()).is_some() {
        return grid.word();
    }
    let room = match grid.grid().background {
        Some(_) => grid.grid().room_for(point),
        None => Err(grid.grid().off_grid(point)),
    };
    match room {
        Ok(Room::InNewChunk) => {
            // The value stays the same, so the trail need not know.
            let mut grid = unshared(&cx.heap, trail, grid);
            let added = grid.add_chunk(point);
            note_index(grid.grid());
            cx.outcome(added.map(|()| grid.word()))
        }
        Ok(Room::InCopy(roomier)) => {
            note_index(&roomier);
            renew(&cx, trail, grid, Ok(Some(roomier)))
        }
        Err(fault) => cx.outcome(Err(fault)),
    }
}

/// A `cells` rule on an endless grid.
pub struct EndlessRule {
    pub cells: CellsRule,
    /// The slots of the frame that the rule reads through caches and runs.
    pub framed: Vec<Slot>,
}

/// The cell as a background for this grid, if it has one.
pub(super) fn like_background(grid: &value::Grid, cell: Word) -> Option<Value> {
    grid.background.as_ref().map(|old| {
        if let Value::Char(_) = old { Value::character(cell as u64) } else { Value::Int(cell) }
    })
}

/// A copy of an endless grid, with this background.
pub extern "C" fn copy_with_background(cx: Cx, grid: Ptr<Grid>, cell: Word) -> Word {
    let old = grid.grid();
    let background = like_background(old, cell);
    cx.outcome(cx.new_grid(value::Grid { background, ..old.clone() }).map(Ptr::word))
}

/// Edits: makes the grid keep all but the next background, and leaves that in the scratch.
pub extern "C" fn cover_changes(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    rule: Ptr<EndlessRule>,
) -> Word {
    let mut machine = cx.interpreter(rule.framed.iter().copied());
    let rule = &rule.cells;
    rule.values(&cx).into_iter().for_each(|(slot, value)| machine.set_slot(slot, value));
    machine.set_slot(rule.grid, grid.borrowed_value());
    let grown = machine.room_for_changes(rule.grid, rule.pos, &rule.cell);
    drop(machine);
    let grown = grown.map(|(grown, background)| {
        *cx.scratch() = background.as_ref().map_or(0, word_of_cell);
        grown
    });
    renew(&cx, trail, grid, grown)
}
