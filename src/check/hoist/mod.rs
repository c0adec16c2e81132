//! Caches costly expressions whose value cannot change, such as `find_all('.')` in a stop.
//!
//! They are still computed only on first use, so an error or a long run that is never reached
//! stays unreached.

mod membership;

use std::sync::Arc;

use super::slots::SlotTable;
use crate::ir::{
    Action, ActionKind, Expr, ExprKind, Function, Op, Run, Slot, SlotSet, Trigger, Usage,
};

/// What stays the same for one call of a run.
#[derive(Default)]
struct RunCache {
    varying: SlotSet,
    slots: Vec<Slot>,
}

fn is_costly(expr: &Expr) -> bool {
    expr.contains(&|part| match &part.kind {
        ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => true,
        ExprKind::Op(Op::Library(_), _) => true,
        ExprKind::Op(Op::Fail(_), _) => false,
        ExprKind::Op(op, _) => !part.ty.is_flat() && !matches!(op, Op::Index | Op::Field(_)),
        _ => false,
    })
}

pub struct Hoister<'h> {
    slots: &'h mut SlotTable,
    /// The runs that the IR may call.
    runs: &'h [Run],
    /// The slots of the present run that get the same value in every call, and keep it.
    steady: SlotSet,
}

impl<'h> Hoister<'h> {
    pub fn new(slots: &'h mut SlotTable, runs: &'h [Run]) -> Self {
        Self { slots, runs, steady: SlotSet::new() }
    }

    pub fn hoist_run(&mut self, run: &mut Run, functions: &mut [Function]) {
        let grid = use_grid_in_place(run);
        self.find_steady(run);
        for block in [&mut run.setup, &mut run.start] {
            Action::edit_exprs(block, &mut |expr| self.hoist(expr, true, None));
        }
        let steady = run.setup.iter().filter_map(|action| match &action.kind {
            ActionKind::Let(slot, value) if self.steady.contains(slot) => {
                Some((*slot, value.clone()))
            }
            _ => None,
        });
        let known: Vec<(Slot, Expr)> = grid.into_iter().chain(steady).collect();
        functions.iter_mut().for_each(|function| self.hoist_captured(function, &known));
        let mut cache = RunCache { varying: run.varying_slots(), slots: Vec::new() };
        cache.varying.extend(run.walls.as_ref().map(|walls| walls.pos));
        Action::edit_exprs(&mut run.tick, &mut |expr| self.hoist(expr, true, Some(&mut cache)));
        let conditions = run.stops.iter_mut().filter_map(|stop| {
            if let Trigger::When(condition) = &mut stop.trigger { Some(condition) } else { None }
        });
        for expr in conditions
            .chain(&mut run.labels)
            .chain(run.walls.as_mut().map(|walls| &mut walls.blocked))
        {
            cache.varying.extend(Usage::of_expr(expr).bound);
            self.hoist(expr, true, Some(&mut cache));
            self.index_lists(expr, Some(&mut cache));
        }
        self.index_lists_in(&mut run.tick, Some(&mut cache));
        // A result is computed once, from a state that no longer changes.
        for stop in &mut run.stops {
            cache.varying = Usage::of_expr(&stop.result).bound;
            self.hoist(&mut stop.result, false, Some(&mut cache));
        }
        run.caches = cache.slots;
        self.steady.clear();
    }

    /// A function gets what it reads of a run as arguments. Where those are values of the whole case, it can
    /// cache what it makes of them.
    fn hoist_captured(&mut self, function: &mut Function, known: &[(Slot, Expr)]) {
        let is_at_hand = |value: &Expr| match &value.kind {
            ExprKind::Load(slot) => self.slots.fixed_for_case().contains(slot),
            kind => matches!(kind, ExprKind::Cached(..)),
        };
        let mut captured = known
            .iter()
            .filter(|(slot, value)| function.parameters.contains(slot) && is_at_hand(value))
            .peekable();
        if captured.peek().is_none() {
            return;
        }
        let mut body = function.body.clone();
        let before = self.slots.len();
        for (slot, value) in captured {
            Action::edit_exprs(&mut body, &mut |expr| substitute(expr, *slot, value));
        }
        Hoister::new(self.slots, self.runs).hoist_block(&mut body, true);
        // Otherwise an argument is quicker to read.
        if self.slots.len() != before {
            function.body = body;
        }
    }

    fn find_steady(&mut self, run: &Run) {
        let mut changed = SlotSet::new();
        for block in [&run.setup, &run.start, &run.tick] {
            Action::visit(block, &mut |action| changed.extend(action.changes()));
        }
        changed.extend(run.varying_slots());
        for action in &run.setup {
            if let ActionKind::Let(slot, value) = &action.kind
                && !changed.contains(slot)
                && !value.calls_run()
                && self.is_fixed_for_case(&value.reads())
            {
                self.steady.insert(*slot);
            }
        }
    }

    fn is_fixed_for_case(&self, reads: &SlotSet) -> bool {
        reads.difference(self.slots.fixed_for_case()).all(|slot| self.steady.contains(slot))
    }

    pub fn hoist_top(&mut self, block: &mut [Action], repeats: bool) {
        self.hoist_block(block, repeats);
        self.index_lists_in(block, None);
    }

    fn hoist_block(&mut self, block: &mut [Action], repeats: bool) {
        for action in block {
            let loops = action.is_loop();
            let tests_often = matches!(action.kind, ActionKind::While(..));
            let (exprs, blocks) = action.parts_mut();
            exprs.into_iter().for_each(|expr| self.hoist(expr, repeats || tests_often, None));
            blocks.into_iter().for_each(|inner| self.hoist_block(inner, repeats || loops));
        }
    }

    /// The expression, computed at most once for each case.
    pub fn once_per_case(&mut self, mut expr: Expr) -> Expr {
        if !expr.is_trivial() && !matches!(expr.kind, ExprKind::Cached(..)) {
            self.hoist(&mut expr, false, None);
            self.cache(&mut expr);
        }
        expr
    }

    fn cache(&mut self, expr: &mut Expr) -> Slot {
        let slot = self.slots.add("", &expr.ty);
        let mut value = expr.clone();
        let usage = Usage::of_expr(expr);
        let is_at_hand = |arg: &Expr| {
            arg.reads().iter().all(|slot| usage.loads(*slot) || usage.bound.contains(slot))
        };
        value.edit_origins(&|arg| is_at_hand(arg).then(|| arg.clone()));
        expr.kind = ExprKind::Cached(slot, Arc::new(value));
        slot
    }

    fn hoist(&mut self, expr: &mut Expr, repeats: bool, mut run: Option<&mut RunCache>) {
        let is_streamed =
            matches!(expr.kind, ExprKind::Op(Op::Range | Op::Ray | Op::Positions | Op::Fail(_), _));
        // An unnamed run reads the names around it without saying so.
        let is_unnamed_run =
            matches!(expr.kind, ExprKind::Run(id, _) if self.runs[id].name.is_empty());
        if repeats && !is_streamed && !is_unnamed_run && is_costly(expr) {
            let reads = expr.reads();
            if self.is_fixed_for_case(&reads) {
                *expr = self.once_per_case(expr.clone());
                return;
            }
            if let Some(run) = run.as_deref_mut().filter(|run| reads.is_disjoint(&run.varying)) {
                self.hoist(expr, false, Some(run));
                run.slots.push(self.cache(expr));
                return;
            }
        }
        // Of a fold, all but the first source is computed many times.
        let is_fold = matches!(expr.kind, ExprKind::Fold(_));
        for (index, child) in expr.children_mut().into_iter().enumerate() {
            self.hoist(child, repeats || is_fold && index > 0, run.as_deref_mut());
        }
    }
}

/// A run that never writes its grid reads the one that it was given. Gives the slot that it had, and that grid.
fn use_grid_in_place(run: &mut Run) -> Option<(Slot, Expr)> {
    let copy = run.grid.filter(|grid| run.state_slots().all(|slot| slot != *grid))?;
    let source = run.setup.iter().find_map(|action| match &action.kind {
        ActionKind::Let(slot, value) if *slot == copy && value.as_load().is_some() => {
            Some(value.clone())
        }
        _ => None,
    })?;
    run.grid = source.as_load();
    run.setup.retain(|action| action.binds() != Some(copy));
    run.edit_exprs(&mut |expr| substitute(expr, copy, &source));
    Some((copy, source))
}

/// Each part that read the slot keeps its type and its place.
fn substitute(expr: &mut Expr, slot: Slot, value: &Expr) {
    expr.replace(&mut |part| {
        (part.as_load() == Some(slot))
            .then(|| Expr::new(value.kind.clone(), part.ty.clone(), part.span))
    })
}
