//! Recognises a search that is called by name and whose state is one position on its grid.

use crate::analysis::Obstacle;
use crate::analysis::keys::is_closed;
use crate::ir::{Action, Clock, Expr, Program, Run, Slot, SurveyKind};

/// The rules are compiled twice, so they may have at most this many nodes.
const LARGEST: usize = 300;

/// The slot of the position.
pub fn flooded_position(program: &Program, run: &Run) -> Result<Slot, Obstacle> {
    let pos = match (&run.agents[..], &run.state[..]) {
        ([agent], [only]) if agent.pos == only.slot && agent.group.is_none() => agent.pos,
        _ => return Err("the state is more than one agent's position"),
    };
    if run.name.is_empty() || !run.searches || !run.is_plain() || run.cost.is_some() {
        return Err("it is not a named search for the fewest ticks");
    }
    if !is_closed(run) || program.slots[pos].ty.rank() != Some(2) {
        return Err("the grid is not flat with closed edges");
    }
    if run.clock != Clock::Phase(Vec::new()) || run.within.is_some() {
        return Err("the clock is part of the state, or there is a `within`");
    }
    let is_past_it = |kind| matches!(kind, SurveyKind::Values(_) | SurveyKind::BestVisited);
    if run.surveys.iter().any(|survey| is_past_it(survey.kind))
        || !run.tallies.is_empty()
        || run.winner_reads_history()
        || run.reporting.is_some()
    {
        return Err("a result reads the path, `reached` or `best.visited`");
    }
    let tests = || run.conditions().map(|(_, test)| test);
    let size =
        Action::size(&run.start) + Action::size(&run.tick) + tests().map(Expr::size).sum::<usize>();
    let calls_run = Action::exprs(&run.tick).into_iter().chain(tests()).any(Expr::calls_run);
    if size > LARGEST || calls_run { Err("the rules are long, or call a run") } else { Ok(pos) }
}
