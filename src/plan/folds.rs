//! Specialises folds: one over a short list is written out.

use super::sequences::Nest;
use super::sift::{Sifted, sift};
use super::specialise::{Specialiser, is_cheap, size};
use super::unroll::listed;
use crate::ir::{Arithmetic, Clause, Expr, ExprKind, Fold, FoldKind, Lets, Op, Slot, Type, after};
use crate::value::Value;

impl Specialiser<'_> {
    /// The same fold, if one of its sources is a list that need not be built.
    fn sifted(&mut self, fold: &Fold, like: &Expr) -> Option<Expr> {
        let (index, item, Sifted { lets, candidates, slot, passes, value }) =
            fold.clauses.iter().enumerate().find_map(|(index, clause)| {
                let Clause::For(item, source) = clause else { return None };
                Some((index, *item, sift(&mut self.types, source)?))
            })?;
        // A fold starts with a `For`, so what the first needs is bound outside it.
        let (outside, inside) = if index == 0 { (lets, Vec::new()) } else { (Vec::new(), lets) };
        let own = [Clause::For(slot, candidates), Clause::Let(item, value), Clause::If(passes)];
        let mut fold = fold.clone();
        fold.clauses.splice(
            index..=index,
            inside.into_iter().map(|(slot, value)| Clause::Let(slot, value)).chain(own),
        );
        Some(after(outside, Expr::fold(fold, like.ty.clone(), like.span)))
    }

    pub(super) fn fold(&mut self, fold: &Fold, like: &Expr) -> Expr {
        if let Some(sifted) = self.sifted(fold, like) {
            return self.expr(&sifted);
        }
        let Some((Clause::For(slot, source), rest)) = fold.clauses.split_first() else {
            unreachable!("a fold starts with a `For`")
        };
        let source = self.expr(source);
        let items = listed(&source).filter(|items| {
            items.iter().all(is_cheap)
                && unrolls(fold, rest)
                && self.affords(items.len(), size(like))
        });
        if let Some(unrolled) =
            items.and_then(|items| self.unrolled(fold, *slot, &items, rest, like))
        {
            return unrolled;
        }
        let (mut outside, mut clauses) = (Lets::new(), Vec::new());
        self.for_clause(*slot, source, &mut outside, &mut clauses);
        for clause in rest {
            let value = self.expr(clause.expr());
            match clause {
                Clause::For(slot, _) => {
                    let (mut lets, mut own) = (Lets::new(), Vec::new());
                    self.for_clause(*slot, value, &mut lets, &mut own);
                    clauses.extend(
                        lets.into_iter().map(|(slot, value)| Clause::Let(slot, value)).chain(own),
                    );
                }
                Clause::Let(slot, _) => clauses
                    .extend(self.bind(*slot, &value, false).map(|fresh| Clause::Let(fresh, value))),
                Clause::If(_) => clauses.push(Clause::If(value)),
            }
        }
        let (mut item, otherwise) =
            (self.expr(&fold.item), fold.otherwise.as_ref().map(|otherwise| self.expr(otherwise)));
        // Adding nothing costs less than a branch that cannot be predicted.
        let is_plain = |last: &mut Clause| matches!(last, Clause::If(test) if !test.contains(&|part| matches!(part.kind, ExprKind::If(_) | ExprKind::Fold(_))));
        if let Some(neutral) = otherwise.clone().filter(|_| is_total(fold) && item.is_trivial())
            && let Some(Clause::If(test)) = clauses.pop_if(is_plain)
        {
            item = Expr::choice(test, item, neutral);
        }
        after(
            outside,
            Expr::fold(
                Fold { kind: fold.kind, clauses, item, otherwise },
                like.ty.clone(),
                like.span,
            ),
        )
    }

    /// Adds the clauses that put each item of a specialised source in the slot, and what they need first.
    fn for_clause(&mut self, slot: Slot, source: Expr, lets: &mut Lets, clauses: &mut Vec<Clause>) {
        let Some(Nest { ranges, item }) = self.nest(&source, lets) else {
            return clauses.push(Clause::For(self.rename(slot), source));
        };
        clauses.extend(ranges.into_iter().map(|(counter, range)| Clause::For(counter, range)));
        clauses.extend(self.bind(slot, &item, false).map(|fresh| Clause::Let(fresh, item)));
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
        let mut one = |item: &Expr, skipped: Expr| {
            self.with(slot, item.clone(), |this| this.filtered(rest, &fold.item, skipped))
        };
        match (fold.kind, otherwise) {
            (FoldKind::First, Some(otherwise)) => {
                Some(items.iter().rev().fold(otherwise, |later, item| one(item, later)))
            }
            (FoldKind::Reduce(op), Some(otherwise)) => {
                let terms = items.iter().map(|item| one(item, otherwise.clone()));
                Some(
                    terms
                        .reduce(|so_far, term| {
                            Expr::op(op, vec![so_far, term], like.ty.clone(), like.span)
                        })
                        .unwrap_or(otherwise),
                )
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
}

/// Whether the later clauses are `Let`s and then filters, and a skipped item has a neutral value.
fn unrolls(fold: &Fold, rest: &[Clause]) -> bool {
    let filters: Vec<&Clause> =
        rest.iter().skip_while(|clause| matches!(clause, Clause::Let(..))).collect();
    filters.iter().all(|clause| matches!(clause, Clause::If(_)))
        && (filters.is_empty() || is_total(fold) || !matches!(fold.kind, FoldKind::Reduce(_)))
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
