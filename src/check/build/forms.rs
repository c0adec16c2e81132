//! The library functions that are built from other IR, because they loop or take many types.

use super::Builder;
use super::collections::list_comprehension;
use crate::check::faults::Checked;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Arithmetic, Clause, Edges, Expr, Fold, FoldKind, Lets, Op, Type, after};
use crate::library::{self, Form, JOIN, REGIONS, overloads};
use crate::syntax::ast::Operator;
use crate::value::Value;

fn is_collection(value: &Expr) -> bool {
    value.ty.item().is_some()
}

fn reduce(op: Op, fold: Fold, otherwise: Expr, span: Span) -> Expr {
    let ty = fold.item.ty.clone();
    Expr::fold(Fold { kind: FoldKind::Reduce(op), otherwise: Some(otherwise), ..fold }, ty, span)
}

pub fn counting(fold: Fold, span: Span) -> Expr {
    reduce(
        Op::Arithmetic(Arithmetic::Add),
        Fold { item: Expr::int(1, span), ..fold },
        Expr::int(0, span),
        span,
    )
}

impl Builder {
    /// `None` if the arguments do not fit, or if the form reads more than its arguments.
    pub fn form(&mut self, form: Form, mut args: Vec<Expr>, span: Span) -> Checked<Option<Expr>> {
        let is_total = matches!(
            form,
            Form::Sum | Form::Product | Form::Min | Form::Max | Form::Any | Form::All
        );
        if is_total && args.len() == 1 && args[0].ty.cell().is_some() {
            args = vec![self.cells_of(args[0].clone())];
        }
        let rank =
            args.first().and_then(|first| first.ty.grid()).map(|grid| usize::from(grid.rank));
        let size = |grid: &Expr| {
            Expr::op(Op::Size, vec![grid.clone()], Type::position(rank.unwrap_or(2) as u8), span)
        };
        Ok(Some(match (form, &args[..]) {
            (Form::Count, [xs]) if is_collection(xs) => self.count(xs.clone(), span)?,
            (Form::Sum, [xs]) if is_collection(xs) => {
                self.total(Arithmetic::Add, xs.clone(), span)?
            }
            (Form::Product, [xs]) if is_collection(xs) => {
                self.total(Arithmetic::Multiply, xs.clone(), span)?
            }
            (Form::Min, [_, ..]) => self.extreme(Op::Min, args, span)?,
            (Form::Max, [_, ..]) => self.extreme(Op::Max, args, span)?,
            (Form::Any | Form::All, [xs]) if xs.ty.item() == Some(Type::Bool) => {
                let mut fold = self.over(xs.clone())?;
                let is_any = form == Form::Any;
                fold.clauses.push(Clause::If(if is_any {
                    fold.item.clone()
                } else {
                    fold.item.clone().not()
                }));
                Expr::fold(
                    Fold {
                        kind: FoldKind::First,
                        item: Expr::bool(is_any, span),
                        otherwise: Some(Expr::bool(!is_any, span)),
                        ..fold
                    },
                    Type::Bool,
                    span,
                )
            }
            (Form::First, [xs, default @ ..]) if default.len() < 2 => {
                self.with_default(FoldKind::First, xs.clone(), default.first().cloned(), span)?
            }

            (Form::Set, [xs]) if matches!(xs.ty, Type::Set(_)) => xs.clone(),
            (Form::Set, [xs]) => self
                .over(xs.clone())
                .map(|fold| Expr::fold(fold.clone(), fold.item.ty.set(), span))?,
            (Form::Text, [value]) => self.printed(value.clone()),
            (Form::Values, [grid]) if rank.is_some() => self.cells_of(grid.clone()),
            (Form::Filled, [extents @ .., cell])
                if matches!(extents.len(), 2 | 3)
                    && extents.iter().all(|extent| extent.ty == Type::Int) =>
            {
                self.filled_listed(extents, cell, span)?
            }
            (Form::GridOf, [rows]) if rows.ty.item().is_some_and(|row| row.item().is_some()) => {
                self.listed_of_rows(rows.clone(), span)?
            }
            (Form::Directions(diagonal), [axes])
                if let Some(Value::Int(axes)) = axes.as_constant()
                    && (2..=if diagonal { 8 } else { 16 }).contains(axes) =>
            {
                Expr::constant(
                    library::directions(*axes as usize, diagonal),
                    Type::position(*axes as u8).list(),
                    span,
                )
            }
            (Form::Directions(diagonal), [axes]) if axes.ty == Type::Int => {
                let message = format!(
                    "the dimensions must be a constant from 2 to {}",
                    if diagonal { 8 } else { 16 }
                );
                return self.faults.advise(
                    Mistake::NotConstant,
                    axes.span,
                    message,
                    "take the most that the input can have, and filter the steps",
                );
            }
            (Form::Join, [between, xs])
                if between.ty == Type::Text && matches!(xs.ty, Type::List(_) | Type::Set(_)) =>
            {
                return self.faults.advise(
                    Mistake::WrongType,
                    span,
                    "`join` takes the items first",
                    "write `join(xs, \" \")`",
                );
            }
            (Form::Join, [xs, between @ ..]) if between.len() < 2 => {
                let between = self.coerce(
                    between.first().cloned().unwrap_or(Expr::text("", span)),
                    &Type::Text,
                    "a separator",
                )?;
                let fold = self.over(xs.clone())?;
                let item = if fold.item.ty == Type::Char {
                    fold.item.clone()
                } else {
                    self.printed(fold.item.clone())
                };
                let ty = item.ty.clone().list();
                Expr::op(
                    Op::Library(&JOIN),
                    vec![Expr::fold(Fold { item, ..fold }, ty, span), between],
                    Type::Text,
                    span,
                )
            }
            (Form::Get, [xs, key, default]) => {
                self.element(Op::Lookup, xs.clone(), key.clone(), Some(default.clone()), span)?
            }
            (Form::Manhattan | Form::Chebyshev, [p, q])
                if p.ty.is_vector() && self.types.unify(&p.ty, &q.ty) =>
            {
                let mut lets = Lets::new();
                let offset = self.operate(Operator::Subtract, p.clone(), q.clone(), span)?;
                let lengths = self.slots.share_briefly(
                    Expr::op(Op::Abs, vec![offset], p.ty.clone(), span),
                    "",
                    &mut lets,
                );
                let op = if form == Form::Manhattan {
                    self.minding_never(Op::Arithmetic(Arithmetic::Add))
                } else {
                    Op::Max
                };
                let fields = (1..p.ty.fields().len()).map(|index| lengths.clone().field(index));
                after(
                    lets,
                    fields.fold(lengths.clone().field(0), |sum, field| {
                        Expr::op(op, vec![sum, field], Type::Int, span)
                    }),
                )
            }
            (Form::Extent(from_last), [grid]) if rank > Some(from_last) => {
                size(grid).field(rank.unwrap_or(2) - 1 - from_last)
            }
            (Form::Last, [grid]) if rank.is_some() => {
                self.operate(Operator::Subtract, size(grid), Expr::int(1, span), span)?
            }
            (Form::Regions, [grid, what, directions]) => {
                let cells = match what.ty.item().and_then(|item| item.rank()) {
                    Some(_) => self.library("set", vec![what.clone()], span)?,
                    None if self.fit(overloads("find_all")[0], &args[..2]).is_none() => {
                        return Ok(None);
                    }
                    None => self.library("find_all", vec![grid.clone(), what.clone()], span)?,
                };
                let wraps =
                    Expr::bool(grid.ty.grid().is_some_and(|grid| grid.edges == Edges::Wrap), span);
                let Some((args, ty)) =
                    self.fit(&REGIONS, &[grid.clone(), cells, directions.clone(), wraps])
                else {
                    return Ok(None);
                };
                Expr::op(Op::Library(&REGIONS), args, ty, span)
            }
            _ => return Ok(None),
        }))
    }

    pub fn count(&mut self, xs: Expr, span: Span) -> Checked<Expr> {
        let is_list_comprehension = list_comprehension(&xs).is_some();
        if is_list_comprehension && xs.ty.item() == Some(Type::Bool) {
            return self.faults.advise(
                Mistake::Suspicious,
                span,
                "this would count the false items too",
                "move the condition to the end: `count(x for x in xs if …)`",
            );
        }
        if is_list_comprehension || matches!(xs.ty, Type::Tuple(..)) {
            let mut fold = self.over(xs)?;
            self.slots.share_item(&mut fold);
            return Ok(counting(fold, span));
        }
        Ok(Expr::op(Op::Length, vec![xs], Type::Int, span))
    }

    pub fn total(&mut self, arithmetic: Arithmetic, xs: Expr, span: Span) -> Checked<Expr> {
        let fold = self.over(xs)?;
        let op = self.minding_never(Op::Arithmetic(arithmetic));
        let neutral = Expr::int(i64::from(arithmetic == Arithmetic::Multiply), span);
        Ok(match &fold.item.ty {
            Type::Int => reduce(op, fold, neutral, span),
            Type::Real => reduce(op, fold, self.coerce(neutral, &Type::Real, "")?, span),
            ty if ty.is_vector() => {
                let neutral = Expr::tuple(vec![neutral; ty.fields().len()], span);
                reduce(op, fold, neutral, span)
            }
            _ => return Err(self.mismatch(&fold.item, &Type::Int, "what is added or multiplied")),
        })
    }

    fn extreme(&mut self, op: Op, mut args: Vec<Expr>, span: Span) -> Checked<Expr> {
        if args.len() == 1
            || args.len() == 2
                && is_collection(&args[0])
                && args[0].ty != args[1].ty
                && !matches!(args[0].ty, Type::Tuple(..))
        {
            return self.with_default(FoldKind::Reduce(op), args.remove(0), args.pop(), span);
        }
        let mut args = self.reconcile(args, false, "every argument")?.into_iter();
        let first = args.next().expect("there are at least two");
        let ty = first.ty.clone();
        Ok(args.fold(first, |best, next| Expr::op(op, vec![best, next], ty.clone(), span)))
    }

    fn with_default(
        &mut self,
        kind: FoldKind,
        xs: Expr,
        default: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        let mut fold = self.over(xs)?;
        let empty = || {
            Expr::fail(
                vec![Expr::text("there are no items to take one from", span)],
                "a second argument is the value for none",
                fold.item.ty.clone(),
                span,
            )
        };
        let both = vec![fold.item.clone(), default.unwrap_or_else(empty)];
        let mut both = self.reconcile(both, kind == FoldKind::First, "the default")?;
        fold.kind = kind;
        fold.otherwise = both.pop();
        fold.item = both.remove(0);
        let ty = fold.item.ty.clone();
        Ok(Expr::fold(fold, ty, span))
    }
}
