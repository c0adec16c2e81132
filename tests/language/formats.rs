//! Every form of the `input` declaration.

use crate::common::Folder;
use crate::engines::assert_prints;

#[track_caller]
fn reads(format: &str, shown: &str, input: &str, expected: &str) {
    assert_prints(&format!("input {format}\nprint {shown}"), input, expected);
}

#[test]
fn cases() {
    reads("cases counted { line n }", "case, n", "2\n5\n\n6", "1 5\n2 6");
    reads("cases until \"0 0\" { line a, b }", "a + b", "0 1\n2 0\n0  0\n", "1\n2");
    reads("cases { line n }", "n", "0\n-3\n", "0\n-3");
}

#[test]
fn a_mark_can_be_negative() {
    reads(
        "{ grid spaced of 0..9 with one -1, one 1 }",
        "find(-1), find(1)",
        "1 0 -1",
        "(0, 2) (0, 0)",
    );
    reads(
        "{ line k; grid spaced of 0..9 with 2 -1, k -2, k - 1 7 }",
        "count(find_all(-1)), find(-2)",
        "1\n-1 -1 -2 3",
        "2 (0, 2)",
    );
}

#[test]
fn a_record_does_not_keep_a_field_that_is_named_with_an_underscore() {
    let lines = "x 1 2 3\ny 4 5 6\nz 7 8 9\nw 1 0 1\n";
    let record = "v \"{_: char} {a} {_} {b}\"";
    let sum = "sum(r.a * r.b for r in v)";
    reads(&format!("{{ lines {record} }}"), sum, lines, "91");
    let cases = format!("4\n{lines}").repeat(2);
    reads(&format!("cases {{ line n; lines n {record} }}"), sum, &cases, "91\n91");
}

#[test]
fn records_with_no_named_field_are_values_like_any_other() {
    let shown = "count(rs), count(set(rs)), sorted(rs + rs)[3]";
    reads("{ lines rs \"{_}\" }", shown, "1\n2\n3\n", "3 1 ()");
    reads("{ lines 2 rs \"x\"; line n }", "n", "x\nx\n7\n", "7");
}

#[test]
fn a_list_can_stand_before_other_parts_of_its_line() {
    reads("{ line xs[2], y }", "xs, y", "1 2 3", "[1, 2] 3");
    reads(
        "cases { line n, xs[n], ys[2]: word }",
        "xs, ys",
        "1 5 a b\n0 c,d",
        "[5] [a, b]\n[] [c, d]",
    );
    reads(
        "cases { line \"{w[]: word} -> {n}\" }",
        "w, n",
        "a, b -> 2\nc,d->3",
        "[a, b] 2\n[c, d] 3",
    );
    reads("{ line \"[{t[]: text}]\" }", "count(t), t[0]", "[a b, c]", "2 a b");
}

#[test]
fn a_long_list_is_held_to_its_count_and_its_limits_all_along() {
    reads("{ line xs[6], y }", "xs, y", "1 2 +3 -4  5, 6 7", "[1, 2, 3, -4, 5, 6] 7");
    let scenario = "input { line xs[] in 0..9 }\nprint sum(xs)";
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    let ran = folder.pipe(&["run", "s.gr"], "1 2 3 40 5 60\n");
    assert!(ran.stdout == "111\n" && ran.stderr.contains("`xs` is 40"), "{}", ran.stderr);
    assert!(folder.pipe(&["run", "s.gr"], "1 2 3x 4\n").stderr.contains("found \"3x\""));
}

#[test]
fn a_closing_line_at_the_top_is_no_heading() {
    reads("cases { lines a \"{x}\" until \"END\" }", "count(a)", "END\n3\nEND\n", "0\n1");
}

#[test]
fn fields() {
    reads(
        "{ line _, x: real, c: char, w: word, t: text }",
        "x, c, w, t",
        "1 2e1 N ab c d",
        "20.0 N ab c d",
    );
    reads("{ line n, xs[n]; line ys[] }", "xs, ys", "3 1 2\n3\n4,5", "[1, 2, 3] [4, 5]");
    reads("{ line n; line xs[n]; line cs[]: char }", "xs, cs", "0\n\nab c", "[] [a, b, c]");
}

#[test]
fn patterns() {
    reads("{ line \"p={x},{y} -> {c: char}{n}\" }", "x, y, c, n", "p= -1, 2->e4", "-1 2 e 4");
    reads("{ line \"{a: word}:{b: text}!\" }", "a, b", "to:be or!", "to be or");
}

#[test]
fn text_ends_before_a_number() {
    let format = "cases { line \"{verb: text} {x},{y}\" }";
    reads(format, "[verb], x, y", "turn on -1,2\ntoggle 3,4", "[turn on] -1 2\n[toggle] 3 4");
    reads("cases { line \"{way: word}{n}\" }", "way, n", "NW12\nS3", "NW 12\nS 3");
}

#[test]
fn records() {
    let format = "{ line n; lines n - 1 a \"{x} {y}\"; lines b \"{x}\" until \"0\"; lines c \"{x}\"; line z }";
    reads(format, "a, b[1].x, count(c), z", "2\n1 2\n3\n4\n0\n5\n6\n\n7", "[(1, 2)] 4 2 7");
    let blocks = "{ lines rooms { line n; grid n by any of \".#\" as map } }";
    reads(blocks, "[r.map.size for r in rooms]", "1\n.#.\n\n2\n.\n#", "[(1, 3), (2, 1)]");
}

#[test]
fn grids() {
    reads(
        "{ grid of \".#\"; rest moves of \"<>\" }",
        "grid.size, moves",
        ".#\n..\n\n<>\n>",
        "(2, 2) <>>",
    );
    reads("{ grid 2 by 1 by 2 of 'a'..'d' }", "grid[1, 0, 1]", "ab\n\ncd", "d");
    reads(
        "{ grid spaced of -1..99 with one 100 }",
        "grid[0, 0] + 1, find(100)",
        "-1 20\n3 100",
        "0 (1, 1)",
    );
    reads("{ grid 2 by 2 spaced of \"12x\" }", "grid.lines", "1 x 2 2", "[1x, 22]");
    reads("{ grid padded of \" #\" }", "grid.lines", " #\n\n###", "[ # ,    , ###]");
    reads("{ grid of \".\" + ('a'..'c') + '#' }", "grid", "b.#", "b.#");
    reads(
        "{ grid 1 by 2 of any; grid 1 by 2 of any as goal }",
        "grid == goal.mirrored",
        "~!\n!~",
        "true",
    );
}

#[test]
fn an_input_past_the_limits_runs_with_one_warning() {
    let folder = Folder::new();
    folder.write("twice.gr", "input cases { line n in 1..9 }\nprint 2 * n");
    let ran = folder.pipe(&["run", "twice.gr"], "10\n11\n");
    assert_eq!(ran.stderr.matches("warning:").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.success(), "20\n22\n");
}
