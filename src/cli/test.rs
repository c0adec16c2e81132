//! `gridrule test`.

use std::path::PathBuf;

use itertools::Itertools;

use super::judge::Cases;
use super::load::Source;
use super::monitor::Monitor;
use super::output::{refuse, say};
use super::{Outcome, Status, rerun, samples};
use crate::diagnostic::counted;
use crate::engine::{Engine, Watch};
use crate::scenario::{BUILT_INS, Options};

/// Check scenarios against their samples
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule test scenarios/maze.gr")]
pub struct Args {
    /// Scenario files or names of built-ins [default: all built-ins]
    scenarios: Vec<PathBuf>,
    /// What runs the rules
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Test again whenever a file is saved
    #[arg(long, requires = "scenarios", conflicts_with = "command")]
    watch: bool,
    #[command(flatten)]
    monitor: Monitor,
    #[command(flatten)]
    cases: Cases,
}

impl Args {
    pub fn execute(self) -> Outcome {
        if self.watch {
            return rerun::on_every_save(&self.scenarios);
        }
        self.monitor.watch(|watch| self.test_all(watch))
    }

    fn test_all(&self, watch: &Watch) -> Outcome {
        let options =
            Options { engine: self.engine, trial: super::run::trial_time(), ..Options::default() };
        if let Some(outcome) = self.cases.test(&self.scenarios, options, watch) {
            return outcome;
        }
        let built_in = |(name, text): &(&str, &str)| {
            Ok(Source { name: (*name).to_owned(), text: (*text).to_owned() })
        };
        let sources: Vec<Outcome<Source>> = match self.scenarios.as_slice() {
            [] => BUILT_INS.iter().map(built_in).collect(),
            paths => paths.iter().map(|path| Source::find(path)).collect(),
        };
        let count = sources.len();
        let statuses: Vec<Status> = sources
            .into_iter()
            .map(|source| {
                source
                    .and_then(|source| test(source, options, watch))
                    .unwrap_or_else(|status| status)
            })
            .take_while_inclusive(|status| *status != Status::LimitReached || !watch.is_over())
            .collect();
        let passed = statuses.iter().filter(|status| **status == Status::Success).count();
        if count > 1 {
            let tried = statuses.len();
            let rest = match count - tried {
                0 => String::new(),
                untried => format!(", and {untried} did not run"),
            };
            say(format_args!("{passed} of {} passed{rest}", counted(tried, "scenario")));
        }
        Ok(statuses.into_iter().max().unwrap_or(Status::Success))
    }
}

fn test(source: Source, options: Options, watch: &Watch) -> Outcome {
    let loaded = source.check(&[])?;
    let name = &loaded.source.name;
    let count = loaded.scenario.samples().count();
    if count == 0 {
        return Err(refuse(format_args!("`{name}` has no sample to test")));
    }
    let status = samples::check_all(&loaded, options, watch, |_| {});
    match status {
        Status::Success => say(format_args!("{name}: {} ok", counted(count, "sample"))),
        Status::LimitReached => say(format_args!("{name}: stopped")),
        _ => say(format_args!("{name}: FAILED")),
    }
    Ok(status)
}
