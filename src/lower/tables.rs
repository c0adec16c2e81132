//! Reading and changing sets and maps. A key that is in a dense table's box needs no call.

use std::mem::offset_of;

use super::edits::Holder;
use super::exprs::{borrow, nothing};
use super::fixed_boxes::FixedBox;
use super::function::{Exit, Held, Lowering, layout_of};
use super::gaps::Gap;
use super::loops::{self, Body};
use super::operations::error_of;
use super::spots::Spot;
use super::value::{COUNT, Val, ranges};
use super::{probing, sequences, trails, traps};
use crate::ir::{Expr, Op, Slot, Type};
use crate::lir::{Operand, Var, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::{Header, Layout, Table};
use crate::runtime::routines;

pub fn len(f: &Lowering, table: Operand) -> Operand {
    f.b.within(f.b.load(table, offset_of!(Table, len)), COUNT)
}

/// Readies a slot's first value, if that is a table that never changes and that runs look into, or a local
/// set that is often asked.
pub fn fix(f: &Lowering, slot: Slot, value: &Val) {
    let storage = &f.analysis.storage;
    let is_fixed = storage.caches.contains_key(&slot)
        || storage.framed.contains(&slot) && !storage.changed.contains(&slot);
    let is_local_set = matches!(f.type_of(slot), Type::Set(_)) && !storage.framed.contains(&slot);
    if !storage.looked_into.contains(&slot) {
        return;
    }
    if is_fixed {
        call!(f, routines::tables::fix, value.word());
    } else if is_local_set && storage.uses.is_often_asked(slot) {
        call!(f, routines::tables::favour_box, value.word());
    }
}

/// A key to look for in a table.
#[derive(Clone, Copy)]
pub struct Lookup<'l> {
    ty: &'l Type,
    table: Operand,
    key: &'l [Operand],
    gap: Option<Gap>,
    fixed: Option<FixedBox>,
}

impl<'l> Lookup<'l> {
    pub fn new(ty: &'l Type, table: Operand, key: &'l [Operand]) -> Self {
        Self { ty, table, key, gap: None, fixed: None }
    }

    /// For the values of these expressions.
    pub fn of(
        f: &mut Lowering,
        (table, object): (&'l Expr, Operand),
        (key, words): (&Expr, &'l [Operand]),
    ) -> Self {
        let fixed = FixedBox::of(f, table);
        let gap = if fixed.is_none() { Gap::of(f, table, key) } else { None };
        Self { gap, fixed, ..Self::new(&table.ty, object, words) }
    }

    fn spot(self, f: &Lowering, absent: Exit) -> Spot {
        if let Some(gap) = self.gap {
            gap.test(f, self.table, self.key[0], absent);
        }
        Spot::of(f, Layout::of(self.ty), self.table, self.key, self.fixed)
    }

    /// The address of the value of a key that is outside the box.
    fn outside(self, f: &mut Lowering, spot: &Spot, absent: Exit) -> Operand {
        if self.fixed.is_some() {
            f.leave(absent);
            return 0.into();
        }
        if self.gap.is_none() {
            return probing::find(
                f,
                Layout::of(self.ty),
                self.table,
                spot.window,
                self.key,
                absent,
            );
        }
        // Few keys are in no gap, and the code for them would take the loop's registers.
        f.leave_if(probing::is_all_in_box(f, spot.window), absent);
        f.b.mark_rare();
        probing::by_call(f, self.table, self.key, absent)
    }
}

pub fn contains(f: &mut Lowering, lookup: Lookup) -> Operand {
    let b = f.b;
    let is_there = f.b.join();
    b.set(is_there, 0);
    f.block(|f, absent| {
        let spot = lookup.spot(f, absent);
        spot.branch(f, |f, is_in_box| {
            if is_in_box {
                return b.set(is_there, spot.has_key(f));
            }
            lookup.outside(f, &spot, absent);
            b.set(is_there, 1);
        });
    });
    b.get(is_there)
}

/// `Op::Index` or `Op::Lookup` of a map.
pub fn value<'a>(f: &mut Lowering<'a>, args: &'a [Expr], ty: &Type) -> Val {
    let [map, key] = [borrow(f, &args[0]), borrow(f, &args[1])];
    let default = args.get(2).map(|default| borrow(f, default));
    let lookup = Lookup::of(f, (&args[0], map.word()), (&args[1], &key.words));
    if let Some(default) = default.as_ref().filter(|_| ty.is_flat() && f.predicate.get().is_some())
    {
        return value_or(f, lookup, default);
    }
    find(f, lookup, |f, found| {
        found.or(default.clone()).unwrap_or_else(|| {
            f.b.mark_rare();
            let operands = [(&args[0].ty, &map.words[..]), (&args[1].ty, &key.words[..])];
            traps::fail(f, &operands, error_of(Op::Index));
            nothing(ty)
        })
    })
}

/// A flat value or the default, with no branch on whether a key in the box is there.
fn value_or(f: &mut Lowering, lookup: Lookup, default: &Val) -> Val {
    let b = f.b;
    let layout = Layout::of(lookup.ty);
    let ranges = ranges(lookup.ty.parts()[1]);
    let results: Vec<Var> = ranges.iter().map(|_| b.join()).collect();
    results.iter().zip(&default.words).for_each(|(var, word)| b.set(*var, *word));
    f.block(|f, absent| {
        let spot = lookup.spot(f, absent);
        spot.branch(f, |f, is_in_box| {
            let (is_there, address) = match is_in_box {
                true => (spot.has_key(f), spot.value(f, layout)),
                false => (1.into(), lookup.outside(f, &spot, absent)),
            };
            let found = f.load_words(address, 0, &ranges).words;
            for ((var, word), other) in results.iter().zip(found).zip(&default.words) {
                b.set(*var, b.select(is_there, word, *other));
            }
        });
    });
    Val::of(results.iter().map(|var| b.get(*var)))
}

/// The words that `arm` gives. It is lowered once with the key's value, borrowed, and once without.
pub fn find<'a>(
    f: &mut Lowering<'a>,
    lookup: Lookup,
    mut arm: impl FnMut(&mut Lowering<'a>, Option<Val>) -> Val,
) -> Val {
    let ty = lookup.ty;
    let b = f.b;
    let layout = Layout::of(ty);
    let ranges = ranges(ty.parts()[1]);
    let address = b.join();
    let results: Vec<Var> = ranges.iter().map(|_| b.join()).collect();
    let mut give = |f: &mut Lowering<'a>, found| {
        let words = f.scope(|f| arm(f, found)).words;
        results.iter().zip(words).for_each(|(var, word)| b.set(*var, word));
    };
    f.block(|f, done| {
        f.block(|f, absent| {
            let spot = lookup.spot(f, absent);
            spot.branch(f, |f, is_in_box| {
                if is_in_box {
                    f.leave_if(b.not(spot.has_key(f)), absent);
                    return b.set(address, spot.value(f, layout));
                }
                let found = lookup.outside(f, &spot, absent);
                b.set(address, found);
            });
            let value = f.load_words(b.get(address), 0, &ranges);
            give(f, Some(value));
            f.leave(done);
        });
        give(f, None);
    });
    Val::of(results.iter().map(|var| b.get(*var)))
}

/// The first words of the least or the greatest entry, borrowed. There must be one.
pub fn extreme(f: &Lowering, table: Operand, is_greatest: bool, ty: &Type) -> Val {
    call!(f, routines::tables::extreme, table, Word::from(is_greatest));
    f.result(ty)
}

/// The entry is borrowed.
pub fn insert(f: &mut Lowering, holder: Holder, entry: &[Operand]) {
    let layout = Layout::of(holder.ty);
    let table = holder.object(f);
    let (key, value) = entry.split_at(layout.key_width);
    let is_recorded = holder.records_inline(f);
    let spot =
        if is_recorded { Spot::for_edit(f, holder, key) } else { Spot::for_entry(f, holder, key) };
    spot.branch(f, |f, is_plain| {
        if !is_plain {
            return holder
                .set(f, call!(f, routines::tables::insert, holder.trail(f), table, f.pass(entry)));
        }
        if is_recorded {
            return f.b.when(f.b.not(spot.has_key(f)), || {
                spot.add_key(f, table);
                trails::record(f, holder, [key[0], key[key.len() - 1]]);
            });
        }
        f.store_words(spot.value(f, layout), 0, value);
        spot.add_key(f, table);
    });
}

pub fn remove(f: &mut Lowering, holder: Holder, key: &[Operand]) {
    let table = holder.object(f);
    let spot = Spot::for_entry(f, holder, key);
    spot.branch(f, |f, is_plain| {
        if !is_plain {
            return holder
                .set(f, call!(f, routines::tables::remove, holder.trail(f), table, f.pass(key)));
        }
        spot.remove_key(f, table);
    });
}

/// The object in one word of a key's value, with one holder. The map has one. If it can lack the key,
/// the words are a whole entry.
pub fn descend(f: &mut Lowering, holder: Holder, words: &[Operand], word: usize) -> Operand {
    let b = f.b;
    let layout = Layout::of(holder.ty);
    let inner = f.b.join();
    f.block(|f, done| {
        let spot = Spot::for_edit(f, holder, &words[..layout.key_width]);
        spot.branch(f, |f, is_plain| {
            b.when(if is_plain { spot.has_key(f) } else { 0.into() }, || {
                b.set(inner, b.load(spot.value(f, layout), WORD * word));
                f.leave_if(b.eq(b.load(b.get(inner), offset_of!(Header, holders)), 1), done);
            });
        });
        let trail = holder.trail(f);
        let table = holder.object(f);
        b.set(
            inner,
            call!(f, routines::tables::descend, trail, table, f.pass(words), word as Word),
        );
    });
    b.get(inner)
}

/// A bit for each number below 128 that a set which is being made has been given. Such a set often has
/// few items, each of which comes many times.
#[derive(Clone, Copy)]
pub struct SmallItems([Var; 2]);

impl SmallItems {
    pub fn new(f: &Lowering) -> Self {
        Self([f.b.var(0), f.b.var(0)])
    }

    /// Whether the item is small, and has been added before.
    pub fn add(self, f: &Lowering, item: Operand) -> Operand {
        let b = f.b;
        let mut known = 0.into();
        for (half, var) in (0..).zip(self.0) {
            let bit = b.shl(b.eq(b.shr(item, 6), half), item);
            known = b.or(known, b.and(b.get(var), bit));
            b.set(var, b.or(b.get(var), bit));
        }
        b.ne(known, 0)
    }
}

/// Adds one to a key's count, in a map that has just been made.
pub fn tally(f: &mut Lowering, holder: Holder, key: &[Operand]) {
    let b = f.b;
    let layout = Layout::of(holder.ty);
    let table = holder.object(f);
    let spot = Spot::of(f, layout, table, key, None);
    spot.branch(f, |f, is_in_box| {
        if !is_in_box {
            return f.block(|f, done| {
                f.block(|f, absent| {
                    let address = probing::find(f, layout, table, spot.window, key, absent);
                    b.store(address, 0, b.add(b.load(address, 0), 1));
                    f.leave(done);
                });
                call!(f, routines::tables::add, table, f.pass(&[key, &[1.into()]].concat()));
            });
        }
        let address = spot.value(f, layout);
        // An absent key's value is whatever an earlier table has left.
        let so_far = b.and(b.load(address, 0), b.sub(0, spot.has_key(f)));
        b.store(address, 0, b.add(so_far, 1));
        spot.add_key(f, table);
    });
}

/// `Op::Set` or `Op::Map`.
pub fn of_entries<'a>(f: &mut Lowering<'a>, ty: &Type, entries: &'a [Expr]) -> Val {
    let table = call!(f, routines::tables::new, layout_of(ty));
    for entry in entries {
        f.scope(|f| {
            let entry = borrow(f, entry);
            call!(f, routines::tables::insert, 0, table, f.pass(&entry.words));
        });
    }
    Val::owned(table)
}

/// For the `keys` or the `values` of a map: the map, and which words of each entry those are.
pub fn part_of_entries(expr: &Expr) -> Option<(&Expr, std::ops::Range<usize>)> {
    let keys = expr.as_call("keys");
    let map = &keys.or(expr.as_call("values"))?[0];
    let Type::Map(key, value) = &map.ty else { return None };
    Some((
        map,
        if keys.is_some() { 0..key.width() } else { key.width()..key.width() + value.width() },
    ))
}

/// Goes through the entries in order, a chunk at a time.
pub fn each<'a>(f: &mut Lowering<'a>, source: &'a Expr, body: Body<'_, 'a>) {
    let b = f.b;
    let table = borrow(f, source).word();
    let order = b.load(table, offset_of!(Table, order));
    // With the list of all the entries, the loop need not hold the table.
    let objects = f.choose(b.not(order), true, 2, |f, is_unlisted| {
        f.retain(&source.ty, &[if is_unlisted { table } else { order }]);
        match is_unlisted {
            true => Val::of([table, call!(f, routines::tables::first_chunk, table)]).words,
            false => Val::of([0.into(), order]).words,
        }
    });
    let held = objects[0];
    let chunk = objects[1];
    f.held.extend([Held::Optional(held), Held::Shared(chunk)]);
    let left = b.var(len(f, table));
    f.block(|f, end| {
        b.repeat(|again| {
            let entries = sequences::in_memory(f, &source.ty.item().unwrap_or_default(), chunk);
            loops::each_item(f, &entries, usize::MAX, body);
            b.set(left, b.sub(b.get(left), entries.len(b)));
            f.leave_if(b.not(b.get(left)), end);
            b.mark_rare();
            call!(f, routines::tables::next_chunk, held, chunk);
            b.jump(again);
        });
    });
}
