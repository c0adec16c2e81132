//! `run --profile` counts what was done.

use serde_json::{Value, json};

use crate::common::Folder;

const SCENARIO: &str = "search walk(n) on blank(1, n) {
  agent a at (0, 0) {
    var seen = {0}
    move east
    seen += {pos.col}
  }
  stop when a.pos == grid.last => time
}
var total = 0
for n in [i + 2 for i in 1..30] {
  if n > 30 {
    total += walk(n)
  }
}
print total";

#[test]
fn each_line_has_its_executions_and_each_run_its_states() {
    let folder = Folder::new();
    let ran = folder.write("s.gr", SCENARIO).run(&["run", "s.gr", "--profile", "--json"]);
    let report = &serde_json::from_str::<Value>(&ran.stderr).unwrap()["profile"];
    let lines = report["lines"].as_array().unwrap();
    let executions =
        |number: u64| &lines.iter().find(|line| line["line"] == number).unwrap()["executions"];
    assert_eq!([11, 12, 15].map(executions), [30, 2, 1]);
    let shares = lines.iter().map(|line| &line["share"]).chain([&report["outside"]]);
    assert!((shares.map(|share| share.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-9);
    let run = &report["runs"][0];
    assert_eq!(run["calls"], 2);
    // The state whose tick stops a call need not count.
    assert!((59..=61).contains(&run["states"].as_u64().unwrap()));
    let seen = run["state"].as_array().unwrap().iter().find(|part| part["name"] == "a.seen");
    assert_eq!(seen.unwrap()["values"], json!(32));

    let ran = folder.run(&["run", "s.gr", "--profile"]);
    assert_eq!(ran.stdout, "61\n");
    assert!(ran.stderr.contains(" 61     5  seen += {pos.col}"), "{}", ran.stderr);
    assert!(ran.stderr.contains("`a.seen` is a collection: 32 different values"), "{}", ran.stderr);
}
