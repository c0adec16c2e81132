//! An occupancy index: which members of a group are at a position, without looking at them all.

use super::Cx;
use crate::lir::Word;
use crate::runtime::objects::{Layout, List, hash_numbers, same_words};
use crate::runtime::ptr::{Nullable, Ptr, Words};

const NOBODY: u32 = u32::MAX;

/// A hash table of members by position, with a linked list in each bucket.
#[derive(Default)]
struct Buckets {
    first: Vec<u32>,
    /// For each member, its bucket and the next member in that.
    links: Vec<(u32, u32)>,
}

impl Buckets {
    fn bucket(&self, position: &[Word]) -> usize {
        (hash_numbers(position) >> (u64::BITS - self.first.len().ilog2())) as usize
    }

    fn link(&mut self, member: usize, position: &[Word]) {
        let bucket = self.bucket(position);
        self.links[member] =
            (bucket as u32, std::mem::replace(&mut self.first[bucket], member as u32));
    }

    fn unlink(&mut self, member: usize) {
        let (bucket, next) = self.links[member];
        let mut before = self.first[bucket as usize] as usize;
        if before == member {
            self.first[bucket as usize] = next;
            return;
        }
        while self.links[before].1 as usize != member {
            before = self.links[before].1 as usize;
        }
        self.links[before].1 = next;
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
        let member = buckets.links.len();
        buckets.links.push((0, 0));
        buckets.link(member, positions.item(member));
        index.is_current = (member < buckets.first.len()).into();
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
        buckets.first.clear();
        buckets.first.resize((4 * positions.len() + 2).next_power_of_two(), NOBODY);
        buckets.links.resize(positions.len(), (0, 0));
        positions.items().enumerate().for_each(|(member, position)| buckets.link(member, position));
        *index = Occupancy { is_current: 1, moving: 0, buckets: buckets.into() };
    }
    // SAFETY: the code passes the address of a position.
    let place = unsafe { place.take(positions.width()) };
    let mut found = List::new(&cx.heap, layout.lasting(), 4);
    let mut member = buckets.first[buckets.bucket(place)];
    while member != NOBODY {
        if same_words(place, positions.item(member as usize)) {
            found.push(&cx.heap, &[member.into()]);
        }
        member = buckets.links[member as usize].1;
    }
    found.words_mut().sort_unstable();
    found.word()
}
