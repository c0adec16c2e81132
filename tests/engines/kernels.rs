//! A kernel is chosen from what the rules do, however they are spelt.

use crate::common::{Folder, project_path};

/// The part of an explanation that names the engines in use.
pub fn engines(scenario: &str, input: &str) -> String {
    let text = Folder::new().write("s.gr", scenario).pipe(&["explain", "s.gr"], input).success();
    let lines = text.lines().filter(|line| !line.contains("not used"));
    lines.filter(|line| line.contains("kernel") || line.contains("the distance bound")).collect()
}

fn built_in(name: &str) -> String {
    std::fs::read_to_string(project_path(&format!("scenarios/{name}.gr"))).unwrap()
}

#[test]
fn the_built_ins_get_their_kernels() {
    let expected = [
        ("chase", "orbit"),
        ("maze", "bitboard"),
        ("knight", "bitboard"),
        ("dungeon", "bitboard"),
        ("life", "stencil"),
        ("seats", "stencil"),
        ("herds", "stencil"),
        ("tilt", "settling"),
        ("image-enhance", "formula"),
        ("guard", "leap"),
        ("octile", "distance bound"),
    ];
    for (name, kernel) in expected {
        assert!(engines(&built_in(name), "").contains(kernel), "{name}");
    }
    assert_eq!(engines(&built_in("keys"), ""), "");
}

#[test]
fn orbits_survive_other_names_another_order_and_inlining() {
    let scenario = "
        input { grid of \".*CF\" }
        simulate {
          agent b at 'F' facing north { move heading else heading = rotate(heading, right) }
          agent a at 'C' facing north { forward else turn right }
          stop on cycle => 0
          stop when a.pos == b.pos => time
        }
        wall when cell == '*'";
    assert!(engines(scenario, "C.*\n..F\n").contains("orbit"));
}

#[test]
fn bitboards_survive_a_function_and_moves_written_out() {
    let scenario = "
        input { line period; grid of \".#YG\" }
        fn solid(c, t) = c in \"#\" and t % period != 0
        wall when solid(cell, time)
        rule step(d) { move d }
        search {
          agent me at 'Y' {
            either { step(west) } or { step(south) } or { choose d in [east, north]; step(d) }
          }
          stop on exhausted => -1
          stop when 'G' == grid[me.pos] => time
        }";
    assert!(engines(scenario, "2\nY#G\n").contains("bitboard"));
}

#[test]
fn explain_says_what_keeps_a_kernel_from_applying() {
    let text = Folder::new().run(&["explain", "labyrinth"]).success();
    assert!(text.contains("bitboards: a result reads the winning path"), "{text}");
}

#[test]
fn the_compiler_runs_a_repeat_whose_body_branches() {
    let scenario = "
        search on blank(1, 3) {
          agent a at (0, 0) { repeat { move any [east, south] } }
          stop when a.pos == (0, 2) => time
        }";
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    assert_eq!(folder.run(&["run", "s.gr"]).success(), "1\n");
    assert_eq!(folder.run(&["run", "s.gr", "--engine", "jit"]).success(), "1\n");
}

#[test]
fn ten_thousand_cases_are_compiled_once() {
    let input = "1 2 1\nEW\n2 1 1\nS\nS\n".repeat(5000) + "0 0 0\n";
    let ran = Folder::new().pipe(&["run", "robot", "--stats"], input);
    let answers = "0 step(s) before a loop of 2 step(s)\n2 step(s) to exit\n".repeat(5000);
    assert_eq!(ran.stdout, answers);
    assert!(ran.stderr.contains("runs      10000\n"), "{}", ran.stderr);
    // The case, which has the call of its small run, and that run's ticks.
    assert!(ran.stderr.contains("compiled  2\n"), "{}", ran.stderr);
}

/// The answer and the statistics, after checking that the interpreter gives that answer too.
pub fn answer_and_stats_on(scenario: &str, input: &str) -> (String, String) {
    let folder = Folder::new();
    let ran = folder.write("s.gr", scenario).pipe(&["run", "s.gr", "--stats"], input);
    let interpreted = folder.pipe(&["run", "s.gr", "--engine", "interpreter"], input);
    assert_eq!(ran.stdout, interpreted.success());
    (ran.stdout, ran.stderr)
}

pub fn answer_and_stats(scenario: &str) -> (String, String) {
    answer_and_stats_on(scenario, "")
}

#[test]
fn states_with_an_order_get_dynamic_programming_whichever_way_it_runs() {
    for (from, ways, to) in
        [("(0, 0)", "east, south", "grid.last"), ("grid.last", "north, west", "(0, 0)")]
    {
        let (answer, stats) = answer_and_stats(&format!(
            "total on blank(3, 300) {{
               agent you at {from} {{ move any [{ways}] }}
               stop when you.pos == {to} => 1
             }}"
        ));
        assert_eq!(answer, format!("{}\n", 301 * 300 / 2));
        assert!(stats.contains("dynamic programming"), "{stats}");
    }
}

#[test]
fn a_game_whose_positions_come_back_is_solved_over_its_keys() {
    let chase = |edges: &str| {
        answer_and_stats(&format!(
            "game on blank(1, 40) {{
               {edges}
               agent mouse at (0, 20) {{ either {{ wait }} or {{ move any [east, west] }} }}
               agent cat at (0, 0) {{ move any [east, west] }}
               stop when cat meets mouse won by cat => time
               stop on endless => \"draw\"
             }}"
        ))
    };
    for ((answer, stats), expected) in [(chase(""), "78\n"), (chase("edges wrap"), "draw\n")] {
        assert_eq!(answer, expected);
        assert!(stats.contains("retrograde analysis"), "{stats}");
    }
}

#[test]
fn a_named_search_of_few_states_is_a_flood() {
    let (answer, stats) = answer_and_stats(
        "const floor = blank(4, 5)
         search room(from) on floor {
           wall when pos.col == 2
           agent you at from { move any orthogonal }
           stop on exhausted => count(visited(you))
         }
         print sum(room((row, 0)) for row in 0..3)",
    );
    assert_eq!(answer, "32\n");
    assert!(stats.contains("flood"), "{stats}");
}

#[test]
fn dynamic_programming_follows_its_line_for_a_result_that_reads_only_the_last_state() {
    let (answer, stats) = answer_and_stats(
        "search on blank(40, 40) {
           maximise
           agent you at (0, 0) { move any [south, east] }
           stop when you.pos.row == 3 => you.pos
         }",
    );
    assert_eq!(answer, "(3, 39)\n");
    assert!(stats.contains("dynamic programming"), "{stats}");
}

#[test]
fn a_search_over_slopes_gets_bitboards_once_it_has_covered_much_of_the_grid() {
    for test in
        ["abs(cell - grid[was]) <= most", "cell <= grid[was] + most and grid[was] - cell <= most"]
    {
        let climbs = |mosts: &str| {
            answer_and_stats(&format!(
                "const heights = grid_of([[r + c for c in 0..49] for r in 0..49])
                 search climb(most) on heights {{
                   agent you at (0, 0) {{ move any orthogonal; require {test} }}
                   stop when you.cell == 98 => time
                   stop on exhausted => -1
                 }}
                 print [climb(most) for most in {mosts}]"
            ))
        };
        let (answer, stats) = climbs("[1, 2, 3, 0]");
        assert_eq!(answer, "[98, 98, 98, -1]\n");
        assert!(stats.contains("bitboards"), "{stats}");
        assert!(!climbs("[0, -1]").1.contains("bitboards"));
    }
}

#[test]
fn walls_in_a_list_or_a_set_keep_the_bitboards() {
    for stones in ["[(r, 25) for r in 1..49]", "{(r, 25) for r in 1..49}"] {
        let (answer, stats) = answer_and_stats(&format!(
            "const stones = {stones}
             search on blank(50, 50) {{
               wall at stones
               agent you at (49, 0) {{ move any orthogonal }}
               stop when you.pos == grid.last => time
             }}"
        ));
        assert_eq!(answer, format!("{}\n", 3 * 49));
        assert!(stats.contains("bitboards"), "{stats}");
    }
}

#[test]
fn a_flood_s_set_that_was_made_dense_does_not_show_in_the_next_call() {
    let (answer, stats) = answer_and_stats(
        "search near(from) on blank(20, 20) {
           agent a at from { move any [east, west]; require pos.col < 3 }
           stop on exhausted => visited(a)
         }
         simulate own(row) {
           const seen = near((row, 0))
           stop when (row, time) in seen => sum(q.row * 10 + q.col for q in seen)
           stop at 4 => -1
         }
         for row in 0..2 { print own(row), (row, 1) in near((row, 0)) }",
    );
    assert_eq!(answer, "3 true\n33 true\n63 true\n");
    assert!(stats.contains("flood"), "{stats}");
}

#[test]
fn a_search_from_every_cell_goes_through_its_graph_once() {
    let rooms = |test: &str| {
        answer_and_stats(&format!(
            "search room(from) on blank(40, 40) {{
               agent you at from {{ move any orthogonal; require {test} }}
               stop on exhausted => visited(you)
             }}
             print sum(count(room((r, c))) for r in 0..39 for c in 0..39)"
        ))
    };
    // The top half leads down to the bottom half, and not back.
    let (answer, stats) = rooms("pos.row != 19 or was.row != 20");
    assert_eq!(answer, format!("{}\n", 800 * 1600 + 800 * 800));
    assert!(stats.contains("components"), "{stats}");
    let (answer, stats) = rooms("pos.row / 20 == from.row / 20");
    assert_eq!(answer, format!("{}\n", 1600 * 800));
    assert!(!stats.contains("components"), "{stats}");
}

#[test]
fn floods_of_a_small_grid_take_a_bit_for_each_cell() {
    let stops = [
        "stop on exhausted => max(arrival(you).values)",
        "stop on exhausted => max(t for _, t in arrival(you))",
        "stop on exhausted => arrival(you)[19, 19]",
        "stop when you.pos == (19, 19) => time; stop on exhausted => -1",
    ];
    for stop in stops {
        let (answer, stats) = answer_and_stats(&format!(
            "search far(from) on blank(20, 20) {{
               agent you at from {{ move any orthogonal }}
               {stop}
             }}
             print [far((n, 0)) for n in 0..3]"
        ));
        assert_eq!(answer, "[38, 37, 36, 35]\n", "{stop}");
        assert!(stats.contains("bitboards"), "{stop}: {stats}");
    }
}

#[test]
fn the_latest_arrival_is_not_the_time_if_more_than_the_position_can_change() {
    let latest = |start: &str, rules: &str| {
        let scenario = format!(
            "search on blank(1, 3) {{
               agent you at {start} {{ {rules} }}
               stop on exhausted => max(arrival(you).values, -1)
             }}"
        );
        answer_and_stats(&scenario).0
    };
    assert_eq!(latest("(0, 0)", "move any orthogonal"), "2\n");
    assert_eq!(latest("(0, 0)", "var n = 0; move any orthogonal; n = min(n + 1, 5)"), "2\n");
    assert_eq!(latest("(0, 0)", "move any orthogonal; cost 4"), "8\n");
    assert_eq!(latest("any 'x'", "move any orthogonal"), "-1\n");
}

#[test]
fn free_steps_past_the_goal_need_no_numbered_states() {
    let (answer, stats) = answer_and_stats(
        "const tolls = [1, 0, 0, 0, 0, 0, 0, 0]
         search on blank(8, 8) {
           agent you at (0, 0) { move any orthogonal; cost tolls[(was.row + was.col) % 16 / 2] }
           stop when you.pos == (2, 2) => cost
         }",
    );
    assert_eq!(answer, "2\n");
    assert!(stats.contains("cheapest first") && !stats.contains("numbered"), "{stats}");
}

#[test]
fn a_state_of_many_bits_is_still_searched_with_marks() {
    // Each of three numbers takes 20 bits, and is raised once.
    let scenario = "
        search {
          var a in 0..1_000_000 = 0
          var b in 0..1_000_000 = 0
          var c in 0..1_000_000 = 0
          tick { either { a = 1_000_000 } or { b = 999_999 } or { c = a / 2 } }
          stop when b > 0 and c > 0 => time
        }";
    let (answer, stats) = answer_and_stats(scenario);
    assert_eq!(answer, "3\n");
    assert!(stats.contains("hashed bits"), "{stats}");
}

#[test]
fn dijkstra_with_bits_gives_arrival_times() {
    let scenario = "
        search on blank(1, 3) {
          agent a at (0, 1) { choose d in [east, west]; move d; if d == west { cost 5 } }
          stop on exhausted => arrival(a)
        }";
    let (answer, stats) = answer_and_stats(scenario);
    assert_eq!(answer, "{(0, 0): 5, (0, 1): 0, (0, 2): 0}\n");
    assert!(stats.contains("cheapest first with bits"), "{stats}");
}

#[test]
fn a_long_chain_of_functions_is_compiled() {
    let chain: String =
        (1..1500).map(|n| format!("memo fn f{n}(x) = f{}(x) + 1\n", n - 1)).collect();
    // The checker meets the functions a few at a time, in code that is never compiled.
    let early: String = (20..1500).step_by(20).map(|n| format!("print f{n}(k)\n")).collect();
    let scenario = format!(
        "input {{ line k }}\nmemo fn f0(x) = x\n{chain}if k == 0 {{\n{early}}}\nprint f1499(k)"
    );
    let ran = Folder::new().write("s.gr", scenario).pipe(&["run", "s.gr", "--stats"], "1\n");
    assert_eq!(ran.stdout, "1500\n", "{}", ran.stderr);
}

#[test]
fn a_small_simulation_gives_its_endings_however_long_the_last_call_was() {
    let (answer, _) = answer_and_stats(
        "simulate walk(length, way) on blank(1, 700) {
           agent a at (0, 0) { if way == 0 and pos.col == length / 2 { pos = (0, 0) } else { move east } }
           stop when way == 1 and a.pos.col == length => time
           stop on cycle => -cycle.length
           stop on stuck => 1000 + time
         }
         print [walk(length, way) for length in [40, 45, 500, 600, 30] for way in [1, 1, 0, 2]]",
    );
    let calls = [40, 45, 500, 600, 30].map(|n| format!("{n}, {n}, {}, 1700", -(n / 2 + 1)));
    assert_eq!(answer, format!("[{}]\n", calls.join(", ")));
}

#[test]
fn a_loop_over_found_cells_sees_the_grid_as_it_was() {
    for (rows, cols) in [(0, 3), (4, 4), (8, 8), (5, 13), (1, 128), (30, 7)] {
        let (answer, _) = answer_and_stats(&format!(
            "var g = filled({rows}, {cols}, 0)
             for i, p in enumerate(g.positions) if i % 63 == 0 or i == 200 {{ g[p] = 1 }}
             var found = [-1]
             for p in find_all(g, 1) {{ found += [p.row * {cols} + p.col]; g[g.last] = 1; g[p] = 0 }}
             print found"
        ));
        let wanted = (0..rows * cols).filter(|index| index % 63 == 0 || *index == 200);
        assert_eq!(answer, format!("{:?}\n", [-1].into_iter().chain(wanted).collect::<Vec<_>>()));
    }
}
