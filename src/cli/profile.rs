//! `gridrule run --profile`: samples where the run is, and reports on it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use indicatif::{HumanBytes, HumanCount};
use itertools::Itertools;
use serde_json::{Value, json};

use super::report::printable;
use crate::diagnostic::{counted, line_and_column};
use crate::engine::profile::{Profile, RunProfile, StatePart};

const INTERVAL: Duration = Duration::from_micros(250);
const WIDEST_CODE: usize = 70;

/// How often each offset was seen being done. `None` is for the time outside the rules.
type Samples = BTreeMap<Option<usize>, u64>;

/// Does the work, and gives the report too.
pub fn profiled<'p, T>(
    profile: &'p Profile,
    text: &'p str,
    work: impl FnOnce() -> T,
) -> (T, Report<'p>) {
    let is_done = AtomicBool::new(false);
    let sample = || {
        let mut samples = Samples::new();
        while samples.is_empty() || !is_done.load(Relaxed) {
            *samples.entry(profile.place()).or_default() += 1;
            thread::sleep(INTERVAL);
        }
        samples
    };
    thread::scope(|scope| {
        let sampler = thread::Builder::new().spawn_scoped(scope, sample);
        let result = work();
        is_done.store(true, Relaxed);
        let samples = sampler.ok().and_then(|sampler| sampler.join().ok()).unwrap_or_default();
        (result, Report::new(profile, text, &samples))
    })
}

#[derive(Default)]
struct Line {
    share: f64,
    /// Of the statement on the line that was done most often.
    executions: u64,
}

pub struct Report<'p> {
    profile: &'p Profile,
    text: &'p str,
    lines: BTreeMap<usize, Line>,
    /// The share of reading the input, and of compiling what no run asked for.
    outside: f64,
}

impl<'p> Report<'p> {
    fn new(profile: &'p Profile, text: &'p str, samples: &Samples) -> Self {
        let share = |count: u64| count as f64 / samples.values().sum::<u64>() as f64;
        let mut lines = BTreeMap::<usize, Line>::new();
        for (offset, count) in samples.iter().filter_map(|(place, count)| Some(((*place)?, *count)))
        {
            lines.entry(line_and_column(text, offset).0).or_default().share += share(count);
        }
        for (offset, count) in profile.counts() {
            let line = lines.entry(line_and_column(text, offset).0).or_default();
            line.executions = line.executions.max(count);
        }
        Self {
            profile,
            text,
            lines,
            outside: samples.get(&None).map_or(0.0, |count| share(*count)),
        }
    }

    pub fn as_text(&self) -> String {
        let mut rows = vec![format!("{:>6} {:>15} {:>5}", "time", "executions", "line")];
        for (number, code) in (1..).zip(self.text.lines()) {
            let Some(line) = self.lines.get(&number) else { continue };
            let executions = if line.executions > 0 {
                HumanCount(line.executions).to_string()
            } else {
                String::new()
            };
            let code: String = code.trim().chars().take(WIDEST_CODE).collect();
            rows.push(format!("{:5.1}% {executions:>15} {number:5}  {code}", 100.0 * line.share));
        }
        rows.push(format!("{:5.1}% {:21}  reading and compiling", 100.0 * self.outside, ""));
        for (place, run) in self.profile.runs().iter() {
            let work = if run.states > 0 {
                counted(run.states, "state")
            } else {
                counted(run.ticks, "tick")
            };
            rows.push(format!(
                "\n{}, line {}: {}, {work}",
                run.name,
                place.line(self.text),
                counted(run.calls, "call")
            ));
            if !run.parts.is_empty() {
                let states = counted(run.most_states, "state");
                let bytes = HumanBytes(bytes_of(run));
                rows.push(format!(
                    "  the largest call has {states}, which are {bytes} when packed"
                ));
            }
            let parts =
                run.parts.iter().sorted_by_key(|part| std::cmp::Reverse((part.kept, part.bits)));
            rows.extend(parts.map(|part| format!("  {}", in_words(part))));
        }
        printable(&rows.join("\n"))
    }

    pub fn as_json(&self) -> Value {
        let lines = self.lines.iter().map(|(number, line)| json!({ "line": number, "share": line.share, "executions": line.executions }));
        let part = |part: &StatePart| {
            let (values, bytes) = part.kept.unwrap_or_default();
            json!({ "name": part.name, "bits": part.bits, "values": values, "bytes": bytes })
        };
        let runs = self.profile.runs();
        let runs = runs.iter().map(|(place, run)| {
            json!({
                "line": place.line(self.text),
                "calls": run.calls,
                "ticks": run.ticks,
                "states": run.states,
                "bytes": bytes_of(run),
                "state": run.parts.iter().map(part).collect_vec(),
            })
        });
        json!({ "profile": { "lines": lines.collect_vec(), "outside": self.outside, "runs": runs.collect_vec() } })
    }
}

/// Of the states of the largest call, with the collections that they name.
fn bytes_of(run: &RunProfile) -> u64 {
    let kept: usize = run.parts.iter().filter_map(|part| Some(part.kept?.1)).sum();
    run.most_states * run.state_bytes as u64 + kept as u64
}

fn in_words(StatePart { name, bits, kept }: &StatePart) -> String {
    match kept {
        Some((values, bytes)) => format!(
            "`{name}` is a collection: {} are kept, in {}",
            counted(*values, "different value"),
            HumanBytes(*bytes as u64)
        ),
        None => format!("`{name}` takes {} of each state", counted(*bits, "bit")),
    }
}
