//! Makes a function of the low-level IR callable. Each target has one back end.

#[cfg(not(target_family = "wasm"))]
mod cranelift;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use cranelift::{Compiled, compile, compile_vectors, is_available};
#[cfg(target_family = "wasm")]
pub use wasm::{Compiled, Linker, compile, compile_vectors, is_available, set_linker};
