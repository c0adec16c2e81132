//! Members that keep to themselves act in the order of their numbers, which saves sorting them into reading
//! order. Another order could meet another error first, so code that turns out to have one is lowered again.

use super::function::Lowering;
use super::groups::count;
use crate::ir::{Action, ActionKind, Block, Expr, ExprKind, Op, Slot, Usage, keeps_to_itself};

#[derive(Default)]
pub struct Reordering {
    pub is_allowed: bool,
    /// Whether a search's branches come in another order, so that any error of the unit could show it.
    has_branches: bool,
    has_failing_loop: bool,
}

impl Reordering {
    /// `may_fail` is true of the whole unit.
    pub fn is_harmless(&self, may_fail: bool) -> bool {
        !(self.has_failing_loop || self.has_branches && may_fail)
    }
}

/// The members in the order of their numbers, if the source is their reading order and they act apart.
fn unsorted<'a>(f: &Lowering, member: Slot, source: &'a Expr, body: &Block) -> Option<&'a Expr> {
    let members = &source.as_op(Op::ReadingOrder).filter(|_| f.reordering.is_allowed)?[0];
    keeps_to_itself(member, body).then_some(members)
}

/// The same for a listed group whose turns branch, if the search cannot tell the two orders apart.
pub fn for_branches<'a>(
    f: &mut Lowering<'a>,
    member: Slot,
    source: &'a Expr,
    body: &Block,
) -> Option<&'a Expr> {
    let members = unsorted(f, member, source, body)?;
    let is_apart = f.rules.ignores_ties
        && count(f, source).is_some()
        && Usage::of(body).writes().iter().all(|slot| f.slots.listed(*slot).is_some());
    f.reordering.has_branches |= is_apart;
    is_apart.then_some(members)
}

/// Whether a turn could give its order away: by showing text, or by running on where an earlier one fails.
fn may_tell(body: &Block) -> bool {
    let is_call = |part: &Expr| matches!(part.kind, ExprKind::Call(..) | ExprKind::Run(..));
    let tells = |action: &Action| match action.kind {
        ActionKind::Print(_) | ActionKind::Debug(_) => true,
        ActionKind::While(..) | ActionKind::Repeat(..) => Action::may_fail(body),
        _ => false,
    };
    Action::any(body, &tells) || Action::exprs(body).into_iter().any(|expr| expr.contains(&is_call))
}

/// Has `lower` make a loop that does not branch, over the source or its members in any order.
pub fn for_loop<'a>(
    f: &mut Lowering<'a>,
    member: Slot,
    source: &'a Expr,
    body: &Block,
    lower: impl FnOnce(&mut Lowering<'a>, &'a Expr),
) {
    let Some(members) = unsorted(f, member, source, body).filter(|_| !may_tell(body)) else {
        return lower(f, source);
    };
    let failed_before = std::mem::take(&mut f.traps.may_fail);
    lower(f, members);
    f.reordering.has_failing_loop |= f.traps.may_fail;
    f.traps.may_fail |= failed_before;
}
