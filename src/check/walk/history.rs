//! Lowers what reads a run's past: the clock, `was`, the cycle, and the paths that it took.

use super::context::Context;
use super::costs::total_cost;
use super::expressions::lower_expr;
use super::targets::whole_place;
use super::world::required_grid;
use crate::check::build::listed_grid;
use crate::check::faults::Checked;
use crate::check::place::Place;
use crate::check::runs::{Zone, path_tally};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Ending, Expr, Lets, SurveyKind, Type, after};
use crate::library::Form;
use crate::syntax::ast::{self, Name};

pub fn read_time(cx: &mut Context, span: Span) -> Checked<Expr> {
    match (&cx.runs.current, cx.runs.zone()) {
        (None, _) => cx.advise(
            Mistake::Misplaced,
            span,
            "`time` has a value only inside a run",
            "give it back with `stop … => time`",
        ),
        (_, Zone::Start) => Ok(Expr::int(0, span)),
        (Some(run), _) => Ok(Expr::load(run.time, Type::Int, span)),
    }
}

/// The place's value at the start of the tick.
pub fn previous(cx: &mut Context, place: &Place, span: Span) -> Checked<Expr> {
    let Some(run) = cx.runs.current.as_mut().filter(|run| run.state.has_variable(place.slot))
    else {
        return cx.refuse(
            Mistake::WrongType,
            span,
            "`was` takes a run's `var`, an agent's field or `grid`",
        );
    };
    let copy = match run.zone {
        Zone::Start => place.slot,
        _ => run.history.copy_of(&mut cx.build.slots, place.slot),
    };
    let group = place.member.as_ref().and_then(|member| run.agents.scope_of(member));
    let grows = group.is_some_and(|group| group.acting.is_some());
    Ok(if grows { place.read_or_present(copy, span) } else { place.read_from(copy, span) })
}

/// `cycle.start`, `best.count` and their kin.
pub fn about_run<'a>(
    cx: &mut Context<'a>,
    word: &str,
    name: &Name,
    args: &'a [ast::Expr],
    span: Span,
) -> Checked<Expr> {
    let zone = cx.runs.zone();
    let searches = cx.runs.searches();
    match (word, name.text.as_str(), args) {
        ("cycle", ..) if zone != Zone::Result(Some(Ending::Cycle)) => {
            cx.refuse(Mistake::Misplaced, span, "`cycle` is known only after `stop on cycle =>`")
        }
        ("cycle", "start", _) => Ok(Expr::load(cx.runs.open().cycle_start, Type::Int, span)),
        ("cycle", "length", _) => Ok(Expr::load(cx.runs.open().cycle_length, Type::Int, span)),
        ("cycle", ..) => {
            cx.refuse(Mistake::UnknownName, name.span, "a cycle has a `start` and a `length`")
        }
        _ if !searches || zone != Zone::Result(None) => cx.refuse(
            Mistake::Misplaced,
            span,
            "`best` is known only in a search, after `stop when … =>`",
        ),
        _ if cx.runs.open().costs.exist() && total_cost(cx, span)?.ty == Type::Real => cx.advise(
            Mistake::WrongType,
            span,
            "`best` needs whole costs, because rounding would decide which paths tie",
            "scale the costs to integers",
        ),
        (_, "count", []) => Ok(survey(cx, SurveyKind::BestCount, 0, Type::Int, span)),
        (_, "visited" | "ends", [agent]) => {
            let (agent, position) = subject_of_history(cx, agent)?;
            Ok(survey(
                cx,
                if name.text == "ends" { SurveyKind::BestEnds } else { SurveyKind::BestVisited },
                agent,
                position.set(),
                span,
            ))
        }
        _ => cx.refuse(
            Mistake::UnknownName,
            span,
            "`best` has `count`, `visited(agent)` and `ends(agent)`",
        ),
    }
}

/// The index of the agent or group, and the type of its positions.
fn subject_of_history<'a>(cx: &mut Context<'a>, agent: &'a ast::Expr) -> Checked<(usize, Type)> {
    let value = lower_expr(cx, agent)?;
    let named = cx.runs.agents().iter().position(|scope| match scope.ir.group {
        Some(group) => cx
            .runs
            .agents()
            .whole_group(&value)
            .is_some_and(|(_, members)| members.as_load() == Some(group.members)),
        None => cx.runs.agents().scope_of(&value).is_some_and(|own| own.ir.pos == scope.ir.pos),
    });
    let Some(index) = named else {
        return cx.refuse(
            Mistake::WrongType,
            agent.span,
            "this must be the name of an agent or of a whole group",
        );
    };
    Ok((index, cx.position_of(&Expr { ty: Type::Agent(index), ..value })?.ty))
}

fn survey(cx: &mut Context, kind: SurveyKind, agent: usize, ty: Type, span: Span) -> Expr {
    cx.runs.open().history.survey(&mut cx.build.slots, kind, agent, ty, span)
}

pub fn lower_history<'a>(
    cx: &mut Context<'a>,
    form: Form,
    args: &'a [ast::Expr],
    span: Span,
) -> Checked<Expr> {
    let [arg] = args else { return cx.refuse(Mistake::Arity, span, "this takes one argument") };
    if form == Form::Was {
        let mut lets = Lets::new();
        let place = whole_place(cx, arg, &mut lets)?;
        let mut old = previous(cx, &place, span)?;
        if cx.runs.listed_cells().is_some_and(|cells| cells.slot == place.slot) {
            old = listed_grid(required_grid(cx, span)?, old);
        }
        return Ok(after(lets, old));
    }
    if form == Form::Reached {
        return reached(cx, arg, span);
    }
    let Zone::Result(ending) = cx.runs.zone() else {
        return cx.advise(
            Mistake::Misplaced,
            span,
            "a run's history can be read only after a stop's `=>`",
            "if rules depend on it, keep it in a `var`",
        );
    };
    let (agent, position) = subject_of_history(cx, arg)?;
    let searches = cx.runs.open().searches();
    let is_exhausted = searches && ending == Some(Ending::Exhausted);
    match form {
        Form::Route if is_exhausted => cx.refuse(
            Mistake::Misplaced,
            span,
            "a search that is exhausted has no winning path, and so no route",
        ),
        Form::Visited if is_exhausted => {
            Ok(survey(cx, SurveyKind::Visited, agent, position.set(), span))
        }
        Form::Arrival if searches => {
            let cost = if cx.runs.open().costs.exist() {
                cx.runs.open().costs.total(&mut cx.build.slots)
            } else {
                cx.runs.open().time
            };
            Ok(survey(
                cx,
                SurveyKind::Arrival,
                agent,
                position.map_to(cx.build.slots[cost].ty.clone()),
                span,
            ))
        }
        _ => {
            if form == Form::Route && cx.runs.open().first_local.is_some() {
                let name = cx.runs.open().agents[agent].definition.name.span;
                cx.learnt.routed.insert(name);
            }
            path_tally(&mut cx.build, cx.runs.open(), form, agent, position, span)
        }
    }
}

fn reached<'a>(cx: &mut Context<'a>, variable: &'a ast::Expr, span: Span) -> Checked<Expr> {
    if cx.runs.zone() != Zone::Result(Some(Ending::Exhausted)) || !cx.runs.open().searches() {
        return cx.advise(
            Mistake::Misplaced,
            span,
            "`reached` is known only in a search, after `stop on exhausted =>`",
            "along one path, add the values to a `tally`",
        );
    }
    match whole_place(cx, variable, &mut Lets::new())? {
        Place { member: None, slot, ty, .. } => {
            Ok(survey(cx, SurveyKind::Values(slot), 0, ty.set(), span))
        }
        _ => cx.refuse(
            Mistake::WrongType,
            variable.span,
            "`reached` does not take a field of a group's member",
        ),
    }
}
