//! `gridrule list`.

use super::Outcome;
use super::output::print;
use crate::ir::Program;
use crate::scenario::{BUILT_INS, Scenario};

/// List the built-in scenarios, each with its kind and title
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule list")]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Outcome {
        let width = BUILT_INS.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let line = |(name, text): &(&str, &str)| {
            let program = Scenario::parse(text, &[]).ok()?.program;
            let kind = kind(&program);
            Some(format!("{name:width$}  {kind:8}  {}\n", program.title.unwrap_or_default()))
        };
        print(&BUILT_INS.iter().filter_map(line).collect::<String>())
    }
}

fn kind(program: &Program) -> &'static str {
    let mut keywords = program.runs.iter().map(|run| run.keyword());
    match keywords.next() {
        None => "compute",
        Some(first) if keywords.all(|other| other == first) => first,
        Some(_) => "both",
    }
}
