use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

/// Accepts an output with as many bytes as the answer.
pub const CHECKER: &str = r#"test -s "$1" || exit 1
[ "$(wc -c)" = "$(wc -c < "$2")" ] && exit 42
echo "not as long" > "$3judgemessage.txt"
exit 43
"#;

fn robot_cases() -> Folder {
    let folder = Folder::new();
    folder
        .write("data/sample/1.in", "1 1 1\nN\n0 0 0\n")
        .write("data/sample/1.ans", "1 step(s) to exit\r\n");
    folder.write("data/loop.in", "1 2 1\nEW\n0 0 0\n");
    folder.write("data/loop.out", "0 step(s) before a loop of 2 step(s)");
    folder
}

#[test]
fn both_layouts_are_run_through_the_scenario_or_a_command() {
    let folder = robot_cases();
    assert_eq!(folder.run(&words("test robot --cases data")).failure(0), "2 of 2 tests passed\n");
    folder.run(&words("test robot --cases data -- SOLUTION robot")).success();
    let errors = folder.run(&words("test robot --cases data -- SOLUTION robot faulty")).failure(1);
    assert_has(&errors, "data/loop.in: wrong answer\nexpected:\n  0 step(s)");
    assert_has(&errors, "1 of 2 tests passed");
}

#[test]
fn one_bad_case_does_not_hide_the_others() {
    let folder = robot_cases();
    folder.write("data/alone.in", "").write("data/bad.in", "1 1 1\n?\n").write("data/bad.ans", "");
    let errors = folder.run(&words("test robot --cases data")).failure(2);
    assert_has(&errors, "`data/alone.in` has no `.ans` or `.out`");
    assert_has(&errors, "data/bad.in:2:1");
    assert_has(&errors, "2 of 4 tests passed");
}

#[test]
fn a_call_that_would_test_nothing_is_refused() {
    let folder = robot_cases();
    folder.write("empty/notes.txt", "");
    let refusals = [
        ("robot --cases empty", "holds no `.in` file"),
        ("robot --cases missing", "cannot read `missing`"),
        ("robot maze --cases data", "one scenario"),
        ("robot -- false", "--cases"),
        ("robot --tolerance 1", "--cases"),
        ("robot --cases data --checker true", "42 to accept"),
    ];
    for (arguments, message) in refusals {
        assert_has(&folder.run(&words(&format!("test {arguments}"))).failure(2), message);
    }
}

#[test]
fn a_tolerance_is_absolute_or_relative() {
    let folder = with_scenario("input { line x: text }\nprint x");
    let pairs = [
        ("0.0005", "0", 0),
        ("1000.5 a", "1e3 a", 0),
        ("1002", "1000", 1),
        ("1 b", "1 a", 1),
        ("nan", "1", 1),
        ("1", "1 1", 1),
    ];
    for (output, answer, code) in pairs {
        folder.write("data/1.in", output).write("data/1.ans", answer);
        assert_eq!(
            folder.run(&words("test s.gr --cases data --tolerance 0.001")).code,
            code,
            "{output}"
        );
    }
}

#[test]
fn a_checker_decides_and_is_quoted() {
    let folder = with_scenario("input { line route: word }\nprint route");
    folder.write("check.sh", CHECKER).write("data/1.in", "RRUU\n").write("data/1.ans", "UURR\n");
    let call = [words("test s.gr --cases data --checker"), vec!["sh check.sh"]].concat();
    folder.run(&call).success();
    folder.write("data/1.in", "RRUULR\n");
    assert_has(&folder.run(&call).failure(1), "the checker says:\n  not as long");
}

#[test]
fn files_are_found_and_read_as_people_save_them() {
    let folder = with_scenario("input { line n }\nprint n\nprint n");
    folder.write("t/1.IN", "1\n").write("t/1.ANS", "1\n1\n");
    folder.write("t/2.in", "\u{feff}2\n").write("t/2.ans", "2\r2\r");
    assert_has(&folder.run(&words("test s.gr --cases t")).failure(0), "2 of 2");
    assert_has(&folder.run(&words("test s.gr --cases t -- sed p")).failure(0), "2 of 2");
}

#[test]
fn links_are_followed_and_a_broken_one_is_an_error() {
    let folder = with_scenario("input { line n }\nprint n");
    folder.write("t/1.in", "1").write("t/1.ans", "1").write("u/2.in", "2").write("u/2.ans", "0");
    let link = |to: &str, name: &str| std::os::unix::fs::symlink(to, folder.path().join(name));
    link("../u", "t/more").unwrap();
    assert_has(&folder.run(&words("test s.gr --cases t")).failure(1), "1 of 2");
    link("nowhere", "t/3.in").unwrap();
    assert_has(&folder.run(&words("test s.gr --cases t")).failure(2), "t/3.in");
}
