//! What the code that is being lowered has around it.

use std::sync::Arc;

use super::binding::{Entry, Home};
use crate::check::place::Place;
use crate::ir::{Expr, InlinedCall, Slot};

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<Entry<'a>>,
    pub home: Home,
    /// The agent that is acting.
    pub agent: Option<Expr>,
    /// What `pos` and `cell` speak of in a wall or in `cells`.
    pub here: Option<Expr>,
    pub in_comprehension: bool,
    pub generator: Option<GeneratorScope>,
    /// The innermost call of a function that is being inlined.
    pub inlining: Option<Arc<InlinedCall>>,
}

/// What code can use while a generator performs it.
#[derive(Clone)]
pub struct GeneratorScope {
    pub seed: Slot,
    pub grid: Option<Place>,
}

impl Scope<'_> {
    /// For the body of a definition that is used here. It has none of these locals.
    pub fn for_definition(&self, home: Home) -> Self {
        Self {
            locals: Vec::new(),
            home,
            agent: self.agent.clone(),
            here: self.here.clone(),
            in_comprehension: self.in_comprehension,
            generator: self.generator.clone(),
            inlining: self.inlining.clone(),
        }
    }

    /// The slot of the generator's seed.
    pub fn seed(&self) -> Option<Slot> {
        self.generator.as_ref().map(|generator| generator.seed)
    }
}
