//! What is known of the integers in a value.

use crate::lir::{Range, Word};
use crate::value::Value;

/// A collection has the bounds of its items, a grid those of its cells, and a map those of its entries.
#[derive(Clone, Debug, PartialEq)]
pub enum Bounds {
    /// No value has been found.
    Nothing,
    /// Every integer, at any depth.
    All(Range),
    /// Those of each field of a tuple.
    Fields(Vec<Self>),
}

impl Bounds {
    pub const ANY: Self = Self::All(Range::ANY);

    pub fn of_value(value: &Value) -> Self {
        let all =
            |items: &[Value]| items.iter().map(Self::of_value).fold(Self::Nothing, Self::union);
        match value {
            Value::Pair(first, second) => {
                Self::Fields([*first, *second].map(|own| Self::All(Range::exactly(own))).into())
            }
            Value::Tuple(fields) => Self::Fields(fields.iter().map(Self::of_value).collect()),
            Value::List(_) | Value::Set(_) | Value::Map(_) => {
                value.items().map_or(Self::ANY, |items| all(&items))
            }
            Value::Text(_) => Self::All(Range::new(0, char::MAX as Word)),
            _ => value.scalar_word().map_or(Self::ANY, |word| Self::All(Range::exactly(word))),
        }
    }

    /// One range for all its integers.
    pub fn range(&self) -> Option<Range> {
        match self {
            Self::Nothing => None,
            Self::All(range) => Some(*range),
            Self::Fields(fields) => fields.iter().filter_map(Self::range).reduce(Range::union),
        }
    }

    pub fn map(&self, change: impl FnOnce(Range) -> Range) -> Self {
        self.range().map_or(Self::Nothing, |range| Self::All(change(range)))
    }

    pub fn field(&self, index: usize) -> Self {
        match self {
            Self::Fields(fields) => fields.get(index).cloned().unwrap_or(Self::ANY),
            whole => whole.clone(),
        }
    }

    pub fn union(self, other: Self) -> Self {
        self.join(other, Range::union)
    }

    /// Like `union`, but an end that moves goes all the way, so that a fixed point is soon reached.
    pub fn widen(self, other: Self) -> Self {
        self.join(other, |old, new| {
            let low = if new.low < old.low { Word::MIN } else { old.low };
            Range::new(low, if new.high > old.high { Word::MAX } else { old.high })
        })
    }

    fn join(self, other: Self, both: fn(Range, Range) -> Range) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (Self::All(own), Self::All(other)) => Self::All(both(own, other)),
            (own, other) => {
                let count =
                    |bounds: &Self| if let Self::Fields(all) = bounds { all.len() } else { 0 };
                let field = |index| own.field(index).join(other.field(index), both);
                Self::Fields((0..count(&own).max(count(&other))).map(field).collect())
            }
        }
    }
}
