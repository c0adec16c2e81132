use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

#[track_caller]
fn assert_refusals(folder: &Folder, scenario: &str, refusals: &[(&str, &str)]) {
    for (input, message) in refusals {
        let errors = folder.pipe(&["validate", scenario], input).failure(2);
        assert_has(errors.lines().next().unwrap(), message);
    }
}

#[test]
fn every_departure_from_the_exact_form_is_named() {
    let folder = Folder::new();
    folder.pipe(&["validate", "maze"], "1\n1 2 2\nYG\n").success();
    let refusals = [
        ("1\n1 2 2\nYG", "the last line has no line end"),
        ("1\r\n1 2 2\r\nYG\r\n", "line 1 holds a carriage return"),
        ("\u{feff}1\n1 2 2\nYG\n", "a byte-order mark"),
        ("1\n1\u{a0}2 2\nYG\n", "the invisible character U+00A0"),
        ("1\n1  2 2\nYG\n", "a space does not belong here"),
        ("1\n1\t2 2\nYG\n", "expected a space, but found a tab"),
        ("1\n 1 2 2\nYG\n", "a space does not belong here"),
        ("1\n1 2 2 \nYG\n", "a space does not belong here"),
        ("1 \n1 2 2\nYG\n", "a space does not belong here"),
        ("1\n1 2 2\nYG \n", "a space does not belong here"),
        ("1\n1 2 2\nY G\n", "a space does not belong here"),
        ("1\n1 2 2\nyG\n", "'y'"),
        ("01\n1 2 2\nYG\n", "`01` has a leading zero"),
        ("1\n1 02 2\nYG\n", "`02` has a leading zero"),
        ("1\n1 +2 2\nYG\n", "`+2` is not in plain decimal form"),
        ("1\n1 2 11\nYG\n", "`k` is 11, outside the puzzle's limits of 2..10"),
        ("\n1\n1 2 2\nYG\n", "expected 0 blank lines before line 2"),
        ("1\n1 2 2\n\nYG\n", "expected 0 blank lines before line 4"),
        ("1\n1 2 2\nYG\n\n", "line 4 is blank"),
        ("1\n1 2 2\nYG\n \n", "a blank line must be empty"),
        ("1\n1 2 2\nYG\nmore\n", "promises 1 case"),
        ("Sample Input\n1\n1 2 2\nYG\n", "the number of cases"),
        ("", "the input is empty"),
    ];
    assert_refusals(&folder, "maze", &refusals);
}

#[test]
fn the_first_fault_is_the_one_shown() {
    let refusals = [("1\n1 2 1\nYG\r\n", "`k` is 1"), ("1\n1 2 2\r\nYY\n", "carriage return")];
    assert_refusals(&Folder::new(), "maze", &refusals);
}

#[test]
fn a_sentinel_is_exact_and_last() {
    let refusals = [
        ("1 1 1\nN\n", "without its closing"),
        ("1 1 1\nN\n0 0\n", "closing `0 0 0`"),
        ("1 1 1\nN\n0  0 0\n", "a space does not belong here"),
        ("1 1 1\nN\n0 0 0\n1\n", "what follows the closing"),
    ];
    assert_refusals(&Folder::new(), "robot", &refusals);
}

#[test]
fn sizes_marks_and_requirements_are_enforced() {
    let folder = Folder::new();
    assert_refusals(&folder, "chase", &[("CF\n", "the number of columns is 2")]);
    assert_refusals(&folder, "virus", &[("5\n..\n", "must be odd")]);
    assert_refusals(&folder, "wall-follower", &[("1\n3 3\n#S#\n###\n#E#\n", "must be a way")]);
    assert_refusals(&folder, "reindeer", &[("####\n#SE.\n####\n", "the rim must be all wall")]);
    assert_refusals(&folder, "ghosts", &[("4 4 1\n#### \n#aA#\n####\n####\n0 0 0\n", "a space")]);
    assert_refusals(
        &folder,
        "shark",
        &[
            ("2\n9 0\n0 7\n", "a cell is 7"),
            ("2\n9 0 0 0\n", "4 cells"),
            ("2\n9 -0\n0 0\n", "zero with a sign"),
        ],
    );
}

#[test]
fn blank_lines_stand_where_the_samples_have_them() {
    let folder = Folder::new();
    let case = "2 2 9\n@^\n..\n";
    folder.pipe(&["validate", "keys"], format!("{case}\n{case}")).success();
    assert_refusals(&folder, "keys", &[(&case.repeat(2), "expected 1 blank line before line 4")]);
    folder.pipe(&["validate", "dungeon"], "2 1 1\nS\n\nE\n\n1 1 2\nSE\n\n0 0 0\n").success();
    folder.pipe(&["validate", "warehouse"], "###\n#@#\n###\n\n").success();
    assert_refusals(&folder, "dungeon", &[("2 1 1\nS\nE\n\n0 0 0\n", "before line 3")]);
}

#[test]
fn a_list_is_parted_as_in_the_samples() {
    let format = "input { line n in 0..5; line xs[n] }\nprint sum(xs)\n";
    let folder = with_scenario(format);
    folder.pipe(&["validate", "s.gr"], "2\n1 2\n").success();
    folder.pipe(&["validate", "s.gr"], "0\n\n").success();
    let refusals = [
        ("2\n1,2\n", "expected a space"),
        ("2\n1\n2\n", "item 2 of `xs`"),
        ("0\n", "an empty list"),
    ];
    assert_refusals(&folder, "s.gr", &refusals);

    for (between, message) in [(",", "a space does not belong"), ("\n", "a space does not belong")]
    {
        let input = format!("2\n1{between}2\n");
        let folder = with_scenario(&format!("{format}sample {input:?} => \"3\""));
        folder.pipe(&["validate", "s.gr"], input).success();
        assert_refusals(&folder, "s.gr", &[("2\n1 2\n", message)]);
    }
}

#[test]
fn a_board_stands_on_one_line_if_the_samples_have_it_so() {
    let folder = with_scenario(
        "input { grid 2 by 2 spaced of 1..4 }\nprint grid[(1, 0)]\nsample \"1 2 3 4\" => \"3\"",
    );
    assert_eq!(folder.run(&["gen", "s.gr"]).success().lines().count(), 1);
    assert_refusals(&folder, "s.gr", &[("1 2\n3 4\n", "should have 4")]);
}

#[test]
fn the_rim_holds_each_outer_cell_once() {
    let folder = with_scenario(
        "print count(rim(blank(4, 5))), count(rim(blank(3, 1))), count(rim(blank(2, 3, 3)))
         print [p for p in blank(3, 4).positions if p not in rim(blank(3, 4))] == [(1, 1), (1, 2)]",
    );
    assert_eq!(folder.run(&["run", "s.gr"]).success(), "14 3 16\ntrue\n");
}

#[test]
fn kattis_exit_codes_speak_of_the_input_alone() {
    let folder = Folder::new();
    assert_eq!(folder.pipe(&words("validate maze --kattis"), "1\n1 2 2\nYG\n").code, 42);
    assert_eq!(folder.pipe(&words("validate maze --kattis"), "1\n1 2 2\nYY\n").code, 43);
    assert_eq!(folder.pipe(&words("validate maze --kattis"), [0xFF, 0, 7]).code, 43);
    assert_eq!(folder.run(&words("validate maze missing.in --kattis")).code, 2);
    assert_eq!(folder.run(&words("validate missing.gr --kattis")).code, 2);
}

#[test]
fn an_assumption_is_reported_as_unchecked() {
    let ran = Folder::new().pipe(&["validate", "carts"], "><\n");
    assert_has(&ran.failure(0), "not checked: the tracks are closed");
}
