//! The interpreter: the definition of what the IR means.

mod actions;
mod cells;
mod encoder;
mod exprs;
mod functions;
mod intervals;
mod repeat;
mod search;
mod simulate;
mod turns;

pub use actions::Flow;
pub use functions::{Memo, needs_own_value, too_deep};
pub use repeat::{FIRST_WATCHED_ROUND, endless_repeat};
pub use search::Space;
pub use simulate::Simulated;
pub use turns::Apart;
