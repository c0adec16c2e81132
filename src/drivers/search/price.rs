//! Sums of costs. Reals are added in fixed point, so a sum is exact and the same in any order.

use std::ops::{Add, Sub};

use crate::diagnostic::{Diagnostic, Fault};
use crate::value::Value;

/// `u64` holds an integer. `u128` holds a real in units of 2^-64, and `Fixed` one in finer units.
pub trait Price: Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> {
    const UNREACHED: Self;

    /// The sum with an edge's cost, which is an integer or the bits of a real. `None` if this type
    /// cannot hold it exactly.
    fn plus(self, cost: u64) -> Option<Self>;
    fn of_ticks(ticks: i64) -> Self;
    fn value(self) -> Value;
    /// The lowest bits.
    fn units(self) -> i128;
    fn of_units(units: i128) -> Self;
    /// The place and the value of the highest digit in which this price differs from a lower one,
    /// as a number that rises with both. Zero if the prices are equal.
    fn rank_above(self, lower: Self) -> usize;
}

const DIGIT_BITS: u32 = 4;
const RANKS_IN_A_WORD: usize = ((u64::BITS / DIGIT_BITS) << DIGIT_BITS) as usize;

/// `rank_above` for prices of several words, with the highest word first.
fn rank_of_words<const WORDS: usize>(own: [u64; WORDS], lower: [u64; WORDS]) -> usize {
    let first = (0..WORDS).find(|word| own[*word] != lower[*word]);
    first.map_or(0, |word| (WORDS - 1 - word) * RANKS_IN_A_WORD + own[word].rank_above(lower[word]))
}

#[cold]
pub fn too_costly() -> Fault {
    Diagnostic::run("a path costs more than a 64-bit integer holds")
}

impl Price for u64 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn rank_above(self, lower: Self) -> usize {
        let Some(bit) = (self ^ lower).checked_ilog2() else { return 0 };
        let place = bit / DIGIT_BITS;
        let digit = self >> (place * DIGIT_BITS) & ((1 << DIGIT_BITS) - 1);
        (place << DIGIT_BITS) as usize + digit as usize
    }

    #[inline]
    fn plus(self, cost: u64) -> Option<Self> {
        Some(self + cost).filter(|sum| *sum <= i64::MAX as u64)
    }

    fn of_ticks(ticks: i64) -> Self {
        ticks as u64
    }

    fn units(self) -> i128 {
        self.into()
    }

    fn of_units(units: i128) -> Self {
        units as u64
    }

    fn value(self) -> Value {
        Value::Int(self as i64)
    }
}

/// A positive double as an odd integer and a power of two, from its bits.
#[inline]
fn decompose(bits: u64) -> (u64, i32) {
    let fraction = bits & ((1 << 52) - 1);
    let exponent = (bits >> 52) as i32;
    let mantissa = fraction | u64::from(exponent != 0) << 52;
    let zeros = mantissa.trailing_zeros();
    (mantissa >> zeros, exponent.max(1) - 1075 + zeros as i32)
}

impl Price for u128 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn rank_above(self, lower: Self) -> usize {
        let words = |price: Self| [(price >> 64) as u64, price as u64];
        rank_of_words(words(self), words(lower))
    }

    #[inline]
    fn plus(self, cost: u64) -> Option<Self> {
        if cost == 0 {
            return Some(self);
        }
        let (mantissa, power) = decompose(cost);
        let shift = u32::try_from(power + 64).ok().filter(|_| cost < 2_f64.powi(63).to_bits())?;
        Some(self + (u128::from(mantissa) << shift)).filter(|sum| sum >> 127 == 0)
    }

    fn of_ticks(ticks: i64) -> Self {
        (ticks as u128) << 64
    }

    fn units(self) -> i128 {
        self as i128
    }

    fn of_units(units: i128) -> Self {
        units as u128
    }

    fn value(self) -> Value {
        Value::Real((self as f64 / 2_f64.powi(64)).into())
    }
}

/// The whole part, and then ever finer words of the fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed<const WORDS: usize>([u64; WORDS]);

/// Holds every cost above 10^-42.
pub type FinePrice = Fixed<4>;
/// Holds every double below 2^63.
pub type FinestPrice = Fixed<18>;

impl<const WORDS: usize> Default for Fixed<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> Fixed<WORDS> {
    fn combine(mut self, other: Self, step: fn(u64, u64, bool) -> (u64, bool)) -> Self {
        let mut carry = false;
        for (own, other) in self.0.iter_mut().zip(other.0).rev() {
            (*own, carry) = step(*own, other, carry);
        }
        self
    }
}

impl<const WORDS: usize> Add for Fixed<WORDS> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, u64::carrying_add)
    }
}

impl<const WORDS: usize> Sub for Fixed<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, u64::borrowing_sub)
    }
}

impl<const WORDS: usize> Price for Fixed<WORDS> {
    const UNREACHED: Self = Self([u64::MAX; WORDS]);

    fn rank_above(self, lower: Self) -> usize {
        rank_of_words(self.0, lower.0)
    }

    fn plus(self, cost: u64) -> Option<Self> {
        if cost == 0 {
            return Some(self);
        }
        let (mantissa, power) = decompose(cost);
        let shift = usize::try_from(power + 64 * (WORDS as i32 - 1)).ok();
        let shift = shift.filter(|_| cost < 2_f64.powi(63).to_bits())?;
        let mut step = Self::default();
        let word = WORDS - 1 - shift / 64;
        let bits = u128::from(mantissa) << (shift % 64);
        step.0[word] = bits as u64;
        if word > 0 {
            step.0[word - 1] = (bits >> 64) as u64;
        }
        Some(self + step).filter(|sum| sum.0[0] >> 63 == 0)
    }

    fn of_ticks(ticks: i64) -> Self {
        Self(std::array::from_fn(|word| if word == 0 { ticks as u64 } else { 0 }))
    }

    fn units(self) -> i128 {
        self.0[WORDS - 1].into()
    }

    fn of_units(units: i128) -> Self {
        Self(std::array::from_fn(|word| if word == WORDS - 1 { units as u64 } else { 0 }))
    }

    fn value(self) -> Value {
        let first = self.0.iter().take(WORDS - 2).take_while(|word| **word == 0).count();
        // One bit stands for all the lower words, so that the conversion rounds as if it saw them.
        let is_inexact = self.0[first + 2..].iter().any(|word| *word != 0);
        let top = u128::from(self.0[first]) << 64
            | u128::from(self.0[first + 1])
            | u128::from(is_inexact);
        Value::Real((0..=first).fold(top as f64, |real, _| real / 2_f64.powi(64)).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum of two doubles is their exact sum, rounded once.
    #[test]
    fn two_costs_of_any_size_add_as_doubles_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let first = rng.u64(..2_f64.powi(61).to_bits());
            let second = first.saturating_sub(rng.u64(..70 << 52));
            let sum = FinestPrice::default().plus(first).unwrap().plus(second).unwrap();
            assert_eq!(sum.value().as_real(), f64::from_bits(first) + f64::from_bits(second));
        }
    }
}
