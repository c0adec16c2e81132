//! Lowers `cells` and `rewrite`, which change a whole grid.

use super::context::Context;
use super::expressions::{lower_as, lower_expr};
use super::matching::value_arms;
use super::world::{cell_at, grid_place};
use crate::check::faults::Checked;
use crate::check::names::Scope;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Action, ActionKind, Block, Clause, Edges, Expr, Rewrite, Type};
use crate::syntax::ast::{self, Arm};
use crate::value::Value;

pub fn lower_cells<'a>(
    cx: &mut Context<'a>,
    arms: &'a [Arm<ast::Expr>],
    span: Span,
) -> Checked<Block> {
    let grid = grid_place(cx, span)?;
    let ty = Type::position(grid.ty.grid().map_or(2, |grid| grid.rank));
    let pos = cx.build.slots.add("pos", &ty);
    let here = Expr::load(pos, ty, span);
    let old = cell_at(cx, here.clone())?;
    let scope = Scope { here: Some(here), ..cx.names.scope.clone() };
    let cell = cx.within_scope(scope, |cx| value_arms(cx, &old, arms, Some(old.clone()), span))?;
    if let Some(cells) = cx.runs.listed_cells() {
        let positions = cx.build.library("positions", vec![grid.read(span)], span)?;
        return Ok(vec![Action::assign(
            cells.slot,
            Expr::list_of(cell, vec![Clause::For(pos, positions)]),
            span,
        )]);
    }
    Ok(vec![ActionKind::Cells { grid: grid.slot, pos, cell }.at(span)])
}

pub fn lower_rewrite<'a>(
    cx: &mut Context<'a>,
    direction: &'a ast::Expr,
    from: &'a ast::Expr,
    to: &'a ast::Expr,
    span: Span,
) -> Checked<Block> {
    let grid = grid_place(cx, span)?;
    let Some(ty) = grid.ty.grid().filter(|grid| !grid.of_numbers) else {
        return cx.refuse(Mistake::WrongType, span, "`rewrite` needs a grid of characters");
    };
    let direction = lower_as(cx, direction, &Type::position(ty.rank), "the direction");
    let mut pattern = |text: &'a ast::Expr| match lower_expr(cx, text)?.as_constant() {
        Some(Value::Text(cells)) if !cells.is_empty() => Ok(cells.characters().collect()),
        _ => cx.advise(
            Mistake::NotConstant,
            text.span,
            "a pattern is constant text of one or more characters",
            "write a `rewrite` for each pattern, or use `cells`",
        ),
    };
    let rewrite =
        Rewrite { from: pattern(from)?, to: pattern(to)?, wraps: ty.edges == Edges::Wrap };
    if rewrite.from.len() != rewrite.to.len() {
        return cx.refuse(
            Mistake::BadValue,
            to.span,
            format!(
                "the replacement must be as long as the pattern, which has {} cells",
                rewrite.from.len()
            ),
        );
    }
    Ok(vec![ActionKind::Rewrite(grid.slot, direction?, rewrite).at(span)])
}
