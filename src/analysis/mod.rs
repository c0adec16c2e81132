//! Facts about a program that the compiler needs, each worked out once.

pub mod census;
pub mod descent;
pub mod effects;
pub mod intervals;
pub mod invariants;
pub mod kernels;
pub mod keys;
pub mod liveness;
pub mod masks;
pub mod occupancy;
pub mod places;
mod plan;
pub mod predication;
pub mod replaced;
pub mod rows;
mod storage;
pub mod streams;
pub mod tabulation;
mod tolls;
mod uses;

use std::sync::OnceLock;

use crate::ir::{Program, RunId};
use intervals::{Intervals, Numbers};
pub use plan::{Method, Obstacle, RunPlan, Tag};
pub use storage::Storage;

pub struct Analysis {
    pub storage: Storage,
    plans: Vec<OnceLock<RunPlan>>,
    /// For each class of numbers.
    intervals: [OnceLock<Intervals>; 4],
}

impl Analysis {
    pub fn of(program: &Program) -> Self {
        let plans = program.runs.iter().map(|_| OnceLock::new()).collect();
        Self { storage: Storage::of(program), plans, intervals: Default::default() }
    }

    pub fn intervals(&self, program: &Program, numbers: Numbers) -> &Intervals {
        self.intervals[numbers as usize].get_or_init(|| Intervals::new(program, numbers))
    }

    pub fn plan(&self, program: &Program, run: RunId) -> &RunPlan {
        self.plans[run].get_or_init(|| RunPlan::of(program, &self.storage, &program.runs[run]))
    }
}
