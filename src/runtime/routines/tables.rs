//! Routines for sets and maps.

use super::lists::holds;
use super::{Cx, exchange, leave, unshared};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::table::Entry;
use crate::runtime::objects::{Layout, List, Object, Table, Typed, same_words};
use crate::runtime::ptr::{Nullable, Ptr, Words};
use crate::runtime::trail::{Edit, Trail};

fn key<'w>(table: &Table, words: Words) -> &'w [Word] {
    // SAFETY: the code passes the address of a key.
    unsafe { words.take(table.header.layout.key_width) }
}

fn entry<'w>(table: &Table, words: Words) -> &'w [Word] {
    // SAFETY: the code passes the address of an entry.
    unsafe { words.take(table.header.layout.width()) }
}

pub extern "C" fn new(cx: Cx, layout: Ptr<Layout>) -> Word {
    Table::new(&cx.heap, layout.lasting()).word()
}

/// For a table that will only be looked into.
pub extern "C" fn fix(cx: Cx, mut table: Ptr<Table>) -> Word {
    table.favour_lookups(&cx.heap);
    0
}

/// For a set whose items will not be needed in order.
pub extern "C" fn favour_box(cx: Cx, mut set: Ptr<Table>) -> Word {
    if !set.object().is_shared() {
        set.favour_box(&cx.heap);
    }
    0
}

/// The address of the key's value, or zero.
pub extern "C" fn find(cx: Cx, mut table: Ptr<Table>, wanted: Words) -> Word {
    let wanted = key(&table, wanted);
    table.find(&cx.heap, wanted).map_or(0, Ptr::word)
}

/// How many numbers in a row are not keys, from this one on, as an unsigned word. The keys are integers.
pub extern "C" fn gap(cx: Cx, mut table: Ptr<Table>, from: Word) -> Word {
    let entries = table.sorted(&cx.heap);
    let (mut low, mut high) = (0, entries.len());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) =
            if entries.item(middle)[0] < from { (middle + 1, high) } else { (low, middle) };
    }
    let next = if low < entries.len() { entries.item(low)[0] } else { Word::MAX };
    entries.object().release(&cx.heap);
    next.wrapping_sub(from)
}

#[inline]
fn put(heap: &Heap, trail: Nullable<Trail>, mut table: Ptr<Table>, entry: &[Word]) -> Ptr<Table> {
    let layout = table.header.layout;
    let (key, new) = entry.split_at(layout.key_width);
    let has_objects = !layout.is_flat && !new.is_empty();
    let is_plain = trail.get().is_none() && !table.object().is_shared() && !has_objects;
    if is_plain {
        if new.is_empty() {
            table.add_if_absent(heap, entry)
        } else {
            table.put(heap, entry)
        }
        return table;
    }
    let old = match table.get(heap, key) {
        Some(old) if same_words(new, old) => return table,
        old => old.map(|old| key.iter().chain(old).copied().collect::<Entry>()),
    };
    let mut table = unshared(heap, trail, table);
    if let Some(mut trail) = trail.get() {
        let (edit, saved) = match (&old, key) {
            (Some(old), _) => (Edit::Altered(table), &old[..]),
            (None, [first] | [first, _]) if layout.is_flat && new.is_empty() => {
                (Edit::Included(table, [*first, key[key.len() - 1]]), &[][..])
            }
            (None, _) => (Edit::Added(table), entry),
        };
        layout.retain(saved);
        trail.record(heap, edit, saved);
    }
    if old.is_some() {
        table.put(heap, entry)
    } else {
        table.add(heap, entry)
    }
    table
}

#[inline]
fn take_out(
    heap: &Heap,
    trail: Nullable<Trail>,
    mut table: Ptr<Table>,
    key: &[Word],
) -> Ptr<Table> {
    if table.object().is_shared() && table.find(heap, key).is_none() {
        return table;
    }
    let mut table = unshared(heap, trail, table);
    match (table.remove(heap, key), trail.get()) {
        (Some(entry), Some(mut trail)) => trail.record(heap, Edit::Altered(table), &entry),
        (Some(entry), None) => table.header.layout.release(heap, &entry),
        (None, _) => {}
    }
    table
}

/// Edits.
pub extern "C" fn insert(cx: Cx, trail: Nullable<Trail>, table: Ptr<Table>, new: Words) -> Word {
    put(&cx.heap, trail, table, entry(&table, new)).word()
}

/// Edits.
pub extern "C" fn remove(cx: Cx, trail: Nullable<Trail>, table: Ptr<Table>, gone: Words) -> Word {
    take_out(&cx.heap, trail, table, key(&table, gone)).word()
}

/// Gives the object in one word of a key's value, with one holder. The map must not be shared. If it
/// can lack the key, a whole entry must be passed, which is then added.
pub extern "C" fn descend(
    cx: Cx,
    trail: Nullable<Trail>,
    mut table: Ptr<Table>,
    words: Words,
    word: Word,
) -> Word {
    let heap = &cx.heap;
    let layout = table.header.layout;
    let wanted = key(&table, words);
    let word = word as usize;
    let inner =
        |value: &[Word]| layout.value()[word].object(value[word]).expect("the word is an object");
    if let (None, None, 1) = (trail.get(), table.order.get(), layout.value().len())
        && let Some(mut dense) = table.as_dense(heap)
        && let Some(index) = dense.window.bounds.index(wanted)
        && !dense.has(index)
    {
        let copy = inner(&entry(&table, words)[wanted.len()..]).copy(heap).word();
        dense.add_at(index, &[copy]);
        table.len += 1;
        return copy;
    }
    let (old, is_absent) = match table.get_mut(heap, wanted) {
        Some(value) if !inner(value).is_shared() => return value[word],
        Some(value) => (wanted.iter().chain(&*value).copied().collect(), false),
        None => (Entry::from_slice(entry(&table, words)), true),
    };
    let copy = inner(&old[wanted.len()..]).copy(heap);
    let mut new = old.clone();
    new[wanted.len() + word] = copy.word();
    if is_absent {
        if let Some(mut trail) = trail.get() {
            // The trail saves the default, because a hold on the copy would make that shared.
            layout.retain(&old);
            trail.record(heap, Edit::Added(table), &old);
        }
        table.add(heap, &new);
    } else {
        put(heap, trail, table, &new);
    }
    copy.release(heap);
    copy.word()
}

/// Edits: `Table::combine`, which no trail can undo. The tables must be two objects.
fn combine(
    heap: &Heap,
    trail: Nullable<Trail>,
    table: &mut Ptr<Table>,
    mut other: Ptr<Table>,
    both: impl Fn(u64, u64) -> u64,
) -> bool {
    if trail.get().is_some() || table.aligned_with(heap, &mut other).is_none() {
        return false;
    }
    *table = unshared(heap, trail, *table);
    table.combine(heap, &mut other, both)
}

/// Edits: adds the other table's entries.
pub extern "C" fn union(
    cx: Cx,
    trail: Nullable<Trail>,
    mut table: Ptr<Table>,
    mut other: Ptr<Table>,
) -> Word {
    if table.len == 0 && table.object().is_shared() {
        exchange(&cx.heap, trail, table.object(), other.object().retain());
        return other.word();
    }
    if table.word() != other.word()
        && !combine(&cx.heap, trail, &mut table, other, |own, more| own | more)
    {
        other.each(&cx.heap, |entry| {
            match trail.get().is_none()
                && entry.len() == table.header.layout.key_width
                && !table.object().is_shared()
            {
                true => table.add_if_absent(&cx.heap, entry),
                false => table = put(&cx.heap, trail, table, entry),
            }
        });
    }
    table.word()
}

/// Edits: removes the keys that a list or a table holds.
pub extern "C" fn subtract(
    cx: Cx,
    trail: Nullable<Trail>,
    mut table: Ptr<Table>,
    gone: Object,
) -> Word {
    let heap = &cx.heap;
    let width = table.header.layout.key_width;
    let mut keys = Entry::new();
    match gone.typed() {
        Typed::List(list) => keys.extend_from_slice(list.words()),
        Typed::Table(other)
            if table.word() != other.word()
                && combine(heap, trail, &mut table, other, |own, gone| own & !gone) => {}
        Typed::Table(mut other) if other.len <= table.len => {
            other.each(heap, |entry| keys.extend_from_slice(&entry[..width]))
        }
        _ => table.each(heap, |entry| {
            if holds(heap, gone, &entry[..width]) {
                keys.extend_from_slice(&entry[..width]);
            }
        }),
    }
    keys.chunks_exact(width).for_each(|key| table = take_out(heap, trail, table, key));
    table.word()
}

pub extern "C" fn intersection(cx: Cx, mut left: Ptr<Table>, mut right: Ptr<Table>) -> Word {
    if left.word() == right.word() {
        return left.object().retain().word();
    }
    left.intersection(&cx.heap, &mut right).word()
}

pub extern "C" fn keys(cx: Cx, mut map: Ptr<Table>, layout: Ptr<Layout>) -> Word {
    map.keys(&cx.heap, layout.lasting()).word()
}

/// Adds an entry whose key is absent, to a table that is not shared.
pub extern "C" fn add(cx: Cx, mut table: Ptr<Table>, new: Words) -> Word {
    let new = entry(&table, new);
    table.add(&cx.heap, new);
    0
}

/// The counts of the sums of one of a set's tuples and one of a list's, or zero if the plain way is
/// better.
pub extern "C" fn count_sums(
    cx: Cx,
    layout: Ptr<Layout>,
    mut set: Ptr<Table>,
    steps: Ptr<List>,
) -> Word {
    let counts = Table::of_counted_sums(&cx.heap, layout.lasting(), &mut set, &steps);
    counts.inspect(|_| cx.watch.note(crate::engine::Technique::Counting)).map_or(0, Ptr::word)
}

pub extern "C" fn sorted(cx: Cx, mut table: Ptr<Table>) -> Word {
    table.sorted(&cx.heap).word()
}

pub extern "C" fn first_chunk(cx: Cx, mut table: Ptr<Table>) -> Word {
    table.first_chunk(&cx.heap).word()
}

pub extern "C" fn next_chunk(cx: Cx, mut table: Ptr<Table>, mut chunk: Ptr<List>) -> Word {
    table.next_chunk(&cx.heap, &mut chunk);
    0
}

/// Leaves the first or the last entry, which is borrowed, in the scratch. There must be one.
pub extern "C" fn extreme(cx: Cx, mut table: Ptr<Table>, is_greatest: Word) -> Word {
    leave(&table.extreme(&cx.heap, is_greatest != 0), cx.scratch())
}
