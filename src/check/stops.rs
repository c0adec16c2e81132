//! Lowers a run's stops, and checks the finished run against them.

use super::clock;
use super::runs::{StartStep, Zone};
use super::{Checked, Checker, all};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    Action, ActionKind, Block, Clock, Ending, Expr, Run, Slot, Stop, SurveyKind, Trigger, Type,
};
use crate::syntax::ast::{self, StatementKind};

impl<'a> Checker<'a> {
    pub(super) fn stops(&mut self, run: &'a ast::Run) -> Checked<Vec<Stop>> {
        let written = run.body.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Stop(stop @ ast::Stop { trigger: Some(trigger), .. }) => {
                Some((trigger, stop, statement.span))
            }
            _ => None,
        });
        all(written.map(|(trigger, stop, span)| self.stop(run, trigger, stop, span)))
    }

    /// `stop => value` among the actions. It raises a flag, which is the condition of an ordinary stop.
    /// The tick's locals that its value reads are copied to slots that outlast the tick.
    pub(super) fn stop_action(&mut self, stop: &'a ast::Stop, span: Span) -> Checked<Block> {
        let locals = self.run_scope().first_local.unwrap_or(self.slots.next())..self.slots.next();
        self.run_scope().zone = Zone::Result(None);
        let result = self.result(&stop.result);
        self.run_scope().zone = Zone::Rules;
        let (mut result, mut block, mut renamed) =
            (result?, Block::new(), foldhash::HashMap::default());
        for slot in result.reads_or_shows().range(locals).copied() {
            if !self.run_scope().outlasts_tick(slot) {
                let copy = self.carried(&self.slots[slot].ty.clone(), span);
                renamed.insert(slot, copy);
                block.push(Action::assign(copy, self.load(slot, span), span));
            }
        }
        result.rename(&renamed);
        let flag = self.run_scope().stopped.unwrap_or_else(|| self.carried(&Type::Int, span));
        let number = self.run_scope().action_stops.len() as i64 + 1;
        let trigger = Trigger::When(self.load(flag, span).is(number));
        self.run_scope().stopped = Some(flag);
        let winner = self.winner(stop.winner.as_ref())?;
        self.run_scope().action_stops.push(Stop {
            trigger,
            winner,
            result,
            reads: Default::default(),
            span,
        });
        block.push(Action::assign(flag, Expr::int(number, span), span));
        Ok(block)
    }

    pub(super) fn carried(&mut self, ty: &Type, span: Span) -> Slot {
        self.carried_from(Expr::blank(ty, span))
    }

    /// A slot that is not state, and that has this value whenever a state's expansion begins.
    pub(super) fn carried_from(&mut self, first: Expr) -> Slot {
        let slot = self.new_variable("", &first.ty);
        self.run_scope().carried.push(slot);
        self.run_scope().start.push(StartStep::Let(slot, first));
        slot
    }

    fn result(&mut self, result: &'a ast::Expr) -> Checked<Expr> {
        let result = self.expr(result)?;
        if result.ty.mentions(&|part| matches!(part, Type::Agent(_))) {
            return self.advise(result.span, "an agent cannot leave its run", "give its `.pos`");
        }
        Ok(result)
    }

    /// Puts the stops among the actions before the others, and gives all of their values one type.
    pub(super) fn finish_stops(
        &mut self,
        run: &ast::Run,
        tick: &mut Block,
        others: Vec<Stop>,
    ) -> Checked<Vec<Stop>> {
        let mut stops = [std::mem::take(&mut self.run_scope().action_stops), others].concat();
        if stops.is_empty() {
            return self.advise(
                run.keyword,
                "this run has no `stop`, so it has no value",
                "add one, such as `stop when … => time`",
            );
        }
        self.pose(run, tick, &mut stops)?;
        let results = stops.iter().map(|stop| stop.result.clone());
        let results = match run.name {
            None => results.map(|result| self.printed(result)).collect(),
            Some(_) => self.reconcile(results.collect(), true, "the value of every stop")?,
        };
        stops.iter_mut().zip(results).for_each(|(stop, result)| stop.result = result);
        Ok(stops)
    }

    fn stop(
        &mut self,
        run: &ast::Run,
        trigger: &'a ast::Trigger,
        stop: &'a ast::Stop,
        span: Span,
    ) -> Checked<Stop> {
        self.run_scope().zone = Zone::Rules;
        let trigger_ir = match trigger {
            ast::Trigger::When(condition) => self
                .condition(condition)
                .and_then(|condition| self.check_can_fire(condition))
                .map(Trigger::When),
            ast::Trigger::At(_) if run.kind == ast::RunKind::Search => self.advise(
                span,
                "a search has no `stop at`",
                "bound it with `search within N`, or write `stop when time == N`",
            ),
            _ if let Some(obstacle) = self.obstacle_to(run, trigger) => {
                self.never_fires(span, obstacle)
            }
            ast::Trigger::At(tick) => {
                self.typed(tick, &Type::Int, "the tick to stop at").map(Trigger::At)
            }
            ast::Trigger::On(Ending::Exhausted) if !run.searches() && run.within.is_none() => self
                .never_fires(
                    span,
                    "without `within`, a simulation ends on `cycle`, `stable` or `stuck`",
                ),
            ast::Trigger::On(ending) => Ok(Trigger::On(*ending)),
        };
        self.run_scope().zone =
            Zone::Result(if let ast::Trigger::On(ending) = trigger { Some(*ending) } else { None });
        let (result, winner) = (self.result(&stop.result)?, self.winner(stop.winner.as_ref())?);
        Ok(Stop { trigger: trigger_ir?, winner, reads: Default::default(), result, span })
    }

    pub(super) fn never_fires<T>(&mut self, span: Span, help: impl Into<String>) -> Checked<T> {
        self.advise(span, "this stop can never fire", help)
    }

    pub(super) fn finish_run(&mut self, mut run: Run) -> Checked<Run> {
        let reads_clock;
        (run.clock, reads_clock) = clock::analyse(&run);
        let recording = std::mem::take(&mut self.run_scope().recording);
        append_to_outcomes(&mut run.start, recording.clone());
        run.tick.extend(recording);
        run.stops.iter_mut().for_each(|stop| stop.reads = stop.result.reads());

        let checks = [
            self.check_clock(&run, reads_clock),
            self.check_bounds(&run),
            self.check_endings(&run),
            self.check_reached(&run),
            self.check_surveys(&run),
        ];
        all(checks.into_iter())?;
        self.hoist_run(&mut run);
        self.check_goal_cells(&run)?;
        Ok(run)
    }

    fn check_clock(&mut self, run: &Run, reads_clock: Option<Span>) -> Checked<()> {
        let stop_on = |ending| run.stop_on(ending).map(|index| run.stops[index].span);
        if let Some((stop, read)) = stop_on(Ending::Stable).zip(reads_clock) {
            let fault =
                Diagnostic::scenario("a run that reads the clock is never known to be stable")
                    .at(stop)
                    .label(read, "a later tick could act differently");
            return Err(self.report(
                fault.help("write the test yourself: `stop when time > 0 and grid == was(grid)`"),
            ));
        }
        let is_bounded = run.within.is_some()
            || run.searches && run.stops.iter().any(|stop| matches!(stop.trigger, Trigger::At(_)));
        let (Clock::Whole(read), false) = (&run.clock, is_bounded) else { return Ok(()) };
        let (what, span) = match stop_on(Ending::Cycle) {
            _ if run.searches => ("this search would never be exhausted", run.span),
            Some(stop) => ("this cycle would never be found", stop),
            None => return Ok(()),
        };
        let label = if run.question != crate::ir::Question::Cheapest {
            "this is not `time % k` with a fixed `k`"
        } else if run.cost.is_some() {
            "with costs, even a deadline keeps the clock"
        } else {
            "this is neither `time % k` with a fixed `k`, nor a deadline"
        };
        let fault =
            Diagnostic::scenario(format!("{what}, because the whole clock is part of its state"))
                .label(*read, label)
                .at(span);
        Err(self.report(fault.help(
            "bound the run with `within N`, or reduce the clock first, as in `(time % 6) / 2`",
        )))
    }

    fn check_bounds(&mut self, run: &Run) -> Checked<()> {
        let varies = run.varying_slots();
        let ticks = run.stops.iter().filter_map(|stop| {
            if let Trigger::At(tick) = &stop.trigger { Some(tick) } else { None }
        });
        match ticks.chain(&run.within).find(|bound| !bound.reads().is_disjoint(&varies)) {
            Some(bound) => self.advise(
                bound.span,
                "this must be known when the run starts, but it reads what the run changes",
                "name it with `const`, or write `stop when`",
            ),
            None => Ok(()),
        }
    }

    fn check_reached(&mut self, run: &Run) -> Checked<()> {
        let outside_state = run.surveys.iter().find_map(|survey| match survey.kind {
            SurveyKind::Values(slot) if run.state_slots().all(|own| own != slot) => Some(slot),
            _ => None,
        });
        let Some((slot, stop)) = outside_state.zip(run.stop_on(Ending::Exhausted)) else {
            return Ok(());
        };
        self.advise(
            run.stops[stop].result.span,
            format!("`{}` is not part of this search's state", self.slots[slot].name),
            "`reached` takes a `var`, an agent's field or `grid` that the rules change",
        )
    }

    fn check_endings(&mut self, run: &Run) -> Checked<()> {
        all((0..run.stops.len()).map(|index| self.check_ending(run, index))).map(|_| ())
    }

    fn check_ending(&mut self, run: &Run, index: usize) -> Checked<()> {
        let stop = &run.stops[index];
        let reads_path =
            run.reads_path(index) || run.cost.is_some() && stop.reads.contains(&run.time);
        match stop.trigger {
            Trigger::On(ending) if run.stop_on(ending) != Some(index) => {
                self.never_fires(stop.span, format!("an earlier stop has `on {}`", ending.word()))
            }
            Trigger::On(Ending::Stuck) if !Action::may_fail(&run.tick) => self.never_fires(
                stop.span,
                "the tick has no `require`, and no move that a wall or an edge can stop",
            ),
            Trigger::On(Ending::Endless)
                if run.reads_path(index)
                    || stop.reads.contains(&run.time)
                    || run.cost.is_some_and(|cost| stop.reads.contains(&cost.total)) =>
            {
                self.advise(
                    stop.result.span,
                    "a run without end has no final state, time or cost to read",
                    "a `const` keeps a value from the start",
                )
            }
            Trigger::On(Ending::Exhausted) if run.searches && reads_path => self.advise(
                stop.result.span,
                "a search that is exhausted has no final state to read",
                "`visited(agent)`, `arrival(agent)` and `reached(variable)` describe all that it \
                 reached; a `const` keeps a value from the start",
            ),
            _ => Ok(()),
        }
    }
}

/// Adds to the end of a start, inside its choices.
fn append_to_outcomes(start: &mut Vec<Action>, more: Vec<Action>) {
    match start.last_mut().map(|last| &mut last.kind) {
        Some(ActionKind::Choose(_, _, body)) => append_to_outcomes(body, more),
        _ => start.extend(more),
    }
}
