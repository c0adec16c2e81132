//! Failure, branching, walls, ties and errors at run time.

use crate::engines::{assert_prints, assert_prints_on, assert_refused};

#[test]
fn else_undoes_all_of_the_failed_action() {
    let scenario = "
        simulate on blank(1, 2) {
          tally tries = 0
          var n = 0
          agent a at (0, 0) facing east {
            { n += 5; tries += 1; cell = '#'; forward; turn left; forward } else n += 1
          }
          stop at 1 => (n, tries, a.pos, a.heading, grid)
        }";
    assert_prints(scenario, "", "(1, 0, (0, 0), (0, 1), ..)");
}

#[test]
fn else_is_not_taken_for_a_later_failure() {
    let scenario = "
        search within 1 {
          var n = 0
          tick { { choose k in 1..2; n = k } else n = 3; require n == 3 }
          stop when n == 3  => true
          stop on exhausted => false
        }";
    assert_prints(scenario, "", "false");
}

#[test]
fn a_branching_repeat_gives_every_way_to_its_end() {
    // Steps of 2 or 3 from 0, while below 4, end at 4, 5 or 6.
    let scenario = "
        search within 1 {
          var n = 0
          tick { repeat { require n < 4; choose k in 2..3; n += k } }
          stop on exhausted => reached(n)
        }";
    assert_prints_on(&["interpreter", "auto"], scenario, "", "{0, 4, 5, 6}");
}

#[test]
fn an_exchange_computes_every_value_first() {
    let scenario = "
        fn halves(n) = (n / 2, n % 2)
        simulate {
          var a = 0; var b = 1; var xs = [1, 2, 3]; var q = 0; var r = 0
          tick { a, b = b, a + b; xs[0], xs[2] = xs[2], xs[0]; q, r = halves(b) }
          stop at 9 => (a, b, xs, q, r)
        }";
    assert_prints(scenario, "", "(34, 55, [3, 2, 1], 27, 1)");
}

#[test]
fn wait_tests_the_wall_and_a_start_does_not() {
    // The agent starts inside a wall that is open at times 1 and 2, and shut at 0 and 3.
    let scenario = "
        input { grid of \"S\" }
        wall 'S' when time % 3 == 0
        simulate { agent a at 'S' { wait }; stop on stuck => (time, a.cell) }";
    assert_prints(scenario, "S", "(3, S)");
}

#[test]
fn a_move_does_not_turn_and_the_mark_stays() {
    let scenario = "
        input { grid of \".S\" }
        simulate { agent a at 'S' facing north { move east }; stop at 1 => (a.heading, grid) }";
    assert_prints(scenario, "S.", "((-1, 0), S.)");
}

#[test]
fn an_agent_that_has_left_cannot_move() {
    let scenario = "
        edges open
        simulate on blank(1, 1) {
          agent a at (0, 0) { move if a.outside then west else east }
          stop on stuck => (time, a.pos, visited(a))
        }";
    assert_prints(scenario, "", "(2, (0, 1), {(0, 0)})");
}

#[test]
fn ties_go_by_cost_then_ticks_then_written_order() {
    let route = |rules: &str| {
        format!(
            "search on blank(2, 3) {{
               agent a at (0, 0) {{ {rules} }}
               stop when a.pos == (1, 2) => route(a)
             }}"
        )
    };
    assert_prints(&route("move any orthogonal"), "", "[(0, 1), (0, 1), (1, 0)]");
    assert_prints(&route("move any [south, east]"), "", "[(1, 0), (0, 1), (0, 1)]");
    let leap = |price| {
        format!("either {{ move any orthogonal; cost 1 }} or {{ move (1, 2); cost {price} }}")
    };
    assert_prints(&route(&leap(3)), "", "[(1, 2)]");
    assert_prints(&route(&leap(4)), "", "[(0, 1), (0, 1), (1, 0)]");
}

#[test]
fn never_saturates_and_cannot_be_paid() {
    assert_prints("print never + 1, never - 5 == never, min(never, 3)", "", "never true 3");
    let scenario = "
        search on blank(1, 2) {
          agent a at (0, 0) { move east; cost never }
          stop when a.pos == (0, 1) => cost
          stop on exhausted         => -1
        }";
    assert_prints(scenario, "", "-1");
}

#[test]
fn an_error_shows_only_the_members_that_remain() {
    let scenario = "
        simulate on blank(1, 4) {
          agents cows at [(0, 0), (0, 3)] { move east else remove self }
          stop when cows[time].pos == (9, 9) => 0
        }";
    assert_refused(scenario, "", &["at tick 1", "with cows at [(0, 1)]"]);
}

#[test]
fn an_error_shows_its_rule_case_tick_and_place() {
    let faults = [
        ("match time { 1 => {} }", "no arm matches 2"),
        ("fuel -= 1", "would be -1, outside its range 0..1"),
        ("require time < 2 or grid[pos + north] == '.'", "(-1, 2) is off the 1 by 5 grid"),
        ("if time == 2 { pos = (3, 3) }", "cannot be placed at (3, 3)"),
        ("repeat { require time == 2; fuel = 1 - fuel }", "comes back to an earlier state"),
        ("fuel = 1 / (2 - time)", "division by zero"),
        ("require time * 9_000_000_000_000_000_000 > 0", "64-bit"),
    ];
    for (rule, message) in faults {
        let scenario = format!(
            "input cases {{ line n }}
             simulate on blank(1, 5) {{
               agent a at (0, 0) {{
                 var fuel in 0..1 = 1
                 move east
                 {rule}
               }}
               stop at n => 0
             }}"
        );
        let fragments = [message, "case 2", "test.gr:6:", "at tick 2", "a at (0, 2)"];
        assert_refused(&scenario, "1\n4\n", &fragments);
    }
}

#[test]
fn a_start_off_the_grid_and_a_negative_cost_are_errors() {
    let off_grid = "simulate on blank(2, 2) { agent a at (2, 0); stop at 0 => 0 }";
    assert_refused(off_grid, "", &["cannot be placed at (2, 0)"]);
    let open =
        "simulate on blank(1, 2) { edges open; agent a at (0, 0) { pos += west }; stop at 1 => 0 }";
    assert_refused(open, "", &["only a `move`"]);
    let negative = "search { var n = 0; tick { n = 1; cost -n }; stop when n == 1 => cost }";
    assert_refused(negative, "", &["a cost cannot be negative, but this is -1"]);
}

#[test]
fn each_branch_sees_where_a_growing_group_was() {
    let scenario = "
        search on blank(1, 5) {
          var v = 0
          agents a at [(0, 0)] { move east; either {} or { v = 1; if count(a) > 5 { spawn a at pos } } }
          stop when v == 1 and a[0].pos.col == 2 and a[0].was.col == 1 => a[0].was
        }";
    assert_prints(scenario, "", "(0, 1)");
}

#[test]
fn free_steps_without_end_do_not_hide_the_goal() {
    for (result, wanted) in [("(cost, time)", "(3, 3)"), ("cost", "3"), ("(n, k)", "(3, 0)")] {
        let scenario = format!(
            "search {{
               var n, k = 0, 0
               tick {{ cost if n + k == 0 then 3 else 0; either {{ k += 1 }} or {{ n += 1 }} }}
               stop when n == 3 => {result}
             }}"
        );
        assert_prints(&scenario, "", wanted);
    }
}

#[test]
fn a_loop_over_constant_texts_can_branch() {
    let scenario = "
        total { var s = 0; tick { for x in [\"a\", \"bc\"] { choose y in [1, 2]; s += y * count(x) } }
                stop at 1 => s }";
    assert_prints(scenario, "", "18");
}
