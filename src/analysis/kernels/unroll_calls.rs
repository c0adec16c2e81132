//! Writes out the call of a function with statements as one expression, for the kernels to recognise.
//! Each statement has a *guard*, which says whether it is reached, and each change gets a new slot.

use super::sift::{Sifted, guarded};
use super::unroll::{Unroller, listed};
use crate::ir::{Action, ActionKind, Change, Expr, FunctionId, Lets, Slot, after};

impl Unroller<'_> {
    /// The arguments have been unrolled.
    pub(super) fn call(&mut self, id: FunctionId, args: &[Expr]) -> Option<Expr> {
        let function = &self.program.functions[id];
        if !self.is_thorough || function.is_recursive || !function.blank.ty.is_flat() {
            return None;
        }
        let mut lets = Lets::new();
        for (slot, arg) in function.parameters.iter().zip(args) {
            self.give(*slot, arg.clone(), &mut lets);
        }
        self.give(function.result, function.blank.clone(), &mut lets);
        self.perform(&function.body, &Expr::bool(true, function.blank.span), &mut lets)?;
        Some(after(lets, self.present(function.result)))
    }

    /// The value has been unrolled.
    fn give(&mut self, slot: Slot, value: Expr, lets: &mut Lets) {
        lets.extend(self.bind(slot, &value, false).map(|fresh| (fresh, value)));
    }

    fn present(&mut self, slot: Slot) -> Expr {
        self.expr(&Expr::load(slot, self.program.slots[slot].ty.clone(), Default::default()))
    }

    /// The guard for where the condition holds too.
    fn narrowed(&mut self, guard: &Expr, condition: &Expr, lets: &mut Lets) -> Expr {
        let slot = self.fresh();
        let both = guard.clone().and(self.expr(condition));
        let load = Expr::load(slot, both.ty.clone(), both.span);
        self.give(slot, both, lets);
        self.expr(&load)
    }

    fn perform(&mut self, block: &[Action], guard: &Expr, lets: &mut Lets) -> Option<()> {
        if guard.as_bool() == Some(false) {
            return Some(());
        }
        block.iter().try_for_each(|action| {
            self.affords(2, action.parts().0.into_iter().map(Expr::size).sum::<usize>() + 1)
                .then_some(())?;
            match &action.kind {
                ActionKind::Let(slot, value) if value.ty.is_flat() => {
                    let value = guarded(guard, self.expr(value));
                    self.give(*slot, value, lets);
                }
                ActionKind::Change(slot, Change::Replace, value) if value.ty.is_flat() => {
                    let value = Expr::choice(guard.clone(), self.expr(value), self.present(*slot));
                    self.give(*slot, value, lets);
                }
                ActionKind::If(condition, then, otherwise) => {
                    let holds = self.narrowed(guard, condition, lets);
                    self.perform(then, &holds, lets)?;
                    self.perform(otherwise, &guard.clone().and(holds.not()), lets)?;
                }
                ActionKind::For(slot, source, body) => {
                    self.rounds(*slot, source, body, None, guard, lets)?
                }
                ActionKind::ForWhile(slot, source, body, goes_on) => {
                    self.rounds(*slot, source, body, Some(goes_on), guard, lets)?
                }
                ActionKind::Labelled(_, body) => self.perform(body, guard, lets)?,
                _ => return None,
            }
            Some(())
        })
    }

    fn rounds(
        &mut self,
        item: Slot,
        source: &Expr,
        body: &[Action],
        goes_on: Option<&Expr>,
        guard: &Expr,
        lets: &mut Lets,
    ) -> Option<()> {
        let Sifted { lets: first, candidates, slot, passes, value } =
            self.sift(source).unwrap_or_else(|| {
                let slot = self.fresh();
                let span = source.span;
                let value = Expr::load(slot, source.ty.item().unwrap_or_default(), span);
                Sifted {
                    lets: Lets::new(),
                    candidates: source.clone(),
                    slot,
                    passes: Expr::bool(true, span),
                    value,
                }
            });
        for (slot, value) in first {
            let value = guarded(guard, self.expr(&value));
            self.give(slot, value, lets);
        }
        let mut guard = guard.clone();
        for candidate in listed(&self.expr(&candidates))? {
            self.give(slot, candidate, lets);
            let is_item = self.narrowed(&guard, &passes, lets);
            let own = self.expr(&value);
            self.give(item, own, lets);
            self.perform(body, &is_item, lets)?;
            if let Some(goes_on) = goes_on {
                guard = self.narrowed(&guard, &passes.clone().not().or(goes_on.clone()), lets);
            }
        }
        Some(())
    }
}
