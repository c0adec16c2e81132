//! Takes a grid's lines from the input, and finds where a grid with no stated height ends.

use super::Evaluator;
use super::grid::Rows;
use super::layout::Place;
use super::lookahead::{Fit, could_start};
use super::reader::{Notice, Reader, Sequel};
use super::source::Line;
use super::table;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::encoding::characters;
use crate::ir::{Alphabet, GridFormat, Item, ItemKind};

impl<E: Evaluator> Reader<'_, E> {
    pub(super) fn read_rows(&mut self, rows: &mut Rows, sequel: Sequel) -> Fallible<()> {
        let count = rows.count();
        let keeps_blanks =
            rows.format.padded && (count.is_some() || matches!(sequel, Sequel::Nothing));
        let mut first_after_gap = None;
        let mut has_touching_rows = false;
        while !self.is_grid_over(rows, sequel)? {
            if let [_, Some(height), _] = rows.size[..]
                && !rows.read.is_empty()
                && rows.read.len().is_multiple_of(height)
            {
                self.source.arrive_at(Place::BetweenLevels(rows.format.slot));
            }
            let previous = self.source.position;
            let line =
                if keeps_blanks { self.source.take()? } else { self.source.take_filled()? };
            let Some(line) = line else {
                let row = |count| format!("row {} of {count}", rows.read.len() + 1);
                let fault = self.cut_off(&count.map_or("its grid".to_owned(), row));
                return Err(self.with_heights(fault, rows.format));
            };
            if count.is_none() && !rows.read.is_empty() {
                match line.position() > previous + 1 {
                    true => _ = first_after_gap.get_or_insert_with(|| line.quote_whole()),
                    false => has_touching_rows = true,
                }
            }
            let row = self.without_delimiters(rows, line)?;
            self.add_row(rows, row)?;
            let closing = match sequel {
                Sequel::More { closing, .. } if count.is_none() => closing,
                _ => None,
            };
            has_touching_rows |= self.clean_rows(rows, closing)?;
        }
        self.warn_of_doubtful_delimiter(rows);
        // A blank line after every row is how a page pastes. After some rows, it separates two grids.
        match first_after_gap.filter(|_| has_touching_rows) {
            Some(row) => Err(Diagnostic::input("a blank line splits the grid")
                .quote(row, "this row comes after it")),
            None => Ok(()),
        }
    }

    fn is_grid_over(&mut self, rows: &mut Rows, sequel: Sequel) -> Fallible<bool> {
        Ok(match (rows.count(), sequel) {
            (Some(count), _) => rows.read.len() == count,
            (None, Sequel::Nothing) if rows.format.padded => !self.source.has_filled()?,
            (None, _) if rows.read.is_empty() => false,
            (None, Sequel::Nothing) => self.is_at_break(sequel)?,
            (None, Sequel::More { next, .. }) => {
                self.take_empty_rows(rows, next)?;
                self.is_at_break(sequel)? || self.starts_something_else(rows)?
            }
        })
    }

    /// Whether the next line cannot be one more row of a grid with no stated height.
    fn starts_something_else(&mut self, rows: &Rows) -> Fallible<bool> {
        let comments = self.source.comments_passed;
        let Some(line) = self.source.peek_at(0)?.filter(|line| line.comments == comments) else {
            return Ok(true);
        };
        let plain = rows
            .delimiter
            .and_then(|delimiter| table::plain_row(rows.format, line, delimiter).ok());
        let text = &plain.as_ref().unwrap_or(line).text;
        let width = rows.read[0].1;
        Ok(match rows.format.alphabet {
            Alphabet::Numbers(_) => text.split_whitespace().count() != width,
            // Where a title is a comment, a line that follows a row directly is a row, sound or not.
            Alphabet::Letters(_) if rows.format.compressed && !self.format.comments.is_empty() => {
                false
            }
            Alphabet::Letters(_) => {
                let is_cell = |c: &char| {
                    !(c.is_ascii_whitespace()
                        || rows.format.compressed && GridFormat::RUN_LENGTH_SYMBOLS.contains(*c))
                };
                let cells = || characters(text).filter(is_cell);
                cells().any(|cell| !rows.letters.has(cell)) && cells().count() != width
                    || cells().all(|cell| !rows.letters.has(cell))
            }
        })
    }

    /// Among padded grids that follow one another, blank lines are empty rows if the rows on one side
    /// of them lack a mark that every grid must have.
    fn take_empty_rows(&mut self, rows: &mut Rows, next: &[Item]) -> Fallible<()> {
        let is_repeated = matches!(next, [Item { kind: ItemKind::Grid(grid), .. }] if grid.slot == rows.format.slot);
        if !rows.format.padded
            || !is_repeated
            || !self.source.peek_at(0)?.is_some_and(Line::is_blank)
        {
            return Ok(());
        }
        let blanks = self.source.distance_to_filled(0)?;
        let comments = self.source.comments_passed;
        let mut later: Vec<Line> = Vec::new();
        while let Some(line) = self.source.peek_at(blanks + later.len())?.filter(|line| {
            !line.is_blank()
                && line.comments == comments
                && could_start(next, line, Fit::AsItStands)
        }) {
            later.push(line.clone());
        }
        let Some(first) = later.first() else { return Ok(()) };
        let mut is_incomplete = false;
        for mark in &rows.format.marks {
            let is_mark = |cell: char| mark.cells.contains(&(cell as i64));
            is_incomplete |= self.evaluator.evaluate(&mark.count.low)?.as_int() > 0
                && !(later.iter().any(|line| line.text.contains(is_mark))
                    && rows.characters().any(is_mark));
        }
        if !is_incomplete {
            return Ok(());
        }
        self.repair(Notice::Cells, || {
            Diagnostic::warning("a blank line is read as an empty row, because the rows on one side of it are not a whole grid")
                .quote(first.quote_whole(), "this row comes after it")
        })?;
        for _ in 0..blanks {
            let blank = self.source.take()?.unwrap_or_default();
            self.add_row(rows, blank.with_text(String::new()))?;
        }
        Ok(())
    }
}
