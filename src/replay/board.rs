//! Follows the cells and the walls of a fixed part of the grid from tick to tick.

use std::fmt::{self, Display};

use foldhash::HashMap;

use super::recording::Change;
use super::text::alone;
use crate::engine::stepper::Stepper;
use crate::ir::{Expr, Op, Run};
use crate::value::{Cells, Frame, Grid, Point, Printer, Shape, Value};

const MOST_CELLS: i64 = 1 << 22;
const MOST_LEVELS: i64 = 64;
/// Comparing this many cells takes about as long as interpreting one expression.
const CHUNK: usize = 512;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// The run has no grid.
    #[default]
    Absent,
    Char(char),
    Number(i64),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub cell: Cell,
    pub is_wall: bool,
}

impl Cell {
    pub fn at(grid: Option<&Grid>, point: Point) -> Self {
        match grid.and_then(|grid| grid.get(point)) {
            Some(Value::Char(character)) => Self::Char(character),
            Some(Value::Int(number)) => Self::Number(number),
            _ => Self::Absent,
        }
    }

    /// With a character in its quotes.
    pub fn quoted(self) -> String {
        if let Self::Char(_) = self { format!("'{self}'") } else { self.to_string() }
    }
}

impl Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Absent => out.write_str("."),
            Self::Char(character) => out.write_str(&alone(character)),
            Self::Number(number) => {
                Printer { value: &Value::Int(number), knows_never: true }.fmt(out)
            }
        }
    }
}

/// A box of positions, with both corners included.
#[derive(Clone, Copy, PartialEq)]
pub struct Extent {
    pub low: Point,
    pub high: Point,
    pub rank: u8,
}

impl Default for Extent {
    fn default() -> Self {
        Self::around([0; 3], 2)
    }
}

impl Extent {
    /// Positions beyond this are drawn as if here, so that no sum of two overflows.
    const FARTHEST: i64 = 1 << 60;

    pub fn around(point: Point, rank: u8) -> Self {
        let point = point.map(|at| at.clamp(-Self::FARTHEST, Self::FARTHEST));
        Self { low: point, high: point, rank }
    }

    pub fn of_map(shape: Shape) -> Self {
        Self { low: [0; 3], high: shape.size.map(|size| (size - 1).max(0)), rank: shape.rank }
    }

    pub fn including(self, point: Point) -> Self {
        let point = Self::around(point, self.rank).low;
        let low = [0, 1, 2].map(|axis| self.low[axis].min(point[axis]));
        Self { low, high: [0, 1, 2].map(|axis| self.high[axis].max(point[axis])), ..self }
    }

    /// With more rows and columns on every side.
    pub fn widened(self, by: i64) -> Self {
        let moved = |[level, row, col]: Point, by: i64| [level, row + by, col + by];
        Self { low: moved(self.low, -by), high: moved(self.high, by), ..self }
    }

    /// The part that lies in `outer`, or the nearest edge of that.
    pub fn inside(self, outer: Self) -> Self {
        let held = |point: Point| [0, 1, 2].map(|n| point[n].clamp(outer.low[n], outer.high[n]));
        Self { low: held(self.low), high: held(self.high), ..self }
    }

    /// As much around `focus` as a recording keeps.
    pub fn bounded(self, focus: Point) -> Self {
        let mut size = self.size().map(|size| size.min(MOST_CELLS));
        size[0] = size[0].min(MOST_LEVELS);
        while size.iter().product::<i64>() > MOST_CELLS {
            let longer = if size[1] > size[2] { 1 } else { 2 };
            size[longer] -= size[longer] / 8;
        }
        let low = [0, 1, 2].map(|axis| {
            let centred = focus[axis].saturating_sub(size[axis] / 2);
            centred.clamp(self.low[axis], self.high[axis] - size[axis] + 1)
        });
        Self { low, high: [0, 1, 2].map(|axis| low[axis] + size[axis] - 1), ..self }
    }

    pub fn size(self) -> Point {
        [0, 1, 2].map(|axis| self.high[axis] - self.low[axis] + 1)
    }

    pub fn shape(self) -> Shape {
        Shape { size: self.size(), rank: self.rank }
    }

    fn frame(self) -> Frame {
        Frame { origin: self.low, shape: self.shape() }
    }

    pub fn index(self, point: Point) -> Option<usize> {
        self.frame().index(point)
    }

    pub fn point(self, index: usize) -> Point {
        self.frame().point(index)
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let [levels, rows, cols] = [0, 1, 2].map(|axis| self.low[axis]..=self.high[axis]);
        itertools::iproduct!(levels, rows, cols).map(|(level, row, col)| [level, row, col])
    }
}

impl Display for Extent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [low, high] = [self.low, self.high].map(|corner| Value::position(corner, self.rank));
        write!(out, "{low} to {high}")
    }
}

/// What decides whether a cell is a wall.
#[derive(Clone, Copy)]
struct Walls {
    /// Whether a wall can come or go at a cell that has not changed.
    are_restless: bool,
    /// Whether cells that hold the same are walls together, so that one stands for all.
    go_by_kind: bool,
}

pub struct Board {
    extent: Extent,
    pub tiles: Vec<Tile>,
    grid: Value,
    walls: Walls,
    /// The extent, grown to hold every cell that has changed.
    pub reach: Extent,
    /// Roughly how many expressions have been interpreted since the first look.
    pub work: usize,
}

pub fn grid_of(stepper: &Stepper) -> Value {
    let grid = stepper.run.grid.map(|slot| stepper.value(slot).clone()).unwrap_or_default();
    match (as_grid(&grid), stepper.run.listed_cells.map(|slot| stepper.value(slot))) {
        (Some(indexes), Some(Value::List(cells)))
            if cells.len() == indexes.cells.len() && !cells.is_empty() =>
        {
            let mut shown = Cells::filled(&summary(&cells[0]), cells.len());
            cells.iter().enumerate().for_each(|(index, cell)| shown.set(index, &summary(cell)));
            indexes.with_cells(shown).into()
        }
        _ => grid,
    }
}

/// A character or an integer that stands for a cell of any type.
fn summary(cell: &Value) -> Value {
    match cell {
        Value::Char(_) | Value::Int(_) => cell.clone(),
        Value::Bool(truth) => Value::Char(if *truth { '#' } else { '.' }),
        Value::Real(real) => Value::Int(real.0.round() as i64),
        Value::Text(text) => Value::Char(text.characters().next().unwrap_or(' ')),
        Value::Pair(..) | Value::Tuple(_) => summary(&cell.field(0)),
        _ => Value::count(cell.items().map_or(0, |items| items.len())),
    }
}

pub fn as_grid(value: &Value) -> Option<&Grid> {
    if let Value::Grid(grid) = value { Some(grid) } else { None }
}

impl Board {
    pub fn new(stepper: &mut Stepper, extent: Extent) -> Self {
        let grid = grid_of(stepper);
        let walls = Walls::of(stepper.run);
        let tiles = extent.points().map(walls.tiler(stepper, &grid, extent.rank)).collect();
        Self { extent, tiles, grid, walls, reach: extent, work: 0 }
    }

    /// What has changed since the last look.
    pub fn look(&mut self, stepper: &mut Stepper) -> Vec<Change> {
        let old = std::mem::replace(&mut self.grid, grid_of(stepper));
        let mut points = Vec::new();
        if let (Value::Grid(old), Value::Grid(new)) = (&old, &self.grid)
            && !std::sync::Arc::ptr_eq(old, new)
        {
            self.work += new.cells.len() / CHUNK;
            points = differences(old, new);
            self.reach = points.iter().fold(self.reach, |reach, point| reach.including(*point));
        }
        if self.walls.are_restless {
            points = self.extent.points().collect();
        }
        self.work += points.len() / if self.walls.go_by_kind { 16 } else { 1 };
        let mut tile = self.walls.tiler(stepper, &self.grid, self.extent.rank);
        let change = |point: Point| {
            let index = self.extent.index(point)?;
            let new = tile(point);
            let old = std::mem::replace(&mut self.tiles[index], new);
            (old != new).then_some(Change { index, old, new })
        };
        points.into_iter().filter_map(change).collect()
    }
}

impl Walls {
    fn of(run: &Run) -> Self {
        let Some(walls) = &run.walls else { return Self { are_restless: false, go_by_kind: true } };
        let is_own_cell = |part: &Expr| {
            matches!(part.as_op(Op::Index), Some([grid, pos])
                if grid.as_load() == run.grid && pos.as_load() == Some(walls.pos))
        };
        let mut beyond_own_cell = walls.blocked.clone();
        beyond_own_cell.replace(&mut |part| is_own_cell(part).then(|| Expr::int(0, part.span)));
        let reads = beyond_own_cell.reads();
        Self {
            are_restless: !reads.is_disjoint(&run.varying_slots()),
            go_by_kind: !reads.contains(&walls.pos) && run.listed_cells.is_none(),
        }
    }

    /// Gives the tile at a point, in the stepper's present state.
    fn tiler(self, stepper: &mut Stepper, grid: &Value, rank: u8) -> impl FnMut(Point) -> Tile {
        let mut kinds = HashMap::<Cell, bool>::default();
        move |point| {
            let cell = Cell::at(as_grid(grid), point);
            let is_wall = match self.go_by_kind {
                true => *kinds.entry(cell).or_insert_with(|| stepper.is_wall(point, rank)),
                false => stepper.is_wall(point, rank),
            };
            Tile { cell, is_wall }
        }
    }
}

/// Where two grids differ. A point may be given twice.
fn differences(old: &Grid, new: &Grid) -> Vec<Point> {
    if old.is_aligned_with(new) {
        return old.cells.differences(&new.cells).map(|index| new.point(index)).collect();
    }
    let points = new.touched().chain(old.touched()).map(|(point, _)| point);
    points.filter(|point| old.get(*point) != new.get(*point)).collect()
}
