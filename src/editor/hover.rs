//! What a word is: its type, and its definition or its help.

use itertools::Itertools;

use super::analysis::{Analysis, Word};
use super::definitions::Definition;
use crate::diagnostic::one_of;
use crate::library;
use crate::words;

/// In Markdown.
pub fn describe(analysis: &Analysis, word: Word) -> Option<String> {
    let types: Vec<String> =
        analysis.types_of(word).into_iter().map(ToString::to_string).unique().collect();
    let is_call = analysis.text[word.span.end..].starts_with('(');
    let typed = (!types.is_empty()).then(|| {
        format!("`{}` {} {}.", word.text, if is_call { "gives" } else { "is" }, one_of(&types))
    });
    let help = match analysis.definition_of(word) {
        Some(definition) => Some(source_of(analysis.text, definition)),
        // `grid.rows` is a call too, but `robot.was` is not.
        None if is_call => function_help(word.text).or_else(|| word_help(word.text)),
        None => word_help(word.text).or_else(|| function_help(word.text)),
    };
    (typed.is_some() || help.is_some()).then(|| typed.into_iter().chain(help).join("\n\n"))
}

fn word_help(word: &str) -> Option<String> {
    words::find(word).map(|(_, help)| help.to_owned())
}

pub fn function_help(name: &str) -> Option<String> {
    let rows = library::overloads(name);
    let row = |row: &&library::Function| format!("`{}`: {}", row.signature, row.help);
    (!rows.is_empty()).then(|| rows.iter().map(row).join("\n\n"))
}

/// The line that defines it, with the comment just above.
fn source_of(text: &str, definition: &Definition) -> String {
    let start = text[..definition.span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let above = text[..start].lines().rev().map(str::trim).take_while(|line| line.starts_with('#'));
    let mut lines: Vec<&str> = above.collect();
    lines.reverse();
    lines.extend(text[start..].lines().next().map(str::trim));
    format!("```gridrule\n{}\n```", lines.join("\n"))
}
