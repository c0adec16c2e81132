//! Comprehensions over a short list that is written out, such as `neighbours(p, compass)`, and any
//! filter or sum of such lists.
//! No list is built: each *candidate* is some words, and a truth that says whether it is an item.

use super::exprs::{borrow, define, word};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{folds, lists, slots};
use crate::ir::{Clause, Expr, ExprKind, Fold, FoldKind, Op, Type};
use crate::lir::{Operand, Var};

/// How many candidates the list has, if it is such a list.
fn count(source: &Expr) -> Option<usize> {
    match (&source.kind, &source.ty) {
        (ExprKind::Let(_, parts), _) if parts[0].ty.is_flat() => count(&parts[1]),
        (ExprKind::Const(items), ty) if ty.item()?.is_flat() => Some(items.items().ok()?.len()),
        (ExprKind::Op(Op::List, items), Type::List(item)) if item.is_flat() => Some(items.len()),
        (ExprKind::Op(Op::Concat, parts), Type::List(_)) => parts.iter().map(count).sum(),
        (ExprKind::Fold(fold), Type::List(item))
            if fold.kind == FoldKind::Collect && item.is_flat() =>
        {
            let is_plain = |clause: &Clause| match clause {
                Clause::For(..) => false,
                Clause::Let(_, value) => value.ty.is_flat(),
                Clause::If(_) => true,
            };
            count(fold.clauses[0].expr()).filter(|_| fold.clauses[1..].iter().all(is_plain))
        }
        _ => None,
    }
}

/// Whether the source is such a comprehension, and a body of this size can be written out for each
/// of its candidates.
pub fn is_siftable(f: &mut Lowering, source: &Expr, size: usize) -> bool {
    source.as_constant().is_none()
        && source.as_op(Op::List).is_none()
        && count(source).is_some_and(|count| f.affords(count, size.saturating_add(source.size())))
}

/// Works out every candidate and its test first, as building the list would.
pub fn candidates<'a>(f: &mut Lowering<'a>, source: &'a Expr) -> Vec<(Operand, Val)> {
    traps::within(f, Enclosing::Expr(source), |f| match &source.kind {
        ExprKind::Let(slot, parts) => {
            define(f, *slot, &parts[0]);
            candidates(f, &parts[1])
        }
        ExprKind::Const(_) | ExprKind::Op(Op::List, _) => {
            let items = lists::written_items(f, source, borrow);
            items.into_iter().map(|item| (1.into(), item)).collect()
        }
        ExprKind::Op(Op::Concat, parts) => {
            parts.iter().flat_map(|part| candidates(f, part)).collect()
        }
        ExprKind::Fold(fold) => {
            let inner = candidates(f, fold.clauses[0].expr());
            inner.into_iter().map(|(passes, item)| sifted(f, fold, passes, item)).collect()
        }
        _ => unreachable!("the source is siftable"),
    })
}

/// What the comprehension makes of one candidate of its source.
fn sifted<'a>(
    f: &mut Lowering<'a>,
    fold: &'a Fold,
    mut passes: Operand,
    item: Val,
) -> (Operand, Val) {
    let b = f.b;
    let rest = &fold.clauses[1..];
    let first = fold.clauses[0].binds().expect("a fold starts with a `For`");
    let filters = rest.iter().position(|clause| matches!(clause, Clause::If(_)));
    let needs_no_branch = b.constant(passes) == Some(1)
        && filters.is_none_or(|index| index + 1 == rest.len() && fold.item.is_trivial());
    if needs_no_branch {
        slots::bind(f, first, item, false);
        for clause in rest {
            match clause {
                Clause::Let(slot, value) => define(f, *slot, value),
                filter => passes = word(f, filter.expr()),
            }
        }
        return (passes, borrow(f, &fold.item));
    }
    let is_kept = fold.item.as_load() == Some(first);
    let words: Vec<Var> = (0..fold.item.ty.width()).map(|_| b.join()).collect();
    let is_item = b.join();
    words.iter().chain([&is_item]).for_each(|var| b.set(*var, 0));
    b.when(passes, || {
        f.scope(|f| {
            folds::rest_of(f, fold, item.clone(), &mut |_, made| {
                words.iter().zip(made.words).for_each(|(var, word)| b.set(*var, word));
                b.set(is_item, 1);
            })
        })
    });
    // What the source's test proves of a candidate is known again wherever this one is tested.
    let passes = b.and(passes, b.get(is_item));
    (passes, if is_kept { item } else { Val::of(words.iter().map(|var| b.get(*var))) })
}
