//! Flood fill, one region at a time. On a large grid it takes all the cells that a region has in one
//! tile at once.

use itertools::Either;

use super::row_fill::RowFill;
use super::{CellSet, Point, Shift, Terrain, Tiling};

/// Some cells of a region: a tile, and bits in 8 rows of 8.
type Piece = (usize, u64);

pub enum FloodFill {
    Rows(RowFill),
    Tiles(Tiles),
    Cells {
        unclaimed: CellSet,
        /// The index that the search for a seed has got to.
        from: usize,
        /// The region that was claimed last.
        points: Vec<Point>,
    },
}

impl FloodFill {
    pub fn new(terrain: &Terrain) -> Self {
        let by_rows =
            terrain.unwrapped_steps().and_then(|steps| RowFill::new(&terrain.cells, steps));
        by_rows.map_or_else(|| Self::by(terrain, terrain.tiled_steps()), Self::Rows)
    }

    /// On tiles, if there are steps that they allow.
    pub(super) fn by(terrain: &Terrain, steps: Option<&[Point]>) -> Self {
        match steps {
            Some(steps) => Self::Tiles(Tiles::new(&terrain.cells, steps)),
            None => Self::Cells { unclaimed: terrain.cells.clone(), from: 0, points: Vec::new() },
        }
    }

    /// Claims the next region in reading order, and gives its first cell and its size.
    #[inline(always)]
    pub fn claim_next(&mut self, terrain: &Terrain) -> Option<(usize, u32)> {
        match self {
            Self::Rows(rows) => rows.claim_next(),
            Self::Tiles(tiles) => {
                let (seed, piece) = tiles.next_seed()?;
                Some((seed, tiles.claim(piece)))
            }
            Self::Cells { unclaimed, from, .. } => {
                let seed = unclaimed.indices_from(*from).next()?;
                *from = seed;
                Some((seed, self.claim(terrain, seed)))
            }
        }
    }

    /// Claims the region that has this cell, and gives its size.
    pub fn claim(&mut self, terrain: &Terrain, seed: usize) -> u32 {
        match self {
            Self::Rows(rows) => rows.claim(seed),
            Self::Tiles(tiles) => tiles.claim(tiles.tiling.locate(tiles.tiling.shape.point(seed))),
            Self::Cells { unclaimed, points, .. } => {
                terrain.flood(seed, points, |index| {
                    unclaimed.contains(index) && unclaimed.remove(index)
                });
                points.len() as u32
            }
        }
    }

    /// The region that was claimed last, as bits in 8 rows of 8, each with the point of the lowest bit
    /// that it could have.
    #[inline]
    pub fn pieces(&self, terrain: &Terrain) -> impl Iterator<Item = (Point, u64)> {
        let origin = terrain.cells.frame.origin;
        let pieces = match self {
            Self::Rows(rows) => Either::Left(rows.pieces()),
            Self::Tiles(own) => Either::Right(Either::Left(
                own.pieces.iter().map(|(tile, bits)| (own.tiling.corner(*tile), *bits)),
            )),
            Self::Cells { points, .. } => {
                Either::Right(Either::Right(points.iter().map(|point| (*point, 1))))
            }
        };
        pieces.map(move |(point, bits)| ([0, 1, 2].map(|axis| origin[axis] + point[axis]), bits))
    }
}

pub struct Tiles {
    tiling: Tiling,
    /// The cells that no region has claimed.
    left: Vec<u64>,
    /// The steps that stay in a tile.
    within: Vec<(u64, u32)>,
    /// The steps to each other tile, with the cells that have one.
    across: Vec<(Shift, u64)>,
    /// Where the search for a seed has got to: the first cell of a row, its piece, and a column.
    row: (usize, Piece),
    col: usize,
    /// The region that was claimed last.
    pieces: Vec<Piece>,
}

fn moved(bits: u64, masks: &[(u64, u32)]) -> u64 {
    masks.iter().fold(0, |all, (mask, rotation)| all | (bits & mask).rotate_left(*rotation))
}

impl Tiles {
    fn new(cells: &CellSet, steps: &[Point]) -> Self {
        let shape = cells.frame.shape;
        let tiling = Tiling::new(cells.frame.shape);
        let cols = shape.cols();
        let mut left = vec![0_u64; tiling.count()];
        for first in (0..shape.cells()).step_by(cols.max(1)) {
            let (tile, bit) = tiling.locate(shape.point(first));
            for (word, col) in left[tile..].iter_mut().zip((0..cols).step_by(8)) {
                *word |= cells.bits(first + col, (cols - col).min(8)) * bit;
            }
        }
        let (mut within, across): (Vec<Shift>, Vec<Shift>) =
            tiling.shifts(steps).into_iter().partition(|(distance, _)| *distance == 0);
        let with_rim = |shift: Shift| {
            let rim = shift.1.iter().fold(0, |all, (mask, _)| all | mask);
            (shift, rim)
        };
        Self {
            tiling,
            left,
            within: within.pop().unwrap_or_default().1,
            across: across.into_iter().map(with_rim).collect(),
            row: (0, tiling.locate([0; 3])),
            col: 0,
            pieces: Vec::new(),
        }
    }

    /// The first cell that is left, as an index and as a piece.
    #[inline]
    fn next_seed(&mut self) -> Option<(usize, Piece)> {
        let shape = self.tiling.shape;
        loop {
            let (first, (first_tile, bit)) = self.row;
            while self.col < shape.cols() {
                let tile = first_tile + self.col / 8;
                if let seeds @ 1.. = self.left[tile] & (255 * bit) {
                    let seed = seeds.trailing_zeros() as usize;
                    return Some((first + self.col + seed % 8, (tile, 1 << seed)));
                }
                self.col += 8;
            }
            let next = Some(first + shape.cols()).filter(|next| *next < shape.cells())?;
            self.row = (next, self.tiling.locate(shape.point(next)));
            self.col = 0;
        }
    }

    /// `pieces` is also the queue: a piece grows within its tile when its turn comes. Gives the size.
    #[inline(never)]
    fn claim(&mut self, seed: Piece) -> u32 {
        let Self { left, within, across, pieces, .. } = self;
        left[seed.0] ^= seed.1;
        pieces.clear();
        pieces.push(seed);
        let mut done = 0;
        while let Some((tile, mut fresh)) = pieces.get(done).copied() {
            let mut reached = fresh;
            while fresh != 0 {
                fresh = moved(fresh, within) & left[tile] & !reached;
                reached |= fresh;
            }
            left[tile] &= !reached;
            pieces[done].1 = reached;
            done += 1;
            for ((distance, masks), _) in across.iter().filter(|(_, rim)| reached & rim != 0) {
                let next = tile.wrapping_add_signed(*distance);
                let fresh = moved(reached, masks) & left[next];
                left[next] ^= fresh;
                if fresh != 0 {
                    pieces.push((next, fresh));
                }
            }
        }
        pieces.iter().map(|(_, bits)| bits.count_ones()).sum()
    }
}
