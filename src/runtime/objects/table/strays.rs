//! A large dense table with a few *strays*: keys that lie far outside its box. They are kept in a small
//! table of their own, so that one far key does not make all the others hashed.

use super::bounds::Corners;
use super::{Bounds, Dense, Form, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::Ptr;

/// A smaller table stays in the cache, and is as well off hashed.
const FEWEST_ENTRIES: usize = 1 << 11;
const MOST_STRAYS: usize = 32;
/// How many keys may lie beyond each side of a box that is chosen to leave strays out.
const TRIMMED: usize = 4;

impl Table {
    fn may_have_strays(&self) -> bool {
        self.header.layout.is_flat && self.len() >= FEWEST_ENTRIES
    }

    /// Makes room for one more key outside a dense table's box, and says whether it could.
    pub(super) fn admit_stray(&mut self, heap: &Heap) -> bool {
        match self.form {
            Form::Dense(dense) if self.may_have_strays() => {
                self.form = Form::strayed(dense, Self::new(heap, self.header.layout));
                true
            }
            Form::Strayed(_, strays) => strays.len() < MOST_STRAYS,
            _ => false,
        }
    }

    /// A box of at most this many cells, with all but a few of the keys.
    pub(super) fn trimmed_bounds(&mut self, heap: &Heap, most: usize) -> Option<Bounds> {
        if !self.may_have_strays() {
            return None;
        }
        let width = self.header.layout.key_width;
        // Along each axis, the least words in order, and the same for their complements.
        let mut ends = [[[Word::MAX; TRIMMED + 1]; 2]; 4];
        self.each(heap, |entry| {
            for (both, word) in ends.iter_mut().zip(&entry[..width]) {
                for (least, word) in both.iter_mut().zip([*word, !word]) {
                    if word < least[TRIMMED] {
                        least[TRIMMED] = word;
                        least.sort_unstable();
                    }
                }
            }
        });
        let mut corners = None;
        Corners::extend(&mut corners, &ends.map(|[low, _]| low[TRIMMED])[..width]);
        Corners::extend(&mut corners, &ends.map(|[_, high]| !high[TRIMMED])[..width]);
        Bounds::between(corners?).filter(|bounds| bounds.fits(most))
    }

    /// The entries in a new dense table with this box, and in a table of strays if some are outside it.
    pub(super) fn with_strays(&mut self, heap: &Heap, bounds: Bounds) -> Form {
        let layout = self.header.layout;
        let dense = heap.adopt(Dense::new(layout, bounds));
        let strays = Self::new(heap, layout);
        self.each(heap, |entry| add(heap, dense, strays, entry));
        if strays.len == 0 {
            strays.object().release(heap);
            return Form::Dense(dense);
        }
        Form::strayed(dense, strays)
    }
}

#[inline(never)]
pub(super) fn add(heap: &Heap, mut dense: Ptr<Dense>, mut strays: Ptr<Table>, entry: &[Word]) {
    match dense.window.bounds.index(&entry[..strays.header.layout.key_width]) {
        Some(_) => dense.add(entry),
        None => strays.add(heap, entry),
    }
}

#[inline(never)]
pub(super) fn find(
    heap: &Heap,
    dense: Ptr<Dense>,
    mut strays: Ptr<Table>,
    key: &[Word],
) -> Option<Word> {
    dense.find(key).or_else(|| strays.find(heap, key).map(Ptr::word))
}

#[inline(never)]
pub(super) fn each(
    heap: &Heap,
    dense: Ptr<Dense>,
    mut strays: Ptr<Table>,
    see: &mut dyn FnMut(&[Word]),
) {
    dense.each(0, usize::MAX, &mut *see);
    strays.each(heap, see);
}
