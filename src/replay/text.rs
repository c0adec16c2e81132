//! Makes text from a scenario or an input short and harmless, and finds its lines.

use unicode_width::UnicodeWidthChar;

use crate::diagnostic::Span;

/// A name is repeated in every frame.
pub const LONGEST_NAME: usize = 60;
const LONGEST_LINE: usize = 160;

/// The text with a stand-in for each character that a terminal obeys or XML forbids.
pub fn harmless(text: &str) -> String {
    let stand_in = |character: char| match character {
        '\t' => ' ',
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => '?',
        _ if character.is_control() => '?',
        _ => character,
    };
    text.chars().map(stand_in).collect()
}

/// The character, or a stand-in if it cannot be drawn by itself.
pub fn visible(character: char) -> char {
    if character.width().is_some_and(|width| width > 0) { character } else { '?' }
}

/// A cell's character, such that it neither joins its neighbour nor vanishes.
pub fn alone(character: char) -> String {
    let text = harmless(character.encode_utf8(&mut [0; 4]));
    if text != "?" && character.width() == Some(0) { format!("◌{text}") } else { text }
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", text[..cut].trim_end()),
        None => text.to_owned(),
    }
}

/// Harmless and short, with a slash where a line ended.
pub fn one_line(text: &str) -> String {
    let text = shortened(text.trim_end(), LONGEST_LINE);
    harmless(&text.lines().collect::<Vec<_>>().join(" / "))
}

/// The text as the content of an HTML or XML element.
pub fn marked_up(text: &str) -> String {
    harmless(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// JSON on one line, with escapes for all that could end a `<script>` or steer a terminal.
pub fn inert_json(value: &serde_json::Value) -> String {
    let mut json = String::new();
    for character in value.to_string().chars() {
        if character == '<' || character.is_control() {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    json
}

/// Breaks text at blanks into lines of at most `width` characters.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            // A word that long is seldom prose, and capitals are wider than most letters.
            _ => lines.push(shortened(word, width * 3 / 4)),
        }
    }
    lines
}

/// A scenario's text.
pub struct Listing {
    text: String,
    line_starts: Vec<usize>,
}

impl Listing {
    pub fn new(text: &str) -> Self {
        let later = text.match_indices('\n').map(|(newline, _)| newline + 1);
        Self { text: text.to_owned(), line_starts: [0].into_iter().chain(later).collect() }
    }

    /// From 1. Code in another file is shown at the first line.
    pub fn line_of(&self, span: Span) -> usize {
        if !span.is_in_scenario() {
            return 1;
        }
        self.line_starts.partition_point(|start| *start <= span.start)
    }

    pub fn slice(&self, span: Span) -> &str {
        let text = span.file.text(&self.text);
        text.get(span.start..span.end.min(text.len())).unwrap_or_default()
    }

    /// The span's first line.
    pub fn code(&self, span: Span) -> String {
        let line = self.slice(span).lines().next().unwrap_or_default();
        harmless(&shortened(line.trim_end_matches([' ', '{']), 60))
    }

    /// The lines before the first sample that follows the line `last_used`.
    pub fn rules(&self, last_used: usize) -> Vec<String> {
        let lines = (1..).zip(self.text.lines());
        let mut lines: Vec<String> = lines
            .take_while(|(number, line)| *number <= last_used || !line.starts_with("sample "))
            .map(|(_, line)| harmless(&shortened(line.trim_end(), LONGEST_LINE)))
            .collect();
        while lines.pop_if(|line| line.is_empty()).is_some() {}
        lines
    }
}
