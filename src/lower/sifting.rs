//! Comprehensions over a short list that is written out, such as `neighbours(p, compass)`, and any
//! filter or sum of such lists.
//! No list is built: each *candidate* is some words, and a truth that says whether it is an item.

use std::ops::RangeInclusive;

use super::exprs::{borrow, define, word};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{Val, Words};
use super::{folds, invariants, lists, slots};
use crate::ir::{Clause, Expr, ExprKind, Fold, FoldKind, Op, Slot, Type};
use crate::lir::{Operand, Var, Word};

/// The most items, and the most words, of a named list that is kept item by item.
const MOST_NAMED: usize = 9;
const MOST_NAMED_WORDS: usize = 18;

/// The integers of a range with constant ends.
fn constant_range(source: &Expr) -> Option<RangeInclusive<Word>> {
    match source.as_op(Op::Range)? {
        [first, last] if first.ty == Type::Int => {
            Some(first.as_constant()?.as_int()..=last.as_constant()?.as_int())
        }
        _ => None,
    }
}

/// How many candidates the list has, if it is such a list.
fn count(source: &Expr) -> Option<usize> {
    match (&source.kind, &source.ty) {
        (ExprKind::Let(_, parts), _) if parts[0].ty.is_flat() => count(&parts[1]),
        (ExprKind::Const(items), ty) if ty.item()?.is_flat() => Some(items.items().ok()?.len()),
        (ExprKind::Op(Op::List, items), Type::List(item)) if item.is_flat() => Some(items.len()),
        _ if let Some(range) = constant_range(source) => {
            range.size_hint().1.filter(|count| *count <= MOST_NAMED)
        }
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
        && source.as_op(Op::List).or(source.as_op(Op::Range)).is_none()
        && count(source).is_some_and(|count| f.affords(count, size.saturating_add(source.size())))
}

/// Whether every candidate of the list is an item.
fn is_unfiltered(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Let(_, parts) => is_unfiltered(&parts[1]),
        ExprKind::Op(Op::Concat, parts) => parts.iter().all(is_unfiltered),
        ExprKind::Fold(fold) => {
            !fold.clauses.iter().any(|clause| matches!(clause, Clause::If(_)))
                && is_unfiltered(fold.clauses[0].expr())
        }
        _ => true,
    }
}

/// Gives a slot its list item by item, if the length is fixed and nothing needs the list whole. Says
/// whether it has.
pub fn define_listed<'a>(f: &mut Lowering<'a>, slot: Slot, list: &'a Expr) -> bool {
    let storage = &f.analysis.storage;
    let (Type::List(item), Some(count @ 1..=MOST_NAMED)) = (&list.ty, count(list)) else {
        return false;
    };
    let suits = (1..=MOST_NAMED_WORDS).contains(&(count * item.width()))
        && storage.uses.is_only_read(slot)
        && !storage.framed.contains(&slot)
        && !storage.changed.contains(&slot)
        && is_unfiltered(list)
        && !list.calls_run()
        && !invariants::is_kept(f, list)
        && (list.as_op(Op::List).is_some() || is_siftable(f, list, 0));
    if suits {
        let items = f.scope(|f| candidates(f, list));
        let words: Words = items.into_iter().flat_map(|(_, item)| item.words).collect();
        slots::declare_listed(f, slot, count, &words, false);
    }
    suits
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
        _ if let Some(range) = constant_range(source) => {
            range.map(|number| (1.into(), Val::one(number.into()))).collect()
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
