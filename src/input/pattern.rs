//! What a line looks like that is just as a judge would write it, with the sizes and limits worked out.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Evaluator;
use super::cells::Letters;
use crate::ir::{Alphabet, Expr, Field, GridFormat, Limits, LinePart, Records, Token};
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
pub enum Bound {
    Fixed(i64),
    /// The index of an earlier field of the record.
    Field(usize),
}

pub enum Part<'f> {
    Literal(&'f [u8]),
    Integer([Bound; 2]),
    /// A bit for each character that it may be.
    Character(u128),
}

/// A record of one line, whose fields are integers and characters.
pub struct Pattern<'f> {
    parts: Vec<Part<'f>>,
    /// The indexes of the fields that are named `_`, which a record does not keep.
    ignored: Vec<usize>,
}

impl Part<'_> {
    /// Takes this part from the front of the line, and adds a field's word to `words`. The record's
    /// earlier fields are there from `first` on.
    #[inline(always)]
    pub fn scan(&self, line: &mut &[u8], words: &mut Vec<i64>, first: usize) -> Option<()> {
        match self {
            Self::Literal([only]) => _ = line.split_off_first().filter(|own| *own == only)?,
            Self::Literal(literal) => *line = line.strip_prefix(*literal)?,
            Self::Integer(bounds) => {
                let [low, high] = bounds.map(|bound| match bound {
                    Bound::Fixed(number) => number,
                    Bound::Field(index) => words[first + index],
                });
                words.push(integer(line).filter(|number| (low..=high).contains(number))?);
            }
            Self::Character(allowed) => {
                let code = *line.split_off_first().filter(|code| code.is_ascii_graphic())?;
                words.push((allowed >> code & 1 == 1).then_some(code.into())?);
            }
        }
        Some(())
    }

    /// The value of a field that has this word.
    pub fn value(&self, word: i64) -> Value {
        if let Self::Character(_) = self { Value::character(word as u64) } else { Value::Int(word) }
    }
}

impl Pattern<'_> {
    /// The records that have these fields, end to end.
    pub fn records(&self, words: &[i64]) -> impl Iterator<Item = Value> {
        let fields = self.parts.iter().filter(|part| !matches!(part, Part::Literal(_)));
        let kept = fields.enumerate().filter(|(index, _)| !self.ignored.contains(index));
        let kept: SmallVec<[&Part; 8]> = kept.map(|(_, part)| part).collect();
        words.chunks_exact(kept.len()).map(move |row| {
            Value::tuple(kept.iter().zip(row).map(|(part, word)| part.value(*word)).collect())
        })
    }

    /// Adds the record's fields to `words`. After `None`, some may have been added.
    #[inline(always)]
    pub fn scan(&self, mut line: &[u8], words: &mut Vec<i64>) -> Option<()> {
        let first = words.len();
        for part in &self.parts {
            part.scan(&mut line, words, first)?;
        }
        self.ignored.iter().rev().for_each(|index| _ = words.remove(first + index));
        line.is_empty().then_some(())
    }
}

/// The rows of a grid that is neither padded nor compressed.
#[derive(Clone, Copy)]
pub struct RowPattern<'f> {
    format: &'f GridFormat,
    letters: &'f Letters,
    /// The least and the greatest number that is not a mark.
    ends: [i64; 2],
}

impl RowPattern<'_> {
    /// Adds the line's cells if it is a row of this width, and says whether it is.
    #[inline(always)]
    pub fn scan(&self, line: &[u8], width: usize, cells: &mut Cells) -> bool {
        match cells {
            Cells::Numbers(cells) => {
                let end = cells.len() + width;
                let is_row = self.scan_numbers(line, cells).is_some() && cells.len() == end;
                cells.truncate(if is_row { end } else { end - width });
                is_row
            }
            Cells::Chars(cells) if self.format.spaced => {
                let first = cells.len();
                cells.extend(line.iter().step_by(2));
                let is_row = line.len() + 1 == 2 * width
                    && line.iter().skip(1).step_by(2).all(|gap| *gap == b' ')
                    && self.letters.has_all(&cells[first..]);
                cells.truncate(if is_row { first + width } else { first });
                is_row
            }
            Cells::Chars(cells) => {
                let is_row = line.len() == width && self.letters.has_all(line);
                cells.extend_from_slice(if is_row { line } else { &[] });
                is_row
            }
            Cells::Wide(_) => false,
        }
    }

    /// After `None`, some numbers may have been added.
    #[inline(always)]
    fn scan_numbers(&self, mut line: &[u8], cells: &mut Vec<i64>) -> Option<()> {
        let [low, high] = self.ends;
        loop {
            let number = integer(&mut line)?;
            cells.push(((low..=high).contains(&number) || self.is_mark(number)).then_some(number)?);
            if line.is_empty() {
                return Some(());
            }
            line = line.strip_prefix(b" ")?.trim_ascii_start();
        }
    }

    #[cold]
    fn is_mark(&self, number: i64) -> bool {
        self.format.marks.iter().any(|mark| mark.cells.contains(&number))
    }
}

/// Makes patterns, with the values that sizes and limits have now. `None` is for what is too rich, and for
/// an error, which the careful readers then meet.
pub struct Patterns<'p, E> {
    pub evaluator: &'p mut E,
    /// Limits no longer matter once they have been warned of.
    pub has_warned: bool,
}

impl<E: Evaluator> Patterns<'_, E> {
    #[inline]
    pub fn number(&mut self, expr: &Expr) -> Option<i64> {
        match (expr.as_constant(), expr.as_load()) {
            (Some(value), _) => Some(value.as_int()),
            (_, Some(slot)) if let Value::Int(number) = self.evaluator.slot(slot) => Some(*number),
            _ => Some(self.evaluator.evaluate(expr).ok()?.as_int()),
        }
    }

    /// The least and the greatest number that needs no warning.
    pub fn ends(&mut self, limits: &Limits) -> Option<[i64; 2]> {
        let ends = [self.number(&limits.low)?, self.number(&limits.high)?];
        Some(if self.has_warned { [i64::MIN, i64::MAX] } else { ends })
    }

    #[inline(always)]
    fn bound(&mut self, end: &Expr, parts: &[LinePart]) -> Option<Bound> {
        if let Some(value) = end.as_constant() {
            return Some(Bound::Fixed(value.as_int()));
        }
        let fields = || LinePart::fields(parts).map(|field| field.slot);
        match fields().position(|field| end.as_load() == Some(field)) {
            Some(index) => Some(Bound::Field(index)),
            None if !end.is_trivial() && fields().any(|field| end.loads(field)) => None,
            None => self.number(end).map(Bound::Fixed),
        }
    }

    /// `parts` are those of the whole line.
    #[inline(always)]
    pub fn part<'f>(&mut self, part: &'f LinePart, parts: &[LinePart]) -> Option<Part<'f>> {
        let field = match part {
            LinePart::Literal(text) => {
                return text.is_ascii().then_some(Part::Literal(text.as_bytes()));
            }
            LinePart::Field(field) if field.count.is_some() || field.default.is_some() => {
                return None;
            }
            LinePart::Field(field) => field,
        };
        match (field.token, field.limits.as_ref().filter(|_| !self.has_warned), &field.letters) {
            (Token::Int, None, None) => Some(Part::Integer([i64::MIN, i64::MAX].map(Bound::Fixed))),
            (Token::Int, Some(Limits { low, high, .. }), None) => {
                Some(Part::Integer([self.bound(low, parts)?, self.bound(high, parts)?]))
            }
            (Token::Char, None, None) => Some(Part::Character(u128::MAX)),
            (Token::Char, None, Some(letters)) => {
                let bits = letters.iter().filter_map(|letter| 1_u128.checked_shl(*letter as u32));
                Some(Part::Character(bits.fold(0, |all, bit| all | bit)))
            }
            _ => None,
        }
    }

    pub fn records<'f>(&mut self, records: &'f Records) -> Option<Pattern<'f>> {
        let [only] = &records.items[..] else { return None };
        let is_plain = records.requirements.is_empty() && !records.fields.is_empty();
        let parts = only.as_line().filter(|_| is_plain)?;
        let is_ignored = |field: &Field| !records.fields.contains(&field.slot);
        Some(Pattern {
            parts: parts.iter().map(|part| self.part(part, parts)).collect::<Option<_>>()?,
            ignored: LinePart::fields(parts).positions(is_ignored).collect(),
        })
    }

    pub fn rows<'f>(
        &mut self,
        format: &'f GridFormat,
        letters: &'f Letters,
    ) -> Option<RowPattern<'f>> {
        let ends = match &format.alphabet {
            _ if format.padded || format.compressed => None,
            Alphabet::Numbers(limits) => self.ends(limits),
            Alphabet::Letters(_) => letters.are_plain().then_some([0; 2]),
        };
        Some(RowPattern { format, letters, ends: ends? })
    }
}
