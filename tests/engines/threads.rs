//! The output is the same for every number of threads, errors included.

use crate::common::Folder;

const SCENARIO: &str = "
    simulate count_to(n) { var i = 0; tick { i += 1 }; stop when i == n => 100 / (n - 7) }";

fn outputs(scenario: &str, input: &str) -> (i32, String, String) {
    let folder = Folder::new();
    folder.write("s.gr", format!("{SCENARIO}\n{scenario}"));
    let [one, others @ ..] = ["1", "2", "5"].map(|threads| {
        let ran = folder.pipe(&["run", "s.gr", "--threads", threads], input);
        (ran.code, ran.stdout, ran.stderr)
    });
    others.iter().for_each(|other| assert_eq!(*other, one));
    one
}

#[test]
fn cases_are_printed_in_order() {
    let scenario = "input cases { line n }\nprint count_to(n)";
    assert_eq!(outputs(scenario, "900000\n8\n9\n2\n").1, "0\n100\n50\n-20\n");
}

#[test]
fn an_error_ends_the_run_although_a_later_case_never_would() {
    let (code, answers, message) =
        outputs("input cases { line n }\nprint count_to(n)", "8\n7\n-1\n");
    assert_eq!((code, answers.as_str()), (2, "100\n"));
    assert!(message.contains("case 2: division by zero"), "{message}");
}

#[test]
fn the_runs_of_a_comprehension_are_gathered_in_order() {
    let scenario = "input { line n }\nprint [count_to(i) for i in 8..n if i != 10]";
    assert_eq!(outputs(scenario, "12\n").1, "[100, 50, 25, 20]\n");
}
