//! Where a collection is used for the last time. It can be moved or freed there, and whoever else
//! holds it can then change it without making a copy.

use foldhash::HashMap;
use itertools::Itertools;

use crate::ir::{
    Action, ActionKind, Change, Expr, ExprKind, Function, Op, Program, Slot, Type, Usage,
};

/// For each action of a block, what holds a collection that no later action reads.
pub struct Deaths {
    slots: Vec<Vec<Slot>>,
    /// Of tuples, whose other fields may be read later.
    fields: Vec<Vec<Part>>,
}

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
        let mut fields = vec![Vec::new(); block.len()];
        for (last, slots) in deaths.iter().enumerate() {
            for (index, part) in
                slots.iter().flat_map(|slot| field_deaths(program, &block[..=last], *slot))
            {
                fields[index].push(part);
            }
        }
        Self { slots: deaths, fields }
    }

    pub fn after(&self, index: usize) -> &[Slot] {
        &self.slots[index]
    }

    pub fn parts_after(&self, index: usize) -> impl Iterator<Item = Part> {
        self.slots[index].iter().copied().map(Part::whole).chain(self.fields[index].iter().copied())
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

/// Whether this is a slice of a variable's list, whose ends are worked out before the list is read. So
/// `take(xs, count(xs) - 1)` can take `xs` over.
pub fn has_ends_first(expr: &Expr) -> bool {
    matches!((&expr.kind, &expr.ty), (ExprKind::Op(Op::Take | Op::Drop | Op::Slice, args), Type::List(_))
        if Part::of(&args[0]).is_some())
}

/// A slot, or one field of a slot that is a tuple.
#[derive(Clone, Copy)]
pub struct Part {
    pub slot: Slot,
    pub field: Option<usize>,
}

impl Part {
    pub fn whole(slot: Slot) -> Self {
        Self { slot, field: None }
    }

    /// The part that the expression is, if it only reads a slot or a field of one.
    pub fn of(expr: &Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::Op(Op::Field(index), args) => {
                Some(Self { slot: args[0].as_load()?, field: Some(*index) })
            }
            _ => expr.as_load().map(Self::whole),
        }
    }

    fn is(self, expr: &Expr) -> bool {
        Self::of(expr).is_some_and(|read| (read.slot, read.field) == (self.slot, self.field))
    }

    fn is_read_by(self, expr: &Expr) -> bool {
        match Self::of(expr) {
            Some(read) => {
                read.slot == self.slot
                    && read.field.zip(self.field).is_none_or(|(one, other)| one == other)
            }
            None => expr.children().into_iter().any(|child| self.is_read_by(child)),
        }
    }

    /// The reads that can take the part's value, if nothing reads it after the action. At most one of
    /// them is reached, and only once.
    pub fn last_reads<'e>(self, program: &Program, action: &'e Action) -> Vec<&'e Expr> {
        let is_plain = match &action.kind {
            ActionKind::Change(own, change, _) => {
                *own != self.slot || matches!(change, Change::Replace)
            }
            kind => matches!(kind, ActionKind::Let(..)),
        };
        match action.parts().0.into_iter().filter(|expr| self.is_read_by(expr)).exactly_one() {
            Ok(expr) if is_plain => self.last_reads_in(program, expr),
            _ => Vec::new(),
        }
    }

    /// The same within one expression.
    pub fn last_reads_in<'e>(self, program: &Program, expr: &'e Expr) -> Vec<&'e Expr> {
        if self.is(expr) {
            return vec![expr];
        }
        let parts = expr.children();
        if has_ends_first(expr) && self.is(parts[0]) {
            return vec![parts[0]];
        }
        let Some(last) =
            parts.iter().rposition(|part| self.is_read_by(part)).filter(|_| self.is_read_by(expr))
        else {
            return Vec::new();
        };
        // Whether an earlier part has been worked out by then, and borrows nothing.
        let is_over = |index: usize| match &expr.kind {
            ExprKind::Let(..) | ExprKind::Op(Op::Tuple, _) => parts[index].ty.is_flat(),
            ExprKind::Op(Op::Concat, _) => parts[index]
                .as_op(Op::List)
                .is_some_and(|items| items.iter().all(|item| item.ty.is_flat())),
            ExprKind::Call(id, _) => {
                parts[index].ty.is_flat() || is_consumed(program, &program.functions[*id], index)
            }
            _ => false,
        };
        match expr.kind {
            ExprKind::Fold(_) => Vec::new(),
            ExprKind::If(_) if last > 0 => {
                parts[1..].iter().flat_map(|arm| self.last_reads_in(program, arm)).collect()
            }
            _ if (0..last).all(|index| !self.is_read_by(parts[index]) || is_over(index)) => {
                self.last_reads_in(program, parts[last])
            }
            _ => Vec::new(),
        }
    }
}

/// For a tuple that dies at the block's last action: each field with a collection, and the index of the
/// action that reads it last.
fn field_deaths(program: &Program, block: &[Action], slot: Slot) -> Vec<(usize, Part)> {
    let fields = program.slots[slot].ty.fields().iter().positions(|field| !field.is_flat());
    let death = |field: usize| {
        let part = Part { slot, field: Some(field) };
        for (index, action) in block.iter().enumerate().rev() {
            let whole = std::slice::from_ref(action);
            let writes = |own: &Action| own.changes().or(own.binds()) == Some(slot);
            if Action::may_fail(whole) || Action::any(whole, &writes) {
                break;
            }
            if Action::exprs(whole).into_iter().any(|expr| part.is_read_by(expr)) {
                return Some((index, part));
            }
        }
        None
    };
    fields.filter_map(death).collect()
}
