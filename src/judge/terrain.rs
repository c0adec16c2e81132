//! Paints a new board. Uniform noise makes dull grids, so most have a structure and a density.

use super::board::{Board, Palette};
use crate::chance::Dice;
use crate::chance::{Pattern, Walls};

/// Scattered walls come in many densities, so they are drawn more often.
const PATTERNS: [Pattern; 11] = {
    use Pattern::{Cave, Comb, Corridors, Maze, Rooms, Scatter, Spiral, Tree};
    [Maze, Rooms, Spiral, Corridors, Tree, Comb, Cave, Scatter, Scatter, Scatter, Scatter]
};

/// A board without its marks, and the positions that suit them, best first.
pub fn paint(size: [usize; 3], palette: Palette, dice: &mut Dice) -> (Board, Vec<usize>) {
    let (floor, wall) = match palette.high.abs_diff(palette.low) > 1 && dice.one_in(4) {
        true => (palette.draw(dice), palette.draw(dice)),
        false => floor_and_wall(&palette),
    };
    let mut board = Board { size, cells: vec![floor; size.iter().product()], palette };
    // The more letters there are, the less a picture in two of them shows.
    let is_rich = board.palette.high.abs_diff(board.palette.low) >= 3;
    match dice.below(if is_rich { 8 } else { 16 }) {
        0 | 1 => noise(&mut board, dice),
        2 => slope(&mut board, dice),
        _ => {
            let pattern = dice.pick(&PATTERNS);
            let speckle = dice.pick(&[0, 0, 2, 10, 30]);
            structure(&mut board, pattern, (floor, wall), speckle, dice);
        }
    }
    let has_rim = size[1] > 2 && size[2] > 2 && dice.one_in(3);
    if has_rim {
        rim(&mut board, wall);
    }
    let sites = sites(&board, floor, has_rim, dice);
    (board, sites)
}

/// Gives the cells that are not marks each value in turn, shuffled, as a sliding puzzle has them.
pub fn deal(board: &mut Board, dice: &mut Dice) {
    let Board { cells, palette, .. } = board;
    let mut open: Vec<&mut i64> =
        cells.iter_mut().filter(|cell| !palette.is_mark(**cell)).collect();
    dice.shuffle(&mut open);
    let deck = (palette.low..=palette.high).filter(|cell| !palette.is_mark(*cell));
    open.into_iter().zip(deck.cycle()).for_each(|(cell, card)| *cell = card);
}

/// Fills a board whose every cell must be a mark. Each has its count, and more up to its most.
pub fn deal_marks(board: &mut Board, counts: &[(usize, usize)], dice: &mut Dice) {
    let times = |mark, count| std::iter::repeat_n(mark, count);
    let needed = counts.iter().enumerate().flat_map(|(mark, (count, _))| times(mark, *count));
    let spare =
        counts.iter().enumerate().flat_map(|(mark, (count, most))| times(mark, most - count));
    for (cell, mark) in board.cells.iter_mut().zip(needed.chain(spare)) {
        let own = &board.palette.marks[mark];
        *cell = own.get(dice.below(own.len().max(1))).copied().unwrap_or(*cell);
    }
    dice.shuffle(&mut board.cells);
}

/// 1 on the rim, and 2 in a corner.
fn edges_at(board: &Board, index: usize) -> usize {
    let point = board.point(index);
    (1..3).filter(|axis| point[*axis] == 0 || point[*axis] + 1 == board.size[*axis]).count()
}

pub fn sites(board: &Board, floor: i64, has_rim: bool, dice: &mut Dice) -> Vec<usize> {
    let are_gates = dice.one_in(if has_rim { 3 } else { 8 });
    let are_far_apart = dice.one_in(4);
    let suits = |index: &usize| match are_gates {
        true => edges_at(board, *index) == 1,
        false => board.cells[*index] == floor && !(has_rim && edges_at(board, *index) > 0),
    };
    let mut sites: Vec<usize> = (0..board.cells.len()).filter(suits).collect();
    let ends = sites.first().copied().into_iter().chain(sites.last().copied());
    let ends: Vec<usize> = ends.filter(|_| are_far_apart).collect();
    dice.shuffle(&mut sites);
    [ends, sites].concat()
}

/// Even, or with a few cells far more common than the rest.
pub fn noise(board: &mut Board, dice: &mut Dice) {
    let common = [(); 3].map(|()| board.palette.draw(dice));
    let bias = dice.pick(&[0, 0, 50, 90]);
    for cell in &mut board.cells {
        *cell = if dice.percent(bias) { dice.pick(&common) } else { board.palette.draw(dice) };
    }
}

/// Cells that go up and down through the palette with the distance from one point.
fn slope(board: &mut Board, dice: &mut Dice) {
    let summit = board.point(dice.below(board.cells.len()));
    let Palette { low, high, .. } = board.palette;
    let span = high.abs_diff(low).clamp(1, u32::MAX.into());
    for index in 0..board.cells.len() {
        let point = board.point(index);
        let distance: usize = (0..3).map(|axis| point[axis].abs_diff(summit[axis])).sum();
        let height = (distance as u64 % (2 * span)).abs_diff(span);
        board.cells[index] = low.saturating_add_unsigned(height).min(high);
    }
}

/// The cells that look most like floor and like a wall.
pub fn floor_and_wall(palette: &Palette) -> (i64, i64) {
    match palette.letters.is_empty() {
        true => (palette.floor(), palette.high),
        false => (palette.low, palette.high.min(palette.low + 1)),
    }
}

pub fn rim(board: &mut Board, wall: i64) {
    for index in 0..board.cells.len() {
        if edges_at(board, index) > 0 {
            board.cells[index] = wall;
        }
    }
}

/// Paints the pattern on each level, and then turns `speckle` percent of the floor into any cell.
pub fn structure(
    board: &mut Board,
    pattern: Pattern,
    (floor, wall): (i64, i64),
    speckle: usize,
    dice: &mut Dice,
) {
    let [_, rows, cols] = board.size;
    for level in board.cells.chunks_mut(rows * cols) {
        for (cell, is_wall) in level.iter_mut().zip(Walls::new(pattern, rows, cols, dice).is_wall) {
            *cell = match is_wall {
                true => wall,
                false if dice.percent(speckle) => board.palette.draw(dice),
                false => floor,
            };
        }
    }
}
