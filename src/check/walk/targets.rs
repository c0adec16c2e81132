//! Lowers the left side of an assignment.

use super::agents::acting_agent;
use super::context::Context;
use super::expressions::lower_expr;
use super::names::unknown;
use super::world::{grid_place, grid_value};
use crate::check::build::field_index;
use crate::check::faults::{Checked, Reported};
use crate::check::names::{Binding, Wanted};
use crate::check::place::Place;
use crate::check::runs::Zone;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Expr, Lets, Op, Type};
use crate::syntax::ast::{self, ExprKind, Name};
use crate::value::Value;

/// A place, and the steps that lead from it to the part that is assigned.
pub struct Target {
    pub place: Place,
    pub path: Vec<Step>,
    /// The part's value before the assignment.
    pub old: Expr,
}

/// One step into a value, with the value that it is taken from.
pub enum Step {
    Key(Expr, Expr),
    Field(Expr, usize),
}

impl Target {
    fn of(place: Place, span: Span) -> Self {
        Self { old: place.read(span), place, path: Vec::new() }
    }
}

/// The place that an expression names, if it names a whole one.
pub fn whole_place<'a>(
    cx: &mut Context<'a>,
    expr: &'a ast::Expr,
    lets: &mut Lets,
) -> Checked<Place> {
    match lower_target(cx, expr, lets)? {
        target if target.path.is_empty() => Ok(target.place),
        _ => cx.refuse(
            Mistake::NotAssignable,
            expr.span,
            "this must be a whole `var`, an agent's field or `grid`",
        ),
    }
}

pub fn lower_target<'a>(
    cx: &mut Context<'a>,
    expr: &'a ast::Expr,
    lets: &mut Lets,
) -> Checked<Target> {
    let span = expr.span;
    match &*expr.kind {
        ExprKind::Name(name) => match (cx.resolve(name), name.text.as_str()) {
            (Some(binding), _) => assignable(cx, binding, name),
            (None, "grid") => grid_target(cx, span),
            (None, "pos" | "heading" | "cell") => {
                let agent = acting_agent(cx, &format!("`{}`", name.text), span)?;
                agent_target(cx, &agent, name)
            }
            (None, "time" | "cost" | "case") => cx.refuse(
                Mistake::NotAssignable,
                span,
                format!("`{}` cannot be assigned", name.text),
            ),
            (None, _) => Err(unknown(cx, name, Wanted::Variable)),
        },
        ExprKind::Member(owner, name) => {
            let value = lower_expr(cx, owner)?;
            if let Type::Agent(_) = value.ty {
                let agent = cx.build.slots.share(value, "", lets);
                return agent_target(cx, &agent, name);
            }
            let Some(index) = field_index(&value.ty, &name.text) else {
                return cx.refuse(
                    Mistake::UnknownName,
                    name.span,
                    format!("{} has no `{}` to assign", value.ty, name.text),
                );
            };
            cx.symbols.note_field(name.span, &value.ty, index);
            lower_target(cx, owner, lets).map(|target| into_field(target, index))
        }
        ExprKind::Index(owner, key) => {
            let target = lower_target(cx, owner, lets);
            let key = lower_expr(cx, key);
            let target = target?;
            let key = key?;
            match (&target.old.ty, key.as_constant()) {
                (Type::Tuple(fields, _), Some(Value::Int(index)))
                    if (0..fields.len() as i64).contains(index) =>
                {
                    Ok(into_field(target, *index as usize))
                }
                (Type::Tuple(..) | Type::Text, _) if target.old.ty.listed_cell().is_none() => cx
                    .advise(
                        Mistake::NotAssignable,
                        span,
                        format!("this part of {} cannot be assigned", target.old.ty),
                        "keep the items in a list",
                    ),
                _ => {
                    let default = cx.build.slots.default_of(owner, &target.old);
                    part_at(cx, target, key, default, span, lets)
                }
            }
        }
        _ => cx.refuse(
            Mistake::NotAssignable,
            span,
            "this must be a `var`, an agent's field or `grid`",
        ),
    }
}

fn grid_target(cx: &mut Context, span: Span) -> Checked<Target> {
    let grid = grid_place(cx, span)?;
    Ok(Target {
        place: cx.runs.listed_cells().unwrap_or(grid),
        path: Vec::new(),
        old: grid_value(cx, span)?,
    })
}

/// The item, the entry or the cell at this key. `default` is a map's.
pub fn part_at(
    cx: &mut Context,
    mut target: Target,
    mut key: Expr,
    default: Option<Expr>,
    span: Span,
    lets: &mut Lets,
) -> Checked<Target> {
    if target.old.ty.listed_cell().is_some() {
        key = cx.build.element(Op::Index, target.old.clone().field(0), key, None, span)?;
        // A run keeps the cells of its grid in a variable of their own.
        let is_apart = target.path.is_empty() && target.place.ty.listed_cell().is_none();
        target = if is_apart { Target::of(target.place, span) } else { into_field(target, 1) };
    }
    let (key, ty) = cx.build.key(&target.old, key)?;
    let mut target = into_key(target, cx.build.slots.share_briefly(key, "", lets), ty, span);
    if let (Some(default), Some(args)) = (default, target.old.as_op(Op::Index)) {
        target.old = Expr::op(Op::Lookup, [args, &[default]].concat(), target.old.ty.clone(), span);
    }
    Ok(target)
}

fn assignable<'a>(cx: &mut Context<'a>, binding: Binding<'a>, name: &Name) -> Checked<Target> {
    match binding {
        Binding::Place(place) => {
            Ok(Target::of(Place { ty: cx.build.types.resolve(&place.ty), ..place }, name.span))
        }
        Binding::Broken => Err(Reported),
        _ if cx.runs.zone() == Zone::Top || cx.landings.is_in_function() => cx.advise(
            Mistake::NotAssignable,
            name.span,
            format!("`{}` cannot change", name.text),
            "declare it with `var`",
        ),
        _ => cx.advise(
            Mistake::NotAssignable,
            name.span,
            format!("`{}` cannot change here", name.text),
            "declare a `var` in the run, which can start from its value",
        ),
    }
}

fn agent_target(cx: &mut Context, agent: &Expr, name: &Name) -> Checked<Target> {
    match cx.resolve_field(agent, name) {
        Some(binding) => assignable(cx, binding, name),
        None if name.text == "cell" => {
            let grid = grid_target(cx, name.span)?;
            let pos = cx.position_of(agent)?.read(name.span);
            match grid.old.ty.grid() {
                Some(ty) => Ok(into_key(grid, pos, ty.cell(), name.span)),
                None => {
                    let index =
                        Expr::op(Op::Index, vec![grid.old.field(0), pos], Type::Int, name.span);
                    let ty = grid.place.ty.item().unwrap_or_default();
                    Ok(into_key(Target::of(grid.place, name.span), index, ty, name.span))
                }
            }
        }
        None => Err(cx.runs.agents().no_such_field(&mut cx.build.faults, agent, name)),
    }
}

fn into_field(mut target: Target, index: usize) -> Target {
    target.path.push(Step::Field(target.old.clone(), index));
    Target { old: target.old.field(index), ..target }
}

fn into_key(mut target: Target, key: Expr, ty: Type, span: Span) -> Target {
    target.path.push(Step::Key(target.old.clone(), key.clone()));
    Target { old: Expr::op(Op::Index, vec![target.old, key], ty, span), ..target }
}
