use std::fs;

use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

fn all_of(folder: &Folder, tests: &str, count: usize, extension: &str) -> String {
    (1..=count).map(|number| folder.read(&format!("{tests}/{number:02}.{extension}"))).collect()
}

#[test]
fn the_tests_reach_every_stop_and_are_the_same_each_time() {
    let folder = Folder::new();
    for tests in ["a", "b"] {
        let errors = folder.run(&words(&format!("gen chase --count 4 --out {tests}"))).failure(0);
        assert_eq!(errors, format!("wrote 4 tests to `{tests}`\n"));
    }
    let answers = all_of(&folder, "a", 4, "ans");
    assert!(
        answers.lines().any(|answer| answer == "0") && answers.lines().any(|answer| answer != "0")
    );
    assert_eq!(all_of(&folder, "a", 4, "in"), all_of(&folder, "b", 4, "in"));
    assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 8);
    folder.run(&words("test chase --cases a -- SOLUTION chase")).success();
}

#[test]
fn one_test_of_several_cases_can_reach_them_all() {
    let folder = Folder::new();
    folder.run(&words("gen robot --count 1 --out a")).success();
    assert_has(&folder.read("a/01.ans"), "to exit");
    assert_has(&folder.read("a/01.ans"), "before a loop");
}

#[test]
fn a_stop_that_is_not_reached_is_shown() {
    let folder = with_scenario(
        "input { line n in 1..9 }
         simulate {
           var x = 0
           tick { x += 1 }
           stop when x > 50 => \"far\"
           stop at n => x
         }",
    );
    let errors = folder.run(&words("gen s.gr --count 3 --out a")).failure(0);
    assert_eq!(errors.matches("no test reaches this stop").count(), 1);
    assert_has(&errors, "stop when x > 50");
}

#[test]
fn a_valid_case_with_no_answer_is_shown_and_passed_over() {
    let folder = with_scenario("input { line n in 0..5 }\nprint 60 / n");
    let errors = folder.run(&words("gen s.gr --count 12 --out a")).failure(0);
    assert_has(&errors, "one such case:\n  0\n");
    assert!(all_of(&folder, "a", 12, "in").lines().all(|n| n != "0"));
}

#[test]
fn the_tests_catch_slips_in_the_rules_that_give_the_answer() {
    let folder = with_scenario(
        "input { line n in 1..30; require small(n) }
         fn small(n) = n < 99
         fn big(n) = n > 17
         print big(n), n < 50
         sample \"1\" => \"false true\"",
    );
    let errors = folder.run(&words("package s.gr --out p")).failure(0);
    assert_has(&errors, "catch 3 of 6 slips");
    assert_has(&errors, "line 4, `51` for `50`");
}

#[test]
fn no_file_is_replaced_without_force() {
    let folder = Folder::new();
    folder.write("a/02.ans", "mine");
    assert_has(&folder.run(&words("gen robot --count 2 --out a")).failure(2), "--force");
    assert_eq!(folder.read("a/02.ans"), "mine");
    assert!(!folder.path().join("a/01.in").exists());
    folder.run(&words("gen robot --count 2 --out a --force")).success();
    assert_has(&folder.read("a/02.ans"), "step(s)");
}

#[test]
fn a_grid_s_numbers_reach_a_limit_below_zero() {
    let folder = with_scenario(
        "input { line r in 5..9, c in 5..9; grid r by c spaced of -1000..1000 }
         print min(grid) == -1000 and max(grid) < 0",
    );
    folder.run(&words("gen s.gr --count 10 --out a")).success();
    assert_has(&all_of(&folder, "a", 10, "ans"), "true");
}
