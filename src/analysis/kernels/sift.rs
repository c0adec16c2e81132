//! Writes out a short filtered list, such as `neighbours(p, compass)`, for the kernels to recognise.
//!
//! Every candidate and its test are worked out first, as the list's own loop would. The loop then
//! goes over them all, and passes over those that failed.

use itertools::Itertools;

use super::unroll::{FreshSlots, listed};
use crate::ir::{Arithmetic, Clause, Expr, ExprKind, FoldKind, Lets, Op, Slot, Type};
use crate::value::Value;

const MOST_CANDIDATES: usize = 27;

pub struct Sifted {
    /// To be bound first, in order.
    pub lets: Lets,
    /// A list written out, each item a test and a value.
    pub candidates: Expr,
    /// For the loop to put each candidate in.
    pub slot: Slot,
    pub passes: Expr,
    pub value: Expr,
}

/// `source` has not been unrolled, and nor has the result.
pub fn sift(fresh: &mut FreshSlots, source: &Expr) -> Option<Sifted> {
    let (mut lets, span) = (Lets::new(), source.span);
    if source.as_constant().is_some() || source.as_op(Op::List).is_some() {
        return None;
    }
    let candidates = candidates(fresh, source, &mut lets)
        .filter(|all| (1..=MOST_CANDIDATES).contains(&all.len()))?;
    let ty = candidates[0].ty.clone();
    let slot = fresh.take();
    let [passes, value] = [0, 1].map(|field| Expr::load(slot, ty.clone(), span).field(field));
    Some(Sifted {
        lets,
        candidates: Expr::op(Op::List, candidates, ty.list(), span),
        slot,
        passes,
        value,
    })
}

/// Each item that the list may have, after whether it does.
fn candidates(fresh: &mut FreshSlots, mut source: &Expr, lets: &mut Lets) -> Option<Vec<Expr>> {
    let span = source.span;
    source.ty.item().filter(|item| item.is_flat() && matches!(source.ty, Type::List(_)))?;
    while let ExprKind::Let(slot, parts) = &source.kind {
        lets.push((*slot, parts[0].clone()));
        source = &parts[1];
    }
    let fold = match &source.kind {
        ExprKind::Fold(fold) => fold,
        ExprKind::Op(Op::Concat, parts) => {
            let parts: Option<Vec<_>> =
                parts.iter().map(|part| candidates(fresh, part, lets)).collect();
            return Some(parts?.concat());
        }
        _ => {
            let always = Expr::bool(true, span);
            return Some(
                listed(source)
                    .or_else(|| block_around(source))?
                    .iter()
                    .map(|item| candidate(fresh, [&always, item], lets))
                    .collect(),
            );
        }
    };
    let [Clause::For(each, items), rest @ ..] = &fold.clauses[..] else { return None };
    let (bound, filters) =
        rest.split_at(rest.iter().take_while(|clause| matches!(clause, Clause::Let(..))).count());
    let values = items
        .as_constant()?
        .items()
        .ok()
        .filter(|values| (1..=MOST_CANDIDATES).contains(&values.len()))?;
    let is_simple = fold.kind == FoldKind::Collect
        && fold.item.is_trivial()
        && filters.iter().all(|clause| matches!(clause, Clause::If(_)));
    let item_type = items.ty.item().filter(|_| is_simple)?;

    let test = filters
        .iter()
        .rev()
        .fold(Expr::bool(true, span), |later, filter| filter.expr().clone().and(later));
    let mut candidates = Vec::new();
    for value in values.iter() {
        lets.push((*each, Expr::constant(value.clone(), item_type.clone(), span)));
        lets.extend(
            bound.iter().filter_map(|clause| Some((clause.binds()?, clause.expr().clone()))),
        );
        candidates.push(candidate(fresh, [&test, &fold.item], lets));
    }
    Some(candidates)
}

/// The positions of a small rectangle whose corners are fixed steps from one position.
fn block_around(source: &Expr) -> Option<Vec<Expr>> {
    let corners =
        source.as_op(Op::Rectangle).filter(|_| source.ty.item() == Some(Type::position(2)))?;
    let [(centre, low), (same, high)] = [stepped(&corners[0])?, stepped(&corners[1])?];
    let position = |(row, col)| {
        let step = Expr::constant(Value::Pair(row, col), Type::position(2), source.span);
        centre.clone().apply(Arithmetic::Add, step)
    };
    let steps = (low[0]..=high[0]).cartesian_product(low[1]..=high[1]);
    (centre == same).then(|| steps.map(position).collect())
}

/// The variable and the short step that the position is the sum of.
fn stepped(position: &Expr) -> Option<(&Expr, [i64; 2])> {
    const LONGEST: u64 = 4;
    if position.is_trivial() {
        return Some((position, [0; 2]));
    }
    let (args, sign) = position
        .as_arithmetic(Arithmetic::Add)
        .zip(Some(1))
        .or(position.as_arithmetic(Arithmetic::Subtract).zip(Some(-1)))?;
    let step = match *args[1].as_constant()? {
        Value::Int(both) => [both; 2],
        Value::Pair(row, col) => [row, col],
        _ => return None,
    };
    let is_short = step.iter().all(|length| length.unsigned_abs() <= LONGEST);
    (is_short && args[0].is_trivial() && args[0].ty == position.ty)
        .then(|| (&args[0], step.map(|length| sign * length)))
}

fn candidate(fresh: &mut FreshSlots, parts: [&Expr; 2], lets: &mut Lets) -> Expr {
    let kept = parts.map(|part| {
        let slot = fresh.take();
        lets.push((slot, part.clone()));
        Expr::load(slot, part.ty.clone(), part.span)
    });
    Expr::tuple(kept.into(), parts[1].span)
}
