//! Finds the rules that may be performed in vain: they take little time, and make no object.

use crate::ir::{Action, ActionKind, Expr, ExprKind, Op, Type};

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
