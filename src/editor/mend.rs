//! Makes a half-typed scenario parse, by blanking the lines that do not. No byte moves, so every
//! span in the result is true of the original.

use std::ops::Range;

use crate::diagnostic::Mistake;
use crate::syntax::{self, quotes::is_code_at};

/// Each attempt parses the whole text, so a file with more broken lines is given up on.
const ATTEMPTS: usize = 24;

pub fn mend(text: &str) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..ATTEMPTS {
        let Err(fault) = syntax::parse(&text) else { return Some(text) };
        let at = text.floor_char_boundary(fault.labels.first()?.0.start);
        let line = line_around(&text, at);
        let is_unclosed = fault.mistake == Some(Mistake::Unclosed);
        if is_unclosed && text[at..].starts_with("\"\"\"") {
            text.truncate(line.start);
        } else if is_unclosed && text[at..line.end].trim_end() == "{" {
            text += "\n}";
        } else if fault.mistake == Some(Mistake::Unopened) {
            text.replace_range(at..=at, " ");
        } else {
            // A line with nothing left to blank was misled by an earlier one.
            let earlier =
                |line: &Range<usize>| Some(line_around(&text, line.start.checked_sub(1)?));
            // A line that ends in an operator takes in the next, which may be sound.
            let before = text[..line.start].trim_end();
            let is_open = before.ends_with(['=', '+', '-', '*', '/', '%', '<', '>'])
                && is_code_at(&text, before.len() - 1);
            let line = if is_open { line_around(&text, before.len() - 1) } else { line };
            let (line, blanked) = std::iter::successors(Some(line), earlier)
                .map(|line| (line.clone(), blanked(&text[line])))
                .find(|(line, blanked)| blanked.trim() != text[line.clone()].trim())?;
            text.replace_range(line, &blanked);
        }
    }
    None
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// Keeps a `}` that starts the line or else a `{` that ends it, as other lines depend on those.
fn blanked(line: &str) -> String {
    let mut blanked = " ".repeat(line.len());
    let first = line.len() - line.trim_start().len();
    let end = line.trim_end().len();
    match (line[first..].starts_with('}'), line[..end].ends_with('{')) {
        (true, false) => blanked.replace_range(first..=first, "}"),
        (false, true) => blanked.replace_range(end - 1..end, "{"),
        _ => {}
    }
    blanked
}
