//! The kernels for a `cells` rule, and the spellings that reach each.

use crate::common::Folder;
use crate::kernels::{answer_and_stats, answer_and_stats_on, engines};

#[test]
fn the_stencil_survives_a_count_written_out() {
    let scenario = "
        input { grid of \".#\" }
        fn near(p) = count(d for d in compass if grid.get(p + d, '.') == '#')
        simulate {
          cells { _ => if near(pos) == 3 or cell == '#' and near(pos) == 2 then '#' else '.' }
          stop at 3 => grid
        }";
    assert!(engines(scenario, ".#.\n.#.\n.#.\n").contains("stencil"));
}

#[test]
fn explain_knows_of_a_stencil_that_waits_for_a_players_mark() {
    let scenario = "
        input { grid of \".ab\" }
        simulate {
          tick { for mark in list(\"ab\") + [grid[0, 0]] { cells { '.' if around(mark, orthogonal) > 0 => mark } } }
          stop at 3 => grid
        }";
    assert!(engines(scenario, "a..\n..b\n").contains("stencil kernel, once"));
}

#[test]
fn a_rule_keeps_a_kernel_with_ranges_lists_loops_and_tuples() {
    let counts = [
        "= count(1 for r in p.row - 1..p.row + 1 for c in p.col - 1..p.col + 1
                 if (r, c) != p and grid.get((r, c), '.') == '#')",
        "{ const near = [grid[q] for q in neighbours(p, compass)]; count(c for c in near if c == '#') }",
        "{ var n = 0
           for d in compass { if inside(p + d) and grid[p + d] == '#' { n += 1 } }
           if n > 3 { return 4 }
           n }",
    ];
    let blinker = ".".repeat(40) + "\n" + &(".#".to_owned() + &".".repeat(38) + "\n").repeat(3);
    let input = blinker + &(".".repeat(40) + "\n").repeat(36);
    for count in counts {
        let scenario = format!(
            "input {{ grid of \".#\" }}
             fn near(p) {count}
             simulate {{
               cells {{ _ => match (cell, near(pos)) {{ ('#', 2) | (_, 3) => '#', _ => '.' }} }}
               stop at 1 => find_all('#')
             }}"
        );
        let ran = Folder::new().write("s.gr", scenario).pipe(&["run", "s.gr", "--stats"], &input);
        assert_eq!(ran.stdout, "{(2, 0), (2, 1), (2, 2)}\n", "{}", ran.stderr);
        assert!(ran.stderr.contains("stencil") || ran.stderr.contains("formula"), "{count}");
    }
}

#[test]
fn a_rule_that_matches_a_tuple_of_cells_gets_a_stencil() {
    let (answer, stats) = answer_and_stats(
        "simulate on painted(blank(1, 9), [(0, 4)], '#') {
           fn is_on(p) = grid.get(p, '.') == '#'
           cells {
             _ => match (is_on(pos + west), is_on(pos + east)) {
               (true, false) | (false, true) => '#'
               _ => '.'
             }
           }
           stop at 3 => grid
         }",
    );
    assert_eq!(answer, ".#.#.#.#.\n");
    assert!(stats.contains("stencil"), "{stats}");
}

#[test]
fn a_repeated_rule_of_bounded_reach_gets_the_worklist() {
    let uses_worklist = |rule: &str| {
        let scenario = format!(
            "simulate on painted(filled(4, 5, 0), [(0, 0)], 1) {{
               tick {{ repeat {{ cells {{ {rule} }} }} }}
               stop at 1 => count(find_all(1))
             }}"
        );
        let ran = Folder::new().write("s.gr", &scenario).pipe(&["run", "s.gr", "--stats"], "");
        assert_eq!(engines(&scenario, "").contains("worklist"), ran.stderr.contains("worklist"));
        assert_eq!(ran.stdout, "20\n", "{rule}");
        ran.stderr.contains("worklist")
    };
    assert!(uses_worklist("0 if around(1, orthogonal) > 0 => 1"));
    assert!(uses_worklist("_ => max(cell, max(grid[q] for q in neighbours(pos, compass)))"));
    assert!(!uses_worklist("_ => grid[pos / 2]"));
}

#[test]
fn a_rule_once_a_tick_gets_the_worklist_unless_it_reads_the_time() {
    for (new, is_used) in [("1", true), ("1 + time % 1", false)] {
        let scenario = format!(
            "simulate on painted(filled(40, 40, 0), [(0, 0)], 1) {{
              cells {{ 0 if around(1, orthogonal) > 0 => {new} }}
              stop at 5 => sum(grid)
            }}"
        );
        let ran = Folder::new().write("s.gr", &scenario).run(&["run", "s.gr", "--stats"]);
        assert_eq!(ran.stderr.contains("worklist"), is_used);
        assert_eq!(engines(&scenario, "").contains("worklist"), is_used);
        assert_eq!(ran.success(), "21\n");
    }
}

#[test]
fn a_repeated_rule_on_a_large_grid_goes_by_tiles() {
    let numbers = "painted(filled(37, 41, 0), [(0, 0)], 1)";
    let characters = "painted(blank(2, 700), [(0, 0)], '#')";
    for (grid, rule, is_tiled) in [
        (numbers, "0 if around(1, orthogonal) > 0 => 1", true),
        // Its cells outgrow one byte, and then two.
        (numbers, "_ => max(cell, grid.get(pos + west, 0) * 3 / 2 + 1)", true),
        (characters, "'.' if around('#', orthogonal) > 0 => '#'", true),
        (numbers, "_ => max(cell, grid[(pos + west) % grid.size])", false),
    ] {
        let (_, stats) = answer_and_stats(&format!(
            "simulate on {grid} {{ tick {{ repeat {{ cells {{ {rule} }} }} }}; stop at 1 => grid }}"
        ));
        assert_eq!(stats.contains("tiles"), is_tiled, "{rule}\n{stats}");
    }
}

#[test]
fn a_simulation_that_only_settles_goes_by_tiles_and_knows_its_time() {
    for (other_stop, is_tiled) in [("", true), ("stop at 99 => (0, 0)", false)] {
        let scenario = format!(
            "simulate on painted(filled(37, 41, 90), [(3, 5)], 0) {{
               cells {{ _ => min(cell, 1 + min(grid[q] for q in neighbours(pos, compass))) }}
               stop on stable => (time, sum(grid))
               {other_stop}
             }}"
        );
        let (answer, stats) = answer_and_stats(&scenario);
        assert!(answer.starts_with("(36, "), "{answer}");
        assert_eq!(stats.contains("tiles"), is_tiled, "{stats}");
        assert!(stats.contains("formula"), "{stats}");
        assert_eq!(engines(&scenario, "").contains("tile"), is_tiled);
    }
}

#[test]
fn the_least_of_no_neighbours_is_an_error_on_a_large_grid_too() {
    for (rows, ways, is_error) in
        [(1, "[north, south]", true), (2, "[north, south]", false), (2, "[north, west]", true)]
    {
        let scenario = format!(
            "simulate on filled({rows}, 2000, 1) {{
               cells {{ _ => min(grid[q] for q in neighbours(pos, {ways})) }}
               stop at 1 => sum(grid)
             }}"
        );
        let ran = Folder::new().write("s.gr", &scenario).run(&["run", "s.gr", "--stats"]);
        assert_eq!(ran.stderr.contains("there are no items"), is_error, "{}", ran.stderr);
        assert_eq!(ran.stdout, if is_error { "" } else { "4000\n" });
    }
}

#[test]
fn a_stencil_looks_only_near_a_thin_front_on_a_large_grid() {
    for (side, is_followed) in [(200, true), (100, false)] {
        let scenario = format!(
            "simulate on painted(blank({side}, {side}), [(0, 0)], '*') {{
               cells {{ '.' if around('*', orthogonal) > 0 => '*' }}
               stop at 90 => count(find_all('*'))
             }}"
        );
        let ran = Folder::new().write("s.gr", &scenario).run(&["run", "s.gr", "--stats"]);
        assert!(ran.stderr.contains("stencil"), "{}", ran.stderr);
        assert_eq!(ran.stderr.contains("worklist"), is_followed, "{}", ran.stderr);
        assert_eq!(ran.success(), format!("{}\n", 91 * 92 / 2));
    }
}

#[test]
fn a_rule_that_reads_a_player_s_mark_gets_a_stencil() {
    let scenario = "
        input { line marks: word; grid of \".ab\" }
        simulate {
          tick { for mark in marks { cells { '.' if around(mark, orthogonal) > 0 => mark } } }
          stop on stable => grid
        }";
    let (answer, stats) = answer_and_stats_on(scenario, "ab\na.......b\n");
    assert_eq!(answer, "aaaaabbbb\n");
    assert!(stats.contains("stencil"), "{stats}");
}

#[test]
fn a_rule_that_reads_a_constant_made_from_the_input_gets_a_stencil() {
    let scenario = "
        input cases { line marks: word; grid of \".ab\" }
        const mark = max(marks)
        simulate {
          tick { cells { '.' if around(mark, orthogonal) > 0 => mark } }
          stop on stable => grid
        }";
    let (answer, stats) = answer_and_stats_on(scenario, "ab\na.......b\n\na\na.......b\n");
    assert_eq!(answer, "abbbbbbbb\naaaaaaaab\n");
    assert!(stats.contains("stencil"), "{stats}");
}
