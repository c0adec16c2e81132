//! Finds the result that goes with each winner of a game, where nothing else decides the result.

use crate::drivers::search::Space;
use crate::ir::{Ending, Expr, ExprKind, Run, Slot, Trigger, Winner};
use crate::value::Value;

/// 1 for the first side, -1 for the second, and 0 for a draw.
pub type Side = i8;

/// One of the endings at which a side wins. It stands for them all.
struct Verdict {
    stop: usize,
    /// The value of `mover` there.
    mover: i64,
    /// With that value put in.
    result: Expr,
}

pub struct Verdicts {
    mover: Slot,
    /// For a win of the second side, a draw and a win of the first.
    by_winner: [Option<Verdict>; 3],
}

impl Verdicts {
    /// `None` if some result depends on more than the winner.
    pub fn of(run: &Run) -> Option<Self> {
        let (slot, _) = *run.sides.as_ref().filter(|_| run.labels.is_empty())?;
        if run.has_deadline() || run.within.is_some() || run.reporting.is_some() {
            return None;
        }
        let own = run.own_slots();
        let varies = |read: &Slot| own.contains(read) && !run.parameters.contains(read);
        let mut by_winner = [const { None::<Verdict> }; 3];
        for (index, stop) in run.stops.iter().enumerate() {
            let winner = match stop.trigger {
                Trigger::When(_) => stop.winner,
                Trigger::On(Ending::Stuck) => Winner::Mover,
                _ => continue,
            };
            if stop.reads.iter().any(|read| *read != slot && varies(read)) {
                return None;
            }
            for (side, mover) in [(1, 1), (-1, 2)] {
                let result = substitute(&stop.result, slot, mover);
                let first = by_winner[(winner.side(side) + 1) as usize]
                    .get_or_insert_with(|| Verdict { stop: index, mover, result: result.clone() });
                let needs_other_mover = first.mover != mover && result.reads().contains(&slot);
                if needs_other_mover || !result.is_spelt_like(&first.result) {
                    return None;
                }
            }
        }
        Some(Self { mover: slot, by_winner })
    }

    /// The index of the stop, with the slots as its result reads them.
    pub fn declare(&self, winner: Side, space: &mut impl Space) -> Option<usize> {
        let verdict = self.by_winner[(winner + 1) as usize].as_ref()?;
        space.set_number(self.mover, &Value::Int(verdict.mover));
        Some(verdict.stop)
    }
}

/// Puts the number in for the slot, and folds what that decides. It does not go into loops and calls.
fn substitute(expr: &Expr, slot: Slot, number: i64) -> Expr {
    let part = |part| substitute(part, slot, number);
    match &expr.kind {
        ExprKind::Load(read) if *read == slot => Expr::int(number, expr.span),
        ExprKind::If(parts) => Expr::choice(part(&parts[0]), part(&parts[1]), part(&parts[2])),
        ExprKind::Op(op, args) => {
            Expr::op(*op, args.iter().map(part).collect(), expr.ty.clone(), expr.span)
        }
        _ => expr.clone(),
    }
}
