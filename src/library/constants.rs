//! The library's named values.

use crate::value::{NEVER, Point, Value};

pub const ORTHOGONAL: [Point; 6] =
    [[0, -1, 0], [0, 0, 1], [0, 1, 0], [0, 0, -1], [-1, 0, 0], [1, 0, 0]];
pub const COMPASS: [Point; 8] =
    [[0, -1, 0], [0, -1, 1], [0, 0, 1], [0, 1, 1], [0, 1, 0], [0, 1, -1], [0, 0, -1], [0, -1, -1]];
const KNIGHT: [Point; 8] = [
    [0, -2, 1],
    [0, -1, 2],
    [0, 1, 2],
    [0, 2, 1],
    [0, 2, -1],
    [0, 1, -2],
    [0, -1, -2],
    [0, -2, -1],
];

const HEXAGONAL: [Point; 6] =
    [[0, -1, 1], [0, 0, 1], [0, 1, 0], [0, 1, -1], [0, 0, -1], [0, -1, 0]];
const POINTS: &[&str] =
    &["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];

/// The names, and their help.
pub const CONSTANTS: &[(&[&str], &str)] = &[
    (&["true", "false"], "The booleans."),
    (&["never"], "Infinity: a number above all others. Adding a number to it leaves it `never`."),
    (POINTS, "Directions. `north` is `(-1, 0)` and `east` is `(0, 1)`."),
    (
        &["above", "below"],
        "The previous and the next level of a 3-D grid. There the other directions have a level of 0.",
    ),
    (&["orthogonal"], "North, east, south, west; on a 3-D grid, then above and below."),
    (&["diagonal"], "Northeast, southeast, southwest, northwest."),
    (
        &["compass"],
        "The 8 neighbours, clockwise from north; on a 3-D grid, then the 9 above and the 9 below.",
    ),
    (&["knight"], "A chess knight's 8 moves, clockwise from `(-2, 1)`."),
    (
        &["hexagonal"],
        "The 6 neighbours on hexagons, clockwise: `(-1, 1)`, `(0, 1)`, `(1, 0)`, `(1, -1)`, `(0, -1)`, `(-1, 0)`. Each row lies half a cell to the right of the one above.",
    ),
    (&["straight", "right", "around", "left"], "Turns of 0, 1, 2 and 3 quarters clockwise."),
    (&["clockwise", "counterclockwise"], "Other names for `right` and `left`."),
];

/// Directions have as many coordinates as the grid in use.
pub fn constant(name: &str, rank: u8) -> Option<Value> {
    let direction = Value::position;
    let directions =
        |points: Vec<Point>| Value::list(points.into_iter().map(|point| direction(point, rank)));
    let other_levels = [-1, 1]
        .into_iter()
        .flat_map(|level| (0..9).map(move |cell| [level, cell / 3 - 1, cell % 3 - 1]));
    Some(match name {
        "true" | "false" => Value::Bool(name == "true"),
        "never" => Value::Int(NEVER),
        "above" => direction(ORTHOGONAL[4], 3),
        "below" => direction(ORTHOGONAL[5], 3),
        "orthogonal" => directions(ORTHOGONAL[..2 * usize::from(rank)].to_vec()),
        "diagonal" => directions(COMPASS.into_iter().skip(1).step_by(2).collect()),
        "compass" => {
            directions(COMPASS.into_iter().chain(other_levels.filter(|_| rank == 3)).collect())
        }
        "hexagonal" => directions(HEXAGONAL.to_vec()),
        "knight" => directions(KNIGHT.to_vec()),
        "straight" => Value::Turn(0),
        "right" | "clockwise" => Value::Turn(1),
        "around" => Value::Turn(2),
        "left" | "counterclockwise" => Value::Turn(3),
        _ => direction(COMPASS[POINTS.iter().position(|point| *point == name)?], rank),
    })
}

/// The steps of at most 1 along each of the axes: along one only, unless they may be `diagonal`.
pub fn directions(axes: usize, diagonal: bool) -> Value {
    let along =
        |axis: usize, sign| (0..axes).map(|own| if own == axis { sign } else { 0 }).collect();
    let mut steps: Vec<Vec<i64>> = match diagonal {
        true => {
            itertools::Itertools::multi_cartesian_product(std::iter::repeat_n(-1..=1_i64, axes))
                .collect()
        }
        false => (0..axes).flat_map(|axis| [along(axis, -1), along(axis, 1)]).collect(),
    };
    steps.retain(|step| step.iter().any(|part| *part != 0));
    tiny_sort::stable::sort(&mut steps);
    let steps =
        steps.into_iter().map(|step| Value::tuple(step.into_iter().map(Value::Int).collect()));
    Value::list(steps)
}
