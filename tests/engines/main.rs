//! The fast engines as a user meets them: which one runs, threads, statistics and limits.
//! That they agree with the interpreter is tested in `src/engine/agreement`.

#[path = "../common/mod.rs"]
mod common;
mod kernels;
mod limits;
mod threads;
