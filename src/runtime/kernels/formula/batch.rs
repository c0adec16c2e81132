//! Works a formula out for a few tiles at once, so that the steps run at full width however thin the
//! front of the changes is.
//!
//! The tiles lie side by side in one block. What they read at one distance across is copied to a *strip*,
//! in the same way and with some rows more, so that a distance up or down is only a place in that.

use super::Memory;
use super::fronts::{COLS, ROWS};
use super::lanes::{BLOCK, Lane, perform};
use super::planes::Margins;
use crate::analysis::kernels::formula::{Formula, Step};

pub const TILES: usize = BLOCK / ROWS / COLS;

struct Strip {
    plane: usize,
    across: i64,
    /// Its first and its last row, counted from a tile's first.
    top: i64,
    bottom: i64,
}

/// The way to one of a formula's steps.
pub struct Recipe {
    result: usize,
    /// Those that are neither constants nor sources.
    steps: Vec<usize>,
    strips: Vec<Strip>,
    /// For each step that is a source, where its block starts among the strips.
    places: Vec<Option<usize>>,
    /// The same for the tiles' own cells.
    own: usize,
}

impl Recipe {
    /// `own` is the plane that shows the grid itself.
    pub fn new(formula: &Formula, result: usize, own: usize) -> Self {
        let mut steps = formula.needed_for(result);
        let source = |index: usize| match formula.steps[index].0 {
            Step::Source(plane, [_, down, across]) => Some((plane, down, across)),
            _ => None,
        };
        let mut strips: Vec<Strip> = Vec::new();
        for (plane, down, across) in
            steps.iter().filter_map(|step| source(*step)).chain([(own, 0, 0)])
        {
            let (top, bottom) = (down, down + ROWS as i64 - 1);
            match strips.iter_mut().find(|own| (own.plane, own.across) == (plane, across)) {
                Some(own) => (own.top, own.bottom) = (own.top.min(top), own.bottom.max(bottom)),
                None => strips.push(Strip { plane, across, top, bottom }),
            }
        }
        let place = |(plane, down, across)| {
            let index = strips.iter().position(|own| (own.plane, own.across) == (plane, across))?;
            let above: i64 = strips[..index].iter().map(Strip::rows).sum();
            usize::try_from(above + down - strips[index].top).ok().map(|row| row * TILES * COLS)
        };
        let places = (0..=result).map(|index| source(index).and_then(place)).collect();
        let own = place((own, 0, 0)).expect("the grid has a strip");
        steps.retain(|index| source(*index).is_none());
        Self { result, steps, strips, places, own }
    }
}

impl Strip {
    fn rows(&self) -> i64 {
        self.bottom - self.top + 1
    }
}

impl<L: Lane> Memory<L> {
    /// The old and the new cells of the tiles that start at these indexes of a plane.
    #[inline(always)]
    pub(super) fn perform_on_tiles(
        &mut self,
        formula: &Formula,
        recipe: &Recipe,
        margins: &Margins,
        starts: [usize; TILES],
    ) -> [&[L; BLOCK]; 2] {
        let rows: i64 = recipe.strips.iter().map(Strip::rows).sum();
        self.strips.make_room(rows as usize * TILES * COLS);
        let lines = self.strips.lanes_mut().as_chunks_mut::<COLS>().0;
        let mut lines = lines.as_chunks_mut::<TILES>().0.iter_mut();
        for strip in &recipe.strips {
            let plane = &self.planes[strip.plane][..];
            for (row, line) in (strip.top..strip.bottom + 1).zip(&mut lines) {
                let shift = (row * margins.size[2] + strip.across) as isize;
                for (start, lanes) in starts.iter().zip(line) {
                    let first = start.wrapping_add_signed(shift);
                    lanes.copy_from_slice(&plane[first..first.wrapping_add(COLS)]);
                }
            }
        }
        let strips = self.strips.lanes();
        let values = self.values.blocks_mut();
        for &index in &recipe.steps {
            let (earlier, later) = values.split_at_mut(index);
            perform(
                &formula.steps[index].0,
                &mut later[0],
                #[inline(always)]
                |step| {
                    recipe.places[step].map_or_else(|| &earlier[step], |place| block(strips, place))
                },
            );
        }
        let new = recipe.places[recipe.result];
        [
            block(strips, recipe.own),
            new.map_or_else(|| &values[recipe.result], |place| block(strips, place)),
        ]
    }
}

#[inline(always)]
fn block<L>(strips: &[L], place: usize) -> &[L; BLOCK] {
    strips[place..].first_chunk().expect("a strip has a tile's rows")
}
