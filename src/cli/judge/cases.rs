//! `gridrule test --cases`: a folder of inputs and their answers.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::comparison::{Comparison, Judge};
use super::program::linked_files_in;
use super::settings::Settings;
use super::solution::{Failure, ROUTE_HINT, text};
use super::{seconds, unreadable};
use crate::cli::load::Source;
use crate::cli::output::{refuse, say};
use crate::cli::{Outcome, Status};
use crate::diagnostic::counted;
use crate::encoding;
use crate::engine::Watch;
use crate::scenario::Options;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("judging").args(Comparison::FLAGS).arg("command").multiple(true).requires("folder"))]
pub struct Cases {
    /// Run the `.in` files in and below this folder, against their `.ans` or `.out` files
    #[arg(long = "cases", value_name = "DIR", requires = "scenarios")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    comparison: Comparison,
    /// How long the command may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "5", requires = "command", value_parser = seconds)]
    time_limit: Duration,
    /// A solution to test on the folder in place of the scenario
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Cases {
    /// `None` if no folder was given.
    pub fn test(&self, scenarios: &[PathBuf], options: Options, watch: &Watch) -> Option<Outcome> {
        let folder = self.folder.as_deref()?;
        Some(match scenarios {
            [scenario] => self.test_folder(scenario, folder, options, watch),
            _ => Err(refuse("`--cases` takes one scenario")),
        })
    }

    fn test_folder(
        &self,
        scenario: &Path,
        folder: &Path,
        options: Options,
        watch: &Watch,
    ) -> Outcome {
        let loaded = Source::find(scenario)?.check(&[])?;
        let mut inputs = linked_files_in(folder)?;
        inputs.retain(|path| is_test(path.strip_prefix(folder).unwrap_or(path)));
        if inputs.is_empty() {
            return Err(refuse(format_args!("`{}` holds no `.in` file", folder.display())));
        }
        let mut judge = self.comparison.judge(&loaded, &[], watch)?;
        let package = if self.comparison.is_chosen() { None } else { Settings::around(folder)? };
        if let Some(package) = &package {
            judge.method = package.method(&loaded)?;
        }
        let mut statuses = Vec::new();
        for input in &inputs {
            if let Some(package) = &package {
                judge.flags = package.flags_for(input)?;
            }
            statuses.push(self.test_case(&judge, input, options)?);
        }
        let passed = statuses.iter().filter(|status| **status == Status::Success).count();
        say(format_args!("{passed} of {} passed", counted(statuses.len(), "test")));
        Ok(statuses.into_iter().max().unwrap_or(Status::Success))
    }

    /// `Err` is for what would go wrong with every other case too.
    fn test_case(&self, judge: &Judge, path: &Path, options: Options) -> Outcome {
        let name = path.display().to_string();
        let (input, answer) = match read_pair(path) {
            Ok(pair) => pair,
            Err(status) => return Ok(status),
        };
        let failure = if self.command.is_empty() {
            let output = match judge.loaded.scenario.output(&input, options, judge.watch) {
                Ok(output) => output,
                Err(fault) => {
                    say(format_args!("{name}: no answer"));
                    let status = judge.loaded.source.files(&name).show(&fault);
                    return if judge.watch.is_over() { Err(status) } else { Ok(status) };
                }
            };
            let objection = judge.compare_own(&input, &answer, &output)?;
            objection.map(|objection| Failure::wrong_answer(output.as_bytes(), objection))
        } else {
            judge.try_program(&self.command, self.time_limit, &input, &answer)?.0
        };
        let Some(failure) = failure else { return Ok(Status::Success) };
        say(format_args!("{name}: {}\n{}", failure.verdict, failure.describe(&text(&answer))));
        if !self.command.is_empty()
            && judge.is_other_route(&[], [&input, &answer, failure.output.as_bytes()])
        {
            say(ROUTE_HINT);
        }
        Ok(Status::AnswerDiffers)
    }
}

/// A package also has inputs that are wrong on purpose, and files that a test may read.
fn is_test(path: &Path) -> bool {
    let holds_no_tests = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let kind = name.strip_prefix("invalid_").map(|kind| kind.trim_end_matches('s'));
        matches!(kind, Some("input" | "output" | "answer"))
            || name.ends_with(".files")
            || name == super::package::REPLACED
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        && !path.ancestors().skip(1).any(holds_no_tests)
}

fn read_pair(input: &Path) -> Outcome<(Vec<u8>, Vec<u8>)> {
    let mut answers =
        ["ans", "out", "ANS", "OUT"].into_iter().map(|extension| input.with_extension(extension));
    let Some(answer) = answers.find(|answer| answer.exists()) else {
        return Err(refuse(format_args!(
            "`{}` has no `.ans` or `.out` file in the same folder",
            input.display()
        )));
    };
    // A solution expects plain text.
    let read = |path: &Path| -> Outcome<_> {
        let bytes = fs::read(path).map_err(unreadable(path))?;
        Ok(encoding::decode(&bytes)
            .map_or(bytes, |text| encoding::with_line_feeds(&text).into_bytes()))
    };
    let answer = read(&answer)?;
    Ok((read(input)?, answer))
}
