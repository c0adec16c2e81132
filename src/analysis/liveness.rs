//! Where a collection is used for the last time. It can be moved or freed there, and whoever else
//! holds it can then change it without making a copy.

use foldhash::HashMap;
use itertools::Itertools;

use crate::ir::{Action, ActionKind, Change, Expr, ExprKind, Function, Program, Slot, Usage};

/// For each action of a block, the slots with a collection that no later action reads.
pub struct Deaths(Vec<Vec<Slot>>);

impl Deaths {
    /// A slot dies after its last use if the block binds it, if nothing reads it after the block, or
    /// else if the block goes on to replace it and cannot fail in between.
    pub fn of(program: &Program, block: &[Action], dead_after: &[Slot]) -> Self {
        let holds_objects = |slot: &Slot| !program.slots[*slot].ty.is_flat();
        // Going backwards: the slots that are dead, each with whether that rests on a replacement.
        let bound = block.iter().filter(|action| matches!(action.kind, ActionKind::Let(..)));
        let mut dead: HashMap<Slot, bool> = bound
            .filter_map(Action::binds)
            .chain(dead_after.iter().copied())
            .filter(holds_objects)
            .map(|slot| (slot, false))
            .collect();
        let mut deaths = vec![Vec::new(); block.len()];
        for (index, action) in block.iter().enumerate().rev() {
            let whole = std::slice::from_ref(action);
            if !dead.is_empty() {
                if Action::may_fail(whole) {
                    dead.retain(|_, is_replaced| !*is_replaced);
                }
                let touched = Usage::of(whole).touches();
                deaths[index] =
                    touched.into_iter().filter(|slot| dead.remove(slot).is_some()).collect();
            }
            if let ActionKind::Change(slot, Change::Replace, value) = &action.kind
                && holds_objects(slot)
                && !value.loads(*slot)
            {
                dead.insert(*slot, true);
            }
        }
        Self(deaths)
    }

    pub fn after(&self, index: usize) -> &[Slot] {
        &self.0[index]
    }
}

/// Whether a function takes over this argument, because its value may be made by editing that. It only
/// borrows the others.
pub fn is_consumed(program: &Program, function: &Function, index: usize) -> bool {
    let [own, result] =
        [function.parameters[index], function.result].map(|slot| program.slots[slot].ty.leaves());
    index < function.arity
        && function.memo.is_none()
        && own.iter().any(|leaf| !leaf.is_flat() && result.contains(leaf))
}

/// The loads of the slot that can take its value, if nothing reads it after the action. At most one of
/// them is reached, and only once.
pub fn last_reads<'e>(program: &Program, action: &'e Action, slot: Slot) -> Vec<&'e Expr> {
    let is_plain = match &action.kind {
        ActionKind::Change(own, change, _) => *own != slot || matches!(change, Change::Replace),
        kind => matches!(kind, ActionKind::Let(..)),
    };
    match action.parts().0.into_iter().filter(|expr| expr.loads(slot)).exactly_one() {
        Ok(expr) if is_plain => last_reads_in(program, expr, slot),
        _ => Vec::new(),
    }
}

fn last_reads_in<'e>(program: &Program, expr: &'e Expr, slot: Slot) -> Vec<&'e Expr> {
    let parts = expr.children();
    let Some(last) = parts.iter().rposition(|part| part.loads(slot)) else {
        return Vec::from_iter((expr.as_load() == Some(slot)).then_some(expr));
    };
    // Whether an earlier part has been worked out by then, and borrows nothing.
    let is_over = |index: usize| match &expr.kind {
        ExprKind::Let(..) => parts[index].ty.is_flat(),
        ExprKind::Call(id, _) => {
            parts[index].ty.is_flat() || is_consumed(program, &program.functions[*id], index)
        }
        _ => false,
    };
    match expr.kind {
        ExprKind::Fold(_) => Vec::new(),
        ExprKind::If(_) if last > 0 => {
            parts[1..].iter().flat_map(|arm| last_reads_in(program, arm, slot)).collect()
        }
        _ if (0..last).all(|index| !parts[index].loads(slot) || is_over(index)) => {
            last_reads_in(program, parts[last], slot)
        }
        _ => Vec::new(),
    }
}
