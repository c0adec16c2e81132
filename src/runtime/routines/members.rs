//! Routines for the list of a group's members.

use super::lists::{remove_where, splice};
use super::{Cx, unshared};
use crate::lir::Word;
use crate::runtime::objects::List;
use crate::runtime::ptr::{Nullable, Ptr};
use crate::runtime::trail::Trail;

/// A row, a column and a member's number fit one word if each has at most this many bits.
const BITS: u32 = 21;
const FIELD: Word = (1 << BITS) - 1;

/// The members' numbers, sorted by their positions and then by themselves.
pub extern "C" fn reading_order(cx: Cx, members: Ptr<List>, positions: Ptr<List>) -> Word {
    let mut sorted = List::of(&cx.heap, members.header.layout, members.words());
    let numbers = sorted.words_mut();
    match pack(numbers, &positions) {
        Some(spans) => {
            sort_packed(numbers, spans);
            numbers.iter_mut().for_each(|key| *key &= FIELD);
        }
        None => {
            numbers.sort_unstable_by_key(|member| (positions.item(*member as usize), *member));
        }
    }
    sorted.word()
}

/// Puts each member's row and column, from the least of each, above its number. Gives the greatest of
/// each. `None`, with nothing done, if they do not fit.
fn pack(members: &mut [Word], positions: &List) -> Option<[Word; 2]> {
    let is_fit = positions.width() == 2 && positions.len <= FIELD;
    let positions = is_fit.then(|| positions.words().as_chunks::<2>().0)?;
    let (mut low, mut high) = ([Word::MAX; 2], [Word::MIN; 2]);
    for [row, col] in members.iter().map(|member| positions[*member as usize]) {
        (low, high) = ([low[0].min(row), low[1].min(col)], [high[0].max(row), high[1].max(col)]);
    }
    let span = |axis: usize| high[axis].checked_sub(low[axis]).filter(|span| *span <= FIELD);
    let spans = [span(0)?, span(1)?];
    for member in members {
        let [row, col] = positions[*member as usize];
        *member |= ((row - low[0]) << BITS | (col - low[1])) << BITS;
    }
    Some(spans)
}

/// A radix sort with one pass for each axis, if the members are many, in rising order, and close together.
fn sort_packed(keys: &mut [Word], [rows, cols]: [Word; 2]) {
    const FEWEST: usize = 32;
    if keys.len() < FEWEST
        || rows.max(cols) as usize >= 8 * keys.len()
        || keys.is_sorted()
        || !keys.is_sorted_by_key(|key| key & FIELD)
    {
        return keys.sort_unstable();
    }
    let row = |key: Word| (key >> (2 * BITS)) as usize;
    let col = |key| (key >> BITS & FIELD) as usize;
    let by_col = &mut vec![0; keys.len()];
    let mut places = vec![0; (rows + cols + 2) as usize];
    let (row_places, col_places) = places.split_at_mut(rows as usize + 1);
    for key in keys.iter() {
        row_places[row(*key)] += 1;
        col_places[col(*key)] += 1;
    }
    scatter(keys, by_col, col_places, col);
    scatter(by_col, keys, row_places, row);
}

/// One pass of a radix sort, given how often each digit comes.
#[inline(always)]
fn scatter(from: &[Word], to: &mut [Word], counts: &mut [u32], digit: impl Fn(Word) -> usize) {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for key in from {
        let place = &mut counts[digit(*key)];
        to[*place as usize] = *key;
        *place += 1;
    }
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
