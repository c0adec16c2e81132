//! Lowers expressions.

use itertools::Itertools;

use super::agents::agent_member;
use super::budget::{bound_type, nested};
use super::calls::lower_call;
use super::comprehensions::{lower_comprehension, lower_ordered, map_of};
use super::context::Context;
use super::history::about_run;
use super::matching::value_arms;
use super::names::{is_callable, lower_name};
use super::subgrids::{is_rectangle, lower_rectangle};
use super::world::current_rank;
use crate::check::build::{as_list, field_index, field_names};
use crate::check::faults::{Checked, all};
use crate::check::lints::check_axis_order;
use crate::check::names::suggestion;
use crate::check::runs::meeting;
use crate::diagnostic::{Diagnostic, Mistake, Span, one_of};
use crate::ir::{Expr, Lets, Op, Type, after};
use crate::library;
use crate::syntax::ast::{self, ExprKind, Name, Operator, TextPart};
use crate::value::Value;

pub fn lower_expr<'a>(cx: &mut Context<'a>, expr: &'a ast::Expr) -> Checked<Expr> {
    let unsettled = cx.build.types.unsettled();
    let lowered = match nested(cx, expr.span, |cx| expr_kind(cx, &expr.kind, expr.span)) {
        Err(_) if cx.build.types.unsettled() > unsettled => stand_in(cx, expr.span),
        lowered => lowered?,
    };
    bound_type(cx, &lowered.ty, expr.span)?;
    if let ExprKind::Name(name) | ExprKind::Member(_, name) | ExprKind::Call(name, _) = &*expr.kind
    {
        cx.note_type(name.span, &lowered.ty);
    }
    let mut lowered = Expr { ty: cx.build.types.settle(&lowered.ty), span: expr.span, ..lowered };
    cx.names.scope.inlining.iter().for_each(|call| lowered.stamp(call));
    Ok(lowered)
}

/// Takes the place of an expression that failed beside a hole, so that the lines after it can
/// still fill the hole. If the mistake is real, the last pass has no holes and reports it.
fn stand_in(cx: &mut Context, span: Span) -> Expr {
    let ty = cx.hole(span);
    Expr::load(cx.build.slots.add("", &ty), ty, span)
}

pub fn lower_exprs<'a>(cx: &mut Context<'a>, exprs: &'a [ast::Expr]) -> Checked<Vec<Expr>> {
    all(exprs.iter().map(|expr| lower_expr(cx, expr)))
}

pub fn lower_as<'a>(
    cx: &mut Context<'a>,
    expr: &'a ast::Expr,
    wanted: &Type,
    role: &str,
) -> Checked<Expr> {
    let value = lower_expr(cx, expr)?;
    cx.build.coerce(value, wanted, role)
}

pub fn lower_condition<'a>(cx: &mut Context<'a>, expr: &'a ast::Expr) -> Checked<Expr> {
    lower_as(cx, expr, &Type::Bool, "a condition")
}

/// The two ends of `low..high`.
pub fn range_ends<'a>(
    cx: &mut Context<'a>,
    range: &'a ast::Expr,
    ty: &Type,
) -> Checked<(Expr, Expr)> {
    let ExprKind::Binary(Operator::Range, low, high) = &*range.kind else {
        return cx.refuse(Mistake::WrongType, range.span, "this must be a range, such as `1..10`");
    };
    let low = lower_as(cx, low, ty, "a range's start");
    let high = lower_as(cx, high, ty, "a range's end");
    Ok((low?, high?))
}

fn expr_kind<'a>(cx: &mut Context<'a>, kind: &'a ExprKind, span: Span) -> Checked<Expr> {
    match kind {
        ExprKind::Int(number) => Ok(Expr::int(*number, span)),
        ExprKind::Real(number) => {
            Ok(Expr::constant(Value::Real((*number).into()), Type::Real, span))
        }
        ExprKind::Char(character) => {
            cx.evidence.mentioned.insert(*character);
            Ok(Expr::constant(Value::Char(*character), Type::Char, span))
        }
        ExprKind::Text(parts) => lower_text(cx, parts, span),
        ExprKind::Name(name) => lower_name(cx, name),
        ExprKind::Not(operand) => Ok(lower_condition(cx, operand)?.not()),
        ExprKind::Negate(operand) => match lower_expr(cx, operand)? {
            value if matches!(value.ty, Type::Int | Type::Real) || value.ty.is_vector() => {
                Ok(Expr::op(Op::Negate, vec![value.clone()], value.ty, span))
            }
            value => cx.refuse(Mistake::WrongType, span, format!("cannot negate {}", value.ty)),
        },
        ExprKind::Binary(operator, left, right) => lower_binary(cx, *operator, left, right, span),
        ExprKind::If(condition, then, otherwise) => {
            let condition = lower_condition(cx, condition);
            let branches = all([then, otherwise].into_iter().map(|branch| lower_expr(cx, branch)))?;
            let mut branches = cx.build.reconcile(branches, true, "the `else`")?;
            Ok(Expr::choice(condition?, branches.remove(0), branches.remove(0)))
        }
        ExprKind::Match(subject, arms) => {
            let mut lets = Lets::new();
            let subject = lower_expr(cx, subject)
                .map(|subject| cx.build.slots.share_briefly(subject, "", &mut lets))?;
            Ok(after(lets, value_arms(cx, &subject, arms, None, span)?))
        }
        ExprKind::Call(name, args) => lower_call(cx, name, args, None, span),
        ExprKind::Index(collection, key) => lower_index(cx, collection, key, span),
        ExprKind::Member(owner, name) => lower_member(cx, owner, name, span),
        ExprKind::Tuple(fields) => Ok(Expr::tuple(lower_exprs(cx, fields)?, span)),
        ExprKind::List(items) => lower_items(cx, items, span)
            .map(|(items, ty)| Expr::op(Op::List, items, ty.list(), span)),
        ExprKind::Set(items) => {
            lower_items(cx, items, span).map(|(items, ty)| Expr::op(Op::Set, items, ty.set(), span))
        }
        ExprKind::Map(entries) if entries.is_empty() => {
            let key = cx.hole(span);
            let value = cx.hole(Span { start: span.end, ..span });
            Ok(Expr::op(Op::Map, Vec::new(), key.map_to(value), span))
        }
        ExprKind::Map(entries) => {
            let (entries, entry) = lower_items(cx, entries, span)?;
            Ok(Expr::op(Op::Map, entries, map_of(&entry)?, span))
        }
        ExprKind::Ordered(keyed) => lower_ordered(cx, keyed, span),
        ExprKind::Comprehension(collection, item, clauses) => {
            lower_comprehension(cx, *collection, item, clauses, span)
        }
    }
}

fn lower_binary<'a>(
    cx: &mut Context<'a>,
    operator: Operator,
    left: &'a ast::Expr,
    right: &'a ast::Expr,
    span: Span,
) -> Checked<Expr> {
    if operator == Operator::On {
        let grid = lower_expr(cx, right)?;
        return match &*left.kind {
            ExprKind::Name(name) => lower_call(cx, name, &[], Some(grid), span),
            ExprKind::Call(name, args) => lower_call(cx, name, args, Some(grid), span),
            _ => cx.advise(
                Mistake::WrongType,
                span,
                "`on` gives a grid to a named run",
                "in a run's heading, `on` comes before `within`",
            ),
        };
    }
    if let ExprKind::Name(name) | ExprKind::Member(_, name) = &*left.kind
        && name.text == "pos"
    {
        check_axis_order(&mut cx.build.faults, right)?;
    }
    let left = lower_expr(cx, left);
    let right = lower_expr(cx, right);
    let (left, right) = match operator {
        Operator::Meets => {
            return Ok(meeting(&mut cx.build, cx.runs.agents(), left?, right?)?.at(span));
        }
        Operator::Equal
        | Operator::NotEqual
        | Operator::Less
        | Operator::LessOrEqual
        | Operator::Greater
        | Operator::GreaterOrEqual => as_sides(cx, left?, right?)?,
        _ => (left?, right?),
    };
    cx.build.operate(operator, left, right, span)
}

/// The two sides of a comparison, where a game's `mover` makes the other one a side's name.
pub fn as_sides(cx: &mut Context, left: Expr, right: Expr) -> Checked<(Expr, Expr)> {
    let Some(sides) = cx.runs.sides() else { return Ok((left, right)) };
    let right = sides.beside_mover(&mut cx.build.faults, cx.runs.agents(), &left, right)?;
    Ok((sides.beside_mover(&mut cx.build.faults, cx.runs.agents(), &right, left)?, right))
}

fn lower_items<'a>(
    cx: &mut Context<'a>,
    items: &'a [ast::Expr],
    span: Span,
) -> Checked<(Vec<Expr>, Type)> {
    let items = lower_exprs(cx, items)?;
    let items = cx.build.reconcile(items, false, "every item")?;
    let ty = items.first().map_or_else(|| cx.hole(span), |first| first.ty.clone());
    Ok((items, ty))
}

fn lower_text<'a>(cx: &mut Context<'a>, parts: &'a [TextPart], span: Span) -> Checked<Expr> {
    let is_plain = parts.iter().all(|part| matches!(part, TextPart::Literal(_)));
    let parts = all(parts.iter().map(|part| match part {
        TextPart::Literal(text) => {
            cx.evidence.mentioned.extend(text.chars().filter(|_| is_plain));
            Ok(Expr::text(text, span))
        }
        TextPart::Insertion(value, None) => {
            lower_expr(cx, value).map(|value| cx.build.printed(value))
        }
        TextPart::Insertion(value, Some(format)) => {
            let mut value = lower_expr(cx, value)?;
            // A real would lose an integer's digits past 2^53. But decimals ask a run to sum in reals.
            if format.decimals.is_some() && (value.ty != Type::Int || cx.build.keeps_insertions) {
                value = cx.build.coerce(value, &Type::Real, "a value with decimals")?;
            }
            Ok(cx.build.formatted(value, *format))
        }
    }))?;
    Ok(Expr::op(Op::Concat, parts, Type::Text, span))
}

fn lower_index<'a>(
    cx: &mut Context<'a>,
    collection: &'a ast::Expr,
    key: &'a ast::Expr,
    span: Span,
) -> Checked<Expr> {
    let written = collection;
    let collection = lower_expr(cx, collection);
    if let Ok(grid) = &collection
        && is_rectangle(grid, key)
    {
        return lower_rectangle(cx, grid.clone(), key, span);
    }
    let lowered = lower_expr(cx, key);
    let collection = collection?;
    let lowered = lowered?;
    match (&collection.ty, &*key.kind, lowered.as_constant()) {
        (Type::List(_) | Type::Text, ExprKind::Binary(Operator::Range, first, last), _) => {
            let ty = collection.ty.clone();
            let has_minus =
                [first, last].iter().any(|end| matches!(*end.kind, ExprKind::Negate(_)));
            let first = lower_as(cx, first, &Type::Int, "an index")?;
            let last = lower_as(cx, last, &Type::Int, "an index")?;
            if let Some(end) = [&first, &last]
                .into_iter()
                .find(|end| matches!(end.as_constant(), Some(Value::Int(..0))))
                && has_minus
            {
                return cx.advise(
                    Mistake::BadValue,
                    end.span,
                    "an index does not count from the end",
                    "write `count(xs) - 1` for the last one",
                );
            }
            Ok(Expr::op(Op::Slice, vec![collection, first, last], ty, span))
        }
        (ty, ..) if ty.listed_cell().is_some() => {
            check_axis_order(&mut cx.build.faults, key)?;
            cx.build.element(Op::Index, collection, lowered, None, span)
        }
        _ if let Some(default) = cx.build.slots.default_of(written, &collection) => {
            cx.build.element(Op::Lookup, collection, lowered, Some(default), span)
        }
        (Type::Tuple(fields, _), _, Some(Value::Int(index))) => {
            match usize::try_from(*index).ok().filter(|index| *index < fields.len()) {
                Some(index) => Ok(collection.field(index)),
                None => cx.refuse(
                    Mistake::BadValue,
                    key.span,
                    format!("the tuple's fields are 0 to {}", fields.len() - 1),
                ),
            }
        }
        (Type::Tuple(..), ..) => match as_list(&collection) {
            Some(list) => cx.build.element(Op::Index, list, lowered, None, span),
            None => cx.refuse(
                Mistake::NotConstant,
                key.span,
                "a tuple of mixed types needs a constant index",
            ),
        },
        _ => {
            if collection.ty.grid().is_some() {
                check_axis_order(&mut cx.build.faults, key)?;
            }
            cx.build.element(Op::Index, collection, lowered, None, span)
        }
    }
}

fn lower_member<'a>(
    cx: &mut Context<'a>,
    owner: &'a ast::Expr,
    name: &'a Name,
    span: Span,
) -> Checked<Expr> {
    if let Some(word @ ("cycle" | "best")) =
        owner.as_name().filter(|word| cx.lookup(word).is_none())
    {
        return about_run(cx, word, name, &[], span);
    }
    let value = lower_expr(cx, owner)?;
    if matches!(name.text.as_str(), "level" | "row" | "col") {
        let position = Type::position(current_rank(cx, span));
        cx.build.types.guess(&value.ty, position);
    }
    if let Some(index) = field_index(&value.ty, &name.text) {
        cx.symbols.note_field(name.span, &value.ty, index);
        return Ok(value.field(index));
    }
    match &value.ty {
        Type::Agent(_) => agent_member(cx, value, name),
        Type::List(item) if matches!(**item, Type::Agent(_)) && !is_callable(cx, &name.text) => cx
            .advise(
                Mistake::UnknownName,
                span,
                format!("a group has no `{}`; its members do", name.text),
                "go over them: `for a in group`",
            ),
        _ if is_callable(cx, &name.text) => {
            lower_call(cx, name, std::slice::from_ref(owner), None, span)
        }
        ty => {
            let fields = field_names(ty);
            let functions = library::functions().map(|function| function.name());
            let help = match fields.is_empty() {
                true => suggestion(&name.text, &functions.collect_vec()),
                false => suggestion(&name.text, &fields).or_else(|| {
                    let quoted = fields.iter().map(|field| format!("`.{field}`")).collect_vec();
                    Some(format!("write {}", one_of(&quoted)))
                }),
            };
            let fault =
                Diagnostic::mistake(Mistake::UnknownName, format!("{ty} has no `{}`", name.text))
                    .at(name.span);
            Err(cx.build.faults.report(fault.maybe_help(help)))
        }
    }
}
