//! The names that the language has itself.

use crate::library;

pub const BUILT_IN: &[&str] = &[
    "grid", "time", "cost", "pos", "cell", "self", "heading", "outside", "was", "case", "cycle",
    "best", "forward", "wait",
];

pub fn is_built_in(name: &str) -> bool {
    BUILT_IN.contains(&name) || library::constant(name, 3).is_some()
}
