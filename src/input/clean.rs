//! Reads long stretches of lines that are just as a judge would write them. A line that is anything
//! else is left to the readers that repair and refuse.

use super::clean_case::may_begin;
use super::cursor::Cursor;
use super::grid::Rows;
use super::pattern::Pattern;
use super::pattern_maker::PatternMaker;
use super::reader::{Notice, Reader};
use super::{Evaluator, Packed};
use crate::diagnostic::Fallible;
use crate::ir::Field;
use crate::limits;
use crate::value::Value;

impl<E: Evaluator> Reader<'_, E> {
    pub(super) fn patterns(&mut self) -> PatternMaker<'_, E> {
        PatternMaker {
            has_warned: self.has_noticed(Notice::PastLimits),
            evaluator: &mut self.evaluator,
        }
    }

    /// Adds the fields of at most this many records, up to any that may be the closing text. Says how many
    /// records it has read.
    pub(super) fn clean_records(
        &mut self,
        pattern: &Pattern,
        most: usize,
        closing: Option<&str>,
        fields: &mut Packed,
    ) -> Fallible<usize> {
        let is_open = |line: &&[u8]| !closing.is_some_and(|closing| may_begin(line, closing));
        self.source.take_while(most, |lines| {
            let before = fields.words.len();
            let is_record = pattern.scan(|| lines.next().filter(is_open), fields).is_some();
            if !is_record {
                fields.words.truncate(before);
            }
            is_record
        })
    }

    /// Adds the items that follow in the line, each after one space, until the list has `count`.
    pub(super) fn clean_items(
        &mut self,
        cursor: &mut Cursor,
        field: &Field,
        count: Option<usize>,
        items: &mut Vec<Value>,
    ) {
        if self.source.proofreader.is_some() {
            return;
        }
        let Some(item) = self.patterns().scalar(field, &[]) else { return };
        let most = count.unwrap_or(usize::MAX).min(limits::COLLECTION_ITEMS);
        let mut rest = cursor.rest().as_bytes();
        self.scanned.clear();
        while items.len() < most
            && let mut after = rest
            && let Some(word) = item.scan_next(&mut after, &mut self.scanned, 0)
            && matches!(after, [] | [b' ', ..])
        {
            items.push(item.value(word, &self.scanned));
            rest = after;
        }
        cursor.at = cursor.text.len() - rest.len();
    }

    /// Adds rows like the latest one, up to any that may be the closing text. Says whether there were any.
    pub(super) fn clean_rows(&mut self, rows: &mut Rows, closing: Option<&str>) -> Fallible<bool> {
        let Some(&(_, width @ 1..)) = rows.read.last() else { return Ok(false) };
        let most =
            rows.count().unwrap_or(limits::GRID_CELLS / width).saturating_sub(rows.read.len());
        let Some(pattern) = self.patterns().rows(rows.format, &rows.letters) else {
            return Ok(false);
        };
        let count = self.source.take_while(most, |lines| {
            lines.next().is_some_and(|line| {
                !closing.is_some_and(|closing| may_begin(line, closing))
                    && pattern.scan(line, width, &mut rows.cells)
            })
        })?;
        let last = self.source.latest.as_ref().map_or(0, |line| line.number);
        rows.read.extend((last + 1 - count..=last).map(|number| (number, width)));
        Ok(count > 0)
    }
}
