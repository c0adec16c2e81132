//! `rewrite`: replaces a pattern of cells that lies along a direction.
//!
//! Matches are found in the grid as it stood. Where two overlap, the one further along the
//! direction wins.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::ir::Rewrite;
use crate::value::{CellSet, Cells, Grid, Point, Shape, Value, ascii, widened};

/// The new grid, or `None` if nothing matches.
pub fn rewritten(grid: &Grid, direction: Point, rule: &Rewrite) -> Fallible<Option<Grid>> {
    if direction == [0; 3] && rule.from.len() > 1 {
        return Err(Diagnostic::run("a pattern needs a direction other than (0, 0)"));
    }
    let roomy = with_room(grid, direction, rule)?;
    let grid = roomy.as_ref().unwrap_or(grid);
    let narrow = |pattern: &[char]| pattern.iter().copied().map(ascii).collect::<Option<Vec<u8>>>();
    let cells = match (&grid.cells, narrow(&rule.from).zip(narrow(&rule.to))) {
        (Cells::Chars(old), Some((from, to))) => {
            let firsts = memchr::memchr_iter(from[0], old);
            replaced(grid.window, old, firsts, direction, rule.wraps, [&from, &to])
                .map(Cells::Chars)
        }
        (cells, _) => {
            let old: Vec<char> = cells.characters().collect();
            let firsts = old.iter().positions(|cell| *cell == rule.from[0]);
            replaced(grid.window, &old, firsts, direction, rule.wraps, [&rule.from, &rule.to])
                .map(Cells::from_iter)
        }
    };
    Ok(cells.map(|cells| grid.with_cells(cells)))
}

/// `firsts` are the cells that hold the pattern's first character.
fn replaced<T: Copy + Eq>(
    window: Shape,
    old: &[T],
    firsts: impl Iterator<Item = usize>,
    direction: Point,
    wraps: bool,
    [from, to]: [&[T]; 2],
) -> Option<Vec<T>> {
    let along = |start: usize, steps: usize| {
        let point = Shape::step(window.point(start), direction, steps as i64)?;
        window.index(if wraps { window.wrap(point) } else { point })
    };
    let matches = |start: &usize| {
        from.iter()
            .enumerate()
            .skip(1)
            .all(|(steps, wanted)| along(*start, steps).is_some_and(|index| old[index] == *wanted))
    };
    let mut starts: Vec<usize> = firsts.filter(matches).collect();
    if starts.is_empty() {
        return None;
    }
    starts.sort_by_cached_key(|start| {
        Reverse(
            window
                .point(*start)
                .iter()
                .zip(direction)
                .map(|(at, step)| i128::from(*at) * i128::from(step))
                .sum::<i128>(),
        )
    });

    let mut new = old.to_vec();
    let mut taken = CellSet::new(window);
    let mut cells = Vec::new();
    for start in starts {
        cells.clear();
        cells.extend((0..from.len()).filter_map(|steps| along(start, steps)));
        // On a wrapping grid a long pattern can run into itself.
        if cells[1..].contains(&start) || cells.iter().any(|index| taken.contains(*index)) {
            continue;
        }
        for (index, cell) in cells.iter().zip(to) {
            taken.insert(*index);
            new[*index] = *cell;
        }
    }
    Some(new)
}

/// An endless grid with a window wide enough for every match, unless it has one.
fn with_room(grid: &Grid, direction: Point, rule: &Rewrite) -> Fallible<Option<Grid>> {
    let Some(Value::Char(background)) = grid.background else { return Ok(None) };
    if rule.from.iter().all(|cell| *cell == background) {
        return Err(Diagnostic::run(
            "this pattern matches the untouched background, of which an endless grid has no end",
        ));
    }
    let margin =
        direction.map(|step| step.saturating_abs().saturating_mul(rule.from.len() as i64 - 1));
    match grid.touched_corners() {
        Some(corners) => grid.covering(widened(corners, margin)),
        None => Ok(Some(grid.reframed([0; 3], grid.shape))),
    }
}
