//! Inlining, and the functions that are not inlined.
//!
//! A rule is inlined, and so is a function that is only a value. Any other function is lowered once
//! for each kind of call, and is then closed by lambda lifting: what it reads from around it becomes
//! more parameters. Functions that call each other are closed together, as Tarjan's method finds them.

mod body;
mod instances;
mod landings;
mod lifting;
mod prelude;
mod stack;

pub use body::{check_purity, unify_returns};
pub use instances::{Functions, Key, Surroundings};
pub use landings::{Construct, Jump, Landings};
pub use lifting::Lifter;
pub use prelude::prelude_function;
pub use stack::CallStack;
