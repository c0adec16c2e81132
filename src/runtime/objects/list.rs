//! A list: one block of unboxed items, with room at both ends.

use std::ops::Range;

use super::{Header, IsObject, Kind, Layout, copy_words, only_text, same_words};
use crate::limits;
use crate::lir::{WORD_BYTES, Word};
use crate::runtime::heap::{Heap, LINE_WORDS};
use crate::runtime::ptr::{Ptr, Words, address_of, bytes};

#[repr(C)]
pub struct List {
    pub header: Header,
    pub len: Word,
    /// The address of the first item.
    pub data: Word,
    /// Compiled code may add items while `len` is below this.
    pub room: Word,
    /// And it may add items at the front while they lie after this.
    pub block: Word,
    /// The block's size in words.
    pub capacity: usize,
}

/// A list that grows out of its own words gets at least this many.
const FIRST_BLOCK_WORDS: usize = 2 * List::OWN_WORDS;
/// A new list of this many words starts on a cache line, so that few items lie on two.
const ALIGNED_WORDS: usize = 1 << 12;

impl IsObject for List {
    const KIND: Kind = Kind::List;
}

impl List {
    /// A list lies at the start of this many words. The rest are its first block.
    pub const OWN_WORDS: usize = 16;
    pub const HEAD_WORDS: usize = size_of::<Self>().div_ceil(size_of::<Word>());
    pub const INLINE_WORDS: usize = Self::OWN_WORDS - Self::HEAD_WORDS;

    #[inline(always)]
    pub fn new(heap: &Heap, layout: &'static Layout, items: usize) -> Ptr<Self> {
        let own = heap.allocate(Self::OWN_WORDS);
        let words = items.saturating_mul(layout.width());
        let spare = if words >= ALIGNED_WORDS { LINE_WORDS - 1 } else { 0 };
        let (block, capacity) = match words <= Self::INLINE_WORDS {
            true => (own + bytes(Self::HEAD_WORDS), Self::INLINE_WORDS),
            false => heap.allocate_at_least(words.saturating_add(spare)),
        };
        let header = Header::new(heap, layout);
        // SAFETY: the words are this list's own, and are written before they are read.
        unsafe {
            let list = Ptr::<Self>::new(own);
            list.raw().write(Self {
                header,
                len: 0,
                data: block + (-block & bytes(spare)),
                room: items as Word,
                block,
                capacity,
            });
            list
        }
    }

    /// An empty list with as much room as needs no second block.
    #[inline]
    pub fn small(heap: &Heap, layout: &'static Layout) -> Ptr<Self> {
        Self::new(heap, layout, layout.items_in(Self::INLINE_WORDS))
    }

    /// A list with a copy of these items.
    pub fn of(heap: &Heap, layout: &'static Layout, items: &[Word]) -> Ptr<Self> {
        let mut list = Self::new(heap, layout, layout.items_in(items.len()));
        layout.retain(items);
        list.len = list.room;
        list.room = list.room.max(layout.items_in(Self::INLINE_WORDS) as Word);
        copy_words(list.words_mut(), items);
        list
    }

    #[inline]
    pub fn copy(&self, heap: &Heap) -> Ptr<Self> {
        let layout = self.header.layout;
        if self.len == 0 { Self::small(heap, layout) } else { Self::of(heap, layout, self.words()) }
    }

    /// A list of flat items that stay where they are.
    ///
    /// # Safety
    /// They must outlive the list, and it must always have a second holder, so that nothing changes it.
    pub unsafe fn borrowing(heap: &Heap, layout: &'static Layout, items: &[Word]) -> Ptr<Self> {
        let mut list = Self::new(heap, layout, 0);
        list.data = address_of(items.as_ptr());
        list.len = layout.items_in(items.len()) as Word;
        list
    }

    /// Whether the block is one of the heap's, and not the rest of the list's own words.
    #[inline(always)]
    fn has_own_block(&self) -> bool {
        self.capacity > Self::INLINE_WORDS
    }

    /// # Safety
    /// The list must not be used again.
    #[inline]
    pub unsafe fn destroy(list: Ptr<Self>, heap: &Heap) {
        list.header.layout.release(heap, list.words());
        // SAFETY: the caller's.
        unsafe { Self::free(list, heap) }
    }

    /// # Safety
    /// The list must not be used again, and must hold no object.
    #[inline(always)]
    pub unsafe fn free(list: Ptr<Self>, heap: &Heap) {
        let block = list.has_own_block().then_some((list.block, list.capacity));
        // SAFETY: the caller's.
        unsafe {
            heap.free(list.word(), Self::OWN_WORDS);
            if let Some((block, capacity)) = block {
                heap.free(block, capacity);
            }
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.header.layout.width()
    }

    #[inline(always)]
    pub fn words(&self) -> &[Word] {
        // SAFETY: `data` has `len` items.
        unsafe { Words::new(self.data).take(self.len() * self.width()) }
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [Word] {
        // SAFETY: `data` has `len` items.
        unsafe { Words::new(self.data).take(self.len() * self.width()) }
    }

    #[inline]
    pub fn items(&self) -> impl DoubleEndedIterator<Item = &[Word]> + ExactSizeIterator {
        // `chunks_exact` would divide.
        let words = self.words();
        let width = self.width();
        (0..self.len()).map(move |index| &words[index * width..][..width])
    }

    #[inline]
    pub fn range(&self, items: Range<usize>) -> &[Word] {
        &self.words()[items.start * self.width()..items.end * self.width()]
    }

    #[inline]
    pub fn item(&self, index: usize) -> &[Word] {
        self.range(index..index + 1)
    }

    /// The first item that starts with these words.
    #[inline(always)]
    pub fn position(&self, heap: &Heap, wanted: &[Word]) -> Option<usize> {
        let layout = self.header.layout;
        match (wanted, self.width()) {
            (_, 1) if let Some(wanted) = only_text(&layout.item, wanted) => {
                let is_it =
                    |item| only_text(&layout.item, item).is_some_and(|own| own.equals(&wanted));
                self.words().chunks(1).position(is_it)
            }
            _ if !layout.is_flat => {
                self.items().position(|item| layout.equal(heap, wanted, &item[..wanted.len()]))
            }
            ([only], 1) => self.words().iter().position(|word| word == only),
            ([only], 2) => self.words().as_chunks().0.iter().position(|[key, _]| key == only),
            ([a, b], 2) => self.words().as_chunks().0.iter().position(|item| *item == [*a, *b]),
            ([a, b], 3) => {
                self.words().as_chunks().0.iter().position(|[row, col, _]| (row == a) & (col == b))
            }
            _ => self.items().position(|item| same_words(wanted, item)),
        }
    }

    /// How many words are unused before the first item.
    fn slack(&self) -> usize {
        ((self.data - self.block) / WORD_BYTES) as usize
    }

    /// Makes room for this many more items at the end.
    #[inline]
    pub fn reserve(&mut self, heap: &Heap, extra: usize) {
        if self.len() + extra > self.room as usize {
            self.rearrange(heap, 0, extra);
        }
    }

    /// Makes room for this many items before the first and after the last.
    #[inline(never)]
    fn rearrange(&mut self, heap: &Heap, before: usize, after: usize) {
        let width = self.width();
        let used = self.len() * width;
        let mut slack = self.slack();
        if slack < before * width || slack + used + after * width > self.capacity {
            // An end that has run out gets room in proportion to the length.
            let new_slack = if before > 0 { before * width + used / width / 2 * width } else { 0 };
            let wanted = new_slack + used + (after * width).max(used / 2).max(width);
            if wanted > self.capacity {
                let grown = (self.capacity + self.capacity / 2).max(FIRST_BLOCK_WORDS);
                let capacity = Heap::capacity_for(wanted.max(grown));
                // SAFETY: the block is this list's, and has that many words in use.
                self.block = unsafe {
                    match self.has_own_block() {
                        true => heap.grow(self.block, self.capacity, slack + used, capacity),
                        false => heap.copy(self.block, slack + used, capacity),
                    }
                };
                self.capacity = capacity;
            }
            self.data = self.block + bytes(slack);
            self.move_words(0, new_slack as isize - slack as isize, used);
            slack = new_slack;
            self.data = self.block + bytes(slack);
        }
        self.room = self.header.layout.items_in(self.capacity - slack).min(limits::COLLECTION_ITEMS)
            as Word;
    }

    /// `from` and `to` count words from `data`.
    fn move_words(&mut self, from: usize, to: isize, count: usize) {
        if count > 0 && from as isize != to {
            // SAFETY: the callers have made room for both stretches within the block.
            unsafe {
                let data = Words::new(self.data).raw();
                std::ptr::copy(data.add(from), data.offset(to), count);
            }
        }
    }

    /// Takes over the item's objects.
    #[inline(always)]
    pub fn push(&mut self, heap: &Heap, item: &[Word]) {
        self.reserve(heap, 1);
        let end = self.words().len();
        self.len += 1;
        copy_words(&mut self.words_mut()[end..], item);
    }

    /// Replaces a stretch of items by others, and takes over their objects. The caller deals with
    /// the objects of the old ones. At either end the cost does not depend on the list's length.
    #[inline]
    pub fn splice(&mut self, heap: &Heap, old: Range<usize>, new: &[Word], count: usize) {
        let width = self.width();
        let growth = count as isize - old.len() as isize;
        if old.start == 0 && old.end < self.len() {
            if growth > 0 && self.slack() < growth as usize * width {
                self.rearrange(heap, growth as usize, 0);
            }
            self.data -= bytes(width) * growth as Word;
            self.room = (self.room + growth as Word).min(limits::COLLECTION_ITEMS as Word);
        } else if growth != 0 {
            self.reserve(heap, growth.max(0) as usize);
            let rest = (self.len() - old.end) * width;
            self.move_words(old.end * width, ((old.start + count) * width) as isize, rest);
        }
        self.len += growth as Word;
        copy_words(&mut self.words_mut()[old.start * width..][..new.len()], new);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Type;

    #[test]
    fn splicing_does_what_a_vector_does() {
        let heap = Heap::default();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut list = List::new(&heap, Layout::of(&Type::position(3).list()), 0);
        let mut model: Vec<Word> = Vec::new();
        for round in 0..20_000 {
            let start =
                [0, list.len(), rng.usize(..=list.len())][(round / 500 + rng.usize(..2)) % 3];
            let end = (start + rng.usize(..3)).min(list.len());
            let count = rng.usize(..3);
            let new: Vec<Word> = (0..3 * count).map(|_| rng.i64(..)).collect();
            list.splice(&heap, start..end, &new, count);
            model.splice(3 * start..3 * end, new);
            assert_eq!(list.words(), model);
        }
    }
}
