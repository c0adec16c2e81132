//! What a line looks like that is just as a judge would write it, with the sizes and limits worked out.

use smallvec::SmallVec;

use super::Packed;
use crate::limits;
use crate::value::Value;

/// Takes an integer from the front, if it is short enough to be sure to fit.
#[inline(always)]
pub fn integer(bytes: &mut &[u8]) -> Option<i64> {
    let is_negative = bytes.first() == Some(&b'-');
    let digits = &bytes[usize::from(is_negative)..];
    let mut number = 0_i64;
    let mut length = 0;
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

/// A record whose fields are integers, characters, texts and lists of those.
pub struct Pattern<'f> {
    pub lines: SmallVec<[Vec<Part<'f>>; 1]>,
    /// The indexes of the fields that are named `_`, which a record does not keep.
    pub ignored: Vec<usize>,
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
