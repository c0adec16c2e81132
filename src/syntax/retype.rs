//! Undoes what a web page or a word processor did to a scenario, where only one thing can have
//! been typed.
//!
//! In code, a curly quote or a dash has no meaning but the plain one's. In a comment, or between
//! straight quotes, it is the author's own and stays. Between curly quotes the page has been at the
//! text too, and there a long dash may have been `-` or `--`, so it is refused.

use crate::diagnostic::{Diagnostic, Fallible, Fault, Span};
use crate::encoding::{CTRL_Z, JOINER, is_fancy_space, is_invisible, is_long_dash, typed_form};
use crate::source::File;

/// A scenario as it was typed.
#[derive(Default)]
pub struct Retyped {
    pub text: String,
    /// For a repair that the author should hear of.
    pub warning: Option<Fault>,
    pub file: File,
    /// After each replacement, the offset in this text and that in the original.
    shifts: Vec<(usize, usize)>,
}

impl Retyped {
    pub fn of(original: &str) -> Fallible<Self> {
        let original = with_line_feeds(original.trim_end_matches(char::from(CTRL_Z)));
        let mut typist =
            Typist { original: &original, at: 0, open: Vec::new(), typed: Self::default() };
        while let Some(next) = typist.rest().chars().next() {
            match typist.open.last() {
                _ if next == '\n' => {
                    typist.open.clear();
                    typist.copy();
                }
                Some(Open::Text { is_curled }) => typist.text(next, *is_curled)?,
                _ => typist.code(next),
            }
        }
        Ok(typist.typed)
    }

    /// Where a span of this text stands in the original.
    pub fn original(&self, span: Span) -> Span {
        let offset = |offset: usize| {
            let passed = &self.shifts[..self.shifts.partition_point(|(own, _)| *own <= offset)];
            passed.last().map_or(offset, |(own, original)| original + (offset - own))
        };
        Span { file: self.file, start: offset(span.start), end: offset(span.end) }
    }

    pub fn relocate(&self, mut fault: Fault) -> Fault {
        fault.labels.iter_mut().for_each(|(span, _)| *span = self.original(*span));
        fault
    }
}

/// Where carriage returns alone end the lines, a comment would swallow the whole file.
fn with_line_feeds(text: &str) -> String {
    let mend = |line: &str| {
        let body = line.trim_end_matches(['\r', '\n']);
        body.replace('\r', "\n") + &line[body.len()..]
    };
    text.split_inclusive('\n').map(mend).collect()
}

fn is_quote(character: char, plain: &str) -> bool {
    plain.starts_with(character) || typed_form(character) == Some(plain)
}

enum Open {
    Text {
        is_curled: bool,
    },
    /// An insertion, or a brace inside one.
    Brace,
}

struct Typist<'t> {
    original: &'t str,
    at: usize,
    open: Vec<Open>,
    typed: Retyped,
}

impl<'t> Typist<'t> {
    fn rest(&self) -> &'t str {
        &self.original[self.at..]
    }

    fn next_span(&self) -> Span {
        Span::new(self.at, self.original.ceil_char_boundary(self.at + 1))
    }

    fn copy(&mut self) {
        let end = self.next_span().end;
        self.typed.text += &self.original[self.at..end];
        self.at = end;
    }

    fn replace(&mut self, plain: &str) {
        self.at = self.next_span().end;
        self.typed.text += plain;
        self.typed.shifts.push((self.typed.text.len(), self.at));
    }

    /// Takes the next character, and makes it plain if it is not.
    fn straighten(&mut self) {
        let Some(next) = self.rest().chars().next() else { return };
        let plain = typed_form(next).or(is_long_dash(next).then_some("-"));
        let Some(plain) = plain.or(is_fancy_space(next).then_some(" ")) else { return self.copy() };
        let span = self.next_span();
        self.typed.warning.get_or_insert_with(|| {
            Diagnostic::warning("typographic quotes, dashes and spaces are read as plain ones")
                .label(span, format!("this, for one, as `{plain}`"))
                .help("`gridrule fmt` mends the file")
        });
        self.replace(plain);
    }

    fn code(&mut self, next: char) {
        match next {
            '#' => {
                let comment = self.rest().split('\n').next().unwrap_or_default();
                self.typed.text += comment;
                self.at += comment.len();
            }
            '{' | '}' if !self.open.is_empty() => {
                if next == '{' {
                    self.open.push(Open::Brace)
                } else {
                    _ = self.open.pop()
                }
                self.copy();
            }
            _ if self.is_at_triple_quote() => self.raw_text(),
            _ if is_quote(next, "\"") => {
                self.open.push(Open::Text { is_curled: next != '"' });
                self.straighten();
            }
            _ if is_quote(next, "'") => self.character(),
            // Between emoji a joiner is part of the picture.
            JOINER if self.rest().chars().nth(1).is_some_and(|after| !after.is_ascii()) => {
                self.copy()
            }
            _ if is_invisible(next) => self.replace(""),
            // `...` is not code, and the scanner passes over any space.
            _ if next == '…' || next.is_whitespace() => self.copy(),
            _ => self.straighten(),
        }
    }

    fn character(&mut self) {
        let length = if self.rest().chars().nth(1) == Some('\\') { 4 } else { 3 };
        let literal: Vec<char> = self.rest().chars().take(length).collect();
        let is_closed = literal.get(length - 1).is_some_and(|last| is_quote(*last, "'"));
        let taken = if is_closed && !literal.contains(&'…') { length } else { 1 };
        (0..taken).for_each(|_| self.straighten());
    }

    fn text(&mut self, next: char, is_curled: bool) -> Fallible<()> {
        match next {
            '\\' => {
                self.copy();
                if is_curled { self.straighten() } else { self.copy() }
            }
            '{' => {
                self.open.push(Open::Brace);
                self.copy();
            }
            _ if next == '"' || is_curled && is_quote(next, "\"") => {
                self.open.pop();
                self.straighten();
            }
            _ if is_curled && is_long_dash(next) => {
                let help = "type it again, or put the text in straight quotes to keep the dash";
                return Err(Diagnostic::scenario(format!("this `{next}` has no single meaning"))
                    .label(self.next_span(), "in pasted text, it may have been `-` or `--`")
                    .help(help));
            }
            _ if is_curled || is_fancy_space(next) => self.straighten(),
            _ => self.copy(),
        }
        Ok(())
    }

    fn is_at_triple_quote(&self) -> bool {
        self.rest().chars().take(3).filter(|quote| is_quote(*quote, "\"")).count() == 3
    }

    /// A sample's cells are the input reader's to repair. Its indent is not, so that is mended.
    fn raw_text(&mut self) {
        (0..3).for_each(|_| self.straighten());
        while let Some(next) = self.rest().chars().next().filter(|_| !self.is_at_triple_quote()) {
            if is_fancy_space(next) { self.replace(" ") } else { self.copy() }
        }
        (0..3).for_each(|_| self.straighten());
    }
}
