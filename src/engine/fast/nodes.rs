//! Numbers a search's keys in the order that they are first seen.

use std::hint::{black_box, select_unpredictable};

use crate::diagnostic::Fallible;
use crate::engine::search::{self, Node};
use crate::value::zeroes;

/// Keys of up to this many bits get a table with an entry for each, once they are many.
const DIRECT_BITS: u32 = 27;
/// After a small search, the next gets a table for this many keys round its first.
const WINDOW: usize = if cfg!(test) { 1 << 6 } else { 1 << 18 };
const MANY: usize = if cfg!(test) { 64 } else { 1 << 12 };
const FIRST_ENTRIES: usize = if cfg!(test) { 4 } else { 512 };

#[derive(Default)]
pub struct Nodes {
    /// By their number, `width` words each, and then room for more.
    keys: Vec<u64>,
    width: usize,
    count: usize,
    /// One more than a key's number, or zero. A key is in the entry that `place` gives, or in one
    /// after it with no zero between.
    entries: Vec<u32>,
    index: Index,
    bits: u32,
    /// Whether a search has left its window, so that later ones get none.
    has_strayed: bool,
    places: Vec<(usize, u32)>,
}

#[derive(Clone, Copy, Default)]
struct Index {
    /// Whether the key itself says which entry is its own.
    is_direct: bool,
    /// The key that a direct table starts with.
    first: u64,
    /// What takes a hash to an entry.
    shift: u32,
    /// The bits of an entry that hold its number. The others hold more of the hash, so that few
    /// wrong keys are read.
    number_bits: u32,
}

impl Index {
    fn new(entries: usize, is_direct: bool) -> Self {
        let number_bits = u32::try_from(entries - 1).ok().filter(|_| !is_direct);
        Self {
            is_direct,
            first: 0,
            shift: 64 - entries.ilog2().max(1),
            number_bits: number_bits.unwrap_or(u32::MAX),
        }
    }

    /// A key's own entry in a direct table, which may lie past its end. Rows are a power of two apart
    /// and would crowd each other out of the cache, so the high bits shuffle the lines of each page.
    #[inline(always)]
    fn own_place(self, key: u64) -> usize {
        let offset = key.wrapping_sub(self.first) as usize;
        offset ^ offset >> 6 & 0x3F0
    }

    /// The first entry that may hold the key, and the bits that it would have beside its number.
    #[inline(always)]
    fn place(self, key: &[u64]) -> (usize, u32) {
        if self.is_direct {
            return (self.own_place(key[0]), 0);
        }
        let mix = |hash: u64, word: &u64| {
            let product = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            product ^ product >> 32
        };
        // One product would send the cells of a grid to entries at even distances, which pile up.
        let hash = key.iter().fold(0, mix).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((hash >> self.shift) as usize, hash as u32 & !self.number_bits)
    }
}

impl Nodes {
    /// `bits` is how many a key of one word uses, or more if no table may be that large.
    pub fn reset(&mut self, width: usize, bits: u32) {
        let suits_window = width == 1 && (1..MANY).contains(&self.count) && !self.has_strayed;
        if suits_window && self.is_window() {
            self.keys[..self.count]
                .iter()
                .for_each(|key| self.entries[self.index.own_place(*key)] = 0);
        } else if suits_window {
            (self.entries, self.index) = (vec![0; WINDOW], Index::new(WINDOW, true));
        } else {
            // A run is often about as large as the one before.
            let entries = (4 * self.count).next_power_of_two().clamp(FIRST_ENTRIES, 4 * MANY);
            self.entries.clear();
            self.entries.resize(entries, 0);
            self.index = Index::new(entries, false);
        }
        (self.width, self.count, self.bits) = (width, 0, bits);
    }

    /// Whether the keys, of one word, would touch few pages of a table with a bit for each.
    pub fn are_clustered(&self) -> bool {
        const PAGE_BYTES: usize = 4096;
        let pages = self.keys(0..self.count).iter().map(|key| key / (8 * PAGE_BYTES as u64));
        pages.collect::<foldhash::HashSet<u64>>().len() * PAGE_BYTES <= self.count * 64
    }

    fn is_window(&self) -> bool {
        self.index.is_direct && self.entries.len() == WINDOW
    }

    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn key(&self, node: Node) -> &[u64] {
        self.keys(node as usize..node as usize + 1)
    }

    #[inline]
    pub fn keys(&self, nodes: std::ops::Range<usize>) -> &[u64] {
        &self.keys[nodes.start * self.width..nodes.end * self.width]
    }

    /// Calls `see` with each record, of `words` words that start with a key, its number and whether it
    /// is new. `width` is the keys' own, which lets a caller have the loop compiled for a constant.
    #[inline(always)]
    pub fn number(
        &mut self,
        records: &[u64],
        width: usize,
        words: usize,
        mut see: impl FnMut(&[u64], Node, bool),
    ) -> Fallible<()> {
        let batch = records.len() / words;
        if self.count == 0 && self.index.is_direct && batch > 0 {
            self.index.first = records[0].wrapping_sub(WINDOW as u64 / 2);
        }
        if (self.count + batch) * width > self.keys.len()
            || !self.index.is_direct && (self.count + batch) * 2 > self.entries.len()
        {
            self.make_room(batch)?;
        }
        if self.count > 4 * MANY && !self.is_window() {
            self.prefetch(records, words);
        }
        // Whether a key is new cannot be predicted, so only a clash branches. Each key is put where a
        // new one belongs, and an empty entry stands for that number.
        let mut records = records.chunks_exact(words);
        if self.index.is_direct {
            let (index, keys, entries, mut count) =
                (self.index, &mut self.keys[..], &mut self.entries[..], self.count);
            while let Some(record) = records.clone().next()
                && let Some(entry) = entries.get_mut(index.own_place(record[0]))
            {
                let found = *entry;
                keys[count] = record[0];
                count += usize::from(found == 0);
                *entry = select_unpredictable(found == 0, count as u32, found);
                see(record, *entry - 1, found == 0);
                records.next();
            }
            self.count = count;
            if records.len() == 0 {
                return Ok(());
            }
            self.has_strayed = true;
            self.rebuild(self.count + records.len(), false);
        }
        let (index, keys, entries, mut count) =
            (self.index, &mut self.keys[..], &mut self.entries[..], self.count);
        for record in records {
            let key = &record[..width];
            let (mut entry, check) = index.place(key);
            keys[count * width..][..width].copy_from_slice(key);
            loop {
                let is_new = entries[entry] == 0;
                let found = select_unpredictable(is_new, count as u32 + 1, entries[entry] ^ check);
                if found <= index.number_bits
                    && keys[(found as usize - 1) * width..][..width].iter().eq(key)
                {
                    entries[entry] = found | check;
                    count += usize::from(is_new);
                    break see(record, found - 1, is_new);
                }
                entry = (entry + 1) & (entries.len() - 1);
            }
        }
        self.count = count;
        Ok(())
    }

    /// Reads what numbering these records will read. No read waits for another here, so the cache
    /// misses of a large table overlap.
    #[inline(never)]
    fn prefetch(&mut self, records: &[u64], words: usize) {
        let Self { index, width, .. } = *self;
        self.places.clear();
        self.places.extend(records.chunks_exact(words).map(|record| index.place(&record[..width])));
        let found = self.places.iter().map(|(entry, check)| self.entries[*entry] ^ check);
        black_box(found.clone().fold(0, |all, number| all | number));
        if !index.is_direct {
            let first_word = |number: u32| {
                let number = select_unpredictable(number > index.number_bits, 0, number);
                self.keys[number.saturating_sub(1) as usize * width]
            };
            black_box(found.fold(0, |all, number| all | first_word(number)));
        }
    }

    #[cold]
    fn make_room(&mut self, batch: usize) -> Fallible<()> {
        let most = self.count + batch;
        search::admit_states(most)?;
        self.keys.resize(self.keys.len().max((most + MANY) * self.width), 0);
        if self.index.is_direct || most * 2 <= self.entries.len() {
            return Ok(());
        }
        // With few keys for its size, a table would touch a page of memory for each.
        let is_direct = self.bits <= DIRECT_BITS && self.count > MANY.max((1 << self.bits) / 1024);
        self.rebuild(most, is_direct);
        Ok(())
    }

    /// Makes a new table, for at least `most` keys.
    #[cold]
    fn rebuild(&mut self, most: usize, is_direct: bool) {
        self.entries = Vec::new();
        self.entries = match is_direct {
            true => vec![0; 1 << self.bits],
            false => zeroes(most.next_power_of_two() * if most < 256 * MANY { 4 } else { 2 }),
        };
        self.index = Index::new(self.entries.len(), is_direct);
        for (number, key) in
            (1..).zip(self.keys[..self.count * self.width].chunks_exact(self.width))
        {
            let (mut entry, check) = self.index.place(key);
            while self.entries[entry] != 0 {
                entry = (entry + 1) & (self.entries.len() - 1);
            }
            self.entries[entry] = number | check;
        }
    }
}
