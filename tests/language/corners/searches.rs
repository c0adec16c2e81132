//! What a search reports of its costs, places and members.

use crate::engines::{assert_prints, assert_prints_on, assert_refused};

#[test]
fn real_costs_of_any_size_are_exact() {
    let scenario = "
        input { line step: real, toll: real }
        search on blank(2, 3) {
          agent you at (0, 0) { move any orthogonal; cost if pos.row == 0 and pos.col == 1 then toll else step }
          stop when you.pos == (0, 2) => (cost / step, cost == 4 * step)
        }";
    for input in ["0.00005 1", "1e-30 1e10", "1e-300 1e-299", "5e-324 0.1"] {
        assert_prints(scenario, input, "(4.0, true)");
    }
}

#[test]
fn places_are_kept_when_the_grid_changes_its_shape() {
    let scenario = |edges: &str, ending: &str| {
        format!(
            "search on blank(1, 3) {{
               {edges}
               agent a at (0, 0) {{
                 either {{ require pos == (0, 0); grid = transposed(grid) }} or {{ move any orthogonal }}
               }}
               {ending}
             }}"
        )
    };
    for edges in ["", "edges open"] {
        for (ending, expected) in [
            ("stop on exhausted => visited(a)", "{(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)}"),
            ("stop on exhausted => arrival(a)[(2, 0)]", "3"),
            ("stop when a.pos == (2, 0) => best.visited(a)", "{(0, 0), (1, 0), (2, 0)}"),
        ] {
            assert_prints(&scenario(edges, ending), "", expected);
        }
    }
}

#[test]
fn a_removed_member_is_no_part_of_the_state() {
    let scenario = "
        search on blank(1, 4) {
          agents g at [(0, 0)] { var steps = 0; either { move east; steps += 1 } or { remove self } }
          stop on exhausted => time
        }";
    assert_prints_on(&["interpreter", "auto"], scenario, "", "3");
}

#[test]
fn a_removed_member_that_a_name_holds_keeps_its_fields() {
    let scenario = "
        search on blank(1, 4) {
          agents g at [(0, 0)] { either { move east } or { remove self } }
          const scout = g[0]
          stop when count(g) == 0 and scout.pos == (0, 2) => time
        }";
    assert_prints_on(&["interpreter", "auto"], scenario, "", "3");
}

#[test]
fn an_estimate_ends_though_free_steps_do_not() {
    let scenario = "
        search on blank(1, 3) {
          var n = 0
          agent you at (0, 0) {
            either { move east; cost 1 } or { require pos.col == 1; either { n += 1 } or { n += 3 }; cost 0 }
          }
          estimate 0
          stop when you.pos.col == 1 and n == 2 => (cost, n, route(you))
          stop when n < 0 => (0, 0, route(you))
        }";
    let plain = scenario.replace("estimate 0", "");
    for text in [scenario, &plain] {
        assert_prints(text, "", "(1, 2, [(0, 1)])");
    }
}

#[test]
fn a_threshold_on_the_cost_may_be_written_from_either_side() {
    let run = |test: &str| {
        format!(
            "search on blank(1, 4) {{
               agent a at (0, 0) {{ move east; cost = cost + (if {test} then 1 else 10) }}
               stop when a.pos == (0, 3) => cost
             }}"
        )
    };
    for test in ["cost < 2", "2 - cost > 0", "9 - cost - 1 >= 7", "cost < 4 - cost"] {
        assert_prints(&run(test), "", "12");
    }
    for test in ["2 - cost < 0", "cost - 2 * cost < 1", "cost < 2 + cost / 2"] {
        assert_refused(&run(test), "", &["might give less"]);
    }
}

#[test]
fn a_step_s_cost_may_rise_at_several_thresholds() {
    let run = |[first, second, third]: [i64; 3]| {
        format!(
            "search on blank(1, 5) {{
               agent a at (0, 0) {{
                 move east
                 cost = cost + (if cost < 1 then {first} else if cost < 5 then {second} else {third})
               }}
               stop when a.pos == (0, 4) => cost
             }}"
        )
    };
    assert_prints(&run([2, 10, 100]), "", "212");
    for falling in [[20, 10, 100], [2, 100, 10], [5, 10, 1]] {
        assert_refused(&run(falling), "", &["might give less"]);
    }
}

#[test]
fn a_step_s_cost_may_depend_on_whether_the_path_has_cost_anything() {
    let run = |step: &str| {
        format!(
            "search on blank(1, 4) {{
               agent a at (0, 0) {{ move east; cost = cost + ({step}) }}
               stop when a.pos == (0, 3) => cost
             }}"
        )
    };
    for rising in ["if cost == 0 then 1 else 10", "if cost != 0 then 10 else 1"] {
        assert_prints(&run(rising), "", "21");
    }
    for falling in ["if cost == 0 then 10 else 1", "if cost == 1 then 1 else 10"] {
        assert_refused(&run(falling), "", &["might give less"]);
    }
}

#[test]
fn a_last_tick_beside_a_cycle_is_pointed_to_stop_at() {
    let run = |last: &str| {
        format!(
            "simulate on blank(1, 3) {{
               agent a at (0, 0) facing east {{ forward else turn right }}
               {last} => 1
               stop on cycle => 2
             }}"
        )
    };
    assert_refused(&run("stop when time >= 3"), "", &["stop at N"]);
    assert_prints(&run("stop at 3"), "", "1");
}
