//! Numbers a search's keys in the order that they are first seen.

use super::pools::Interner;
use crate::engine::search::Node;

/// Keys of up to this many bits get a table with an entry for each, once they are many.
const DIRECT_BITS: u32 = 27;
const MANY: usize = if cfg!(test) { 64 } else { 1 << 12 };
const FIRST_ENTRIES: usize = 256;

#[derive(Default)]
pub struct Nodes {
    /// Keys of several words.
    wide: Interner<u64>,
    width: usize,
    /// Keys of one word, by their number.
    keys: Vec<u64>,
    /// One more than a key's number, or zero. It is indexed by the key itself if `is_direct`, and
    /// otherwise by its hash, going on to the next entry until the key or a zero is found.
    numbers: Vec<u32>,
    is_direct: bool,
    bits: u32,
}

impl Nodes {
    /// `bits` is how many a key of one word uses, or more if no table may be that large.
    pub fn reset(&mut self, width: usize, bits: u32) {
        self.wide.reset(width);
        self.numbers.clear();
        self.numbers.resize(FIRST_ENTRIES, 0);
        self.keys.clear();
        (self.width, self.bits, self.is_direct) = (width, bits, false);
    }

    pub fn len(&self) -> usize {
        self.keys.len() + self.wide.len()
    }

    #[inline]
    pub fn key(&self, node: Node) -> &[u64] {
        if self.width == 1 {
            std::slice::from_ref(&self.keys[node as usize])
        } else {
            self.wide.get(node as usize)
        }
    }

    #[inline]
    fn first_entry(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> (self.numbers.len().leading_zeros() + 1).min(63);
        (if self.is_direct { key } else { hash }) as usize
    }

    /// Reads what numbering these keys will read. No read waits for another here, so the cache
    /// misses of a large table overlap.
    pub fn prefetch(&self, keys: impl Iterator<Item = u64> + Clone) {
        if self.width == 1 && self.keys.len() > 4 * MANY {
            let numbers = keys.map(|key| self.numbers[self.first_entry(key)] as usize);
            std::hint::black_box(numbers.clone().fold(0, |all, number| all | number));
            if !self.is_direct {
                std::hint::black_box(
                    numbers.fold(0, |all, number| all | self.keys[number.saturating_sub(1)]),
                );
            }
        }
    }

    #[inline]
    pub fn number(&mut self, key: &[u64]) -> Node {
        let [key] = *key else { return self.wide.intern(key) as Node };
        let mut entry = self.first_entry(key);
        while let Some(number) = self.numbers[entry].checked_sub(1) {
            if self.is_direct || self.keys[number as usize] == key {
                return number;
            }
            entry = (entry + 1) & (self.numbers.len() - 1);
        }
        self.keys.push(key);
        self.numbers[entry] = self.keys.len() as u32;
        if !self.is_direct && self.keys.len() * 2 > self.numbers.len() {
            self.grow();
        }
        self.keys.len() as Node - 1
    }

    #[cold]
    fn grow(&mut self) {
        // With few keys for its size, a table would touch a page of memory for each.
        self.is_direct =
            self.bits <= DIRECT_BITS && self.keys.len() > MANY.max((1 << self.bits) / 1024);
        let entries = if self.is_direct {
            1 << self.bits
        } else {
            self.numbers.len() * if self.keys.len() < 16 * MANY { 4 } else { 2 }
        };
        self.numbers = Vec::new();
        self.numbers = vec![0; entries];
        for (number, key) in (1..).zip(&self.keys) {
            let mut entry = self.first_entry(*key);
            while self.numbers[entry] != 0 {
                entry = (entry + 1) & (entries - 1);
            }
            self.numbers[entry] = number;
        }
    }
}
