//! Recognises a search that is called by name and whose state is one position on its grid.

use super::Moves;
use crate::analysis::Obstacle;
use crate::analysis::keys::is_closed;
use crate::ir::{Action, Clock, Ending, Expr, Program, Run, Slot, SurveyKind};
use crate::value::Tiling;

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

/// A flood that can be done with a bit for each cell, when its grid is small.
pub struct BitFlood {
    /// The rows and the columns of each move.
    pub offsets: Vec<[i64; 2]>,
    /// See `Moves::without_blocked`.
    pub blocked: Vec<Expr>,
    /// A test of the `CELL` that a move leads to.
    pub is_open: Expr,
    /// The stop that waits for one position, and that position.
    pub goal: Option<(usize, Expr)>,
}

impl BitFlood {
    /// The run must suit `flooded_position`.
    pub fn of(run: &Run, moves: &Moves) -> Option<Self> {
        let (moves, blocked) = moves.without_blocked(run);
        let is_open = moves.entry_test(run).filter(|test| !test.loads(run.time))?;
        let goal = match moves.conditions.first() {
            Some((stop, _)) if run.reads_path(*stop) || !run.surveys.is_empty() => return None,
            Some((stop, _)) => Some((*stop, moves.target(run).ok()?.clone())),
            None => None,
        };
        let suits = run.stop_on(Ending::Exhausted).is_some()
            && run.surveys.iter().all(|survey| survey.kind.is_of_places())
            && moves.all.iter().all(|step| Tiling::allows(step.offset));
        let offsets = moves.all.iter().map(|step| [step.offset[1], step.offset[2]]).collect();
        suits.then_some(Self { offsets, blocked, is_open, goal })
    }

    /// Whether a grid of up to 64 cells needs no more than a word for the cells that are reached.
    pub fn fits_one_word(&self, run: &Run) -> bool {
        self.goal.is_none() && run.surveys.iter().all(|survey| survey.kind == SurveyKind::Visited)
    }
}
