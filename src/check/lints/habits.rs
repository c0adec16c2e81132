//! Statements that run, but do what their writer hardly meant.

use crate::diagnostic::{Diagnostic, Fault};
use crate::ir::{Expr, Slot};
use crate::syntax::ast::{self, ExprKind, Name, Operator, Pattern, Statement, StatementKind};

/// A statement that was lowered, and that is of a kind where people slip.
pub enum Suspect<'a> {
    Print(&'a [ast::Expr]),
    Loop {
        clauses: &'a [ast::Clause],
        body: &'a [Statement],
        is_in_search: bool,
    },
    /// A `var` in a loop, with its value and the slot of the variable that it hides.
    Shadow {
        name: &'a Name,
        value: Expr,
        hidden: Slot,
    },
}

impl Suspect<'_> {
    pub fn warnings(&self) -> Vec<Fault> {
        match self {
            Self::Print(values) => Vec::from_iter(printed_tuple(values)),
            Self::Loop { clauses, body, is_in_search } => {
                let ranges = clauses.iter().filter_map(|clause| bracketed_range(&clause.source));
                ranges.chain(every_move(clauses, body).filter(|_| *is_in_search)).collect()
            }
            Self::Shadow { name, value, hidden } => {
                Vec::from_iter(lost_update(name, value, *hidden))
            }
        }
    }
}

/// `print("a", 3)`.
fn printed_tuple(values: &[ast::Expr]) -> Option<Fault> {
    let [only] = values else { return None };
    let ExprKind::Tuple(fields) = &*only.kind else { return None };
    fields.iter().any(|field| matches!(*field.kind, ExprKind::Text(_))).then(|| {
        Diagnostic::warning("this prints one tuple, with its brackets and commas")
            .at(only.span)
            .help("`print` needs no brackets: `print \"a\", 3`")
    })
}

/// `for i in [1..3]`.
fn bracketed_range(source: &ast::Expr) -> Option<Fault> {
    let ExprKind::List(items) = &*source.kind else { return None };
    let [only] = &items[..] else { return None };
    matches!(*only.kind, ExprKind::Binary(Operator::Range, ..)).then(|| {
        Diagnostic::warning("this list has one item, which is the whole range")
            .at(source.span)
            .help("leave out the square brackets")
    })
}

/// `for d in orthogonal { move d }`.
fn every_move(clauses: &[ast::Clause], body: &[Statement]) -> Option<Fault> {
    let [ast::Clause { pattern: Pattern::Name(name), source, .. }] = clauses else { return None };
    let [Statement { kind: StatementKind::Move(step), span }] = body else { return None };
    let is_steps = matches!(source.as_name()?, "orthogonal" | "diagonal" | "compass" | "knight");
    (is_steps && step.value.as_name() == Some(&name.text)).then(|| {
        Diagnostic::warning("this makes all of the moves, one after another")
            .at(*span)
            .help("to try each of them, write `move any orthogonal`")
    })
}

/// `var n = n + i`.
fn lost_update(name: &Name, value: &Expr, hidden: Slot) -> Option<Fault> {
    (value.as_load().is_none() && value.loads(hidden)).then(|| {
        let message = format!(
            "this is a new `{}` for each round, and the other one stays as it is",
            name.text
        );
        Diagnostic::warning(message).at(name.span).help("to change that one, leave out `var`")
    })
}
