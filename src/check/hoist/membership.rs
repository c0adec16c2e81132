//! Gives a long list that cannot change a cached set, for `in` to look into.

use super::{Hoister, RunCache};
use crate::ir::{
    Action, ActionKind, Clause, Comparison, Expr, ExprKind, FoldKind, Op, Type, set_of_items,
    with_index,
};

impl Hoister<'_> {
    /// The kernels for `cells` take its lists as they are.
    pub(super) fn index_lists_in(&mut self, block: &mut [Action], mut run: Option<&mut RunCache>) {
        Action::visit_mut(block, &mut |action| {
            if !matches!(action.kind, ActionKind::Cells { .. }) {
                let exprs = action.parts_mut().0;
                exprs.into_iter().for_each(|expr| self.index_lists(expr, run.as_deref_mut()));
            }
        });
    }

    /// Must come after `hoist`, which does not know that the new slots vary.
    pub(super) fn index_lists(&mut self, expr: &mut Expr, mut run: Option<&mut RunCache>) {
        expr.children_mut()
            .into_iter()
            .for_each(|child| self.index_lists(child, run.as_deref_mut()));
        let Some([list, item]) = membership(expr) else { return };
        let is_key =
            item.ty.leaves().iter().all(|leaf| matches!(leaf, Type::Int | Type::Char | Type::Text));
        let is_stored = matches!(list.kind, ExprKind::Load(_) | ExprKind::Cached(..));
        if !is_key
            || !is_stored
            || !matches!(&list.ty, Type::List(own) if own.leaves() == item.ty.leaves())
        {
            return;
        }
        let reads = list.reads();
        let is_fixed_for_case = self.is_fixed_for_case(&list.reads_through_caches());
        let run = run.filter(|run| !is_fixed_for_case && reads.is_disjoint(&run.varying));
        if !is_fixed_for_case && run.is_none() {
            return;
        }
        let mut set = set_of_items(list, self.slots.add("", &list.ty.item().unwrap_or_default()));
        let cache = self.cache(&mut set);
        run.into_iter().for_each(|run| run.slots.push(cache));
        let slots = [&Type::Bool, &item.ty].map(|ty| self.slots.add("", ty));
        *expr = with_index([list, item], set, slots, expr);
    }
}

/// The list and the item of `item in list`, which may be written `any(x == item for x in list)`.
fn membership(expr: &Expr) -> Option<[&Expr; 2]> {
    let ExprKind::Fold(fold) = &expr.kind else {
        return expr.as_op(Op::Contains).map(|args| [&args[0], &args[1]]);
    };
    let [Clause::For(each, list), Clause::If(test)] = &fold.clauses[..] else { return None };
    let sides = test.as_op(Op::Compare(Comparison::Equal))?;
    let item = &sides[1 - sides.iter().position(|side| side.as_load() == Some(*each))?];
    let is_any = fold.kind == FoldKind::First
        && (fold.item.as_bool(), fold.otherwise.as_ref()?.as_bool()) == (Some(true), Some(false));
    (is_any && item.is_trivial() && !item.loads(*each)).then_some([list, item])
}
