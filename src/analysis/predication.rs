//! Finds the rules that may be performed in vain: they take little time, and make no object.

use super::effects::unlabelled;
use crate::ir::{Action, ActionKind, Change, Edges, Expr, ExprKind, Op, Program, Slot, Type};

/// With more nodes than this, working a cell out in vain costs more than a jump.
const LARGEST_STORE: usize = 16;

pub fn is_light(block: &[Action]) -> bool {
    let is_heavy = |action: &Action| match &action.kind {
        ActionKind::Let(_, value) => !value.ty.is_flat(),
        ActionKind::Change(..)
        | ActionKind::Require(..)
        | ActionKind::If(..)
        | ActionKind::Labelled(..) => false,
        _ => true,
    };
    !Action::any(block, &is_heavy) && Action::exprs(block).into_iter().all(is_light_value)
}

pub fn is_light_value(expr: &Expr) -> bool {
    !expr.contains(&|part| match &part.kind {
        // A member's fields are read without a check, which only a real outcome has earned.
        _ if matches!(part.ty, Type::Agent(_)) => true,
        ExprKind::Const(_) | ExprKind::Load(_) | ExprKind::Cached(..) => false,
        ExprKind::Op(Op::Index | Op::Field(_), _) => false,
        ExprKind::Let(..) | ExprKind::If(_) | ExprKind::Op(..) => !part.ty.is_flat(),
        ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => true,
    })
}

/// Whether the condition depends on what a grid or a collection holds.
pub fn reads_memory(condition: &Expr) -> bool {
    condition.contains(&|part| {
        matches!(&part.kind, ExprKind::Op(Op::Index | Op::Lookup | Op::Contains, args)
            if args[0].as_constant().is_none())
    })
}

/// The grid and the action, if the block only sets one cell, on a condition that is hard to predict.
pub fn conditional_store<'a>(
    program: &Program,
    condition: &Expr,
    block: &'a [Action],
) -> Option<(Slot, &'a Action)> {
    let [store] = unlabelled(block)[..] else { return None };
    let ActionKind::Change(grid, Change::Store(position), cell) = &store.kind else { return None };
    let has_edges = program.slots[*grid].ty.grid().is_some_and(|grid| grid.edges != Edges::Endless);
    let is_quick = [position, cell].into_iter().all(is_light_value)
        && position.size() + cell.size() <= LARGEST_STORE;
    (has_edges && is_quick && reads_memory(condition)).then_some((*grid, store))
}
