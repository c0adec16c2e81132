//! Errors in compiled code. The code leaves with the address of a `Site` and its operands in the
//! scratch, and the library's own functions then word the message.

use std::sync::Arc;

use super::context::Context;
use super::ptr::Ptr;
use crate::diagnostic::{Fault, SHOWN_CALLS, Span};
use crate::engine::{Moment, blame_input, during};
use crate::ir::{RunId, SHOWN_WORDS, Slot, Type, describe_call};
use crate::lir::Word;
use crate::value::Value;

/// Something that a site is inside, and that adds to its error.
pub enum Scope {
    /// With the slots of the frame that the expression reads.
    Expr(Span, Vec<Slot>),
    Action(Span),
    /// With the positions of the agents that have not been placed yet.
    Run(RunId, Moment, Vec<Slot>),
}

pub struct Scopes {
    pub innermost: Scope,
    pub outer: Option<Arc<Scopes>>,
}

pub type Wording = Box<dyn Fn(&[Value]) -> Fault + Send + Sync>;

pub enum Cause {
    /// A routine or another function has left the fault in the context.
    Callee,
    Halt,
    /// The types of the operands, and the fault that they make.
    Operands(Vec<Type>, Wording),
}

/// A call that led to a site.
pub struct Call {
    pub name: String,
    pub site: Span,
    /// The type of each argument that is shown. Their words are in the frame, in order.
    pub args: Vec<Option<Type>>,
}

pub struct Site {
    pub cause: Cause,
    /// Innermost first.
    pub calls: Vec<Call>,
    /// How many of those are the failing expression's own. A fault that has a place has come from further in.
    pub own_calls: usize,
    pub scopes: Option<Arc<Scopes>>,
}

/// Leaves the site's fault in the context, and gives zero.
pub extern "C" fn raise(cx: Ptr<Context>, site: Ptr<Site>) -> Word {
    let mut fault = match &site.cause {
        Cause::Callee => cx.fault.take().expect("a routine that fails leaves a fault"),
        Cause::Halt => cx.watch.halted(),
        Cause::Operands(types, wording) => {
            // SAFETY: the code has put the operands there.
            let mut words = &*unsafe { cx.scratch().take(types.iter().map(Type::width).sum()) };
            wording(&types.iter().map(|ty| cx.borrow_value(ty, &mut words)).collect::<Vec<_>>())
        }
    };
    cx.flush_counts();
    let mut words = &cx
        .cells(cx.layout.shown, SHOWN_CALLS * SHOWN_WORDS)
        .iter()
        .map(std::cell::Cell::get)
        .collect::<Vec<_>>()[..];
    let passed_over = if fault.labels.is_empty() { 0 } else { site.own_calls };
    for (index, call) in site.calls.iter().enumerate() {
        let args: Vec<_> =
            call.args.iter().map(|ty| Some(cx.copy_value(ty.as_ref()?, &mut words))).collect();
        if index >= passed_over {
            fault = fault.called(call.site, || describe_call(&call.name, args));
        }
    }
    for scopes in std::iter::successors(site.scopes.as_ref(), |scopes| scopes.outer.as_ref()) {
        fault = match &scopes.innermost {
            Scope::Action(span) => fault.or_at(*span),
            Scope::Expr(span, loads) => {
                blame_input(fault.or_at(*span), cx.program, &cx.quotes, |slot| {
                    loads.contains(&slot)
                })
            }
            Scope::Run(run, moment, unplaced) => {
                let value = |slot: Slot| cx.value(slot).filter(|_| !unplaced.contains(&slot));
                during(fault, cx.program, &cx.program.runs[*run], *moment, cx.watch, value)
            }
        };
    }
    cx.outcome(Err(fault))
}

/// Drops the fault of an expression whose errors are ignored. Gives zero if it cannot be ignored.
pub extern "C" fn dismiss(cx: Ptr<Context>) -> Word {
    cx.has_ignored_error.set(true);
    (!cx.needs_wide_cells.get()).into()
}
