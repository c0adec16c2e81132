//! Lowers the stops of a `total` and of an `average`.
//!
//! A stop's value is split into what the last state is worth, and the counts of the path that are
//! added to it: `time`, `cost` and tallies. The engine adds those up tick by tick, so they need not
//! be in the state.

use super::builder::RunBuilder;
use super::chance::chance_labels;
use super::costs::finite;
use crate::check::build::Builder;
use crate::check::faults::{Checked, all};
use crate::check::place::Role;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Ending, Expr, ExprKind, Op, Question, Slot, Stop, Sum,
    Trigger, Type, Usage,
};
use crate::syntax::ast::RunKind;

/// Each term, with whether it is added or subtracted.
type Terms = Vec<(Arithmetic, Expr)>;

fn terms(value: &Expr, sign: Arithmetic) -> Terms {
    let opposite = if sign == Arithmetic::Add { Arithmetic::Subtract } else { Arithmetic::Add };
    match &value.kind {
        ExprKind::Op(Op::ToReal(_), args) => terms(&args[0], sign),
        ExprKind::Op(Op::Negate, args) => terms(&args[0], opposite),
        _ if let Some([left, right]) = value.as_arithmetic(Arithmetic::Add) => {
            [terms(left, sign), terms(right, sign)].concat()
        }
        _ if let Some([left, right]) = value.as_arithmetic(Arithmetic::Subtract) => {
            [terms(left, sign), terms(right, opposite)].concat()
        }
        _ => vec![(sign, value.clone())],
    }
}

fn is_number(value: &Expr) -> bool {
    matches!(value.ty, Type::Int | Type::Real)
}

/// Whether the slot's value can differ from one path to another.
fn is_of_path(build: &Builder, run: &RunBuilder, slot: Slot) -> bool {
    slot == run.time || build.slots.is_mutable(slot) && run.owns(slot)
}

/// Why an inserted value may be the number that is summed, from the weakest reason up.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    CaseNumber,
    Constant,
    Computed,
    Literal,
    OfPath,
}

fn claim_of(build: &Builder, run: &RunBuilder, value: &Expr) -> Claim {
    match value.kind {
        _ if value.reads().iter().any(|slot| is_of_path(build, run, *slot)) => Claim::OfPath,
        ExprKind::Const(_) if run.asking.inserted_literals.contains(&value.span) => Claim::Literal,
        ExprKind::Const(_) => Claim::Constant,
        ExprKind::Load(slot) if build.slots.case_number == Some(slot) => Claim::CaseNumber,
        _ => Claim::Computed,
    }
}

/// The number that is summed: the result, or the last value with the best claim that its text inserts.
fn summed_number<'e>(
    build: &mut Builder,
    run: &RunBuilder,
    result: &'e mut Expr,
) -> Checked<&'e mut Expr> {
    let span = result.span;
    if result.ty == Type::Bool {
        *result = Expr::choice(result.clone(), Expr::int(1, span), Expr::int(0, span));
    }
    if is_number(result) {
        return Ok(result);
    }
    let parts = if result.as_op(Op::Concat).is_some() { result.children_mut() } else { Vec::new() };
    let inserted = parts
        .into_iter()
        .filter(|part| matches!(part.kind, ExprKind::Op(Op::Format(..), _)))
        .filter_map(|part| part.children_mut().pop())
        .max_by_key(|value| claim_of(build, run, value));
    match inserted.filter(|value| is_number(value)) {
        Some(number) => Ok(number),
        None => build.faults.advise(
            Mistake::WrongType,
            span,
            "this must be a number, a condition, or text that inserts a number",
            "`=> 1` counts a path; if another stop gives text, this one may give a plain number",
        ),
    }
}

fn sum_of(build: &mut Builder, terms: Terms, ty: &Type, span: Span) -> Checked<Expr> {
    terms.into_iter().try_fold(Expr::blank(ty, span), |sum, (sign, term)| {
        let term = build.coerce(term, ty, "with `modulo`, a value")?;
        Ok(sum.apply(sign, finite(build, term, "a value that is summed over paths")))
    })
}

/// Takes the counts of the path out of the values, and gives what a tick adds to them.
fn take_gains(
    build: &mut Builder,
    run: &mut RunBuilder,
    values: &mut [Terms],
    span: Span,
) -> Checked<Terms> {
    let time = run.time;
    let tallies = run.state.tallies.clone();
    let mut gains = Terms::new();
    for slot in [time].into_iter().chain(tallies) {
        let signs = |own: &Terms| {
            own.iter()
                .filter(|(_, term)| term.as_load() == Some(slot))
                .map(|(sign, _)| *sign)
                .collect::<Vec<_>>()
        };
        let common = values
            .first()
            .map(signs)
            .filter(|first| !first.is_empty() && values.iter().all(|own| signs(own) == *first));
        if let Some(common) = common {
            // While states are expanded, a tally holds its first value and what one tick has added.
            let first = if slot == time {
                Expr::int(0, span)
            } else {
                first_value_of(build, run, slot, span)
            };
            let gain = if slot == time {
                Expr::int(1, span)
            } else {
                let now = build.slots.load(slot, span);
                finite(build, now, "a tally that is summed over paths")
                    .apply(Arithmetic::Subtract, first.clone())
            };
            gains.extend(common.into_iter().map(|sign| (sign, gain.clone())));
            values
                .iter_mut()
                .flatten()
                .filter(|(_, term)| term.as_load() == Some(slot))
                .for_each(|(_, term)| *term = first.clone());
        }
        if let Some((_, term)) =
            values.iter().flatten().find(|(_, term)| slot != time && term.loads(slot))
        {
            let help = "add it to the value of every stop alike, as in `=> cost + 5`, or keep \
                        it in a `var`";
            return build.faults.advise(
                Mistake::Unanswerable,
                term.span,
                "this depends on the path in a way that cannot be summed tick by tick",
                help,
            );
        }
    }
    Ok(gains)
}

fn first_value_of(build: &mut Builder, run: &mut RunBuilder, tally: Slot, span: Span) -> Expr {
    let value = build.slots.load(tally, span);
    let first = run.state.add_setting(&mut build.slots, value);
    build.slots.load(first, span)
}

pub fn pose_sum(
    build: &mut Builder,
    run: &mut RunBuilder,
    span: Span,
    tick: &mut Block,
    stops: &mut [Stop],
) -> Checked<()> {
    let (mut endings, mut ends): (Vec<_>, Vec<_>) =
        stops.iter_mut().partition(|stop| matches!(stop.trigger, Trigger::On(_)));
    let deadlines: Vec<Span> = ends
        .iter()
        .filter(|stop| matches!(stop.trigger, Trigger::At(_)))
        .map(|stop| stop.span)
        .collect();
    if let Some(second) = deadlines.get(1) {
        return build.faults.advise(
            Mistake::Repeated,
            *second,
            "the run has a `stop at` already",
            "write `stop at min(a, b)`",
        );
    } else if ends.is_empty() {
        return build.faults.advise(
            Mistake::Missing,
            span,
            "this run has no stop that a path can come to",
            "add one, such as `stop when … => 1`",
        );
    }
    let numbers =
        all(ends.iter_mut().map(|stop| summed_number(build, run, &mut stop.result).cloned()))?;
    let mut values: Vec<Terms> =
        numbers.iter().map(|number| terms(number, Arithmetic::Add)).collect();
    let modulus = run.asking.modulus;
    let is_real =
        run.kind == RunKind::Average || numbers.iter().any(|number| number.ty == Type::Real);
    let ty = if is_real && modulus.is_none() { Type::Real } else { Type::Int };
    let gains = take_gains(build, run, &mut values, span)?;
    let sum = Sum {
        answer: run.state.add_setting(&mut build.slots, Expr::blank(&ty, span)),
        modulus,
        has_gains: !gains.is_empty(),
    };
    let mut labels =
        vec![Expr::blank(&ty, span), sum_of(build, gains, &ty, span)?, Expr::blank(&ty, span)];

    for (stop, value) in ends.iter_mut().zip(values).rev() {
        let value = sum_of(build, value, &ty, stop.span)?;
        match &stop.trigger {
            Trigger::When(condition) => {
                labels[0] = Expr::choice(condition.clone(), value, labels[0].clone())
            }
            _ => labels[2] = value,
        }

        let number = summed_number(build, run, &mut stop.result)?;
        let answer = build.slots.load(sum.answer, number.span);
        *number =
            if number.ty == Type::Real { build.coerce(answer, &Type::Real, "")? } else { answer };
    }
    if let Some(text) =
        ends.iter().map(|stop| stop.result.clone()).find(|result| result.ty == Type::Text)
    {
        ends.iter_mut()
            .filter(|stop| is_number(&stop.result))
            .for_each(|stop| stop.result = text.clone());
    }
    check_wording(build, run, &ends, sum.answer)?;
    run.asking.question = match run.kind {
        RunKind::Total => Question::Total { sum, is_distinct: run.asking.distinct.is_some() },
        _ => {
            labels.extend(chance_labels(build, run, tick, span)?);
            if Action::may_fail(tick) && !deadlines.is_empty() {
                *tick = staying_when_stuck(build, run, std::mem::take(tick));
            }
            let endless = endings
                .iter_mut()
                .find(|stop| matches!(stop.trigger, Trigger::On(Ending::Endless)));
            let endless = endless.filter(|stop| is_number(&stop.result) && !sum.has_gains);
            let endless = endless
                .map(|stop| build.coerce(stop.result.clone(), &ty, "with `modulo`, a value"))
                .transpose()?;
            Question::Average {
                sum,
                aim: run.asking.aim,
                endless: endless.map(|value| run.state.add_setting(&mut build.slots, value)),
            }
        }
    };
    run.asking.labels = labels;
    Ok(())
}

/// A tick by which a state with no outcome stays as it is, and so comes to the `stop at`.
fn staying_when_stuck(build: &mut Builder, run: &mut RunBuilder, tick: Block) -> Block {
    let hidden = Span::default();
    if !Usage::of(&tick).loads(run.time) {
        return vec![ActionKind::Else(tick, Vec::new()).at(hidden)];
    }
    // At a later time the tick might not fail.
    let is_stuck = run.state.add_variable(&mut build.slots, "stuck", &Type::Bool, Role::Plain);
    run.state.start_with([(is_stuck.slot, Expr::bool(false, hidden))]);
    let attempt = ActionKind::Else(tick, vec![is_stuck.write(Expr::bool(true, hidden), hidden)]);
    vec![ActionKind::If(is_stuck.read(hidden), Vec::new(), vec![attempt.at(hidden)]).at(hidden)]
}

/// The run has one value, so its stops must put the same words around it.
fn check_wording(
    build: &mut Builder,
    run: &mut RunBuilder,
    stops: &[&mut Stop],
    answer: Slot,
) -> Checked<()> {
    let varies = |slot: &Slot| *slot != answer && is_of_path(build, run, *slot);
    let first = &stops[0].result;
    let is_text = |stop: &Stop| stop.result.ty == Type::Text;
    let is_odd = |stop: &&&mut Stop| {
        (is_text(stop) || is_text(stops[0]))
            && (stop.result != *first || first.reads().iter().any(varies))
    };
    match stops.iter().find(is_odd) {
        Some(stop) => build.faults.advise(
            Mistake::Unanswerable,
            stop.result.span,
            "the stops' numbers become one, so the text around them must be the same",
            "name the run, let its stops give numbers, and `print` the text",
        ),
        None => Ok(()),
    }
}
