//! Lowers runs, from parts that are IR already.
//!
//! A `RunBuilder` gathers what a run declares, and makes the hidden slots that its results need.
//! `assemble` then puts the parts together, and `verify` checks the run against its stops.

mod arrivals;
mod assemble;
mod births;
mod builder;
mod chance;
mod clock;
mod costs;
mod games;
mod history;
mod members;
mod questions;
mod reports;
mod state;
mod sums;
mod table;
mod trend;
mod verify;

pub use arrivals::read_time_for_latest_arrival;
pub use assemble::assemble;
pub use births::{first_members, with_births};
pub use builder::{RunBuilder, Zone};
pub use chance::{each_choice, weight_slots, weighted_choice};
pub use costs::{add_cost, add_points, cost_so_far, finite, points_so_far};
pub use games::{Sides, declare_sides};
pub use history::{keep_route, path_tally};
pub use members::{each_member, meeting, members_at, members_of, remove_member, stands_in_way};
pub use questions::{add_estimate, pose};
pub use reports::{add_report, prepare_report};
pub use state::StartStep;
pub use table::{Callee, RunKey, Runs};
pub use trend::is_monotone;
pub use verify::verify;
