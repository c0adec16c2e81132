//! `gridrule check`.

use std::path::{Path, PathBuf};

use super::load::Source;
use super::output::say;
use super::{Outcome, Status};

/// Find the mistakes in scenarios without running them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule check scenarios/maze.gr")]
pub struct Args {
    /// Scenario files or names of built-ins
    #[arg(required = true)]
    scenarios: Vec<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let statuses =
            self.scenarios.iter().map(|path| check(path).unwrap_or_else(|status| status));
        Ok(statuses.max().unwrap_or(Status::Success))
    }
}

fn check(path: &Path) -> Outcome {
    let loaded = Source::find(path)?.check(&[])?;
    for (sample, _) in loaded.scenario.samples().filter(|(sample, _)| !sample.settings.is_empty()) {
        loaded.scenario.for_sample(sample).map_err(|faults| loaded.source.show_all(&faults))?;
    }
    say(format_args!("{}: ok", loaded.source.name));
    Ok(Status::Success)
}
