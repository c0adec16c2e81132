//! What a run that branches asks about its graph of states.

use super::Slot;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Question {
    /// The cheapest path. If the run has a label, it is an estimate of the cost still to come.
    #[default]
    Cheapest,
    /// The dearest path.
    Dearest { is_distinct: bool },
    /// Best play by two sides that move in turn. If the run has a label, it is the first side's gain.
    Game,
    /// The sum over all paths.
    Total { sum: Sum, is_distinct: bool },
    /// The expected value. `endless` holds the value of a path with no end, if that counts as one.
    Average { sum: Sum, aim: Option<Aim>, endless: Option<Slot> },
}

impl Question {
    pub fn is_distinct(self) -> bool {
        matches!(self, Self::Dearest { is_distinct: true } | Self::Total { is_distinct: true, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sum {
    /// The engine leaves the value here. The labels of values and of weights have its type.
    pub answer: Slot,
    pub modulus: Option<Slot>,
    /// Whether `Tick::Gain` can be other than zero.
    pub has_gains: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Least,
    Most,
}

/// The labels of a `Total` and of an `Average`, in order. Each has as many as it needs.
#[derive(Clone, Copy)]
pub enum Tick {
    /// What the `stop when` that holds is worth.
    Payoff,
    /// What the tick adds to the value of every path through it.
    Gain,
    /// What a `stop at` would be worth after it.
    Last,
    /// The chance of the outcome once the choices are made, as a fraction.
    Numerator,
    Denominator,
    /// A number for what was drawn before any choice, and its chance.
    Draw,
    DrawWeight,
    /// A number for the choices.
    Option,
}

/// Who wins a game at a stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Winner {
    #[default]
    Nobody,
    First,
    Second,
    /// The side that has just moved.
    Mover,
    Opponent,
}

impl Winner {
    /// 1 for the first side, -1 for the second and 0 for nobody, when that side has just moved.
    pub fn side(self, mover: i8) -> i8 {
        match self {
            Self::Nobody => 0,
            Self::First => 1,
            Self::Second => -1,
            Self::Mover => mover,
            Self::Opponent => -mover,
        }
    }
}
