//! `gridrule new`.

use std::path::Path;

use super::files::Overwrite;
use super::output::say;
use super::show::{built_in_names, source_of};
use super::{Outcome, Status};

const STARTER: &str = include_str!("starter.gr");

/// Start a scenario, as NAME.gr in the current folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule new rooms --from maze")]
pub struct Args {
    /// Letters, digits, `-` and `_`
    #[arg(value_parser = name)]
    name: String,
    /// Start from a copy of this built-in
    #[arg(long, value_name = "BUILTIN", value_parser = built_in_names(), hide_possible_values = true)]
    from: Option<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn name(given: &str) -> Result<String, &'static str> {
    let name = given.strip_suffix(".gr").unwrap_or(given);
    let is_plain = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    match !name.is_empty() && name.chars().all(is_plain) {
        true => Ok(name.to_owned()),
        false => Err("a name has only letters, digits, `-` and `_`"),
    }
}

impl Args {
    pub fn execute(self) -> Outcome {
        let text = match &self.from {
            Some(built_in) => source_of(built_in).to_owned(),
            None => STARTER.replace("NAME", &self.name),
        };
        let file = format!("{}.gr", self.name);
        self.overwrite.write(Path::new(&file), text)?;
        say(format_args!("wrote `{file}`; try `gridrule test {file}`"));
        Ok(Status::Success)
    }
}
