//! Writes out a fold over a short list, for the kernels to recognise.

use super::unroll::{Unroller, listed};
use crate::ir::{
    Arithmetic, Clause, Comparison, Expr, ExprKind, Fold, FoldKind, Op, Slot, Type, after,
};
use crate::value::Value;

impl Unroller<'_> {
    /// The same fold, if one of its sources is a list that need not be built.
    fn sifted(&mut self, fold: &Fold, like: &Expr) -> Option<Expr> {
        let (index, (lets, own)) =
            fold.clauses.iter().enumerate().find_map(|(index, clause)| {
                let Clause::For(item, source) = clause else { return None };
                Some((index, self.sift(source)?.clauses(*item)))
            })?;
        // A fold starts with a `For`, so what the first needs is bound outside it.
        let (outside, inside) = if index == 0 { (lets, Vec::new()) } else { (Vec::new(), lets) };
        let mut fold = fold.clone();
        fold.clauses.splice(
            index..=index,
            inside.into_iter().map(|(slot, value)| Clause::Let(slot, value)).chain(own),
        );
        Some(after(outside, Expr::fold(fold, like.ty.clone(), like.span)))
    }

    /// The same fold with one loop, if it has several short ones.
    fn flattened(&mut self, fold: &Fold, like: &Expr) -> Option<Expr> {
        let is_nested = fold.clauses[1..].iter().any(|clause| matches!(clause, Clause::For(..)));
        let items = (self.is_thorough && is_nested)
            .then(|| Expr::list_of(fold.item.clone(), fold.clauses.clone()))?;
        self.over(&items, like, |item, clauses| Fold { clauses, item, ..fold.clone() })
    }

    /// The fold that `make` gives for an item of a list that need not be built, and its clauses.
    fn over(
        &mut self,
        list: &Expr,
        like: &Expr,
        make: impl FnOnce(Expr, Vec<Clause>) -> Fold,
    ) -> Option<Expr> {
        let slot = self.fresh();
        let (lets, clauses) = self.sift(list)?.clauses(slot);
        let fold = make(Expr::load(slot, list.ty.item()?, list.span), clauses.into());
        Some(after(lets, Expr::fold(fold, like.ty.clone(), like.span)))
    }

    /// The same expression, if it names, counts or looks through a list that need not be built.
    pub(super) fn without_list(&mut self, expr: &Expr) -> Option<Expr> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Let(slot, parts) => {
                let item = self.fresh();
                let (lets, clauses) = self.sift(&parts[0])?.clauses(item);
                let list =
                    Expr::list_of(Expr::load(item, parts[0].ty.item()?, span), clauses.into());
                let mut body = parts[1].clone();
                body.replace(&mut |part| (part.as_load() == Some(*slot)).then(|| list.clone()));
                Some(after(lets, body))
            }
            ExprKind::Op(Op::Length, args) => self.over(&args[0], expr, |_, clauses| {
                let kind = FoldKind::Reduce(Op::Arithmetic(Arithmetic::Add));
                Fold {
                    kind,
                    clauses,
                    item: Expr::int(1, span),
                    otherwise: Some(Expr::int(0, span)),
                }
            }),
            ExprKind::Op(Op::Contains, args) if args[1].is_trivial() => {
                self.over(&args[0], expr, |item, mut clauses| {
                    clauses.push(Clause::If(item.compare(Comparison::Equal, args[1].clone())));
                    let [item, otherwise] = [true, false].map(|truth| Expr::bool(truth, span));
                    Fold { kind: FoldKind::First, clauses, item, otherwise: Some(otherwise) }
                })
            }
            _ => None,
        }
    }

    pub(super) fn fold(&mut self, fold: &Fold, like: &Expr) -> Expr {
        if let Some(sifted) = self.flattened(fold, like).or_else(|| self.sifted(fold, like)) {
            return self.expr(&sifted);
        }
        let Some((Clause::For(slot, source), rest)) = fold.clauses.split_first() else {
            unreachable!("a fold starts with a `For`")
        };
        let source = self.expr(source);
        let items = listed(&source)
            .filter(|items| self.unrolls(fold, rest) && self.affords(items.len(), like.size()));
        if let Some(unrolled) =
            items.and_then(|items| self.unrolled(fold, *slot, &items, rest, like))
        {
            return unrolled;
        }
        let mut clauses = vec![self.for_clause(*slot, source)];
        for clause in rest {
            let value = self.expr(clause.expr());
            clauses.extend(match clause {
                Clause::For(slot, _) => Some(self.for_clause(*slot, value)),
                Clause::Let(slot, _) => {
                    self.bind(*slot, &value, false).map(|fresh| Clause::Let(fresh, value))
                }
                Clause::If(_) => Some(Clause::If(value)),
            });
        }
        let item = self.expr(&fold.item);
        let otherwise = fold.otherwise.as_ref().map(|otherwise| self.expr(otherwise));
        Expr::fold(Fold { kind: fold.kind, clauses, item, otherwise }, like.ty.clone(), like.span)
    }

    fn for_clause(&mut self, slot: Slot, source: Expr) -> Clause {
        Clause::For(self.rename(slot, source.ty.item().unwrap_or_default()), source)
    }

    fn unrolled(
        &mut self,
        fold: &Fold,
        slot: Slot,
        items: &[Expr],
        rest: &[Clause],
        like: &Expr,
    ) -> Option<Expr> {
        let otherwise = fold.otherwise.as_ref().map(|otherwise| self.expr(otherwise));
        let stand_in = (is_extreme(fold) && !filters(rest).is_empty()).then(|| self.fresh());
        let mut one = |item: &Expr, skipped: Expr| {
            self.with(slot, item.clone(), |this| this.filtered(rest, &fold.item, skipped))
        };
        let mut first =
            |otherwise| items.iter().rev().fold(otherwise, |later, own| one(own, later));
        match (fold.kind, otherwise) {
            (FoldKind::First, Some(otherwise)) => Some(first(otherwise)),
            (FoldKind::Reduce(op), Some(otherwise)) => {
                // The first item that passes stands in for those that do not, since it may count twice.
                let (lets, neutral) = match stand_in {
                    Some(own) => {
                        (vec![(own, first(otherwise))], Expr::load(own, like.ty.clone(), like.span))
                    }
                    None => (Vec::new(), otherwise),
                };
                let terms = items.iter().map(|item| one(item, neutral.clone()));
                let join =
                    |so_far, term| Expr::op(op, vec![so_far, term], like.ty.clone(), like.span);
                Some(after(lets, terms.reduce(join).unwrap_or(neutral)))
            }
            _ => {
                // A collection can be written out only if every filter is decided now.
                let absent = Expr::constant(Value::Unset, fold.item.ty.clone(), like.span);
                let parts: Vec<Expr> = items
                    .iter()
                    .map(|item| one(item, absent.clone()))
                    .filter(|part| *part != absent)
                    .collect();
                let op = [
                    (Op::Set, matches!(like.ty, Type::Set(_))),
                    (Op::Map, matches!(like.ty, Type::Map(..))),
                ]
                .into_iter()
                .find(|(_, is_it)| *is_it);
                let is_decided = parts.iter().all(|part| !part.contains(&|inner| *inner == absent));
                is_decided.then(|| {
                    Expr::op(op.map_or(Op::List, |(op, _)| op), parts, like.ty.clone(), like.span)
                })
            }
        }
    }

    /// The item if it passes the clauses, and otherwise `skipped`, which is written once.
    fn filtered(&mut self, clauses: &[Clause], item: &Expr, skipped: Expr) -> Expr {
        if let [Clause::Let(slot, value), rest @ ..] = clauses {
            let value = self.expr(value);
            return self.with(*slot, value, |this| this.filtered(rest, item, skipped));
        }
        let passes = clauses
            .iter()
            .rev()
            .fold(Expr::bool(true, item.span), |later, filter| self.expr(filter.expr()).and(later));
        if passes.as_bool() == Some(false) {
            skipped
        } else {
            Expr::choice(passes, self.expr(item), skipped)
        }
    }

    /// Whether the later clauses are `Let`s and then filters, and a skipped item has a neutral value.
    fn unrolls(&self, fold: &Fold, rest: &[Clause]) -> bool {
        let has_neutral = is_total(fold)
            || self.is_thorough && is_extreme(fold)
            || !matches!(fold.kind, FoldKind::Reduce(_));
        only_filter(rest) && (filters(rest).is_empty() || has_neutral)
    }
}

/// Whether the clauses are `Let`s and then filters.
pub(super) fn only_filter(clauses: &[Clause]) -> bool {
    filters(clauses).iter().all(|clause| matches!(clause, Clause::If(_)))
}

/// The clauses after the `Let`s.
fn filters(clauses: &[Clause]) -> &[Clause] {
    &clauses[clauses.iter().take_while(|clause| matches!(clause, Clause::Let(..))).count()..]
}

fn is_extreme(fold: &Fold) -> bool {
    matches!(fold.kind, FoldKind::Reduce(Op::Min | Op::Max))
}

/// Whether the fold's value for no items changes nothing as an item.
fn is_total(fold: &Fold) -> bool {
    matches!(
        fold.kind,
        FoldKind::Reduce(
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Multiply)
                | Op::Saturating(Arithmetic::Add)
        )
    )
}
