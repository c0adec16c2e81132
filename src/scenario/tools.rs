//! What editors and scripts ask of a scenario beside its answers.

use std::sync::Arc;

use super::Scenario;
use crate::check::{self, Extras, Setting};
use crate::diagnostic::Fault;
use crate::limits;

impl Scenario {
    /// The path and the text of each file that it uses.
    pub fn used_files(&self) -> Vec<(&'static str, &'static str)> {
        self.files
            .iter()
            .filter_map(|file| file.source())
            .map(|source| (source.name.as_str(), source.text.as_str()))
            .collect()
    }

    /// The scenario, whose own text this is, as one text that uses no file.
    #[cfg(feature = "cli")]
    pub fn whole_text(&self, own: &str) -> String {
        let without_uses = |file: crate::source::File| {
            let mut text = file.text(own).to_owned();
            let uses = self.tree.iter().filter(|statement| {
                statement.span.file == file
                    && matches!(statement.kind, crate::syntax::ast::StatementKind::Use(_))
            });
            uses.rev().for_each(|statement| {
                text.replace_range(statement.span.start..statement.span.end, "")
            });
            text
        };
        self.files.iter().fold(without_uses(crate::source::File::SCENARIO), |whole, file| {
            format!("{whole}\n{}", without_uses(*file))
        })
    }

    /// The same scenario, whose runs tell the `Watch` how they ended. On one thread, the reports
    /// that are there when a case is answered are that case's.
    pub fn reporting(&self, settings: &[Setting]) -> Result<Self, Vec<Fault>> {
        self.with_extras(settings, Extras { reports: true, ..Extras::default() })
    }

    /// What the scenario prints without its estimates, if it has any and then needs only a few states.
    #[cfg(feature = "cli")]
    pub fn output_without_estimates(&self, settings: &[Setting], input: &[u8]) -> Option<String> {
        use crate::engine::{Engine, Halt, Watch};
        const MOST_STATES: u64 = 20_000;
        self.program.runs.iter().find(|run| run.has_estimate())?;
        let plain = self
            .with_extras(settings, Extras { ignores_estimates: true, ..Extras::default() })
            .ok()?;
        let watch = Watch::default()
            .polled(Box::new(|watch| (watch.states() > MOST_STATES).then_some(Halt::TimedOut)));
        plain
            .output(
                input,
                super::Options { engine: Engine::Interpreter, ..Default::default() },
                &watch,
            )
            .ok()
    }

    fn with_extras(&self, settings: &[Setting], extras: Extras) -> Result<Self, Vec<Fault>> {
        let (checked, _) = limits::with_stack(|| check::check_with(&self.tree, settings, extras));
        let (program, warnings) = checked?;
        Ok(Self::of(program, warnings, Arc::clone(&self.tree)))
    }
}

/// Every mistake and warning, with those that only a sample's settings bring out.
#[cfg(feature = "unstable-tools")]
pub fn diagnose(text: &str, reader: crate::syntax::Reader) -> Vec<Fault> {
    let scenario = match Scenario::parse_using(text, &[], reader) {
        Ok(scenario) => scenario,
        Err(faults) => return faults,
    };
    let mut faults: Vec<Fault> =
        scenario.repair.iter().chain(&scenario.warnings).cloned().collect();
    for (sample, span) in scenario.samples().filter(|(sample, _)| !sample.settings.is_empty()) {
        for fault in scenario.for_sample(sample).err().unwrap_or_default() {
            let fault = if fault.labels.is_empty() { fault.at(span) } else { fault };
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
    }
    faults
}
