//! Reads long stretches of lines that are just as a judge would write them. A line that is anything
//! else is left to the readers that repair and refuse.

use super::Evaluator;
use super::grid::Rows;
use super::reader::{Notice, Reader};
use crate::diagnostic::Fallible;
use crate::ir::{Alphabet, Expr, Field, Limits, LinePart, Records, Slot, Token};
use crate::limits;
use crate::value::{Cells, Value};

/// Takes an integer from the front, if it is short enough to be sure to fit.
#[inline(always)]
pub fn integer(bytes: &mut &[u8]) -> Option<i64> {
    let is_negative = bytes.first() == Some(&b'-');
    let digits = &bytes[usize::from(is_negative)..];
    let (mut number, mut length) = (0_i64, 0);
    while let Some(digit @ 0..10) = digits.get(length).map(|byte| byte.wrapping_sub(b'0')) {
        number = number.wrapping_mul(10).wrapping_add(digit.into());
        length += 1;
    }
    *bytes = &digits[length..];
    (1..=18).contains(&length).then(|| if is_negative { -number } else { number })
}

/// One end of a field's limits.
#[derive(Clone, Copy)]
enum Bound {
    Fixed(i64),
    /// The index of an earlier field of the record.
    Field(usize),
}

enum Part<'f> {
    Literal(&'f [u8]),
    Integer([Bound; 2]),
    /// A bit for each character that it may be.
    Character(u128),
}

/// A record of one line, whose fields are integers and characters.
pub struct Pattern<'f>(Vec<Part<'f>>);

impl Pattern<'_> {
    /// The records that have these fields, end to end.
    pub fn records(&self, words: &[i64]) -> impl Iterator<Item = Value> {
        let fields = || self.0.iter().filter(|part| !matches!(part, Part::Literal(_)));
        let value = |(part, word): (&Part, &i64)| match part {
            Part::Character(_) => Value::character(*word as u64),
            _ => Value::Int(*word),
        };
        let rows = words.chunks_exact(fields().count());
        rows.map(move |row| Value::tuple(fields().zip(row).map(value).collect()))
    }

    /// Adds the record's fields to `words`. After `None`, some may have been added.
    #[inline(always)]
    fn scan(&self, mut line: &[u8], words: &mut Vec<i64>) -> Option<()> {
        let first = words.len();
        for part in &self.0 {
            match part {
                Part::Literal([only]) => _ = line.split_off_first().filter(|own| *own == only)?,
                Part::Literal(literal) => line = line.strip_prefix(*literal)?,
                Part::Integer(bounds) => {
                    let [low, high] = bounds.map(|bound| match bound {
                        Bound::Fixed(number) => number,
                        Bound::Field(index) => words[first + index],
                    });
                    words.push(integer(&mut line).filter(|number| (low..=high).contains(number))?);
                }
                Part::Character(allowed) => {
                    let code = *line.split_off_first().filter(|code| code.is_ascii_graphic())?;
                    words.push((allowed >> code & 1 == 1).then_some(code.into())?);
                }
            }
        }
        line.is_empty().then_some(())
    }
}

/// Adds the numbers of a row. After `None`, some may have been added.
#[inline(always)]
fn scan_numbers(mut line: &[u8], [low, high]: [i64; 2], cells: &mut Vec<i64>) -> Option<()> {
    loop {
        cells.push(integer(&mut line).filter(|number| (low..=high).contains(number))?);
        if line.is_empty() {
            return Some(());
        }
        line = line.strip_prefix(b" ")?.trim_ascii_start();
    }
}

impl<'r, E: Evaluator> Reader<'r, E> {
    /// The limits, unless they have been warned of already and so no longer matter.
    fn watched<'l>(&self, limits: Option<&'l Limits>) -> Option<&'l Limits> {
        limits.filter(|_| !self.has_noticed(Notice::PastLimits))
    }

    fn bound(&mut self, end: &Expr, fields: &[Slot]) -> Option<Bound> {
        if let Some(index) = fields.iter().position(|field| end.as_load() == Some(*field)) {
            return Some(Bound::Field(index));
        }
        let is_fixed = !fields.iter().any(|field| end.loads(*field));
        Some(Bound::Fixed(is_fixed.then(|| self.evaluator.evaluate(end).ok())??.as_int()))
    }

    fn part(&mut self, field: &Field, fields: &[Slot]) -> Option<Part<'r>> {
        if field.count.is_some() || field.default.is_some() {
            return None;
        }
        match (field.token, self.watched(field.limits.as_ref()), &field.letters) {
            (Token::Int, None, None) => Some(Part::Integer([i64::MIN, i64::MAX].map(Bound::Fixed))),
            (Token::Int, Some(Limits { low, high, .. }), None) => {
                Some(Part::Integer([self.bound(low, fields)?, self.bound(high, fields)?]))
            }
            (Token::Char, None, None) => Some(Part::Character(u128::MAX)),
            (Token::Char, None, Some(letters)) => {
                let bits = letters.iter().filter_map(|letter| 1_u128.checked_shl(*letter as u32));
                Some(Part::Character(bits.fold(0, |all, bit| all | bit)))
            }
            _ => None,
        }
    }

    /// `None` if the records are too rich to be read in stretches.
    pub(super) fn pattern(&mut self, records: &'r Records) -> Option<Pattern<'r>> {
        let [only] = &records.items[..] else { return None };
        let parts = only
            .as_line()
            .filter(|_| records.requirements.is_empty() && !records.fields.is_empty())?;
        let part = |part: &'r LinePart| match part {
            LinePart::Literal(text) => text.is_ascii().then_some(Part::Literal(text.as_bytes())),
            LinePart::Field(field) => self.part(field, &records.fields),
        };
        parts.iter().map(part).collect::<Option<_>>().map(Pattern)
    }

    /// Adds the fields of at most this many records to `words`, and says how many records it has read.
    pub(super) fn clean_records(
        &mut self,
        pattern: &Pattern,
        most: usize,
        words: &mut Vec<i64>,
    ) -> Fallible<usize> {
        self.source.take_while(most, |line| {
            let before = words.len();
            let is_record = pattern.scan(line, words).is_some();
            if !is_record {
                words.truncate(before);
            }
            is_record
        })
    }

    /// Adds rows like the latest one, and says whether there were any.
    pub(super) fn clean_rows(&mut self, rows: &mut Rows) -> Fallible<bool> {
        let format = rows.format;
        let latest = rows.read.last().filter(|_| !format.padded && !format.compressed);
        let Some(&(_, width @ 1..)) = latest else { return Ok(false) };
        let most =
            rows.count().unwrap_or(limits::GRID_CELLS / width).saturating_sub(rows.read.len());
        let count = match (&mut rows.cells, &format.alphabet) {
            (Cells::Numbers(cells), Alphabet::Numbers(limits)) => {
                let ends = match self.watched(Some(limits)) {
                    Some(Limits { low, high, .. }) => {
                        [self.evaluator.evaluate(low)?, self.evaluator.evaluate(high)?]
                            .map(|end| end.as_int())
                    }
                    None => [i64::MIN, i64::MAX],
                };
                self.source.take_while(most, |line| {
                    let end = cells.len() + width;
                    let is_row = scan_numbers(line, ends, cells).is_some() && cells.len() == end;
                    cells.truncate(if is_row { end } else { end - width });
                    is_row
                })?
            }
            (Cells::Chars(cells), _) if !format.spaced && rows.letters.are_plain() => {
                self.source.take_while(most, |line| {
                    let is_row = line.len() == width && rows.letters.has_all(line);
                    cells.extend_from_slice(if is_row { line } else { &[] });
                    is_row
                })?
            }
            _ => 0,
        };
        let last = self.source.latest.as_ref().map_or(0, |line| line.number);
        rows.read.extend((last + 1 - count..=last).map(|number| (number, width)));
        Ok(count > 0)
    }
}
