//! Writes out a short filtered list, such as `neighbours(p, compass)`, for the kernels to recognise.
//!
//! Every candidate and its test are worked out first, as the list's own loop would. The loop then
//! goes over them all, and passes over those that failed.

use super::spans;
use super::unroll::{Unroller, listed};
use super::unroll_folds::only_filter;
use crate::ir::{Clause, Expr, ExprKind, Fold, FoldKind, Lets, Op, Slot, Type};

const MOST_CANDIDATES: usize = 27;

/// Whether the list has an item, and the item. Both are trivial.
type Candidate = [Expr; 2];

/// None of it has been unrolled.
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

/// The value where the guard holds. Elsewhere it could be an error, so any other will do.
pub fn guarded(guard: &Expr, value: Expr) -> Expr {
    // The kernels follow a position only if it is the same either way.
    if value.is_trivial() || value.ty.is_vector() {
        return value;
    }
    let blank = Expr::blank(&value.ty, value.span);
    Expr::choice(guard.clone(), value, blank)
}

impl Unroller<'_> {
    /// `None` for a list that is written out already.
    pub(super) fn sift(&mut self, source: &Expr) -> Option<Sifted> {
        let mut lets = Lets::new();
        let span = source.span;
        if source.as_constant().is_some() || source.as_op(Op::List).is_some() {
            return None;
        }
        let pair = |candidate: Candidate| Expr::tuple(candidate.into(), span);
        let candidates: Vec<Expr> =
            self.candidates(source, &mut lets)?.into_iter().map(pair).collect();
        let ty = candidates.first()?.ty.clone();
        let slot = self.fresh();
        let [passes, value] = [0, 1].map(|field| Expr::load(slot, ty.clone(), span).field(field));
        let candidates = Expr::op(Op::List, candidates, ty.list(), span);
        Some(Sifted { lets, candidates, slot, passes, value })
    }

    fn candidates(&mut self, source: &Expr, lets: &mut Lets) -> Option<Vec<Candidate>> {
        source.ty.item().filter(|item| item.is_flat() && matches!(source.ty, Type::List(_)))?;
        let all = match &source.kind {
            ExprKind::Let(slot, parts) => {
                lets.push((*slot, parts[0].clone()));
                self.candidates(&parts[1], lets)?
            }
            ExprKind::Op(Op::Concat, parts) => parts
                .iter()
                .map(|part| self.candidates(part, lets))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            ExprKind::Fold(fold)
                if fold.kind == FoldKind::Collect
                    && (self.is_thorough || is_filter_of_constant(fold)) =>
            {
                let mut all = Vec::new();
                self.gather(
                    &fold.clauses,
                    &fold.item,
                    Expr::bool(true, source.span),
                    lets,
                    &mut all,
                )?;
                all
            }
            _ => {
                let items =
                    listed(source).or_else(|| spans::items(source).filter(|_| self.is_thorough))?;
                items
                    .into_iter()
                    .map(|item| [Expr::bool(true, source.span), self.kept(item, lets)])
                    .collect()
            }
        };
        (all.len() <= MOST_CANDIDATES).then_some(all)
    }

    /// Adds the candidates that the clauses give, which count only where `passes` holds.
    fn gather(
        &mut self,
        clauses: &[Clause],
        item: &Expr,
        passes: Expr,
        lets: &mut Lets,
        all: &mut Vec<Candidate>,
    ) -> Option<()> {
        let Some((clause, later)) = clauses.split_first() else {
            let item = self.kept(guarded(&passes, item.clone()), lets);
            all.push([self.kept(passes, lets), item]);
            return (all.len() <= MOST_CANDIDATES).then_some(());
        };
        match clause {
            Clause::For(slot, source) => {
                let items = match listed(source) {
                    Some(items) if source.as_constant().is_some() => items
                        .into_iter()
                        .map(|item| [Expr::bool(true, source.span), item])
                        .collect(),
                    _ => self.candidates(source, lets)?,
                };
                // Every way through then adds a candidate, so their limit bounds the work.
                items.first()?;
                items.into_iter().try_for_each(|[is_item, value]| {
                    lets.push((*slot, value));
                    self.gather(later, item, passes.clone().and(is_item), lets, all)
                })
            }
            Clause::Let(slot, value) => {
                lets.push((*slot, guarded(&passes, value.clone())));
                self.gather(later, item, passes, lets, all)
            }
            Clause::If(test) => {
                let passes = self.kept(passes.and(test.clone()), lets);
                self.gather(later, item, passes, lets, all)
            }
        }
    }

    /// A new slot for the value, because those that it reads are bound again for the next candidate.
    fn kept(&mut self, value: Expr, lets: &mut Lets) -> Expr {
        if value.as_constant().is_some() {
            return value;
        }
        let slot = self.fresh();
        let load = Expr::load(slot, value.ty.clone(), value.span);
        lets.push((slot, value));
        load
    }
}

impl Sifted {
    /// The clauses that give this slot the list's items.
    pub fn clauses(self, item: Slot) -> (Lets, [Clause; 3]) {
        let Self { lets, candidates, slot, passes, value } = self;
        (lets, [Clause::For(slot, candidates), Clause::Let(item, value), Clause::If(passes)])
    }
}

fn is_filter_of_constant(fold: &Fold) -> bool {
    fold.clauses[0].expr().as_constant().is_some()
        && fold.item.is_trivial()
        && only_filter(&fold.clauses[1..])
}
