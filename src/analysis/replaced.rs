//! Finds the last read of an item that is about to be replaced, as in `m[k] = f(m[k])`. The item can be
//! moved out there, and then changed without a copy.

use super::liveness::Part;
use super::places::{Edit, Update, is_at_hand};
use crate::ir::{Action, ActionKind, Change, Expr, ExprKind, Op, Program, Slot, Type, Usage};

/// The store may come this many actions after the read.
const FARTHEST: usize = 8;

/// The reads in the block's first action of a list's item or a map's value that nothing sees again.
pub fn replaced_items<'e>(program: &Program, block: &'e [Action]) -> Vec<(Slot, &'e Expr)> {
    let mut reads = Vec::new();
    if !matches!(block[0].kind, ActionKind::Let(..) | ActionKind::Change(..)) {
        return reads;
    }
    for (index, store) in block.iter().enumerate().take(FARTHEST + 1) {
        let ActionKind::Change(slot, change @ Change::Store(key), value) = &store.kind else {
            continue;
        };
        let ty = &program.slots[*slot].ty;
        if value.ty.is_flat() || !matches!(ty, Type::List(_) | Type::Map(..)) {
            continue;
        }
        // An edit at a path needs no copy anyway.
        let is_plain = Update::of(*slot, ty, change, value).is_some_and(|update| {
            update.path.is_empty() && matches!(update.edits[..], [Edit::Store { .. }])
        });
        let stretch = &block[..=index];
        if is_plain && is_out_of_sight(*slot, stretch) {
            let holder = if index == 0 { value } else { first_value(&block[0]) };
            let is_key = |own: &Expr| is_same_key(own, key, stretch) && !own.loads(*slot);
            let last = Part::whole(*slot).last_reads_in(program, holder);
            holder.visit(&mut |part| {
                if let ExprKind::Op(Op::Index | Op::Lookup, args) = &part.kind
                    && last.iter().any(|own| std::ptr::eq(*own, &args[0]))
                    && is_key(&args[1])
                    && args[2..].iter().all(is_at_hand)
                {
                    reads.push((*slot, part));
                }
            });
        }
    }
    reads
}

fn first_value(action: &Action) -> &Expr {
    match &action.kind {
        ActionKind::Let(_, value) | ActionKind::Change(_, _, value) => value,
        _ => unreachable!("the block starts with one of these"),
    }
}

/// Whether the last action is sure to be reached, and nothing reads the slot after the first.
fn is_out_of_sight(slot: Slot, stretch: &[Action]) -> bool {
    let (store, before) = stretch.split_last().expect("the stretch ends with the store");
    let reads = |expr: &Expr| expr.reads_or_shows().contains(&slot);
    let is_unread = match before {
        [] => true,
        [first, between @ ..] => {
            first.changes() != Some(slot)
                && !Usage::of(between).with_shown(Action::exprs(between)).touches().contains(&slot)
                && !store.parts().0.into_iter().any(reads)
        }
    };
    // A run reads the slot without saying so.
    is_unread
        && !Action::may_fail(before)
        && !Action::branches(before)
        && !Action::exprs(stretch).into_iter().any(Expr::calls_run)
}

/// Whether a key at the start of the stretch is the one that its last action stores at.
fn is_same_key(read: &Expr, stored: &Expr, stretch: &[Action]) -> bool {
    let before = &stretch[..stretch.len() - 1];
    let defines_it = |action: &Action| matches!(&action.kind, ActionKind::Let(own, value) if stored.as_load() == Some(*own) && value == read);
    let is_plain =
        !read.contains(&|part| matches!(part.kind, ExprKind::Call(..) | ExprKind::Fold(_)));
    is_plain
        && (read == stored || before.iter().any(defines_it) && !changes(before, stored))
        && !changes(before, read)
}

fn changes(block: &[Action], expr: &Expr) -> bool {
    let reads = expr.reads();
    Action::any(block, &|action| action.changes().is_some_and(|slot| reads.contains(&slot)))
}
