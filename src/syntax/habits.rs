//! Help for a syntax error that comes from a habit of Python or C++.

use super::quotes::{Kind, pieces};
use crate::diagnostic::{Cause, Fault};

/// The line of a syntax error, without its comment and with its quotes emptied.
struct Line<'t> {
    /// From the start of the statement to the error, and from there on. Both are trimmed.
    before: &'t str,
    after: &'t str,
    whole: &'t str,
    /// Whether the statement follows `= {`.
    is_in_value: bool,
}

impl Line<'_> {
    fn opens_with(&self, words: &[&str]) -> bool {
        let first = self.whole.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        words.contains(&first.unwrap_or_default())
    }

    /// Whether the error is in or next to this symbol.
    fn is_at(&self, symbol: &str) -> bool {
        (0..=symbol.len()).any(|cut| {
            self.before.ends_with(&symbol[..cut]) && self.after.starts_with(&symbol[cut..])
        })
    }

    /// Whether a quote follows an `f` that is a word of its own, unlike the last letter of `of`.
    fn is_at_f_string(&self) -> bool {
        let word = self.before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
        word == Some("f") && self.after.starts_with('"') || self.after.starts_with("f\"")
    }

    fn is_in_square_brackets(&self) -> bool {
        self.before.matches('[').count() > self.before.matches(']').count()
    }
}

type Habit = (fn(&Line) -> bool, &'static str);

const TYPES: &[&str] =
    &["int", "long", "bool", "char", "double", "float", "string", "auto", "vector", "let"];

/// The first that fits is the help.
const HABITS: &[Habit] = &[
    (
        |line| {
            line.opens_with(&["for"])
                && line.whole[3..].trim_start().starts_with('(')
                && line.whole.contains([';', '=', ':'])
        },
        "write `for i in 0..n - 1 { … }` or `for x in xs { … }`",
    ),
    (|line| line.opens_with(&["elif", "elsif"]), "write `else if`"),
    (
        |line| line.opens_with(&["def", "function", "func"]),
        "write `fn name(x) = value`, or `fn name(x) { … }`",
    ),
    (
        |line| line.opens_with(&["import", "include", "from"]),
        "the library needs no import; `use \"helpers.gr\"` reads a file of your own",
    ),
    (
        |line| line.opens_with(TYPES) && !line.before.contains('='),
        "write `var x = 3` for a name that changes, or `const x = 3`; no type is written",
    ),
    (
        |line| line.is_in_value && line.opens_with(&["const", "var", "for", "while", "return"]),
        "braces after `=` hold a set or a map; a function with statements is `fn name(x) { … }`",
    ),
    (|line| line.is_at("++"), "write `x += 1`"),
    (|line| line.is_at("--"), "write `x -= 1`"),
    (|line| line.is_at("..="), "`low..high` includes both ends"),
    (|line| line.is_at("..<"), "`low..high` includes both ends, so write `0..n - 1`"),
    (
        |line| line.after.starts_with(']') && line.before.ends_with(".."),
        "write both ends: `xs[i..count(xs) - 1]`, or `grid[p..grid.last]`",
    ),
    (|line| line.is_at("&&"), "write `and`"),
    (|line| line.is_at("||"), "write `or`"),
    (|line| line.is_at("**"), "write `pow(a, b)`"),
    (|line| line.is_at("->"), "the arrow is `=>`"),
    (
        |line| line.is_at_f_string(),
        "leave out the `f`: every text can insert a value, as in `\"{x}\"`",
    ),
    (|line| line.after.starts_with('!'), "write `not`"),
    (|line| line.after.starts_with('^'), "write `pow(a, b)` for a power, or `xor(a, b)`"),
    (|line| line.after.starts_with('?'), "write `if condition then a else b`"),
    (
        |line| line.after.starts_with(':') && line.is_in_square_brackets(),
        "a slice is `xs[first..last]`, with both ends included; also see `take`, `drop` and `reversed`",
    ),
    (
        |line| {
            line.after.starts_with(':') && line.opens_with(&["if", "else", "for", "while", "fn"])
        },
        "a block goes in braces, with no colon: `if x == 1 { … }`",
    ),
    (
        |line| line.after.starts_with("if ") && line.after.contains(" else "),
        "a conditional value is written `if condition then a else b`",
    ),
    (
        |line| line.after.starts_with('=') && line.before.ends_with("reverse"),
        "write `reversed(sorted(xs))`",
    ),
    (
        |line| {
            line.after.starts_with('=')
                && (line.before.ends_with("key")
                    || line.before.contains("sorted(") && line.before.contains("fn("))
                || line.after.starts_with("by ") && line.before.contains("sorted(")
        },
        "give a key with `by`: `[x for x in xs by abs(x)]`, or `max(x for x in xs by abs(x))`",
    ),
];

/// The fault, with the help for the habit that its line shows, if it shows one.
pub fn advise(fault: Fault, text: &str) -> Fault {
    let Some((span, _)) = fault.labels.first().filter(|_| fault.cause == Cause::Scenario) else {
        return fault;
    };
    let at = text.floor_char_boundary(span.start);
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let code = masked(text[start..].lines().next().unwrap_or_default());
    let (before, after) = code.split_at((at - start).min(code.len()));
    // A `;` inside the brackets of a C++ loop ends no statement.
    let ends: &[char] = if before.contains("for") { &['{', '}'] } else { &['{', '}', ';'] };
    let first = before.rfind(ends).map_or(0, |end| end + 1);
    let opening = text[..start + first].trim_end().strip_suffix('{');
    let line = Line {
        is_in_value: opening.is_some_and(|head| head.trim_end().ends_with('=')),
        before: before[first..].trim(),
        after: after.trim(),
        whole: code[first..].trim(),
    };
    match HABITS.iter().find(|(fits, _)| fits(&line)) {
        Some((_, help)) => fault.help(*help),
        None => fault,
    }
}

/// The line up to its comment, with a blank for each byte that is between quotes or past ASCII.
fn masked(line: &str) -> String {
    let mut code = String::new();
    for piece in pieces(line).take_while(|piece| piece.kind != Kind::Comment) {
        code.extend(piece.text.chars().next().filter(|first| first.is_ascii() && !piece.is_nested));
        code.extend(std::iter::repeat_n(' ', piece.span.end - code.len()));
    }
    code
}
