//! Reading, building and changing lists. The usual cases need no call.

use std::mem::offset_of;

use super::edits::Holder;
use super::exprs::{borrow, word};
use super::folds::Sink;
use super::function::Lowering;
use super::value::{Val, flat_constant, ranges};
use super::{loops, rectangles, sequences, short_lists, slots, trails, traps};
use crate::ir::{Expr, Op, Type};
use crate::library::out_of_range;
use crate::limits;
use crate::lir::{Operand, Var, WORD_BYTES, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::{Header, List};
use crate::runtime::routines;

fn item_type(list: &Type) -> &Type {
    list.parts()[0]
}

pub fn address(f: &Lowering, list: &Type, data: Operand, index: Operand) -> Operand {
    f.b.add(data, f.b.mul(index, WORD_BYTES * item_type(list).width() as Word))
}

pub fn check_index(f: &mut Lowering, index: Operand, len: Operand) {
    let operands = [(&Type::Int, &[index][..]), (&Type::Int, &[len][..])];
    traps::fail_if(f, f.b.le_unsigned(len, index), &operands, |values| {
        out_of_range(values[0].as_int(), values[1].as_int() as usize)
    });
}

/// Whether these are a listed grid's list of cells, and the index that its own grid gives.
fn is_listed_cell(args: &[Expr]) -> bool {
    let cells = args[0].as_op(Op::Field(1)).filter(|whole| whole[0].ty.listed_cell().is_some());
    let indexes = args[1].as_op(Op::Index).and_then(|cell| cell[0].as_op(Op::Field(0)));
    cells.is_some_and(|whole| whole[0].as_load().is_some() && indexes == Some(whole))
}

/// `Op::Index` or `Op::Lookup` of a list or text.
pub fn item<'a>(f: &mut Lowering<'a>, args: &'a [Expr], ty: &Type) -> Val {
    let sequence = sequences::of(f, &args[0], &Default::default());
    let index = word(f, &args[1]);
    let len = sequence.len(f.b);
    let Some(default) = args.get(2).map(|default| borrow(f, default)) else {
        // A member has every field, and a listed grid every cell.
        if !matches!(args[1].ty, Type::Agent(_)) && !is_listed_cell(args) {
            check_index(f, index, len);
        }
        return sequence.item(f, index);
    };
    Val::of(f.choose(f.b.lt_unsigned(index, len), false, ty.width(), |f, is_there| {
        if is_there { sequence.item(f, index).words } else { default.words.clone() }
    }))
}

pub fn of_items(f: &mut Lowering, ty: &Type, items: Vec<Val>) -> Val {
    let list = short_lists::new(f, ty, (items.len() as Word).into());
    f.b.store(list, offset_of!(List, len), items.len() as Word);
    let data = f.b.load(list, offset_of!(List, data));
    for (index, item) in items.into_iter().enumerate() {
        f.store_words(data, WORD * index * item.words.len(), &f.owned(item_type(ty), item).words);
    }
    Val::owned(list)
}

/// The items of a collection that is written out, or that is a constant with flat items.
pub fn written_items<'a>(
    f: &mut Lowering<'a>,
    collection: &'a Expr,
    evaluate: impl Fn(&mut Lowering<'a>, &'a Expr) -> Val,
) -> Vec<Val> {
    match collection.as_constant() {
        Some(items) => items.items().unwrap_or_default().iter().map(flat_constant).collect(),
        None => collection.children().into_iter().map(|item| evaluate(f, item)).collect(),
    }
}

/// How many items a list has room for, if nothing is known of its length. It is a short list, unless that
/// would soon have to grow.
pub fn first_room(list: &Type) -> Operand {
    let inline = List::INLINE_WORDS / item_type(list).width();
    (if inline >= 3 { inline as Word } else { 4 }).into()
}

/// A new list that items are being added to.
pub struct Growing<'t> {
    ty: &'t Type,
    list: Operand,
    len: Var,
    /// The address of its items, if it was made with room for all of them.
    data: Option<Operand>,
}

impl<'t> Growing<'t> {
    pub fn new(f: &Lowering, ty: &'t Type, room: Operand) -> Self {
        let list = short_lists::new(f, ty, room);
        let len = f.b.var_in(super::value::COUNT);
        f.b.set(len, 0);
        Self { ty, list, len, data: None }
    }

    /// A list to which at most this many items will be added.
    pub fn bounded(f: &Lowering, ty: &'t Type, most: Operand) -> Self {
        let list = Self::new(f, ty, most);
        Self { data: Some(f.b.load(list.list, offset_of!(List, data))), ..list }
    }

    /// Adds the item if `is_kept` is 1, without a branch. One that may not be kept must be flat.
    pub fn add(&self, f: &mut Lowering, item: Val, is_kept: Operand) {
        let b = f.b;
        let list = self.list;
        let item = f.owned(item_type(self.ty), item);
        let index = b.get(self.len);
        let data = self.data.unwrap_or_else(|| {
            b.rarely(b.le(b.load(list, offset_of!(List, room)), index), || {
                b.store(list, offset_of!(List, len), index);
                let done = call!(f, routines::lists::reserve, list);
                traps::limited(f, done);
            });
            b.load(list, offset_of!(List, data))
        });
        f.store_words(address(f, self.ty, data, index), 0, &item.words);
        b.set(self.len, b.add(index, is_kept));
    }

    pub fn len(&self, f: &Lowering) -> Operand {
        f.b.get(self.len)
    }

    /// The list, with the items so far.
    pub fn finish(&self, f: &Lowering) -> Val {
        f.b.store(self.list, offset_of!(List, len), f.b.get(self.len));
        Val::owned(self.list)
    }
}

/// The list of the items that `produce` gives to its sink.
pub fn build<'a>(
    f: &mut Lowering<'a>,
    ty: &Type,
    produce: impl FnOnce(&mut Lowering<'a>, Sink<'_, 'a>),
) -> Val {
    let list = Growing::new(f, ty, first_room(ty));
    produce(f, &mut |f, item| list.add(f, item, 1.into()));
    list.finish(f)
}

/// The list of an expression that `sequences::is_generated`.
pub fn collect<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    if expr.as_op(Op::Rectangle).is_some() {
        return rectangle(f, expr);
    }
    build(f, &expr.ty, |f, sink| match expr.as_op(Op::Range) {
        // As a sequence, a range that is too long is refused at once.
        Some(_) => f.scope(|f| {
            let range = sequences::of(f, expr, &Default::default());
            loops::each_item(f, &range, usize::MAX, sink);
        }),
        None => loops::each(f, expr, &Default::default(), usize::MAX, sink),
    })
}

/// The corners give the length, so the list never grows.
pub fn rectangle<'a>(f: &mut Lowering<'a>, expr: &'a Expr) -> Val {
    let b = f.b;
    let ty = &expr.ty;
    let corners = rectangles::admitted_corners(f, expr);
    let area = rectangles::area(b, &corners);
    let list = Growing::bounded(f, ty, area);
    rectangles::each_position(f, &corners, &mut |f, position| list.add(f, position, 1.into()));
    list.finish(f)
}

pub fn push(f: &mut Lowering, holder: Holder, item: Val) {
    let b = f.b;
    let item = f.owned(item_type(holder.ty), item);
    let list = holder.value(f);
    if holder.is_recorded() && !holder.records_inline(f) {
        let new =
            call!(f, routines::lists::push, holder.trail(f), list.word(), f.pass(&item.words), 0);
        return holder.set_limited(f, new);
    }
    holder.unshare(f);
    let list = holder.value(f);
    let len = slots::view(f, holder.ty, &list)[1];
    b.rarely(b.le(b.load(list.word(), offset_of!(List, room)), len), || {
        let done = call!(f, routines::lists::reserve, list.word());
        traps::limited(f, done);
        holder.renew(f, list.word(), 1);
    });
    let list = holder.value(f);
    let data = slots::view(f, holder.ty, &list)[0];
    f.store_words(address(f, holder.ty, data, len), 0, &item.words);
    b.store(list.word(), offset_of!(List, len), b.add(len, 1));
    holder.set_view(f, &[data, b.add(len, 1)]);
    if holder.is_recorded() {
        trails::record(f, holder, [len, trails::ONE_ADDED.into()]);
    }
}

pub fn push_front(f: &mut Lowering, holder: Holder, item: Val) {
    let b = f.b;
    let item = f.owned(item_type(holder.ty), item);
    let list = holder.value(f);
    let view = slots::view(f, holder.ty, &list);
    let object = list.word();
    let data = address(f, holder.ty, view[0], (-1).into());
    let room = b.load(object, offset_of!(List, room));
    let is_full = b.or(
        b.lt(data, b.load(object, offset_of!(List, block))),
        b.le(limits::COLLECTION_ITEMS as Word, room),
    );
    let needs_routine =
        if holder.is_recorded() { 1.into() } else { b.or(is_full, holder.is_shared(f)) };
    b.branch_with(needs_routine, true, |holds| {
        if holds {
            let new =
                call!(f, routines::lists::push, holder.trail(f), object, f.pass(&item.words), 1);
            return holder.set_limited(f, new);
        }
        let len = b.add(view[1], 1);
        f.store_words(data, 0, &item.words);
        b.store(object, offset_of!(List, data), data);
        b.store(object, offset_of!(List, len), len);
        b.store(object, offset_of!(List, room), b.add(room, 1));
        holder.set_view(f, &[data, len]);
    });
}

pub fn store(f: &mut Lowering, holder: Holder, index: Operand, item: Val) {
    let list = holder.value(f);
    check_index(f, index, slots::view(f, holder.ty, &list)[1]);
    store_within(f, holder, index, item);
}

/// The same, for an index that the list is known to have.
pub fn store_within(f: &mut Lowering, holder: Holder, index: Operand, item: Val) {
    let ty = item_type(holder.ty);
    let list = holder.value(f);
    let item = f.owned(ty, item);
    if holder.is_recorded() {
        let new = call!(
            f,
            routines::lists::store,
            holder.trail(f),
            list.word(),
            index,
            f.pass(&item.words)
        );
        return holder.renew(f, new, 1);
    }
    holder.unshare(f);
    let list = holder.value(f);
    let place = address(f, holder.ty, slots::view(f, holder.ty, &list)[0], index);
    if !ty.is_flat() {
        f.release(ty, &f.load_words(place, 0, &ranges(ty)).words);
    }
    f.store_words(place, 0, &item.words);
}

/// The object in one word of an item, with one holder. The list has one, and has the index.
pub fn descend(f: &mut Lowering, holder: Holder, index: Operand, word: usize) -> Operand {
    let b = f.b;
    let list = holder.value(f);
    let inner =
        b.load(address(f, holder.ty, slots::view(f, holder.ty, &list)[0], index), WORD * word);
    f.choose(b.ne(b.load(inner, offset_of!(Header, holders)), 1), true, 1, |f, is_shared| {
        Val::one(if is_shared {
            call!(f, routines::lists::descend, holder.trail(f), list.word(), index, word as Word)
        } else {
            inner
        })
        .words
    })[0]
}

/// Keeps the items from `first` to `last`, as far as there are any.
pub fn keep(f: &mut Lowering, holder: Holder, first: Operand, last: Operand) {
    let b = f.b;
    let list = holder.value(f);
    let needs_routine = if holder.is_recorded() || !item_type(holder.ty).is_flat() {
        1.into()
    } else {
        holder.is_shared(f)
    };
    b.branch_with(needs_routine, true, |holds| {
        if holds {
            return holder.set(
                f,
                call!(f, routines::lists::keep, holder.trail(f), list.word(), first, last),
            );
        }
        let view = slots::view(f, holder.ty, &list);
        let end = b.add(b.max(b.min(last, b.sub(view[1], 1)), -1), 1);
        let start = b.min(b.max(first, 0), end);
        let data = address(f, holder.ty, view[0], start);
        let len = b.sub(end, start);
        let room = b.sub(b.load(list.word(), offset_of!(List, room)), start);
        for (offset, word) in [
            (offset_of!(List, data), data),
            (offset_of!(List, len), len),
            (offset_of!(List, room), room),
        ] {
            b.store(list.word(), offset, word);
        }
        holder.set_view(f, &[data, b.within(len, super::value::COUNT)]);
    });
}
