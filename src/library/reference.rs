//! Writes `docs/library.md` from the table that the checker uses.

use std::fmt::Write;

use super::{CONSTANTS, SECTIONS, functions};
use crate::Scenario;

const INTRODUCTION: &str = "\
# The library

<!-- Generated from src/library/. To refresh: UPDATE_DOCS=1 cargo test --lib library -->

Your own names come first: a `const`, `fn` or input field hides a library name that it shares.
`x.f(y)` is `f(x, y)`, and `x.f` is `f(x)`, so `grid.rows` and `m.values` are calls.

Each function has an example with what it prints, where `/` stands for a new line. The examples' `grid` has the rows
`ab#` and `.b.`, and `'#'` is a wall.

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

/// One for each name, in the table's order: a value, or else a scenario.
const EXAMPLES: &str = include_str!("examples.txt");

/// The example, with what it prints.
fn worked(name: &str, code: &str) -> String {
    assert!(code.contains(&format!("{name}(")), "`{code}` is no example of `{name}`");
    let is_value = !code.contains(" { ") && !code.starts_with("var ");
    let body = if is_value { format!("print {code}") } else { code.to_owned() };
    let text = format!("input {{ grid of \"ab#.\" }}\nwall '#'\n{body}");
    let is_generator = code.starts_with("generator");
    let text = if is_generator { text + "\nprint 0" } else { text };
    let scenario = Scenario::parse(&text).unwrap_or_else(|error| panic!("{code}: {error}"));
    let output = scenario.output("ab#\n.b.\n").unwrap();
    if is_generator {
        format!("`{code}`")
    } else {
        format!("`{code}` → `{}`", output.trim_end().replace('\n', "/"))
    }
}

fn reference_page() -> String {
    let names: Vec<&str> =
        itertools::Itertools::unique(functions().map(|own| own.name())).collect();
    assert_eq!(names.len(), EXAMPLES.lines().count());
    let mut examples: foldhash::HashMap<_, _> = names.into_iter().zip(EXAMPLES.lines()).collect();
    let mut page = format!("{INTRODUCTION}\n## Constants\n\n| Name | Value |\n|---|---|\n");
    for (names, help) in CONSTANTS {
        _ = writeln!(page, "| `{}` | {help} |", names.join("`, `"));
    }
    for (title, functions) in SECTIONS {
        _ = write!(page, "\n## {title}\n\n| Function | Gives | Example |\n|---|---|---|\n");
        for function in *functions {
            let name = function.name();
            let example = examples.remove(name).map(|code| worked(name, code)).unwrap_or_default();
            _ = writeln!(page, "| `{}` | {} | {example} |", function.signature, function.help);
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
