//! Finds the rows of nested lists that stay in place while a loop runs, as `best[i - 1]` does in a loop
//! over `j` that reads `best[i - 1][j]` and sets `best[i][j]`.

use super::Storage;
use super::places::{Edit, Step, Update};
use crate::ir::{Action, ActionKind, Expr, ExprKind, Op, Program, Slot, SlotSet, Type, Usage};

/// More rows would only take the loop's registers.
const MOST_ROWS: usize = 8;
/// A shorter loop is better written out.
const FEWEST_ROUNDS: usize = 5;

/// A list of flat items inside a slot's list.
pub struct Row<'e> {
    pub slot: Slot,
    /// The indexes that lead to it.
    pub path: Vec<&'e Expr>,
    /// The expressions that give it.
    pub uses: Vec<&'e Expr>,
    /// Whether the loop sets items in the slot, of this row or of another.
    pub may_change: bool,
}

#[derive(Default)]
struct Walk<'e> {
    uses: Vec<&'e Expr>,
    /// The slots of which a list can get another holder, or be replaced.
    unsteady: SlotSet,
    may_undo: bool,
}

/// The slot and the indexes, if the expression is a list that is a slot's or is nested in that.
fn path_of(list: &Expr) -> Option<(Slot, Vec<&Expr>)> {
    match &list.kind {
        _ if !matches!(list.ty, Type::List(_)) => None,
        ExprKind::Load(slot) => Some((*slot, Vec::new())),
        ExprKind::Op(Op::Index, args) if args[1].ty == Type::Int => {
            let (slot, mut path) = path_of(&args[0])?;
            path.push(&args[1]);
            Some((slot, path))
        }
        _ => None,
    }
}

/// The row, the index and the item, if the update only sets a flat item of a nested list.
pub fn stored_item<'e>(update: &Update<'e>) -> Option<[&'e Expr; 3]> {
    let ([Edit::Store { key, value, .. }], Some(row)) = (&update.edits[..], update.read) else {
        return None;
    };
    let is_direct = update.path.iter().all(|step| matches!(step, Step::Key { default: None, .. }))
        && path_of(row)?.1.len() == update.path.len();
    (is_direct && value.ty.is_flat()).then_some([row, key, value])
}

/// Whether the index costs next to nothing, so it may be worked out though the loop never needs it.
pub fn is_cheap(index: &Expr) -> bool {
    !index.contains(&|part| {
        !matches!(
            part.kind,
            ExprKind::Const(_)
                | ExprKind::Load(_)
                | ExprKind::Op(Op::Arithmetic(_) | Op::Saturating(_) | Op::Field(_), _)
        )
    })
}

impl<'e> Walk<'e> {
    fn action(&mut self, program: &Program, action: &'e Action) {
        use ActionKind::{Change, Choose, Either, Else, Repeat};
        if let Change(slot, change, value) = &action.kind
            && let Some(update) = Update::of(*slot, &program.slots[*slot].ty, change, value)
            && let Some([row, index, item]) = stored_item(&update)
        {
            self.list(row);
            return [index, item].into_iter().for_each(|part| self.expr(part));
        }
        self.may_undo |= matches!(action.kind, Else(..) | Repeat(..) | Choose(..) | Either(_));
        self.unsteady.extend(action.changes());
        action.parts().0.into_iter().for_each(|part| self.expr(part));
    }

    /// A list of which only flat items and the length are read.
    fn list(&mut self, list: &'e Expr) {
        let Some((_, path)) = path_of(list) else { return self.expr(list) };
        if !path.is_empty() && list.ty.parts()[0].is_flat() {
            self.uses.push(list);
        }
        path.into_iter().for_each(|index| self.expr(index));
    }

    fn expr(&mut self, expr: &'e Expr) {
        stacker::maybe_grow(1 << 20, 16 << 20, || match &expr.kind {
            ExprKind::Op(Op::Index | Op::Lookup | Op::Length, args) if expr.ty.is_flat() => {
                self.list(&args[0]);
                args[1..].iter().for_each(|arg| self.expr(arg));
            }
            ExprKind::Load(slot) => _ = self.unsteady.insert(*slot),
            _ => expr.children().into_iter().for_each(|part| self.expr(part)),
        })
    }
}

/// The rows of a `for` or a `while` that neither branches nor has a loop over a range in it.
pub fn steady_rows<'e>(
    program: &'e Program,
    storage: &Storage,
    action: &'e Action,
) -> Vec<Row<'e>> {
    use ActionKind::{For, ForWhile, While};
    let block = std::slice::from_ref(action);
    let mut walk = Walk::default();
    let is_short = |source: &Expr| {
        source
            .as_constant()
            .is_some_and(|all| all.items().is_ok_and(|all| all.len() < FEWEST_ROUNDS))
    };
    if matches!(action.kind, While(..))
        || matches!(&action.kind, For(_, source, _) | ForWhile(_, source, ..) if !is_short(source))
    {
        Action::visit(block, &mut |inner| walk.action(program, inner));
    }
    let counts = |inner: &Action| matches!(&inner.kind, For(_, source, _) | ForWhile(_, source, ..) if source.as_op(Op::Range).is_some());
    if walk.uses.is_empty()
        || Action::branches(block)
        || action.parts().1.iter().any(|body| Action::any(body, &counts))
    {
        return Vec::new();
    }
    walk.unsteady.extend(storage.read_indirectly(program, Action::exprs(block)));
    let usage = Usage::of(block);
    let changed = usage.writes();
    let varying = usage.varies();
    let mut rows = Vec::<Row>::new();
    for list in walk.uses {
        let (slot, path) = path_of(list).expect("only a list with a path is a use");
        let may_change = changed.contains(&slot);
        let may_move = usage.bound.contains(&slot)
            || may_change && (walk.may_undo || walk.unsteady.contains(&slot));
        let is_fixed = |index: &&Expr| is_cheap(index) && index.reads().is_disjoint(&varying);
        match rows.iter_mut().find(|row| row.uses[0] == list) {
            _ if may_move || !path.iter().all(is_fixed) => {}
            Some(row) => row.uses.push(list),
            None => rows.push(Row { slot, path, uses: vec![list], may_change }),
        }
    }
    rows.truncate(MOST_ROWS);
    rows
}
