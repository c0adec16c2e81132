//! What a line looks like that is just as a judge would write it, with the sizes and limits worked out.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Evaluator;
use super::cells::Letters;
use super::cursor::bits_of;
use crate::ir::{Alphabet, Expr, Field, GridFormat, Limits, LinePart, Records, Token};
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
pub enum Bound {
    Fixed(i64),
    /// The index of an earlier field of the record.
    Field(usize),
}

impl Bound {
    #[inline(always)]
    fn given(self, earlier: &[i64]) -> i64 {
        match self {
            Self::Fixed(number) => number,
            Self::Field(index) => earlier[index],
        }
    }
}

pub enum Part<'f> {
    Literal(&'f [u8]),
    Integer([Bound; 2]),
    /// A bit for each character that it may be.
    Character(u128),
    /// The same for each character of a word that ends at a blank.
    Word(u128),
    /// A list that ends the line, with one space between its items, and one before them if `is_apart`.
    Integers {
        bounds: [Bound; 2],
        count: Option<Bound>,
        is_apart: bool,
    },
}

/// The fields that have been read. The number of a word or a list is its index in `values`.
#[derive(Default)]
pub struct Fields {
    pub numbers: Vec<i64>,
    values: Vec<Value>,
}

impl Fields {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.values.clear();
    }
}

/// A record whose fields are integers, characters, words and lists of integers.
pub struct Pattern<'f> {
    lines: SmallVec<[Vec<Part<'f>>; 1]>,
    /// The indexes of the fields that are named `_`, which a record does not keep.
    ignored: Vec<usize>,
}

impl Part<'_> {
    /// Takes this part from the front of the line, and adds a field's number. The record's earlier
    /// fields are there from `first` on.
    #[inline(always)]
    pub fn scan(&self, line: &mut &[u8], fields: &mut Fields, first: usize) -> Option<()> {
        let numbers = &mut fields.numbers;
        match self {
            Self::Literal([only]) => _ = line.split_off_first().filter(|own| *own == only)?,
            Self::Literal(literal) => *line = line.strip_prefix(*literal)?,
            Self::Integer(bounds) => {
                let [low, high] = bounds.map(|bound| bound.given(&numbers[first..]));
                numbers.push(integer(line).filter(|number| (low..=high).contains(number))?);
            }
            Self::Character(allowed) => {
                let code = *line.split_off_first().filter(|code| code.is_ascii_graphic())?;
                numbers.push((allowed >> code & 1 == 1).then_some(code.into())?);
            }
            Self::Word(allowed) => {
                numbers.push(fields.values.len() as i64);
                fields.values.push(word(line, *allowed)?);
            }
            Self::Integers { bounds, count, is_apart } => {
                let given = |bound: Bound| bound.given(&numbers[first..]);
                let items = integers(std::mem::take(line), bounds.map(given), *is_apart)?;
                count.is_none_or(|count| given(count) == items.len() as i64).then_some(())?;
                numbers.push(fields.values.len() as i64);
                fields.values.push(Value::List(items.into()));
            }
        }
        Some(())
    }

    /// The value of a field that has this number.
    pub fn value(&self, number: i64, fields: &Fields) -> Value {
        match self {
            Self::Character(_) => Value::character(number as u64),
            Self::Word(_) | Self::Integers { .. } => fields.values[number as usize].clone(),
            _ => Value::Int(number),
        }
    }
}

#[inline(never)]
fn word(line: &mut &[u8], allowed: u128) -> Option<Value> {
    let is_letter = |code: &&u8| code.is_ascii_graphic() && allowed >> **code & 1 == 1;
    let letters = line.split_off(..line.iter().take_while(is_letter).count())?;
    str::from_utf8(letters).ok().filter(|word| !word.is_empty()).map(Value::text)
}

#[inline(never)]
fn integers(mut line: &[u8], [low, high]: [i64; 2], is_apart: bool) -> Option<Vec<Value>> {
    let mut items = Vec::new();
    while !line.is_empty() && items.len() < limits::COLLECTION_ITEMS {
        if is_apart || !items.is_empty() {
            line = line.strip_prefix(b" ")?;
        }
        items.push(Value::Int(integer(&mut line).filter(|number| (low..=high).contains(number))?));
    }
    line.is_empty().then_some(items)
}

impl Pattern<'_> {
    /// The records that have these fields, end to end.
    pub fn records(&self, fields: &Fields) -> impl Iterator<Item = Value> {
        let parts = self.lines.iter().flatten().filter(|part| !matches!(part, Part::Literal(_)));
        let kept = parts.enumerate().filter(|(index, _)| !self.ignored.contains(index));
        let kept: SmallVec<[&Part; 8]> = kept.map(|(_, part)| part).collect();
        fields.numbers.chunks_exact(kept.len()).map(move |row| {
            Value::tuple(kept.iter().zip(row).map(|(part, own)| part.value(*own, fields)).collect())
        })
    }

    /// Adds the fields of the record whose lines come next. After `None`, some may have been added.
    #[inline(always)]
    pub fn scan<'b>(
        &self,
        mut next_line: impl FnMut() -> Option<&'b [u8]>,
        fields: &mut Fields,
    ) -> Option<()> {
        let first = fields.numbers.len();
        for parts in &self.lines {
            let mut line = next_line()?;
            for part in parts {
                part.scan(&mut line, fields, first)?;
            }
            line.is_empty().then_some(())?;
        }
        self.ignored.iter().rev().for_each(|index| _ = fields.numbers.remove(first + index));
        Some(())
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

fn fields_of<'l>(lines: &'l [&[LinePart]]) -> impl Iterator<Item = &'l Field> {
    lines.iter().flat_map(|parts| LinePart::fields(parts))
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
    fn bound(&mut self, end: &Expr, lines: &[&[LinePart]]) -> Option<Bound> {
        if let Some(value) = end.as_constant() {
            return Some(Bound::Fixed(value.as_int()));
        }
        let fields = || fields_of(lines).map(|field| field.slot);
        match fields().position(|field| end.as_load() == Some(field)) {
            Some(index) => Some(Bound::Field(index)),
            None if !end.is_trivial() && fields().any(|field| end.loads(field)) => None,
            None => self.number(end).map(Bound::Fixed),
        }
    }

    /// The part of a line at this index. `lines` are those of the whole record.
    #[inline(always)]
    pub fn part<'f>(
        &mut self,
        line: &'f [LinePart],
        index: usize,
        lines: &[&[LinePart]],
    ) -> Option<Part<'f>> {
        let parts = &line[index..];
        let field = match &parts[0] {
            LinePart::Literal(text) => {
                return text.is_ascii().then_some(Part::Literal(text.as_bytes()));
            }
            LinePart::Field(field) if field.default.is_some() => return None,
            LinePart::Field(field) => field,
        };
        if field.token == Token::Int && field.letters.is_none() {
            let bounds = match field.limits.as_ref().filter(|_| !self.has_warned) {
                Some(Limits { low, high, .. }) => {
                    [self.bound(low, lines)?, self.bound(high, lines)?]
                }
                None => [i64::MIN, i64::MAX].map(Bound::Fixed),
            };
            let count = match &field.count {
                None => return Some(Part::Integer(bounds)),
                Some(_) if parts.len() > 1 => return None,
                Some(Some(count)) => Some(self.bound(count, lines)?),
                Some(None) => None,
            };
            let is_apart = matches!(line[..index], [.., LinePart::Field(_)]);
            return Some(Part::Integers { bounds, count, is_apart });
        }
        let letters =
            || field.letters.as_ref().map_or(u128::MAX, |own| bits_of(own.iter().copied()));
        let is_blank = |next: &LinePart| matches!(next, LinePart::Literal(text) if text == " ");
        match (field.token, field.limits.as_ref().filter(|_| !self.has_warned)) {
            _ if field.count.is_some() => None,
            (Token::Char, None) => Some(Part::Character(letters())),
            // These could be a spreadsheet's empty row, or Markdown's fence.
            (Token::Word, None) if parts.get(1).is_none_or(is_blank) => {
                Some(Part::Word(letters() & !bits_of(",;`~".chars())))
            }
            _ => None,
        }
    }

    pub fn records<'f>(&mut self, records: &'f Records) -> Option<Pattern<'f>> {
        let is_plain = records.requirements.is_empty() && !records.fields.is_empty();
        let lines = records.items.iter().map(|item| item.as_line().filter(|_| is_plain));
        let lines: SmallVec<[&[LinePart]; 2]> = lines.collect::<Option<_>>()?;
        let line = |parts: &&'f [LinePart]| {
            (0..parts.len()).map(|index| self.part(parts, index, &lines)).collect()
        };
        let is_ignored = |field: &Field| !records.fields.contains(&field.slot);
        Some(Pattern {
            lines: lines.iter().map(line).collect::<Option<_>>()?,
            ignored: fields_of(&lines).positions(is_ignored).collect(),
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
