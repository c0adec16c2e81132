//! The checker that replays a route through the rules.

use crate::common::Folder;
use crate::{assert_has, with_problem, with_scenario, words};

/// The exit code and the message of `gridrule judge`.
fn judged(folder: &Folder, input: &str, output: impl AsRef<[u8]>) -> (i32, String) {
    let answer = folder.pipe(&["run", "s.gr"], input).success();
    folder.write("1.in", input).write("1.ans", answer);
    let ran = folder.pipe(&words("judge s.gr 1.in 1.ans"), output);
    (ran.code, ran.stderr)
}

#[test]
fn any_cheapest_route_is_right_and_a_wrong_step_is_named() {
    let folder = with_problem("hedge");
    let verdicts = [
        ("4\nRRDD", 42, "accepted"),
        ("4 DDRR\n\n", 42, "accepted"),
        ("4\nDRRD", 43, "step 2, `R`, breaks the rules"),
        ("4\nURDD", 43, "step 1, `U`, breaks the rules"),
        ("4\nRRXD", 43, "step 3 is `X`"),
        ("4\nRRD", 43, "not at the goal after its 3 steps"),
        ("6\nRLRRDD", 43, "costs 6, and the cheapest costs 4"),
        ("5\nDDRR", 43, "`5`, and should be `4`"),
        ("4\nDDRR 0", 43, "goes on with `0`"),
        ("-1", 43, "`-1`"),
        ("", 43, "ends before"),
    ];
    for (output, code, message) in verdicts {
        let verdict = judged(&folder, "3 3 0\nS..\n.#.\n..G\n", output);
        assert_eq!(verdict.0, code, "{output}: {}", verdict.1);
        assert_has(&verdict.1, message);
    }
    assert_eq!(judged(&folder, "3 3 1\nS..\n.#.\n..G\n", "4\nDRRD").0, 42);
    assert_eq!(judged(&folder, "1 3 0\nS#G\n", "2\nRR").0, 43);
}

#[test]
fn any_output_gets_a_verdict() {
    let folder = with_problem("hedge");
    let long = |piece: &str, count| format!("2\n{}", piece.repeat(count)).into_bytes();
    let outputs = [
        b"2\n\xff\xfe\0".to_vec(),
        b"2 \x01R\x02R\x03".to_vec(),
        long("RL", 20_000),
        long("RL", 1_000_000),
        long("R", 40 << 20),
        long("é ", 100_000),
    ];
    for output in outputs {
        assert_eq!(judged(&folder, "2 2 0\nS.\n.G\n", output).0, 43);
    }
}

#[test]
fn costs_count_in_every_case() {
    let folder = with_scenario(
        r#"input cases counted { grid 2 by 2 of '1'..'9' }
           search {
             agent you at (0, 0) { move any orthogonal; cost digit(cell) }
             stop when you.pos == (1, 1) => "Case {case}: {cost} ({spell(route(you), "NESW")})"
           }"#,
    );
    let input = "2\n11\n11\n19\n11\n";
    assert_eq!(judged(&folder, input, "Case 1: 2 (SE)\nCase 2: 2 (SE)").0, 42);
    let (_, message) = judged(&folder, input, "Case 1: 2 (SE)\nCase 2: 2 (ES)");
    assert_has(&message, "case 2");
    assert_has(&message, "costs 10");
}

#[test]
fn stress_and_test_and_package_use_it() {
    let folder = with_problem("hedge");
    folder.write(
        "other.gr",
        folder.read("s.gr").replace("any orthogonal", "any reversed(orthogonal)"),
    );
    let call = |line: &str| folder.shell(&format!("$0 {line} -- $0 run other.gr"));
    folder.write("t/1.in", "2 2 0\nS.\n.G\n").write("t/1.ans", "2\nRD\n");
    assert_has(&call("test s.gr --cases t").failure(1), "`--any-route` accepts");
    call("test s.gr --cases t --any-route").success();
    call("stress s.gr --set side=6 --budget 1 --any-route").success();
    folder.run(&words("package s.gr --out p --size small --count 6 --any-route")).success();
    assert_has(&folder.read("p/problem.yaml"), "validation: custom");
    call("test s.gr --cases p/data").success();
}

#[test]
fn a_flag_is_not_taken_for_the_feedback_folder() {
    let errors = Folder::new().run(&words("judge labyrinth 1.in 1.ans case_sensitive")).failure(2);
    assert_has(&errors, "needs the feedback folder before it");
}
