//! A rule language and engine for grid puzzles.

mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod diagnostic;
mod engine;
mod input;
mod ir;
mod library;
mod limits;
mod scenario;
mod syntax;
mod value;
