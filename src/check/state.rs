//! Puts a run's parts together, and works out its state.

use super::Checker;
use super::runs::StartStep;
use crate::ir::{
    Action, ActionKind, Block, Clock, Expr, Run, Slot, SlotSet, Stop, Type, Usage, Variable,
};
use crate::syntax::ast;
use crate::value::Value;

impl Checker<'_> {
    /// The state is what the tick changes or the starts disagree on.
    pub(super) fn assemble(
        &mut self,
        run: &ast::Run,
        rules: Block,
        stops: Vec<Stop>,
        within: Option<Expr>,
    ) -> Run {
        let span = run.keyword;
        let scope = self.run.as_mut().expect("a run is being lowered");
        let (mut setup, mut branching, mut varies) = (Block::new(), Vec::new(), SlotSet::new());
        for step in std::mem::take(&mut scope.start) {
            match step {
                StartStep::Let(slot, value) if value.reads().is_disjoint(&varies) => {
                    setup.push(Action { span: value.span, kind: ActionKind::Let(slot, value) })
                }
                StartStep::Let(slot, _) | StartStep::Choose(slot, _) => {
                    varies.insert(slot);
                    branching.push(step);
                }
            }
        }
        let forgetting = self.forget_removed(&rules, &mut setup, &varies, span);
        let scope = self.run.as_mut().expect("a run is being lowered");
        let load = |slot: Slot| Expr::load(slot, self.slots[slot].ty.clone(), span);
        let remember: Block = scope
            .previous
            .iter()
            .map(|(slot, copy)| Action::assign(*copy, load(*slot), span))
            .collect();
        let start = branching.into_iter().rev().fold(remember.clone(), |rest, step| match step {
            StartStep::Let(slot, value) => {
                [vec![Action { span: value.span, kind: ActionKind::Let(slot, value) }], rest]
                    .concat()
            }
            StartStep::Choose(slot, source) => {
                vec![Action { span: source.span, kind: ActionKind::Choose(slot, source, rest) }]
            }
        });
        let free = scope.cost.map(|cost| {
            let ty = self.slots[cost.tick].ty.clone();
            ActionKind::Let(
                cost.tick,
                Expr::constant(
                    if ty == Type::Real { Value::Real(0.0.into()) } else { Value::Int(0) },
                    ty,
                    span,
                ),
            )
            .at(span)
        });
        let tick: Block = free.into_iter().chain(remember).chain(rules).chain(forgetting).collect();

        let used = stops.iter().fold(Usage::of(&tick), |usage, stop| {
            stop.exprs().into_iter().fold(usage, Usage::and_expr)
        });
        let used = scope.asking.labels.iter().fold(used, Usage::and_expr);
        let written = used.writes();
        let mut state: Vec<Variable> = scope
            .variables
            .iter()
            .filter(|variable| written.contains(&variable.slot) || varies.contains(&variable.slot))
            .cloned()
            .collect();
        let constants = varies.iter().filter(|slot| {
            used.loads(**slot)
                && !scope.tallies.contains(slot)
                && scope.variables.iter().all(|own| own.slot != **slot)
        });
        state.extend(constants.map(|slot| Variable { slot: *slot, range: None }));
        for variable in &mut state {
            variable.range.take_if(|(low, high)| {
                !low.reads().is_disjoint(&varies) || !high.reads().is_disjoint(&varies)
            });
        }
        Run {
            name: String::new(),
            span,
            searches: run.searches(),
            question: scope.asking.question,
            labels: scope.asking.labels.clone(),
            parameters: Vec::new(),
            grid: scope.grid.as_ref().map(|place| place.slot),
            listed_cells: scope.cells.as_ref().map(|place| place.slot),
            sides: scope.asking.sides.as_ref().map(super::games::Sides::named),
            edges: scope.edges,
            walls: None,
            looks: Vec::new(),
            agents: scope.agents.iter().map(|agent| agent.ir.clone()).collect(),
            caches: Vec::new(),
            setup,
            start,
            tick,
            stops,
            within,
            state,
            clock: Clock::Phase(Vec::new()),
            tallies: scope.tallies.clone(),
            previous: scope.previous.iter().map(|(_, copy)| *copy).collect(),
            carried: scope.carried.clone(),
            surveys: scope.surveys.clone(),
            time: scope.time,
            cost: scope.cost,
            cycle_start: scope.cycle_start,
            cycle_length: scope.cycle_length,
            reporting: None,
        }
    }
}
