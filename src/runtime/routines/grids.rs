//! Routines for grids, and for the rules that change a whole one.

use std::sync::{Arc, Mutex, PoisonError};

use smallvec::SmallVec;

use super::{Cx, exchange, unshared};
use crate::analysis::kernels::Stencil;
use crate::analysis::kernels::formula::Memo;
use crate::diagnostic::Fallible;
use crate::engine::{Technique, rewritten};
use crate::ir::{Expr, GridType, Op, Rewrite, Slot, Type};
use crate::library;
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::kernels;
use crate::runtime::objects::{Grid, word_of_cell};
use crate::runtime::ptr::{Nullable, Ptr, Words};
use crate::runtime::trail::{Edit, Trail};
use crate::value::{self, Point, Shape, Symmetry, Value, View, bits_where, ones};

pub(super) fn point(words: Words, rank: u8) -> Point {
    let mut point = [0; 3];
    // SAFETY: the code passes the address of a position.
    point[3 - usize::from(rank)..].copy_from_slice(unsafe { words.take(rank.into()) });
    point
}

pub(super) fn corners(words: Words, rank: u8) -> [Point; 2] {
    // SAFETY: the code passes the address of two positions.
    let high = unsafe { Words::new(words.word() + crate::runtime::ptr::bytes(rank.into())) };
    [words, high].map(|corner| point(corner, rank))
}

/// A `cells` rule, for a routine that looks into it.
pub struct CellsRule {
    pub grid: Slot,
    pub pos: Slot,
    pub cell: Expr,
    /// The slots whose values are in the scratch, with their types.
    pub operands: (Vec<Slot>, Vec<Type>),
    pub memo: Memo,
}

impl CellsRule {
    pub(super) fn values(&self, cx: &Context) -> Vec<(Slot, Value)> {
        self.operands.0.iter().copied().zip(super::operands(cx, &self.operands.1)).collect()
    }
}

/// Edits: replaces the grid, if there is a new one.
pub(super) fn renew(
    cx: &Context,
    trail: Nullable<Trail>,
    old: Ptr<Grid>,
    new: Fallible<Option<value::Grid>>,
) -> Word {
    cx.outcome(new.and_then(|new| {
        let Some(new) = new else { return Ok(old.word()) };
        let new = cx.new_grid(new)?;
        exchange(&cx.heap, trail, old.object(), new.object());
        Ok(new.word())
    }))
}

/// Edits. The index must be in the grid's window, and a character must fit its cells.
pub extern "C" fn set_cell(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    index: Word,
    cell: Word,
) -> Word {
    write_cell(&cx.heap, trail, grid, index as usize, cell).word()
}

#[inline(always)]
pub(super) fn write_cell(
    heap: &Heap,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    index: usize,
    cell: Word,
) -> Ptr<Grid> {
    let old = grid.get(index);
    if old == cell {
        return grid;
    }
    let mut grid = unshared(heap, trail, grid);
    if let Some(mut trail) = trail.get() {
        trail.record(heap, Edit::Cell { grid, index: index as Word, old }, &[]);
    }
    grid.set(index, cell);
    grid
}

/// Edits: `library::MOVED_PART`, with four corners and a symmetry.
pub extern "C" fn move_part(cx: Cx, trail: Nullable<Trail>, grid: Ptr<Grid>, words: Words) -> Word {
    // Most parts are tiny, and with a known rank their corners stay in registers.
    match grid.grid().shape.rank {
        2 => move_part_of_rank(cx, trail, grid, words, 2),
        _ => move_part_of_rank(cx, trail, grid, words, 3),
    }
}

#[inline(always)]
fn move_part_of_rank(
    cx: Cx,
    trail: Nullable<Trail>,
    mut grid: Ptr<Grid>,
    words: Words,
    rank: usize,
) -> Word {
    let [levels, rows, cols] = grid.size;
    let shape = Shape { size: [if rank == 2 { 1 } else { levels }, rows, cols], rank: rank as u8 };
    // SAFETY: the code passes the address of those words.
    let words = &*unsafe { words.take(4 * rank + 1) };
    let corner = |index: usize| match words[index * rank..][..rank] {
        [row, col] => [0, row, col],
        ref all => [all[0], all[1], all[2]],
    };
    let to = View::of(shape, corner(0), corner(1), Symmetry::default());
    let from = View::of(shape, corner(2), corner(3), Symmetry::of_code(words[4 * rank]));
    let (to, from) = match (to, from) {
        (Some(to), Some(from)) if (0..3).all(|axis| to.size[axis] == from.size[axis]) => (to, from),
        _ => {
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| Value::position(corner(index), shape.rank));
            let args = [&grid.borrowed_value(), &a, &b, &c, &d, &Value::Int(words[4 * rank])];
            return cx.outcome(Err(Op::Library(&library::MOVED_PART)
                .apply(&args)
                .expect_err("the parts do not fit")));
        }
    };
    if trail.get().is_none() && !grid.object().is_shared() {
        grid.move_part(&from, &to, &mut cx.moved_cells.borrow_mut());
        return grid.word();
    }
    let cells = from.cells(&grid.grid().cells);
    let mut next = 0;
    to.each_row(|first| {
        for index in first..first + to.size[2] as usize {
            grid = write_cell(&cx.heap, trail, grid, index, word_of_cell(&cells.get(next)));
            next += 1;
        }
    });
    grid.word()
}

/// Fails if the rectangle between two corners has too many positions for a list.
pub extern "C" fn admit_rectangle(cx: Cx, words: Words, rank: Word) -> Word {
    let [low, high] = corners(words, rank as u8);
    cx.outcome(library::shape_between(low, high, rank as u8).map(|_| 1))
}

/// Always fails.
pub extern "C" fn refuse_wide_cell(cx: Cx) -> Word {
    cx.outcome(Err(cx.ask_for_wide_cells()))
}

pub extern "C" fn copy(cx: Cx, grid: Ptr<Grid>) -> Word {
    grid.object().copy(&cx.heap).word()
}

/// Edits.
pub extern "C" fn apply_stencil(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    stencil: Ptr<Stencil>,
) -> Word {
    cx.watch.note(Technique::Stencil);
    let planes = &mut cx.planes.borrow_mut();
    let old = grid.grid();
    let new = match old.background {
        None if old.cells.len() <= Grid::SMALL => {
            let mut new = Grid::unwritten(&cx.heap, old.shape, &old.cells);
            // SAFETY: a stencil's cells are bytes, and only the new grid has these.
            planes.apply_into(&stencil, old, unsafe { new.cells_mut() });
            exchange(&cx.heap, trail, grid.object(), new.object());
            return new.word();
        }
        None => Ok(Some(planes.apply(&stencil, old))),
        Some(_) => {
            let margin = kernels::margin(old.shape, &stencil);
            let sparse = cx.settings.thresholds.sparse;
            kernels::apply_to_endless(old, margin, sparse, |own| {
                Some(planes.apply(&stencil, own).cells)
            })
        }
    };
    renew(&cx, trail, grid, new)
}

pub struct RewriteRule {
    pub rule: Rewrite,
    pub ty: GridType,
    /// The stencil for each direction that has been met, if it has one.
    pub stencils: Mutex<Vec<(Point, Option<Arc<Stencil>>)>>,
}

impl RewriteRule {
    fn stencil(&self, direction: Point) -> Option<Arc<Stencil>> {
        const MOST_DIRECTIONS: usize = 32;
        let mut known = self.stencils.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() < MOST_DIRECTIONS && known.iter().all(|(own, _)| *own != direction) {
            known.push((
                direction,
                Stencil::of_rewrite(self.ty, direction, &self.rule).ok().map(Arc::new),
            ));
        }
        known.iter().find(|(own, _)| *own == direction)?.1.clone()
    }
}

/// Edits: rewrites a pattern that cannot overlap itself, one match at a time.
fn rewrite_apart(
    cx: &Cx,
    trail: Nullable<Trail>,
    mut grid: Ptr<Grid>,
    direction: Point,
    rule: &Rewrite,
) -> Word {
    let shape = grid.grid().shape;
    let distance = shape.distance(direction);
    let along = |start: usize, steps: usize| start.wrapping_add_signed(distance * steps as isize);
    let cells = grid.grid().chars();
    let (apart, second) = rule.from.get(1).map_or((0, rule.from[0]), |cell| (distance, *cell));
    let skipped = apart.min(0).unsigned_abs();
    let tail = |from: usize| cells.get(from..).unwrap_or_default().chunks(64);
    let mut starts = SmallVec::<[u32; 64]>::new();
    for (first, (own, partners)) in
        (skipped..).step_by(64).zip(tail(skipped).zip(tail(apart.max(0) as usize)))
    {
        let both = bits_where(own, |cell| cell == rule.from[0] as u8)
            & bits_where(partners, |cell| cell == second as u8);
        ones(both).for_each(|bit| starts.push((first + bit) as u32));
    }
    starts.retain(|start| {
        let start = *start as usize;
        let is_there =
            |(steps, wanted): (usize, &char)| cells[along(start, steps)] == *wanted as u8;
        let end = Shape::step(shape.point(start), direction, rule.from.len() as i64 - 1);
        end.is_some_and(|end| shape.index(end).is_some())
            && rule.from.iter().enumerate().skip(2).all(is_there)
    });
    for start in starts {
        for (steps, cell) in rule.to.iter().enumerate() {
            grid = write_cell(&cx.heap, trail, grid, along(start as usize, steps), *cell as Word);
        }
    }
    grid.word()
}

/// Edits.
pub extern "C" fn rewrite(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    rule: Ptr<RewriteRule>,
    direction: Words,
) -> Word {
    let direction = point(direction, rule.ty.rank);
    let may_use_kernel = cx.settings.uses_kernels && !cx.settings.has_wide_cells;
    let new = match may_use_kernel.then(|| rule.stencil(direction)).flatten() {
        Some(_)
            if grid.grid().cells.len() < cx.settings.thresholds.fewest_stencilled
                && !rule.rule.wraps =>
        {
            return rewrite_apart(&cx, trail, grid, direction, &rule.rule);
        }
        Some(stencil) => {
            cx.watch.note(Technique::Stencil);
            Ok(Some(cx.planes.borrow_mut().apply(&stencil, grid.grid())))
        }
        None => rewritten(grid.grid(), direction, &rule.rule),
    };
    renew(&cx, trail, grid, new)
}

/// Edits: repeats a swap until nothing moves. The direction must be one of `orthogonal`.
pub extern "C" fn settle(
    cx: Cx,
    trail: Nullable<Trail>,
    grid: Ptr<Grid>,
    rule: Ptr<Rewrite>,
    direction: Words,
) -> Word {
    cx.watch.note(Technique::Settling);
    renew(&cx, trail, grid, Ok(Some(kernels::settled(grid.grid(), point(direction, 2), &rule))))
}
