//! The algorithms that take a run to its ending. They see states only through a trait, so the
//! interpreter and compiled code share them.

pub mod cycles;
pub mod graph;
mod milestones;
pub mod search;

use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::ir::{Ending, Run};

/// What a run's clock is held to in one call.
#[derive(Clone, Copy, Debug, Default)]
pub struct Schedule {
    /// States are the same only if their times agree modulo this. `None` keeps the whole clock.
    pub period: Option<i64>,
    pub within: Option<i64>,
    /// The earliest `stop at`: its tick, and its index.
    pub deadline: Option<(i64, usize)>,
}

/// The least multiple of `period` that `modulus` divides, if it fits. A modulus of zero is skipped.
pub fn common_period(period: i64, modulus: i64) -> Option<i64> {
    i64::try_from(num_integer::lcm(i128::from(period), modulus.into()).max(period.into())).ok()
}

pub fn negative_deadline(tick: i64) -> Fault {
    Diagnostic::run(format!("a run cannot stop at tick {tick}"))
}

/// The index of the run's stop for this ending. Having none is an error.
fn stop_for(run: &Run, ending: Ending, what_happened: impl FnOnce() -> String) -> Fallible<usize> {
    run.stop_on(ending).ok_or_else(|| {
        let message =
            format!("{} {}, and it has no stop for that", run.describe(), what_happened());
        Diagnostic::run(message).at(run.span).help(format!("add `stop on {} => …`", ending.word()))
    })
}
