//! The editor's questions about a scenario's text.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::diagnostic::{Cause, Fault, Span};
use crate::editor::{self, Analysis, Suggestion, SuggestionKind};
use crate::scenario::diagnose;
use crate::syntax;
use crate::syntax::ast::{Sample, StatementKind};

/// For each UTF-16 code unit of a text, and for its end, the offset in bytes.
struct Offsets(Vec<usize>);

impl Offsets {
    fn of(text: &str) -> Self {
        let units = text.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, c.len_utf16()));
        Self(units.chain([text.len()]).collect())
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn units(&self, span: Span) -> [usize; 2] {
        [span.start, span.end]
            .map(|byte| self.0.partition_point(|at| *at < byte).min(self.0.len() - 1))
    }
}

/// The mistakes and warnings, and what the page shows of the scenario beside its text.
pub fn check(source: &str) -> Json {
    let offsets = Offsets::of(source);
    let mark = |fault: &Fault| {
        let span = fault.place_in_scenario().unwrap_or_default();
        let help = fault.help.iter().map(|help| format!("help: {help}"));
        json!({
            "span": offsets.units(span),
            "severity": if fault.cause == Cause::Warning { "warning" } else { "error" },
            "message": std::iter::once(fault.message.clone()).chain(help).join("\n"),
        })
    };
    let tree = syntax::parse(source).map(|(tree, _)| tree).unwrap_or_default();
    let mut title = None;
    let mut params = Vec::new();
    let mut samples = Vec::new();
    for statement in &tree {
        match &statement.kind {
            StatementKind::Param(name, value) => {
                params.push(setting(source, &name.text, value.span))
            }
            StatementKind::Title(text) => title = Some(text),
            StatementKind::Sample(sample) => samples.push(example(source, sample)),
            _ => {}
        }
    }
    let opening = source.lines().map_while(|line| line.strip_prefix('#'));
    json!({
        "title": title,
        "about": opening.map(str::trim).join(" "),
        "marks": Json::from_iter(diagnose(source, &syntax::no_files).iter().map(mark)),
        "params": params.join("; "),
        "samples": samples,
    })
}

fn setting(source: &str, name: &str, value: Span) -> String {
    format!("{name} = {}", source.get(value.start..value.end).unwrap_or_default().trim())
}

fn example(source: &str, sample: &Sample) -> Json {
    let mut settings =
        sample.settings.iter().map(|(name, value)| setting(source, &name.text, value.span));
    json!({ "input": sample.input, "params": settings.join("; "), "output": sample.output })
}

pub fn highlight(source: &str) -> Json {
    let offsets = Offsets::of(source);
    let classes = editor::highlight::classes(source).into_iter();
    classes.map(|(span, class)| json!([offsets.units(span), class])).collect()
}

pub fn hover(source: &str, offset: usize) -> Option<Json> {
    let offsets = Offsets::of(source);
    let analysis = Analysis::of(source);
    let word = analysis.word_at(offsets.byte(offset))?;
    Some(json!({ "span": offsets.units(word.span), "help": editor::describe(&analysis, word)? }))
}

pub fn complete(source: &str, offset: usize) -> Option<Json> {
    let offsets = Offsets::of(source);
    let analysis = Analysis::of(source);
    let word = analysis.word_at(offsets.byte(offset))?;
    let suggestion = |Suggestion { label, kind, signature, help }| {
        let kind = match kind {
            SuggestionKind::Variable => "variable",
            SuggestionKind::Constant => "constant",
            SuggestionKind::Keyword => "keyword",
            SuggestionKind::Function => "function",
            SuggestionKind::Field => "property",
        };
        json!({ "label": label, "kind": kind, "signature": signature, "help": help })
    };
    let suggestions: Json =
        editor::complete(&analysis, word)?.into_iter().map(suggestion).collect();
    Some(json!({ "span": offsets.units(word.span), "suggestions": suggestions }))
}
