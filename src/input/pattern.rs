//! What a line looks like that is just as a judge would write it, with the sizes and limits worked out.

use itertools::Itertools;
use smallvec::SmallVec;

use super::cells::Letters;
use super::cursor::bits_of;
use super::{Evaluator, Packed};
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

/// What a field, or an item of a list, may be.
#[derive(Clone, Copy)]
pub enum Scalar {
    Integer([Bound; 2]),
    /// A bit for each character that it may be.
    Character(u128),
    /// The same for each character of a text, which ends at any other.
    Text(u128),
}

pub enum Part<'f> {
    Literal(&'f [u8]),
    Scalar(Scalar),
    /// A list that ends the line, with one space between its items, and one before them if `is_apart`.
    List {
        item: Scalar,
        count: Option<Bound>,
        is_apart: bool,
    },
}

/// A bit for each character that leaves a mark.
const GRAPHIC: u128 = (1 << 0x7f) - (1 << b'!');

/// A record whose fields are integers, characters, texts and lists of those.
pub struct Pattern<'f> {
    lines: SmallVec<[Vec<Part<'f>>; 1]>,
    /// The indexes of the fields that are named `_`, which a record does not keep.
    ignored: Vec<usize>,
}

impl Scalar {
    /// Takes it from the front of the line, and gives its word. The record's earlier fields are in
    /// `packed` from `first` on.
    #[inline(always)]
    pub fn scan(&self, line: &mut &[u8], packed: &mut Packed, first: usize) -> Option<i64> {
        match self {
            Self::Integer(bounds) => {
                let [low, high] = bounds.map(|bound| bound.given(&packed.words[first..]));
                integer(line).filter(|number| (low..=high).contains(number))
            }
            Self::Character(allowed) => line
                .split_off_first()
                .filter(|code| has(*allowed, **code))
                .map(|code| (*code).into()),
            Self::Text(allowed) => text(line, *allowed, packed),
        }
    }

    /// The same for an item of a list that comes after one space.
    #[inline(always)]
    pub fn scan_next(&self, line: &mut &[u8], packed: &mut Packed, first: usize) -> Option<i64> {
        *line = line.strip_prefix(b" ")?;
        self.scan(line, packed, first)
    }

    pub fn value(&self, word: i64, packed: &Packed) -> Value {
        match self {
            Self::Integer(_) => Value::Int(word),
            Self::Character(_) => Value::character(word as u64),
            Self::Text(_) => Value::text(packed.text(word)),
        }
    }
}

#[inline(always)]
fn has(allowed: u128, code: u8) -> bool {
    code.is_ascii() && allowed >> code & 1 == 1
}

#[inline(never)]
fn text(line: &mut &[u8], allowed: u128, packed: &mut Packed) -> Option<i64> {
    let letters = line.split_off(..line.iter().take_while(|code| has(allowed, **code)).count())?;
    letters.first().filter(|code| **code != b' ')?;
    Some(packed.add_text(str::from_utf8(letters).ok()?))
}

impl Part<'_> {
    /// Takes this part from the front of the line, and adds a field's word.
    #[inline(always)]
    pub fn scan(&self, line: &mut &[u8], packed: &mut Packed, first: usize) -> Option<()> {
        let word = match self {
            Self::Literal([only]) => return (line.split_off_first()? == only).then_some(()),
            Self::Literal(literal) => return line.strip_prefix(*literal).map(|rest| *line = rest),
            Self::Scalar(scalar) => scalar.scan(line, packed, first)?,
            Self::List { item, count, is_apart } => {
                let word = list(std::mem::take(line), item, *is_apart, packed, first)?;
                let count = count.map(|count| count.given(&packed.words[first..]));
                count.is_none_or(|count| count == packed.list(word).len() as i64).then_some(word)?
            }
        };
        packed.words.push(word);
        Some(())
    }

    /// The value of a field that has this word.
    pub fn value(&self, word: i64, packed: &Packed) -> Value {
        match self {
            Self::Literal(_) => Value::Unset,
            Self::Scalar(scalar) => scalar.value(word, packed),
            Self::List { item, .. } => {
                Value::list(packed.list(word).iter().map(|own| item.value(*own, packed)))
            }
        }
    }
}

#[inline(never)]
fn list(
    mut line: &[u8],
    item: &Scalar,
    is_apart: bool,
    packed: &mut Packed,
    first: usize,
) -> Option<i64> {
    let start = packed.items.len();
    if !is_apart && !line.is_empty() {
        let word = item.scan(&mut line, packed, first)?;
        packed.items.push(word);
    }
    while !line.is_empty() && packed.items.len() - start < limits::COLLECTION_ITEMS {
        let word = item.scan_next(&mut line, packed, first)?;
        packed.items.push(word);
    }
    line.is_empty().then(|| packed.close_list(start))
}

impl Pattern<'_> {
    /// The records that have these fields, end to end.
    pub fn records(&self, fields: &Packed) -> impl Iterator<Item = Value> {
        let parts = self.lines.iter().flatten().filter(|part| !matches!(part, Part::Literal(_)));
        let kept = parts.enumerate().filter(|(index, _)| !self.ignored.contains(index));
        let kept: SmallVec<[&Part; 8]> = kept.map(|(_, part)| part).collect();
        fields.words.chunks_exact(kept.len()).map(move |row| {
            Value::tuple(kept.iter().zip(row).map(|(part, own)| part.value(*own, fields)).collect())
        })
    }

    /// Adds the fields of the record whose lines come next. After `None`, some may have been added.
    #[inline(always)]
    pub fn scan<'b>(
        &self,
        mut next_line: impl FnMut() -> Option<&'b [u8]>,
        fields: &mut Packed,
    ) -> Option<()> {
        let first = fields.words.len();
        for parts in &self.lines {
            let mut line = next_line()?;
            for part in parts {
                part.scan(&mut line, fields, first)?;
            }
            line.is_empty().then_some(())?;
        }
        self.ignored.iter().rev().for_each(|index| _ = fields.words.remove(first + index));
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
        let scalar = self.scalar(field, lines)?;
        let is_blank = |next: &LinePart| matches!(next, LinePart::Literal(text) if text == " ");
        let Some(count) = &field.count else {
            let ends_plainly = match field.token {
                Token::Word => parts.get(1).is_none_or(is_blank),
                Token::Text => matches!(line, [.., LinePart::Literal(_), _]) && parts.len() == 1,
                _ => true,
            };
            return ends_plainly.then_some(Part::Scalar(scalar));
        };
        let count = match count {
            Some(count) => Some(self.bound(count, lines)?),
            None => None,
        };
        let is_apart = matches!(line[..index], [.., LinePart::Field(_)]);
        (parts.len() == 1).then_some(Part::List { item: scalar, count, is_apart })
    }

    /// The field, or one of its items if it is a list.
    #[inline(always)]
    pub fn scalar(&mut self, field: &Field, lines: &[&[LinePart]]) -> Option<Scalar> {
        let letters = field.letters.as_ref().map_or(u128::MAX, |own| bits_of(own.iter().copied()));
        // These could be a spreadsheet's empty row, Markdown's fence or the end of a list's item.
        let plain = || letters & !bits_of(",;`~".chars());
        let is_list = field.count.is_some();
        match (field.token, field.limits.as_ref().filter(|_| !self.has_warned)) {
            (Token::Int, _) if field.letters.is_some() => None,
            (Token::Int, None) => Some(Scalar::Integer([i64::MIN, i64::MAX].map(Bound::Fixed))),
            (Token::Int, Some(Limits { low, high, .. })) => {
                Some(Scalar::Integer([self.bound(low, lines)?, self.bound(high, lines)?]))
            }
            (Token::Char, None) if is_list => Some(Scalar::Character(plain() & GRAPHIC)),
            (Token::Char, None) => Some(Scalar::Character(letters & GRAPHIC)),
            (Token::Word, None) => Some(Scalar::Text(plain() & GRAPHIC)),
            (Token::Text, None) if !is_list => Some(Scalar::Text(plain() & (GRAPHIC | 1 << b' '))),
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
