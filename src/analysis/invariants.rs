//! Finds the costly values that stay the same while others vary: in a loop, or among the states that a
//! search expands at one time, such as where the guards are, or at one position, such as what threatens it.

use foldhash::HashMap;

use super::Storage;
use crate::ir::{Action, Clause, Expr, ExprKind, Op, Program, Run, Slot, SlotSet, Type};

pub struct Finder<'p> {
    pub program: &'p Program,
    pub storage: &'p Storage,
    /// Whether it shows how often a run is called.
    pub counts_runs: bool,
}

/// What is known of an expression.
#[derive(Clone, Copy)]
struct Summary {
    /// The least depth at which something that it reads varies.
    varies_at: usize,
    is_costly: bool,
}

struct Walk<'w, 'e> {
    finder: &'w Finder<'w>,
    /// The depth of the expression that binds each slot, or zero for a slot that varies outside.
    depths: HashMap<Slot, usize>,
    is_kept: &'w dyn Fn(&Expr) -> bool,
    found: Vec<&'e Expr>,
}

impl Finder<'_> {
    /// The outermost ones in these expressions, apart from those that are kept already.
    pub fn invariants<'e>(
        &self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        varying: impl IntoIterator<Item = Slot>,
        is_kept: &dyn Fn(&Expr) -> bool,
    ) -> Vec<&'e Expr> {
        let depths = varying.into_iter().map(|slot| (slot, 0)).collect();
        let mut walk = Walk { finder: self, depths, is_kept, found: Vec::new() };
        exprs.into_iter().for_each(|expr| _ = walk.visit(expr, 1));
        walk.found
    }

    /// Those of a search's tick and conditions that vary with this slot alone.
    fn varying_with<'r>(&self, run: &'r Run, slot: Slot) -> Vec<&'r Expr> {
        let mut found = self.invariants(rules(run), &varying(run) - &[slot].into(), &|_| false);
        found.retain(|expr| expr.loads(slot));
        found
    }

    pub fn timed_values<'r>(&self, run: &'r Run) -> Vec<&'r Expr> {
        self.varying_with(run, run.time)
    }

    /// Those that loop or call, and vary with one position alone or with the board alone, each with that
    /// slot. None holds a collection inside another.
    pub fn placed_values<'r>(&self, run: &'r Run, board: Option<Slot>) -> Vec<(&'r Expr, Slot)> {
        let is_position = |slot: &Slot| self.program.slots[*slot].ty.rank().is_some();
        let is_heavy = |part: &Expr| match part.kind {
            ExprKind::Call(id, _) => self.program.functions[id].memo.is_none(),
            ExprKind::Fold(_) => takes_long(part),
            _ => false,
        };
        let is_shallow =
            |ty: &Type| ty.grid().is_none() && ty.parts().iter().all(|part| part.is_flat());
        let is_suited =
            |expr: &&Expr| expr.contains(&is_heavy) && !expr.calls_run() && is_shallow(&expr.ty);
        let of_slot = |slot| {
            self.varying_with(run, slot).into_iter().filter(is_suited).map(move |expr| (expr, slot))
        };
        let is_free = |(expr, slot): &(&Expr, Slot)| expr.reads().contains(slot);
        // A board comes again and again if it is carried about another grid.
        let walks = run.state_slots().any(|slot| run.has_agent_at(slot));
        let board = board.filter(|board| walks && run.grid != Some(*board));
        varying(run)
            .into_iter()
            .filter(is_position)
            .chain(board)
            .flat_map(of_slot)
            .filter(is_free)
            .collect()
    }
}

fn rules(run: &Run) -> impl Iterator<Item = &Expr> {
    Action::exprs(&run.tick).into_iter().chain(run.conditions().map(|(_, test)| test))
}

fn varying(run: &Run) -> SlotSet {
    run.varying_in_rules().into_iter().chain(run.engine_slots()).collect()
}

impl<'e> Walk<'_, 'e> {
    fn visit(&mut self, expr: &'e Expr, depth: usize) -> Summary {
        let mut own = Summary { varies_at: usize::MAX, is_costly: false };
        if (self.is_kept)(expr) {
            return own;
        }
        match &expr.kind {
            ExprKind::Load(slot) => own.varies_at = self.depth_of(*slot),
            ExprKind::Let(slot, _) => _ = self.depths.insert(*slot, depth),
            ExprKind::Fold(fold) => self
                .depths
                .extend(fold.clauses.iter().filter_map(Clause::binds).map(|slot| (slot, depth))),
            ExprKind::Run(..) | ExprKind::Call(..) => own.varies_at = self.depth_of_call(expr),
            _ => {}
        }
        let before = self.found.len();
        for child in expr.children() {
            let inner = stacker::maybe_grow(1 << 20, 16 << 20, || self.visit(child, depth + 1));
            own.varies_at = own.varies_at.min(inner.varies_at);
            own.is_costly |= inner.is_costly;
        }
        own.is_costly |= takes_long(expr);
        if own.is_costly && own.varies_at >= depth && !is_never_built(expr) {
            self.found.truncate(before);
            self.found.push(expr);
        }
        own
    }

    fn depth_of(&self, slot: Slot) -> usize {
        self.depths.get(&slot).copied().unwrap_or(usize::MAX)
    }

    /// A run reads slots without saying so, and a function can call one.
    fn depth_of_call(&self, call: &Expr) -> usize {
        let Finder { program, storage, counts_runs } = self.finder;
        if matches!(call.kind, ExprKind::Call(..)) && !storage.functions_show {
            return usize::MAX;
        }
        if *counts_runs || storage.runs_show {
            return 0;
        }
        let read = storage.read_indirectly(program, [call]);
        read.into_iter().map(|slot| self.depth_of(slot)).min().unwrap_or(usize::MAX)
    }
}

/// Whether the value may be worked out before anything needs it: it is quick, and cannot be an error.
pub fn is_harmless(expr: &Expr) -> bool {
    let ExprKind::Op(Op::Compare(_), args) = &expr.kind else { return false };
    args.iter().all(Expr::is_trivial) && args.iter().any(|arg| arg.as_constant().is_some())
}

/// Whether the expression itself takes time in proportion to some collection, or more.
fn takes_long(expr: &Expr) -> bool {
    let is_large = |part: &Expr| {
        let is_short = part.as_constant().is_some()
            || part.as_op(Op::List).is_some()
            || part.is_comprehension();
        !part.ty.is_flat() && !is_short
    };
    match &expr.kind {
        ExprKind::Run(..) | ExprKind::Call(..) => true,
        ExprKind::Fold(fold) => fold
            .clauses
            .iter()
            .any(|clause| matches!(clause, Clause::For(_, source) if is_large(source))),
        ExprKind::Op(Op::Compare(_), args) => args.iter().any(is_large),
        ExprKind::Op(Op::Contains, args) => {
            matches!(args[0].ty, Type::List(_)) && is_large(&args[0])
        }
        ExprKind::Op(
            Op::Library(_) | Op::FindAll | Op::Union | Op::Intersection | Op::Difference,
            args,
        ) => args.iter().any(is_large),
        _ => false,
    }
}

/// Whether what uses it can do without the whole list.
fn is_never_built(expr: &Expr) -> bool {
    use Op::*;
    matches!(
        expr.kind,
        ExprKind::Op(
            Range | Ray | Positions | Rectangle | Items | Enumerate | Zip | Pairs | Fail(_),
            _
        )
    ) || ["keys", "values"].into_iter().any(|name| expr.as_call(name).is_some())
}
