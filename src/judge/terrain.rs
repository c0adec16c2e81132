//! Paints a new board. Uniform noise makes dull grids, so most have a structure and a density.

use super::board::{Board, Palette};
use super::dice::Dice;

/// Which cells of one level are wall.
struct Walls {
    rows: usize,
    cols: usize,
    is_wall: Vec<bool>,
}

/// A board without its marks, and the positions that suit them, best first.
pub fn paint(size: [usize; 3], palette: Palette, dice: &mut Dice) -> (Board, Vec<usize>) {
    let (floor, wall) = match palette.high.abs_diff(palette.low) > 1 && dice.one_in(4) {
        true => (palette.draw(dice), palette.draw(dice)),
        false if palette.letters.is_empty() => (palette.floor(), palette.high),
        false => (palette.low, palette.high.min(palette.low + 1)),
    };
    let mut board = Board { size, cells: vec![floor; size.iter().product()], palette };
    // The more letters there are, the less a picture in two of them shows.
    let is_rich = board.palette.high.abs_diff(board.palette.low) >= 3;
    match dice.below(if is_rich { 8 } else { 16 }) {
        0 | 1 => noise(&mut board, dice),
        2 => slope(&mut board, dice),
        _ => structure(&mut board, wall, dice),
    }
    let has_rim = size[1] > 2 && size[2] > 2 && dice.one_in(3);
    if has_rim {
        for index in 0..board.cells.len() {
            if edges_at(&board, index) > 0 {
                board.cells[index] = wall;
            }
        }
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

/// 1 on the rim, and 2 in a corner.
fn edges_at(board: &Board, index: usize) -> usize {
    let point = board.point(index);
    (1..3).filter(|axis| point[*axis] == 0 || point[*axis] + 1 == board.size[*axis]).count()
}

fn sites(board: &Board, floor: i64, has_rim: bool, dice: &mut Dice) -> Vec<usize> {
    let (are_gates, are_far_apart) = (dice.one_in(if has_rim { 3 } else { 8 }), dice.one_in(4));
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
fn noise(board: &mut Board, dice: &mut Dice) {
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

fn structure(board: &mut Board, wall: i64, dice: &mut Dice) {
    let [_, rows, cols] = board.size;
    let (pattern, speckle) = (dice.below(8), dice.pick(&[0, 0, 2, 10, 30]));
    for level in board.cells.chunks_mut(rows * cols) {
        let mut walls = Walls { rows, cols, is_wall: vec![false; rows * cols] };
        match pattern {
            0 => walls.maze(dice),
            1 => walls.rooms(dice),
            2 => walls.spiral(dice),
            3 => walls.corridors(dice),
            _ => walls.scatter(dice),
        }
        for (cell, is_wall) in level.iter_mut().zip(walls.is_wall) {
            if is_wall {
                *cell = wall;
            } else if dice.percent(speckle) {
                *cell = board.palette.draw(dice);
            }
        }
    }
}

impl Walls {
    fn fill(&mut self, mut is_wall: impl FnMut(usize, usize) -> bool) {
        for (index, cell) in self.is_wall.iter_mut().enumerate() {
            *cell = is_wall(index / self.cols, index % self.cols);
        }
    }

    fn scatter(&mut self, dice: &mut Dice) {
        let density = dice.pick(&[0, 3, 10, 15, 20, 25, 30, 40, 50, 70, 100]);
        self.fill(|_, _| dice.percent(density));
    }

    /// One passage that winds from side to side.
    fn corridors(&mut self, dice: &mut Dice) {
        let (are_upright, pitch, rows, cols) =
            (dice.one_in(2), 2 + dice.below(2), self.rows, self.cols);
        self.fill(|row, col| {
            let (line, along, length) =
                if are_upright { (col, row, rows) } else { (row, col, cols) };
            line % pitch == pitch - 1 && along != if line / pitch % 2 == 0 { length - 1 } else { 0 }
        });
    }

    /// Rings, each cut and joined to the next beside the diagonal from the top left.
    fn spiral(&mut self, dice: &mut Dice) {
        let (rows, cols, parity) = (self.rows, self.cols, dice.below(2));
        self.fill(|row, col| {
            let ring = row.min(col).min(rows - 1 - row).min(cols - 1 - col);
            (ring % 2 == parity) != (col == ring && row == ring + 1)
        });
    }

    /// A lattice of walls, with most stretches of it opened by a door.
    fn rooms(&mut self, dice: &mut Dice) {
        let [height, width] = [self.rows, self.cols].map(|side| 3 + dice.below(side.div_ceil(4)));
        self.fill(|row, col| (row + 1) % height == 0 || (col + 1) % width == 0);
        for (top, left) in
            itertools::iproduct!((0..self.rows).step_by(height), (0..self.cols).step_by(width))
        {
            let east = (top + dice.below(height - 1), left + width - 1);
            let south = (top + height - 1, left + dice.below(width - 1));
            for (row, col) in [east, south] {
                if row < self.rows && col < self.cols && dice.percent(85) {
                    self.is_wall[row * self.cols + col] = false;
                }
            }
        }
    }

    /// A depth-first maze, sometimes with loops knocked into it.
    fn maze(&mut self, dice: &mut Dice) {
        let (rows, cols, holes) = (self.rows, self.cols, dice.pick(&[0, 0, 5]));
        self.is_wall.fill(true);
        let start = dice.below(2).min(rows - 1).min(cols - 1);
        let mut path = vec![(start, start)];
        self.is_wall[start * cols + start] = false;
        while let Some(&(row, col)) = path.last() {
            let mut ways = [
                (row.wrapping_sub(2), col),
                (row, col + 2),
                (row + 2, col),
                (row, col.wrapping_sub(2)),
            ];
            dice.shuffle(&mut ways);
            let is_new = |(row, col): &(usize, usize)| {
                *row < rows && *col < cols && self.is_wall[row * cols + col]
            };
            let Some((next_row, next_col)) = ways.into_iter().find(is_new) else {
                path.pop();
                continue;
            };
            self.is_wall[row.midpoint(next_row) * cols + col.midpoint(next_col)] = false;
            self.is_wall[next_row * cols + next_col] = false;
            path.push((next_row, next_col));
        }
        self.is_wall.iter_mut().for_each(|is_wall| *is_wall &= !dice.percent(holes));
    }
}
