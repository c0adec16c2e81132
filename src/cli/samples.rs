//! Runs a scenario's samples, and shows how an output differs from the expected one.

use itertools::Itertools;
use similar::{ChangeTag, TextDiff};

use super::load::Loaded;
use super::output::say;
use super::report::printable;
use super::{Outcome, Status};
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::Watch;
use crate::scenario::{Options, outputs_agree};
use crate::syntax::ast::Sample;

/// Checks every sample, and gives each one's output to `show`.
pub fn check_all(
    loaded: &Loaded,
    options: Options,
    watch: &Watch,
    mut show: impl FnMut(&str),
) -> Status {
    let statuses = loaded.scenario.samples().zip(1..).map(|((sample, span), number)| {
        let (Ok(status) | Err(status)) =
            check(loaded, sample, span, number, options, watch, &mut show);
        status
    });
    let goes_on = |status: &Status| *status != Status::LimitReached || !watch.is_over();
    statuses.take_while_inclusive(goes_on).max().unwrap_or(Status::Success)
}

fn check(
    loaded: &Loaded,
    sample: &Sample,
    span: Span,
    number: usize,
    options: Options,
    watch: &Watch,
    show: &mut impl FnMut(&str),
) -> Outcome {
    let name = format!("sample {number}");
    let files = loaded.source.files(&name);
    let scenario =
        loaded.scenario.for_sample(sample).map_err(|faults| loaded.source.show_all(&faults))?;
    let output = scenario
        .output(sample.input.as_bytes(), options, watch)
        .map_err(|fault| files.show(&fault))?;
    show(&output);
    let unaided = scenario
        .output_without_estimates(&crate::scenario::settings_of(sample), sample.input.as_bytes());
    if let Some(unaided) = unaided.filter(|unaided| *unaided != output) {
        let fault = Diagnostic::scenario(format!(
            "without its estimate, the scenario gives another output for {name}"
        ));
        files.show(
            &fault
                .at(span)
                .help("the estimate is too high for some state that the search then never expands"),
        );
        say(difference(&unaided, &output));
        return Ok(Status::AnswerDiffers);
    }
    if outputs_agree(&output, &sample.output) {
        return Ok(Status::Success);
    }
    files.show(&Diagnostic::scenario(format!("the output differs from {name}")).at(span));
    say(difference(&sample.output, &output));
    Ok(Status::AnswerDiffers)
}

/// The lines that differ, with a few around them.
pub fn difference(expected: &str, actual: &str) -> String {
    let tidy = |text: &str| {
        text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>()
    };
    let expected = tidy(expected);
    let actual = tidy(actual);
    let diff = TextDiff::from_lines(&expected, &actual);
    let mut lines = Vec::new();
    for change in diff.grouped_ops(2).iter().flatten().flat_map(|op| diff.iter_changes(op)) {
        let (word, index) = match change.tag() {
            ChangeTag::Equal => ("", change.old_index()),
            ChangeTag::Delete => ("expected", change.old_index()),
            ChangeTag::Insert => ("got", change.new_index()),
        };
        lines.push(format!(
            "{word:>10} {:>3} │ {}",
            index.unwrap_or(0) + 1,
            printable(change.value().trim_end())
        ));
    }
    lines.join("\n")
}
