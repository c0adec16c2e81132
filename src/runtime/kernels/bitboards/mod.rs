//! Breadth-first search on 8 by 8 tiles of one bit a cell.
//!
//! A move shifts a tile's word, so one operation advances up to 64 cells. Only tiles that the
//! frontier is in are visited, which keeps a winding maze as cheap as an open field.

mod formulas;
mod letters;
mod wave;

use std::sync::Arc;

use super::vectors::vectorised;
use crate::analysis::Obstacle;
use crate::analysis::kernels::{Goal, Passage, Spread};
use crate::diagnostic::Fallible;
use crate::drivers::{Schedule, search};
use crate::engine::Technique;
use crate::ir::{Expr, ExprKind};
use crate::lir::Word;
use crate::runtime::Unit;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, Object, Typed};
use crate::runtime::ptr::Ptr;
use crate::runtime::search::{Call, Collector, Interruption};
use crate::value::{self, Point, Tiling, point_of};
use formulas::Planes;
use letters::Letters;
use wave::{MoveGroup, Wave};

/// Copying a grid's planes is about this many times quicker than making them.
const COPYING_GAIN: usize = 32;

/// A bit for each cell, tile by tile.
type Plane = Arc<Vec<u64>>;

/// The number of phases, if there are few enough to give each a plane.
pub fn bitboard_period(schedule: Schedule) -> Result<usize, Obstacle> {
    schedule
        .period
        .filter(|period| *period <= 64)
        .map(|period| period as usize)
        .ok_or("the clock has more than 64 phases")
}

#[derive(Default)]
pub struct Bitboards {
    letters: Letters,
    exits: Planes,
    goals: Planes,
    /// The latest call's moves, with the shape that they are for.
    moves: Option<(value::Shape, Arc<[MoveGroup]>)>,
    pub demand: Demand,
}

/// Planes are made for the whole grid, which pays only if the search covers a fair part of it. So a sweep
/// goes first, and hands over when it has got that far. The next call does as this one ended.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Demand {
    /// No call has ended. The first goes without a sweep, unless it needs formulas.
    #[default]
    Unknown,
    /// With the number of states that pays.
    Unmet(usize),
    Met,
    /// A formula could not be made.
    Declined,
}

impl Demand {
    pub fn is_met_by(self, states: usize) -> bool {
        matches!(self, Self::Unmet(least) if states >= least)
    }
}

/// Where the moves of one call may go.
struct Board {
    /// The cells that may be entered in each phase. `None` stands for all.
    open: Vec<Option<Plane>>,
    /// The lists and sets of positions that may not, which the frame holds.
    blocked: Vec<Object>,
    moves: Arc<[MoveGroup]>,
    /// The index of the stop, and the cells at which it holds.
    goals: Option<(usize, Plane)>,
}

/// The object of a variable or of a cache. `None` if filling that is an error.
fn object_of(call: &Call, whole: &Expr) -> Fallible<Option<Object>> {
    let cx = call.cx;
    let (ExprKind::Load(slot) | ExprKind::Cached(slot, _)) = &whole.kind else {
        unreachable!("`Spread::blocked` has no others")
    };
    if cx.object(*slot).is_none() && whole.as_load().is_none() {
        cx.probe(&*cx.compiler.code(&Unit::Cache(*slot))?, 0);
    }
    Ok(cx.object(*slot))
}

impl Bitboards {
    pub fn end_case(&mut self, heap: &Heap) {
        self.letters.forget_grid(heap);
        self.exits.forget(heap);
        self.goals.forget(heap);
        self.demand = Demand::default();
    }

    /// The index of the stop, or `None` if this call is left to the compiler.
    pub fn search(
        &mut self,
        call: &mut Call,
        spread: &Spread,
    ) -> Result<Option<usize>, Interruption> {
        let cx = call.cx;
        let demand = self.demand;
        if demand == Demand::Declined {
            return Ok(None);
        }
        self.demand = Demand::Unknown;
        let grid = cx.object(spread.grid).map(|grid| grid.downcast::<Grid>());
        let (Some(grid), Ok(period)) = (grid, bitboard_period(call.schedule)) else {
            return Ok(None);
        };
        let tiling = Tiling::new(grid.grid().shape);
        let thresholds = cx.settings.thresholds;
        let needs_formulas = matches!(spread.passage, Passage::Exits(_));
        let bytes_per_tile = if needs_formulas { 1024 } else { (period + 4) * 8 };
        if !cx.settings.uses_kernels
            || cx.settings.has_wide_cells
            || tiling.shape.cells() < thresholds.fewest_tiled
            || !cx.watch.affords((tiling.count() * bytes_per_tile) as u64)
        {
            return Ok(None);
        }
        self.goals.keep_current(call);
        let is_known = self.letters.keep_only(&cx.heap, grid) | self.exits.keep_current(call);
        let gain = if is_known { COPYING_GAIN } else { 1 };
        let unmet = Demand::Unmet(tiling.shape.cells() / thresholds.cells_per_state / gain);
        if demand != Demand::Met && (needs_formulas || demand != Demand::Unknown) {
            self.demand = unmet;
            return Ok(None);
        }
        let board = self.board(call, spread, grid, period)?;
        cx.set_integer(call.run.time, 0);
        let Some(board) = board else {
            self.demand = if needs_formulas { Demand::Declined } else { Demand::Unknown };
            return Ok(None);
        };
        cx.watch.note(Technique::Bitboards);
        let (stop, states) = board.search(call, tiling)?;
        self.demand = if unmet.is_met_by(states) { Demand::Met } else { unmet };
        Ok(Some(stop))
    }

    /// `None` if a test can be an error.
    fn board(
        &mut self,
        call: &Call,
        spread: &Spread,
        grid: Ptr<Grid>,
        period: usize,
    ) -> Fallible<Option<Board>> {
        let shape = grid.grid().shape;
        let tiling = Tiling::new(grid.grid().shape);
        let passage = match &spread.passage {
            Passage::Entry(_) => {
                self.letters.take_grid(call.cx, grid);
                let is_open = call.probe_code(0)?;
                let plane = |phase| self.letters.plane(call, &is_open, period + phase).map(Some);
                let open: Option<Vec<_>> = (0..period).map(plane).collect();
                self.moves.take_if(|(own, _)| *own != shape);
                let all = || MoveGroup { from: None, shifts: tiling.shifts(&spread.offsets) };
                open.zip(Some(Arc::clone(
                    &self.moves.get_or_insert_with(|| (shape, [all()].into())).1,
                )))
            }
            Passage::Exits(exits) => {
                let is_known = self.exits.keep_current(call);
                self.moves.take_if(|_| !is_known);
                let planes =
                    self.exits.of_bits(call, spread, grid.grid(), exits, spread.offsets.len());
                let group = |(plane, offset): (&Plane, &Point)| MoveGroup {
                    from: Some(Arc::clone(plane)),
                    shifts: tiling.shifts(&[*offset]),
                };
                planes.map(|planes| {
                    let all = || (shape, planes.iter().zip(&spread.offsets).map(group).collect());
                    (vec![None; period], Arc::clone(&self.moves.get_or_insert_with(all).1))
                })
            }
        };
        let blocked = spread.blocked.iter().map(|whole| object_of(call, whole));
        let blocked: Option<Vec<_>> = blocked.collect::<Fallible<_>>()?;
        let Some(((open, moves), blocked)) = passage.zip(blocked) else { return Ok(None) };
        let Some((stop, goal)) = &spread.goal else {
            return Ok(Some(Board { open, blocked, moves, goals: None }));
        };
        let goals = match goal {
            Goal::Cells(_) => self.letters.plane(call, &*call.probe_code(1)?, 0),
            Goal::Formula(test) => self
                .goals
                .of_bits(call, spread, grid.grid(), test, 1)
                .map(|planes| Arc::clone(&planes[0])),
            Goal::Place(_) => {
                call.cx.probe(&*call.probe_code(1)?, shape.rank.into()).map(|place| {
                    let mut plane = vec![0; tiling.count()];
                    if shape.index(point_of(&place)).is_some() {
                        let (tile, bit) = tiling.locate(point_of(&place));
                        plane[tile] = bit;
                    }
                    Arc::new(plane)
                })
            }
        };
        Ok(goals.map(|goals| Board { open, blocked, moves, goals: Some((*stop, goals)) }))
    }
}

impl Board {
    /// The index of the stop, and the number of states.
    fn search(&self, call: &mut Call, tiling: Tiling) -> Result<(usize, usize), Interruption> {
        let cx = call.cx;
        let run = call.run;
        let mut wave = Wave::new(&self.open, tiling.count(), cx.settings.thresholds.fewest_sifted);
        let mut block = |position: &[Word]| {
            if tiling.shape.index(point_of(position)).is_some() {
                wave.block(tiling.locate(point_of(position)));
            }
        };
        for blocked in &self.blocked {
            match blocked.typed() {
                Typed::List(list) => list.items().for_each(&mut block),
                Typed::Table(mut set) => set.each(&cx.heap, &mut block),
                _ => unreachable!("positions are in a list or a set"),
            }
        }
        call.each_start(|position| {
            let (tile, bit) = tiling.locate(position);
            wave.start(tile, bit);
        })?;
        let mut collectors: Vec<Collector> =
            run.surveys.iter().map(|survey| Collector::new(cx, run, survey, false)).collect();
        let mut time = 0;
        let mut phase = 0;
        let mut states = 0;
        let mut cells = Vec::new();
        while !wave.is_over() {
            cx.set_integer(run.time, time);
            cx.watch.check()?;
            wave.take_frontier();
            if let Some((stop, goals)) = &self.goals
                && wave.frontier().any(|(tile, bits)| goals[tile] & bits != 0)
            {
                return Ok((*stop, states));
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
            time += 1;
            phase = if phase + 1 == self.open.len() { 0 } else { phase + 1 };
            let expanded = vectorised(
                #[inline(always)]
                || wave.advance(&self.moves, phase),
            );
            cx.count(0, expanded);
            states += expanded;
        }
        Ok((search::exhausted(run)?, states))
    }
}
