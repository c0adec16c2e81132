use crate::common::{Folder, Ran};
use crate::{assert_has, with_scenario, words};

const ECHO: &str = "input { line n in 1..1000 }\nprint n";

/// What `stress` prints about the failure, and the input that it writes.
fn caught(scenario: &str, solution: &str) -> (String, String) {
    let folder = Folder::new();
    let ran = folder.run(&words(&format!(
        "stress {scenario} --budget 200 --out bad.in -- SOLUTION {solution}"
    )));
    assert_eq!(ran.code, 1, "{}", ran.stderr);
    folder.run(&["validate", scenario, "bad.in"]).success();
    (ran.stdout, folder.read("bad.in"))
}

fn stress_script(folder: &Folder, flags: &str, script: &str) -> Ran {
    folder.run(&[words(&format!("stress s.gr {flags} -- sh -c")), vec![script]].concat())
}

/// A process that nobody has reaped yet has ended too.
#[cfg(target_os = "linux")]
fn has_ended(pid: &str) -> bool {
    (0..500).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        let status = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        status.ok().is_none_or(|status| status.contains(") Z "))
    })
}

#[test]
fn a_visited_set_without_the_phase_fails_on_a_few_cells() {
    let (report, input) = caught("maze", "maze faulty");
    assert!(report.starts_with("wrong answer\ninput:\n  1\n"), "{report}");
    assert!(input.lines().skip(2).map(str::len).sum::<usize>() <= 8, "{input}");
}

#[test]
fn a_start_on_the_loop_fails_on_two_cells() {
    let (report, input) = caught("robot", "robot faulty");
    assert!(["1 2 1\nEW\n0 0 0\n", "2 1 1\nS\nN\n0 0 0\n"].contains(&input.as_str()), "{input}");
    assert_has(&report, "expected:\n  0 step(s) before a loop of 2 step(s)\ngot:\n  1 step(s)");
}

/// A debug build tries too few maps for a limit of 1,000 minutes.
#[test]
fn a_solution_that_gives_up_early_meets_a_long_run() {
    let (_, input) = caught("chase", "chase 40");
    let minutes = Folder::new().pipe(&["run", "chase"], input).success();
    assert!(minutes.trim().parse::<u32>().unwrap() > 40);
}

/// Only one list in ten million, drawn at random, runs this long.
#[test]
fn the_search_steers_toward_long_runs() {
    let folder = with_scenario(
        "input { line xs[8] in 0..9 }
         simulate {
           var at = 0
           tick { at += 1 }
           stop when at == 7 or xs[at] != 3 * at % 10 => at
         }",
    );
    let script = "read xs; n=0; for x in $xs; do [ $n -lt 6 -a $x = $((3 * n % 10)) ] || break; n=$((n + 1)); done; echo $n";
    let ran = stress_script(&folder, "--budget 200", script);
    assert_has(&ran.stdout, "input:\n  0 3 6 9 2 5 8 0\nexpected:\n  7\ngot:\n  6\n");
}

#[test]
fn nothing_is_found_against_right_solutions() {
    for puzzle in ["chase", "maze", "robot"] {
        let folder = Folder::new();
        let ran = folder.run(&words(&format!(
            "stress {puzzle} --budget 1.5 --out bad.in -- SOLUTION {puzzle}"
        )));
        assert_has(&ran.failure(0), "no failure in");
        assert!(!folder.path().join("bad.in").exists());
    }
}

#[test]
fn a_crash_is_shrunk_to_the_least_number() {
    let ran = stress_script(
        &with_scenario(ECHO),
        "--budget 200",
        "read n; [ $n -lt 137 ] || { echo oops >&2; exit 7; }; echo $n",
    );
    let report = "crash (exit status: 7)\ninput:\n  137\nexpected:\n  137\ngot: nothing\nstandard error:\n  oops\n";
    assert_eq!((ran.code, ran.stdout.as_str()), (1, report));
}

#[test]
fn a_fault_between_cases_keeps_two_of_them() {
    let folder = with_scenario("input cases { line n in 1..9 }\nprint n");
    let ran =
        stress_script(&folder, "--budget 200", "while read n; do s=$((s + n)); echo $s; done");
    assert_has(&ran.stdout, "input:\n  1\n  1\nexpected:");
}

#[test]
fn invisible_characters_are_shown() {
    let ran = stress_script(
        &with_scenario(ECHO),
        "--seed 1",
        r"read n; printf '\357\273\277%s\0\t \n' $n",
    );
    assert_has(&ran.stdout, "got:\n  \\u{feff}1\\0\\t·\n");
}

#[test]
fn endless_output_is_cut_off() {
    let ran = with_scenario("input { line n in 1..1 }\nprint n")
        .run(&words("stress s.gr --time-limit 100 -- yes"));
    assert_eq!((ran.code, ran.stdout.lines().next()), (1, Some("too much output")));
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_a_time_out_or_its_parent() {
    let folder = with_scenario("input { line n in 1..1 }\nprint n");
    let ran = stress_script(&folder, "--time-limit 1", "sleep 100 & echo $! > pid; wait");
    assert!(ran.stdout.starts_with("time-out after 1 s\n"), "{}", ran.stdout);
    assert!(has_ended(&folder.read("pid")));
    assert_eq!(stress_script(&folder, "--seed 1", "sleep 100 & echo $! > pid").code, 1);
    assert!(has_ended(&folder.read("pid")));
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_an_interruption() {
    let folder = with_scenario(ECHO);
    let ran = stress_script(
        &folder,
        "--time-limit 100",
        "sleep 100 & echo $! > pid; kill -INT $PPID; wait",
    );
    assert_has(&ran.failure(3), "interrupted");
    assert!(has_ended(&folder.read("pid")));
}

#[test]
fn a_bad_call_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("bad.in", "mine");
    assert_has(&folder.run(&words("stress maze --out bad.in -- false")).failure(2), "--force");
    assert_eq!(folder.read("bad.in"), "mine");
    assert_has(
        &folder.run(&words("stress maze -- ./missing")).failure(2),
        "cannot run `./missing`",
    );
    folder.write("s.gr", "input { line n; assume \"n is prime\" }\nprint n");
    assert_has(&folder.run(&words("stress s.gr -- false")).failure(2), "n is prime");
}

#[test]
fn a_tolerance_forgives_rounding() {
    let folder = with_scenario(ECHO);
    let script = "read n; echo $n.0001";
    stress_script(&folder, "--budget 0.5 --tolerance 1e-3", script).success();
    assert_eq!(stress_script(&folder, "--tolerance 1e-5", script).code, 1);
}
