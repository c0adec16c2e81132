//! A grid of characters or of numbers, bounded or endless.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Cells, Chunks, Frame, Point, Room, Shape, Value};
use crate::diagnostic::{Diagnostic, Fallible, Fault};

#[derive(Clone, Debug)]
pub struct Grid {
    /// The map as it was given, which is what `grid.rows` and `inside` speak of.
    pub shape: Shape,
    /// The part that `cells` holds, from `origin`. It differs from `shape` only on an endless grid.
    pub window: Shape,
    pub origin: Point,
    pub cells: Cells,
    /// What lies beyond the window of an endless grid.
    pub background: Option<Value>,
    /// If an endless grid has chunks, `cells` holds them one after another, and the window is empty.
    pub chunks: Option<Arc<Chunks>>,
}

impl Grid {
    pub fn new(shape: Shape, cells: Cells) -> Self {
        Self { shape, window: shape, origin: [0; 3], cells, background: None, chunks: None }
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { origin: self.origin, shape: self.window }
    }

    /// Where in `cells` a point is kept.
    #[inline]
    pub fn index(&self, point: Point) -> Option<usize> {
        self.frame().index(point).or_else(|| self.chunks.as_ref()?.index(point))
    }

    pub fn point(&self, index: usize) -> Point {
        match &self.chunks {
            None => self.frame().point(index),
            Some(chunks) => chunks.point(index),
        }
    }

    #[inline(always)]
    pub fn get(&self, point: Point) -> Option<Value> {
        match self.index(point) {
            Some(index) => Some(self.cells.get(index)),
            None => self.background.clone(),
        }
    }

    pub fn set(&mut self, point: Point, value: &Value) -> Fallible<()> {
        if self.index(point).is_none() && self.background.is_some() {
            match self.room_for(point)? {
                Room::InCopy(roomier) => *self = roomier,
                Room::InNewChunk => self.add_chunk(point)?,
            }
        }
        let index = self.index(point).ok_or_else(|| self.off_grid(point))?;
        self.cells.set(index, value);
        Ok(())
    }

    pub fn off_grid(&self, point: Point) -> Fault {
        Diagnostic::run(format!(
            "{} is off the {} grid",
            Value::position(point, self.shape.rank),
            self.shape
        ))
    }

    /// Whether each index of `cells` is the same position in both grids.
    pub fn is_aligned_with(&self, other: &Self) -> bool {
        match (&self.chunks, &other.chunks) {
            (None, None) => self.frame() == other.frame(),
            (Some(own), Some(other)) => own.has_order_of(other),
            _ => false,
        }
    }

    /// Whether a cell or the background may be past ASCII.
    pub fn is_wide(&self) -> bool {
        matches!(self.cells, Cells::Wide(_))
            || matches!(self.background, Some(Value::Char(fill)) if !fill.is_ascii())
    }

    /// The cells of a grid of characters that is not wide.
    pub fn chars(&self) -> &[u8] {
        match &self.cells {
            Cells::Chars(cells) => cells,
            _ => panic!("the caller promised a grid of ASCII characters"),
        }
    }

    /// This grid with other cells in its window.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            shape: self.shape,
            window: self.window,
            origin: self.origin,
            cells,
            background: self.background.clone(),
            chunks: self.chunks.clone(),
        }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        if self.shape != other.shape || self.background != other.background {
            return false;
        }
        if self.is_aligned_with(other) {
            self.cells == other.cells
        } else {
            self.touched().eq(other.touched())
        }
    }
}

impl Eq for Grid {}

impl Ord for Grid {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_cells = || match (&self.cells, &other.cells, &self.background) {
            (Cells::Chars(own), Cells::Chars(theirs), None) => own.cmp(theirs),
            (Cells::Numbers(own), Cells::Numbers(theirs), None) => own.cmp(theirs),
            _ => self.touched().cmp(other.touched()),
        };
        (self.shape, &self.background).cmp(&(other.shape, &other.background)).then_with(by_cells)
    }
}

impl PartialOrd for Grid {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.background {
            None => self.cells.hash(state),
            Some(_) => self.touched().for_each(|cell| cell.hash(state)),
        }
    }
}
