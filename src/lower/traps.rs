//! Errors. Code that meets one notes its `Site` and jumps to the function's one landing, which has
//! the runtime word the message. Nothing is released on the way, because the heap is dropped whole.

use std::mem::offset_of;
use std::sync::Arc;

use super::call_notes::Notes;
use super::function::Lowering;
use super::slots;
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::engine::Moment;
use crate::ir::{Expr, ExprKind, RunId, Slot, Type};
use crate::lir::{Builder, FRAME, Label, Operand, Range, Var, Width};
use crate::runtime::frame::Registers;
use crate::runtime::routines;
use crate::runtime::traps::{self, Cause, Scope, Scopes, Site};
use crate::value::Value;

/// A `Scope` that is worked out only if a site is inside it.
pub enum Enclosing<'a> {
    Expr(&'a Expr),
    Action(Span),
    Run(RunId, Moment),
    /// The inside of a call of a run, or of a function with the words of the arguments that were written.
    Call(&'a Expr, Vec<super::value::Words>),
}

pub struct Traps<'a> {
    enclosing: Vec<(Enclosing<'a>, Option<Arc<Scopes>>)>,
    /// The positions of the agents that have not been placed yet.
    unplaced: Vec<Slot>,
    landing: Option<Label>,
    site: Var,
    /// The slots that the landing writes to the frame, for the message.
    pub shown: Vec<Slot>,
    /// The same for slots whose bindings end before the landing. Each site writes those itself.
    pub shown_at_site: Vec<Slot>,
    /// Whether the function can fail, other than at a limit.
    pub may_fail: bool,
    /// Whether nobody will read an error's message.
    pub is_silent: bool,
}

impl Traps<'_> {
    pub fn new(b: &Builder) -> Self {
        let site = b.var_in(Range::ANY);
        Self {
            enclosing: Vec::new(),
            unplaced: Vec::new(),
            landing: None,
            site,
            shown: Vec::new(),
            shown_at_site: Vec::new(),
            may_fail: false,
            is_silent: false,
        }
    }

    pub fn set_unplaced(&mut self, slots: Vec<Slot>) -> Vec<Slot> {
        std::mem::replace(&mut self.unplaced, slots)
    }

    /// The slot has got its first value.
    pub fn place(&mut self, slot: Slot) {
        if self.unplaced.contains(&slot) {
            self.unplaced.retain(|own| *own != slot);
            self.enclosing.iter_mut().for_each(|(_, scopes)| *scopes = None);
        }
    }

    pub fn is_in_run(&self) -> bool {
        self.enclosing.iter().any(|(enclosing, _)| matches!(enclosing, Enclosing::Run(..)))
    }
}

pub fn within<'a, T>(
    f: &mut Lowering<'a>,
    enclosing: Enclosing<'a>,
    body: impl FnOnce(&mut Lowering<'a>) -> T,
) -> T {
    let mut body = Some(body);
    let mut result = None;
    enclose(f, enclosing, &mut |f| result = body.take().map(|body| body(f)));
    result.expect("the body has been lowered")
}

/// `within`, with one copy for all its callers.
#[inline(never)]
fn enclose<'a>(
    f: &mut Lowering<'a>,
    enclosing: Enclosing<'a>,
    body: &mut dyn FnMut(&mut Lowering<'a>),
) {
    let (place, counts) = match enclosing {
        Enclosing::Action(span) => (span, true),
        Enclosing::Run(run, _) => (f.program.runs[run].span, false),
        Enclosing::Expr(_) | Enclosing::Call(..) => (Span::default(), false),
    };
    f.traps.enclosing.push((enclosing, None));
    // Expressions and actions can nest as deep as a scenario is long.
    stacker::maybe_grow(1 << 20, 16 << 20, || super::profile::at(f, place, counts, body));
    f.traps.enclosing.pop();
}

/// Lowers `body` as a part of the action at this span, and not of the one that is being lowered.
pub fn in_other_action<'a>(f: &mut Lowering<'a>, span: Span, body: impl FnOnce(&mut Lowering<'a>)) {
    let all = &mut f.traps.enclosing;
    let action = all.iter().rposition(|(own, _)| matches!(own, Enclosing::Action(_)));
    let hidden = all.split_off(action.expect("an action is being lowered"));
    within(f, Enclosing::Action(span), body);
    f.traps.enclosing.extend(hidden);
}

fn scopes(f: &mut Lowering) -> Option<Arc<Scopes>> {
    let Traps { enclosing, unplaced, .. } = &mut f.traps;
    let framed = &f.analysis.storage.framed;
    let first_new =
        enclosing.iter().rposition(|(_, made)| made.is_some()).map_or(0, |last| last + 1);
    let mut outer = first_new.checked_sub(1).and_then(|last| enclosing[last].1.clone());
    for (enclosing, made) in &mut enclosing[first_new..] {
        let innermost = match *enclosing {
            Enclosing::Expr(expr @ Expr { kind: ExprKind::Run(..), .. }) => {
                Scope::Expr(expr.place(), Vec::new())
            }
            Enclosing::Expr(expr) => {
                Scope::Expr(expr.place(), expr.reads().intersection(framed).copied().collect())
            }
            Enclosing::Action(span) => Scope::Action(span),
            Enclosing::Call(call, _) => Scope::Action(call.place()),
            Enclosing::Run(run, moment) => Scope::Run(run, moment, unplaced.clone()),
        };
        outer = Some(Arc::new(Scopes { innermost, outer }));
        made.clone_from(&outer);
    }
    outer
}

/// The calls that lead here, and how many of them are the innermost expression's own.
fn calls(f: &mut Lowering) -> (Notes, usize) {
    let mut notes = Notes::default();
    let enclosing = std::mem::take(&mut f.traps.enclosing);
    if let Some((Enclosing::Expr(expr), _)) = enclosing.last() {
        notes.add_inlined(f, expr);
    }
    let own = notes.calls.len();
    for (outer, _) in enclosing.iter().rev() {
        if let Enclosing::Call(call, args) = outer {
            notes.add_call(f, call, args);
        }
    }
    f.traps.enclosing = enclosing;
    (notes, own)
}

fn leave(f: &mut Lowering, cause: Cause) {
    super::predication::settle(f);
    if f.b.is_reachable() {
        let (notes, own_calls) = if f.traps.is_silent || matches!(cause, Cause::Halt) {
            Default::default()
        } else {
            calls(f)
        };
        f.store_words(FRAME, f.layout.shown, &notes.words);
        f.traps.shown_at_site.clone().into_iter().for_each(|slot| slots::spill(f, slot));
        let site = Site { cause, calls: notes.calls, own_calls, scopes: scopes(f) };
        let site = f.pin(site);
        f.b.set(f.traps.site, site);
        f.b.jump(f.traps.landing.expect("a function has a landing"));
    }
}

/// Fails with the error that `wording` makes of these values.
pub fn fail(
    f: &mut Lowering,
    operands: &[(&Type, &[Operand])],
    wording: impl Fn(&[Value]) -> Fault + Send + Sync + 'static,
) {
    f.traps.may_fail |= f.b.is_reachable();
    f.pass(&operands.iter().flat_map(|(_, words)| words.iter().copied()).collect::<Vec<_>>());
    leave(
        f,
        Cause::Operands(
            operands.iter().map(|(ty, _)| Type::clone(ty)).collect(),
            Box::new(wording),
        ),
    );
}

pub fn fail_if(
    f: &mut Lowering,
    condition: Operand,
    operands: &[(&Type, &[Operand])],
    wording: impl Fn(&[Value]) -> Fault + Send + Sync + 'static,
) {
    f.b.rarely(condition, || fail(f, operands, wording));
}

/// The result of a routine that gives zero when it is an error.
pub fn checked(f: &mut Lowering, result: Operand) -> Operand {
    f.traps.may_fail |= f.b.is_reachable();
    limited(f, result)
}

/// The result of a routine that gives zero only at a limit.
pub fn limited(f: &mut Lowering, result: Operand) -> Operand {
    f.b.rarely(f.b.not(result), || leave(f, Cause::Callee));
    result
}

/// In a tick that may never be needed, fails if its loops cannot go so many more rounds.
pub fn use_fuel(f: &mut Lowering, rounds: Operand) {
    let Some(offset) = f.rules.fuel else { return };
    let b = f.b;
    let left = b.load(FRAME, offset);
    fail_if(f, b.lt_unsigned(left, rounds), &[], |_| {
        Diagnostic::limit("a tick has gone on for too long")
    });
    b.store(FRAME, offset, b.sub(left, rounds));
}

/// Fails if the watch has asked for a halt.
pub fn poll(f: &mut Lowering) {
    let b = f.b;
    use_fuel(f, 1.into());
    let address = b.load(FRAME, offset_of!(Registers, halt));
    if !f.settings.polls {
        return b.rarely(b.load_as(Width::Flag, address, 0), || leave(f, Cause::Halt));
    }
    let left = b.sub(b.load(address, 0), 1);
    b.store(address, 0, left);
    b.rarely(b.lt(left, 0), || b.rarely(call!(f, routines::poll), || leave(f, Cause::Halt)));
}

/// Lowers a whole function, whose `body` returns on every path.
pub fn with_landing<'a>(f: &mut Lowering<'a>, body: impl FnOnce(&mut Lowering<'a>)) {
    let b = f.b;
    b.block(|landing| {
        f.traps.landing = Some(landing);
        body(f);
    });
    if b.is_reachable() {
        b.mark_rare();
        f.traps.shown.clone().into_iter().for_each(|slot| slots::spill(f, slot));
        b.give(call!(f, traps::raise, b.get(f.traps.site)));
    }
}

/// Lowers `body`, and goes on as if it had not run when it is an error.
pub fn ignoring_errors<'a>(f: &mut Lowering<'a>, body: impl FnOnce(&mut Lowering<'a>)) {
    let b = f.b;
    let outer = f.traps.landing;
    let may_fail = f.traps.may_fail;
    b.block(|done| {
        b.block(|landing| {
            f.traps.landing = Some(landing);
            let was_silent = std::mem::replace(&mut f.traps.is_silent, true);
            f.scope(body);
            f.traps.is_silent = was_silent;
            b.jump(done);
        });
        f.traps.landing = outer;
        b.mark_rare();
        let may_go_on = call!(f, traps::dismiss);
        limited(f, may_go_on);
    });
    f.traps.may_fail = may_fail;
}
