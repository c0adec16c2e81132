//! Mistakes that are well typed.
//!
//! The walk gathers `Evidence`, and `lint` judges it when the walk is over. `check_can_fire`,
//! `check_goal_cells` and `check_axis_order` refuse a node, so the walk calls them at that node.

mod axes;
mod evidence;
mod habits;
mod stops;
mod walls;

use crate::check::faults::Faults;
pub use axes::check_axis_order;
pub use evidence::{Evidence, MapAlphabet};
pub use habits::Suspect;
pub use stops::{check_can_fire, check_goal_cells, never_fires};
use walls::forgotten_wall;

pub fn lint(evidence: &Evidence, faults: &mut Faults) {
    for warning in evidence.suspects.iter().flat_map(Suspect::warnings) {
        faults.warn(warning);
    }
    if faults.is_sound()
        && let Some(fault) = forgotten_wall(evidence)
    {
        faults.report(fault);
    }
}
