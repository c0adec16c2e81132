//! `repeat { rewrite d "O." => ".O" }` in one sweep.
//!
//! The swap moves one character through another until none can go further, and any third character
//! is a barrier. So along each lane, a mover goes straight to the next place where one can rest.

use crate::ir::Rewrite;
use crate::value::{Cells, Grid, Point};

pub fn settled(grid: &Grid, [_, down, right]: Point, rule: &Rewrite) -> Grid {
    let (mut cells, rows, cols) = (grid.chars().to_vec(), grid.shape.rows(), grid.shape.cols());
    let (mover, gap) = (rule.from[0], rule.from[1]);
    // Visiting cells against the direction, and a row at a time, keeps the lanes independent.
    let back = (-down * cols as i64 - right) as isize;
    let mut visit = |at: usize, rest: &mut usize| {
        let cell = cells[at];
        let target = std::hint::select_unpredictable(cell == mover, *rest, at);
        cells[at] = gap;
        cells[target] = cell;
        *rest =
            std::hint::select_unpredictable(cell == gap, *rest, target.wrapping_add_signed(back));
    };
    if down == 0 {
        for row in 0..rows {
            let first = row * cols + if right > 0 { cols.saturating_sub(1) } else { 0 };
            let mut rest = first;
            (0..cols as isize)
                .for_each(|steps| visit(first.wrapping_add_signed(steps * back), &mut rest));
        }
    } else {
        let first = if down > 0 { rows.saturating_sub(1) * cols } else { 0 };
        let mut rests: Vec<usize> = (first..first + cols).collect();
        for steps in 0..rows as isize {
            (first.wrapping_add_signed(steps * back)..)
                .zip(&mut rests)
                .for_each(|(at, rest)| visit(at, rest));
        }
    }
    grid.with_cells(Cells::Chars(cells))
}
