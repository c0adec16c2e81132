//! Reads a whole case at once, if it lies in the stream's buffer and every line of it is clean. An input
//! of many small cases then costs little more than its bytes. Any other case is read item by item.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::cells::Letters;
use super::marks::marked;
use super::pattern_maker::PatternMaker;
use super::reader::{Notice, Reader};
use super::stretch::Stretch;
use super::{Case, Evaluator, Packed};
use crate::diagnostic::{Fallible, Quote};
use crate::ir::{Alphabet, Cases, Expr, GridFormat, ItemKind, LinePart, Records, Slot};
use crate::limits;
use crate::value::{Cells, Grid, Shape, Value};

struct Scanner<'s, 'b, E> {
    lines: &'s mut Stretch<'b>,
    patterns: PatternMaker<'s, E>,
    alphabets: &'s BTreeMap<Slot, Rc<Letters>>,
    packed: &'s [Slot],
    case: &'s mut Case,
    /// Room for a line's fields.
    scanned: &'s mut Packed,
}

impl<E: Evaluator> Reader<'_, E> {
    /// Whether it has read the case with this number. If not, it has taken nothing.
    pub(super) fn clean_case(&mut self, number: usize) -> Fallible<bool> {
        let format = self.format;
        let has_warned = self.has_noticed(Notice::PastLimits);
        let Self { source, evaluator, alphabets, packed, case, scanned, .. } = self;
        let is_read = source.take_stretch(|lines| {
            let first = lines.skip_blank_lines()?;
            if matches!(&format.cases, Cases::Until(closing) if may_begin(first, closing)) {
                return None;
            }
            evaluator.begin_case(number);
            let patterns = PatternMaker { evaluator, has_warned };
            let mut scanner = Scanner { lines, patterns, alphabets, packed, case, scanned };
            format.items.iter().try_for_each(|item| match &item.kind {
                ItemKind::Line(parts) => scanner.line(parts),
                ItemKind::Grid(format) => scanner.grid(format),
                ItemKind::Records(records) => scanner.records(records),
                ItemKind::Rest(..) => None,
            })
        })?;
        if !is_read {
            case.quotes.clear();
            case.packed.clear();
        }
        Ok(is_read)
    }
}

/// Whether the line's words are those of the closing text, as far as both have any.
pub fn may_begin(line: &[u8], closing: &str) -> bool {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.zip(closing.split_whitespace()).all(|(own, wanted)| own == wanted.as_bytes())
}

impl<E: Evaluator> Scanner<'_, '_, E> {
    fn amount(&mut self, expr: &Expr) -> Option<usize> {
        self.patterns.number(expr)?.try_into().ok()
    }

    fn line(&mut self, parts: &[LinePart]) -> Option<()> {
        let mut rest = self.lines.next()?;
        let length = rest.len();
        let (line_number, whole) = self.lines.latest();
        let line: Arc<str> = str::from_utf8(whole).ok()?.into();
        self.scanned.clear();
        for (index, written) in parts.iter().enumerate() {
            let start = length - rest.len();
            let part = self.patterns.part(parts, index, &[parts])?;
            part.scan(&mut rest, self.scanned, 0)?;
            if let LinePart::Field(field) = written {
                *self.patterns.evaluator.slot(field.slot) =
                    part.value(*self.scanned.words.last()?, self.scanned);
                let bytes = start..length - rest.len();
                let quote = Quote { line_number, line: Arc::clone(&line), bytes };
                if field.count.is_none() {
                    self.case.quotes.push((field.slot, quote));
                }
            }
        }
        rest.is_empty().then_some(())
    }

    fn records(&mut self, records: &Records) -> Option<()> {
        let pattern = self.patterns.records(records)?;
        self.scanned.clear();
        if let Some(count) = &records.count {
            let count = self.amount(count).filter(|count| *count <= limits::COLLECTION_ITEMS)?;
            (0..count).try_for_each(|_| pattern.scan(|| self.lines.next(), self.scanned))?;
        } else {
            let closing = records.until.as_deref()?;
            while let line = self.lines.next()?
                && line != closing.as_bytes()
            {
                let mut first = Some((!may_begin(line, closing)).then_some(line)?);
                pattern.scan(|| first.take().or_else(|| self.lines.next()), self.scanned)?;
            }
        }
        if self.packed.contains(&records.slot) {
            self.case.packed.push((records.slot, self.scanned.clone()));
        } else {
            *self.patterns.evaluator.slot(records.slot) =
                Value::list(pattern.records(self.scanned));
        }
        Some(())
    }

    fn grid(&mut self, format: &GridFormat) -> Option<()> {
        let [Some(rows), Some(cols)] = &format.size[..] else { return None };
        let (rows, cols) = (self.amount(rows)?, self.amount(cols)?);
        let shape = Shape::new([1, rows as i64, cols as i64], 2).ok();
        let shape = shape.filter(|shape| (1..=self.lines.bytes_left()).contains(&shape.cells()))?;
        // A first row with `[` may be an array's.
        let letters = self.alphabets.get(&format.slot).filter(|letters| !letters.has('['))?;
        let pattern = self.patterns.rows(format, letters)?;
        let mut cells = match format.alphabet {
            Alphabet::Numbers(_) => Cells::Numbers(Vec::with_capacity(shape.cells())),
            Alphabet::Letters(_) => Cells::Chars(Vec::with_capacity(shape.cells())),
        };
        (0..rows)
            .try_for_each(|_| pattern.scan(self.lines.next()?, cols, &mut cells).then_some(()))?;
        for (length, limits) in [cols, rows].into_iter().zip(format.limits.iter().rev()) {
            if let Some(limits) = limits {
                let [low, high] = self.patterns.ends(limits)?;
                (low..=high).contains(&(length as i64)).then_some(())?;
            }
        }
        for mark in &format.marks {
            let low = self.patterns.number(&mark.count.low)?;
            let high = self.patterns.number(&mark.count.high)?;
            let count = marked(&cells, mark).len() as i64;
            let is_excused = low < high && self.patterns.has_warned;
            (low <= count && (count <= high || is_excused)).then_some(())?;
        }
        *self.patterns.evaluator.slot(format.slot) = Grid::new(shape, cells).into();
        Some(())
    }
}
