//! Retrograde analysis over keys, for a game for a win whose positions can come back.
//!
//! A move adds some difference to a key, and on a grid few differences occur. So the moves are kept as
//! the diagonals of a sparse matrix: each key has a bit for each difference by which it is reached.

use super::{Attempted, Call, RecordTag};
use crate::analysis::kernels::Recurrence;
use crate::ir::Slot;
use crate::lir::Word;
use crate::runtime::code::Output;
use crate::runtime::kernels::prefetch;
use crate::value::ones;

/// Every key takes memory, also one that is never reached.
const MOST_BITS: u32 = 25;
/// With more differences than this, a list of the moves takes less memory.
const MOST_DIAGONALS: usize = 512;
const PLANE: usize = u32::BITS as usize;
/// The keys that wait to be expanded are looked for in pages of this many words of marks.
const PAGE: usize = 16;
/// How many keys ahead their memory is fetched.
const LOOKAHEAD: usize = 12;

/// The moves that lead to each key.
#[derive(Default)]
struct Diagonals {
    differences: Vec<Word>,
    /// By a difference plus the number of keys: one more than its index, or zero.
    indexes: Vec<u16>,
    /// For each `PLANE` differences, the bits of each key.
    planes: Vec<Vec<u32>>,
}

impl Diagonals {
    fn new(keys: usize) -> Self {
        Self { indexes: vec![0; 2 * keys], ..Self::default() }
    }

    /// Every move must lead to one of these pages.
    fn clear(&mut self, pages: impl Iterator<Item = usize>) {
        for difference in self.differences.drain(..) {
            let place = (self.indexes.len() / 2) as Word + difference;
            self.indexes[place as usize] = 0;
        }
        for page in pages {
            self.planes.iter_mut().for_each(|plane| plane[page * 64 * PAGE..][..64 * PAGE].fill(0));
        }
    }

    /// Says whether the move is new, or gives `None` if there is no room for its difference.
    #[inline(always)]
    fn add(&mut self, from: Word, to: Word, affords: impl Fn(u64) -> bool) -> Option<bool> {
        let place = ((self.indexes.len() / 2) as Word + to - from) as usize;
        if self.indexes[place] == 0 {
            self.indexes[place] = self.add_difference(to - from, affords)?;
        }
        let index = usize::from(self.indexes[place] - 1);
        let bits = &mut self.planes[index / PLANE][to as usize];
        let bit = 1 << (index % PLANE);
        Some(std::mem::replace(bits, *bits | bit) & bit == 0)
    }

    #[cold]
    fn add_difference(&mut self, difference: Word, affords: impl Fn(u64) -> bool) -> Option<u16> {
        let count = self.differences.len();
        let keys = self.indexes.len() / 2;
        if count == PLANE * self.planes.len() {
            let has_room = count < MOST_DIAGONALS && affords(4 * keys as u64);
            self.planes.push(has_room.then(|| vec![0; keys])?);
        }
        self.differences.push(difference);
        Some(count as u16 + 1)
    }

    #[inline(always)]
    fn each_predecessor(&self, key: usize, mut see: impl FnMut(usize)) {
        for (plane, differences) in self.planes.iter().zip(self.differences.chunks(PLANE)) {
            for bit in ones(plane[key].into()) {
                see((key as Word - differences[bit]) as usize);
            }
        }
    }
}

/// The keys that have been reached. The least are expanded first, because neighbours in that order
/// share their memory and their branches.
#[derive(Default)]
struct Frontier {
    reached: Vec<u64>,
    expanded: Vec<u64>,
    /// For each page, 1 if it has a key that waits.
    waiting: Vec<u8>,
    /// The pages that have had a key expanded.
    used: Vec<usize>,
}

impl Frontier {
    fn new(keys: usize) -> Self {
        let marks = || vec![0; keys / 64];
        let waiting = vec![0; keys / 64 / PAGE];
        Self { reached: marks(), expanded: marks(), waiting, used: Vec::new() }
    }

    /// Leaves no key, and gives the pages that had any.
    fn clear(&mut self) -> impl Iterator<Item = usize> {
        self.used.extend(memchr::memchr_iter(1, &self.waiting));
        self.used.drain(..).inspect(|page| {
            self.waiting[*page] = 0;
            self.reached[page * PAGE..][..PAGE].fill(0);
            self.expanded[page * PAGE..][..PAGE].fill(0);
        })
    }

    #[inline(always)]
    fn reach(&mut self, key: Word) {
        let word = key as usize / 64;
        let bit = 1 << (key as usize % 64);
        if self.reached[word] & bit == 0 {
            self.reached[word] |= bit;
            self.waiting[word / PAGE] = 1;
        }
    }

    /// Replaces the batch by the waiting keys of one page, and says whether there were any.
    fn take(&mut self, batch: &mut Vec<Word>) -> bool {
        const { assert!(64 * PAGE <= RecordTag::LARGEST_BATCH) };
        let Some(page) = memchr::memchr(1, &self.waiting) else { return false };
        self.waiting[page] = 0;
        if self.expanded[page * PAGE..][..PAGE] == [0; PAGE] {
            self.used.push(page);
        }
        batch.clear();
        for word in page * PAGE..(page + 1) * PAGE {
            let before = std::mem::replace(&mut self.expanded[word], self.reached[word]);
            super::ordered::add_keys(batch, word, self.reached[word] ^ before, 0);
        }
        true
    }
}

#[derive(Default)]
pub struct Memory {
    frontier: Frontier,
    moves: Diagonals,
    /// For each key: its moves that are not known to lose, or zero once it is decided.
    open: Vec<u16>,
    /// The positions that are decided and equally far from the end, and those one move further.
    layers: [Layer; 2],
    batch: Vec<Word>,
}

impl Memory {
    fn reset(&mut self, keys: usize) {
        let keys = keys.max(64 * PAGE);
        if self.open.len() < keys {
            self.frontier = Frontier::new(keys);
            self.moves = Diagonals::new(keys);
            self.open = vec![0; keys];
        }
        self.moves.clear(self.frontier.clear());
        self.layers.iter_mut().flatten().for_each(Vec::clear);
    }
}

/// The positions in which the side to move loses, and those in which it wins.
type Layer = [Vec<u32>; 2];

/// What a position's moves that end the game come to.
#[derive(Clone, Copy, Default)]
struct Endings {
    wins: bool,
    loses: bool,
    draws: bool,
}

impl Call<'_> {
    /// Gives each key that can be reached its `Recurrence::Win`, as far as perfect play from the start
    /// needs it, and gives the number of states. `None` gives the method up.
    pub(super) fn work_backwards(
        &mut self,
        mover: Slot,
        memory: &mut Memory,
        values: &mut [Word],
    ) -> Attempted<Option<usize>> {
        let fits = values.len() <= 1 << MOST_BITS;
        let Some(mover) = self.keys.first_field(mover).filter(|_| fits) else { return Ok(None) };
        memory.reset(values.len());
        let starts = self.open_starts()?;
        starts.iter().for_each(|start| memory.frontier.reach(*start));
        self.expander(Output::Records)?;
        let mut states = 0;
        while memory.frontier.take(&mut memory.batch) {
            self.expand_batch(&memory.batch)?;
            let is_sparse = memory.frontier.used.len() > 256 + states / 16;
            if is_sparse || self.add_moves(mover, memory).is_none() {
                return Ok(None);
            }
            memory.batch.iter().for_each(|key| values[*key as usize] = 0);
            states += memory.batch.len();
            self.add_work(memory.batch.len())?;
        }
        self.decide(mover, memory, values, &starts)?;
        Ok(Some(states))
    }

    /// 1 if the first side is to move, and -1 if the second is.
    #[inline(always)]
    fn sign(&self, mover: usize, key: Word) -> Word {
        2 * self.keys.value(mover, &[key]) - 3
    }

    /// Takes in the records of the batch.
    fn add_moves(&self, mover: usize, memory: &mut Memory) -> Option<()> {
        let Memory { frontier, moves, open, layers, batch } = memory;
        let mut records = super::records::written(self.registers).as_chunks::<2>().0;
        for (index, from) in batch.iter().copied().enumerate() {
            let mut count = 0;
            let mut endings = Endings::default();
            while let [[to, tag], rest @ ..] = records
                && RecordTag(*tag).parent() == index
            {
                records = rest;
                let Some(stop) = RecordTag(*tag).stop() else {
                    count += u16::from(moves.add(from, *to, |bytes| self.cx.watch.affords(bytes))?);
                    frontier.reach(*to);
                    continue;
                };
                let sign = self.sign(mover, from) as i8;
                match sign * self.run.stops[stop as usize].winner.side(sign) {
                    1 => endings.wins = true,
                    -1 => endings.loses = true,
                    _ => endings.draws = true,
                }
            }
            let Endings { wins, loses, draws } = endings;
            count = if wins { 0 } else { count + u16::from(draws) };
            open[from as usize] = count;
            if count == 0 {
                layers[usize::from(wins || loses)][usize::from(wins)].push(from as u32);
            }
        }
        Some(())
    }

    /// Goes backwards from the ends until the starts are decided, or nothing more can be.
    fn decide(
        &self,
        mover: usize,
        Memory { moves, open, layers: [layer, next], .. }: &mut Memory,
        values: &mut [Word],
        starts: &[Word],
    ) -> Attempted<()> {
        let mut worth = Recurrence::WIN;
        let mut undecided = starts;
        while !undecided.is_empty() && layer.iter().chain(&*next).any(|keys| !keys.is_empty()) {
            for (keys, wins) in layer.iter_mut().zip([false, true]) {
                let decided = &mut next[usize::from(!wins)];
                let mut len = decided.len();
                for (index, key) in keys.iter().map(|key| *key as usize).enumerate() {
                    if let Some(later) = keys.get(index + LOOKAHEAD).map(|key| *key as usize) {
                        prefetch(&values[later]);
                        prefetch(&open[later]);
                        moves.planes.iter().for_each(|plane| prefetch(&plane[later]));
                    }
                    let sign = self.sign(mover, key as Word);
                    values[key] = if wins { sign * worth } else { -sign * worth };
                    if decided.len() <= len + moves.differences.len() {
                        decided.resize(2 * len + moves.differences.len() + 1, 0);
                    }
                    // Without a branch, because which positions this decides cannot be predicted.
                    moves.each_predecessor(key, |before| {
                        let count = open[before];
                        open[before] = if wins { count.saturating_sub(1) } else { 0 };
                        decided[len] = before as u32;
                        len += usize::from(if wins { count == 1 } else { count > 0 });
                    });
                }
                decided.truncate(len);
                keys.clear();
            }
            while let [start, rest @ ..] = undecided
                && values[*start as usize] != 0
            {
                undecided = rest;
            }
            std::mem::swap(layer, next);
            worth -= 1;
            self.cx.watch.check()?;
        }
        Ok(())
    }
}
