//! Recognises a `cells` rule in a simulation's tick that need only look near what has changed.

use crate::ir::{Action, ActionKind, Expr, ExprKind, Run, Slot};

/// Whether the rule reads nothing that varies but its grid, and all other changes to that are single
/// writes. It must also have a `Reach`.
pub fn has_front(run: &Run, grid: Slot, pos: Slot, cell: &Expr) -> bool {
    let changes_many = |action: &Action| action.changes_whole(grid);
    // The kernels for a whole `repeat` do not say what they have changed.
    let repeats = |action: &Action| match &action.kind {
        ActionKind::Repeat(body, _) => Action::any(body, &changes_many),
        _ => false,
    };
    let mut sweeps = 0;
    Action::visit(&run.tick, &mut |action| sweeps += usize::from(changes_many(action)));
    let varying = &cell.reads() & &run.varying_slots();
    sweeps == 1
        && run.keeps_size_of(grid)
        && !Action::any(&run.tick, &repeats)
        && varying.iter().all(|slot| [grid, pos].contains(slot))
        && !cell.contains(&|part| matches!(part.kind, ExprKind::Run(..) | ExprKind::Call(..)))
}
