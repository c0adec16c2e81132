//! Spells out moves, turns and walls as requirements and assignments.

use super::actions::allow_branching;
use super::agents::acting_agent;
use super::budget::linked;
use super::context::Context;
use super::expressions::{lower_as, lower_condition, lower_expr};
use super::inlining::inline;
use super::world::{cell_at, current_grid};
use crate::check::build::{on_grid, wrapped};
use crate::check::faults::{Checked, all};
use crate::check::lints::check_axis_order;
use crate::check::names::{Home, Scope, handle};
use crate::check::place::Place;
use crate::check::runs::stands_in_way;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Change, Edges, Expr, Label, Lets, Op, Reason, Type,
    Walls, after, lets_then,
};
use crate::syntax::ast::{self, Choice, Name, WallTest};

fn step(block: Block, span: Span) -> Block {
    vec![ActionKind::Labelled(Label::Step, block).at(span)]
}

fn edges(grid: &Option<Expr>) -> Edges {
    grid.as_ref().and_then(|grid| grid.ty.grid()).map_or(Edges::Endless, |grid| grid.edges)
}

/// Whether a position that is on the grid, and cheap to repeat, is a wall now.
fn wall_at<'a>(cx: &mut Context<'a>, position: &Expr) -> Checked<Expr> {
    let own =
        cx.runs.current.iter().flat_map(|run| &run.terrain.walls).map(|wall| (*wall, Home::Run));
    let walls: Vec<_> = cx.world.walls.iter().map(|wall| (*wall, Home::Top)).chain(own).collect();
    let test = |cx: &mut Context<'a>, (wall, home): &(&'a ast::Wall, Home)| {
        inline(cx, wall.subject.span, *home, position.span, |cx| {
            cx.names.scope.here = Some(position.clone());
            wall_test(cx, wall, position.clone().at(wall.subject.span))
        })
    };
    let tests =
        linked(cx, walls.len(), position.span, |cx| all(walls.iter().map(|wall| test(cx, wall))))?;
    Ok(tests.into_iter().rev().fold(Expr::bool(false, position.span), |rest, test| test.or(rest)))
}

fn wall_test<'a>(cx: &mut Context<'a>, wall: &'a ast::Wall, position: Expr) -> Checked<Expr> {
    let test = match wall.test {
        WallTest::When => {
            cx.evidence.has_computed_walls = true;
            lower_condition(cx, &wall.subject)
        }
        WallTest::At => check_axis_order(&mut cx.build.faults, &wall.subject)
            .and_then(|()| lower_expr(cx, &wall.subject))
            .and_then(|places| match places.ty.item().unwrap_or(places.ty.clone()) {
                Type::Agent(_) => stands_in_way(
                    &mut cx.build,
                    cx.runs.agents(),
                    cx.names.scope.agent.clone(),
                    places,
                    position,
                ),
                _ => cx.build.is_or_is_in(position, places),
            }),
        WallTest::Cell => match lower_expr(cx, &wall.subject)? {
            cells
                if cells.ty == Type::Bool
                    && cells.as_bool().and(cx.runs.listed_cells()).is_none() =>
            {
                cx.advise(
                    Mistake::WrongType,
                    cells.span,
                    "`wall` takes cells, but this is a condition",
                    "write `wall when …`",
                )
            }
            cells
                if cx.runs.listed_cells().is_none()
                    && cells.ty.mentions(&|part| {
                        part.rank().is_some() || matches!(part, Type::Agent(_))
                    }) =>
            {
                cx.advise(
                    Mistake::WrongType,
                    cells.span,
                    format!("`wall` takes what cells hold, but this is {}", cells.ty),
                    "write `wall at …`",
                )
            }
            cells => cell_at(cx, position).and_then(|cell| cx.build.is_or_is_in(cell, cells)),
        },
    };
    let guard = wall
        .guard
        .as_ref()
        .map_or(Ok(Expr::bool(true, wall.subject.span)), |guard| lower_condition(cx, guard));
    Ok(test?.and(guard?))
}

/// Whether the edges let an agent be there, and whether the walls do.
fn passability(cx: &mut Context, position: &Expr) -> Checked<(Expr, Expr)> {
    let grid = current_grid(cx, position.span);
    let yes = Expr::bool(true, position.span);
    let inside = grid.as_ref().map_or(yes.clone(), |grid| on_grid(grid, position));
    let clear = wall_at(cx, position)?.not();
    Ok(if edges(&grid) == Edges::Open {
        (yes.clone(), if clear.as_bool() == Some(true) { yes } else { inside.not().or(clear) })
    } else {
        (inside, clear)
    })
}

pub fn lower_free(cx: &mut Context, position: Expr) -> Checked<Expr> {
    let grid = current_grid(cx, position.span);
    let rank =
        grid.as_ref().and_then(|grid| grid.ty.grid()).map(|grid| grid.rank).or(position.ty.rank());
    let position =
        cx.build.coerce(position, &Type::position(rank.unwrap_or(2)), "what `free` tests")?;
    let mut lets = Lets::new();
    let position = cx.build.slots.share_briefly(
        grid.map_or(position.clone(), |grid| wrapped(&grid, position)),
        "",
        &mut lets,
    );
    let (inside, clear) = passability(cx, &position)?;
    Ok(after(lets, inside.and(clear)))
}

/// Lowers `act` for the value, or with `any` for each of its items as a branch.
fn with_choice<'a>(
    cx: &mut Context<'a>,
    choice: &'a Choice,
    span: Span,
    act: impl FnOnce(&mut Context<'a>, Expr) -> Checked<Block>,
) -> Checked<Block> {
    let value = lower_expr(cx, &choice.value);
    let Some(any) = choice.any else { return act(cx, value?) };
    let allowed = allow_branching(cx, "`any`", any);
    let (source, ty) = cx.build.source(value?)?;
    let slot = cx.build.slots.add("", &ty);
    let body = act(cx, Expr::load(slot, ty, source.span))?;
    allowed.map(|()| vec![ActionKind::Choose(slot, source, body).at(span)])
}

pub fn move_statement<'a>(
    cx: &mut Context<'a>,
    direction: &'a Choice,
    span: Span,
) -> Checked<Block> {
    with_choice(cx, direction, span, |cx, direction| move_by(cx, direction, span))
}

pub fn lower_follow<'a>(
    cx: &mut Context<'a>,
    character: &'a ast::Expr,
    span: Span,
) -> Checked<Block> {
    let character = lower_as(cx, character, &Type::Char, "what is followed")?;
    let direction = cx.build.library("dir", vec![character], span)?;
    move_by(cx, direction, span)
}

fn heading_place(cx: &mut Context, what: &str, span: Span) -> Checked<Place> {
    let agent = acting_agent(cx, what, span)?;
    cx.field_place(&agent, &Name { text: "heading".to_owned(), span })
}

pub fn lower_forward(cx: &mut Context, span: Span) -> Checked<Block> {
    let heading = heading_place(cx, "`forward`", span)?;
    move_by(cx, heading.read(span), span)
}

fn move_by(cx: &mut Context, direction: Expr, span: Span) -> Checked<Block> {
    cx.evidence.has_moves = true;
    let agent = acting_agent(cx, "a move", span)?;
    let place = cx.position_of(&agent)?;
    let grid = current_grid(cx, span);
    let mut lets = Lets::new();
    let direction = cx.build.coerce(direction, &place.ty, "a move's direction")?;
    let route = cx.runs.open().history.route_of(&agent);
    let direction =
        if route.is_some() { cx.build.slots.share(direction, "", &mut lets) } else { direction };
    let ahead = Expr::op(
        Op::Arithmetic(Arithmetic::Add),
        vec![place.read(span), direction.clone()],
        place.ty.clone(),
        span,
    );
    let target = cx.build.slots.add("", &place.ty);
    lets.push((target, grid.as_ref().map_or(ahead.clone(), |grid| wrapped(grid, ahead))));
    let there = Expr::load(target, place.ty.clone(), span);
    let (inside, clear) = passability(cx, &there)?;

    let leaving = grid
        .as_ref()
        .filter(|_| edges(&grid) == Edges::Open)
        .and_then(|grid| Action::require(on_grid(grid, &place.read(span)), Reason::Outside, span));
    let tests = Action::require(inside, Reason::Edge(target), span)
        .into_iter()
        .chain(Action::require(clear, Reason::Wall(target), span));
    let record = route.map(|route| ActionKind::Change(route, Change::Insert, direction).at(span));
    let rest = tests.chain([place.write(there, span)]).chain(record).collect();
    Ok(step(leaving.into_iter().chain(lets_then(lets, rest)).collect(), span))
}

pub fn lower_wait(cx: &mut Context, span: Span) -> Checked<Block> {
    // With no agent there is no wall to test.
    let Some(agent) = cx.names.scope.agent.clone() else { return Ok(Vec::new()) };
    let place = cx.position_of(&agent)?;
    let target = cx.build.slots.add("", &place.ty);
    let (_, clear) = passability(cx, &Expr::load(target, place.ty.clone(), span))?;
    let test = Action::require(clear, Reason::Wall(target), span);
    Ok(step(
        test.map_or(Vec::new(), |test| lets_then(vec![(target, place.read(span))], vec![test])),
        span,
    ))
}

pub fn lower_turn<'a>(cx: &mut Context<'a>, turn: &'a Choice, span: Span) -> Checked<Block> {
    with_choice(cx, turn, span, |cx, turn| {
        let turn = cx.build.coerce(turn, &Type::Turn, "what `turn` takes");
        let heading = heading_place(cx, "`turn`", span)?;
        let turned =
            Expr::op(Op::Rotate, vec![heading.read(span), turn?], heading.ty.clone(), span);
        Ok(step(vec![heading.write(turned, span)], span))
    })
}

/// The walls as the first agent meets them. `None` where that has no single meaning.
pub fn walls_to_draw(cx: &mut Context) -> Option<Walls> {
    let span = Span::default();
    let ty = match current_grid(cx, span) {
        Some(grid) => Type::position(grid.ty.grid()?.rank),
        None => {
            cx.runs
                .open()
                .agents
                .first()?
                .fields
                .iter()
                .find(|(name, _)| *name == "pos")?
                .1
                .clone()?
                .ty
        }
    };
    let pos = cx.build.slots.add("pos", &ty);
    let is_single = cx.runs.open().agents.first().is_some_and(|agent| agent.ir.group.is_none());
    let scope = Scope { agent: is_single.then(|| handle(0, span)), ..Scope::default() };
    let blocked =
        cx.quietly(|cx| cx.within_scope(scope, |cx| wall_at(cx, &Expr::load(pos, ty, span))));
    Some(Walls { pos, blocked: blocked.ok()? })
}
