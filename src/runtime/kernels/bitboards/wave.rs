//! The frontier of a search on bitboards.

use super::Plane;
use crate::lir::Word;
use crate::runtime::search::Collector;
use crate::value::{Shift, Tiling, ones};

/// Moves that may all leave the same cells: those of the plane, or without one any.
pub struct MoveGroup {
    pub from: Option<super::Plane>,
    pub shifts: Vec<Shift>,
}

pub struct Wave {
    /// A plane for each phase, of the cells that are open and have not been reached.
    unreached: Vec<Vec<u64>>,
    /// The cells of the next frontier, and in `fresh_tiles[..count]` the tiles that have any.
    fresh: Vec<u64>,
    fresh_tiles: Vec<u32>,
    count: usize,
    /// The frontier's tiles, and its cells in each.
    tiles: Vec<u32>,
    bits: Vec<u64>,
    /// For a chunk of those: the cells that a move may leave, and where they go.
    leaving: [u64; CHUNK],
    moved: [u64; CHUNK],
    /// See `Thresholds::fewest_sifted`.
    fewest_sifted: usize,
}

/// Tiles at a time: their neighbours stay in the cache from one shift to the next.
const CHUNK: usize = 64;

impl Wave {
    /// `open` has a plane of this many tiles for each phase, or `None` if every cell is open.
    pub fn new(open: &[Option<Plane>], tiles: usize, fewest_sifted: usize) -> Self {
        let unreached = |open: &Option<Plane>| {
            open.as_deref().map_or_else(|| vec![u64::MAX; tiles], Vec::clone)
        };
        Self {
            unreached: open.iter().map(unreached).collect(),
            fresh: vec![0; tiles],
            fresh_tiles: vec![0; tiles + 1],
            count: 0,
            tiles: Vec::new(),
            bits: Vec::new(),
            leaving: [0; CHUNK],
            moved: [0; CHUNK],
            fewest_sifted,
        }
    }

    pub fn is_over(&self) -> bool {
        self.count == 0
    }

    /// Closes a cell in every phase.
    pub fn block(&mut self, (tile, bit): (usize, u64)) {
        self.unreached.iter_mut().for_each(|plane| plane[tile] &= !bit);
    }

    /// A start need not be open.
    pub fn start(&mut self, tile: usize, bit: u64) {
        self.unreached[0][tile] &= !bit;
        self.fresh_tiles[self.count] = tile as u32;
        self.count += usize::from(self.fresh[tile] == 0);
        self.fresh[tile] |= bit;
    }

    pub fn take_frontier(&mut self) {
        self.fresh_tiles[..std::mem::take(&mut self.count)].clone_into(&mut self.tiles);
        self.bits.clear();
        self.bits
            .extend(self.tiles.iter().map(|tile| std::mem::take(&mut self.fresh[*tile as usize])));
    }

    pub fn frontier(&self) -> impl Iterator<Item = (usize, u64)> {
        self.tiles.iter().map(|tile| *tile as usize).zip(self.bits.iter().copied())
    }

    /// Gives the frontier's cells to the collector. `cells` is room for them.
    #[inline(always)]
    pub fn survey(
        &self,
        tiling: Tiling,
        collector: &mut Collector,
        time: Word,
        cells: &mut Vec<u32>,
    ) {
        collector.expect(self.count_cells());
        for (tiles, bits) in self.tiles.chunks(CHUNK).zip(self.bits.chunks(CHUNK)) {
            cells.clear();
            let tiles = tiles.iter().map(|tile| *tile as usize).zip(bits.iter().copied());
            tiling.each_cell(tiles, |index| {
                collector.prefetch(index);
                cells.push(index as u32);
            });
            collector.add_cells(cells.iter().map(|index| (*index as usize, time)));
        }
    }

    /// Gives the number of cells that were in the frontier.
    #[inline(always)]
    pub fn advance(&mut self, groups: &[MoveGroup], phase: usize) -> usize {
        let unreached = &mut self.unreached[phase][..];
        let fresh_tiles = &mut self.fresh_tiles[..];
        let mut count = 0;
        let fresh = &mut self.fresh[..unreached.len()];
        let chunks = self.tiles.chunks(CHUNK).zip(self.bits.chunks(CHUNK));
        for ((tiles, mut bits), group) in
            chunks.flat_map(|chunk| groups.iter().map(move |group| (chunk, group)))
        {
            if let Some(from) = &group.from {
                for ((own, tile), bits) in self.leaving.iter_mut().zip(tiles).zip(bits) {
                    *own = bits & from[*tile as usize];
                }
                bits = &self.leaving[..tiles.len()];
            }
            for (distance, masks) in &group.shifts {
                // The first pass starts from zero by keeping none of what was there.
                let mut kept = 0;
                for (mask, rotation) in masks {
                    for (moved, bits) in self.moved.iter_mut().zip(bits) {
                        *moved = *moved & kept | (bits & mask).rotate_left(*rotation);
                    }
                    kept = u64::MAX;
                }
                // Without a branch, because whether anything is new cannot be predicted.
                let mut enter = |from: u32, moved: u64| {
                    let tile = (from as usize).wrapping_add_signed(*distance);
                    let new = moved & unreached[tile];
                    let earlier = fresh[tile];
                    unreached[tile] ^= new;
                    fresh[tile] = earlier | new;
                    fresh_tiles[count] = tile as u32;
                    count += usize::from((earlier == 0) & (new != 0));
                };
                if *distance == 0 || tiles.len() < self.fewest_sifted {
                    tiles.iter().zip(&self.moved).for_each(|(from, moved)| enter(*from, *moved));
                } else {
                    let moved = self.moved[..tiles.len()].iter().enumerate();
                    let busy =
                        moved.fold(0, |busy, (index, bits)| busy | u64::from(*bits != 0) << index);
                    ones(busy).for_each(|index| enter(tiles[index], self.moved[index]));
                }
            }
        }
        self.count = count;
        self.count_cells()
    }

    #[inline(always)]
    fn count_cells(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}
