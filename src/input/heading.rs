//! Skips a heading that was copied along with a sample, such as "Sample Input".

use super::lookahead::resembles_loosely;
use super::reader::{Notice, Reader};
use super::source::Line;
use super::{Evaluator, json};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::ir::{Cases, Item, ItemKind, LinePart};

const HEADING_LINES: usize = 5;
const HEADING_WORDS: [&str; 4] = ["input", "sample", "example", "test"];

fn begins(closing: &str, line: &str) -> bool {
    closing.trim().lines().next() == Some(line)
}

/// Whether the line is prose, and cannot be a damaged form of the first item.
fn is_heading(text: &str, items: &[Item], next_width: usize) -> bool {
    if let [first, later @ ..] = items
        && first.is_optional()
        && !is_heading(text, later, next_width)
    {
        return false;
    }
    let words = || text.split(|c: char| !c.is_alphabetic());
    // A spreadsheet's file may name its delimiter first.
    let says_so = text.starts_with("sep=") && text.len() <= 5
        || words().any(|word| HEADING_WORDS.contains(&word.to_lowercase().as_str()));
    let is_prose =
        words().any(|word| word.chars().count() >= 3 && word.chars().any(|c| !word.starts_with(c)));
    let is_foreign = |letters: &[char]| {
        let is_known = |c: &char| letters.iter().any(|letter| c.eq_ignore_ascii_case(letter));
        let known = text.chars().filter(|c| !c.is_whitespace()).filter(is_known).count();
        let all = text.chars().filter(|c| !c.is_whitespace()).count();
        known < all
            && (says_so || is_prose && 2 * known < all && text.chars().count() != next_width)
    };
    let without_numbers = says_so
        || is_prose && (text.starts_with("# ") || !text.contains(|c: char| c.is_ascii_digit()));
    match items.first().map(|item| &item.kind) {
        None => without_numbers,
        Some(ItemKind::Grid(grid)) if grid.letters().is_empty() => without_numbers,
        Some(ItemKind::Grid(grid)) if grid.takes_any => false,
        Some(ItemKind::Grid(grid)) => is_foreign(&grid.letters()),
        Some(ItemKind::Rest(_, letters)) => is_foreign(letters),
        Some(ItemKind::Records(records)) => {
            !records.until.as_ref().is_some_and(|closing| begins(closing, text))
                && is_heading(text, &records.items, next_width)
        }
        Some(ItemKind::Line(parts)) => match parts.first() {
            Some(LinePart::Field(field)) => field.token.is_number() && without_numbers,
            Some(LinePart::Literal(opening)) => {
                says_so
                    && opening.split_whitespace().next().is_some_and(|word| !text.starts_with(word))
            }
            None => false,
        },
    }
}

impl<E: Evaluator> Reader<'_, E> {
    pub(super) fn skip_heading(&mut self) -> Fallible<()> {
        for _ in 0..HEADING_LINES {
            let Some(line) = self.heading_line()? else { break };
            self.repair(Notice::Heading, || {
                Diagnostic::warning("the first line is taken for a heading, and ignored")
                    .quote(line.quote_whole(), "")
            })?;
            self.source.take_filled()?;
        }
        Ok(())
    }

    /// The next line that is not blank, if it is a heading with something under it.
    fn heading_line(&mut self) -> Fallible<Option<Line>> {
        let distance = self.source.distance_to_filled(0)?;
        let Some(line) = self.source.peek_at(distance)?.cloned() else { return Ok(None) };
        let Some(next) = self.source.peek_filled_from(distance + 1)? else { return Ok(None) };
        let text = line.text.trim();
        let items: &[Item] = match &self.format.cases {
            _ if text.len() > 200 => return Ok(None),
            Cases::Until(closing) if begins(closing, text) => return Ok(None),
            Cases::Counted(_) => &[],
            _ => &self.format.items,
        };
        // As in `Input: n = 3`, or `grid = [[0]]`.
        let first_line = items.first().and_then(Item::as_line);
        let holds_values = json::opening(text).is_some()
            || text.contains('=')
                && first_line.is_some_and(|parts| resembles_loosely(parts, &line));
        let next_width = next.text.trim().chars().count();
        Ok((!holds_values && is_heading(text, items, next_width)).then_some(line))
    }
}
