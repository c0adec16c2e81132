//! Numbers, characters and text.

use super::Rule;
use super::ast::{Expr, ExprKind, Format, TextPart};
use super::expression::expr;
use super::node::Node;
use crate::diagnostic::{Diagnostic, Fallible, Mistake};

pub fn literal(node: Node) -> Fallible<Expr> {
    let span = node.span;
    let too_large = || {
        Diagnostic::mistake(Mistake::BadValue, "this number is too large")
            .at(span)
            .help("numbers have 64 bits")
    };
    let kind = match node.rule {
        Rule::integer => {
            let text = node.text.replace('_', "");
            let (digits, radix) = match text.split_at_checked(2) {
                Some(("0x", digits)) => (digits, 16),
                Some(("0b", digits)) => (digits, 2),
                _ => (&text[..], 10),
            };
            ExprKind::Int(i64::from_str_radix(digits, radix).map_err(|_| too_large())?)
        }
        Rule::real => ExprKind::Real(
            node.text
                .replace('_', "")
                .parse()
                .ok()
                .filter(|x: &f64| x.is_finite())
                .ok_or_else(too_large)?,
        ),
        Rule::character => ExprKind::Char(character(&node)?),
        _ => ExprKind::Text(
            node.children()
                .filter(|part| part.rule != Rule::quote)
                .map(text_part)
                .collect::<Fallible<_>>()?,
        ),
    };
    Ok(Expr::new(kind, span))
}

fn character(node: &Node) -> Fallible<char> {
    let inner = &node.text[1..node.text.len() - 1];
    match inner.chars().next() {
        Some(character) if character != '\\' => Ok(character),
        _ => unescape(inner, node),
    }
}

fn unescape(escape: &str, node: &Node) -> Fallible<char> {
    match escape.as_bytes() {
        [_, b'n'] => Ok('\n'),
        [_, b't'] => Ok('\t'),
        [_, byte @ (b'\\' | b'\'' | b'"' | b'{' | b'}')] => Ok(char::from(*byte)),
        _ => Err(Diagnostic::mistake(Mistake::Syntax, format!("`{escape}` is not an escape"))
            .at(node.span)
            .help("write a backslash as `\\\\`")),
    }
}

/// The characters that a run of plain characters or an escape stands for.
pub fn piece(node: &Node) -> Fallible<String> {
    match node.rule {
        Rule::escape => Ok(unescape(node.text, node)?.to_string()),
        _ => Ok(node.text.to_owned()),
    }
}

fn text_part(mut node: Node) -> Fallible<TextPart> {
    if node.rule != Rule::insertion {
        return piece(&node).map(TextPart::Literal);
    }
    let value = expr(node.expect(Rule::expr))?;
    Ok(TextPart::Insertion(value, node.take(Rule::format).map(|node| format(&node)).transpose()?))
}

fn format(node: &Node) -> Fallible<Format> {
    let number = |digits: &str| {
        digits.parse::<u8>().map_err(|_| {
            Diagnostic::mistake(Mistake::BadValue, "a width or a count of decimals is at most 255")
                .at(node.span)
        })
    };
    let rest = node.text.trim_start_matches('<');
    let (width, decimals) =
        rest.split_once('.').map_or((rest, None), |(width, decimals)| (width, Some(decimals)));
    Ok(Format {
        left_aligned: node.text.starts_with('<'),
        zero_filled: width.starts_with('0'),
        width: if width.is_empty() { 0 } else { number(width)? },
        decimals: decimals.map(number).transpose()?,
    })
}

/// Text that may not insert values: a title, a sentinel or a sample.
pub fn plain_text(node: Node) -> Fallible<String> {
    if node.rule == Rule::raw_text {
        return Ok(dedent(&node.text[3..node.text.len() - 3]));
    }
    let mut text = String::new();
    for part in node.children().filter(|part| part.rule != Rule::quote) {
        if part.rule == Rule::insertion {
            return Err(Diagnostic::mistake(
                Mistake::NotConstant,
                "this text cannot insert a value",
            )
            .at(part.span)
            .help("write `\\{` for a brace"));
        }
        text += &piece(&part)?;
    }
    Ok(text)
}

/// Drops the lines that only hold the quotes, and the indent that all other lines share.
fn dedent(raw: &str) -> String {
    let is_blank = |line: &&str| line.trim().is_empty();
    let mut lines: Vec<&str> = raw.split('\n').map(|line| line.trim_end_matches('\r')).collect();
    if lines.first().is_some_and(is_blank) {
        lines.remove(0);
    }
    lines.pop_if(|line| is_blank(&&**line));
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent =
        lines.iter().filter(|line| !is_blank(line)).map(|line| indent_of(line)).min().unwrap_or(0);
    lines.iter().flat_map(|line| [&line[indent.min(indent_of(line))..], "\n"]).collect()
}
