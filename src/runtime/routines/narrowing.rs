//! A byte for each cell of the large grid of numbers that a formula made last. The next formula reads
//! those, and not eight times as much memory.

use std::borrow::Cow;
use std::sync::Arc;

use crate::analysis::kernels::formula::{Formula, Plane};
use crate::ir::Slot;
use crate::lir::{Range, Word};
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::kernels::{self, vectorised};
use crate::runtime::objects::Grid;
use crate::runtime::ptr::Ptr;
use crate::value::{self, Cells, Value};

#[derive(Default)]
pub struct Narrowing {
    latest: Option<Narrowed>,
    /// The addresses of the rules whose grid has been changed or left before a formula read it.
    wasteful: foldhash::HashSet<Word>,
}

struct Narrowed {
    /// This is a holder, so an edit goes to a copy.
    grid: Ptr<Grid>,
    bytes: Arc<value::Grid>,
    rule: Word,
}

impl Narrowed {
    fn stands_for(&self, grid: &value::Grid) -> bool {
        std::ptr::eq(self.grid.grid(), grid)
    }
}

impl Narrowing {
    pub fn clear(&mut self, heap: &Heap) {
        if let Some(latest) = self.latest.take() {
            latest.grid.object().release(heap);
        }
    }

    /// Forgets the latest grid unless it is one of a rule's operands.
    pub(super) fn prepare(&mut self, heap: &Heap, operands: &[(Slot, Value)]) {
        let Some(latest) = &self.latest else { return };
        let is_it = |value: &Value| matches!(value, Value::Grid(own) if latest.stands_for(own));
        if !operands.iter().any(|(_, value)| is_it(value)) {
            self.wasteful.insert(latest.rule);
            self.clear(heap);
        }
    }

    fn bytes_of(&self, grid: &value::Grid) -> Option<&Arc<value::Grid>> {
        self.latest.as_ref().filter(|latest| latest.stands_for(grid)).map(|latest| &latest.bytes)
    }

    pub(super) fn measure(&self, grid: &value::Grid) -> Range {
        kernels::measure(self.bytes_of(grid).map_or(grid, |bytes| bytes))
    }

    /// The same formula, which reads bytes where there are any.
    pub(super) fn on_bytes<'f>(&self, formula: &'f Formula) -> Cow<'f, Formula> {
        let mut new = Cow::Borrowed(formula);
        for (index, (plane, _)) in formula.planes.iter().enumerate() {
            if let Plane::Cells(grid, wraps) = plane
                && let Some(bytes) = self.bytes_of(grid)
            {
                new.to_mut().planes[index].0 = Plane::Cells(Arc::clone(bytes), *wraps);
            }
        }
        new
    }

    /// Whether the rule should give this grid's new cells as bytes.
    pub(super) fn suits(&self, cx: &Context, rule: Word, grid: &value::Grid, new: Range) -> bool {
        matches!(grid.cells, Cells::Numbers(_))
            && grid.cells.len() >= cx.settings.thresholds.fewest_narrowed
            && new.low >= 0
            && new.high <= u8::MAX.into()
            && !self.wasteful.contains(&rule)
    }

    /// An object for a rule's new grid. If that has bytes where the old one has numbers, they are kept.
    pub(super) fn object(
        &mut self,
        heap: &Heap,
        rule: Word,
        old: &value::Grid,
        new: value::Grid,
    ) -> Ptr<Grid> {
        self.clear(heap);
        if !matches!((&old.cells, &new.cells), (Cells::Numbers(_), Cells::Chars(_))) {
            return Grid::new(heap, new);
        }
        let numbers = vectorised(
            #[inline(always)]
            || {
                let mut numbers = Vec::with_capacity(new.cells.len());
                numbers.extend(new.chars().iter().map(|byte| i64::from(*byte)));
                numbers
            },
        );
        let grid = Grid::new(heap, new.with_cells(Cells::Numbers(numbers)));
        grid.object().retain();
        self.latest = Some(Narrowed { grid, bytes: Arc::new(new), rule });
        grid
    }
}
