//! Making types agree: holes for empty collections, and the few conversions that are implicit.

use std::sync::Arc;

use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{Edges, Expr, Op, Type};
use crate::syntax::ast::Format;

/// For each hole of this pass: what made it, and its type once that is seen.
pub type Holes = Vec<(Vec<Span>, Option<Type>)>;

impl Checker<'_> {
    /// The item type of the empty collection at `span`.
    pub(super) fn hole(&mut self, span: Span) -> Type {
        let key = self.chain_to(span);
        if let Some(known) = self.known.item_types.get(&key) {
            return known.clone();
        }
        self.holes.push((key, None));
        Type::Hole(self.holes.len() - 1)
    }

    /// Takes the place of an expression that failed beside a hole, so that the lines after it can
    /// still fill the hole. If the mistake is real, the last pass has no holes and reports it.
    pub(super) fn stand_in(&mut self, span: Span) -> Expr {
        let ty = self.hole(span);
        Expr::load(self.slot("", &ty), ty, span)
    }

    /// Notes what an item seems to be, for when its use keeps the line that would tell from being
    /// checked.
    pub(super) fn guess(&mut self, ty: &Type, likely: Type) {
        if let Type::Hole(hole) = ty {
            self.guesses.push((self.holes[*hole].0.clone(), likely));
        }
    }

    /// Keeps the holes that were filled. When none was, a guess must do. With no guess left, the
    /// rest never hold anything.
    pub(super) fn learn_item_types(&mut self) {
        let resolved =
            |index: usize| (self.holes[index].0.clone(), self.resolve(&Type::Hole(index)));
        let (open, mut filled): (Vec<_>, Vec<_>) =
            (0..self.holes.len()).map(resolved).partition(|(_, ty)| ty.has_holes());
        // What else this pass has learnt may let the next one fill them.
        let is_stuck = self.learnt == self.known;
        if filled.is_empty() && is_stuck {
            filled.extend(self.guesses.first().cloned());
        }
        if filled.is_empty() && is_stuck {
            let untouched = open.into_iter().filter(|(_, ty)| matches!(ty, Type::Hole(_)));
            self.learnt.item_types.extend(untouched.map(|(key, _)| (key, Type::Int)));
        }
        self.learnt.item_types.extend(filled);
    }

    pub(super) fn resolve(&self, ty: &Type) -> Type {
        let inner = |ty: &Type| Arc::new(self.resolve(ty));
        match ty {
            _ if self.holes.is_empty() => ty.clone(),
            Type::Hole(hole) => {
                self.holes[*hole].1.as_ref().map_or(ty.clone(), |filled| self.resolve(filled))
            }
            Type::Tuple(fields, names) => {
                Type::Tuple(fields.iter().map(|field| self.resolve(field)).collect(), names.clone())
            }
            Type::List(item) => Type::List(inner(item)),
            Type::Set(item) => Type::Set(inner(item)),
            Type::Map(key, value) => Type::Map(inner(key), inner(value)),
            _ => ty.clone(),
        }
    }

    /// Whether the types are the same, filling holes to make them so.
    pub(super) fn unify(&mut self, a: &Type, b: &Type) -> bool {
        match (self.resolve(a), self.resolve(b)) {
            (a, b) if a == b => true,
            (Type::Hole(hole), other) | (other, Type::Hole(hole)) => {
                let is_finite = !other.mentions(&|part| *part == Type::Hole(hole));
                self.holes[hole].1 = is_finite.then_some(other);
                is_finite
            }
            (Type::Grid(a), Type::Grid(b)) => {
                (a.of_numbers, a.rank, a.edges == Edges::Endless)
                    == (b.of_numbers, b.rank, b.edges == Edges::Endless)
            }
            (a, b) => {
                let (ours, theirs) = (a.parts(), b.parts());
                std::mem::discriminant(&a) == std::mem::discriminant(&b)
                    && !ours.is_empty()
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| self.unify(a, b))
            }
        }
    }

    /// The value as this type, if it is that or an integer for a real or a character for text.
    pub(super) fn convert(&mut self, value: &Expr, wanted: &Type) -> Option<Expr> {
        match (&value.ty, wanted) {
            (Type::Int, Type::Real) => Some(Expr::op(
                Op::ToReal(self.known.uses_never),
                vec![value.clone()],
                Type::Real,
                value.span,
            )),
            (Type::Char, Type::Text) => Some(self.printed(value.clone())),
            _ => self
                .unify(&value.ty, wanted)
                .then(|| Expr { ty: self.resolve(&value.ty), ..value.clone() }),
        }
    }

    /// `convert`, or a report that `role` needs another type.
    pub(super) fn coerce(&mut self, value: Expr, wanted: &Type, role: &str) -> Checked<Expr> {
        if value.ty == *wanted {
            return Ok(value);
        }
        self.convert(&value, wanted).ok_or_else(|| self.mismatch(&value, wanted, role))
    }

    /// Converts the values to one type. With `as_text`, text beside anything else makes all text.
    pub(super) fn reconcile(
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
        super::all(values.into_iter().map(|value| self.coerce(value, &wanted, role)))
    }

    /// The value as `print` shows it.
    pub(super) fn printed(&self, value: Expr) -> Expr {
        if value.ty == Type::Text { value } else { self.formatted(value, Format::default()) }
    }

    pub(super) fn formatted(&self, value: Expr, format: Format) -> Expr {
        let span = value.span;
        if value.ty.listed_cell().is_some() {
            let args = vec![value, Expr::bool(self.known.uses_never, span)];
            return Expr::op(Op::Library(&crate::library::PRINTED_LISTED), args, Type::Text, span);
        }
        Expr::op(Op::Format(format, self.known.uses_never), vec![value], Type::Text, span)
    }

    /// The value as a list, if `for` can go over it.
    pub(super) fn listed(&self, value: &Expr) -> Option<Expr> {
        match value.ty {
            Type::List(_) => Some(value.clone()),
            _ => {
                Some(Expr::op(Op::Items, vec![value.clone()], value.ty.item()?.list(), value.span))
            }
        }
    }
}
