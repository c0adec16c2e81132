//! `find_all` of one cell's value, in a grid that never changes. Each answer is kept for as long as the
//! calls are about the same grid, and a grid that is asked about many values gets an index.

use foldhash::HashMap;

use super::{Cx, Operation};
use crate::lir::Word;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::objects::{Grid, Layout, List, Object, Scalar, Table};
use crate::runtime::ptr::Ptr;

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
        found.grid = Some(grid.object().retain());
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
