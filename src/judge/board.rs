//! A grid in a draft. Its cells are numbers: a letter is its index in the palette.

use std::ops::Range;

use crate::chance::Dice;
use crate::ir::GridFormat;

#[derive(Clone, Debug)]
pub struct Board {
    /// Levels, rows and columns.
    pub size: [usize; 3],
    pub cells: Vec<i64>,
    pub palette: Palette,
}

#[derive(Clone, Debug)]
pub struct Palette {
    /// The range of the cells that a grid may hold any number of.
    pub low: i64,
    pub high: i64,
    /// For each of the format's marks, its cells.
    pub marks: Vec<Vec<i64>>,
    /// Empty for a grid of numbers.
    pub letters: Vec<char>,
}

impl Palette {
    /// What looks most like floor comes first, and then what looks most like a wall.
    pub fn of_letters(format: &GridFormat) -> Self {
        let is_mark =
            |letter: char| format.marks.iter().any(|mark| mark.cells.contains(&(letter as i64)));
        let mut letters = format.letters();
        tiny_sort::stable::sort_by_key(&mut letters, |letter| {
            (is_mark(*letter), !" .".contains(*letter), *letter != '#')
        });
        let index = |cell: &i64| {
            letters.iter().take_while(|letter| **letter as i64 != *cell).count() as i64
        };
        let marks =
            format.marks.iter().map(|mark| mark.cells.iter().map(index).collect()).collect();
        let plain = letters.iter().filter(|letter| !is_mark(**letter)).count();
        match plain {
            // The last mark is placed last, so it is the one that can fill the rest.
            0 => Self {
                low: letters.len() as i64 - 1,
                high: letters.len() as i64 - 1,
                marks,
                letters,
            },
            _ => Self { low: 0, high: plain as i64 - 1, marks, letters },
        }
    }

    pub fn of_numbers(format: &GridFormat, (low, high): (i64, i64)) -> Self {
        let marks = format.marks.iter().map(|mark| mark.cells.clone()).collect();
        Self { low, high, marks, letters: Vec::new() }
    }

    pub fn is_mark(&self, cell: i64) -> bool {
        self.marks.iter().any(|cells| cells.contains(&cell))
    }

    /// The plainest cell.
    pub fn floor(&self) -> i64 {
        let zero = 0.clamp(self.low, self.high);
        (zero..=self.high).chain(self.low..zero).find(|cell| !self.is_mark(*cell)).unwrap_or(zero)
    }

    pub fn draw(&self, dice: &mut Dice) -> i64 {
        dice.between(self.low, self.high)
    }
}

impl Board {
    pub fn point(&self, index: usize) -> [usize; 3] {
        let [_, rows, cols] = self.size;
        [index / cols / rows, index / cols % rows, index % cols]
    }

    fn index(&self, [level, row, col]: [usize; 3]) -> usize {
        (level * self.size[1] + row) * self.size[2] + col
    }

    /// A cell one step from this one, or this one where the step leaves the board.
    pub fn beside(&self, index: usize, dice: &mut Dice) -> usize {
        let axis = if self.size[0] > 1 { dice.below(3) } else { 1 + dice.below(2) };
        let mut point = self.point(index);
        point[axis] = (point[axis] + 2 * dice.below(2)).saturating_sub(1).min(self.size[axis] - 1);
        self.index(point)
    }

    /// Takes the cell at each position of the new size from the position that `source` gives.
    fn rearrange(&mut self, size: [usize; 3], source: impl Fn([usize; 3]) -> [usize; 3]) {
        let points = itertools::iproduct!(0..size[0], 0..size[1], 0..size[2]);
        self.cells = points.map(|point| self.cells[self.index(source(point.into()))]).collect();
        self.size = size;
    }

    /// Removes some levels, rows or columns, but never all of them.
    pub fn cut(&mut self, axis: usize, lines: Range<usize>) {
        let mut size = self.size;
        size[axis] -= lines.len();
        if size[axis] > 0 {
            self.rearrange(size, |mut point| {
                point[axis] += if point[axis] < lines.start { 0 } else { lines.len() };
                point
            });
        }
    }

    pub fn double(&mut self, axis: usize, line: usize) {
        let mut size = self.size;
        size[axis] += 1;
        self.rearrange(size, |mut point| {
            point[axis] -= usize::from(point[axis] > line);
            point
        });
    }

    /// Crops the far ends or repeats them, and brings every cell into the palette.
    pub fn fitted(&self, size: [usize; 3], palette: Palette) -> Self {
        let mut board = Self { size: self.size, cells: self.cells.clone(), palette };
        if size != self.size {
            board.rearrange(size, |point| {
                [0, 1, 2].map(|axis| point[axis].min(self.size[axis] - 1))
            });
        }
        let Palette { low, high, .. } = board.palette;
        for cell in &mut board.cells {
            if !(low..=high).contains(cell) && !board.palette.is_mark(*cell) {
                *cell = low.max(*cell).min(high);
            }
        }
        board
    }

    pub fn holders(&self, mark: usize) -> Vec<usize> {
        let cells = &self.palette.marks[mark];
        (0..self.cells.len()).filter(|index| cells.contains(&self.cells[*index])).collect()
    }

    /// Adds or removes cells of a mark until there are `count`. New ones go to the first of
    /// `sites` that no mark up to this one has taken, and the board is short if those run out.
    pub fn set_mark_count(
        &mut self,
        mark: usize,
        count: usize,
        sites: &mut impl Iterator<Item = usize>,
        dice: &mut Dice,
    ) {
        let mut holders = self.holders(mark);
        let cells = self.palette.marks[mark].clone();
        dice.shuffle(&mut holders);
        tiny_sort::stable::sort_by_key(&mut holders, |index| self.cells[*index]);
        holders.iter().skip(count).for_each(|index| self.cells[*index] = self.palette.floor());
        // In written order, as for the first `n` of "abc", or at random, as for a heading.
        let is_in_order = dice.one_in(2);
        for number in holders.len()..count {
            let is_taken =
                |cell: &i64| self.palette.marks[..=mark].iter().any(|own| own.contains(cell));
            let Some(site) = sites.find(|site| !is_taken(&self.cells[*site])) else {
                return;
            };
            self.cells[site] =
                if is_in_order { cells[number % cells.len()] } else { dice.pick(&cells) };
        }
    }

    /// Random positions, and then every position in turn so that none is missed.
    pub fn anywhere(&self, mut dice: Dice) -> impl Iterator<Item = usize> + use<> {
        let count = self.cells.len();
        (0..count).map(move |_| dice.below(count)).chain(0..count)
    }

    pub fn magnitude(&self) -> u128 {
        let floor = self.palette.floor();
        self.cells.iter().map(|cell| u128::from(cell.abs_diff(floor))).sum()
    }
}
