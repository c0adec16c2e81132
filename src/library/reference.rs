//! Writes `docs/library.md` from the table that the checker uses.

use std::fmt::Write;

use super::{CONSTANTS, SECTIONS};

const INTRODUCTION: &str = "\
# The library

<!-- Generated from src/library/. To refresh: UPDATE_DOCS=1 cargo test --lib library -->

Your own names come first: a `const`, `fn` or input field hides a library name that it shares.
`x.f(y)` is `f(x, y)`, and `x.f` is `f(x)`, so `grid.rows` and `m.values` are calls.

| In a signature | Means |
|---|---|
| `T`, `U`, `K`, `V` | any type |
| `N` | an integer, a real or a tuple of integers |
| `[T]` as an argument | anything that `for` goes over: a list, set, range, map, text or comprehension |
| `[T]`, `{T}`, `{K: V}` as a result | a list, a set, a map |
| `pos` | a position or direction: `(row, col)`, or `(level, row, col)` |
| `grid` as the first argument | may be left out, and is then the current grid |
| `cell` | a character, or an integer on a grid of numbers |
| `cells` | one cell, or any of several: `'#'`, `\"#@\"`, `'a'..'z'`, `{1, 2}` |
| `?` | may be left out. With no `default`, an empty collection is an error |
";

fn reference_page() -> String {
    let mut page = format!("{INTRODUCTION}\n## Constants\n\n| Name | Value |\n|---|---|\n");
    for (names, help) in CONSTANTS {
        _ = writeln!(page, "| `{}` | {help} |", names.join("`, `"));
    }
    for (title, functions) in SECTIONS {
        _ = write!(page, "\n## {title}\n\n| Function | Gives |\n|---|---|\n");
        for function in *functions {
            _ = writeln!(page, "| `{}` | {} |", function.signature, function.help);
        }
    }
    page
}

#[test]
fn the_page_in_docs_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/library.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, reference_page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), reference_page());
}
