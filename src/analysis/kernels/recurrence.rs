//! Recognises a question whose answer at a state follows from those at the next states by integer
//! arithmetic. If the states also have an order that every tick follows, that is dynamic programming.

use crate::analysis::{Obstacle, keys};
use crate::ir::{
    Action, ActionKind, Clock, Expr, ExprKind, Program, Question, Run, Slot, Trigger, Type,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Recurrence {
    /// Minimax of the first side's score. The slot is 1 or 2 for the side that has moved.
    Score(Slot),
    /// Minimax of `WIN` less the number of moves, for the first side.
    Win(Slot),
    /// The greatest cost to a stop, or `NO_PATH`.
    Dearest,
    /// The sum of the paths' values, perhaps modulo the slot's number.
    Total(Option<Slot>),
}

impl Recurrence {
    pub const WIN: i64 = 1 << 40;
    pub const NO_PATH: i64 = -1 << 62;
    /// With gains nearer to zero than this, no sum of them comes near `NO_PATH` or overflows.
    pub const GAIN_LIMIT: i64 = 1 << 31;

    pub fn of(program: &Program, run: &Run) -> Result<Self, Obstacle> {
        let is_integer = |slot: Slot| program.slots[slot].ty == Type::Int;
        let recurrence = match (run.question, &run.sides) {
            (Question::Game, Some((mover, _))) if run.labels.is_empty() => Self::Win(*mover),
            (Question::Game, Some((mover, _))) => Self::Score(*mover),
            (Question::Dearest { is_distinct: false }, _) if run.labels.is_empty() => {
                let ignores_ties = run.conditions().count() == 1
                    && run.conditions().all(|(stop, _)| run.ignores_winner(stop));
                match run.cost {
                    Some(cost) if !is_integer(cost.total) => return Err("the costs are reals"),
                    Some(_) if !ignores_ties => return Err("a result reads more than the cost"),
                    _ => Self::Dearest,
                }
            }
            (Question::Total { sum, is_distinct: false }, _)
                if is_integer(sum.answer) && !sum.has_gains =>
            {
                Self::Total(sum.modulus)
            }
            _ => return Err("the question needs more than an integer for each state"),
        };
        if reads_clock(run) {
            return Err("the run reads the time or has a last tick");
        }
        if !can_be_abandoned(program, run) {
            return Err("a tick changes a collection, calls a run or a function, or has `debug`");
        }
        Ok(recurrence)
    }
}

/// States are not visited in the order of time, so only a whole path has one.
fn reads_clock(run: &Run) -> bool {
    let is_timed = |(index, stop): (usize, &crate::ir::Stop)| {
        matches!(stop.trigger, Trigger::At(_))
            || !run.has_path(index) && stop.reads.contains(&run.time)
    };
    run.clock != Clock::Phase(Vec::new())
        || run.within.is_some()
        || run.cost.is_some_and(|cost| cost.so_far.is_some())
        || run.stops.iter().enumerate().any(is_timed)
        || run.rules().any(|expr| expr.loads(run.time))
}

/// Whether a tick that is cut short leaves nothing half done, and one that is done twice shows nothing.
pub fn can_be_abandoned(program: &Program, run: &Run) -> bool {
    let lists = keys::fixed_lists(program, run);
    let leaves_trace = |action: &Action| {
        let is_object = |slot: Slot| {
            !program.slots[slot].ty.is_flat() && lists.iter().all(|(own, _)| *own != slot)
        };
        matches!(action.kind, ActionKind::Debug(_)) || action.changes().is_some_and(is_object)
    };
    let calls = |part: &Expr| matches!(part.kind, ExprKind::Run(..) | ExprKind::Call(..));
    !Action::any(&run.tick, &leaves_trace) && !run.rules().any(|expr| expr.contains(&calls))
}
