//! What results read of a search.

use crate::engines::{assert_prints, assert_refused};

fn walk(rules: &str, stop: &str) -> String {
    format!(
        "input {{ grid of \".#SE\" }}
         wall '#'
         search {{
           tally steps = 0
           agent a at 'S' {{ move any orthogonal; steps += 1; {rules} }}
           {stop}
         }}"
    )
}

#[test]
fn history_describes_the_winning_path() {
    let stop = "stop when a.cell == 'E' => (steps, spell(route(a), \"NESW\"), visited(a))";
    assert_prints(&walk("", stop), "S..\n.E.", "(2, ES, {(0, 0), (0, 1), (1, 1)})");
}

#[test]
fn an_exhausted_search_knows_all_that_it_reached() {
    let stop = "stop on exhausted => (time, count(visited(a)), arrival(a))";
    assert_prints(&walk("", stop), ".S#.", "(1, 2, {(0, 0): 1, (0, 1): 0})");
    let priced = walk("cost 7", "stop on exhausted => arrival(a)");
    assert_prints(&priced, ".S#.", "{(0, 0): 7, (0, 1): 0}");
}

#[test]
fn an_exhausted_search_has_no_path() {
    for result in ["route(a)", "steps", "a.pos", "cost", "best.count"] {
        let scenario = walk("", &format!("stop on exhausted => {result}"));
        let reason = if result == "best.count" { "stop when" } else { "is exhausted has no" };
        assert_refused(&scenario, "S", &[reason]);
    }
}

#[test]
fn reached_gives_every_value_of_a_part_of_the_state() {
    let scenario = "
        search on blank(1, 3) within 3 {
          var sum = 0
          agent a at (0, 0) { move any orthogonal; sum += pos.col; cell = '#' }
          stop on exhausted => (reached(sum), reached(a.pos), count(reached(grid)))
        }";
    // The columns go 1, 2, 1 or 1, 0, 1. The grids are ..., .#., .## and ##.
    assert_prints(scenario, "", "({0, 1, 2, 3, 4}, {(0, 0), (0, 1), (0, 2)}, 4)");
    let places = walk("", "stop on exhausted => reached(a.pos)");
    assert_prints(&places, ".S#.", "{(0, 0), (0, 1)}");
}

#[test]
fn best_covers_all_cheapest_paths() {
    // 4 choose 2 ways lead to the far corner of the 3 by 3 part. The other E is further.
    let stop = "stop when a.cell == 'E' => (best.count, count(best.visited(a)), best.ends(a))";
    assert_prints(&walk("", stop), "S...\n....\n..EE", "(6, 9, {(2, 2)})");
}

#[test]
fn best_refuses_real_costs_and_free_loops() {
    let stop = "stop when a.cell == 'E' => best.count";
    assert_refused(&walk("cost 0.5", stop), "S.E", &["whole costs"]);
    assert_refused(&walk("cost 0", stop), "S.E", &["loop"]);
}

#[test]
fn each_call_looks_into_its_own_long_list() {
    for wall in ["wall at take(spots, k)", "wall when pos in take(spots, k)"] {
        let scenario = format!(
            "const spots = [(0, 1)] * 16 + [(1, 0)]
             search crosses(k) on blank(3, 3) {{
               {wall}
               agent a at (0, 0) {{ move any orthogonal }}
               stop when a.pos == grid.last => true
               stop on exhausted => false
             }}
             print [crosses(k) for k in 15..17]"
        );
        assert_prints(&scenario, "", "[true, true, false]");
    }
}
