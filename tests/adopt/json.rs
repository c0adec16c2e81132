//! `run --json` and `check --json`.

use serde_json::{Value, json};

use crate::common::{Folder, project_files};

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn cases(scenario: &str, input: &str) -> Vec<Value> {
    let folder = Folder::new();
    objects(&folder.write("a.gr", scenario).pipe(&["run", "a.gr", "--json"], input).success())
}

#[test]
fn each_case_has_its_own_ending_on_any_number_of_threads() {
    let input = "1 2 1\nEE\n1 3 1\nEEW\n".repeat(20) + "0 0 0\n";
    let args = ["run", "robot", "--json", "--threads", "4"];
    let exit = json!({
        "case": 39, "output": "2 step(s) to exit\n", "ending": "when", "stop": 1, "time": 2,
    });
    let cycle = json!({
        "case": 40, "output": "1 step(s) before a loop of 2 step(s)\n", "ending": "cycle",
        "stop": 2, "time": 3, "cycle": { "start": 1, "length": 2 },
    });
    assert_eq!(objects(&Folder::new().pipe(&args, input).success())[38..], [exit, cycle]);
}

#[test]
fn the_time_and_the_cycle_are_exact_though_no_result_reads_them() {
    let counter = |step: &str, stop: &str| {
        let text = format!("simulate {{ var n = 0; tick {{ {step} }}; stop {stop} => 0 }}");
        let case = cases(&text, "").remove(0);
        json!([case["ending"], case["time"], case["cycle"]])
    };
    assert_eq!(
        counter("n = if n == 104 then 100 else n + 1", "on cycle"),
        json!(["cycle", 105, { "start": 100, "length": 5 }])
    );
    assert_eq!(counter("n = 1 - n", "at 1_000_000_001"), json!(["at", 1_000_000_001, null]));
    assert_eq!(counter("n = min(n + 1, 3)", "on stable"), json!(["stable", 4, null]));
    assert_eq!(counter("require n < 2; n += 1", "on stuck"), json!(["stuck", 3, null]));
}

const DETOUR: &str = "
input { grid of \"19\" }
search trip(goal) {
  agent you at (0, 0) { move any orthogonal; cost digit(cell) }
  stop when you.pos == goal => cost
  stop on exhausted => -1
}
print trip((5, 5)), sum(trip(p) for p in grid.positions), trip((0, 2))
";

#[test]
fn a_search_gives_its_cheapest_route_and_a_comprehension_gives_none() {
    let wanted = json!({
        "case": 1, "output": "-1 19 4\n", "run": "trip((0, 2))", "ending": "when", "stop": 1,
        "time": 4, "cost": 4, "route": [[1, 0], [0, 1], [0, 1], [-1, 0]],
        "earlier": [{ "run": "trip((5, 5))", "ending": "exhausted", "stop": 2 }],
    });
    assert_eq!(cases(DETOUR, "191\n111\n"), [wanted]);
    assert_eq!(cases("print 1", ""), [json!({ "case": 1, "output": "1\n" })]);
}

#[test]
fn every_built_in_prints_the_same_with_json_and_reports_the_same_on_every_engine() {
    let folder = Folder::new();
    for path in project_files("scenarios", "gr") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let json = folder.run(&["run", name, "--json"]).success();
        let output = |case: &Value| case["output"].as_str().unwrap().to_owned();
        let printed: String = objects(&json).iter().map(output).collect();
        assert_eq!(printed, folder.run(&["run", name]).success(), "{name}");
        assert_eq!(json, folder.run(&["run", name, "--json", "--engine=interpreter"]).success());
    }
}

#[test]
fn the_cases_before_a_bad_one_are_printed() {
    let ran = Folder::new().pipe(&["run", "robot", "--json"], "1 1 1\nE\n1 1 1\n?\n0 0 0\n");
    assert_eq!(objects(&ran.stdout).len(), 1);
    assert!(ran.failure(2).contains("case 2"));
}

#[test]
fn check_gives_spans_in_bytes_lines_and_characters() {
    let folder = Folder::new();
    folder.write("a.gr", "const size = 1\nprint \"é\", szie\n");
    folder.write("b.gr", "fn idle() = 1\nprint 1");
    let ran = folder.run(&["check", "--json", "a.gr", "robot"]);
    let span = json!({
        "start": { "offset": 27, "line": 2, "column": 12 },
        "end": { "offset": 31, "line": 2, "column": 16 },
    });
    let wanted = json!({
        "file": "a.gr", "severity": "error", "message": "unknown name `szie`",
        "help": "did you mean `size`?", "spans": [span],
    });
    assert_eq!(objects(&ran.stdout), [wanted]);
    assert_eq!(ran.failure(2), "");
    let warnings = objects(&folder.run(&["check", "--json", "b.gr"]).success());
    assert_eq!(warnings[0]["severity"], "warning");
}
