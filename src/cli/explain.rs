//! `gridrule explain`.

use std::fmt::Write;
use std::io::{BufRead, Cursor};
use std::path::PathBuf;
use std::time::Duration;

use super::Outcome;
use super::load::{Loaded, ScenarioArgs};
use super::monitor::Monitor;
use super::output::{print, refuse, say};
use super::report::printable;
use super::stdin::Input;
use crate::ir::Run;
use crate::runtime::{Explanation, at_most};

/// A run's arguments may come from other runs, which get this long.
const PATIENCE: Duration = Duration::from_secs(5);

/// Say what each run's state is, and which engine runs it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule explain scenarios/maze.gr input.txt")]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// A file, or `-` for standard input. Its first case gives the sizes [default: the first sample]
    input: Option<PathBuf>,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut loaded =
            self.scenario.find_before(self.input.as_deref())?.check(&self.scenario.settings)?;
        let (name, bytes) = self.input(&mut loaded)?;
        let explanations = Monitor::with_timeout(PATIENCE).watch(|watch| {
            let explained = loaded.scenario.explain(bytes, watch);
            explained.map_err(|fault| loaded.source.files(&name).show(&fault))
        })?;
        let mut runs: Vec<_> = loaded.scenario.program.runs.iter().zip(explanations).collect();
        runs.sort_by_key(|(run, _)| run.span);
        let paragraphs: Vec<String> = runs
            .iter()
            .map(|(run, explanation)| paragraph(&loaded, run, explanation.as_ref()))
            .collect();
        print(&if paragraphs.is_empty() {
            "The scenario has no run. Its loops and comprehensions are compiled.\n".to_owned()
        } else {
            printable(&paragraphs.join("\n"))
        })
    }

    fn input(&self, loaded: &mut Loaded) -> Outcome<(String, Box<dyn BufRead>)> {
        if loaded.scenario.program.input.items.is_empty() {
            return Ok((String::new(), Box::new(std::io::empty())));
        }
        if let Input::Stream { name, bytes } = Input::open(self.input.as_deref())? {
            return Ok((name, bytes));
        }
        let sample = loaded.scenario.samples().next().map(|(sample, _)| sample.clone());
        let sample = sample.ok_or_else(|| {
            refuse(format_args!(
                "there is no input, and `{}` has no sample to use instead",
                loaded.source.name
            ))
        })?;
        say("no input was given, so the sizes are those of the first sample");
        if self.scenario.settings.is_empty() {
            loaded.scenario = loaded
                .scenario
                .for_sample(&sample)
                .map_err(|faults| loaded.source.show_all(&faults))?;
        }
        Ok(("sample 1".to_owned(), Box::new(Cursor::new(sample.input))))
    }
}

fn paragraph(loaded: &Loaded, run: &Run, explanation: Option<&Explanation>) -> String {
    let line = run.span.line(&loaded.source.text);
    let mut text = format!("{}, line {line}\n", run.describe());
    let Some(explanation) = explanation else { return text + "  not reached in this case\n" };
    let states = explanation
        .states
        .map_or("no bound is known".to_owned(), |states| at_most(states, "state"));
    let state = if explanation.state.is_empty() {
        &["nothing changes".to_owned()][..]
    } else {
        &explanation.state
    };
    let obstacles: Vec<String> = explanation
        .obstacles
        .iter()
        .map(|(kernel, obstacle)| format!("{kernel}: {obstacle}"))
        .collect();
    for (label, lines) in [
        ("state", state),
        ("clock", std::slice::from_ref(&explanation.clock)),
        ("size", &[states]),
        ("engine", &explanation.engine),
        ("not used", &obstacles),
    ] {
        for (index, line) in lines.iter().enumerate() {
            _ = writeln!(text, "  {:9} {line}", if index == 0 { label } else { "" });
        }
    }
    text
}
