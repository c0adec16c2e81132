//! How large a generated case is, and what stands in for a limit that the format does not state.

use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::chance::Dice;

/// For a number, a grid's side and a list's length.
pub const UNSTATED: (i64, i64) = (1, 100);
pub const UNSTATED_WORD_LENGTH: (i64, i64) = (1, 10);
pub const UNSTATED_LETTERS: RangeInclusive<char> = 'a'..='z';

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    #[default]
    Any,
    /// Lengths up to this, and other numbers within its square of their plainest value.
    UpTo(i64),
    Max,
    Grid {
        rows: i64,
        cols: i64,
    },
}

impl Size {
    pub const SMALL: Self = Self::UpTo(6);

    /// Whether a mutation may change a length.
    pub fn is_elastic(self) -> bool {
        matches!(self, Self::Any | Self::UpTo(_))
    }

    /// The size for composing a draft again, whose lengths are chosen already.
    pub fn when_edited(self) -> Self {
        if matches!(self, Self::Grid { .. }) { self } else { Self::Any }
    }

    pub fn grown(self, doublings: i64) -> Self {
        if let Self::UpTo(most) = self { Self::UpTo(most << doublings.min(24)) } else { self }
    }

    /// The part of its limits that a length keeps to.
    pub fn lengths(self, (low, high): (i64, i64)) -> (i64, i64) {
        match self {
            Self::UpTo(most) => (low, high.min(most.max(low.saturating_add(1)))),
            _ => (low, high),
        }
    }

    /// The part of its limits that any other number keeps to.
    pub fn numbers(self, (low, high): (i64, i64)) -> (i64, i64) {
        let Self::UpTo(most) = self else { return (low, high) };
        let plainest = 0.clamp(low, high);
        let reach = most * most;
        (low.max(plainest.saturating_sub(reach)), high.min(plainest.saturating_add(reach)))
    }

    /// `slack` is how far below its limit a length may fall when the largest are wanted.
    pub fn draw_length(self, (low, high): (i64, i64), slack: i64, dice: &mut Dice) -> i64 {
        match self {
            Self::Max => dice.between(low.max(high.saturating_sub(slack)), high),
            Self::UpTo(_) => dice.between(low, high),
            _ => dice.telling(low, high),
        }
    }

    pub fn draw_number(self, (low, high): (i64, i64), dice: &mut Dice) -> i64 {
        if self == Self::Max && dice.one_in(2) { high } else { dice.telling(low, high) }
    }

    /// Many cases only if they are tiny, and as few as possible if they are the largest.
    pub fn draw_cases(self, (low, high): (i64, i64), dice: &mut Dice) -> i64 {
        let most = match self {
            Self::UpTo(..=2) => UNSTATED.1,
            Self::Any | Self::UpTo(_) => 5,
            Self::Max | Self::Grid { .. } => 1,
        };
        dice.telling(low, most.clamp(low, high))
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.parse().ok().filter(|side| *side > 0);
        match (text, text.split_once('x').and_then(|(rows, cols)| side(rows).zip(side(cols)))) {
            ("small", _) => Ok(Self::SMALL),
            ("max", _) => Ok(Self::Max),
            (_, Some((rows, cols))) => Ok(Self::Grid { rows, cols }),
            _ => Err("write `small`, `max` or ROWSxCOLS, such as `8x12`"),
        }
    }
}
