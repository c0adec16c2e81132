//! Lowers `cost n`, and `cost = …`, which makes a cost from the cost so far.

use foldhash::HashMap;

use super::runs::StartStep;
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{
    Action, Aim, Arithmetic, Block, Comparison, Cost, Expr, ExprKind, Lets, Op, Reason, Slot, Type,
    lets_then,
};
use crate::syntax::ast::{self, Operator, RunKind};
use crate::value::{NEVER, Value};

/// How a value depends on the cost so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trend {
    Fixed,
    /// It never falls when the cost rises.
    Rising,
    Unknown,
}

fn trend(expr: &Expr, slots: &mut HashMap<Slot, Trend>) -> Trend {
    use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
    let mut of = |part: &Expr| trend(part, slots);
    let is_natural = |factor: &Expr| matches!(factor.as_constant(), Some(Value::Int(0..)));
    let unless_fixed = |trend: Trend| if trend == Trend::Fixed { trend } else { Trend::Unknown };
    match &expr.kind {
        ExprKind::Load(slot) => slots.get(slot).copied().unwrap_or(Trend::Fixed),
        ExprKind::Let(slot, parts) => {
            let value = of(&parts[0]);
            slots.insert(*slot, value);
            trend(&parts[1], slots)
        }
        ExprKind::If(parts) => unless_fixed(of(&parts[0])).max(of(&parts[1])).max(of(&parts[2])),
        ExprKind::Op(Op::Min | Op::Max, args) => of(&args[0]).max(of(&args[1])),
        // The wait for the next of regular moments.
        _ if let Some([now, wait]) = expr.as_arithmetic(Add)
            && let Some([early, period]) = wait.as_arithmetic(Remainder)
            && let Some([moment, same]) = early.as_arithmetic(Subtract)
            && same == now =>
        {
            of(now).max(unless_fixed(of(moment).max(of(period))))
        }
        // Rounding down to a multiple.
        _ if let Some([quotient, factor]) = expr.as_arithmetic(Multiply)
            && let Some([whole, divisor]) = quotient.as_arithmetic(Divide)
            && divisor == factor =>
        {
            of(whole).max(unless_fixed(of(factor)))
        }
        _ if let Some([left, right]) = expr.as_arithmetic(Add) => of(left).max(of(right)),
        _ if let Some([left, right]) = expr.as_arithmetic(Subtract) => {
            of(left).max(unless_fixed(of(right)))
        }
        _ if let Some([left, right]) =
            expr.as_arithmetic(Multiply).or(expr.as_arithmetic(Divide))
            && is_natural(right) =>
        {
            of(left)
        }
        _ if let Some([left, right]) = expr.as_arithmetic(Multiply)
            && is_natural(left) =>
        {
            of(right)
        }
        _ => unless_fixed(expr.children().into_iter().map(of).max().unwrap_or(Trend::Fixed)),
    }
}

impl<'a> Checker<'a> {
    /// The tally behind a game's `score` and a sum's `cost`. One real makes all of it real.
    pub(super) fn points(&mut self, is_real: bool, span: Span) -> Expr {
        let ty = self.note_cost_type(is_real);
        let slot = self.asking().points.unwrap_or_else(|| {
            let slot = self.new_variable(
                if self.run_kind() == Some(RunKind::Game) { "score" } else { "cost" },
                &ty,
            );
            self.run_scope().tallies.push(slot);
            self.run_scope().start.push(StartStep::Let(slot, Expr::blank(&ty, span)));
            slot
        });
        self.asking().points = Some(slot);
        self.load(slot, span)
    }

    pub(super) fn add_points(&mut self, amount: Expr, span: Span) -> Checked<Block> {
        let so_far = self.points(amount.ty == Type::Real, span);
        let amount = self.coerce(amount, &so_far.ty, "a cost")?;
        let slot = so_far.as_load().expect("it is a tally");
        Ok(vec![Action::assign(slot, so_far.apply(Arithmetic::Add, amount), span)])
    }

    /// `cost n`, `cost += n` or `cost -= n`, and with no operator `cost = n`.
    pub(super) fn cost(
        &mut self,
        operator: Option<Operator>,
        amount: &'a ast::Expr,
        span: Span,
    ) -> Checked<Block> {
        let is_sum = match self.run_kind() {
            Some(RunKind::Search) => false,
            Some(RunKind::Total | RunKind::Average) => true,
            Some(RunKind::Game) => {
                return self.advise(
                    span,
                    "a game has no costs",
                    "`score n` gives points to the side that moves",
                );
            }
            _ => {
                return self.advise(
                    span,
                    "only a `search` has costs",
                    "to add something up in a simulation, use a `tally`",
                );
            }
        };
        let is_cheapest = !is_sum && self.asking().aim != Some(Aim::Most);
        let (operator, amount) = match (operator, &*amount.kind) {
            (
                None,
                ast::ExprKind::Binary(sign @ (Operator::Add | Operator::Subtract), old, rest),
            ) if !is_cheapest && old.as_name() == Some("cost") => (Some(*sign), rest),
            _ => (operator, amount),
        };
        let amount = match operator {
            Some(Operator::Add) => self.expr(amount)?,
            Some(Operator::Subtract) => self.expr(amount).and_then(|amount| {
                self.operate(Operator::Subtract, Expr::int(0, span), amount, span)
            })?,
            None if is_cheapest => self.rise_in_cost(amount)?,
            _ => {
                return self.advise(
                    span,
                    "this cost can only be added to",
                    "write `cost n`; a search for the cheapest path also has `cost = …`",
                );
            }
        };
        if is_sum {
            return self.add_points(amount, span);
        }
        let (mut lets, tick) = (Lets::new(), self.tick_cost(amount.ty == Type::Real));
        let amount = self
            .coerce(amount, &tick.ty, "a cost")
            .map(|amount| self.share_briefly(amount, "", &mut lets))?;
        let is_refused = Expr::bool(is_cheapest, span).and(self.operate(
            Operator::Less,
            amount.clone(),
            Expr::int(0, span),
            span,
        )?);
        let (words, help) = match operator {
            Some(_) => (
                "a cost cannot be negative, but this is ",
                "for the greatest total, add `maximise` to the search",
            ),
            None => {
                ("a path's cost cannot fall, but this would change it by ", "write `max(cost, …)`")
            }
        };
        let refusal = Expr::fail(
            vec![Expr::text(words, span), amount.clone()],
            help,
            amount.ty.clone(),
            span,
        );
        let added = vec![tick.read(span), Expr::choice(is_refused, refusal, amount.clone())];
        let sum = Expr::op(
            self.minding_never(Op::Arithmetic(Arithmetic::Add)),
            added,
            tick.ty.clone(),
            span,
        );
        let mut affordable = None;
        if self.known.uses_never {
            // No path that pays `never` can be the cheapest.
            let never = self.coerce(Expr::int(NEVER, span), &amount.ty, "")?;
            affordable =
                Action::require(amount.compare(Comparison::NotEqual, never), Reason::Stated, span);
        }
        Ok(lets_then(lets, affordable.into_iter().chain([Self::write(&tick, sum, span)]).collect()))
    }

    /// What `cost` means on the right of `cost =`.
    pub(super) fn cost_so_far(&mut self, span: Span) -> Checked<Expr> {
        let tick = self.tick_cost(false);
        if tick.ty == Type::Real {
            return self.advise(
                span,
                "`cost = …` needs whole costs",
                "scale the costs to integers",
            );
        }
        let cost = self.run_scope().cost.expect("the run has just got costs");
        let so_far = cost.so_far.unwrap_or_else(|| self.carried(&Type::Int, span));
        self.run_scope().cost = Some(Cost { so_far: Some(so_far), ..cost });
        Ok(self.load(so_far, span).apply(Arithmetic::Add, tick.read(span)))
    }

    /// Dijkstra's method keeps only the cheapest way to a state, so that must be the best start.
    fn rise_in_cost(&mut self, new: &'a ast::Expr) -> Checked<Expr> {
        let old = self.cost_so_far(new.span)?;
        self.asking().sees_cost = true;
        let value = self.typed(new, &Type::Int, "a cost that is made from the cost so far");
        self.asking().sees_cost = false;
        let value = value?;
        let mut slots = old.reads().into_iter().map(|slot| (slot, Trend::Rising)).collect();
        if trend(&value, &mut slots) == Trend::Unknown {
            let fault = "this might give less for a greater `cost`, so a cheaper way here could be \
                         the worse one";
            let help = "use `cost` under `+`, `min`, `max` and fixed factors; the wait for a \
                        regular moment is `cost + (first - cost) % period`";
            return self.advise(new.span, fault, help);
        }
        self.operate(Operator::Subtract, value, old, new.span)
    }

    /// The engine sets the cost so far for each state that it expands. Along one path, the tick must.
    pub(super) fn keep_cost_so_far(&mut self, tick: &mut Block) {
        if let Some(Cost { tick: own, so_far: Some(so_far), .. }) = self.run_scope().cost {
            let span = Span::default();
            tick.push(Action::assign(
                so_far,
                self.load(so_far, span).apply(Arithmetic::Add, self.load(own, span)),
                span,
            ));
        }
    }
}
