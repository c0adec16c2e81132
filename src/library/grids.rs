//! Functions on grids and positions.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::arithmetic::overflow;
use super::collections::contains;
use super::texts::digit;
use crate::diagnostic::{Diagnostic, Fallible, counted};
use crate::limits;
use crate::value::{
    CellSet, Cells, Corners, Frame, Grid, Point, Set, Shape, Terrain, Value, ascii, extent, hull,
};

pub fn rotate(direction: &Value, turn: &Value) -> Fallible<Value> {
    let (Value::Turn(quarters), [level, mut row, mut col]) = (turn, direction.as_point()) else {
        unreachable!("the checker promised a turn")
    };
    for _ in 0..*quarters {
        (row, col) = (col, row.checked_neg().ok_or_else(overflow)?);
    }
    Ok(Value::position([level, row, col], if matches!(direction, Value::Pair(..)) { 2 } else { 3 }))
}

/// Members on one cell keep the order of their numbers.
pub fn reading_order(members: &[Value], positions: &[Value]) -> Value {
    let keyed = members
        .iter()
        .map(|member| (positions[member.as_int() as usize].as_point(), member.as_int()));
    // Single words sort several times faster.
    const BITS: u32 = 21;
    let as_word = |([level, row, col], member): (Point, i64)| {
        (level == 0 && (row | col | member) >> BITS == 0)
            .then_some((row << BITS | col) << BITS | member)
    };
    let mut words = Vec::with_capacity(members.len());
    words.extend(keyed.clone().map_while(as_word));
    if words.len() == members.len() {
        words.sort_unstable();
        return Value::list(words.iter().map(|word| Value::Int(word & ((1 << BITS) - 1))));
    }
    let mut keyed: Vec<(Point, i64)> = keyed.collect();
    keyed.sort_unstable();
    Value::list(keyed.into_iter().map(|(_, member)| Value::Int(member)))
}

pub fn with_background(grid: &Value, background: Option<&Value>) -> Value {
    let old = grid.as_grid();
    match (&old.background, background) {
        (old, new) if old.as_ref() == new => grid.clone(),
        (Some(_), _) => {
            Grid { background: background.cloned(), ..old.reframed([0; 3], old.shape) }.into()
        }
        (None, _) => Grid { background: background.cloned(), ..old.clone() }.into(),
    }
}

fn is_wanted(what: &Value, cell: &Value) -> bool {
    if matches!(what, Value::Char(_) | Value::Int(_)) { what == cell } else { contains(what, cell) }
}

fn letters(what: &Value) -> Fallible<Vec<char>> {
    Ok(match what {
        Value::Char(letter) => vec![*letter],
        Value::Text(text) => text.characters().collect(),
        _ => what.items()?.iter().map(Value::as_char).collect(),
    })
}

/// The indexes of the cells that are `what`, or one of `what`.
fn matching(grid: &Grid, what: &Value) -> Fallible<CellSet> {
    if let Some(background) =
        grid.background.as_ref().filter(|background| is_wanted(what, background))
    {
        return Err(Diagnostic::run(format!(
            "{} fills an endless grid, so it cannot be found",
            background.quoted()
        )));
    }
    let line = Shape { size: [1, 1, grid.cells.len() as i64], rank: 2 };
    Ok(match (&grid.cells, what) {
        (Cells::Chars(cells), Value::Char(wanted)) if let Some(wanted) = ascii(*wanted) => {
            CellSet::of(line, cells, |cell| cell == wanted)
        }
        (Cells::Numbers(cells), Value::Int(wanted)) => {
            CellSet::of(line, cells, |cell| cell == *wanted)
        }
        (Cells::Chars(cells), _) => {
            let codes: Vec<u8> = letters(what)?.into_iter().filter_map(ascii).collect();
            // Comparisons become vector instructions, and a table does not.
            if let [first, .., last] = codes[..]
                && codes.len() <= 3
            {
                let middle = codes[1];
                CellSet::of(line, cells, |cell| (cell == first) | (cell == middle) | (cell == last))
            } else {
                let mut is_wanted = [false; 256];
                codes.into_iter().for_each(|code| is_wanted[usize::from(code)] = true);
                CellSet::of(line, cells, |cell| is_wanted[usize::from(cell)])
            }
        }
        (Cells::Wide(cells), _) => {
            let wanted: Vec<char> = letters(what)?.into_iter().sorted_unstable().collect();
            CellSet::of(line, cells, |cell| wanted.binary_search(&cell).is_ok())
        }
        (Cells::Numbers(cells), _) => {
            let wanted: Vec<i64> =
                what.items()?.iter().map(Value::as_int).sorted_unstable().dedup().collect();
            match wanted[..] {
                [low, .., high] if high.abs_diff(low) < wanted.len() as u64 => {
                    CellSet::of(line, cells, |cell| (low..=high).contains(&cell))
                }
                _ => CellSet::of(line, cells, |cell| wanted.binary_search(&cell).is_ok()),
            }
        }
    })
}

pub fn find(args: &[&Value]) -> Fallible<Value> {
    let grid = args[0].as_grid();
    let found: Vec<Point> = match (&grid.cells, args[1]) {
        (Cells::Chars(cells), Value::Char(wanted))
            if grid.background.is_none()
                && let Some(wanted) = ascii(*wanted) =>
        {
            memchr::memchr_iter(wanted, cells).take(2).map(|index| grid.point(index)).collect()
        }
        _ => matching(grid, args[1])?.indices().map(|at| grid.point(at)).k_smallest(2).collect(),
    };
    only_of(&found, grid.shape.rank, args[1])
}

/// `find`, given all the places that hold something, and what that is.
pub fn only_place(args: &[&Value]) -> Fallible<Value> {
    let places = args[0].items()?;
    let found: Vec<Point> = places.iter().take(2).map(Value::as_point).collect();
    only_of(&found, places.first().map_or(2, rank_of), args[1])
}

fn only_of(found: &[Point], rank: u8, what: &Value) -> Fallible<Value> {
    let position = |point: Point| Value::position(point, rank);
    match *found {
        [only] => Ok(position(only)),
        [] => Err(Diagnostic::run(format!("the grid has no {}", what.quoted()))),
        _ => {
            let message = format!(
                "the grid has more than one {}: at {} and at {}",
                what.quoted(),
                position(found[0]),
                position(found[1])
            );
            Err(Diagnostic::run(message).help("`find_all`, `agents` and `at any` take them all"))
        }
    }
}

pub fn find_all(args: &[&Value]) -> Fallible<Value> {
    let grid = args[0].as_grid();
    let mut cells = matching(grid, args[1])?;
    if grid.chunks.is_some() {
        let position = |index: usize| Value::position(grid.point(index), grid.shape.rank);
        return Ok(cells.indices().map(position).collect::<Set>().into());
    }
    cells.frame = grid.frame();
    Ok(Set::from_cells(cells).into())
}

/// How many cells `find_all` would give.
pub fn count_cells(grid: &Grid, what: &Value) -> Fallible<usize> {
    Ok(match (&grid.cells, what) {
        (Cells::Chars(cells), Value::Char(wanted))
            if grid.background.is_none()
                && let Some(wanted) = ascii(*wanted) =>
        {
            memchr::memchr_iter(wanted, cells).count()
        }
        _ => matching(grid, what)?.len(),
    })
}

/// Takes a grid, a set of its positions, the steps, and whether the edges wrap.
pub fn terrain(args: &[&Value]) -> Fallible<Terrain> {
    let grid = args[0].as_grid();
    let cells = match args[1].as_set() {
        Set::Cells(cells) if cells.frame == grid.shape.into() => CellSet::clone(cells),
        set => {
            let points = || set.unordered().map(|position| position.as_point());
            let is_endless = grid.background.is_some();
            let is_on_grid = |point: &Point| is_endless || grid.shape.index(*point).is_some();
            // A few cells of a large grid cost no more than their box.
            let frame = if is_endless || !args[3].as_bool() && set.len() < grid.shape.cells() / 64 {
                let corners = points().filter(is_on_grid).map(|at| (at, at)).reduce(hull);
                let corners = corners.unwrap_or_default();
                Frame { origin: corners.0, shape: Shape::new(extent(corners), grid.shape.rank)? }
            } else {
                grid.shape.into()
            };
            let mut cells = CellSet::new(frame);
            points().filter_map(|at| frame.index(at)).for_each(|index| _ = cells.insert(index));
            if cells.len() < set.len()
                && let Some(stray) = points().filter(|at| !is_on_grid(at)).min()
            {
                return Err(grid.off_grid(stray));
            }
            cells
        }
    };
    let steps: Vec<Point> = args[2].as_list().iter().map(Value::as_point).collect();
    Ok(Terrain::new(cells, &steps, args[3].as_bool()))
}

/// Takes the same as `terrain`.
pub fn regions(args: &[&Value]) -> Fallible<Value> {
    let terrain = Arc::new(terrain(args)?);
    let mut regions = Vec::new();
    let mut fill = crate::value::FloodFill::new(&terrain);
    while let Some((seed, len)) = fill.claim_next(&terrain) {
        let terrain = Arc::clone(&terrain);
        regions
            .push(Set::Region { terrain, seed: seed as u32, len, listed: OnceLock::new() }.into());
    }
    Ok(Value::List(Arc::new(regions)))
}

fn rank_of(position: &Value) -> u8 {
    if matches!(position, Value::Pair(..)) { 2 } else { 3 }
}

/// The shape of the rectangle between two corners, if a list can hold its positions.
pub fn shape_between(low: Point, high: Point, rank: u8) -> Fallible<Shape> {
    let shape = Shape::new(extent((low, high)), rank)?;
    limits::collection(shape.cells() as u128).map(|_| shape)
}

fn between(low: Point, high: Point, rank: u8) -> Fallible<Value> {
    let shape = shape_between(low, high, rank)?;
    let position =
        |index| Value::position(Shape::step(low, shape.point(index), 1).unwrap_or(high), rank);
    Ok(Value::list((0..shape.cells()).map(position)))
}

pub fn rectangle(args: &[&Value]) -> Fallible<Value> {
    between(args[0].as_point(), args[1].as_point(), rank_of(args[0]))
}

/// The least and the greatest of each coordinate.
fn corners(positions: &[Value]) -> Option<Corners> {
    positions.iter().map(|position| (position.as_point(), position.as_point())).reduce(hull)
}

pub fn bounds(args: &[&Value]) -> Fallible<Value> {
    let positions = args[0].as_list();
    corners(positions)
        .map_or(Ok(Value::list([])), |(low, high)| between(low, high, rank_of(&positions[0])))
}

/// Takes the extents, and last the fill if there is one.
pub fn blank(extents: &[&Value], fill: &Value) -> Fallible<Value> {
    let mut size = [1; 3];
    size[3 - extents.len()..]
        .iter_mut()
        .zip(extents)
        .for_each(|(length, extent)| *length = extent.as_int());
    let shape = Shape::new(size, extents.len() as u8)?;
    Ok(Grid::new(shape, Cells::filled(fill, shape.cells())).into())
}

pub fn grid_of(args: &[&Value]) -> Fallible<Value> {
    let rows = args[0].as_list().iter().map(Value::items).collect::<Fallible<Vec<_>>>()?;
    let Some(first) = rows.first().and_then(|row| row.first()) else {
        return Err(Diagnostic::run("a grid needs at least one cell"));
    };
    let cols = rows[0].len();
    if let Some(row) = rows.iter().position(|row| row.len() != cols) {
        return Err(Diagnostic::run(format!(
            "row {row} has {}, but row 0 has {cols}",
            counted(rows[row].len(), "cell")
        )));
    }
    let shape = Shape::new([1, rows.len() as i64, cols as i64], 2)?;
    let mut cells = Cells::filled(first, shape.cells());
    rows.iter()
        .flat_map(|row| row.iter())
        .enumerate()
        .for_each(|(index, cell)| cells.set(index, cell));
    Ok(Grid::new(shape, cells).into())
}

pub fn digits(args: &[&Value]) -> Fallible<Value> {
    let grid = args[0].as_grid();
    if let Cells::Chars(cells) = &grid.cells
        && cells.iter().all(u8::is_ascii_digit)
    {
        let numbers = cells.iter().map(|cell| i64::from(cell - b'0')).collect();
        return Ok(Grid::new(grid.shape, Cells::Numbers(numbers)).into());
    }
    let numbers = (0..grid.cells.len()).map(|index| Ok(digit(&[&grid.cells.get(index)])?.as_int()));
    Ok(Grid::new(grid.shape, Cells::Numbers(numbers.collect::<Fallible<_>>()?)).into())
}

pub fn plot(args: &[&Value]) -> Fallible<Value> {
    let positions = args[0].as_list();
    let (low, high) =
        corners(positions).ok_or_else(|| Diagnostic::run("there are no positions to plot"))?;
    let shape = Shape::new(extent((low, high)), 2)?;
    let mut grid = Grid::new(shape, Cells::filled(&Value::Char('.'), shape.cells()));
    for point in positions.iter().map(Value::as_point) {
        grid.set([0, 1, 2].map(|axis| point[axis] - low[axis]), &Value::Char('#'))?;
    }
    Ok(grid.into())
}

pub fn lines(args: &[&Value]) -> Fallible<Value> {
    let grid = args[0].as_grid();
    let cols = args[0].as_grid().shape.cols().max(1);
    Ok(match (&grid.cells, &grid.background) {
        (Cells::Numbers(_), _) => Value::list(
            args[0].to_string().lines().filter(|line| !line.is_empty()).map(Value::text),
        ),
        (_, Some(_)) => return lines(&[&with_background(args[0], None)]),
        (Cells::Wide(cells), _) => {
            Value::list(cells.chunks(cols).map(|row| Value::text(String::from_iter(row))))
        }
        (Cells::Chars(cells), _) => {
            Value::list(cells.chunks(cols).map(|row| Value::text(String::from_utf8_lossy(row))))
        }
    })
}

pub fn rim(args: &[&Value]) -> Fallible<Value> {
    let shape = args[0].as_grid().shape;
    let (rows, cols) = (shape.rows(), shape.cols());
    let indices = (0..shape.cells() / cols.max(1)).flat_map(|line| {
        let is_whole = line % rows == 0 || line % rows == rows - 1;
        (line * cols..(line + 1) * cols).step_by(if is_whole { 1 } else { (cols - 1).max(1) })
    });
    Ok(Value::list(indices.map(|index| shape.position(index))))
}

pub fn painted(args: &[&Value]) -> Fallible<Value> {
    let mut grid = args[0].as_grid().clone();
    args[1].as_list().iter().try_for_each(|position| grid.set(position.as_point(), args[2]))?;
    Ok(grid.into())
}
