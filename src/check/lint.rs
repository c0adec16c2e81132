//! Mistakes that are well typed: a forgotten wall, stops that can never fire, and slips of habit.

use std::collections::BTreeSet;

use super::scope::Binding;
use super::{Checked, Checker};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Comparison, Edges, Expr, Op, Run};
use crate::syntax::ast::{self, ExprKind, Operator, Pattern, Statement, StatementKind};
use crate::value::Value;

/// What the lints need to know of the whole scenario.
#[derive(Default)]
pub struct Evidence {
    /// The characters that literals outside `input` hold.
    pub mentioned: BTreeSet<char>,
    /// The input grid's plain letters, all that its cells may hold, and where that is declared.
    pub alphabet: Option<(Vec<char>, Vec<char>, Span)>,
    pub grid_is_broken: bool,
    pub has_moves: bool,
    pub has_computed_walls: bool,

    /// Each `outside` in the run being lowered.
    pub outside: Vec<Span>,
}

impl Evidence {
    pub fn mention(&mut self, characters: impl IntoIterator<Item = char>) {
        self.mentioned.extend(characters);
    }
}

impl Checker<'_> {
    pub(super) fn lint_print(&mut self, values: &[ast::Expr]) {
        if let [only] = values
            && let ExprKind::Tuple(fields) = &*only.kind
            && fields.iter().any(|field| matches!(*field.kind, ExprKind::Text(_)))
        {
            self.warn(
                only.span,
                "this prints one tuple, with its brackets and commas",
                "`print` needs no brackets: `print \"a\", 3`",
            );
        }
    }

    pub(super) fn lint_loop(&mut self, clauses: &[ast::Clause], body: &[Statement]) {
        for source in clauses.iter().map(|clause| &clause.source) {
            if let ExprKind::List(items) = &*source.kind
                && let [only] = &items[..]
                && let ExprKind::Binary(Operator::Range, ..) = *only.kind
            {
                self.warn(
                    source.span,
                    "this list has one item, which is the whole range",
                    "leave out the square brackets",
                );
            }
        }
        if let (
            [ast::Clause { pattern: Pattern::Name(name), source, .. }],
            [Statement { kind: StatementKind::Move(step), span }],
        ) = (clauses, body)
            && step.value.as_name() == Some(&name.text)
            && matches!(source.as_name(), Some("orthogonal" | "diagonal" | "compass" | "knight"))
            && self.run.as_ref().is_some_and(|run| run.searches)
        {
            self.warn(
                *span,
                "this makes all of the moves, one after another",
                "to try each of them, write `move any orthogonal`",
            );
        }
    }

    pub(super) fn lint_shadowing(&mut self, pattern: &Pattern, value: &Checked<Expr>) {
        if let (Pattern::Name(name), Ok(value)) = (pattern, value)
            && self.is_in_loop()
            && let Some(Binding::Place(outer)) = self.lookup(&name.text)
            && value.as_load().is_none()
            && value.loads(outer.slot)
        {
            let message = format!(
                "this is a new `{}` for each round, and the other one stays as it is",
                name.text
            );
            self.warn(name.span, message, "to change that one, leave out `var`");
        }
    }

    pub(super) fn check_can_fire(&mut self, condition: Expr) -> Checked<Expr> {
        let is_closed = matches!(self.run_scope().edges, Edges::Wall | Edges::Wrap);
        let leaves = |part: &&Expr| {
            part.as_op(Op::Not).is_some_and(|inner| {
                inner[0]
                    .as_op(Op::Inside)
                    .is_some_and(|args| self.evidence.outside.contains(&args[1].span))
            })
        };
        match condition.conjuncts().into_iter().find(leaves) {
            Some(part) if is_closed => {
                self.never_fires(part.span, "no agent can leave this grid; add `edges open`")
            }
            _ => Ok(condition),
        }
    }

    /// Refuses a stop that waits for a cell which the input's grid can never hold.
    pub(super) fn check_goal_cells(&mut self, run: &Run) -> Checked<()> {
        let reads_input =
            run.grid.is_some() && run.grid == self.input_grid.as_ref().and_then(Expr::as_load);
        let Some((_, letters, _)) = self.evidence.alphabet.clone().filter(|_| reads_input) else {
            return Ok(());
        };
        for part in run.conditions().flat_map(|(_, condition)| condition.conjuncts()) {
            if let Some([cell, wanted]) = part.as_op(Op::Compare(Comparison::Equal))
                && cell.as_op(Op::Index).is_some_and(|args| args[0].as_load() == run.grid)
                && let Some(wanted @ Value::Char(letter)) = wanted.as_constant()
                && !letters.contains(letter)
            {
                return self.never_fires(
                    part.span,
                    format!(
                        "no cell is {}: the map's alphabet is {:?}",
                        wanted.quoted(),
                        String::from_iter(&letters)
                    ),
                );
            }
        }
        Ok(())
    }

    /// Refuses a `#` that nothing tells apart from the floor.
    pub(super) fn check_forgotten_wall(&mut self) {
        let Evidence {
            mentioned,
            alphabet: Some((plain, _, span)),
            has_moves: true,
            has_computed_walls: false,
            ..
        } = &self.evidence
        else {
            return;
        };
        let unmentioned: Vec<char> =
            plain.iter().copied().filter(|letter| !mentioned.contains(letter)).collect();
        let floor_is_named =
            ['.', ' '].iter().any(|floor| plain.contains(floor) && !unmentioned.contains(floor));
        if unmentioned.contains(&'#') && unmentioned.len() > 1 && !floor_is_named {
            let fault = Diagnostic::scenario(
                "`#` is in the map's alphabet, but nothing stops an agent from entering it",
            );
            self.report(fault.label(*span, "`#` is never mentioned again").help("add `wall '#'`"));
        }
    }
}
