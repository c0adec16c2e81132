//! Finds the sets in a search's state that a tick can handle as one word, with a bit for each item.

use super::Storage;
use super::places::{Edit, Update};
use crate::ir::{
    Action, ActionKind, Change, Clause, Comparison, Expr, ExprKind, Op, Program, Run, Slot, Type,
};

/// The widest item, in words.
pub const WIDEST_ITEM: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MaskedSet {
    pub slot: Slot,
    /// Whether a loop goes through it, so that its bits must be in the order of the items.
    pub is_ordered: bool,
    /// Whether it also gains items, which are positions. All those of a small grid then get their bits at once.
    pub roams: bool,
}

/// The mask's slot and the other set, if an `==` or a `!=` can compare them item by item. That reads the
/// other set twice, so it must be stored.
pub fn compared_sets(
    sides: &[Expr],
    mask_of: impl Fn(&Expr) -> Option<Slot>,
) -> Option<(Slot, &Expr)> {
    let (slot, other) = (0..2).find_map(|side| Some((mask_of(&sides[side])?, &sides[1 - side])))?;
    let is_stored =
        matches!(other.kind, ExprKind::Load(_) | ExprKind::Const(_) | ExprKind::Cached(..));
    is_stored.then_some((slot, other))
}

/// What a change does to a set, if it only adds and removes items that are written out.
pub fn item_edits<'e>(update: &Update<'e>) -> Option<Vec<(bool, &'e [Expr])>> {
    let edit = |edit: &Edit<'e>| match *edit {
        Edit::Insert(item) => Some((true, std::slice::from_ref(item))),
        Edit::Delete(item) => Some((false, std::slice::from_ref(item))),
        Edit::Apply(
            Expr { kind: ExprKind::Op(op @ (Op::Union | Op::Difference), args), .. },
            0,
        ) => {
            let items = args[1].as_op(Op::Set).or(args[1].as_op(Op::List))?;
            Some((*op == Op::Union, items))
        }
        _ => None,
    };
    update.edits.iter().map(edit).collect()
}

pub fn masked_sets(program: &Program, storage: &Storage, run: &Run) -> Vec<MaskedSet> {
    let shared = storage.read_indirectly(program, run.rules());
    let is_narrow = |slot: &Slot| {
        let Type::Set(item) = &program.slots[*slot].ty else { return false };
        item.is_flat() && item.width() <= WIDEST_ITEM && !item.mentions(&|part| *part == Type::Real)
    };
    let sets = run.state_slots().filter(is_narrow).filter(|slot| !shared.contains(slot));
    sets.filter_map(|slot| masked(program, run, slot)).collect()
}

fn masked(program: &Program, run: &Run, slot: Slot) -> Option<MaskedSet> {
    let is_it = |expr: &Expr| expr.as_load() == Some(slot);
    // Every load of the slot must be one of those that need no set to be built.
    let mut loads = 0;
    let mut direct = 0;
    let mut loops = 0;
    let mut changes = 0;
    let mut is_plain = true;
    let mut grows = false;
    for rule in run.rules() {
        rule.visit(&mut |part| match &part.kind {
            ExprKind::Load(_) => loads += usize::from(is_it(part)),
            ExprKind::Op(Op::Contains | Op::Length, args) => direct += usize::from(is_it(&args[0])),
            ExprKind::Op(Op::Compare(Comparison::Equal | Comparison::NotEqual), args) => {
                let sets = compared_sets(args, |side| is_it(side).then_some(slot));
                direct += usize::from(sets.is_some());
            }
            ExprKind::Fold(fold) => {
                let is_loop =
                    |clause: &&Clause| matches!(clause, Clause::For(_, own) if is_it(own));
                loops += fold.clauses.iter().filter(is_loop).count();
            }
            _ => {}
        });
    }
    Action::visit(&run.tick, &mut |action| match &action.kind {
        ActionKind::For(_, source, _) | ActionKind::Choose(_, source, _) => {
            loops += usize::from(is_it(source));
        }
        ActionKind::Change(own, change, value) if *own == slot => {
            let update = Update::of(slot, &program.slots[slot].ty, change, value);
            let edits = update.as_ref().and_then(item_edits);
            is_plain &= edits.is_some();
            grows |= edits.iter().flatten().any(|(adds, _)| *adds);
            direct += usize::from(matches!(change, Change::Replace));
            changes += 1;
        }
        _ => {}
    });
    let is_ordered = loops > 0;
    let roams = grows && is_ordered;
    let is_on_grid = run.grid.is_some() && program.slots[slot].ty.parts()[0].rank() == Some(2);
    (changes > 0 && is_plain && loads == direct + loops && (!roams || is_on_grid))
        .then_some(MaskedSet { slot, is_ordered, roams })
}
