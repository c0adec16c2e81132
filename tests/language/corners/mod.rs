//! The decisions that docs/language.md records. A comment works each value out where it is not plain.

mod actions;
mod clock;
mod endings;
mod grids;
mod groups;
mod history;
