//! `gridrule trace`.

use super::Outcome;
use super::output::{Answers, say};
use super::replay::ReplayArgs;
use crate::engine::Watch;
use crate::replay::Budget;
use crate::replay::trace::{self, Format};

/// Print what a run does in each tick, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule trace chase --ticks 0..5 --grid")]
pub struct Args {
    #[command(flatten)]
    replay: ReplayArgs,
    /// Show the map in each tick
    #[arg(long)]
    grid: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        self.replay.monitor.watch(|watch| self.trace(watch))
    }

    fn trace(&self, watch: &Watch) -> Outcome {
        let session = self.replay.open(false, watch)?;
        let recording = session.record(Budget::USUAL, watch)?;
        let mut answers = Answers::new();
        trace::write(&recording, Format { has_grid: self.grid, is_json: self.json }, &mut |text| {
            if session.is_stand_in {
                say(text.trim_end());
                return true;
            }
            answers.write(text)
        });
        answers.finish()?;
        Ok(session.finish_case(&recording, watch))
    }
}
