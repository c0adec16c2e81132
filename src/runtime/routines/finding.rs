//! `find_all` of one cell's value. In a grid that never changes, each answer is kept for as long as the
//! calls are about the same grid, and a grid that is asked about many values gets an index.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Cx, Operation};
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::kernels::{bits_of_bytes, vectorised};
use crate::runtime::objects::{Grid, Layout, List, Object, Scalar, Table};
use crate::runtime::ptr::Ptr;
use crate::value::{Cells, WordFill, bits_where};

/// It holds the grid and the sets.
#[derive(Default)]
pub struct Found {
    grid: Option<Object>,
    sets: HashMap<Word, Object>,
    /// Each cell's word and index, in order. It is empty until enough values have been asked for.
    index: Vec<(Word, u32)>,
}

impl Found {
    pub fn clear(&mut self, heap: &Heap) {
        let sets = self.sets.drain().map(|(_, set)| set);
        self.grid.take().into_iter().chain(sets).for_each(|old| old.release(heap));
        self.index.clear();
    }

    fn by_index(&mut self, cx: &Context, grid: &Grid, cell: Word, layout: &'static Layout) -> Word {
        let shape = grid.grid().shape;
        if self.index.is_empty() {
            self.index.extend((0..shape.cells()).map(|index| (grid.get(index), index as u32)));
            self.index.sort_unstable();
        }
        let from = &self.index[self.index.partition_point(|(own, _)| *own < cell)..];
        let found = &from[..from.partition_point(|(own, _)| *own == cell)];
        let mut positions = List::new(&cx.heap, layout.list(), found.len());
        for (_, index) in found {
            positions.push(&cx.heap, &shape.point(*index as usize)[3 - layout.key_width..]);
        }
        Table::of_sorted(&cx.heap, layout, positions).word()
    }
}

pub extern "C" fn find_all(cx: Cx, grid: Ptr<Grid>, cell: Word, operation: Ptr<Operation>) -> Word {
    let mut found = cx.found.borrow_mut();
    if found.grid.is_none_or(|known| known.word() != grid.word()) {
        found.clear(&cx.heap);
        found.grid = Some(cx.lasting_claim(grid.object()));
    }
    if let Some(set) = found.sets.get(&cell) {
        return set.retain().word();
    }
    let is_asked_often = found.sets.len() >= cx.settings.thresholds.scans_before_index;
    let set = if is_asked_often && grid.has_background == 0 {
        let Scalar::Object(layout) = operation.result[0] else { unreachable!("it is a set") };
        Ok(found.by_index(&cx, &grid, cell, layout))
    } else {
        let set =
            operation.op.apply(&[&grid.borrowed_value(), &operation.operands[1].scalar_of(cell)]);
        set.and_then(|set| cx.import(set, &operation.result)).map(|words| words[0])
    };
    cx.outcome(set.inspect(|word| {
        found.sets.extend(operation.result[0].object(*word).map(|set| (cell, set.retain())));
    }))
}

/// Calls `see` with a word of bits for each 64 cells in turn, which says where the grid has this cell.
#[inline(always)]
fn each_word(grid: &Grid, cell: Word, see: impl FnMut(u64)) {
    #[inline(always)]
    fn by<T: Copy>(cells: &[T], is_it: impl Fn(T) -> bool, mut see: impl FnMut(u64)) {
        let of = |some: &[T; 16]| {
            let bytes = std::array::from_fn(|place| if is_it(some[place]) { u8::MAX } else { 0 });
            u64::from(bits_of_bytes(bytes))
        };
        let Some(last) = cells.last_chunk() else { return see(bits_where(cells, &is_it)) };
        let joined =
            |groups: &[[T; 16]]| groups.iter().rev().fold(0, |bits, some| bits << 16 | of(some));
        let (words, rest) = cells.as_chunks::<64>();
        for word in words {
            see(joined(word.as_chunks().0));
        }
        if !rest.is_empty() {
            // The grid's last 16 cells stand in for a group that is not whole.
            let (groups, odd) = rest.as_chunks();
            see(joined(groups) | of(last) >> (16 - odd.len()) << (16 * groups.len()));
        }
    }
    // No byte of a grid is past ASCII.
    let byte = u8::try_from(cell).unwrap_or(u8::MAX);
    vectorised(
        #[inline(always)]
        || match &grid.grid().cells {
            Cells::Chars(cells) => by(cells, |own| own == byte, see),
            Cells::Wide(cells) => by(cells, |own| own as Word == cell, see),
            Cells::Numbers(cells) => by(cells, |own| own == cell, see),
        },
    );
}

/// The positions of a cell in a grid with edges.
pub extern "C" fn scan(cx: Cx, grid: Ptr<Grid>, cell: Word, layout: Ptr<Layout>) -> Word {
    let layout = layout.lasting();
    let shape = grid.grid().shape;
    if WordFill::fits(shape) {
        let mut bits = 0;
        each_word(&grid, cell, |own| bits = own);
        return Table::of_cells(&cx.heap, layout, shape, &[bits]).word();
    }
    let mut words = SmallVec::<[u64; 8]>::with_capacity(shape.cells().div_ceil(64));
    each_word(&grid, cell, |bits| words.push(bits));
    vectorised(
        #[inline(always)]
        || Table::of_cells(&cx.heap, layout, shape, &words).word(),
    )
}

/// A bit for each of them among the first 64 cells. The scratch gets the list of the later words, or null if
/// there are none.
pub extern "C" fn bits(cx: Cx, grid: Ptr<Grid>, cell: Word, layout: Ptr<Layout>) -> Word {
    let count = grid.grid().cells.len().div_ceil(64);
    let mut later = (count > 1).then(|| List::new(&cx.heap, layout.lasting(), count - 1));
    let mut first = None;
    each_word(&grid, cell, |bits| match (first, &mut later) {
        (Some(_), Some(later)) => later.push(&cx.heap, &[bits as Word]),
        _ => first = Some(bits as Word),
    });
    *cx.scratch() = later.map_or(0, Ptr::word);
    first.unwrap_or(0)
}

/// How many they are.
pub extern "C" fn count(_: Cx, grid: Ptr<Grid>, cell: Word) -> Word {
    let mut count = 0;
    each_word(&grid, cell, |bits| count += Word::from(bits.count_ones()));
    count
}
