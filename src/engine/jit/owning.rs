//! Finds the lists and grids that can be written with no test of whether they are shared.

use std::mem::discriminant;

use super::builder::{Builder, runtime};
use super::words::is_inline;
use crate::ir::{Action, ActionKind, Change, Edges, Expr, ExprKind, Op, Slot, Type};

/// Whether the expression could leave another value sharing the slot's, which is of this type.
fn shares(slot: Slot, ty: &Type, expr: &Expr) -> bool {
    let may_hold_it = || expr.ty.mentions(&|part| discriminant(part) == discriminant(ty));
    match &expr.kind {
        ExprKind::Op(op, args)
            if matches!(op, Op::ReadingOrder | Op::Remaining | Op::Holders) || !may_hold_it() =>
        {
            args.iter().any(|arg| arg.as_load().is_none() && shares(slot, ty, arg))
        }
        _ => {
            expr.as_load() == Some(slot)
                || expr.children().into_iter().any(|child| shares(slot, ty, child))
        }
    }
}

impl Builder<'_> {
    pub fn escapes(&self, slot: Slot, exprs: &[&Expr]) -> bool {
        exprs.iter().any(|expr| shares(slot, &self.types[slot], expr))
    }

    /// Takes a list or a grid from outside for its own if the block only sets items of it, which
    /// then keep their address. `exprs` are all that the code computes.
    pub fn own(&mut self, slot: Slot, block: &[Action], exprs: &[&Expr]) {
        let replaces = |action: &Action| {
            action.changes() == Some(slot)
                && !matches!(action.kind, ActionKind::Change(_, Change::Store(_), _))
        };
        if Action::any(block, &replaces) || self.escapes(slot, exprs) {
            return;
        }
        match &self.types[slot] {
            Type::List(item) if is_inline(item) => {
                let asks_holders = |part: &Expr| {
                    part.as_op(Op::Holders).is_some_and(|args| args[0].as_load() == Some(slot))
                };
                self.owned_lists
                    .insert(slot, exprs.iter().any(|expr| expr.contains(&asks_holders)));
                let (home, length) = (self.number(slot), self.scratch(1));
                let view =
                    [self.call(runtime!(own_contents), &[home, length]), self.load(length, 0)];
                let view = view.map(|value| self.variable(value));
                self.views.insert(slot, view.to_vec());
            }
            Type::Grid(grid) if grid.edges != Edges::Endless && !self.is_run_grid(slot) => {
                self.owned_grids.insert(slot);
                self.refresh_view(slot);
            }
            _ => {}
        }
    }

    pub fn is_run_grid(&self, slot: Slot) -> bool {
        self.run.is_some_and(|run| run.grid == Some(slot))
    }

    /// Whether the grid is written in place.
    pub fn owns(&self, grid: Slot) -> bool {
        self.owned_grids.contains(&grid)
    }
}
