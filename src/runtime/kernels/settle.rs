//! `repeat { rewrite d "O." => ".O" }` in two sweeps.
//!
//! The swap moves one character through another until none can go further, and any third character
//! is a barrier. So the movers between two barriers are counted on the way down, and put back from
//! the far end. Whole rows go at once, and a sideways rule works on the transposed grid.

use num_integer::Integer;

use super::vectors::vectorised;
use crate::ir::Rewrite;
use crate::value::{Cells, Grid, Point};

pub fn settled(grid: &Grid, [_, down, right]: Point, rule: &Rewrite) -> Grid {
    let rows = grid.shape.rows();
    let cols = grid.shape.cols();
    let swap = [0, 1].map(|index| rule.from[index] as u8);
    if rows * cols == 0 {
        return grid.clone();
    }
    let transposed = |cells: &[u8], cols| {
        vectorised(
            #[inline(always)]
            || transposed(cells, cols),
        )
    };
    let mut cells = if down == 0 { transposed(grid.chars(), cols) } else { grid.chars().to_vec() };
    let width = if down == 0 { rows } else { cols };
    let goes_down = down + right > 0;
    vectorised(
        #[inline(always)]
        || match u8::try_from(cells.len() / width) {
            Ok(_) => settle::<u8>(&mut cells, width, goes_down, swap),
            Err(_) => settle::<u32>(&mut cells, width, goes_down, swap),
        },
    );
    grid.with_cells(Cells::Chars(if down == 0 { transposed(&cells, rows) } else { cells }))
}

/// `Count` must hold the number of rows. Products stand in for choices here, so that the loops
/// become vector instructions.
#[inline(always)]
fn settle<Count: Integer + Copy + From<bool>>(
    cells: &mut [u8],
    width: usize,
    goes_down: bool,
    [mover, gap]: [u8; 2],
) {
    let rows = cells.len() / width;
    let row = |passed: usize| width * if goes_down { passed } else { rows - 1 - passed };
    let is_open = |cell: u8| (cell == mover) | (cell == gap);
    // For each cell, the movers before it since the last barrier.
    let mut before = vec![Count::zero(); cells.len() + width];
    for passed in 0..rows {
        let (earlier, later) = before[passed * width..].split_at_mut(width);
        for ((count, earlier), cell) in later.iter_mut().zip(&*earlier).zip(&cells[row(passed)..]) {
            *count = (*earlier + (*cell == mover).into()) * is_open(*cell).into();
        }
    }
    let (before, left) = before.split_at_mut(cells.len());
    for passed in (0..rows).rev() {
        for ((left, before), cell) in
            left.iter_mut().zip(&before[passed * width..]).zip(&mut cells[row(passed)..])
        {
            let is_open = is_open(*cell);
            let is_filled = !left.is_zero();
            let settled = gap ^ ((gap ^ mover) * u8::from(is_filled));
            *cell ^= (*cell ^ settled) * u8::from(is_open);
            *left = (*left - is_filled.into()) * is_open.into() + *before * (!is_open).into();
        }
    }
}

const SIDE: usize = 16;

#[inline(always)]
fn transposed(cells: &[u8], cols: usize) -> Vec<u8> {
    let rows = cells.len() / cols;
    if rows < SIDE || cols < SIDE {
        return (0..cells.len()).map(|index| cells[index % rows * cols + index / rows]).collect();
    }
    let mut result = vec![0; cells.len()];
    // The last block of each way overlaps the one before it.
    let starts =
        |extent: usize| (0..extent).step_by(SIDE).map(move |start| start.min(extent - SIDE));
    for top in starts(rows) {
        for left in starts(cols) {
            let from = cells[top * cols + left..][..(SIDE - 1) * cols + SIDE].as_ptr();
            let to = result[left * rows + top..][..(SIDE - 1) * rows + SIDE].as_mut_ptr();
            let mut block = [[0; SIDE]; SIDE];
            for (line, row) in block.iter_mut().enumerate() {
                // SAFETY: `from` was taken from a slice that ends with the block's last row.
                *row = unsafe { from.add(line * cols).cast::<[u8; SIDE]>().read() };
            }
            for (line, row) in riffled(riffled(riffled(riffled(block)))).iter().enumerate() {
                // SAFETY: so was `to`.
                unsafe { to.add(line * rows).cast::<[u8; SIDE]>().write(*row) };
            }
        }
    }
    result
}

/// Interleaves the upper half of the block with the lower. That rotates the eight bits of each cell's
/// index by one, so four in a row exchange its row and its column.
#[inline(always)]
fn riffled(block: [[u8; SIDE]; SIDE]) -> [[u8; SIDE]; SIDE] {
    let mut result = [[0; SIDE]; SIDE];
    for (line, pair) in result.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        *pair = super::vectors::interleaved(block[line], block[line + SIDE / 2]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_transpose_as_single_cells_do() {
        for (rows, cols) in [(16, 16), (17, 45), (50, 33)] {
            let cells: Vec<u8> = (0..rows * cols).map(|index| (index * 7 % 251) as u8).collect();
            let wanted: Vec<u8> =
                (0..cols).flat_map(|col| cells[col..].iter().step_by(cols)).copied().collect();
            assert_eq!(transposed(&cells, cols), wanted);
        }
    }
}
