use std::collections::BTreeSet;

use crate::common::{Folder, project_files};
use crate::{assert_has, with_scenario, words};

fn generated(folder: &Folder, arguments: &str) -> String {
    folder.run(&words(&format!("gen {arguments}"))).success()
}

#[test]
fn every_built_in_gives_valid_inputs() {
    let folder = Folder::new();
    for path in project_files("scenarios", "gr") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        for seed in 1..=2 {
            let input = generated(&folder, &format!("{name} --size small --seed {seed}"));
            folder.pipe(&["validate", name], input).success();
        }
    }
}

/// No validator checks an `assume`, but a broken one leaves the case without its answer.
#[test]
fn the_built_ins_generators_keep_their_promises() {
    let folder = Folder::new();
    for (name, size) in [
        ("blizzard", "5x8"),
        ("carts", "12x20"),
        ("sokoban", "6x7"),
        ("sand", "small"),
        ("long-hike", "7x9"),
    ] {
        for seed in 1..=6 {
            let input = generated(&folder, &format!("{name} --size {size} --seed {seed}"));
            folder.pipe(&["run", name, "--timeout", "60"], input).success();
        }
    }
}

#[test]
fn a_seed_fixes_the_input() {
    let folder = Folder::new();
    let input = generated(&folder, "maze --seed 7 --size 3x8");
    assert_eq!(input, "1\n3 8 2\n##GY####\n##.#.#.#\n########\n");
    assert_ne!(input, generated(&folder, "maze --seed 8 --size 3x8"));
}

#[test]
fn sizes_are_kept_to() {
    let folder = Folder::new();
    assert!(generated(&folder, "maze --size max").starts_with("1\n100 100 "));
    assert!(generated(&folder, "curling --size 3x7").starts_with("7 3\n"));
    assert!(generated(&folder, "maze --size small --cases 9").starts_with("9\n"));
    assert!(generated(&folder, "crashes --size max").starts_with("1\n100 100\n100 100\n"));
    assert!(generated(&folder, "knight --size max").starts_with("1\n300\n"));
    let small = generated(&folder, "tilt --size small");
    assert!(small.lines().count() <= 6 && small.lines().all(|line| line.len() <= 6));
}

#[test]
fn a_size_reaches_a_field_through_an_expression() {
    let folder = with_scenario("input { line n in 1..9; grid 2 * n + 1 by n of \".x\" }\nprint n");
    assert!(generated(&folder, "s.gr --size 9x4").starts_with("4\n"));
    assert_has(&folder.run(&words("gen s.gr --size 8x4")).failure(2), "no grid of 8x4");
}

#[test]
fn the_largest_case_gives_way_to_a_requirement() {
    let folder = with_scenario("input { line n in 1..8; line xs[n]; require n % 2 == 1 }\nprint n");
    assert!(generated(&folder, "s.gr --size max").starts_with("7\n"));
}

#[test]
fn a_limit_on_the_area_is_met_at_every_size() {
    let folder = with_scenario(
        "input {
           line rows in 1..100_000, cols in 1..100_000
           grid rows by cols of \".x\"
           require rows * cols in 100..2000
         }
         print rows * cols",
    );
    for flags in ["--seed 1", "--size small", "--size max"] {
        folder.pipe(&["validate", "s.gr"], generated(&folder, &format!("s.gr {flags}"))).success();
    }
    assert!(generated(&folder, "s.gr --size max").len() > 1000);
    folder.run(&words("gen s.gr --count 3 --out tests")).success();
}

#[test]
fn a_requirement_on_a_length_is_its_limit() {
    for (items, length) in [
        ("line xs: word in \"LR\"; require count(xs) <= 5000", 5000),
        ("line n in 1..700; line xs: word in \"LR\"; require count(xs) == n", 700),
        ("rest xs of \"<>\"; require count(xs) in 200..900", 900),
        ("line xs[]; require count(xs) < 4", 3),
        ("lines xs \"{x} {y}\"; require 300 >= count(xs)", 300),
    ] {
        let folder = with_scenario(&format!("input {{ {items} }}\nprint count(xs)"));
        let input = generated(&folder, "s.gr --size max");
        assert_eq!(
            folder.pipe(&["run", "s.gr"], input).success(),
            format!("{length}\n"),
            "{items}"
        );
        generated(&folder, "s.gr --count 8 --out tests");
    }
}

#[test]
fn no_case_begins_with_the_closing_line() {
    let folder = with_scenario("input cases until \"0\" { line n in 0..1 }\nprint n");
    assert_eq!(generated(&folder, "s.gr --cases 50"), "1\n".repeat(50) + "0\n");
}

#[test]
fn both_ends_of_a_range_and_of_the_default_come_up() {
    let folder = with_scenario("input cases { line a in -1_000_000..1_000_000, b }\nprint a");
    let input = generated(&folder, "s.gr --cases 200");
    for (field, ends) in [(0, [-1_000_000, 1_000_000]), (1, [1, 100])] {
        let values: BTreeSet<i64> =
            input.lines().map(|line| words(line)[field].parse().unwrap()).collect();
        assert_eq!([*values.first().unwrap(), *values.last().unwrap()], ends);
        assert!(values.len() > 40);
    }
}

#[test]
fn grids_vary_in_density_and_have_structure() {
    let folder = with_scenario("input cases { grid 9 by 9 of \".#\" }\nprint count(find_all('#'))");
    let input = generated(&folder, "s.gr --cases 150");
    let walls = folder.pipe(&["run", "s.gr"], &input).success();
    let tenths: BTreeSet<u32> =
        walls.lines().map(|count| count.parse::<u32>().unwrap() / 10).collect();
    assert!(tenths.len() >= 7, "{tenths:?}");
    assert_has(&input, "########.\n.........\n.########\n");
    assert_has(&input, ".........\n########.\n.......#.\n.#####.#.\n");
}

#[test]
fn every_kind_of_item_is_generated_validly() {
    let formats = [
        r#"input { line "{name: word}: {x: real in -1.5..2.5} ({c: char in "xyz"}) {rest: text}" }"#,
        r#"input cases counted in 2..3 { line n in 0..3; line xs[n] in 0..9; line ys[] }"#,
        r#"input cases until "0" { line n in 0..3; lines n points "{x in 0..9},{y in x..9}" }"#,
        r#"input cases { lines moves "{way: char in "LR"}{steps in 1..9}" until "end" }"#,
        r#"input { lines tiles { line n in 1..3; grid n by n of ".x" as tile; require n != 2 } }"#,
        r#"input cases { grid sized 1..4 by 1..4 of ".x"; rest moves of "<>" }"#,
        r#"input { grid sized 1..5 by 1..5 padded of " x" with 0..2 'o' }"#,
        r#"input { grid 3 by 3 spaced of 1..8 with one 0; require count({grid[p] for p in grid.positions}) == 9 }"#,
        r#"input cases counted in 4..4 { line n in 0..1, xs[n] in 0..9, ys[2]: word, z }"#,
        r#"input cases counted in 2..3 { lines 2 boards { grid sized 1..3 by 1..3 of ".x" as g } }"#,
        r#"input { line n in 9..9; line xs[n] in 1..n; require count(set(xs)) == n }"#,
        r#"input { line n in -9_223_372_036_854_775_807..9_223_372_036_854_775_807 }"#,
    ];
    for format in formats {
        let folder = with_scenario(&format!("{format}\nprint case"));
        let inputs: BTreeSet<String> =
            (1..=5).map(|seed| generated(&folder, &format!("s.gr --seed {seed}"))).collect();
        assert!(inputs.len() > 1, "{format}");
        inputs.iter().for_each(|input| _ = folder.pipe(&["validate", "s.gr"], input).success());
    }
}

#[test]
fn a_requirement_may_call_a_run() {
    let folder = with_scenario(
        r#"input cases { grid 5 by 5 of ".#" with one 'S', one 'G'; require way > 5, "too near" }
           wall '#'
           search way {
             agent you at 'S' { move any orthogonal }
             stop when you.cell == 'G' => time
             stop on exhausted => -1
           }
           print way"#,
    );
    let answers = folder.pipe(&["run", "s.gr"], generated(&folder, "s.gr --cases 10")).success();
    assert_eq!(answers.lines().filter(|way| way.parse::<i64>().unwrap() > 5).count(), 10);
}

#[test]
fn what_cannot_be_generated_is_explained() {
    let folder =
        with_scenario("input { line n in 1..9; require n > 9, \"n is past nine\" }\nprint n");
    folder
        .write("none.gr", "print 1")
        .write("huge.gr", "input { grid 99999 by 99999 of \".\" }\nprint 1");
    let refusals = [
        ("s.gr", "n is past nine"),
        ("none.gr", "nothing to generate"),
        ("huge.gr", "a generated case is limited"),
        ("chase --size 5x5", "no grid of 5x5"),
        ("maze --size 101x5", "no grid of 101x5"),
        ("maze --size 1x1", "no valid input"),
        ("maze --size big", "ROWSxCOLS"),
        ("knight --size 5x5", "has no grid"),
        ("chase --cases 2", "holds 1 case, not 2"),
        ("fire --cases 101", "1 to 100 cases"),
        ("chase --maximize time", "--budget"),
        ("chase --maximize time --budget nan", "seconds"),
        ("chase --maximize states --budget 1", "no `search`"),
        ("chase --count 2", "--out"),
    ];
    for (arguments, message) in refusals {
        assert_has(&folder.run(&words(&format!("gen {arguments}"))).failure(2), message);
    }
}

/// The best answer is 36, and even noise passes 32 in one try of hundreds of millions.
#[test]
fn maximizing_climbs_past_what_chance_gives() {
    let folder =
        with_scenario("input { line xs[12] in 0..9 }\nprint sum(3 - abs(x - 3) for x in xs)");
    let input = generated(&folder, "s.gr --maximize answer --budget 3");
    let answer = folder.pipe(&["run", "s.gr"], &input).success();
    assert!(answer.trim().parse::<i64>().unwrap() > 32, "{input}");
}

#[test]
fn maximizing_passes_over_runs_that_never_end() {
    let folder = with_scenario(
        "input { line n in 0..9 }
         simulate { var x = 0; tick { x += 1 }; stop when x == n and n < 8 => x }",
    );
    let ran = folder.run(&words("gen s.gr --maximize time --budget 2"));
    assert_has(&ran.stderr, "took the scenario too long");
    assert!(ran.success().trim().parse::<u8>().unwrap() < 8);
}

#[test]
fn a_grid_may_hold_nothing_but_counted_marks() {
    let folder = Folder::new();
    folder
        .write("s.gr", "input { grid 5 by 5 of \"01\" with one '*', 12 '0', 12 '1' }\nprint grid");
    let input = generated(&folder, "s.gr --seed 1");
    assert_eq!(['*', '0', '1'].map(|mark| input.matches(mark).count()), [1, 12, 12]);
    assert_ne!(input, generated(&folder, "s.gr --seed 2"));
}

#[test]
fn a_requirement_stands_for_limits_that_the_format_lacks() {
    for (format, wanted) in [
        ("line n; line xs[n]; require n >= 1 and n <= 5000", "5000"),
        ("line n; line xs[n]; require n > 1000", "1100"),
        ("line n; require n == -2000", "-2000"),
        ("grid of \".\"; require grid.rows <= 2 and grid.cols <= 300", &".".repeat(300)),
    ] {
        let folder = with_scenario(&format!("input {{ {format} }}\nprint 1"));
        let input = folder.run(&words("gen s.gr --size max")).success();
        assert_eq!(input.lines().next(), Some(wanted));
    }
}

#[test]
fn a_limit_on_a_sum_of_lengths_lets_them_be_long() {
    let folder = with_scenario(
        "input { line a: word; line b: word; require count(a) + count(b) <= 5000 }\nprint a + b",
    );
    let lengths = (0..20).map(|seed| generated(&folder, &format!("s.gr --seed {seed}")).len());
    assert!((1000..=5002).contains(&lengths.max().unwrap_or_default()));
}
