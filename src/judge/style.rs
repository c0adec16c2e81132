//! Paints a board again in a chosen style, and puts its marks back in chosen places.

use itertools::Itertools;

use super::board::Board;
use super::terrain;
use crate::chance::Dice;
use crate::chance::{Pattern, Walls};

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// With none, every cell is drawn by itself.
    pub pattern: Option<Pattern>,
    pub placing: Placing,
}

/// Where the first two marks go. The others go anywhere on the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    Anywhere,
    /// At the two ends of a longest walk.
    FarApart,
    /// Far apart, with walls around the second, so that a search for it covers the whole map.
    Enclosed,
}

impl Style {
    pub fn draw(dice: &mut Dice) -> Self {
        use Pattern::{
            Cave, Comb, Corridors, Full, Lattice, Maze, Open, Rooms, Scatter, Spiral, Tree, Winding,
        };
        let patterns = [
            Open, Full, Scatter, Cave, Rooms, Maze, Tree, Comb, Corridors, Spiral, Winding, Lattice,
        ];
        let pattern = Some(dice.pick(&patterns)).filter(|_| !dice.one_in(6));
        Self { pattern, placing: Placing::draw(dice) }
    }

    /// `is_varied` allows a rim and other cells among the floor, which a requirement may call for.
    pub fn paint(self, board: &mut Board, is_varied: bool, dice: &mut Dice) {
        let marks = marks_of(board);
        let (floor, mut wall) = terrain::floor_and_wall(&board.palette);
        let has_more_cells = board.palette.high.abs_diff(board.palette.low) > 1;
        if has_more_cells && !board.palette.letters.is_empty() && dice.one_in(3) {
            wall = board.palette.high;
        }
        let speckle = if has_more_cells && is_varied { dice.pick(&[0, 1, 10, 50]) } else { 0 };
        let [levels, rows, cols] = board.size;
        let has_rim = is_varied && rows > 2 && cols > 2 && dice.one_in(2);
        if has_rim {
            // The pattern lies inside the rim, which would otherwise cut its passages.
            *board = board.fitted([levels, rows - 2, cols - 2], board.palette.clone());
        }
        match self.pattern {
            Some(pattern) => terrain::structure(board, pattern, (floor, wall), speckle, dice),
            None => terrain::noise(board, dice),
        }
        if has_rim {
            for axis in [1, 2] {
                board.double(axis, board.size[axis] - 1);
                board.double(axis, 0);
            }
            terrain::rim(board, wall);
        } else if marks.is_empty() && self.placing != Placing::Anywhere && dice.one_in(2) {
            open_corners(board, floor, wall);
        }
        self.placing.place(board, &marks, (floor, wall), has_rim, dice);
    }
}

impl Placing {
    pub fn draw(dice: &mut Dice) -> Self {
        dice.pick(&[Self::Anywhere, Self::FarApart, Self::FarApart, Self::Enclosed])
    }

    /// Takes the board's marks away, and places them again.
    pub fn move_marks(self, board: &mut Board, dice: &mut Dice) {
        let marks = marks_of(board);
        let (floor, wall) = terrain::floor_and_wall(&board.palette);
        let taken = board.cells.iter_mut().filter(|cell| board.palette.is_mark(**cell));
        taken.for_each(|cell| *cell = floor);
        self.place(board, &marks, (floor, wall), false, dice);
    }

    fn place(
        self,
        board: &mut Board,
        marks: &[i64],
        (floor, wall): (i64, i64),
        has_rim: bool,
        dice: &mut Dice,
    ) {
        let walls = walls_of(board, floor, wall);
        let mut ends = if self == Self::Anywhere { Vec::new() } else { far_ends(&walls) };
        dice.shuffle(&mut ends);
        if self == Self::Enclosed {
            let around = ends.last().into_iter().flat_map(|end| walls.neighbours(*end));
            around.for_each(|cell| board.cells[cell] = wall);
        }
        let suited = terrain::sites(board, floor, has_rim, dice);
        let sites = ends.into_iter().chain(suited).chain(board.anywhere(dice.fork())).unique();
        sites.zip(marks).for_each(|(site, mark)| board.cells[site] = *mark);
    }
}

/// The cells of the board's marks, those of the rarest mark first.
fn marks_of(board: &Board) -> Vec<i64> {
    let mut holders: Vec<_> =
        (0..board.palette.marks.len()).map(|mark| board.holders(mark)).collect();
    tiny_sort::stable::sort_by_key(&mut holders, Vec::len);
    holders.into_iter().flatten().unique().map(|index| board.cells[index]).collect()
}

/// The levels lie one below another.
fn walls_of(board: &Board, floor: i64, wall: i64) -> Walls {
    let [levels, rows, cols] = board.size;
    let is_wall = board.cells.iter().map(|cell| *cell == wall && wall != floor).collect();
    Walls { rows: levels * rows, cols, is_wall }
}

/// The farthest cell from anywhere and the farthest from that, which in a tree are the farthest
/// of all. With no floor, two opposite corners.
fn far_ends(walls: &Walls) -> Vec<usize> {
    let count = walls.is_wall.len();
    let Some(&first) = walls.largest_area().last() else { return vec![0, count - 1] };
    let second = walls.flood(first, &mut vec![false; count]).pop();
    [first].into_iter().chain(second).collect()
}

/// Digs from the first and the last cell to the floor, since a puzzle without marks mostly asks
/// for a way between those two.
fn open_corners(board: &mut Board, floor: i64, wall: i64) {
    let [_, rows, cols] = board.size;
    let last = board.cells.len() - 1;
    let stairs = (0..rows.min(cols) * 2 - 1).map(|step| step / 2 * cols + step.div_ceil(2));
    for tunnel in [stairs.clone().collect_vec(), stairs.map(|index| last - index).collect()] {
        for index in tunnel {
            if board.cells[index] != wall {
                break;
            }
            board.cells[index] = floor;
        }
    }
}
