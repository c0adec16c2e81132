//! Performs actions by backtracking: each outcome is handed to a continuation, then undone.

use crate::diagnostic::Fallible;
use crate::engine::{Machine, rewrite};
use crate::ir::{Action, ActionKind, Change, Expr, ExprKind, Op, Slot};
use crate::library::Walk;
use crate::value::Value;

/// What a continuation wants after an outcome.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Undo it and give the next one.
    More,
    /// Leave the slots as they are, and give no more.
    Keep,
}

pub type Next<'n, 'p> = &'n mut dyn FnMut(&mut Machine<'p>) -> Fallible<Flow>;

impl<'p> Machine<'p> {
    /// Goes to the block's first outcome. If there is none, the caller undoes what was begun.
    pub fn perform(&mut self, block: &[Action]) -> Fallible<bool> {
        Ok(self.outcomes(block, &mut |_| Ok(Flow::Keep))? == Flow::Keep)
    }

    /// Calls `next` at each outcome of the block, in written order.
    pub(in crate::engine) fn outcomes(
        &mut self,
        block: &[Action],
        next: Next<'_, 'p>,
    ) -> Fallible<Flow> {
        for (index, action) in block.iter().enumerate() {
            let done = self.simple(action);
            if self.witness.is_some() && done.is_ok() {
                self.testify(action, matches!(done, Ok(Some(false))));
            }
            let succeeded = match done {
                Ok(Some(succeeded)) => succeeded,
                Ok(None) => {
                    let rest = &block[index + 1..];
                    let mut then;
                    let then: Next = if rest.is_empty() {
                        next
                    } else {
                        then = |machine: &mut Self| machine.outcomes(rest, next);
                        &mut then
                    };
                    // Continuations nest as deep as a tick is long.
                    return stacker::maybe_grow(1 << 20, 16 << 20, || self.compound(action, then));
                }
                Err(fault) => return Err(fault.or_at(action.span)),
            };
            if !succeeded {
                return Ok(Flow::More);
            }
        }
        next(self)
    }

    /// Tries `work`, and undoes it unless an outcome is kept.
    pub(in crate::engine) fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> Fallible<Flow>,
    ) -> Fallible<Flow> {
        let mark = self.journal.open();
        let flow = work(self)?;
        if flow == Flow::More {
            self.journal.rewind(&mut self.slots, mark);
        }
        self.journal.close();
        Ok(flow)
    }

    pub(in crate::engine) fn set(&mut self, slot: Slot, value: Value) {
        self.journal.replace(&mut self.slots, slot, value);
    }

    pub(in crate::engine) fn print(&mut self, line: &Value) {
        self.output += line.as_text().as_str();
        self.output.push('\n');
        if let Value::Int(case) = self.slots[self.program.case] {
            self.watch.note_printed(case as usize, &self.output);
        }
    }

    /// Whether an action with no block inside succeeds. `None` for the others.
    fn simple(&mut self, action: &Action) -> Fallible<Option<bool>> {
        match &action.kind {
            ActionKind::Let(slot, value) => self.change(*slot, &Change::Replace, value)?,
            ActionKind::Change(slot, change, value) => self.change(*slot, change, value)?,
            ActionKind::Require(condition, _) => return Ok(Some(self.holds(condition)?)),
            ActionKind::Cells { grid, pos, cell } => self.cells(*grid, *pos, cell)?,
            ActionKind::Rewrite(slot, direction, rule) => {
                let direction = self.eval(direction)?.as_point();
                if let Some(grid) =
                    rewrite::rewritten(self.slots[*slot].as_grid(), direction, rule)?
                {
                    self.set(*slot, grid.into());
                }
            }
            ActionKind::Print(line) => {
                let line = self.eval(line)?;
                self.print(&line);
            }
            ActionKind::Debug(text) => {
                self.watch.debug(action.span, self.eval(text)?.as_text().as_str())
            }
            _ => return Ok(None),
        }
        Ok(Some(true))
    }

    #[inline(always)]
    fn change(&mut self, slot: Slot, change: &Change, value: &Expr) -> Fallible<()> {
        match change {
            // Taking an item from either end does not copy the list.
            Change::Replace
                if let ExprKind::Op(op @ (Op::Take | Op::Drop), args) = &value.kind
                    && args[0].as_load() == Some(slot)
                    && matches!(self.slots[slot], Value::List(_)) =>
            {
                let count = self.eval(&args[1])?.as_int();
                let length = self.slots[slot].as_list().len();
                let cut = count.clamp(0, length as i64) as usize;
                self.journal.cut(
                    &mut self.slots,
                    slot,
                    if *op == Op::Take { cut..length } else { 0..cut },
                );
                Ok(())
            }
            Change::Replace => self.eval(value).map(|value| self.set(slot, value)),
            Change::Store(key) => {
                let key = self.eval(key)?;
                let value = self.eval(value)?;
                self.journal.store(&mut self.slots, slot, key, value)
            }
            Change::Insert => {
                self.eval(value).and_then(|item| self.journal.insert(&mut self.slots, slot, &item))
            }
            Change::Delete => {
                self.eval(value).map(|item| self.journal.delete(&mut self.slots, slot, &item))
            }
        }
    }

    fn compound(&mut self, action: &Action, next: Next<'_, 'p>) -> Fallible<Flow> {
        match &action.kind {
            ActionKind::Labelled(_, body) => self.outcomes(body, next),
            ActionKind::If(condition, then, otherwise) => {
                let holds = self.holds(condition)?;
                self.outcomes(if holds { then } else { otherwise }, next)
            }
            ActionKind::Either(branches) => {
                self.first_kept(branches, |machine, branch| machine.outcomes(branch, next))
            }
            ActionKind::Choose(slot, source, body) => {
                let items = self.walk(source)?;
                self.first_kept(items, |machine, item| {
                    machine.set(*slot, item);
                    machine.outcomes(body, next)
                })
            }
            ActionKind::Else(first, second) => {
                let mut succeeded = false;
                let flow = self.attempt(|machine| {
                    machine.outcomes(first, &mut |machine| {
                        succeeded = true;
                        next(machine)
                    })
                })?;
                if succeeded { Ok(flow) } else { self.outcomes(second, next) }
            }
            ActionKind::For(slot, source, body) => {
                let items = self.walk(source)?;
                if Action::branches(body) {
                    let apart = self.turns_apart(*slot, &items, body, next);
                    return apart
                        .unwrap_or_else(|| self.branching_for(*slot, items, body, None, next));
                }
                for item in items {
                    self.watch.check().map_err(|halt| halt.at(action.span))?;
                    self.slots[*slot] = item;
                    if !self.perform(body)? {
                        return Ok(Flow::More);
                    }
                }
                next(self)
            }
            ActionKind::ForWhile(slot, source, body, goes_on) => {
                let items = self.walk(source)?;
                if Action::branches(body) {
                    return self.branching_for(*slot, items, body, Some(goes_on), next);
                }
                for item in items {
                    self.watch.check().map_err(|halt| halt.at(action.span))?;
                    self.slots[*slot] = item;
                    if !self.perform(body)? {
                        return Ok(Flow::More);
                    }
                    if !self.holds(goes_on)? {
                        break;
                    }
                }
                next(self)
            }
            ActionKind::While(condition, body) => {
                let branches = Action::branches(body);
                while self.holds(condition)? {
                    self.watch.check().map_err(|halt| halt.at(action.span))?;
                    if branches {
                        return self.outcomes(body, &mut |machine| {
                            machine.outcomes(std::slice::from_ref(action), next)
                        });
                    }
                    if !self.perform(body)? {
                        return Ok(Flow::More);
                    }
                }
                next(self)
            }
            ActionKind::Repeat(body, watched) => self.repeat(body, watched, action.span, next),
            _ => unreachable!("`simple` has performed it"),
        }
    }

    fn first_kept<T>(
        &mut self,
        options: impl IntoIterator<Item = T>,
        mut follow: impl FnMut(&mut Self, T) -> Fallible<Flow>,
    ) -> Fallible<Flow> {
        for option in options {
            self.watch.check()?;
            if self.attempt(|machine| follow(machine, option))? == Flow::Keep {
                return Ok(Flow::Keep);
            }
        }
        Ok(Flow::More)
    }

    fn branching_for(
        &mut self,
        slot: Slot,
        mut items: Walk,
        body: &[Action],
        goes_on: Option<&Expr>,
        next: Next<'_, 'p>,
    ) -> Fallible<Flow> {
        let Some(item) = items.next() else { return next(self) };
        self.set(slot, item);
        if items.is_over() {
            return self.outcomes(body, next);
        }
        self.outcomes(body, &mut |machine| match goes_on {
            Some(test) if !machine.holds(test)? => next(machine),
            _ => machine.branching_for(slot, items.clone(), body, goes_on, next),
        })
    }
}
