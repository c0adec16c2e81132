//! Which slots a piece of IR reads, changes and binds.

use std::collections::BTreeSet;

use super::{Action, Clause, Expr, ExprKind, Slot};

pub type SlotSet = BTreeSet<Slot>;

#[derive(Clone, Debug, Default)]
pub struct Usage {
    loaded: SlotSet,
    changed: SlotSet,
    pub bound: SlotSet,
}

impl Usage {
    pub fn of_expr(expr: &Expr) -> Self {
        Self::default().and_expr(expr)
    }

    pub fn of(block: &[Action]) -> Self {
        Self::default().and_block(block)
    }

    pub fn and_block(mut self, block: &[Action]) -> Self {
        Action::visit(block, &mut |action| {
            self.bound.extend(action.binds());
            self.changed.extend(action.changes());
            action.parts().0.into_iter().for_each(|expr| self.add(expr));
        });
        self
    }

    pub fn and_expr(mut self, expr: &Expr) -> Self {
        self.add(expr);
        self
    }

    /// Also counts as read what an error in these expressions shows of their inlined calls.
    pub fn with_shown<'e>(mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Self {
        for expr in exprs {
            expr.visit(&mut |part| {
                part.inlined_calls()
                    .flat_map(|call| call.args.iter().flatten())
                    .for_each(|arg| self.add(arg));
            });
        }
        self
    }

    fn add(&mut self, expr: &Expr) {
        expr.visit(&mut |expr| match &expr.kind {
            ExprKind::Load(slot) => self.loaded.extend([*slot]),
            ExprKind::Let(slot, _) => self.bound.extend([*slot]),
            ExprKind::Fold(fold) => {
                self.bound.extend(fold.clauses.iter().filter_map(Clause::binds))
            }
            _ => {}
        });
    }

    pub fn loads(&self, slot: Slot) -> bool {
        self.loaded.contains(&slot)
    }

    /// The slots from outside that are read.
    pub fn reads(&self) -> SlotSet {
        &self.loaded - &self.bound
    }

    /// The slots from outside that are changed.
    pub fn writes(&self) -> SlotSet {
        &self.changed - &self.bound
    }

    /// The slots from outside that are read or changed.
    pub fn touches(&self) -> SlotSet {
        &self.reads() | &self.writes()
    }

    /// Every slot that gets a value here.
    pub fn varies(&self) -> SlotSet {
        &self.changed | &self.bound
    }
}

impl Expr {
    /// The slots from outside that this expression reads.
    pub fn reads(&self) -> SlotSet {
        Usage::of_expr(self).reads()
    }

    /// `reads`, with what its caches read.
    pub fn reads_through_caches(&self) -> SlotSet {
        let mut slots = self.reads();
        self.visit(&mut |part| {
            if let ExprKind::Cached(_, value) = &part.kind {
                slots.extend(value.reads_through_caches());
            }
        });
        slots
    }

    /// `reads`, with what an error in it shows.
    pub fn reads_or_shows(&self) -> SlotSet {
        Usage::of_expr(self).with_shown([self]).reads()
    }

    pub fn loads(&self, slot: Slot) -> bool {
        self.contains(&|expr| expr.as_load() == Some(slot))
    }
}
