//! Compiles assignments: in registers, in place, or through the journal.

use cranelift_codegen::ir::{self, InstBuilder};

use super::builder::{Binding, Builder, Val, runtime};
use crate::ir::{Change, Expr, ExprKind, Op, Slot, SlotSet, Type};

impl Builder<'_> {
    /// Gives a slot that is not flat a slot of the machine, which the caller fills.
    pub fn define_home(&mut self, slot: Slot) -> Slot {
        let home = self.new_home();
        self.bindings.insert(slot, Binding::Home(home));
        home
    }

    /// Whether what the value lies in is never changed, so that its address can stand for it.
    pub fn stays(&self, value: &Expr) -> bool {
        value.reads().iter().all(|slot| self.types[*slot].is_flat() || !self.mutable.contains(slot))
    }

    /// Binds a local that is not flat.
    pub fn define_local(&mut self, slot: Slot, value: &Expr) {
        let is_variable = self.mutable.contains(&slot);
        if !is_variable && self.stays(value) {
            return self.bind(slot, value);
        }
        let (pointer, home) = (self.pointer(value), self.define_home(slot));
        if is_variable {
            // The journal may have changes to an earlier value of it, which must come back for them.
            self.recording_for(slot, |this| {
                this.change_home(runtime!(replace), slot, pointer, None)
            });
        } else {
            self.keep(&Val::Boxed(pointer), &value.ty, home);
        }
    }

    /// Gives a slot a new value, with no record.
    pub fn overwrite(&mut self, slot: Slot, value: Val) {
        match (value, self.home_of(slot)) {
            (Val::Flat(words), _) => {
                let words: Vec<ir::Value> =
                    self.admit(slot, words).iter().map(|word| word.value).collect();
                self.set_words(slot, &words);
            }
            (boxed, home) => self.keep(
                &boxed,
                &self.types[slot].clone(),
                home.expect("a boxed variable has a home"),
            ),
        }
    }

    pub fn set_words(&mut self, slot: Slot, words: &[ir::Value]) {
        self.variables_of(slot)
            .into_iter()
            .zip(words)
            .for_each(|(variable, word)| self.code.def_var(variable, *word));
    }

    pub fn change(&mut self, slot: Slot, change: &Change, value: &Expr) {
        // A position that is known to be inside stays so under its new name.
        let proved: Vec<Slot> = self
            .inside
            .iter()
            .filter(|(_, known)| known == value && matches!(change, Change::Replace))
            .map(|(grid, _)| *grid)
            .collect();
        match (self.bindings[&slot].clone(), change) {
            (Binding::Mask(_), Change::Replace) => {
                let words = self.mask(value);
                self.set_words(slot, &words);
            }
            (Binding::Mask(_), _) => {
                let adds = matches!(change, Change::Insert);
                let (item, set) = (self.mask_of_item(value, adds), self.words_of(slot));
                let words =
                    self.combine_masks(if adds { Op::Union } else { Op::Difference }, &set, &item);
                self.set_words(slot, &words);
            }
            (Binding::Flat(_), _) => {
                let value = self.eval(value);
                self.overwrite(slot, value);
            }
            (_, Change::Store(position))
                if self.owns(slot) && (!self.records || self.logged_grid() == Some(slot)) =>
            {
                self.write_cell(slot, position, value)
            }
            (_, Change::Store(index)) if self.owned_lists.contains_key(&slot) && !self.records => {
                self.write_item(slot, index, value)
            }
            (_, Change::Store(key)) => self.store_in(slot, key, value),
            (_, Change::Replace)
                if let ExprKind::Op(op @ (Op::Take | Op::Drop), args) = &value.kind
                    && args[0].as_load() == Some(slot)
                    && matches!(value.ty, Type::List(_))
                    && !self.records =>
            {
                let count = self.scalar(&args[1]).value;
                let args = [
                    self.number(self.home_of(slot).expect("a list has a home")),
                    count,
                    self.int((*op == Op::Take).into()),
                ];
                self.call(runtime!(cut), &args);
            }
            (Binding::Home(home), Change::Insert) if !self.records => {
                let (collection, item) = (self.types[slot].clone(), self.eval(value));
                self.add_to(home, &collection, &item, |this| {
                    let item = this.pointer_to(&item, &value.ty);
                    this.change_home(runtime!(insert), slot, item, None);
                });
            }
            (_, change) => {
                let function = match change {
                    Change::Insert => runtime!(insert),
                    Change::Delete => runtime!(delete),
                    _ => runtime!(replace),
                };
                let value = self.pointer(value);
                self.change_home(function, slot, value, None);
            }
        }
        self.forget_writes(&SlotSet::from([slot]));
        self.inside.extend(
            proved.into_iter().map(|grid| (grid, Expr::load(slot, value.ty.clone(), value.span))),
        );
    }

    /// Calls a function of the runtime that changes a slot of the machine.
    pub fn change_home(
        &mut self,
        function: usize,
        slot: Slot,
        first: ir::Value,
        second: Option<ir::Value>,
    ) {
        let home = self.home_of(slot).expect("a boxed variable has a home");
        let args: Vec<ir::Value> = [self.number(home), first, self.int(self.records.into())]
            .into_iter()
            .chain(second)
            .collect();
        let one_more = self.try_call(function, &args);
        if self.records {
            let length = self.code.ins().iadd_imm_s(one_more, -1);
            self.code.def_var(self.journal, length);
        }
        if self.views.contains_key(&slot) && !self.owned_lists.contains_key(&slot) {
            self.refresh_view(slot);
        }
    }
}
