//! Finding a key that is outside a table's box. One of integers needs no call, which leaves the
//! registers to the loop around it.

use std::mem::offset_of;

use super::comparisons::same_words;
use super::function::{Exit, Lowering};
use crate::lir::{Builder, Operand, Range, WORD_BYTES, Word};
use crate::runtime::objects::table::{FILTER_SHIFT, ROTATION_SHIFT, Window};
use crate::runtime::objects::{CACHED_BITS, HASH_FACTORS, LANE_STRIDE, LANES, Layout, List, Table};
use crate::runtime::routines;

struct Probe<'k> {
    key: &'k [Operand],
    entry_bytes: Word,
    absent: Exit,
}

/// The address of the key's value. If there is none, the code leaves by `absent`.
pub fn find(
    f: &mut Lowering,
    layout: &Layout,
    table: Operand,
    window: Operand,
    key: &[Operand],
    absent: Exit,
) -> Operand {
    if !layout.has_integer_key {
        return by_call(f, table, key, absent);
    }
    let b = f.b;
    let address = f.b.join();
    let probe = Probe { key, entry_bytes: WORD_BYTES * layout.width() as Word, absent };
    let value_of = |entry| b.add(entry, WORD_BYTES * key.len() as Word);
    f.leave_if(is_all_in_box(f, window), absent);
    let shift = b.load(window, offset_of!(Window, shift));
    b.branch(shift, |is_hashed| {
        if is_hashed {
            probe.ask_filter(f, window, shift);
            return b.set(address, value_of(probe.in_index(f, window, shift)));
        }
        f.leave_if(b.not(b.load(table, offset_of!(Table, len))), absent);
        // A table with strays has no list, nor has a region until something has looked into it.
        let entries = b.load(table, offset_of!(Table, order));
        b.branch_with(b.not(entries), true, |is_unlisted| {
            b.set(
                address,
                if is_unlisted {
                    by_call(f, table, key, absent)
                } else {
                    value_of(probe.in_list(f, entries))
                },
            )
        });
    });
    b.get(address)
}

/// The same as `find`, with little code.
pub fn by_call(f: &Lowering, table: Operand, key: &[Operand], absent: Exit) -> Operand {
    let address = call!(f, routines::tables::find, table, f.pass(key));
    f.leave_if(f.b.not(address), absent);
    address
}

pub fn is_all_in_box(f: &Lowering, window: Operand) -> Operand {
    f.b.lt(f.b.load(window, offset_of!(Window, shift)), 0)
}

/// The hash table's `coarse_hash`.
fn coarse_hash(b: &Builder, key: &[Operand], bits: u32) -> (Operand, Operand) {
    let (last, others) = key.split_last().expect("a key has a word");
    let mix = |hash: Operand, word: &Operand| {
        let product = b.mul(b.xor(hash, *word), HASH_FACTORS[0] as Word);
        b.xor(product, b.shr_unsigned(product, 32))
    };
    let mixed = others.iter().chain([&b.shr(*last, Word::from(bits))]).fold(0.into(), mix);
    (b.mul(mixed, HASH_FACTORS[1] as Word), *last)
}

impl Probe<'_> {
    fn is_at(&self, f: &Lowering, entry: Operand) -> Operand {
        same_words(f.b, &f.load_words(entry, 0, &vec![Range::ANY; self.key.len()]).words, self.key)
    }

    fn ask_filter(&self, f: &Lowering, window: Operand, shift: Operand) {
        let b = f.b;
        let (hash, last) = coarse_hash(b, self.key, u64::BITS.ilog2());
        let place = b.shr_unsigned(hash, shift);
        let filter = b.load(window, offset_of!(Window, bits));
        let bit = |word: Operand, rotation: Operand| {
            b.shr_unsigned(b.load(b.add(filter, b.shl(word, 3)), 0), b.add(rotation, last))
        };
        let word = b.shr_unsigned(place, 6);
        let both =
            b.and(bit(word, place), bit(b.xor(word, 1), b.shr_unsigned(hash, ROTATION_SHIFT)));
        f.leave_if(b.not(b.and(both, 1)), self.absent);
    }

    /// The address of the entry, as `hash_in_lanes` and `Index::find` get to it.
    fn in_index(&self, f: &mut Lowering, window: Operand, shift: Operand) -> Operand {
        let b = f.b;
        let in_lanes = |word| b.and(word, LANES as Word - 1);
        let (shared, last) = coarse_hash(b, self.key, LANES.ilog2());
        let hash = b.xor(shared, b.shl(in_lanes(last), 32));
        let shift = b.add(shift, FILTER_SHIFT);
        let mask = b.shr_unsigned(-1, shift);
        let is_cached = b.le(Word::from(u64::BITS - CACHED_BITS), shift);
        let lane = b.mul(in_lanes(b.shr(hash, 32)), b.select(is_cached, LANE_STRIDE as Word, 1));
        let place = b.var(b.and(b.add(b.shr_unsigned(hash, shift), lane), mask));
        let found = b.join();
        f.block(|f, done| {
            b.scan(|again| {
                let slots = b.load(window, offset_of!(Window, slots));
                let slot = b.load(b.add(slots, b.shl(b.get(place), 3)), 0);
                f.leave_if(b.not(slot), self.absent);
                b.when(b.not(b.shr_unsigned(b.xor(slot, hash), 32)), || {
                    let number = b.sub(b.and(slot, Word::from(u32::MAX)), 1);
                    let entries = b.load(window, offset_of!(Window, values));
                    b.set(found, b.add(entries, b.mul(number, self.entry_bytes)));
                    f.leave_if(self.is_at(f, b.get(found)), done);
                });
                b.set(place, b.and(b.add(b.get(place), 1), mask));
                b.jump(again);
            });
        });
        b.get(found)
    }

    /// The address of the entry, in a short list that is not empty.
    fn in_list(&self, f: &mut Lowering, list: Operand) -> Operand {
        let b = f.b;
        let first = b.load(list, offset_of!(List, data));
        let end = b.add(first, b.mul(b.load(list, offset_of!(List, len)), self.entry_bytes));
        let entry = b.var(first);
        f.block(|f, done| {
            b.scan(|again| {
                f.leave_if(self.is_at(f, b.get(entry)), done);
                b.set(entry, b.add(b.get(entry), self.entry_bytes));
                b.jump_if(b.ne(b.get(entry), end), again);
            });
            f.leave(self.absent);
        });
        b.get(entry)
    }
}
