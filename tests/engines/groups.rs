//! Every engine takes short cuts in a search over a group, so a plain solver is the judge here.

use std::collections::HashSet;

use crate::common::Folder;

const SIDE: usize = 4;

type Places = [usize; 3];

const SCENARIO: &str = "
    input cases { grid 4 by 4 of \".#abc\" }
    wall '#'
    search {
      agents team at \"abc\" {
        var home = grid.last - pos
        either { wait } or { move any orthogonal }
      }
      tick {
        for x, y in pairs(team) { require x.pos != y.pos and (x.pos != y.was or y.pos != x.was) }
      }
      stop when all(member.pos == member.home for member in team) => time
      stop on exhausted => -1
    }";

/// The fewest ticks that take each member to the cell opposite its start.
fn fewest_ticks(cells: &[u8], start: Places) -> i64 {
    let distance =
        |a: usize, b: usize| (a / SIDE).abs_diff(b / SIDE) + (a % SIDE).abs_diff(b % SIDE);
    let steps = |from: usize| {
        (0..cells.len()).filter(move |to| cells[*to] != b'#' && distance(from, *to) <= 1)
    };
    let mut seen = HashSet::from([start]);
    let mut layer = vec![start];
    let mut ticks = 0;
    while !layer.is_empty() {
        if layer.contains(&start.map(|at| cells.len() - 1 - at)) {
            return ticks;
        }
        let mut next = Vec::new();
        for old in layer {
            for (a, b, c) in itertools::iproduct!(steps(old[0]), steps(old[1]), steps(old[2])) {
                let new = [a, b, c];
                let clash = |(x, y): (usize, usize)| {
                    new[x] == new[y] || (new[x], new[y]) == (old[y], old[x])
                };
                if ![(0, 1), (0, 2), (1, 2)].into_iter().any(clash) && seen.insert(new) {
                    next.push(new);
                }
            }
        }
        layer = next;
        ticks += 1;
    }
    -1
}

#[test]
fn three_members_that_must_not_clash_take_as_long_as_a_plain_search_says() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut input = String::new();
    let mut expected = Vec::new();
    for _ in 0..25 {
        let mut order: Vec<usize> = (0..SIDE * SIDE).collect();
        rng.shuffle(&mut order);
        let mut cells = [b'.'; SIDE * SIDE];
        order.iter().zip(b"abc####").for_each(|(at, cell)| cells[*at] = *cell);
        expected.push(fewest_ticks(&cells, [order[0], order[1], order[2]]));
        input.extend(cells.chunks(SIDE).map(|row| format!("{}\n", String::from_utf8_lossy(row))));
    }
    assert!(expected.contains(&-1) && expected.iter().any(|ticks| *ticks > 5));
    let expected: String = expected.iter().map(|ticks| format!("{ticks}\n")).collect();
    for engine in ["interpreter", "auto"] {
        let ran = Folder::new()
            .write("s.gr", SCENARIO)
            .pipe(&["run", "s.gr", "--engine", engine], &input);
        assert_eq!(ran.success(), expected, "{engine}");
    }
}
