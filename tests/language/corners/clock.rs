//! How much of the clock is state.

use crate::engines::{assert_prints, assert_refused};

#[test]
fn a_cycle_includes_the_phase_of_every_modulus() {
    // The lamp is the same every 2 ticks, but the rules tell 4 and 6 phases apart.
    let scenario = "
        fn beat(t, m) = (3 * t + 1) % m
        simulate {
          var lamp = false
          tick { lamp = not lamp; require beat(time, 4) < 4 and time % 6 < 6 }
          stop on cycle => (cycle.start, cycle.length)
        }";
    assert_prints(scenario, "", "(0, 12)");
}

#[test]
fn a_search_revisits_a_cell_in_another_phase() {
    // The door is two cells away, so it is reached at even times. The first multiple of 5 is 10.
    let scenario = "
        input { line k; grid of \".#SE\" }
        wall '#' unless time % k == 0
        search {
          agent you at 'S' { move any orthogonal }
          stop when you.cell == 'E' => time
        }";
    assert_prints(scenario, "5\nS.#E", "11");
}

#[test]
fn stable_is_refused_where_the_clock_is_read() {
    let scenario = "simulate { var x = 0; tick { x = time % 2 }; stop on stable => 0 }";
    assert_refused(scenario, "", &["never known to be stable", "x == was(x)"]);
    let on_grid = scenario.replace("simulate {", "simulate on blank(1, 1) { cells { _ => 'a' };");
    assert_refused(&on_grid, "", &["grid == was(grid)"]);
}

const TOLL: &str = "
    input { grid of \"S19#\" }
    wall '#'
    search BOUND {
      agent you at 'S' { move any orthogonal; DEADLINE; cost if cell == 'S' then 0 else digit(cell) }
      stop when you.pos == (0, 3) => cost
      stop on exhausted           => -1
    }";

#[test]
fn with_costs_a_deadline_keeps_the_clock() {
    // The way round the 9 reaches (0, 2) more cheaply than the direct one, but too late.
    let toll = |bound, deadline| TOLL.replace("BOUND", bound).replace("DEADLINE", deadline);
    assert_prints(&toll("", "{}"), "S911\n111#", "5");
    assert_prints(&toll("within 4", "{}"), "S911\n111#", "11");
    assert_prints(&toll("within 9", "require time <= 4"), "S911\n111#", "11");
    assert_refused(&toll("", "require time <= 4"), "S911\n111#", &["even a deadline", "within"]);
}

fn corridor(bound: &str, rules: &str) -> String {
    format!(
        "search on blank(1, 4) {bound} {{
           agent you at (0, 0) {{ {rules} }}
           stop when you.pos == (0, 3) => time
           stop on exhausted           => -1
         }}"
    )
}

#[test]
fn a_deadline_needs_no_bound() {
    assert_prints(&corridor("", "move any orthogonal; require time <= 3"), "", "3");
    assert_prints(&corridor("", "move any orthogonal; require time < 3"), "", "-1");
}

#[test]
fn a_comparison_that_can_help_a_branch_is_no_deadline() {
    for rules in [
        "require time < 9 else move east",
        "repeat { require time < 9; move east }",
        "move any orthogonal; require pos.col < 2 or time > 6",
    ] {
        assert_refused(&corridor("", rules), "", &["whole clock", "within N"]);
    }
}

#[test]
fn within_bounds_the_whole_clock_and_ends_as_exhausted() {
    // Column 2 is reached at even times, so first at 8.
    let rules = "move any orthogonal; require pos.col < 2 or time > 6";
    assert_prints(&corridor("within 9", rules), "", "9");
    assert_prints(&corridor("within 8", rules), "", "-1");
}

#[test]
fn a_cycle_of_the_whole_clock_needs_a_bound() {
    let scenario = "simulate { var x = 0; tick { x = min(time, 3) }; stop on cycle => 0 }";
    assert_refused(scenario, "", &["this cycle would never be found"]);
    let bounded = scenario.replace("simulate {", "simulate within 7 { stop on exhausted => time;");
    assert_prints(&bounded, "", "7");
}

#[test]
fn a_modulus_that_varies_within_a_stop_is_no_period() {
    let gate = "
        input { grid of \".ab\" with one 'S' }
        fn open(c) = time % (if c == 'a' then 5 else 2) == 0
        search within 100 {
          agent you at 'S' { either { wait } or { move any orthogonal } }
          stop when you.cell in \"ab\" and open(you.cell) => time
        }";
    assert_prints(gate, "S.a", "5");
    assert_refused(&gate.replace("within 100", ""), "S.a", &["within"]);
    let buses = "
        input { line periods[] }
        simulate { stop when all((time + 1) % k == 0 for k in periods) => time }";
    assert_prints(buses, "3 5", "14");
}
