//! Which slots must live in the frame, where every compiled function and the runtime can see them.
//! All other slots are local to one function.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::places::Update;
use super::tabulation::{self, CharacterTable};
use super::uses::Uses;
use crate::ir::{
    Action, ActionKind, Change, Clause, Expr, ExprKind, FoldKind, Op, Program, Run, RunId, Slot,
    SlotSet, Type, Usage,
};
use crate::value::Value;

#[derive(Default)]
pub struct Storage {
    pub framed: SlotSet,
    /// The slots that some action changes.
    pub changed: SlotSet,
    /// Those of them that it gives a value which is not the old one, edited. Any other grid keeps its size.
    pub replaced: SlotSet,
    /// The sets and maps that some expression looks a key up in.
    pub looked_into: SlotSet,
    pub uses: Uses,
    /// What each `Cached` slot is computed from.
    pub caches: BTreeMap<Slot, Arc<Expr>>,
    /// The constants that hold a collection, text or a grid.
    pub constants: IndexSet<(Value, Type)>,
    pub character_tables: Vec<CharacterTable>,
    /// At how many places each run is called.
    pub calls: Vec<usize>,
    /// And each function.
    pub function_calls: Vec<usize>,
    /// Whether some function has `debug` or calls a run, so that a second call of it can be seen.
    pub functions_show: bool,
    /// Whether a second call of some run can be seen, by `debug` or by a report.
    pub runs_show: bool,
    /// The comprehensions outside any run whose items call runs, and that need every item.
    pub spreadable: Vec<Expr>,
    /// The most words that one operation's operands and result take.
    pub widest_operation: usize,
}

impl Storage {
    pub fn of(program: &Program) -> Self {
        let mut storage = Self {
            calls: vec![0; program.runs.len()],
            function_calls: vec![0; program.functions.len()],
            ..Self::default()
        };
        storage.framed.insert(program.case);
        let requirements =
            program.input.requirements.iter().flat_map(|(test, message)| [test, message]);
        storage.add(&[&program.main], requirements.collect(), &[]);
        let caches: Vec<Arc<Expr>> = storage.caches.values().cloned().collect();
        for expr in
            Action::exprs(&program.main).into_iter().chain(caches.iter().map(|cache| &**cache))
        {
            expr.visit(&mut |part| {
                if is_spreadable(part) {
                    storage.framed.extend(part.reads_or_shows());
                    storage.spreadable.push(part.clone());
                }
            });
        }
        for run in &program.runs {
            storage.add(&[&run.setup, &run.start, &run.tick], run.outer_exprs(), &[]);
            storage.framed.extend(run.own_slots().into_iter().chain(run.grid));
            storage.runs_show |= run.reporting.is_some()
                || [&run.setup, &run.start, &run.tick].into_iter().any(|block| has_debug(block));
        }
        for function in &program.functions {
            storage.add(&[&function.body], vec![&function.blank], &function.locals);
            storage.runs_show |= has_debug(&function.body);
            storage.functions_show |= has_debug(&function.body)
                || Action::exprs(&function.body).into_iter().any(Expr::calls_run);
        }
        storage.add_character_tables(program);
        storage
    }

    fn add_character_tables(&mut self, program: &Program) {
        let bodies = program.functions.iter().map(|function| &function.body).chain([&program.main]);
        let exprs = bodies.flat_map(|body| Action::exprs(body));
        self.character_tables =
            tabulation::tables(program, exprs.chain(program.runs.iter().flat_map(Run::rules)));
        for table in self.character_tables.iter().filter(|table| !table.expr.ty.is_flat()) {
            let values = table.values.iter().flatten();
            self.constants.extend(values.map(|value| (value.clone(), table.expr.ty.clone())));
        }
    }

    /// What the code touches and does not bind is in the frame, unless it is among `own`.
    fn add(&mut self, blocks: &[&[Action]], exprs: Vec<&Expr>, own: &[Slot]) {
        let usage = blocks.iter().fold(Usage::default(), |usage, block| {
            usage.and_block(block).with_shown(Action::exprs(block))
        });
        let usage =
            exprs.iter().fold(usage, |usage, expr| usage.and_expr(expr).with_shown([*expr]));
        self.framed.extend(usage.touches().into_iter().filter(|slot| !own.contains(slot)));
        for block in blocks {
            Action::visit(block, &mut |action| {
                self.changed.extend(action.changes());
                self.uses.note_action(action);
                if let ActionKind::Change(slot, change @ Change::Replace, value) = &action.kind
                    && Update::of(*slot, &value.ty, change, value).is_none()
                {
                    self.replaced.insert(*slot);
                }
            });
        }
        let inner = blocks.iter().flat_map(|block| Action::exprs(block));
        inner.chain(exprs).for_each(|expr| expr.visit(&mut |part| self.note(part)));
    }

    fn note(&mut self, expr: &Expr) {
        self.uses.note_expr(expr);
        let operands: usize = expr.children().iter().map(|child| child.ty.width()).sum();
        self.widest_operation = self.widest_operation.max(operands + expr.ty.width());
        match &expr.kind {
            ExprKind::Const(value) if !expr.ty.is_flat() => {
                self.constants.insert((value.clone(), expr.ty.clone()));
            }
            ExprKind::Cached(slot, value) if !self.caches.contains_key(slot) => {
                self.caches.insert(*slot, Arc::clone(value));
                self.add(&[], vec![value], &[]);
            }
            ExprKind::Op(Op::Contains | Op::Index | Op::Lookup, args)
                if let ExprKind::Load(slot) | ExprKind::Cached(slot, _) = args[0].kind
                    && matches!(args[0].ty, Type::Set(_) | Type::Map(..)) =>
            {
                self.looked_into.insert(slot);
            }
            ExprKind::Run(run, _) => self.calls[*run] += 1,
            ExprKind::Call(function, _) => self.function_calls[*function] += 1,
            _ => {}
        }
    }

    /// The slots that the caches, the runs and the functions in these expressions read from the frame,
    /// with the caches' own.
    pub fn read_indirectly<'e>(
        &self,
        program: &'e Program,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> SlotSet {
        let mut slots = SlotSet::new();
        let mut runs = IndexSet::<RunId>::new();
        let mut functions = IndexSet::<usize>::new();
        let mut pending: Vec<&Expr> = exprs.into_iter().collect();
        while let Some(expr) = pending.pop() {
            let mut reach = |inner: &'e Expr, slots: &mut SlotSet| {
                slots.extend(inner.reads().intersection(&self.framed));
                pending.push(inner);
            };
            expr.visit(&mut |part| match &part.kind {
                ExprKind::Cached(slot, value) if slots.insert(*slot) => reach(value, &mut slots),
                ExprKind::Call(id, _) if functions.insert(*id) => {
                    let function = &program.functions[*id];
                    let mut read = SlotSet::new();
                    Action::exprs(&function.body)
                        .into_iter()
                        .for_each(|inner| reach(inner, &mut read));
                    slots.extend(read.into_iter().filter(|slot| !function.locals.contains(slot)));
                }
                ExprKind::Run(run, _) if runs.insert(*run) => {
                    all_exprs(&program.runs[*run]).for_each(|inner| reach(inner, &mut slots));
                }
                _ => {}
            });
        }
        slots
    }
}

fn has_debug(block: &[Action]) -> bool {
    Action::any(block, &|action| matches!(action.kind, ActionKind::Debug(_)))
}

/// A fold that stops at its first item would waste what the other threads did, and might never end.
fn is_spreadable(expr: &Expr) -> bool {
    let ExprKind::Fold(fold) = &expr.kind else { return false };
    let mut repeated = fold.clauses[1..].iter().map(Clause::expr).chain([&fold.item]);
    fold.kind != FoldKind::First && repeated.any(Expr::calls_run)
}

fn all_exprs(run: &Run) -> impl Iterator<Item = &Expr> {
    let blocks = [&run.setup, &run.start, &run.tick];
    blocks.into_iter().flat_map(|block| Action::exprs(block)).chain(run.outer_exprs())
}
