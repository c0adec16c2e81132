//! Lowers `var`, and the actions that put an item into a variable or take one out.

use super::assign::{admitted, update_target};
use super::context::Context;
use super::expressions::{lower_as, lower_expr, range_ends};
use super::names::{defines, destructure};
use super::targets::lower_target;
use crate::check::faults::{Checked, Reported};
use crate::check::lints::Suspect;
use crate::check::names::Binding;
use crate::check::place::Role;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{ActionKind, Block, Expr, Lets, Op, Type, lets_then};
use crate::syntax::ast::{self, ExprKind, Name, Operator, Pattern};

/// A variable's name, with its role and its first value.
pub type Declared<'a> = (&'a Name, Checked<(Role, Expr)>);

/// What the declaration needs first goes into `lets`.
pub fn lower_variables<'a>(
    cx: &mut Context<'a>,
    variable: &'a ast::Variable,
    value: Checked<Expr>,
    lets: &mut Lets,
) -> Vec<Declared<'a>> {
    if let Pattern::Name(name) = &variable.pattern {
        return vec![(name, lower_variable(cx, variable, name, value, lets))];
    }
    let parts =
        destructure(cx, &variable.pattern, value).into_iter().map(|part| match part.binding {
            Binding::Value(value) => Ok((Role::Plain, value)),
            _ => Err(Reported),
        });
    variable.pattern.names().into_iter().zip(parts).collect()
}

/// A value that several variables will take their parts of is computed once.
pub fn shared_among(
    cx: &mut Context,
    pattern: &Pattern,
    value: Checked<Expr>,
    lets: &mut Lets,
) -> Checked<Expr> {
    value.map(|value| {
        if let Pattern::Name(_) = pattern { value } else { cx.build.slots.share(value, "", lets) }
    })
}

fn lower_variable<'a>(
    cx: &mut Context<'a>,
    variable: &'a ast::Variable,
    name: &Name,
    value: Checked<Expr>,
    lets: &mut Lets,
) -> Checked<(Role, Expr)> {
    if let Some(default) = &variable.default {
        let value = value?;
        let Type::Map(_, wanted) = &value.ty else {
            return cx.refuse(
                Mistake::WrongType,
                default.span,
                format!("only a map has a `default`, and this is {}", value.ty),
            );
        };
        let default = lower_as(cx, default, wanted, "the default")?;
        if default.as_constant().is_none() {
            return cx.advise(
                Mistake::NotConstant,
                default.span,
                "a map's `default` must not depend on the input or a variable",
                "`m.get(key, value)` takes any value",
            );
        }
        return Ok((Role::Defaulted(Box::new(default)), value));
    }
    let Some(range) = &variable.range else { return Ok((Role::Plain, value?)) };
    let ends = range_ends(cx, range, &Type::Int);
    let value = cx.build.coerce(value?, &Type::Int, "a variable with a range");
    let (low, high) = ends?;
    let role = Role::Ranged(Box::new((
        cx.build.slots.share(low, "", lets),
        cx.build.slots.share(high, "", lets),
    )));
    Ok((role.clone(), admitted(cx, value?, &role, &name.text)))
}

pub fn var_statement<'a>(
    cx: &mut Context<'a>,
    variable: &'a ast::Variable,
    span: Span,
) -> Checked<Block> {
    let mut before = Block::new();
    let mut lets = Lets::new();
    let mut block = Ok(Block::new());
    let value = right_side(cx, &variable.value, &mut before);
    note_shadow(cx, &variable.pattern, &value);
    let value = shared_among(cx, &variable.pattern, value, &mut lets);
    for (name, declared) in lower_variables(cx, variable, value, &mut lets) {
        let declared = declared
            .map(|(role, value)| (cx.build.slots.new_place(&name.text, &value.ty, role), value));
        let binding = declared.clone().map_or(Binding::Broken, |(place, _)| Binding::Place(place));
        cx.names.declare_local(name, binding);
        block = declared.and_then(|(place, value)| {
            Ok([block?, vec![ActionKind::Let(place.slot, value).at(span)]].concat())
        });
    }
    Ok([before, lets_then(lets, block?)].concat())
}

/// Keeps a `var` in a loop for the lints, if it hides another.
fn note_shadow<'a>(cx: &mut Context<'a>, pattern: &'a Pattern, value: &Checked<Expr>) {
    if let (Pattern::Name(name), Ok(value)) = (pattern, value)
        && cx.landings.is_in_loop()
        && let Some(Binding::Place(outer)) = cx.lookup(&name.text)
    {
        cx.evidence.suspects.push(Suspect::Shadow {
            name,
            value: value.clone(),
            hidden: outer.slot,
        });
    }
}

/// The value after an `=`, which may be taken out of a variable by actions that go into `before`.
pub fn right_side<'a>(
    cx: &mut Context<'a>,
    value: &'a ast::Expr,
    before: &mut Block,
) -> Checked<Expr> {
    match &*value.kind {
        ExprKind::Call(name, args)
            if let ("pop" | "pop_first", [place]) = (name.text.as_str(), &args[..])
                && !defines(cx, &name.text) =>
        {
            lower_pop(cx, place, name.text == "pop_first", value.span, before)
        }
        _ => lower_expr(cx, value),
    }
}

pub fn lower_pop<'a>(
    cx: &mut Context<'a>,
    place: &'a ast::Expr,
    is_first: bool,
    span: Span,
    block: &mut Block,
) -> Checked<Expr> {
    let mut lets = Lets::new();
    let target = lower_target(cx, place, &mut lets)?;
    let old = target.old.clone();
    let ty = cx.build.list_or_set(&target.old)?;
    let nothing = vec![Expr::text("there is no item to take out", span)];
    let nothing = Expr::fail(nothing, "test `count(xs) > 0` first", ty.clone(), span);
    let is_set = matches!(old.ty, Type::Set(_));
    let last = old.clone().length().plus(-1);
    let item = if is_set {
        cx.build.library(if is_first { "min" } else { "max" }, vec![old.clone()], span)?
    } else {
        old.clone().item(if is_first { Expr::int(0, span) } else { last.clone() })
    };
    let item = cx.build.slots.share(
        Expr::choice(old.clone().length().is(0), nothing, item),
        "",
        &mut lets,
    );
    let removal = if is_set {
        update_target(
            cx,
            target,
            Some(Operator::Subtract),
            Expr::op(Op::Set, vec![item.clone()], old.ty, span),
            span,
        )?
    } else {
        let (op, count) = if is_first { (Op::Drop, Expr::int(1, span)) } else { (Op::Take, last) };
        update_target(cx, target, None, Expr::op(op, vec![old.clone(), count], old.ty, span), span)?
    };
    block.extend(lets_then(lets, removal));
    Ok(item)
}

pub fn lower_push<'a>(
    cx: &mut Context<'a>,
    place: &'a ast::Expr,
    item: &'a ast::Expr,
    is_first: bool,
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    let target = lower_target(cx, place, &mut lets);
    let item = lower_expr(cx, item);
    let target = target?;
    let old = target.old.clone();
    let ty = cx.build.list_or_set(&target.old)?;
    let item = cx.build.coerce(item?, &ty, "the new item")?;
    let is_set = matches!(old.ty, Type::Set(_));
    let ty = cx.build.types.resolve(&old.ty);
    let one = Expr::op(if is_set { Op::Set } else { Op::List }, vec![item], ty.clone(), span);
    let block = match is_first && !is_set {
        true => {
            update_target(cx, target, None, Expr::op(Op::Concat, vec![one, old], ty, span), span)?
        }
        false => update_target(cx, target, Some(Operator::Add), one, span)?,
    };
    Ok(lets_then(lets, block))
}
