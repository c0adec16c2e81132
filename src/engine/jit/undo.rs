//! Goes back to an earlier moment.
//!
//! Undoing a flat variable costs nothing: its old value is still in a register. Only a change to a
//! collection or a grid that something may have to undo goes into the machine's journal, or into
//! the log of cells.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder};
use cranelift_frontend::Variable;

use super::builder::{Binding, Builder, runtime};
use crate::ir::{Action, ActionKind, Expr, Slot, SlotSet, Usage};

/// A moment to go back to.
pub struct Saved {
    /// Each variable, with the one that keeps its old value.
    copies: Vec<(Slot, Variable, Variable)>,
    journal: Variable,
    logged: Variable,
    inside: Vec<(Slot, Expr)>,
}

impl Builder<'_> {
    pub fn variables_of(&self, slot: Slot) -> Vec<Variable> {
        match self.bindings.get(&slot) {
            Some(Binding::Flat(variables)) => {
                variables.iter().map(|(variable, _)| *variable).collect()
            }
            Some(Binding::Mask(variables)) => variables.clone(),
            _ => Vec::new(),
        }
    }

    /// The current words of a slot that is in registers.
    pub fn words_of(&mut self, slot: Slot) -> Vec<ir::Value> {
        self.variables_of(slot).into_iter().map(|variable| self.code.use_var(variable)).collect()
    }

    pub fn home_of(&self, slot: Slot) -> Option<Slot> {
        if let Some(Binding::Home(home)) = self.bindings.get(&slot) { Some(*home) } else { None }
    }

    /// Whether the block changes anything from outside that is not in registers.
    pub fn writes_homes(&self, block: &[Action]) -> bool {
        Usage::of(block).writes().iter().any(|slot| self.home_of(*slot).is_some())
    }

    pub fn save(&mut self, slots: &SlotSet) -> Saved {
        let mut copies = Vec::new();
        for &slot in slots {
            for variable in self.variables_of(slot) {
                let value = self.code.use_var(variable);
                copies.push((slot, variable, self.variable(value)));
            }
        }
        let (journal, logged) = (self.code.use_var(self.journal), self.code.use_var(self.logged));
        Saved {
            copies,
            journal: self.variable(journal),
            logged: self.variable(logged),
            inside: self.inside.clone(),
        }
    }

    /// `rewinds` says whether the journal may have grown.
    pub fn restore(&mut self, saved: &Saved, rewinds: bool) {
        for (_, variable, copy) in &saved.copies {
            let value = self.code.use_var(*copy);
            self.code.def_var(*variable, value);
        }
        self.inside.clone_from(&saved.inside);
        if rewinds {
            self.rewind_cells(saved.logged);
            self.cut_journal(saved, runtime!(rewind));
        }
    }

    /// Keeps the changes since `saved`, and drops their records.
    pub fn commit(&mut self, saved: &Saved) {
        let mark = self.code.use_var(saved.logged);
        self.code.def_var(self.logged, mark);
        self.cut_journal(saved, runtime!(commit));
    }

    fn cut_journal(&mut self, saved: &Saved, function: usize) {
        if !self.uses_journal {
            return;
        }
        let (now, mark, done) =
            (self.code.use_var(self.journal), self.code.use_var(saved.journal), self.block());
        let has_grown = self.code.ins().icmp(IntCC::NotEqual, now, mark);
        self.unless(has_grown, done);
        self.call(function, &[mark]);
        if function == runtime!(rewind) {
            // Any grid that the rules change may now be another, at another address.
            let is_viewed =
                |slot: &&Slot| self.types[**slot].grid().is_some() && self.views.contains_key(slot);
            let grids: Vec<Slot> = self.mutable.iter().filter(is_viewed).copied().collect();
            grids.into_iter().for_each(|grid| self.refresh_view(grid));
        }
        self.join(done);
        self.code.def_var(self.journal, mark);
    }

    /// Goes on if any of the slots differs from `saved`, and otherwise jumps.
    pub fn go_on_if_changed(&mut self, saved: &Saved, slots: &[Slot], unchanged: Block) {
        let changed = self.block();
        for (_, variable, copy) in saved.copies.iter().filter(|(slot, ..)| slots.contains(slot)) {
            let (now, before) = (self.code.use_var(*variable), self.code.use_var(*copy));
            let differs = self.code.ins().icmp(IntCC::NotEqual, now, before);
            self.jump_if(differs, changed);
        }
        let mut homes: Vec<Slot> = slots.iter().filter_map(|slot| self.home_of(*slot)).collect();
        if let Some(grid) = self.logged_grid().filter(|grid| homes.contains(grid)) {
            homes.retain(|home| *home != grid);
            self.jump_if_cells_changed(grid, saved.logged, changed);
        }
        if !homes.is_empty() {
            let args = [self.pin(homes), self.code.use_var(saved.journal)];
            let differs = self.call(runtime!(has_changed), &args);
            self.jump_if(differs, changed);
        }
        self.jump(unchanged);
        self.enter(changed);
    }

    /// Compiles `work` with its changes recorded if `records`, or if they already are.
    pub fn recording(&mut self, records: bool, work: impl FnOnce(&mut Self)) {
        let outer = self.records;
        self.records |= records;
        work(self);
        self.records = outer;
    }

    /// Compiles a change to the slot, with no record if none is needed.
    pub fn recording_for(&mut self, slot: Slot, work: impl FnOnce(&mut Self)) {
        let outer = self.records;
        self.records &= !self.lasting.contains(&slot);
        work(self);
        self.records = outer;
    }

    /// Finds the locals of a block that has no choice, which no `else` or `repeat` after them changes.
    pub fn note_lasting(&mut self, block: &[Action]) {
        self.lasting = Usage::of(block).bound;
        Action::visit(block, &mut |action| {
            if let ActionKind::Else(body, _) | ActionKind::Repeat(body, _) = &action.kind {
                self.lasting = &self.lasting - &Usage::of(body).writes();
            }
        });
    }

    /// Whether the block can fail once it has changed something that is not in registers.
    pub fn fails_after_writing(&self, block: &[Action], has_written: &mut bool) -> bool {
        let mut fails = false;
        for action in block {
            let (alone, before) = (std::slice::from_ref(action), *has_written);
            *has_written |= self.writes_homes(alone);
            fails |= match &action.kind {
                ActionKind::If(_, then, otherwise) => [then, otherwise]
                    .iter()
                    .any(|arm| self.fails_after_writing(arm, &mut { before })),
                _ => *has_written && Action::may_fail(alone),
            };
        }
        fails
    }
}
