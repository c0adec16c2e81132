//! What is too large, too deep or not text is refused by name.

use crate::common::Folder;
use crate::{assert_has, confined};

const GRID: &str = "input { line rows, cols; grid rows by cols of \".#\" }\nprint rows";

#[test]
fn a_hundred_thousand_brackets() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("\"{", "}\""), ("“{", "}”")] {
        let scenario = format!("print {}1{}", open.repeat(100_000), close.repeat(100_000));
        for command in ["run", "check", "fmt"] {
            let message = confined(&scenario, "", &format!("{command} s.gr")).failure(3);
            assert_has(&message, "nested more than 64 deep");
        }
    }
}

#[test]
fn a_hundred_thousand_operators() {
    for link in ["-", "not ", "1 + ", "1 +\n", "if true then 1 else\n", "x.", "x(1)+"] {
        let scenario = format!("print {}1", link.repeat(100_000));
        assert_has(&confined(scenario, "", "run s.gr").failure(3), "more than 256 operators");
    }
}

/// A parser that tried each bracket twice would not live to see the end.
#[test]
fn the_deepest_nesting_is_parsed_whether_it_is_right_or_wrong() {
    for (before, open, close) in [
        ("print ", "(", ")"),
        ("print ", "[", "]"),
        ("print ", "{", "}"),
        ("print ", "{1: ", "}"),
        ("print ", "abs(", ")"),
        ("print ", "[0, 1][", "]"),
        ("print ", "sum(x for x in [1], ", ")"),
        ("print ", "match 1 { _ => ", " }"),
        ("print ", "if true then (", ") else 1"),
        ("", "if true { ", " }"),
        ("", "{ ", " }"),
    ] {
        let nested = |core: &str| format!("{before}{}{core}{}", open.repeat(60), close.repeat(60));
        let right = nested(if before.is_empty() { "print 1" } else { "1" });
        confined(right, "", "fmt s.gr").success();
        assert_has(&confined(nested("1 1"), "", "check s.gr").failure(2), "but found `1`");
    }
}

#[test]
fn what_grows_in_the_checker() {
    let numbered = |count: usize, line: &str| -> String {
        let with = |n: usize| line.replace('@', &n.to_string()).replace('^', &(n + 1).to_string());
        (0..count).map(|n| with(n) + "\n").collect()
    };
    let walker =
        "search on blank(3, 3) { agent a at (0, 0) { move east }; stop on exhausted => 1 }";
    let halves = "simulate r@(x) { stop at 0 => r^(0 + x + x) + r^(1 + x + x) }";
    for (scenario, limit) in [
        (numbered(40, "const t@ = (t^, t^)") + "const t40 = 1\nprint t0", "type of more than 1024"),
        (numbered(5000, "const l^ = [l@]\nprint l^") + "const l0 = 1", "type of more than 1024"),
        (numbered(40, "fn f@(x) = f^(f^(x))") + "fn f40(x) = x\nprint f0(1)", "1000000 parts"),
        (numbered(40, halves) + "simulate r40(x) { stop at 0 => x }\nprint r0(1)", "4096 runs"),
        (format!("print match 1 {{\n{}}}", numbered(5000, "@ => @")), "more than 1024 arms"),
        (numbered(5000, "wall at (@, 1)") + walker, "more than 1024 arms, walls"),
        (format!("print min({}1)", numbered(5000, "@,")), "more than 1024 arms"),
    ] {
        assert_has(&confined(scenario, "", "check s.gr").failure(3), limit);
    }
    let message = confined(numbered(5000, "print unknown@"), "", "check s.gr").failure(2);
    assert_eq!(message.matches("error:").count(), 100);
}

#[test]
fn a_header_that_claims_a_huge_grid() {
    let message = confined(GRID, "2000000000 2000000000\n.\n", "run s.gr input").failure(3);
    assert_has(&message, "past the limit of 1073741824 cells");
    assert_has(&message, "2000000000 2000000000");

    // Found by the fuzzer: the number of rows over all levels is past 64 bits.
    let input = "2147483647 9223372036854775806 3\nS#A\n";
    assert_has(&confined("", input, "run dungeon input").failure(3), "past the limit");
}

/// A reader that searched the rest of the line, or of the file, for each item would need hours.
#[test]
fn a_million_items_on_a_line_or_blank_rows_in_a_grid() {
    for (field, item) in [("xs[]", "7 "), ("xs[]: word", "a "), ("xs[]: char", "a")] {
        let scenario = format!("input {{ line {field} }}\nprint count(xs)");
        let output = confined(scenario, item.repeat(1_000_000), "run s.gr input").success();
        assert_eq!(output, "1000000\n");
    }
    let scenario = "input { grid padded of \" #\" }\nprint grid.rows";
    let blanks = "\n".repeat(999_998);
    assert_eq!(
        confined(scenario, format!("#\n{blanks}#\n"), "run s.gr input").success(),
        "1000000\n"
    );
}

#[test]
fn a_binary_file() {
    let noise: Vec<u8> = (0..100_000_u32).map(|n| (n.wrapping_mul(n) >> 7) as u8).collect();
    assert_has(&confined(&noise, "", "run s.gr").failure(2), "is not text");
    assert_has(&confined(GRID, &noise, "run s.gr input").failure(2), "is not text");
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    assert_has(&confined(GRID, picture, "run s.gr input").failure(2), "is not text");
    assert_has(&confined("", "", "run \"$0\"").failure(2), "is not text");
    assert_has(&confined("", "", "run maze \"$0\"").failure(2), "is not text");
    assert_has(&confined("", "", "run /dev/zero").failure(2), "is not text");
    assert_has(&confined("", "", "run maze /dev/zero").failure(2), "is not text");
}

#[test]
fn a_long_scenario_is_never_cut_short() {
    let text = format!("\u{feff}print 1\n{}print 2\n", "# é\n".repeat(900_000));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for scenario in [text.as_bytes(), &utf16] {
        let message = Folder::new().write("s.gr", scenario).run(&["run", "s.gr"]).failure(3);
        assert_has(&message, "past the limit of 4 MiB");
    }
}
