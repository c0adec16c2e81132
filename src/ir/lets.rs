//! Values that are worked out once, before the expression or the actions that use them.

use super::{Action, ActionKind, Block, Expr, Slot};

/// Values that must be computed, in this order, before the names bound to them are read.
pub type Lets = Vec<(Slot, Expr)>;

pub fn after(lets: Lets, body: Expr) -> Expr {
    lets.into_iter().rev().fold(body, |body, (slot, value)| Expr::bind(slot, value, body))
}

pub fn lets_then(lets: Lets, rest: Block) -> Block {
    lets.into_iter()
        .map(|(slot, value)| Action { span: value.span, kind: ActionKind::Let(slot, value) })
        .chain(rest)
        .collect()
}
