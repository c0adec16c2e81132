//! Scenarios that grow by trial: any construct or library function is put around any parts, and is kept
//! if the checker accepts it. So they have shapes that no family was written for.
//!
//! In a template, `$e` is an expression, `$v` a variable and `$s` a statement. `$x` is a new name for the
//! items of `$l`, and `$E` and `$S` may read it.

use std::sync::LazyLock;

use super::Draw;
use super::families::CASE;
use crate::library::{self, Body};
use crate::scenario::Scenario;

/// How many templates are tried for one part, and how many fillings of each.
const TRIES: [usize; 2] = [12, 4];

const VARIABLES: [&str; 3] = ["u", "v", "w"];

const HELPERS: &str = "fn same(a) { var b = a; b }
fn deep(a, n) = if n <= 0 then a else deep(a, n - 1)
memo fn known(a) = a
fn doubled(a) { var b = a; b += a; b }
simulate later(a) { var b = a; tick { b = same(b) }; stop at 1 => b }";

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "0", "1", "2", "-3", "k", "k", "rows", "0.5", "never", "true", "k > 1", "'a'", "'#'", "\"ab\"",
    "\"\"", "(0, 0)", "east", "(k, 1)", "left", "orthogonal", "[1]", "[2, k, 2]", "0..k", "[\"a\"]",
    "[[1], [k, 2]]", "{1, k}", "{'a': k}", "{k: [1]}", "grid", "grid", "grid.values", "[0] * 0",
    "grid.positions", "find_all('a')", "filled(2, 2, k)", "filled(1, 2, [k])", "$v", "$v", "$v",
    "$v", "$v", "$v", "pos", "cell", "was", "was($v)", "time", "self", "team",
];

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "$e + $e", "$e + $e", "$e - $e", "$e * $e", "$e / $e", "$e % $e", "$e & $e", "$e | $e", "-$e",
    "$e == $e", "$e < $e", "$e in $e", "$e not in $e", "$e and $e", "$e or $e", "not $e", "$e[$e]",
    "$e[0]", "$e[1]", "$e[$e..$e]", "$e.get($e, $e)", "$e.row", "$e.pos", "[$e]", "[$e, $e]", "{$e}",
    "{$e, $e}", "{$e: $e}", "($e, $e)", "\"{$e}\"", "if $e then $e else $e",
    "if k > 1 then $e else $e", "match $e { 1 => $e; _ => $e }", "same($e)", "deep($e, k)",
    "known($e)", "doubled($e)", "later($e)",
];

#[rustfmt::skip]
const COMPREHENSIONS: &[&str] = &[
    "[$E for $x in $l]", "[$E for $x in $l if $E]", "[$E for $x in $l by $E]", "{$E for $x in $l}",
    "{$E: $E for $x in $l}", "[y for $x in $l for y in $E]", "first($E for $x in $l)",
    "first(($E for $x in $l if $E), $e)", "max($E for $x in $l)", "min(($E for $x in $l), $e)",
    "max($E for $x in $l by $E)", "sum($E for $x in $l)", "count($E for $x in $l if $E)",
    "any($E for $x in $l)", "all($E for $x in $l)", "counts($E for $x in $l)",
    "join($E for $x in $l, \",\")",
];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "$v = $e", "$v = $e", "$v += $e", "$v += $e", "$v -= $e", "$v = $v + $e", "$v = $e + $v",
    "$v[$e] = $e", "$v[0] = $e", "$v[$e] += $e", "$v[0] += $e", "$v.push($e)", "$v[0].push($e)",
    "$v.push_first($e)", "if count($v) > 0 { $v.pop() }", "$v = drop($v, 1)", "$v, $v = $e, $e",
    "$v = doubled($v)", "$v = known($v)", "grid[0, 0] = $e", "cells { _ => $e }", "log += \"{$e}\"",
    "log += \"{$e}\"", "require $e", "move $e", "cell = $e", "remove self",
    "if count(team) < 4 { spawn team at (0, 0) }", "stop => log", "break", "continue",
];

const BLOCKS: &[&str] = &[
    "{ $s; $s }",
    "if $e { $s } else { $s }",
    "if k > 1 { $s }",
    "{ $s; $s; require k > 2 } else { $s }",
    "{ $s; require $e } else { $s }",
    "either { $s } or { $s }",
    "either { $s } or { $s }",
    "{ const old = $v; $s; log += \"{old}\" }",
    "{ var n = 0; repeat { require n < 2; n += 1; $s } }",
    "{ var n = 0; while n < 2 { n += 1; $s } }",
];

const LOOPS: &[&str] = &[
    "for $x in $l { $S }",
    "for $x in $l { $S; $S }",
    "for $x in $l if $E { $S }",
    "{ choose $x in $l; $S }",
    "{ choose $x in $l; $S; $s }",
];

/// What comes before the variables, between them and the statements, and after those.
const SETTINGS: &[[&str; 3]] = &[
    ["", "", "print SHOWN"],
    ["fn main() {", "", "SHOWN }\nprint main()"],
    ["simulate {", "tick {", "}\nstop at 2 => SHOWN }"],
    ["simulate {", "agents team at [(0, 0), grid.last] {", "}\nstop at 2 => SHOWN }"],
    [
        "search within 2 {",
        "agent a at (0, 0) {",
        "log = SHOWN }\nstop on exhausted => reached(log) }",
    ],
    ["search within 2 {", "tick {", "}\nstop when time == 2 => SHOWN\nstop on exhausted => \"\" }"],
    [
        "search within 1 {",
        "agents team at [(0, 0)] {",
        "log = SHOWN }\nstop on exhausted => reached(log) }",
    ],
];

struct Grower<'d> {
    draw: &'d mut Draw,
    /// The text before and after the place of a statement.
    around: [String; 2],
    variables: Vec<String>,
    /// The names of the loops around that place.
    items: Vec<String>,
}

/// The choices for each letter of a template.
type Parts = Vec<(char, Vec<String>)>;

impl Draw {
    pub fn grown(&mut self) -> String {
        // A larger grid has too many permutations.
        self.side = 2;
        let [opening, middle, closing] = SETTINGS[self.rng.usize(..SETTINGS.len())];
        let around = [format!("{HELPERS}\nvar log = \"\""), "print log".to_owned()];
        let mut grower = Grower { draw: self, around, variables: vec![], items: vec![] };
        let declare = |name| format!("var {name} = {}", grower.expression(1));
        let variables = VARIABLES.map(declare).join("\n");
        grower.variables = VARIABLES.map(str::to_owned).into();
        grower.around = [
            format!("{HELPERS}\n{opening}\nvar log = \"\"\n{variables}\n{middle}"),
            closing.replace("SHOWN", "\"{log} {u} {v} {w}\""),
        ];
        let statements = [2, 1].map(|depth| grower.statement(depth)).join("\n");
        let value = grower.expression(3);
        let [before, after] = grower.around;
        format!("{before}\n{statements}\nlog += \"{{{value}}}\"\n{after}")
    }
}

impl Grower<'_> {
    fn accepts(&self, statement: &str) -> bool {
        let [before, after] = &self.around;
        Scenario::parse(&format!("input {CASE}\n{before}\n{statement}\n{after}"), &[]).is_ok()
    }

    fn filled(&mut self, template: &str, parts: &Parts) -> Option<String> {
        let mut pieces = template.split('$');
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            let own = parts.iter().find(|(letter, _)| piece.starts_with(*letter));
            text += self.draw.rng.choice(own.map_or(&self.variables, |(_, choices)| choices))?;
            text += &piece[1..];
        }
        Some(text)
    }

    /// A filled template that the checker accepts in the place of the `$` of `frame`.
    fn attempt(&mut self, templates: &[&str], parts: &Parts, frame: &str) -> Option<String> {
        (0..TRIES[0]).find_map(|_| {
            let template = self.draw.pick(templates);
            (0..TRIES[1]).find_map(|_| {
                self.filled(template, parts).filter(|text| self.accepts(&frame.replace('$', text)))
            })
        })
    }

    fn expressions(&mut self, depth: usize) -> Vec<String> {
        [depth, depth / 2, 0].map(|depth| self.expression(depth)).into()
    }

    /// Adds `$x` and `$l`, and what `grow` makes inside their loop. `None` if no `$e` has items.
    fn with_loop(
        &mut self,
        parts: &mut Parts,
        grow: impl FnOnce(&mut Self) -> Parts,
    ) -> Option<()> {
        let name = format!("x{}", self.items.len());
        let head = |list: &str| format!("for {name} in {list} {{");
        let list = parts[0].1.iter().find(|list| self.accepts(&(head(list) + "}")))?.clone();
        let [before, after] = self.around.clone();
        self.around = [format!("{before}\n{}", head(&list)), format!("}}\n{after}")];
        self.items.push(name.clone());
        parts.extend(grow(self));
        self.items.pop();
        self.around = [before, after];
        parts.extend([('x', vec![name]), ('l', vec![list])]);
        Some(())
    }

    fn expression(&mut self, depth: usize) -> String {
        const FRAME: &str = "log += \"{$}\"";
        let grown = match depth.checked_sub(1) {
            None if self.draw.rng.bool() && !self.items.is_empty() => {
                self.draw.rng.choice(&self.items).cloned()
            }
            None => self.attempt(LEAVES, &Parts::new(), FRAME),
            Some(depth) => {
                let mut parts = vec![('e', self.expressions(depth))];
                let inner = |own: &mut Self| vec![('E', own.expressions(depth))];
                match self.draw.rng.u8(..3) {
                    0 if self.with_loop(&mut parts, inner).is_some() => {
                        self.attempt(COMPREHENSIONS, &parts, FRAME)
                    }
                    1 => self.attempt(OPERATORS, &parts, FRAME),
                    _ => self.attempt(
                        &Vec::from_iter(CALLS.iter().map(String::as_str)),
                        &parts,
                        FRAME,
                    ),
                }
            }
        };
        format!("({})", grown.as_deref().unwrap_or("k"))
    }

    fn statement(&mut self, depth: usize) -> String {
        let mut parts = vec![('e', self.expressions(1))];
        let grown = match depth.checked_sub(1) {
            None => self.attempt(STATEMENTS, &parts, "$"),
            Some(depth) => {
                let statements =
                    |own: &mut Self| [depth, 0].map(|depth| own.statement(depth)).into();
                parts.push(('s', statements(self)));
                let inner =
                    |own: &mut Self| vec![('E', own.expressions(1)), ('S', statements(own))];
                let is_loop = self.draw.rng.bool() && self.with_loop(&mut parts, inner).is_some();
                self.attempt(if is_loop { LOOPS } else { BLOCKS }, &parts, "$")
            }
        };
        grown.unwrap_or("{}".to_owned())
    }
}

/// A template for each row of the library.
static CALLS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let rows = library::functions().filter(|row| !matches!(row.body, Body::Random(_)));
    let call = |row: &library::Function| {
        format!("{}({})", row.name(), vec!["$e"; row.signature.parameters.len()].join(", "))
    };
    rows.map(call).collect()
});
