//! Tells code from comments and quoted text.
//!
//! It never fails: text that is not closed ends with its line. It takes a curly quote for a straight
//! one, unless that stands between straight quotes.

use crate::diagnostic::Span;
use crate::encoding::{is_variation_selector, typed_form};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One character of code, in an insertion too. A line feed is code, wherever it stands.
    Code,
    /// Up to the end of its line.
    Comment,
    /// The line feed after a comment.
    CommentEnd,
    /// From `"""` to `"""`, or to the end of the file.
    RawText {
        is_closed: bool,
    },
    Character,
    /// Single quotes round anything but one character. Without a second quote, it ends with its line.
    BadCharacter {
        is_closed: bool,
    },
    OpenText,
    /// A character or an escape. `is_curled` says that a curly quote opened the text.
    InText {
        is_curled: bool,
    },
    CloseText,
    OpenInsertion,
    /// Any other brace in an insertion, with the one that closes it.
    Brace,
}

pub struct Piece<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
    /// Whether a text is open both before it and after it.
    pub is_nested: bool,
    /// Whether a word just after it would be code.
    pub is_followed_by_code: bool,
}

enum Open {
    Text {
        is_curled: bool,
    },
    /// An insertion, or a brace inside one.
    Brace,
}

pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut open: Vec<Open> = Vec::new();
    let mut at = 0;
    let mut is_after_comment = false;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let first = rest.chars().next()?;
        let was_open = !open.is_empty();
        let (kind, length) = match open.last() {
            _ if first == '\n' => {
                open.clear();
                (if is_after_comment { Kind::CommentEnd } else { Kind::Code }, 1)
            }
            Some(&Open::Text { is_curled }) => in_text(rest, first, is_curled, &mut open),
            _ => in_code(rest, first, &mut open),
        };
        is_after_comment = kind == Kind::Comment;
        let runs_on = matches!(
            kind,
            Kind::Comment
                | Kind::RawText { is_closed: false }
                | Kind::BadCharacter { is_closed: false }
        );
        at += length;
        Some(Piece {
            kind,
            text: &rest[..length],
            span: Span::new(at - length, at),
            is_nested: was_open && !open.is_empty(),
            is_followed_by_code: !runs_on && !matches!(open.last(), Some(Open::Text { .. })),
        })
    })
}

/// Whether a word typed at this offset would be code.
pub fn is_code_at(text: &str, offset: usize) -> bool {
    let before = pieces(text).take_while(|piece| piece.span.start < offset).last();
    before.is_none_or(|piece| {
        piece.kind == Kind::Code || piece.span.end == offset && piece.is_followed_by_code
    })
}

fn in_text(rest: &str, first: char, is_curled: bool, open: &mut Vec<Open>) -> (Kind, usize) {
    let kind = match first {
        '{' => {
            open.push(Open::Brace);
            Kind::OpenInsertion
        }
        _ if first == '"' || is_curled && is_double_quote(first) => {
            open.pop();
            Kind::CloseText
        }
        _ => Kind::InText { is_curled },
    };
    (kind, escaped_length(rest))
}

fn in_code(rest: &str, first: char, open: &mut Vec<Open>) -> (Kind, usize) {
    let kind = match first {
        '#' if open.is_empty() => return (Kind::Comment, rest.find('\n').unwrap_or(rest.len())),
        '{' if !open.is_empty() => {
            open.push(Open::Brace);
            Kind::Brace
        }
        '}' if open.pop().is_some() => Kind::Brace,
        _ if is_single_quote(first) => return character(rest, first),
        _ if !is_double_quote(first) => Kind::Code,
        _ if let Some(opening) = triple_quote(rest) => return raw_text(rest, opening),
        _ => {
            open.push(Open::Text { is_curled: first != '"' });
            Kind::OpenText
        }
    };
    (kind, first.len_utf8())
}

fn is_single_quote(character: char) -> bool {
    character == '\'' || typed_form(character) == Some("'")
}

fn is_double_quote(character: char) -> bool {
    character == '"' || typed_form(character) == Some("\"")
}

/// The length of the first character, and of the second too if the first is a backslash.
pub fn escaped_length(text: &str) -> usize {
    let count = if text.starts_with('\\') { 2 } else { 1 };
    text.chars().take(count).map(char::len_utf8).sum()
}

/// The length of the three quotes that the text starts with.
fn triple_quote(text: &str) -> Option<usize> {
    let mut quotes = text.chars().take_while(|character| is_double_quote(*character));
    (0..3).map(|_| quotes.next().map(char::len_utf8)).sum()
}

fn raw_text(rest: &str, opening: usize) -> (Kind, usize) {
    let mut starts = rest.char_indices().map(|(at, _)| at).skip_while(|at| *at < opening);
    let end = starts.find_map(|at| Some(at + triple_quote(&rest[at..])?));
    (Kind::RawText { is_closed: end.is_some() }, end.unwrap_or(rest.len()))
}

fn character(rest: &str, quote: char) -> (Kind, usize) {
    let mut inner = &rest[quote.len_utf8()..];
    let after = &inner[escaped_length(inner)..];
    let unstyled = after.strip_prefix(is_variation_selector).unwrap_or(after);
    if let Some(after) = unstyled.strip_prefix(is_single_quote) {
        return (Kind::Character, rest.len() - after.len());
    }
    while !inner.is_empty() && !inner.starts_with('\n') {
        if let Some(after) = inner.strip_prefix(is_single_quote) {
            return (Kind::BadCharacter { is_closed: true }, rest.len() - after.len());
        }
        inner = &inner[escaped_length(inner)..];
    }
    (Kind::BadCharacter { is_closed: false }, rest.len() - inner.len())
}
