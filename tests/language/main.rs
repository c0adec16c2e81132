//! The language, the reader and the basic commands, as a user of the binary meets them.

mod changed_rules;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod corners;
mod diagnostics;
mod engines;
mod expressions;
mod formats;
mod gallery;
mod notations;
mod pasted;
mod public_files;
mod random_graphs;
mod random_grid;
mod random_searches;
mod random_simulations;
mod repairs;
mod unicode;
mod whole_state;
