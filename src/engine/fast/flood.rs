//! Finishes a sweep depth first, when all that matters is which cells it reaches.

use super::Setback;
use super::keys::Keys;
use super::tuning::Routine;
use crate::engine::Machine;
use crate::engine::search;
use crate::ir::{Clock, Edges, Run, SurveyKind, Usage};
use crate::plan::Rules;
use crate::value::{CellSet, Set, Value};

/// Whether nothing in the run can tell in which order, or when, its states are met.
pub fn is_timeless(run: &Run, rules: &Rules) -> bool {
    run.conditions().next().is_none()
        && run.within.is_none()
        && run.clock == Clock::Phase(Vec::new())
        && run.grid.is_some()
        && matches!(run.edges, Edges::Wall | Edges::Wrap)
        && !rules.swaps_grid
        && !Usage::of(&rules.tick).loads(run.time)
        && !run.surveys.is_empty()
        && run.surveys.iter().all(|survey| survey.kind == SurveyKind::Visited)
        && search::is_exhausted_untimed(run)
}

/// `layer` has the states that are marked and not yet expanded. `counted` is how many others there are.
pub fn finish(
    machine: &mut Machine,
    keys: &mut Keys,
    routine: Routine,
    layer: &[u64],
    counted: usize,
) -> Result<usize, Setback> {
    let (run, grid) = (keys.run, keys.run.grid.expect("a flood has a grid"));
    keys.routine = routine;
    keys.workspace.enter(&mut keys.routine, machine, run);
    // What is left is likely to be several times what has been done.
    keys.workspace.note_work(&mut keys.routine, machine, run, 8 * counted);
    for key in layer {
        keys.expand(machine, &[*key])?;
    }

    // The column has a key's lowest bits, so a stretch of the table is a stretch of a row.
    let (layout, shape) = (&keys.workspace.layout, machine.slots[grid].as_grid().shape);
    let (row, col, mut cells, mut states) =
        (layout.fields[0], layout.fields[1], CellSet::new(shape), 0);
    let stretch = (col.mask + 1).min(64);
    let words = &keys.workspace.table[..(1_usize << layout.bits).div_ceil(64)];
    for (first, word) in (0..).step_by(64).zip(words).filter(|(_, word)| **word != 0) {
        states += word.count_ones() as usize;
        for skipped in (0..64).step_by(stretch as usize) {
            let (key, bits) = (first + skipped, word >> skipped & u64::MAX >> (64 - stretch));
            if bits != 0 {
                cells.insert_bits(row.of(key) as usize * shape.cols() + col.of(key) as usize, bits);
            }
        }
    }
    machine.watch.count_states(states - counted);
    let visited = Value::from(Set::from_cells(cells));
    run.surveys.iter().for_each(|survey| machine.slots[survey.slot] = visited.clone());
    Ok(search::exhausted(machine, run)?)
}
