//! Lowers a run's stops.

use super::context::Context;
use super::expressions::{lower_as, lower_condition, lower_expr};
use crate::check::faults::{Checked, all};
use crate::check::lints::{check_can_fire, never_fires};
use crate::check::runs::{Zone, add_estimate, pose};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Block, Ending, Expr, Stop, Trigger, Type, Winner};
use crate::syntax::ast::{self, StatementKind};

pub fn lower_stops<'a>(cx: &mut Context<'a>, run: &'a ast::Run) -> Checked<Vec<Stop>> {
    let written = run.body.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Stop(stop @ ast::Stop { trigger: Some(trigger), .. }) => {
            Some((trigger, stop, statement.span))
        }
        _ => None,
    });
    all(written.map(|(trigger, stop, span)| lower_stop(cx, run, trigger, stop, span)))
}

fn lower_stop<'a>(
    cx: &mut Context<'a>,
    run: &ast::Run,
    trigger: &'a ast::Trigger,
    stop: &'a ast::Stop,
    span: Span,
) -> Checked<Stop> {
    cx.runs.open().zone = Zone::Rules;
    let trigger_ir = match trigger {
        ast::Trigger::When(condition) => lower_condition(cx, condition).and_then(|condition| {
            let edges = cx.runs.open().terrain.edges;
            check_can_fire(&mut cx.build.faults, &cx.evidence, edges, &condition)?;
            Ok(Trigger::When(condition))
        }),
        ast::Trigger::At(_) if run.kind == ast::RunKind::Search => cx.advise(
            Mistake::Misplaced,
            span,
            "a search has no `stop at`",
            "bound it with `search within N`, or write `stop when time == N`",
        ),
        _ if let Some(obstacle) = cx.runs.open().asking.obstacle_to(run, trigger) => {
            never_fires(&mut cx.build.faults, span, obstacle)
        }
        ast::Trigger::At(tick) => {
            lower_as(cx, tick, &Type::Int, "the tick to stop at").map(Trigger::At)
        }
        ast::Trigger::On(Ending::Exhausted) if !run.searches() && run.within.is_none() => {
            never_fires(
                &mut cx.build.faults,
                span,
                "without `within`, a simulation ends on `cycle`, `stable` or `stuck`",
            )
        }
        ast::Trigger::On(ending) => Ok(Trigger::On(*ending)),
    };
    cx.runs.open().zone =
        Zone::Result(if let ast::Trigger::On(ending) = trigger { Some(*ending) } else { None });
    let result = lower_result(cx, &stop.result)?;
    let winner = lower_winner(cx, stop)?;
    Ok(Stop { trigger: trigger_ir?, winner, reads: Default::default(), result, span })
}

/// `stop => value` among the actions.
pub fn stop_action<'a>(cx: &mut Context<'a>, stop: &'a ast::Stop, span: Span) -> Checked<Block> {
    let end_of_locals = cx.build.slots.upcoming();
    cx.runs.open().zone = Zone::Result(None);
    let result = lower_result(cx, &stop.result);
    cx.runs.open().zone = Zone::Rules;
    let mut result = result?;
    let winner = lower_winner(cx, stop);
    let run = cx.runs.open();
    let mut block = run.carry_locals(&mut cx.build.slots, &mut result, end_of_locals, span);
    block.push(run.add_action_stop(&mut cx.build.slots, result, winner, span)?);
    Ok(block)
}

fn lower_result<'a>(cx: &mut Context<'a>, result: &'a ast::Expr) -> Checked<Expr> {
    let is_summed = matches!(cx.runs.open().kind, ast::RunKind::Total | ast::RunKind::Average);
    if is_summed && let ast::ExprKind::Text(parts) = &*result.kind {
        for part in parts {
            if let ast::TextPart::Insertion(value, _) = part
                && matches!(*value.kind, ast::ExprKind::Int(_) | ast::ExprKind::Real(_))
            {
                cx.runs.open().asking.inserted_literals.push(value.span);
            }
        }
    }
    let outer = std::mem::replace(&mut cx.build.keeps_insertions, is_summed);
    let result = lower_expr(cx, result);
    cx.build.keeps_insertions = outer;
    let result = result?;
    if result.ty.mentions(&|part| matches!(part, Type::Agent(_))) {
        return cx.advise(
            Mistake::WrongType,
            result.span,
            "an agent cannot leave its run",
            "give its `.pos`",
        );
    }
    Ok(result)
}

fn lower_winner(cx: &mut Context, stop: &ast::Stop) -> Checked<Winner> {
    match (&stop.winner, cx.runs.sides()) {
        (None, _) => Ok(Winner::Nobody),
        (Some(written), Some(sides)) => sides.winner(&mut cx.build.faults, written),
        (Some(written), None) => {
            cx.refuse(Mistake::Misplaced, written.span, "only a `game` has a winner")
        }
    }
}

/// Puts the stops among the actions before the others, and gives all of their values one type.
pub fn finish_stops(
    cx: &mut Context,
    run: &ast::Run,
    tick: &mut Block,
    others: Vec<Stop>,
) -> Checked<Vec<Stop>> {
    let mut stops = [std::mem::take(&mut cx.runs.open().action_stops), others].concat();
    if stops.is_empty() {
        return cx.advise(
            Mistake::Missing,
            run.keyword,
            "this run has no `stop`, so it has no value",
            "add one, such as `stop when … => time`",
        );
    }
    pose(&mut cx.build, cx.runs.open(), run.keyword, tick, &mut stops)?;
    if let Some(estimate) = cx.runs.open().asking.estimate {
        let value = lower_expr(cx, estimate)?;
        add_estimate(&mut cx.build, cx.runs.open(), value, &stops, cx.extras.ignores_estimates)?;
    }
    let results = stops.iter().map(|stop| stop.result.clone());
    let results = match run.name {
        None => results.map(|result| cx.build.printed(result)).collect(),
        Some(_) => cx.build.reconcile(results.collect(), true, "the value of every stop")?,
    };
    stops.iter_mut().zip(results).for_each(|(stop, result)| stop.result = result);
    Ok(stops)
}
