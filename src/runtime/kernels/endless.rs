//! Gives an endless grid to a kernel that takes only a window.
//!
//! The window follows a pattern that travels. Of a sparse grid, each chunk that can change is copied
//! with its margin, and the copies are stacked into one tall *mosaic*. After the kernel has run on
//! that, the chunks are cut out again.

use crate::diagnostic::Fallible;
use crate::value::{
    CHUNK_CELLS, Cells, Chunks, Corners, Frame, Grid, Point, Shape, extent, hull, volume, widened,
};

/// A window with fewer spare cells than this is not worth making smaller.
const SLACK: usize = 1024;

/// The grid after a rule that is the same at every position, and that reads only this grid within the
/// margin. It is in chunks if its window would have `sparse` cells for each that is not background.
/// `None` if the kernel declines.
pub fn apply_to_endless(
    grid: &Grid,
    margin: Point,
    sparse: usize,
    mut kernel: impl FnMut(&Grid) -> Option<Cells>,
) -> Fallible<Option<Grid>> {
    let Some(background) = kernel(&grid.only_background()) else { return Ok(None) };
    let corners = widened(grid.touched_corners().unwrap_or((grid.origin, grid.origin)), margin);
    let new = if grid.is_sparse_in(corners, sparse) {
        let mosaic = Mosaic::of(grid, margin)?;
        kernel(&mosaic.grid).map(|cells| mosaic.cut(grid, &cells))
    } else {
        let moved = snug_corners(grid, corners, margin).map(|own| grid.between(own)).transpose()?;
        let old = moved.as_ref().unwrap_or(grid);
        kernel(old).map(|cells| old.with_cells(cells))
    };
    Ok(new.map(|new| Grid { background: Some(background.get(0)), ..new }))
}

/// The corners of a window a little larger than the box, unless the present one will do. A kernel pays
/// for every cell of the window on every tick, so spare room costs more than moving often.
fn snug_corners(grid: &Grid, corners: Corners, margin: Point) -> Option<Corners> {
    let size = extent(corners);
    let spare = [0, 1, 2].map(|axis| if margin[axis] > 0 { 2 + size[axis] / 32 } else { 0 });
    let snug = widened(corners, spare);
    let present = grid.frame().corners();
    let holds_box = grid.chunks.is_none() && hull(present, corners) == present;
    let is_loose = grid.window.cells().saturating_sub(SLACK) / 5 * 4 > volume(snug);
    (is_loose || !holds_box).then_some(snug)
}

struct Mosaic {
    /// It has the background of the grid that it was made from.
    grid: Grid,
    chunks: Chunks,
    margin: Point,
}

impl Mosaic {
    fn of(grid: &Grid, margin: Point) -> Fallible<Self> {
        let chunks = grid.touched_chunks(margin);
        let rank = grid.shape.rank;
        let mut size = [0, 1, 2].map(|axis| chunks.shape.size[axis] + 2 * margin[axis]);
        let block_cells = Shape { size, rank }.cells();
        size[3 - usize::from(rank)] *= chunks.len() as i64;
        let shape = Shape::new(size, rank)?;
        let mut cells = Cells::filled(grid.fill(), shape.cells());
        for number in 0..chunks.len() {
            grid.copy_to(&mut cells, number * block_cells, block(chunks.frame(number), margin));
        }
        let grid = Grid { background: grid.background.clone(), ..Grid::new(shape, cells) };
        Ok(Self { grid, chunks, margin })
    }

    /// The grid that the mosaic was made from, with the cells that the kernel has given.
    fn cut(self, original: &Grid, new: &Cells) -> Grid {
        let mut cells = Cells::filled(original.fill(), self.chunks.len() * CHUNK_CELLS);
        for number in 0..self.chunks.len() {
            let chunk = self.chunks.frame(number);
            let block = block(chunk, self.margin);
            block.each_shared_row(chunk, |from, to, length| {
                let from = number * block.shape.cells() + from;
                cells.copy_from(number * CHUNK_CELLS + to, new, from..from + length);
            });
        }
        original.with_chunks(self.chunks, cells)
    }
}

fn block(chunk: Frame, margin: Point) -> Frame {
    let corners = widened(chunk.corners(), margin);
    Frame { origin: corners.0, shape: Shape { size: extent(corners), ..chunk.shape } }
}
