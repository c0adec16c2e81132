//! Lowers `grid[p..q]`: the rectangle between two corners, read, filled or pasted over.

use super::assign::update_target;
use super::context::Context;
use super::expressions::range_ends;
use super::targets::{Target, part_at};
use crate::check::build::shape_of;
use crate::check::faults::Checked;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    ActionKind, Arithmetic, Block, Comparison, Edges, Expr, GridType, Lets, Op, Type, lets_then,
};
use crate::library::{MISFIT_HELP, MISFIT_WORDS, MOVED_PART, PART};
use crate::syntax::ast::{self, ExprKind, Operator};

/// Whether the key is `p..q`, and the collection a grid.
pub fn is_rectangle(collection: &Expr, key: &ast::Expr) -> bool {
    collection.ty.cell().is_some() && matches!(*key.kind, ExprKind::Binary(Operator::Range, ..))
}

fn type_of(grid: &Expr) -> GridType {
    shape_of(grid).ty.grid().expect("it is a grid")
}

/// The grid with a part of itself pasted between the corners, if the value is such a part, perhaps
/// turned. That needs no grid for the part.
fn moved_part(grid: &Expr, corners: [&Expr; 2], value: &Expr) -> Option<Expr> {
    let span = value.span;
    let (value, symmetry) = value.without_turns();
    let [source, low, high, _] = value.as_op(Op::Library(&PART))? else { return None };
    let has_edges = matches!(grid.ty.grid()?.edges, Edges::Wall | Edges::Open);
    let args = [grid, corners[0], corners[1], low, high, &Expr::int(symmetry.code(), span)]
        .map(Expr::clone);
    (has_edges && source == grid)
        .then(|| Expr::op(Op::Library(&MOVED_PART), args.into(), grid.ty.clone(), span))
}

fn lower_corners<'a>(
    cx: &mut Context<'a>,
    grid: &Expr,
    range: &'a ast::Expr,
) -> Checked<(Expr, Expr)> {
    range_ends(cx, range, &Type::position(type_of(grid).rank))
}

pub fn lower_rectangle<'a>(
    cx: &mut Context<'a>,
    grid: Expr,
    range: &'a ast::Expr,
    span: Span,
) -> Checked<Expr> {
    let (low, high) = lower_corners(cx, &grid, range)?;
    let part = |grid: Expr| {
        let ty = type_of(&grid);
        let args = vec![grid, low, high, Expr::bool(ty.edges == Edges::Wrap, span)];
        Expr::op(Op::Library(&PART), args, Type::Grid(GridType { edges: Edges::Wall, ..ty }), span)
    };
    if grid.ty.grid().is_some() {
        Ok(part(grid))
    } else {
        cx.build.rearranged(grid, |_, indexes| Ok(part(indexes)))
    }
}

/// Gives every cell of the rectangle the value, or its own cell of a grid of the same size.
pub fn assign_rectangle<'a>(
    cx: &mut Context<'a>,
    target: Target,
    range: &'a ast::Expr,
    operator: Option<Operator>,
    value: Expr,
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    let (low, high) = lower_corners(cx, &target.old, range)?;
    if operator.is_none()
        && let Some(moved) = moved_part(&target.old, [&low, &high], &value)
    {
        return update_target(cx, target, None, moved, span);
    }
    let [low, high] = [low, high].map(|part| cx.build.slots.share(part, "", &mut lets));
    let depth = |ty: &Type| std::iter::successors(ty.cell(), Type::cell).count();
    let is_pasted = depth(&value.ty) >= depth(&target.old.ty);
    if is_pasted && type_of(&value).rank != type_of(&target.old).rank {
        let message = "a flat grid and a 3-D grid cannot be pasted over each other";
        return cx.advise(
            Mistake::WrongType,
            value.span,
            message,
            "copy the cells in a `for` loop",
        );
    }
    let is_apart = is_pasted && value.reads().is_disjoint(&target.old.reads());
    let in_place = is_apart.then(|| cx.build.part_in_place(&value, &mut lets)).flatten();
    let value = match &in_place {
        Some([whole, ..]) => whole.clone(),
        None => cx.build.slots.share(value, "", &mut lets),
    };
    let ty = low.ty.clone();
    let slot = cx.build.slots.add("", &low.ty);
    let pos = cx.build.slots.load(slot, span);
    let mut cell = value.clone();
    if is_pasted {
        let offset = pos.clone().apply(Arithmetic::Subtract, low.clone());
        let (source, given) = match in_place {
            Some([_, first, last]) => (
                offset.apply(Arithmetic::Add, first.clone()),
                last.apply(Arithmetic::Subtract, first).plus(1),
            ),
            None => (offset, Expr::op(Op::Size, vec![shape_of(&value)], ty.clone(), span)),
        };
        cell = cx.build.element(Op::Index, value.clone(), source, None, span)?;
        let wanted = high.clone().apply(Arithmetic::Subtract, low.clone()).plus(1);
        let [first, second] = MISFIT_WORDS.map(|words| Expr::text(words, span));
        let message = vec![first, given.clone(), second, wanted.clone()];
        let misfit = Expr::fail(message, MISFIT_HELP, Type::Int, span);
        let checked =
            Expr::choice(given.compare(Comparison::Equal, wanted), Expr::int(0, span), misfit);
        lets.push((cx.build.slots.add("", &Type::Int), checked));
    }
    let mut inner = Lets::new();
    let target = part_at(cx, target, pos, None, span, &mut inner)?;
    let body = lets_then(inner, update_target(cx, target, operator, cell, span)?);
    let positions = Expr::op(Op::Rectangle, vec![low, high], ty.list(), span);
    Ok(lets_then(lets, vec![ActionKind::For(slot, positions, body).at(span)]))
}
