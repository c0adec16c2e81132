//! Repeats a formula until nothing changes. After the first round, it looks only at the tiles that
//! are within reach of a change.

use std::rc::Rc;

use super::Memory;
use super::batch::{Recipe, TILES};
use super::compiled::{self, Source, TileCode};
use super::fronts::{COLS, Front, ROWS};
use super::lanes::Lane;
use super::planes::Margins;
use crate::analysis::kernels::formula::{Formula, Step};
use crate::engine::{FIRST_WATCHED_ROUND, Watch};
use crate::lir::Word;
use crate::runtime::kernels::vectors::bits_of_bytes;
use crate::value::{Cells, Grid, Shape, ones};

pub struct RepeatedFormula {
    pub formula: Formula,
    /// The plane that shows the grid itself.
    pub own: usize,
    /// See `Formula::inner_result`.
    pub inner_result: usize,
    /// After this many tiles, the formula is compiled.
    pub hot: usize,
    /// Whether numbers that have settled are given as bytes.
    pub gives_bytes: bool,
}

pub struct Outcome {
    pub cells: Cells,
    /// False if a cell has left the range that the formula was made for, so that the rounds must go
    /// on with another.
    pub is_settled: bool,
    /// How many rounds have changed a cell.
    pub busy_rounds: Word,
}

#[derive(Clone, Copy, Default)]
pub struct Change<L> {
    /// The whole tile. Its lanes past the grid's edge mean nothing.
    cells: [[L; COLS]; ROWS],
    /// A bit for each cell, in reading order.
    changed: u64,
    tile: u32,
}

/// The ways to work out the inner tiles, or the outer.
struct Method {
    recipe: Recipe,
    source: Source,
    code: Rc<TileCode>,
}

struct Rounds<'r> {
    rule: &'r RepeatedFormula,
    margins: Margins,
    /// The distance from one row of a plane to the next.
    width: usize,
    front: Front,
    /// Room for the arguments of compiled code.
    addresses: Vec<Word>,
}

impl Rounds<'_> {
    /// Puts these tiles' changes at the front of `changes`, and gives their number.
    #[inline(always)]
    fn work_out<L: Lane>(
        &mut self,
        memory: &mut Memory<L>,
        changes: &mut [Change<L>],
        tiles: &[u32],
        method: &Method,
    ) -> usize {
        let mut count = 0;
        // Each is written, and then counted or not, because whether a tile changes cannot be predicted.
        let mut note = |tile: u32, perform: &mut dyn FnMut(&mut [[L; COLS]; ROWS]) -> u64| {
            let change = &mut changes[count];
            change.changed = perform(&mut change.cells) & self.front.tile(tile).cells;
            change.tile = tile;
            count += usize::from(change.changed != 0);
        };
        if let Some(code) = method.code.after::<L>(tiles.len(), self.rule.hot, &method.source) {
            for tile in tiles {
                let start = self.front.tile(*tile).start;
                // SAFETY: the code is for this formula, whose planes have margins and spare rows.
                note(*tile, &mut |cells| unsafe {
                    compiled::perform(code, &memory.planes, start, cells, &mut self.addresses)
                });
            }
            return count;
        }
        for batch in tiles.chunks(TILES) {
            // A short batch is filled with its last tile, so that every lane is in its step's range.
            let starts = std::array::from_fn(|place| {
                self.front.tile(batch[place.min(batch.len() - 1)]).start
            });
            let [old, new] =
                memory.perform_on_tiles(&self.rule.formula, &method.recipe, &self.margins, starts);
            for (place, tile) in batch.iter().enumerate() {
                note(*tile, &mut |cells| {
                    (0..ROWS).fold(0, |changed, row| {
                        let old: &[L; COLS] = &old.as_chunks().0[row * TILES + place];
                        cells[row] = new.as_chunks().0[row * TILES + place];
                        let differs =
                            std::array::from_fn(|col| 255 * u8::from(old[col] != cells[row][col]));
                        changed | u64::from(bits_of_bytes(differs)) << (row * COLS)
                    })
                });
            }
        }
        count
    }

    /// The index in a plane of one of a tile's cells.
    #[inline(always)]
    fn index(&self, tile: u32, cell: usize) -> usize {
        self.front.tile(tile).start + cell / COLS * self.width + cell % COLS
    }

    /// `ends` has the least and the greatest lanes that have been written in each column.
    #[inline(always)]
    fn write<L: Lane>(&self, plane: &mut [L], change: &Change<L>, ends: &mut [[L; COLS]; 2]) {
        let [low, high] = ends;
        let tile = self.front.tile(change.tile);
        let lines = change.cells;
        if tile.cells == u64::MAX {
            let plane = &mut plane[tile.start..];
            for (row, line) in lines.iter().enumerate() {
                plane[row * self.width..][..COLS].copy_from_slice(line);
            }
            *low = std::array::from_fn(|col| {
                lines.iter().fold(low[col], |all, line| all.min(line[col]))
            });
            *high = std::array::from_fn(|col| {
                lines.iter().fold(high[col], |all, line| all.max(line[col]))
            });
            return;
        }
        // A tile that passes the end of a row shows the start of the next.
        for cell in ones(change.changed) {
            let lane = change.cells.as_flattened()[cell];
            plane[self.index(change.tile, cell)] = lane;
            (low[0], high[0]) = (low[0].min(lane), high[0].max(lane));
        }
    }

    #[inline(always)]
    fn cells<L: Lane, T>(&self, shape: Shape, plane: &[L], cell: impl Fn(i32) -> T) -> Vec<T> {
        let mut cells = Vec::with_capacity(shape.cells());
        for line in plane[self.margins.index([0; 3])..].chunks(self.width).take(shape.rows()) {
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
    fn has_come_back(&mut self, rounds: &Rounds, plane: &[L], changes: &[Change<L>]) -> bool {
        // A change usually tells the plane from the saved one.
        let is_as_saved = |change: &Change<L>| {
            let index = rounds.index(change.tile, change.changed.trailing_zeros() as usize);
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
        rule: &RepeatedFormula,
        grid: &Grid,
        watch: &Watch,
    ) -> Option<Outcome> {
        let RepeatedFormula { ref formula, own, inner_result, .. } = *rule;
        let margins = self.prepare(formula, grid);
        let width = margins.size[2] as usize;
        let methods = [inner_result, formula.result].map(|result| {
            let source = Source::new(formula, result, own, width);
            Method {
                recipe: Recipe::new(formula, result, own),
                code: self.codes.of(&source),
                source,
            }
        });
        let offsets = formula.steps.iter().filter_map(|(step, _)| match *step {
            Step::Source(plane, [_, down, across]) if plane == own => Some([down, across]),
            _ => None,
        });
        let front = Front::new(grid.shape, &margins, offsets);
        let addresses = vec![0; 1 + formula.planes.len()];
        let mut rounds = Rounds { rule, margins, width, front, addresses };
        let range = formula.planes[own].1;
        let allowed = [range.low, range.high].map(|end| [L::of(end); COLS]);
        let mut ends = allowed;
        let mut changes = std::mem::take(&mut self.changes);
        let mut tiles = Vec::new();
        let mut circle = CircleTest::default();
        let mut busy_rounds = 0;
        while ends == allowed && !rounds.front.is_empty() {
            watch.check().ok()?;
            let round = rounds.front.take(&mut tiles);
            changes.resize(changes.len().max(round[0].len() + round[1].len()), Change::default());
            let mut count = 0;
            for (tiles, method) in round.iter().zip(&methods) {
                count += rounds.work_out(self, &mut changes[count..], tiles, method);
            }
            busy_rounds += Word::from(count > 0);
            let plane = &mut self.planes[own];
            for change in &changes[..count] {
                rounds.write(plane, change, &mut ends);
            }
            rounds.front.wake(changes[..count].iter().map(|change| (change.tile, change.changed)));
            if circle.has_come_back(&rounds, plane, &changes[..count]) {
                return None;
            }
        }
        self.changes = changes;
        let plane = &self.planes[own];
        let is_settled = ends == allowed;
        let cells = match grid.cells {
            Cells::Numbers(_) if !(is_settled && rule.gives_bytes) => {
                Cells::Numbers(rounds.cells(grid.shape, plane, i64::from))
            }
            _ => Cells::Chars(rounds.cells(grid.shape, plane, |code| code as u8)),
        };
        Some(Outcome { cells, is_settled, busy_rounds })
    }
}
