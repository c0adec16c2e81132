//! The fixed limits. Each is far above what a puzzle needs, and passing one is an ordinary error.

use crate::diagnostic::{Diagnostic, Fallible};

pub const SCENARIO_BYTES: usize = 4 << 20;
/// Brackets, braces and quotes inside one another.
pub const NESTING: usize = 64;
/// Operators and `else`s in one chain.
pub const CHAIN: usize = 256;
/// Expressions and actions inside one another, once functions and rules are inlined.
pub const INLINED_DEPTH: usize = 512;
pub const INLINED_NODES: usize = 1_000_000;
pub const GRID_CELLS: usize = 1 << 30;
pub const COLLECTION_ITEMS: usize = 1 << 27;
pub const LINE_BYTES: usize = 1 << 28;

/// Refuses a list or text of `count` items before it is allocated.
pub fn collection(count: u128) -> Fallible<usize> {
    if count > COLLECTION_ITEMS as u128 {
        return Err(Diagnostic::limit(format!(
            "a collection of {count} items is past the limit of {COLLECTION_ITEMS}"
        )));
    }
    Ok(count as usize)
}

/// Runs `work` with stack enough for a scenario at the nesting limits, whatever thread calls it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

pub const STACK_BYTES: usize = 64 << 20;
