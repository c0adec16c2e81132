//! Reads the items that go on for many lines: lists of records, and `rest`.

use super::cells::{Letters, Spacing};
use super::exact;
use super::layout::Place;
use super::lookahead::{Fit, could_start};
use super::reader::{Notice, Reader, Sequel};
use super::source::Line;
use super::{Evaluator, Packed};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::ir::{Item, LinePart, Records, Slot, Token};
use crate::limits;
use crate::value::{Cells, Value};

impl<'r, E: Evaluator> Reader<'r, E> {
    /// Whether an item with no size ends here: at the end of the input or, if more may follow, at
    /// a blank line or the closing text.
    pub(super) fn is_at_break(&mut self, sequel: Sequel) -> Fallible<bool> {
        Ok(match sequel {
            Sequel::Nothing => self.source.peek_filled()?.is_none(),
            Sequel::More { closing, .. } => {
                self.source.peek_at(0)?.is_none_or(Line::is_blank)
                    || closing.map_or(Ok(false), |closing| self.is_at_closing(closing))?
            }
        })
    }

    /// Whether the next line fits what follows the records better than it fits one more of them.
    fn is_at_sequel(&mut self, records: &Records, sequel: Sequel) -> Fallible<bool> {
        let Sequel::More { next, closing } = sequel else { return Ok(false) };
        let Some(line) = self.source.peek_at(0)? else { return Ok(true) };
        for fit in [Fit::AsItStands, Fit::Repaired] {
            if could_start(&records.items, line, fit) {
                return Ok(false);
            }
            if could_start(next, line, fit) {
                return Ok(true);
            }
        }
        closing.map_or(Ok(false), |closing| self.is_at_closing(closing))
    }

    /// Whether a list with no count has no more records.
    fn is_list_over(
        &mut self,
        records: &Records,
        sequel: Sequel,
        keeps_blanks: bool,
    ) -> Fallible<bool> {
        let is_at_break = match (&records.until, sequel) {
            (Some(_), _) if keeps_blanks && self.source.peek_at(0)?.is_some_and(Line::is_blank) => {
                return Ok(false);
            }
            (Some(closing), _) => return self.take_closing(closing, &records.items, None),
            (None, Sequel::Nothing) if keeps_blanks => !self.source.has_filled()?,
            // Records of several lines may have blank lines between them.
            _ if records.items.len() > 1 => self.source.peek_filled()?.is_none(),
            _ => self.is_at_break(sequel)?,
        };
        Ok(is_at_break || self.is_at_sequel(records, sequel)?)
    }

    /// Lines of `text` may be a picture, whose empty rows the reader skips.
    fn warn_of_skipped_rows(&mut self) -> Fallible<()> {
        let previous = self.source.position;
        let line = self.source.peek_filled_from(0)?.filter(|line| line.position() > previous + 1);
        if let Some(line) = line.cloned() {
            self.warn_of_lost_layout("the empty line before this one is dropped", &line);
        }
        Ok(())
    }

    pub(super) fn records(&mut self, records: &'r Records, sequel: Sequel<'r>) -> Fallible<()> {
        let count = records
            .count
            .as_ref()
            .map(|count| self.amount(count, "the number of lines"))
            .transpose()?;
        let mut list = Vec::new();
        let mut rows = Packed::default();
        let mut read = 0;
        let is_packed = self.packed.contains(&records.slot);
        let quotes = self.case.quotes.len();
        let only_line =
            records.items.first().filter(|_| records.items.len() == 1).and_then(Item::as_line);
        let opening = only_line.and_then(LinePart::opening);
        let keeps_blanks = opening == Some(Token::Raw);
        // Unless it is the last item, a list with no count ends at a blank line and cannot start with one.
        let ends_at_blank =
            count.is_none() && records.until.is_none() && !matches!(sequel, Sequel::Nothing);
        if !keeps_blanks || ends_at_blank {
            self.source.peek_filled()?;
        }
        let may_stretch = count.map_or(!ends_at_blank, |count| count > 2);
        let mut pattern = None;
        let mut had_noticed = None;
        loop {
            let is_over = match count {
                Some(count) => read == count,
                None => self.is_list_over(records, sequel, keeps_blanks)?,
            };
            if is_over {
                if is_packed {
                    self.case.packed.push((records.slot, rows));
                } else {
                    *self.evaluator.slot(records.slot) = Value::list(list);
                }
                return Ok(());
            }
            if let Some((count, expr)) = count.zip(records.count.as_ref())
                && (if keeps_blanks {
                    self.source.peek_at(0)?
                } else {
                    self.source.peek_filled()?
                })
                .is_none()
            {
                return Err(self.with_origin(
                    self.cut_off(&format!(
                        "entry {} of the {count} in `{}`",
                        read + 1,
                        records.name
                    )),
                    expr,
                ));
            }
            if read > 0 {
                self.source.arrive_at(Place::BetweenRecords(records.slot));
            }
            if opening == Some(Token::Text)
                && (read > 0 || count.is_some() || self.source.lines_taken == 0)
            {
                self.warn_of_skipped_rows()?;
            }
            let taken = self.source.lines_taken;
            self.items(
                &records.items,
                Sequel::More { next: &records.items, closing: records.until.as_deref() },
            )?;
            if count.is_none() {
                self.expect_progress(taken, "record")?;
            }
            for (condition, message) in &records.requirements {
                if !self.evaluator.evaluate(condition)?.as_bool() {
                    let fault = Diagnostic::input(self.evaluator.evaluate(message)?.to_string())
                        .label(condition.span, "required here");
                    return Err(self.with_origin(fault, condition));
                }
            }
            self.case.quotes.truncate(quotes);
            read = limits::collection(read as u128 + 1)?;
            let fields =
                records.fields.iter().map(|slot| std::mem::take(self.evaluator.slot(*slot)));
            if is_packed {
                fields.for_each(|field| rows.push(&field));
            } else {
                list.push(Value::tuple(fields.collect()));
            }
            // A new pattern forgets the limits that have been warned of.
            let noticed = Some(self.has_noticed(Notice::PastLimits));
            if may_stretch && std::mem::replace(&mut had_noticed, noticed) != noticed {
                pattern = self.patterns().records(records);
            }
            if let Some(pattern) = &pattern {
                let most = count.unwrap_or(usize::MAX).min(limits::COLLECTION_ITEMS) - read;
                read += self.clean_records(pattern, most, records.until.as_deref(), &mut rows)?;
                if !is_packed {
                    list.extend(pattern.records(&rows));
                    rows.clear();
                }
            }
        }
    }

    pub(super) fn rest(&mut self, slot: Slot, letters: &[char], sequel: Sequel) -> Fallible<()> {
        let alphabet = Letters::new(letters, false);
        let mut cells = Cells::Chars(Vec::new());
        self.source.peek_filled()?;
        while !self.is_at_break(sequel)? {
            let line = self.source.take()?.unwrap_or_default();
            if self.is_exact() {
                exact::expect_spacing(&line, "")?;
            }
            self.cells_of(&line, &alphabet, Spacing::Ignored, &mut cells)?;
            limits::collection(cells.len() as u128)?;
        }
        *self.evaluator.slot(slot) = Value::text(match cells {
            Cells::Chars(codes) => String::from_utf8(codes).expect("cells of one byte are ASCII"),
            cells => cells.characters().collect(),
        });
        Ok(())
    }
}
