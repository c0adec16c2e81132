//! `counts`, which makes no list of what it counts.

use super::edits::Holder;
use super::exprs::borrow;
use super::function::{Lowering, layout_of};
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{loops, tables};
use crate::ir::{Arithmetic, Clause, Expr, ExprKind, Op, Type};
use crate::lir::Word;
use crate::runtime::objects::Layout;
use crate::runtime::objects::table::Dense;
use crate::runtime::routines;

/// The set and the list, if this is `[p + d for p in set for d in list]`, in either order.
fn sums(list: &Expr) -> Option<[&Expr; 2]> {
    let fold = list.as_collecting()?;
    let [Clause::For(outer, first), Clause::For(inner, second)] = &fold.clauses[..] else {
        return None;
    };
    let terms = fold.item.as_op(Op::Arithmetic(Arithmetic::Add))?;
    let is_term =
        |slot| terms.iter().any(|term| term.as_load() == Some(slot) && term.ty == fold.item.ty);
    let mut sources =
        [first, second].map(|source| source.as_op(Op::Items).map_or(source, |args| &args[0]));
    tiny_sort::stable::sort_by_key(&mut sources, |source| matches!(source.ty, Type::List(_)));
    let is_named = |source: &Expr| {
        source.is_trivial() || matches!(source.kind, ExprKind::Cached(..) | ExprKind::Const(_))
    };
    let is_apart = !second.loads(*outer) && sources[0].as_load().is_some() && is_named(sources[1]);
    (is_term(*outer)
        && is_term(*inner)
        && is_apart
        && matches!((&sources[0].ty, &sources[1].ty), (Type::Set(_), Type::List(_))))
    .then_some(sources)
}

pub fn counts<'a>(f: &mut Lowering<'a>, list: &'a Expr, ty: &Type) -> Val {
    let b = f.b;
    let result = f.b.join();
    let may_be_dense = f.settings.uses_kernels && Dense::most_cells(Layout::of(ty), 0) > 0;
    f.block(|f, done| {
        if let Some([set, steps]) = sums(list).filter(|_| may_be_dense) {
            let set = borrow(f, set).word();
            b.when(
                b.lt(f.settings.thresholds.fewest_stencilled as Word / 16, tables::len(f, set)),
                || {
                    f.scope(|f| {
                        let steps =
                            traps::within(f, Enclosing::Expr(list), |f| borrow(f, steps)).word();
                        let counts =
                            call!(f, routines::tables::count_sums, layout_of(ty), set, steps);
                        b.set(result, counts);
                        f.leave_if(counts, done);
                    })
                },
            );
        }
        let counts = Holder::fresh(f, ty, call!(f, routines::tables::new, layout_of(ty)));
        loops::each_once(f, list, &mut |f, item| tables::tally(f, counts, &item.words));
        b.set(result, counts.object(f));
    });
    Val::owned(b.get(result))
}
