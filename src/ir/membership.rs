//! `item in list`, for a list that has a cached set. The set is looked into unless the list is short.

use super::{Clause, Comparison, Expr, ExprKind, Fold, FoldKind, Op, Slot, Type};

/// A list of up to this many items is looked through as quickly as a set.
const LONGEST_SCANNED: i64 = 12;

/// The set of a list's items. `each` is a new slot for them.
pub fn set_of_items(list: &Expr, each: Slot) -> Expr {
    let ty = list.ty.item().unwrap_or_default();
    let item = Expr::load(each, ty.clone(), list.span);
    let clauses = vec![Clause::For(each, list.clone())];
    Expr::fold(
        Fold { kind: FoldKind::Collect, clauses, item, otherwise: None },
        ty.set(),
        list.span,
    )
}

/// The list, if the set is what `set_of_items` makes of a variable.
pub fn listed_items(set: &Expr) -> Option<&Expr> {
    let ExprKind::Fold(fold) = &set.kind else { return None };
    let [Clause::For(each, list)] = &fold.clauses[..] else { return None };
    let is_plain = fold.kind == FoldKind::Collect && fold.item.as_load() == Some(*each);
    (is_plain && list.as_load().is_some() && matches!(list.ty, Type::List(_))).then_some(list)
}

fn is_short(list: &Expr) -> Expr {
    list.clone().length().compare(Comparison::LessOrEqual, Expr::int(LONGEST_SCANNED, list.span))
}

/// `set` is the cache of `set_of_items`, and the slots are new ones for a boolean and for the item.
pub fn with_index(
    [list, item]: [&Expr; 2],
    set: Expr,
    [short, wanted]: [Slot; 2],
    like: &Expr,
) -> Expr {
    let span = like.span;
    let look_in = |whole| {
        Expr::op(
            Op::Contains,
            vec![whole, Expr::load(wanted, item.ty.clone(), span)],
            Type::Bool,
            span,
        )
    };
    let found =
        Expr::choice(Expr::load(short, Type::Bool, span), look_in(list.clone()), look_in(set));
    // The list is worked out before the item, as it was.
    Expr::bind(short, is_short(list), Expr::bind(wanted, item.clone(), found)).at(span)
}

/// The list and the item, if `with_index` has made the expression.
pub fn indexed_membership(expr: &Expr) -> Option<[&Expr; 2]> {
    let ExprKind::Let(short, outer) = &expr.kind else { return None };
    let ExprKind::Let(wanted, inner) = &outer[1].kind else { return None };
    let ExprKind::If(parts) = &inner[1].kind else { return None };
    let list = &parts[1].as_op(Op::Contains)?[0];
    let set = &parts[2].as_op(Op::Contains)?[0];
    let ExprKind::Cached(_, items) = &set.kind else { return None };
    let ExprKind::Fold(fold) = &items.kind else { return None };
    let is_it = **items == set_of_items(list, fold.clauses[0].binds()?)
        && *expr == with_index([list, &inner[0]], set.clone(), [*short, *wanted], expr);
    is_it.then_some([list, &inner[0]])
}
