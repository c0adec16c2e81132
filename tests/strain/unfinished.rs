//! What a case has printed is shown on standard error when it cannot be finished.

use crate::assert_has;
use crate::common::{Folder, Ran};
use crate::terminal::Terminal;

const NOTE: &str = "note: the unfinished case had printed:\n";
const ENDLESS_LOOP: &str =
    "print \"before\"\nvar n = 0\nrepeat { n += 1; if n == 3 { print \"inside\" } }\n";

fn on_every_engine(scenario: &str, input: &str, options: &[&str]) -> [Ran; 3] {
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    ["interpreter", "jit", "auto"]
        .map(|engine| folder.pipe(&[&["run", "s.gr", "--engine", engine], options].concat(), input))
}

#[test]
fn after_an_error() {
    let scenario = "input cases { line n }\nfor i in 0..2 { print 6 / (n - i) }";
    for threads in ["1", "2"] {
        for ran in on_every_engine(scenario, "3\n2\n", &["--threads", threads]) {
            assert_eq!(ran.stdout, "2\n3\n6\n");
            assert_has(&ran.failure(2), &format!("{NOTE}3\n6\nerror: case 2: division by zero"));
        }
    }
}

#[test]
fn after_a_timeout_which_names_the_loop() {
    for ran in on_every_engine(ENDLESS_LOOP, "", &["--timeout", "2"]) {
        assert_eq!(ran.stdout, "");
        let errors = ran.failure(3);
        assert_has(&errors, &format!("{NOTE}before\ninside\nerror: the time limit was reached"));
        assert_has(&errors, "s.gr:3:");
    }
}

#[test]
fn after_ctrl_c() {
    let folder = Folder::new();
    folder.write("s.gr", ENDLESS_LOOP);
    let mut terminal = Terminal::open(&folder, "exec \"$0\" run s.gr > answers");
    assert_eq!(terminal.see_line(" ticks").press("\x03").finish().exit_code(), 3);
    assert_has(&terminal.screen(), "before\ninside\nerror: interrupted");
    assert_eq!(folder.read("answers"), "");
}

#[test]
fn when_the_process_is_ended_inside_one_operation() {
    let scenario = "input { line n }\nprint \"before\"\nprint count(sorted([0] * n))";
    for ran in on_every_engine(scenario, "100000000\n", &["--max-memory", "100M"]) {
        assert_has(&ran.failure(3), &format!("{NOTE}before\nerror: the memory limit"));
    }
}

#[test]
fn a_long_output_is_shown_by_its_ends() {
    for ran in on_every_engine("for i in 1..1201 { print i + 0 / (1201 - i) }", "", &[]) {
        let errors = ran.failure(2);
        assert_has(&errors, "\n500\n[200 more]\n701\n");
        assert_has(&errors, "\n1200\nerror:");
    }
}
