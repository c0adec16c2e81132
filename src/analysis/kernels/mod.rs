//! Finds which kernels apply. Everything here looks only at what the IR does.

mod backtracking;
mod components;
mod flood;
pub mod formula;
mod fronts;
mod leaps;
mod moves;
mod orbits;
mod reach;
mod recurrence;
mod settling;
mod sift;
mod spans;
mod spread;
mod stencil;
mod unroll;
mod unroll_calls;
mod unroll_folds;

use super::Obstacle;
use crate::ir::{Slot, Type};
pub use backtracking::{
    can_backtrack, edits_collection, has_long_ticks, seeks_nearest, surveyed_slot,
};
pub use components::{shared_graph, shares_paths};
pub use flood::{BitFlood, flooded_position};
pub use fronts::has_front;
pub use leaps::what_if_parameter;
pub use moves::Moves;
pub use orbits::Orbits;
pub use reach::Reach;
pub use recurrence::{Recurrence, can_be_abandoned};
pub use settling::{Swap, settled_cells, settled_swap, settling};
pub use spread::{CELL, Goal, Passage, Spread};
#[cfg(target_arch = "x86_64")]
pub use stencil::Verdicts;
pub use stencil::{OUTSIDE, Source, Stencil, Vector};
pub use unroll::Unroller;

/// A variable or a cache that a rule reads.
pub struct Operand {
    pub slot: Slot,
    pub ty: Type,
    pub is_cache: bool,
}
