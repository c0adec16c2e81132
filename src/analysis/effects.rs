//! What a block's changes mean for undoing them and for noticing them.

use super::Storage;
use super::places::{Edit, Update};
use crate::ir::{
    Action, ActionKind, Arithmetic, Change, Comparison, Expr, ExprKind, Label, Op, Program, Slot,
    SlotSet, Type, Usage,
};
use crate::value::Value;

/// The slots from outside that may have been changed when the block fails. Only these need undoing.
pub fn changed_before_failure(block: &[Action]) -> SlotSet {
    fn walk(block: &[Action], changed: &mut SlotSet, found: &mut SlotSet) {
        for action in block {
            let whole = std::slice::from_ref(action);
            match &action.kind {
                _ if !Action::may_fail(whole) => changed.extend(Usage::of(whole).writes()),
                ActionKind::Require(..) => found.extend(changed.iter()),
                ActionKind::Labelled(_, body) => walk(body, changed, found),
                ActionKind::If(_, then, otherwise) => {
                    let mut if_so = changed.clone();
                    walk(then, &mut if_so, found);
                    walk(otherwise, changed, found);
                    changed.extend(if_so);
                }
                ActionKind::Else(first, second) => {
                    walk(second, changed, found);
                    changed.extend(Usage::of(first).writes());
                }
                _ => {
                    changed.extend(Usage::of(whole).writes());
                    found.extend(changed.iter());
                }
            }
        }
    }
    let mut found = SlotSet::new();
    walk(block, &mut SlotSet::new(), &mut found);
    &found & &Usage::of(block).writes()
}

/// The block's actions, with those of each `Labelled` in its place.
pub fn unlabelled(block: &[Action]) -> Vec<&Action> {
    let expand = |action| match action {
        &Action { kind: ActionKind::Labelled(_, ref body), .. } => unlabelled(body),
        _ => vec![action],
    };
    block.iter().flat_map(expand).collect()
}

/// Whether a loop is the turn of a group that has no actions.
pub fn is_idle_turn(member: Slot, source: &Expr, body: &[Action]) -> bool {
    let is_own_field = |test: &Expr| {
        test.as_op(Op::Index)
            .is_some_and(|args| args[0].is_trivial() && args[1].as_load() == Some(member))
    };
    let turn = match body {
        [Action { kind: ActionKind::If(present, then, otherwise), .. }]
            if otherwise.is_empty() && is_own_field(present) =>
        {
            then
        }
        _ => body,
    };
    let is_turn = matches!(turn, [Action { kind: ActionKind::Labelled(Label::Agent(..), _), .. }]);
    is_turn && matches!(source.ty.item(), Some(Type::Agent(_))) && unlabelled(turn).is_empty()
}

/// The collections that the block only adds to, or only takes from. One of those has changed exactly
/// when its size has.
pub fn monotone(program: &Program, block: &[Action]) -> SlotSet {
    let mut grown = SlotSet::new();
    let mut shrunk = SlotSet::new();
    Action::visit(block, &mut |action| {
        let Some(slot) = action.changes() else { return };
        let ty = &program.slots[slot].ty;
        let update = match &action.kind {
            ActionKind::Change(_, change, value) => {
                Update::of(slot, ty, change, value).filter(|update| update.path.is_empty())
            }
            _ => None,
        };
        let grows = |edit: &Edit| match edit {
            Edit::Insert(_) => Some(true),
            Edit::Delete(_) => Some(false),
            Edit::Apply(whole, _) => match whole.kind {
                // A map's key can get another value.
                ExprKind::Op(Op::Union, _) if matches!(ty, Type::Map(..)) => None,
                ExprKind::Op(Op::Concat | Op::Union, _) => Some(true),
                ExprKind::Op(Op::Difference | Op::Take | Op::Drop | Op::Slice, _) => Some(false),
                _ => None,
            },
            Edit::Store { .. } => None,
        };
        for way in update.map_or(vec![None], |update| update.edits.iter().map(grows).collect()) {
            grown.extend(Some(slot).filter(|_| way != Some(false)));
            shrunk.extend(Some(slot).filter(|_| way != Some(true)));
        }
    });
    &grown ^ &shrunk
}

/// Whether each success of the block moves one of these slots the same way, as `i += 1` or a push does. The
/// slots then always change, and never come back to an earlier state.
pub fn always_advances(
    program: &Program,
    block: &[Action],
    slots: &[Slot],
    monotone: &SlotSet,
) -> bool {
    let changes_of = |slot: Slot| {
        let mut count = 0;
        Action::visit(block, &mut |action| count += usize::from(action.changes() == Some(slot)));
        count
    };
    let steps = |action: &Action| {
        let ActionKind::Change(slot, Change::Replace, value) = &action.kind else { return false };
        let operands =
            value.as_arithmetic(Arithmetic::Add).or(value.as_arithmetic(Arithmetic::Subtract));
        let Some([old, step]) = operands else { return false };
        old.as_load() == Some(*slot)
            && matches!(step.as_constant(), Some(Value::Int(step)) if *step != 0)
            && slots.contains(slot)
            && changes_of(*slot) == 1
    };
    // `never + 1` is `never`.
    let actions = unlabelled(block);
    !program.uses_never && actions.iter().copied().any(steps)
        || monotone
            .iter()
            .any(|list| slots.contains(list) && always_resizes(program, &actions, *list))
}

/// Whether one of the actions adds an item to the list, or drops one after another has required that it has any.
fn always_resizes(program: &Program, actions: &[&Action], list: Slot) -> bool {
    let ty = &program.slots[list].ty;
    let is_it = |expr: &Expr| expr.as_load() == Some(list);
    let is_length = |expr: &Expr| expr.as_op(Op::Length).is_some_and(|args| is_it(&args[0]));
    let is_positive = |expr: &Expr| matches!(expr.as_constant(), Some(Value::Int(1..)));
    let demands_item = |test: &Expr| match &test.kind {
        ExprKind::Op(Op::Compare(Comparison::NotEqual | Comparison::Greater), args) => {
            match args[1].as_constant() {
                Some(Value::Int(0)) => is_length(&args[0]),
                Some(Value::List(items)) => items.is_empty() && is_it(&args[0]),
                _ => false,
            }
        }
        _ => false,
    };
    let resizes = |edit: &Edit, has_item: bool| match *edit {
        Edit::Insert(_) => true,
        Edit::Apply(Expr { kind: ExprKind::Op(op, args), .. }, index) => match op {
            Op::Concat => args.iter().enumerate().any(|(own, arg)| {
                own != index && arg.as_op(Op::List).is_some_and(|items| !items.is_empty())
            }),
            Op::Drop => has_item && is_positive(&args[1]),
            Op::Take => {
                has_item
                    && args[1]
                        .as_arithmetic(Arithmetic::Subtract)
                        .is_some_and(|terms| is_length(&terms[0]) && is_positive(&terms[1]))
            }
            _ => false,
        },
        _ => false,
    };
    let mut has_item = false;
    matches!(ty, Type::List(_))
        && actions.iter().any(|action| match &action.kind {
            ActionKind::Require(test, _) => {
                has_item |= test.conjuncts().into_iter().any(demands_item);
                false
            }
            ActionKind::Change(slot, change, value) if *slot == list => {
                Update::of(list, ty, change, value)
                    .is_some_and(|update| update.edits.iter().any(|edit| resizes(edit, has_item)))
            }
            _ => false,
        })
}

/// Whether a `repeat` that is meant to end at a `require` shows nothing but the watched slots. More
/// rounds then do no harm once those have stopped changing.
pub fn may_run_on(storage: &Storage, body: &[Action], watched: &SlotSet) -> bool {
    use ActionKind::{Cells, Debug, Print, Rewrite};
    let has_call = |expr: &&Expr| {
        expr.contains(&|part| matches!(part.kind, ExprKind::Run(..) | ExprKind::Call(..)))
    };
    let calls_show =
        (storage.functions_show || storage.runs_show) && Action::exprs(body).iter().any(has_call);
    // A rule for a whole grid costs more than watching it does.
    let is_unsuited =
        |action: &Action| matches!(action.kind, Print(_) | Debug(_) | Cells { .. } | Rewrite(..));
    Action::may_fail(body)
        && !calls_show
        && !Action::any(body, &is_unsuited)
        && Usage::of(body).writes().is_subset(watched)
}
