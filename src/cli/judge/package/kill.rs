//! Tries the jury's solutions on the tests, and searches for more until every wrong one fails.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::tests::Test;
use crate::cli::Outcome;
use crate::cli::judge::Workshop;
use crate::cli::judge::comparison::{Judge, Method};
use crate::cli::judge::jury::{Jury, Mark};
use crate::cli::output::say;
use crate::cli::progress::Bar;
use crate::diagnostic::counted;
use crate::judge::{Ascent, Exam, Hunt, Oracle, Size, Validator, shrink};

/// How long a small failing input is made smaller still. A large one is large for a reason.
const SHRINKING: Duration = Duration::from_secs(2);
const SHRUNK_BYTES: usize = 2000;

/// Where the tests of one folder come from.
pub struct Source<'s> {
    pub folder: String,
    pub oracle: Oracle<'s>,
    /// False if every test is to have one size.
    pub may_shrink: bool,
}

pub struct Killer<'k, 'j> {
    pub workshop: &'k Workshop,
    pub jury: &'k Jury,
    pub judge: &'k mut Judge<'j>,
    pub bar: &'k Bar,
    pub tests: &'k mut Vec<Test>,
}

impl Killer<'_, '_> {
    /// Turns the route checker on if an accepted solution prints another cheapest route.
    pub fn allow_other_routes(&mut self) -> Outcome<()> {
        if !self.judge.could_check_routes() {
            return Ok(());
        }
        for solution in self.jury.solutions.iter().filter(|solution| solution.is_right()) {
            for Test { input, answer, .. } in self.tests.iter() {
                let (_, failure) =
                    self.jury.try_on(self.judge, solution, [input, answer], false)?;
                let Some(failure) = failure else { continue };
                if self
                    .judge
                    .is_other_route(&[], [input, answer, &failure.output].map(String::as_bytes))
                {
                    say(format_args!(
                        "note: `{}` prints another cheapest route, so the package accepts any",
                        solution.name()
                    ));
                    self.judge.method = Method::routes(self.judge.loaded, &[])?;
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The wrong solutions that no test is fatal to.
    fn survivors(&self) -> Vec<usize> {
        let survives = |index: &usize| {
            let solution = &self.jury.solutions[*index];
            let mut trials = self.tests.iter().filter(|test| !test.is_in(super::tests::SAMPLES));
            !solution.is_right()
                && !trials.any(|test| {
                    test.trials
                        .get(*index)
                        .is_some_and(|trial| self.jury.is_fatal(solution, *trial))
                })
        };
        (0..self.jury.solutions.len()).filter(survives).collect()
    }

    /// Runs every solution on the tests that it has not seen.
    pub fn try_all(&mut self) -> Outcome<()> {
        for index in 0..self.tests.len() {
            self.bar.describe(format!("trying test {} of {}", index + 1, self.tests.len()));
            let survivors = self.survivors();
            let Test { input, answer, trials, .. } = &mut self.tests[index];
            for (index, solution) in self.jury.solutions.iter().enumerate().skip(trials.len()) {
                let seeks_margin = survivors.contains(&index);
                trials
                    .push(self.jury.try_on(self.judge, solution, [input, answer], seeks_margin)?.0);
            }
        }
        Ok(())
    }

    /// Goes on until no wrong solution survives, or until the deadline. The sources take turns.
    pub fn search(&mut self, sources: &mut [Source], size: Size, deadline: Instant) -> Outcome<()> {
        let solutions = &self.jury.solutions;
        let mut hunts: Vec<Hunt> = sources.iter().map(|_| Hunt::new(size)).collect();
        let mut ascents: Vec<Vec<Ascent>> =
            sources.iter().map(|_| solutions.iter().map(|_| Ascent::new(size)).collect()).collect();
        // The time that each source has spent on hunting, and on climbing.
        let mut spent = vec![[Duration::ZERO; 2]; sources.len()];
        let mut climbed = 0;
        // Small inputs come up again and again, and a solution's run is dear.
        let mut tried = HashSet::new();
        for round in 0.. {
            let survivors = self.survivors();
            if survivors.is_empty() || Instant::now() >= deadline {
                break;
            }
            let left = counted(survivors.len(), "wrong solution");
            self.bar.describe(format!("{} tried, {left} left", counted(round, "input")));
            let turn = (0..sources.len())
                .min_by_key(|turn| spent[*turn][0] + spent[*turn][1])
                .unwrap_or(0);
            let has_slow = survivors.iter().any(|index| solutions[*index].is_slow());
            let [hunting, climbing] = spent[turn];
            let climbs = climbing * if has_slow { 1 } else { 3 } < hunting;
            let started = Instant::now();
            let oracle = &mut sources[turn].oracle;
            oracle.deadline = Some(deadline);
            let exam = match climbs {
                true => {
                    climbed += 1;
                    ascents[turn][survivors[climbed % survivors.len()]].next(oracle)
                }
                false => hunts[turn].next(oracle),
            };
            // A source that has nothing more to give must not cost the tests that are there.
            let exam = if self.judge.watch.is_over() {
                self.workshop.shown(exam)?
            } else {
                exam.unwrap_or(None)
            };
            let is_new =
                |exam: &Exam| exam.input.len() >= SHRUNK_BYTES || tried.insert(exam.input.clone());
            if let Some(exam) = exam.filter(is_new) {
                self.try_candidate(exam, &survivors, &mut ascents[turn], &mut sources[turn])?;
            }
            spent[turn][usize::from(climbs)] += started.elapsed();
        }
        Ok(())
    }

    /// Copies a killing test to each other subtask that it fits and that the solution passes, so
    /// that a solution which is wrong on small inputs gets no points for large ones.
    pub fn share_killers(&mut self, group_folders: &[String]) {
        for (folder, subtask) in group_folders.iter().zip(&self.workshop.subtasks) {
            let mut validator = Validator::new(subtask, self.judge.watch);
            for (index, solution) in self.jury.solutions.iter().enumerate() {
                let kills = |test: &&Test| solution.is_killed_by(test.trials[index]);
                let mut killers = self.tests.iter().filter(kills);
                if killers.clone().any(|test| test.is_in(folder)) {
                    continue;
                }
                let fitting =
                    killers.find(|test| validator.validate(test.input.as_bytes()).is_ok());
                let copy = fitting.map(|test| test.copied_to(folder));
                self.tests.extend(copy);
            }
        }
    }

    /// Keeps the input if it does a surviving solution more harm than the tests so far.
    fn try_candidate(
        &mut self,
        exam: Exam,
        survivors: &[usize],
        ascents: &mut [Ascent],
        source: &mut Source,
    ) -> Outcome<()> {
        for &index in survivors {
            let solution = &self.jury.solutions[index];
            let try_on = |exam: &Exam| -> Outcome<_> {
                Ok(self.jury.try_on(self.judge, solution, [&exam.input, &exam.answer], true)?.0)
            };
            let trial = try_on(&exam)?;
            // A wrong answer or a crash gives no sign that it is near, and is likelier on a long run.
            let measure = if solution.is_slow() { trial.time.as_secs_f64() } else { exam.ticks() };
            ascents[index].offer(&exam, measure);
            let mut kills = self.tests.iter().map(|test| test.trials[index]);
            let is_worst = kills.all(|old| {
                !solution.is_killed_by(old) || old.time + self.jury.time_limit / 4 < trial.time
            });
            if !(self.jury.is_fatal(solution, trial) || solution.is_killed_by(trial) && is_worst) {
                continue;
            }
            let mut killer = exam.clone();
            if trial.mark != Mark::TimeLimit && exam.input.len() < SHRUNK_BYTES && source.may_shrink
            {
                let mut fails = |exam: &Exam| try_on(exam).map(|other| other.mark == trial.mark);
                killer = shrink(&mut source.oracle, killer, SHRINKING, &mut fails)?;
            }
            let is_known = |test: &Test| test.folder == source.folder && test.input == killer.input;
            if !self.tests.iter().any(is_known) {
                self.tests
                    .push(Test { is_killer: true, ..Test::generated(&source.folder, killer) });
                return self.try_all();
            }
        }
        Ok(())
    }
}
