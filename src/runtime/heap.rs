//! The memory of one context's objects.
//!
//! Small blocks come from lists of free ones, by size. The heap knows every block that it has given
//! out, so an error needs no unwinding in compiled code: dropping the heap frees them all.

use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, MaybeUninit};

use foldhash::HashMap;

use super::kernels::prefetch_address;
use super::objects::SpareGrids;
use super::objects::table::Spares;
use super::ptr::{Ptr, address_of, bytes};
use crate::lir::Word;

/// A small block has 2^n words, for an `n` below this.
const CLASSES: usize = 9;
pub const LINE_WORDS: usize = 8;
/// A chunk is a quarter of all the earlier ones, within these bounds. A long one gets large pages.
const CHUNK_WORDS: (usize, usize) = (1 << 13, 1 << 21);

/// What lies before an adopted value.
#[repr(C)]
struct Tag {
    /// Its index in `Heap::adopted`.
    index: usize,
    /// Drops the value that follows the tag at this address, and gives the words of both.
    destructor: unsafe fn(Word) -> usize,
}

const TAG_WORDS: usize = size_of::<Tag>().div_ceil(size_of::<Word>());

#[derive(Default)]
pub struct Heap {
    /// For each size, a free block whose first word is the next one, or zero.
    free: [Cell<Word>; CLASSES],
    /// The unused part of the latest chunk.
    next: Cell<Word>,
    end: Cell<Word>,
    /// The size of all the chunks.
    chunk_words: Cell<usize>,
    /// The capacity of each chunk and large block.
    owned: RefCell<HashMap<Word, usize>>,
    adopted: RefCell<Vec<Ptr<Tag>>>,
    pub spares: Spares,
    pub spare_grids: SpareGrids,
    /// How many objects are alive.
    pub objects: Cell<Word>,
    /// The part in which two long objects last differed.
    pub last_difference: Cell<usize>,
}

/// # Safety
/// The block must have come from `Heap::large`, with this capacity.
unsafe fn as_vec(address: Word, capacity: usize) -> Vec<MaybeUninit<Word>> {
    // SAFETY: the caller's.
    unsafe { Vec::from_raw_parts(Ptr::<MaybeUninit<Word>>::new(address).raw(), 0, capacity) }
}

impl Heap {
    /// The offset of the word that has the first free block of this size.
    pub const fn free_list(words: usize) -> usize {
        std::mem::offset_of!(Self, free) + size_of::<Word>() * words.ilog2() as usize
    }

    /// How many words a block has if this many are asked for.
    #[inline]
    pub fn capacity_for(words: usize) -> usize {
        if words < 1 << CLASSES >> 1 { words.next_power_of_two() } else { words }
    }

    #[inline]
    fn class_of(words: usize) -> Option<usize> {
        (words <= 1 << CLASSES >> 1).then(|| words.next_power_of_two().trailing_zeros() as usize)
    }

    /// The address of this many words, which hold anything.
    #[inline(always)]
    pub fn allocate(&self, words: usize) -> Word {
        let Some(class) = Self::class_of(words) else {
            return self.large(Vec::with_capacity(words));
        };
        let block = self.free[class].get();
        if block == 0 {
            return self.carve(1 << class);
        }
        // SAFETY: `free` wrote the link into this block.
        let next = *unsafe { Ptr::<Word>::new(block) };
        self.free[class].set(next);
        // After many frees the list is in no order, and following it would wait for memory each time.
        // Asking for address 0 would walk the page tables each time.
        prefetch_address(if next == 0 { block } else { next });
        block
    }

    /// A block of this many words or a few more, with its size.
    #[inline(never)]
    pub fn allocate_at_least(&self, words: usize) -> (Word, usize) {
        (self.allocate(words), Self::capacity_for(words))
    }

    #[inline(never)]
    fn carve(&self, words: usize) -> Word {
        // A block then lies in as few cache lines as it can.
        let alignment = bytes(words.min(LINE_WORDS));
        let aligned = |address: Word| (address + alignment - 1) & -alignment;
        if self.end.get() - aligned(self.next.get()) < bytes(words) {
            let chunk = (self.chunk_words.get() / 4).clamp(CHUNK_WORDS.0, CHUNK_WORDS.1);
            self.chunk_words.set(self.chunk_words.get() + chunk);
            self.next.set(self.large(Vec::with_capacity(chunk)));
            self.end.set(self.next.get() + bytes(chunk));
        }
        let block = aligned(self.next.get());
        self.next.set(block + bytes(words));
        block
    }

    #[inline(never)]
    fn large(&self, block: Vec<MaybeUninit<Word>>) -> Word {
        let mut block = ManuallyDrop::new(block);
        let address = address_of(block.as_mut_ptr());
        self.owned.borrow_mut().insert(address, block.capacity());
        address
    }

    /// # Safety
    /// The block must have come from this heap with this size, and must not be used again.
    #[inline(always)]
    pub unsafe fn free(&self, block: Word, words: usize) {
        // SAFETY: the caller's. Every block has at least one word.
        unsafe {
            match Self::class_of(words) {
                Some(class) => Ptr::<Word>::new(block).raw().write(self.free[class].replace(block)),
                None => self.free_large(block),
            }
        }
    }

    /// # Safety
    /// As for `take_large`.
    #[inline(never)]
    unsafe fn free_large(&self, block: Word) {
        // SAFETY: the caller's.
        drop(unsafe { self.take_large(block) });
    }

    /// Moves a block to a larger one, which begins with the same `used` words.
    ///
    /// # Safety
    /// As for `free`.
    pub unsafe fn grow(&self, block: Word, words: usize, used: usize, new_words: usize) -> Word {
        if Self::class_of(words).is_none() {
            // SAFETY: the caller's, and a `MaybeUninit` needs no value. The system can often grow a
            // large block where it is.
            let mut vec = unsafe { self.take_large(block) };
            unsafe { vec.set_len(used) };
            vec.reserve_exact(new_words - used);
            return self.large(vec);
        }
        // SAFETY: the caller's.
        unsafe {
            let new = self.copy(block, used, new_words);
            self.free(block, words);
            new
        }
    }

    /// A new block that begins with these `used` words.
    ///
    /// # Safety
    /// There must be that many at the address, and no more than `new_words`.
    pub unsafe fn copy(&self, address: Word, used: usize, new_words: usize) -> Word {
        let new = self.allocate(new_words);
        // SAFETY: the caller's.
        unsafe {
            Ptr::<Word>::new(new)
                .raw()
                .copy_from_nonoverlapping(Ptr::<Word>::new(address).raw(), used)
        };
        new
    }

    /// Puts a value that needs no destructor into a block.
    #[inline]
    pub fn place<T>(&self, value: T) -> Ptr<T> {
        const { assert!(!std::mem::needs_drop::<T>() && align_of::<T>() <= align_of::<Word>()) };
        // SAFETY: the block is large enough, and is written before it is read.
        unsafe {
            let block = Ptr::<T>::new(self.allocate(size_of::<T>().div_ceil(size_of::<Word>())));
            block.raw().write(value);
            block
        }
    }

    /// # Safety
    /// The value must have come from `place`, and must not be used again.
    #[inline]
    pub unsafe fn remove<T>(&self, value: Ptr<T>) {
        // SAFETY: the caller's.
        unsafe { self.free(value.word(), size_of::<T>().div_ceil(size_of::<Word>())) }
    }

    /// # Safety
    /// The large block must be this heap's, and must not be used again.
    #[inline(never)]
    unsafe fn take_large(&self, block: Word) -> Vec<MaybeUninit<Word>> {
        let capacity = self.owned.borrow_mut().remove(&block).expect("the block is this heap's");
        // SAFETY: `large` noted this capacity for the address.
        unsafe { as_vec(block, capacity) }
    }

    /// Keeps a value until `destroy` is called for it, or the heap is dropped.
    pub fn adopt<T>(&self, value: T) -> Ptr<T> {
        const { assert!(align_of::<T>() <= align_of::<Word>()) };
        let destructor: unsafe fn(Word) -> usize = |tag| {
            // SAFETY: it is called once, with the tag of this value.
            unsafe { Ptr::<T>::new(tag + bytes(TAG_WORDS)).raw().drop_in_place() };
            TAG_WORDS + size_of::<T>().div_ceil(size_of::<Word>())
        };
        let block = self.allocate(TAG_WORDS + size_of::<T>().div_ceil(size_of::<Word>()));
        let mut adopted = self.adopted.borrow_mut();
        // SAFETY: the block has room for both, and lives until the value is destroyed.
        unsafe {
            let tag = Ptr::<Tag>::new(block);
            let own = Ptr::<T>::new(block + bytes(TAG_WORDS));
            tag.raw().write(Tag { index: adopted.len(), destructor });
            own.raw().write(value);
            adopted.push(tag);
            own
        }
    }

    /// # Safety
    /// The value must have come from `adopt`, and must not be used again.
    pub unsafe fn destroy(&self, address: Word) {
        // SAFETY: `adopt` put a tag before the value.
        let tag = unsafe { Ptr::<Tag>::new(address - bytes(TAG_WORDS)) };
        let index = tag.index;
        let mut adopted = self.adopted.borrow_mut();
        adopted.swap_remove(index);
        if let Some(moved) = adopted.get_mut(index) {
            moved.index = index;
        }
        // SAFETY: the caller's.
        unsafe { self.free(tag.word(), (tag.destructor)(tag.word())) }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: nothing is used again, and the values are dropped before their blocks are freed.
        unsafe {
            self.adopted.get_mut().drain(..).for_each(|tag| _ = (tag.destructor)(tag.word()));
            self.owned
                .get_mut()
                .drain()
                .for_each(|(block, capacity)| drop(as_vec(block, capacity)));
        }
    }
}
