//! Holds what a scenario grows to in the checker within the limits.

use super::context::Context;
use crate::check::faults::{Checked, Reported};
use crate::diagnostic::Span;
use crate::ir::Type;
use crate::limits;

#[derive(Default)]
pub struct Budget {
    depth: usize,
    links: usize,
    nodes: usize,
}

impl Budget {
    /// The limit that one more node would pass.
    fn excess(&self, runs: usize) -> Option<String> {
        if self.nodes > limits::INLINED_NODES {
            Some(format!("has more than {} parts", limits::INLINED_NODES))
        } else if runs > limits::RUNS {
            Some(format!("has more than {} runs", limits::RUNS))
        } else if self.depth >= limits::INLINED_DEPTH {
            Some(format!("is nested more than {} deep", limits::INLINED_DEPTH))
        } else {
            None
        }
    }
}

/// Lowers one node.
pub fn nested<'a, T>(
    cx: &mut Context<'a>,
    span: Span,
    lower: impl FnOnce(&mut Context<'a>) -> Checked<T>,
) -> Checked<T> {
    cx.budget.nodes += 1;
    if cx.build.faults.has_given_up() {
        return Err(Reported);
    }
    if let Some(excess) = cx.budget.excess(cx.runs.lowered.len()) {
        return cx.build.faults.outgrown(span, excess);
    }
    cx.budget.depth += 1;
    let lowered = lower(cx);
    cx.budget.depth -= 1;
    lowered
}

/// Lowers parts that are written side by side, but of which each holds the next in the IR.
pub fn linked<'a, T>(
    cx: &mut Context<'a>,
    count: usize,
    span: Span,
    lower: impl FnOnce(&mut Context<'a>) -> Checked<T>,
) -> Checked<T> {
    if cx.budget.links + count > limits::LINKS {
        let what = format!("chains more than {} arms, walls or names", limits::LINKS);
        return cx.build.faults.outgrown(span, what);
    }
    cx.budget.links += count;
    let lowered = lower(cx);
    cx.budget.links -= count;
    lowered
}

pub fn bound_type(cx: &mut Context, ty: &Type, span: Span) -> Checked<()> {
    if !cx.build.types.is_too_large(ty) {
        return Ok(());
    }
    cx.build.faults.outgrown(span, format!("has a type of more than {} parts", limits::TYPE_PARTS))
}
