//! Answers, tests and generates inputs.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::json;

use super::{Failure, Job, Reply, problems};
use crate::diagnostic::Diagnostic;
use crate::engine::{Technique, Watch};
use crate::judge::{Generator, Size};
use crate::report::printable;
use crate::runtime::Thresholds;
use crate::scenario::{Options, Progress, outputs_agree};

/// A page that holds more text than this stops responding.
const MOST_OUTPUT: usize = 1 << 20;
pub const MOST_DEBUGGED: usize = 64 << 10;

/// An input with its right output.
#[derive(Deserialize)]
pub struct Example {
    input: String,
    params: String,
    output: String,
}

/// The answers of the cases before an error are kept.
pub fn run(job: &Job, thresholds: Thresholds, watch: &Watch) -> Reply {
    let mut scenario = job.scenario()?;
    scenario.set_thresholds(thresholds);
    let debugged = Arc::new(Mutex::new(String::new()));
    collect_debugging(watch, job.source.clone(), Arc::clone(&debugged));
    let mut faults: Vec<_> = scenario.repair.iter().chain(&scenario.warnings).cloned().collect();
    let mut output = String::new();
    let mut cases = 0;
    let done = scenario.answer(job.input.as_bytes(), Options::default(), watch, &mut |progress| {
        match progress {
            Progress::Answer(answer) => {
                output += &answer;
                cases += 1;
            }
            Progress::Warning(warning) => faults.push(warning),
        }
        output.len() <= MOST_OUTPUT
    });
    if output.len() > MOST_OUTPUT {
        output.truncate(output.floor_char_boundary(MOST_OUTPUT));
        faults.push(Diagnostic::warning(format!(
            "the output is cut off after {} MiB",
            MOST_OUTPUT >> 20
        )));
    }
    // The case that failed can be watched up to its error.
    cases += usize::from(done.is_err());
    faults.extend(done.err());
    Ok(json!({
        "output": output,
        "cases": cases,
        "debugged": *debugged.lock().unwrap_or_else(PoisonError::into_inner),
        "isCompiled": !watch.has_used(Technique::Interpreter),
        "problems": problems(&faults, &job.source),
    }))
}

/// Adds a line to `lines` for each `debug`, until there are too many.
fn collect_debugging(watch: &Watch, source: String, lines: Arc<Mutex<String>>) {
    watch.set_debugger(Box::new(move |place, text| {
        let mut lines = lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() < MOST_DEBUGGED {
            let text = &text[..text.floor_char_boundary(MOST_DEBUGGED)];
            *lines += &format!("line {}: {}\n", place.line(&source), printable(text));
            if lines.len() >= MOST_DEBUGGED {
                *lines += &format!("cut off after {} KiB\n", MOST_DEBUGGED >> 10);
            }
        }
    }));
}

/// What the scenario makes of each example.
pub fn test(source: &str, examples: &[Example], watch: &Watch) -> Reply {
    let verdict = |Example { input, params, output: expected }: &Example| {
        let job = Job {
            files: Default::default(),
            source: source.to_owned(),
            input: input.clone(),
            params: params.clone(),
        };
        Ok::<_, Failure>(
            match job.scenario()?.output(input.as_bytes(), Options::default(), watch) {
                Ok(output) => {
                    let shown = &output[..output.floor_char_boundary(MOST_OUTPUT)];
                    json!({ "passes": outputs_agree(&output, expected), "output": shown, "problems": [] })
                }
                Err(fault) => {
                    json!({ "passes": false, "output": "", "problems": problems(&[fault], source) })
                }
            },
        )
    };
    examples.iter().map(verdict).collect()
}

/// An input with as few cases as the format allows.
pub fn generate(job: &Job, seed: u64, size: &str, watch: &Watch) -> Reply {
    let scenario = job.scenario()?;
    let size = match size {
        "any" => Size::Any,
        size => size.parse().map_err(Diagnostic::input)?,
    };
    let mut generator = Generator::new(&scenario, watch, seed)?;
    generator.check_request(size, None)?;
    let cases = generator.check_request(size, Some(1)).is_ok().then_some(1);
    Ok(json!(generator.input(size, cases)?))
}
