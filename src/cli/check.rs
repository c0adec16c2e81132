//! `gridrule check`.

use std::path::{Path, PathBuf};

use super::load::Source;
use super::output::{print, say};
use super::{Outcome, Status, json};
use crate::scenario::diagnose;

/// Find the mistakes in scenarios without running them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule check scenarios/maze.gr")]
pub struct Args {
    /// Scenario files or names of built-ins
    #[arg(required = true)]
    scenarios: Vec<PathBuf>,
    /// Print each mistake and warning as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let statuses =
            self.scenarios.iter().map(|path| self.check(path).unwrap_or_else(|status| status));
        Ok(statuses.max().unwrap_or(Status::Success))
    }

    fn check(&self, path: &Path) -> Outcome {
        let source = Source::find(path)?;
        let faults =
            diagnose(&source.text, &super::load::beside(std::path::Path::new(&source.name)));
        if self.json {
            let lines = faults.iter().map(|own| json::diagnostic(&source.name, &source.text, own));
            print(&lines.collect::<String>())?;
        } else if source.show_all(&faults) == Status::Success {
            say(format_args!("{}: ok", source.name));
        }
        Ok(faults.iter().map(|fault| fault.cause.into()).max().unwrap_or(Status::Success))
    }
}
