//! Splits tokens into lines and indents them. The author's breaks stay, and a line that is too long
//! gets more where the grammar allows one.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::Token;
use super::{COLUMNS, INDENT};
use crate::syntax::Rule;

pub struct Line {
    pub indent: usize,
    pub tokens: Range<usize>,
}

pub fn lay_out(tokens: &mut [Token]) -> Vec<Line> {
    // The indent of each placed token's line.
    let mut indents: Vec<usize> = Vec::new();
    let mut lines = Vec::new();
    while indents.len() < tokens.len() {
        let start = indents.len();
        let indent = indent_of(&tokens[start], tokens, &indents)
            + INDENT * usize::from(continues_arm(tokens, start));
        if let Some(overflow) = first_past_the_margin(tokens, start, indent) {
            wrap(tokens, start..overflow);
        }
        let end = end_of_line(tokens, start);
        indents.resize(end, indent);
        lines.push(Line { indent, tokens: start..end });
    }
    lines
}

fn end_of_line(tokens: &[Token], start: usize) -> usize {
    (start + 1..tokens.len()).find(|index| tokens[*index].gap.breaks_line).unwrap_or(tokens.len())
}

fn indent_of(first: &Token, tokens: &[Token], indents: &[usize]) -> usize {
    let outer = first.opener.map(|opener| indents[tokens[opener].anchor]);
    let items = outer.map_or(0, |outer| outer + INDENT);
    match (first.rule, first.parent) {
        _ if first.closes() => outer.unwrap_or(0),
        (Rule::k_else, Rule::statement) | (Rule::k_or | Rule::EOI, _) => items,
        _ if first.starts_item => items,
        _ => items + INDENT,
    }
}

/// Whether the line goes on with the `then` or the `else` that begins an earlier line.
fn continues_arm(tokens: &[Token], start: usize) -> bool {
    let first = &tokens[start];
    let follows_operator = |index: usize| index > 0 && tokens[index - 1].rule == Rule::operator;
    let begins_line =
        |index: &usize| tokens[*index].gap.breaks_line && tokens[*index].opener == first.opener;
    let opening = || {
        let mut starts = (first.opener.unwrap_or(0)..start).rev().filter(begins_line);
        starts.find(|index| !follows_operator(*index)).map(|index| &tokens[index])
    };
    follows_operator(start)
        && opening().is_some_and(|own| {
            matches!((own.rule, own.parent), (Rule::k_then | Rule::k_else, Rule::conditional))
        })
}

fn first_past_the_margin(tokens: &[Token], start: usize, indent: usize) -> Option<usize> {
    let mut column = indent + tokens[start].width();
    (start + 1..tokens.len())
        .take_while(|index| !tokens[*index].gap.breaks_line)
        .take_while(|index| tokens[*index].rule != Rule::raw_text)
        .find(|index| {
            column += tokens[*index].separator(&tokens[index - 1]).len() + tokens[*index].width();
            column > COLUMNS
        })
}

/// Breaks a line of which these tokens fit: by opening up a block, or else at the best place.
fn wrap(tokens: &mut [Token], fitting: Range<usize>) {
    let around = std::iter::successors(tokens[fitting.end].opener, |inner| tokens[*inner].opener);
    let block = around
        .take_while(|opener| fitting.contains(opener))
        .filter(|opener| tokens[*opener].rule == Rule::open_brace)
        .filter(|opener| tokens[*opener].parent != Rule::braced && !tokens[opener + 1].closes())
        .last();
    if let Some(opener) = block {
        let depth = tokens[opener].depth;
        for token in tokens[opener + 1..].iter_mut().take_while(|token| token.depth > depth) {
            let is_own = token.opener == Some(opener);
            token.gap.breaks_line |= is_own && token.starts_item && token.rule != Rule::comma;
            if is_own && token.closes() {
                break;
            }
        }
        return;
    }
    let places = (fitting.start + 1..=fitting.end).filter_map(|index| {
        let bracket = tokens[index].opener.map(|opener| tokens[opener].parent);
        let badness = badness(&tokens[index - 1], &tokens[index], bracket)?;
        Some((tokens[index].depth, badness, Reverse(index)))
    });
    if let Some((.., Reverse(index))) = places.min() {
        tokens[index].gap.breaks_line = true;
    }
}

/// How poorly a break between two tokens reads. `None` where the grammar allows none. `bracket` is
/// the construct whose brackets they are in.
fn badness(before: &Token, after: &Token, bracket: Option<Rule>) -> Option<u8> {
    let is_in_list =
        matches!(bracket, Some(Rule::arguments | Rule::parenthesised | Rule::bracketed));
    match ((before.rule, before.parent), (after.rule, after.parent)) {
        _ if after.closes() => None,
        _ if after.gap.has_semicolon => Some(0),
        (_, (Rule::k_else, Rule::statement) | (Rule::k_or, _)) => Some(0),
        ((Rule::arrow, Rule::stop | Rule::arm_head), _) => Some(1),
        ((Rule::equals, Rule::function), _) => Some(1),
        (_, (Rule::k_for, Rule::clause)) if is_in_list || bracket == Some(Rule::braced) => Some(1),
        (_, (Rule::k_if, Rule::clause) | (Rule::k_by, _)) if is_in_list => Some(2),
        (_, (Rule::k_then | Rule::k_else, Rule::conditional)) => Some(2),
        ((Rule::comma, Rule::spawn), _) => Some(2),
        ((Rule::equals, Rule::assignment | Rule::exchange), _) => Some(6),
        ((Rule::comma, Rule::pattern | Rule::sample), _) => None,
        ((Rule::comma, Rule::line | Rule::grid | Rule::input_check), _) => Some(2),
        ((Rule::comma, Rule::print | Rule::remove | Rule::braced), _) => Some(2),
        ((Rule::comma, Rule::arguments | Rule::parenthesised | Rule::bracketed), _) => Some(2),
        ((Rule::operator, _), _) => match before.text {
            "or" => Some(3),
            "and" => Some(4),
            "not" | ".." => None,
            _ => Some(5),
        },
        _ => None,
    }
}
