//! A binary heap of keys, whose objects it holds.

use super::Entry;
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Layout, compare, copy_words, release_all, retain_all};

pub struct Queue {
    layout: &'static Layout,
    is_greatest: bool,
    pub keys: Vec<Word>,
}

impl Queue {
    pub fn new(layout: &'static Layout, is_greatest: bool) -> Self {
        Self { layout, is_greatest, keys: Vec::new() }
    }

    #[inline(always)]
    pub fn key(&self, index: usize) -> &[Word] {
        &self.keys[index * self.layout.key_width..][..self.layout.key_width]
    }

    #[inline(always)]
    fn precedes(&self, heap: &Heap, first: &[Word], second: &[Word]) -> bool {
        let (first, second) = if self.is_greatest { (second, first) } else { (first, second) };
        match self.layout.has_integer_key {
            true => first.iter().zip(second).find(|(a, b)| a != b).is_some_and(|(a, b)| a < b),
            false => compare(heap, self.layout.key(), first, second).is_lt(),
        }
    }

    #[inline(always)]
    fn move_key(&mut self, from: usize, to: usize) {
        let width = self.layout.key_width;
        (0..width).for_each(|word| self.keys[to * width + word] = self.keys[from * width + word]);
    }

    /// Puts the key into the gap at this index, or as far above it as it belongs.
    fn sift_up(&mut self, heap: &Heap, mut gap: usize, key: &[Word]) {
        while gap > 0 && self.precedes(heap, key, self.key((gap - 1) / 2)) {
            self.move_key((gap - 1) / 2, gap);
            gap = (gap - 1) / 2;
        }
        copy_words(&mut self.keys[gap * key.len()..][..key.len()], key);
    }

    pub fn push(&mut self, heap: &Heap, key: &[Word]) {
        retain_all(self.layout.key(), key);
        let gap = self.keys.len() / key.len();
        self.keys.extend_from_slice(key);
        self.sift_up(heap, gap, key);
    }

    pub fn pop(&mut self, heap: &Heap) {
        release_all(heap, self.layout.key(), self.key(0));
        let count = self.keys.len() / self.layout.key_width - 1;
        let last = Entry::from_slice(self.key(count));
        let mut gap = 0;
        while 2 * gap + 1 < count {
            let left = 2 * gap + 1;
            let child = left
                + usize::from(
                    left + 1 < count && self.precedes(heap, self.key(left + 1), self.key(left)),
                );
            self.move_key(child, gap);
            gap = child;
        }
        self.sift_up(heap, gap, &last);
        self.keys.truncate(count * last.len());
    }
}
