//! Recognises a swap such as `"O." => ".O"` that is made until nothing moves.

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

/// The swap, if a simulation does nothing else until it is stable, and its result cannot tell how
/// many ticks that took.
pub fn settled_swap(program: &Program, run: &Run) -> Option<Swap> {
    let [Action { kind: ActionKind::Rewrite(grid, direction, rule), .. }] =
        unlabelled(&run.tick)[..]
    else {
        return None;
    };
    let [_, down, right] = direction.as_constant()?.as_point();
    let is_timeless = run.stops.len() == 1
        && run.stop_on(Ending::Stable).is_some()
        && run.within.is_none()
        && run.reporting.is_none()
        && [run.time, run.cycle_start, run.cycle_length]
            .into_iter()
            .all(|slot| !run.stops[0].reads.contains(&slot));
    let is_alone = !run.searches
        && run.start.is_empty()
        && run.agents.is_empty()
        && run.setup.iter().any(|action| action.binds() == Some(*grid));
    let is_orthogonal = matches!([down, right], [0, 1 | -1] | [1 | -1, 0]);
    (is_timeless && is_alone && is_orthogonal && settling(program.slots[*grid].ty.grid()?, rule))
        .then(|| Swap { grid: *grid, direction: [down, right], rule: rule.clone() })
}
