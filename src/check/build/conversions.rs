//! The few conversions that are implicit.

use super::Builder;
use crate::check::faults::{Checked, all};
use crate::ir::{Expr, ExprKind, Op, Type};
use crate::library;
use crate::syntax::ast::Format;

impl Builder {
    /// The value as this type, if it is that or an integer for a real or a character for text.
    pub fn convert(&mut self, value: &Expr, wanted: &Type) -> Option<Expr> {
        match (&value.ty, wanted) {
            (Type::Int, Type::Real) => Some(Expr::op(
                Op::ToReal(self.uses_never),
                vec![value.clone()],
                Type::Real,
                value.span,
            )),
            (Type::Char, Type::Text) => Some(self.printed(value.clone())),
            _ => self
                .types
                .unify(&value.ty, wanted)
                .then(|| Expr { ty: self.types.resolve(&value.ty), ..value.clone() }),
        }
    }

    /// `convert`, or a report that `role` needs another type.
    pub fn coerce(&mut self, value: Expr, wanted: &Type, role: &str) -> Checked<Expr> {
        if value.ty == *wanted {
            return Ok(value);
        }
        self.convert(&value, wanted).ok_or_else(|| self.mismatch(&value, wanted, role))
    }

    /// Converts the values to one type. With `as_text`, text beside anything else makes all text.
    pub fn reconcile(
        &mut self,
        values: Vec<Expr>,
        as_text: bool,
        role: &str,
    ) -> Checked<Vec<Expr>> {
        let Some(first) = values.first() else { return Ok(values) };
        let has = |ty: Type| values.iter().any(|value| value.ty == ty);
        let wanted = match first.ty {
            _ if as_text && has(Type::Text) => {
                return Ok(values.into_iter().map(|value| self.printed(value)).collect());
            }
            Type::Int if has(Type::Real) => Type::Real,
            Type::Char if has(Type::Text) => Type::Text,
            _ => first.ty.clone(),
        };
        all(values.into_iter().map(|value| self.coerce(value, &wanted, role)))
    }

    /// The value as `print` shows it.
    pub fn printed(&self, value: Expr) -> Expr {
        if value.ty == Type::Text { value } else { self.formatted(value, Format::default()) }
    }

    pub fn formatted(&self, value: Expr, format: Format) -> Expr {
        let span = value.span;
        if value.ty.listed_cell().is_some() {
            let args = vec![value, Expr::bool(self.uses_never, span)];
            return Expr::op(Op::Library(&library::PRINTED_LISTED), args, Type::Text, span);
        }
        let op = Op::Format(format, self.uses_never);
        if self.keeps_insertions && matches!(value.ty, Type::Int | Type::Real | Type::Bool) {
            return Expr::new(ExprKind::Op(op, vec![value]), Type::Text, span);
        }
        Expr::op(op, vec![value], Type::Text, span)
    }
}

/// The value as a list, if `for` can go over it.
pub fn as_list(value: &Expr) -> Option<Expr> {
    match value.ty {
        Type::List(_) => Some(value.clone()),
        _ => Some(Expr::op(Op::Items, vec![value.clone()], value.ty.item()?.list(), value.span)),
    }
}
