//! Memory that runs out is a limit like any other, however it is asked for.

use crate::common::Folder;
use crate::{assert_has, confined};

#[test]
fn a_search_whose_state_grows_without_end_stops_short_of_ulimit() {
    let scenario = "search {
      var path = [1 << 62] * 20_000
      tick { choose x in 1..2; path += [x] }
      stop when count(path) < 0 => time
    }";
    let message = confined(scenario, "", "run s.gr").failure(3);
    assert_has(&message, "the memory limit of 488 MiB was reached");
    assert_has(&message, "its state is `path`");
}

#[test]
fn one_huge_value_ends_the_run_and_keeps_the_earlier_answers() {
    for (value, flags) in [
        ("count(sorted([n] * (n * n)))", ""),
        ("count(sorted([n] * (n * n)))", "--threads 2"),
        ("filled(n, n, 7).rows", ""),
        ("filled(n, n, '.').rows", "--max-memory 100M"),
        ("count(sorted([0] * (n * n / 4) + [i] for i in 1..9))", "--max-memory 100G"),
    ] {
        let scenario = format!("input cases {{ line n }}\nprint {value} > 0");
        let ran = confined(scenario, "2\n11000\n", &format!("run s.gr input {flags}"));
        assert!(ran.stdout == "true\n" || flags.contains("threads"), "{value}: {ran:?}");
        assert_has(&ran.failure(3), "memory limit");
    }
}

#[test]
fn a_tight_ulimit_is_enough_for_a_small_job_or_is_refused_by_name() {
    let run = |kilobytes: u32| {
        Folder::new().shell(&format!("ulimit -v {kilobytes}; exec \"$0\" run maze"))
    };
    assert_eq!(run(262_144).success(), "7\n");
    assert_has(&run(120_000).failure(3), "`ulimit` must allow at least 128 MiB");
}

#[test]
fn an_input_without_end_reaches_the_limit() {
    let folder = Folder::new();
    folder.write("s.gr", "input { lines words \"{word: word}\" }\nprint count(words)");
    let line = "w".repeat(10_000);
    let message =
        folder.shell(&format!("yes {line} | \"$0\" run s.gr --max-memory 60M")).failure(3);
    assert_has(&message, "the memory limit of 60 MiB was reached");
}

#[test]
fn cases_stream_through_less_memory_than_they_fill() {
    let folder = Folder::new();
    folder.write("s.gr", "input cases { line text: text }\nprint text");
    let line = "w".repeat(9_999);
    let script = format!("yes {line} | head -n 20000 | \"$0\" run s.gr --max-memory 60M | wc -c");
    assert_eq!(folder.shell(&script).success().trim(), "200000000");
}

#[test]
fn small_maps_that_are_kept_do_not_each_get_a_large_box() {
    let scenario = "
        fn scattered(k) = {(i * 3701 + k) % 10000: i for i in 1..70}
        var kept, total = [], 0
        for i in 1..3000 { kept.push(scattered(i)); total += count(scattered(i + 1)) }
        print total, count(kept)";
    let ran = Folder::new().write("s.gr", scenario).run(&["run", "s.gr", "--max-memory", "120M"]);
    assert_eq!(ran.success(), "210000 3000\n");
}

#[test]
fn a_loop_that_may_be_undone_does_not_keep_the_value_of_every_round() {
    let scenario = "
        var page = \".\" * 1_000_000
        { for i in 1..300 { page = \"{i % 10}{page}\" }; require page[0] == '1' } else {}
        print count(page)";
    let ran = Folder::new().write("s.gr", scenario).run(&["run", "s.gr", "--max-memory", "150M"]);
    assert_eq!(ran.success(), "1000000\n");
}
