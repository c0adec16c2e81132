//! Compiles actions that have at most one outcome.
//!
//! Undoing a flat variable costs nothing: its old value is still in a register. Only a change to a
//! collection or a grid that something may have to undo goes into the machine's journal.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder};
use cranelift_frontend::Variable;

use super::builder::{Binding, Builder, Val, runtime};
use super::words::Range;
use crate::engine::interpreter::RepeatWatch;
use crate::ir::{
    Action, ActionKind, Arithmetic, Change, Edges, Expr, ExprKind, Op, Run, Slot, SlotSet, Type,
    Usage,
};
use crate::plan::Rules;
use crate::value::Value;

/// A moment to go back to.
pub struct Saved {
    /// Each variable, with the one that keeps its old value.
    copies: Vec<(Slot, Variable, Variable)>,
    journal: Variable,
    inside: Vec<(Slot, Expr)>,
}

/// Whether a grid can come to be shared by another value while the rules run.
fn escapes(grid: Slot, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Op(_, args) if !expr.ty.mentions(&|part| part.grid().is_some()) => {
            args.iter().any(|arg| arg.as_load().is_none() && escapes(grid, arg))
        }
        _ => {
            expr.as_load() == Some(grid)
                || expr.children().into_iter().any(|child| escapes(grid, child))
        }
    }
}

impl Builder<'_> {
    /// Works out what holds of the run's slots throughout. Gives those from outside that it uses.
    pub fn survey_rules(&mut self, run: &Run, rules: &Rules) -> SlotSet {
        Action::visit(&rules.tick, &mut |action| self.mutable.extend(action.changes()));
        let changes_grid = |test: fn(&Change) -> bool| {
            Action::any(
                &rules.tick,
                &|action| matches!(&action.kind, ActionKind::Change(slot, change, _) if Some(*slot) == run.grid && test(change)),
            )
        };
        let is_shared = run.grid.is_some_and(|grid| {
            Action::any(&rules.tick, &|action| {
                action.parts().0.iter().any(|expr| escapes(grid, expr))
            }) || rules.conditions.iter().any(|(_, condition)| escapes(grid, condition))
        });
        self.owns_grid = changes_grid(|change| matches!(change, Change::Store(_))) && !is_shared;
        self.keeps_grid_size = !changes_grid(|change| matches!(change, Change::Replace));
        let rebuilds = |action: &Action| {
            matches!(action.kind, ActionKind::Cells { .. } | ActionKind::Rewrite(..))
        };
        // A search pools a grid of numbers as a shared value.
        let is_pooled = run.searches
            && run
                .grid
                .and_then(|grid| rules.types[grid].grid())
                .is_some_and(|grid| grid.of_numbers);
        self.grid_stays_put = self.owns_grid
            && self.keeps_grid_size
            && run.edges != Edges::Endless
            && !is_pooled
            && !Action::any(&rules.tick, &rebuilds);
        let is_closed = matches!(run.edges, Edges::Wall | Edges::Wrap) && run.grid.is_some();
        self.keeps_agents_inside = is_closed && self.keeps_grid_size;

        for agent in &run.agents {
            self.assumed.extend(is_closed.then_some((agent.pos, (Range::EXTENT, true))));
            self.assumed.extend(
                agent
                    .heading
                    .map(|heading| (heading, (Range { low: -(1 << 30), high: 1 << 30 }, false))),
            );
        }
        for variable in &run.state {
            if let Some((Some(Value::Int(low)), Some(Value::Int(high)))) =
                variable.range.as_ref().map(|(low, high)| (low.as_constant(), high.as_constant()))
            {
                self.assumed.insert(variable.slot, (Range { low: *low, high: *high }, true));
            }
        }
        let mut used = rules
            .conditions
            .iter()
            .fold(Usage::of(&rules.tick), |usage, (_, condition)| usage.and_expr(condition))
            .touches();
        used.remove(&run.time);
        used
    }

    /// Binds the time, and computes each `time % k` once.
    pub fn set_time(&mut self, run: &Run, rules: &Rules, time: ir::Value) {
        self.define(
            run.time,
            Val::Flat(vec![super::builder::Word {
                value: time,
                range: Range { low: 0, high: i64::MAX },
            }]),
        );
        let mut phases: Vec<&Expr> = Vec::new();
        let is_fixed = |modulus: &Expr| {
            modulus.is_trivial()
                && modulus.reads().iter().all(|slot| self.built.inputs.contains(slot))
        };
        let note = |part: &'_ Expr| {
            part.as_op(Op::Arithmetic(Arithmetic::Remainder)).is_some_and(|args| {
                part.ty == Type::Int && args[0].as_load() == Some(run.time) && is_fixed(&args[1])
            })
        };
        let mut exprs: Vec<&Expr> =
            rules.conditions.iter().map(|(_, condition)| condition).collect();
        Action::visit(&rules.tick, &mut |action| exprs.extend(action.parts().0));
        exprs.into_iter().for_each(|expr| {
            expr.visit(&mut |part| {
                phases.extend((note(part) && !phases.contains(&part)).then_some(part))
            })
        });
        for phase in phases {
            let (modulus, one) = (self.scalar(phase.children()[1]).value, self.int(1));
            let divisor = self.code.ins().smax(modulus, one);
            let value = self.code.ins().urem(time, divisor);
            let variable = self.variable(value);
            self.phases.push((phase.clone(), variable));
        }
    }

    fn variables_of(&self, slot: Slot) -> Vec<Variable> {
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
        let journal = self.code.use_var(self.journal);
        Saved { copies, journal: self.variable(journal), inside: self.inside.clone() }
    }

    /// `rewinds` says whether the journal may have grown.
    pub fn restore(&mut self, saved: &Saved, rewinds: bool) {
        for (_, variable, copy) in &saved.copies {
            let value = self.code.use_var(*copy);
            self.code.def_var(*variable, value);
        }
        self.inside.clone_from(&saved.inside);
        if rewinds {
            self.cut_journal(saved, runtime!(rewind));
        }
    }

    /// Keeps the changes since `saved`, and drops their records.
    pub fn commit(&mut self, saved: &Saved) {
        self.cut_journal(saved, runtime!(commit));
    }

    fn cut_journal(&mut self, saved: &Saved, function: usize) {
        let (now, mark, done) =
            (self.code.use_var(self.journal), self.code.use_var(saved.journal), self.block());
        let has_grown = self.code.ins().icmp(IntCC::NotEqual, now, mark);
        self.unless(has_grown, done);
        self.call(function, &[mark]);
        if function == runtime!(rewind) {
            self.run
                .and_then(|run| run.grid)
                .filter(|grid| self.mutable.contains(grid))
                .into_iter()
                .for_each(|grid| self.refresh_view(grid));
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
        let homes: Vec<Slot> = slots.iter().filter_map(|slot| self.home_of(*slot)).collect();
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

    /// Goes on after the block's outcome, and jumps to `fail` if there is none.
    pub fn perform(&mut self, block: &[Action], fail: Block) {
        block.iter().for_each(|action| self.action(action, fail));
    }

    pub fn action(&mut self, action: &Action, fail: Block) {
        match &action.kind {
            ActionKind::Let(slot, value) if value.ty.is_flat() || self.is_mask(value) => {
                self.bind(*slot, value)
            }
            ActionKind::Let(slot, value) => {
                let value = self.eval(value);
                self.define_home(*slot, Some(&value));
            }
            ActionKind::Change(slot, change, value) => self.change(*slot, change, value),
            ActionKind::Require(condition, _) => self.go_on_if(condition, true, fail),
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

    pub fn forget_writes(&mut self, written: &SlotSet) {
        let steady = self.run.and_then(|run| run.grid).filter(|_| self.keeps_grid_size);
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

    /// Gives a local that is not flat a slot of the machine.
    pub fn define_home(&mut self, slot: Slot, value: Option<&Val>) {
        let (ty, home) = (self.types[slot].clone(), self.new_home());
        value.into_iter().for_each(|value| self.keep(value, &ty, home));
        self.bindings.insert(slot, Binding::Home(home));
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

    fn set_words(&mut self, slot: Slot, words: &[ir::Value]) {
        self.variables_of(slot)
            .into_iter()
            .zip(words)
            .for_each(|(variable, word)| self.code.def_var(variable, *word));
    }

    fn change(&mut self, slot: Slot, change: &Change, value: &Expr) {
        let is_run_grid = self.run.is_some_and(|run| run.grid == Some(slot));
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
            (_, Change::Store(position)) if is_run_grid && self.owns_grid && !self.records => {
                self.write_cell(slot, position, value)
            }
            (_, Change::Store(key)) => {
                let (key, value) = (self.pointer(key), self.pointer(value));
                self.change_home(runtime!(store), slot, value, Some(key));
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
        if self.views.contains_key(&slot) {
            self.refresh_view(slot);
        }
    }
}
