//! Compiles a hot function again, with the inputs that have not been seen to change as constants.
//! That frees registers, and turns sizes and divisors into shifts and products.

use std::sync::Arc;

use super::code::{Assumptions, Code, Input, Unit};
use super::context::Context;
use crate::diagnostic::Fallible;
use crate::engine::Technique;
use crate::lir::Word;

/// Specialised code has paid for its compilation after this many times the work that makes code hot.
const PAYBACK: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Nothing,
    Always(Word),
    Changing,
}

pub struct Tuner {
    pub unit: Unit,
    general: Arc<Code>,
    /// For each input of the general code.
    seen: Vec<Seen>,
    /// It takes the `assumed` inputs for constants.
    specialised: Option<Arc<Code>>,
    assumed: Vec<(Input, Word)>,
    calls: usize,
    work: usize,
    /// Work that earlier code has done beyond its payback, so that one short case among long ones is paid for.
    savings: usize,
    /// The work at which the code is next specialised. It doubles each time.
    due: usize,
}

impl Tuner {
    pub fn new(cx: &Context, unit: Unit) -> Fallible<Self> {
        let general = cx.compiler.code(&unit)?;
        let seen = vec![Seen::Nothing; general.inputs.len()];
        Ok(Self {
            unit,
            general,
            seen,
            specialised: None,
            assumed: Vec::new(),
            calls: 0,
            work: 0,
            savings: 0,
            due: cx.settings.thresholds.hot,
        })
    }

    #[inline]
    pub fn code(&self) -> &Code {
        self.specialised.as_ref().unwrap_or(&self.general)
    }

    pub fn may_fail(&self) -> bool {
        self.general.may_fail
    }

    /// Must come before the code is used in a call of its run.
    #[inline]
    pub fn begin(&mut self, cx: &Context) {
        if self.specialised.is_some()
            && self.assumed.iter().all(|(input, word)| cx.input(*input) == Some(*word))
        {
            return;
        }
        self.calls += 1;
        if self.specialised.take().is_some() {
            let broken: Vec<Input> = self
                .assumed
                .iter()
                .filter(|(input, word)| cx.input(*input) != Some(*word))
                .map(|(input, _)| *input)
                .collect();
            // The next case is likely to be as long as the last, and so worth code of its own.
            let price = PAYBACK * cx.settings.thresholds.hot.max(1);
            let left = self.work.saturating_add(self.savings).checked_sub(price + 1);
            let has_paid = left.is_some();
            self.savings = left.unwrap_or(0).min(price);
            let inputs = self.general.inputs.iter().zip(&mut self.seen);
            for (_, seen) in inputs.filter(|(input, _)| broken.contains(input)) {
                *seen = if has_paid { Seen::Nothing } else { Seen::Changing };
            }
            self.due /= if has_paid { 2 } else { 1 };
            self.work = if has_paid { self.due } else { 0 };
        } else if self.calls < 64 || self.calls.is_multiple_of(61) {
            self.observe(cx);
        }
    }

    fn observe(&mut self, cx: &Context) {
        for (input, seen) in self.general.inputs.iter().zip(&mut self.seen) {
            *seen = match (*seen, cx.input(*input)) {
                (Seen::Changing, _) => Seen::Changing,
                (_, None) => Seen::Nothing,
                (Seen::Always(word), Some(now)) if now != word => Seen::Changing,
                (_, Some(now)) => Seen::Always(now),
            };
        }
    }

    /// How much more work makes the code hot, or `usize::MAX` if it is.
    pub fn work_before_hot(&self) -> usize {
        if self.specialised.is_some() { usize::MAX } else { self.due.saturating_sub(self.work) }
    }

    /// Counts states, or as many ticks as take as long.
    #[inline]
    pub fn add_work(&mut self, cx: &Context, work: usize) -> Fallible<()> {
        self.work = self.work.saturating_add(work);
        if self.work >= self.due && self.specialised.is_none() {
            self.specialise(cx)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn specialise(&mut self, cx: &Context) -> Fallible<()> {
        self.observe(cx);
        let constant = |(input, seen): (&_, &Seen)| {
            if let Seen::Always(word) = seen { Some((*input, *word)) } else { None }
        };
        let assumptions: Assumptions =
            self.general.inputs.iter().zip(&self.seen).filter_map(constant).collect();
        self.specialised = Some(cx.compiler.specialised(&self.unit, &assumptions)?);
        self.assumed = assumptions.into_iter().collect();
        self.due *= 2;
        self.work = 0;
        cx.watch.note(Technique::Specialised);
        Ok(())
    }
}
