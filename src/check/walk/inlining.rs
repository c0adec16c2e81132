//! Lowers a definition at a place that uses it.

use super::context::Context;
use crate::check::faults::Checked;
use crate::check::names::Home;
use crate::diagnostic::{Diagnostic, Mistake, Span, counted};
use crate::syntax::ast::Name;

/// Lowers a definition at a place that uses it, without the locals of that place.
pub fn inline<'a, T>(
    cx: &mut Context<'a>,
    definition: Span,
    home: Home,
    site: Span,
    lower: impl FnOnce(&mut Context<'a>) -> Checked<T>,
) -> Checked<T> {
    cx.calls.check_closed(&mut cx.build.faults, definition, site)?;
    enter(cx, definition, home, site, lower)
}

/// `inline`, for a definition that may be open already.
pub fn enter<'a, T>(
    cx: &mut Context<'a>,
    definition: Span,
    home: Home,
    site: Span,
    lower: impl FnOnce(&mut Context<'a>) -> T,
) -> T {
    cx.calls.push(definition, site);
    let scope = cx.names.scope.for_definition(home);
    let landings = std::mem::take(&mut cx.landings);
    let lowered = cx.within_scope(scope, lower);
    cx.landings = landings;
    cx.calls.pop();
    lowered
}

/// Inlines a function or a rule.
pub fn inline_call<'a, T>(
    cx: &mut Context<'a>,
    name: &Name,
    arity: usize,
    home: Home,
    site: Span,
    lower: impl FnOnce(&mut Context<'a>) -> Checked<T>,
) -> Checked<T> {
    showing_call(cx, arity, name.span, site, |cx| inline(cx, name.span, home, site, lower))
}

/// A mistake inside a definition may lie in the arguments, so it shows them.
pub fn showing_call<'a, T>(
    cx: &mut Context<'a>,
    arity: usize,
    definition: Span,
    site: Span,
    lower: impl FnOnce(&mut Context<'a>) -> T,
) -> T {
    let before = cx.build.faults.checkpoint();
    let lowered = lower(cx);
    if arity > 0 && site != definition {
        cx.build.faults.blame_call(before, site);
    }
    lowered
}

/// Lowers a definition that is worked out apart from the place that uses it.
pub fn apart<'a, T>(
    cx: &mut Context<'a>,
    hides_top: bool,
    lower: impl FnOnce(&mut Context<'a>) -> T,
) -> T {
    let was_hidden = cx.names.top.is_hidden;
    cx.names.top.is_hidden |= hides_top;
    let first_visible = cx.functions.hide_unclosed();
    let lowered = lower(cx);
    cx.functions.reveal(first_visible);
    cx.names.top.is_hidden = was_hidden;
    lowered
}

pub fn check_arity(
    cx: &mut Context,
    name: &Name,
    wanted: usize,
    given: usize,
    span: Span,
) -> Checked<()> {
    if wanted == given {
        return Ok(());
    }
    cx.calls.mark_used(name.span);
    let message =
        format!("`{}` takes {}, but it is given {given}", name.text, counted(wanted, "argument"));
    Err(cx.build.faults.report(
        Diagnostic::mistake(Mistake::Arity, message).at(span).label(name.span, "defined here"),
    ))
}
