//! Gives a sparse endless grid to a kernel that takes only windows.
//!
//! Each chunk that can change is copied with its margin, and the copies are stacked into one tall
//! grid. After the kernel has run on that, the chunks are cut out again.

use crate::diagnostic::Fallible;
use crate::value::{CHUNK_CELLS, Cells, Chunks, Frame, Grid, Point, Shape, extent, widened};

pub struct Mosaic {
    /// It has the background of the grid that it was made from.
    pub grid: Grid,
    chunks: Chunks,
    margin: Point,
}

impl Mosaic {
    /// For a rule that reads only this grid, within the margin, and is the same at every position.
    pub fn of(grid: &Grid, margin: Point) -> Fallible<Self> {
        let (chunks, rank) = (grid.touched_chunks(margin), grid.shape.rank);
        let mut size = [0, 1, 2].map(|axis| chunks.shape.size[axis] + 2 * margin[axis]);
        let block_cells = Shape { size, rank }.cells();
        size[3 - usize::from(rank)] *= chunks.len() as i64;
        let shape = Shape::new(size, rank)?;
        let fill = grid.background.as_ref().expect("the grid is endless");
        let mut cells = Cells::filled(fill, shape.cells());
        for number in 0..chunks.len() {
            grid.copy_to(&mut cells, number * block_cells, block(chunks.frame(number), margin));
        }
        let grid = Grid { background: Some(fill.clone()), ..Grid::new(shape, cells) };
        Ok(Self { grid, chunks, margin })
    }

    /// The grid that the mosaic was made from, with the cells that the kernel has given.
    pub fn cut(self, original: &Grid, new: &Cells) -> Grid {
        let fill = original.background.as_ref().expect("the grid is endless");
        let mut cells = Cells::filled(fill, self.chunks.len() * CHUNK_CELLS);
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
