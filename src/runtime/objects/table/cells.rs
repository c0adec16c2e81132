//! Sets of a grid's positions that are given as a bit for each cell. On a flat grid of up to 64 cells such
//! a set stays one word until something looks into it.

use super::{Form, MOST_SORTED, Table};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::kernels::vectorised;
use crate::runtime::objects::{Layout, List};
use crate::runtime::ptr::Ptr;
use crate::value::{Frame, Shape, WordFill, ones};

/// Listing this many takes less time than making a bitmap.
const MOST_LISTED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct SmallCells {
    bits: u64,
    size: [u8; 2],
}

impl SmallCells {
    fn shape(self) -> Shape {
        Shape { size: [1, self.size[0].into(), self.size[1].into()], rank: 2 }
    }

    pub fn extreme(self, is_greatest: bool) -> [Word; 2] {
        let index = if is_greatest { self.bits.ilog2() } else { self.bits.trailing_zeros() } as u8;
        [index / self.size[1], index % self.size[1]].map(Word::from)
    }

    fn list(self, heap: &Heap, layout: &'static Layout, len: usize) -> Ptr<List> {
        let mut positions = List::new(heap, layout.list(), len);
        positions.len = len as Word;
        // Exact for any index below 64, and quicker than a division for each.
        let cols = usize::from(self.size[1]);
        let reciprocal = 4096_u16.div_ceil(self.size[1].into());
        for (place, index) in
            positions.words_mut().as_chunks_mut().0.iter_mut().zip(ones(self.bits))
        {
            let row = index * usize::from(reciprocal) / 4096;
            *place = [row as Word, (index - row * cols) as Word];
        }
        positions
    }
}

impl Table {
    /// The set of the positions that have a bit.
    #[inline(always)]
    pub fn of_cells(
        heap: &Heap,
        layout: &'static Layout,
        shape: Shape,
        words: &[u64],
    ) -> Ptr<Self> {
        let mut set = Self::new(heap, layout);
        set.len = words.iter().map(|bits| Word::from(bits.count_ones())).sum();
        if set.len == 0 {
            return set;
        }
        if WordFill::fits(shape) && set.len > 1 {
            let size = [shape.rows() as u8, shape.cols() as u8];
            set.form = Form::Cells(SmallCells { bits: words[0], size });
        } else if set.len() > MOST_LISTED {
            set.spread_cells(heap, shape, words);
        } else {
            let mut positions = List::new(heap, layout.list(), set.len());
            for (first, bits) in (0..).step_by(64).zip(words) {
                for point in ones(*bits).map(|bit| shape.point(first + bit)) {
                    match layout.key_width {
                        2 => positions.push(heap, &[point[1], point[2]]),
                        _ => positions.push(heap, &point),
                    }
                }
            }
            set.order = positions.into();
        }
        set
    }

    /// Gives a sorted table with no list a bitmap over the whole grid.
    fn spread_cells(&mut self, heap: &Heap, shape: Shape, words: &[u64]) {
        self.spread_over(heap, Frame::from(shape).into());
        let mut dense = self.as_dense(heap).expect("it has been spread");
        vectorised(
            #[inline(always)]
            || {
                (0..)
                    .step_by(64)
                    .zip(words)
                    .for_each(|(first, bits)| _ = dense.add_bits(first, *bits))
            },
        );
    }

    #[inline(never)]
    pub(super) fn list_cells(&mut self, heap: &Heap, cells: SmallCells) {
        self.form = Form::Sorted;
        if self.len() > MOST_LISTED {
            return self.spread_cells(heap, cells.shape(), &[cells.bits]);
        }
        self.order = cells.list(heap, self.header.layout, self.len()).into();
    }

    /// The list of the cells for a loop, which needs no bitmap.
    pub(super) fn cells_in_order(&mut self, heap: &Heap, cells: SmallCells) -> Ptr<List> {
        let positions = cells.list(heap, self.header.layout, self.len());
        if self.len() <= MOST_SORTED {
            positions.object().retain();
            self.form = Form::Sorted;
            self.order = positions.into();
        }
        positions
    }

    /// Sets a bit for each of these positions of a flat grid, in words that are zero. `None` if one is
    /// off the grid.
    #[inline(always)]
    pub fn mark_cells(&mut self, heap: &Heap, shape: Shape, words: &mut [u64]) -> Option<()> {
        if let Form::Cells(cells) = self.form
            && cells.shape() == shape
        {
            words[0] = cells.bits;
            return Some(());
        }
        match self.as_dense(heap).filter(|dense| dense.window.bounds == Frame::from(shape).into()) {
            Some(dense) => words.iter_mut().zip(dense.bits()).for_each(|(word, own)| *word = *own),
            None => {
                let mut marked = Some(());
                self.each(heap, |position| marked = marked.and(mark(shape, words, position)));
                marked?
            }
        }
        Some(())
    }
}

/// The same for one position.
#[inline(always)]
pub fn mark(shape: Shape, words: &mut [u64], position: &[Word]) -> Option<()> {
    let [_, rows, cols] = shape.size;
    let row = position[0];
    let col = position[1];
    ((0..rows).contains(&row) & (0..cols).contains(&col)).then(|| {
        let index = (row * cols + col) as usize;
        words[index / 64] |= 1 << (index % 64);
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Type;

    #[test]
    fn a_word_lists_the_positions_of_its_bits() {
        let heap = Heap::default();
        let layout = Layout::of(&Type::position(2).set());
        for cols in 1..=64 {
            let cells = SmallCells { bits: u64::MAX, size: [64_u8.div_ceil(cols), cols] };
            let cols = Word::from(cols);
            let wanted: Vec<Word> =
                (0..64).flat_map(|index| [index / cols, index % cols]).collect();
            assert_eq!(cells.list(&heap, layout, 64).words(), wanted);
        }
    }
}
