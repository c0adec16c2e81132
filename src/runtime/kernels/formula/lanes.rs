//! One step of a formula, as a plain loop over a block of narrow integers.

use std::num::Wrapping;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Sub};

use crate::analysis::kernels::formula::{Operator, Step};

/// Cells at a time: all the steps' values stay in the first-level cache.
pub const BLOCK: usize = 512;

pub trait Lane:
    Copy
    + Default
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn of(number: i64) -> Self;
    fn number(self) -> i32;
}

macro_rules! lane {
    ($($integer:ty),*) => {$(
        impl Lane for Wrapping<$integer> {
            #[inline(always)]
            fn of(number: i64) -> Self {
                Self(number as $integer)
            }

            #[inline(always)]
            fn number(self) -> i32 {
                self.0.into()
            }
        }
    )*};
}

lane!(i8, i16, i32);

/// Lanes that start on a cache line. A vector that lies on two lines takes twice as long to store.
#[derive(Default)]
pub struct Aligned<L> {
    lanes: Vec<L>,
    first: usize,
}

impl<L: Lane> Aligned<L> {
    /// The lanes may then hold anything.
    pub fn make_room(&mut self, count: usize) {
        const LINE: usize = 64;
        if self.lanes.len() < count + LINE {
            self.lanes = vec![L::default(); count + LINE];
            self.first = self.lanes.as_ptr().addr().wrapping_neg() % LINE / size_of::<L>();
        }
    }

    #[inline(always)]
    pub fn lanes(&self) -> &[L] {
        &self.lanes[self.first..]
    }

    #[inline(always)]
    pub fn lanes_mut(&mut self) -> &mut [L] {
        &mut self.lanes[self.first..]
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[[L; BLOCK]] {
        self.lanes().as_chunks().0
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [[L; BLOCK]] {
        self.lanes_mut().as_chunks_mut().0
    }
}

#[inline(always)]
pub fn perform<'m, L: Lane + 'm>(
    step: &Step,
    out: &mut [L; BLOCK],
    value: impl Fn(usize) -> &'m [L; BLOCK],
) {
    #[inline(always)]
    fn each<L>(out: &mut [L; BLOCK], result: impl Fn(usize) -> L) {
        out.iter_mut().enumerate().for_each(|(lane, own)| *own = result(lane));
    }
    match *step {
        Step::Constant(_) | Step::Source(..) => {}
        Step::Binary(operator, a, b) => {
            let (a, b) = (value(a), value(b));
            match operator {
                Operator::Add => each(out, |lane| a[lane] + b[lane]),
                Operator::Subtract => each(out, |lane| a[lane] - b[lane]),
                Operator::Multiply => each(out, |lane| a[lane] * b[lane]),
                Operator::Min => each(out, |lane| a[lane].min(b[lane])),
                Operator::Max => each(out, |lane| a[lane].max(b[lane])),
                Operator::And => each(out, |lane| a[lane] & b[lane]),
                Operator::Or => each(out, |lane| a[lane] | b[lane]),
                Operator::Xor => each(out, |lane| a[lane] ^ b[lane]),
                Operator::Equal => each(out, |lane| L::of((a[lane] == b[lane]).into())),
                Operator::Less => each(out, |lane| L::of((a[lane] < b[lane]).into())),
            }
        }
        Step::Quotient(dividend, divisor) => {
            // Granlund and Montgomery's multiplier, which is exact for dividends of 31 bits.
            let shift = 31 + divisor.next_power_of_two().ilog2();
            let dividend = value(dividend);
            let factor = (1_u64 << shift).div_ceil(divisor.into()) as u32;
            each(out, |lane| {
                L::of(
                    ((u64::from(dividend[lane].number() as u32) * u64::from(factor)) >> shift)
                        as i64,
                )
            });
        }
        Step::Select(holds, a, b) => {
            let holds = value(holds);
            let a = value(a);
            let b = value(b);
            each(out, |lane| b[lane] ^ ((a[lane] ^ b[lane]) & (L::default() - holds[lane])));
        }
        Step::Entry(index, ref entries) => {
            let index = value(index);
            each(out, |lane| L::of(entries[index[lane].number() as usize].into()));
        }
    }
}
