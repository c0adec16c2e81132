//! The planes for tests of a cell's character.

use std::sync::Arc;

use foldhash::HashMap;

use super::Plane;
use crate::lir::Word;
use crate::runtime::code::Code;
use crate::runtime::context::Context;
use crate::runtime::heap::Heap;
use crate::runtime::objects::Grid;
use crate::runtime::ptr::Ptr;
use crate::runtime::search::Call;
use crate::value::Tiling;

/// What is known of the latest grid, which the next call often has too.
#[derive(Default)]
pub struct Letters {
    /// Holding it keeps compiled code from changing it.
    grid: Option<Ptr<Grid>>,
    letters: Vec<u8>,
    planes: HashMap<Vec<u8>, Plane>,
}

impl Letters {
    /// The plane of the cells that pass a test at this time. `None` if the test can be an error.
    pub fn plane(&mut self, call: &Call, test: &Code, time: usize) -> Option<Plane> {
        let mut letters = Vec::new();
        call.cx.set_integer(call.run.time, time as Word);
        for letter in &self.letters {
            call.cx.run_registers(call.id).detail[0] = (*letter).into();
            if call.cx.probe(test, 1)?[0] != 0 {
                letters.push(*letter);
            }
        }
        let grid = self.grid?;
        let grid = grid.grid();
        Some(Arc::clone(self.planes.entry(letters).or_insert_with_key(|letters| {
            Arc::new(Tiling::new(grid.shape).plane(grid.chars(), letters))
        })))
    }

    pub fn forget_grid(&mut self, heap: &Heap) {
        if let Some(grid) = self.grid.take() {
            grid.object().release(heap);
        }
    }

    /// Forgets any other grid, and says whether it knows this one.
    pub fn keep_only(&mut self, heap: &Heap, object: Ptr<Grid>) -> bool {
        if self.grid.is_some_and(|own| own.word() != object.word()) {
            self.forget_grid(heap);
        }
        self.grid.is_some()
    }

    /// It must know no other.
    pub fn take_grid(&mut self, cx: &Context, object: Ptr<Grid>) {
        let grid = object.grid();
        if self.grid.is_none() {
            let mut is_present = [false; 256];
            // A chunk that holds nothing new is passed over with a few vector comparisons.
            self.letters.clear();
            for chunk in grid.chars().chunks(4096) {
                let known: usize = self
                    .letters
                    .iter()
                    .take(16)
                    .map(|letter| memchr::memchr_iter(*letter, chunk).count())
                    .sum();
                if known == chunk.len() {
                    continue;
                }
                for cell in chunk {
                    if !std::mem::replace(&mut is_present[usize::from(*cell)], true) {
                        self.letters.push(*cell);
                    }
                }
            }
            self.planes.clear();
            self.grid = Some(cx.lasting_claim(object.object()).downcast());
        }
    }
}
