//! The playground's side of the engine: one JSON request in, one JSON reply out.
//!
//! `web/src/engine/protocol.ts` describes both to the page. Offsets in them count UTF-16 code
//! units, as JavaScript does. Nothing here is promised to stay.

mod canvas;
mod editing;
mod running;
#[cfg(test)]
mod tests;
mod watching;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

#[cfg(target_family = "wasm")]
pub use crate::backend::{Linker, set_linker};
use crate::check::Setting;
use crate::diagnostic::{Cause, Diagnostic, Fault};
use crate::engine::{Halt, Watch};
use crate::replay::hand::Best;
use crate::report::Files;
use crate::runtime::Thresholds;
use crate::scenario::{Scenario, parse_setting};
use crate::syntax::quotes::{Kind, pieces};
use crate::{encoding, limits};

/// What the engine asks of its surroundings, which have no second thread to watch over it.
pub trait Host: Send + Sync + 'static {
    /// Whether this request has had its time.
    fn is_late(&self) -> bool;
    /// The bytes of memory in use.
    fn memory(&self) -> u64;
}

const MEMORY_LIMIT: u64 = 768 << 20;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    Check { source: String },
    Highlight { source: String },
    Hover { source: String, offset: usize },
    Complete { source: String, offset: usize },
    Format { source: String },
    Decode { bytes: Vec<u8> },
    // Tests lower the thresholds, so that small inputs reach every way of working.
    Run { job: Job, thresholds: Option<Thresholds> },
    Test { source: String, examples: Vec<running::Example> },
    Generate { job: Job, seed: u64, size: String },
    Watch { job: Job, case: usize },
    Play { job: Job, case: usize, choices: Vec<usize>, best: Best },
    Picture { job: Job, case: usize, format: watching::Format },
    Canvas { job: Job, case: usize },
    Paint { job: Job, case: usize, stroke: canvas::Stroke },
}

#[derive(Deserialize)]
struct Job {
    source: String,
    input: String,
    /// `NAME=VALUE` for some `param`s, separated by `;`.
    params: String,
    /// The path and the text of each file that the scenario may `use`.
    #[serde(default)]
    files: std::collections::BTreeMap<String, String>,
}

/// The faults that ended a request.
struct Failure(Vec<Fault>);

type Reply = Result<Json, Failure>;

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl Job {
    fn scenario(&self) -> Result<Scenario, Failure> {
        let ends = pieces(&self.params)
            .filter(|own| own.kind == Kind::Code && !own.is_nested && own.text == ";");
        let mut start = 0;
        let params = ends.map(|end| end.span.start).chain([self.params.len()]);
        let params = params.map(|end| &self.params[std::mem::replace(&mut start, end + 1)..end]);
        let params = params.filter(|param| !param.trim().is_empty());
        let settings: Vec<Setting> = params.map(parse_setting).collect::<Result<_, _>>()?;
        let files: Vec<(&str, &str)> =
            self.files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        Scenario::parse_using(&self.source, &settings, &crate::syntax::among(&files))
            .map_err(Failure)
    }
}

/// Gives `{"ok": …}`, or `{"problems": […]}` if the request cannot be met.
pub fn reply(request: &str, host: Arc<dyn Host>) -> String {
    let watch = Watch::with_memory_limit(MEMORY_LIMIT).polled(Box::new(move |_| {
        let out_of_memory = (host.memory() > MEMORY_LIMIT).then_some(Halt::OutOfMemory);
        out_of_memory.or_else(|| host.is_late().then_some(Halt::TimedOut))
    }));
    let (reply, source) = match &serde_json::from_str::<Request>(request) {
        Ok(request) => (limits::with_stack(|| request.reply(&watch)), request.source().to_owned()),
        Err(error) => (Err(Diagnostic::input(error.to_string()).into()), String::new()),
    };
    let reply = match reply {
        Ok(value) => Json::from_iter([("ok", value)]),
        Err(Failure(faults)) => json!({ "problems": problems(&faults, &source) }),
    };
    reply.to_string()
}

impl Request {
    fn reply(&self, watch: &Watch) -> Reply {
        match self {
            Self::Check { source } => Ok(editing::check(source)),
            Self::Highlight { source } => Ok(editing::highlight(source)),
            Self::Hover { source, offset } => Ok(json!(editing::hover(source, *offset))),
            Self::Complete { source, offset } => Ok(json!(editing::complete(source, *offset))),
            Self::Format { source } => Ok(json!(crate::format::format(source)?)),
            Self::Decode { bytes } => {
                Ok(json!(encoding::decode(bytes).filter(|text| !text.contains('\0'))))
            }
            Self::Run { job, thresholds } => {
                running::run(job, thresholds.unwrap_or_default(), watch)
            }
            Self::Test { source, examples } => running::test(source, examples, watch),
            Self::Generate { job, seed, size } => running::generate(job, *seed, size, watch),
            Self::Watch { job, case } => watching::watch(job, *case, watch),
            Self::Play { job, case, choices, best } => {
                watching::play(job, *case, choices, *best, watch)
            }
            Self::Picture { job, case, format } => watching::picture(job, *case, *format, watch),
            Self::Canvas { job, case } => canvas::show(job, *case, watch),
            Self::Paint { job, case, stroke } => canvas::paint(job, *case, stroke, watch),
        }
    }

    /// The text that the request's faults point into.
    fn source(&self) -> &str {
        match self {
            Self::Decode { .. } => "",
            Self::Check { source }
            | Self::Highlight { source }
            | Self::Hover { source, .. }
            | Self::Complete { source, .. }
            | Self::Format { source }
            | Self::Test { source, .. } => source,
            Self::Run { job, .. }
            | Self::Generate { job, .. }
            | Self::Watch { job, .. }
            | Self::Play { job, .. }
            | Self::Picture { job, .. }
            | Self::Canvas { job, .. }
            | Self::Paint { job, .. } => &job.source,
        }
    }
}

/// Each fault as the command line shows it, but for help that names one of its flags.
fn problems(faults: &[Fault], source: &str) -> Json {
    let files = Files { scenario_name: "scenario", scenario_text: source, input_name: "input" };
    let problem = |fault: &Fault| {
        let mut fault = fault.clone();
        fault.help.take_if(|help| help.contains("`--"));
        let kind = match fault.cause {
            Cause::Warning => "warning",
            Cause::Limit => "limit",
            _ => "error",
        };
        let mut text = files.render(&fault, false);
        if !fault.printed.is_empty() {
            let start = &fault.printed[..fault.printed.floor_char_boundary(running::MOST_DEBUGGED)];
            text = format!("{}\nnote: the unfinished case had printed:\n{start}", text.trim_end());
        }
        json!({ "kind": kind, "text": text })
    };
    faults.iter().map(problem).collect()
}
