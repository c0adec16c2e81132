//! Compiles actions that have at most one outcome.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder};

use super::builder::{Builder, runtime};
use super::context::Exit;
use crate::engine::interpreter::RepeatWatch;
use crate::ir::{Action, ActionKind, Expr, Slot, SlotSet, Usage};

impl Builder<'_> {
    pub fn statement_unit(&mut self, block: &[Action]) {
        let usage = Usage::of(block);
        Action::visit(block, &mut |action| self.mutable.extend(action.changes()));
        self.uses_journal = true;
        self.take_inputs(&usage.touches());
        self.note_lasting(block);
        let exprs = Action::exprs(block);
        usage.writes().into_iter().for_each(|slot| self.own(slot, block, &exprs));
        let failed = self.exit(Exit::Bail);
        self.perform(block, failed);
        for slot in usage.writes() {
            let ty = self.types[slot].clone();
            if ty.is_flat() {
                let value = self.eval(&Expr::load(slot, ty.clone(), Default::default()));
                self.keep(&value, &ty, slot);
            }
        }
        self.leave(Exit::Done);
    }

    /// Goes on after the block's outcome, and jumps to `fail` if there is none.
    pub fn perform(&mut self, block: &[Action], fail: Block) {
        block.iter().for_each(|action| self.action(action, fail));
    }

    pub fn action(&mut self, action: &Action, fail: Block) {
        match &action.kind {
            ActionKind::Let(slot, value) if value.ty.is_flat() || self.is_mask(value) => {
                self.bind(*slot, value)
            }
            ActionKind::Let(slot, value) => self.define_local(*slot, value),
            ActionKind::Change(slot, change, value) => {
                self.recording_for(*slot, |this| this.change(*slot, change, value))
            }
            ActionKind::Require(condition, _) => self.go_on_if(condition, true, fail),
            ActionKind::Print(line) => {
                let line = self.pointer(line);
                self.call(runtime!(print), &[line]);
            }
            ActionKind::Cells { grid, pos, cell } => self.cells(*grid, *pos, cell),
            ActionKind::Rewrite(grid, direction, rule) => self.rewrite(*grid, direction, rule),
            _ => {
                let (written, before) =
                    (Usage::of(std::slice::from_ref(action)).writes(), self.inside.clone());
                self.compound(action, &written, fail);
                self.inside = before;
                self.forget_writes(&written);
            }
        }
    }

    /// The run's grid, if its size never changes.
    pub fn steady_grid(&self) -> Option<Slot> {
        self.run?.grid.filter(|_| self.keeps_grid_size)
    }

    pub fn forget_writes(&mut self, written: &SlotSet) {
        let steady = self.steady_grid();
        self.forget(|slot| written.contains(&slot) && Some(slot) != steady);
    }

    fn compound(&mut self, action: &Action, written: &SlotSet, fail: Block) {
        let (other, done) = (self.block(), self.block());
        match &action.kind {
            ActionKind::If(condition, then, otherwise) => {
                let before = self.inside.clone();
                self.go_on_if(condition, true, other);
                self.perform(then, fail);
                self.jump(done);
                self.enter(other);
                self.inside = before;
                self.learn(condition, false);
                self.perform(otherwise, fail);
            }
            ActionKind::Else(first, second) => {
                let (saved, rewinds) =
                    (self.save(written), self.fails_after_writing(first, &mut false));
                self.recording(rewinds, |this| this.perform(first, other));
                if rewinds && !self.records {
                    self.commit(&saved);
                }
                self.jump(done);
                self.enter(other);
                self.restore(&saved, rewinds);
                self.perform(second, fail);
            }
            ActionKind::For(slot, source, body) => {
                self.forget_writes(written);
                self.each_item(*slot, source, &mut |this| this.perform(body, fail));
            }
            ActionKind::Repeat(body, _) if self.settle(body) => {}
            ActionKind::Repeat(body, watched) => self.repeat(body, watched, written),
            _ => unreachable!("specialising leaves no label, and `branching` has the choices"),
        }
        self.join(done);
    }

    fn repeat(&mut self, body: &[Action], watched: &[Slot], written: &SlotSet) {
        self.forget_writes(written);
        let (zero, records) = (self.int(0), self.writes_homes(body));
        let (round, failed, done) = (self.variable(zero), self.block(), self.block());
        let head = self.loop_head();
        let saved = self.save(written);
        self.recording(records, |this| this.perform(body, failed));
        self.go_on_if_changed(&saved, watched, done);
        if records && !self.records {
            self.commit(&saved);
        }
        let number = self.code.use_var(round);
        let number = self.code.ins().iadd_imm_s(number, 1);
        self.code.def_var(round, number);
        let is_long =
            self.test(IntCC::UnsignedGreaterThanOrEqual, number, RepeatWatch::FIRST_ROUND as i64);
        self.seldom(is_long, |this| {
            let homes: Vec<Slot> = watched.iter().map(|slot| this.spilled(*slot)).collect();
            let (homes, site) = (this.pin(homes), this.new_home());
            let site = this.number(site);
            this.try_call(runtime!(goes_on), &[homes, number, site]);
        });
        self.loop_back(head);
        self.enter(failed);
        self.restore(&saved, records);
        self.join(done);
        if records && !self.records {
            self.commit(&saved);
        }
    }

    /// A slot of the machine that holds this one's value.
    fn spilled(&mut self, slot: Slot) -> Slot {
        self.home_of(slot).unwrap_or_else(|| {
            let (ty, home) = (self.types[slot].clone(), self.new_home());
            let value = self.eval(&Expr::load(slot, ty.clone(), Default::default()));
            self.keep(&value, &ty, home);
            home
        })
    }
}
