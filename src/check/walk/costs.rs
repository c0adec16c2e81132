//! Lowers `cost` and `score`, as actions and as values.

use super::context::Context;
use super::expressions::{lower_as, lower_expr};
use super::history::read_time;
use crate::check::faults::Checked;
use crate::check::runs::{
    Zone, add_cost, add_points, cost_so_far, finite, is_monotone, points_so_far,
};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Aim, Block, Ending, Expr, Type};
use crate::syntax::ast::{self, Operator, RunKind};

/// `cost n`, `cost += n` or `cost -= n`, and with no operator `cost = n`.
pub fn lower_cost<'a>(
    cx: &mut Context<'a>,
    operator: Option<Operator>,
    amount: &'a ast::Expr,
    span: Span,
) -> Checked<Block> {
    let is_sum = match cx.runs.kind() {
        Some(RunKind::Search) => false,
        Some(RunKind::Total | RunKind::Average) => true,
        Some(RunKind::Game) => {
            return cx.advise(
                Mistake::Misplaced,
                span,
                "a game has no costs",
                "`score n` gives points to the side that moves",
            );
        }
        _ => {
            return cx.advise(
                Mistake::Misplaced,
                span,
                "only a `search` has costs",
                "to add something up in a simulation, use a `tally`",
            );
        }
    };
    let is_cheapest = !is_sum && cx.runs.open().asking.aim != Some(Aim::Most);
    let (operator, amount) = match (operator, &*amount.kind) {
        (None, ast::ExprKind::Binary(sign @ (Operator::Add | Operator::Subtract), old, rest))
            if !is_cheapest && old.as_name() == Some("cost") =>
        {
            (Some(*sign), rest)
        }
        _ => (operator, amount),
    };
    let amount = match operator {
        Some(Operator::Add) => lower_expr(cx, amount)?,
        Some(Operator::Subtract) => lower_expr(cx, amount).and_then(|amount| {
            cx.build.operate(Operator::Subtract, Expr::int(0, span), amount, span)
        })?,
        None if is_cheapest => rise_in_cost(cx, amount)?,
        _ => {
            return cx.advise(
                Mistake::NotAssignable,
                span,
                "this cost can only be added to",
                "write `cost n`; a search for the cheapest path also has `cost = …`",
            );
        }
    };
    if is_sum {
        return add_points(&mut cx.build, cx.runs.open(), amount, span);
    }
    add_cost(&mut cx.build, cx.runs.open(), amount, operator.is_some(), span)
}

/// Dijkstra's method keeps only the cheapest way to a state, so that must be the best start.
fn rise_in_cost<'a>(cx: &mut Context<'a>, new: &'a ast::Expr) -> Checked<Expr> {
    let old = cost_so_far(&mut cx.build, cx.runs.open(), new.span)?;
    cx.runs.open().costs.is_readable = true;
    let value = lower_as(cx, new, &Type::Int, "a cost that is made from the cost so far");
    cx.runs.open().costs.is_readable = false;
    let value = value?;
    if !is_monotone(&value, &old) {
        let fault = "this might give less for a greater `cost`, so a cheaper way here could be \
                         the worse one";
        let help = "use `cost` under `+`, `min`, `max` and fixed factors, or in `if cost < limit then \
                        1 else 9`; the wait for a regular moment is `cost + (first - cost) % period`";
        return cx.advise(Mistake::Unanswerable, new.span, fault, help);
    }
    cx.build.operate(Operator::Subtract, value, old, new.span)
}

pub fn total_cost(cx: &mut Context, span: Span) -> Checked<Expr> {
    match cx.runs.zone() {
        Zone::Result(Some(Ending::Exhausted)) => cx.refuse(
            Mistake::Misplaced,
            span,
            "a search that is exhausted has no winning path, and so no cost",
        ),
        Zone::Rules if cx.runs.open().costs.is_readable => {
            cost_so_far(&mut cx.build, cx.runs.open(), span)
        }
        Zone::Result(_) if cx.runs.kind() == Some(ast::RunKind::Game) => cx.advise(
            Mistake::Misplaced,
            span,
            "a game has no costs",
            "`time` is the number of moves",
        ),
        Zone::Result(_)
            if cx.runs.open().costs.exist() && cx.runs.kind() != Some(ast::RunKind::Search) =>
        {
            Ok(points_so_far(&mut cx.build, cx.runs.open(), false, span))
        }
        Zone::Result(_) if cx.runs.open().costs.exist() => {
            let total = cx.runs.open().costs.total(&mut cx.build.slots);
            Ok(Expr::load(total, cx.build.slots[total].ty.clone(), span))
        }
        Zone::Result(_) => read_time(cx, span),
        _ => cx.advise(
            Mistake::Misplaced,
            span,
            "`cost` can be read only after a stop's `=>`, and in `cost = …`",
            "to make the new cost from the old one, write `cost = …`; to limit the cost, keep your own count in a `var`",
        ),
    }
}

pub fn lower_score<'a>(cx: &mut Context<'a>, points: &'a ast::Expr, span: Span) -> Checked<Block> {
    if cx.runs.sides().is_none() {
        let help = "a search has `cost`, and any run can have a `tally`";
        return cx.advise(Mistake::Misplaced, span, "only a `game` has a score", help);
    }
    let points = lower_as(cx, points, &Type::Int, "a score")?;
    let points = finite(&mut cx.build, points, "a score");
    let points = cx.runs.sides().expect("it is a game").signed(points, span);
    add_points(&mut cx.build, cx.runs.open(), points, span)
}
