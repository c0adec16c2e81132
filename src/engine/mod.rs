//! The interpreter, which defines the language, and what every engine reports to.

mod faults;
mod finish;
mod interpreter;
mod journal;
mod machine;
pub mod profile;
mod rewrite;
mod run;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
pub mod stepper;
mod watch;

pub use faults::{Moment, blame_input, during};
pub use finish::{Finish, Report};
pub use interpreter::{FIRST_WATCHED_ROUND, endless_repeat, needs_own_value, too_deep};
pub use machine::Machine;
pub use rewrite::rewritten;
pub use watch::{Halt, Technique, Watch};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Engine {
    /// The compiler, with a kernel where one applies. A tiny job is interpreted
    #[default]
    Auto,
    /// The interpreter, which defines the language
    Interpreter,
    /// The compiler, without kernels
    Jit,
}
