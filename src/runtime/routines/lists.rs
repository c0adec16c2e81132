//! Routines for lists.

use std::ops::Range;

use super::{Cx, copy_for, exchange, unshared};
use crate::diagnostic::Fallible;
use crate::limits;
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Layout, List, Object, Table, Typed, copy_words, same_words};
use crate::runtime::ptr::{Nullable, Ptr, Words};
use crate::runtime::trail::{Edit, Trail};

fn item<'w>(list: &List, words: Words) -> &'w [Word] {
    // SAFETY: the code passes the address of one item.
    unsafe { words.take(list.width()) }
}

fn admit(count: usize) -> Fallible<usize> {
    limits::collection(count as u128)
}

/// Takes over the objects of the new items. The list must not be shared.
#[inline]
pub(super) fn splice(
    heap: &Heap,
    trail: Nullable<Trail>,
    mut list: Ptr<List>,
    old: Range<usize>,
    new: &[Word],
    count: usize,
) {
    let removed = list.range(old.clone());
    match trail.get() {
        Some(mut trail) => {
            let edit = Edit::Spliced {
                list,
                start: old.start as Word,
                added: count as u32,
                removed: old.len() as u32,
            };
            trail.record(heap, edit, removed);
        }
        None => list.header.layout.release(heap, removed),
    }
    list.splice(heap, old, new, count);
}

pub extern "C" fn new(cx: Cx, layout: Ptr<Layout>, room: Word) -> Word {
    List::new(&cx.heap, layout.lasting(), room as usize).word()
}

/// Gives the heap some free blocks for short lists.
pub extern "C" fn restock(cx: Cx) -> Word {
    for block in [(); 16].map(|()| cx.heap.allocate(List::OWN_WORDS)).into_iter().rev() {
        // SAFETY: the block has just been allocated with this size.
        unsafe { cx.heap.free(block, List::OWN_WORDS) };
    }
    0
}

/// Makes room for one more item in a list that is not shared.
pub extern "C" fn reserve(cx: Cx, mut list: Ptr<List>) -> Word {
    cx.outcome(admit(list.len() + 1).map(|_| {
        list.reserve(&cx.heap, 1);
        1
    }))
}

/// Edits, and takes the item over.
pub extern "C" fn push(
    cx: Cx,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    new: Words,
    at_front: Word,
) -> Word {
    cx.outcome(admit(list.len() + 1).map(|_| {
        let list = unshared(&cx.heap, trail, list);
        let place = if at_front == 0 { list.len() } else { 0 };
        splice(&cx.heap, trail, list, place..place, item(&list, new), 1);
        list.word()
    }))
}

/// Edits, and takes the item over. The index must be the list's.
pub extern "C" fn store(
    cx: Cx,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    index: Word,
    new: Words,
) -> Word {
    let index = index as usize;
    let new = item(&list, new);
    if same_words(new, list.item(index)) {
        list.header.layout.release(&cx.heap, new);
        return list.word();
    }
    let list = unshared(&cx.heap, trail, list);
    splice(&cx.heap, trail, list, index..index + 1, new, 1);
    list.word()
}

/// Gives the object in one word of an item, with one holder. The list must not be shared.
pub extern "C" fn descend(
    cx: Cx,
    trail: Nullable<Trail>,
    mut list: Ptr<List>,
    index: Word,
    word: Word,
) -> Word {
    let index = index as usize;
    let word = word as usize;
    let layout = list.header.layout;
    let inner = layout.item[word].object(list.item(index)[word]).expect("the word is an object");
    if !inner.is_shared() {
        return inner.word();
    }
    if trail.get().is_none() {
        let copy = copy_for(&cx.heap, trail, inner).word();
        list.words_mut()[index * layout.width() + word] = copy;
        return copy;
    }
    let mut new = crate::runtime::context::Row::from_slice(list.item(index));
    layout.retain(&new);
    new[word] = inner.copy(&cx.heap).word();
    inner.release(&cx.heap);
    splice(&cx.heap, trail, list, index..index + 1, &new, 1);
    new[word]
}

/// Edits: adds the other list's items at the end, or at the front.
pub extern "C" fn extend(
    cx: Cx,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    other: Ptr<List>,
    at_front: Word,
) -> Word {
    cx.outcome(admit(list.len() + other.len()).map(|total| {
        if other.len == 0 {
            return list.word();
        }
        let mut list = list;
        if list.object().is_shared() {
            let mut copy = List::new(&cx.heap, list.header.layout, total);
            list.header.layout.retain(list.words());
            copy.splice(&cx.heap, 0..0, list.words(), list.len());
            exchange(&cx.heap, trail, list.object(), copy.object());
            list = copy;
        }
        let place = if at_front == 0 { list.len() } else { 0 };
        list.header.layout.retain(other.words());
        splice(&cx.heap, trail, list, place..place, other.words(), other.len());
        list.word()
    }))
}

/// Edits: keeps the items from `first` to `last`, as far as there are any.
pub extern "C" fn keep(
    cx: Cx,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    first: Word,
    last: Word,
) -> Word {
    let kept = crate::library::clamped(list.len(), first, last);
    if list.object().is_shared() && kept.len() < list.len() {
        let copy = List::of(&cx.heap, list.header.layout, list.range(kept));
        exchange(&cx.heap, trail, list.object(), copy.object());
        return copy.word();
    }
    for dropped in [kept.end..list.len(), 0..kept.start] {
        if !dropped.is_empty() {
            splice(&cx.heap, trail, list, dropped, &[], 0);
        }
    }
    list.word()
}

/// Edits: `library::PICKED`.
pub extern "C" fn pick(
    cx: Cx,
    trail: Nullable<Trail>,
    mut list: Ptr<List>,
    indexes: Ptr<List>,
) -> Word {
    let layout = list.header.layout;
    let indexes = indexes.words().iter().map(|own| *own as usize);
    if trail.get().is_some() || list.object().is_shared() || !layout.is_flat {
        let words: Vec<Word> = indexes.flat_map(|index| list.item(index)).copied().collect();
        let copy = List::of(&cx.heap, layout, &words);
        exchange(&cx.heap, trail, list.object(), copy.object());
        return copy.word();
    }
    let count = indexes.len();
    let moves = indexes.enumerate();
    let words = list.words_mut();
    match layout.width() {
        1 => moves.for_each(|(to, from)| words[to] = words[from]),
        2 => {
            let pairs = words.as_chunks_mut::<2>().0;
            moves.for_each(|(to, from)| pairs[to] = pairs[from]);
        }
        width => moves
            .for_each(|(to, from)| words.copy_within(width * from..width * (from + 1), width * to)),
    }
    list.len = count as Word;
    list.word()
}

/// Edits: removes the items that pass the test.
pub(super) fn remove_where(
    heap: &Heap,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    mut test: impl FnMut(&[Word]) -> bool,
) -> Word {
    let Some(first) = list.items().position(&mut test) else { return list.word() };
    let end = list.len() - list.items().rev().position(&mut test).unwrap_or(0);
    let list = unshared(heap, trail, list);
    let old = list.range(first + 1..end.max(first + 2) - 1);
    let mut kept = Vec::with_capacity(old.len());
    match list.width() {
        1 => kept.extend(old.iter().filter(|word| !test(std::slice::from_ref(word)))),
        width => kept.extend(old.chunks_exact(width).filter(|item| !test(item)).flatten()),
    }
    list.header.layout.retain(&kept);
    splice(heap, trail, list, first..end, &kept, kept.len() / list.width());
    list.word()
}

/// Edits: removes every copy of the item.
pub extern "C" fn delete(cx: Cx, trail: Nullable<Trail>, list: Ptr<List>, gone: Words) -> Word {
    let layout = list.header.layout;
    let gone = item(&list, gone);
    match gone {
        [word] if layout.is_flat => remove_where(&cx.heap, trail, list, |own| own[0] == *word),
        _ => remove_where(&cx.heap, trail, list, |own| layout.equal(&cx.heap, own, gone)),
    }
}

/// Whether a list has the item, or a table the key.
pub(super) fn holds(heap: &Heap, collection: Object, wanted: &[Word]) -> bool {
    match collection.typed() {
        Typed::List(list) => list.position(heap, wanted).is_some(),
        _ => collection.downcast::<Table>().find(heap, wanted).is_some(),
    }
}

/// Edits: removes the items that a list or a table holds.
pub extern "C" fn subtract(cx: Cx, trail: Nullable<Trail>, list: Ptr<List>, gone: Object) -> Word {
    remove_where(&cx.heap, trail, list, |own| holds(&cx.heap, gone, own))
}

/// The index of the first such item, or -1.
pub extern "C" fn position(cx: Cx, list: Ptr<List>, wanted: Words) -> Word {
    list.position(&cx.heap, item(&list, wanted)).map_or(-1, |index| index as Word)
}

/// Edits, with no trail.
pub extern "C" fn sort(cx: Cx, list: Ptr<List>) -> Word {
    let mut list = unshared(&cx.heap, Nullable::NONE, list);
    list.sort(&cx.heap);
    list.word()
}

/// Edits, with no trail: moves each item this many places on, round the end.
pub extern "C" fn shift(cx: Cx, list: Ptr<List>, places: Word) -> Word {
    let mut list = unshared(&cx.heap, Nullable::NONE, list);
    let words = places.rem_euclid(list.len.max(1)) as usize * list.width();
    list.words_mut().rotate_right(words);
    list.word()
}

pub extern "C" fn repeated(cx: Cx, list: Ptr<List>, times: Word) -> Word {
    cx.outcome(limits::collection(list.len() as u128 * times.max(0) as u128).map(|count| {
        let mut new = List::new(&cx.heap, list.header.layout, count);
        new.len = count as Word;
        match list.words() {
            [] => {}
            [only] => new.words_mut().fill(*only),
            words => new
                .words_mut()
                .chunks_exact_mut(words.len())
                .for_each(|copy| copy_words(copy, words)),
        }
        list.header.layout.retain(new.words());
        new.word()
    }))
}

/// `chunks`, or if they overlap `windows`. The size must be positive.
pub extern "C" fn groups(
    cx: Cx,
    list: Ptr<List>,
    layout: Ptr<Layout>,
    size: Word,
    overlaps: Word,
) -> Word {
    let len = list.len();
    let size = usize::try_from(size).unwrap_or(usize::MAX);
    let (count, step) = if overlaps == 0 {
        (len.div_ceil(size), size)
    } else {
        ((len + 1).saturating_sub(size), 1)
    };
    let admitted = limits::collection(if overlaps == 0 { 0 } else { count as u128 * size as u128 });
    cx.outcome(admitted.map(|_| {
        let mut groups = List::new(&cx.heap, layout.lasting(), count);
        for start in (0..count).map(|index| index * step) {
            let group =
                List::of(&cx.heap, list.header.layout, list.range(start..len.min(start + size)));
            groups.push(&cx.heap, &[group.word()]);
        }
        groups.word()
    }))
}
