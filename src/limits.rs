//! The fixed limits. Each is far above what a puzzle needs, and passing one is an ordinary error.

use std::cell::Cell;

use crate::diagnostic::{Diagnostic, Fallible};

pub const SCENARIO_BYTES: usize = 4 << 20;
/// Brackets, braces and quotes inside one another.
pub const NESTING: usize = 64;
/// Operators and `else`s in one chain.
pub const CHAIN: usize = 256;
/// Expressions and actions inside one another, once functions and rules are inlined.
pub const INLINED_DEPTH: usize = 512;
pub const INLINED_NODES: usize = 1_000_000;
/// Arms, walls, and a function's names, which the IR holds inside one another.
pub const LINKS: usize = 1024;
/// The parts of one type. Each line of a scenario can double them.
pub const TYPE_PARTS: usize = 1024;
/// Runs, once a named one is counted for each set of constant arguments.
pub const RUNS: usize = 4096;
/// Functions that are not inlined, each counted once for each kind of call.
pub const FUNCTIONS: usize = 4096;
/// Files that one scenario uses.
pub const USED_FILES: usize = 64;
/// Calls of recursive functions inside one another. A browser's stack cannot grow, and the tests
/// should come to the limit at little cost.
pub const CALL_DEPTH: usize =
    if cfg!(any(test, fuzzing, target_family = "wasm")) { 1 << 9 } else { 1 << 21 };
/// The checker gives up after this many.
pub const MISTAKES: usize = 100;
// A fuzzer should come to these two often, and at little cost.
pub const GRID_CELLS: usize = if cfg!(fuzzing) { 1 << 20 } else { 1 << 30 };
pub const COLLECTION_ITEMS: usize = if cfg!(fuzzing) { 1 << 16 } else { 1 << 27 };
pub const LINE_BYTES: usize = 1 << 28;
/// What the run lengths of one line may come to.
pub const EXPANDED_BYTES: usize = if cfg!(fuzzing) { 1 << 16 } else { 1 << 24 };

/// Refuses a scenario of this many bytes before it is read.
pub fn scenario(bytes: usize) -> Fallible<()> {
    if bytes > SCENARIO_BYTES {
        let message = format!("the scenario is past the limit of {} MiB", SCENARIO_BYTES >> 20);
        return Err(Diagnostic::limit(message));
    }
    Ok(())
}

thread_local! {
    /// The most items or cells of a value, or `None` once a larger one has been refused.
    static SMALL: Cell<Option<usize>> = const { Cell::new(Some(usize::MAX)) };
}

/// Runs `work` with every value held to this size. `None` if that made a difference.
pub fn with_small_values<T>(most: usize, work: impl FnOnce() -> T) -> Option<T> {
    let outer = SMALL.replace(Some(most));
    let result = work();
    SMALL.replace(outer).map(|_| result)
}

/// Whether a value of `count` items or cells may be made, where `limit` is that of its kind.
#[inline]
pub fn admits(count: u128, limit: usize) -> bool {
    if count > limit as u128 {
        return false;
    }
    let is_small = SMALL.get().is_some_and(|most| count as usize <= most);
    if !is_small {
        SMALL.set(None);
    }
    is_small
}

/// Refuses a list or text of `count` items before it is allocated.
pub fn collection(count: u128) -> Fallible<usize> {
    if !admits(count, COLLECTION_ITEMS) {
        return Err(Diagnostic::limit(format!(
            "a collection of {count} items is past the limit of {COLLECTION_ITEMS}"
        )));
    }
    Ok(count as usize)
}

/// Refuses an endless grid with this many chunks of this size, or gives its cells.
pub fn chunk_cells(chunks: usize, size: usize) -> Fallible<usize> {
    if !admits(chunks as u128 * size as u128, GRID_CELLS) {
        let message = format!("an endless grid has grown past the limit of {GRID_CELLS} cells");
        return Err(Diagnostic::limit(message));
    }
    Ok(chunks * size)
}

/// Runs `work` with stack enough for a scenario at the nesting limits, whatever thread calls it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

pub const STACK_BYTES: usize = 64 << 20;

/// What a stack grows by when functions recurse. In a browser they cannot go deep.
pub const DEEP_STACK_BYTES: usize = STACK_BYTES * if cfg!(target_family = "wasm") { 1 } else { 4 };
