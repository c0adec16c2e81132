//! A place in one line, from which literal text and fields are read.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Arc;

use super::exact::{expect_plain_number, expect_text};
use super::source::Line;
use crate::diagnostic::{Diagnostic, Fallible, Fault, Quote};
use crate::encoding::is_variation_selector;
use crate::ir::{Field, LinePart, Token};
use crate::value::{Value, ascii};

pub struct Cursor {
    pub number: usize,
    pub text: Arc<str>,
    pub at: usize,
    /// In exact reading: how far the line has been proofread, and the text that must come next.
    proofread: usize,
    pub due: String,
}

impl Cursor {
    pub fn new(line: &Line) -> Self {
        Self {
            number: line.number,
            text: Arc::from(line.text.as_str()),
            at: 0,
            proofread: 0,
            due: String::new(),
        }
    }

    pub fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Whether there were any.
    pub fn skip_blanks(&mut self) -> bool {
        let blanks = self.rest().len() - self.rest().trim_ascii_start().len();
        self.at += blanks;
        blanks > 0
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().trim_ascii_start().is_empty()
    }

    pub fn quote(&self, bytes: Range<usize>) -> Quote {
        Quote { line_number: self.number, line: Arc::clone(&self.text), bytes }
    }

    /// An error at the next word.
    pub fn expected(&self, what: &str) -> Fault {
        let start = self.text.len() - self.rest().trim_ascii_start().len();
        let word = self.text[start..].split_ascii_whitespace().next().unwrap_or_default();
        let found = if word.is_empty() {
            "the line ends".to_owned()
        } else {
            format!("found {}", Value::text(word).quoted())
        };
        Diagnostic::input(format!("expected {what}, but {found}"))
            .quote(self.quote(start..start + word.len()), "")
    }

    /// Holds the token at these bytes, and what stands before it, to their exact form.
    pub fn proofread_token(&mut self, token: Token, bytes: Range<usize>) -> Fallible<()> {
        let before = &self.text[self.proofread..bytes.start];
        expect_text(before, &self.due, self.proofread, |bytes| self.quote(bytes))?;
        self.due.clear();
        self.proofread = bytes.end;
        expect_plain_number(&self.text[bytes.clone()], token, || self.quote(bytes))
    }

    pub fn proofread_end(&self) -> Fallible<()> {
        let rest = &self.text[self.proofread..];
        expect_text(rest, self.due.trim_end(), self.proofread, |bytes| self.quote(bytes))
    }

    /// Blanks may be added anywhere. One in the pattern is needed only between two fields.
    pub fn literal(&mut self, literal: &str) -> Fallible<()> {
        if literal == " " && self.skip_blanks() {
            return Ok(());
        }
        if literal.trim().is_empty() && !self.skip_blanks() && !self.is_at_end() && self.at > 0 {
            return Err(self.expected("a space"));
        }
        for word in literal.split_whitespace() {
            self.skip_blanks();
            if !self.rest().starts_with(word) {
                return Err(self.expected(&format!("`{word}`")));
            }
            self.at += word.len();
        }
        Ok(())
    }

    /// Reads one token, which ends at a blank or where `until` begins.
    pub fn token(
        &mut self,
        token: Token,
        until: Option<&str>,
        name: impl Display,
    ) -> Fallible<(Value, Range<usize>)> {
        if token != Token::Raw {
            self.skip_blanks();
        }
        let mut after = self.rest().as_bytes();
        if token == Token::Int
            && let Some(number) = super::pattern::integer(&mut after)
            && matches!(after, [] | [b' ', ..])
        {
            let end = self.text.len() - after.len();
            return Ok((Value::Int(number), std::mem::replace(&mut self.at, end)..end));
        }
        let rest = self.rest();
        let sign = rest.chars().next().filter(|c| "+-−".contains(*c)).map_or(0, char::len_utf8);
        let span_of = |is_part: fn(char) -> bool| {
            sign + rest[sign..].find(|c| !is_part(c)).unwrap_or(rest.len() - sign)
        };
        let length = match token {
            Token::Int => span_of(|c| c.is_ascii_digit()),
            Token::Real => span_of(|c| c.is_ascii_digit() || ".eE+-".contains(c)),
            Token::Char => {
                let mut later = rest.char_indices().skip(1);
                later.find(|(_, c)| !is_variation_selector(*c)).map_or(rest.len(), |(at, _)| at)
            }
            Token::Word => {
                let ends_word = |(at, c): &(usize, char)| {
                    c.is_ascii_whitespace()
                        || until.is_some_and(|next| rest[*at..].starts_with(next))
                };
                rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at)
            }
            Token::Text => {
                let end = until.and_then(|next| rest.find(next)).unwrap_or(rest.len());
                rest[..end].trim_ascii_end().len()
            }
            Token::Raw => until.and_then(|next| rest.find(next)).unwrap_or(rest.len()),
        };
        let (word, after) = rest.split_at(length);
        let number = || {
            if sign > 1 {
                format!("-{}", &word[sign..]).into()
            } else {
                std::borrow::Cow::from(word)
            }
        };
        let runs_on = after.starts_with(|c: char| c.is_alphanumeric() || c == '.')
            && until.is_none_or(|next| !after.starts_with(next));
        let (value, kind) = match token {
            Token::Int => {
                (number().parse().ok().filter(|_| !runs_on).map(Value::Int), "a 64-bit integer")
            }
            Token::Real => (
                number().parse().ok().filter(|_| !runs_on).and_then(|real| Value::real(real).ok()),
                "a number",
            ),
            Token::Char => (word.chars().next().map(Value::Char), "a character"),
            Token::Word | Token::Text => ((!word.is_empty()).then(|| Value::text(word)), "a word"),
            Token::Raw => (Some(Value::text(word)), "text"),
        };
        let value = value.ok_or_else(|| self.expected(&format!("{kind} for {name}")))?;
        self.at += length;
        Ok((value, self.at - length..self.at))
    }

    /// Reads one value of the field, and holds it to the field's letters.
    pub fn field(&mut self, field: &Field, until: Option<&str>) -> Fallible<(Value, Range<usize>)> {
        let name = format_args!("`{}`", field.name);
        let until = until.filter(|next| !next.is_empty() || field.token.is_number());
        let (value, bytes) = self.token(field.token, until, name)?;
        if let Some(letters) = &field.letters
            && let Some((offset, stranger)) = first_stranger(&self.text[bytes.clone()], letters)
        {
            let at = bytes.start + offset;
            let letters = String::from_iter(letters);
            let message = format!("{name} holds {stranger:?}, which is not in {letters:?}");
            let quote = self.quote(at..at + stranger.len_utf8());
            return Err(Diagnostic::input(message).quote(quote, ""));
        }
        Ok((value, bytes))
    }

    /// Reads one item of a list, which ends at a comma too.
    pub fn item(&mut self, field: &Field, until: Option<&str>) -> Fallible<(Value, Range<usize>)> {
        // A number or a character ends by itself.
        let is_open = matches!(field.token, Token::Word | Token::Text | Token::Raw);
        let Some(next) = until.filter(|_| is_open) else {
            return self.field(field, until.or(Some(",")));
        };
        let rest = self.rest().trim_ascii_start();
        let is_end = |at: usize| rest[at..].starts_with(next);
        let stops = |(at, c): &(usize, char)| {
            *c == ',' || field.token == Token::Word && c.is_ascii_whitespace() || is_end(*at)
        };
        let is_last = rest.char_indices().find(stops).is_some_and(|(at, _)| is_end(at));
        self.field(field, Some(if is_last { next } else { "," }))
    }

    /// Reads the literal that stands before the `later` parts of a pattern.
    pub fn literal_before(&mut self, literal: &str, later: &[LinePart]) -> Fallible<()> {
        let start = self.at;
        self.literal(literal)?;
        if matches!(later.first(), Some(LinePart::Field(field)) if field.token == Token::Raw) {
            // Only the blanks that the pattern shows belong to it. Any more are the field's.
            if literal.trim().is_empty() {
                self.at = start;
            }
            let shown = literal.len() - literal.trim_ascii_end().len();
            self.at += self.rest().bytes().take(shown).take_while(u8::is_ascii_whitespace).count();
        }
        Ok(())
    }

    /// Whether the part at this index is a last `text` after a literal, and the line ends before it.
    pub fn lacks_closing_text(&self, parts: &[LinePart], index: usize) -> bool {
        let [.., LinePart::Literal(literal), LinePart::Field(field)] = parts else { return false };
        index + 1 == parts.len()
            && field.token == Token::Text
            && !literal.trim().is_empty()
            && self.is_at_end()
    }

    /// Whether only blanks stand before the end of the line or before `until`, which end a list.
    pub fn is_past_list(&mut self, until: Option<&str>) -> bool {
        self.skip_blanks();
        self.is_at_end() || until.is_some_and(|next| self.rest().starts_with(next))
    }
}

/// The text that ends a field: the first word of the next literal. An empty one for a field that
/// touches the next.
pub fn terminator(later: &[LinePart]) -> Option<&str> {
    match later.first()? {
        LinePart::Literal(literal) => literal.split_whitespace().next(),
        LinePart::Field(_) => Some(""),
    }
}

/// The line from its first number on, if that is where this field must end: text before a number,
/// as in `turn on 0,0`, or a word that touches one, as in `NW12`.
pub fn number_after(field: &Field, later: &[LinePart], rest: &str) -> Option<String> {
    let next = match (field.token, later) {
        (Token::Text, [LinePart::Literal(gap), next, ..]) if gap.trim().is_empty() => next,
        (Token::Text | Token::Word, [next, ..]) => next,
        _ => return None,
    };
    next.as_field().filter(|next| next.token.is_number())?;
    let digit = rest.find(|c: char| c.is_ascii_digit())?;
    Some(rest[digit - usize::from(rest[..digit].ends_with('-'))..].to_owned())
}

/// A bit for each of the letters that are ASCII.
pub(super) fn bits_of(letters: impl Iterator<Item = char>) -> u128 {
    letters.filter_map(ascii).fold(0, |all, code| all | 1 << code)
}

/// The first character of the text that is not one of the letters, and its offset.
fn first_stranger(text: &str, letters: &[char]) -> Option<(usize, char)> {
    let is_letter = bits_of(letters.iter().copied());
    text.char_indices().find(|(_, c)| match ascii(*c) {
        Some(code) => is_letter >> code & 1 == 0,
        None => !letters.contains(c) && !is_variation_selector(*c),
    })
}
