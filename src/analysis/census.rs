//! Finds the questions about a whole grid that a simulation asks tick after tick, though it writes only
//! a few cells. Each has a *census*: totals that every write keeps up to date.

use crate::ir::{
    Action, ActionKind, Arithmetic, Clause, Edges, Expr, ExprKind, Fold, FoldKind, Op, Run, Slot,
    SlotSet, Type,
};
use crate::value::Value;

/// `count(find_all(…))` and `find(…)` may look for this many kinds of cell.
const MOST_WANTED: usize = 16;

pub struct Census {
    pub grid: Slot,
    pub question: Expr,
    pub kind: CensusKind,
}

pub enum CensusKind {
    /// How many cells have one of these words.
    Count(Vec<i64>),
    /// The position of the only such cell. The totals are their number and the sum of their positions.
    Find(Vec<i64>),
    /// It sums a number for some of the cells, or asks whether there is any.
    Fold(Box<Fold>),
}

pub fn censuses(run: &Run) -> Vec<Census> {
    let varying = run.varying_in_rules();
    let mut found: Vec<Census> = Vec::new();
    for expr in Action::exprs(&run.tick).into_iter().chain(run.conditions().map(|(_, test)| test)) {
        expr.visit(&mut |part| {
            if let Some((grid, kind)) = question(part, &varying)
                && has_few_writes(run, grid)
                && found.iter().all(|own| own.question != *part)
            {
                found.push(Census { grid, question: part.clone(), kind });
            }
        });
    }
    found
}

/// Whether the tick changes the grid, but only cell by cell and not in a loop over all positions.
fn has_few_writes(run: &Run, grid: Slot) -> bool {
    let changes = |action: &Action| action.changes() == Some(grid);
    let writes_many = |action: &Action| match &action.kind {
        ActionKind::For(_, source, body) if source.as_op(Op::Positions).is_some() => {
            Action::any(body, &changes)
        }
        _ => action.changes_whole(grid),
    };
    run.keeps_size_of(grid)
        && Action::any(&run.tick, &changes)
        && !Action::any(&run.tick, &writes_many)
}

fn question(expr: &Expr, varying: &SlotSet) -> Option<(Slot, CensusKind)> {
    match &expr.kind {
        ExprKind::Op(Op::Length, args) => {
            let (grid, wanted) = wanted_cells(args[0].as_op(Op::FindAll)?)?;
            Some((grid, CensusKind::Count(wanted)))
        }
        ExprKind::Fold(fold) => Some((folded_grid(fold, varying)?, CensusKind::Fold(fold.clone()))),
        _ => {
            let (grid, wanted) = wanted_cells(expr.as_call("find")?)?;
            Some((grid, CensusKind::Find(wanted)))
        }
    }
}

fn wanted_cells(args: &[Expr]) -> Option<(Slot, Vec<i64>)> {
    let grid = args[0].as_load().filter(|_| args[0].ty.grid().is_some())?;
    let words: Vec<i64> = match args[1].as_constant()? {
        only @ (Value::Int(_) | Value::Char(_)) => vec![only.scalar_word()?],
        several => several.items().ok()?.iter().map(Value::scalar_word).collect::<Option<_>>()?,
    };
    (words.len() <= MOST_WANTED).then_some((grid, words))
}

/// The bounded grid that a fold goes over, if each cell's part cannot be an error and depends on
/// nothing else that varies.
fn folded_grid(fold: &Fold, varying: &SlotSet) -> Option<Slot> {
    let is_constant = |expr: &Expr| expr.as_constant().is_some();
    let has_total = match fold.kind {
        FoldKind::First => is_constant(&fold.item) && fold.item.ty.is_flat(),
        FoldKind::Reduce(Op::Arithmetic(own) | Op::Saturating(own)) => {
            own == Arithmetic::Add && fold.item.ty == Type::Int
        }
        _ => false,
    };
    let (Clause::For(first, source), rest) = fold.clauses.split_first()? else { return None };
    let (grid, pos) = match source.as_op(Op::Positions) {
        Some(args) => (&args[0], Some(*first)),
        None => (source.as_cells_of()?, None),
    };
    let is_bounded = grid.ty.grid()?.edges != Edges::Endless;
    let mut term = Term { grid: grid.as_load()?, pos, varying, bound: vec![*first] };
    let is_local = rest.iter().all(|clause| {
        let is_total = !matches!(clause, Clause::For(..)) && term.admits(clause.expr());
        term.bound.extend(clause.binds());
        is_total
    });
    let is_plain = is_local && term.admits(&fold.item) && fold.otherwise.iter().all(is_constant);
    (has_total && is_bounded && is_plain).then_some(term.grid)
}

/// What one cell's part may read.
struct Term<'t> {
    grid: Slot,
    pos: Option<Slot>,
    varying: &'t SlotSet,
    bound: Vec<Slot>,
}

impl Term<'_> {
    fn admits(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Const(_) => return true,
            ExprKind::Load(slot) => {
                return self.bound.contains(slot) || !self.varying.contains(slot);
            }
            ExprKind::Op(Op::Index, args) => {
                return args[0].as_load() == Some(self.grid) && self.is_own_position(&args[1]);
            }
            ExprKind::Let(slot, _) => self.bound.push(*slot),
            ExprKind::If(_)
            | ExprKind::Op(Op::Field(_) | Op::Tuple | Op::Not | Op::Compare(_) | Op::Contains, _) =>
                {}
            _ => return false,
        }
        expr.children().into_iter().all(|part| self.admits(part))
    }

    /// On a wrapping grid, the position is taken round the edges.
    fn is_own_position(&self, key: &Expr) -> bool {
        let is_size =
            |size: &Expr| size.as_op(Op::Size).is_some_and(|of| of[0].as_load() == Some(self.grid));
        let unwrapped = key.as_arithmetic(Arithmetic::Remainder).filter(|args| is_size(&args[1]));
        self.pos.is_some() && unwrapped.map_or(key, |args| &args[0]).as_load() == self.pos
    }
}
