//! An occupancy index: which members of a group are at a position, without looking at them all.
//!
//! It is a hash table of members by position, with a doubly linked list in each bucket. Compiled code
//! moves members and reads a bucket of one itself. See `lower::occupancy`.

use super::Cx;
use crate::lir::Word;
use crate::runtime::objects::{Layout, List};
use crate::runtime::ptr::{Nullable, Ptr, address_of};

/// A *node* is an index of the links: `END`, then the buckets, and then the members. Its link is the
/// next node. `END` and each member also have the previous node, in the link after that. So no link is a
/// special case.
const END: u32 = 0;
pub const FIRST_BUCKET: Word = 2;

/// Odd numbers with no pattern in their bits, which scatter the rows and the levels.
pub const SCATTER: [Word; 2] = [0x9E37_79B9_7F4A_7C15_u64 as Word, 0x6A09_E667_F3BC_C909];

/// It lies in the frame, where it starts as zeros.
#[repr(C)]
pub struct Occupancy {
    /// Compiled code clears this when it changes the positions other than one at a time.
    pub is_current: Word,
    /// The node of a member that may be in the wrong bucket, or zero. So a member that takes many
    /// steps is linked once.
    pub moving: Word,
    /// The address of `table`'s links.
    pub links: Word,
    pub first_member: Word,
    /// A bucket is the top bits of a sum of products, one for each axis. This is the column's factor.
    pub stride: Word,
    pub shift: Word,
    /// Room for the one member of a bucket.
    pub only: Word,
    table: Nullable<Vec<u32>>,
}

impl Occupancy {
    fn link(&self, links: &mut [u32], member: usize, position: &[Word]) {
        let factors = [self.stride].into_iter().chain(SCATTER);
        let products = position.iter().rev().zip(factors).map(|(at, by)| at.wrapping_mul(by));
        let sum = products.fold(0, Word::wrapping_add) as u64;
        let bucket = FIRST_BUCKET as usize + (sum >> self.shift) as usize;
        let node = self.first_member as usize + 2 * member;
        let first = std::mem::replace(&mut links[bucket], node as u32);
        (links[node], links[node + 1]) = (first, bucket as u32);
        links[first as usize + 1] = node as u32;
    }
}

/// Makes the index current.
pub extern "C" fn rebuild(cx: Cx, mut index: Ptr<Occupancy>, positions: Ptr<List>) -> Word {
    /// Fewer members share a bucket in a sparse table, but a large one leaves the cache.
    const MOST_SPARSE: usize = 1 << 13;
    let members = positions.len();
    let buckets = (8 * members + 64).min(MOST_SPARSE).max(4 * members).next_power_of_two();
    let buckets = buckets.min(cx.settings.thresholds.most_buckets);
    let mut links = index.table.get().unwrap_or_else(|| cx.heap.adopt(Vec::new()));
    let first_member = FIRST_BUCKET as usize + buckets;
    links.clear();
    links.resize(first_member + 2 * members, END);
    let shift = Word::BITS - buckets.ilog2();
    *index = Occupancy {
        is_current: 1,
        moving: 0,
        links: address_of(links.as_mut_ptr()),
        first_member: first_member as Word,
        // Neighbouring columns lie the golden ratio of buckets apart, and so share cache lines.
        stride: (1 << shift) + (SCATTER[0] as u64 >> buckets.ilog2()) as Word,
        shift: shift.into(),
        only: 0,
        table: links.into(),
    };
    positions.items().enumerate().for_each(|(member, at)| index.link(&mut links, member, at));
    0
}

/// The list's last position has just been added to a current index.
pub extern "C" fn born(_: Cx, mut index: Ptr<Occupancy>, positions: Ptr<List>) -> Word {
    let mut links = index.table.get().expect("it is current");
    let member = positions.len() - 1;
    links.extend([END; 2]);
    index.links = address_of(links.as_mut_ptr());
    index.link(&mut links, member, positions.item(member));
    index.is_current = (2 * member < index.first_member as usize).into();
    0
}

/// The list of a bucket's members from this node on, in the order of their numbers. Those that are not
/// `present` leave the bucket, where they would pile up.
pub extern "C" fn holders(
    cx: Cx,
    index: Ptr<Occupancy>,
    first: Word,
    present: Nullable<List>,
    layout: Ptr<Layout>,
) -> Word {
    let mut links = index.table.get().expect("it is current");
    let mut found = List::small(&cx.heap, layout.lasting());
    let mut node = first as usize;
    while node != END as usize {
        let member = (node - index.first_member as usize) / 2;
        let after = links[node];
        if present.get().is_none_or(|present| present.words().get(member) != Some(&0)) {
            found.push(&cx.heap, &[member as Word]);
        } else {
            let before = links[node + 1];
            (links[before as usize], links[after as usize + 1]) = (after, before);
            (links[node], links[node + 1]) = (END, END);
        }
        node = after as usize;
    }
    found.words_mut().sort_unstable();
    found.word()
}
