//! Gives a bit to each item that a set in a search's state has held, so that the set is one word.
//!
//! Compiled code finds an item's bit by a perfect hash, and then compares the item whole.

use itertools::iproduct;

use super::Interner;
use crate::analysis::masks::{MaskedSet, WIDEST_ITEM};
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{HASH_FACTORS, Layout, List, Object, Table};
use crate::runtime::ptr::{Ptr, Words, address_of};
use crate::value::Point;

const MOST_ITEMS: usize = Word::BITS as usize;
pub const HASH_BITS: u32 = 12;
/// Each factor fits more than half the time, so only items that no factor can part use them all.
const MOST_FACTORS: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Member {
    /// Zero if this is no item.
    pub bit: Word,
    pub item: [Word; WIDEST_ITEM],
}

#[repr(C)]
pub struct Universe {
    pub factor: Word,
    /// The address of the mask for each number.
    pub masks: Word,
    pub members: [Member; MOST_ITEMS],
    /// By an item's hash, the index of the only member that it can be.
    pub places: [u8; 1 << HASH_BITS],
    len: usize,
    numbers: Interner,
    layout: &'static Layout,
    set: MaskedSet,
}

impl Universe {
    pub fn new(layout: &'static Layout, set: MaskedSet) -> Box<Self> {
        let mut universe = Box::new(Self {
            factor: HASH_FACTORS[0] as Word,
            masks: 0,
            members: [Member::default(); MOST_ITEMS],
            places: [0; 1 << HASH_BITS],
            len: 0,
            numbers: Interner::default(),
            layout,
            set,
        });
        universe.clear();
        universe
    }

    pub fn clear(&mut self) {
        self.members[..std::mem::take(&mut self.len)].fill(Member::default());
        self.numbers.reset(1);
    }

    /// Comes before a search on a grid of this size.
    pub fn begin(&mut self, [_, rows, cols]: Point) {
        if self.set.roams && (1..=MOST_ITEMS as Word).contains(&(rows * cols)) {
            iproduct!(0..rows, 0..cols).for_each(|(row, col)| _ = self.bit(&[row, col]));
        }
    }

    /// The number of sets, and their bytes.
    pub fn size(&self) -> (usize, usize) {
        (self.numbers.len(), size_of::<Word>() * self.numbers.len())
    }

    fn item(&self, index: usize) -> &[Word] {
        &self.members[index].item[..self.layout.key_width]
    }

    fn hash(&self, item: &[Word]) -> usize {
        let mix = |hash: Word, word: &Word| hash.wrapping_add(*word).wrapping_mul(self.factor);
        (item.iter().fold(0, mix) as u64 >> (u64::BITS - HASH_BITS)) as usize
    }

    /// Says whether the member's place was free of those before it.
    fn place(&mut self, index: usize) -> bool {
        let hash = self.hash(self.item(index));
        let old = usize::from(std::mem::replace(&mut self.places[hash], index as u8));
        old >= index || self.hash(self.item(old)) != hash
    }

    /// `None` if the item is new and cannot have a bit.
    fn bit(&mut self, item: &[Word]) -> Option<Word> {
        let known = usize::from(self.places[self.hash(item)]);
        if known < self.len && self.item(known) == item {
            return Some(self.members[known].bit);
        }
        let index = self.len;
        if index == MOST_ITEMS || self.set.is_ordered && index > 0 && self.item(index - 1) > item {
            return None;
        }
        self.members[index].bit = 1 << index;
        self.members[index].item[..item.len()].copy_from_slice(item);
        self.len += 1;
        let rehash = |own: &mut Self| {
            own.factor = own.factor.wrapping_mul(HASH_FACTORS[1] as Word);
            (0..=index).all(|index| own.place(index))
        };
        (self.place(index) || (0..MOST_FACTORS).any(|_| rehash(self))).then_some(1 << index)
    }

    #[inline(always)]
    fn number(&mut self, mask: Word) -> u32 {
        let (number, _) = self.numbers.intern(&[mask]);
        self.masks = address_of(self.numbers.get(0).as_ptr());
        number
    }

    /// The set's number, unless one of its items can have no bit.
    pub fn intern(&mut self, heap: &Heap, mut set: Ptr<Table>) -> Option<u32> {
        let items = set.sorted(heap);
        let mask = items.items().try_fold(0, |mask, item| Some(mask | self.bit(item)?));
        items.object().release(heap);
        Some(self.number(mask?))
    }

    /// A new object for the set with this number.
    pub fn decode(&self, heap: &Heap, number: u32) -> Object {
        self.set_of(heap, self.numbers.get(number as usize)[0])
    }

    fn set_of(&self, heap: &Heap, mask: Word) -> Object {
        let held = (0..self.len).filter(|index| mask >> index & 1 == 1);
        let mut items: smallvec::SmallVec<[_; 16]> = held.map(|index| self.item(index)).collect();
        items.sort_unstable();
        let mut list = List::new(heap, self.layout.list(), items.len());
        items.into_iter().for_each(|item| list.push(heap, item));
        Table::of_sorted(heap, self.layout, list).object()
    }
}

/// The item's bit, or zero if it can have none.
pub extern "C" fn admit(_: Ptr<Context>, mut universe: Ptr<Universe>, item: Words) -> Word {
    // SAFETY: the code passes the address of an item.
    let item = unsafe { item.take(universe.layout.key_width) };
    universe.bit(item).unwrap_or(0)
}

pub extern "C" fn number(_: Ptr<Context>, mut universe: Ptr<Universe>, mask: Word) -> Word {
    universe.number(mask).into()
}

pub extern "C" fn set_of(cx: Ptr<Context>, universe: Ptr<Universe>, mask: Word) -> Word {
    universe.set_of(&cx.heap, mask).word()
}
