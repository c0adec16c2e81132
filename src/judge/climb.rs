//! Climbs toward hard cases, by keeping the mutations that make a case no easier.
//!
//! Each stop has its own best case, and a mutant competes at the stop where it ends. Two walkers
//! who never meet but have a long cycle are often one wall away from a very late meeting, and a
//! single ranking would throw that case away. A climb that has stalled starts again.

use std::collections::BTreeMap;

use ordered_float::OrderedFloat;

use super::generate::{Specimen, check_length};
use super::mutate::mutated;
use super::oracle::{Oracle, Report};
use super::size::Size;
use crate::diagnostic::{Diagnostic, Fallible, Span};

/// The fresh cases that a climb starts from.
const FIRST_DRAWS: usize = 40;
/// Steps without a gain before a climb starts again.
const PATIENCE: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Goal {
    /// The times at which the runs end, added up
    Time,
    /// The states that the searches expand
    States,
    /// The greatest number in the answer
    Answer,
}

/// The goal's measure, and then the time at the stop.
type Score = (OrderedFloat<f64>, i64);

pub struct Climber {
    /// With none, each stop's time is all that counts.
    goal: Option<Goal>,
    size: Size,
    peaks: BTreeMap<Option<Span>, (Score, Specimen)>,
    steps: usize,
    last_gain: usize,
}

impl Goal {
    fn measure(self, report: &Report) -> f64 {
        match self {
            Self::Time => report.finishes.iter().map(|finish| finish.time as f64).sum(),
            Self::States => report.states as f64,
            Self::Answer => {
                let words =
                    report.answer.split(|c: char| !c.is_ascii_digit() && c != '-' && c != '.');
                words
                    .filter_map(|word| word.trim_end_matches('.').parse().ok())
                    .fold(f64::NEG_INFINITY, f64::max)
            }
        }
    }
}

impl Climber {
    pub fn new(goal: Option<Goal>, size: Size) -> Self {
        Self { goal, size, peaks: BTreeMap::new(), steps: 0, last_gain: 0 }
    }

    /// Tries one case. `None` if it was invalid or had no answer.
    pub fn step(&mut self, oracle: &mut Oracle) -> Fallible<Option<(Specimen, Report)>> {
        if self.steps - self.last_gain > PATIENCE {
            *self = Self::new(self.goal, self.size);
        }
        self.steps += 1;
        let tried = oracle.attempt(|oracle| {
            let Some(specimen) = self.candidate(oracle)? else { return Ok(None) };
            let report = oracle.report(specimen.case.clone(), &specimen.text)?;
            Ok(Some((specimen, report)))
        })?;
        Ok(tried.flatten().inspect(|(specimen, report)| self.offer(specimen, report, oracle)))
    }

    fn candidate(&self, oracle: &mut Oracle) -> Fallible<Option<Specimen>> {
        let generator = &mut oracle.generator;
        let dice = &mut generator.dice;
        let has_parent = generator.can_edit && self.steps > FIRST_DRAWS && !self.peaks.is_empty();
        if !has_parent || dice.one_in(32) {
            let size = if self.size == Size::Any && dice.one_in(4) { Size::Max } else { self.size };
            return generator.fresh(size).map(Some);
        }
        let (_, parent) =
            self.peaks.values().nth(dice.below(self.peaks.len())).expect("there are peaks");
        let draft = mutated(&parent.draft, self.size.is_elastic(), dice);
        Ok(generator.refit(&draft, self.size).filter(|child| child.text != parent.text))
    }

    fn offer(&mut self, specimen: &Specimen, report: &Report, oracle: &Oracle) {
        let measure = OrderedFloat(self.goal.map_or(0.0, |goal| goal.measure(report)));
        let mut times = BTreeMap::new();
        for finish in &report.finishes {
            let time = times.entry(Some(oracle.stop_of(finish))).or_insert(0);
            *time = finish.time.max(*time);
        }
        if times.is_empty() {
            times.insert(None, 0);
        }
        for (stop, time) in times {
            let (score, best) =
                (Some((measure, time)), self.peaks.get(&stop).map(|(score, _)| *score));
            if score > best {
                self.last_gain = self.steps;
            }
            if score >= best {
                self.peaks.insert(stop, ((measure, time), specimen.clone()));
            }
        }
    }
}

pub struct Summit {
    pub input: String,
    pub measure: f64,
    pub tries: usize,
}

/// Climbs until the oracle's budget ends. Every case of the input is the best that was found.
pub fn maximize(
    oracle: &mut Oracle,
    goal: Goal,
    size: Size,
    cases: Option<usize>,
) -> Fallible<Summit> {
    let runs = &oracle.generator.scenario().program.runs;
    match goal {
        Goal::Time if runs.is_empty() => {
            return Err(Diagnostic::scenario(
                "the scenario has no run, so it has no time to maximize",
            ));
        }
        Goal::States if !runs.iter().any(|run| run.searches) => {
            return Err(Diagnostic::scenario(
                "the scenario has no `search`, so it has no states to maximize",
            ));
        }
        _ => {}
    }
    let mut climber = Climber::new(Some(goal), size);
    let mut best = None;
    let mut tries = 0;
    while oracle.has_time() {
        let Some((specimen, report)) = climber.step(oracle)? else { continue };
        let measure = goal.measure(&report);
        tries += 1;
        if best.as_ref().is_none_or(|(record, _)| measure > *record) {
            best = Some((measure, specimen));
        }
    }
    let (measure, specimen) = best.ok_or_else(|| oracle.failure())?;
    if measure == f64::NEG_INFINITY {
        return Err(Diagnostic::scenario("no answer held a number to maximize")
            .help("try `--maximize time`"));
    }
    let cases = cases.unwrap_or(oracle.generator.cases.0);
    check_length(cases.saturating_mul(specimen.text.len()))?;
    let specimens = vec![specimen; cases];
    Ok(Summit { input: oracle.generator.join(&specimens)?, measure, tries })
}
