//! `gridrule list`.

use super::Outcome;
use super::output::print;
use crate::scenario::{BUILT_INS, Scenario};

/// Show the built-in scenarios
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule list")]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Outcome {
        let width = BUILT_INS.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        let line = |(name, text): &(&str, &str)| {
            let title = Scenario::parse(text, &[]).ok().and_then(|scenario| scenario.program.title);
            format!("{name:width$}  {}\n", title.unwrap_or_default())
        };
        print(&BUILT_INS.iter().map(line).collect::<String>())
    }
}
