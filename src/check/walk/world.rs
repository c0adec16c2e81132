//! What `grid` and `pos` mean: in a run, in a generator, and at the top level.

use super::agents::acting_agent;
use super::context::Context;
use crate::check::build::listed_grid;
use crate::check::faults::{Checked, Reported};
use crate::check::place::{Place, Role};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{ActionKind, Block, Expr, Op, Type};
use crate::syntax::ast;

/// What the top level says of the map.
#[derive(Default)]
pub struct World<'a> {
    pub input_grid: Option<Expr>,
    /// The top level's own copy of it, if the top level changes it.
    pub changed_grid: Option<Place>,
    pub edges: Option<&'a ast::Edges>,
    pub walls: Vec<&'a ast::Wall>,
    /// With a mistake in `input`, a missing grid is no news.
    pub input_is_broken: bool,
}

pub fn current_grid(cx: &Context, span: Span) -> Option<Expr> {
    match &cx.runs.current {
        Some(run) => run.terrain.grid.as_ref().map(|place| place.read(span)),
        None => match &cx.names.scope.generator {
            Some(generator) => generator.grid.as_ref().map(|place| place.read(span)),
            None => outer_grid(cx, span),
        },
    }
}

/// The grid outside any run or generator.
pub fn outer_grid(cx: &Context, span: Span) -> Option<Expr> {
    let changed = cx.world.changed_grid.as_ref().filter(|_| !cx.names.top.is_hidden);
    changed.map(|place| place.read(span)).or(cx.world.input_grid.clone().map(|grid| grid.at(span)))
}

/// How many coordinates a position has here.
pub fn current_rank(cx: &Context, span: Span) -> u8 {
    current_grid(cx, span).and_then(|grid| grid.ty.grid()).map_or(2, |grid| grid.rank)
}

pub fn required_grid(cx: &mut Context, span: Span) -> Checked<Expr> {
    match current_grid(cx, span) {
        Some(grid) => Ok(grid),
        None if cx.world.input_is_broken => Err(Reported),
        None => cx.advise(
            Mistake::Missing,
            span,
            "this needs a grid, and there is none here",
            "read one in `input`, or give the run one: `search on blank(8, 8) { … }`",
        ),
    }
}

/// What `grid` means. Of a run on a listed grid, `grid` gives only the indexes.
pub fn grid_value(cx: &mut Context, span: Span) -> Checked<Expr> {
    let grid = required_grid(cx, span)?;
    let cells = cx.runs.listed_cells();
    Ok(cells.map_or(grid.clone(), |cells| listed_grid(grid, cells.read(span))))
}

/// The grid of the run or the generator, to be written.
pub fn grid_place(cx: &mut Context, span: Span) -> Checked<Place> {
    let generated = cx.names.scope.generator.as_ref().map(|generator| generator.grid.clone());
    match cx.runs.current.as_ref().map(|run| run.terrain.grid.clone()).or(generated) {
        Some(Some(place)) => Ok(place),
        Some(None) => required_grid(cx, span).and(Err(Reported)),
        None => {
            cx.learnt.learn_grid_change(cx.calls.sites().next().unwrap_or(span));
            cx.world
                .changed_grid
                .clone()
                .map_or_else(|| required_grid(cx, span).and(Err(Reported)), Ok)
        }
    }
}

/// Gives the top level a grid of its own, if it changes one.
pub fn copy_input_grid(cx: &mut Context) -> Block {
    let Some(grid) = cx.world.input_grid.clone().filter(|_| cx.known.first_grid_change.is_some())
    else {
        return Block::new();
    };
    let place = cx.build.slots.new_place("grid", &grid.ty, Role::Plain);
    let slot = cx.world.changed_grid.insert(place).slot;
    let span = grid.span;
    vec![ActionKind::Let(slot, grid).at(span)]
}

pub fn current_position(cx: &mut Context, span: Span) -> Checked<Expr> {
    match cx.names.scope.here.clone() {
        Some(here) => Ok(here.at(span)),
        None => acting_agent(cx, "this", span)
            .and_then(|agent| cx.position_of(&agent))
            .map(|place| place.read(span)),
    }
}

/// The current grid's cell at a position that needs no wrapping.
pub fn cell_at(cx: &mut Context, pos: Expr) -> Checked<Expr> {
    let grid = required_grid(cx, pos.span)?;
    let span = pos.span;
    let ty = grid.ty.grid().map_or(Type::Char, |grid| grid.cell());
    let cell = Expr::op(Op::Index, vec![grid, pos], ty, span);
    Ok(match cx.runs.listed_cells() {
        Some(cells) => cells.read(span).item(cell),
        None => cell,
    })
}
