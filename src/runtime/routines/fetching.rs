//! Fetches the cells that a loop over a group is about to read.

use super::Cx;
use crate::lir::Word;
use crate::runtime::kernels::prefetch_address;
use crate::runtime::objects::{Grid, List};
use crate::runtime::ptr::{Ptr, bytes};

pub const FETCHED_MEMBERS: usize = 16;
/// A table of fewer bytes stays in the cache.
const LARGE_TABLE: Word = 1 << 18;

/// Starts fetching the cells under the stretch of members that follows the one from `first` on. The
/// cells have this many words each, and lie as the flat grid's do.
pub extern "C" fn fetch_cells(
    _: Cx,
    positions: Ptr<List>,
    first: Word,
    shape: Ptr<Grid>,
    cells: Word,
    width: Word,
) -> Word {
    let ([_, rows, cols], size) = (shape.size, bytes(width as usize));
    if rows * cols * size >= LARGE_TABLE {
        let later = positions.words().as_chunks().0.iter().skip(first as usize + FETCHED_MEMBERS);
        for [row, col] in later.take(FETCHED_MEMBERS) {
            let index = row.wrapping_mul(cols).wrapping_add(*col);
            prefetch_address(cells.wrapping_add(index.wrapping_mul(size)));
        }
    }
    0
}
