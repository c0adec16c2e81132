//! The planes for tests that are formulas. The next call often has the same operands, and keeps them.

use std::sync::Arc;

use super::Plane;
use crate::analysis::kernels::Spread;
use crate::analysis::kernels::formula::{self, Formula};
use crate::ir::{Expr, Slot};
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::kernels::measure;
use crate::runtime::objects::Object;
use crate::runtime::search::Call;
use crate::value::{Grid, Tiling};

/// What is known of one expression.
#[derive(Default)]
pub struct Planes {
    /// The run's grid and the expression's operands.
    slots: Vec<Slot>,
    /// Their words, and the objects among those. Holding them keeps compiled code from changing them.
    words: Vec<Word>,
    held: Vec<Object>,
    planes: Vec<Plane>,
}

impl Planes {
    pub fn forget(&mut self, heap: &Heap) {
        self.planes.clear();
        self.words.clear();
        self.held.drain(..).for_each(|object| object.release(heap));
    }

    /// Forgets the planes if an operand has changed, and says whether it still has any.
    pub fn keep_current(&mut self, call: &Call) -> bool {
        let words = self.slots.iter().flat_map(|slot| call.cx.words(*slot));
        if !self.planes.is_empty() && !words.eq(self.words.iter().copied()) {
            self.forget(&call.cx.heap);
        }
        !self.planes.is_empty()
    }

    /// A plane for each of the lowest bits of the expression's value. `None` if it has no formula now.
    pub fn of_bits(
        &mut self,
        call: &Call,
        spread: &Spread,
        grid: &Grid,
        expr: &Expr,
        bits: usize,
    ) -> Option<&[Plane]> {
        if self.keep_current(call) {
            return Some(&self.planes);
        }
        let cx = call.cx;
        let operands = formula::operands(spread.pos, expr).ok()?;
        let values = operands.iter().map(|own| Some((own.slot, cx.value(own.slot)?)));
        let values: Vec<_> = values.collect::<Option<_>>()?;
        let formula = Formula::of(grid, spread.pos, expr, values.into_iter(), &measure)?;
        let bytes = cx.lanes.borrow_mut().bytes(&formula, grid);
        let tiling = Tiling::new(grid.shape);
        self.forget(&cx.heap);
        self.planes.extend((0..bits).map(|bit| Arc::new(tiling.plane_of_bit(&bytes, bit))));
        self.slots = operands.iter().map(|own| own.slot).chain([spread.grid]).collect();
        for slot in &self.slots {
            for (word, scalar) in cx.words(*slot).zip(&cx.layout.slots[*slot].scalars) {
                let claim = scalar.object(word).map(|object| cx.lasting_claim(object));
                self.words.push(claim.map_or(word, Object::word));
                self.held.extend(claim);
            }
        }
        Some(&self.planes)
    }
}
