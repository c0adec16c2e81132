//! A rule language and engine for grid puzzles.
//!
//! A [`Scenario`] holds a puzzle's rules. Parse it once, and then give it inputs:
//!
//! ```
//! let maze = gridrule::Scenario::parse(
//!     r##"
//!     input { grid of ".#" with one 'S', one 'E' }
//!     wall '#'
//!     search {
//!       agent you at 'S' { move any orthogonal }
//!       stop when you.cell == 'E' => time
//!       stop on exhausted         => -1
//!     }
//!     "##,
//! )?;
//! assert_eq!(maze.output("S.#\n#.E\n")?, "3\n");
//! assert_eq!(maze.output("S#E\n")?, "-1\n");
//! # Ok::<(), gridrule::Error>(())
//! ```
//!
//! The default feature `cli` is the command line. Without it, the crates for the terminal, for
//! pictures and for editors are not built.

#![warn(missing_docs)]
// The core has parts that only the command line calls. The default build finds what nothing does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod alarm;
mod analysis;
mod api;
mod backend;
mod chance;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod drivers;
#[cfg(feature = "unstable-tools")]
mod editor;
mod encoding;
mod engine;
#[cfg(feature = "unstable-tools")]
mod format;
#[cfg(all(feature = "cli", any(test, feature = "unstable-fuzzing")))]
#[doc(hidden)]
pub mod fuzzing;
mod input;
mod ir;
#[cfg(feature = "unstable-tools")]
mod judge;
mod library;
mod limits;
mod lir;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
#[cfg(any(all(test, feature = "cli"), feature = "unstable-playground"))]
#[doc(hidden)]
pub mod playground;
#[cfg(feature = "unstable-tools")]
mod replay;
#[cfg(feature = "unstable-tools")]
mod report;
mod runtime;
mod scenario;
mod source;
mod syntax;
mod value;
mod words;

pub use api::{Answer, Ending, Error, ErrorKind, Run, Scenario};
