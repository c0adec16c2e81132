//! Sorts a list's items.

use super::{Kind, List, Scalar, compare};
use crate::lir::Word;
use crate::runtime::heap::Heap;

/// Fewer items than this are not worth packing.
const FEWEST_PACKED: usize = 64;

impl List {
    pub fn sort(&mut self, heap: &Heap) {
        let layout = self.header.layout;
        let width = self.width();
        let words = self.words_mut();
        match width {
            1 if layout.has_integer_key => words.sort_unstable(),
            _ if layout.has_integer_key && sort_packed(words, width) => {}
            2 if layout.has_integer_key => words.as_chunks_mut::<2>().0.sort_unstable(),
            3 if layout.has_integer_key => words.as_chunks_mut::<3>().0.sort_unstable(),
            1 if let Scalar::Object(inner) = layout.item[0]
                && inner.kind == Kind::List
                && inner.has_integer_key
                && words.len() >= FEWEST_PACKED =>
            {
                sort_lists(words, layout.item[0])
            }
            _ => {
                let old = words.to_vec();
                let mut items: Vec<&[Word]> = old.chunks_exact(width).collect();
                items.sort_unstable_by(|a, b| compare(heap, &layout.item, a, b));
                words
                    .chunks_exact_mut(width)
                    .zip(items)
                    .for_each(|(place, item)| place.copy_from_slice(item));
            }
        }
    }

    /// Takes over an item's objects, and puts it into a short list that is sorted by the first `key`
    /// words. No item may have the same key.
    #[inline]
    pub fn insert_in_order(&mut self, heap: &Heap, item: &[Word], key: usize) {
        let layout = self.header.layout;
        self.push(heap, item);
        let words = self.words_mut();
        let width = item.len();
        match width {
            1 if layout.has_integer_key => sift_last::<1>(words),
            2 if layout.has_integer_key => sift_last::<2>(words),
            3 if layout.has_integer_key => sift_last::<3>(words),
            4 if layout.has_integer_key => sift_last::<4>(words),
            _ => {
                let is_later = |own: &&[Word]| {
                    compare(heap, &layout.item[..key], &own[..key], &item[..key]).is_gt()
                };
                let later = words.rchunks_exact(width).skip(1).take_while(is_later).count();
                let start = words.len() - (later + 1) * width;
                words[start..].rotate_right(width);
            }
        }
    }
}

/// One round of an insertion sort, on items whose order their words decide.
#[inline(always)]
fn sift_last<const WIDTH: usize>(words: &mut [Word]) {
    let items = words.as_chunks_mut::<WIDTH>().0;
    let mut place = items.len() - 1;
    let new = items[place];
    while place > 0 && items[place - 1] > new {
        items[place] = items[place - 1];
        place -= 1;
    }
    items[place] = new;
}

/// Sorts lists of integers. Their first items, packed, settle most comparisons without a look at a list.
fn sort_lists(words: &mut [Word], scalar: Scalar) {
    let list = |word: Word| scalar.object(word).expect("an item is a list").downcast::<List>();
    let mut ends = (Word::MAX, Word::MIN);
    for word in &*words {
        ends = list(*word)
            .words()
            .iter()
            .fold(ends, |(low, high), own| (low.min(*own), high.max(*own)));
    }
    // Zero stands for the end of a list.
    let (low, high) = ends;
    let bits = u64::BITS - high.abs_diff(low).saturating_add(1).leading_zeros();
    let places = ((u64::BITS - 1) / bits) as usize;
    let prefix = |items: &[Word]| {
        let digit = |place| items.get(place).map_or(0, |own: &Word| own.abs_diff(low) + 1);
        (0..places).fold(0, |key, place| key << bits | digit(place))
    };
    let mut keyed: Vec<(u64, Word)> =
        words.iter().map(|word| (prefix(list(*word).words()), *word)).collect();
    keyed.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0).then_with(|| list(a.1).words().cmp(list(b.1).words()))
    });
    words.iter_mut().zip(keyed).for_each(|(word, (_, own))| *word = own);
}

/// Sorts rows of integers as single numbers, if each row fits in one.
fn sort_packed(words: &mut [Word], width: usize) -> bool {
    if words.len() < FEWEST_PACKED * width {
        return false;
    }
    // For each column, its least number and the bits that it needs above that.
    let column = |index: usize| {
        let numbers = words[index..].iter().step_by(width);
        let (low, high) = numbers
            .fold((Word::MAX, Word::MIN), |(low, high), word| (low.min(*word), high.max(*word)));
        (low, u64::BITS - high.abs_diff(low).leading_zeros())
    };
    let columns: Vec<(Word, u32)> = (0..width).map(column).collect();
    if columns.iter().map(|(_, bits)| bits).sum::<u32>() >= u64::BITS {
        return false;
    }
    let pack = |row: &[Word]| {
        row.iter()
            .zip(&columns)
            .fold(0, |key, (word, (low, bits))| key << bits | word.abs_diff(*low))
    };
    let mut keys: Vec<u64> = words.chunks_exact(width).map(pack).collect();
    keys.sort_unstable();
    for (row, mut key) in words.chunks_exact_mut(width).zip(keys) {
        for (word, (low, bits)) in row.iter_mut().zip(&columns).rev() {
            *word = low + (key & ((1 << bits) - 1)) as Word;
            key >>= bits;
        }
    }
    true
}
