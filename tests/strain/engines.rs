//! `--timeout` and `--max-memory` stop every engine, and keep the earlier cases' answers.

use crate::common::Folder;

const ENGINES: [&str; 3] = ["interpreter", "jit", "auto"];

/// The first case ends at once, and the second never does.
fn stopped(run: &str, engine: &str, limit: [&str; 2]) -> String {
    let folder = Folder::new();
    folder.write("s.gr", format!("input cases {{ line goal }}\n{run}"));
    let ran = folder.pipe(&["run", "s.gr", "--engine", engine, limit[0], limit[1]], "0\n-1\n");
    assert_eq!((ran.code, ran.stdout.as_str()), (3, "0\n"), "{engine}: {}", ran.stderr);
    ran.stderr
}

#[test]
fn a_simulation_that_never_ends_times_out() {
    let run = "simulate { var n = 0; tick { n += 1 }; stop when n == goal => time }";
    for engine in ENGINES {
        let message = stopped(run, engine, ["--timeout", "2"]);
        assert!(message.contains("case 2: the time limit was reached"), "{message}");
        assert!(message.contains("its state is `n`"), "{message}");
    }
}

#[test]
fn a_loop_around_a_short_loop_times_out_at_its_place() {
    let run = "var xs, t = [i % 7 for i in 0..300_000], 0
      for a in 1..-goal * 300_000 { for b in 1..a - 1 { t += xs[b] + xs[b - 1] } }
      print t";
    for engine in ENGINES {
        let message = stopped(run, engine, ["--timeout", "2"]);
        assert!(message.contains("case 2: the time limit was reached"), "{message}");
    }
}

#[test]
fn a_search_that_grows_without_end_reaches_the_memory_limit() {
    let run = "search {
      var path = [0] * 2000
      tick { choose x in 1..2; path += [x] }
      stop when goal == 0 => time
    }";
    for engine in ENGINES {
        let message = stopped(run, engine, ["--max-memory", "150M"]);
        assert!(message.contains("the memory limit of 150 MiB was reached"), "{message}");
        assert!(message.contains("its state is `path`"), "{message}");
    }
}

#[test]
fn a_limit_must_be_a_size_or_a_time() {
    for limit in [["--max-memory", "lots"], ["--max-memory", "200"], ["--timeout", "0"]] {
        let ran = Folder::new().run(&["run", "robot", limit[0], limit[1]]);
        assert_eq!(ran.code, 2, "{limit:?}");
    }
}
