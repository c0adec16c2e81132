//! How large a direction can get. A heading is nearly always a constant that has been turned, so
//! adding it to a position cannot overflow.

use std::cell::LazyCell;

use foldhash::HashMap;

use crate::ir::{
    Action, ActionKind, Change, Expr, ExprKind, FoldKind, Op, Program, Run, Slot, SlotSet,
};
use crate::value::Value;

/// For each agent whose heading has a bound: the heading, and the greatest size of its fields.
pub fn heading_bounds(program: &Program, run: &Run) -> Vec<(Slot, i64)> {
    let sources = LazyCell::new(|| Sources::of(program, run));
    let alone = run.agents.iter().filter(|agent| agent.group.is_none());
    let bound = |slot| Some((slot, sources.of_slot(slot, &mut SlotSet::new())?));
    alone.filter_map(|agent| agent.heading).filter_map(bound).collect()
}

/// Where the slots that a run's blocks bind get their values. For a loop's, that is the collection.
#[derive(Default)]
struct Sources<'p> {
    first: HashMap<Slot, Vec<&'p Expr>>,
    /// `None` for a change in place.
    later: HashMap<Slot, Vec<Option<&'p Expr>>>,
}

impl<'p> Sources<'p> {
    fn of(program: &'p Program, run: &'p Run) -> Self {
        let mut sources = Self::default();
        for block in [&run.setup, &run.start, &run.tick] {
            Action::visit(block, &mut |action| sources.add_action(action));
            for expr in Action::exprs(block) {
                expr.visit(&mut |part| sources.add_expr(part));
            }
        }
        sources.first.retain(|slot, _| program.slots[*slot].ty.rank().is_some());
        sources
    }

    fn add_action(&mut self, action: &'p Action) {
        match &action.kind {
            ActionKind::Let(slot, value)
            | ActionKind::For(slot, value, _)
            | ActionKind::ForWhile(slot, value, ..)
            | ActionKind::Choose(slot, value, _) => {
                self.first.entry(*slot).or_default().push(value)
            }
            ActionKind::Change(slot, change, value) => {
                let whole = matches!(change, Change::Replace).then_some(value);
                self.later.entry(*slot).or_default().push(whole);
            }
            _ => {}
        }
    }

    fn add_expr(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Let(slot, parts) => self.first.entry(*slot).or_default().push(&parts[0]),
            ExprKind::Fold(fold) => {
                for clause in &fold.clauses {
                    if let Some(slot) = clause.binds() {
                        self.first.entry(slot).or_default().push(clause.expr());
                    }
                }
            }
            ExprKind::Cached(_, value) => value.visit(&mut |part| self.add_expr(part)),
            _ => {}
        }
    }

    /// No step makes a field larger, so a slot that has been seen adds nothing.
    fn of_slot(&self, slot: Slot, seen: &mut SlotSet) -> Option<i64> {
        const MOST_SEEN: usize = 64;
        if !seen.insert(slot) {
            return Some(0);
        }
        let first = self.first.get(&slot).filter(|_| seen.len() <= MOST_SEEN)?;
        let later = self.later.get(&slot).into_iter().flatten().copied();
        let mut values = first.iter().copied().map(Some).chain(later);
        values.try_fold(0, |most, value| Some(self.of_expr(value?, seen)?.max(most)))
    }

    /// The greatest size of any integer in the value.
    fn of_expr(&self, expr: &Expr, seen: &mut SlotSet) -> Option<i64> {
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Const(value) => return of_value(value),
            ExprKind::Load(slot) => return self.of_slot(*slot, seen),
            _ if expr.as_call("dir").is_some() => return Some(1),
            ExprKind::Cached(_, value) => vec![value],
            ExprKind::Let(_, parts) => vec![&parts[1]],
            ExprKind::If(parts) => vec![&parts[1], &parts[2]],
            ExprKind::Op(Op::Fail(_), _) => Vec::new(),
            ExprKind::Op(Op::Tuple | Op::List, args) => args.iter().collect(),
            ExprKind::Op(Op::Rotate | Op::Negate | Op::Field(_) | Op::Index, args) => {
                vec![&args[0]]
            }
            ExprKind::Fold(fold) if matches!(fold.kind, FoldKind::First | FoldKind::Collect) => {
                fold.otherwise.iter().chain([&fold.item]).collect()
            }
            _ => return None,
        };
        parts.into_iter().try_fold(0, |most, part| Some(self.of_expr(part, seen)?.max(most)))
    }
}

fn of_value(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => number.checked_abs(),
        Value::Pair(first, second) => Some(first.checked_abs()?.max(second.checked_abs()?)),
        Value::Tuple(items) => items.iter().try_fold(0, |most, own| Some(of_value(own)?.max(most))),
        Value::List(items) => items.iter().try_fold(0, |most, own| Some(of_value(own)?.max(most))),
        _ => None,
    }
}
