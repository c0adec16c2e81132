//! Text, as UTF-8.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::LazyLock;

use super::{Header, IsObject, Kind, Layout, List};
use crate::encoding::characters;
use crate::ir::Type;
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::{Nullable, Ptr};

static LAYOUT: LazyLock<&Layout> = LazyLock::new(|| Layout::of(&Type::Text));

#[repr(C)]
pub struct Text {
    pub header: Header,
    /// The number of characters. The text is ASCII if that is also its `size` in bytes.
    pub len: Word,
    pub data: Word,
    pub size: Word,
    /// The size in words of the block that `data` is in, or zero while that is `short`.
    capacity: usize,
    /// The bytes of a text that fits here, with zeros after them. With a block, how many of its bytes
    /// come before `data`.
    pub short: u64,
    /// The characters of text that is not ASCII, once one has been asked for.
    characters: Nullable<List>,
}

impl IsObject for Text {
    const KIND: Kind = Kind::Text;
}

fn length(text: &str) -> Word {
    (if text.is_ascii() { text.len() } else { characters(text).count() }) as Word
}

impl Text {
    pub fn of(heap: &Heap, text: &str) -> Ptr<Self> {
        let mut new = Self::short(heap, 0, 0, 0);
        if !text.is_empty() {
            new.push(heap, text);
        }
        new
    }

    #[inline]
    fn short(heap: &Heap, short: u64, len: Word, size: Word) -> Ptr<Self> {
        let header = Header::new(heap, &LAYOUT);
        let characters = Nullable::NONE;
        let mut new =
            heap.place(Self { header, len, data: 0, size, capacity: 0, short, characters });
        new.data = new.word() + std::mem::offset_of!(Self, short) as Word;
        new
    }

    #[inline]
    pub fn copy(&self, heap: &Heap) -> Ptr<Self> {
        match self.capacity {
            0 => Self::short(heap, self.short, self.len, self.size),
            _ => Self::of(heap, self.as_str()),
        }
    }

    #[inline]
    pub fn equals(&self, other: &Self) -> bool {
        let are_short = self.capacity | other.capacity == 0;
        self.size == other.size
            && if are_short { self.short == other.short } else { self.as_str() == other.as_str() }
    }

    /// The whole text as a word, if it has fewer bytes than one: its bytes, below one more than their number.
    #[inline(always)]
    pub fn packed(&self) -> Option<NonZeroU64> {
        let bytes = match self.capacity {
            _ if self.size >= size_of::<Word>() as Word => return None,
            0 => u64::from_le(self.short),
            _ => self.as_str().bytes().rev().fold(0, |all, byte| all << 8 | u64::from(byte)),
        };
        NonZeroU64::new(bytes | (self.size as u64 + 1) << 56)
    }

    /// # Safety
    /// The text must not be used again.
    pub unsafe fn destroy(mut text: Ptr<Self>, heap: &Heap) {
        text.forget_characters(heap);
        // SAFETY: the caller's.
        unsafe {
            if text.capacity > 0 {
                heap.free(text.block(), text.capacity);
            }
            heap.remove(text);
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        // SAFETY: `push` wrote `size` bytes, all from strings, and `truncate` cuts between characters.
        unsafe {
            let first = match self.capacity {
                0 => std::ptr::from_ref(&self.short).cast(),
                _ => Ptr::<u8>::new(self.data).raw().cast_const(),
            };
            let bytes = std::slice::from_raw_parts(first, self.size as usize);
            std::str::from_utf8_unchecked(bytes)
        }
    }

    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.len == self.size
    }

    #[inline]
    fn skipped(&self) -> usize {
        if self.capacity == 0 { 0 } else { self.short as usize }
    }

    fn block(&self) -> Word {
        self.data - self.skipped() as Word
    }

    fn forget_characters(&mut self, heap: &Heap) {
        if let Some(list) = self.characters.take() {
            list.object().release(heap);
        }
    }

    #[inline]
    pub fn push(&mut self, heap: &Heap, more: &str) {
        let size = self.size as usize;
        let words = (self.skipped() + size + more.len()).div_ceil(size_of::<Word>());
        if words > self.capacity.max(1) {
            self.grow(heap, words);
        }
        if self.capacity == 0 {
            let bytes = more.bytes().enumerate();
            let added =
                bytes.fold(0, |all, (index, byte)| all | u64::from(byte) << (8 * (size + index)));
            self.short |= added.to_le();
        } else {
            // SAFETY: there is room, and `more` is not in this block, to which `self` is the only way.
            unsafe {
                Ptr::<u8>::new(self.data)
                    .raw()
                    .add(size)
                    .copy_from_nonoverlapping(more.as_ptr(), more.len())
            };
        }
        self.size += more.len() as Word;
        self.len += length(more);
        if let Some(mut list) = self.characters.get() {
            characters(more).for_each(|character| list.push(heap, &[character as Word]));
        }
    }

    /// Adds an ASCII character if that needs no new memory, and says whether it has.
    #[inline(always)]
    pub fn push_in_place(&mut self, code: u8) -> bool {
        let size = self.size as usize;
        let has_room = self.skipped() + size < self.capacity.max(1) * size_of::<Word>();
        let suits = has_room && code.is_ascii() && self.characters.get().is_none();
        if suits {
            match self.capacity {
                0 => self.short |= (u64::from(code) << (8 * size)).to_le(),
                // SAFETY: the block has room for the byte.
                _ => unsafe { Ptr::<u8>::new(self.data).raw().add(size).write(code) },
            }
            self.len += 1;
            self.size += 1;
        }
        suits
    }

    #[inline(never)]
    fn grow(&mut self, heap: &Heap, words: usize) {
        let capacity = Heap::capacity_for((words + 1).max(2 * self.capacity).max(4));
        // SAFETY: the block is this text's own, and a new one has a word for the short text.
        unsafe {
            if self.capacity == 0 {
                self.data = heap.allocate(capacity);
                Ptr::<u64>::new(self.data).raw().write(std::mem::take(&mut self.short));
            } else {
                self.data = heap.grow(self.block(), self.capacity, self.capacity, capacity)
                    + self.skipped() as Word;
            }
        }
        self.capacity = capacity;
    }

    pub fn truncate(&mut self, heap: &Heap, size: usize) {
        self.len -= length(&self.as_str()[size..]);
        if self.capacity == 0 {
            let mut short = self.short.to_ne_bytes();
            short[size..].fill(0);
            self.short = u64::from_ne_bytes(short);
        }
        self.size = size as Word;
        self.forget_characters(heap);
    }

    /// Keeps these characters, if the text is ASCII and they stay at least a quarter of its block. Says
    /// whether it has.
    pub fn keep_in_place(&mut self, heap: &Heap, kept: Range<usize>) -> bool {
        let bytes = self.capacity * size_of::<Word>();
        let suits = self.is_ascii() && self.capacity > 0 && 4 * kept.len() >= bytes;
        if suits {
            self.truncate(heap, kept.end);
            self.short += kept.start as u64;
            self.data += kept.start as Word;
            (self.len, self.size) = (kept.len() as Word, kept.len() as Word);
        }
        suits
    }

    /// The code of each character.
    pub fn codes(&mut self, heap: &Heap) -> &[Word] {
        if self.characters.get().is_none() {
            let codes: Vec<Word> =
                characters(self.as_str()).map(|character| character as Word).collect();
            self.characters = List::of(heap, Layout::of(&Type::Char.list()), &codes).into();
        }
        let list = self.characters.get().expect("the list has just been made");
        // SAFETY: the text holds the list until it is next changed.
        unsafe { (*list.raw()).words() }
    }
}
