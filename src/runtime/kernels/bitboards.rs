//! Breadth-first search on 8 by 8 tiles of one bit a cell.
//!
//! A move shifts a tile's word, so one operation advances up to 64 cells. Only tiles that the
//! frontier is in are visited, which keeps a winding maze as cheap as an open field.

use std::sync::Arc;

use foldhash::HashMap;

use super::vectors::vectorised;
use crate::analysis::Obstacle;
use crate::analysis::kernels::{Goal, Spread};
use crate::drivers::{Schedule, search};
use crate::engine::Technique;
use crate::lir::Word;
use crate::runtime::code::Code;
use crate::runtime::heap::Heap;
use crate::runtime::objects::Grid;
use crate::runtime::ptr::Ptr;
use crate::runtime::search::{Call, Collector, Interruption};
use crate::value::{Point, Shift, Tiling};

/// The number of phases, if there are few enough to give each a plane.
pub fn bitboard_period(schedule: Schedule) -> Result<usize, Obstacle> {
    schedule
        .period
        .filter(|period| *period <= 64)
        .map(|period| period as usize)
        .ok_or("the clock has more than 64 phases")
}

/// What is known of the latest grid, which the next call often has too.
#[derive(Default)]
pub struct Bitboards {
    /// Holding it keeps compiled code from changing it.
    grid: Option<Ptr<Grid>>,
    letters: Vec<u8>,
    planes: HashMap<Vec<u8>, Arc<Vec<u64>>>,
    shifts: Vec<Shift>,
}

impl Bitboards {
    /// The plane of the cells that pass a test at this time. `None` if the test can be an error.
    fn plane(&mut self, call: &Call, test: &Code, time: usize) -> Option<Arc<Vec<u64>>> {
        let mut letters = Vec::new();
        call.cx.set_integer(call.run.time, time as Word);
        for letter in &self.letters {
            call.cx.run_registers(call.id).detail[0] = (*letter).into();
            if call.cx.probe(test, 1)?[0] != 0 {
                letters.push(*letter);
            }
        }
        let grid = self.grid?;
        let grid = grid.grid();
        Some(Arc::clone(self.planes.entry(letters).or_insert_with_key(|letters| {
            Arc::new(Tiling::new(grid.shape).plane(grid.chars(), letters))
        })))
    }

    pub fn forget_grid(&mut self, heap: &Heap) {
        if let Some(grid) = self.grid.take() {
            grid.object().release(heap);
        }
    }

    fn take_grid(&mut self, heap: &Heap, object: Ptr<Grid>, offsets: &[Point]) {
        let grid = object.grid();
        if self.grid.is_none_or(|own| own.word() != object.word()) {
            let mut is_present = [false; 256];
            // A chunk that holds nothing new is passed over with a few vector comparisons.
            self.letters.clear();
            for chunk in grid.chars().chunks(4096) {
                let known: usize = self
                    .letters
                    .iter()
                    .take(8)
                    .map(|letter| memchr::memchr_iter(*letter, chunk).count())
                    .sum();
                for cell in chunk.iter().take(if known == chunk.len() { 0 } else { usize::MAX }) {
                    self.letters.extend(
                        (!std::mem::replace(&mut is_present[usize::from(*cell)], true))
                            .then_some(*cell),
                    );
                }
            }
            self.planes.clear();
            self.shifts = Tiling::new(grid.shape).shifts(offsets);
            self.forget_grid(heap);
            self.grid = Some(object.object().retain().downcast());
        }
    }

    /// The index of the stop, or `None` if this call is left to the compiler.
    pub fn search(
        &mut self,
        call: &mut Call,
        spread: &Spread,
    ) -> Result<Option<usize>, Interruption> {
        let (cx, run) = (call.cx, call.run);
        let grid = cx.object(spread.grid).map(|grid| grid.downcast::<Grid>());
        let (Some(grid), Ok(period)) = (grid, bitboard_period(call.schedule)) else {
            return Ok(None);
        };
        let shape = grid.grid().shape;
        let tiling = Tiling::new(shape);
        if !cx.settings.uses_kernels
            || cx.settings.has_wide_cells
            || shape.cells() < cx.settings.thresholds.fewest_tiled
            || !cx.watch.affords((tiling.count() * (period + 4) * 8) as u64)
        {
            return Ok(None);
        }
        self.take_grid(&cx.heap, grid, &spread.offsets);
        let is_open = call.probe_code(0)?;
        let open: Option<Vec<_>> =
            (0..period).map(|phase| self.plane(call, &is_open, period + phase)).collect();
        let point = |position: &[Word]| {
            std::array::from_fn(|axis| {
                position.len().checked_sub(3 - axis).map_or(0, |own| position[own])
            })
        };
        let goals = match &spread.goal {
            None => Some(None),
            Some((_, Goal::Cells(_))) => self.plane(call, &*call.probe_code(1)?, 0).map(Some),
            Some((_, Goal::Place(_))) => {
                cx.probe(&*call.probe_code(1)?, shape.rank.into()).map(|place| {
                    let mut plane = vec![0; tiling.count()];
                    if shape.index(point(&place)).is_some() {
                        let (tile, bit) = tiling.locate(point(&place));
                        plane[tile] = bit;
                    }
                    Some(Arc::new(plane))
                })
            }
        };
        cx.set_integer(run.time, 0);
        let Some((open, goals)) = open.zip(goals) else { return Ok(None) };
        cx.watch.note(Technique::Bitboards);

        let mut wave = Wave::new(&open);
        call.each_start(|position| {
            let (tile, bit) = tiling.locate(point(position));
            wave.start(tile, bit);
        })?;
        let mut collectors: Vec<Collector> =
            run.surveys.iter().map(|survey| Collector::new(cx, run, survey, false)).collect();
        let (mut time, mut phase) = (0, 0);
        let mut cells = Vec::new();
        while wave.count > 0 {
            cx.set_integer(run.time, time);
            cx.watch.check()?;
            wave.take_frontier();
            if let Some(((stop, _), goals)) = spread.goal.as_ref().zip(goals.as_ref())
                && wave.frontier().any(|(tile, bits)| goals[tile] & bits != 0)
            {
                return Ok(Some(*stop));
            }
            for collector in &mut collectors {
                vectorised(
                    #[inline(always)]
                    || wave.survey(tiling, collector, time, &mut cells),
                );
            }
            if call.schedule.within.is_some_and(|bound| time >= bound) {
                break;
            }
            (time, phase) = (time + 1, if phase + 1 == period { 0 } else { phase + 1 });
            let states = vectorised(
                #[inline(always)]
                || wave.advance(&self.shifts, phase),
            );
            cx.count(0, states);
        }
        Ok(Some(search::exhausted(run)?))
    }
}

struct Wave {
    /// A plane for each phase, of the cells that are open and have not been reached.
    unreached: Vec<Vec<u64>>,
    /// The cells of the next frontier, and in `fresh_tiles[..count]` the tiles that have any.
    fresh: Vec<u64>,
    fresh_tiles: Vec<u32>,
    count: usize,
    /// The frontier's tiles, and its cells in each.
    tiles: Vec<u32>,
    bits: Vec<u64>,
    moved: [u64; CHUNK],
}

/// Tiles at a time: their neighbours stay in the cache from one shift to the next.
const CHUNK: usize = 64;

impl Wave {
    fn new(open: &[Arc<Vec<u64>>]) -> Self {
        Self {
            unreached: open.iter().map(|plane| plane.to_vec()).collect(),
            fresh: vec![0; open[0].len()],
            fresh_tiles: vec![0; open[0].len() + 1],
            count: 0,
            tiles: Vec::new(),
            bits: Vec::new(),
            moved: [0; CHUNK],
        }
    }

    /// A start need not be open.
    fn start(&mut self, tile: usize, bit: u64) {
        self.unreached[0][tile] &= !bit;
        self.fresh_tiles[self.count] = tile as u32;
        self.count += usize::from(self.fresh[tile] == 0);
        self.fresh[tile] |= bit;
    }

    fn take_frontier(&mut self) {
        self.fresh_tiles[..std::mem::take(&mut self.count)].clone_into(&mut self.tiles);
        self.bits.clear();
        self.bits
            .extend(self.tiles.iter().map(|tile| std::mem::take(&mut self.fresh[*tile as usize])));
    }

    fn frontier(&self) -> impl Iterator<Item = (usize, u64)> {
        self.tiles.iter().map(|tile| *tile as usize).zip(self.bits.iter().copied())
    }

    /// Gives the frontier's cells to the collector. `cells` is room for them.
    #[inline(always)]
    fn survey(&self, tiling: Tiling, collector: &mut Collector, time: Word, cells: &mut Vec<u32>) {
        collector.expect(self.count_cells());
        for (tiles, bits) in self.tiles.chunks(CHUNK).zip(self.bits.chunks(CHUNK)) {
            cells.clear();
            let tiles = tiles.iter().map(|tile| *tile as usize).zip(bits.iter().copied());
            tiling.each_cell(tiles, |index| {
                collector.prefetch(index);
                cells.push(index as u32);
            });
            collector.add_cells(cells.iter().map(|index| (*index as usize, time)));
        }
    }

    /// Gives the number of cells that were in the frontier.
    #[inline(always)]
    fn advance(&mut self, shifts: &[Shift], phase: usize) -> usize {
        let (unreached, fresh_tiles, mut count) =
            (&mut self.unreached[phase][..], &mut self.fresh_tiles[..], 0);
        let fresh = &mut self.fresh[..unreached.len()];
        for (tiles, bits) in self.tiles.chunks(CHUNK).zip(self.bits.chunks(CHUNK)) {
            for (distance, masks) in shifts {
                // The first pass starts from zero by keeping none of what was there.
                let mut kept = 0;
                for (mask, rotation) in masks {
                    for (moved, bits) in self.moved.iter_mut().zip(bits) {
                        *moved = *moved & kept | (bits & mask).rotate_left(*rotation);
                    }
                    kept = u64::MAX;
                }
                // Without a branch, because whether anything is new cannot be predicted.
                for (from, moved) in tiles.iter().zip(&self.moved) {
                    let tile = (*from as usize).wrapping_add_signed(*distance);
                    let (new, earlier) = (moved & unreached[tile], fresh[tile]);
                    unreached[tile] ^= new;
                    fresh[tile] = earlier | new;
                    fresh_tiles[count] = tile as u32;
                    count += usize::from((earlier == 0) & (new != 0));
                }
            }
        }
        self.count = count;
        self.count_cells()
    }

    #[inline(always)]
    fn count_cells(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}
