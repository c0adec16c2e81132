//! Every command that runs rules takes `--timeout` and `--max-memory`.

use crate::common::Folder;
use crate::{ENDLESS, assert_has, confined};

const COMMANDS: [&str; 9] = [
    "run s.gr input",
    "test s.gr",
    "test s.gr --cases .",
    "trace s.gr input",
    "render s.gr input -o picture.svg",
    "validate s.gr input",
    "gen s.gr",
    "stress s.gr",
    "package s.gr --out package",
];

/// Even reading an input needs the run's value.
fn stopped(run: &str, command: &str, limit: &str) -> String {
    let folder = Folder::new();
    let format = "input { line k in 1..1; require forever(k) > 0 }\nprint k\nsample \"1\" => \"1\"";
    folder.write("s.gr", format!("{format}\n{run}"));
    folder.write("input", "1\n").write("1.in", "1\n").write("1.ans", "1\n");
    let solution = if command.starts_with("stress") { "-- cat" } else { "" };
    let ran = folder.shell(&format!("exec \"$0\" {command} {limit} {solution}"));
    assert_eq!((ran.code, ran.stdout.as_str()), (3, ""), "{command}: {}", ran.stderr);
    assert_eq!(folder.path().read_dir().unwrap().count(), 4, "{command} wrote a file");
    ran.stderr
}

#[test]
fn each_times_out() {
    let run = ENDLESS.replace("simulate", "simulate forever(k)");
    for command in COMMANDS {
        assert_has(&stopped(&run, command, "--timeout 0.3"), "the time limit was reached");
    }
}

#[test]
fn each_keeps_to_its_memory() {
    let run = "search forever(k) {
      var path = [1 << 62] * 20_000
      tick { choose x in 1..2; path += [x] }
      stop when k < 0 => time
    }";
    for command in COMMANDS {
        assert_has(&stopped(run, command, "--max-memory 80M"), "memory limit of 80 MiB");
    }
}

#[test]
fn a_simulation_that_never_ends_says_how_far_it_got() {
    let ran = confined(ENDLESS, "", "run s.gr --timeout 1");
    assert_eq!(ran.stdout, "");
    let message = ran.failure(3);
    assert_has(&message, "the time limit was reached");
    assert_has(&message, "ticks in all");
}

#[test]
fn a_search_that_is_stopped_does_not_claim_to_be_at_its_start() {
    let run =
        "search { var n = 0; tick { choose d in 0..1; n = 2 * n + d }; stop when n < 0 => time }";
    let message = confined(run, "", "run s.gr --timeout 1").failure(3);
    assert_has(&message, " the search");
    assert!(!message.contains("at tick 0 "), "{message}");
}

#[test]
fn a_reader_that_stalls_does_not_hold_up_the_limit() {
    let folder = Folder::new();
    let run = "simulate { var n = 0; tick { n += 1 }; stop when n == goal => \"x\" * 60_000 }";
    folder
        .write("s.gr", format!("input cases {{ line goal }}\n{run}"))
        .write("input", "1\n1\n-1\n");
    let ran =
        folder.shell("mkfifo pipe; exec 3<>pipe; exec \"$0\" run s.gr input --timeout 1 > pipe");
    assert_has(&ran.failure(3), "the time limit was reached");
}

#[test]
fn waiting_for_input_or_for_a_solution_times_out_too() {
    let folder = Folder::new();
    let script = "mkfifo pipe; exec 3<>pipe; printf '2\\n1 2 2\\nYG\\n' >&3; exec \"$0\" run maze pipe --timeout 2";
    let ran = folder.shell(script);
    assert_eq!(ran.stdout, "1\n");
    assert_has(&ran.failure(3), "the time limit was reached");

    let ran = folder.shell("exec \"$0\" stress maze --timeout 1 --time-limit 100 -- sleep 100");
    assert_has(&ran.failure(3), "the time limit was reached");
}
