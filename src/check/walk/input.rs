//! Lowers the `input` declaration. Each item sees the names of those before it.

use itertools::Itertools;

use super::context::Context;
use super::expressions::{lower_as, lower_condition, lower_expr, range_ends};
use super::input_grid::grid_format;
use crate::check::faults::{Checked, all};
use crate::check::names::Binding;
use crate::diagnostic::{Mistake, Span};
use crate::encoding::{compound_message, first_compound, is_printable};
use crate::ir::{
    Cases, Expr, Field, InputFormat, Item, ItemKind, Limits, LinePart, Records, Slot, Token, Type,
};
use crate::syntax::ast::{self, ExprKind, InputItem, InputKind, Name, Operator};
use crate::value::Value;

/// The names that a list of items has read so far.
type Names<'a> = Vec<(&'a Name, Slot)>;

pub fn lower_input<'a>(
    cx: &mut Context<'a>,
    input: &'a ast::Input,
    span: Span,
) -> Checked<InputFormat> {
    let cases = match &input.cases {
        ast::Cases::One => Ok(Cases::One),
        ast::Cases::Counted(limits) => limits
            .as_ref()
            .map(|limits| lower_limits(cx, limits, &Type::Int).map(Box::new))
            .transpose()
            .map(Cases::Counted),
        ast::Cases::Until(sentinel) => Ok(Cases::Until(sentinel.clone())),
        ast::Cases::ToTheEnd => Ok(Cases::ToTheEnd),
    };
    // Lines are skipped before any field is read, so no field's name is known yet.
    let comments = lower_comments(cx, &input.items);
    let items = input_items(cx, &input.items, None, span);
    cx.evidence.mentioned.clear();
    let assumption = |item: &InputItem| {
        if let InputKind::Assume(promise) = &item.kind {
            Some((promise.clone(), item.span))
        } else {
            None
        }
    };
    Ok(InputFormat {
        requirements: lower_requirements(cx, &input.items)?,
        cases: cases?,
        items: items?,
        comments: comments?,
        assumptions: input.items.iter().filter_map(assumption).collect(),
    })
}

fn lower_comments<'a>(cx: &mut Context<'a>, items: &'a [InputItem]) -> Checked<Vec<(Slot, Expr)>> {
    let skips = items.iter().filter_map(|item| match &item.kind {
        InputKind::Skip(name, condition) => Some((name, condition)),
        _ => None,
    });
    all(skips.map(|(name, condition)| {
        cx.scoped(|cx| {
            let slot = input_name(cx, name, Ok(Type::Text), Some(&mut Names::new()))?;
            Ok((slot, lower_condition(cx, condition)?))
        })
    }))
}

/// Inside a record, `record` gathers the names, which are then local.
fn input_items<'a>(
    cx: &mut Context<'a>,
    items: &'a [InputItem],
    mut record: Option<&mut Names<'a>>,
    span: Span,
) -> Checked<Vec<Item>> {
    let is_record = record.is_some();
    let items = all(items
        .iter()
        .filter(|item| match item.kind {
            InputKind::Require(..) | InputKind::Assume(_) => false,
            InputKind::Skip(..) => is_record,
            _ => true,
        })
        .map(|item| {
            let mut define = |cx: &mut Context<'a>, name: &'a Name, ty: Checked<Type>| {
                input_name(cx, name, ty, record.as_deref_mut())
            };
            let kind = match &item.kind {
                InputKind::Line(parts) => {
                    ItemKind::Line(line_parts(cx, parts, &mut define, item.span)?)
                }
                InputKind::Skip(..) => {
                    return cx.advise(
                        Mistake::InputFormat,
                        item.span,
                        "`skip` applies to the whole input",
                        "move it out of the record",
                    );
                }
                InputKind::Lines { count, name, items, until } => {
                    let count = count
                        .as_ref()
                        .map(|count| lower_as(cx, count, &Type::Int, "the number of lines"))
                        .transpose();
                    let mut names = Names::new();
                    let (inner, requirements) = cx.scoped(|cx| {
                        (
                            input_items(cx, items, Some(&mut names), item.span),
                            lower_requirements(cx, items),
                        )
                    });
                    let ty = Type::Tuple(
                        names.iter().map(|(_, slot)| cx.build.slots[*slot].ty.clone()).collect(),
                        Some(names.iter().map(|(name, _)| name.text.clone()).collect()),
                    );
                    cx.symbols
                        .note_record(|| names.iter().map(|(name, _)| (*name).clone()).collect());
                    let slot = define(
                        cx,
                        name,
                        inner.as_ref().map(|_| ty.list()).map_err(|reported| *reported),
                    )?;
                    let fields = names.iter().map(|(_, slot)| *slot).collect();
                    ItemKind::Records(Records {
                        name: name.text.clone(),
                        slot,
                        count: count?,
                        until: until.clone(),
                        items: inner?,
                        requirements: requirements?,
                        fields,
                    })
                }
                InputKind::Grid(grid) if is_record && grid.name.is_none() => {
                    return cx.advise(
                        Mistake::InputFormat,
                        item.span,
                        "a grid in a record needs a name",
                        "end the line with `as shape`",
                    );
                }
                InputKind::Grid(grid) => {
                    ItemKind::Grid(grid_format(cx, grid, &mut define, item.span)?)
                }
                InputKind::Rest(name, letters) => {
                    ItemKind::Rest(define(cx, name, Ok(Type::Text))?, lower_letters(cx, letters)?)
                }
                InputKind::Require(..) | InputKind::Assume(_) => {
                    unreachable!("they are filtered out")
                }
            };
            Ok(Item { kind, span: item.span })
        }))?;
    if items.is_empty() {
        cx.refuse(Mistake::InputFormat, span, "this reads nothing")
    } else {
        Ok(items)
    }
}

fn input_name<'a>(
    cx: &mut Context<'a>,
    name: &'a Name,
    ty: Checked<Type>,
    record: Option<&mut Names<'a>>,
) -> Checked<Slot> {
    ty.iter().for_each(|ty| cx.note_type(name.span, ty));
    let slot = ty.clone().map(|ty| cx.build.slots.add(&name.text, &ty));
    let binding = slot
        .and_then(|slot| Ok(Binding::Value(Expr::load(slot, ty?, name.span))))
        .unwrap_or(Binding::Broken);
    match record {
        _ if name.text == "_" => {}
        Some(names) if names.iter().any(|(own, _)| own.text == name.text) => {
            return cx.refuse(
                Mistake::Repeated,
                name.span,
                format!("`{}` is already a field of this record", name.text),
            );
        }
        Some(names) => {
            cx.names.declare_local(name, binding);
            names.push((name, slot?));
        }
        None => {
            cx.names.declare_global(&mut cx.build.faults, name, binding);
            cx.build.slots.fix_for_case(slot?);
        }
    }
    slot
}

fn lower_requirements<'a>(
    cx: &mut Context<'a>,
    items: &'a [InputItem],
) -> Checked<Vec<(Expr, Expr)>> {
    lower_requirements_or(cx, items, "the input does not meet this requirement")
}

/// `unmet` is the message of those that give none.
pub fn lower_requirements_or<'a>(
    cx: &mut Context<'a>,
    items: &'a [InputItem],
    unmet: &str,
) -> Checked<Vec<(Expr, Expr)>> {
    let stated = items.iter().filter_map(|item| {
        if let InputKind::Require(condition, message) = &item.kind {
            Some((condition, message))
        } else {
            None
        }
    });
    all(stated.map(|(condition, message)| {
        let message = message
            .as_ref()
            .map_or(Ok(Expr::text(unmet, condition.span)), |message| lower_expr(cx, message));
        Ok((lower_condition(cx, condition)?, message?))
    }))
}

pub fn lower_limits<'a>(cx: &mut Context<'a>, range: &'a ast::Expr, ty: &Type) -> Checked<Limits> {
    range_ends(cx, range, ty).map(|(low, high)| Limits { low, high, span: range.span })
}

/// A range, or one number that is both its ends.
pub fn lower_amount<'a>(cx: &mut Context<'a>, amount: &'a ast::Expr) -> Checked<Limits> {
    if let ExprKind::Binary(Operator::Range, ..) = *amount.kind {
        return lower_limits(cx, amount, &Type::Int);
    }
    lower_as(cx, amount, &Type::Int, "an amount").map(|exact| Limits {
        low: exact.clone(),
        high: exact,
        span: amount.span,
    })
}

pub fn lower_letters<'a>(cx: &mut Context<'a>, expr: &'a ast::Expr) -> Checked<Vec<char>> {
    if let ExprKind::Binary(Operator::Add, left, right) = &*expr.kind {
        let both = [lower_letters(cx, left)?, lower_letters(cx, right)?].concat();
        return Ok(both.into_iter().unique().collect());
    }
    let value = lower_expr(cx, expr)?;
    if let Some(Value::Text(text)) = value.as_constant()
        && let Some((_, cluster)) = first_compound(text.as_str())
    {
        return cx.refuse(Mistake::BadValue, expr.span, compound_message(cluster));
    }
    let letters = match value.as_constant() {
        Some(Value::Char(letter)) => Some(vec![*letter]),
        Some(constant) if value.ty.item() == Some(Type::Char) => {
            constant.items().ok().map(|items| items.iter().map(Value::as_char).collect())
        }
        _ => None,
    };
    match letters.filter(|letters| letters.iter().all(|letter| is_printable(*letter))) {
        Some(letters) if !letters.is_empty() => Ok(letters.into_iter().unique().collect()),
        _ if value.ty.item() == Some(Type::Int) => cx.advise(
            Mistake::WrongType,
            expr.span,
            "a grid of numbers takes one range",
            "write a range such as `-1..1`, and rule other values out with `require`",
        ),
        _ => cx.advise(
            Mistake::NotConstant,
            expr.span,
            "an alphabet is printable characters, known before the input is read",
            "write text, a range, or a sum of them: `\".#\" + ('a'..'z')`",
        ),
    }
}

fn line_parts<'a>(
    cx: &mut Context<'a>,
    parts: &'a [ast::LinePart],
    define: &mut impl FnMut(&mut Context<'a>, &'a Name, Checked<Type>) -> Checked<Slot>,
    span: Span,
) -> Checked<Vec<LinePart>> {
    let parts = all(parts.iter().map(|part| match part {
        ast::LinePart::Literal(text) => Ok(LinePart::Literal(text.clone())),
        ast::LinePart::Field(field) => {
            lower_field(cx, field, define).map(|field| LinePart::Field(Box::new(field)))
        }
    }))?;
    if !LinePart::fields(&parts).map(|field| field.default.is_some()).all_equal() {
        return cx.advise(
            Mistake::InputFormat,
            span,
            "a line that may be missing needs a default for every field",
            "add `else` and a value to each",
        );
    }
    Ok(parts)
}

fn lower_field<'a>(
    cx: &mut Context<'a>,
    field: &'a ast::Field,
    define: &mut impl FnMut(&mut Context<'a>, &'a Name, Checked<Type>) -> Checked<Slot>,
) -> Checked<Field> {
    let ty = match field.token {
        Token::Int => Type::Int,
        Token::Real => Type::Real,
        Token::Char => Type::Char,
        Token::Word | Token::Text | Token::Raw => Type::Text,
    };
    let (numeric, textual) = if matches!(ty, Type::Int | Type::Real) {
        (field.limits.as_ref(), None)
    } else {
        (None, field.limits.as_ref())
    };
    let limits = numeric.map(|limits| lower_limits(cx, limits, &ty)).transpose();
    let letters = textual.map(|letters| lower_letters(cx, letters)).transpose();
    let count = field
        .count
        .as_ref()
        .map(|count| {
            count
                .as_ref()
                .map(|count| lower_as(cx, count, &Type::Int, "a list's length"))
                .transpose()
        })
        .transpose();
    let ty = if field.count.is_some() { ty.list() } else { ty };
    let default = field
        .default
        .as_ref()
        .map(|value| lower_as(cx, value, &ty, "this field's default"))
        .transpose();
    let slot = define(cx, &field.name, Ok(ty))?;
    if field.token == Token::Raw && field.count.is_some() {
        return cx.advise(
            Mistake::InputFormat,
            field.name.span,
            "a `raw` field cannot be a list",
            "for several lines, write `lines rows \"{row: raw}\"`",
        );
    }
    Ok(Field {
        name: field.name.text.clone(),
        slot,
        token: field.token,
        count: count?,
        limits: limits?,
        letters: letters?,
        default: default?,
    })
}
