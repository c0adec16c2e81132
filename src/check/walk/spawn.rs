//! Lowers `spawn`.

use super::assign::admitted;
use super::context::Context;
use super::expressions::lower_expr;
use super::names::{destructure, read_binding};
use crate::check::faults::{Checked, all};
use crate::check::lints::check_axis_order;
use crate::check::names::{AgentScope, Scope};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{ActionKind, Block, Change, Expr, Group, Lets, Type, lets_then};
use crate::syntax::ast::{self, Name, StatementKind};

pub fn lower_spawn<'a>(cx: &mut Context<'a>, spawn: &'a ast::Spawn, span: Span) -> Checked<Block> {
    let is_it = |scope: &AgentScope| scope.ir.name == spawn.group.text && scope.ir.group.is_some();
    let Some(agent) = cx.runs.agents().iter().position(is_it) else {
        let message = format!("`{}` is not a group of this run", spawn.group.text);
        return cx.advise(
            Mistake::UnknownName,
            spawn.group.span,
            message,
            "declare it with `agents`; one that starts empty is `at []`",
        );
    };
    let scope = &cx.runs.open().agents[agent];
    let ir = scope.ir.clone();
    let definition = scope.definition;
    let fields = scope.fields.clone();
    cx.learnt.growing.insert(definition.name.span);
    let mut lets = Lets::new();
    let number = Expr { ty: Type::Agent(agent), ..cx.build.slots.load(ir.pos, span).length() };
    let member = cx.build.slots.share(number, "", &mut lets);
    let given = given_fields(cx, spawn, &member, &mut lets)?;
    let mut block = Block::new();
    for (name, place) in fields {
        let Some(place) = place else { continue };
        let value = match given.iter().rfind(|(own, _)| *own == name) {
            Some((_, value)) => value.clone(),
            None => first_value(cx, definition, name, &member, span)?,
        };
        let value = cx.build.coerce(value, &place.ty, &format!("`{name}`"))?;
        let value = admitted(cx, value, &place.role, name);
        block.push(ActionKind::Change(place.slot, Change::Insert, value).at(span));
    }
    for Group { members, present } in ir.group.into_iter() {
        let added = present
            .map(|present| (present, Expr::bool(true, span)))
            .into_iter()
            .chain([(members, member.clone())]);
        block.extend(
            added.map(|(slot, value)| ActionKind::Change(slot, Change::Insert, value).at(span)),
        );
    }
    Ok(lets_then(lets, block))
}

fn given_fields<'a>(
    cx: &mut Context<'a>,
    spawn: &'a ast::Spawn,
    member: &Expr,
    lets: &mut Lets,
) -> Checked<Vec<(&'a str, Expr)>> {
    check_axis_order(&mut cx.build.faults, &spawn.place)?;
    let placed = [("pos", &spawn.place)]
        .into_iter()
        .chain(spawn.facing.iter().map(|facing| ("heading", facing)));
    // For editors. `field_place` reports a field that the group lacks.
    for (name, _) in &spawn.fields {
        cx.resolve_field(member, name);
    }
    let named = spawn.fields.iter().map(|(name, value)| (name.text.as_str(), name.span, value));
    all(placed.map(|(name, value)| (name, value.span, value)).chain(named).map(
        |(name, span, value)| {
            cx.field_place(member, &Name { text: name.to_owned(), span })?;
            Ok((name, lower_expr(cx, value).map(|value| cx.build.slots.share(value, "", lets))?))
        },
    ))
}

/// What the group's declaration gives a field, worked out now.
fn first_value<'a>(
    cx: &mut Context<'a>,
    definition: &'a ast::Agent,
    name: &str,
    member: &Expr,
    span: Span,
) -> Checked<Expr> {
    let declares = |statement: &'a ast::Statement| match &statement.kind {
        StatementKind::Var(variable)
            if variable.pattern.names().iter().any(|own| own.text == name) =>
        {
            Some(variable)
        }
        _ => None,
    };
    let scope = Scope { agent: Some(member.clone()), ..Scope::default() };
    cx.within_scope(scope, |cx| {
        match (definition.body.iter().find_map(declares), &definition.facing) {
            (Some(variable), _) => {
                let value = lower_expr(cx, &variable.value);
                let mut parts = destructure(cx, &variable.pattern, value).into_iter();
                let part = parts.find(|part| part.name == name).expect("it declares the name");
                read_binding(cx, part.binding, &definition.name)
            }
            (None, Some(facing)) if name == "heading" => lower_expr(cx, &facing.value),
            _ => {
                let place = cx.field_place(member, &Name { text: name.to_owned(), span })?;
                cx.runs.open().left_blank.push((place.slot, span));
                Ok(Expr::blank(&place.ty, span))
            }
        }
    })
}
