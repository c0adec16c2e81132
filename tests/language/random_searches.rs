//! Searches, against a list of every path.

use std::collections::{BTreeMap, BTreeSet};

use crate::engines::assert_prints;
use crate::random_grid::{Grid, Position, cases, step};

#[derive(Clone)]
struct Path {
    cost: u32,
    /// Indexes into `orthogonal`.
    ways: Vec<usize>,
    places: Vec<Position>,
}

impl Path {
    fn end(&self) -> Position {
        self.places[self.ways.len()]
    }

    fn letters(&self) -> String {
        self.ways.iter().map(|way| char::from(b"NESW"[*way])).collect()
    }
}

/// Every path from the top left corner. `price` is what the next step costs, if it is allowed.
fn all_paths(price: impl Fn(&Path, Position) -> Option<u32>) -> Vec<Path> {
    let mut paths = vec![Path { cost: 0, ways: Vec::new(), places: vec![(0, 0)] }];
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        for way in 0..4 {
            let place = step(path.end(), way);
            paths.extend(price(&path, place).map(|price| Path {
                cost: path.cost + price,
                ways: [&path.ways[..], &[way]].concat(),
                places: [&path.places[..], &[place]].concat(),
            }));
        }
        next += 1;
    }
    paths
}

/// The paths that never cross themselves. A cheapest path is always among them.
fn simple_paths(grid: &Grid, price: impl Fn(u8) -> u32) -> Vec<Path> {
    all_paths(|path, place| {
        let cell = grid.get(place).filter(|cell| *cell != b'#' && !path.places.contains(&place));
        cell.map(&price)
    })
}

/// The paths of least cost to the bottom right corner, with the winner first.
fn cheapest(grid: &Grid, mut paths: Vec<Path>) -> Vec<Path> {
    paths.retain(|path| path.end() == (grid.size().0 - 1, grid.size().1 - 1));
    paths.sort_by_key(|path| (path.cost, path.ways.len(), path.ways.clone()));
    let least = paths.first().map(|winner| winner.cost);
    paths.retain(|path| Some(path.cost) == least);
    paths
}

fn winner(paths: &[Path]) -> String {
    let shown = |path: &Path| format!("{} {} {}.", path.cost, path.ways.len(), path.letters());
    paths.first().map_or("none".to_owned(), shown)
}

fn scenario(surroundings: &str, rules: &str, stops: &str) -> String {
    format!(
        "input cases {{ line k; line rows, cols; grid rows by cols of \"#0123\" }}
         wall '#' {surroundings} {{
           agent a at (0, 0) {{ move any orthogonal; {rules} }}
           {stops}
         }}"
    )
}

fn to_the_corner(more: &str) -> String {
    let result = "{cost} {time} {spell(route(a), \"NESW\")}.";
    format!("stop when a.pos == grid.last => \"{result}{more}\"; stop on exhausted => \"none\"")
}

fn digit(cell: u8) -> u32 {
    u32::from(cell - b'0')
}

#[test]
fn ties_are_broken_in_order_even_among_free_steps() {
    let (input, expected) = cases(|rng| {
        let grid = Grid::random(rng, 4, b"#000112");
        (format!("0\n{grid}"), winner(&cheapest(&grid, simple_paths(&grid, digit))))
    });
    assert_prints(&scenario("\nsearch", "cost digit(cell)", &to_the_corner("")), &input, &expected);
}

#[test]
fn best_counts_every_cheapest_path() {
    for rules in ["", "cost digit(cell)"] {
        let (input, expected) = cases(|rng| {
            let grid = Grid::random(rng, 4, b"#1111123");
            let price = |cell| if rules.is_empty() { 1 } else { digit(cell) };
            let best = cheapest(&grid, simple_paths(&grid, price));
            let places: BTreeSet<_> = best.iter().flat_map(|path| &path.places).collect();
            let counts = format!(" {} {}", best.len(), places.len());
            (format!("0\n{grid}"), winner(&best) + if best.is_empty() { "" } else { &counts })
        });
        let stops = to_the_corner(" {best.count} {count(best.visited(a))}");
        assert_prints(&scenario("\nsearch", rules, &stops), &input, &expected);
    }
}

#[test]
fn arrival_is_the_least_cost_of_any_path() {
    let (input, expected) = cases(|rng| {
        let grid = Grid::random(rng, 4, b"#0123");
        let mut least = BTreeMap::new();
        for path in simple_paths(&grid, digit) {
            let known = least.entry(path.end()).or_insert(path.cost);
            *known = path.cost.min(*known);
        }
        (format!("0\n{grid}"), format!("{least:?}"))
    });
    let stop = "stop on exhausted => arrival(a)";
    assert_prints(&scenario("\nsearch", "cost digit(cell)", stop), &input, &expected);
}

#[test]
fn a_phase_and_a_bound_hold_with_and_without_costs() {
    for rules in ["", "cost if cell == '#' then 1 else digit(cell)"] {
        let (input, expected) = cases(|rng| {
            let grid = Grid::random(rng, 3, b"##0123");
            let period = rng.usize(2..=4);
            let paths = all_paths(|path, place| {
                let time = path.ways.len() + 1;
                match grid.get(place).filter(|_| time <= 7)? {
                    b'#' => (time % period == 0).then_some(1),
                    cell => Some(if rules.is_empty() { 1 } else { digit(cell) }),
                }
            });
            (format!("{period}\n{grid}"), winner(&cheapest(&grid, paths)))
        });
        let surroundings = "unless time % k == 0\nsearch within 7";
        assert_prints(&scenario(surroundings, rules, &to_the_corner("")), &input, &expected);
    }
}
