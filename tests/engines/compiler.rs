//! Cases in which an engine must not rely on an address, a size or a value that it had earlier.

use crate::common::Folder;

fn on_every_engine(scenario: &str, input: &str, expected: &str) {
    for engine in ["interpreter", "jit", "auto"] {
        let args = ["run", "s.gr", "--engine", engine];
        assert_eq!(
            Folder::new().write("s.gr", scenario).pipe(&args, input).success(),
            expected,
            "{engine}"
        );
    }
}

#[test]
fn a_long_repeat_reads_the_cells_that_it_has_written() {
    // 5,001 flips of one cell, with a count of the rounds that found it dark.
    let scenario = "
        input { grid of \".#\" }
        simulate {
          var rounds = 0
          var dark = 0
          tick {
            repeat {
              require rounds < 5001
              rounds += 1
              if grid[(0, 0)] == '.' { dark += 1; grid[(0, 0)] = '#' } else { grid[(0, 0)] = '.' }
            }
          }
          stop at 1 => \"{dark} {grid}\"
        }";
    on_every_engine(scenario, "..\n", "2501 #.\n");
}

#[test]
fn undoing_brings_back_a_grid_in_a_variable() {
    let scenario = "
        simulate {
          var table = filled(2, 2, 7)
          var total = 0
          tick { { table = filled(2, 2, total); require total < 0 } else { total += table[(1, 1)] } }
          stop at 3 => total
        }";
    on_every_engine(scenario, "", "21\n");
}

#[test]
fn a_loop_that_shrinks_its_own_grid_is_held_to_the_new_size() {
    let scenario = "
        simulate {
          var table = filled(2, 2, 0)
          tick { for p in table.positions { table = filled(1, 1, table[p] + 1) } }
          stop at 1 => table
        }";
    let error = Folder::new().write("s.gr", scenario).pipe(&["run", "s.gr"], "").failure(2);
    assert!(error.contains("(0, 1) is off the 1 by 1 grid"), "{error}");
}

#[test]
fn code_that_was_tuned_to_one_case_is_not_used_for_the_next() {
    // Each case has enough states to be tuned. The way is along two sides, with one turn.
    let scenario = "
        input cases { line rows, cols, stride }
        const far = (rows - 1, cols - 1)
        search on blank(rows, cols) {
          agent a at (0, 0) facing east { either { move heading * stride } or { turn any [left, right] } }
          stop when a.pos == far => time
        }";
    let ran = Folder::new()
        .write("s.gr", scenario)
        .pipe(&["run", "s.gr"], "801 1201 2\n1201 801 2\n1201 801 1\n5 5 4\n");
    assert_eq!(ran.success(), "1001\n1001\n2001\n3\n");
}

#[test]
fn an_error_in_a_compiled_loop_is_found_from_the_values_before_it() {
    let scenario =
        "var xs = [3]\nvar n = 0\nfor i in 1..5 { xs[0] -= 1; n += 1; n = [n, n][xs[0] - 1] }";
    let error = Folder::new().write("s.gr", scenario).pipe(&["run", "s.gr"], "").failure(2);
    assert!(error.contains("index -1 is out of range"), "{error}");
}

#[test]
fn empty_sets_of_two_types_in_one_state_stay_apart() {
    let scenario = "
        input { grid of \".*\" }
        search {
          var stars = find_all('*')
          var letters = {'a'} - {'a'}
          tick { stars += {(0, 0)}; letters += {'b'} }
          stop when 'b' in letters and (0, 0) in stars => time
        }";
    on_every_engine(scenario, "..\n", "1\n");
}

#[test]
fn undoing_a_loop_takes_back_each_of_its_local_lists() {
    let scenario = "
        simulate {
          var tries = 0
          var seen = {1}
          tick {
            {
              seen += {2}
              for last in reversed(1..tries + 2) { var xs = [0] * (last + 1); xs[last] = 1; seen += {xs[0]} }
              require tries < 0
            } else { tries += 1 }
          }
          stop at 2 => (tries, count(seen))
        }";
    on_every_engine(scenario, "", "(2, 1)\n");
}

#[test]
fn a_large_search_with_long_keys_has_one_answer_on_every_engine() {
    // The counters have 18 bits. `far` adds 14 that never change, which makes too many for a table.
    let scenario = "
        search {
          var a in 0..511 = 0
          var b in 0..511 = 0
          var far in 0..16000 = 9000
          tick { either { a = (a + 1) % 400 } or { b = (b + 1) % 400 } or { far = 9000 } }
          stop when a == 399 and b == 398 and far > 0 => time
        }";
    on_every_engine(scenario, "", "797\n");
}

#[test]
fn a_cost_that_overflows_on_the_way_to_a_closed_state_is_an_error() {
    for (out, back) in [(5, i64::MAX), (i64::MAX - 3, 9)] {
        let scenario = format!(
            "search {{
               var n in 0..2 = 0
               tick {{ if n == 0 {{ n = 1; cost {out} }} else {{ n = 0; cost {back} }} }}
               stop when n == 2 => cost
               stop on exhausted => -1
             }}"
        );
        for engine in ["auto", "interpreter"] {
            let ran = Folder::new()
                .write("s.gr", &scenario)
                .pipe(&["run", "s.gr", "--engine", engine], "");
            assert!(ran.failure(2).contains("a path costs more than"), "{engine}");
        }
    }
}

#[test]
fn a_list_that_is_never_built_is_still_held_to_the_limit() {
    for list in ["enumerate(1..n * n)", "rectangle((0, 0), (n, n))", "pairs(1..n)"] {
        let scenario = format!("input {{ line n }}\nprint first(a for a, b in {list} if b > 1)");
        let error =
            Folder::new().write("s.gr", &scenario).pipe(&["run", "s.gr"], "20000\n").failure(3);
        assert!(error.contains("past the limit"), "{error}");
    }
}

#[test]
fn a_rectangle_with_no_columns_has_no_rows_to_go_through() {
    let scenario = "
        simulate {
          var total = 0
          tick {
            for p in rectangle((0, 1), (1_000_000_000 + total, 0)) { total += p.row }
            for p in blank(1_000_000_000 + total, 0).positions { total += p.row }
            total += 1
          }
          stop at 1000 => total
        }";
    on_every_engine(scenario, "", "1000\n");
}

#[test]
fn a_large_hash_table_finds_runs_of_neighbouring_keys() {
    // 4,000 runs of 20 keys, too far apart for a box. Of each run's 22 probes, 20 find their value.
    let scenario = "
        const m = {(r * 1_000_003, c): c for r in 1..4000 for c in 1..20}
        print sum(m.get((r * 1_000_003, c), 1000) for r in 1..4000 for c in 0..21)";
    on_every_engine(scenario, "", &format!("{}\n", 4000 * (210 + 2000)));
}

#[test]
fn a_grid_is_one_state_however_it_came_back_to_its_large_cells() {
    let scenario = "
        input {
          line rows, cols
          grid rows by cols spaced of 0..5000000000
        }
        search {
          tick {
            choose c in 0..1
            grid[(0, c)] = 5000000000 - grid[(0, c)]
          }
          stop on exhausted => time
        }";
    for cells in ["5000000000 5000000000", "0 5000000000", "0 0"] {
        on_every_engine(scenario, &format!("1 2\n{cells}\n"), "2\n");
    }
}

#[test]
fn a_large_group_acts_in_reading_order_wherever_it_stands() {
    // Member `n` stands in row `-n / 10 * spread`, so the last ten act first.
    for spread in [1, 1_000_000] {
        let scenario = format!(
            "simulate on blank(1, 1) {{
               edges endless '.'
               var order = []
               agents g at {{(0, n) for n in 0..99}} {{
                 var n = pos.col
                 if time == 1 {{ pos = (-(n / 10) * {spread}, n % 5 - 2) }} else {{ order += [n] }}
               }}
               stop at 2 => take(order, 12)
             }}"
        );
        on_every_engine(&scenario, "", "[90, 95, 91, 96, 92, 97, 93, 98, 94, 99, 80, 85]\n");
    }
}

#[test]
fn functions_of_numbers_at_their_corners() {
    let scenario = "
        input cases { line a, b }
        print gcd(a, b), lcm(a, b), pow(a, 2, 1000), floor(real(b) / 4), code(char(55290 + b))";
    let input = "-12 -18\n0 0\n3037000500 5\n-9223372036854775807 -1\n7 3000\n";
    let expected = "6 36 144 -5 55272\n0 0 0 0 55290\n5 3037000500 0 1 55295\n\
        1 9223372036854775807 249 -1 55289\n1 21000 49 750 58290\n";
    on_every_engine(scenario, input, expected);
}

#[test]
fn a_grid_is_shifted_along_every_axis() {
    let scenario = "
        input { line n }
        const flat = grid_of([[0, 1, n], [3, 4, 5]])
        const solid = painted(painted(filled(2, n, 2, 0), [(0, 0, 0)], 1), [(1, 1, 0)], 2)
        print shifted(flat, (1, -4)).values, shifted(solid, (1, 0, 1)).values
        print shifted(grid_of([\"a█\", \"cd\"]), (n + 1, 1)).values";
    let expected = "[4, 5, 3, 1, 2, 0] [0, 0, 0, 2, 0, 1, 0, 0]\n[d, c, █, a]\n";
    on_every_engine(scenario, "2\n", expected);
}

#[test]
fn code_for_small_numbers_is_not_used_on_a_later_case_with_others() {
    let scenario = "
        input cases { line xs[2] }
        print xs[0] / 2, xs[1] % 5, sum(xs)";
    let cases = "7 3\n-7 -3\n4611686018427387904 4611686018427387903\n";
    on_every_engine(
        scenario,
        cases,
        "3 3 10\n-4 2 -10\n2305843009213693952 3 9223372036854775807\n",
    );
    let overflowing = "7 3\n4611686018427387904 4611686018427387904\n";
    let ran = Folder::new()
        .write("s.gr", scenario)
        .pipe(&["run", "s.gr", "--engine", "jit"], overflowing);
    assert_eq!(ran.stdout, "3 3 10\n");
    assert!(ran.stderr.contains("does not fit in a 64-bit integer"), "{}", ran.stderr);
}

#[test]
fn a_total_has_the_value_that_its_engine_gives() {
    let scenario = "
        total on blank(3, 3) {
          agent you at (0, 0) { move any [south, east] }
          stop when you.pos == grid.last => 1
        }";
    on_every_engine(scenario, "", "6\n");
}

#[test]
fn what_follows_a_wall_is_no_error_and_no_stop() {
    let scenario = "
        input { grid of \".#\" }
        wall '#'
        search {
          tally paid = 0
          agent you at (0, 0) { move any orthogonal; paid += {'.': 2}[cell] }
          stop when you.cell == '#' or you.pos == (0, 2) => \"{time} {paid}\"
        }";
    on_every_engine(scenario, ".#.\n...\n", "4 8\n");
}

#[test]
fn a_value_is_kept_only_while_its_loop_leaves_it_unchanged() {
    let scenario = "
        var xs, total = [1, 2], 0
        for i in 1..3 { for j in 1..2 { total += max(xs) }; xs[0] += 10 }
        print total
        for i in 1..3 { if i > 3 { print min(drop(xs, 2)) } }
        simulate on grid_of([[1, 2, 3]]) {
          cells { _ if cell == max(grid) => 0, _ => cell + 1 }
          stop at 2 => sum(grid)
        }";
    on_every_engine(scenario, "", "68\n4\n");
}

#[test]
fn a_member_that_only_shares_a_bucket_is_not_at_the_place() {
    let scenario = "
        simulate on blank(300, 300) {
          tally met = 0
          agents g at [(i, i * i % 300) for i in 0..299] {
            if (pos + south) % grid.size in [other.pos for other in g] { met += 1 }
            move east else wait
          }
          stop at 20 => met
        }";
    on_every_engine(scenario, "", "20\n");
}

#[test]
fn records_with_words_and_lists_reach_compiled_code_whole() {
    let scenario = r#"
        input cases {
          line n
          lines n counts "{name: word} {sizes[]}"
          lines count(counts) notes "{row}: {note: text}"
          lines signs "{row} {ways[]: word}" until "0"
        }
        print [(c.name, sum(c.sizes)) for c in counts], [own.note for own in notes]
        print [(s.row, join(s.ways, "+")) for s in signs]"#;
    let case = "3\nelephants 1 2 3\né 4\nb -5 6\n1: a b\n2: c, d\n3: e\n7 NL SR\n8 *\n9 a b c\n0\n";
    let answer =
        "[(elephants, 6), (é, 4), (b, 1)] [a b, c, d, e]\n[(7, NL+SR), (8, *), (9, a+b+c)]\n";
    let plain = |text: &str| text.replace('é', "x").replace("c, d", "c d");
    let input = [case, &plain(case), &plain(case)].concat();
    on_every_engine(scenario, &input, &[answer, &plain(answer), &plain(answer)].concat());
}
