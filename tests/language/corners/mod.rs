//! The decisions that docs/language.md records. Comments work out the less plain values.

mod actions;
mod clock;
mod code;
mod endings;
mod grids;
mod groups;
mod history;
mod never;
mod questions;
mod searches;
