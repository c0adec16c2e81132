//! Packages with real solutions, verified by the judges' own tools. `.ci/judges` installs those.

use crate::common::{Folder, project_path};
use crate::{assert_has, with_problem, words};

/// Runs a script that must succeed.
#[track_caller]
fn verified(folder: &Folder, script: &str) -> String {
    folder.shell(&format!("exec 2>&1; {script}")).success()
}

/// Packages a problem of `problems/` in both formats, and gives the legacy one's table.
fn assert_both_tools_accept(folder: &Folder, problem: &str) -> String {
    let solutions = project_path(&format!("tests/judge/problems/{problem}/solutions"));
    let package = |flags: &str| {
        let line =
            format!("package s.gr --count 5 --time-limit 1 --budget 200 {flags} --solutions");
        folder.run(&[words(&line), vec![solutions.to_str().unwrap()]].concat()).success()
    };
    let table = package("--out old");
    assert_has(&verified(folder, "verifyproblem old"), "old tested: 0 errors");
    package("--out new --format 2025-09");
    verified(folder, "cd new && bt validate --no-bar && bt run --no-bar && bt pdf --no-bar");
    assert!(folder.path().join("new/statement/sample-1.png").exists());
    table
}

#[test]
#[ignore = "needs problemtools and BAPCtools"]
fn a_package_with_subtasks() {
    let folder = with_problem("rope");
    let subtasks =
        "subtask small worth 40 { require rows <= 9 and cols <= 9 }\nsubtask all worth 60";
    folder.write("s.gr", folder.read("s.gr").replace("Ariadne's", "R_1 &") + subtasks);
    let table = assert_both_tools_accept(&folder, "rope");
    assert_has(&table, "TLE");
    assert!(folder.path().join("old/submissions/partially_accepted/from_every_cell.cpp").exists());
}

#[test]
#[ignore = "needs problemtools and BAPCtools"]
fn a_package_with_the_route_checker() {
    let folder = with_problem("hedge");
    assert_has(&assert_both_tools_accept(&folder, "hedge"), "WA");
    assert_has(&folder.read("old/output_validators/checker/run"), "gridrule judge");
}

#[test]
#[ignore = "needs problemtools"]
fn a_package_with_a_generator_and_no_solution_but_the_scenario() {
    let folder = with_problem("pipes");
    folder.run(&words("package s.gr --out p --count 4")).success();
    assert_has(&verified(&folder, "verifyproblem p"), "p tested: 0 errors");
}

#[test]
#[ignore = "needs Python and problemtools"]
fn solutions_and_a_checker_in_python() {
    let folder = Folder::new();
    let check = "import sys\nfrom rules import same\nsys.exit(42 if same(sys.argv[2]) else 43)\n";
    let rules = "import sys\ndef same(path: str) -> bool:\n    \
                 return sys.stdin.buffer.read().split() == open(path, 'rb').read().split()\n";
    folder
        .write("s.gr", "input { line n in 1..30 }\nprint n\nsample \"1\" => \"1\"")
        .write("jury/accepted/echo.py", "print(input())\n")
        .write("jury/wrong_answer/no_13.py", "print(input().replace('13', '14'))\n")
        .write("check.py", check)
        .write("rules.py", rules);
    let call = "package s.gr --out p --count 2 --solutions jury --time-limit 5 --budget 600 --checker check.py";
    assert_has(&folder.run(&words(call)).success(), "no_13.py fails 1 of");
    assert_has(&verified(&folder, "rm rules.py; verifyproblem p"), "p tested: 0 errors");
}
