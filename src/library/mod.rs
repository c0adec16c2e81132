//! What scenarios compute with: the primitive operations, and the table of named functions.

mod arithmetic;
mod collections;
mod constants;
mod grids;
mod numbers;
mod op;
mod random;
#[cfg(test)]
mod reference;
mod signature;
mod subgrids;
mod table;
mod texts;

use crate::chance::Dice;
use crate::diagnostic::Fallible;
use crate::value::Value;
pub use arithmetic::overflow;
pub use arithmetic::{Arithmetic, Comparison};
pub use collections::{
    clamped, combination_count, out_of_range, permutation_count, sequence_count, store,
};
pub use constants::{CONSTANTS, constant, directions};
pub use grids::{shape_between, terrain};
pub use texts::{padded, replaced};

pub use numbers::{modular_inverse, modular_product, modulus};
pub use op::{Op, Walk, still_ray};
pub use signature::{Scheme, Signature};
pub use subgrids::{MISFIT_HELP, MISFIT_WORDS};
pub use table::{
    BETWEEN, JOIN, MOVED_PART, NEXT_SEED, NUMBERED, ONLY_PLACE, PART, PICKED, PRINTED_LISTED,
    REGIONS, SECTIONS,
};

/// The functions whose body is `Written`.
pub const PRELUDE: &str = include_str!("prelude.gr");

/// One row of the library. The checker, the reference page and the editor all read it.
pub struct Function {
    pub signature: Signature,
    pub help: &'static str,
    pub body: Body,
}

pub enum Body {
    Op(Op),
    Rust(fn(&[&Value]) -> Fallible<Value>),
    /// The checker adds a last argument, which is the seed of the dice.
    Random(fn(&[&Value], &mut Dice) -> Fallible<Value>),
    /// The checker builds it from other IR, because it loops or reads the run it is in.
    Form(Form),
    /// It is a function of `PRELUDE`.
    Written,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Count,
    Sum,
    Product,
    Min,
    Max,
    Any,
    All,
    First,
    Set,
    Text,
    Join,
    Get,
    Manhattan,
    Chebyshev,
    Extent(usize),
    Last,
    Free,
    Around,
    Neighbours,
    Regions,
    Values,
    Filled,
    GridOf,
    At,
    Directions(bool),
    /// It changes a variable, so it is an action.
    Edit,
    Was,
    Visited,
    Arrival,
    Route,
    Reached,
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.signature.name
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", self.signature)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.signature == other.signature
    }
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    SECTIONS.iter().flat_map(|(_, functions)| functions.iter())
}

/// The rows of this name, in the order that the checker tries them.
pub fn overloads(name: &str) -> Vec<&'static Function> {
    functions().filter(|function| function.name() == name).collect()
}
