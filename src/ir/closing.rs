//! Finds the tests that close a tick. A search need not make them for a state that it has seen.

use super::{Action, ActionKind, Expr, ExprKind, Op, Slot, Type};

/// Splits off the last actions that change nothing, do not branch and cannot be an error.
/// `is_filled` says whether the slot of a `Cached` has its value already.
pub fn split_closing_tests<'b>(
    tick: &'b [Action],
    is_filled: &dyn Fn(Slot) -> bool,
) -> (&'b [Action], &'b [Action]) {
    let tests = tick.iter().rev().take_while(|action| only_tests(action, is_filled));
    tick.split_at(tick.len() - tests.count())
}

fn only_tests(action: &Action, is_filled: &dyn Fn(Slot) -> bool) -> bool {
    let is_passive = match &action.kind {
        ActionKind::For(_, source, _) => matches!(source.ty, Type::List(_)),
        ActionKind::Let(..)
        | ActionKind::Require(..)
        | ActionKind::If(..)
        | ActionKind::Labelled(..) => true,
        _ => false,
    };
    let (exprs, blocks) = action.parts();
    is_passive
        && exprs.iter().all(|expr| !expr.contains(&|part| may_be_error(part, is_filled)))
        && blocks.into_iter().flatten().all(|inner| only_tests(inner, is_filled))
}

fn may_be_error(expr: &Expr, is_filled: &dyn Fn(Slot) -> bool) -> bool {
    match &expr.kind {
        ExprKind::Const(_) | ExprKind::Load(_) | ExprKind::Let(..) | ExprKind::If(_) => false,
        ExprKind::Cached(slot, _) => !is_filled(*slot),
        // A member has every field.
        ExprKind::Op(Op::Index, args) => {
            !matches!((&args[0].ty, &args[1].ty), (Type::List(_), Type::Agent(_)))
        }
        ExprKind::Op(op, _) => {
            !matches!(op, Op::Not | Op::Compare(_) | Op::Field(_) | Op::Tuple | Op::Inside)
        }
        ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => true,
    }
}
