//! `gridrule show`.

use clap::builder::PossibleValuesParser;

use super::Outcome;
use super::output::print;
use crate::scenario::BUILT_INS;

/// Print a built-in scenario's source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule show robot")]
pub struct Args {
    /// A name from `gridrule list`
    #[arg(value_parser = built_in_names(), hide_possible_values = true)]
    name: String,
}

impl Args {
    pub fn execute(self) -> Outcome {
        print(source_of(&self.name))
    }
}

/// Through this, clap suggests a name for a misspelt one and the shells complete them.
pub fn built_in_names() -> PossibleValuesParser {
    PossibleValuesParser::new(BUILT_INS.iter().map(|(name, _)| name))
}

pub fn source_of(built_in: &str) -> &'static str {
    BUILT_INS.iter().find(|(name, _)| *name == built_in).expect("clap admits only these names").1
}
