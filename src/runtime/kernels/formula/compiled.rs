//! Machine code for a formula on one tile. It keeps the steps in registers, where `batch` stores each.

use std::rc::Rc;

use foldhash::HashMap;

use super::fronts::{COLS, ROWS};
use super::lanes::Lane;
use crate::analysis::kernels::formula::{Formula, Step};
use crate::backend::{Compiled, compile_vectors};
use crate::lir::Word;
use crate::lir::vectors::{VECTOR_BYTES, Vector, VectorFunction};
use crate::runtime::ptr::{address_of, call_at};

/// A rule whose constants keep changing would otherwise leave a formula for each.
const MOST_KEPT: usize = 64;

/// The new cells come first among the code's addresses, and then the tile's place in each plane.
const FIRST_PLANE: usize = 1;

/// All that a tile's code depends on, but for the type of its lanes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Source {
    /// The last is the result.
    steps: Vec<Step>,
    /// The plane that shows the grid itself.
    own: usize,
    /// The distance from one row of a plane to the next.
    width: usize,
}

impl Source {
    pub fn new(formula: &Formula, result: usize, own: usize, width: usize) -> Self {
        let steps = formula.steps[..=result].iter().map(|(step, _)| step.clone()).collect();
        Self { steps, own, width }
    }

    /// `None` if a step has no vector instruction.
    fn function(&self, lane_bytes: usize) -> Option<VectorFunction> {
        let mut function = VectorFunction { lane_bytes, ..VectorFunction::default() };
        for first in (0..ROWS * COLS).step_by(VECTOR_BYTES / lane_bytes) {
            let load = |plane: usize, down: i64, across: i64| {
                let (row, col) = ((first / COLS) as i64 + down, (first % COLS) as i64 + across);
                let offset = i32::try_from((row * self.width as i64 + col) * lane_bytes as i64);
                Some(Vector::Load((FIRST_PLANE + plane, offset.ok()?)))
            };
            let mut vectors: Vec<usize> = Vec::new();
            for step in &self.steps {
                let vector = match *step {
                    Step::Constant(number) => Vector::Splat(number),
                    Step::Source(plane, [_, down, across]) => load(plane, down, across)?,
                    Step::Binary(op, a, b) => Vector::Binary(op.into(), vectors[a], vectors[b]),
                    Step::Select(holds, a, b) => {
                        Vector::Select(vectors[holds], vectors[a], vectors[b])
                    }
                    Step::Quotient(..) | Step::Entry(..) => return None,
                };
                vectors.push(function.add(vector));
            }
            let (old, new) = (function.add(load(self.own, 0, 0)?), vectors.pop()?);
            function.stored.push(((0, (first * lane_bytes) as i32), new));
            function.compared.push([old, new]);
        }
        Some(function)
    }
}

/// A formula's code, once it has been used enough to pay for that.
#[derive(Default)]
pub struct TileCode {
    tiles: std::cell::Cell<usize>,
    compiled: std::cell::OnceCell<Option<Compiled>>,
}

/// Those of one type of lane.
#[derive(Default)]
pub struct TileCodes(HashMap<Source, Rc<TileCode>>);

impl TileCodes {
    pub fn of(&mut self, source: &Source) -> Rc<TileCode> {
        if self.0.len() >= MOST_KEPT {
            self.0.clear();
        }
        Rc::clone(self.0.entry(source.clone()).or_default())
    }
}

impl TileCode {
    /// Counts this many more tiles, and gives the code if there have been `hot` in all.
    #[inline(always)]
    pub fn after<L>(&self, tiles: usize, hot: usize, source: &Source) -> Option<&Compiled> {
        self.tiles.set(self.tiles.get() + tiles);
        let compile = || compile_vectors(&source.function(size_of::<L>())?);
        (self.tiles.get() >= hot).then(|| self.compiled.get_or_init(compile).as_ref())?
    }
}

/// Works out the new cells of the tile that starts at this index of the planes, and gives a bit for each
/// that differs. `addresses` is room for the code's arguments.
///
/// # Safety
/// The code must be for these planes and lanes, and the planes must hold all that it reads for the tile.
#[inline(always)]
pub unsafe fn perform<L: Lane>(
    code: &Compiled,
    planes: &[Vec<L>],
    start: usize,
    cells: &mut [[L; COLS]; ROWS],
    addresses: &mut [Word],
) -> u64 {
    addresses[0] = address_of(cells.as_mut_ptr());
    for (address, plane) in addresses[FIRST_PLANE..].iter_mut().zip(planes) {
        *address = address_of(plane.as_ptr().wrapping_add(start));
    }
    // SAFETY: `Compiled` says what is at `entry`.
    unsafe { call_at(code.entry, address_of(addresses.as_ptr())) as u64 }
}
