//! The memory of one context's objects.
//!
//! Small blocks come from lists of free ones, by size. The heap knows every block that it has given
//! out, so an error needs no unwinding in compiled code: dropping the heap frees them all.

use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, MaybeUninit};

use foldhash::HashMap;

use super::ptr::{Ptr, address_of, bytes};
use crate::lir::Word;

/// A small block has 2^n words, for an `n` below this.
const CLASSES: usize = 9;
const CHUNK_WORDS: usize = 1 << 13;

/// Frees what is at an address, given the size that was noted for it.
type Destructor = unsafe fn(Word, usize);

#[derive(Default)]
pub struct Heap {
    /// For each size, a free block whose first word is the next one, or zero.
    free: [Cell<Word>; CLASSES],
    /// The unused part of the latest chunk.
    next: Cell<Word>,
    end: Cell<Word>,
    /// Chunks, large blocks and adopted values.
    owned: RefCell<HashMap<Word, (Destructor, usize)>>,
    /// How many objects are alive.
    pub objects: Cell<usize>,
}

/// # Safety
/// The block must have come from `Heap::large`, with this capacity.
unsafe fn as_vec(address: Word, capacity: usize) -> Vec<MaybeUninit<Word>> {
    // SAFETY: the caller's.
    unsafe { Vec::from_raw_parts(Ptr::<MaybeUninit<Word>>::new(address).raw(), 0, capacity) }
}

impl Heap {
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
    #[inline]
    pub fn allocate(&self, words: usize) -> Word {
        let Some(class) = Self::class_of(words) else {
            return self.large(Vec::with_capacity(words));
        };
        let block = self.free[class].get();
        if block == 0 {
            return self.carve(1 << class);
        }
        // SAFETY: `free` wrote the link into this block.
        self.free[class].set(*unsafe { Ptr::<Word>::new(block) });
        block
    }

    fn carve(&self, words: usize) -> Word {
        if self.end.get() - self.next.get() < bytes(words) {
            self.next.set(self.large(Vec::with_capacity(CHUNK_WORDS)));
            self.end.set(self.next.get() + bytes(CHUNK_WORDS));
        }
        self.next.replace(self.next.get() + bytes(words))
    }

    #[inline(never)]
    fn large(&self, block: Vec<MaybeUninit<Word>>) -> Word {
        let mut block = ManuallyDrop::new(block);
        let address = address_of(block.as_mut_ptr());
        // SAFETY: the entry is called once, with the address and the capacity that it is noted under.
        let destructor: Destructor = |address, capacity| drop(unsafe { as_vec(address, capacity) });
        self.owned.borrow_mut().insert(address, (destructor, block.capacity()));
        address
    }

    /// # Safety
    /// The block must have come from this heap with this size, and must not be used again.
    #[inline]
    pub unsafe fn free(&self, block: Word, words: usize) {
        // SAFETY: the caller's. Every block has at least one word.
        unsafe {
            match Self::class_of(words) {
                Some(class) => Ptr::<Word>::new(block).raw().write(self.free[class].replace(block)),
                None => self.destroy(block),
            }
        }
    }

    /// Moves a block to a larger one, which begins with the same `used` words.
    ///
    /// # Safety
    /// As for `free`.
    pub unsafe fn grow(&self, block: Word, words: usize, used: usize, new_words: usize) -> Word {
        if Self::class_of(words).is_none() {
            let (_, capacity) =
                self.owned.borrow_mut().remove(&block).expect("the block is this heap's");
            // SAFETY: the caller's, and a `MaybeUninit` needs no value. The system can often grow a
            // large block where it is.
            let mut vec = unsafe { as_vec(block, capacity) };
            unsafe { vec.set_len(used) };
            vec.reserve_exact(new_words - used);
            return self.large(vec);
        }
        let new = self.allocate(new_words);
        // SAFETY: both blocks have `used` words, and the old one is not used again.
        unsafe {
            std::ptr::copy_nonoverlapping(
                Ptr::<Word>::new(block).raw(),
                Ptr::<Word>::new(new).raw(),
                used,
            );
            self.free(block, words);
        }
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

    /// Keeps a value until `destroy` is called for it, or the heap is dropped.
    pub fn adopt<T>(&self, value: T) -> Ptr<T> {
        let address = address_of(Box::into_raw(Box::new(value)));
        // SAFETY: the entry is called once, with the address of this box.
        let destructor: Destructor =
            |address, _| drop(unsafe { Box::from_raw(Ptr::<T>::new(address).raw()) });
        self.owned.borrow_mut().insert(address, (destructor, 0));
        // SAFETY: the box lives until it is destroyed.
        unsafe { Ptr::new(address) }
    }

    /// # Safety
    /// The adopted value or large block must not be used again.
    pub unsafe fn destroy(&self, address: Word) {
        let (destructor, size) =
            self.owned.borrow_mut().remove(&address).expect("the block is this heap's");
        // SAFETY: the entry was made for this address, and has been removed.
        unsafe { destructor(address, size) }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for (address, (destructor, size)) in self.owned.get_mut().drain() {
            // SAFETY: the entry was made for this address, and has been removed.
            unsafe { destructor(address, size) }
        }
    }
}
