//! A rule that is changed in the file changes the answer, with no change to the engine.

use std::fs;

use crate::common::project_path;
use crate::engines::assert_prints;

/// The shipped scenario gives `before`, and with one phrase replaced it gives `after`.
#[track_caller]
fn assert_changes(name: &str, [old, new]: [&str; 2], input: &str, [before, after]: [&str; 2]) {
    let shipped = fs::read_to_string(project_path(&format!("scenarios/{name}.gr"))).unwrap();
    assert_prints(&shipped, input, before);
    assert_prints(&shipped.replace(old, new), input, after);
}

#[test]
fn turning_the_other_way() {
    // Both start facing north in a corridor. Clockwise, the farmer turns once and takes 2 steps
    // east while the cows are still turning. The other way, he steps west and is turning round in
    // the corner when the cows, who turn once and walk 3 cells, find him.
    let map = format!(".F.C******\n{}", "**********\n".repeat(9));
    assert_changes("chase", ["turn clockwise }", "turn counterclockwise }"], &map, ["3", "4"]);
}

#[test]
fn allowing_diagonal_moves() {
    let input = "1\n3 3 2\nY..\n...\n..G\n";
    assert_changes("maze", ["any orthogonal", "any compass"], input, ["4", "2"]);
}

#[test]
fn allowing_waiting() {
    // The stone is an odd number of steps away, and open only at even times.
    let waiting = ["move any orthogonal", "either { wait } or { move any orthogonal }"];
    assert_changes("maze", waiting, "1\n1 3 2\nY#G\n", ["Please give me another chance!", "3"]);
}

#[test]
fn opening_the_walls_on_another_period() {
    // The stone is reached at even times: first at 2, and with a period of 3 at 6.
    let period = ["time % k == 0", "time % (k + 1) == 0"];
    assert_changes("maze", period, "1\n1 4 2\nY.#G\n", ["3", "7"]);
}

#[test]
fn wrapping_the_edges() {
    let answers = ["3 step(s) to exit", "0 step(s) before a loop of 3 step(s)"];
    let shipped = fs::read_to_string(project_path("scenarios/robot.gr")).unwrap();
    let wrapped = shipped.replace("edges open", "edges wrap").replace("robot.outside", "false");
    assert_prints(&shipped, "1 3 1\nEEE\n0 0 0\n", answers[0]);
    assert_prints(&wrapped, "1 3 1\nEEE\n0 0 0\n", answers[1]);
}
