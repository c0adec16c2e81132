use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Host, reply};

struct Fixed {
    is_late: bool,
    memory: u64,
}

impl Host for Fixed {
    fn is_late(&self) -> bool {
        self.is_late
    }

    fn memory(&self) -> u64 {
        self.memory
    }
}

fn ask_on(host: Fixed, request: Json) -> Json {
    serde_json::from_str(&reply(&request.to_string(), Arc::new(host))).unwrap()
}

fn ask(request: Json) -> Json {
    ask_on(Fixed { is_late: false, memory: 0 }, request)
}

fn job(source: &str, input: &str) -> Json {
    json!({ "source": source, "input": input, "params": "" })
}

fn painted(format: &str, input: &str, case: usize, (row, col): (usize, usize), cell: &str) -> Json {
    let job = job(&format!("{format}\nprint 1"), input);
    let stroke = json!({ "row": row, "col": col, "cell": cell });
    ask(json!({ "op": "paint", "job": job, "case": case, "stroke": stroke }))["ok"].take()
}

#[test]
fn a_stroke_changes_one_cell_however_the_grid_is_spelt() {
    let plain = r#"input { grid of ".x" }"#;
    assert_eq!(painted(plain, "..\n..\n", 1, (1, 0), "x"), "..\nx.\n");
    assert_eq!(painted(plain, "..\r\n..", 1, (1, 1), "x"), "..\r\n.x");
    let json = r#"[[".","."],[".","."]]"#;
    assert_eq!(painted(plain, json, 1, (1, 0), "x"), r#"[[".","."],["x","."]]"#);
    let numbers = "input cases { line r, c; grid r by c spaced of 0..99 }";
    assert_eq!(painted(numbers, "1 2\n1 2\n1 2\n1 2\n", 2, (0, 1), "42"), "1 2\n1 2\n1 2\n1 42\n");
    let padded = r#"input { grid padded of " x" }"#;
    assert_eq!(painted(padded, "xxxx\nx\n", 1, (1, 3), "x"), "xxxx\nx  x\n");
    assert_eq!(painted(plain, "..\n", 1, (3, 3), "x"), Json::Null);
}

#[test]
fn a_single_mark_moves_and_can_be_painted_over() {
    let marked = r#"input { grid of "x." with one 'S' }"#;
    assert_eq!(painted(marked, "S.\n.x\n", 1, (1, 1), "S"), "..\n.S\n");
    assert_eq!(painted(marked, "S.\n", 1, (0, 0), "x"), "x.\n");
    assert_eq!(painted(marked, "x.\n", 1, (0, 1), "S"), "xS\n");
}

#[test]
fn offsets_count_as_javascript_does() {
    let source = "# 🐭\nprint \"a{1}\", szie";
    let marks = &ask(json!({ "op": "check", "source": source }))["ok"]["marks"];
    assert_eq!(marks[0]["span"], json!([19, 23]));
    let classes = json!([
        [[0, 5], "comment"],
        [[5, 10], "keyword"],
        [[11, 14], "text"],
        [[14, 15], "number"],
        [[15, 17], "text"]
    ]);
    assert_eq!(ask(json!({ "op": "highlight", "source": source }))["ok"], classes);
}

#[test]
fn the_host_ends_a_run_without_a_thread() {
    let request = json!({ "op": "run", "job": job("print 1", "") });
    for (host, words) in [
        (Fixed { is_late: true, memory: 0 }, "the time limit"),
        (Fixed { is_late: false, memory: u64::MAX }, "the memory limit"),
    ] {
        let problem = &ask_on(host, request.clone())["ok"]["problems"][0];
        let text = problem["text"].as_str().unwrap();
        assert!(
            problem["kind"] == "limit" && text.contains(words) && !text.contains("--"),
            "{text}"
        );
    }
}

#[test]
fn a_semicolon_in_quotes_does_not_end_a_param() {
    let mut job = job("param s = \"\"; param c = 'a'; param n = 0\nprint s, c, n", "");
    job["params"] = json!("s = \"x;y\"; c = ';';; n = 2");
    assert_eq!(ask(json!({ "op": "run", "job": job }))["ok"]["output"], "x;y ; 2\n");
}

#[test]
fn an_error_shows_what_its_case_had_printed() {
    let reply =
        ask(json!({ "op": "run", "job": job("input { line n }\nprint 7\nprint 1 / n", "0") }));
    let text = reply["ok"]["problems"][0]["text"].as_str().unwrap();
    assert!(text.ends_with("had printed:\n7\n"), "{text}");
}
