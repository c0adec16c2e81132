//! A search that edits a grid or a collection tries one path at a time, for as long as that pays.

use crate::common::Folder;
use crate::kernels::{answer_and_stats, answer_and_stats_on};

/// Counts the paths between opposite corners that never come back to a cell.
fn corner_to_corner(declared: &str, marked: &str) -> String {
    format!(
        "total on blank(4, 4) {{
           {declared}
           agent you at (0, 0) {{ move any orthogonal; {marked} }}
           stop when you.pos == grid.last => 1
         }}"
    )
}

#[test]
fn a_path_may_be_marked_on_the_grid_in_a_set_or_in_a_list() {
    for (declared, marked) in [
        ("", "require cell != 'o'; grid[you.was] = 'o'"),
        ("var seen = {(0, 0)}", "require pos not in seen; seen += {pos}"),
        ("var path = [(0, 0)]", "require pos not in path; path.push(pos)"),
    ] {
        let (answer, stats) = answer_and_stats(&corner_to_corner(declared, marked));
        assert_eq!(answer, "184\n");
        assert!(stats.contains("backtracking"), "{marked}: {stats}");
    }
}

#[test]
fn paths_that_keep_meeting_are_left_to_a_method_that_keeps_states() {
    let (answer, stats) = answer_and_stats(
        "total on blank(1, 2) {
           var flips = 0
           tick { choose p in grid.positions; grid[p] = if grid[p] == 'o' then '.' else 'o'; flips += 1 }
           stop when flips == 60 => 1
         }",
    );
    assert_eq!(answer, format!("{}\n", 1_u64 << 60));
    assert!(!stats.contains("backtracking"), "{stats}");
}

#[test]
fn a_very_long_path_is_left_to_another_method() {
    let (answer, stats) = answer_and_stats(
        "search on blank(1, 3000) {
           maximise
           agent you at (0, 0) { cell = 'o'; move east }
           stop when you.pos == grid.last => time
         }",
    );
    assert_eq!(answer, "2999\n");
    assert!(!stats.contains("backtracking"), "{stats}");
}

#[test]
fn a_loop_of_ticks_that_edit_nothing_is_not_followed() {
    let (answer, stats) = answer_and_stats(
        "search on blank(1, 4) {
           var painted_cells = 0
           agent you at (0, 0) facing east {
             either { turn right } or { cell = 'o'; forward; require cell != 'o'; painted_cells += 1 }
           }
           stop on exhausted => max(reached(painted_cells))
         }",
    );
    assert_eq!(answer, "3\n");
    assert!(stats.contains("backtracking"), "{stats}");
}

/// The first case pays for backtracking in the second, which meets a division by zero at its third tick
/// before it tries the move that wins at once.
#[test]
fn an_error_beyond_the_nearest_stop_is_not_reported() {
    let scenario = "
        input cases { line goal, trap }
        search {
          var digits = [0] * 0
          tick { choose digit in 0..3; digits.push(digit); require 1 / (count(digits) - trap) < 9 }
          stop when count(digits) >= goal and digits[0] == 3 => digits
        }";
    let (answer, _) = answer_and_stats_on(scenario, "8 0\n1 3\n2 0\n");
    assert_eq!(answer, "[3, 0, 0, 0, 0, 0, 0, 0]\n[3]\n[3, 0]\n");
}

#[test]
fn the_nearest_stop_is_sought_by_backtracking_once_earlier_cases_have_paid() {
    let scenario = "
        input cases { line goal }
        search within 8 {
          var digits = [0] * 0
          tick { choose digit in 0..3; digits.push(digit) }
          stop when sum(digits) == goal => digits
        }";
    let (answer, stats) = answer_and_stats_on(scenario, "24\n7\n");
    assert_eq!(answer, "[3, 3, 3, 3, 3, 3, 3, 3]\n[1, 3, 3]\n");
    assert!(stats.contains("backtracking"), "{stats}");
}

#[test]
fn explain_names_it_or_says_what_keeps_it_from_applying() {
    let explain = |marked: &str| {
        let folder = Folder::new();
        folder.write("s.gr", corner_to_corner("", marked)).pipe(&["explain", "s.gr"], "").success()
    };
    let marked = "require cell != 'o'; grid[you.was] = 'o'";
    assert!(explain(marked).contains("backtracking, which tries one path at a time"));
    assert!(
        explain(&format!("{marked}; debug pos")).contains("backtracking: the run reads the time")
    );
}

#[test]
fn a_list_that_a_tick_edits_after_it_branches_is_its_own() {
    let (answer, _) = answer_and_stats(
        "total {
           var xs = [0]
           tick { var ys = [1]; choose k in 1..2; ys.push(k); xs.push(sum(ys)) }
           stop when count(xs) == 3 => sum(xs)
         }",
    );
    assert_eq!(answer, "20\n");
}

/// The first case pays for backtracking. In the second, the first move leads to a tick with no end, or to
/// lists that keep doubling, and the last move wins at once.
#[test]
fn a_tick_beyond_the_nearest_stop_may_have_no_end() {
    for endless in [
        "while n != 0 { n = n % 7 + 1 }",
        "for _ in 1..n * 1000 { for i in 1..n * 1_000_000_000 { n = (n * 31 + i) % 65536 + 1 } }",
        "if n != 0 { require found > 0 }",
        "if n != 0 { digits = digits + digits }",
        "if trap != 0 { table = [row + row for row in table + table] }",
    ] {
        let scenario = format!(
            "input cases {{ line goal, trap }}
             const found = first(n for n in 1..1_000_000_000_000_000 if n * trap % 7 == 9 * trap)
             search {{
               var digits = [0] * 0
               var table = [[1]]
               tick {{
                 var n = trap * count(digits)
                 {endless}
                 choose digit in 0..3
                 digits.push(digit)
               }}
               stop when count(digits) >= goal and digits[0] == 3 => time
             }}"
        );
        assert_eq!(answer_and_stats_on(&scenario, "8 0\n1 1\n").0, "8\n1\n");
    }
}

#[test]
fn a_path_that_holds_a_large_grid_for_each_tick_is_left_to_another_method() {
    let (answer, stats) = answer_and_stats(
        "search on blank(400, 400) {
           maximise
           agent you at (0, 0) { move east; require was(grid)[pos] == '.'; cell = 'o' }
           stop when you.pos.col == 70 => time
         }",
    );
    assert_eq!(answer, "70\n");
    assert!(!stats.contains("backtracking"), "{stats}");
}

#[test]
fn a_path_that_holds_very_many_edits_is_left_to_another_method() {
    let (answer, stats) = answer_and_stats(
        "total {
           var xs = [0]
           tick { xs.push(0); for _ in 1..30_000 { xs[0] = 1 - xs[0] } }
           stop when count(xs) == 70 => 1
         }",
    );
    assert_eq!(answer, "1\n");
    assert!(!stats.contains("backtracking"), "{stats}");
}
