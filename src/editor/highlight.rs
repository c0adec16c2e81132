//! The colours of a scenario's text. It need not parse.

use foldhash::HashSet;
use itertools::Itertools;

use super::analysis::{is_letter, names_in};
use super::quoting::{Region, pieces};
use crate::diagnostic::Span;
use crate::library;
use crate::words::{self, Class};

/// The spans that have a colour, in order, each with the name of its class.
pub fn classes(text: &str) -> Vec<(Span, &'static str)> {
    let own: HashSet<String> = names_in(text).into_iter().map(|own| own.name).collect();
    let runs = pieces(text).chunk_by(|piece| {
        let is_word =
            piece.region == Region::Code && text[piece.span.start..].starts_with(is_letter);
        (piece.region, is_word)
    });
    let mut classes = Vec::new();
    for ((region, is_word), run) in &runs {
        let Some(span) = run.map(|piece| piece.span).reduce(Span::to) else { continue };
        let span = Span::new(span.start, span.end.min(text.len()));
        let word = &text[span.start..span.end];
        let class = match region {
            Region::Comment => Some("comment"),
            Region::Quoted => Some("text"),
            Region::Code if is_word && !own.contains(word) => class_of(word),
            Region::Code => None,
        };
        classes.extend(class.map(|class| (span, class)));
    }
    classes
}

fn class_of(word: &str) -> Option<&'static str> {
    Some(match word {
        _ if word.starts_with(|first: char| first.is_ascii_digit()) => "number",
        _ if let Some((class, _)) = words::find(word) => {
            if class == Class::Name {
                "builtin"
            } else {
                "keyword"
            }
        }
        _ if !library::overloads(word).is_empty() => "function",
        _ => return None,
    })
}
