//! Undoes what a web page or a word processor did to a scenario, where only one thing can have
//! been typed.
//!
//! In code, a curly quote or a dash has no meaning but the plain one's. In a comment, or between
//! straight quotes, it is the author's own and stays. Between curly quotes the page has been at the
//! text too, and there a long dash may have been `-` or `--`, so it is refused.

use super::quotes::{Kind, Piece, pieces};
use crate::diagnostic::{Diagnostic, Fallible, Fault, Mistake, Span};
use crate::encoding::{
    CTRL_Z, JOINER, is_fancy_space, is_invisible, is_long_dash, typed_form, with_line_feeds,
};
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
        let mut typist = Typist { original: &original, at: 0, typed: Self::default() };
        pieces(&original).try_for_each(|piece| typist.retype(&piece))?;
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

struct Typist<'t> {
    original: &'t str,
    at: usize,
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

    fn retype(&mut self, piece: &Piece) -> Fallible<()> {
        let length = piece.text.chars().count();
        let is_one_character = length == 3 + usize::from(piece.text.chars().nth(1) == Some('\\'));
        for (index, next) in piece.text.chars().enumerate() {
            match piece.kind {
                Kind::Comment => self.copy(),
                Kind::InText { is_curled: true } if index == 0 && is_long_dash(next) => {
                    return Err(self.ambiguous_dash(next));
                }
                Kind::InText { is_curled } if is_curled || index == 0 && is_fancy_space(next) => {
                    self.straighten()
                }
                Kind::InText { .. } => self.copy(),
                Kind::RawText { is_closed } if index < 3 || is_closed && index + 3 >= length => {
                    self.straighten()
                }
                // A sample's cells are the input reader's to repair. Its indent is not.
                Kind::RawText { .. } if is_fancy_space(next) => self.replace(" "),
                Kind::RawText { .. } => self.copy(),
                Kind::Character if is_one_character && next != '…' => self.straighten(),
                _ => self.code(next),
            }
        }
        Ok(())
    }

    fn code(&mut self, next: char) {
        match next {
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

    fn ambiguous_dash(&self, dash: char) -> Fault {
        Diagnostic::mistake(Mistake::Syntax, format!("this `{dash}` has no single meaning"))
            .label(self.next_span(), "in pasted text, it may have been `-` or `--`")
            .help("type it again, or put the text in straight quotes to keep the dash")
    }
}
