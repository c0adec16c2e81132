//! `gridrule gen`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ArgGroup;
use clap::builder::RangedU64ValueParser;

use super::subtask::SubtaskArg;
use super::{Workshop, index_of, seconds, test_names};
use crate::cli::files::{NewFile, Overwrite};
use crate::cli::load::ScenarioArgs;
use crate::cli::monitor::Monitor;
use crate::cli::output::{print, say};
use crate::cli::{Outcome, Status};
use crate::diagnostic::counted;
use crate::judge::{Goal, Oracle, Plan, Size, maximize};

/// Print a valid input, or write a set of tests
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("search").args(["count", "maximize"]),
    after_help = "Examples:\n  gridrule gen maze --seed 7 --size 8x12\n  gridrule gen maze --count 20 --out tests\n  gridrule gen chase --maximize answer --budget 20"
)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// The same seed gives the same input
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How large a case is [default: any size within the limits]
    #[arg(long, value_name = "small|max|ROWSxCOLS")]
    size: Option<Size>,
    #[command(flatten)]
    subtask: SubtaskArg,
    /// Make every case with this `generator` of the scenario
    #[arg(long, value_name = "NAME")]
    generator: Option<String>,
    /// The number of cases in an input
    #[arg(long, value_name = "N", value_parser = up_to(1_000_000))]
    cases: Option<usize>,
    /// Write this many `.in` and `.ans` pairs, which between them reach every stop
    #[arg(long, value_name = "N", requires = "out", value_parser = up_to(100_000))]
    count: Option<usize>,
    /// The folder for the pairs
    #[arg(long, value_name = "DIR", requires = "count", conflicts_with = "maximize")]
    out: Option<PathBuf>,
    /// Climb toward the input that is hardest by this measure
    #[arg(long, value_enum, value_name = "MEASURE", requires = "budget")]
    maximize: Option<Goal>,
    /// How long to climb. With `--count`, the longest run found at each stop becomes a test
    #[arg(long, value_name = "SECONDS", requires = "search", value_parser = seconds)]
    budget: Option<Duration>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    monitor: Monitor,
}

pub(super) fn up_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.monitor.watch(|watch| {
            let loaded = self.subtask.apply(self.scenario.load()?)?;
            self.generate(&Workshop::new(loaded, &self.scenario.settings, watch)?)
        })
    }

    fn generate(&self, workshop: &Workshop) -> Outcome {
        let size = self.size.unwrap_or_default();
        let mut generator = workshop.generator(None, self.seed)?;
        if let Some(name) = &self.generator {
            let scripts = &workshop.loaded.scenario.program.authoring.generators;
            generator.keep_to_script(index_of(
                "generator",
                name,
                scripts.iter().map(|own| &own.name),
            )?);
        }
        workshop.shown(generator.check_request(size, self.cases))?;
        if self.count.is_none() && self.maximize.is_none() {
            return print(&workshop.shown(generator.input(size, self.cases))?);
        }
        let mut oracle = Oracle::new(generator, &workshop.alarm, self.budget);
        match (self.maximize, self.count.zip(self.out.as_deref())) {
            (Some(goal), _) => {
                let summit = workshop.shown(maximize(&mut oracle, goal, size, self.cases))?;
                workshop.report_passed_over(&oracle);
                say(format_args!(
                    "the best of {} reaches {}{}",
                    counted(summit.tries, "case"),
                    if summit.measure.abs() >= 2_f64.powi(53) { "about " } else { "" },
                    summit.measure
                ));
                print(&summit.input)
            }
            (None, Some((count, folder))) => {
                let plan = Plan { count, size, cases: self.cases, climb_until: oracle.deadline };
                self.write_tests(workshop, &mut oracle, plan, folder)
            }
            (None, None) => unreachable!("`--count` requires `--out`"),
        }
    }

    fn write_tests(
        &self,
        workshop: &Workshop,
        oracle: &mut Oracle,
        plan: Plan,
        folder: &Path,
    ) -> Outcome {
        let count = plan.count;
        let pairs = || {
            test_names(count)
                .map(|name| ["in", "ans"].map(|end| folder.join(format!("{name}.{end}"))))
        };
        pairs().flatten().try_for_each(|path| self.overwrite.check(&path))?;
        let mut pairs = pairs();
        let coverage = workshop.make_tests(oracle, plan, |exam| {
            let files = pairs.next().into_iter().flatten().zip([&exam.input, &exam.answer]);
            let files = files.map(|(path, text)| NewFile::plain(path, text.as_bytes()));
            self.overwrite.write_together(&files.collect::<Vec<_>>())
        })?;
        workshop.report_stops(&coverage);
        let width = count.to_string().len().max(2);
        let next = folder.join(format!("{:0width$}.in", count + 1));
        if next.exists() {
            say(format_args!(
                "warning: `{}` and later tests are not from this call",
                next.display()
            ));
        }
        say(format_args!("wrote {} to `{}`", counted(count, "test"), folder.display()));
        Ok(Status::Success)
    }
}
