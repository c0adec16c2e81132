//! The kinds of number that sums are made in.

use crate::diagnostic::Fallible;
use crate::library::{modular_inverse, modular_product, modulus, overflow};
use crate::value::Value;

pub trait Ring: Copy {
    type Number: Copy + PartialEq;

    /// From a label, which is an integer or the bits of a real.
    fn of_word(self, word: u64) -> Self::Number;
    fn zero(self) -> Self::Number;
    fn one(self) -> Self::Number;
    fn add(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn multiply(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn value(self, number: Self::Number) -> Fallible<Value>;

    /// `start`, and the product of each pair.
    #[inline]
    fn dot(
        self,
        start: Self::Number,
        pairs: impl Iterator<Item = (Self::Number, Self::Number)>,
    ) -> Self::Number {
        pairs.fold(start, |sum, (a, b)| self.add(sum, self.multiply(a, b)))
    }
}

pub trait Field: Ring {
    fn inverse(self, number: Self::Number) -> Fallible<Self::Number>;

    /// `None` where numbers have no size.
    fn size(self, number: Self::Number) -> Option<f64>;
}

/// `None` is a number that does not fit. It is an error only if the answer is made from it.
#[derive(Clone, Copy)]
pub struct Integers;

impl Ring for Integers {
    type Number = Option<i64>;

    fn of_word(self, word: u64) -> Option<i64> {
        Some(word as i64)
    }

    fn zero(self) -> Option<i64> {
        Some(0)
    }

    fn one(self) -> Option<i64> {
        Some(1)
    }

    fn add(self, a: Option<i64>, b: Option<i64>) -> Option<i64> {
        a?.checked_add(b?)
    }

    fn multiply(self, a: Option<i64>, b: Option<i64>) -> Option<i64> {
        if a == Some(0) { a } else { a?.checked_mul(b?) }
    }

    fn value(self, number: Option<i64>) -> Fallible<Value> {
        number
            .map(Value::Int)
            .ok_or_else(|| overflow().help("`modulo 1_000_000_007` in the run gives a remainder"))
    }
}

#[derive(Clone, Copy)]
pub struct Reals;

impl Ring for Reals {
    type Number = f64;

    fn of_word(self, word: u64) -> f64 {
        f64::from_bits(word)
    }

    fn zero(self) -> f64 {
        0.0
    }

    fn one(self) -> f64 {
        1.0
    }

    fn add(self, a: f64, b: f64) -> f64 {
        a + b
    }

    fn multiply(self, a: f64, b: f64) -> f64 {
        a * b
    }

    fn value(self, number: f64) -> Fallible<Value> {
        Value::real(number)
    }
}

impl Field for Reals {
    fn inverse(self, number: f64) -> Fallible<f64> {
        Ok(1.0 / number)
    }

    fn size(self, number: f64) -> Option<f64> {
        Some(number)
    }
}

/// The remainders modulo a number.
#[derive(Clone, Copy)]
pub struct Residues(u64);

impl Residues {
    pub fn new(number: i64) -> Fallible<Self> {
        Ok(Self(modulus(number)? as u64))
    }

    /// Whether a product fits a word.
    fn is_small(self) -> bool {
        self.0 <= 1 << 31
    }
}

impl Ring for Residues {
    type Number = u64;

    fn of_word(self, word: u64) -> u64 {
        (word as i64).rem_euclid(self.0 as i64) as u64
    }

    fn zero(self) -> u64 {
        0
    }

    fn one(self) -> u64 {
        1 % self.0
    }

    #[inline]
    fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }

    #[inline]
    fn multiply(self, a: u64, b: u64) -> u64 {
        if self.is_small() {
            a * b % self.0
        } else {
            modular_product(a as i64, b as i64, self.0 as i64) as u64
        }
    }

    fn value(self, number: u64) -> Fallible<Value> {
        Ok(Value::Int(number as i64))
    }

    /// It divides once, where it can.
    #[inline]
    fn dot(self, start: u64, pairs: impl Iterator<Item = (u64, u64)>) -> u64 {
        if !self.is_small() {
            return pairs.fold(start, |sum, (a, b)| self.add(sum, self.multiply(a, b)));
        }
        let sum = pairs.fold(u128::from(start), |sum, (a, b)| sum + u128::from(a * b));
        u64::try_from(sum).map_or_else(|_| (sum % u128::from(self.0)) as u64, |sum| sum % self.0)
    }
}

impl Field for Residues {
    fn inverse(self, number: u64) -> Fallible<u64> {
        let inverse = modular_inverse(number as i64, self.0 as i64);
        inverse.map(|inverse| inverse as u64).map_err(|fault| {
            fault.help("a chance is a fraction, so the modulus should be a large prime")
        })
    }

    fn size(self, _: u64) -> Option<f64> {
        None
    }
}
