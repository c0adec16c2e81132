//! Patterns of wall and floor on a flat grid.

use super::{Dice, circuit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Open,
    Full,
    Scatter,
    Cave,
    Rooms,
    Maze,
    Tree,
    Comb,
    Corridors,
    Spiral,
    Winding,
    Lattice,
}

/// Which cells are wall, in reading order.
pub struct Walls {
    pub rows: usize,
    pub cols: usize,
    pub is_wall: Vec<bool>,
}

impl Walls {
    pub fn new(pattern: Pattern, rows: usize, cols: usize, dice: &mut Dice) -> Self {
        let mut walls = Self { rows, cols, is_wall: vec![false; rows * cols] };
        match pattern {
            Pattern::Open => {}
            Pattern::Full => walls.is_wall.fill(true),
            Pattern::Scatter => walls.scatter(dice),
            Pattern::Cave => walls.cave(dice),
            Pattern::Rooms => walls.rooms(dice),
            Pattern::Maze => walls.maze(dice),
            Pattern::Tree => walls.tree(dice),
            Pattern::Comb => walls.comb(dice),
            Pattern::Corridors => walls.corridors(dice),
            Pattern::Spiral => walls.spiral(dice),
            Pattern::Winding => walls.winding(dice),
            Pattern::Lattice => walls.lattice(dice),
        }
        walls
    }

    /// The cells that share a side with this one.
    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (row, col) = (index / self.cols, index % self.cols);
        let steps = [
            (row > 0, index.wrapping_sub(self.cols)),
            (col + 1 < self.cols, index + 1),
            (row + 1 < self.rows, index + self.cols),
            (col > 0, index.wrapping_sub(1)),
        ];
        steps.into_iter().filter_map(|(is_inside, next)| is_inside.then_some(next))
    }

    /// The floor that can be reached from a cell and is not yet `seen`, nearest first.
    pub fn flood(&self, from: usize, seen: &mut [bool]) -> Vec<usize> {
        let mut reached = Vec::new();
        if self.is_wall[from] || std::mem::replace(&mut seen[from], true) {
            return reached;
        }
        reached.push(from);
        let mut expanded = 0;
        while let Some(&cell) = reached.get(expanded) {
            expanded += 1;
            for next in self.neighbours(cell) {
                if !self.is_wall[next] && !std::mem::replace(&mut seen[next], true) {
                    reached.push(next);
                }
            }
        }
        reached
    }

    /// The largest connected area of floor, in the order of `flood`.
    pub fn largest_area(&self) -> Vec<usize> {
        let mut seen = vec![false; self.is_wall.len()];
        let areas = (0..self.is_wall.len()).map(|cell| self.flood(cell, &mut seen));
        areas.max_by_key(Vec::len).unwrap_or_default()
    }

    /// Scattered walls, with all floor but the largest area filled in.
    fn cave(&mut self, dice: &mut Dice) {
        let density = dice.pick(&[10, 25, 35, 39]);
        self.fill(|_, _| dice.percent(density));
        let open = dice.below(self.is_wall.len());
        self.is_wall[open] = false;
        let area = self.largest_area();
        self.is_wall.fill(true);
        area.into_iter().for_each(|cell| self.is_wall[cell] = false);
    }

    /// Connected floor without a loop. Growing from the newest cell gives long branches, and
    /// growing from any cell gives many short ones.
    fn tree(&mut self, dice: &mut Dice) {
        let newest_chance = dice.pick(&[0, 50, 90, 100]);
        self.is_wall.fill(true);
        let mut frontier = vec![dice.below(self.is_wall.len())];
        while let Some(newest) = frontier.len().checked_sub(1) {
            let index = if dice.percent(newest_chance) { newest } else { dice.below(newest + 1) };
            let cell = frontier.swap_remove(index);
            let joins = self.neighbours(cell).filter(|next| !self.is_wall[*next]).count();
            if self.is_wall[cell] && joins <= 1 {
                self.is_wall[cell] = false;
                let known = frontier.len();
                frontier.extend(self.neighbours(cell));
                dice.shuffle(&mut frontier[known..]);
            }
        }
    }

    /// One passage, with a dead end on every second cell of it.
    fn comb(&mut self, dice: &mut Dice) {
        let is_upright = dice.one_in(2);
        let length = if is_upright { self.cols } else { self.rows };
        let spine = dice.pick(&[0, length / 2, length - 1]);
        self.fill(|row, col| {
            let (tooth, along) = if is_upright { (row, col) } else { (col, row) };
            along != spine && tooth % 2 == 1
        });
    }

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
        let are_upright = dice.one_in(2);
        let pitch = dice.pick(&[2, 2, 3]);
        let rows = self.rows;
        let cols = self.cols;
        self.fill(|row, col| {
            let (line, along, length) =
                if are_upright { (col, row, rows) } else { (row, col, cols) };
            line % pitch == pitch - 1
                && along != if (line / pitch).is_multiple_of(2) { length - 1 } else { 0 }
        });
    }

    /// One passage that turns all the time: a loop at twice its size, less one step.
    fn winding(&mut self, dice: &mut Dice) {
        if self.rows.min(self.cols) < 3 {
            return self.corridors(dice);
        }
        self.is_wall.fill(true);
        let cells = circuit(self.rows.div_ceil(2) as i64, self.cols.div_ceil(2) as i64, dice);
        for (from, to) in cells.iter().zip(&cells[1..]) {
            for (one, other) in [(from, from), (from, to), (to, to)] {
                let (row, col) = (one.0 + other.0, one.1 + other.1);
                self.is_wall[row as usize * self.cols + col as usize] = false;
            }
        }
    }

    /// Pillars, a chessboard or diagonal stripes, which have many equal ways or many small areas.
    fn lattice(&mut self, dice: &mut Dice) {
        match dice.below(4) {
            0 => self.fill(|row, col| row % 2 == 1 && col % 2 == 1),
            kind => self.fill(|row, col| (row + col) % (kind + 1) == kind),
        }
    }

    /// Rings, each cut and joined to the next beside the diagonal from the top left.
    fn spiral(&mut self, dice: &mut Dice) {
        let rows = self.rows;
        let cols = self.cols;
        let parity = dice.below(2);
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

    /// A depth-first maze.
    fn maze(&mut self, dice: &mut Dice) {
        let (rows, cols) = (self.rows, self.cols);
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
    }
}
