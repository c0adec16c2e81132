//! Shows how the jury's solutions fared.

use itertools::Itertools;

use super::tests::Test;
use crate::cli::Status;
use crate::cli::judge::jury::{Jury, MARGIN, Mark};
use crate::cli::output::say;

fn label(test: &Test) -> String {
    test.path().trim_start_matches("data/").to_owned()
}

/// A row for each test and a numbered column for each solution, and then the solutions' names.
pub fn table(jury: &Jury, tests: &[Test]) -> String {
    let width = tests.iter().map(|test| label(test).chars().count()).max().unwrap_or(0);
    let row = |first: &str, cells: Vec<String>| {
        let cells = cells.iter().map(|cell| format!("{cell:>5}")).join("");
        format!("{first:width$}{cells}\n")
    };
    let mut text = row("test", (1..=jury.solutions.len()).map(|own| own.to_string()).collect());
    for test in tests {
        let marks = test.trials.iter().map(|trial| match trial.mark {
            Mark::Accepted => ".".to_owned(),
            failure => failure.abbreviation().to_owned(),
        });
        text += &row(&label(test), marks.collect());
    }
    for (index, solution) in jury.solutions.iter().enumerate() {
        let trials = || tests.iter().map(|test| test.trials[index]);
        let failures = trials().filter(|trial| trial.mark != Mark::Accepted).count();
        let slowest = trials().map(|trial| trial.time).max().unwrap_or_default().as_secs_f64();
        let number = index + 1;
        let name = solution.name();
        let count = tests.len();
        text += &format!("{number}: {name} fails {failures} of {count}, slowest {slowest:.2} s\n");
    }
    text
}

/// Names each solution that does not fare as its folder says.
pub fn verdict(jury: &Jury, tests: &[Test]) -> Status {
    let mut status = Status::Success;
    for (index, solution) in jury.solutions.iter().enumerate() {
        let name = solution.name();
        let trials = || tests.iter().map(|test| (label(test), test.trials[index]));
        let surprise = trials()
            .find(|(_, trial)| trial.mark != Mark::Accepted && !solution.is_killed_by(*trial))
            .map(|(test, trial)| format!("gets {} on {test}", trial.mark.abbreviation()));
        let is_killed = trials().any(|(_, trial)| solution.is_killed_by(trial));
        match surprise {
            Some(surprise) if is_killed => say(format_args!("warning: `{name}` also {surprise}")),
            Some(surprise) => {
                let rest =
                    if solution.is_right() { "" } else { ", and never what its folder says" };
                say(format_args!("error: `{name}` {surprise}{rest}"));
                status = Status::AnswerDiffers;
            }
            None if is_killed || solution.is_right() => {}
            None => {
                say(format_args!("error: `{name}` survives: it passes every test"));
                status = Status::AnswerDiffers;
            }
        }
        if is_killed && !trials().any(|(_, trial)| jury.is_fatal(solution, trial)) {
            say(format_args!(
                "warning: `{name}` takes less than {MARGIN} times the limit, and may pass on a faster judge"
            ));
        }
    }
    status
}
