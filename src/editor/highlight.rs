//! The colours of a scenario's text. It need not parse.

use foldhash::HashSet;
use itertools::Itertools;

use super::analysis::{is_letter, names_in};
use crate::diagnostic::Span;
use crate::library;
use crate::syntax::quotes::{Kind, pieces};
use crate::words::{self, Class};

#[derive(PartialEq)]
enum Region {
    Word,
    OtherCode,
    Comment,
    Quoted,
}

/// The spans that have a colour, in order, each with the name of its class.
pub fn classes(text: &str) -> Vec<(Span, &'static str)> {
    let own: HashSet<String> = names_in(text).into_iter().map(|own| own.name).collect();
    let runs = pieces(text).chunk_by(|piece| match piece.kind {
        Kind::Code if piece.text.starts_with(is_letter) => Region::Word,
        Kind::Code => Region::OtherCode,
        Kind::Comment | Kind::CommentEnd => Region::Comment,
        _ => Region::Quoted,
    });
    let mut classes = Vec::new();
    for (region, run) in &runs {
        let Some(span) = run.map(|piece| piece.span).reduce(Span::to) else { continue };
        let word = &text[span.start..span.end];
        let class = match region {
            Region::Comment => Some("comment"),
            Region::Quoted => Some("text"),
            Region::Word if !own.contains(word) => class_of(word),
            Region::Word | Region::OtherCode => None,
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
