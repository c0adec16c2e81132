//! Turns the low-level IR into WebAssembly, for an engine that is itself a WebAssembly module.
//!
//! Each function becomes a module that imports the engine's memory, so both have the same data at
//! the same addresses. A function's address is its index in the engine's table. Only the host can
//! instantiate a module, so it supplies a `Linker`.

mod locals;
mod module;
mod translate;

use std::cell::Cell;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::lir::Function;
use crate::lir::vectors::VectorFunction;

/// How the host adds a function to the engine's table.
#[derive(Clone, Copy)]
pub struct Linker {
    /// Instantiates a module, puts its export `entry` into the table, and gives the index. The module
    /// imports `engine.memory`, and `table.N` for the function at index N.
    pub link: fn(&[u8]) -> usize,
    /// Frees an index that `link` gave.
    pub unlink: fn(usize),
}

thread_local! {
    static LINKER: Cell<Option<Linker>> = const { Cell::new(None) };
}

/// Without a linker, scenarios are interpreted.
///
/// # Safety
/// The linker must do what `Linker` says, because the engine calls the function at the index.
pub unsafe fn set_linker(linker: Option<Linker>) {
    LINKER.set(linker);
}

pub fn is_available() -> bool {
    LINKER.get().is_some()
}

/// One function's place in the table.
pub struct Compiled {
    /// The address of an `extern "C" fn(Word) -> Word`.
    pub entry: usize,
    linker: Linker,
}

impl Drop for Compiled {
    fn drop(&mut self) {
        (self.linker.unlink)(self.entry);
    }
}

pub fn compile(function: &Function) -> Fallible<Compiled> {
    let linker = LINKER.get().ok_or_else(|| Diagnostic::limit("this host cannot compile"))?;
    Ok(Compiled { entry: (linker.link)(&module::encode(function)), linker })
}

/// Always `None`: this back end has no vectors, so a kernel keeps to its own loops.
pub fn compile_vectors(_: &VectorFunction) -> Option<Compiled> {
    None
}
