//! Every question, on small random graphs, against brute force that shares nothing with the engine.

use std::fmt::Write;

use itertools::Itertools;

use crate::common::Folder;
use crate::engines::assert_prints;

/// Paths go from node 0 to the last one. Each arc is from, to and weight.
struct Graph {
    goal: usize,
    arcs: Vec<(usize, usize, i64)>,
}

impl Graph {
    fn from(&self, node: usize) -> impl Iterator<Item = (usize, i64)> {
        self.arcs.iter().filter(move |arc| arc.0 == node).map(|arc| (arc.1, arc.2))
    }

    /// The weights along each walk of at most this many arcs that ends at its first visit to the goal.
    fn walks(&self, path: &[usize], most: usize, is_distinct: bool) -> Vec<Vec<i64>> {
        let here = path[path.len() - 1];
        if here == self.goal {
            return vec![Vec::new()];
        }
        let steps =
            self.from(here).filter(|(to, _)| most > 0 && !(is_distinct && path.contains(to)));
        let onward = |(to, weight)| {
            let rests = self.walks(&[path, &[to]].concat(), most - 1, is_distinct);
            rests.into_iter().map(move |rest| [vec![weight], rest].concat())
        };
        steps.flat_map(onward).collect()
    }

    fn simple_walks(&self) -> Vec<Vec<i64>> {
        self.walks(&[0], self.goal, true)
    }

    /// Each node's value after this many rounds of `step`, from `first`.
    fn iterate<T: Copy>(&self, rounds: usize, first: T, step: impl Fn(usize, &[T]) -> T) -> Vec<T> {
        (0..rounds).fold(vec![first; self.goal + 1], |old, _| {
            (0..=self.goal).map(|node| step(node, &old)).collect()
        })
    }
}

fn graphs(weights: std::ops::RangeInclusive<i64>, has_loops: bool) -> Vec<Graph> {
    let mut rng = fastrand::Rng::with_seed(17);
    let graph = |_| {
        let goal = rng.usize(1..=6);
        let arc = |_| {
            let from = rng.usize(..goal);
            (from, rng.usize(if has_loops { 0 } else { from + 1 }..=goal), rng.i64(weights.clone()))
        };
        let count = 1 + goal * 2;
        Graph { goal, arcs: (0..count).map(arc).collect() }
    };
    (0..300).map(graph).collect()
}

fn input(graphs: &[Graph]) -> String {
    let mut input = String::new();
    for graph in graphs {
        writeln!(input, "{} {}", graph.goal, graph.arcs.len()).unwrap();
        graph
            .arcs
            .iter()
            .for_each(|(from, to, weight)| writeln!(input, "{from} {to} {weight}").unwrap());
    }
    input
}

fn scenario(run: &str) -> String {
    let run = run.replace("ARC", "from, to, w in arcs if from == node");
    format!("input cases {{ line goal, m; lines m arcs {{ line from, to, w }} }}\n{run}")
}

fn check<T: ToString>(run: &str, graphs: &[Graph], answer: impl Fn(&Graph) -> T) {
    let expected: Vec<String> = graphs.iter().map(|graph| answer(graph).to_string()).collect();
    assert!(expected.iter().unique().count() > 2, "the graphs are too much alike");
    assert_prints(&scenario(run), &input(graphs), &expected.join("\n"));
}

fn check_reals(run: &str, graphs: &[Graph], answer: impl Fn(&Graph) -> f64) {
    for engine in ["interpreter", "auto"] {
        let folder = Folder::new();
        let output = folder
            .write("a.gr", scenario(run))
            .pipe(&["run", "a.gr", "--engine", engine], input(graphs))
            .success();
        for (graph, line) in graphs.iter().zip_eq(output.lines()) {
            let found = line.parse().unwrap_or(f64::INFINITY);
            let expected = answer(graph);
            assert!(
                found == expected || (found - expected).abs() < 1e-6,
                "{found} for {expected}: {:?}",
                graph.arcs
            );
        }
    }
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

#[test]
fn an_estimate_changes_no_cost_and_no_tie() {
    // Every arc costs at least 1, and leads at most 6 nodes on.
    let run = "search { var node = 0; tally log = [0] * 0; tick { choose ARC; node = to; cost w; log += [w] }
        estimate (goal - node + 5) / 6
        stop when node == goal => log; stop on exhausted => \"none\" }";
    check(run, &graphs(1..=3, true), |graph| {
        let best = graph
            .simple_walks()
            .into_iter()
            .min_by_key(|walk| (walk.iter().sum::<i64>(), walk.len()));
        or_none(best.map(|walk| format!("{walk:?}")))
    });
}

#[test]
fn a_cost_made_from_the_cost_so_far() {
    let run = "search { var node = 0; tick { choose ARC; node = to; cost = max(cost, w) + 1 }
        stop when node == goal => cost; stop on exhausted => \"none\" }";
    check(run, &graphs(0..=9, true), |graph| {
        or_none(
            graph
                .simple_walks()
                .iter()
                .map(|walk| walk.iter().fold(0, |cost, weight| cost.max(*weight) + 1))
                .min(),
        )
    });
}

#[test]
fn a_step_that_costs_more_from_some_moment_on() {
    for new in [
        "cost + w + (if cost < 6 then 1 else 9)",
        "if cost >= 6 then cost + w + 9 else cost + w + 1",
    ] {
        let run = format!(
            "search {{ var node = 0; tick {{ choose ARC; node = to; cost = {new} }}
             stop when node == goal => cost; stop on exhausted => \"none\" }}"
        );
        let step = |cost: i64, weight: &i64| cost + weight + if cost < 6 { 1 } else { 9 };
        check(&run, &graphs(0..=9, true), |graph| {
            or_none(graph.simple_walks().iter().map(|walk| walk.iter().fold(0, step)).min())
        });
    }
}

#[test]
fn a_wait_at_a_red_light() {
    let run = "search { var node = 0
        tick { choose ARC; node = to; cost = cost + max(0, 4 - (cost + w) % 7) + w + 1 }
        stop when node == goal => cost; stop on exhausted => \"none\" }";
    let step = |cost: i64, weight: &i64| cost + (4 - (cost + weight) % 7).max(0) + weight + 1;
    check(run, &graphs(0..=9, true), |graph| {
        or_none(graph.simple_walks().iter().map(|walk| walk.iter().fold(0, step)).min())
    });
}

#[test]
fn the_dearest_path() {
    let run = "search { maximise; var node = 0; tick { choose ARC; node = to; cost w }
        stop when node == goal => \"{cost} {time}\"; stop on exhausted => \"none\"; stop on endless => \"endless\" }";
    let simple = |graph: &Graph| {
        let best = graph
            .simple_walks()
            .iter()
            .map(|walk| (walk.iter().sum::<i64>(), -(walk.len() as i64)))
            .max();
        or_none(best.map(|(cost, ticks)| format!("{cost} {}", -ticks)))
    };
    let graphs = graphs(-5..=3, true);
    check(&run.replace("maximise", "maximise; distinct"), &graphs, simple);
    check(run, &graphs, |graph| {
        let most = |rounds| {
            graph.iterate(rounds, None, |node, old: &[Option<i64>]| match node == graph.goal {
                true => Some(0),
                false => graph.from(node).filter_map(|(to, weight)| Some(weight + old[to]?)).max(),
            })[0]
        };
        if most(1000) > most(10) { "endless".to_owned() } else { simple(graph) }
    });
}

#[test]
fn sums_over_all_paths() {
    let run = "total { var node = 0; tick { choose ARC; node = to; cost w }
        stop when node == goal => cost + 2; stop on endless => \"endless\" }";
    let sum =
        |walks: Vec<Vec<i64>>| walks.iter().map(|walk| walk.iter().sum::<i64>() + 2).sum::<i64>();
    let graphs = graphs(-2..=9, true);
    check(&run.replace("total {", "total { distinct;"), &graphs, |graph| sum(graph.simple_walks()));
    check(&run.replace("total {", "total within 4 { modulo 7;"), &graphs, |graph| {
        sum(graph.walks(&[0], 4, false)).rem_euclid(7)
    });
    check(run, &graphs, |graph| {
        let count = |node: usize, old: &[f64]| {
            if node == graph.goal { 1.0 } else { graph.from(node).map(|(to, _)| old[to]).sum() }
        };
        let grows = graph.iterate(40, 0.0, count)[0] > graph.iterate(10, 0.0, count)[0];
        if grows { "endless".to_owned() } else { sum(graph.simple_walks()).to_string() }
    });
    let run = "total { var node = 0; tick { choose ARC; node = to }; stop when node == goal => 100; stop at 5 => node }";
    check(run, &graphs, |graph| {
        let step = |node: usize, old: &[Option<usize>]| match node == graph.goal {
            true => Some(100),
            false => old[0].map_or(Some(node), |_| graph.from(node).map(|(to, _)| old[to]).sum()),
        };
        graph.iterate(6, None, step)[0].unwrap()
    });
}

/// No path comes back to a state from before the counter stopped, so later ticks leave those states out.
#[test]
fn a_counter_in_the_state_changes_no_sum_and_no_chance() {
    let graphs = graphs(1..=2, true);
    for (most, ticks) in [(3, 2), (2, 6), (9, 6)] {
        let rules = format!(
            "var node, steps = 0, 0; tick {{ STEP; node = to; steps = min(steps + 1, {most}) }}
             stop when node == goal => 1 + steps / 99; stop at {ticks} => 0"
        );
        let run = format!("total {{ {} }}", rules.replace("STEP", "choose ARC"));
        check(&run, &graphs, |graph| graph.walks(&[0], ticks, false).len());
        let run = format!("average {{ {rules}; stop on endless => 0 }}");
        check_reals(&run.replace("STEP", "chance ARC by w"), &graphs, |graph| {
            graph.iterate(ticks + 1, 0.0, |node, old| {
                if node == graph.goal { 1.0 } else { mean(graph.from(node), old).unwrap_or(0.0) }
            })[0]
        });
    }
}

#[test]
fn games_for_a_win_and_for_a_score() {
    let run = "game { var node = 0; tick { choose ARC; node = to }
        stop when node == goal won by opponent => \"{opponent} {time}\"
        stop on stuck => \"{mover} {time}\"; stop on endless => \"draw\" }";
    check(run, &graphs(0..=0, true), |graph| {
        // For the side to move: 100 less the length of a win, and the negative of that for a loss.
        let step = |node: usize, old: &[i64]| match node == graph.goal {
            true => 100,
            false => {
                graph.from(node).map(|(to, _)| old[to].signum() - old[to]).max().unwrap_or(-100)
            }
        };
        match graph.iterate(50, 0, step)[0] {
            0 => "draw".to_owned(),
            worth => {
                format!("{} {}", if worth > 0 { "first" } else { "second" }, 100 - worth.abs())
            }
        }
    });
    let run = "game { var node = 0; tick { choose ARC; node = to; score w }; stop when node == goal => score; stop on stuck => score }";
    check(run, &graphs(-4..=9, false), |graph| {
        graph.iterate(10, 0, |node, old| {
            graph.from(node).map(|(to, weight)| weight - old[to]).max().unwrap_or(0)
        })[0]
    });
}

fn mean(arcs: impl Iterator<Item = (usize, i64)>, values: &[f64]) -> Option<f64> {
    let (sum, weights) = arcs.fold((0.0, 0.0), |(sum, all), (to, weight)| {
        (sum + weight as f64 * values[to], all + weight as f64)
    });
    (weights > 0.0).then(|| sum / weights)
}

#[test]
fn chance_alone() {
    let graphs = graphs(1..=2, true);
    let arrives = |graph: &Graph, rounds| {
        graph.iterate(rounds, 0.0, |node, old| {
            if node == graph.goal { 1.0 } else { mean(graph.from(node), old).unwrap_or(0.0) }
        })[0]
    };
    let run = "average { var node = 0; tick { chance ARC by w; node = to }; stop when node == goal => 1; stop on endless => 0 }";
    check_reals(run, &graphs, |graph| arrives(graph, 20_000));
    check_reals(&run.replace("=> 1;", "=> 1; stop at 3 => 0;"), &graphs, |graph| arrives(graph, 4));
    check_reals(&run.replace("=> 1", "=> time").replace("=> 0", "=> never"), &graphs, |graph| {
        match arrives(graph, 20_000) > 1.0 - 1e-9 {
            true => graph.iterate(20_000, 0.0, |node, old| {
                mean(graph.from(node), old).map_or(0.0, |later| 1.0 + later)
            })[0],
            false => f64::INFINITY,
        }
    });
}

/// A coin says which way the arcs may lead, the player picks one, and then may slip back to the start.
#[test]
fn chance_beside_choices() {
    let run = "average { AIM; var node = 0
        tick { chance odd in [0, 1]; { choose ARC and w % 2 == odd; node = to } else {}; chance slips in [true, false] by if slips then 1 else 3; if slips and node == 2 { node = 0 } }
        stop when node == goal => 1; stop on endless => 0 }";
    for (aim, best) in [("maximise", f64::max as fn(f64, f64) -> f64), ("minimise", f64::min)] {
        check_reals(&run.replace("AIM", aim), &graphs(0..=1, true), |graph| {
            let step = |node: usize, old: &[f64]| {
                let after =
                    |to: usize| if to == 2 { (old[0] + 3.0 * old[2]) / 4.0 } else { old[to] };
                let given = |odd| {
                    graph
                        .from(node)
                        .filter(|arc| arc.1 == odd)
                        .map(|arc| after(arc.0))
                        .reduce(best)
                        .unwrap_or(after(node))
                };
                if node == graph.goal { 1.0 } else { (given(0) + given(1)) / 2.0 }
            };
            graph.iterate(5_000, 0.0, step)[0]
        });
    }
}

#[test]
fn a_modulus_gives_the_exact_fraction() {
    // From 2 on a line from 0 to 5, going up with a chance of 1/3: (2^2 - 1) / (2^5 - 1).
    let run =
        "average win { modulo 1_000_000_007; var n = 2; tick { chance d in [1, -1, -1]; n += d }
        stop when n == 5 => 1; stop when n == 0 => 0 }
        print win * 31 % 1_000_000_007";
    assert_prints(run, "", "3");
}
