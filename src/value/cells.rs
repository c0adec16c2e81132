//! A grid's cells in reading order.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use itertools::{Either, izip};

use super::{Value, ones, packed_truths};

/// The character's byte, if it has one of its own.
#[inline]
pub fn ascii(character: char) -> Option<u8> {
    character.is_ascii().then_some(character as u8)
}

/// `Chars` become `Wide` when a character past ASCII is stored, and do not change back. So equal
/// cells may be held either way.
#[derive(Clone, Debug)]
pub enum Cells {
    Chars(Vec<u8>),
    Wide(Vec<char>),
    Numbers(Vec<i64>),
}

impl Cells {
    pub fn filled(with: &Value, count: usize) -> Self {
        match with {
            Value::Char(fill) if let Some(code) = ascii(*fill) => Self::Chars(vec![code; count]),
            Value::Char(fill) => Self::Wide(vec![*fill; count]),
            number => Self::Numbers(vec![number.as_int(); count]),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Chars(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
            Self::Numbers(cells) => cells.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Value {
        match self {
            Self::Chars(cells) => Value::Char(cells[index].into()),
            Self::Wide(cells) => Value::Char(cells[index]),
            Self::Numbers(cells) => Value::Int(cells[index]),
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: &Value) {
        match self {
            Self::Chars(cells) if let Some(code) = ascii(value.as_char()) => cells[index] = code,
            Self::Numbers(cells) => cells[index] = value.as_int(),
            _ => self.widened()[index] = value.as_char(),
        }
    }

    pub fn push(&mut self, character: char) {
        match self {
            Self::Chars(cells) if let Some(code) = ascii(character) => cells.push(code),
            _ => self.widened().push(character),
        }
    }

    pub fn extend_ascii(&mut self, codes: &[u8]) {
        match self {
            Self::Chars(cells) => cells.extend_from_slice(codes),
            _ => self.widened().extend(codes.iter().copied().map(char::from)),
        }
    }

    pub fn extend_to(&mut self, count: usize, with: &Value) {
        match self {
            Self::Chars(cells) if let Some(code) = ascii(with.as_char()) => {
                cells.resize(count, code)
            }
            Self::Numbers(cells) => cells.resize(count, with.as_int()),
            _ => self.widened().resize(count, with.as_char()),
        }
    }

    /// The indexes in stretches, each of which can be passed over with a few vector comparisons.
    fn stretches(&self) -> impl Iterator<Item = Range<usize>> {
        const STRIDE: usize = 64;
        (0..self.len()).step_by(STRIDE).map(|start| start..self.len().min(start + STRIDE))
    }

    /// The indexes of the cells that are not the background.
    pub fn other_than(&self, background: Option<&Value>) -> impl Iterator<Item = usize> {
        let stretches = self.stretches().filter_map(move |stretch| {
            let start = stretch.start;
            let (first, last) = self.ends_other_than(background, stretch)?;
            Some(start + first..start + last + 1)
        });
        stretches.flatten().filter(move |index| Some(&self.get(*index)) != background)
    }

    /// How far into a stretch its first and its last cell lie that are not the background.
    #[inline]
    pub fn ends_other_than(
        &self,
        background: Option<&Value>,
        stretch: Range<usize>,
    ) -> Option<(usize, usize)> {
        match (self, background) {
            (Self::Chars(cells), Some(Value::Char(fill))) if let Some(fill) = ascii(*fill) => {
                outermost(&cells[stretch], fill)
            }
            (Self::Numbers(cells), Some(Value::Int(fill))) => outermost(&cells[stretch], *fill),
            (Self::Wide(cells), Some(Value::Char(fill))) => outermost(&cells[stretch], *fill),
            _ => Some((0, stretch.len().checked_sub(1)?)),
        }
    }

    /// The indexes at which these cells differ from as many others.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = usize> {
        self.stretches().flat_map(move |part| {
            let start = part.start;
            let bits = match (self, other) {
                (Self::Chars(own), Self::Chars(other)) => unequal(&own[part.clone()], &other[part]),
                (Self::Numbers(own), Self::Numbers(other)) => {
                    unequal(&own[part.clone()], &other[part])
                }
                _ => part
                    .rev()
                    .fold(0, |bits, at| bits << 1 | u64::from(self.get(at) != other.get(at))),
            };
            ones(bits).map(move |bit| start + bit)
        })
    }

    /// Overwrites the cells from `start` on with a stretch of others of the same type.
    pub fn copy_from(&mut self, start: usize, other: &Self, stretch: Range<usize>) {
        let target = start..start + stretch.len();
        match (&mut *self, other) {
            (Self::Chars(new), Self::Chars(old)) => new[target].copy_from_slice(&old[stretch]),
            (Self::Numbers(new), Self::Numbers(old)) => new[target].copy_from_slice(&old[stretch]),
            _ => target.zip(stretch).for_each(|(to, from)| self.set(to, &other.get(from))),
        }
    }

    pub fn characters(&self) -> impl Iterator<Item = char> {
        match self {
            Self::Chars(cells) => Either::Left(cells.iter().copied().map(char::from)),
            Self::Wide(cells) => Either::Right(cells.iter().copied()),
            Self::Numbers(_) => panic!("the checker promised a grid of characters"),
        }
    }

    #[cold]
    fn widened(&mut self) -> &mut Vec<char> {
        if !matches!(self, Self::Wide(_)) {
            *self = Self::Wide(self.characters().collect());
        }
        let Self::Wide(cells) = self else { unreachable!("they were just made wide") };
        cells
    }
}

/// A bit for each of up to 64 places at which the cells differ.
#[inline]
fn unequal<T: Eq>(own: &[T], other: &[T]) -> u64 {
    if own == other {
        return 0;
    }
    let mut truths = [0_u8; 64];
    izip!(&mut truths, own, other).for_each(|(truth, own, other)| *truth = (own != other).into());
    packed_truths(&truths)
}

#[inline]
fn outermost<T: Copy + Eq>(cells: &[T], fill: T) -> Option<(usize, usize)> {
    let differs = |cell: &T| *cell != fill;
    // A test without a branch for each cell becomes vector instructions.
    let has_any = |part: &[T]| part.iter().fold(false, |any, cell| any | differs(cell));
    let start = 32 * cells.chunks(32).position(has_any)?;
    let end = cells.len() - 32 * cells.rchunks(32).position(has_any)?;
    Some((
        start + cells[start..].iter().position(differs)?,
        cells[..end].iter().rposition(differs)?,
    ))
}

impl FromIterator<char> for Cells {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Self {
        let mut cells = Self::Chars(Vec::new());
        characters.into_iter().for_each(|character| cells.push(character));
        cells
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Chars(own), Self::Chars(other)) => own == other,
            (Self::Numbers(own), Self::Numbers(other)) => own == other,
            (Self::Numbers(_), _) | (_, Self::Numbers(_)) => false,
            _ => self.characters().eq(other.characters()),
        }
    }
}

impl Eq for Cells {}

/// Characters hash as their UTF-8, however they are held.
impl Hash for Cells {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Chars(cells) => cells.hash(state),
            Self::Wide(cells) => String::from_iter(cells).as_bytes().hash(state),
            Self::Numbers(cells) => cells.hash(state),
        }
    }
}
