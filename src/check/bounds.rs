//! Holds what a scenario grows to in the checker within the limits.

use super::{Checked, Checker, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::Type;
use crate::limits;

impl Checker<'_> {
    pub(super) fn has_given_up(&self) -> bool {
        self.mistakes >= limits::MISTAKES
    }

    /// Lowers one node.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.nodes += 1;
        if self.has_given_up() {
            return Err(Reported);
        } else if self.nodes > limits::INLINED_NODES {
            return self.outgrown(span, format!("has more than {} parts", limits::INLINED_NODES));
        } else if self.runs.len() > limits::RUNS {
            return self.outgrown(span, format!("has more than {} runs", limits::RUNS));
        } else if self.depth >= limits::INLINED_DEPTH {
            let what = format!("is nested more than {} deep", limits::INLINED_DEPTH);
            return self.outgrown(span, what);
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Lowers parts that are written side by side, but of which each holds the next in the IR.
    pub(super) fn linked<T>(
        &mut self,
        count: usize,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.links + count > limits::LINKS {
            let what = format!("chains more than {} arms, walls or names", limits::LINKS);
            return self.outgrown(span, what);
        }
        self.links += count;
        let lowered = lower(self);
        self.links -= count;
        lowered
    }

    pub(super) fn bound_type(&mut self, ty: &Type, span: Span) -> Checked<()> {
        let mut waiting = vec![ty];
        for _ in 0..=limits::TYPE_PARTS {
            match waiting.pop() {
                None => return Ok(()),
                Some(Type::Hole(hole)) => waiting.extend(&self.holes[*hole].1),
                Some(ty) => waiting.extend(ty.parts()),
            }
        }
        self.outgrown(span, format!("has a type of more than {} parts", limits::TYPE_PARTS))
    }

    pub(super) fn outgrown<T>(&mut self, span: Span, what: String) -> Checked<T> {
        let message = format!(
            "with its functions and rules written out, the scenario {what}, which is the limit"
        );
        Err(self.report(Diagnostic::limit(message).at(span)))
    }
}
