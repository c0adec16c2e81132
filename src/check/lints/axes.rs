//! Coordinates in the wrong order.

use crate::check::faults::{Checked, Faults};
use crate::diagnostic::Mistake;
use crate::syntax::ast::{self, ExprKind};

/// Refuses `(x, y)` and `(col, row)` where a position is needed.
pub fn check_axis_order(faults: &mut Faults, position: &ast::Expr) -> Checked<()> {
    fn axis(coordinate: &ast::Expr) -> Option<&str> {
        match &*coordinate.kind {
            ExprKind::Name(name) | ExprKind::Member(_, name) => {
                Some(name.text.trim_end_matches(|c: char| c.is_ascii_digit()))
            }
            ExprKind::Binary(ast::Operator::Add | ast::Operator::Subtract, left, right)
                if matches!(*right.kind, ExprKind::Int(_)) =>
            {
                axis(left)
            }
            _ => None,
        }
    }
    let ExprKind::Tuple(parts) = &*position.kind else { return Ok(()) };
    let [first, second] = &parts[..] else { return Ok(()) };
    let is_reversed = |(first, second): (&str, &str)| {
        first.strip_suffix('x').is_some_and(|stem| second.strip_suffix('y') == Some(stem))
    };
    if axis(first).zip(axis(second)).is_some_and(is_reversed) {
        return faults.advise(
            Mistake::Suspicious,
            position.span,
            "a position is `(row, col)`, so y comes before x",
            "swap them; if this puzzle's x is the row, call the two `row` and `col`",
        );
    }
    Ok(())
}
