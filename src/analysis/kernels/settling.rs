//! Recognises a rule for a whole grid, such as the swap `"O." => ".O"`, that is applied until nothing changes.

use super::has_front;
use crate::analysis::effects::unlabelled;
use crate::ir::{Action, ActionKind, Edges, Ending, GridType, Program, Rewrite, Run, Slot};

/// Whether the rule is a swap on a flat grid with edges. Repeating it along a row or a column can be
/// done in one sweep.
pub fn settling(ty: GridType, rule: &Rewrite) -> bool {
    let is_swap =
        matches!((&rule.from[..], &rule.to[..]), ([a, b], [c, d]) if a != b && a == d && b == c);
    ty.rank == 2 && matches!(ty.edges, Edges::Wall | Edges::Open) && is_swap && rule.is_ascii()
}

pub struct Swap {
    pub grid: Slot,
    pub direction: [i64; 2],
    pub rule: Rewrite,
}

/// The rule, if a simulation does nothing else to its grid until it is stable.
fn settled_rule(run: &Run) -> Option<&Action> {
    let [rule] = unlabelled(&run.tick)[..] else { return None };
    let grid = rule.changes()?;
    let only_settles = run.stops.len() == 1
        && run.stop_on(Ending::Stable).is_some()
        && run.within.is_none()
        && run.reporting.is_none();
    let is_alone = !run.searches
        && run.start.is_empty()
        && run.agents.is_empty()
        && run.setup.iter().any(|action| action.binds() == Some(grid));
    (only_settles && is_alone).then_some(rule)
}

/// Such a rule, if it is a swap and the result cannot tell how many ticks it took.
pub fn settled_swap(program: &Program, run: &Run) -> Option<Swap> {
    let ActionKind::Rewrite(grid, direction, rule) = &settled_rule(run)?.kind else { return None };
    let [_, down, right] = direction.as_constant()?.as_point();
    let is_orthogonal = matches!([down, right], [0, 1 | -1] | [1 | -1, 0]);
    let is_timeless = [run.time, run.cycle_start, run.cycle_length]
        .into_iter()
        .all(|slot| !run.stops[0].reads.contains(&slot));
    (is_timeless && is_orthogonal && settling(program.slots[*grid].ty.grid()?, rule))
        .then(|| Swap { grid: *grid, direction: [down, right], rule: rule.clone() })
}

/// Such a rule, if it is a `cells` that is the same in every tick.
pub fn settled_cells(run: &Run) -> Option<&Action> {
    settled_rule(run).filter(|rule| match &rule.kind {
        ActionKind::Cells { grid, pos, cell } => has_front(run, *grid, *pos, cell),
        _ => false,
    })
}
