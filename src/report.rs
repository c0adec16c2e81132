//! Renders diagnostics through miette: the one place where errors become text.

use std::fmt::{self, Display};

use itertools::Itertools;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    NamedSource, SourceCode, SourceSpan, SpanContents,
};

use crate::diagnostic::{Cause, Diagnostic, Quote};

/// A longer line is cut down to the part around the place.
const WIDEST_LINE: usize = 120;

/// The names and the text that diagnostics point into.
#[derive(Clone, Copy, Default)]
pub struct Files<'f> {
    pub scenario_name: &'f str,
    pub scenario_text: &'f str,
    pub input_name: &'f str,
}

impl Files<'_> {
    pub fn render(&self, diagnostic: &Diagnostic, in_colour: bool) -> String {
        let (word, colour) =
            if diagnostic.cause == Cause::Warning { ("warning", 33) } else { ("error", 31) };
        let word =
            if in_colour { format!("\x1b[1;{colour}m{word}\x1b[0m") } else { word.to_owned() };
        let mut text = format!("{word}: {}\n", printable(&diagnostic.message));
        text += &Excerpt::new(self.input_name, diagnostic.quotes.clone()).render(in_colour);
        for file in diagnostic.labels.iter().map(|(span, _)| span.file).unique() {
            let labels = diagnostic.labels.iter().filter(|(span, _)| span.file == file);
            let quotes = labels.map(|(span, label)| {
                (quote_of(file.text(self.scenario_text), span.start, span.end), label.clone())
            });
            text +=
                &Excerpt::new(&file.name(self.scenario_name), quotes.collect()).render(in_colour);
        }
        for (site, call) in &diagnostic.calls {
            let place =
                format!("{}:{}", site.file.name(self.scenario_name), site.line(self.scenario_text));
            text += &printable(&format!("  note: in `{call}`, called at {place}\n"));
        }
        if diagnostic.hidden_calls > 0 {
            text += &format!(
                "  note: in {} before that\n",
                crate::diagnostic::counted(diagnostic.hidden_calls, "call")
            );
        }
        for (word, note) in [("note", &diagnostic.during), ("help", &diagnostic.help)] {
            text.extend(note.iter().map(|note| format!("  {word}: {}\n", printable(note))));
        }
        text.trim_end().to_owned()
    }
}

/// The text with a stand-in for each character that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|character| {
            if character.is_control() && !matches!(character, '\n' | '\t') {
                '?'
            } else {
                character
            }
        })
        .collect()
}

/// The first line of a span.
fn quote_of(text: &str, start: usize, end: usize) -> Quote {
    // The end of the file is shown as the end of its last line.
    let start =
        text.floor_char_boundary(if start >= text.len() { text.trim_end().len() } else { start });
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let bytes =
        (start - line_start).min(line.len())..line.floor_char_boundary(end.max(start) - line_start);
    Quote { line_number: text[..start].matches('\n').count() + 1, line: line.into(), bytes }
}

/// Some lines of one file, with empty lines between them so that their numbers are right.
#[derive(Debug)]
struct Excerpt {
    source: NamedSource<String>,
    labels: Vec<LabeledSpan>,
}

impl Excerpt {
    fn new(name: &str, mut quotes: Vec<(Quote, String)>) -> Self {
        tiny_sort::stable::sort_by_key(&mut quotes, |(quote, _)| {
            (quote.line_number, quote.bytes.start)
        });
        quotes.dedup_by(|later, earlier| later.0 == earlier.0);
        let mut text = String::new();
        let mut labels = Vec::new();
        let mut line_number = 1;
        for on_line in quotes.chunk_by(|a, b| a.0.line_number == b.0.line_number) {
            let Quote { line, bytes, line_number: own } = &on_line[0].0;
            text.extend(std::iter::repeat_n('\n', own - line_number));
            line_number = *own;
            let from = if line.len() > WIDEST_LINE {
                line.floor_char_boundary(bytes.start.saturating_sub(WIDEST_LINE / 2))
            } else {
                0
            };
            let to = line.floor_char_boundary(from + WIDEST_LINE);
            text += if from > 0 { "…" } else { "" };
            for (quote, label) in on_line.iter().filter(|(quote, _)| quote.bytes.start <= to) {
                let length = quote.bytes.end.min(to).saturating_sub(quote.bytes.start);
                labels.push(LabeledSpan::new(
                    Some(label.clone()).filter(|label| !label.is_empty()),
                    text.len() + quote.bytes.start - from,
                    length,
                ));
            }
            // Byte for byte, so that the labels stay in place.
            text.extend(line[from..to].chars().flat_map(|c| {
                if c.is_control() && c != '\t' { vec!['?'; c.len_utf8()] } else { vec![c] }
            }));
            text += if to < line.len() { "… " } else { " " };
        }
        Self { source: NamedSource::new(name, text), labels }
    }

    fn render(&self, in_colour: bool) -> String {
        let theme =
            if in_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let mut text = String::new();
        _ = GraphicalReportHandler::new_themed(theme)
            .with_context_lines(0)
            .render_report(&mut text, self);
        // The first lines are for a message, which the caller has written.
        text.lines()
            .skip_while(|line| !line.contains('╭'))
            .flat_map(|line| [line.trim_end(), "\n"])
            .collect()
    }
}

impl Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

/// Without lines of context, miette would show only the span itself and not its whole line.
impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = self.source.inner();
        let before = text.get(..span.offset()).ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let last = &text[(span.offset() + span.len()).min(text.len())..];
        let end = text.len() - last.len() + last.find('\n').unwrap_or(last.len());
        Ok(Box::new(MietteSpanContents::new_named(
            self.source.name().to_owned(),
            &text.as_bytes()[start..end],
            (start..end).into(),
            before.matches('\n').count(),
            before[start..].chars().count(),
            text[start..end].lines().count(),
        )))
    }
}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
