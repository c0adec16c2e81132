//! Operators, the library, printing and layout.

use crate::engines::{assert_prints, assert_refused};

/// Each expression prints its value, where `n` is 7 and the grid has the rows `ab.` and `.a.`.
#[track_caller]
fn assert_values(table: &[(&str, &str)]) {
    let prints: String = table.iter().flat_map(|(expr, _)| ["print ", expr, "\n"]).collect();
    let values: String = table.iter().flat_map(|(_, value)| [value, "\n"]).collect();
    let scenario = format!("input {{ line n; grid of \".ab\" }}\n{prints}");
    assert_prints(&scenario, "7\nab.\n.a.\n", &values);
}

#[test]
fn numbers() {
    assert_values(&[
        ("-n / 2, -n % 3, n % -3, 1 + 2 * n, n - 2 - 1", "-4 2 1 15 4"),
        ("n & 5, n | 8, 1 << n, n >> 1, xor(n, 2), bits(n)", "5 15 128 3 5 3"),
        ("real(n) / 2, n / 2.0, floor(-0.5), ceil(0.5), round(2.5)", "3.5 3.5 -1 1 3"),
        ("pow(n, 2), sqrt(n + 9), gcd(n, 21), lcm(n, 3), abs(-n), sign(-n)", "49 4.0 7 21 7 -1"),
        ("min(n, 3, 5), max(n, 7.5), n in 1..n - 1, not n == 1 and true", "3 7.5 false true"),
    ]);
}

#[test]
fn positions() {
    assert_values(&[
        ("(1, 2) + n * north, -(n, 1), (n, -1) % (3, 3)", "(-6, 2) (-7, -1) (1, 2)"),
        ("manhattan((0, 0), (n, -2)), chebyshev((0, 0), (n, -2))", "9 7"),
        (
            "rotate(north, right), dir('v'), spell([west, northeast], \"12345678\")",
            "(0, 1) (1, 0) 72",
        ),
        ("rectangle((0, 0), (1, 0)), count(bounds([(0, n), (2, 5)]))", "[(0, 0), (1, 0)] 9"),
    ]);
}

#[test]
fn collections() {
    assert_values(&[
        ("[1, n] + [1], [1, n, 1] - [1], [n] * 2, (1..n)[5..9]", "[1, 7, 1] [7] [7, 7] [6, 7]"),
        ("{n, 1} + {2}, {n, 1} & {n}, {n: 1} + {n: 2, 0: 3}", "{1, 2, 7} {7} {0: 3, 7: 2}"),
        ("sum(1..n), product(1..n), first(3..n), last(3..n), max(n..1, -1)", "28 5040 3 7 -1"),
        (
            "take(1..n, 2), drop(1..n, 5), reversed(6..n), sorted([n, 1])",
            "[1, 2] [6, 7] [7, 6] [1, 7]",
        ),
        (
            "chunks(5..n, 2), windows(5..n, 2), windows(5..n, 4)",
            "[[5, 6], [7]] [[5, 6], [6, 7]] []",
        ),
        ("count(pairs(1..n)), count(combinations(1..n, 3)), count(permutations(4..n))", "21 35 24"),
        ("zip(\"ab\", 1..n), index_of(1..n, 3), [1].get(n, 0)", "[(a, 1), (b, 2)] 2 0"),
        ("any(k > 6 for k in 1..n), all(k > 6 for k in 1..n)", "true false"),
        ("first(k for k in 1..n if k > n, 0), join(k for k in 6..n, \"-\")", "0 6-7"),
    ]);
}

#[test]
fn grids() {
    assert_values(&[
        (
            "grid.size, grid.last, find('b'), find_all(\"ab\")",
            "(2, 3) (1, 2) (0, 1) {(0, 0), (0, 1), (1, 1)}",
        ),
        (
            "grid.rotated.lines, grid.transposed.lines, grid.mirrored.lines",
            "[.a, ab, ..] [a., ba, ..] [.ba, .a.]",
        ),
        ("ray((0, 0), east), neighbours((0, 0), orthogonal)", "[(0, 1), (0, 2)] [(0, 1), (1, 0)]"),
        ("count(regions('a', orthogonal)), count(regions('a', compass))", "2 1"),
        (
            "regions(blank(40, 40), {(35, 2), (31, 32), (30, 31)}, compass)",
            "[{(30, 31), (31, 32)}, {(35, 2)}]",
        ),
        ("labels(grid_of([\"a.aa.\"]), [{(0, 0)}, {(0, 4)}])", "0 -1 -1 -1 1"),
        (
            "plot([(-n, 3), (1 - n, 5)]).lines, digits(grid_of([\"1{n}\"]))[0, 1] + 1",
            "[#.., ..#] 8",
        ),
    ]);
}

#[test]
fn text() {
    assert_values(&[
        ("\"{n + 9007199254740986:.1}|{-n:06.2}|{n:.0}\"", "9007199254740993.0|-07.00|7"),
        ("\"{n:3}|{n:<3}|{-n:04}|{n:.1}|\\{\"", "  7|7  |-007|7.0|{"),
        ("numbers(\"-1 x=-{n}, 3-4 5--6\"), numbers(\"-\")", "[-1, -7, 3, 4, 5, -6] []"),
        ("split(\"a,b\", \",\"), replace(\"aba\", \"a\", \"{n}\"), int(\"{n}1\")", "[a, b] 7b7 71"),
        (
            r#"replace("é.{n}.", ".", ""), replace("a{n}", "", "-"), reversed("é{n}")"#,
            "é7 -a-7- 7é",
        ),
        (
            "pow(-n, 3), pow(-2, 9 * n), pow(n, 0), pow(-1, 11 * n)",
            "-343 -9223372036854775808 1 -1",
        ),
        ("upper(grid[0, 0]), char(code('a') + n), \"b\" in \"abc\"", "A h true"),
        ("if n > 9 then n else \"small\"", "small"),
    ]);
}

#[test]
fn a_function_refuses_what_it_cannot_do() {
    for (expr, message) in [
        ("chunks([1], 0)", "0 at a time"),
        ("plot([p for p in [north] if p == south])", "no positions"),
        ("digits(blank(1, 1))", "'.' is not a digit"),
        ("numbers(\"99999999999999999999\")", "not a 64-bit integer"),
        ("min(1..0)", "no items"),
    ] {
        assert_refused(&format!("print {expr}"), "", &[message]);
    }
}

#[test]
fn keywords_are_names_and_names_hide_the_library() {
    let scenario = "
        const search, north, move = 1, 2, 3
        fn count(stop) = stop * 10
        var tick = search + north
        tick += move
        print count(tick)";
    assert_prints(scenario, "", "60");
}

#[test]
fn a_statement_goes_on_where_it_cannot_end() {
    let scenario = "
        const sum = 1 +   # a comment
          2
        const xs = [
          sum,
          4,
        ]
        if sum == 3
          and xs[1] == 5
          or false { print \"if\" }
        else { print {
          sum } }";
    assert_prints(scenario, "", "{3}");
}

#[test]
fn else_binds_to_an_open_if() {
    let scenario = |rules: &str| {
        format!("simulate {{ var n = 0; tick {{ {rules} }}; stop at 1 => n; stop on stuck => -1 }}")
    };
    assert_prints(&scenario("if n == 0 { require n > 0 } else n = 5"), "", "-1");
    let braced = scenario("{ if n == 0 { require n > 0 } } else n = 5; require n > 0");
    assert_prints(&braced, "", "5");
}

#[test]
fn a_named_floor_is_told_apart_from_walls() {
    let scenario = "
        input { grid of \".#*\" }
        simulate { agent a at (0, 0) { move east; require cell == '.' }; stop on stuck => time }";
    assert_prints(scenario, "..#*", "2");
}

#[test]
fn an_empty_collection_may_be_read_before_it_is_filled() {
    let scenario = "
        var tower = set()
        var trail = []
        var beams = []
        for _ in 1..3 {
          const top = max(p.row + 1 for p in tower, 0)
          tower += {(top, 0)}
          trail = [p + east for p in trail] + [north]
          beams = [(p + d, d) for p, d in beams] + [((0, 0), south)]
        }
        print tower, trail, [p for p, _ in beams]
        var front = []
        for n in 1..2 { front += [first((p + east for p in front), north)] }
        print front";
    let nested = "
        var fish = []
        var groups = []
        for n in 1..2 {
          fish = [(f[0] + east, f[1]) for f in fish if f[1] == 'f'] + [(north, 'f')]
          const total = sum(x for group in groups for x in group)
          groups += [{total + n}]
        }
        print fish, groups";
    assert_prints(nested, "", "[((-1, 1), f), ((-1, 0), f)] [{1}, {3}]");
    assert_refused("var xs = []\nprint xs[0].row\nxs += ['a']", "", &["character has no `row`"]);
    let first = "{(0, 0), (1, 0), (2, 0)} [(-1, 2), (-1, 1), (-1, 0)] [(2, 0), (1, 0), (0, 0)]";
    assert_prints(scenario, "", &format!("{first}\n[(-1, 0), (-1, 1)]"));
}

#[test]
fn a_long_chain_of_else_if_is_not_too_deep() {
    let arms = |arm: fn(usize) -> String| (0..200).map(arm).collect::<String>();
    let actions = arms(|n| format!("if x + 1 == {n} and x >= 0 {{\n print {n} * 2\n}} else "));
    let values = arms(|n| format!("if x + 1 == {n} and x >= 0 then {n} * 2\n else "));
    for chain in [format!("{actions} {{ print -1 }}"), format!("print {values} -1")] {
        crate::engines::assert_prints(&format!("input {{ line x }}\n{chain}"), "198", "398");
    }
}
