//! Stops that can never fire.

use super::evidence::{Evidence, MapAlphabet};
use crate::check::faults::{Checked, Faults};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Comparison, Edges, Expr, Op, Run};
use crate::value::Value;

/// Refuses a condition that waits for an agent to leave a grid with closed edges.
pub fn check_can_fire(
    faults: &mut Faults,
    evidence: &Evidence,
    edges: Edges,
    condition: &Expr,
) -> Checked<()> {
    let leaves = |part: &&Expr| {
        let inside = part.as_op(Op::Not).and_then(|inner| inner[0].as_op(Op::Inside));
        inside.is_some_and(|args| evidence.outside.contains(&args[1].span))
    };
    match condition.conjuncts().into_iter().find(leaves) {
        Some(part) if matches!(edges, Edges::Wall | Edges::Wrap) => {
            never_fires(faults, part.span, "no agent can leave this grid; add `edges open`")
        }
        _ => Ok(()),
    }
}

/// Refuses a stop that waits for a cell which the input's grid can never hold. The run is on that grid.
pub fn check_goal_cells(faults: &mut Faults, evidence: &Evidence, run: &Run) -> Checked<()> {
    let Some(MapAlphabet { all: letters, .. }) = &evidence.alphabet else { return Ok(()) };
    for part in run.conditions().flat_map(|(_, condition)| condition.conjuncts()) {
        if let Some([cell, wanted]) = part.as_op(Op::Compare(Comparison::Equal))
            && cell.as_op(Op::Index).is_some_and(|args| args[0].as_load() == run.grid)
            && let Some(wanted @ Value::Char(letter)) = wanted.as_constant()
            && !letters.contains(letter)
        {
            let alphabet = String::from_iter(letters);
            let help =
                format!("no cell is {}: the map's alphabet is {alphabet:?}", wanted.quoted());
            return never_fires(faults, part.span, help);
        }
    }
    Ok(())
}

pub fn never_fires<T>(faults: &mut Faults, span: Span, help: impl Into<String>) -> Checked<T> {
    faults.advise(Mistake::NeverFires, span, "this stop can never fire", help)
}
