//! What can be assigned to.

use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Change, Expr, Op, Slot, Type};

/// Something that can be assigned to.
#[derive(Clone)]
pub struct Place {
    pub slot: Slot,
    /// For a group's field, the member's number. The slot then holds a list.
    pub member: Option<Expr>,
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    Plain,
    Ranged(Box<(Expr, Expr)>),
    Position,
    Tally,
    Defaulted(Box<Expr>),
}

impl Place {
    pub fn read(&self, span: Span) -> Expr {
        self.read_from(self.slot, span)
    }

    /// `read_from` for a member that may be newer than the copy, and then has its present value.
    pub fn read_or_present(&self, copy: Slot, span: Span) -> Expr {
        let Some(member) = &self.member else { return self.read_from(copy, span) };
        let args =
            vec![Expr::load(copy, self.ty.clone().list(), span), member.clone(), self.read(span)];
        Expr::op(Op::Lookup, args, self.ty.clone(), span)
    }

    /// Reads this place in a copy of its slot.
    pub fn read_from(&self, slot: Slot, span: Span) -> Expr {
        match &self.member {
            None => Expr::load(slot, self.ty.clone(), span),
            Some(member) => Expr::op(
                Op::Index,
                vec![Expr::load(slot, self.ty.clone().list(), span), member.clone()],
                self.ty.clone(),
                span,
            ),
        }
    }

    /// Writes the whole place, with no check of the value.
    pub fn write(&self, value: Expr, span: Span) -> Action {
        let change = self.member.clone().map_or(Change::Replace, Change::Store);
        ActionKind::Change(self.slot, change, value).at(span)
    }
}
