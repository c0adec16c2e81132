//! What compiled code runs on: the frame, the heap and its objects, the routines that the code
//! calls, and the drivers that call the code.
//!
//! Compiled code and the runtime exchange only words. `Ptr` gives a word its type, and is where
//! the runtime trusts the compiler: see `ptr.rs`.

mod claims;
mod code;
mod context;
mod convert;
mod explain;
pub mod frame;
mod heap;
pub mod kernels;
mod lasting;
pub mod objects;
mod profiling;
mod ptr;
pub mod routines;
pub mod search;
pub mod simulate;
mod threads;
pub mod trail;
pub mod traps;
mod tuning;

pub use code::{
    Assumptions, Code, Compiler, Input, Keying, Output, Settings, Subject, Thresholds, Unit,
};
pub use context::{Abort, Context};
pub use explain::{Explanation, at_most};
pub use threads::{Spreading, spread};
pub use trail::Trail;
