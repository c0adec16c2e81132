//! What `run --json` and `check --json` print: one object on each line.

use serde_json::{Map, Value, json};

use crate::api::{Answer, Ending, Run};
use crate::diagnostic::{Cause, Diagnostic, Span, line_and_column};

pub fn case(number: usize, answer: &Answer) -> String {
    let mut object = answer.runs.last().map_or_else(Map::new, run);
    if let [earlier @ .., _] = answer.runs.as_slice()
        && !earlier.is_empty()
    {
        object.insert("earlier".to_owned(), earlier.iter().map(run).map(Value::from).collect());
    }
    object.extend(present([("case", json!(number)), ("output", json!(answer.output))]));
    format!("{}\n", Value::from(object))
}

fn run(run: &Run) -> Map<String, Value> {
    let (ending, cycle) = match run.ending {
        Ending::When => ("when", Value::Null),
        Ending::At => ("at", Value::Null),
        Ending::Cycle { start, length } => ("cycle", json!({ "start": start, "length": length })),
        Ending::Stable => ("stable", Value::Null),
        Ending::Stuck => ("stuck", Value::Null),
        Ending::Exhausted => ("exhausted", Value::Null),
        Ending::Endless => ("endless", Value::Null),
    };
    let cost =
        |cost: f64| if cost as i64 as f64 == cost { json!(cost as i64) } else { json!(cost) };
    present([
        ("run", json!(run.name)),
        ("ending", json!(ending)),
        ("stop", json!(run.stop)),
        ("time", json!(run.time)),
        ("cycle", cycle),
        ("cost", json!(run.cost.map(cost))),
        ("route", json!(run.route)),
    ])
}

pub fn diagnostic(file: &str, text: &str, diagnostic: &Diagnostic) -> String {
    let place = |span: &Span, offset| {
        let (line, column) = line_and_column(span.file.text(text), offset);
        json!({ "offset": offset, "line": line, "column": column })
    };
    let span = |(span, label): &(Span, String)| {
        let label = json!(Some(label).filter(|label| !label.is_empty()));
        let file = json!(span.file.source().map(|source| &source.name));
        present([
            ("start", place(span, span.start)),
            ("end", place(span, span.end)),
            ("label", label),
            ("file", file),
        ])
    };
    let object = present([
        ("file", json!(file)),
        ("severity", json!(if diagnostic.cause == Cause::Warning { "warning" } else { "error" })),
        ("message", json!(diagnostic.message)),
        ("help", json!(diagnostic.help)),
        ("spans", diagnostic.labels.iter().map(span).map(Value::from).collect()),
    ]);
    format!("{}\n", Value::from(object))
}

/// An object of the fields that have a value.
fn present<const N: usize>(fields: [(&str, Value); N]) -> Map<String, Value> {
    let fields = fields.into_iter().filter(|(_, value)| !value.is_null());
    fields.map(|(name, value)| (name.to_owned(), value)).collect()
}
