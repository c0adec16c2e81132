//! Lists everything that gives a slot a value.

use super::{Bounds, COUNTS, Numbers, transfer};
use crate::analysis::kernels::what_if_parameter;
use crate::analysis::keys::is_closed;
use crate::ir::{
    Action, ActionKind, Change, Clause, Expr, ExprKind, Item, Program, Run, Slot, SlotSet,
    SurveyKind, Type,
};

/// Where a slot gets some of its integers.
pub enum Source<'p> {
    Value(&'p Expr),
    Items(&'p Expr),
    Entry(&'p Expr, &'p Expr),
    Known(Bounds),
}

pub fn sources(program: &Program, numbers: Numbers) -> Vec<(Slot, Source<'_>)> {
    let mut found = Sources { program, all: Vec::new(), caches: Default::default() };
    let input = program.input.items.iter().flat_map(Item::slots);
    found.all.extend(input.map(|slot| (slot, Source::Known(Bounds::All(numbers.range())))));
    for (test, message) in &program.input.requirements {
        [test, message].into_iter().for_each(|expr| found.add_expr(expr));
    }
    found.add_block(&program.main);
    for function in &program.functions {
        found.all.push((function.result, Source::Value(&function.blank)));
        found.add_block(&function.body);
    }
    for run in &program.runs {
        [&run.setup, &run.start, &run.tick].into_iter().for_each(|block| found.add_block(block));
        run.outer_exprs().into_iter().for_each(|expr| found.add_expr(expr));
    }
    program.runs.iter().for_each(|run| found.add_engine(run));
    // An agent that cannot leave its grid is on it, however it moves. The test that it starts there must
    // stay, so its bounds are looser than what that proves.
    let closed = program.runs.iter().filter(|run| is_closed(run));
    let confined: SlotSet = closed.flat_map(|run| &run.agents).map(|agent| agent.pos).collect();
    found.all.retain(|(slot, _)| !confined.contains(slot));
    let near = |slot| (slot, Source::Known(Bounds::All(Numbers::Small.range())));
    confined.into_iter().map(near).chain(found.all).collect()
}

struct Sources<'p> {
    program: &'p Program,
    all: Vec<(Slot, Source<'p>)>,
    /// Those that have been gone through.
    caches: SlotSet,
}

impl<'p> Sources<'p> {
    fn add_block(&mut self, block: &'p [Action]) {
        Action::visit(block, &mut |action| {
            action.parts().0.into_iter().for_each(|expr| self.add_expr(expr));
            match &action.kind {
                ActionKind::Let(slot, value)
                | ActionKind::Change(slot, Change::Replace | Change::Insert, value) => {
                    self.all.push((*slot, Source::Value(value)));
                }
                ActionKind::Change(slot, Change::Store(key), value) => {
                    self.all.push((*slot, Source::Entry(key, value)));
                }
                ActionKind::For(slot, items, _)
                | ActionKind::ForWhile(slot, items, ..)
                | ActionKind::Choose(slot, items, _) => {
                    self.all.push((*slot, Source::Items(items)))
                }
                ActionKind::Cells { grid, pos, cell } => {
                    let positions = transfer::positions(&self.program.slots[*grid].ty);
                    self.all
                        .extend([(*pos, Source::Known(positions)), (*grid, Source::Value(cell))]);
                }
                _ => {}
            }
        });
    }

    fn add_expr(&mut self, expr: &'p Expr) {
        let bind = |parameters: &'p [Slot], args: &'p [Expr]| {
            parameters.iter().copied().zip(args.iter().map(Source::Value))
        };
        expr.visit(&mut |part| match &part.kind {
            ExprKind::Let(slot, parts) => self.all.push((*slot, Source::Value(&parts[0]))),
            ExprKind::Cached(slot, value) if self.caches.insert(*slot) => {
                self.add_expr(value);
                self.all.push((*slot, Source::Value(value)));
            }
            ExprKind::Fold(fold) => {
                self.all.extend(fold.clauses.iter().filter_map(|clause| match clause {
                    Clause::For(slot, items) => Some((*slot, Source::Items(items))),
                    Clause::Let(slot, value) => Some((*slot, Source::Value(value))),
                    Clause::If(_) => None,
                }));
            }
            ExprKind::Call(id, args) => {
                self.all.extend(bind(&self.program.functions[*id].parameters, args));
            }
            ExprKind::Run(id, args) => {
                self.all.extend(bind(&self.program.runs[*id].parameters, args))
            }
            _ => {}
        });
    }

    /// What an engine writes to a run's slots.
    fn add_engine(&mut self, run: &Run) {
        // A kernel tries positions of its own for the parameter of a leap.
        let written = run.engine_slots().chain(what_if_parameter(self.program, run).ok());
        self.all.extend(written.map(|slot| (slot, Source::Known(Bounds::ANY))));
        let places = || if is_closed(run) { COUNTS } else { Bounds::ANY };
        for survey in &run.surveys {
            let bounds = match survey.kind {
                SurveyKind::Visited | SurveyKind::BestVisited | SurveyKind::BestEnds => places(),
                SurveyKind::Arrival => Bounds::Fields(vec![places(), Bounds::ANY]),
                SurveyKind::Values(_) | SurveyKind::BestCount => Bounds::ANY,
            };
            self.all.push((survey.slot, Source::Known(bounds)));
        }
        // Members are numbered again as others are removed.
        let has_members = |slot: &Slot| {
            self.program.slots[*slot].ty.mentions(&|part| matches!(part, Type::Agent(_)))
        };
        let renumbered = run.own_slots().into_iter().filter(has_members);
        self.all.extend(renumbered.map(|slot| (slot, Source::Known(COUNTS))));
    }
}
