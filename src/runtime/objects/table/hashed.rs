//! A table for any keys: the entries end to end, and a hash table of their numbers.
//!
//! Compiled code finds a key of integers by itself, in `lower/probing.rs`. It first asks a Bloom
//! *filter*, which has a bit in each of two words for every key. Keys that differ only in their last six
//! bits share those words, so a loop over neighbouring keys that are absent stays in the cache.
//!
//! Once its least or greatest key has been asked for, it also keeps a binary heap of keys. A key that
//! is removed stays in the heap until it comes to the top.

use std::num::NonZeroU64;

use super::dense::EMPTY_WINDOW;
use super::queue::Queue;
use super::{Entry, Window};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{
    Index, LANES, Layout, copy_words, equal, hash, hash_each, hash_numbers, only_text, release_all,
    same_words,
};
use crate::runtime::ptr::address_of;

/// The filter has two to the power of this many bits for each slot of the index.
pub const FILTER_SHIFT: Word = 4;
/// Where in a hash the second word's rotation is. No place in a filter comes from those bits.
pub const ROTATION_SHIFT: Word = 20;

#[repr(C)]
pub struct Hashed {
    /// Its `bits` are the filter, and its `values` the entries.
    window: Window,
    layout: &'static Layout,
    entries: Vec<Word>,
    /// If the key is one text: for each entry, `Text::packed`. Comparing that spares a cache miss.
    packed: Vec<Option<NonZeroU64>>,
    index: Index,
    filter: Vec<u64>,
    /// How many more keys the filter may take before it is made again.
    spare: usize,
    /// For the least key and for the greatest.
    queues: [Option<Queue>; 2],
}

/// A hash of the key without the lowest bits of its last word, and that word. `lower/probing.rs` has the same.
#[inline(always)]
fn coarse_hash(key: &[Word], bits: u32) -> (u64, u64) {
    let (last, others) = key.split_last().expect("a key has a word");
    (hash_each(others.iter().copied().chain([last >> bits])), *last as u64)
}

/// A hash whose lane is the key's last bits, so that a loop over neighbouring keys stays in the cache.
#[inline(always)]
fn hash_in_lanes(key: &[Word]) -> u64 {
    let (hash, last) = coarse_hash(key, LANES.ilog2());
    hash ^ (last % LANES) << 32
}

#[inline]
fn add_to_filter(filter: &mut [u64], shift: Word, key: &[Word]) {
    let (hash, last) = coarse_hash(key, u64::BITS.ilog2());
    let word = (hash >> shift) as usize / 64;
    for (word, rotation) in [(word, hash >> shift), (word ^ 1, hash >> ROTATION_SHIFT)] {
        filter[word] |= 1 << (rotation.wrapping_add(last) % 64);
    }
}

impl Hashed {
    pub fn new(layout: &'static Layout, room: usize) -> Self {
        Self::of(layout, Vec::with_capacity(2 * room * layout.width()), Index::with_room(2 * room))
    }

    fn of(layout: &'static Layout, entries: Vec<Word>, index: Index) -> Self {
        let mut hashed = Self {
            window: EMPTY_WINDOW,
            layout,
            entries,
            packed: Vec::new(),
            index,
            filter: Vec::new(),
            spare: 0,
            queues: [None, None],
        };
        hashed.window.values = address_of(hashed.entries.as_mut_ptr());
        hashed.make_filter();
        hashed
    }

    /// The caller retains the entries' objects.
    pub fn copy(&self) -> Self {
        Self {
            packed: self.packed.clone(),
            ..Self::of(self.layout, self.entries.clone(), self.index.clone())
        }
    }

    /// Sizes the filter for the index, and drops the bits of keys that were removed.
    #[inline(never)]
    fn make_filter(&mut self) {
        if !self.layout.has_integer_key {
            return;
        }
        let bits = (self.index.capacity() as u64) << FILTER_SHIFT;
        self.window.shift = (u64::BITS - bits.ilog2()).into();
        self.filter.clear();
        self.filter.resize((bits / 64) as usize, 0);
        for entry in self.entries.chunks_exact(self.layout.width()) {
            add_to_filter(&mut self.filter, self.window.shift, &entry[..self.layout.key_width]);
        }
        self.spare = (self.index.capacity() / 2 - self.index.len()).max(self.index.capacity() / 4);
        self.window.bits = address_of(self.filter.as_mut_ptr());
        self.window.slots = address_of(self.index.slots().as_ptr());
    }

    pub fn entries(&self) -> std::slice::ChunksExact<'_, Word> {
        self.entries.chunks_exact(self.layout.width())
    }

    #[inline(always)]
    fn entry(&self, number: usize) -> &[Word] {
        &self.entries[number * self.layout.width()..][..self.layout.width()]
    }

    #[inline(always)]
    fn hash(&self, heap: &Heap, key: &[Word]) -> u64 {
        if self.layout.has_integer_key {
            hash_in_lanes(key)
        } else if let Some(packed) = self.packed_key(key).flatten() {
            hash_numbers(&[packed.get() as Word])
        } else {
            hash(heap, self.layout.key(), key)
        }
    }

    /// `None` unless the key is one text.
    #[inline(always)]
    fn packed_key(&self, key: &[Word]) -> Option<Option<NonZeroU64>> {
        only_text(self.layout.key(), key).map(|text| text.packed())
    }

    #[inline(always)]
    fn number_of(&self, heap: &Heap, key: &[Word], hash: u64) -> Option<usize> {
        match self.layout.has_integer_key {
            true => self.index.find(hash, |number| same_words(key, self.entry(number))),
            false => match self.packed_key(key).flatten() {
                None => self.number_of_any(heap, key, hash),
                packed => self.index.find(hash, |number| self.packed[number] == packed),
            },
        }
    }

    #[inline(never)]
    fn number_of_any(&self, heap: &Heap, key: &[Word], hash: u64) -> Option<usize> {
        let scalars = self.layout.key();
        self.index.find(hash, |number| equal(heap, scalars, key, &self.entry(number)[..key.len()]))
    }

    /// The address of the key's value.
    #[inline(always)]
    pub fn find(&self, heap: &Heap, key: &[Word]) -> Option<Word> {
        let number = self.number_of(heap, key, self.hash(heap, key))?;
        Some(address_of(self.entry(number)[key.len()..].as_ptr()))
    }

    /// Takes over the objects of an entry whose key is absent.
    #[inline]
    pub fn add(&mut self, heap: &Heap, entry: &[Word]) {
        let key = &entry[..self.layout.key_width];
        let hash = self.hash(heap, key);
        let capacity = self.index.capacity();
        self.index.number(hash, |_| false);
        self.entries.extend(entry.iter().copied());
        self.packed.extend(self.packed_key(key));
        self.window.values = address_of(self.entries.as_mut_ptr());
        if self.spare > 0 && self.index.capacity() == capacity {
            add_to_filter(&mut self.filter, self.window.shift, key);
            self.spare -= 1;
        } else if self.layout.has_integer_key {
            self.make_filter();
        }
        if self.is_queue() {
            self.enqueue(heap, key);
        }
    }

    fn enqueue(&mut self, heap: &Heap, key: &[Word]) {
        self.queues.iter_mut().flatten().for_each(|queue| queue.push(heap, key));
        let most = 4 * self.entries.len() + 256;
        if self.queues.iter().flatten().any(|queue| queue.keys.len() > most) {
            self.forget_queues(heap);
        }
    }

    pub fn remove(&mut self, heap: &Heap, key: &[Word]) -> Option<Entry> {
        let hash = self.hash(heap, key);
        let number = self.number_of(heap, key, hash)?;
        let entry = Entry::from_slice(self.entry(number));
        let last = self.index.len() - 1;
        self.index.swap_remove((number, hash), self.hash(heap, &self.entry(last)[..key.len()]));
        let (kept, moved) = self.entries.split_at_mut(last * entry.len());
        if number != last {
            copy_words(&mut kept[number * entry.len()..][..entry.len()], moved);
        }
        self.entries.truncate(last * entry.len());
        if !self.packed.is_empty() {
            self.packed.swap_remove(number);
        }
        // The usual key to remove is the one that `extreme` has just given.
        for queue in self.queues.iter_mut().flatten() {
            if !queue.keys.is_empty() && same_words(key, queue.key(0)) {
                queue.pop(heap);
            }
        }
        Some(entry)
    }

    #[inline]
    pub fn is_queue(&self) -> bool {
        self.queues.iter().any(Option::is_some)
    }

    pub fn forget_queues(&mut self, heap: &Heap) {
        for queue in self.queues.iter_mut().filter_map(Option::take) {
            release_all(heap, self.layout.key(), &queue.keys);
        }
    }

    /// The entry with the least or the greatest key, of which there must be one.
    pub fn extreme(&mut self, heap: &Heap, is_greatest: bool) -> Entry {
        let mut queue = self.queues[usize::from(is_greatest)].take().unwrap_or_else(|| {
            let mut queue = Queue::new(self.layout, is_greatest);
            self.entries().for_each(|entry| queue.push(heap, &entry[..self.layout.key_width]));
            queue
        });
        let number = loop {
            match self.number_of(heap, queue.key(0), self.hash(heap, queue.key(0))) {
                Some(number) => break number,
                None => queue.pop(heap),
            }
        };
        self.queues[usize::from(is_greatest)] = Some(queue);
        Entry::from_slice(self.entry(number))
    }
}
