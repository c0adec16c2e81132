//! Stencils for a `cells` rule that reads a few numbers or characters from around it, such as a player's
//! mark. Each is made at run time, for values that have come a second time.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::Cx;
use crate::analysis::kernels::Stencil;
use crate::ir::{Expr, Slot};
use crate::lir::Word;
use crate::runtime::context::Row;
use crate::runtime::ptr::{Ptr, address_of};

/// A rule stops making stencils after this many tries, and noting values after this many kinds.
const MOST_MADE: usize = 64;
const MOST_SEEN: usize = 1024;

enum Entry {
    Seen,
    Made(Option<Box<Stencil>>),
}

pub struct StencilRule {
    grid: Slot,
    pos: Slot,
    cell: Expr,
    /// The slots whose values are in the scratch.
    operands: Vec<Slot>,
    /// By those words, with the number that are `Made`. No entry is ever dropped.
    known: Mutex<(HashMap<Row, Entry>, usize)>,
}

impl StencilRule {
    pub fn new(grid: Slot, pos: Slot, cell: Expr, operands: Vec<Slot>) -> Self {
        Self { grid, pos, cell, operands, known: Mutex::default() }
    }

    fn make(&self, cx: &Cx, mut words: &[Word]) -> Option<Stencil> {
        let value = |slot: &Slot| (*slot, cx.borrow_value(&cx.program.slots[*slot].ty, &mut words));
        Stencil::given(cx.program, self.grid, self.pos, &self.cell, self.operands.iter().map(value))
    }
}

/// The address of the stencil for the operands in the scratch, or zero.
pub extern "C" fn select(cx: Cx, rule: Ptr<StencilRule>, width: Word) -> Word {
    // SAFETY: the code has put this many words there.
    let words = &*unsafe { cx.scratch().take(width as usize) };
    let (entries, made) = &mut *rule.known.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(entry) = entries.get_mut(words) else {
        if entries.len() < MOST_SEEN {
            entries.insert(Row::from_slice(words), Entry::Seen);
        }
        return 0;
    };
    if matches!(entry, Entry::Seen) && *made < MOST_MADE {
        *made += 1;
        *entry = Entry::Made(rule.make(&cx, words).map(Box::new));
    }
    match entry {
        Entry::Made(Some(stencil)) => address_of(&**stencil),
        _ => 0,
    }
}
