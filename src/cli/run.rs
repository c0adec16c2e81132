//! `gridrule run`.

use std::io::BufRead;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::HumanBytes;

use super::load::{Loaded, ScenarioArgs};
use super::monitor::Monitor;
use super::output::{Answers, refuse, say};
use super::profile::profiled;
use super::stdin::Input;
use super::{Outcome, Status, json, memory, samples};
use crate::api::Answer;
use crate::check::Setting;
use crate::diagnostic::counted;
use crate::engine::profile::Profile;
use crate::engine::{Engine, Technique, Watch};
use crate::input::Strictness;
use crate::scenario::{Options, Progress, settings_of};

/// Print a scenario's answers to an input
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule run scenarios/robot.gr input.txt")]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// A file, or `-` for standard input. With neither and nothing piped in, the samples are run
    input: Option<PathBuf>,
    /// What runs the rules
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Refuse a scenario or an input that would need a repair
    #[arg(long)]
    strict: bool,
    /// Spread cases, or the runs of a comprehension, over this many threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Print each case as a line of JSON, with how its runs ended. This uses one thread
    #[arg(long)]
    json: bool,
    /// Report runs, states, ticks, time and memory on standard error
    #[arg(long)]
    stats: bool,
    /// Report each line's time and executions, and each run's states, on standard error. This uses one thread
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    monitor: Monitor,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let started = Instant::now();
        self.monitor.watch(|watch| {
            let outcome = self.run(watch);
            if self.stats {
                say(stats(watch, started));
            }
            outcome
        })
    }

    fn run(&self, watch: &Watch) -> Outcome {
        let strictness = if self.strict { Strictness::Strict } else { Strictness::Repair };
        let options = Options {
            engine: self.engine,
            strictness,
            threads: if self.profile { 1 } else { self.threads.into() },
            // Both reports are about the code that a large input gets.
            trial: if self.stats || self.profile { Duration::ZERO } else { trial_time() },
        };
        let source = self.scenario.find_before(self.input.as_deref())?;
        let loaded = source.check_as(strictness, &self.scenario.settings)?;
        loaded.show_debugging(watch);
        if !self.profile {
            return self.answer_input(&loaded, options, watch);
        }
        if self.engine == Engine::Interpreter || !crate::backend::is_available() {
            return Err(refuse("`--profile` measures compiled code, and not the interpreter"));
        }
        let text = &loaded.source.text;
        let profile = watch.profile.get_or_init(|| Profile::for_text(text));
        let (outcome, report) =
            profiled(profile, text, || self.answer_input(&loaded, options, watch));
        say(if self.json { report.as_json().to_string() } else { report.as_text() });
        outcome
    }

    fn answer_input(&self, loaded: &Loaded, options: Options, watch: &Watch) -> Outcome {
        let json = self.json.then_some(self.scenario.settings.as_slice());

        if loaded.scenario.program.input.items.is_empty() {
            return match self.input {
                Some(_) => Err(refuse(format_args!(
                    "`{}` has no `input`, so it reads no file",
                    loaded.source.name
                ))),
                None => answer(loaded, "", std::io::empty(), json, options, watch),
            };
        }
        match Input::open(self.input.as_deref())? {
            Input::Stream { name, bytes } => answer(loaded, &name, bytes, json, options, watch),
            _ if !self.scenario.settings.is_empty() => {
                Err(refuse("`--set` needs an input, because each sample has its own settings"))
            }
            Input::Absent if self.json && loaded.scenario.samples().next().is_some() => {
                samples_as_json(loaded, options, watch)
            }
            absent => run_samples(loaded, matches!(absent, Input::Absent), options, watch),
        }
    }
}

/// About what compiling a built-in takes, so that a trial in vain at most doubles that wait. The
/// tests set the variable, to choose the engine that their small inputs get.
pub fn trial_time() -> Duration {
    let given = std::env::var("GRIDRULE_TRIAL_MS").ok().and_then(|text| text.parse::<u32>().ok());
    Duration::from_millis(given.unwrap_or(8).into())
}

fn stats(watch: &Watch, started: Instant) -> String {
    let used = Technique::NAMED.iter().filter(|(technique, _)| watch.has_used(*technique));
    let used = used.map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
    let mut lines = vec![
        format!("runs      {}", watch.runs()),
        format!("states    {}", watch.states()),
        format!("ticks     {}", watch.ticks()),
        format!("compiled  {}", watch.compilations()),
        format!("used      {}", if used.is_empty() { "compiled code alone" } else { &used }),
        format!("time      {:.3} s", started.elapsed().as_secs_f64()),
    ];
    lines.extend(memory::peak().map(|bytes| format!("memory    {}", HumanBytes(bytes))));
    lines.join("\n")
}

/// With `json`, which holds the settings, each case is printed as JSON.
fn answer(
    loaded: &Loaded,
    input_name: &str,
    input: impl BufRead,
    json: Option<&[Setting]>,
    options: Options,
    watch: &Watch,
) -> Outcome {
    let files = loaded.source.files(input_name);
    let mut answers = Answers::new();
    let reporting = json.map(|settings| loaded.scenario.reporting(settings));
    let reporting = reporting.transpose().map_err(|faults| loaded.source.show_all(&faults))?;
    let (scenario, options, mut case) = match &reporting {
        Some(reporting) => (reporting, Options { threads: 1, ..options }, 0),
        None => (&loaded.scenario, options, 0),
    };
    let result = scenario.answer(input, options, watch, &mut |progress| match progress {
        Progress::Answer(text) if json.is_some() => {
            case += 1;
            answers.write(&json::case(case, &Answer::new(text, &scenario.program, watch)))
        }
        Progress::Answer(text) => answers.write(&text),
        Progress::Warning(warning) => {
            answers.flush();
            files.show(&warning);
            true
        }
    });
    let written = answers.finish();
    result.map_err(|fault| files.show(&fault)).and(written)
}

fn samples_as_json(loaded: &Loaded, options: Options, watch: &Watch) -> Outcome {
    say(format_args!("no input was given, so running the samples in `{}`", loaded.source.name));
    for (sample, _) in loaded.scenario.samples() {
        let settings = settings_of(sample);
        answer(loaded, "the sample", sample.input.as_bytes(), Some(&settings), options, watch)?;
    }
    Ok(Status::Success)
}

fn run_samples(loaded: &Loaded, to_stdout: bool, options: Options, watch: &Watch) -> Outcome {
    let name = &loaded.source.name;
    let count = loaded.scenario.samples().count();
    if count == 0 {
        return Err(refuse(format_args!(
            "there is no input, and `{name}` has no sample to run instead"
        )));
    }
    say(format_args!(
        "no input was given, so running the {} in `{name}`",
        counted(count, "sample")
    ));
    let mut answers = Answers::new();
    let status = samples::check_all(loaded, options, watch, |output| match to_stdout {
        true => {
            answers.write(output);
            answers.flush();
        }
        false => say(output.trim_end()),
    });
    if status == Status::Success {
        say("the output is as expected");
    }
    answers.finish().and(Ok(status))
}
