//! Inputs as spreadsheets and programs write them, and lines that break in other places.

use crate::common::{Folder, Ran};

fn run(format: &str, shown: &str, command: &[&str], input: &str) -> Ran {
    let folder = Folder::new();
    folder.write("s.gr", format!("input {format}\nprint {shown}"));
    folder.pipe(&[command, &["s.gr"]].concat(), input)
}

/// Each input gives the answer with a warning, and strict reading refuses it.
#[track_caller]
fn repairs(format: &str, shown: &str, inputs: &[&str], expected: &str) {
    for input in inputs {
        let ran = run(format, shown, &["run"], input);
        assert!(ran.stderr.contains("warning:"), "{input}\n{}", ran.stderr);
        assert_eq!(ran.stdout.trim_end(), expected, "{input}\n{}", ran.stderr);
        ran.success();
        run(format, shown, &["run", "--strict"], input).failure(2);
        assert_ne!(run(format, shown, &["validate"], input).code, 0, "{input}");
    }
}

/// Strict reading gives the answer. The result is what it says on standard error.
#[track_caller]
fn reads(format: &str, shown: &str, input: &str, expected: &str) -> String {
    let ran = run(format, shown, &["run", "--strict"], input);
    assert_eq!((ran.code, ran.stdout.trim_end()), (0, expected), "{input}\n{}", ran.stderr);
    ran.stderr
}

#[track_caller]
fn refuses(format: &str, input: &str, cause: &str) {
    let message = run(format, "1", &["run"], input).stderr;
    assert!(message.contains("error:") && message.contains(cause), "{input}\n{message}");
}

#[test]
fn cells_separated_as_in_a_spreadsheet() {
    let inputs = [
        "1,0,1\n0,0,1\n",
        "1;0;1\r\n0;0;1\r\n",
        "1, 0, 1,,\n0, 0, 1,,\n,,,,\n",
        "\"1\",\"0\",\"1\"\n\"0\",\"0\",\"1\"\n",
        "\"1\"\t\"0\"\t\"1\"\n\"0\"\t\"0\"\t\"1\"\n",
        "sep=;\n1;0;1\n0;0;1\n",
    ];
    repairs("{ grid of \"01\" }", "grid.lines", &inputs, "[101, 001]");
    repairs("{ grid spaced of \"01\" }", "grid.lines", &inputs, "[101, 001]");
    repairs(
        "{ grid spaced of 0..9 }",
        "grid.size, find_all(1)",
        &inputs,
        "(2, 3) {(0, 0), (0, 2), (1, 2)}",
    );
    repairs("{ grid of \".#\" }", "grid.lines", &[".#,,\n##,,\n", "\".#\"\n\"##\"\n"], "[.#, ##]");
    let sparse = [",#,\n,,\n#,,#\n", "\t#\t\n\t\t\n#\t\t#\n", " ;#\n;\n#; ;#\n"];
    repairs("{ grid padded of \" #\" }", "grid.lines", &sparse, "[ # ,    , # #]");
}

#[test]
fn whole_numbers_written_as_reals() {
    let format = "{ grid spaced of -9..99 }";
    let inputs = [
        "1.0,-2.0\n1e1,0\n",
        "1.00e+00 -2.00e+00\n1.00e+01 0.00e+00\n",
        "[[1.0, -2.0], [10.0, 0]]",
    ];
    repairs(format, "grid", &inputs, "1 -2\n10 0");
    repairs("{ grid of \"01\" }", "grid", &["1.0,0.0\n"], "10");
    for input in ["1.5,2\n", "1.000;2\n", "1e30 2\n"] {
        refuses(format, input, "expected a 64-bit integer");
    }
}

#[test]
fn what_was_copied_along_with_the_input() {
    let inputs = [
        "```\n1 2\n```\n",
        "```csv\n1,2\n```",
        "# Exported: 2020-01-02\n# Source: a sheet\n1,2\n",
        "Example 1:\nInput:\n1 2\n",
    ];
    repairs("{ grid spaced of 0..9 }", "grid", &inputs, "1 2");
    repairs("{ line a, b }", "a, b", &inputs, "1 2");
    reads("{ grid of \"`.\" }", "grid.rows", "```\n...\n```\n", "3");
}

#[test]
fn a_whole_judge_file_saved_by_a_spreadsheet() {
    let inputs = ["1,3,\n.,#,.\n,,\n2,1,\n#,,\n.,,\n0,0,\n", "1;3\n.;#;.\n2;1\n#\n.\n0;0\n"];
    repairs(
        "cases until \"0 0\" { line r, c; grid r by c of \".#\" }",
        "grid.lines",
        &inputs,
        "[.#.]\n[#, .]",
    );
    repairs(
        "cases counted { line \"size {n}\"; line xs[n] }",
        "xs",
        &["1,,\nsize,3,\n4,5,6\n", "1,,\nsize 3,,\n4;5;6\n"],
        "[4, 5, 6]",
    );
    repairs("cases { grid of \".#\" }", "grid.lines", &[".,#\n#,#\n,\n#,.\n"], "[.#, ##]\n[#.]");
}

#[test]
fn a_field_that_is_not_one_cell_is_refused() {
    refuses("{ grid spaced of 0..9 }", "#VALUE!,0\n1,2\n", "expected a 64-bit integer");
    refuses("{ grid of \"01\" }", "1,,0\n", "column 2 of this row is empty");
    refuses("{ grid of \"01\" }", "1,10\n", "column 2 of this row holds \"10\"");
    refuses("{ grid spaced of 0..9999 }", "1,200 2,300\n", "a cell is one number");
    refuses("{ line a, b }", "1,000\n", "expected a space");
    refuses("{ line a, b }", "1,,2\n", "expected a space");
    refuses("{ line m, n }", "n = 1, m = 2\n", "expected a 64-bit integer for `m`");
}

#[test]
fn where_the_delimiter_is_a_cell_the_width_decides() {
    repairs("{ grid 1 by 2 of any }", "grid.lines", &["a,b\n", "[\"ab\"]\n"], "[ab]");
    assert_eq!(reads("{ grid 1 by 3 of any }", "grid.lines", "a,b\n", "[a,b]"), "");
    assert!(
        reads("{ grid of any }", "grid.size", "a,b\nc,d\n", "(2, 3)")
            .contains("each ',' is read as a cell")
    );
    assert_eq!(reads("{ grid of any }", "grid.size", "a,b\ncde\n", "(2, 3)"), "");
    assert!(
        reads("{ grid of any }", "grid.size", "[[1,2]]\n", "(1, 7)")
            .contains("looks like a JSON array")
    );
    assert_eq!(reads("{ grid of \"[].\" }", "grid.size", "[[\n]]\n", "(2, 2)"), "");
}

#[test]
fn a_grid_as_an_array() {
    let inputs = [
        r#"[["1","0","1"],["0","0","1"]]"#,
        "[[1,0,1],[0,0,1]]",
        "[[true, false, true], [False, False, True]]",
        "[\n  ['1', '0', '1'],\n\n  ['0', '0', '1'],\n]\n",
        "Example 1:\nInput: grid = [\n[1,0,1],\n[0,0,1]\n];\n",
        "grid =\n[[1,0,1],[0,0,1]]",
        r#"{"grid": [[1,0,1],[0,0,1]]}"#,
        "[1, 0, 1]\n[0, 0, 1]\n",
        "['1', '0', '1']\n['0', '0', '1']\n",
    ];
    repairs("{ grid of \"01\" }", "grid.lines", &inputs, "[101, 001]");
    repairs(
        "{ grid 2 by 3 spaced of 0..9 }",
        "grid.size, find_all(1)",
        &inputs,
        "(2, 3) {(0, 0), (0, 2), (1, 2)}",
    );
    repairs(
        "{ grid padded of \" /\\\\\" }",
        "grid.lines",
        &[r#"[" /","\\"]"#, "[“ /”,“\\\\”]"],
        "[ /, \\ ]",
    );
    repairs(
        "{ grid 2 by 1 by 2 of \"ab\" }",
        "grid[1, 0, 0]",
        &[r#"[["aa"],["ba"]]"#, r#"[[["a","a"]],[["b","a"]]]"#],
        "b",
    );
    let arguments =
        ["Input: n = 2, grid = [[5,6],\n[7,8]], k = 3", "n =\n2\ngrid =\n[[5,6],[7,8]]\nk =\n3\n"];
    repairs("{ line n; grid n by n spaced of 0..9; line k }", "grid[1, 0], k", &arguments, "7 3");
    repairs("cases { grid of \"01\" }", "grid.size", &["[[1,0]]\n[[1],[0]]\n"], "(1, 2)\n(2, 1)");
}

#[test]
fn a_damaged_array_is_refused() {
    let format = "{ grid of \"01\" }";
    refuses(format, "[[1,0],\n[0,1]\n", "never closed");
    refuses(format, "[[1,0] [0,1]]\n", "commas between them");
    refuses(format, "[[1,0],[0]]\n", "row 2 has 1 cell");
    refuses(format, "[[1,0],[0,null]]\n", "not a row of cells");
    refuses(format, "[[10],[11]]\n", "this number has more");
    refuses(format, "[]\n", "not in the alphabet");
    refuses("{ grid 3 by 1 of \"01\" }", "[[1],[0]]\n", "the array has 2 rows");
    refuses("{ grid 1 by 1 of \"01\" }", "[[1],[0]]\n", "more than its 1 row");
}

#[test]
fn numbers_broken_over_lines() {
    let inputs = ["1\n2\n3\n4 5\n", "1 2 3\n4\n\n5\n", "1\n2 3 4 5\n", "1\n2\n3\n4\n5\n"];
    repairs("{ line a, b; line c, d, e }", "a, b, c, d, e", &inputs, "1 2 3 4 5");
    repairs("{ line a, n, xs[n] }", "a, xs", &["7\n2 8\n9\n"], "7 [8, 9]");
    repairs("cases until \"0 0\" { line a, b }", "a + b", &["1\n2\n0\n0\n"], "3");
    refuses(
        "{ line r, c, k; grid r by c spaced of 0..9 }",
        "1 2\n3 4\n",
        "for `k`, but the line ends",
    );
}

#[test]
fn a_closing_text_of_several_lines() {
    let format = "cases until \"..\\n..\" { grid 2 by 2 of \".k\" }";
    assert_eq!(reads(format, "case", "..\n.k\n\n..\n..\n", "1"), "");
    run(format, "case", &["validate"], "..\n.k\n..\n..\n").success();
    repairs(format, "case", &["..\n.k\n..\n"], "1");
    reads("{ lines xs \"{x}\" until \"0\\n0\" }", "count(xs)", "0\n1\n0\n0\n", "2");
    // Lines that can be a case are one, though their words are those of the closing line.
    reads("cases until \"0 0\" { line n }", "n", "0\n0\n0 0\n", "0\n0");
}

#[test]
fn a_list_ends_where_the_next_item_fits() {
    let format = "{ lines notes \"!{note: text}\"; grid of \".O\" }";
    reads(format, "[n.note for n in notes], grid", "!a b\n!\nO.\n", "[a b, ] O.");
    reads(format, "count(notes)", "O.\n", "0");
    reads("{ lines ps \"{x} {y}\"; line n }", "count(ps), n", "1 2\n3 4\n5\n", "2 5");
    reads("cases { line \"#{id}\"; lines xs \"{x}\" }", "count(xs)", "#1\n5\n6\n#2\n7\n", "2\n1");
    refuses("{ lines ps \"{x},{y}\"; grid of \".#\" }", "1,2\n3,x\n.#\n", "for `y`");
}

#[test]
fn text_warns_where_it_drops_layout_and_raw_keeps_it() {
    let text = "{ lines rows \"{s: text}\" }";
    let shown = "[count(r.s) for r in rows]";
    assert!(reads(text, shown, "a\n b\n", "[1, 1]").contains("the indent of this line is dropped"));
    for input in ["a\n\nb\n", "\na\nb\n"] {
        assert!(reads(text, shown, input, "[1, 1]").contains("the empty line before this one"));
    }
    assert!(
        reads("{ lines 2 rows \"{s: text}\" }", shown, "a\n\nb\n", "[1, 1]").contains("empty line")
    );
    assert_eq!(reads(text, shown, "a b\nc\n\n", "[3, 1]"), "");
    assert_eq!(reads("{ lines rows \"{s: raw}\" }", shown, "\n a \n\nb\n\n", "[0, 3, 0, 1]"), "");
    reads("{ line n; lines n rows \"{s: raw}\" }", shown, "3\n\n a\n\n", "[0, 2, 0]");
    reads("{ lines rows \"{s: raw}\" until \"end\" }", shown, " a\n\nend\n", "[2, 0]");
    reads("{ line n, s: raw }", "\"[{s}]\"", "1   a\n", "[  a]");
}

#[test]
fn optional_lines() {
    let format = "{ line n else 5, x: real else 1; grid of 'a'..'z' }";
    reads(format, "n, x, grid.rows", "hello\nworld\n", "5 1.0 2");
    reads(format, "n, x, grid.rows", "2 3\nhello\n", "2 3.0 1");
    reads("{ line n else 5 }", "n", "\n", "5");
    refuses("cases { line n else 5 }", "1\nx\n", "this line cannot begin a case");
    refuses("{ line a, b else 5 }", "1\n", "a default for every field");
}

#[test]
fn comments() {
    let format = "{ skip c if c[0] == '%'; line n; lines xs \"{x}\"; grid of \".#\" }";
    let input = "% a\n\n2\n3\n% b\n4\n\n.#\n% c\n##\n% d\n";
    assert_eq!(reads(format, "n, count(xs), grid.size", input, "2 2 (2, 2)"), "");
    run(format, "n", &["validate"], input).success();
    refuses(format, "% a\n", "only lines that the scenario skips");
    refuses("{ line n; skip c if n > 0 }", "1\n", "`n`");
}

#[test]
fn run_lengths() {
    let format = "{ grid compressed of \".#\" }";
    reads(format, "grid.lines", "4#|2(.#)|\n2(2(.)2#|)", "[####, .#.#, ..##, ..##]");
    for (input, cause) in [
        ("#2", "nothing to repeat"),
        ("0#", "cannot be 0"),
        ("2(#", "not closed"),
        ("#)", "closes nothing"),
        ("99999(99999(99999#))", "past the limit"),
        ("99999999999999999999999#", "past the limit"),
    ] {
        refuses(format, input, cause);
    }
    refuses("{ grid compressed of \"01\" }", "0", "cannot be cells");
}

#[test]
fn inputs_are_generated_for_the_new_items() {
    let folder = Folder::new();
    let format = r#"input cases until "0\n0" {
        skip c if c[0] == ';'
        line n in 1..9 else 3
        grid 2 by n compressed of ".#"
        lines 2 rows "{s: raw}"
    }"#;
    folder.write("s.gr", format!("{format}\nprint n"));
    let input = folder.run(&["gen", "s.gr", "--seed", "1"]).success();
    assert!(input.ends_with("\n0\n0\n"), "{input}");
    folder.pipe(&["validate", "s.gr"], input).success();
}
