//! What `trace`, `play` and `render` share: which run of which case of which input to show.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use super::load::{Loaded, ScenarioArgs, Source};
use super::monitor::Monitor;
use super::output::{refuse, say};
use super::report::Files;
use super::stdin::Input;
use super::{Outcome, Status};
use crate::check::Setting;
use crate::diagnostic::{Diagnostic, Span, counted};
use crate::engine::Watch;
use crate::input::Case;
use crate::replay::{Budget, Recording, Replayer, Request, Ticks};
use crate::scenario::{Options, Scenario, settings_of};
use crate::syntax;

#[derive(clap::Args)]
pub struct ReplayArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// A file, or `-` for standard input. With neither and nothing piped in, the first sample
    input: Option<PathBuf>,
    /// The case to show, counting from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    case: u32,
    /// Show only these ticks, both ends included. Either end may be left out
    #[arg(long, value_name = "A..B", value_parser = ticks)]
    ticks: Option<Ticks>,
    /// The run to show, with its arguments, such as 'haul(4, 10)' [default: the first to begin]
    #[arg(long, value_name = "RUN")]
    run: Option<String>,
    #[command(flatten)]
    pub monitor: Monitor,
}

fn ticks(text: &str) -> Result<Ticks, &'static str> {
    let end = |digits: &str| match digits.replace('_', "").parse::<i64>() {
        _ if digits.is_empty() => Ok(None),
        Ok(tick @ 0..) => Ok(Some(tick)),
        _ => Err("write the first and the last tick, such as `10..20`"),
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let (first, last) = (end(first)?.unwrap_or(0), end(last)?);
    if last.is_some_and(|last| last < first) {
        return Err("the last tick is before the first");
    }
    Ok(Ticks { first, last })
}

/// A scenario and the cases that were read for it.
pub struct Session {
    pub replayer: Replayer,
    pub cases: Vec<Case>,
    /// The index of the case that was asked for.
    pub chosen: usize,
    /// Whether the input is a sample that stands in for a pipe with nothing in it.
    pub is_stand_in: bool,
    /// The scenario without the replayer's additions. `None` if only a part of the case is wanted.
    whole: Option<Scenario>,
    ticks: Ticks,
    texts: Texts,
}

/// What diagnostics point into. The spans of `--run` lie past the end of the scenario.
struct Texts {
    source: Source,
    run: String,
    input_name: String,
}

impl Texts {
    fn run_offset(&self) -> usize {
        self.source.text.len() + 1
    }

    fn show(&self, fault: &Diagnostic) -> Status {
        let offset = self.run_offset();
        let mut fault = fault.clone();
        let mut files = self.source.files(&self.input_name);
        if fault.labels.iter().any(|(span, _)| span.is_in_scenario() && span.start >= offset) {
            fault.labels.retain(|(span, _)| span.is_in_scenario() && span.start >= offset);
            fault.calls.clear();
            for (span, _) in &mut fault.labels {
                *span = Span::new(span.start - offset, span.end - offset);
            }
            files = Files { scenario_name: "--run", scenario_text: &self.run, ..files };
        }
        files.show(&fault)
    }
}

struct Chosen {
    name: String,
    bytes: Box<dyn BufRead>,
    settings: Vec<Setting>,
    is_stand_in: bool,
}

impl ReplayArgs {
    /// The scenario and the input.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.scenario.scenario.as_path()).chain(self.input.as_deref())
    }

    /// Reads as far as the wanted case, or with `reads_all` to the end of the input.
    pub fn open(&self, reads_all: bool, watch: &Watch) -> Outcome<Session> {
        let source = self.scenario.find_before(self.input.as_deref())?;
        let loaded = source.check(&self.scenario.settings)?;
        let Chosen { name, bytes, settings, is_stand_in } = self.choose_input(&loaded)?;
        let texts = Texts {
            source: loaded.source,
            run: self.run.clone().unwrap_or_default(),
            input_name: name,
        };
        let padded = |run: &String| " ".repeat(texts.run_offset()) + run;
        let run = self.run.as_ref().map(|run| syntax::parse_expression(&padded(run)));
        let run = run.transpose().map_err(|fault| texts.show(&fault))?;
        let scenario = loaded.scenario.variant(&settings, run).map_err(|faults| {
            faults.iter().map(|fault| texts.show(fault)).max().unwrap_or(Status::Refused)
        })?;
        let replayer =
            Replayer::new(scenario, &texts.source.name, &texts.source.text, self.run.is_some());
        let replayer = replayer.map_err(|fault| texts.show(&fault))?;
        let wanted = self.case as usize;
        let most = if reads_all { usize::MAX } else { wanted };
        let cases = replayer.cases(bytes, most, watch, |warning| _ = texts.show(&warning));
        let cases = cases.map_err(|fault| texts.show(&fault))?;
        if cases.len() < wanted {
            let count = counted(cases.len(), "case");
            return Err(refuse(format_args!("there is no case {wanted}: the input has {count}")));
        }
        let is_part = self.run.is_some() || self.ticks.is_some_and(|ticks| ticks.last.is_some());
        Ok(Session {
            whole: if is_part { None } else { loaded.scenario.variant(&settings, None).ok() },
            replayer,
            cases,
            chosen: wanted - 1,
            is_stand_in,
            ticks: self.ticks.unwrap_or_default(),
            texts,
        })
    }

    fn choose_input(&self, loaded: &Loaded) -> Outcome<Chosen> {
        let scenario = &loaded.source.name;
        let settings = self.scenario.settings.clone();
        let input = match (loaded.scenario.program.input.items.is_empty(), &self.input) {
            (true, Some(_)) => {
                return Err(refuse(format_args!(
                    "`{scenario}` has no `input`, so it reads no file"
                )));
            }
            (true, None) => Input::Stream { name: String::new(), bytes: Box::new(io::empty()) },
            (false, path) => Input::open(path.as_deref())?,
        };
        match (input, loaded.scenario.samples().next()) {
            (Input::Stream { name, bytes }, _) => {
                Ok(Chosen { name, bytes, settings, is_stand_in: false })
            }
            _ if !settings.is_empty() => {
                Err(refuse("`--set` needs an input, because each sample has its own settings"))
            }
            (_, None) => Err(refuse(format_args!(
                "there is no input, and `{scenario}` has no sample to show instead"
            ))),
            (absent, Some((sample, _))) => {
                say(format_args!(
                    "no input was given, so showing the first sample in `{scenario}`"
                ));
                Ok(Chosen {
                    name: "sample 1".to_owned(),
                    bytes: Box::new(io::Cursor::new(sample.input.clone())),
                    settings: settings_of(sample),
                    is_stand_in: matches!(absent, Input::EmptyPipe),
                })
            }
        }
    }
}

impl Session {
    pub fn request(&self, budget: Budget) -> Request {
        Request { ticks: self.ticks, budget, choices: None }
    }

    /// Records the case that was asked for.
    pub fn record(&self, budget: Budget, watch: &Watch) -> Outcome<Recording> {
        let recording =
            self.replayer.record(&self.cases[self.chosen], &self.request(budget), watch);
        recording.map_err(|fault| self.texts.show(&fault))
    }

    /// Does the rest of the case, so that an error after the recorded run is shown too.
    pub fn finish_case(&self, recording: &Recording, watch: &Watch) -> Status {
        let (Some(whole), None) = (&self.whole, &recording.ending.fault) else {
            return self.status_of(recording.ending.fault.as_deref());
        };
        let case = self.cases[self.chosen].clone();
        self.status_of(whole.solver(Options::default(), watch).answer(case).err().as_deref())
    }

    /// A run that ends in an error is shown up to there, and then fails as `run` would.
    pub fn status_of(&self, fault: Option<&Diagnostic>) -> Status {
        fault.map_or(Status::Success, |fault| self.texts.show(fault))
    }
}
