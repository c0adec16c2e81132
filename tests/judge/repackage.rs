//! Packaging again keeps what a person wrote, and brings the rest up to date.

use std::fs;

use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

const STATEMENT: &str = "p/problem_statement/problem.en.tex";

fn times(factor: u32) -> String {
    format!("input {{ line n in 1..900 }}\nprint n * {factor}\nsample \"1\" => \"{factor}\"\n")
}

fn secrets(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path().join("p/data/secret")).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".ans") || name.ends_with(".in"));
    names.sort();
    names
}

/// Edits the package as a setter does, changes the rules, and packages again with fewer tests.
fn assert_work_is_kept(folder: &Folder) {
    let problem = format!("# mine\n{}author: Us\n", folder.read("p/problem.yaml"));
    let problem = problem.replace("license: unknown", "license: cc0");
    folder
        .write(STATEMENT, "my story")
        .write("p/problem.yaml", &problem)
        .write("p/data/secret/edge.in", "900\n")
        .write("p/data/secret/edge.ans", "1800\n")
        .write("p/submissions/accepted/mine.c", "int main;")
        .write("s.gr", times(3));
    folder.run(&words("package s.gr --out p --count 2 --force")).success();
    assert_eq!(folder.read(STATEMENT), "my story");
    assert_eq!(folder.read("p/problem.yaml"), problem);
    assert_eq!(folder.read("p/submissions/accepted/mine.c"), "int main;");
    assert_eq!(folder.read("p/data/secret/edge.ans"), "2700\n");
    assert_eq!(folder.read("p/input_validators/gridrule/scenario.gr"), times(3));
    assert_eq!(secrets(folder), ["01.ans", "01.in", "02.ans", "02.in", "edge.ans", "edge.in"]);
    assert_has(&folder.run(&words("test s.gr --cases p/data")).failure(0), "4 of 4");
}

fn packaged() -> Folder {
    let folder = with_scenario(&times(2));
    folder.run(&words("package s.gr --out p --count 6")).success();
    folder
}

#[test]
fn edits_stay_and_answers_follow_the_rules() {
    assert_work_is_kept(&packaged());
}

#[test]
fn a_package_of_the_first_release_is_updated_too() {
    let folder = packaged();
    fs::remove_file(folder.path().join("p/gridrule.sums")).unwrap();
    let last = folder.read("p/data/secret/06.in");
    assert_work_is_kept(&folder);
    assert_eq!(folder.read("p/gridrule-replaced/data/secret/06.in"), last);
}

#[test]
fn a_generated_test_that_was_changed_or_described_is_kept() {
    let folder = packaged();
    let described = folder.read("p/data/secret/06.in");
    folder.write("p/data/secret/01.in", "77\n").write("p/data/secret/06.desc", "why");
    for _ in 0..2 {
        folder.run(&words("package s.gr --out p --count 1 --force")).success();
        assert_eq!(secrets(&folder), ["01.ans", "01.in", "02.ans", "02.in", "06.ans", "06.in"]);
        assert_eq!(folder.read("p/data/secret/01.ans"), "154\n");
        assert_eq!(folder.read("p/data/secret/06.in"), described);
    }
}

#[test]
fn an_invalid_hand_made_test_leaves_the_package_as_it_was() {
    let folder = packaged();
    folder.write("p/data/secret/big.in", "901\n").write("s.gr", times(3));
    let errors = folder.run(&words("package s.gr --out p --force")).failure(2);
    assert_has(&errors, "correct `p/data/secret/big.in`");
    assert_eq!(folder.read("p/data/sample/1.ans"), "2\n");
}

#[test]
fn a_new_flag_joins_an_edited_configuration() {
    let folder = packaged();
    folder.write("p/problem.yaml", folder.read("p/problem.yaml") + "source: Cup");
    folder.run(&words("package s.gr --out p --force --tolerance 0.5")).success();
    assert_has(&folder.read("p/problem.yaml"), "case_sensitive float_tolerance 0.5\nsource: Cup");
}

#[test]
fn the_samples_keep_their_order_around_a_person_s() {
    let folder = packaged();
    let samples = "sample \"100\" => \"200\"\nsample \"10\" => \"20\"\nsample \"3\" => \"6\"";
    folder.write("p/data/sample/2.in", "7\n");
    folder.write("s.gr", format!("input {{ line n in 1..900 }}\nprint n * 2\n{samples}"));
    folder.run(&words("package s.gr --out p --count 1 --force")).success();
    let inputs = [1, 2, 3, 4].map(|number| folder.read(&format!("p/data/sample/{number}.in")));
    assert_eq!(inputs, ["100\n", "7\n", "10\n", "3\n"]);
}

#[test]
fn a_problem_with_no_map_has_no_picture() {
    assert!(!packaged().read(STATEMENT).contains("sample-1"));
}
