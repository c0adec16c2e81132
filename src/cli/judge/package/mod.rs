//! `gridrule package`.

mod adopt;
mod bundle;
mod contents;
mod folder;
mod kill;
mod ledger;
mod merge;
mod table;
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::comparison::{Comparison, Judge, Method};
use super::generate::up_to;
use super::jury::Jury;
use super::settings::Settings;
use super::{Workshop, seconds};
use crate::cli::files::Overwrite;
use crate::cli::load::Source;
use crate::cli::monitor::Monitor;
use crate::cli::output::{print, refuse, say};
use crate::cli::progress::Bar;
use crate::cli::{Outcome, Status};
use crate::diagnostic::counted;
use crate::judge::package::{Format, ProblemType, group_folder, is_package_name};
use crate::judge::{Oracle, Plan, Size};
use contents::Contents;
use folder::{Folder, Update};
use kill::Killer;
use tests::{SAMPLES, SECRETS, Test};

/// The folder for replaced files that a person may have written.
pub const REPLACED: &str = "gridrule-replaced";

/// With solutions, for when the command line and the package give none.
const TIME_LIMIT: Duration = Duration::from_secs(1);
const BUDGET: Duration = Duration::from_secs(60);
/// With solutions, the most time for seeking long runs, and the least for answering one input.
const CLIMBING: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(15);

/// Write a problem package for Kattis, DOMjudge or BAPCtools
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrule package scenarios/maze.gr --out maze\n  gridrule package maze --out maze --solutions solutions --time-limit 1 --budget 120"
)]
pub struct Args {
    /// A scenario file, or the name of a built-in
    scenario: PathBuf,
    /// The package's folder, named in small letters and digits
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The version of the Problem Package Format [default: the package's own, or legacy]
    #[arg(long, value_enum, value_name = "VERSION")]
    format: Option<Format>,
    /// Whether subtasks give points [default: the package's own, or scoring in the legacy format]
    #[arg(long = "type", value_enum, value_name = "TYPE")]
    kind: Option<ProblemType>,
    /// The number of generated tests, for each subtask
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = up_to(1000))]
    count: usize,
    /// The same seed gives the same tests
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How large a case is [default: from the smallest to the largest]
    #[arg(long, value_name = "small|max|ROWSxCOLS")]
    size: Option<Size>,
    /// Add tests until each wrong solution here fails as its folder says, such as `wrong_answer/`
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    /// The problem's time limit [default: the package's own, or 1 with solutions]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// How long to search for long runs, or for tests that kill [default: 60 with solutions]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    monitor: Monitor,
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.monitor.watch(|watch| {
            self.package(&Workshop::new(Source::find(&self.scenario)?.check(&[])?, &[], watch)?)
        })
    }

    /// Nothing is written until all is made, so that a failure leaves no half of a package.
    fn package(&self, workshop: &Workshop) -> Outcome {
        let size = self.size.unwrap_or_default();
        workshop.shown(workshop.generator(None, self.seed)?.check_request(size, None))?;
        let name = self.name()?;
        let settings = Settings::of(&self.out)?;
        let format = self.format(settings.as_ref())?;
        for path in ["problem.yaml".to_owned(), format.statement()] {
            self.overwrite.check(&self.out.join(path))?;
        }
        let kind = self.kind(workshop, format, settings.as_ref())?;
        let package = Folder::open(&self.out)?;
        let mut judge = self.judge(workshop, settings.as_ref())?;
        let groups = contents::groups(workshop);
        let group_folders: Vec<String> =
            (0..groups.len()).map(|own| group_folder(&groups, own)).collect();
        let mut update = Update::default();
        let mut tests = tests::hand_made(workshop, &judge, &package, &group_folders, &mut update)?;
        let mut samples = tests::samples(workshop, &judge)?;
        samples
            .retain(|own| !tests.iter().any(|test| test.is_in(SAMPLES) && test.input == own.input));
        tests.extend(samples);

        let stated_limit =
            settings.as_ref().and_then(Settings::time_limit).map(Duration::from_secs_f64);
        let time_limit = self.time_limit.or(stated_limit);
        let time_limit = time_limit.or(self.solutions.as_ref().map(|_| TIME_LIMIT));
        let jury =
            self.solutions.as_ref().zip(time_limit).map(|(root, limit)| Jury::build(root, limit));
        let jury = jury.transpose()?;
        self.add_tests(workshop, jury.as_ref(), &mut judge, &group_folders, &mut tests)?;
        if jury.is_none() {
            for killer in tests::old_killers(workshop, &package, &group_folders)? {
                match tests
                    .iter_mut()
                    .find(|own| (&own.folder, &own.input) == (&killer.folder, &killer.input))
                {
                    Some(same) => same.is_killer = true,
                    None => tests.push(killer),
                }
            }
        }
        if format == Format::Of2025 && kind == ProblemType::PassFail {
            // BAPCtools refuses a repeated test, and without scores it adds nothing.
            tests::drop_repeats(&mut tests);
        }
        tests::name_all(&mut tests);
        if judge.could_check_routes() && !self.comparison.is_chosen() {
            say(
                "note: only the scenario's own route is accepted; `--any-route` accepts any cheapest",
            );
        }

        let mut status = Status::Success;
        if let Some(jury) = &jury {
            print(&table::table(jury, &tests))?;
            status = table::verdict(jury, &tests);
        }
        let secret_count = tests.iter().filter(|test| test.is_in(SECRETS)).count();
        let is_new = !package.paths.contains(&format.statement());
        let contents =
            Contents { workshop, package: &package, format, kind, judge: &judge, tests: &tests };
        contents.add_problem(&mut update, name, groups, settings.as_ref(), time_limit);
        contents.add_checker(&mut update, &self.comparison)?;
        contents.add_solutions(&mut update, jury.as_ref(), &group_folders)?;
        update.killers =
            tests.iter().filter(|test| test.is_killer).map(|test| test.path() + ".in").collect();
        update.files.extend(tests.into_iter().flat_map(Test::into_files));
        package.update(update, self.overwrite)?;
        say(format_args!(
            "wrote `{}` with {}{}",
            self.out.display(),
            counted(secret_count, "secret test"),
            if is_new { "; its statement is yours to fill in" } else { "" }
        ));
        Ok(status)
    }

    fn name(&self) -> Outcome<String> {
        let folder = self.out.canonicalize().unwrap_or_else(|_| self.out.clone());
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !is_package_name(&name) {
            return Err(refuse(format_args!(
                "a package's folder is named in small letters and digits only, and `{name}` is not"
            )));
        }
        Ok(name.into_owned())
    }

    fn format(&self, settings: Option<&Settings>) -> Outcome<Format> {
        match (self.format, settings.map(Settings::format)) {
            (Some(wanted), Some(own)) if wanted != own => Err(refuse(format_args!(
                "`{}` has another version of the format; name a new folder",
                self.out.display()
            ))),
            (wanted, own) => Ok(wanted.or(own).unwrap_or_default()),
        }
    }

    fn kind(
        &self,
        workshop: &Workshop,
        format: Format,
        settings: Option<&Settings>,
    ) -> Outcome<ProblemType> {
        if workshop.subtasks.is_empty() {
            return match self.kind {
                Some(ProblemType::Scoring) => Err(refuse("`--type scoring` needs a `subtask`")),
                _ => Ok(ProblemType::PassFail),
            };
        }
        Ok(match self.kind.or(settings.and_then(Settings::problem_type)) {
            Some(kind) => kind,
            None if format == Format::Legacy => ProblemType::Scoring,
            None => {
                say(
                    "note: BAPCtools refuses scores, so the subtasks have none; `--type scoring` adds them",
                );
                ProblemType::PassFail
            }
        })
    }

    /// Judges as the package will. With no flag for that, a package keeps its own way.
    fn judge<'j>(&self, workshop: &'j Workshop, settings: Option<&Settings>) -> Outcome<Judge<'j>> {
        let mut judge = self.comparison.judge(&workshop.loaded, &[], workshop.alarm.watch())?;
        if let Some(settings) = settings.filter(|_| !self.comparison.is_chosen()) {
            judge.method = settings.method(&workshop.loaded)?;
            judge.flags = settings.problem_flags()?;
        } else if let Method::Lines(_) = judge.method {
            judge.method = Method::Tokens;
        }
        Ok(judge)
    }

    /// Adds the generated tests, and with a jury those that kill its wrong solutions.
    fn add_tests(
        &self,
        workshop: &Workshop,
        jury: Option<&Jury>,
        judge: &mut Judge,
        group_folders: &[String],
        tests: &mut Vec<Test>,
    ) -> Outcome<()> {
        let size = self.size.unwrap_or_default();
        let budget = self.budget.or(jury.map(|_| BUDGET));
        let deadline = budget.map(|budget| Instant::now() + budget);
        let bar = budget.map(Bar::start);
        let climbing =
            budget.map(|budget| if jury.is_some() { CLIMBING.min(budget / 10) } else { budget });
        let parts = group_folders.len().max(1);
        let mut sources = Vec::new();
        let mut coverage = None;
        for index in 0..parts {
            let folder = group_folders.get(index).map_or(SECRETS, String::as_str).to_owned();
            bar.iter().for_each(|bar| bar.describe(format!("making {folder}")));
            let generator = workshop.generator(workshop.subtasks.get(index), self.seed)?;
            let mut oracle = Oracle::new(generator, &workshop.alarm, budget);
            if jury.is_some() {
                oracle.allow(PATIENCE);
            }
            let climb_until = climbing.map(|time| Instant::now() + time / parts as u32);
            let plan = Plan { count: self.count, size, cases: None, climb_until };
            let own = workshop.make_tests(&mut oracle, plan, |exam| {
                tests.push(Test::generated(&folder, exam));
                Ok(())
            })?;
            coverage = Some(own.joined(coverage));
            sources.push(kill::Source { folder, oracle, may_shrink: size == Size::Any });
        }
        if let Some(coverage) = &coverage {
            workshop.report_stops(coverage);
            workshop.report_mutants(coverage);
        }
        let (Some(jury), Some(bar), Some(deadline)) = (jury, &bar, deadline) else { return Ok(()) };
        tests.sort_by_key(|test| test.input.len());
        let mut killer = Killer { workshop, jury, judge, bar, tests };
        if !self.comparison.is_chosen() {
            killer.allow_other_routes()?;
        }
        killer.try_all()?;
        killer.search(&mut sources, size, deadline)?;
        killer.share_killers(group_folders);
        Ok(())
    }
}
