//! Writes the lines out, with like parts of neighbouring lines under one another.

use super::lines::Line;
use super::tokens::Token;
use super::{COLUMNS, INDENT};
use crate::syntax::Rule;

/// One line of the result.
#[derive(Default)]
struct Row<'t> {
    indent: usize,
    code: String,
    /// The construct whose token can be aligned, and that token's byte in `code`.
    tab: Option<(Rule, usize)>,
    comment: Option<&'t str>,
}

pub fn print(tokens: &[Token], lines: &[Line], line_end: &str) -> String {
    let mut rows: Vec<Row> = Vec::new();
    for line in lines {
        let first = &tokens[line.tokens.start];
        if let Some(previous) = rows.last_mut() {
            previous.comment = first.gap.trailing;
        }
        let indent = line.indent + if first.closes() { INDENT } else { 0 };
        rows.extend(first.gap.between.iter().map(|comment| Row {
            indent: if comment.is_empty() { 0 } else { indent },
            code: (*comment).to_owned(),
            ..Row::default()
        }));
        if first.rule != Rule::EOI {
            rows.push(Row::of(&tokens[line.tokens.clone()], line.indent));
        }
    }
    let kind = |row: &Row| row.tab.map(|(construct, _)| (construct, row.indent));
    rows.chunk_by_mut(|a, b| kind(a) == kind(b)).for_each(align_tabs);
    rows.chunk_by_mut(|a, b| a.comment.is_some() && b.comment.is_some()).for_each(add_comments);
    rows.iter().map(|row| format!("{}{}{line_end}", " ".repeat(row.indent), row.code)).collect()
}

impl Row<'_> {
    fn of(tokens: &[Token], indent: usize) -> Self {
        let mut row = Self { indent, code: tokens[0].text.to_owned(), ..Self::default() };
        for (previous, token) in tokens.iter().zip(&tokens[1..]) {
            row.code += token.separator(previous);
            if row.tab.is_none() && token.depth == tokens[0].depth {
                row.tab = tab(&tokens[0], token).map(|construct| (construct, row.code.len()));
            }
            row.code += token.text;
        }
        row
    }

    /// Of its last line, since a sample has several.
    fn width(&self) -> usize {
        match self.code.rsplit_once('\n') {
            Some((_, last)) => last.chars().count(),
            None => self.indent + self.code.chars().count(),
        }
    }
}

/// The construct in which this token is aligned, on a line that starts with `first`.
fn tab(first: &Token, token: &Token) -> Option<Rule> {
    match (first.parent, token.rule, token.parent) {
        (Rule::either, Rule::open_brace, _) => Some(Rule::either),
        (_, Rule::arrow, Rule::stop | Rule::arm_head)
        | (_, Rule::k_at, Rule::agent)
        | (_, Rule::text, Rule::rewrite) => first.starts_item.then_some(token.parent),
        _ => None,
    }
}

/// Leaves the rows alone if aligning them would push one past the margin.
fn align_tabs(rows: &mut [Row]) {
    let column = |row: &Row| row.tab.map_or(0, |(_, at)| row.code[..at].chars().count());
    let widest = rows.iter().map(column).max().unwrap_or(0);
    if rows.iter().all(|row| row.width() + widest - column(row) <= COLUMNS) {
        for row in rows {
            if let Some((_, at)) = row.tab {
                row.code.insert_str(at, &" ".repeat(widest - column(row)));
            }
        }
    }
}

fn add_comments(rows: &mut [Row]) {
    let widest = rows.iter().map(Row::width).max().unwrap_or(0);
    for row in rows {
        if let Some(comment) = row.comment {
            row.code += &format!("{}  {comment}", " ".repeat(widest - row.width()));
        }
    }
}
