//! Lowers assignment.

use super::context::Context;
use super::costs::lower_cost;
use super::declarations::with_run_edges;
use super::subgrids::{assign_rectangle, is_rectangle};
use super::targets::{Step, Target, lower_target};
use super::variables::right_side;
use super::world::current_grid;
use crate::check::build::{on_grid, wrapped};
use crate::check::faults::{Checked, all};
use crate::check::place::Role;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    ActionKind, Block, Change, Comparison, Edges, Expr, Lets, Op, Type, after, lets_then,
};
use crate::syntax::ast::{self, ExprKind, Operator};

pub fn lower_assignment<'a>(
    cx: &mut Context<'a>,
    left: &'a ast::Expr,
    operator: Option<Operator>,
    right: &'a ast::Expr,
    span: Span,
) -> Checked<Block> {
    let mut before = Block::new();
    if let ExprKind::Tuple(places) = &*left.kind {
        let whole = right_side(cx, right, &mut before)?;
        return Ok([before, lower_exchange(cx, places, whole, span)?].concat());
    }
    if left.as_name() == Some("cost") && cx.lookup("cost").is_none() {
        return lower_cost(cx, operator, right, span);
    }
    // `xs = xs + ys` is `xs += ys`, which does not copy a collection.
    let (operator, right) = match (operator, &*right.kind) {
        (None, ExprKind::Binary(update @ (Operator::Add | Operator::Subtract), same, rest))
            if same.as_name().is_some_and(|name| left.as_name() == Some(name)) =>
        {
            (Some(*update), rest)
        }
        _ => (operator, right),
    };

    let value = right_side(cx, right, &mut before);
    Ok([before, assign_to(cx, left, operator, value, span)?].concat())
}

/// `a, b = b, a`: every value is computed before the first is stored.
fn lower_exchange<'a>(
    cx: &mut Context<'a>,
    places: &'a [ast::Expr],
    whole: Expr,
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    if whole.ty.fields().len() != places.len() {
        let message = format!("this must give {} values, one for each place", places.len());
        return cx.refuse(Mistake::WrongType, whole.span, message);
    }
    let values: Vec<Expr> = match whole.as_op(Op::Tuple) {
        Some(parts) => {
            parts.iter().map(|part| cx.build.slots.share(part.clone(), "", &mut lets)).collect()
        }
        None => {
            let whole = cx.build.slots.share(whole, "", &mut lets);
            (0..places.len()).map(|index| whole.clone().field(index)).collect()
        }
    };
    let stores = places.iter().zip(values);
    let stores = all(stores.map(|(place, value)| assign_to(cx, place, None, Ok(value), span)))?;
    Ok(lets_then(lets, stores.concat()))
}

fn assign_to<'a>(
    cx: &mut Context<'a>,
    left: &'a ast::Expr,
    operator: Option<Operator>,
    value: Checked<Expr>,
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    let block = match &*left.kind {
        ExprKind::Index(owner, key) if let ExprKind::Binary(Operator::Range, ..) = *key.kind => {
            let target = lower_target(cx, owner, &mut lets)?;
            if !is_rectangle(&target.old, key) {
                return cx.advise(
                    Mistake::NotAssignable,
                    left.span,
                    "a slice cannot be assigned",
                    "join the parts, as in `xs = take(xs, i) + ys + drop(xs, j)`",
                );
            }
            assign_rectangle(cx, target, key, operator, value?, span)?
        }
        _ => {
            let target = lower_target(cx, left, &mut lets)?;
            update_target(cx, target, operator, with_shared_keys(value?, &lets), span)?
        }
    };
    Ok(lets_then(lets, block))
}

/// The value, reading the target's keys where it spells them again. An engine can then see that
/// `m[i % 7] = m[i % 7] + [x]` is an edit of one place.
fn with_shared_keys(mut value: Expr, keys: &Lets) -> Expr {
    if !value.ty.is_flat() {
        value.visit_mut(&mut |part| {
            if let crate::ir::ExprKind::Op(Op::Index | Op::Lookup, args) = &mut part.kind
                && let Some((slot, _)) = keys.iter().find(|(_, key)| key.is_spelt_like(&args[1]))
            {
                args[1] = Expr::load(*slot, args[1].ty.clone(), args[1].span);
            }
        });
    }
    value
}

pub fn update_target(
    cx: &mut Context,
    target: Target,
    operator: Option<Operator>,
    value: Expr,
    span: Span,
) -> Checked<Block> {
    if let Role::Tally = target.place.role
        && (!target.path.is_empty()
            || operator != Some(Operator::Add)
                && (operator != Some(Operator::Subtract) || !target.old.ty.is_flat()))
    {
        return cx.advise(
            Mistake::NotAssignable,
            span,
            "a tally is only added to, with `+=`",
            "declare it with `var` to change it in other ways",
        );
    }
    Ok(match operator {
        Some(update @ (Operator::Add | Operator::Subtract))
            if target.path.is_empty()
                && target.place.member.is_none()
                && grows_in_place(&target.old.ty, update) =>
        {
            cx.build.change_items(&target.place, update, value, span)?
        }
        // As a store, `m += {k: m[k] + [x]}` edits the list in place.
        Some(Operator::Add)
            if target.path.is_empty()
                && !matches!(target.place.role, Role::Tally)
                && value.ty == target.old.ty
                && let Some([entry]) = value.as_op(Op::Map)
                && let Some([key, item]) = entry.as_op(Op::Tuple) =>
        {
            let mut lets = Lets::new();
            let key = cx.build.slots.share(key.clone(), "", &mut lets);
            let item = with_shared_keys(item.clone(), &lets);
            let entry =
                Target { path: vec![Step::Key(target.old, key)], old: item.clone(), ..target };
            lets_then(lets, store_target(cx, entry, item, span)?)
        }
        Some(update) => {
            let value = cx.build.operate(update, target.old.clone(), value, span)?;
            store_target(cx, target, value, span)?
        }
        None => store_target(cx, target, value, span)?,
    })
}

fn grows_in_place(ty: &Type, update: Operator) -> bool {
    match ty {
        Type::List(_) | Type::Set(_) => true,
        Type::Text => update == Operator::Add,
        Type::Map(..) => update == Operator::Subtract,
        _ => false,
    }
}

fn store_target(
    cx: &mut Context,
    Target { place, mut path, old }: Target,
    value: Expr,
    span: Span,
) -> Checked<Block> {
    let grid = cx
        .runs
        .current
        .as_ref()
        .and_then(|run| run.terrain.grid.clone())
        .filter(|_| path.is_empty());
    let value = match grid {
        Some(grid) if grid.slot == place.slot => with_run_edges(cx, value)?,
        Some(indexes) if cx.runs.listed_cells().is_some_and(|cells| cells.slot == place.slot) => {
            let mut lets = Lets::new();
            let value = cx
                .build
                .coerce(value, &old.ty, "the new value")
                .map(|value| cx.build.slots.share(value, "", &mut lets))?;
            let parts = [indexes, place].into_iter().enumerate();
            return Ok(lets_then(
                lets,
                parts.map(|(index, place)| place.write(value.clone().field(index), span)).collect(),
            ));
        }
        _ => value,
    };
    let is_direct = |path: &[Step]| match path {
        [Step::Field(grid, _)] => grid.ty.listed_cell().is_some(),
        _ => path.is_empty(),
    };
    let mut value = cx.build.coerce(value, &old.ty, "the new value")?;
    while let Some(step) = path.pop() {
        value = match step {
            Step::Key(_, key) if is_direct(&path) && place.member.is_none() => {
                return Ok(vec![
                    ActionKind::Change(place.slot, Change::Store(key), value).at(span),
                ]);
            }
            Step::Key(whole, key) => {
                Expr::op(Op::Replaced, vec![whole.clone(), key, value], whole.ty, span)
            }
            Step::Field(whole, index) => {
                let field = |own: usize| {
                    if own == index { value.clone() } else { whole.clone().field(own) }
                };
                Expr::op(
                    Op::Tuple,
                    (0..whole.ty.fields().len()).map(field).collect(),
                    whole.ty.clone(),
                    span,
                )
            }
        };
    }
    let name = cx.build.slots[place.slot].name.clone();
    Ok(vec![place.write(admitted(cx, value.at(span), &place.role, &name), span)])
}

/// The value, or an error at run time if a place with this role cannot hold it.
pub fn admitted(cx: &mut Context, value: Expr, role: &Role, name: &str) -> Expr {
    let mut lets = Lets::new();
    let span = value.span;
    let text = |text: &str| Expr::text(text, span);
    let grid = current_grid(cx, span);
    let (value, fits, message, help) = match (role, grid) {
        (Role::Ranged(ends), _) => {
            let (low, high) = &**ends;
            let value = cx.build.slots.share_briefly(value, "", &mut lets);
            let fits = value
                .clone()
                .compare(Comparison::GreaterOrEqual, low.clone())
                .and(value.clone().compare(Comparison::LessOrEqual, high.clone()));
            let message = vec![
                text(&format!("`{name}` would be ")),
                value.clone(),
                text(", outside its range "),
                low.clone(),
                text(".."),
                high.clone(),
            ];
            (value, fits, message, "to rule this out, `require` it before the assignment")
        }
        (Role::Position, Some(grid)) => {
            let value = cx.build.slots.share_briefly(wrapped(&grid, value), "", &mut lets);
            let message = vec![
                text("an agent cannot be placed at "),
                value.clone(),
                text(", which is off the grid"),
            ];
            let help = match grid.ty.grid().map(|own| own.edges) {
                Some(Edges::Open) => {
                    "rows and columns count from 0, and only a `move` can cross an open edge"
                }
                _ => "a position is (row, col), and both count from 0",
            };
            (value.clone(), on_grid(&grid, &value), message, help)
        }
        _ => return value,
    };
    let refusal = Expr::fail(message, help, value.ty.clone(), span);
    after(lets, Expr::choice(fits, value, refusal))
}
