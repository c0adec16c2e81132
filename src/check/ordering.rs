//! Lowers comprehensions with `by`. Items with equal keys keep their order.

use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{Clause, Expr, Lets, Op, Type, after};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// The list of key, rank and item, from that of key and item. `order` makes a rank of an index.
    fn ranked(&mut self, keyed: Expr, order: impl FnOnce(Expr) -> Expr) -> Expr {
        let span = keyed.span;
        let ty = Type::tuple([Type::Int, keyed.ty.item().unwrap_or_default()]);
        let slot = self.slot("", &ty);
        let [index, entry] = [0, 1].map(|field| self.load(slot, span).field(field));
        let item = Expr::tuple(vec![entry.clone().field(0), order(index), entry.field(1)], span);
        Expr::list_of(
            item,
            vec![Clause::For(slot, Expr::op(Op::Enumerate, vec![keyed], ty.list(), span))],
        )
    }

    pub(super) fn ordered(&mut self, keyed: &'a ast::Expr, span: Span) -> Checked<Expr> {
        let ranked = self.expr(keyed).map(|keyed| self.ranked(keyed, |index| index))?;
        let sorted = self.library("sorted", vec![ranked], span)?;
        let slot = self.slot("", &sorted.ty.item().unwrap_or_default());
        Ok(Expr::list_of(self.load(slot, span).field(2), vec![Clause::For(slot, sorted)]))
    }

    /// The first item with the least or the greatest key. `name` is `min` or `max`.
    pub(super) fn extreme_by_key(
        &mut self,
        name: &str,
        keyed: &'a ast::Expr,
        default: Option<&'a ast::Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let mut lets = Lets::new();
        let keyed = self.expr(keyed).map(|keyed| self.share(keyed, "", &mut lets))?;
        let order = |index| {
            if name == "max" { Expr::op(Op::Negate, vec![index], Type::Int, span) } else { index }
        };
        let ranked = self.ranked(keyed.clone(), order);
        let best = self.library(name, vec![ranked], span)?.field(2);
        let Some(default) = default else { return Ok(after(lets, best)) };
        let both = vec![best, self.expr(default)?];
        let mut both = self.reconcile(both, true, "the default")?;
        Ok(after(lets, Expr::choice(keyed.length().is(0), both.remove(1), both.remove(0))))
    }
}
