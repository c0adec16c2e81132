//! What one pass over the tree tells the next.

use foldhash::{HashMap, HashSet};

use crate::diagnostic::Span;
use crate::ir::Type;

/// The sites of the calls that lead to a place, and the place. It is the same in every pass.
pub type Chain = Vec<Span>;

#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    /// The item type of each empty collection.
    pub item_types: HashMap<Chain, Type>,
    /// The type of the costs of each run that has any.
    pub cost_types: HashMap<Chain, Type>,
    /// The type of a recursive function whose first guess was wrong, and how often it has been corrected.
    pub result_types: HashMap<Chain, (Type, usize)>,
    /// By its name's span: each function that calls itself.
    pub recursive: HashSet<Span>,
    /// By its name's span: each group that `spawn` adds to.
    pub growing: HashSet<Span>,
    /// By its name's span: each agent whose route a `stop` among the actions reads.
    pub routed: HashSet<Span>,
    /// The top-level `const`s that are done in order.
    pub ordered_constants: HashSet<Span>,
    /// Where the top level first changes the grid.
    pub first_grid_change: Option<Span>,
    pub uses_never: bool,
    pub uses_remove: bool,
}

impl Facts {
    /// One real cost makes all of a run's costs real.
    pub fn learn_cost_type(&mut self, run: Chain, ty: Type) {
        let known = self.cost_types.entry(run).or_default();
        if ty == Type::Real {
            *known = ty;
        }
    }

    pub fn learn_grid_change(&mut self, site: Span) {
        self.first_grid_change = self.first_grid_change.into_iter().chain([site]).min();
    }
}
