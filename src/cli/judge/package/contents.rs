//! Gathers a package's files other than its tests.

use std::time::Duration;

use super::bundle;
use super::folder::{Folder, Update};
use super::tests::{SAMPLES, Test};
use crate::cli::Outcome;
use crate::cli::judge::Workshop;
use crate::cli::judge::comparison::{Comparison, Judge, Method};
use crate::cli::judge::jury::{Jury, Mark};
use crate::cli::judge::settings::Settings;
use crate::cli::output::say;
use crate::ir::Subtask;
use crate::judge::package::{
    Format, Group, Problem, ProblemType, SUBMISSION, route_checker, submission,
};
use crate::replay::picture::{Figure, figure};
use crate::replay::{Budget, Replayer, Request, Ticks};

pub struct Contents<'c> {
    pub workshop: &'c Workshop,
    pub package: &'c Folder,
    pub format: Format,
    pub kind: ProblemType,
    pub judge: &'c Judge<'c>,
    pub tests: &'c [Test],
}

pub fn groups(workshop: &Workshop) -> Vec<Group> {
    let group = |subtask: &Subtask| {
        let text = &workshop.source().text;
        let spans = subtask.requirements.iter().map(|(condition, _)| condition.span);
        let limits: Vec<&str> = spans.map(|span| &text[span.start..span.end]).collect();
        Group { name: subtask.name.clone(), score: subtask.score, limits: limits.join(", ") }
    };
    workshop.loaded.scenario.program.authoring.subtasks.iter().map(group).collect()
}

impl Contents<'_> {
    /// `name` stands in for a missing title.
    pub fn add_problem(
        &self,
        update: &mut Update,
        name: String,
        groups: Vec<Group>,
        settings: Option<&Settings>,
        time_limit: Option<Duration>,
    ) {
        let program = &self.workshop.loaded.scenario.program;
        let scenario = &self.workshop.source().text;
        let whole = self.workshop.loaded.whole_text();
        let items = &program.input.items;
        let uuid = settings.and_then(Settings::uuid).map(str::to_owned);
        let samples = self.tests.iter().filter(|test| test.is_in(SAMPLES));
        let problem = Problem {
            format: self.format,
            kind: self.kind,
            title: program.title.clone().unwrap_or(name),
            uuid: uuid.unwrap_or_else(|| uuid::Uuid::new_v4().to_string()),
            scenario: &whole,
            input: &scenario[items[0].span.start..items[items.len() - 1].span.end],
            time_limit: time_limit.map(|limit| limit.as_secs_f64()),
            has_checker: matches!(self.judge.method, Method::Routes(_) | Method::Checker(_)),
            flags: self.judge.flags.clone(),
            groups,
            pictures: samples.map(|sample| self.picture(&sample.input)).collect(),
        };
        update.files.extend(problem.files());
        // A person's statement may show a picture that is no longer made, or have another name.
        let folder = self.format.statement_folder();
        let statement = self.format.statement();
        let is_statement = |path: &String| path.starts_with(&format!("{folder}/problem."));
        if !self.package.paths.contains(&statement) && self.package.paths.iter().any(is_statement) {
            update.files.retain(|file| file.path != statement);
        }
        update.spared.push(format!("{folder}/"));
    }

    /// The first run on the input's first case. `None` if there is no grid to draw.
    fn picture(&self, input: &str) -> Option<Figure> {
        let source = self.workshop.source();
        let watch = self.workshop.alarm.watch();
        let scenario = self.workshop.loaded.scenario.variant(&[], None).ok()?;
        let replayer = Replayer::new(scenario, &source.name, &source.text, false).ok()?;
        let case = replayer.cases(input.as_bytes(), 1, watch, drop).ok()?.pop()?;
        let request = Request { ticks: Ticks::default(), budget: Budget::USUAL, choices: None };
        figure(&replayer.record(&case, &request, watch).ok()?)
    }

    pub fn add_checker(&self, update: &mut Update, comparison: &Comparison) -> Outcome<()> {
        let words = comparison.checker();
        match &self.judge.method {
            Method::Routes(_) => {
                update.files.extend(route_checker(self.format, &self.workshop.loaded.whole_text()))
            }
            Method::Checker(_) if words.is_empty() => {
                update.spared.push("output_validator".to_owned())
            }
            Method::Checker(_) => {
                update.files.extend(bundle::checker(
                    &words.iter().map(String::as_str).collect::<Vec<_>>(),
                    comparison.testlib,
                    self.format.checker_folder(),
                )?);
            }
            Method::Lines(_) | Method::Tokens => {}
        }
        Ok(())
    }

    /// The scenario is the accepted solution only while there is no other.
    pub fn add_solutions(
        &self,
        update: &mut Update,
        jury: Option<&Jury>,
        group_folders: &[String],
    ) -> Outcome<()> {
        let own_folder = self.package.root.join("submissions").canonicalize().ok();
        let mut is_copied = false;
        for (index, solution) in jury.iter().flat_map(|jury| &jury.solutions).enumerate() {
            let source =
                solution.path.parent().and_then(|folder| folder.parent()?.canonicalize().ok());
            if source == own_folder {
                continue;
            }
            let passes = |folder: &String| {
                let mut tests = self.tests.iter().filter(|test| test.is_in(folder));
                tests.all(|test| test.trials[index].mark == Mark::Accepted)
            };
            let scores = self.kind == ProblemType::Scoring
                && !solution.is_right()
                && group_folders.iter().any(passes);
            let mut folder = match (self.format, solution.folder) {
                // This format's verdict for a solution that scores is "accepted".
                (Format::Legacy, _) if scores => "partially_accepted",
                (Format::Legacy, "rejected" | "partially_accepted") => "wrong_answer",
                (Format::Of2025, "partially_accepted") => "rejected",
                (_, folder) => folder,
            }
            .to_owned();
            if solution.path.is_dir() {
                folder += &format!("/{}", solution.path.file_name().unwrap_or_default().display());
            }
            update.files.extend(bundle::copies(&solution.path, &format!("submissions/{folder}"))?);
            is_copied = true;
        }
        let others = || {
            self.package
                .paths
                .iter()
                .filter(|path| path.starts_with("submissions/") && *path != SUBMISSION)
        };
        if !is_copied {
            update.spared.extend(others().cloned());
        }
        if jury.is_none() && others().next().is_some() {
            let folder = self.package.root.join("submissions");
            say(format_args!(
                "note: no solution was tried; `--solutions {}` does that",
                folder.display()
            ));
        }
        let has_accepted = match jury {
            Some(jury) => jury.solutions.iter().any(|solution| solution.is_right()),
            None => {
                !self.package.paths.contains(SUBMISSION)
                    && others().any(|path| path.starts_with("submissions/accepted/"))
            }
        };
        if !has_accepted {
            update.files.push(submission(&self.workshop.loaded.whole_text()));
        }
        Ok(())
    }
}
