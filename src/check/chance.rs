//! Lowers `chance`, and tells the draws and the choices of an `average` apart.
//!
//! A `chance` is a `choose` that also multiplies the tick's weight. A tick may draw, then choose, and
//! then draw again. Its outcomes come in written order, so a number for each of the first two stages
//! is enough to put them back into a tree.

use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Clause, Comparison, Expr, Lets, Op, Reason, Slot, Type,
    after, lets_then,
};
use crate::syntax::ast::{self, RunKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Drawing,
    Choosing,
    DrawingAgain,
}

/// Each branch takes an equal part of the numbers that are left to it, as in arithmetic coding.
struct Numbering {
    width: Slot,
    draw: Slot,
    draw_weight: Slot,
    option: Slot,
}

impl<'a> Checker<'a> {
    /// The slots of the numerator and the denominator. Without a modulus they are reals.
    fn weight(&mut self, span: Span) -> Checked<[Slot; 2]> {
        if let Some(weight) = self.asking().weight {
            return Ok(weight);
        }
        let ty = if self.asking().modulus.is_some() { Type::Int } else { Type::Real };
        let one = self.coerce(Expr::int(1, span), &ty, "")?;
        let weight = [(); 2].map(|()| self.carried_from(one.clone()));
        Ok(*self.asking().weight.insert(weight))
    }

    pub(super) fn chance(
        &mut self,
        clause: &'a ast::Clause,
        weight: Option<&'a ast::Expr>,
        span: Span,
        rest: impl FnOnce(&mut Self) -> Checked<Block>,
    ) -> Checked<Block> {
        let clauses = self.clause(clause);
        if self.run_kind() != Some(RunKind::Average) {
            return self.advise(
                span,
                "only an `average` has `chance`",
                "`choose` tries every item, and a generator has `random`",
            );
        }
        let slots = self.weight(span)?;
        let ty = self.slots[slots[0]].ty.clone();
        let role = if ty == Type::Int { "with `modulo`, a weight" } else { "a weight" };
        let own = weight
            .map_or(Ok(Expr::int(1, span)), |weight| self.expr(weight))
            .and_then(|own| self.coerce(own, &ty, role));
        let (rest, clauses, own) = (rest(self), clauses?, self.natural(own?));
        let (mut outer, mut inner) = (Lets::new(), Lets::new());
        let total = self.library("sum", vec![Expr::list_of(own.clone(), clauses.clone())], span)?;
        let (total, own) = (self.share(total, "", &mut outer), self.share(own, "", &mut inner));
        let hidden = Span::default();
        let times = |slot: Slot, factor: Expr| {
            Action::assign(slot, self.load(slot, span).apply(Arithmetic::Multiply, factor), hidden)
        };
        let is_possible = Action::require(
            own.clone().compare(Comparison::NotEqual, Expr::blank(&ty, span)),
            Reason::Stated,
            span,
        );
        let weighing = match ty {
            Type::Int => vec![times(slots[0], own), times(slots[1], total)],
            _ => vec![times(slots[0], own.apply(Arithmetic::Divide, total))],
        };
        let body = lets_then(inner, is_possible.into_iter().chain(weighing).chain(rest?).collect());
        self.asking().chances.extend(clauses[0].binds());
        Ok(lets_then(outer, super::actions::each_choice(clauses, body, span)))
    }

    /// The weight, or an error if it is negative.
    fn natural(&mut self, weight: Expr) -> Expr {
        let (mut lets, span) = (Lets::new(), weight.span);
        let weight = self.share_briefly(weight, "", &mut lets);
        let message =
            vec![Expr::text("a weight cannot be negative, but this is ", span), weight.clone()];
        let refusal = Expr::fail(message, "", weight.ty.clone(), span);
        after(
            lets,
            Expr::choice(
                weight.clone().compare(Comparison::Less, Expr::blank(&weight.ty, span)),
                refusal,
                weight,
            ),
        )
    }

    fn is_chance(&self, action: &Action) -> bool {
        let chances = self.run.iter().flat_map(|run| &run.asking.chances);
        matches!(action.kind, ActionKind::Choose(slot, ..) if chances.copied().any(|own| own == slot))
    }

    fn is_choice(&self, action: &Action) -> bool {
        matches!(action.kind, ActionKind::Choose(..) | ActionKind::Either(_))
            && !self.is_chance(action)
    }

    /// The labels from `Tick::Numerator` on.
    pub(super) fn chance_labels(&mut self, tick: &mut Block, span: Span) -> Checked<Vec<Expr>> {
        let mut slots = self.weight(span)?.to_vec();
        let mut choice = None;
        Action::visit(tick, &mut |action| {
            choice = choice.or(self.is_choice(action).then_some(action.span))
        });
        let starts = self.run_scope().start.iter().find_map(|step| match step {
            super::runs::StartStep::Choose(_, source) => Some(source.span),
            _ => None,
        });
        if let Some(choice) = choice.or(starts) {
            if self.asking().aim.is_none() {
                let help = "add `minimise` or `maximise`; for a random move, write `chance d in orthogonal; move d`";
                return self.advise(
                    choice,
                    "this is a choice, and the `average` does not say which is best",
                    help,
                );
            } else if self.asking().modulus.is_some() {
                return self.refuse(
                    choice,
                    "with `modulo` no value is greater than another, so there is no best choice",
                );
            }
            let one = self.coerce(Expr::int(1, span), &Type::Real, "")?;
            let [width, draw, option] =
                [1 << 62, 0, 0].map(|first| self.carried_from(Expr::int(first, span)));
            let numbering = Numbering { width, draw, option, draw_weight: self.carried_from(one) };
            self.number_branches(tick, Stage::Drawing, &numbering)?;
            slots.extend([draw, numbering.draw_weight, option]);
        }
        Ok(slots.into_iter().map(|slot| self.load(slot, span)).collect())
    }

    /// Gives the latest stage that the block can end in.
    fn number_branches(
        &mut self,
        block: &mut Block,
        mut stage: Stage,
        numbering: &Numbering,
    ) -> Checked<Stage> {
        let [weight, _] = self.weight(Span::default())?;
        for action in block {
            let (whole, is_choice) = (std::slice::from_ref(&*action), self.is_choice(action));
            let is_mixed_loop = action.is_loop()
                && Action::any(whole, &|own| self.is_chance(own))
                && Action::any(whole, &|own| self.is_choice(own));
            if is_mixed_loop || is_choice && stage == Stage::DrawingAgain {
                let message = "one tick can draw, then choose, and then draw again, but no more";
                return self.advise(
                    action.span,
                    message,
                    "spread it over several ticks, with a `var` that says whose turn it is",
                );
            }
            let number = match stage {
                _ if is_choice => Some((Stage::Choosing, numbering.option)),
                Stage::Drawing if self.is_chance(action) => Some((Stage::Drawing, numbering.draw)),
                _ => None,
            };
            stage = number.map_or(
                if self.is_chance(action) { Stage::DrawingAgain } else { stage },
                |(stage, _)| stage,
            );
            if let ActionKind::Change(slot, _, value) = &mut action.kind
                && *slot == weight
                && stage == Stage::Drawing
            {
                *slot = numbering.draw_weight;
                value.rename(&[(weight, *slot)].into_iter().collect());
            }
            let stages = action
                .parts_mut()
                .1
                .into_iter()
                .map(|inner| self.number_branches(inner, stage, numbering));
            stage = super::all(stages)?.into_iter().max().unwrap_or(stage);
            if let Some((_, number)) = number {
                self.number(action, number, numbering.width);
            }
        }
        Ok(stage)
    }

    fn number(&mut self, action: &mut Action, number: Slot, width: Slot) {
        let (hidden, span) = (Span::default(), action.span);
        let [own, left] = [number, width].map(|slot| self.load(slot, span));
        let take_part = |index: Expr, count: Expr| {
            let crowded = Expr::fail(
                vec![Expr::text("this tick branches too many times", span)],
                "",
                Type::Int,
                span,
            );
            let part = left.clone().apply(Arithmetic::Divide, count);
            let moved =
                own.clone().apply(Arithmetic::Add, index.apply(Arithmetic::Multiply, left.clone()));
            [
                Action::assign(width, Expr::choice(part.clone().is(0), crowded, part), hidden),
                Action::assign(number, moved, hidden),
            ]
        };
        match &mut action.kind {
            ActionKind::Either(branches) => {
                let count = Expr::int(branches.len() as i64, span);
                for (index, branch) in (0..).zip(branches) {
                    branch.splice(..0, take_part(Expr::int(index, span), count.clone()));
                }
            }
            ActionKind::Choose(slot, source, body) => {
                let mut lets = Lets::new();
                let items =
                    self.share(self.listed(source).expect("it is a collection"), "", &mut lets);
                let index = self.slot("", &Type::Int);
                let (at, count) = (self.load(index, span), items.clone().length());
                let indexes = Expr::op(
                    Op::Range,
                    vec![Expr::int(0, span), count.clone().plus(-1)],
                    Type::Int.list(),
                    span,
                );
                let opening = take_part(at.clone(), count).into_iter().chain([ActionKind::Let(
                    *slot,
                    items.item(at),
                )
                .at(span)]);
                let chosen = super::actions::each_choice(
                    vec![Clause::For(index, indexes)],
                    opening.chain(std::mem::take(body)).collect(),
                    span,
                );
                action.kind =
                    ActionKind::If(Expr::bool(true, span), lets_then(lets, chosen), Vec::new());
                action.span = hidden;
            }
            _ => unreachable!("nothing else branches"),
        }
    }
}
