//! A set in a search's state that is kept as one word. See `runtime::search::universe`.

use std::mem::offset_of;

use super::comparisons::same_words;
use super::exprs::borrow;
use super::function::Lowering;
use super::loops::{self, Body};
use super::slots;
use super::traps::{self, Enclosing};
use super::value::{Val, ranges};
use crate::analysis::masks::item_edits;
use crate::analysis::places::{Edit, Update};
use crate::ir::{Expr, Slot};
use crate::lir::{Builder, Operand, Range, Unary, WORD_BYTES, Width, Word};
use crate::runtime::search::universe::{self, HASH_BITS, Member, Universe};

/// The slot, if the expression is a set that is kept as a mask.
pub fn slot_of(f: &Lowering, set: &Expr) -> Option<Slot> {
    set.as_load().filter(|slot| f.slots.universe(*slot).is_some())
}

/// The address of the slot's universe, and its mask.
fn parts(f: &mut Lowering, slot: Slot) -> (Operand, Operand) {
    (f.slots.universe(slot).expect("the set is a mask"), slots::words(f, slot)[0])
}

/// The mask of the set with this number.
pub fn load(b: &Builder, universe: Operand, number: Operand) -> Operand {
    let address = b.add(b.load(universe, offset_of!(Universe, masks)), b.mul(number, WORD_BYTES));
    b.load(address, 0)
}

/// The address of the member, less the offset of the first one.
fn member(b: &Builder, universe: Operand, index: Operand) -> Operand {
    b.add(universe, b.mul(index, size_of::<Member>() as Word))
}

const ITEM: usize = offset_of!(Universe, members) + offset_of!(Member, item);

/// Zero for an item that no state has had.
fn bit_of(f: &Lowering, universe: Operand, item: &[Operand]) -> Operand {
    let b = f.b;
    let factor = b.load(universe, offset_of!(Universe, factor));
    let hash = item.iter().fold(0.into(), |hash: Operand, word| b.mul(b.add(hash, *word), factor));
    let place = b.add(universe, b.shr_unsigned(hash, Word::from(u64::BITS - HASH_BITS)));
    let member = member(b, universe, b.load_as(Width::Byte, place, offset_of!(Universe, places)));
    let own = f.load_words(member, ITEM, &vec![Range::ANY; item.len()]).words;
    let bit = b.load(member, offset_of!(Universe, members) + offset_of!(Member, bit));
    b.select(same_words(b, &own, item), bit, 0)
}

pub fn contains<'a>(f: &mut Lowering<'a>, slot: Slot, item: &'a Expr) -> Operand {
    let item = borrow(f, item).words;
    let (universe, mask) = parts(f, slot);
    f.b.ne(f.b.and(mask, bit_of(f, universe, &item)), 0)
}

pub fn len(f: &mut Lowering, slot: Slot) -> Operand {
    f.b.unary(Unary::CountOnes, parts(f, slot).1)
}

/// Whether the set has just the items of another.
pub fn equals<'a>(f: &mut Lowering<'a>, slot: Slot, other: &'a Expr) -> Operand {
    let b = f.b;
    let (universe, mask) = parts(f, slot);
    let is_equal = b.var(0);
    f.block(|f, differs| {
        f.scope(|f| {
            let count = super::lengths::length(f, other);
            f.leave_if(b.ne(count, b.unary(Unary::CountOnes, mask)), differs);
            loops::each(f, other, &Default::default(), 1, &mut |f, item| {
                f.leave_if(b.not(b.and(mask, bit_of(f, universe, &item.words))), differs);
            });
        });
        b.set(is_equal, 1);
    });
    b.get(is_equal)
}

/// The set as an object, for any other use.
pub fn object(f: &mut Lowering, slot: Slot) -> Val {
    let (universe, mask) = parts(f, slot);
    Val::owned(call!(f, universe::set_of, universe, mask))
}

/// Goes through the items in the order of their bits.
pub fn each<'a>(f: &mut Lowering<'a>, slot: Slot, body: Body<'_, 'a>) {
    let b = f.b;
    let (universe, mask) = parts(f, slot);
    let left = b.var(mask);
    let ranges = ranges(&f.type_of(slot).item().unwrap_or_default());
    f.block(|f, end| {
        b.repeat(|again| {
            let start = b.position();
            let bits = b.get(left);
            f.leave_if(b.not(bits), end);
            b.set(left, b.and(bits, b.sub(bits, 1)));
            let index = b.unary(Unary::TrailingZeros, bits);
            let item = f.load_words(member(b, universe, index), ITEM, &ranges);
            f.scope(|f| body(f, item));
            if b.may_take_long(start) {
                traps::poll(f);
            }
            b.jump(again);
        });
    });
}

pub fn update<'a>(f: &mut Lowering<'a>, slot: Slot, update: &Update<'a>) {
    let b = f.b;
    let edits = item_edits(update).expect("the set is only changed item by item");
    let mut items: Vec<(bool, Val)> = Vec::new();
    for (edit, (adds, own)) in update.edits.iter().zip(edits) {
        let mut evaluate = |f: &mut Lowering<'a>| {
            items.extend(own.iter().map(|item| (adds, borrow(f, item))));
        };
        match edit {
            Edit::Apply(whole, _) => traps::within(f, Enclosing::Expr(whole), evaluate),
            _ => evaluate(f),
        }
    }
    for (adds, item) in items {
        let (universe, mask) = parts(f, slot);
        let known = bit_of(f, universe, &item.words);
        let is_new = if adds { b.not(known) } else { 0.into() };
        let bit = f.choose(is_new, true, 1, |f, is_new| {
            if !is_new {
                return Val::one(known).words;
            }
            let bit = call!(f, universe::admit, universe, f.pass(&item.words));
            b.rarely(b.not(bit), || super::packing::start_again(f, slot));
            Val::one(bit).words
        })[0];
        let new = if adds { b.or(mask, bit) } else { b.and(mask, b.xor(bit, -1)) };
        slots::set_word(f, slot, 0, new);
    }
}
