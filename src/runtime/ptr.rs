//! Addresses, as compiled code holds them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::lir::{WORD_BYTES, Word};

/// The address of a `T`, in a word.
///
/// A `Ptr` comes from `Ptr::new`, whose caller vouches for it, or is a routine's argument, for which
/// the lowering does. Either way the `T` lives as long as the `Ptr` is used, one thread uses it, and
/// no reference made from it is kept across a call that could reach the same `T`.
#[repr(transparent)]
pub struct Ptr<T>(Word, PhantomData<*mut T>);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl<T> Ptr<T> {
    /// # Safety
    /// The word must be the address of a `T`, under the terms that `Ptr` states.
    #[inline(always)]
    pub unsafe fn new(address: Word) -> Self {
        Self(address, PhantomData)
    }

    #[inline(always)]
    pub fn word(self) -> Word {
        self.0
    }

    #[inline(always)]
    pub fn raw(self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0 as usize)
    }
}

impl<T> Deref for Ptr<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: see `Ptr`.
        unsafe { &*self.raw() }
    }
}

impl<T> DerefMut for Ptr<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: see `Ptr`.
        unsafe { &mut *self.raw() }
    }
}

/// A `Ptr` or zero.
#[repr(transparent)]
pub struct Nullable<T>(Word, PhantomData<*mut T>);

impl<T> Clone for Nullable<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Nullable<T> {}

impl<T> Nullable<T> {
    pub const NONE: Self = Self(0, PhantomData);

    #[inline(always)]
    pub fn get(self) -> Option<Ptr<T>> {
        (self.0 != 0).then_some(Ptr(self.0, PhantomData))
    }

    pub fn take(&mut self) -> Option<Ptr<T>> {
        std::mem::replace(self, Self::NONE).get()
    }
}

impl<T> From<Ptr<T>> for Nullable<T> {
    fn from(pointer: Ptr<T>) -> Self {
        Self(pointer.0, PhantomData)
    }
}

pub fn address_of<T>(pointer: *const T) -> Word {
    pointer.expose_provenance() as Word
}

pub const fn bytes(words: usize) -> Word {
    words as Word * WORD_BYTES
}

/// The first of some words, whose number the receiver knows from a layout.
pub type Words = Ptr<Word>;

impl Words {
    /// # Safety
    /// There must be this many words, and nothing else may change them while the slice is in use.
    #[inline(always)]
    pub unsafe fn take<'w>(self, count: usize) -> &'w mut [Word] {
        // SAFETY: the caller's.
        unsafe { std::slice::from_raw_parts_mut(self.raw(), count) }
    }
}

/// Calls compiled code.
///
/// # Safety
/// `entry` must be the address of an `extern "C" fn(Word) -> Word` that takes this argument.
#[inline(always)]
pub unsafe fn call_at(entry: usize, argument: Word) -> Word {
    // SAFETY: the caller's.
    let entry: extern "C" fn(Word) -> Word =
        unsafe { std::mem::transmute(std::ptr::with_exposed_provenance::<()>(entry)) };
    entry(argument)
}
