//! Tells from the look of a line which item it belongs to, without reading it.
//!
//! Sizes and counts are not evaluated. So a "no" is certain, and a "yes" may still fail to be read.

use super::cells::Letters;
use super::cursor::{Cursor, number_after, terminator};
use super::source::Line;
use super::{json, plain, table};
use crate::diagnostic::Fallible;
use crate::ir::{Alphabet, GridFormat, Item, ItemKind, LinePart, Token};

/// Whether the line can fit the pattern as it stands.
pub fn resembles(parts: &[LinePart], line: &Line) -> bool {
    fits(parts, &mut Cursor::new(line)).unwrap_or(false)
}

/// Whether the line can fit the pattern once its notation is repaired.
pub fn resembles_loosely(parts: &[LinePart], line: &Line) -> bool {
    let own = &line.text[..json::later_argument(&line.text).unwrap_or(line.text.len())];
    json::opening(own).is_none_or(|_| !own.contains("[["))
        && plain::forms(own, parts)
            .any(|text| !text.is_empty() && resembles(parts, &line.with_text(text)))
}

fn fits(parts: &[LinePart], cursor: &mut Cursor) -> Fallible<bool> {
    for (index, part) in parts.iter().enumerate() {
        let later = &parts[index + 1..];
        match part {
            LinePart::Literal(literal) => cursor.literal_before(literal, later)?,
            LinePart::Field(field) if field.count.is_some() => {
                let until = terminator(later).filter(|next| !next.is_empty());
                if matches!(field.count, Some(Some(_))) && !later.is_empty() {
                    // Only the count says where the later parts begin.
                    return Ok(true);
                }
                let mut is_first = true;
                while !cursor.is_past_list(until) {
                    cursor.at += usize::from(!is_first && cursor.rest().starts_with(','));
                    cursor.item(field, until)?;
                    is_first = false;
                }
            }
            LinePart::Field(_) if cursor.lacks_closing_text(parts, index) => {}
            LinePart::Field(field) => {
                let number = number_after(field, later, cursor.rest());
                cursor.field(field, number.as_deref().or(terminator(later)))?;
            }
        }
    }
    Ok(cursor.is_at_end())
}

/// Whether lookahead counts on the repair of notations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    AsItStands,
    Repaired,
}

/// Whether the line can be the first that these items read.
pub fn could_start(items: &[Item], line: &Line, fit: Fit) -> bool {
    let reachable = items.iter().position(|item| !item.may_be_absent());
    items.iter().take(reachable.map_or(items.len(), |last| last + 1)).any(|item| match &item.kind {
        ItemKind::Line(parts) => {
            resembles(parts, line) || fit == Fit::Repaired && resembles_loosely(parts, line)
        }
        ItemKind::Records(records) => {
            let closes = |text: &String| {
                text.split_whitespace().next() == line.text.split_whitespace().next()
            };
            could_start(&records.items, line, fit) || records.until.as_ref().is_some_and(closes)
        }
        ItemKind::Grid(format) => {
            is_row(format, line) || fit == Fit::Repaired && is_table_row(format, line)
        }
        ItemKind::Rest(_, letters) => Letters::new(letters, false).could_read(&line.text),
    })
}

/// Whether any of the items can read the line, as its first or a later one.
pub fn could_hold(items: &[Item], line: &Line) -> bool {
    items.iter().any(|item| match &item.kind {
        ItemKind::Records(records) => could_hold(&records.items, line),
        // A list's later lines look like a list by itself.
        ItemKind::Line(parts) if LinePart::ends_in_counted_list(parts) => {
            resembles(parts, line) || resembles(&parts[parts.len() - 1..], line)
        }
        _ => could_start(std::slice::from_ref(item), line, Fit::AsItStands),
    })
}

fn is_row(format: &GridFormat, line: &Line) -> bool {
    if let Alphabet::Numbers(_) = format.alphabet {
        return Cursor::new(line).token(Token::Int, None, "").is_ok()
            && !line.text.contains([',', ';']);
    }
    let mut letters = format.letters();
    if format.compressed {
        letters.extend(GridFormat::RUN_LENGTH_SYMBOLS.chars());
    }
    Letters::new(&letters, format.takes_any).could_read(&line.text)
}

fn is_table_row(format: &GridFormat, line: &Line) -> bool {
    let letters = Letters::new(&format.letters(), format.takes_any);
    let is_plain_row =
        |delimiter| table::plain_row(format, line, delimiter).is_ok_and(|row| is_row(format, &row));
    json::opening(&line.text).is_some()
        || table::foreign_delimiter(format, &letters, line).is_some_and(is_plain_row)
}
