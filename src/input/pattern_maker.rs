//! Makes patterns, with the values that sizes and limits have now. `None` is for what is too rich, and for
//! an error, which the careful readers then meet.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Evaluator;
use super::cells::Letters;
use super::cursor::bits_of;
use super::pattern::{Bound, Part, Pattern, Scalar};
use super::row_pattern::RowPattern;
use crate::ir::{Alphabet, Expr, Field, GridFormat, Limits, LinePart, Records, Token};
use crate::value::Value;

/// A bit for each character that leaves a mark.
const GRAPHIC: u128 = (1 << 0x7f) - (1 << b'!');

fn fields_of<'l>(lines: &'l [&[LinePart]]) -> impl Iterator<Item = &'l Field> {
    lines.iter().flat_map(|parts| LinePart::fields(parts))
}

pub struct PatternMaker<'p, E> {
    pub evaluator: &'p mut E,
    /// Limits no longer matter once they have been warned of.
    pub has_warned: bool,
}

impl<E: Evaluator> PatternMaker<'_, E> {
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
