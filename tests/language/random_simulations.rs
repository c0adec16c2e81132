//! Cycle detection and skipping ahead, against a walker that takes every step and forgets nothing.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::engines::assert_prints;
use crate::random_grid::{Grid, Position, cases, step};

/// On a torus, the walker turns at `L` and `R` and is stopped by `#`, except at every k-th tick.
/// `a` and `b` turn it too, and change into each other.
fn scenario(writes: bool, stops: &str) -> String {
    let flips = "'a' => { turn left; cell = 'b' }, 'b' => { turn right; cell = 'a' },";
    format!(
        "input cases {{ line k, n; line rows, cols; grid rows by cols of \".#LRab\" }}
         edges wrap
         wall '#' unless time % k == 0
         simulate {{
           tally bumps = 0
           agent w at (0, 0) facing east {{
             match cell {{ 'L' => turn left, 'R' => turn right, {} _ => {{}} }}
             forward else {{ turn right; bumps += 1 }}
           }}
           {stops}
         }}",
        if writes { flips } else { "" }
    )
}

#[derive(Clone, PartialEq)]
struct State {
    grid: Grid,
    pos: Position,
    way: usize,
    phase: usize,
}

struct Walk {
    period: usize,
    /// The state at each time so far.
    states: Vec<State>,
    bumps: usize,
}

impl Walk {
    fn random(rng: &mut Rng, writes: bool) -> Self {
        let grid =
            if writes { Grid::random(rng, 3, b"..#Lab") } else { Grid::random(rng, 7, b"....#LR") };
        let start = State { grid, pos: (0, 0), way: 1, phase: 0 };
        Self { period: rng.usize(1..=5), states: vec![start], bumps: 0 }
    }

    fn input(&self, ticks: usize) -> String {
        format!("{} {ticks}\n{}", self.period, self.states[0].grid)
    }

    fn time(&self) -> usize {
        self.states.len() - 1
    }

    fn tick(&mut self) {
        let State { mut grid, mut pos, mut way, phase } = self.states[self.time()].clone();
        let cell = grid.get(pos).unwrap();
        let phase = (phase + 1) % self.period;
        match cell {
            b'L' | b'a' => way = (way + 3) % 4,
            b'R' | b'b' => way = (way + 1) % 4,
            _ => {}
        }
        match cell {
            b'a' => grid.set(pos, b'b'),
            b'b' => grid.set(pos, b'a'),
            _ => {}
        }
        let (row, col) = step(pos, way);
        let (rows, cols) = grid.size();
        let ahead = (row.rem_euclid(rows), col.rem_euclid(cols));
        if grid.get(ahead) == Some(b'#') && phase != 0 {
            way = (way + 1) % 4;
            self.bumps += 1;
        } else {
            pos = ahead;
        }
        self.states.push(State { grid, pos, way, phase });
    }

    /// The earlier time that had the present state.
    fn cycle_start(&self) -> Option<usize> {
        self.states[..self.time()].iter().position(|old| *old == self.states[self.time()])
    }

    fn report(&self) -> String {
        let visited: BTreeSet<Position> = self.states.iter().map(|state| state.pos).collect();
        let pos = self.states[self.time()].pos;
        format!("{} {pos:?} {} {}", self.time(), self.bumps, visited.len())
    }
}

const REPORT: &str = "{time} {w.pos} {bumps} {count(visited(w))}";

#[test]
fn cycles_are_minimal() {
    for writes in [false, true] {
        let (input, expected) = cases(|rng| {
            let mut walk = Walk::random(rng, writes);
            let start = loop {
                walk.tick();
                if let Some(start) = walk.cycle_start() {
                    break start;
                }
            };
            (walk.input(0), format!("{start} {} {}", walk.time() - start, walk.report()))
        });
        let stop = format!("stop on cycle => \"{{cycle.start}} {{cycle.length}} {REPORT}\"");
        assert_prints(&scenario(writes, &stop), &input, &expected);
    }
}

#[test]
fn skipping_ahead_gives_what_every_step_gives() {
    for writes in [false, true] {
        let (input, expected) = cases(|rng| {
            let mut walk = Walk::random(rng, writes);
            let ticks = rng.usize(0..1500);
            (0..ticks).for_each(|_| walk.tick());
            (walk.input(ticks), walk.report())
        });
        assert_prints(&scenario(writes, &format!("stop at n => \"{REPORT}\"")), &input, &expected);
    }
}

#[test]
fn the_earlier_of_a_cycle_and_a_last_tick_wins() {
    let (input, expected) = cases(|rng| {
        let mut walk = Walk::random(rng, false);
        let ticks = rng.usize(0..40);
        while walk.time() < ticks && walk.cycle_start().is_none() {
            walk.tick();
        }
        let ending = if walk.time() == ticks { "at" } else { "cycle" };
        (walk.input(ticks), format!("{ending} {}", walk.report()))
    });
    let stops = format!("stop on cycle => \"cycle {REPORT}\"; stop at n => \"at {REPORT}\"");
    assert_prints(&scenario(false, &stops), &input, &expected);
}
