//! Two rewritings of a program whose searches print `spell(route(agent), letters)`.
//!
//! The *marked* program prints each such route between control characters, together with the call
//! that found it and its cost. The *guided* program is given a route for a call, and its search
//! keeps only the paths that make exactly those moves. So waits and other choices that a route
//! does not show are still searched for.

use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Change, Comparison, Ending, Expr, ExprKind, Op, Program,
    Reason, Run, RunId, Slot, SlotInfo, SlotSet, Slots, Stop, Survey, SurveyKind, Trigger, Type,
    Usage, Variable,
};
use crate::value::Value;

/// A marked route is `OPEN key BETWEEN cost BETWEEN alphabet BETWEEN letters CLOSE`. The guided
/// program fails with `OPEN key BETWEEN reason BETWEEN detail`.
pub const OPEN: &str = "\u{1}";
pub const BETWEEN: &str = "\u{2}";
pub const CLOSE: &str = "\u{3}";

/// The reasons. The details are the set of the step counts that were reached, the cost, and nothing.
pub const STUCK: &str = "stuck";
pub const DEAR: &str = "dear";
pub const OTHER_STOP: &str = "other";

/// A search that prints its route.
#[derive(Clone)]
pub struct Router {
    pub run: RunId,
    /// The tally of the route.
    route: Slot,
    pub spell: Op,
    pub rank: u8,
}

/// The operation, the route's tally and its type, if this is a call of `spell` on a tally.
fn as_spelling(expr: &Expr, tallies: &[Slot]) -> Option<(Op, Slot, u8)> {
    let ExprKind::Op(op @ Op::Library(function), args) = &expr.kind else { return None };
    let route = args.first()?.as_load().filter(|slot| tallies.contains(slot))?;
    (function.name() == "spell").then_some((*op, route, args[0].ty.item()?.rank()?))
}

/// A stop that also reads about other paths, as with `best.count`, cannot be replayed.
pub fn routers(program: &Program) -> Vec<Router> {
    let router = |(id, run): (RunId, &Run)| {
        let mut found = None;
        for (stop, _) in run.conditions() {
            let stop = &run.stops[stop];
            if run.surveys.iter().any(|survey| stop.reads.contains(&survey.slot)) {
                return None;
            }
            stop.result.visit(&mut |part| found = found.or(as_spelling(part, &run.tallies)));
        }
        let (spell, route, rank) = found.filter(|_| {
            run.searches
                && run.question == crate::ir::Question::Cheapest
                && run.cost.is_none_or(|cost| cost.so_far.is_none())
        })?;
        Some(Router { run: id, route, spell, rank })
    };
    program.runs.iter().enumerate().filter_map(router).collect()
}

impl Router {
    fn is_spelled_by(&self, expr: &Expr) -> bool {
        as_spelling(expr, &[self.route]).is_some()
    }

    pub fn mark(&self, program: &mut Program) {
        let key = self.key(program);
        let run = &mut program.runs[self.run];
        let cost = cost_of(run, &program.slots);
        for stop in &mut run.stops {
            stop.result.replace(&mut |part| {
                let letters =
                    part.children().get(1).copied().filter(|_| self.is_spelled_by(part))?;
                let fields = [key.clone(), as_text(cost.clone()), letters.clone(), part.clone()];
                let mut parts = joined(fields);
                parts.push(text(CLOSE));
                Some(op(Op::Concat, parts, Type::Text))
            });
            stop.reads.extend(stop.result.reads());
        }
    }

    /// Gives the slot for a map from a call's key to its route and the cost that it may have.
    pub fn guide(&self, program: &mut Program) -> Slot {
        let key = self.key(program);
        let run = &mut program.runs[self.run];
        let slots = &mut program.slots;
        let cost = cost_of(run, slots);
        let route_type = slots[self.route].ty.clone();
        let entry_type = Type::tuple([route_type.clone(), cost.ty.clone()]);
        let (map_slot, map) = hidden(slots, Type::Text.map_to(entry_type.clone()));
        let (is_guided_slot, is_guided) = hidden(slots, Type::Bool);
        let (given_slot, given) = hidden(slots, route_type.clone());
        // How many steps of the given route a path has made, or -1 once it has left that route.
        let (steps_slot, steps) = hidden(slots, Type::Int);
        let (reached_slot, reached) = hidden(slots, Type::Int.set());

        let entry = op(Op::Index, vec![map.clone(), key.clone()], entry_type);
        let no_route = Expr::constant(Value::list([]), route_type, NOWHERE);
        let route = Expr::choice(is_guided.clone(), entry.clone().field(0), no_route);
        let has_entry = op(Op::Contains, vec![map, key.clone()], Type::Bool);
        run.setup.push(ActionKind::Let(is_guided_slot, has_entry).at(NOWHERE));
        run.setup.push(ActionKind::Let(given_slot, route).at(NOWHERE));
        run.start.insert(0, ActionKind::Let(steps_slot, int(0)).at(NOWHERE));
        run.state.push(Variable { slot: steps_slot, range: None });
        run.surveys.push(Survey {
            kind: SurveyKind::Values(steps_slot),
            agent: 0,
            slot: reached_slot,
        });

        // A path that leaves the route fails only at the end of its tick. Failing at the move
        // would end a `repeat` early, or start an `else`, which the rules do not allow.
        let length = op(Op::Length, vec![given.clone()], Type::Int);
        let is_on_route = steps.clone().compare(Comparison::GreaterOrEqual, int(0));
        after_each_move(&mut run.tick, self.route, &|direction| {
            let wanted = op(Op::Index, vec![given.clone(), steps.clone()], direction.ty.clone());
            let has_more = steps.clone().compare(Comparison::Less, length.clone());
            let fits = wanted.compare(Comparison::Equal, direction.clone());
            let next = op(Op::Arithmetic(Arithmetic::Add), vec![steps.clone(), int(1)], Type::Int);
            let next = Expr::choice(is_on_route.clone().and(has_more).and(fits), next, int(-1));
            Action::assign(steps_slot, Expr::choice(is_guided.clone(), next, int(0)), NOWHERE)
        });
        run.tick.extend(Action::require(is_on_route, Reason::Stated, NOWHERE));

        let failure = |reason, detail, ty: &Type| {
            Expr::fail(joined([key.clone(), text(reason), detail]), "", ty.clone(), NOWHERE)
        };
        if run.stop_on(Ending::Exhausted).is_none() {
            let message = vec![text("the search is exhausted, and it has no stop for that")];
            let result = Expr::fail(message, "", run.stops[0].result.ty.clone(), run.span);
            let trigger = Trigger::On(Ending::Exhausted);
            run.stops.push(Stop {
                winner: Default::default(),
                trigger,
                result,
                reads: SlotSet::new(),
                span: run.span,
            });
        }
        for stop in &mut run.stops {
            let result = stop.result.clone();
            let ty = &stop.result.ty;
            let when_guided = match &mut stop.trigger {
                Trigger::When(goal) if result.contains(&|part| self.is_spelled_by(part)) => {
                    *goal =
                        steps.clone().compare(Comparison::Equal, length.clone()).and(goal.clone());
                    let is_dear = cost.clone().compare(Comparison::Greater, entry.clone().field(1));
                    Expr::choice(is_dear, failure(DEAR, as_text(cost.clone()), ty), result.clone())
                }
                Trigger::When(_) => failure(OTHER_STOP, text(""), ty),
                _ => failure(STUCK, as_text(reached.clone()), ty),
            };
            stop.result = Expr::choice(is_guided.clone(), when_guided, result);
            stop.reads.extend(stop.result.reads());
        }
        map_slot
    }

    /// A text that tells this call from the case's others: the run, its arguments, and the
    /// top-level variables that it reads.
    fn key(&self, program: &Program) -> Expr {
        let mut run = program.runs[self.run].clone();
        let mut reads = SlotSet::new();
        run.edit_exprs(&mut |expr| reads.extend(expr.reads()));
        let outer = &reads & &Usage::of(&program.main).varies();
        let loads = run.parameters.iter().chain(&outer).flat_map(|slot| {
            [text(" "), as_text(Expr::load(*slot, program.slots[*slot].ty.clone(), NOWHERE))]
        });
        op(Op::Concat, [text(&self.run.to_string())].into_iter().chain(loads).collect(), Type::Text)
    }
}

const NOWHERE: Span = Span::new(0, 0);

fn op(op: Op, args: Vec<Expr>, ty: Type) -> Expr {
    Expr::op(op, args, ty, NOWHERE)
}

fn int(number: i64) -> Expr {
    Expr::int(number, NOWHERE)
}

fn text(text: &str) -> Expr {
    Expr::text(text, NOWHERE)
}

fn as_text(value: Expr) -> Expr {
    op(Op::Format(Default::default(), false), vec![value], Type::Text)
}

/// `OPEN`, and then the fields with `BETWEEN` between them.
fn joined<const N: usize>(fields: [Expr; N]) -> Vec<Expr> {
    let signs = [OPEN].into_iter().chain(std::iter::repeat(BETWEEN));
    signs.zip(fields).flat_map(|(sign, field)| [text(sign), field]).collect()
}

/// A new slot, and the expression that reads it.
fn hidden(slots: &mut Slots<SlotInfo>, ty: Type) -> (Slot, Expr) {
    let slot = slots.add(SlotInfo { name: String::new(), ty: ty.clone() });
    (slot, Expr::load(slot, ty, NOWHERE))
}

fn cost_of(run: &Run, slots: &Slots<SlotInfo>) -> Expr {
    let slot = run.cost.map_or(run.time, |cost| cost.total);
    Expr::load(slot, slots[slot].ty.clone(), NOWHERE)
}

fn after_each_move(block: &mut Block, route: Slot, addition: &dyn Fn(&Expr) -> Action) {
    for mut action in std::mem::take(block) {
        action.parts_mut().1.into_iter().for_each(|inner| after_each_move(inner, route, addition));
        let added = match &action.kind {
            ActionKind::Change(slot, Change::Insert, direction) if *slot == route => {
                Some(addition(direction))
            }
            _ => None,
        };
        block.push(action);
        block.extend(added);
    }
}
