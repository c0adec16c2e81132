//! Adds steps to a formula, each with the range of its values. `None` is for one that may not fit
//! 32 bits.

use std::sync::Arc;

use super::{Formula, Operator, Plane, Step};
use crate::lir::{Binary, Range, evaluate};
use crate::value::Point;

const MOST_STEPS: usize = 256;
const FARTHEST: u64 = 16;

/// A table with at most this many true entries, and otherwise false ones, becomes comparisons.
const MOST_COMPARED: usize = 6;

impl Plane {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Cells(own, wraps), Self::Cells(other, too)) => {
                Arc::ptr_eq(own, other) && wraps == too
            }
            (Self::Coordinate(own), Self::Coordinate(other)) => own == other,
            _ => matches!((self, other), (Self::Inside, Self::Inside)),
        }
    }
}

impl Formula {
    pub(super) fn range(&self, step: usize) -> Range {
        self.steps[step].1
    }

    fn add(&mut self, step: Step, range: Range) -> Option<usize> {
        let [low, high] = [i32::try_from(range.low).ok()?, i32::try_from(range.high).ok()?];
        let step = if low == high { Step::Constant(low) } else { step };
        self.steps.iter().position(|(own, _)| *own == step).or_else(|| {
            self.steps.push((step, range));
            Some(self.steps.len() - 1).filter(|last| *last < MOST_STEPS)
        })
    }

    pub(super) fn constant(&mut self, number: i64) -> Option<usize> {
        self.add(Step::Constant(0), Range::exactly(number))
    }

    pub(super) fn source(
        &mut self,
        plane: Plane,
        offset: Point,
        range: impl FnOnce() -> Range,
    ) -> Option<usize> {
        let index = self.planes.iter().position(|(own, _)| own.is(&plane)).unwrap_or_else(|| {
            self.planes.push((plane, range()));
            self.planes.len() - 1
        });
        let is_near = offset.iter().all(|axis| axis.unsigned_abs() <= FARTHEST);
        self.add(Step::Source(index, offset), self.planes[index].1).filter(|_| is_near)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: usize,
        right: usize,
    ) -> Option<usize> {
        self.add(
            Step::Binary(operator, left, right),
            self.range(left).apply(operator.into(), self.range(right)),
        )
    }

    pub(super) fn with(&mut self, operator: Operator, left: usize, number: i64) -> Option<usize> {
        if number == 0 && operator == Operator::Add {
            return Some(left);
        }
        let right = self.constant(number)?;
        self.binary(operator, left, right)
    }

    pub(super) fn not(&mut self, truth: usize) -> Option<usize> {
        let constant = |step: usize| self.range(step).only();
        match self.steps[truth].0 {
            Step::Binary(Operator::Less, left, right) if let Some(bound) = constant(right) => {
                let below = self.constant(bound - 1)?;
                self.binary(Operator::Less, below, left)
            }
            Step::Binary(Operator::Less, left, right) if let Some(bound) = constant(left) => {
                self.with(Operator::Less, right, bound + 1)
            }
            _ => self.with(Operator::Equal, truth, 0),
        }
    }

    /// A step that equals the result wherever the rule reads no cell off the map.
    pub fn inner_result(&mut self) -> Option<usize> {
        let mut inner = Vec::new();
        for index in 0..=self.result {
            let (step, range) = self.steps[index].clone();
            inner.push(match step {
                Step::Source(plane, _) if matches!(self.planes[plane].0, Plane::Inside) => {
                    self.constant(1)?
                }
                Step::Constant(_) | Step::Source(..) => index,
                Step::Binary(operator, left, right) => {
                    self.add(Step::Binary(operator, inner[left], inner[right]), range)?
                }
                Step::Quotient(dividend, divisor) => {
                    self.add(Step::Quotient(inner[dividend], divisor), range)?
                }
                Step::Select(holds, then, otherwise) => {
                    self.select(inner[holds], inner[then], inner[otherwise])?
                }
                Step::Entry(index, entries) => {
                    self.add(Step::Entry(inner[index], entries), range)?
                }
            });
        }
        inner.pop()
    }

    /// The steps that this one is worked out from, in order, and itself. Constants are left out.
    pub fn needed_for(&self, result: usize) -> Vec<usize> {
        let mut is_needed = vec![false; result + 1];
        is_needed[result] = true;
        for index in (0..=result).rev() {
            let operands = match self.steps[index].0 {
                _ if !is_needed[index] => continue,
                Step::Constant(_) | Step::Source(..) => continue,
                Step::Quotient(only, _) | Step::Entry(only, _) => [only; 3],
                Step::Binary(_, left, right) => [left, right, right],
                Step::Select(holds, then, otherwise) => [holds, then, otherwise],
            };
            operands.into_iter().for_each(|operand| is_needed[operand] = true);
        }
        let varies = |index: &usize| !matches!(self.steps[*index].0, Step::Constant(_));
        (0..=result).filter(|index| is_needed[*index]).filter(varies).collect()
    }

    /// The value of each step that is certain where some steps have the values that `given` says.
    pub(super) fn known_where(&self, given: impl Fn(usize) -> Option<i64>) -> Vec<Option<i64>> {
        let mut known: Vec<Option<i64>> = Vec::new();
        for (index, (step, _)) in self.steps.iter().enumerate() {
            known.push(match step {
                _ if let Some(value) = given(index) => Some(value),
                Step::Constant(number) => Some((*number).into()),
                Step::Source(..) => None,
                Step::Binary(operator, left, right) => known[*left]
                    .zip(known[*right])
                    .and_then(|(left, right)| evaluate((*operator).into(), left, right)),
                Step::Quotient(dividend, divisor) => {
                    known[*dividend].map(|own| own / i64::from(*divisor))
                }
                Step::Select(holds, then, otherwise) => match known[*holds] {
                    Some(truth) => known[if truth == 0 { *otherwise } else { *then }],
                    None => known[*then].filter(|_| known[*then] == known[*otherwise]),
                },
                Step::Entry(at, entries) => known[*at]
                    .and_then(|at| entries.get(usize::try_from(at).ok()?))
                    .map(|entry| (*entry).into()),
            });
        }
        known
    }

    /// Rounds down. The divisor must be positive.
    pub(super) fn quotient(&mut self, dividend: usize, divisor: i32) -> Option<usize> {
        let whole = i64::from(divisor);
        let below = self.range(dividend).low.div_euclid(whole).min(0);
        let raised = self.with(Operator::Add, dividend, -below * whole)?;
        let range = self.range(raised).apply(Binary::Div, Range::exactly(whole));
        let quotient = self.add(Step::Quotient(raised, divisor as u32), range)?;
        self.with(Operator::Add, quotient, below)
    }

    pub(super) fn remainder(&mut self, dividend: usize, divisor: i32) -> Option<usize> {
        let quotient = self.quotient(dividend, divisor)?;
        let whole = self.with(Operator::Multiply, quotient, divisor.into())?;
        self.add(
            Step::Binary(Operator::Subtract, dividend, whole),
            Range::new(0, i64::from(divisor) - 1),
        )
    }

    pub(super) fn select(&mut self, holds: usize, then: usize, otherwise: usize) -> Option<usize> {
        if let Some(truth) = self.range(holds).only() {
            return Some(if truth == 1 { then } else { otherwise });
        }
        match [then, otherwise].map(|step| self.range(step).only()) {
            [Some(1), Some(0)] => Some(holds),
            _ => self.add(
                Step::Select(holds, then, otherwise),
                self.range(then).union(self.range(otherwise)),
            ),
        }
    }

    /// There must be an entry for each value in the step's range.
    pub(super) fn entry(&mut self, step: usize, entries: Vec<i32>) -> Option<usize> {
        let low = self.range(step).low;
        let range =
            entries.iter().map(|entry| Range::exactly((*entry).into())).reduce(Range::union)?;
        let ones = || (low..).zip(&entries).filter(|(_, entry)| **entry == 1);
        if range == Range::TRUTH && ones().count() <= MOST_COMPARED {
            let none = self.constant(0)?;
            return ones().try_fold(none, |any, (value, _)| {
                let is_it = self.with(Operator::Equal, step, value)?;
                self.binary(Operator::Or, any, is_it)
            });
        }
        let index = self.with(Operator::Add, step, -low)?;
        self.add(Step::Entry(index, entries), range)
    }
}
