//! What must hold for any bytes at all. The targets in `fuzz/` call these, and each panics on a find.

mod engines;
mod input;
mod scenario;
#[cfg(test)]
mod tests;

pub use engines::engines_agree;
pub use input::Format;
pub use scenario::scenario_is_handled;

use crate::cli::report::Files;
use crate::diagnostic::Diagnostic;
use crate::scenario::Scenario;

/// The text of each built-in scenario.
pub fn built_ins() -> impl Iterator<Item = &'static str> {
    crate::scenario::BUILT_INS.iter().map(|(_, text)| *text)
}

/// Whether the checker accepts the text.
pub fn is_sound(text: &str) -> bool {
    Scenario::parse(text, &[]).is_ok()
}

fn assert_presentable(fault: &Diagnostic, scenario: &str) {
    for (span, _) in &fault.labels {
        assert!(
            span.file.text(scenario).get(span.start..span.end).is_some(),
            "a span is amiss: {fault:?}"
        );
    }
    for (quote, _) in &fault.quotes {
        assert!(quote.line.get(quote.bytes.clone()).is_some(), "a quote is amiss: {fault:?}");
    }
    let files = Files { scenario_name: "scenario", scenario_text: scenario, input_name: "input" };
    let shown = files.render(fault, false);
    let has_place = !fault.labels.is_empty() || !fault.quotes.is_empty();
    assert!(!has_place || shown.contains('╭'), "the place is not shown: {fault:?}");
}
