//! The fast engines as a user meets them: which one runs, threads and statistics.
//! That they agree with the interpreter is tested in `src/scenario/agreement`.

mod backtracking;
mod cells;
#[path = "../common/mod.rs"]
mod common;
mod compiler;
mod endless;
mod games;
mod groups;
mod kernels;
mod profile;
mod shared_paths;
mod threads;
