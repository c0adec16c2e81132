//! `gridrule judge`.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

use super::comparison::{Judge, Method};
use super::solution::SPARE_BYTES;
use super::unreadable;
use crate::cli::files::Overwrite;
use crate::cli::load::ScenarioArgs;
use crate::cli::monitor::Monitor;
use crate::cli::output::{refuse, say};
use crate::cli::{Outcome, Status};
use crate::engine::Watch;
use crate::judge::TokenRules;

/// Judge the output on standard input, and accept any cheapest route: exit with 42 or 43
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule judge labyrinth 1.in 1.ans < output.txt")]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// The test's input
    input: PathBuf,
    /// A right output
    answer: PathBuf,
    /// The folder in which to write `judgemessage.txt`
    feedback: Option<PathBuf>,
    /// Flags of the default output validator, such as `case_sensitive`
    flags: Vec<String>,
    #[command(flatten)]
    monitor: Monitor,
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.monitor.watch(|watch| self.judge(watch))
    }

    fn judge(&self, watch: &Watch) -> Outcome {
        if let Some(word) = self.feedback.as_ref().filter(|folder| !folder.is_dir())
            && TokenRules::parse(&[&[word.display().to_string()], &self.flags[..]].concat()).is_ok()
        {
            return Err(refuse(format_args!(
                "`{}` is a flag, and needs the feedback folder before it",
                word.display()
            )));
        }
        let loaded = self.scenario.load()?;
        let method = Method::routes(&loaded, &self.scenario.settings)?;
        let judge = Judge { method, flags: self.flags.clone(), loaded: &loaded, watch };
        let input = fs::read(&self.input).map_err(unreadable(&self.input))?;
        let answer = fs::read(&self.answer).map_err(unreadable(&self.answer))?;
        let most = answer.len() as u64 + SPARE_BYTES;
        let mut output = Vec::new();
        let read = io::stdin().take(most + 1).read_to_end(&mut output);
        read.map_err(|error| refuse(format_args!("cannot read standard input: {error}")))?;
        let objection = match output.len() as u64 > most {
            true => Some("the output is far too long".to_owned()),
            false => judge.objection(&input, &answer, &output)?,
        };
        let Some(objection) = objection else {
            say("accepted");
            return Ok(Status::KattisValid);
        };
        match &self.feedback {
            Some(folder) => Overwrite { force: true }
                .write(&folder.join("judgemessage.txt"), objection + "\n")?,
            None => say(format_args!("wrong answer: {objection}")),
        }
        Ok(Status::KattisInvalid)
    }
}
