//! Gives the lists of `combinations`, `permutations` and `sequences` one at a time.
//!
//! A loop's *cursor* is a list of numbers: how many lists are still to come, and then the indexes of
//! the next one's items.

use super::Cx;
use crate::ir::Type;
use crate::library;
use crate::lir::Word;
use crate::runtime::objects::{Layout, List, copy_words};
use crate::runtime::ptr::{Nullable, Ptr};

#[derive(Clone, Copy)]
pub enum Arrangement {
    Combinations,
    Permutations,
    Sequences,
}

impl Arrangement {
    pub const NAMED: [(&str, Self); 3] = [
        ("combinations", Self::Combinations),
        ("permutations", Self::Permutations),
        ("sequences", Self::Sequences),
    ];

    /// Makes the indexes, each below `len`, the next in lexicographic order. There must be a next.
    fn advance(self, indexes: &mut [Word], len: Word) {
        let size = indexes.len();
        let can_rise = |place: &usize| match self {
            Self::Combinations => indexes[*place] < len - (size - place) as Word,
            Self::Permutations => indexes.get(place + 1) > Some(&indexes[*place]),
            Self::Sequences => indexes[*place] < len - 1,
        };
        let place = (0..size).rfind(can_rise).expect("there is a next arrangement");
        let (own, later) = indexes[place..].split_first_mut().expect("the place is in the list");
        match self {
            Self::Combinations => {
                *own += 1;
                later.iter_mut().zip(*own + 1..).for_each(|(index, next)| *index = next);
            }
            Self::Permutations => {
                later.reverse();
                let greater = later.iter_mut().find(|index| **index > *own);
                std::mem::swap(greater.expect("a later index is greater"), own);
            }
            Self::Sequences => {
                *own += 1;
                later.fill(0);
            }
        }
    }
}

/// The first cursor. Permutations ignore the size.
pub extern "C" fn begin(cx: Cx, kind: Ptr<Arrangement>, items: Ptr<List>, size: Word) -> Word {
    let (count, size, step) = match *kind {
        Arrangement::Combinations => (library::combination_count(items.len(), size), size, 1),
        Arrangement::Permutations => (library::permutation_count(items.len()), items.len, 1),
        Arrangement::Sequences => (library::sequence_count(items.len(), size), size, 0),
    };
    cx.outcome(count.map(|count| {
        let indexes = (0..if count == 0 { 0 } else { size }).map(|place| place * step);
        let words: Vec<Word> = [count as Word].into_iter().chain(indexes).collect();
        List::of(&cx.heap, Layout::of(&Type::Int.list()), &words).word()
    }))
}

/// Takes over the list before, which may be null. Zero after the last.
pub extern "C" fn next(
    cx: Cx,
    kind: Ptr<Arrangement>,
    items: Ptr<List>,
    mut cursor: Ptr<List>,
    before: Nullable<List>,
) -> Word {
    let layout = items.header.layout;
    let spare = before
        .get()
        .filter(|own| layout.is_flat && !own.object().is_shared() && cursor.words()[0] > 0);
    if let Some(own) = before.get().filter(|_| spare.is_none()) {
        own.object().release(&cx.heap);
    }
    let [left @ (1..), indexes @ ..] = cursor.words_mut() else { return 0 };
    let mut list = spare.unwrap_or_else(|| List::new(&cx.heap, layout, indexes.len()));
    list.len = indexes.len() as Word;
    let words = list.words_mut();
    let from = items.words();
    match layout.width() {
        1 => {
            words.iter_mut().zip(&*indexes).for_each(|(word, index)| *word = from[*index as usize])
        }
        2 => {
            let pairs = words.as_chunks_mut::<2>().0;
            let from = from.as_chunks::<2>().0;
            pairs.iter_mut().zip(&*indexes).for_each(|(pair, index)| *pair = from[*index as usize])
        }
        width => (0..).step_by(width).zip(&*indexes).for_each(|(start, index)| {
            copy_words(&mut words[start..][..width], items.item(*index as usize));
        }),
    }
    layout.retain(words);
    *left -= 1;
    if *left > 0 {
        kind.advance(indexes, items.len);
    }
    list.word()
}
