//! Kernels: special algorithms, each for a family of runs that `analysis::kernels` recognises.

mod bitboards;
mod bound;
mod endless;
mod formula;
mod leaps;
mod orbits;
mod padding;
mod reductions;
mod settle;
mod shared_paths;
mod sight;
mod stencil;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod verdicts;
mod worklist;

pub use bitboards::{Bitboards, Demand, bitboard_period};
pub use bound::DistanceBound;
pub use endless::apply_to_endless;
pub use formula::{Lanes, RepeatedFormula, measure};
pub use leaps::{LONGEST_LEAP, Leap, Leaps};
pub use orbits::first_meeting;
pub use reductions::reduction_routine;
pub use settle::settled;
pub use shared_paths::SharedPaths;
pub use stencil::{Planes, margin};
pub use vectors::{bits_of_bytes, prefetch, prefetch_address, vectorised};
pub use worklist::{Stretch, Worklist, whole_rows};
