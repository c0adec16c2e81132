//! What a name means where it is used.
//!
//! A name is looked for among the locals, then in the run and at the top level. A definition sees
//! first the one of those two where it was written. What is in none of them is the language's own.

mod agents;
mod binding;
mod built_in;
mod environment;
mod hints;
mod scope;
mod symbols;
mod top;

pub use agents::{AgentScope, Agents, NO_AGENTS, handle};
pub use binding::{Binding, Entry, Home};
pub use built_in::is_built_in;
pub use environment::Environment;
pub use hints::{Wanted, suggestion, unknown_name};
pub use scope::{GeneratorScope, Scope};
pub use symbols::Symbols;
