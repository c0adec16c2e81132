//! Intervals that hold a word's value. They prove which checks cannot fail.

use super::simplify::evaluate;
use super::{Binary, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: Word,
    pub high: Word,
}

impl Range {
    pub const ANY: Self = Self::new(Word::MIN, Word::MAX);
    pub const TRUTH: Self = Self::new(0, 1);
    pub const NATURAL: Self = Self::new(0, Word::MAX);

    pub const fn new(low: Word, high: Word) -> Self {
        Self { low, high }
    }

    pub const fn exactly(word: Word) -> Self {
        Self::new(word, word)
    }

    pub fn only(self) -> Option<Word> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Ranges that do not meet describe code that never runs, so either will do.
    pub fn intersection(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    /// The least and the greatest true result of `Add`, `Sub` or `Mul`.
    fn extremes(self, op: Binary, other: Self) -> (i128, i128) {
        let [a, b, c, d] = [self.low, self.high, other.low, other.high].map(i128::from);
        match op {
            Binary::Add => (a + c, b + d),
            Binary::Sub => (a - d, b - c),
            _ => {
                let products = [a * c, a * d, b * c, b * d];
                (
                    products.into_iter().fold(i128::MAX, Ord::min),
                    products.into_iter().fold(i128::MIN, Ord::max),
                )
            }
        }
    }

    /// The results of `Add`, `Sub` or `Mul`, if none overflows.
    pub fn exact(self, op: Binary, other: Self) -> Option<Self> {
        let (low, high) = self.extremes(op, other);
        Some(Self::new(low.try_into().ok()?, high.try_into().ok()?))
    }

    /// The results of `Add`, `Sub` or `Mul` that do not overflow.
    pub fn saturating(self, op: Binary, other: Self) -> Self {
        let clamp = |number: i128| number.clamp(Word::MIN.into(), Word::MAX.into()) as Word;
        let (low, high) = self.extremes(op, other);
        Self::new(clamp(low), clamp(high))
    }

    /// Whether these are the bits of finite reals that are not negative.
    pub fn is_plain_real(self) -> bool {
        self.low >= 0 && self.high < f64::INFINITY.to_bits() as Word
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }

    pub fn apply(self, op: Binary, other: Self) -> Self {
        let are_natural = self.low >= 0 && other.low >= 0;
        let are_plain_reals = self.is_plain_real() && other.is_plain_real();
        let is_apart = self.high < other.low || other.high < self.low;
        let count = other.only().map(|count| count & 63);
        match op {
            Binary::Add | Binary::Sub | Binary::Mul => self.exact(op, other).unwrap_or(Self::ANY),
            Binary::Div | Binary::DivUnsigned if are_natural => {
                Self::new(self.low / other.high.max(1), self.high / other.low.max(1))
            }
            Binary::Rem | Binary::RemUnsigned if are_natural => {
                Self::new(0, self.high.min(other.high.max(1) - 1))
            }
            Binary::Rem if other.low > 0 => Self::new(1 - other.high, other.high - 1),
            Binary::And if are_natural => Self::new(0, self.high.min(other.high)),
            Binary::And if self.low >= 0 => Self::new(0, self.high),
            Binary::And if other.low >= 0 => Self::new(0, other.high),
            Binary::Or | Binary::Xor if are_natural => {
                Self::new(0, Word::MAX >> ((self.high | other.high).leading_zeros() - 1))
            }
            Binary::Shl if let Some(count @ ..63) = count => {
                self.apply(Binary::Mul, Self::exactly(1 << count))
            }
            Binary::Shr if let Some(count) = count => {
                Self::new(self.low >> count, self.high >> count)
            }
            Binary::ShrUnsigned if self.low >= 0 && count.is_some() => {
                self.apply(Binary::Shr, other)
            }
            Binary::Shr | Binary::ShrUnsigned if self.low >= 0 => Self::new(0, self.high),
            Binary::Min => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Binary::Max => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Binary::Eq => Self::truth(false, is_apart),
            Binary::Ne => Self::truth(is_apart, false),
            Binary::Lt => Self::truth(self.high < other.low, self.low >= other.high),
            Binary::Le => Self::truth(self.high <= other.low, self.low > other.high),
            Binary::LtUnsigned if are_natural => self.apply(Binary::Lt, other),
            Binary::LeUnsigned if are_natural => self.apply(Binary::Le, other),
            // Reals that are not negative are in the order of their bits.
            Binary::RealLt if are_plain_reals => self.apply(Binary::Lt, other),
            Binary::RealAdd | Binary::RealMul if are_plain_reals => {
                let end = |a, b| evaluate(op, a, b).unwrap_or_default();
                Self::new(end(self.low, other.low), end(self.high, other.high))
            }
            Binary::LtUnsigned | Binary::LeUnsigned | Binary::RealLt => Self::TRUTH,
            _ => Self::ANY,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_every_result() {
        use Binary::*;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut sample = || {
            let mut words = [(); 3].map(|()| rng.i64(..) >> [0, 31, 58, 62][rng.usize(..4)]);
            words.sort_unstable();
            let range = Range::new(words[0], words[2]);
            (if rng.bool() { range } else { Range::exactly(words[1]) }, words[1])
        };
        let ops = [Add, Sub, Mul, Div, Rem, DivUnsigned, RemUnsigned, And, Or, Xor, Shl, Shr];
        let more = [
            ShrUnsigned,
            Min,
            Max,
            Eq,
            Ne,
            Lt,
            Le,
            LtUnsigned,
            LeUnsigned,
            RealAdd,
            RealMul,
            RealLt,
        ];
        for op in ops.into_iter().chain(more) {
            for _ in 0..5000 {
                let (left, a) = sample();
                let (right, b) = sample();
                let Some(result) = evaluate(op, a, b) else { continue };
                let range = left.apply(op, right);
                assert!((range.low..=range.high).contains(&result), "{a} {op:?} {b}");
            }
        }
    }
}
