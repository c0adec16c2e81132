//! Which cells an endless grid keeps: a window around all that is not background, or chunks if
//! most of that window would be empty.

use std::sync::Arc;

use itertools::Itertools;

use super::chunks::{CHUNK_CELLS, Chunks, Corners, FARTHEST_CHUNK, extent, hull, volume};
use super::{Cells, Frame, Grid, Point, Shape, Value};
use crate::diagnostic::Fallible;
use crate::limits;

/// A write makes the window grow up to this many cells, however few of them are used. A cell of a
/// window is read several times faster than one of a chunk.
const LARGEST_SPARSE_WINDOW: usize = 1 << 24;

/// How a grid comes to keep one more point.
pub enum Room {
    /// By `Grid::add_chunk`.
    InNewChunk,
    /// By being replaced with this one.
    InCopy(Grid),
}

/// Whether a chunk can hold the point.
fn is_near(point: Point) -> bool {
    point.iter().all(|at| at.unsigned_abs() < FARTHEST_CHUNK as u64)
}

impl Grid {
    /// The background of a grid that is known to be endless.
    pub fn fill(&self) -> &Value {
        self.background.as_ref().expect("the grid is endless")
    }

    /// The window or each chunk, with the index of its first cell.
    pub fn patches(&self) -> impl Iterator<Item = (usize, Frame)> {
        (0..self.chunks.as_ref().map_or(1, |chunks| chunks.len())).map(|number| self.patch(number))
    }

    pub fn patch(&self, number: usize) -> (usize, Frame) {
        let frame = self.chunks.as_ref().map_or(self.frame(), |chunks| chunks.frame(number));
        (number * CHUNK_CELLS, frame)
    }

    /// Every cell that is not background, in reading order.
    pub fn touched(&self) -> impl Iterator<Item = (Point, Value)> {
        let indexes = self.cells.other_than(self.background.as_ref());
        let cells = indexes.map(|index| (self.point(index), self.cells.get(index)));
        match self.chunks {
            None => itertools::Either::Left(cells),
            Some(_) => itertools::Either::Right(cells.sorted_unstable_by_key(|(point, _)| *point)),
        }
    }

    /// For each patch that has any, the corners around its cells that are not background.
    pub fn touched_boxes(&self) -> impl Iterator<Item = Corners> {
        self.patches().filter_map(|(first, frame)| {
            let cells = frame.shape.cells();
            let cols = frame.shape.cols();
            let ends = |line: usize| {
                let stretch = first + line..first + line + cols;
                let (left, right) =
                    self.cells.ends_other_than(self.background.as_ref(), stretch)?;
                Some((frame.point(line + left), frame.point(line + right)))
            };
            (0..cells).step_by(cols.max(1)).filter_map(ends).reduce(hull)
        })
    }

    pub fn touched_corners(&self) -> Option<Corners> {
        self.touched_boxes().reduce(hull)
    }

    /// Whether the box has more than `ratio` cells for each that is not background, and can be
    /// kept as chunks.
    pub fn is_sparse_in(&self, corners: Corners, ratio: usize) -> bool {
        // A chunk has a price even for one cell.
        const FEWEST: usize = 8;
        let most = volume(corners) / ratio;
        let touched = self.cells.other_than(self.background.as_ref());
        most > FEWEST
            && is_near(corners.0)
            && is_near(corners.1)
            && touched.take(most).count() < most
    }

    /// The chunks of the cells that are not background, with all within a margin of those.
    pub fn touched_chunks(&self, margin: Point) -> Chunks {
        let mut chunks = Chunks::new(self.shape.rank);
        let mut cover = |corners| chunks.cover(super::widened(corners, margin));
        match self.chunks {
            None => self.touched().for_each(|(point, _)| cover((point, point))),
            Some(_) => self.touched_boxes().for_each(cover),
        }
        chunks
    }

    /// Writes the cells that the grid keeps within a frame, to that frame's cells from `first` on.
    pub fn copy_to(&self, cells: &mut Cells, first: usize, frame: Frame) {
        let mut copy = |(own_first, own): (usize, Frame)| {
            own.each_shared_row(frame, |from, to, length| {
                cells.copy_from(
                    first + to,
                    &self.cells,
                    own_first + from..own_first + from + length,
                );
            });
        };
        match &self.chunks {
            None => copy(self.patch(0)),
            Some(chunks) => chunks.meeting(frame.corners()).for_each(|own| copy(self.patch(own))),
        }
    }

    /// The same cells in another window.
    pub fn reframed(&self, origin: Point, window: Shape) -> Self {
        let mut cells = Cells::filled(self.fill(), window.cells());
        self.copy_to(&mut cells, 0, Frame { origin, shape: window });
        Self { window, origin, chunks: None, ..self.with_cells(cells) }
    }

    /// An endless grid with this background, and one cell of it as its map.
    pub fn only_background(&self) -> Self {
        let lone = Self::new(Shape { size: [1; 3], ..self.shape }, Cells::filled(self.fill(), 1));
        Self { background: self.background.clone(), ..lone }
    }

    /// The same cells in the window between these corners.
    pub fn between(&self, corners: Corners) -> Fallible<Self> {
        let window = Shape::new(extent(corners), self.shape.rank).map_err(|fault| {
            fault.help("this needs the whole rectangle around the cells that were written")
        })?;
        Ok(self.reframed(corners.0, window))
    }

    /// This grid with other chunks, and these cells in them.
    pub fn with_chunks(&self, chunks: Chunks, cells: Cells) -> Self {
        let window = Shape { size: [1, 0, 0], ..self.shape };
        let chunks = (chunks.len() > 0).then(|| Arc::new(chunks));
        Self { window, origin: [0; 3], chunks, ..self.with_cells(cells) }
    }

    /// The same cells in these chunks.
    pub fn in_chunks(&self, chunks: Chunks) -> Fallible<Self> {
        let mut cells = Cells::filled(self.fill(), limits::chunk_cells(chunks.len(), CHUNK_CELLS)?);
        for number in 0..chunks.len() {
            self.copy_to(&mut cells, number * CHUNK_CELLS, chunks.frame(number));
        }
        Ok(self.with_chunks(chunks, cells))
    }

    /// The corners of a window that holds the grid's cells and a box, unless that is the present
    /// window. It grows by half or more.
    fn grown_corners(&self, (low, high): Corners) -> Option<Corners> {
        if self.chunks.is_some() {
            return self.touched_boxes().chain([(low, high)]).reduce(hull);
        }
        let old = self.frame().corners();
        let (mut first, mut last) = old;
        for axis in 0..3 {
            let extra =
                |needed: i64| if needed > 0 { needed.max(self.window.size[axis] / 2) } else { 0 };
            first[axis] = first[axis].saturating_sub(extra(first[axis].saturating_sub(low[axis])));
            last[axis] = last[axis].saturating_add(extra(high[axis].saturating_sub(last[axis])));
        }
        Some((first, last)).filter(|new| *new != old)
    }

    /// The grid in a window that also holds the box, unless that is this one.
    pub fn covering(&self, corners: Corners) -> Fallible<Option<Self>> {
        self.grown_corners(corners).map(|grown| self.between(grown)).transpose()
    }

    /// For a point that the grid does not keep.
    pub fn room_for(&self, point: Point) -> Fallible<Room> {
        let grown = || self.grown_corners((point, point)).expect("the point is outside the window");
        // Chunks become a window again once they fill a quarter of it. That is tested as they double.
        if let Some(chunks) = self.chunks.as_ref().filter(|_| is_near(point))
            && (!chunks.len().is_power_of_two() || volume(grown()) > 4 * self.cells.len())
        {
            return Ok(Room::InNewChunk);
        }
        let grown = grown();
        if volume(grown) > LARGEST_SPARSE_WINDOW && self.is_sparse_in(grown, CHUNK_CELLS) {
            let mut chunks = self.touched_chunks([0; 3]);
            chunks.cover((point, point));
            return self.in_chunks(chunks).map(Room::InCopy);
        }
        self.between(grown).map(Room::InCopy)
    }

    /// Adds a chunk of background around the point. The cells that were kept keep their indexes.
    pub fn add_chunk(&mut self, point: Point) -> Fallible<()> {
        let fill = self.fill().clone();
        let chunks = self.chunks.as_mut().expect("there are chunks");
        let count = limits::chunk_cells(chunks.len() + 1, CHUNK_CELLS)?;
        Arc::make_mut(chunks).cover((point, point));
        self.cells.extend_to(count, &fill);
        Ok(())
    }
}
