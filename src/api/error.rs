//! The typed error.

use std::fmt;

use crate::diagnostic::{Cause, Diagnostic, Fault, line_and_column};

/// Why a scenario could not be read, or an input not answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What is to blame.
    pub kind: ErrorKind,
    /// What is wrong, with the case and the tick where there are any.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The line and the column in the scenario. Both count from 1, and columns count characters.
    pub in_scenario: Option<(usize, usize)>,
    /// The line and the column in the input, counted in the same way.
    pub in_input: Option<(usize, usize)>,
    /// The path, the line and the column, if the place is in a file that the scenario uses.
    pub in_used_file: Option<Box<(String, usize, usize)>>,
}

/// What an [`Error`] blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The scenario has a mistake.
    Scenario,
    /// The input does not fit the scenario's format.
    Input,
    /// A rule could not be applied to this case.
    Run,
    /// One of gridrule's limits was reached.
    Limit,
}

impl Error {
    pub(super) fn new(fault: &Diagnostic, scenario: &str) -> Self {
        Self {
            kind: match fault.cause {
                Cause::Scenario | Cause::Warning => ErrorKind::Scenario,
                Cause::Input => ErrorKind::Input,
                Cause::Run => ErrorKind::Run,
                Cause::Limit => ErrorKind::Limit,
            },
            message: match &fault.during {
                Some(during) => format!("{}, {during}", fault.message),
                None => fault.message.clone(),
            },
            help: fault.help.clone(),
            in_scenario: fault.place_in_scenario().map(|at| line_and_column(scenario, at.start)),
            in_used_file: fault.labels.first().and_then(|(at, _)| {
                let source = at.file.source()?;
                let (line, column) = line_and_column(&source.text, at.start);
                Some(Box::new((source.name.clone(), line, column)))
            }),
            in_input: fault.quotes.first().map(|(quote, _)| {
                (quote.line_number, line_and_column(&quote.line, quote.bytes.start).1)
            }),
        }
    }

    /// The first that is more than a warning.
    pub(super) fn first_of(faults: &[Fault], scenario: &str) -> Self {
        let mistake = faults.iter().find(|fault| fault.cause != Cause::Warning);
        Self::new(mistake.expect("a refused scenario has a mistake"), scenario)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)?;
        let used = self
            .in_used_file
            .as_deref()
            .map(|(name, line, column)| (name.as_str(), Some((*line, *column))));
        for (file, place) in
            [("input", self.in_input), ("scenario", self.in_scenario)].into_iter().chain(used)
        {
            if let Some((line, column)) = place {
                write!(out, " ({file} {line}:{column})")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
