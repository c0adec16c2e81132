//! A grid of characters or of numbers, bounded or endless.

use std::hash::{Hash, Hasher};

use super::{Cells, Frame, Point, Shape, Value, order_by};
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
}

impl Grid {
    pub fn new(shape: Shape, cells: Cells) -> Self {
        Self { shape, window: shape, origin: [0; 3], cells, background: None }
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        Frame { origin: self.origin, shape: self.window }
    }

    /// Where in `cells` a point is kept.
    #[inline]
    pub fn index(&self, point: Point) -> Option<usize> {
        self.frame().index(point)
    }

    pub fn point(&self, index: usize) -> Point {
        self.frame().point(index)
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
            self.cover(point, point)?;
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

    /// Grows an endless grid's window, by half or more, until it holds both corners.
    pub fn cover(&mut self, low: Point, high: Point) -> Fallible<()> {
        if let Some(grown) = self.covering(low, high)? {
            *self = grown;
        }
        Ok(())
    }

    /// The grid that `cover` would make, unless that is this one.
    pub fn covering(&self, low: Point, high: Point) -> Fallible<Option<Self>> {
        let (mut origin, mut size) = (self.origin, self.window.size);
        for axis in 0..3 {
            let extra =
                |needed: i64| if needed > 0 { needed.max(self.window.size[axis] / 2) } else { 0 };
            let before = extra(origin[axis].saturating_sub(low[axis]));
            let after = extra(high[axis].saturating_sub(origin[axis] + size[axis] - 1));
            origin[axis] = origin[axis].saturating_sub(before);
            size[axis] = size[axis].saturating_add(before).saturating_add(after);
        }
        if size != self.window.size {
            let window = Shape::new(size, self.shape.rank).map_err(|fault| fault.help("an endless grid keeps the whole rectangle around the cells that were written; keep scattered cells in a set"))?;
            let background = self.background.as_ref().expect("only an endless grid grows");
            return Ok(Some(self.reframed(origin, window, background)));
        }
        Ok(None)
    }

    /// The endless grid in the least window that holds the map and both corners, unless that is this
    /// one. All that is not background must lie between the corners.
    pub fn narrowed(&self, low: Point, high: Point) -> Fallible<Option<Self>> {
        let origin = low.map(|axis| axis.min(0));
        let size = [0, 1, 2].map(|axis| {
            high[axis].saturating_add(1).max(self.shape.size[axis]).saturating_sub(origin[axis])
        });
        let (window, background) = (
            Shape::new(size, self.shape.rank)?,
            self.background.as_ref().expect("the grid is endless"),
        );
        Ok(((origin, window) != (self.origin, self.window))
            .then(|| self.reframed(origin, window, background)))
    }

    /// The same cells in another window.
    pub fn reframed(&self, origin: Point, window: Shape, fill: &Value) -> Self {
        let mut grid = Self {
            shape: self.shape,
            window,
            origin,
            cells: Cells::filled(fill, window.cells()),
            background: self.background.clone(),
        };
        let left = origin[2].max(self.origin[2]);
        let width = ((origin[2] + window.size[2]).min(self.origin[2] + self.window.size[2]) - left)
            .max(0) as usize;
        for line in (0..self.window.cells()).step_by(self.window.cols().max(1)) {
            let [level, row, _] = self.point(line);
            let Some((from, to)) =
                self.index([level, row, left]).zip(grid.index([level, row, left]))
            else {
                continue;
            };
            grid.cells.copy_from(to, &self.cells, from..from + width);
        }
        grid
    }

    /// Every cell in reading order, leaving out an endless grid's background.
    pub fn touched(&self) -> impl Iterator<Item = (Point, Value)> {
        let cells = (0..self.window.cells()).map(|index| (index, self.cells.get(index)));
        cells
            .filter(|(_, cell)| Some(cell) != self.background.as_ref())
            .map(|(index, cell)| (self.point(index), cell))
    }

    /// The lowest and highest corner around the cells of `touched`.
    pub fn touched_corners(&self) -> Option<(Point, Point)> {
        let cols = self.window.cols();
        let ends = |first: usize| {
            let (left, right) = match (&self.cells, &self.background) {
                (Cells::Chars(cells), Some(Value::Char(fill)))
                    if let Some(fill) = super::ascii(*fill) =>
                {
                    outermost(&cells[first..][..cols], |cell| *cell != fill)
                }
                (Cells::Numbers(cells), Some(Value::Int(fill))) => {
                    outermost(&cells[first..][..cols], |cell| cell != fill)
                }
                (Cells::Wide(cells), Some(Value::Char(fill))) => {
                    outermost(&cells[first..][..cols], |cell| cell != fill)
                }
                _ => Some((0, cols - 1)),
            }?;
            Some((self.point(first + left), self.point(first + right)))
        };
        (0..self.window.cells()).step_by(cols.max(1)).filter_map(ends).reduce(
            |(low, high), (left, right)| {
                (
                    [0, 1, 2].map(|axis| low[axis].min(left[axis])),
                    [0, 1, 2].map(|axis| high[axis].max(right[axis])),
                )
            },
        )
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
        }
    }
}

/// The indexes of the first and the last cell that pass the test.
fn outermost<T>(cells: &[T], test: impl Fn(&T) -> bool) -> Option<(usize, usize)> {
    Some((cells.iter().position(&test)?, cells.iter().rposition(test)?))
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        if self.shape != other.shape || self.background != other.background {
            return false;
        }
        if self.window == other.window && self.origin == other.origin {
            self.cells == other.cells
        } else {
            self.touched().eq(other.touched())
        }
    }
}

order_by!(Grid, |grid: &Grid| (
    grid.shape,
    grid.background.clone(),
    grid.touched().collect::<Vec<_>>()
));

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.background {
            None => self.cells.hash(state),
            Some(_) => self.touched().for_each(|cell| cell.hash(state)),
        }
    }
}
