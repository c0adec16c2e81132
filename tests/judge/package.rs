use std::fs::{self, File};

use crate::cases::CHECKER;
use crate::common::Folder;
use crate::{assert_has, with_scenario, words};

/// Runs a script of the package from another folder, as a judge does.
fn exit_code(folder: &Folder, script: &str, arguments: &[&str], input: &str) -> i32 {
    let mut command = folder.program(folder.path().join(script));
    command.args(arguments).stdin(File::open(folder.path().join(input)).unwrap());
    command.output().unwrap().status.code().unwrap()
}

#[test]
fn a_package_holds_valid_tests_and_a_working_validator() {
    let folder = Folder::new();
    folder.run(&words("package robot --out robot --count 4 --tolerance 1e-6")).success();
    let metadata = "name: \"Robot Motion\"\nlicense: unknown\nvalidator_flags: case_sensitive float_tolerance 0.000001\n";
    assert_eq!(folder.read("robot/problem.yaml"), metadata);
    assert_has(
        &folder.read("robot/problem_statement/problem.en.tex"),
        "\\problemname{Robot Motion}",
    );
    assert_has(
        &folder.read("robot/submissions/accepted/scenario.py"),
        r#""scenario \"Robot Motion\"\n""#,
    );
    assert_has(
        &folder.run(&words("test robot --cases robot/data -- SOLUTION robot")).failure(0),
        "5 of 5",
    );

    let script = |name: &str, input| {
        exit_code(&folder, &format!("robot/input_validators/gridrule/{name}"), &[], input)
    };
    assert_eq!(script("build", "robot/problem.yaml"), 0);
    assert_eq!(script("run", "robot/data/sample/1.in"), 42);
    assert_eq!(script("run", "robot/data/secret/04.in"), 42);
    assert_eq!(script("run", "robot/data/secret/04.ans"), 43);
}

#[test]
fn a_checker_goes_into_the_package() {
    let folder = Folder::new();
    folder.write("check.sh", CHECKER);
    folder
        .run(
            &[words("package robot --out robot --count 1 --checker"), vec!["sh check.sh"]].concat(),
        )
        .success();
    fs::remove_file(folder.path().join("check.sh")).unwrap();
    assert_has(&folder.read("robot/problem.yaml"), "validation: custom");
    let [input, answer] = ["robot/data/sample/1.in", "robot/data/sample/1.ans"];
    let verdict = |output| {
        exit_code(&folder, "robot/output_validators/checker/run", &[input, answer, "./"], output)
    };
    assert_eq!([verdict(answer), verdict(input)], [42, 43]);
}

#[test]
fn a_package_that_a_judge_would_reject_is_not_written() {
    let refusals = [
        ("sample \"1\" => \"1\"", "my-problem", 2, "small letters and digits"),
        ("", "problem", 2, "needs a `sample`"),
        ("sample \"10\" => \"10\"", "problem", 2, "outside the puzzle's limits"),
        ("sample \"1\" => \"2\"", "problem", 1, "differs from sample 1"),
    ];
    for (sample, name, code, message) in refusals {
        let folder = with_scenario(&format!("input {{ line n in 1..9 }}\nprint n\n{sample}"));
        assert_has(&folder.run(&["package", "s.gr", "--out", name]).failure(code), message);
        assert!(!folder.path().join(name).exists());
    }
}

#[test]
fn a_statement_is_not_lost_without_force() {
    let folder = Folder::new();
    folder.write("robot/problem_statement/problem.en.tex", "mine");
    assert_has(&folder.run(&words("package robot --out robot")).failure(2), "--force");
    assert_eq!(folder.read("robot/problem_statement/problem.en.tex"), "mine");
    assert!(!folder.path().join("robot/problem.yaml").exists());
}
