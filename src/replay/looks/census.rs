//! Finds the part that each kind of cell plays in a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;

use crate::replay::board::{Cell, Tile};
use crate::replay::recording::Recording;
use crate::value::Point;

#[derive(Default)]
pub struct Census {
    pub at_first: usize,
    pub is_written: bool,
    pub is_ever_wall: bool,
    pub is_ever_open: bool,
}

pub fn census(recording: &Recording) -> BTreeMap<Cell, Census> {
    let mut kinds = BTreeMap::<Cell, Census>::new();
    let mut see = |tile: Tile, count: usize, is_written: bool| {
        let kind = kinds.entry(tile.cell).or_default();
        kind.at_first += count;
        kind.is_written = kind.is_written || is_written;
        *(if tile.is_wall { &mut kind.is_ever_wall } else { &mut kind.is_ever_open }) = true;
    };
    recording.tiles.chunk_by(PartialEq::eq).for_each(|same| see(same[0], same.len(), false));
    for change in recording.frames.iter().flat_map(|frame| &frame.changes) {
        for tile in [change.old, change.new] {
            see(tile, 0, change.old.cell != change.new.cell);
        }
    }
    kinds
}

/// The first frame's cells at these positions.
pub fn cells_under(recording: &Recording, points: impl Iterator<Item = Point>) -> Vec<Cell> {
    let indices = points.unique().filter_map(|point| recording.extent.index(point));
    indices.map(|index| recording.tiles[index].cell).collect()
}

/// The signs, such as Sokoban's `@` and `$`, that are found only where figures start, or under a
/// set that moves. A letter stays, as a label. Of several kinds under a set, the
/// rarer ones say something more, as `*` does for a box on a goal.
pub fn start_marks(recording: &Recording, kinds: &BTreeMap<Cell, Census>) -> Vec<Cell> {
    let first = &recording.frames[0];
    let covered = |cells: Vec<Cell>| {
        let counts = cells
            .into_iter()
            .counts()
            .into_iter()
            .sorted_by_key(|(cell, count)| (Reverse(*count), *cell));
        counts.filter(|(cell, count)| {
            let is_sign = matches!(cell, Cell::Char(own) if !own.is_alphanumeric());
            is_sign && !kinds[cell].is_written && *count >= kinds[cell].at_first
        })
    };
    let under_figures = cells_under(recording, recording.origins.iter().copied());
    let under_layers = (0..recording.layers.len())
        .filter(|layer| recording.layers[*layer].varies)
        .flat_map(|layer| {
            let tokens = first.tokens.iter().filter(|token| token.layer == layer);
            let cells = cells_under(recording, tokens.map(|token| token.at));
            covered(cells).take(1)
        });
    covered(under_figures).chain(under_layers).map(|(cell, _)| cell).collect()
}
