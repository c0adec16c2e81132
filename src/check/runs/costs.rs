//! The costs of a search, and the points of a game or of a sum.

use super::builder::RunBuilder;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::check::place::{Place, Role};
use crate::check::slots::SlotTable;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, Aim, Arithmetic, Block, Comparison, Cost, Expr, Lets, Op, Reason, Slot, Type, after,
    lets_then,
};
use crate::syntax::ast::{Operator, RunKind};
use crate::value::NEVER;

pub struct Costs {
    /// The type that earlier passes found them to have, if the run has any.
    known: Option<Type>,
    /// The type that this pass has found.
    pub seen: Option<Type>,
    /// A search's.
    pub slots: Option<Cost>,
    /// The tally behind a game's `score`, and behind `cost` in a `total` or an `average`.
    pub points: Option<Slot>,
    /// Set while the right side of `cost = …` is lowered.
    pub is_readable: bool,
}

impl Costs {
    pub fn new(known: Option<Type>) -> Self {
        Self { known, seen: None, slots: None, points: None, is_readable: false }
    }

    pub fn exist(&self) -> bool {
        self.known.is_some()
    }

    /// The type that this pass takes them to have.
    fn ty(&self) -> Type {
        self.known.clone().unwrap_or_default()
    }

    /// One real cost makes all of them real.
    fn note(&mut self, is_real: bool) {
        let seen = self.seen.get_or_insert(Type::Int);
        if is_real {
            *seen = Type::Real;
        }
    }

    fn ensure_slots(&mut self, slots: &mut SlotTable) -> Cost {
        let ty = self.ty();
        *self.slots.get_or_insert_with(|| Cost {
            tick: slots.new_variable("cost", &ty),
            total: slots.add("cost", &ty),
            so_far: None,
        })
    }

    /// The slot for the cost of a whole path.
    pub fn total(&mut self, slots: &mut SlotTable) -> Slot {
        self.ensure_slots(slots).total
    }

    /// The cost of the tick so far.
    fn of_tick(&mut self, slots: &mut SlotTable, is_real: bool) -> Place {
        self.note(is_real);
        Place {
            slot: self.ensure_slots(slots).tick,
            member: None,
            ty: self.ty(),
            role: Role::Plain,
        }
    }

    /// The engine sets the cost so far for each state that it expands. Along one path, the tick must.
    pub fn keep_so_far(&self, slots: &SlotTable) -> Option<Action> {
        let Cost { tick, so_far, .. } = self.slots?;
        let span = Span::default();
        let sum = slots.load(so_far?, span).apply(Arithmetic::Add, slots.load(tick, span));
        Some(Action::assign(so_far?, sum, span))
    }
}

/// The tally of a game or of a sum, which is made on first use.
pub fn points_so_far(build: &mut Builder, run: &mut RunBuilder, is_real: bool, span: Span) -> Expr {
    run.costs.note(is_real);
    let ty = run.costs.ty();
    let slot = *run.costs.points.get_or_insert_with(|| {
        let name = if run.kind == RunKind::Game { "score" } else { "cost" };
        let slot = build.slots.new_variable(name, &ty);
        run.state.tallies.push(slot);
        run.state.start_with([(slot, Expr::blank(&ty, span))]);
        slot
    });
    build.slots.load(slot, span)
}

fn as_cost(build: &mut Builder, amount: Expr, ty: &Type) -> Checked<Expr> {
    if let Type::Tuple(..) = amount.ty {
        return build.faults.advise(
            Mistake::WrongType,
            amount.span,
            "a cost must be one number, but this is a tuple",
            "for two costs in order, weigh the first: `cost 1_000_000 * first + second`",
        );
    }
    build.coerce(amount, ty, "a cost")
}

pub fn add_points(
    build: &mut Builder,
    run: &mut RunBuilder,
    amount: Expr,
    span: Span,
) -> Checked<Block> {
    let so_far = points_so_far(build, run, amount.ty == Type::Real, span);
    let amount = as_cost(build, amount, &so_far.ty)?;
    let mut lets = Lets::new();
    let slot = so_far.as_load().expect("it is a tally");
    let (affordable, amount) = match run.kind != RunKind::Game && build.uses_never() {
        false => (None, amount),
        true => {
            let amount = build.slots.share_briefly(amount, "", &mut lets);
            (affordable(build, &amount, span)?, amount)
        }
    };
    let addition = Action::assign(slot, so_far.apply(Arithmetic::Add, amount), span);
    Ok(lets_then(lets, affordable.into_iter().chain([addition]).collect()))
}

/// No path can pay `never`.
fn affordable(build: &mut Builder, amount: &Expr, span: Span) -> Checked<Option<Action>> {
    if !build.uses_never() {
        return Ok(None);
    }
    let never = build.coerce(Expr::int(NEVER, span), &amount.ty, "")?;
    Ok(Action::require(amount.clone().compare(Comparison::NotEqual, never), Reason::Stated, span))
}

/// The number, or an error if it is `never`, which the sums of a whole graph would take for 2^63 - 1.
pub fn finite(build: &mut Builder, number: Expr, what: &str) -> Expr {
    if !build.uses_never() || number.ty != Type::Int {
        return number;
    }
    let span = number.span;
    let mut lets = Lets::new();
    let number = build.slots.share_briefly(number, "", &mut lets);
    let message = vec![Expr::text(format!("{what} cannot be `never`"), span)];
    let refusal = Expr::fail(message, "to rule a path out, use `require`", Type::Int, span);
    let is_infinite = number.clone().is(NEVER).or(number.clone().is(-NEVER));
    after(lets, Expr::choice(is_infinite, refusal, number))
}

/// Adds to the cost of a search's tick. `is_stated` says that the amount is written, and is not the
/// rise that `cost = …` comes to.
pub fn add_cost(
    build: &mut Builder,
    run: &mut RunBuilder,
    amount: Expr,
    is_stated: bool,
    span: Span,
) -> Checked<Block> {
    let mut lets = Lets::new();
    let tick = run.costs.of_tick(&mut build.slots, amount.ty == Type::Real);
    let amount = as_cost(build, amount, &tick.ty)?;
    let amount = build.slots.share_briefly(amount, "", &mut lets);
    let is_negative = build.operate(Operator::Less, amount.clone(), Expr::int(0, span), span)?;
    let is_refused = Expr::bool(run.asking.aim != Some(Aim::Most), span).and(is_negative);
    let (words, help) = if is_stated {
        (
            "a cost cannot be negative, but this is ",
            "for the greatest total, add `maximise` to the search",
        )
    } else {
        ("a path's cost cannot fall, but this would change it by ", "write `max(cost, …)`")
    };
    let message = vec![Expr::text(words, span), amount.clone()];
    let refusal = Expr::fail(message, help, amount.ty.clone(), span);
    let added = vec![tick.read(span), Expr::choice(is_refused, refusal, amount.clone())];
    let add = build.minding_never(Op::Arithmetic(Arithmetic::Add));
    let sum = Expr::op(add, added, tick.ty.clone(), span);
    let affordable = affordable(build, &amount, span)?;
    Ok(lets_then(lets, affordable.into_iter().chain([tick.write(sum, span)]).collect()))
}

/// What `cost` means on the right of `cost =`.
pub fn cost_so_far(build: &mut Builder, run: &mut RunBuilder, span: Span) -> Checked<Expr> {
    let tick = run.costs.of_tick(&mut build.slots, false);
    if tick.ty == Type::Real {
        return build.faults.advise(
            Mistake::WrongType,
            span,
            "`cost = …` needs whole costs",
            "scale the costs to integers",
        );
    }
    let cost = run.costs.slots.expect("the run has just got costs");
    let so_far =
        cost.so_far.unwrap_or_else(|| run.state.carry(&mut build.slots, Expr::int(0, span)));
    run.costs.slots = Some(Cost { so_far: Some(so_far), ..cost });
    Ok(build.slots.load(so_far, span).apply(Arithmetic::Add, tick.read(span)))
}
