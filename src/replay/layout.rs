//! Lays a grid out as a flat sheet of squares: levels side by side, and large maps cut or thinned.

use num_integer::div_ceil;

use super::board::Extent;
use super::recording::Recording;
use crate::value::Point;

/// Squares between two levels.
const GAP: i64 = 2;
/// Cells around the action that are shown when a map is cut.
const CONTEXT: i64 = 8;
/// The squares each way in a picture or a trace.
pub const MOST_SQUARES: i64 = 320;

pub struct Layout {
    pub extent: Extent,
    /// A square stands for this many rows and columns.
    pub step: i64,
    /// The rows and columns of one level's squares.
    pub level_size: (i64, i64),
    /// How many levels stand side by side.
    across: i64,
    pub rows: i64,
    pub cols: i64,
}

impl Layout {
    pub fn new(extent: Extent, step: i64) -> Self {
        let [levels, rows, cols] = extent.size();
        let (rows, cols) = (div_ceil(rows, step), div_ceil(cols, step));
        let across =
            (2 * levels * (rows + GAP) / (cols + GAP)).isqrt().clamp(levels.min(2), levels);
        let span = |count: i64, size: i64| count * (size + GAP) - GAP;
        let all_rows = span(div_ceil(levels, across), rows);
        let all_cols = span(across, cols);
        Self { extent, step, level_size: (rows, cols), across, rows: all_rows, cols: all_cols }
    }

    /// At most `most` squares each way: the whole, or else where the action is, thinned if need be.
    pub fn fitted(recording: &Recording, most: i64) -> Self {
        let fits = |layout: &Self| layout.rows.max(layout.cols) <= most;
        let whole = Self::new(recording.extent, 1);
        if fits(&whole) {
            return whole;
        }
        let extent = action(recording)
            .map_or(recording.extent, |action| action.widened(CONTEXT).inside(recording.extent));
        // With an even step, a chequered pattern would show only one of its colours.
        let mut thinned = (1..).step_by(2).map(|step| Self::new(extent, step));
        thinned.find(|layout| fits(layout) || layout.level_size == (1, 1)).unwrap_or(whole)
    }

    /// What the recording left out, and what this layout does.
    pub fn omissions(&self, recording: &Recording) -> Vec<String> {
        let whole = recording.extent.shape();
        let step = self.step;
        let cut = (self.extent != recording.extent)
            .then(|| format!("of the {whole} cells, only those from {} are drawn", self.extent));
        let thinned = (step > 1).then(|| {
            format!(
                "a square stands for {step} by {step} cells, and is darker where they hold walls"
            )
        });
        recording.omissions.iter().cloned().chain(cut).chain(thinned).collect()
    }

    /// The column and row of a level's first square.
    pub fn corner(&self, level: i64) -> (i64, i64) {
        let number = level - self.extent.low[0];
        let (rows, cols) = self.level_size;
        (number % self.across * (cols + GAP), number / self.across * (rows + GAP))
    }

    /// The column and row of a point's square. A point off the sheet is put just beside it.
    pub fn place(&self, [level, row, col]: Point) -> (i64, i64) {
        let Extent { low, high, .. } = self.extent;
        let (left, top) = self.corner(level.clamp(low[0], high[0]));
        let along = |at: i64, axis: usize, squares: i64| match () {
            _ if at < low[axis] => -1,
            _ if at > high[axis] => squares,
            _ => (at - low[axis]) / self.step,
        };
        (left + along(col, 2, self.level_size.1), top + along(row, 1, self.level_size.0))
    }

    /// Where a refused move is marked, in squares: just short of the border that it would cross.
    pub fn between(&self, from: Point, to: Point) -> (f32, f32) {
        let [from, to] = [from, to].map(|point| self.place(point));
        let (dx, dy) = ((to.0 - from.0) as f32, (to.1 - from.1) as f32);
        let along = 0.38 / dx.abs().max(dy.abs()).max(1.0);
        (from.0 as f32 + 0.5 + along * dx, from.1 as f32 + 0.5 + along * dy)
    }

    /// The number of a point's square, in reading order.
    pub fn square(&self, point: Point) -> Option<usize> {
        let (col, row) = self.extent.index(point).map(|_| self.place(point))?;
        Some((row * self.cols + col) as usize)
    }

    /// The point that a square shows, unless it lies between levels or off the sheet.
    pub fn point(&self, col: i64, row: i64) -> Option<Point> {
        let low = self.extent.low;
        let (rows, cols) = self.level_size;
        let level = low[0] + row / (rows + GAP) * self.across + col / (cols + GAP);
        let inner_row = row % (rows + GAP);
        let inner_col = col % (cols + GAP);
        let is_shown = (0..self.cols).contains(&col)
            && row >= 0
            && inner_row < rows
            && inner_col < cols
            && level <= self.extent.high[0];
        is_shown.then(|| [level, low[1] + inner_row * self.step, low[2] + inner_col * self.step])
    }

    /// For each square, the least cost at which a search reached it.
    pub fn arrivals(&self, recording: &Recording) -> Vec<Option<f64>> {
        let mut least = vec![None; (self.rows * self.cols) as usize];
        for (point, cost) in &recording.arrivals {
            if let Some(square) = self.square(*point) {
                least[square] = Some(least[square].map_or(*cost, |old: f64| old.min(*cost)));
            }
        }
        least
    }
}

/// The box around all that moves, changes or is reached.
fn action(recording: &Recording) -> Option<Extent> {
    let changes = recording.frames.iter().flat_map(|frame| &frame.changes);
    let mut points =
        recording.visited().chain(changes.map(|change| recording.extent.point(change.index)));
    let first = Extent::around(points.next()?, recording.extent.rank);
    Some(points.fold(first, Extent::including))
}
