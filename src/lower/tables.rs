//! Reading and changing sets and maps. A key that is in a dense table's box needs no call.

use std::mem::offset_of;

use super::edits::Holder;
use super::exprs::{borrow, nothing, own};
use super::function::{Exit, Held, Lowering, layout_of};
use super::gaps::Gap;
use super::loops::{self, Body};
use super::operations::error_of;
use super::value::{COUNT, Val, Words, ranges};
use super::{probing, sequences, traps};
use crate::ir::{Expr, Op, Slot, Type};
use crate::lir::{Operand, Var, WORD_BYTES, Word};
use crate::runtime::frame::WORD;
use crate::runtime::objects::table::{Dense, Window};
use crate::runtime::objects::{Layout, Table};
use crate::runtime::routines;

pub fn len(f: &Lowering, table: Operand) -> Operand {
    f.b.within(f.b.load(table, offset_of!(Table, len)), COUNT)
}

/// Readies a slot's first value, if that is a table that never changes and that runs look into.
pub fn fix(f: &Lowering, slot: Slot, value: &Val) {
    let storage = &f.analysis.storage;
    let is_fixed = storage.caches.contains_key(&slot)
        || storage.framed.contains(&slot) && !storage.changed.contains(&slot);
    if is_fixed && storage.looked_into.contains(&slot) {
        call!(f, routines::tables::fix, value.word());
    }
}

/// Where a key would be in a dense table.
struct Spot {
    window: Operand,
    /// They all hold if the table is dense and the key is in its box.
    tests: Words,
    index: Operand,
}

impl Spot {
    fn of(f: &Lowering, layout: &Layout, table: Operand, key: &[Operand]) -> Self {
        let b = f.b;
        let mut spot = Self {
            window: b.load(table, offset_of!(Table, window)),
            tests: Words::from_elem(0.into(), 1),
            index: 0.into(),
        };
        if Dense::most_cells(layout, 0) > 0 {
            spot.tests.clear();
            for (axis, word) in key.iter().enumerate() {
                let offset = b.sub(
                    *word,
                    b.load(spot.window, offset_of!(Window, bounds.origin) + WORD * axis),
                );
                let extent = b.load(spot.window, offset_of!(Window, bounds.extent) + WORD * axis);
                spot.tests.push(b.lt_unsigned(offset, extent));
                spot.index = b.add(b.mul(spot.index, extent), offset);
            }
        }
        spot
    }

    /// The address of the word with the key's bit, that word, and the bit as 0 or 1.
    fn bit(&self, f: &Lowering) -> [Operand; 3] {
        let b = f.b;
        let address = b.add(
            b.load(self.window, offset_of!(Window, bits)),
            b.shl(b.shr_unsigned(self.index, 6), 3),
        );
        let bits = b.load(address, 0);
        [address, bits, b.and(b.shr_unsigned(bits, self.index), 1)]
    }

    /// Also asks that the code itself can edit the holder's table.
    fn for_edit(f: &mut Lowering, holder: Holder, key: &[Operand]) -> Self {
        let (b, layout, table) = (f.b, Layout::of(holder.ty), holder.object(f));
        let mut spot = Self::of(f, layout, table, key);
        if holder.is_recorded() || !layout.is_flat {
            spot.tests = Words::from_elem(0.into(), 1);
        }
        let order = b.load(table, offset_of!(Table, order));
        spot.tests.extend([b.not(holder.is_shared(f)), b.not(order)]);
        spot
    }

    /// Lowers `arm` for the case that the tests hold, and for the other. Each test is a jump of its own,
    /// which costs less than joining them.
    fn branch<'a>(&self, f: &mut Lowering<'a>, mut arm: impl FnMut(&mut Lowering<'a>, bool)) {
        f.block(|f, end| {
            f.block(|f, otherwise| {
                self.tests.iter().for_each(|test| f.leave_if(f.b.not(*test), otherwise));
                if f.b.is_reachable() {
                    arm(f, true);
                    f.leave(end);
                }
            });
            if f.b.is_reachable() {
                arm(f, false);
            }
        });
    }

    fn add_key(&self, f: &Lowering, table: Operand) {
        let b = f.b;
        let [address, bits, was_there] = self.bit(f);
        b.store(address, 0, b.or(bits, b.shl(1, self.index)));
        b.store(table, offset_of!(Table, len), b.add(len(f, table), b.xor(was_there, 1)));
        b.store(self.window, offset_of!(Window, has_ends), 0);
    }

    fn value(&self, f: &Lowering, layout: &Layout) -> Operand {
        let b = f.b;
        b.add(
            b.load(self.window, offset_of!(Window, values)),
            b.mul(self.index, WORD_BYTES * layout.value().len() as Word),
        )
    }
}

/// A key to look for in a table.
#[derive(Clone, Copy)]
pub struct Lookup<'l> {
    ty: &'l Type,
    table: Operand,
    key: &'l [Operand],
    gap: Option<Gap>,
}

impl<'l> Lookup<'l> {
    pub fn new(ty: &'l Type, table: Operand, key: &'l [Operand]) -> Self {
        Self { ty, table, key, gap: None }
    }

    /// For the values of these expressions.
    pub fn of(
        f: &mut Lowering,
        (table, object): (&'l Expr, Operand),
        (key, words): (&Expr, &'l [Operand]),
    ) -> Self {
        Self { gap: Gap::of(f, table, key), ..Self::new(&table.ty, object, words) }
    }

    fn spot(self, f: &Lowering, absent: Exit) -> Spot {
        self.gap.inspect(|gap| gap.test(f, self.table, self.key[0], absent));
        Spot::of(f, Layout::of(self.ty), self.table, self.key)
    }
}

pub fn contains(f: &mut Lowering, lookup: Lookup) -> Operand {
    let (b, Lookup { ty, table, key, .. }, is_there) = (f.b, lookup, f.b.join());
    b.set(is_there, 0);
    f.block(|f, absent| {
        let spot = lookup.spot(f, absent);
        spot.branch(f, |f, is_in_box| {
            if is_in_box {
                return b.set(is_there, spot.bit(f)[2]);
            }
            probing::find(f, Layout::of(ty), table, spot.window, key, absent);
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
    find(f, lookup, |f, found| {
        found.or(default.clone()).unwrap_or_else(|| {
            f.b.mark_rare();
            let operands = [(&args[0].ty, &map.words[..]), (&args[1].ty, &key.words[..])];
            traps::fail(f, &operands, error_of(Op::Index));
            nothing(ty)
        })
    })
}

/// The words that `arm` gives. It is lowered once with the key's value, borrowed, and once without.
pub fn find<'a>(
    f: &mut Lowering<'a>,
    lookup: Lookup,
    mut arm: impl FnMut(&mut Lowering<'a>, Option<Val>) -> Val,
) -> Val {
    let Lookup { ty, table: map, key, .. } = lookup;
    let (b, layout, ranges) = (f.b, Layout::of(ty), ranges(ty.parts()[1]));
    let (address, results): (_, Vec<_>) = (b.join(), ranges.iter().map(|_| b.join()).collect());
    let mut give = |f: &mut Lowering<'a>, found| {
        let words = f.scope(|f| arm(f, found)).words;
        results.iter().zip(words).for_each(|(var, word)| b.set(*var, word));
    };
    f.block(|f, done| {
        f.block(|f, absent| {
            let spot = lookup.spot(f, absent);
            spot.branch(f, |f, is_in_box| {
                if is_in_box {
                    f.leave_if(b.not(spot.bit(f)[2]), absent);
                    return b.set(address, spot.value(f, layout));
                }
                let found = probing::find(f, layout, map, spot.window, key, absent);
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
    let spot = Spot::for_edit(f, holder, key);
    spot.branch(f, |f, is_plain| {
        if !is_plain {
            return holder
                .set(f, call!(f, routines::tables::insert, holder.trail(f), table, f.pass(entry)));
        }
        f.store_words(spot.value(f, layout), 0, value);
        spot.add_key(f, table);
    });
}

pub fn remove(f: &mut Lowering, holder: Holder, key: &[Operand]) {
    let (b, table) = (f.b, holder.object(f));
    let spot = Spot::for_edit(f, holder, key);
    spot.branch(f, |f, is_plain| {
        if !is_plain {
            return holder
                .set(f, call!(f, routines::tables::remove, holder.trail(f), table, f.pass(key)));
        }
        let [address, bits, was_there] = spot.bit(f);
        b.store(address, 0, b.xor(bits, b.shl(was_there, spot.index)));
        b.store(table, offset_of!(Table, len), b.sub(len(f, table), was_there));
    });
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
    let (b, layout, table) = (f.b, Layout::of(holder.ty), holder.object(f));
    let spot = Spot::of(f, layout, table, key);
    spot.branch(f, |f, is_in_box| {
        if !is_in_box {
            call!(f, routines::tables::tally, table, f.pass(key));
            return;
        }
        let address = spot.value(f, layout);
        // An absent key's value is whatever an earlier table has left.
        let so_far = b.and(b.load(address, 0), b.sub(0, spot.bit(f)[2]));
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
    let table = own(f, source).word();
    f.held.push(Held::Shared(table));
    let order = b.load(table, offset_of!(Table, order));
    let chunk = f.choose(order, false, 1, |f, is_known| match is_known {
        true => f.owned(&source.ty, Val::one(order)).words,
        false => Val::one(call!(f, routines::tables::first_chunk, table)).words,
    });
    let chunk = chunk[0];
    f.held.push(Held::Shared(chunk));
    let left = b.var(len(f, table));
    f.block(|f, end| {
        b.repeat(|again| {
            let entries = sequences::in_memory(f, &source.ty.item().unwrap_or_default(), chunk);
            loops::each_item(f, &entries, usize::MAX, body);
            b.set(left, b.sub(b.get(left), entries.len(b)));
            f.leave_if(b.not(b.get(left)), end);
            call!(f, routines::tables::next_chunk, table, chunk);
            b.jump(again);
        });
    });
}
