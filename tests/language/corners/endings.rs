//! How runs end, and skipping ahead.

use crate::engines::{assert_prints, assert_prints_on, assert_refused};

/// Counts 0, 1, 2, 3, 4 and then goes to `back`.
fn counter(back: u8, stops: &str) -> String {
    format!(
        "simulate {{
           var n = 0
           tally total = 0
           tally seen = set()
           tally log = []
           tick {{ n = if n == 4 then {back} else n + 1; total += n; seen += {{n}}; LOG }}
           {stops}
         }}"
    )
    .replace("tally log = []", if stops.contains("log") { "tally log = []" } else { "" })
    .replace("LOG", if stops.contains("log") { "log += [n]" } else { "" })
}

#[test]
fn a_cycle_ends_at_its_start_plus_its_length() {
    let stop = "stop on cycle => (cycle.start, cycle.length, time, n, total)";
    assert_prints(&counter(2, stop), "", "(2, 3, 5, 2, 12)");
    assert_prints(&counter(4, stop), "", "(4, 1, 5, 4, 14)");
}

#[test]
fn stable_ends_at_the_tick_that_changed_nothing() {
    assert_prints(&counter(4, "stop on cycle => -1; stop on stable => time"), "", "5");
}

#[test]
fn stuck_ends_at_the_failed_tick_with_the_state_before_it() {
    let scenario = "
        simulate {
          var n = 0
          tally ticks = 0
          tick { n += 2; ticks += 1; require n < 5 }
          stop on stuck => (time, n, ticks)
        }";
    assert_prints(scenario, "", "(3, 4, 2)");
}

#[test]
fn stops_are_tested_at_time_zero_and_in_written_order() {
    assert_prints(&counter(0, "stop when n == 0 => time"), "", "0");
    assert_prints(&counter(0, "stop at 3 => 'a'; stop when n == 3 => 'b'"), "", "a");
    assert_prints(&counter(0, "stop when n == 3 => 'b'; stop at 3 => 'a'"), "", "b");
}

#[test]
fn a_stop_is_tested_before_states_are_merged() {
    let scenario = "
        search on blank(1, 2) {
          agent a at (0, 0) { move any orthogonal }
          stop when a.pos == (0, 0) and a.was == (0, 1) => time
          stop on exhausted                             => -1
        }";
    assert_prints(scenario, "", "2");
}

#[test]
fn skipping_ahead_keeps_the_tallies() {
    // Tick 1 adds 1. The other 999_999_999_999 are laps of 2, 3, 4, which add 3 a tick.
    let stop = "stop at 1_000_000_000_000 => (time, n, total, seen)";
    assert_prints(&counter(2, stop), "", "(1000000000000, 4, 2999999999998, {1, 2, 3, 4})");
    assert_prints(&counter(2, "stop at 1000 => (count(log), last(log))"), "", "(1000, 4)");
}

#[test]
fn a_skipped_tally_that_overflows_is_an_error() {
    let stop = "stop at 9_000_000_000_000_000_000 => total";
    assert_refused(&counter(2, stop), "", &["64-bit", "note: in the simulation"]);
}

#[test]
fn a_skipped_tally_that_overflows_and_comes_back_within_a_lap_is_an_error() {
    let scenario = |ticks: i64| {
        format!(
            "const swing = 9_223_372_036_854_000_000
             simulate {{
               var n = 0
               tally total = 0
               tick {{
                 total += [swing, -swing, 1][n]
                 n = (n + 1) % 3
               }}
               stop at {ticks} => total
             }}"
        )
    };
    assert_prints(&scenario(2_100_000), "", "700000");
    for ticks in 3_000_000_000..3_000_000_003 {
        assert_refused(&scenario(ticks), "", &["64-bit"]);
    }
}

#[test]
fn an_ending_with_no_stop_is_named() {
    let cycle = counter(2, "stop when n == 7 => 0");
    assert_refused(&cycle, "", &["a cycle of 3 ticks at tick 2", "stop on cycle"]);
    let walker =
        "on blank(1, 2) { agent a at (0, 0) { move east }; stop when a.pos.col == 5 => 0 }";
    assert_refused(&format!("simulate {walker}"), "", &["stop on stuck"]);
    assert_refused(&format!("search {walker}"), "", &["stop on exhausted"]);
}

#[test]
fn a_cycle_that_starts_late_has_its_exact_start_and_tally() {
    let scenario = "
        input { line start, length }
        simulate {
          tally ticks = 0
          tally laps = 0
          var n = 0
          tick { n += 1; ticks += 1; if n == start + length { n = start; laps += 1 } }
          stop on cycle => (cycle.start, cycle.length, ticks, laps)
        }";
    // Some cycles are shorter than the spacing of the milestones, and some longer.
    for (start, length) in [
        (3_000_001, 7),
        (98_304, 32_768),
        (5, 700_001),
        (4_500_000, 1),
        (4_500_000, 2048),
        (4_300_000, 70_001),
        (3, 4_500_000),
    ] {
        let wanted = format!("({start}, {length}, {}, 1)", start + length);
        assert_prints_on(&["jit", "auto"], scenario, &format!("{start} {length}"), &wanted);
    }
}
