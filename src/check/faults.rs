//! The mistakes and warnings of one pass.

use crate::diagnostic::{Cause, Diagnostic, Fault, Mistake, Span};
use crate::limits;

/// The mistake is already among the `Faults`.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

/// Like `collect`, but it goes on after a mistake so that later ones are reported too.
pub fn all<T>(results: impl Iterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let results: Vec<Checked<T>> = results.collect();
    results.into_iter().collect()
}

#[derive(Default)]
pub struct Faults {
    list: Vec<Fault>,
    /// How many reports were more than warnings.
    mistakes: usize,
}

/// The faults as they were at some moment.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

impl Faults {
    /// Records a mistake once, however many times its code is inlined.
    pub fn report(&mut self, fault: Fault) -> Reported {
        let is_repeat = |old: &Fault| {
            old.message == fault.message
                && (old.labels.first() == fault.labels.first() || old.cause == Cause::Limit)
        };
        if !self.has_given_up() && !self.list.iter().any(is_repeat) {
            self.mistakes += usize::from(fault.cause != Cause::Warning);
            self.list.push(fault);
        }
        Reported
    }

    pub fn refuse<T>(
        &mut self,
        mistake: Mistake,
        span: Span,
        message: impl Into<String>,
    ) -> Checked<T> {
        Err(self.report(Diagnostic::mistake(mistake, message).at(span)))
    }

    pub fn advise<T>(
        &mut self,
        mistake: Mistake,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Checked<T> {
        Err(self.report(Diagnostic::mistake(mistake, message).at(span).help(help)))
    }

    pub fn outgrown<T>(&mut self, span: Span, what: String) -> Checked<T> {
        let message = format!(
            "with its functions and rules written out, the scenario {what}, which is the limit"
        );
        Err(self.report(Diagnostic::limit(message).at(span)))
    }

    pub fn has_given_up(&self) -> bool {
        self.mistakes >= limits::MISTAKES
    }

    /// Whether there are only warnings.
    pub fn is_sound(&self) -> bool {
        self.list.iter().all(|fault| fault.cause == Cause::Warning)
    }

    pub fn has_passed_limit(&self) -> bool {
        self.list.iter().any(|fault| fault.cause == Cause::Limit)
    }

    /// Adds a lint's warning. Of the faults at one place, it is shown first.
    pub fn warn(&mut self, warning: Fault) {
        let is_same = |old: &Fault| old.message == warning.message && old.labels == warning.labels;
        if !self.list.iter().any(is_same) {
            self.list.insert(0, warning);
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.list.len())
    }

    pub fn forget_since(&mut self, checkpoint: Checkpoint) {
        self.list.truncate(checkpoint.0);
    }

    /// Makes the mistakes since the checkpoint point at this call too.
    pub fn blame_call(&mut self, since: Checkpoint, site: Span) {
        const MOST_LABELS: usize = 4;
        for fault in &mut self.list[since.0..] {
            let is_new = fault.labels.iter().all(|(span, _)| *span != site);
            if fault.cause == Cause::Scenario && is_new && fault.labels.len() < MOST_LABELS {
                fault.labels.push((site, "in this call".to_owned()));
            }
        }
    }

    /// In the order of their places.
    pub fn sorted(mut self) -> Vec<Fault> {
        tiny_sort::stable::sort_by_key(&mut self.list, |fault| {
            fault.labels.first().map(|(span, _)| (span.file, span.start))
        });
        self.list
    }
}
