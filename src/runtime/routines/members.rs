//! Routines for the list of a group's members.

use super::lists::{remove_where, splice};
use super::{Cx, unshared};
use crate::lir::Word;
use crate::runtime::objects::List;
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::Trail;

/// The members' numbers, sorted by their positions and then by themselves.
pub extern "C" fn reading_order(cx: Cx, members: Ptr<List>, positions: Ptr<List>) -> Word {
    /// Single words sort several times faster, and hold three numbers of this many bits.
    const BITS: u32 = 21;
    let mut sorted = List::of(&cx.heap, members.header.layout, members.words());
    let position = |member: Word| positions.item(member as usize);
    let numbers = sorted.words_mut();
    if sort_by_counting(numbers, &positions).is_some() {
        return sorted.word();
    }
    let is_small = positions.width() == 2
        && positions.words().iter().fold(positions.len, |all, word| all | word) >> BITS == 0;
    if is_small {
        numbers.iter_mut().for_each(|member| {
            *member |= (position(*member)[0] << BITS | position(*member)[1]) << BITS
        });
        numbers.sort_unstable();
        numbers.iter_mut().for_each(|member| *member &= (1 << BITS) - 1);
    } else {
        numbers.sort_unstable_by_key(|member| (position(*member), *member));
    }
    sorted.word()
}

/// Edits: `delete` for a group's members, which are in rising order.
pub extern "C" fn delete_member(
    cx: Cx,
    trail: Nullable<Trail>,
    list: Ptr<List>,
    member: Word,
) -> Word {
    let Ok(place) = list.words().binary_search(&member) else { return list.word() };
    let list = unshared(&cx.heap, trail, list);
    splice(&cx.heap, trail, list, place..place + 1, &[], 0);
    list.word()
}

/// Edits: removes the members whose item in `present` is false.
pub extern "C" fn delete_absent(
    cx: Cx,
    trail: Nullable<Trail>,
    members: Ptr<List>,
    present: Ptr<List>,
) -> Word {
    remove_where(&cx.heap, trail, members, |member| present.words()[member[0] as usize] == 0)
}

/// A radix sort with one pass for each axis. `None`, with nothing done, unless the members are many,
/// in rising order, and close together.
fn sort_by_counting(members: &mut [Word], positions: &List) -> Option<()> {
    const FEWEST: usize = 48;
    if members.len() < FEWEST || !members.is_sorted() {
        return None;
    }
    let (words, width) = (positions.words(), positions.width());
    let coordinate = |member: Word, axis: usize| words[member as usize * width + axis];
    let stretch_along = |axis: usize| {
        let all = members.iter().map(|member| coordinate(*member, axis));
        let (low, high) =
            all.fold((Word::MAX, Word::MIN), |(low, high), own| (low.min(own), high.max(own)));
        let span = usize::try_from(high.checked_sub(low)?).ok()?;
        (span < 8 * members.len()).then_some((low, span))
    };
    let stretches: Vec<(Word, usize)> = (0..width).map(stretch_along).collect::<Option<_>>()?;
    let mut unsorted = vec![0; members.len()];
    for (axis, (low, span)) in stretches.into_iter().enumerate().rev() {
        let digit = |member: Word| (coordinate(member, axis) - low) as usize;
        let mut places = vec![0_u32; span + 1];
        members.iter().for_each(|member| places[digit(*member)] += 1);
        places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
        unsorted.copy_from_slice(members);
        for member in &unsorted {
            let place = &mut places[digit(*member)];
            members[*place as usize] = *member;
            *place += 1;
        }
    }
    Some(())
}
