//! What a run asks: its aim, and which stops can end it.

use super::builder::{RunBuilder, Zone};
use super::games::{Sides, pose_game};
use super::sums::pose_sum;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::ir::{Aim, Block, Ending, Expr, Question, Slot, Stop, Trigger, Type};
use crate::syntax::ast::{self, RunKind};

const ENDING_ANYWHERE: &str =
    "for a path that may end anywhere, write `either { move … } or { stop => time }`";

#[derive(Default)]
pub struct Asking<'a> {
    pub aim: Option<Aim>,
    pub distinct: Option<Span>,
    pub estimate: Option<&'a ast::Expr>,
    pub modulus: Option<Slot>,
    pub sides: Option<Sides>,
    /// The numerator and the denominator of the tick's chance, and the slot of each `chance`.
    pub weight: Option<[Slot; 2]>,
    pub chances: Vec<Slot>,
    /// The numbers that the stops' texts write out in braces, as in `{1}`.
    pub inserted_literals: Vec<Span>,
    pub question: Question,
    pub labels: Vec<Expr>,
}

impl Asking<'_> {
    /// Why a stop with this trigger cannot end a run that branches, if it cannot.
    pub fn obstacle_to(&self, run: &ast::Run, trigger: &ast::Trigger) -> Option<&'static str> {
        let is_dearest = self.aim == Some(Aim::Most);
        match (run.kind, trigger) {
            (RunKind::Simulate, ast::Trigger::On(Ending::Endless)) => {
                Some("a simulation that goes on for ever ends `on cycle`")
            }
            (RunKind::Simulate, _) | (_, ast::Trigger::When(_)) => None,
            (RunKind::Search, ast::Trigger::On(Ending::Exhausted)) => None,
            (RunKind::Search, ast::Trigger::On(Ending::Endless)) if is_dearest => None,
            (RunKind::Search, ast::Trigger::On(Ending::Stuck)) if is_dearest => {
                Some(ENDING_ANYWHERE)
            }
            (RunKind::Search, _) => {
                Some("a search drops repeats and failed branches; write `stop on exhausted`")
            }
            (RunKind::Game, ast::Trigger::On(Ending::Exhausted)) if run.within.is_some() => None,
            (RunKind::Game, ast::Trigger::On(Ending::Endless | Ending::Stuck)) => None,
            (RunKind::Game, _) => {
                Some("a game ends by `stop when`, `stop on stuck` or `stop on endless`")
            }
            (_, ast::Trigger::At(_) | ast::Trigger::On(Ending::Endless)) => None,
            _ => Some(
                "a `total` or an `average` ends by `stop when`, `stop at` or `stop on endless`",
            ),
        }
    }
}

/// Settles the question and its labels. A sum's stops are left with the value of the whole run.
pub fn pose(
    build: &mut Builder,
    run: &mut RunBuilder,
    keyword: Span,
    tick: &mut Block,
    stops: &mut [Stop],
) -> Checked<()> {
    run.zone = Zone::Rules;
    tick.extend(run.costs.keep_so_far(&build.slots));
    let Asking { aim, distinct, estimate, .. } = run.asking;
    match (run.kind, distinct, estimate) {
        (RunKind::Simulate, ..) => Ok(()),
        (RunKind::Search, _, Some(estimate)) if aim == Some(Aim::Most) => build.faults.refuse(
            Mistake::Unanswerable,
            estimate.span,
            "an estimate is for the cheapest path, and not for `maximise`",
        ),
        (RunKind::Search, ..)
            if aim == Some(Aim::Most)
                && stops.iter().all(|stop| matches!(stop.trigger, Trigger::On(_))) =>
        {
            build.faults.advise(
                Mistake::Missing,
                keyword,
                "the dearest path needs a stop to end at",
                ENDING_ANYWHERE,
            )
        }
        (RunKind::Search, ..) if aim == Some(Aim::Most) => {
            run.asking.question = Question::Dearest { is_distinct: distinct.is_some() };
            Ok(())
        }
        (RunKind::Search, Some(span), _) => build.faults.advise(
            Mistake::Unanswerable,
            span,
            "a cheapest path never needs to come to a state twice",
            "for the longest one, add `maximise`",
        ),
        (RunKind::Search, None, _) => Ok(()),
        (RunKind::Game, ..) => pose_game(build, run, stops),
        (RunKind::Total | RunKind::Average, ..) => pose_sum(build, run, keyword, tick, stops),
    }
}

/// Guides a search by the value, unless a result needs all that the search would reach.
pub fn add_estimate(
    build: &mut Builder,
    run: &mut RunBuilder,
    value: Expr,
    stops: &[Stop],
    is_ignored: bool,
) -> Checked<()> {
    let span = value.span;
    let wanted = run.costs.slots.map_or(Type::Int, |cost| build.slots[cost.total].ty.clone());
    let value = match (&value.ty, &wanted) {
        (Type::Real, Type::Int) => build.library("floor", vec![value], span)?,
        _ => build.coerce(value, &wanted, "an estimate")?,
    };
    let reads_last_time =
        |stop: &Stop| matches!(stop.trigger, Trigger::On(_)) && stop.result.loads(run.time);
    if !run.history.surveys.is_empty() || stops.iter().any(reads_last_time) {
        let help = "`best`, `arrival`, and what `stop on exhausted` reads need the whole search";
        build.faults.report(Diagnostic::warning("this estimate is not used").at(span).help(help));
    } else if !is_ignored {
        run.asking.labels.push(value);
    }
    Ok(())
}
