//! The definitions whose bodies are being lowered.

use foldhash::HashSet;

use crate::check::facts::Chain;
use crate::check::faults::{Checked, Faults};
use crate::diagnostic::{Diagnostic, Mistake, Span};

struct Frame {
    definition: Span,
    site: Span,
}

#[derive(Default)]
pub struct CallStack {
    /// Outermost first.
    frames: Vec<Frame>,
    used: HashSet<Span>,
}

impl CallStack {
    pub fn push(&mut self, definition: Span, site: Span) {
        self.mark_used(definition);
        self.frames.push(Frame { definition, site });
    }

    pub fn pop(&mut self) {
        self.frames.pop();
    }

    pub fn is_open(&self, definition: Span) -> bool {
        self.frames.iter().any(|frame| frame.definition == definition)
    }

    /// Where each of the open definitions is used, outermost first.
    pub fn sites(&self) -> impl Iterator<Item = Span> {
        self.frames.iter().map(|frame| frame.site)
    }

    pub fn chain_to(&self, span: Span) -> Chain {
        self.sites().chain([span]).collect()
    }

    pub fn mark_used(&mut self, definition: Span) {
        self.used.insert(definition);
    }

    pub fn is_used(&self, definition: Span) -> bool {
        self.used.contains(&definition)
    }

    /// Refuses a definition that would be inlined into itself.
    pub fn check_closed(&self, faults: &mut Faults, definition: Span, site: Span) -> Checked<()> {
        if !self.is_open(definition) {
            return Ok(());
        }
        let fault = Diagnostic::mistake(Mistake::Circular, "this definition depends on itself")
            .label(definition, "defined here")
            .label(site, "used here")
            .help("only a `fn` can call itself; loop with `while`, `repeat` or a comprehension");
        Err(faults.report(fault))
    }
}
