//! Reads one line by its pattern of literal text and fields.

use std::ops::Range;

use super::cursor::{Cursor, number_after, terminator};
use super::lookahead::{resembles, resembles_loosely};
use super::reader::{Notice, Reader};
use super::source::Line;
use super::{Evaluator, plain};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault};
use crate::ir::{Field, LinePart, Token};
use crate::value::Value;

impl<E: Evaluator> Reader<'_, E> {
    /// `next` is the pattern of the item after this one, if that is a line too.
    pub(super) fn line(&mut self, parts: &[LinePart], next: Option<&[LinePart]>) -> Fallible<()> {
        if let [LinePart::Field(field)] = parts
            && let Some(Some(count)) = &field.count
            && self.amount(count, "a list's length")? == 0
        {
            // An empty list's line is blank or missing.
            self.source.expect_blank_lines(1);
            *self.evaluator.slot(field.slot) = Value::list([]);
            return Ok(());
        }
        if LinePart::is_optional(parts) && !self.comes_next(parts)? {
            for field in LinePart::fields(parts) {
                if let Some(default) = &field.default {
                    *self.evaluator.slot(field.slot) = self.evaluator.evaluate(default)?;
                }
            }
            return Ok(());
        }
        let opening = LinePart::opening(parts);
        let line = match opening {
            Some(Token::Raw) => self.source.take()?,
            _ => self.source.take_filled()?,
        };
        let line = line.ok_or_else(|| self.missing_line(parts))?;
        if opening == Some(Token::Text) && line.text.starts_with([' ', '\t']) {
            self.warn_of_lost_layout("the indent of this line is dropped", &line);
        }
        let taken = self.source.lines_taken;
        let quotes = self.case.quotes.len();
        match self.match_line(parts, &line) {
            Err(fault) if fault.cause == Cause::Input && self.source.lines_taken == taken => {
                let Some(repaired) = self.repaired_line(parts, next, &line)? else {
                    return Err(fault);
                };
                self.case.quotes.truncate(quotes);
                self.match_line(parts, &repaired)
            }
            read => read,
        }
    }

    fn comes_next(&mut self, parts: &[LinePart]) -> Fallible<bool> {
        let line = self.source.peek_filled_from(0)?;
        Ok(line.is_some_and(|line| resembles(parts, line) || resembles_loosely(parts, line)))
    }

    fn missing_line(&self, parts: &[LinePart]) -> Fault {
        let names: Vec<&str> = LinePart::fields(parts).map(|field| field.name.as_str()).collect();
        match names.is_empty() {
            true => self.cut_off("this line"),
            false => self.cut_off(&format!("the line with `{}`", names.join("`, `"))),
        }
    }

    pub(super) fn warn_of_lost_layout(&mut self, message: &str, line: &Line) {
        self.warn(Notice::LostLayout, || {
            Diagnostic::warning(message)
                .quote(line.quote_whole(), "read as `text`")
                .help("a `raw` field keeps indents and empty lines, and so does a `padded` grid")
        });
    }

    fn match_line(&mut self, parts: &[LinePart], line: &Line) -> Fallible<()> {
        let mut cursor = Cursor::new(line);
        let mut is_empty_list = false;
        for (index, part) in parts.iter().enumerate() {
            let later = &parts[index + 1..];
            let follows_empty_list = std::mem::take(&mut is_empty_list);
            match part {
                _ if follows_empty_list && LinePart::is_spare_blank(parts, index) => {}
                LinePart::Literal(literal) => {
                    cursor.literal_before(literal, later)?;
                    if self.is_exact() {
                        cursor.due += literal;
                    }
                }
                LinePart::Field(field) if field.count.is_some() => {
                    let list = self.list(&mut cursor, field, later)?;
                    is_empty_list = list.as_list().is_empty();
                    *self.evaluator.slot(field.slot) = list;
                }
                LinePart::Field(field) if cursor.lacks_closing_text(parts, index) => {
                    *self.evaluator.slot(field.slot) = Value::text("")
                }
                LinePart::Field(field) => {
                    let number = number_after(field, later, cursor.rest());
                    let until = number.as_deref().or(terminator(later));
                    let (value, bytes) = self.value(&mut cursor, field, until)?;
                    self.case.quotes.push((field.slot, cursor.quote(bytes)));
                    *self.evaluator.slot(field.slot) = value;
                }
            }
        }
        if !cursor.is_at_end() {
            return Err(cursor.expected("the end of the line"));
        }
        if self.is_exact() { cursor.proofread_end() } else { Ok(()) }
    }

    fn value(
        &mut self,
        cursor: &mut Cursor,
        field: &Field,
        until: Option<&str>,
    ) -> Fallible<(Value, Range<usize>)> {
        let (value, bytes) = match field.count {
            Some(_) => cursor.item(field, until)?,
            None => cursor.field(field, until)?,
        };
        if self.is_exact() && !bytes.is_empty() {
            cursor.proofread_token(field.token, bytes.clone())?;
        }
        if let Some(limits) = &field.limits {
            let name = format_args!("`{}`", field.name);
            self.check_limits(&value, limits, name, || cursor.quote(bytes.clone()))?;
        }
        Ok((value, bytes))
    }

    /// Items stand apart by blanks or commas. A counted list that ends its line may go on in the next.
    fn list(&mut self, cursor: &mut Cursor, field: &Field, later: &[LinePart]) -> Fallible<Value> {
        let count = field
            .count
            .iter()
            .flatten()
            .next()
            .map(|count| self.amount(count, "a list's length"))
            .transpose()?;
        let until = terminator(later).filter(|next| !next.is_empty());
        let mut items = Vec::new();
        loop {
            let line_number = cursor.number;
            let previous_end = cursor.at;
            let is_over = count != Some(items.len()) && cursor.is_past_list(until);
            if count.map_or(is_over, |count| items.len() == count) {
                return Ok(Value::list(items));
            }
            if let Some(proofreader) =
                self.source.proofreader.as_ref().filter(|_| self.is_exact() && !items.is_empty())
            {
                cursor.due += proofreader.layout.between_items(field.slot);
            }
            if is_over && later.is_empty() {
                if self.is_exact() && !cursor.due.ends_with('\n') {
                    return Err(cursor.expected(&format!(
                        "item {} of `{}`",
                        items.len() + 1,
                        field.name
                    )));
                } else if self.is_exact() {
                    cursor.proofread_end()?;
                }
                let line = self.source.take_filled()?;
                let line = line.map(|line| self.list_line(field, line)).transpose()?;
                *cursor = Cursor::new(&line.ok_or_else(|| {
                    self.cut_off(&format!("item {} of `{}`", items.len() + 1, field.name))
                })?);
            } else if !items.is_empty() && cursor.rest().starts_with(',') {
                cursor.at += 1;
            }
            let (item, bytes) = self.value(cursor, field, until)?;
            if let Some(proofreader) = self.source.proofreader.as_mut().filter(|_| items.len() == 1)
            {
                let is_same_line = cursor.number == line_number;
                let between =
                    if is_same_line { &cursor.text[previous_end..bytes.start] } else { "\n" };
                proofreader.learn_separator(field.slot, between);
            }
            crate::limits::collection(items.len() as u128 + 1)?;
            items.push(item);
            if until.is_none() {
                self.clean_items(cursor, field, count, &mut items);
            }
        }
    }

    /// A later line of a list of numbers, in its plain form if it needs that.
    fn list_line(&mut self, field: &Field, line: Line) -> Fallible<Line> {
        if !field.token.is_number()
            || !line.text.trim_ascii_end().ends_with([',', ';', ']']) && !line.text.contains(';')
        {
            return Ok(line);
        }
        let Some(text) = plain::separated(&line.text, &[], " ") else { return Ok(line) };
        self.repair_line(&line, &text)?;
        Ok(Line { text, ..line })
    }
}
