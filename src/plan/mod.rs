//! Prepares the IR for the fast engines, and finds which kernels apply.
//!
//! Everything here looks only at what the IR does. Specialising first puts different spellings of
//! one rule into one form.

mod folds;
mod groups;
mod leaps;
mod moves;
mod orbits;
mod sequences;
mod sift;
mod sink;
mod specialise;
mod stencil;
mod unroll;

use crate::ir::{Action, Block, Expr, Slot, Slots, Type};
pub use leaps::what_if_parameter;
pub use moves::{CELL, Goal, Moves, Spread};
pub use orbits::Orbits;
pub use specialise::{SHORT_LIST, Specialiser, fixed_lists, size};
pub use stencil::{OUTSIDE, Source, Stencil, Vector, Verdicts, settling};
pub use unroll::{block_size, ends, most_outcomes};

/// Why a kernel does not apply, in plain words.
pub type Obstacle = &'static str;

/// The lengths of the lists that a specialised run keeps as tuples.
pub type Lengths = Vec<(Slot, usize)>;

/// A run's rules with labels dropped, short loops unrolled, and a fresh slot for every local.
#[derive(Clone, Debug)]
pub struct Rules {
    pub tick: Block,
    pub conditions: Vec<(usize, Expr)>,
    /// The program's slots, then the fresh ones.
    pub types: Slots<Type>,
    pub lengths: Lengths,
    /// Whether a group acts in the order of its numbers, where reading order could only change
    /// which error comes first.
    pub is_reordered: bool,
    /// Whether a tick can replace the run's grid, perhaps by one of another size. Generated code
    /// leaves out bounds checks if not.
    pub swaps_grid: bool,
}

impl Rules {
    /// Every outermost expression of the tick and of the stops' conditions.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs = Action::exprs(&self.tick);
        exprs.extend(self.conditions.iter().map(|(_, condition)| condition));
        exprs
    }
}
