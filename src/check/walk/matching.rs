//! Lowers `match`, as a value and as a statement.

use super::actions::alone;
use super::budget::linked;
use super::context::Context;
use super::expressions::{as_sides, lower_condition, lower_expr};
use crate::check::faults::{Checked, all};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Action, ActionKind, Block, Expr, Lets, Type, lets_then};
use crate::syntax::ast::{self, Arm, ExprKind, Operator, Statement};

/// The value of the first arm that matches, or `otherwise`, or an error.
pub fn value_arms<'a>(
    cx: &mut Context<'a>,
    subject: &Expr,
    arms: &'a [Arm<ast::Expr>],
    otherwise: Option<Expr>,
    span: Span,
) -> Checked<Expr> {
    let (tests, values) = linked(cx, arms.len(), span, |cx| {
        let tests = all(arms.iter().map(|arm| arm_test(cx, subject, arm)));
        Ok((tests, all(arms.iter().map(|arm| lower_expr(cx, &arm.body)))?))
    })?;
    let values = match &otherwise {
        Some(cell) => {
            all(values.into_iter().map(|value| cx.build.coerce(value, &cell.ty, "a cell")))?
        }
        None => cx.build.reconcile(values, true, "every arm")?,
    };
    let ty = values.first().map_or(Type::Int, |first| first.ty.clone());
    let last = otherwise.unwrap_or_else(|| no_arm(subject, ty, span));
    Ok(tests?
        .into_iter()
        .zip(values)
        .rev()
        .fold(last, |rest, (test, value)| Expr::choice(test, value, rest)))
}

pub fn match_statement<'a>(
    cx: &mut Context<'a>,
    subject: &'a ast::Expr,
    arms: &'a [Arm<Statement>],
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    let heading = span.to(subject.span);
    let subject = lower_expr(cx, subject)
        .map(|subject| cx.build.slots.share_briefly(subject, "", &mut lets))?;
    let (tests, bodies) = linked(cx, arms.len(), heading, |cx| {
        let tests = all(arms.iter().map(|arm| arm_test(cx, &subject, arm)));
        Ok((tests, all(arms.iter().map(|arm| alone(cx, &arm.body)))))
    })?;
    let unmatched = vec![
        ActionKind::Let(cx.build.slots.add("", &Type::Int), no_arm(&subject, Type::Int, heading))
            .at(heading),
    ];
    let arms = tests?.into_iter().zip(bodies?).zip(arms).rev();
    Ok(lets_then(
        lets,
        arms.fold(unmatched, |rest, ((test, body), arm)| {
            Action::branch(test, body, rest, arm.pattern.span)
        }),
    ))
}

fn arm_test<'a, Body>(cx: &mut Context<'a>, subject: &Expr, arm: &'a Arm<Body>) -> Checked<Expr> {
    let matches = pattern_test(cx, subject, &arm.pattern);
    let guard = arm
        .guard
        .as_ref()
        .map_or(Ok(Expr::bool(true, subject.span)), |guard| lower_condition(cx, guard));
    Ok(matches?.and(guard?))
}

fn pattern_test<'a>(cx: &mut Context<'a>, subject: &Expr, pattern: &'a ast::Expr) -> Checked<Expr> {
    let anything = Expr::bool(true, pattern.span);
    match &*pattern.kind {
        ExprKind::Name(name) if name.text == "_" => Ok(anything),
        ExprKind::Binary(Operator::Union, left, right) => {
            Ok(pattern_test(cx, subject, left)?.or(pattern_test(cx, subject, right)?))
        }
        ExprKind::Tuple(parts) if parts.len() == subject.ty.fields().len() => {
            let tests = all(parts
                .iter()
                .enumerate()
                .map(|(index, part)| pattern_test(cx, &subject.clone().field(index), part)))?;
            Ok(tests.into_iter().rev().fold(anything, |rest, test| test.and(rest)))
        }
        _ => {
            let wanted = lower_expr(cx, pattern)?;
            if wanted.ty == Type::Bool && matches!(subject.ty, Type::Int | Type::Char) {
                let message = format!("this is a condition, but the arm must match {}", subject.ty);
                return cx.advise(
                    Mistake::WrongType,
                    pattern.span,
                    message,
                    "put `_ if` before it",
                );
            }
            let (subject, wanted) = match subject.ty {
                Type::Text => as_sides(cx, subject.clone(), wanted)?,
                _ => (subject.clone(), wanted),
            };
            cx.build.is_or_is_in(subject, wanted)
        }
    }
}

fn no_arm(subject: &Expr, ty: Type, span: Span) -> Expr {
    Expr::fail(
        vec![Expr::text("no arm matches ", span), subject.clone()],
        "add an arm for it, or a last arm `_ => …`",
        ty,
        span,
    )
}
