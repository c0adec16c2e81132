//! Lowers what agents are asked, and their turns.

use super::actions::{lower_block, lower_sequence};
use super::context::Context;
use super::expressions::{lower_expr, lower_exprs};
use super::history::previous;
use super::jumps::has_not_jumped;
use super::world::{cell_at, required_grid};
use crate::check::faults::Checked;
use crate::check::names::{AgentScope, Scope, handle};
use crate::check::runs::{each_member, first_members, remove_member};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Action, ActionKind, Block, Expr, Label, Lets, Op, Type, Usage, lets_then};
use crate::syntax::ast::{self, Name, Statement, StatementKind};

pub fn acting_agent(cx: &mut Context, what: &str, span: Span) -> Checked<Expr> {
    match cx.names.scope.agent.clone() {
        Some(agent) => Ok(agent.at(span)),
        None => cx.advise(
            Mistake::Misplaced,
            span,
            format!("{what} needs an agent, and none is acting here"),
            "name the agent, as in `robot.pos` or `as robot { … }`",
        ),
    }
}

pub fn agent_member(cx: &mut Context, agent: Expr, name: &Name) -> Checked<Expr> {
    let span = name.span;
    if cx.resolve_field(&agent, name).is_some()
        || !matches!(name.text.as_str(), "cell" | "outside" | "was")
    {
        return cx.field_place(&agent, name).map(|place| place.read(span));
    }
    let place = cx.position_of(&agent)?;
    match name.text.as_str() {
        "cell" => cell_at(cx, place.read(span)),
        "was" => previous(cx, &place, span),
        _ => {
            cx.evidence.outside.push(span);
            Ok(Expr::op(
                Op::Inside,
                vec![required_grid(cx, span)?, place.read(span)],
                Type::Bool,
                span,
            )
            .not())
        }
    }
}

/// What the agent, or each member in turn, does in a tick.
pub fn agent_turn<'a>(
    cx: &mut Context<'a>,
    index: usize,
    agent: &'a ast::Agent,
    span: Span,
) -> Checked<Block> {
    let actions: Vec<&Statement> = agent
        .body
        .iter()
        .filter(|statement| !matches!(statement.kind, StatementKind::Var(_)))
        .collect();
    let ty = Type::Agent(index);
    let number = agent.is_group.then(|| cx.build.slots.add(&agent.name.text, &ty));
    let member = number.map_or(handle(index, span), |number| Expr::load(number, ty.clone(), span));
    let body = cx.within_scope(Scope { agent: Some(member), ..Scope::default() }, |cx| {
        lower_sequence(cx, &actions)
    })?;
    let turn = vec![ActionKind::Labelled(Label::Agent(index, number), body).at(span)];
    let AgentScope { ir, sorts, acting, .. } = &cx.runs.open().agents[index];
    let (Some((group, number)), pos, sorts, acting) =
        (ir.group.zip(number), ir.pos, *sorts, *acting)
    else {
        return Ok(turn);
    };
    let mut order = match acting {
        Some(count) => first_members(cx.build.slots.load(count, span), index),
        None => cx.build.slots.load(group.members, span),
    };
    if sorts {
        order = Expr::op(
            Op::ReadingOrder,
            vec![order.clone(), Expr::load(pos, cx.build.slots[pos].ty.clone(), span)],
            order.ty,
            span,
        );
    }
    let goes_on = has_not_jumped(cx, &turn, span).unwrap_or(Expr::bool(true, span));
    Ok(vec![each_member(&cx.build, cx.runs.agents(), number, order, turn, goes_on, span)])
}

pub fn act_as<'a>(
    cx: &mut Context<'a>,
    agent: &'a ast::Expr,
    body: &'a [Statement],
) -> Checked<Block> {
    let mut lets = Lets::new();
    let agent = lower_expr(cx, agent).map(|agent| cx.build.slots.share(agent, "", &mut lets))?;
    if !matches!(agent.ty, Type::Agent(_)) {
        return cx.refuse(
            Mistake::WrongType,
            agent.span,
            format!("`as` takes an agent, but this is {}", agent.ty),
        );
    }
    let body = cx
        .within_scope(Scope { agent: Some(agent), here: None, ..cx.names.scope.clone() }, |cx| {
            lower_block(cx, body)
        })?;
    Ok(lets_then(lets, body))
}

pub fn lower_remove<'a>(
    cx: &mut Context<'a>,
    members: &'a [ast::Expr],
    span: Span,
) -> Checked<Block> {
    cx.learnt.uses_remove = true;
    let mut lets = Lets::new();
    let mut block = Block::new();
    for member in lower_exprs(cx, members)? {
        block.extend(remove_member(&mut cx.build, cx.runs.agents(), member, &mut lets, span)?);
    }
    Ok(lets_then(lets, block))
}

/// Whether the acting member is still there, if this block could have removed it.
pub fn still_present(cx: &Context, block: &[Action]) -> Option<Expr> {
    let member = cx.names.scope.agent.as_ref()?;
    cx.runs
        .agents()
        .presence(member)
        .filter(|place| Usage::of(block).writes().contains(&place.slot))
        .map(|place| place.read(member.span))
}

/// A loop's body, which a removed member does not go on with.
pub fn while_present(cx: &Context, body: Block, span: Span) -> Block {
    Action::branch(
        still_present(cx, &body).unwrap_or(Expr::bool(true, span)),
        body,
        Vec::new(),
        span,
    )
}
