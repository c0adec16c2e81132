//! Lowers the lines of a run that say what it asks: `maximise`, `distinct`, `estimate` and `modulo`.

use super::games::Sides;
use super::runs::{StartStep, Zone};
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{Aim, Block, Ending, Expr, Question, Run, Slot, Stop, Trigger, Type};
use crate::syntax::ast::{self, Name, RunKind};

const ENDING_ANYWHERE: &str =
    "for a path that may end anywhere, write `either { move … } or { stop => time }`";

#[derive(Default)]
pub struct Asking<'a> {
    pub aim: Option<Aim>,
    pub distinct: Option<Span>,
    estimate: Option<&'a ast::Expr>,
    pub modulus: Option<Slot>,
    pub sides: Option<Sides>,
    /// The tally behind a game's `score`, and behind `cost` in a `total` or an `average`.
    pub points: Option<Slot>,
    /// Set while the right side of `cost = …` is lowered.
    pub sees_cost: bool,
    /// The numerator and the denominator of the tick's chance, and the slot of each `chance`.
    pub weight: Option<[Slot; 2]>,
    pub chances: Vec<Slot>,
    pub question: Question,
    pub labels: Vec<Expr>,
}

impl<'a> Checker<'a> {
    pub(super) fn asking(&mut self) -> &mut Asking<'a> {
        &mut self.run_scope().asking
    }

    pub(super) fn run_kind(&self) -> Option<RunKind> {
        self.run.as_ref().map(|run| run.kind)
    }

    /// A slot that `setup` gives this value, and that the engine can read or set.
    pub(super) fn setting(&mut self, value: Expr) -> Slot {
        let slot = self.slot("", &value.ty);
        self.run_scope().start.push(StartStep::Let(slot, value));
        slot
    }

    /// `None` if the line is none of these.
    pub(super) fn declare_question(
        &mut self,
        name: &Name,
        args: &'a [ast::Expr],
    ) -> Option<Checked<()>> {
        use RunKind::{Average, Search, Total};
        let (kinds, arity, places): (&[RunKind], _, _) = match name.text.as_str() {
            "maximise" | "maximize" => (&[Search, Average], 0, "a `search` or an `average`"),
            "minimise" | "minimize" => (&[Search, Average], 0, "a `search` or an `average`"),
            "distinct" => (&[Search, Total], 0, "a `search` or a `total`"),
            "estimate" => (&[Search], 1, "a `search`"),
            "modulo" => (&[Total, Average], 1, "a `total` or an `average`"),
            _ => return None,
        };
        if !kinds.contains(&self.run_scope().kind) {
            return Some(self.refuse(name.span, format!("`{}` belongs in {places}", name.text)));
        }
        if args.len() != arity {
            return Some(self.refuse(
                name.span,
                format!("`{}` takes {}", name.text, ["no value", "one value"][arity]),
            ));
        }
        let is_repeated = match name.text.as_str() {
            "distinct" => self.asking().distinct.replace(name.span).is_some(),
            "estimate" => self.asking().estimate.replace(&args[0]).is_some(),
            "modulo" => match self.typed(&args[0], &Type::Int, "a modulus") {
                Ok(modulus) => {
                    let slot = self.setting(modulus);
                    self.asking().modulus.replace(slot).is_some()
                }
                Err(reported) => return Some(Err(reported)),
            },
            word => self
                .asking()
                .aim
                .replace(if word.starts_with("max") { Aim::Most } else { Aim::Least })
                .is_some(),
        };
        Some(if is_repeated {
            self.refuse(name.span, "the run has such a line already")
        } else {
            Ok(())
        })
    }

    /// Why a stop with this trigger cannot end a run that branches, if it cannot.
    pub(super) fn obstacle_to(
        &mut self,
        run: &ast::Run,
        trigger: &ast::Trigger,
    ) -> Option<&'static str> {
        let is_dearest = self.asking().aim == Some(Aim::Most);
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

    /// Settles the question and its labels. A sum's stops are left with the value of the whole run.
    pub(super) fn pose(
        &mut self,
        run: &ast::Run,
        tick: &mut Block,
        stops: &mut [Stop],
    ) -> Checked<()> {
        self.run_scope().zone = Zone::Rules;
        self.keep_cost_so_far(tick);
        let Asking { aim, distinct, estimate, .. } = *self.asking();
        match (run.kind, distinct, estimate) {
            (RunKind::Simulate, ..) => Ok(()),
            (RunKind::Search, _, Some(estimate)) if aim == Some(Aim::Most) => self.refuse(
                estimate.span,
                "an estimate is for the cheapest path, and not for `maximise`",
            ),
            (RunKind::Search, ..)
                if aim == Some(Aim::Most)
                    && stops.iter().all(|stop| matches!(stop.trigger, Trigger::On(_))) =>
            {
                self.advise(run.keyword, "the dearest path needs a stop to end at", ENDING_ANYWHERE)
            }
            (RunKind::Search, ..) if aim == Some(Aim::Most) => {
                self.asking().question = Question::Dearest { is_distinct: distinct.is_some() };
                Ok(())
            }
            (RunKind::Search, Some(span), _) => self.advise(
                span,
                "a cheapest path never needs to come to a state twice",
                "for the longest one, add `maximise`",
            ),
            (RunKind::Search, None, estimate) => {
                estimate.map_or(Ok(()), |estimate| self.estimate(estimate, stops))
            }
            (RunKind::Game, ..) => self.pose_game(stops),
            (RunKind::Total | RunKind::Average, ..) => self.pose_sum(run, tick, stops),
        }
    }

    fn estimate(&mut self, estimate: &'a ast::Expr, stops: &[Stop]) -> Checked<()> {
        let (value, span) = (self.expr(estimate)?, estimate.span);
        let wanted =
            self.run_scope().cost.map_or(Type::Int, |cost| self.slots[cost.total].ty.clone());
        let value = match (&value.ty, &wanted) {
            (Type::Real, Type::Int) => self.library("floor", vec![value], span)?,
            _ => self.coerce(value, &wanted, "an estimate")?,
        };
        // A result that describes all that the search reached must not miss what an estimate spares.
        let time = self.run_scope().time;
        let reads_last_time =
            |stop: &Stop| matches!(stop.trigger, Trigger::On(_)) && stop.result.loads(time);
        if !self.run_scope().surveys.is_empty() || stops.iter().any(reads_last_time) {
            let help =
                "`best`, `arrival`, and what `stop on exhausted` reads need the whole search";
            self.warn(span, "this estimate is not used", help);
        } else if !self.extras.ignores_estimates {
            self.asking().labels.push(value);
        }
        Ok(())
    }

    pub(super) fn check_surveys(&mut self, run: &Run) -> Checked<()> {
        let reads_survey =
            |stop: &&Stop| run.surveys.iter().any(|survey| stop.reads.contains(&survey.slot));
        match run.stops.iter().find(reads_survey).filter(|_| run.question != Question::Cheapest) {
            Some(stop) => self.advise(
                stop.result.span,
                "only a search for the cheapest path knows all that it reached",
                "a result can read `route`, `visited` and tallies of the path that it ends",
            ),
            None => Ok(()),
        }
    }
}
