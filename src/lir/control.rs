//! The builder's blocks, loops and branches, and what stays known after each.

use std::collections::BTreeMap;

use super::builder::State;
use super::versioning::{always_leaves, end_of_arm};
use super::{Binary, Builder, Inst, Label, Operand, Var};

/// Both arms of a branch are computed, and one result selected, if they are no longer than this.
const MOST_SPECULATED: usize = 6;

/// Past this many assignments in a construct, its variables' values are given up at its end.
const MOST_FOLLOWED: usize = 48;

/// A construct that has begun and not ended.
pub struct Construct {
    label: Option<Label>,
    /// The index of its first instruction.
    start: usize,
    /// How much was known, and how many variables had been set, when it began.
    known: usize,
    assigned: usize,
    is_target: bool,
    /// The values that its variables have on the ways to its end so far, or `None` if those are not
    /// followed. A variable that a way has not set is left out.
    arrivals: Option<Vec<(Var, Option<Operand>)>>,
}

impl State {
    fn begin(&mut self, label: Option<Label>, inst: Inst) {
        self.open.push(Construct {
            label,
            start: self.body.len(),
            known: self.known.mark(),
            assigned: self.assigned.len(),
            is_target: false,
            arrivals: (!matches!(inst, Inst::Loop(_))).then(Vec::new),
        });
        self.body.push(inst);
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// Keeps only what was known before the construct and has not been changed in it.
    fn join(&mut self, construct: &Construct) {
        self.known.rewind(construct.known);
        let mut assigned = self.assigned.split_off(construct.assigned);
        tiny_sort::stable::sort_by_key(&mut assigned, |(var, _)| *var);
        assigned.dedup_by(|(var, range), (earlier, all)| {
            if var == earlier {
                *all = all.union(*range);
            }
            var == earlier
        });
        for (var, range) in &assigned {
            let before = self.known.value(*var);
            let is_kept = |all: &Vec<_>| all.iter().all(|(own, now)| own != var || *now == before);
            if before.is_none() || !construct.arrivals.as_ref().is_some_and(is_kept) {
                self.known.blur(*var, *range);
            }
        }
        self.assigned.extend(assigned);
    }

    /// Notes that the code can go from here to the end of the open construct with this index.
    fn arrive(&mut self, index: usize) {
        // From inside a loop, a variable can have a value that is set further down.
        let is_in_loop =
            self.open[index..].iter().any(|open| matches!(self.body[open.start], Inst::Loop(_)));
        let construct = &mut self.open[index];
        let assigned = &self.assigned[construct.assigned..];
        match &mut construct.arrivals {
            _ if self.is_unreachable => {}
            Some(all) if !is_in_loop && assigned.len() <= MOST_FOLLOWED => {
                all.extend(assigned.iter().map(|(var, _)| (*var, self.known.value(*var))));
            }
            all => *all = None,
        }
    }

    fn target(&mut self, label: Label) {
        let index = self.open.iter().rposition(|open| open.label == Some(label));
        let index = index.expect("a break is inside its target");
        self.open[index].is_target |= !self.is_unreachable;
        self.arrive(index);
    }
}

impl Builder {
    pub fn is_reachable(&self) -> bool {
        !self.0.borrow().is_unreachable
    }

    /// How many instructions have been made.
    pub fn position(&self) -> usize {
        self.0.borrow().body.len()
    }

    /// How many loops are open.
    pub fn loop_depth(&self) -> usize {
        let state = self.0.borrow();
        state.open.iter().filter(|open| matches!(state.body[open.start], Inst::Loop(_))).count()
    }

    /// Whether the instructions since `position`, which are a round of the innermost loop, hold a call
    /// or a loop that is usually reached and does not end that one.
    pub fn may_take_long(&self, position: usize) -> bool {
        let state = self.0.borrow();
        let is_loop = |open: &&Construct| matches!(state.body[open.start], Inst::Loop(_));
        let outside = state.open.iter().rev().skip_while(|open| !is_loop(open));
        let exits: Vec<Label> =
            outside.filter(|open| !is_loop(open)).filter_map(|open| open.label).collect();
        let round = &state.body[position..];
        let mut index = 0;
        while let Some(inst) = round.get(index) {
            match inst {
                Inst::If { is_rare, .. }
                    if let end = end_of_arm(round, index)
                        && (*is_rare
                            || always_leaves(&round[index..end], |label| {
                                exits.contains(label)
                            })) =>
                {
                    index = end
                }
                Inst::Loop(label) if state.scans.binary_search(&label.0).is_err() => return true,
                Inst::Call(..) => return true,
                _ => {}
            }
            index += 1;
        }
        false
    }

    /// A `Break` to the label skips the rest of `body`.
    pub fn block(&self, body: impl FnOnce(Label)) {
        self.labelled(Inst::Block, body);
    }

    /// A `Break` to the label starts `body` again.
    pub fn repeat(&self, body: impl FnOnce(Label)) {
        self.labelled(Inst::Loop, body);
    }

    /// Like `repeat`, for a loop that goes round only a few times.
    pub fn scan(&self, body: impl FnOnce(Label)) {
        self.repeat(|again| {
            self.0.borrow_mut().scans.push(again.0);
            body(again);
        });
    }

    fn labelled(&self, opening: fn(Label) -> Inst, body: impl FnOnce(Label)) {
        if let Some(label) = self.begin_labelled(opening) {
            body(label);
            self.end_labelled();
        }
    }

    /// It is not generic, so that the playground's download has one copy of it.
    #[inline(never)]
    fn begin_labelled(&self, opening: fn(Label) -> Inst) -> Option<Label> {
        if !self.is_reachable() {
            return None;
        }
        let state = &mut *self.0.borrow_mut();
        let label = state.new_label();
        state.begin(Some(label), opening(label));
        if matches!(opening(label), Inst::Loop(_)) {
            state.known.forget_values();
        }
        Some(label)
    }

    #[inline(never)]
    fn end_labelled(&self) {
        let state = &mut *self.0.borrow_mut();
        state.arrive(state.open.len() - 1);
        let construct = state.open.pop().expect("the construct is open");
        let is_loop = matches!(state.body[construct.start], Inst::Loop(_));
        if !construct.is_target {
            state.body.remove(construct.start);
            return;
        }
        state.body.push(Inst::End);
        state.is_unreachable &= is_loop;
        state.join(&construct);
    }

    /// See `Inst::Rare`.
    pub fn mark_rare(&self) {
        self.0.borrow_mut().push(Inst::Rare);
    }

    pub fn jump(&self, label: Label) {
        if self.is_reachable() {
            let mut state = self.0.borrow_mut();
            state.target(label);
            state.push(Inst::Break(label));
            state.is_unreachable = true;
        }
    }

    pub fn jump_if(&self, condition: Operand, label: Label) {
        match self.constant(condition) {
            Some(0) => {}
            Some(_) => self.jump(label),
            None if self.is_reachable() => {
                let mut state = self.0.borrow_mut();
                state.target(label);
                state.push(Inst::BreakIf(condition, label));
                state.known.assume(condition, false);
            }
            None => {}
        }
    }

    pub fn give(&self, value: impl Into<Operand>) {
        let mut state = self.0.borrow_mut();
        state.push(Inst::Return(value.into()));
        state.is_unreachable = true;
    }

    /// Calls `arm` with true for the case that the condition is not zero, and with false for the other.
    pub fn branch(&self, condition: Operand, arm: impl FnMut(bool)) {
        self.branch_with(condition, false, arm);
    }

    pub fn when(&self, condition: Operand, then: impl FnOnce()) {
        let mut then = Some(then);
        self.branch(condition, |holds| then.take_if(|_| holds).into_iter().for_each(|then| then()));
    }

    /// Like `when`, for a condition that seldom holds.
    pub fn rarely(&self, condition: Operand, then: impl FnOnce()) {
        let mut then = Some(then);
        self.branch_with(condition, true, |holds| {
            then.take_if(|_| holds).into_iter().for_each(|then| then())
        });
    }

    pub fn branch_with(&self, condition: Operand, is_rare: bool, mut arm: impl FnMut(bool)) {
        self.lower_arms(condition, is_rare, &mut arm);
    }

    #[inline(never)]
    fn lower_arms(&self, condition: Operand, is_rare: bool, arm: &mut dyn FnMut(bool)) {
        if !self.is_reachable() {
            return;
        }
        if let Some(word) = self.constant(condition) {
            return arm(word != 0);
        }
        self.0.borrow_mut().begin(None, Inst::If { condition, is_rare });
        let mark = self.0.borrow().known.mark();
        let [then_ends, else_ends] = [true, false].map(|holds| {
            self.0.borrow_mut().known.assume(condition, holds);
            arm(holds);
            let mut state = self.0.borrow_mut();
            let innermost = state.open.len() - 1;
            state.arrive(innermost);
            state.known.rewind(mark);
            if holds {
                state.body.push(Inst::Else);
            }
            !std::mem::take(&mut state.is_unreachable)
        });
        let construct = self.0.borrow_mut().open.pop().expect("the branch is open");
        if !is_rare && self.speculate(condition, &construct) {
            return;
        }
        let state = &mut *self.0.borrow_mut();
        let has_no_else = state.body.pop_if(|last| matches!(last, Inst::Else)).is_some();
        state.body.push(Inst::End);
        state.is_unreachable = !then_ends && !else_ends;
        if then_ends || !has_no_else {
            state.join(&construct);
        }
        if then_ends != else_ends {
            state.known.assume(condition, then_ends);
        }
    }

    /// If-conversion: replaces the branch that has just been made by selections, if it is short and
    /// only computes. A selection costs less than a branch that cannot be predicted.
    fn speculate(&self, condition: Operand, construct: &Construct) -> bool {
        use Binary::{Div, DivUnsigned, Rem, RemUnsigned};
        let mut state = self.0.borrow_mut();
        let cost = |inst: &Inst| match inst {
            Inst::Else | Inst::Get(..) => Some(0),
            Inst::Binary(_, Div | Rem | DivUnsigned | RemUnsigned, _) => None,
            Inst::Binary(..) | Inst::Select(..) | Inst::Set(..) => Some(1),
            _ => None,
        };
        let total: Option<usize> = state.body[construct.start + 1..].iter().map(cost).sum();
        if total.is_none_or(|total| total > MOST_SPECULATED) {
            return false;
        }
        let mut results = BTreeMap::<_, [Option<Operand>; 2]>::new();
        let mut arm = 0;
        for inst in state.body.split_off(construct.start).into_iter().skip(1) {
            match inst {
                Inst::Else => arm = 1,
                Inst::Set(var, value) => results.entry(var).or_default()[arm] = Some(value),
                computation => state.body.push(computation),
            }
        }
        drop(state);
        for (var, values) in results {
            let [then, otherwise] = values.map(|value| value.unwrap_or_else(|| self.get(var)));
            self.set(var, self.select(condition, then, otherwise));
        }
        true
    }
}
