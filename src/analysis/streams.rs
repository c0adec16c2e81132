//! Lists that need not be built, because the next action only goes through their items once.

use crate::ir::{
    Action, ActionKind, Change, Clause, Expr, ExprKind, Fold, FoldKind, Op, Program, Slot, Type,
};
use crate::value::Value;

/// A comprehension that one action puts into a slot, and that the next action goes through.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub slot: Slot,
    pub list: &'a Expr,
    pub producer: &'a Action,
    pub consumer: &'a Action,
}

impl<'a> Stream<'a> {
    /// The stream that the block starts with. Its caller must know that nothing else reads the list.
    pub fn at_start_of(block: &'a [Action]) -> Option<Self> {
        let [producer, consumer, ..] = block else { return None };
        let (ActionKind::Let(slot, list) | ActionKind::Change(slot, Change::Replace, list)) =
            &producer.kind
        else {
            return None;
        };
        let is_simple = matches!(
            consumer.kind,
            ActionKind::Let(..) | ActionKind::Change(..) | ActionKind::Print(_)
        );
        let is_stream = list.is_comprehension()
            && matches!(list.ty, Type::List(_))
            && is_simple
            && consumer.changes() != Some(*slot)
            && consumes(&consumer.parts().0, *slot);
        is_stream.then_some(Self { slot: *slot, list, producer, consumer })
    }
}

/// Whether a loop only adds a comprehension's items to a collection that it does not read, or takes them
/// from that. `xs += [… for …]` is such a loop.
pub fn is_fused_loop(program: &Program, item: Slot, source: &Expr, body: &[Action]) -> bool {
    let [Action { kind: ActionKind::Change(slot, Change::Insert | Change::Delete, value), .. }] =
        body
    else {
        return false;
    };
    // A set gives its items sorted and once each, which only another set does not notice.
    let is_in_order = matches!(
        (&source.ty, &program.slots[*slot].ty),
        (Type::List(_), _) | (Type::Set(_), Type::Set(_))
    );
    is_in_order
        && value.as_load() == Some(item)
        && source.is_comprehension()
        && is_apart(source, *slot)
}

/// Whether the slot may be edited while the expression is worked out. An unnamed run reads the slot
/// without saying so.
pub fn is_apart(expr: &Expr, slot: Slot) -> bool {
    !expr.reads_or_shows().contains(&slot) && !expr.calls_run()
}

/// Whether one of the operands goes through all of the slot's items, and nothing can be an error
/// before that is over. The comprehension's own errors then still come first.
fn consumes(operands: &[&Expr], slot: Slot) -> bool {
    let (reading, others): (Vec<&Expr>, Vec<&Expr>) =
        operands.iter().partition(|operand| operand.loads(slot));
    let [expr] = reading[..] else { return false };
    let is_consumer = match &expr.kind {
        ExprKind::Op(Op::Concat | Op::Union | Op::Format(..) | Op::Library(_), _) => {
            consumes(&expr.children(), slot)
        }
        ExprKind::Fold(fold) => {
            let [Clause::For(_, source), rest @ ..] = &fold.clauses[..] else { return false };
            let never_stops = match fold.kind {
                FoldKind::Collect | FoldKind::Reduce(Op::Min | Op::Max) => true,
                // A count cannot overflow.
                FoldKind::Reduce(_) => fold.item.as_constant() == Some(&Value::Int(1)),
                FoldKind::First => false,
            };
            let mut repeated = rest.iter().map(Clause::expr).chain([&fold.item]);
            never_stops
                && source.as_load() == Some(slot)
                && rest.iter().all(|clause| !matches!(clause, Clause::For(..)))
                && repeated.all(|part| cannot_fail(part) && !part.loads(slot))
                && fold.otherwise.iter().all(|otherwise| !otherwise.loads(slot))
        }
        _ => false,
    };
    is_consumer && others.into_iter().all(Expr::is_trivial)
}

fn cannot_fail(expr: &Expr) -> bool {
    let is_total = matches!(
        expr.kind,
        ExprKind::Const(_)
            | ExprKind::Load(_)
            | ExprKind::Let(..)
            | ExprKind::If(_)
            | ExprKind::Op(Op::Field(_) | Op::Tuple | Op::Not | Op::Compare(_) | Op::Length, _)
    );
    is_total && expr.children().into_iter().all(cannot_fail)
}

/// The comprehension, if the fold goes through all of it with their indexes, as `by` does, and nothing
/// can be an error on the way.
pub fn ranked_list(fold: &Fold) -> Option<&Expr> {
    let [Clause::For(slot, source)] = &fold.clauses[..] else { return None };
    let list = &source.as_op(Op::Enumerate)?[0];
    let is_index = |part: &Expr| {
        part.as_op(Op::Field(0)).is_some_and(|whole| whole[0].as_load() == Some(*slot))
    };
    let is_safe = |field: &Expr| {
        cannot_fail(field) || field.as_op(Op::Negate).is_some_and(|args| is_index(&args[0]))
    };
    let is_fit = matches!(fold.kind, FoldKind::Collect | FoldKind::Reduce(Op::Min | Op::Max))
        && list.is_comprehension()
        && matches!(list.ty, Type::List(_))
        && fold.item.as_op(Op::Tuple)?.iter().all(is_safe);
    is_fit.then_some(list)
}
