//! Lowers `chance`, and tells the draws and the choices of an `average` apart.
//!
//! A `chance` is a `choose` that also multiplies the tick's weight. A tick may draw, then choose, and
//! then draw again. Its outcomes come in written order, so a number for each of the first two stages
//! is enough to put them back into a tree.

use super::builder::RunBuilder;
use super::state::StartStep;
use crate::check::build::{Builder, as_list};
use crate::check::faults::{Checked, all};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Clause, Comparison, Expr, Lets, Op, Reason, Slot, Type,
    after, lets_then,
};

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

/// The slots of the numerator and the denominator. Without a modulus they are reals.
pub fn weight_slots(build: &mut Builder, run: &mut RunBuilder, span: Span) -> Checked<[Slot; 2]> {
    if let Some(weight) = run.asking.weight {
        return Ok(weight);
    }
    let ty = if run.asking.modulus.is_some() { Type::Int } else { Type::Real };
    let one = build.coerce(Expr::int(1, span), &ty, "")?;
    let weight = [(); 2].map(|()| run.state.carry(&mut build.slots, one.clone()));
    Ok(*run.asking.weight.insert(weight))
}

/// The body as a branch for each item of the clauses, which multiplies the tick's weight by its own.
pub fn weighted_choice(
    build: &mut Builder,
    run: &mut RunBuilder,
    clauses: Vec<Clause>,
    own: Expr,
    body: Checked<Block>,
    span: Span,
) -> Checked<Block> {
    let [numerator, denominator] = weight_slots(build, run, span)?;
    let ty = build.slots[numerator].ty.clone();
    let own = natural(build, own);
    let total = build.library("sum", vec![Expr::list_of(own.clone(), clauses.clone())], span)?;
    let mut outer = Lets::new();
    let total = build.slots.share(total, "", &mut outer);
    let mut inner = Lets::new();
    let own = build.slots.share(own, "", &mut inner);
    let times = |slot: Slot, factor: Expr| {
        let product = build.slots.load(slot, span).apply(Arithmetic::Multiply, factor);
        Action::assign(slot, product, Span::default())
    };
    let is_possible = own.clone().compare(Comparison::NotEqual, Expr::blank(&ty, span));
    let test = Action::require(is_possible, Reason::Stated, span);
    let weighing = match ty {
        Type::Int => vec![times(numerator, own), times(denominator, total)],
        _ => vec![times(numerator, own.apply(Arithmetic::Divide, total))],
    };
    let body = lets_then(inner, test.into_iter().chain(weighing).chain(body?).collect());
    run.asking.chances.extend(clauses[0].binds());
    Ok(lets_then(outer, each_choice(clauses, body, span)))
}

/// The body, as a branch for each item of the clauses.
pub fn each_choice(clauses: Vec<Clause>, body: Block, span: Span) -> Block {
    clauses.into_iter().rev().fold(body, |body, clause| match clause {
        Clause::For(slot, source) => vec![ActionKind::Choose(slot, source, body).at(span)],
        filter => Action::require(filter.expr().clone(), Reason::Stated, span)
            .into_iter()
            .chain(body)
            .collect(),
    })
}

/// The weight, or an error if it is negative.
fn natural(build: &mut Builder, weight: Expr) -> Expr {
    let mut lets = Lets::new();
    let span = weight.span;
    let weight = build.slots.share_briefly(weight, "", &mut lets);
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

fn is_chance(run: &RunBuilder, action: &Action) -> bool {
    matches!(&action.kind, ActionKind::Choose(slot, ..) if run.asking.chances.contains(slot))
}

fn is_choice(run: &RunBuilder, action: &Action) -> bool {
    matches!(action.kind, ActionKind::Choose(..) | ActionKind::Either(_)) && !is_chance(run, action)
}

/// The labels from `Tick::Numerator` on.
pub fn chance_labels(
    build: &mut Builder,
    run: &mut RunBuilder,
    tick: &mut Block,
    span: Span,
) -> Checked<Vec<Expr>> {
    let mut slots = weight_slots(build, run, span)?.to_vec();
    let mut choice = None;
    Action::visit(tick, &mut |action| {
        choice = choice.or(is_choice(run, action).then_some(action.span))
    });
    let starts = run.state.start.iter().find_map(|step| match step {
        StartStep::Choose(_, source) => Some(source.span),
        _ => None,
    });
    if let Some(choice) = choice.or(starts) {
        if run.asking.aim.is_none() {
            let help = "add `minimise` or `maximise`; for a random move, write \
                        `chance d in orthogonal; move d`";
            return build.faults.advise(
                Mistake::Missing,
                choice,
                "this is a choice, and the `average` does not say which is best",
                help,
            );
        } else if run.asking.modulus.is_some() {
            return build.faults.refuse(
                Mistake::Unanswerable,
                choice,
                "with `modulo` no value is greater than another, so there is no best choice",
            );
        }
        let one = build.coerce(Expr::int(1, span), &Type::Real, "")?;
        let [width, draw, option] =
            [1 << 62, 0, 0].map(|first| run.state.carry(&mut build.slots, Expr::int(first, span)));
        let numbering =
            Numbering { width, draw, option, draw_weight: run.state.carry(&mut build.slots, one) };
        number_branches(build, run, tick, Stage::Drawing, &numbering)?;
        slots.extend([draw, numbering.draw_weight, option]);
    }
    Ok(slots.into_iter().map(|slot| build.slots.load(slot, span)).collect())
}

/// Gives the latest stage that the block can end in.
fn number_branches(
    build: &mut Builder,
    run: &mut RunBuilder,
    block: &mut Block,
    mut stage: Stage,
    numbering: &Numbering,
) -> Checked<Stage> {
    let [weight, _] = weight_slots(build, run, Span::default())?;
    for action in block {
        let whole = std::slice::from_ref(&*action);
        let chooses = is_choice(run, action);
        let is_mixed_loop = action.is_loop()
            && Action::any(whole, &|own| is_chance(run, own))
            && Action::any(whole, &|own| is_choice(run, own));
        if is_mixed_loop || chooses && stage == Stage::DrawingAgain {
            let message = "one tick can draw, then choose, and then draw again, but no more";
            return build.faults.advise(
                Mistake::Unanswerable,
                action.span,
                message,
                "spread it over several ticks, with a `var` that says whose turn it is",
            );
        }
        let number = match stage {
            _ if chooses => Some((Stage::Choosing, numbering.option)),
            Stage::Drawing if is_chance(run, action) => Some((Stage::Drawing, numbering.draw)),
            _ => None,
        };
        stage = number.map_or(
            if is_chance(run, action) { Stage::DrawingAgain } else { stage },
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
            .map(|inner| number_branches(build, run, inner, stage, numbering));
        stage = all(stages)?.into_iter().max().unwrap_or(stage);
        if let Some((_, number)) = number {
            number_branch(build, action, number, numbering.width);
        }
    }
    Ok(stage)
}

fn number_branch(build: &mut Builder, action: &mut Action, number: Slot, width: Slot) {
    let hidden = Span::default();
    let span = action.span;
    let [own, left] = [number, width].map(|slot| build.slots.load(slot, span));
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
                build.slots.share(as_list(source).expect("it is a collection"), "", &mut lets);
            let index = build.slots.add("", &Type::Int);
            let at = build.slots.load(index, span);
            let count = items.clone().length();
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
            let chosen = each_choice(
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
