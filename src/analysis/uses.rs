//! What is done with the collections that slots hold. One that is never needed whole can be kept in a
//! form that suits the few things that are.

use foldhash::HashMap;

use super::places::Update;
use crate::ir::{Action, ActionKind, Change, Clause, Expr, ExprKind, Op, Slot, SlotSet, Usage};

#[derive(Clone, Copy, Default)]
struct Loads {
    all: usize,
    /// For `in`, `count` or a fixed index.
    looks: usize,
    loops: usize,
    /// For an edit of the slot itself.
    edits: usize,
}

#[derive(Default)]
pub struct Uses {
    loads: HashMap<Slot, Loads>,
    /// The slots that a loop reads, and that get their values outside it.
    repeated: SlotSet,
}

impl Uses {
    /// Whether the slot is only looked into and gone through.
    pub fn is_only_read(&self, slot: Slot) -> bool {
        self.loads.get(&slot).is_some_and(|loads| loads.all == loads.looks + loads.loops)
    }

    /// Whether the slot is only looked into and edited, and by a loop too. Nothing needs its items in order.
    pub fn is_often_asked(&self, slot: Slot) -> bool {
        self.repeated.contains(&slot)
            && self.loads.get(&slot).is_some_and(|loads| loads.all == loads.looks + loads.edits)
    }

    /// Counts what the action itself does, without its expressions and blocks.
    pub(super) fn note_action(&mut self, action: &Action) {
        use ActionKind::{Choose, For, ForWhile, Repeat, While};
        if matches!(action.kind, Choose(..) | For(..) | ForWhile(..) | Repeat(..) | While(..)) {
            self.repeated.extend(Usage::of(std::slice::from_ref(action)).reads());
        }
        match &action.kind {
            For(_, source, _) | ForWhile(_, source, ..) | Choose(_, source, _) => {
                self.note_loop(source)
            }
            ActionKind::Change(slot, change @ Change::Replace, value)
                if Update::of(*slot, &value.ty, change, value).is_some() =>
            {
                self.of(*slot).edits += 1
            }
            _ => {}
        }
    }

    /// The same for an expression.
    pub(super) fn note_expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Load(slot) if !expr.ty.is_flat() => self.of(*slot).all += 1,
            ExprKind::Op(op @ (Op::Contains | Op::Length | Op::Index), args)
                if let Some(slot) = args[0].as_load()
                    && (*op != Op::Index || args[1].as_constant().is_some()) =>
            {
                self.of(slot).looks += 1
            }
            ExprKind::Fold(fold) => {
                self.repeated.extend(expr.reads());
                let loops = fold.clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
                loops.for_each(|clause| self.note_loop(clause.expr()));
            }
            _ => {}
        }
    }

    fn note_loop(&mut self, source: &Expr) {
        match &source.kind {
            ExprKind::Load(slot) => self.of(*slot).loops += 1,
            ExprKind::Op(Op::Concat | Op::Enumerate | Op::Reversed | Op::Zip, parts) => {
                parts.iter().for_each(|part| self.note_loop(part))
            }
            _ => {}
        }
    }

    fn of(&mut self, slot: Slot) -> &mut Loads {
        self.loads.entry(slot).or_default()
    }
}
