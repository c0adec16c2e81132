//! Mistakes that are well typed: a forgotten wall, and stops that can never fire.

use super::{Checked, Checker};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Comparison, Edges, Expr, Op, Run};
use crate::value::Value;

/// What the lints need to know of the whole scenario.
#[derive(Default)]
pub struct Evidence {
    /// A bit for each character that a literal outside `input` holds.
    pub mentioned: u128,
    /// The input grid's plain letters, all that its cells may hold, and where that is declared.
    pub alphabet: Option<(Vec<u8>, Vec<u8>, Span)>,
    pub grid_is_broken: bool,
    pub has_moves: bool,
    pub has_computed_walls: bool,
    pub top_variables: Vec<String>,
    /// Each `outside` in the run being lowered.
    pub outside: Vec<Span>,
}

impl Evidence {
    pub fn mention(&mut self, characters: &[u8]) {
        characters
            .iter()
            .filter(|character| character.is_ascii())
            .for_each(|character| self.mentioned |= 1 << character);
    }
}

impl Checker<'_> {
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
                        String::from_utf8_lossy(&letters)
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
        let unmentioned: Vec<u8> =
            plain.iter().copied().filter(|letter| mentioned >> letter & 1 == 0).collect();
        let floor_is_named =
            b". ".iter().any(|floor| plain.contains(floor) && !unmentioned.contains(floor));
        if unmentioned.contains(&b'#') && unmentioned.len() > 1 && !floor_is_named {
            let fault = Diagnostic::scenario(
                "`#` is in the map's alphabet, but nothing stops an agent from entering it",
            );
            self.report(fault.label(*span, "`#` is never mentioned again").help("add `wall '#'`"));
        }
    }
}
