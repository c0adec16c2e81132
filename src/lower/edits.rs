//! Changes to collections, made in place wherever the object has one holder.
//!
//! An operation such as `xs + ys` is the same edit, made to a temporary that holds `xs`.

use super::exprs::{borrow, evaluate, own};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::{Val, field_offset};
use super::{grids, lists, loops, occupancy, rows, sequences, slots, tables, texts, trails};
use crate::analysis::liveness::has_ends_first;
use crate::analysis::places::{Edit, Step, Update, editable_operands};
use crate::analysis::rows::stored_item;
use crate::analysis::streams;
use crate::ir::{Expr, ExprKind, Op, Slot, Type};
use crate::library::{MOVED_PART, PICKED};
use crate::lir::{Holders, Operand, Var, Word};
use crate::runtime::routines;
use crate::value::Value;

#[derive(Clone, Copy)]
enum Place {
    /// One of a slot's words.
    Slot(Slot, usize),
    Temporary(Var),
}

/// What holds the object that is being edited.
#[derive(Clone, Copy)]
pub struct Holder<'t> {
    place: Place,
    pub ty: &'t Type,
    /// The offset of the trail, if edits are being recorded.
    trail: Option<usize>,
    /// Whether the object is known to have no other holder.
    is_alone: bool,
}

impl<'t> Holder<'t> {
    pub fn temporary(f: &Lowering, ty: &'t Type, object: Operand) -> Self {
        Self { place: Place::Temporary(f.b.var(object)), ty, trail: None, is_alone: false }
    }

    /// For an object that has just been made.
    pub fn fresh(f: &Lowering, ty: &'t Type, object: Operand) -> Self {
        Self { is_alone: true, ..Self::temporary(f, ty, object) }
    }

    pub fn slot(self) -> Option<Slot> {
        if let Place::Slot(slot, _) = self.place { Some(slot) } else { None }
    }

    pub fn is_recorded(self) -> bool {
        self.trail.is_some()
    }

    pub fn trail_offset(self) -> Option<usize> {
        self.trail
    }

    /// Whether its edits are recorded, and the code itself can record a `trails::common_edit`.
    pub fn records_inline(self, f: &Lowering) -> bool {
        let is_whole = |slot: Slot| f.type_of(slot) == self.ty;
        self.is_recorded()
            && self.slot().is_some_and(is_whole)
            && trails::common_edit(f, self.ty).is_some()
    }

    /// The address of the trail, or null.
    pub fn trail(self, f: &Lowering) -> Operand {
        self.trail.map_or(0.into(), |trail| f.frame_address(trail))
    }

    pub fn value(self, f: &mut Lowering) -> Val {
        match self.place {
            Place::Slot(slot, _) if f.type_of(slot).width() == 1 => slots::read(f, slot),
            Place::Slot(slot, index) => Val::one(slots::words(f, slot)[index]),
            Place::Temporary(var) => Val::one(f.b.get(var)),
        }
    }

    pub fn object(self, f: &mut Lowering) -> Operand {
        self.value(f).word()
    }

    pub fn into_value(self, f: &mut Lowering) -> Val {
        Val::owned(self.object(f))
    }

    pub fn is_shared(self, f: &mut Lowering) -> Operand {
        if self.is_alone {
            0.into()
        } else {
            f.b.ne(f.b.load_holders(self.object(f), Holders::Tested), 1)
        }
    }

    /// Takes the object that a routine has given. Only the first `stale` fields of its view can differ.
    pub fn renew(self, f: &mut Lowering, object: Operand, stale: usize) {
        match self.place {
            Place::Temporary(var) => f.b.set(var, object),
            Place::Slot(slot, index) => {
                slots::set_word(f, slot, index, object);
                let mut view = slots::view(f, f.type_of(slot), &Val::one(object));
                view.truncate(stale);
                self.set_view(f, &view);
            }
        }
    }

    pub fn set(self, f: &mut Lowering, object: Operand) {
        self.renew(f, object, usize::MAX);
    }

    /// The same, for a routine that gives zero at a limit.
    pub fn set_limited(self, f: &mut Lowering, object: Operand) {
        traps::limited(f, object);
        self.set(f, object);
    }

    pub fn set_view(self, f: &mut Lowering, view: &[Operand]) {
        if let Place::Slot(slot, _) = self.place {
            slots::set_view(f, slot, view);
        }
    }

    /// Leaves the object with this holder alone. That can move its items or cells, and nothing else.
    pub fn unshare(self, f: &mut Lowering) {
        f.b.rarely(self.is_shared(f), || {
            let object = self.object(f);
            self.renew(f, call!(f, routines::unshare, self.trail(f), object), 1);
        });
    }
}

pub fn slot_holder<'a>(f: &Lowering<'a>, slot: Slot) -> Holder<'a> {
    Holder {
        place: Place::Slot(slot, 0),
        ty: f.type_of(slot),
        trail: slots::trail(f, slot, 0),
        is_alone: false,
    }
}

/// An edit whose operands have been evaluated.
struct Prepared<'a> {
    edit: Edit<'a>,
    /// For a set or a list that is written out, each of its items.
    operands: Vec<Val>,
    /// A comprehension that is not built, because each item is added or removed as it comes.
    fused: Option<&'a Expr>,
}

impl<'a> Prepared<'a> {
    /// For the only edit of a place, if it adds or removes a comprehension or a map's keys, and those
    /// do not come from the slot.
    fn fused(edit: Edit<'a>, slot: Option<Slot>) -> Option<Self> {
        let Edit::Apply(expr, 0) = edit else { return None };
        let other = match (&expr.kind, &expr.ty) {
            (ExprKind::Op(Op::Union | Op::Difference, args), Type::Set(_))
            | (ExprKind::Op(Op::Concat, args), Type::List(_))
                if let [_, other] = &args[..] =>
            {
                other
            }
            _ => return None,
        };
        let is_apart = slot.is_none_or(|slot| streams::is_apart(other, slot));
        let has_own_items = other.ty.item() == expr.ty.item() && !matches!(other.ty, Type::Map(..));
        let is_unbuilt = other.is_comprehension() || other.as_call("keys").is_some();
        (is_unbuilt && is_apart && has_own_items).then(|| Self {
            edit,
            operands: Vec::new(),
            fused: Some(other),
        })
    }
}

/// The operation's other collection, if that is written out with few enough items to take them one
/// by one. `index` is that of the operand that is edited.
fn few_items(expr: &Expr, index: usize) -> Option<&Expr> {
    let other = match (&expr.ty, &expr.children()[..]) {
        (Type::Set(_), sides @ [_, _]) => sides[1 - index],
        (Type::List(_), [other, _]) if index == 1 => *other,
        (Type::Grid(_), [_, other, _]) | (_, [_, other]) if index == 0 => *other,
        _ => return None,
    };
    let count = match (&other.kind, &other.ty) {
        (ExprKind::Op(Op::List | Op::Set | Op::Map, items), _) => items.len(),
        (ExprKind::Const(Value::List(items)), Type::List(item)) if item.is_flat() => items.len(),
        (ExprKind::Const(Value::Set(items)), Type::Set(item)) if item.is_flat() => items.len(),
        _ => return None,
    };
    (count <= 4).then_some(other)
}

/// `slot` is the one that will be edited. A value that is borrowed from it must not go bad then.
fn prepare<'a>(f: &mut Lowering<'a>, edit: Edit<'a>, slot: Option<Slot>) -> Prepared<'a> {
    let operand = |f: &mut Lowering<'a>, expr: &'a Expr| {
        sequences::lasting(f, expr, &slot.into_iter().collect())
    };
    let operands = match edit {
        Edit::Store { key, value, whole } => {
            enclosed(f, whole, |f| vec![operand(f, key), operand(f, value)])
        }
        Edit::Insert(item) | Edit::Delete(item) => vec![operand(f, item)],
        Edit::Apply(expr, index) => enclosed(f, Some(expr), |f| match &expr.kind {
            ExprKind::Op(op @ (Op::Take | Op::Drop | Op::Slice), args) => {
                vec![Val::of(sequences::slice_ends(f, *op, &args[1..]))]
            }
            ExprKind::Op(_, args) if let Some(other) = few_items(expr, index) => {
                let mut operands =
                    enclosed(f, Some(other), |f| lists::written_items(f, other, operand));
                operands.extend(args[2..].iter().map(|arg| operand(f, arg)));
                operands
            }
            _ => expr
                .children()
                .into_iter()
                .enumerate()
                .filter(|(own, _)| *own != index)
                .map(|(_, arg)| operand(f, arg))
                .collect(),
        }),
    };
    Prepared { edit, operands, fused: None }
}

fn enclosed<'a, T>(
    f: &mut Lowering<'a>,
    expr: Option<&'a Expr>,
    work: impl FnOnce(&mut Lowering<'a>) -> T,
) -> T {
    match expr {
        Some(expr) => traps::within(f, Enclosing::Expr(expr), work),
        None => work(f),
    }
}

fn store(f: &mut Lowering, holder: Holder, key: &Val, value: &Val) {
    match holder.ty {
        Type::Grid(_) => grids::store(f, holder, &key.words, value.word()),
        Type::Map(..) => tables::insert(f, holder, &key.pair(value).words),
        _ => lists::store(f, holder, key.word(), value.clone()),
    }
}

fn insert(f: &mut Lowering, holder: Holder, item: &Val) {
    match holder.ty {
        Type::List(_) => lists::push(f, holder, item.clone()),
        Type::Text => texts::append(f, holder, &Type::Text, item.word()),
        _ => tables::insert(f, holder, &item.words),
    }
}

fn delete(f: &mut Lowering, holder: Holder, item: &Val) {
    let Type::List(_) = holder.ty else { return tables::remove(f, holder, &item.words) };
    let trail = holder.trail(f);
    let list = holder.object(f);
    let mut groups =
        f.program.runs.iter().flat_map(|run| &run.agents).filter_map(|agent| agent.group);
    let list = match holder.place {
        Place::Slot(slot, _) if groups.any(|group| group.members == slot) => {
            call!(f, routines::members::delete_member, trail, list, item.word())
        }
        _ => call!(f, routines::lists::delete, trail, list, f.pass(&item.words)),
    };
    holder.set(f, list);
}

fn apply<'a>(
    f: &mut Lowering<'a>,
    holder: Holder,
    Prepared { edit, operands, fused }: &Prepared<'a>,
) {
    let (expr, index) = match *edit {
        Edit::Store { whole, .. } => {
            return enclosed(f, whole, |f| store(f, holder, &operands[0], &operands[1]));
        }
        Edit::Insert(_) => return insert(f, holder, &operands[0]),
        Edit::Delete(_) => return delete(f, holder, &operands[0]),
        Edit::Apply(expr, index) => (expr, index),
    };
    let ExprKind::Op(op, args) = &expr.kind else { unreachable!("an operation is applied") };
    let one_by_one = few_items(expr, index).is_some();
    enclosed(f, Some(expr), |f| match (op, holder.ty) {
        _ if let Some(items) = fused => {
            let edit = if *op == Op::Difference { delete } else { insert };
            loops::each_once(f, items, &mut |f, item| edit(f, holder, &item));
        }
        (Op::Take | Op::Drop | Op::Slice, Type::Text) => {
            let trail = holder.trail(f);
            let text = holder.object(f);
            let ends = &operands[0].words;
            holder.set(f, call!(f, routines::texts::keep, trail, text, ends[0], ends[1]));
        }
        (Op::Take | Op::Drop | Op::Slice, _) => {
            lists::keep(f, holder, operands[0].words[0], operands[0].words[1])
        }
        (Op::Library(function), _) if **function == MOVED_PART => {
            let trail = holder.trail(f);
            let grid = holder.object(f);
            let words: Vec<Operand> =
                operands.iter().flat_map(|own| own.words.iter().copied()).collect();
            let new = call!(f, routines::grids::move_part, trail, grid, f.pass(&words));
            traps::checked(f, new);
            holder.renew(f, new, 1);
        }
        (Op::Library(function), _) if **function == PICKED => {
            let trail = holder.trail(f);
            let list = holder.object(f);
            holder.set(f, call!(f, routines::lists::pick, trail, list, operands[0].word()));
        }
        (_, Type::Grid(_)) if one_by_one => {
            let (cell, positions) = operands.split_last().expect("`painted` has a cell");
            positions.iter().for_each(|position| store(f, holder, position, cell))
        }
        (_, Type::Grid(_)) => {
            let position = args[1].ty.item().unwrap_or_default();
            let positions = sequences::in_memory(f, &position, operands[0].word());
            loops::each_item(f, &positions, usize::MAX, &mut |f, position| {
                grids::store(f, holder, &position.words, operands[1].word())
            });
        }
        (Op::Difference, _) if one_by_one => {
            operands.iter().for_each(|item| delete(f, holder, item))
        }
        (_, Type::List(_)) if one_by_one && index == 1 => {
            operands.iter().rev().for_each(|item| lists::push_front(f, holder, item.clone()))
        }
        _ if one_by_one => operands.iter().for_each(|item| insert(f, holder, item)),
        (_, Type::Text) => args[1..]
            .iter()
            .zip(operands)
            .for_each(|(arg, part)| texts::append(f, holder, &arg.ty, part.word())),
        _ => operands.iter().for_each(|other| {
            let trail = holder.trail(f);
            let object = holder.object(f);
            let object = match (op, holder.ty) {
                (Op::Concat, _) => {
                    call!(f, routines::lists::extend, trail, object, other.word(), index as Word)
                }
                (Op::Union, _) => call!(f, routines::tables::union, trail, object, other.word()),
                (_, Type::List(_)) => {
                    call!(f, routines::lists::subtract, trail, object, other.word())
                }
                _ => call!(f, routines::tables::subtract, trail, object, other.word()),
            };
            holder.set_limited(f, object);
        }),
    });
}

/// An operation whose result is one of its operands, edited.
pub fn edited<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    let is_added_to_second = editable_operands(expr).contains(&1)
        && few_items(expr, 1).is_some()
        && few_items(expr, 0).is_none()
        && Prepared::fused(Edit::Apply(expr, 0), None).is_none();
    let (object, prepared) = if is_added_to_second || has_ends_first(expr) {
        let index = usize::from(is_added_to_second);
        let prepared = prepare(f, Edit::Apply(expr, index), None);
        (own(f, expr.children()[index]).word(), prepared)
    } else {
        let first = own(f, expr.children()[0]).word();
        let edit = Edit::Apply(expr, 0);
        (first, Prepared::fused(edit, None).unwrap_or_else(|| prepare(f, edit, None)))
    };
    let holder = Holder::temporary(f, &expr.ty, object);
    apply(f, holder, &prepared);
    holder.into_value(f)
}

/// `Op::Replaced`.
pub fn replaced<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Val {
    let whole = own(f, &args[0]).word();
    let [key, value] = [borrow(f, &args[1]), borrow(f, &args[2])];
    let holder = Holder::temporary(f, &args[0].ty, whole);
    store(f, holder, &key, &value);
    holder.into_value(f)
}

pub fn update<'a>(f: &mut Lowering<'a>, slot: Slot, update: &Update<'a>) {
    if let (Some([row, ..]), [edit @ Edit::Store { whole, .. }]) =
        (stored_item(update), &update.edits[..])
        && let Some([data, len]) = rows::view(f, row)
    {
        let operands = prepare(f, *edit, None).operands;
        let index = operands[0].word();
        enclosed(f, *whole, |f| lists::check_index(f, index, len));
        return f.store_words(lists::address(f, &row.ty, data, index), 0, &operands[1].words);
    }
    let cannot_fail = |read: &Expr| {
        read.is_trivial()
            || read.as_op(Op::Lookup).is_some_and(|args| args.iter().all(Expr::is_trivial))
    };
    if let Some(read) = update.read.filter(|read| !cannot_fail(read)) {
        f.scope(|f| {
            let value = evaluate(f, read);
            f.borrowed(&read.ty, value);
        });
    }
    let changed = [slot].into();
    let keys: Vec<Val> = update
        .path
        .iter()
        .filter_map(|step| {
            let Step::Key { key, default } = step else { return None };
            let key = sequences::lasting(f, key, &changed);
            Some(default.map_or(key.clone(), |default| key.pair(&borrow(f, default))))
        })
        .collect();
    let edits: Vec<Prepared> = match update.edits[..] {
        [only] if let Some(fused) = Prepared::fused(only, Some(slot)) => vec![fused],
        _ => update.edits.iter().map(|edit| prepare(f, *edit, Some(slot))).collect(),
    };
    let holder = follow(f, slot, &update.path, keys);
    match &edits[..] {
        // A member has every field, and a listed grid every cell.
        [Prepared { edit: Edit::Store { key, whole: None, .. }, operands, .. }]
            if match update.path[..] {
                [] => matches!((holder.ty, &key.ty), (Type::List(_), Type::Agent(_))),
                [_] => f.type_of(slot).listed_cell().is_some(),
                _ => false,
            } =>
        {
            lists::store_within(f, holder, operands[0].word(), operands[1].clone());
        }
        _ => edits.iter().for_each(|edit| apply(f, holder, edit)),
    }
    match (&update.path[..], &edits[..]) {
        ([], [Prepared { edit: Edit::Store { .. }, operands, .. }]) => {
            occupancy::note_move(f, slot, operands[0].word())
        }
        ([], [Prepared { edit: Edit::Insert(_), .. }]) => occupancy::note_birth(f, slot),
        _ => occupancy::forget(f, slot),
    }
}

/// The holder of the object at the path. Each object on the way is left with one holder.
fn follow<'a>(f: &mut Lowering<'a>, slot: Slot, mut path: &[Step], keys: Vec<Val>) -> Holder<'a> {
    // Goes into the fields that the path starts with, and gives the index of the word that it comes to.
    let enter_fields = |ty: &mut &'a Type, path: &mut &[Step]| {
        let mut word = 0;
        while let [Step::Field(index), rest @ ..] = *path {
            word += field_offset(ty, *index);
            *ty = &ty.fields()[*index];
            *path = rest;
        }
        word
    };
    let mut ty = f.type_of(slot);
    let word = enter_fields(&mut ty, &mut path);
    let mut holder = Holder {
        place: Place::Slot(slot, word),
        ty,
        trail: slots::trail(f, slot, word),
        is_alone: false,
    };
    for key in keys {
        holder.unshare(f);
        ty = ty.parts().pop().expect("a key is a list's or a map's");
        path = &path[1..];
        let word = enter_fields(&mut ty, &mut path);
        let inner = match holder.ty {
            Type::List(_) => lists::descend(f, holder, key.word(), word),
            _ => tables::descend(f, holder, &key.words, word),
        };
        holder = Holder { trail: holder.trail, ..Holder::fresh(f, ty, inner) };
    }
    holder
}
