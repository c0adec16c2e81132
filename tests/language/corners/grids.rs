//! Which grid a name means, edges, `cells` and `rewrite`.

use crate::engines::{assert_prints, assert_prints_on, assert_refused};

#[test]
fn grid_is_the_current_one_in_a_run_and_the_inputs_elsewhere() {
    let scenario = "
        input { grid of \".o\" }
        simulate ball { stop at 0 => find('o') }
        simulate {
          rewrite east \"o.\" => \".o\"
          stop at 2 => (find('o'), ball, ball on grid)
        }
        print find('o')";
    assert_prints(scenario, "o...", "((0, 2), (0, 0), (0, 2))\n(0, 0)");
}

fn endless(item: &str, result: &str) -> String {
    format!(
        "input {{ grid of \".o\" }}
         edges endless '.'
         simulate {{ {item}; stop at 3 => {result} }}"
    )
}

#[test]
fn an_endless_grid_grows_but_keeps_its_size() {
    let roll = "rewrite west \"o.\" => \".o\"";
    assert_prints(&endless(roll, "(grid.size, find('o'))"), "o.", "((1, 2), (0, -3))");
    // A diamond of radius 3 has 1 + 4 + 8 + 12 cells.
    let grow = "cells { '.' if around('o', orthogonal) > 0 => 'o' }";
    assert_prints(&endless(grow, "count(find_all('o'))"), "o.", "25");
}

#[test]
fn the_endless_background_cannot_be_found_or_rewritten() {
    assert_refused(&endless("", "find_all('.')"), "o.", &["fills an endless grid"]);
    assert_refused(&endless("rewrite east \"..\" => \"oo\"", "0"), "o.", &["background"]);
}

#[test]
fn a_search_on_an_endless_grid_goes_round_the_map() {
    // Two steps north, two east and two south.
    let scenario = "
        input { grid of \".#SE\" }
        edges endless '.'
        wall '#'
        search { agent a at 'S' { move any orthogonal }; stop when a.cell == 'E' => time }";
    assert_prints(scenario, ".#.\nS#E\n.#.", "6");
}

fn rewritten(edges: &str, rule: &str, row: &str, expected: &str) {
    let scenario = format!(
        "input {{ grid of any }}; edges {edges}; simulate {{ rewrite {rule}; stop at 1 => grid }}"
    );
    assert_prints(&scenario, row, expected);
}

#[test]
fn rewrite_matches_the_grid_as_it_stood() {
    rewritten("wall", "east \"o.\" => \".o\"", "oo..o", "o.o.o");
}

#[test]
fn rewrite_scans_against_its_direction_without_overlap() {
    rewritten("wall", "east \"22\" => \".4\"", "222", "2.4");
    rewritten("wall", "west \"22\" => \".4\"", "222", "4.2");
}

#[test]
fn rewrite_wraps_and_succeeds_with_no_match() {
    rewritten("wrap", "east \"o.\" => \".o\"", "..o", "o..");
    rewritten("wall", "east \"o.\" => \".o\"", "..o", "..o");
}

#[test]
fn cells_change_at_once_by_the_first_arm() {
    let scenario = "
        input { grid of \".ab\" }
        simulate {
          cells { '.' if around('a', orthogonal) > 0 => 'a', '.' => 'b', 'a' => '.' }
          stop at 1 => grid
        }";
    assert_prints(scenario, "a..b", ".abb");
}

#[test]
fn wrapping_edges_hold_for_moves_neighbours_and_regions() {
    let scenario = "
        input { grid of \".#\" }
        edges wrap
        print count(regions('#', orthogonal)), around('#', [west], (0, 0)), grid[0, -1]
        simulate { agent a at (0, 0) { move (0, -6) }; stop at 1 => a.pos }";
    assert_prints(scenario, "#..#", "1 1 #\n(0, 2)");
}

#[test]
fn regions_with_a_function_need_no_grid_and_may_lie_beyond_it() {
    let rows = "fn level(p, q) = p.row == q.row
                print [count(part) for part in regions(blank(2, 3).positions, orthogonal, level)]";
    assert_prints(rows, "", "[3, 3]");
    assert_prints(&format!("input {{ grid of \".\" }}\n{rows}"), ".", "[3, 3]");
    let around = "input { grid of \".#\" }
                  edges wrap
                  fn any_two(p, q) = p != q
                  print count(regions(find_all('#'), orthogonal, any_two))";
    assert_prints(around, "#..#", "1");
}

fn on_endless(rule: &str) -> String {
    format!(
        "simulate on blank(2, 2) {{
           edges endless '.'
           agent pen at (0, 0) facing east {{ forward; forward; forward }}
           cells {{ '.' if {rule} => '#' }}
           stop at 5 => count(find_all('#'))
         }}"
    )
}

#[test]
fn a_rule_that_reads_its_position_covers_an_endless_grid() {
    for (rule, expected) in [
        ("pos == pen.pos", "5"),
        ("pos == -pen.pos * 3", "5"),
        ("manhattan(pos, pen.pos) <= 1", "25"),
        ("pos in {(40, 40), (-40, 3)}", "2"),
        ("any(pos + d == pen.pos for d in diagonal)", "20"),
        ("inside(pos)", "4"),
        ("pos == (0, 0) or pos.row < 3 and grid[pos + north] == '#'", "3"),
        ("pos == (0, 0) or pos.col > -90 and grid[pos + (0, 30)] == '#'", "3"),
    ] {
        assert_prints_on(&["interpreter", "auto"], &on_endless(rule), "", expected);
    }
}

#[test]
fn a_rule_that_changes_an_endless_stretch_is_refused() {
    for rule in ["pos.row == 7", "pos.col < 0", "pos.row == -pos.col"] {
        let folder = crate::common::Folder::new();
        let error = folder.write("test.gr", on_endless(rule)).run(&["run", "test.gr"]).failure(2);
        assert!(error.contains("at any distance"), "{error}");
    }
}

#[test]
fn a_grid_with_no_cells_suits_every_function() {
    let questions = "rim(g), g.lines, g.values, g.positions, find_all(g, '.'), ray(g, (0, 0), east), \
                     regions(g, '.', compass), shifted(g, (1, 1)).values, rotated(g).values, \
                     mirrored(g).values, transposed(g).lines, painted(g, [], '#').values";
    for size in ["0 0", "0 2", "2 0"] {
        let scenario = format!(
            "input {{ line rows, cols }}\nvar g = blank(rows, cols)\nprint {questions}\nprint (0, 0) in rim(g)"
        );
        assert_prints(&scenario, size, "[] [] [] [] {} [] [] [] [] [] [] []\nfalse");
    }
}

#[test]
fn a_line_is_a_row_whatever_its_cells_are() {
    let scenario = "var g = blank(2, 2)\ng[0, 1] = char(10)\nprint [count(row) for row in g.lines], count(g.lines[0])";
    assert_prints(scenario, "", "[2, 2] 2");
}

#[test]
fn regions_cover_what_is_written_outside_an_endless_map() {
    let scenario = "
        simulate on grid_of([\"#.#\"]) {
          edges endless '.'
          tick { grid[-1, 0] = '#'; grid[5, -70] = '#' }
          stop at 1 => (regions('#', orthogonal), regions('x', orthogonal))
        }";
    assert_prints(scenario, "", "([{(-1, 0), (0, 0)}, {(0, 2)}, {(5, -70)}], [])");
}

#[test]
fn turning_an_endless_grid_keeps_only_its_map() {
    for turned in ["rotated(grid)", "mirrored(grid)", "transposed(grid)", "shifted(grid, east)"] {
        let scenario = format!(
            "simulate on grid_of([\"#.\"]) {{
               edges endless '.'
               tick {{ grid[-1, 0] = '#'; grid = {turned} }}
               stop at 1 => count(find_all('#'))
             }}"
        );
        assert_prints(&scenario, "", "1");
    }
}

#[test]
fn a_grid_of_grids_is_pasted_or_filled_by_the_depth_of_the_value() {
    let scenario = "
        var g = grid_of([[filled(1, 1, 1), filled(1, 1, 2), filled(1, 1, 3)]])
        g[(0, 0)..(0, 0)] = g[(0, 1)..(0, 1)]
        g[(0, 1)..(0, 2)] = filled(1, 1, 7)
        print g";
    assert_prints(scenario, "", "2 7 7");
}

#[test]
fn a_mismatch_says_which_grid_is_endless() {
    let scenario = endless("", "grid == blank(1, 1)");
    assert_refused(&scenario, "", &["an endless grid of characters with a grid of characters"]);
}

#[test]
fn find_takes_a_grid_of_any_cells() {
    let texts = "const g = grid_of([[\"..\", \"AB\", \"..\"]])\n";
    let walk = "simulate on g { agent a at \"AB\" { move east }; stop at 1 => a.pos }";
    assert_prints(&format!("{texts}{walk}"), "", "(0, 2)");
    assert_refused(&format!("{texts}print find(g, \"C\")"), "", &["has no \"C\""]);
    assert_refused(&format!("{texts}print find(g, \"..\")"), "", &["at (0, 0) and at (0, 2)"]);
}

#[test]
fn a_mistake_with_a_grid_names_what_was_written() {
    for (text, words) in [
        ("var c = filled(2, 2, 2, 0); c[(0, 0, 0)..(0, 1, 1)] = filled(2, 2, 1)", "pasted over"),
        ("print regions(blank(1, 1), 0, orthogonal)", "`regions` cannot take"),
        ("print filled(2, 2, 2, 0)[0]", "grid[level, row, col]"),
    ] {
        assert_refused(text, "", &[words]);
    }
}
