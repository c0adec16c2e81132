//! Lowers comprehensions, and the `for … in … if …` clauses that loops share with them.

use super::scope::Scope;
use super::{Checked, Checker, all};
use crate::diagnostic::Span;
use crate::ir::{Clause, Expr, ExprKind, Fold, FoldKind, Op, Type};
use crate::syntax::ast::{self, Collection};

pub fn list_comprehension(expr: &Expr) -> Option<&Fold> {
    match (&expr.kind, &expr.ty) {
        (ExprKind::Fold(fold), Type::List(_)) if fold.kind == FoldKind::Collect => Some(fold),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// A collection to go over, and the type of its items.
    pub(super) fn source(&mut self, source: Expr) -> Checked<(Expr, Type)> {
        match (source.ty.item(), &source.ty) {
            (Some(item), _) => {
                Ok((source.as_op(Op::Items).map_or(source.clone(), |inner| inner[0].clone()), item))
            }
            (_, ty) if ty.cell().is_some() => self.advise(
                source.span,
                "a grid is not a collection",
                "go over `grid.positions`, `grid.values` or `grid.lines`",
            ),
            (_, Type::Int) => self.advise(
                source.span,
                "an integer is not a collection",
                "write a range, such as `1..n`",
            ),
            (_, ty) => self.refuse(source.span, format!("this needs a collection, but it is {ty}")),
        }
    }

    /// Binds the clause's names in the current scope.
    pub(super) fn clause(&mut self, clause: &'a ast::Clause) -> Checked<Vec<Clause>> {
        let source = self.expr(&clause.source).and_then(|source| self.source(source));
        let mut presence = None;
        let each = match source {
            Ok((mut source, item)) => {
                let slot = self.bind_item(&clause.pattern, &item, source.span);
                if let Some((_, members)) =
                    self.whole_group(&source).filter(|(_, members)| *members != source)
                {
                    presence = Some(Ok(Clause::If(self.is_present(&self.load(slot, source.span)))));
                    source = members;
                }
                Ok(Clause::For(slot, source))
            }
            Err(reported) => {
                self.bind(&clause.pattern, Err(reported));
                Err(reported)
            }
        };
        let filter = clause.filter.as_ref().map(|filter| self.condition(filter).map(Clause::If));
        all([each].into_iter().chain(presence).chain(filter))
    }

    pub(super) fn comprehension(
        &mut self,
        collection: Collection,
        item: &'a ast::Expr,
        clauses: &'a [ast::Clause],
        span: Span,
    ) -> Checked<Expr> {
        let scope = Scope { in_comprehension: true, ..self.scope.clone() };
        let (clauses, item) = self.within_scope(scope, |this| {
            (all(clauses.iter().map(|clause| this.clause(clause))), this.expr(item))
        });
        let (clauses, item) = (clauses?.concat(), item?);
        let ty = match collection {
            Collection::List => item.ty.clone().list(),
            Collection::Set => item.ty.clone().set(),
            Collection::Map => item.ty.fields()[0].clone().map_to(item.ty.fields()[1].clone()),
        };
        Ok(Expr::fold(Fold { kind: FoldKind::Collect, clauses, item, otherwise: None }, ty, span))
    }

    /// A fold over the collection's items. A list comprehension is taken over, and never built.
    pub(super) fn over(&mut self, collection: Expr) -> Checked<Fold> {
        if let Some(fold) = list_comprehension(&collection) {
            return Ok(fold.clone());
        }
        let (source, ty) = self.source(collection)?;
        let (slot, span) = (self.slot("", &ty), source.span);
        Ok(Fold {
            kind: FoldKind::Collect,
            clauses: vec![Clause::For(slot, source)],
            item: Expr::load(slot, ty, span),
            otherwise: None,
        })
    }

    /// Makes the fold's item cheap to repeat.
    pub(super) fn share_item(&mut self, fold: &mut Fold) -> Expr {
        let mut lets = Vec::new();
        fold.item = self.share_briefly(fold.item.clone(), "", &mut lets);
        fold.clauses.extend(lets.into_iter().map(|(slot, value)| Clause::Let(slot, value)));
        fold.item.clone()
    }
}
