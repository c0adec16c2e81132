//! Functions, jumps, other files, and groups that grow.

use crate::common::Folder;
use crate::engines::{assert_prints, assert_prints_on, assert_refused};

#[test]
fn recursion_goes_a_million_deep_and_has_a_limit() {
    let depth = "fn depth(n) = if n == 0 then 0 else 1 + depth(n - 1)\nprint depth(1_000_000)";
    assert_prints_on(&["jit", "auto"], depth, "", "1000000");
    let error = Folder::new()
        .write("a.gr", "fn f(n) = f(n + 1)\nprint f(0)")
        .run(&["run", "a.gr"])
        .failure(3);
    assert!(error.contains("the calls of `f` go more than 2097152 deep"), "{error}");
}

#[test]
fn a_recursive_function_can_order_its_own_value() {
    let turned = "fn f(k) = if k == 0 then [1, 2] else [x for x in f(k - 1) by -x]";
    assert_prints(&format!("{turned}\nprint f(2), max(x for x in f(1) by -x)"), "", "[2, 1] 1");
    let least = "fn f(k) = if k == 0 then [4, 2] else [min(x for x in f(k - 1) by -x), k]";
    assert_prints(&format!("{least}\nprint f(2)"), "", "[4, 2]");
}

#[test]
fn a_mistake_in_a_map_beside_a_recursive_call_is_reported() {
    for map in ["{f(k - 1): nothing}", "{f(k - 1): nothing for x in 1..k}"] {
        let scenario = format!("fn f(k) = if k == 0 then 1 else count({map})\nprint f(2)");
        assert_refused(&scenario, "", &["`nothing`"]);
    }
}

#[test]
fn a_recursive_function_can_add_its_own_value_to_a_set() {
    let grow = "fn grow(s, k) { var t = s + {k}; if k < 3 { t += grow(t, k + 1) }; t }";
    assert_prints(&format!("{grow}\nprint grow({{9}}, 0)"), "", "{0, 1, 2, 3, 9}");
}

#[test]
fn a_recursive_function_takes_its_type_from_all_its_values() {
    assert_prints(
        "fn half(n) = if n == 0 then 1 else half(n - 1) * 0.5\nprint half(2)",
        "",
        "0.25",
    );
    let parity = "fn even(n) = n == 0 or odd(n - 1)\nfn odd(n) = n != 0 and even(n - 1)\nprint even(10), odd(10)";
    assert_prints(parity, "", "true false");
    let subsets = "fn subsets(xs) {
        if count(xs) == 0 { return [[]] }
        const rest = subsets(drop(xs, 1))
        rest + [[xs[0]] + s for s in rest]
    }
    print subsets([1, 2])";
    assert_prints(subsets, "", "[[], [2], [1], [1, 2]]");
}

#[test]
fn a_memo_knows_what_the_function_reads() {
    let run = "simulate {
        var step = 1
        tally log = [0] * 0
        memo fn f(n) = if n == 0 then 0 else step + f(n - 1)
        tick { log += [f(3)]; step += 1 }
        stop at 3 => log
    }";
    assert_prints(run, "", "[3, 6, 9]");
    assert_refused(
        "memo fn f(n) = f((n + 1) % 3)\nprint f(0)",
        "",
        &["`f(0)` needs its own value", "in `f(2)`"],
    );
}

#[test]
fn an_error_shows_the_calls_that_led_to_it() {
    let text = "fn inner(p, xs) = xs[p.row]\nfn outer(n) {\nvar m = n + 1\ninner((m, 0), [1])\n}\nprint outer(4)";
    assert_refused(
        text,
        "",
        &[
            "test.gr:1:",
            "in `inner((5, 0), …)`, called at test.gr:4",
            "in `outer(4)`, called at test.gr:6",
        ],
    );
}

#[test]
fn a_jump_undoes_nothing_and_leaves_one_loop() {
    let text = "var log = []
        for a in 1..3 { for b in 1..3 { if b == 2 { continue }; if a + b == 5 { break }; log.push((a, b)) } }
        var n = 0
        repeat { n += 1; if n == 4 { break } }
        print log, n";
    assert_prints(text, "", "[(1, 1), (1, 3), (2, 1), (3, 1), (3, 3)] 4");
}

#[test]
fn the_new_words_are_still_names() {
    let text = "rule break { n += 1 }\nrule debug(x) { n += x }\nfn pop(xs) = 7\nvar while = 2\nconst return = 5
        simulate { var n = return -1; tick { break; debug(while); n += pop([1]) }; stop at 1 => n }";
    assert_prints(text, "", "14");
}

#[test]
fn a_stop_among_the_actions_ends_the_tick_and_competes_by_cost() {
    let run = "simulate { var n = 0; tick { for i in 1..9 { n += i; if n > 5 { stop => \"{i} {n}\" } } }; tick { n = 0 } }";
    assert_prints(run, "", "3 6");
    let search = "search { var n = 0; tick { choose d in [1, 2]; n += d; cost 3 * d - 2; if n == 4 { stop => cost } }; stop when n > 4 => -1 }";
    assert_prints(search, "", "4");
}

#[test]
fn a_constant_sees_the_variables_and_the_grid_above_it() {
    let text =
        "input { grid of \".#\" }\nconst before = grid[0, 0]\nvar n = 1\nn += 1\ngrid[0, 0] = '#'
        const twice, after = 2 * n, grid[0, 0]\nfn plus(x) = x + n\nn += 1
        print before, twice, after, plus(1)";
    assert_prints(text, ".", ". 4 # 4");
}

#[test]
fn a_new_member_acts_from_the_next_tick_and_blocks_at_once() {
    let run = "simulate on blank(1, 4) {
        wall at bots
        tick { if time == 1 { spawn bots at (0, 1) } }
        agents bots at [(0, 0)] { move east else wait }
        stop at 2 => [b.pos.col for b in bots]
    }";
    assert_prints(run, "", "[0, 2]");
}

#[test]
fn a_used_file_is_found_from_its_user_and_named_in_errors() {
    let folder = Folder::new();
    folder
        .write("lib/a.gr", "use \"b.gr\"\nfn f(n) = g(n) + 1")
        .write("lib/b.gr", "\nfn g(n) = 6 / n");
    folder.write("main.gr", "use \"lib/a.gr\"\nuse \"lib/b.gr\"\nprint f(2)\nprint f(0)");
    let ran = folder.run(&["run", "main.gr"]);
    assert!(ran.stderr.contains("had printed:\n4\n"), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("b.gr:2:11") && ran.stderr.contains("called at main.gr:4"),
        "{}",
        ran.stderr
    );
    folder.write("lib/b.gr", "use \"a.gr\"");
    assert!(folder.run(&["run", "main.gr"]).failure(2).contains("which is a circle"));
}

#[test]
fn a_function_that_is_reached_through_an_inlined_one_serves_every_call() {
    let functions = "fn f(n) = walk(n, {n})\n\
        memo fn walk(n, seen) = max((1 + walk(x, seen + {x}) for x in [n / 2] if x not in seen), 0)";
    assert_prints(
        &format!("{functions}\nprint [f(i) for i in 0..20 if i > 18], f(2)"),
        "",
        "[5, 5] 2",
    );
}

#[test]
fn recursion_can_be_undone_unless_it_changes_a_collection() {
    // Each call's last round adds 100 and then fails, so f(n) = 1 + f(n - 1) + … + f(0).
    let rounds = "fn f(n) {
        var left, total = n, 1
        repeat { total += 100; require left > 0; left -= 1; total += f(left) - 100 }
        total
    }
    print f(0), f(5)";
    assert_prints(rounds, "", "1 32");
    // The sums that are kept are 1, 2 and 4. The 8 of f(4) is undone.
    let tries = "fn f(n) {
        var total = 1
        { require n > 1; total += 2 * f(n - 1) - 1; require total < 8 } else total += 0
        total
    }
    print [f(n) for n in 1..5]";
    assert_prints(tries, "", "[1, 2, 4, 1, 2]");
    assert_refused(
        "fn f(n) { var xs = [n]; repeat { require count(xs) < n; xs.push(f(n - 1)) }; sum(xs) }\nprint f(3)",
        "",
        &["cannot call itself where a change to a collection"],
    );
}

#[test]
fn a_memo_keeps_nothing_that_is_undone() {
    for (function, call) in [
        ("memo fn size(l) = count(l[0])", "size(xs)"),
        ("memo fn size(n) = count(xs[n])", "size(0)"),
        ("memo fn size(l) = if l == [] then 0 else 1 + size(drop(l, 1))", "size(xs[0])"),
        ("memo fn same(l, n) = if n == 0 then l else same(l, n - 1)", "count(same(xs[0], 2))"),
    ] {
        let scenario = format!(
            "var xs = [[4]]
             xs[0][0] = 3
             {function}
             {{ xs[0].push(5); require {call} == 0 }} else {{}}
             print {call}
             xs[0].push(5)
             print {call}"
        );
        assert_prints(&scenario, "", "1\n2");
    }
}

#[test]
fn what_was_found_in_a_grid_is_forgotten_when_a_change_is_undone() {
    let scenario = "
        fn many(g, c, n) = if n == 0 then count(find_all(g, c)) else many(g, c, n - 1)
        search steps(g) on g {
          wall '#'
          agent you at (0, 0) { move any orthogonal }
          stop when you.pos == grid.last => time
          stop on exhausted => -1
        }
        var board = blank(70, 70)
        board[5, 5] = '#'
        for c in \"#\" {
          { board[0, 1] = c; board[1, 0] = c; require many(board, c, 1) + steps(board) == 0 } else {}
          print many(board, c, 1), steps(board)
        }";
    assert_prints(scenario, "", "1 138");
}

#[test]
fn a_recursive_call_s_list_is_not_taken_for_text() {
    for (value, wanted) in [
        ("reversed(f(d - 1))", "[2, 1]"),
        ("drop(f(d - 1), 1)", "[2]"),
        ("take(f(d - 1) + [3, 4], 3)", "[1, 2, 3]"),
    ] {
        assert_prints(
            &format!("fn f(d) = if d == 0 then [1, 2] else {value}\nprint f(1)"),
            "",
            wanted,
        );
    }
    assert_prints("fn f(d) = if d == 0 then \"ab\" else reversed(f(d - 1))\nprint f(1)", "", "ba");
}

#[test]
fn a_return_with_no_value_does_not_make_return_a_name() {
    assert_prints("fn f(a) { return (1 + a) }\nrule r { return }\nprint f(1)", "", "2");
}

#[test]
fn a_list_that_a_fold_picks_is_not_the_fold_s_items() {
    let scenario = "input { line n }
        print counts(first([1, x] for x in [n])), join(max([x, 2] for x in [n, 1]), \"-\")";
    assert_prints(scenario, "5", "{1: 1, 5: 1} 5-2");
}
