//! Finds the what-if simulations whose one argument is a position that is only ever compared with.

use super::Obstacle;
use crate::ir::{Action, Comparison, Ending, Expr, ExprKind, Op, Program, Run, Slot, Usage};

pub fn what_if_parameter(program: &Program, run: &Run) -> Result<Slot, Obstacle> {
    let parameter = match run.parameters[..] {
        [only] if !run.searches && program.slots[only].ty.rank() == Some(2) => only,
        _ => return Err("it does not take one position"),
    };
    if run.state_slots().any(|slot| !program.slots[slot].ty.is_flat())
        || run.carried_slots().next().is_some()
    {
        return Err("it keeps a collection, a tally or a history");
    }
    let is_timed = run.within.is_some() || run.has_deadline();
    let tells_cycles_apart = run.stop_on(Ending::Cycle).is_none_or(|stop| {
        run.reads_cycle_start(stop) || run.stops[stop].reads.contains(&run.cycle_length)
    });
    if is_timed || tells_cycles_apart {
        return Err("its ending depends on when the cycle closes");
    }
    fn is_misused(expr: &Expr, parameter: Slot) -> bool {
        match &expr.kind {
            ExprKind::Op(Op::Compare(Comparison::Equal | Comparison::NotEqual), sides)
                if let Some(side) =
                    sides.iter().position(|side| side.as_load() == Some(parameter)) =>
            {
                is_misused(&sides[1 - side], parameter)
            }
            ExprKind::Cached(_, value) => value.loads(parameter) || is_misused(value, parameter),
            _ => {
                expr.as_load() == Some(parameter)
                    || expr.children().into_iter().any(|child| is_misused(child, parameter))
            }
        }
    }
    let in_rules = Action::any(&run.tick, &|action| {
        action.parts().0.iter().any(|expr| is_misused(expr, parameter))
    }) || run.conditions().any(|(_, condition)| is_misused(condition, parameter));
    if in_rules
        || Usage::of(&run.setup).loads(parameter)
        || run.grid.is_some_and(|grid| grid == parameter)
    {
        return Err("it does more with its argument than compare it");
    }
    Ok(parameter)
}
