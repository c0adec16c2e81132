//! A scenario's mistakes and warnings, as the protocol has them.

use itertools::Itertools;
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};

use super::positions::Lines;
use crate::diagnostic::{Cause, Fault, Span};
use crate::scenario;

pub fn diagnose(uri: &Uri, text: &str) -> Vec<Diagnostic> {
    let lines = Lines::of(text);
    scenario::diagnose(text).iter().map(|fault| convert(fault, uri, &lines)).collect()
}

fn convert(fault: &Fault, uri: &Uri, lines: &Lines) -> Diagnostic {
    let help = fault.help.iter().map(|help| format!("help: {help}"));
    let related =
        fault.labels.iter().filter(|(_, label)| !label.is_empty()).map(|(span, label)| {
            DiagnosticRelatedInformation {
                location: Location::new(uri.clone(), lines.range(*span)),
                message: label.clone(),
            }
        });
    Diagnostic {
        range: lines.range(fault.labels.first().map_or(Span::default(), |(span, _)| *span)),
        severity: Some(match fault.cause {
            Cause::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::ERROR,
        }),
        source: Some("gridrule".to_owned()),
        message: [fault.message.clone()].into_iter().chain(help).join("\n"),
        related_information: Some(related.collect()),
        ..Diagnostic::default()
    }
}
