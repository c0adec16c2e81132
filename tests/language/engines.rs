//! Runs a scenario on every engine.

use crate::common::{Folder, Ran};

const ENGINES: [&str; 3] = ["interpreter", "jit", "auto"];

fn run_on(engine: &str, scenario: &str, input: &str) -> Ran {
    let folder = Folder::new();
    folder.write("test.gr", scenario);
    folder.pipe(&["run", "test.gr", "--engine", engine], input)
}

#[track_caller]
pub fn assert_prints_on(engines: &[&str], scenario: &str, input: &str, expected: &str) {
    for engine in engines {
        let output = run_on(engine, scenario, input).success();
        for ((line, wanted), number) in output.lines().zip(expected.lines()).zip(1..) {
            assert_eq!(line, wanted, "line {number}, with --engine {engine}, of\n{scenario}");
        }
        assert_eq!(output.trim_end(), expected.trim_end(), "with --engine {engine}\n{scenario}");
    }
}

#[track_caller]
pub fn assert_prints(scenario: &str, input: &str, expected: &str) {
    assert_prints_on(&ENGINES, scenario, input, expected);
}

/// Every engine ends with exit code 2, and says all of this.
#[track_caller]
pub fn assert_refused(scenario: &str, input: &str, fragments: &[&str]) {
    for engine in ENGINES {
        let error = run_on(engine, scenario, input).failure(2);
        for fragment in fragments {
            assert!(error.contains(fragment), "--engine {engine} lacks {fragment:?}:\n{error}");
        }
    }
}
