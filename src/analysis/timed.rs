//! Finds the costly values that depend on the time and on nothing else that varies, such as where the
//! guards are. A search expands many states at one time, and those can share such a value.

use super::Storage;
use crate::ir::{Action, Expr, ExprKind, Op, Run};

/// The outermost ones, in the tick and the stops' conditions.
pub fn timed_values<'r>(run: &'r Run, storage: &Storage) -> Vec<&'r Expr> {
    let varying = run.varying_in_rules();
    let loops = |part: &Expr| matches!(part.kind, ExprKind::Fold(_) | ExprKind::Call(..));
    let is_costly = |expr: &Expr| match expr.kind {
        ExprKind::Let(..) | ExprKind::Op(Op::Library(_), _) => expr.contains(&loops),
        _ => loops(expr),
    };
    let can_be_seen = |part: &Expr| match part.kind {
        ExprKind::Run(..) => true,
        ExprKind::Call(..) => storage.functions_show,
        _ => false,
    };
    let mut open = Action::exprs(&run.tick);
    open.extend(run.conditions().map(|(_, test)| test));
    let mut found = Vec::new();
    while let Some(expr) = open.pop() {
        if is_costly(expr)
            && !expr.contains(&can_be_seen)
            && &expr.reads() & &varying == [run.time].into()
        {
            found.push(expr);
        } else if !matches!(expr.kind, ExprKind::Cached(..)) {
            open.extend(expr.children());
        }
    }
    found
}
