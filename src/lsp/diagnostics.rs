//! A scenario's mistakes and warnings, as the protocol has them.

use std::path::PathBuf;

use itertools::Itertools;
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};

use super::ReadUsed;
use super::positions::Lines;
use crate::diagnostic::{Cause, Fallible, Fault};
use crate::scenario;

pub fn diagnose(uri: &Uri, text: &str, read: ReadUsed) -> Vec<Diagnostic> {
    let lines = Lines::of(text);
    faults(uri, text, read).iter().map(|fault| convert(fault, uri, &lines)).collect()
}

pub fn faults(uri: &Uri, text: &str, read: ReadUsed) -> Vec<Fault> {
    scenario::diagnose(text, &used_by(uri, read))
}

/// The reader for the files that the scenario at this address uses.
pub fn used_by(uri: &Uri, read: ReadUsed) -> impl Fn(&str) -> Fallible<String> {
    let path = uri.path().as_estr().decode().into_string_lossy();
    // On Windows the path of a `file:` address has a slash before its drive.
    let path = PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    move |name| read(&path, name)
}

fn convert(fault: &Fault, uri: &Uri, lines: &Lines) -> Diagnostic {
    let help = fault.help.iter().map(|help| format!("help: {help}"));
    let elsewhere = fault
        .labels
        .first()
        .and_then(|(span, _)| Some(format!("in {}:{}", span.file.source()?.name, span.line(""))));
    let related =
        fault.labels.iter().filter(|(span, label)| span.is_in_scenario() && !label.is_empty()).map(
            |(span, label)| DiagnosticRelatedInformation {
                location: Location::new(uri.clone(), lines.range(*span)),
                message: label.clone(),
            },
        );
    Diagnostic {
        range: lines.range(fault.place_in_scenario().unwrap_or_default()),
        severity: Some(match fault.cause {
            Cause::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::ERROR,
        }),
        source: Some("gridrule".to_owned()),
        message: [fault.message.clone()].into_iter().chain(elsewhere).chain(help).join("\n"),
        related_information: Some(related.collect()),
        ..Diagnostic::default()
    }
}
