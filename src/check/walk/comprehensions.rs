//! Lowers comprehensions, and the `for … in … if …` clauses that loops share with them.
//!
//! With `by`, items that have equal keys keep their order.

use super::context::Context;
use super::expressions::{lower_condition, lower_expr};
use super::names::{bind_item, bind_pattern};
use crate::check::faults::{Checked, Reported, all};
use crate::check::names::Scope;
use crate::diagnostic::Span;
use crate::ir::{Clause, Expr, Fold, FoldKind, Lets, Op, Type, after};
use crate::syntax::ast::{self, Collection};

/// Binds the clause's names in the current scope.
pub fn lower_clause<'a>(cx: &mut Context<'a>, clause: &'a ast::Clause) -> Checked<Vec<Clause>> {
    let source = lower_expr(cx, &clause.source).and_then(|source| cx.build.source(source));
    let mut presence = None;
    let each = match source {
        Ok((mut source, item)) => {
            let slot = bind_item(cx, &clause.pattern, &item, source.span);
            if let Some((_, members)) =
                cx.runs.agents().whole_group(&source).filter(|(_, members)| *members != source)
            {
                presence = Some(Ok(Clause::If(
                    cx.runs.agents().is_present(&cx.build.slots.load(slot, source.span)),
                )));
                source = members;
            }
            Ok(Clause::For(slot, source))
        }
        Err(reported) => {
            bind_pattern(cx, &clause.pattern, Err(reported));
            Err(reported)
        }
    };
    let filter = clause.filter.as_ref().map(|filter| lower_condition(cx, filter).map(Clause::If));
    all([each].into_iter().chain(presence).chain(filter))
}

pub fn lower_comprehension<'a>(
    cx: &mut Context<'a>,
    collection: Collection,
    item: &'a ast::Expr,
    clauses: &'a [ast::Clause],
    span: Span,
) -> Checked<Expr> {
    let scope = Scope { in_comprehension: true, ..cx.names.scope.clone() };
    let (clauses, item) = cx.within_scope(scope, |cx| {
        (all(clauses.iter().map(|clause| lower_clause(cx, clause))), lower_expr(cx, item))
    });
    let clauses = clauses?.concat();
    let item = item?;
    let ty = match collection {
        Collection::List => item.ty.clone().list(),
        Collection::Set => item.ty.clone().set(),
        Collection::Map => map_of(&item.ty)?,
    };
    Ok(Expr::fold(Fold { kind: FoldKind::Collect, clauses, item, otherwise: None }, ty, span))
}

/// The type of a map with such entries. The parser made them pairs, so any other type is that of a stand-in
/// for one that failed.
pub fn map_of(entry: &Type) -> Checked<Type> {
    let [key, value] = entry.fields() else { return Err(Reported) };
    Ok(key.clone().map_to(value.clone()))
}

/// The list of each key with its item.
fn lower_keyed<'a>(cx: &mut Context<'a>, keyed: &'a ast::Expr) -> Checked<Expr> {
    let keyed = lower_expr(cx, keyed)?;
    map_of(&keyed.ty.item().unwrap_or_default()).map(|_| keyed)
}

pub fn lower_ordered<'a>(cx: &mut Context<'a>, keyed: &'a ast::Expr, span: Span) -> Checked<Expr> {
    let ranked = lower_keyed(cx, keyed).map(|keyed| cx.build.ranked(keyed, |index| index))?;
    let sorted = cx.build.library("sorted", vec![ranked], span)?;
    let slot = cx.build.slots.add("", &sorted.ty.item().unwrap_or_default());
    Ok(Expr::list_of(cx.build.slots.load(slot, span).field(2), vec![Clause::For(slot, sorted)]))
}

/// The first item with the least or the greatest key. `name` is `min` or `max`.
pub fn extreme_by_key<'a>(
    cx: &mut Context<'a>,
    name: &str,
    keyed: &'a ast::Expr,
    default: Option<&'a ast::Expr>,
    span: Span,
) -> Checked<Expr> {
    let mut lets = Lets::new();
    let mut keyed = lower_keyed(cx, keyed)?;
    if default.is_some() {
        keyed = cx.build.slots.share(keyed, "", &mut lets);
    }
    let order = |index| {
        if name == "max" { Expr::op(Op::Negate, vec![index], Type::Int, span) } else { index }
    };
    let ranked = cx.build.ranked(keyed.clone(), order);
    let best = cx.build.library(name, vec![ranked], span)?.field(2);
    let Some(default) = default else { return Ok(best) };
    let both = vec![best, lower_expr(cx, default)?];
    let mut both = cx.build.reconcile(both, true, "the default")?;
    Ok(after(lets, Expr::choice(keyed.length().is(0), both.remove(1), both.remove(0))))
}
