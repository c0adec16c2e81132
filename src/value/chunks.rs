//! The chunks of a sparse endless grid: equal boxes on a fixed lattice, in the order of their cells.

use indexmap::IndexSet;

use super::{Frame, Point, Shape};

pub const CHUNK_CELLS: usize = 256;

/// No chunk lies further out, so sums of a few coordinates cannot overflow.
pub const FARTHEST_CHUNK: i64 = 1 << 38;

/// The lowest and the highest corner of a box.
pub type Corners = (Point, Point);

#[derive(Clone, Debug)]
pub struct Chunks {
    /// Of each chunk. Its extents are powers of two.
    pub shape: Shape,
    origins: IndexSet<Point, foldhash::fast::FixedState>,
}

impl Chunks {
    pub fn new(rank: u8) -> Self {
        let size = if rank == 2 { [1, 16, 16] } else { [4, 8, 8] };
        Self { shape: Shape { size, rank }, origins: IndexSet::default() }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    /// The first position of the chunk that the point would be in.
    #[inline]
    pub fn origin_of(&self, point: Point) -> Point {
        [0, 1, 2].map(|axis| point[axis] & -self.shape.size[axis])
    }

    pub fn frame(&self, number: usize) -> Frame {
        Frame { origin: self.origins[number], shape: self.shape }
    }

    /// The index of a cell, among those of all the chunks.
    #[inline]
    pub fn index(&self, point: Point) -> Option<usize> {
        let origin = self.origin_of(point);
        let number = self.origins.get_index_of(&origin)?;
        Some(number * CHUNK_CELLS + Frame { origin, shape: self.shape }.index(point)?)
    }

    pub fn point(&self, index: usize) -> Point {
        self.frame(index / CHUNK_CELLS).point(index % CHUNK_CELLS)
    }

    /// The origins of the lattice's boxes that meet this one.
    fn origins_between(&self, (low, high): Corners) -> impl Iterator<Item = Point> + use<> {
        let first = self.origin_of(low);
        let size = self.shape.size;
        let along = move |axis: usize| (first[axis]..high[axis] + 1).step_by(size[axis] as usize);
        itertools::iproduct!(along(0), along(1), along(2)).map(Point::from)
    }

    /// The numbers of the chunks that meet a box.
    pub fn meeting(&self, corners: Corners) -> impl Iterator<Item = usize> {
        self.origins_between(corners).filter_map(|origin| self.origins.get_index_of(&origin))
    }

    /// Adds the chunks that a box needs, after the others.
    pub fn cover(&mut self, corners: Corners) {
        self.origins.extend(self.origins_between(corners));
    }

    /// A box cut in two between chunks, unless it lies within one.
    pub fn halves(&self, (low, high): Corners) -> Option<[Corners; 2]> {
        let (first, last) = (self.origin_of(low), self.origin_of(high));
        let axis =
            (0..3).max_by_key(|axis| last[*axis] - first[*axis]).filter(|_| first != last)?;
        let size = self.shape.size[axis];
        let middle = (first[axis] + (last[axis] - first[axis] + size) / 2) & -size;
        let (mut before, mut after) = ((low, high), (low, high));
        (before.1[axis], after.0[axis]) = (middle - 1, middle);
        Some([before, after])
    }

    pub fn sort(&mut self) {
        self.origins.sort_unstable();
    }

    pub fn has_order_of(&self, other: &Self) -> bool {
        self.origins.as_slice() == other.origins.as_slice()
    }
}

/// The least box that holds both.
pub fn hull((low, high): Corners, (other_low, other_high): Corners) -> Corners {
    (
        [0, 1, 2].map(|axis| low[axis].min(other_low[axis])),
        [0, 1, 2].map(|axis| high[axis].max(other_high[axis])),
    )
}

/// The box with this much more on each side.
pub fn widened((low, high): Corners, margin: Point) -> Corners {
    (
        [0, 1, 2].map(|axis| low[axis].saturating_sub(margin[axis])),
        [0, 1, 2].map(|axis| high[axis].saturating_add(margin[axis])),
    )
}

/// How many cells a box has along each axis.
pub fn extent((low, high): Corners) -> Point {
    [0, 1, 2].map(|axis| high[axis].saturating_sub(low[axis]).saturating_add(1).max(0))
}

/// How many cells a box has, or `usize::MAX` if that is less.
pub fn volume(corners: Corners) -> usize {
    let extents = extent(corners).map(|extent| usize::try_from(extent).unwrap_or(usize::MAX));
    extents.into_iter().fold(1, usize::saturating_mul)
}
