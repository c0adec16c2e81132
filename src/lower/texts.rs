//! Building text.

use super::edits::Holder;
use super::exprs::{borrow, evaluate};
use super::function::Lowering;
use super::operations::{by_library, with_operands};
use super::sequences::slice_ends;
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{folds, invariants, loops};
use crate::ir::{Edges, Expr, ExprKind, GridType, Op, Type};
use crate::lir::{Operand, Word};
use crate::runtime::routines;
use crate::syntax::ast::Format;
use crate::value::NEVER;

/// Adds text, a character, the digits of an integer, or a flat grid with edges and cells of a byte.
pub fn append(f: &mut Lowering, holder: Holder, ty: &Type, part: Operand) {
    let trail = holder.trail(f);
    let text = holder.object(f);
    let text = match ty {
        Type::Text => call!(f, routines::texts::append, trail, text, part),
        Type::Char => call!(f, routines::texts::append_character, trail, text, part),
        Type::Grid(_) => call!(f, routines::texts::append_grid, trail, text, part),
        _ => call!(f, routines::texts::append_integer, trail, text, part),
    };
    holder.set_limited(f, text);
}

/// The same, but not of a grid, and filled up to the format's width.
fn append_padded(f: &mut Lowering, holder: Holder, (ty, part): (&Type, Operand), format: Format) {
    let trail = holder.trail(f);
    let text = holder.object(f);
    let format = f.pin((ty.clone(), format));
    holder.set_limited(f, call!(f, routines::texts::append_padded, trail, text, part, format));
}

fn append_expr<'a>(f: &mut Lowering<'a>, holder: Holder, expr: &'a Expr) {
    match &expr.kind {
        ExprKind::Op(Op::Concat, parts) => traps::within(f, Enclosing::Expr(expr), |f| {
            parts.iter().for_each(|part| f.scope(|f| append_expr(f, holder, part)));
        }),
        ExprKind::Op(op @ Op::Format(format, knows_never), args) => {
            traps::within(f, Enclosing::Expr(expr), |f| {
                with_operands(f, args, |f, operands| {
                    let b = f.b;
                    let (ty, words) = operands[0];
                    let is_plain = match ty {
                        _ if format.decimals.is_some() => 0.into(),
                        Type::Grid(_) if format.width > 0 => 0.into(),
                        Type::Int if *knows_never => {
                            b.and(b.ne(words[0], NEVER), b.ne(words[0], -NEVER))
                        }
                        Type::Grid(GridType { of_numbers: false, rank: 2, edges }) => {
                            i64::from(*edges != Edges::Endless && !f.settings.has_wide_cells).into()
                        }
                        _ => i64::from(matches!(ty, Type::Int | Type::Char | Type::Text)).into(),
                    };
                    b.branch(is_plain, |is_plain| {
                        f.scope(|f| {
                            if is_plain && format.width > 0 {
                                return append_padded(f, holder, (ty, words[0]), *format);
                            } else if is_plain {
                                return append(f, holder, ty, words[0]);
                            }
                            let text = by_library(f, *op, operands, &Type::Text);
                            let text = f.borrowed(&Type::Text, text).word();
                            append(f, holder, &Type::Text, text);
                        });
                    });
                });
            })
        }
        _ => {
            let part = borrow(f, expr).word();
            append(f, holder, &expr.ty, part);
        }
    }
}

fn empty(f: &Lowering) -> Holder<'static> {
    Holder::fresh(f, &Type::Text, call!(f, routines::texts::new))
}

/// `Op::Concat` or `Op::Format`.
pub fn build<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    if let Some([only @ Expr { ty: Type::Text, .. }]) = expr.as_op(Op::Concat) {
        return evaluate(f, only);
    }
    let text = empty(f);
    f.scope(|f| append_expr(f, text, expr));
    text.into_value(f)
}

pub fn slice<'a>(f: &mut Lowering<'a>, op: Op, args: &'a [Expr]) -> Val {
    let text = borrow(f, &args[0]).word();
    let [first, last] = slice_ends(f, op, &args[1..]);
    Val::owned(call!(f, routines::texts::slice, text, first, last))
}

/// `library::JOIN`.
pub fn join<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Val {
    let b = f.b;
    let [list, between] = args else { unreachable!("`join` has two operands") };
    let ty = list.ty.item().unwrap_or_default();
    let text = empty(f);
    let is_later = b.var(0);
    let written = between.as_constant().map(|own| own.as_text().as_str().as_bytes());
    let separate = |f: &mut Lowering<'a>, between: Operand| {
        let (ty, part) = match written {
            Some([]) => return,
            Some([only]) => (Type::Char, Word::from(*only).into()),
            _ => (Type::Text, between),
        };
        b.when(b.get(is_later), || append(f, text, &ty, part));
        b.set(is_later, 1);
    };
    match list.as_collecting() {
        // A constant cannot be an error, so it may come first, and the list need not be built.
        Some(fold) if between.as_constant().is_some() => {
            let between = borrow(f, between).word();
            traps::within(f, Enclosing::Expr(list), |f| {
                // An item that is put together goes straight into the text, unless threads may make it.
                let is_built =
                    matches!(fold.item.kind, ExprKind::Op(Op::Concat | Op::Format(..), _));
                if is_built && !list.calls_run() {
                    return folds::rounds(f, &fold.clauses, fold, &mut |f| {
                        separate(f, between);
                        f.scope(|f| append_expr(f, text, &fold.item));
                    });
                }
                folds::items(f, fold, list, &mut |f, item| {
                    let item = f.borrowed(&ty, item).word();
                    separate(f, between);
                    append(f, text, &ty, item);
                });
            });
        }
        _ => {
            let items = super::sequences::of(f, list, &Default::default());
            let between = borrow(f, between).word();
            loops::each_item(f, &items, usize::MAX, &mut |f, item| {
                separate(f, between);
                append(f, text, &ty, item.word());
            });
        }
    }
    text.into_value(f)
}

/// `Op::Index`, if it takes one of the `lines` of a variable's grid or of its transpose.
pub fn line_of_grid<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Option<Val> {
    let whole = &args[0].as_call("lines").filter(|_| !invariants::is_kept(f, &args[0]))?[0];
    let transposed = whole.as_call("transposed").map(|args| &args[0]);
    let grid = transposed.unwrap_or(whole);
    let ty = grid.ty.grid().filter(|_| grid.as_load().is_some())?;
    if ty.of_numbers || ty.rank != 2 || ty.edges == Edges::Endless {
        return None;
    }
    let object = super::slots::words(f, grid.as_load()?)[0];
    let index = super::exprs::word(f, &args[1]);
    let line = call!(f, routines::rows::line_of, object, index, i64::from(transposed.is_some()));
    f.b.rarely(f.b.not(line), || {
        f.scope(|f| {
            let count = super::sequences::of(f, &args[0], &Default::default()).len(f.b);
            super::lists::check_index(f, index, count);
        })
    });
    Some(Val::owned(line))
}
