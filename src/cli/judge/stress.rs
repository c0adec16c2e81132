//! `gridrule stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::comparison::{Comparison, Judge};
use super::solution::{Failure, ROUTE_HINT, visible};
use super::subtask::SubtaskArg;
use super::{Workshop, block, seconds};
use crate::cli::files::{Overwrite, check_apart};
use crate::cli::load::ScenarioArgs;
use crate::cli::monitor::Monitor;
use crate::cli::output::{print, say};
use crate::cli::progress::Bar;
use crate::cli::{Outcome, Status};
use crate::diagnostic::counted;
use crate::judge::{Exam, Hunt, Oracle, Size, shrink};

const SHRINKING: Duration = Duration::from_secs(20);

/// Look for a small input on which a solution fails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule stress maze --out failing.txt -- python3 maze.py")]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Where the random choices start
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    subtask: SubtaskArg,
    /// How long to look
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    budget: Duration,
    /// How long the solution may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    time_limit: Duration,
    #[command(flatten)]
    comparison: Comparison,
    /// Write the failing input here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    monitor: Monitor,
    /// The solution and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.monitor.watch(|watch| {
            let loaded = self.subtask.apply(self.scenario.load()?)?;
            self.stress(&Workshop::new(loaded, &self.scenario.settings, watch)?)
        })
    }

    fn stress(&self, workshop: &Workshop) -> Outcome {
        if let Some(path) = &self.out {
            let words = self.command.iter().map(Path::new);
            let checker = self.comparison.checker();
            let checker = checker.iter().map(Path::new);
            check_apart(path, words.chain(checker).chain([self.scenario.scenario.as_path()]))?;
            self.overwrite.check(path)?;
        }
        let generator = workshop.generator(None, self.seed)?;
        let watch = workshop.alarm.watch();
        let judge = self.comparison.judge(&workshop.loaded, &self.scenario.settings, watch)?;
        let mut oracle = Oracle::new(generator, &workshop.alarm, Some(self.budget));
        let mut hunt = Hunt::new(Size::Any);
        let mut tried = 0_usize;
        let bar = Bar::start(self.budget);
        while let Some(exam) = workshop.shown(hunt.next(&mut oracle))? {
            tried += 1;
            bar.describe(format!("{} tried", counted(tried, "input")));
            if let Some(failure) = self.try_on(&judge, &exam)? {
                drop(bar);
                say(format_args!("input {tried} fails; shrinking it"));
                return self.report(&judge, &mut oracle, exam, failure);
            }
        }
        workshop.report_passed_over(&oracle);
        say(format_args!("no failure in {}", counted(tried, "input")));
        Ok(Status::Success)
    }

    fn try_on(&self, judge: &Judge, exam: &Exam) -> Outcome<Option<Failure>> {
        let [input, answer] = [&exam.input, &exam.answer].map(String::as_bytes);
        Ok(judge.try_program(&self.command, self.time_limit, input, answer)?.0)
    }

    fn report(
        &self,
        judge: &Judge,
        oracle: &mut Oracle,
        exam: Exam,
        mut failure: Failure,
    ) -> Outcome {
        // The same verdict, so that shrinking does not wander off to another fault.
        let mut fails_alike = |exam: &Exam| -> Outcome<bool> {
            let alike = self.try_on(judge, exam)?.filter(|other| other.verdict == failure.verdict);
            Ok(alike.map(|alike| failure = alike).is_some())
        };
        let exam = shrink(oracle, exam, SHRINKING, &mut fails_alike)?;
        let input = block("input", &exam.input, visible);
        let printed =
            print(&format!("{}\n{input}\n{}\n", failure.verdict, failure.describe(&exam.answer)));
        let texts = [&exam.input, &exam.answer, &failure.output].map(String::as_bytes);
        if judge.is_other_route(&self.scenario.settings, texts) {
            say(ROUTE_HINT);
        }
        if let Some(path) = &self.out {
            self.overwrite.write(path, &exam.input)?;
            say(format_args!("wrote the input to `{}`", path.display()));
        }
        printed.and(Ok(Status::AnswerDiffers))
    }
}
