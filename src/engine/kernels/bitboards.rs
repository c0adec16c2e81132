//! Breadth-first search on 8 by 8 tiles of one bit a cell.
//!
//! A move shifts a tile's word, so one operation advances up to 64 cells. Only tiles that the
//! frontier is in are visited, which keeps a winding maze as cheap as an open field.

use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::engine::run::Timetable;
use crate::engine::search::{self, Places};
use crate::ir::{Expr, Run, Type};
use crate::plan::{CELL, Goal, Obstacle, Spread};
use crate::value::{Grid, Point, Shape, Value};

/// The number of phases, if there are few enough to give each a plane.
pub fn bitboard_period(timetable: &Timetable) -> Result<usize, Obstacle> {
    timetable
        .period
        .filter(|period| *period <= 64)
        .map(|period| period as usize)
        .ok_or("the clock has more than 64 phases")
}

/// The grid in tiles, with an empty tile on every side.
#[derive(Clone, Copy)]
struct Tiling {
    shape: Shape,
    across: usize,
    per_level: usize,
    /// Empty tiles before the first level: a whole level, on a 3-D grid.
    lead: usize,
}

impl Tiling {
    fn new(shape: Shape) -> Self {
        let across = shape.cols().div_ceil(8) + 2;
        let per_level = across * (shape.rows().div_ceil(8) + 2);
        Self { shape, across, per_level, lead: if shape.rank == 3 { per_level } else { 0 } }
    }

    fn count(self) -> usize {
        self.per_level * self.shape.size[0] as usize + 2 * self.lead
    }

    fn locate(self, point: Point) -> (usize, u64) {
        let [level, row, col] = point.map(|axis| axis as usize);
        (
            self.lead + level * self.per_level + (row / 8 + 1) * self.across + col / 8 + 1,
            1 << (row % 8 * 8 + col % 8),
        )
    }

    fn points(self, tile: usize, mut bits: u64) -> impl Iterator<Item = Point> {
        let (tile, per_level, across) =
            ((tile - self.lead) as u32, self.per_level as u32, self.across as u32);
        let corner = [tile / per_level, tile % per_level / across * 8 - 8, tile % across * 8 - 8]
            .map(i64::from);
        std::iter::from_fn(move || {
            let bit = i64::from(std::num::NonZero::new(bits)?.trailing_zeros());
            bits &= bits - 1;
            Some([corner[0], corner[1] + bit / 8, corner[2] + bit % 8])
        })
    }

    /// The cells that hold one of these characters.
    fn plane(self, cells: &[u8], letters: &[u8]) -> Vec<u64> {
        let (mut plane, cols) = (vec![0; self.count()], self.shape.cols());
        let mut flags = vec![0_u8; cols.next_multiple_of(8)];
        for (line, row) in cells.chunks(cols).enumerate().filter(|_| !letters.is_empty()) {
            flags.fill(0);
            letters.iter().for_each(|letter| {
                flags.iter_mut().zip(row).for_each(|(flag, cell)| *flag |= u8::from(cell == letter))
            });
            let (tile, bit) = self.locate(self.shape.point(line * cols));
            for (word, eight) in plane[tile..].iter_mut().zip(flags.as_chunks().0) {
                // The product gathers the low bit of each byte into the top byte.
                *word |=
                    (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) * bit;
            }
        }
        plane
    }

    /// For each tile that a move can reach from another, its distance and the masks and rotations that lead there.
    fn shifts(self, offsets: &[Point]) -> Vec<(isize, Vec<(u64, u32)>)> {
        let mut shifts =
            std::collections::BTreeMap::<isize, std::collections::BTreeMap<u32, u64>>::new();
        for ([levels, down, right], bit) in
            offsets.iter().flat_map(|offset| (0..64).map(move |bit| (*offset, bit)))
        {
            let (row, col) = (bit / 8 + down, bit % 8 + right);
            let distance = levels * self.per_level as i64
                + row.div_euclid(8) * self.across as i64
                + col.div_euclid(8);
            let rotation = (row.rem_euclid(8) * 8 + col.rem_euclid(8) - bit).rem_euclid(64);
            *shifts.entry(distance as isize).or_default().entry(rotation as u32).or_default() |=
                1 << bit;
        }
        shifts
            .into_iter()
            .map(|(distance, masks)| {
                (distance, masks.into_iter().map(|(rotation, mask)| (mask, rotation)).collect())
            })
            .collect()
    }
}

/// What is known of the latest grid, which the next call often has too.
#[derive(Default)]
pub struct Bitboards {
    grid: Option<Arc<Grid>>,
    letters: Vec<u8>,
    planes: HashMap<Vec<u8>, Arc<Vec<u64>>>,
    shifts: Vec<(isize, Vec<(u64, u32)>)>,
}

/// Below this, setting the planes up costs more than they save.
const FEWEST_CELLS: usize = if cfg!(test) { 1 } else { 2048 };

impl Bitboards {
    /// The plane of the cells that pass a test at this time. `None` if the test can be an error.
    fn plane(
        &mut self,
        machine: &mut Machine,
        run: &Run,
        test: &Expr,
        time: usize,
    ) -> Option<Arc<Vec<u64>>> {
        let mut letters = Vec::new();
        machine.slots[run.time] = Value::count(time);
        for letter in &self.letters {
            let mut test = test.clone();
            test.replace(&mut |part| {
                (part.as_load() == Some(CELL))
                    .then(|| Expr::constant(Value::Char(*letter), Type::Char, part.span))
            });
            letters.extend(machine.eval(&test).ok()?.as_bool().then_some(*letter));
        }
        let grid = self.grid.as_ref()?;
        Some(Arc::clone(self.planes.entry(letters).or_insert_with_key(|letters| {
            Arc::new(Tiling::new(grid.shape).plane(grid.chars(), letters))
        })))
    }

    fn take_grid(&mut self, grid: &Arc<Grid>, offsets: &[Point]) {
        if self.grid.as_ref().is_none_or(|own| !Arc::ptr_eq(own, grid)) {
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
            self.grid = Some(Arc::clone(grid));
        }
    }

    /// The index of the stop, or `None` if this call is left to the compiler.
    pub fn search(
        &mut self,
        machine: &mut Machine,
        run: &Run,
        timetable: &Timetable,
        spread: &Spread,
    ) -> Fallible<Option<usize>> {
        let (Value::Grid(grid), Ok(period)) =
            (machine.slots[spread.grid].clone(), bitboard_period(timetable))
        else {
            return Ok(None);
        };
        let tiling = Tiling::new(grid.shape);
        if grid.shape.cells() < FEWEST_CELLS
            || !machine.watch.affords((tiling.count() * (period + 4) * 8) as u64)
        {
            return Ok(None);
        }
        self.take_grid(&grid, &spread.offsets);
        let open: Option<Vec<Arc<Vec<u64>>>> = (0..period)
            .map(|phase| self.plane(machine, run, &spread.is_open, period + phase))
            .collect();
        let goals = match &spread.goal {
            None => Some(None),
            Some((_, Goal::Cells(test))) => self.plane(machine, run, test, 0).map(Some),
            Some((_, Goal::Place(place))) => machine.eval(place).ok().map(|place| {
                let mut plane = vec![0; tiling.count()];
                grid.shape
                    .index(place.as_point())
                    .map(|_| tiling.locate(place.as_point()))
                    .inspect(|(tile, bit)| plane[*tile] = *bit);
                Some(Arc::new(plane))
            }),
        };
        machine.slots[run.time] = Value::Int(0);
        let Some((open, goals)) = open.zip(goals) else { return Ok(None) };

        let mut wave = Wave {
            seen: vec![0; tiling.count() * period],
            fresh: vec![0; tiling.count()],
            tiles: vec![0; tiling.count() + 1],
            count: 0,
        };
        search::for_each_start(machine, run, timetable, |machine, _, _| {
            let (tile, bit) = tiling.locate(machine.slots[spread.pos].as_point());
            wave.reach(0, tile, bit);
            Ok(())
        })?;
        let mut surveys: Vec<Places> =
            run.surveys.iter().map(|survey| Places::new(machine, run, survey.kind)).collect();
        let (mut frontier, mut time) = (Vec::new(), 0);
        while wave.count > 0 {
            machine.watch.check()?;
            machine.slots[run.time] = Value::Int(time);
            frontier.clear();
            frontier.extend(
                wave.tiles[..std::mem::take(&mut wave.count)]
                    .iter()
                    .map(|tile| (*tile as usize, std::mem::take(&mut wave.fresh[*tile as usize]))),
            );
            if let Some(((stop, _), goals)) = spread.goal.as_ref().zip(goals.as_ref())
                && frontier.iter().any(|(tile, bits)| goals[*tile] & bits != 0)
            {
                return Ok(Some(*stop));
            }
            surveys.iter_mut().for_each(|places| {
                places.add_points(
                    frontier.iter().flat_map(|(tile, bits)| tiling.points(*tile, *bits)),
                    &Value::Int(time),
                )
            });
            if timetable.within.is_some_and(|bound| time >= bound) {
                break;
            }
            time += 1;
            let phase = time as usize % period;
            machine.watch.count_states(wave.advance(
                &frontier,
                &self.shifts,
                &open[phase],
                phase * tiling.count(),
            ));
        }
        run.surveys
            .iter()
            .zip(surveys)
            .for_each(|(survey, places)| machine.slots[survey.slot] = places.into_value());
        search::exhausted(machine, run).map(Some)
    }
}

struct Wave {
    /// A plane for each phase.
    seen: Vec<u64>,
    /// The cells of the next frontier, and in `tiles[..count]` the tiles that have any.
    fresh: Vec<u64>,
    tiles: Vec<u32>,
    count: usize,
}

impl Wave {
    /// Without a branch, because whether anything is new cannot be predicted.
    #[inline(always)]
    fn reach(&mut self, plane: usize, tile: usize, bits: u64) {
        let new = bits & !self.seen[plane + tile];
        self.seen[plane + tile] |= new;
        self.tiles[self.count] = tile as u32;
        self.count += usize::from((self.fresh[tile] == 0) & (new != 0));
        self.fresh[tile] |= new;
    }

    /// Gives the number of cells that were in the frontier.
    fn advance(
        &mut self,
        frontier: &[(usize, u64)],
        shifts: &[(isize, Vec<(u64, u32)>)],
        open: &[u64],
        plane: usize,
    ) -> usize {
        for chunk in frontier.chunks(128) {
            for (distance, masks) in shifts {
                let mut moved = [0; 128];
                for (mask, rotation) in masks {
                    moved.iter_mut().zip(chunk).for_each(|(moved, (_, bits))| {
                        *moved |= (bits & mask).rotate_left(*rotation)
                    });
                }
                for ((from, _), moved) in chunk.iter().zip(moved) {
                    let tile = from.wrapping_add_signed(*distance);
                    self.reach(plane, tile, moved & open[tile]);
                }
            }
        }
        frontier.iter().map(|(_, bits)| bits.count_ones() as usize).sum()
    }
}
