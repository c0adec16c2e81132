//! Answers generated inputs, within a time limit, and says how their runs ended.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::generate::{Generator, Specimen};
use crate::alarm::Alarm;
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault, Span};
use crate::engine::{Finish, Machine};
use crate::input::{Case, Reader, Strictness};
use crate::scenario::{Options, Solver};

/// An input and its answer.
#[derive(Clone)]
pub struct Exam {
    pub(super) specimens: Vec<Specimen>,
    pub input: String,
    pub answer: String,
    pub(super) finishes: Vec<Finish>,
}

impl Exam {
    /// The times at which its runs end, added up.
    pub fn ticks(&self) -> f64 {
        self.finishes.iter().map(|finish| finish.time as f64).sum()
    }
}

/// What came of one case.
pub struct Report {
    pub answer: String,
    pub finishes: Vec<Finish>,
    pub states: u64,
}

pub struct Oracle<'s> {
    pub(super) generator: Generator<'s>,
    alarm: &'s Alarm,
    solver: Solver<'s>,
    /// How long one input may take.
    patience: Duration,
    /// The end of the budget. Without one, a slow input is an error and is never passed over, so
    /// that the clock decides nothing about what is generated.
    pub deadline: Option<Instant>,
    /// The shortest valid case on which a run failed, and the error.
    pub unanswered: Option<(String, Fault)>,
    pub too_slow: usize,
}

impl<'s> Oracle<'s> {
    const PATIENCE: Duration = Duration::from_secs(60);

    /// The generator must be on the alarm's watch.
    pub fn new(generator: Generator<'s>, alarm: &'s Alarm, budget: Option<Duration>) -> Self {
        let mut solver = generator.scenario().solver(Options::default(), alarm.watch());
        solver.record_finishes();
        let patience = budget.map_or(Self::PATIENCE, |budget| budget / 8);
        let deadline = budget.map(|budget| Instant::now() + budget);
        Self { generator, alarm, solver, patience, deadline, unanswered: None, too_slow: 0 }
    }

    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Gives each input at least this long.
    pub fn allow(&mut self, patience: Duration) {
        self.patience = self.patience.max(patience);
    }

    /// Every stop that bears on the answer, as it is written.
    pub(super) fn stops(&self) -> BTreeSet<Span> {
        let program = &self.generator.scenario().program;
        let runs = &program.runs[..program.authoring.first_run];
        runs.iter().flat_map(|run| &run.stops).map(|stop| stop.span).collect()
    }

    /// The stop as it is written, which the copies of a run for different arguments share.
    pub(super) fn stop_of(&self, finish: &Finish) -> Span {
        self.generator.scenario().program.runs[finish.run].stops[finish.stop].span
    }

    /// Does the work in the time that one input may take. `None` stands for an input passed over.
    pub(super) fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        self.alarm.set(Some(Instant::now() + self.patience));
        let result = work(self);
        self.alarm.set(None);
        match result {
            Ok(done) => Ok(Some(done)),
            Err(fault) if self.alarm.watch().is_over() => Err(fault),
            Err(fault) if fault.cause == Cause::Limit && self.deadline.is_some() => {
                self.too_slow += 1;
                Ok(None)
            }
            Err(fault) if fault.cause == Cause::Limit => {
                Err(fault.help("a generated input is too hard: `--size` makes smaller ones, and `--budget` passes over such inputs"))
            }
            Err(fault) if fault.cause == Cause::Scenario => Err(fault),
            Err(_) => Ok(None),
        }
    }

    pub(super) fn report(&mut self, case: Case, text: &str) -> Fallible<Report> {
        let states = self.alarm.watch().states();
        let answer = self.solver.answer(case);
        let finishes = self.solver.take_finishes();
        let answer = answer.inspect_err(|fault| {
            let is_shortest =
                self.unanswered.as_ref().is_none_or(|(old, _)| text.len() < old.len());
            if fault.cause != Cause::Limit && is_shortest {
                self.unanswered = Some((text.to_owned(), fault.clone()));
            }
        })?;
        Ok(Report { answer, finishes, states: self.alarm.watch().states() - states })
    }

    /// Answers the input as it is written, since an answer may depend on a case's number.
    pub(super) fn exam(&mut self, (specimens, input): (Vec<Specimen>, String)) -> Fallible<Exam> {
        let program = &self.generator.scenario().program;
        let mut answer = String::new();
        let mut finishes = Vec::new();
        let evaluator = Machine::new(program, self.alarm.watch());
        let mut reader =
            Reader::new(&program.input, evaluator, input.as_bytes(), Strictness::Strict);
        for specimen in &specimens {
            let report = self.report(reader.next_case()?.unwrap_or_default(), &specimen.text)?;
            answer += &report.answer;
            finishes.extend(report.finishes);
        }
        drop(reader);
        Ok(Exam { specimens, input, answer, finishes })
    }

    /// For when nothing could be answered.
    pub(super) fn failure(&self) -> Fault {
        match &self.unanswered {
            Some((_, fault)) => fault.clone(),
            None => Diagnostic::limit("no generated input was answered in time")
                .help("give a larger `--budget`, or narrow the limits in `input`"),
        }
    }
}
