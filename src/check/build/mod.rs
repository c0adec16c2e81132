//! The typing rules: IR for an operator or a library call, from operands that are IR already.
//!
//! Nothing here reads a name, or knows which run or function it is in.

mod calls;
mod collections;
mod conversions;
mod forms;
mod listed;
mod mismatches;
mod operators;
mod positions;
mod signature;

use crate::check::facts::Facts;
use crate::check::faults::Faults;
use crate::check::slots::SlotTable;
use crate::check::types::Inference;
pub use conversions::as_list;
pub use forms::counting;
pub use listed::{listed_grid, shape_of};
pub use positions::{field_index, field_names, on_grid, wrapped};

/// What every new node of the IR may need: a slot, a unification, or a report.
pub struct Builder {
    pub slots: SlotTable,
    pub types: Inference,
    pub faults: Faults,
    /// Whether a constant in a `{…}` stays a number, for a run that sums the number in its text.
    pub keeps_insertions: bool,
    uses_never: bool,
}

impl Builder {
    pub fn new(known: &Facts) -> Self {
        Self {
            slots: SlotTable::default(),
            types: Inference::new(known.item_types.clone()),
            faults: Faults::default(),
            keeps_insertions: false,
            uses_never: known.uses_never,
        }
    }

    pub fn uses_never(&self) -> bool {
        self.uses_never
    }
}
