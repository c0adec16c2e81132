//! `package --solutions`.

use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

const PACKAGE: &str = "package s.gr --out p --count 2 --solutions jury --time-limit 0.5 --budget";

/// The scenario prints a number, and each solution is a shell script that has read it into `n`.
fn with_jury(solutions: &[(&str, &str)]) -> Folder {
    let folder = with_scenario("input { line n in 1..40 }\nprint n\nsample \"2\" => \"2\"");
    for (name, script) in solutions {
        folder
            .write(&format!("jury/{name}/run"), format!("#!/bin/sh\nread n\n{script}\necho $n\n"));
    }
    folder
}

#[test]
fn each_wrong_solution_fails_as_its_folder_says() {
    let folder = with_jury(&[
        ("wrong_answer/a", "[ $n = 17 ] && n=0"),
        ("run_time_error/b", "[ $n = 23 ] && exit 1"),
        ("time_limit_exceeded/c", "[ $n = 31 ] && sleep 9"),
    ]);
    let echo = "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()) }";
    folder.write("jury/accepted/echo.rs", echo);
    let table = folder.run(&words(&format!("{PACKAGE} 100"))).success();
    assert_has(&table, "1: accepted/echo.rs fails 0 of 6");
    for row in [".   WA    .    .", ".    .  TLE    .", ".    .    .  RTE"] {
        assert_has(&table, row);
    }
    assert_eq!(folder.read("p/submissions/accepted/echo.rs"), echo);
    let test = "test s.gr --cases p/data -- sh p/submissions/wrong_answer/a/run";
    assert_has(&folder.run(&words(test)).failure(1), "5 of 6");
}

#[test]
fn a_survivor_and_a_failing_accepted_solution_are_named() {
    let folder = with_jury(&[
        ("accepted/broken", "n=0"),
        ("wrong_answer/right", ""),
        ("run_time_error/wrong", "n=0"),
    ]);
    let errors = folder.run(&words(&format!("{PACKAGE} 1"))).failure(1);
    assert_has(&errors, "`accepted/broken` gets WA on sample/1");
    assert_has(&errors, "`wrong_answer/right` survives");
    assert_has(
        &errors,
        "`run_time_error/wrong` gets WA on sample/1, and never what its folder says",
    );
}

#[test]
fn a_killing_test_goes_into_every_subtask_that_it_fits() {
    let folder = with_jury(&[("wrong_answer/a", "[ $n = 17 ] && n=0")]);
    let subtasks = "\nsubtask one worth 1 { require n == 17 }\nsubtask all worth 2\n\
                    subtask high worth 3 { require n > 20 }";
    folder.write("s.gr", folder.read("s.gr") + subtasks);
    let table = folder.run(&words(&format!("{PACKAGE} 100"))).success();
    let fails = |group| table.lines().any(|row| row.contains(group) && row.ends_with("WA"));
    assert_eq!(["1-one", "2-all", "3-high"].map(fails), [true, true, false]);
    assert!(folder.path().join("p/submissions/partially_accepted/a/run").exists());
}

#[test]
fn a_solution_that_does_not_build_is_shown() {
    let folder = with_jury(&[]);
    folder.write("jury/accepted/a.rs", "fn main() { nothing }");
    assert_has(&folder.run(&words(&format!("{PACKAGE} 1"))).failure(2), "a.rs` does not build");
    assert!(!folder.path().join("p").exists());
}

#[test]
fn a_killing_test_outlasts_packaging_without_the_solutions() {
    let folder = with_jury(&[("wrong_answer/a", "[ $n = 17 ] && n=0")]);
    folder.run(&words(&format!("{PACKAGE} 100"))).success();
    for _ in 0..2 {
        folder.run(&words("package s.gr --out p --count 2 --force")).success();
        let test = "test s.gr --cases p/data -- sh p/submissions/wrong_answer/a/run";
        assert_has(&folder.run(&words(test)).failure(1), "3 of 4");
    }
}
