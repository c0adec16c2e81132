//! The latest `arrival` of a search whose state is one position is the `time` at which it is exhausted,
//! and that needs no map.

use crate::ir::{
    Action, Clause, Clock, Edges, Ending, Expr, ExprKind, FoldKind, Op, Question, Run, Slot,
    SurveyKind,
};

/// Whether the expression is the greatest of the values of the map in this slot.
fn is_greatest_value(expr: &Expr, map: Slot) -> bool {
    let ExprKind::Fold(fold) = &expr.kind else { return false };
    let [Clause::For(item, source)] = &fold.clauses[..] else { return false };
    let is_item = |expr: &Expr| expr.as_load() == Some(*item);
    let is_value = match source.as_call("values") {
        Some(args) => args[0].as_load() == Some(map) && is_item(&fold.item),
        None => {
            source.as_op(Op::Items).map_or(source, |args| &args[0]).as_load() == Some(map)
                && fold.item.as_op(Op::Field(1)).is_some_and(|args| is_item(&args[0]))
        }
    };
    fold.kind == FoldKind::Reduce(Op::Max) && is_value
}

pub fn read_time_for_latest_arrival(run: &mut Run) {
    let ([agent], [only], [survey]) = (&run.agents[..], &run.state[..], &run.surveys[..]) else {
        return;
    };
    // A start that chooses may have no outcome, and then the map is empty.
    let suits = survey.kind == SurveyKind::Arrival
        && (agent.pos == only.slot && agent.group.is_none())
        && (run.question == Question::Cheapest && run.labels.is_empty() && run.cost.is_none())
        && (run.clock == Clock::Phase(Vec::new()) && run.within.is_none())
        && matches!(run.edges, Edges::Wall | Edges::Wrap)
        && !Action::branches(&run.start);
    let map = survey.slot;
    let time = run.time;
    let Some(stop) = run.stop_on(Ending::Exhausted).filter(|_| suits) else { return };
    let stop = &mut run.stops[stop];
    stop.result.replace(&mut |part| {
        is_greatest_value(part, map).then(|| Expr::load(time, part.ty.clone(), part.span))
    });
    stop.reads = stop.result.reads();
    if run.stops.iter().all(|stop| !stop.reads.contains(&map)) {
        run.surveys.clear();
    }
}
