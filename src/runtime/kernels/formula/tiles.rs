//! Repeats a formula until nothing changes. After the first round, it looks only at the tiles that
//! are within reach of a change.

use super::Memory;
use super::batch::{COLS, ROWS, Recipe, TILES};
use super::lanes::{BLOCK, Lane};
use super::planes::Margins;
use crate::analysis::kernels::formula::Formula;
use crate::engine::{FIRST_WATCHED_ROUND, Watch};
use crate::runtime::kernels::vectors::bits_of_bytes;
use crate::value::{Cells, Grid};

/// A word has a bit for each cell of a tile, in reading order.
const CELLS: usize = ROWS * COLS;
const FIRST_COLUMN: u64 = u64::MAX / ((1 << COLS) - 1);

pub struct Outcome {
    pub cells: Cells,
    /// False if a cell has left the range that the formula was made for, so that the rounds must go
    /// on with another.
    pub is_settled: bool,
}

/// The row and the column of a tile's first cell.
#[derive(Clone, Copy)]
struct Tile {
    row: usize,
    col: usize,
}

struct Change<L> {
    tile: Tile,
    changed: u64,
    /// The whole tile. Its lanes past the grid's edge are as they were.
    cells: [[L; COLS]; ROWS],
}

/// The tiles of the next round: those whose cells read only cells of the grid, and the others.
struct Pending {
    tiles: [Vec<Tile>; 2],
    is_listed: Vec<bool>,
    size: [usize; 2],
    reach: [usize; 2],
}

impl Pending {
    fn all(grid: &Grid, margins: &Margins) -> Self {
        let (down, across) = (grid.shape.rows().div_ceil(ROWS), grid.shape.cols().div_ceil(COLS));
        let mut pending = Self {
            tiles: Default::default(),
            is_listed: vec![false; down * across],
            size: [grid.shape.rows(), grid.shape.cols()],
            reach: [1, 2].map(|axis| margins.margin[axis] as usize),
        };
        for (row, col) in itertools::iproduct!(0..down, 0..across) {
            pending.add(Tile { row: row * ROWS, col: col * COLS });
        }
        pending
    }

    #[inline(always)]
    fn add(&mut self, tile: Tile) {
        let ([rows, cols], [above, beside]) = (self.size, self.reach);
        let is_outer = tile.row < above
            || tile.col < beside
            || tile.row + ROWS + above > rows
            || tile.col + COLS + beside > cols;
        self.tiles[usize::from(is_outer)].push(tile);
    }

    /// Replaces the tiles by those with a cell that can read a changed one.
    #[inline(always)]
    fn follow<L>(&mut self, changes: &[Change<L>]) {
        let ([rows, cols], [above, beside]) = (self.size, self.reach);
        let across = cols.div_ceil(COLS);
        self.tiles.iter_mut().for_each(Vec::clear);
        for Change { tile, changed, .. } in changes {
            let columns = changed | changed >> (2 * COLS);
            let columns = (columns | columns >> COLS) as u16;
            let top = tile.row + changed.trailing_zeros() as usize / COLS;
            let bottom = tile.row + changed.ilog2() as usize / COLS;
            let left = tile.col + columns.trailing_zeros() as usize;
            let right = tile.col + columns.ilog2() as usize;
            let last_row = (bottom + above).min(rows - 1) / ROWS;
            let last_col = (right + beside).min(cols - 1) / COLS;
            for row in top.saturating_sub(above) / ROWS..last_row + 1 {
                for col in left.saturating_sub(beside) / COLS..last_col + 1 {
                    if !std::mem::replace(&mut self.is_listed[row * across + col], true) {
                        self.add(Tile { row: row * ROWS, col: col * COLS });
                    }
                }
            }
        }
        for tile in self.tiles.iter().flatten() {
            self.is_listed[tile.row / ROWS * across + tile.col / COLS] = false;
        }
    }
}

pub struct RepeatedFormula {
    pub formula: Formula,
    /// The plane that shows the grid itself.
    pub own: usize,
    /// See `Formula::inner_result`.
    pub inner_result: usize,
}

/// Where the tiles of a formula that is being repeated lie in the planes.
struct Rule<'r> {
    grid: &'r Grid,
    margins: Margins,
    /// The index of the grid's first cell, and the distance from one row to the next.
    first: usize,
    width: usize,
}

impl Rule<'_> {
    #[inline(always)]
    fn start(&self, tile: Tile) -> usize {
        self.first + tile.row * self.width + tile.col
    }

    /// The change of the tile at this place in a batch, if its new cells make one.
    #[inline(always)]
    fn compare<L: Lane>(
        &self,
        tile: Tile,
        place: usize,
        blocks: [&[L; BLOCK]; 2],
    ) -> Option<Change<L>> {
        let [old, new]: [[[L; COLS]; ROWS]; 2] =
            blocks.map(|block| std::array::from_fn(|row| block.as_chunks().0[row * TILES + place]));
        let mut changed = 0;
        for row in 0..ROWS {
            let differs = std::array::from_fn(|col| 255 * u8::from(old[row][col] != new[row][col]));
            changed |= u64::from(bits_of_bytes(differs)) << (row * COLS);
        }
        let rows = (self.grid.shape.rows() - tile.row).min(ROWS);
        let cols = (self.grid.shape.cols() - tile.col).min(COLS);
        let mut cells = new;
        if rows * cols < CELLS {
            changed &= (FIRST_COLUMN * ((1 << cols) - 1)) & u64::MAX >> (CELLS - rows * COLS);
            let kept = (0..CELLS).filter(|lane| changed >> lane & 1 == 0);
            kept.for_each(|lane| cells.as_flattened_mut()[lane] = old.as_flattened()[lane]);
        }
        (changed != 0).then_some(Change { tile, changed, cells })
    }

    /// Writes only what lies in the grid's rows, because a tile that passes the end of one shows the
    /// start of the next.
    #[inline(always)]
    fn write<L: Lane>(&self, plane: &mut [L], change: &Change<L>) {
        let cols = self.grid.shape.cols() - change.tile.col;
        for (row, line) in change.cells.iter().enumerate() {
            let place = &mut plane[self.start(change.tile) + row * self.width..][..COLS];
            if cols >= COLS {
                place.copy_from_slice(line);
            } else {
                place[..cols].copy_from_slice(&line[..cols]);
            }
        }
    }

    #[inline(always)]
    fn cells<L: Lane, T>(&self, plane: &[L], cell: impl Fn(i32) -> T) -> Vec<T> {
        let shape = self.grid.shape;
        let mut cells = Vec::with_capacity(shape.cells());
        for line in plane[self.first..].chunks(self.width).take(shape.rows()) {
            cells.extend(line[..shape.cols()].iter().map(|lane| cell(lane.number())));
        }
        cells
    }
}

/// Brent's test for rounds that come back to an earlier plane.
#[derive(Default)]
struct CircleTest<L> {
    round: usize,
    saved: Vec<L>,
}

impl<L: Lane> CircleTest<L> {
    #[inline(always)]
    fn has_come_back(&mut self, rule: &Rule, plane: &[L], changes: &[Change<L>]) -> bool {
        // A change usually tells the plane from the saved one.
        let is_as_saved = |change: &Change<L>| {
            let lane = change.changed.trailing_zeros() as usize;
            let index = rule.start(change.tile) + lane / COLS * rule.width + lane % COLS;
            self.saved.get(index) == Some(&plane[index])
        };
        if !changes.is_empty() && changes.iter().all(is_as_saved) && self.saved == plane {
            return true;
        }
        self.round += 1;
        if self.round >= FIRST_WATCHED_ROUND as usize && self.round.is_power_of_two() {
            plane.clone_into(&mut self.saved);
        }
        false
    }
}

impl<L: Lane> Memory<L> {
    #[inline(always)]
    pub(super) fn repeat(
        &mut self,
        repeated: &RepeatedFormula,
        grid: &Grid,
        watch: &Watch,
    ) -> Option<Outcome> {
        let RepeatedFormula { ref formula, own, inner_result } = *repeated;
        let recipes =
            [inner_result, formula.result].map(|result| Recipe::new(formula, result, own));
        let margins = self.prepare(formula, grid);
        let (first, width) = (margins.index([0; 3]), margins.size[2] as usize);
        let rule = Rule { grid, margins, first, width };
        let range = formula.planes[own].1;
        let (low, high) = (L::of(range.low), L::of(range.high));
        let mut pending = Pending::all(grid, &rule.margins);
        let (mut changes, mut circle) = (Vec::new(), CircleTest::default());
        let mut is_in_range = true;
        while is_in_range && pending.tiles.iter().any(|tiles| !tiles.is_empty()) {
            watch.check().ok()?;
            changes.clear();
            for (tiles, recipe) in pending.tiles.iter().zip(&recipes) {
                for batch in tiles.chunks(TILES) {
                    // A short batch is filled with its last tile, so that every lane is in its step's range.
                    let starts =
                        std::array::from_fn(|place| rule.start(batch[place.min(batch.len() - 1)]));
                    let blocks = self.perform_on_tiles(formula, recipe, &rule.margins, starts);
                    for (place, tile) in batch.iter().enumerate() {
                        if let Some(change) = rule.compare(*tile, place, blocks) {
                            changes.push(change);
                        }
                    }
                }
            }
            let plane = &mut self.planes[own];
            for change in &changes {
                rule.write(plane, change);
                let is_inside = |all, cell: &L| all & (low <= *cell) & (*cell <= high);
                is_in_range &= change.cells.as_flattened().iter().fold(true, is_inside);
            }
            pending.follow(&changes);
            if circle.has_come_back(&rule, plane, &changes) {
                return None;
            }
        }
        let cells = match grid.cells {
            Cells::Numbers(_) => Cells::Numbers(rule.cells(&self.planes[own], i64::from)),
            _ => Cells::Chars(rule.cells(&self.planes[own], |code| code as u8)),
        };
        Some(Outcome { cells, is_settled: is_in_range })
    }
}
