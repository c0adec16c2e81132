//! An occupancy index: which members of a group are at a position, without looking at them all.

use super::Cx;
use crate::lir::Word;
use crate::runtime::objects::{Layout, List, hash_numbers, same_words};
use crate::runtime::ptr::{Nullable, Ptr, Words};

/// Positions that differ only in this many low bits of their last two words have neighbouring buckets.
const TILE_BITS: Word = 4;
const BUCKETS_PER_MEMBER: usize = 4;

/// A hash table of members by position, with a doubly linked list in each bucket. Its nodes are numbered:
/// `END`, then the buckets, and then the members. So no link is a special case.
#[derive(Default)]
struct Buckets {
    /// A power of two.
    count: usize,
    /// For each node.
    next: Vec<u32>,
    /// For `END` and each member.
    previous: Vec<u32>,
}

const END: u32 = 0;

impl Buckets {
    fn rebuild(&mut self, positions: &List) {
        self.count = (BUCKETS_PER_MEMBER * positions.len() + 2).next_power_of_two();
        self.next.clear();
        self.next.resize(1 + self.count + positions.len(), END);
        self.previous.resize(1 + positions.len(), END);
        positions.items().enumerate().for_each(|(member, position)| self.link(member, position));
    }

    /// Members that are near each other usually act one after the other, and then share cache lines.
    #[inline(always)]
    fn bucket(&self, position: &[Word]) -> usize {
        let (level, row, col) = match *position {
            [row, col] => (0, row, col),
            _ => (position[0], position[1], position[2]),
        };
        let tile =
            hash_numbers(&[row >> TILE_BITS ^ level.rotate_left(32), col >> TILE_BITS]) >> 32;
        let within = |word: Word| word as u64 % (1 << TILE_BITS);
        1 + ((tile + (within(row) << TILE_BITS | within(col))) as usize & (self.count - 1))
    }

    /// The node's place in `previous`. It must not be a bucket.
    #[inline(always)]
    fn place(&self, node: u32) -> usize {
        (node as usize).saturating_sub(self.count)
    }

    #[inline(always)]
    fn link(&mut self, member: usize, position: &[Word]) {
        let (node, bucket) = (1 + self.count + member, self.bucket(position));
        let first = std::mem::replace(&mut self.next[bucket], node as u32);
        let place = self.place(first);
        (self.next[node], self.previous[1 + member]) = (first, bucket as u32);
        self.previous[place] = node as u32;
    }

    #[inline(always)]
    fn unlink(&mut self, member: usize) {
        let (before, after) = (self.previous[1 + member], self.next[1 + self.count + member]);
        let place = self.place(after);
        (self.next[before as usize], self.previous[place]) = (after, before);
    }
}

/// It lies in the frame, where it starts as zeros.
#[repr(C)]
pub struct Occupancy {
    /// Compiled code clears this when it changes the positions other than one at a time.
    pub is_current: Word,
    /// One more than a member that may be in the wrong bucket, or zero. So a member that takes many
    /// steps is linked once.
    pub moving: Word,
    buckets: Nullable<Buckets>,
}

impl Occupancy {
    /// Links the member that was moving, and takes this value in its place.
    #[inline(always)]
    fn settle(&mut self, positions: &List, moving: Word) {
        let member = (std::mem::replace(&mut self.moving, moving) as usize).checked_sub(1);
        let buckets = self.buckets.get().filter(|_| self.is_current != 0);
        if let Some((mut buckets, member)) = buckets.zip(member) {
            buckets.unlink(member);
            buckets.link(member, positions.item(member));
        }
    }
}

/// The position of a member other than the moving one has just changed.
pub extern "C" fn moved(
    _: Cx,
    mut index: Ptr<Occupancy>,
    positions: Ptr<List>,
    member: Word,
) -> Word {
    index.settle(&positions, member + 1);
    0
}

/// The list's last position has just been added.
pub extern "C" fn born(_: Cx, mut index: Ptr<Occupancy>, positions: Ptr<List>) -> Word {
    if let Some(mut buckets) = index.buckets.get().filter(|_| index.is_current != 0) {
        let member = positions.len() - 1;
        buckets.next.push(END);
        buckets.previous.push(END);
        buckets.link(member, positions.item(member));
        index.is_current = (member < buckets.count).into();
    }
    0
}

/// The list of the members at the place, in the order of their numbers.
pub extern "C" fn holders(
    cx: Cx,
    mut index: Ptr<Occupancy>,
    positions: Ptr<List>,
    place: Words,
    layout: Ptr<Layout>,
) -> Word {
    index.settle(&positions, 0);
    let mut buckets = index.buckets.get().unwrap_or_else(|| cx.heap.adopt(Buckets::default()));
    if index.is_current == 0 {
        buckets.rebuild(&positions);
        *index = Occupancy { is_current: 1, moving: 0, buckets: buckets.into() };
    }
    // SAFETY: the code passes the address of a position.
    let place = unsafe { place.take(positions.width()) };
    let mut found = List::new(&cx.heap, layout.lasting(), 4);
    let mut node = buckets.next[buckets.bucket(place)];
    while node != END {
        let member = buckets.place(node) - 1;
        if same_words(place, positions.item(member)) {
            found.push(&cx.heap, &[member as Word]);
        }
        node = buckets.next[node as usize];
    }
    found.words_mut().sort_unstable();
    found.word()
}
