//! Fetches the cells that a loop over a group is about to read.

use super::Cx;
use crate::lir::Word;
use crate::runtime::kernels::prefetch_address;
use crate::runtime::objects::{Grid, List};
use crate::runtime::ptr::{Nullable, Ptr};

pub const FETCHED_MEMBERS: usize = 16;
/// A table of fewer bytes stays in the cache.
const LARGE_TABLE: Word = 1 << 18;

/// Cells of this many bytes each, which lie as those of a flat grid do.
#[repr(C)]
pub struct Cells {
    shape: Ptr<Grid>,
    first: Word,
    size: Word,
}

/// Starts fetching the cells under a stretch of the members, and those that they face.
pub extern "C" fn fetch_cells(
    _: Cx,
    members: Ptr<List>,
    first: Word,
    positions: Ptr<List>,
    headings: Nullable<List>,
    cells: Ptr<Cells>,
) -> Word {
    let [_, rows, cols] = cells.shape.size;
    if rows * cols * cells.size < LARGE_TABLE {
        return 0;
    }
    let distance = |list: Ptr<List>, member: usize| match list.words().as_chunks().0.get(member) {
        Some([row, col]) => row.wrapping_mul(cols).wrapping_add(*col).wrapping_mul(cells.size),
        None => 0,
    };
    for member in members.words().iter().skip(first as usize).take(FETCHED_MEMBERS) {
        let own = cells.first.wrapping_add(distance(positions, *member as usize));
        prefetch_address(own);
        if let Some(headings) = headings.get() {
            prefetch_address(own.wrapping_add(distance(headings, *member as usize)));
        }
    }
    0
}
