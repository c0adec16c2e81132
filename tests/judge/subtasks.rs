//! Subtasks, in `gen`, `validate` and `package`.

use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

const SCENARIO: &str = "input { line n in 1..1000; line xs[n] in 0..9 }
print sum(xs)
subtask few worth 30 { require n <= 3 }
subtask bits worth 20 { require n in 5..8; require max(xs) < 5, \"too large\" }
subtask all worth 50
sample \"1\\n2\" => \"2\"
";

#[test]
fn the_validator_checks_each() {
    let folder = with_scenario(SCENARIO);
    let validate = |name, input| folder.pipe(&["validate", "s.gr", "--subtask", name], input);
    validate("few", "1\n5\n").success();
    validate("all", "4\n1 1 1 1\n").success();
    assert_has(&validate("few", "4\n1 1 1 1\n").failure(2), "not in subtask `few`");
    assert_has(&validate("bits", "5\n1 1 1 1 9\n").failure(2), "too large");
    assert_has(&validate("none", "").failure(2), "it has few, bits, all");
    assert_eq!(folder.pipe(&["run", "s.gr"], "4\n9 9 9 9\n").success(), "36\n");
}

#[test]
fn the_largest_case_is_at_the_subtask_s_limits() {
    for (limits, rows, cols) in [
        ("max(grid.rows, grid.cols) <= 7", 7, 7),
        ("grid.rows == 1 and 9 > grid.cols", 1, 8),
        ("grid.rows in 2..5 and grid.cols in [3]", 5, 3),
    ] {
        let folder = with_scenario(&format!(
            "input {{ grid sized 1..900 by 1..900 of \".\" }}
             subtask a worth 1 {{ require {limits} }}
             print 1"
        ));
        let input = folder.run(&words("gen s.gr --subtask a --size max")).success();
        assert_eq!(input, (".".repeat(cols) + "\n").repeat(rows));
    }
}

#[test]
fn a_package_has_a_scored_group_for_each() {
    let folder = with_scenario(SCENARIO);
    folder.write("p/data/secret/mine.in", "4\n1 1 1 1\n");
    folder.run(&words("package s.gr --out p --count 3 --force")).success();
    assert_has(&folder.read("p/problem.yaml"), "type: scoring");
    assert_has(&folder.read("p/data/secret/2-bits/testdata.yaml"), "accept_score: 20");
    assert_has(&folder.read("p/problem_statement/problem.en.tex"), "1 & 30 & ");
    assert_eq!(folder.read("p/data/secret/3-all/mine.ans"), "4\n");
    for (group, name) in [("1-few", "few"), ("2-bits", "bits")] {
        for number in 1..=3 {
            let path = format!("p/data/secret/{group}/0{number}.in");
            folder.run(&["validate", "s.gr", &path, "--subtask", name]).success();
        }
    }
    folder.write("p/data/secret/1-few/long.in", "4\n1 1 1 1\n");
    assert_has(&folder.run(&words("package s.gr --out p --force")).failure(2), "subtask `few`");
}

#[test]
fn the_type_says_whether_groups_have_scores_and_stays() {
    let folder = with_scenario(SCENARIO);
    let packages = [
        ("a", "--type pass-fail", "testdata", false),
        ("b", "--format 2025-09", "test_group", false),
        ("c", "--format 2025-09 --type scoring", "test_group", true),
    ];
    for (name, flags, file, is_scored) in packages {
        for flags in [flags, "--force"] {
            folder.run(&words(&format!("package s.gr --count 1 --out {name} {flags}"))).success();
            let group = folder.read(&format!("{name}/data/secret/1-few/{file}.yaml"));
            assert_has(&group, "--subtask");
            assert_eq!(group.contains("score: 30"), is_scored);
            assert_eq!(folder.read(&format!("{name}/problem.yaml")).contains("scoring"), is_scored);
        }
    }
}

#[test]
fn mistakes_are_explained() {
    for (code, message) in [
        ("subtask a worth 1 { line m }", "only `require` lines"),
        ("subtask a worth 1 { require m < 2 }", "`m`"),
        ("subtask a worth 1; subtask a worth 2", "two subtasks `a`"),
        ("subtask a worth 9999999", "at most 1000000 points"),
    ] {
        let folder = Folder::new();
        folder.write("s.gr", format!("input {{ line n }}\nprint n\n{code}"));
        assert_has(&folder.run(&words("check s.gr")).failure(2), message);
    }
}

#[test]
fn a_condition_on_every_item_leaves_the_list_its_length() {
    let numbers = "line xs[n] in -1000000..1000000";
    let records = "lines n es \"{u in 1..3} {v in 1..3} {w in -1000000..1000000}\"";
    for (list, condition) in [
        (numbers, "all(x in 1..5 for x in xs)"),
        (numbers, "max(xs) <= 1 and min(xs) >= 0"),
        (records, "all(e.w == 7 and e.u != e.v for e in es)"),
        (records, "not any(e.w < n for e in es)"),
    ] {
        let folder = with_scenario(&format!(
            "input {{ line n in 1..2000; {list} }}
             subtask a worth 1 {{ require {condition} }}
             print 1"
        ));
        let input = folder.run(&words("gen s.gr --subtask a --size max")).success();
        assert!(input.starts_with("2000\n"), "{condition}");
        folder.pipe(&words("validate s.gr --subtask a"), &input).success();
    }
}

#[test]
fn a_changed_group_whose_subtask_is_gone_gets_a_warning() {
    let folder = with_scenario(SCENARIO);
    let package = || folder.run(&words("package s.gr --out p --count 1 --force")).failure(0);
    package();
    let group = "p/data/secret/1-few/testdata.yaml";
    folder.write(group, folder.read(group) + "# mine\n");
    folder.write("s.gr", SCENARIO.replace("few", "tiny"));
    assert_has(&package(), "`data/secret/1-few/testdata.yaml`, but its subtask is gone");
}
