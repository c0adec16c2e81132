//! Messages for a name that has no meaning.

use super::agents::Agents;
use super::built_in::BUILT_IN;
use super::environment::Environment;
use crate::diagnostic::{Diagnostic, Fault, Mistake, closest};
use crate::library;
use crate::syntax::ast::Name;

/// What the place of a name calls for.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Value,
    Variable,
    Function,
    Rule,
}

/// `is_starting` says that the name stands among a run's first values.
pub fn unknown_name(
    names: &Environment,
    agents: &Agents,
    name: &Name,
    wanted: Wanted,
    is_starting: bool,
) -> Fault {
    let word = name.text.as_str();
    let fields = names.scope.agent.iter().flat_map(|agent| agents.field_names(agent));
    let constants = library::CONSTANTS.iter().flat_map(|(names, _)| names.iter().copied());
    let candidates: Vec<&str> = names
        .declared()
        .chain(fields)
        .chain(BUILT_IN.iter().copied())
        .chain(constants)
        .chain(library::functions().map(|function| function.name()))
        .collect();
    let owner = agents.iter().find(|agent| agent.fields.iter().any(|(field, _)| *field == word));
    let help = if let Some(agent) = owner {
        Some(format!("it belongs to an agent: `{}.{word}`", agent.ir.name))
    } else if names.top.declared.contains(&word) {
        let help =
            "a top-level `var` is seen below it, but not by a named run; pass it as an argument";
        Some(help.to_owned())
    } else if wanted == Wanted::Variable {
        let own = candidates.iter().copied().filter(|own| names.find(own, agents).is_some());
        Some(match closest(word, own) {
            Some(own) => format!("did you mean `{own}`?"),
            None => format!("declare it first: `var {word} = …`"),
        })
    } else if word == "any" && wanted == Wanted::Value {
        let help = "only an agent's `at` and `facing` take `any`; elsewhere, branch with \
                    `choose x in xs` in a tick, or test a list with `any(xs)`";
        Some(help.to_owned())
    } else if is_starting && names.scope.agent.is_some() && wanted == Wanted::Value {
        let help = "an agent's `var` gets its first value before the first tick; for a name that \
                    lasts one tick, write `const`";
        suggestion(word, &candidates).or(Some(help.to_owned()))
    } else if let Some(function) = library::overloads(word).first() {
        Some(match function.signature.parameters {
            [_] if function.signature.takes_grid() => format!("it is a function: write `{word}()`"),
            _ => format!("the library has the function `{}`", function.signature),
        })
    } else {
        suggestion(word, &candidates)
    };
    let noun = match wanted {
        Wanted::Value => "name",
        Wanted::Variable => "variable",
        Wanted::Function => "function",
        Wanted::Rule => "rule",
    };
    Diagnostic::mistake(Mistake::UnknownName, format!("unknown {noun} `{word}`"))
        .at(name.span)
        .maybe_help(help)
}

pub fn suggestion(word: &str, candidates: &[&str]) -> Option<String> {
    let misspelt = || {
        closest(word, candidates.iter().copied().filter(|own| *own != word))
            .map(|own| format!("did you mean `{own}`?"))
    };
    habit(word).map(str::to_owned).or_else(misspelt)
}

/// Words from other languages, and what to write here.
fn habit(word: &str) -> Option<&'static str> {
    Some(match word {
        "len" | "length" => "write `count(xs)`, or `grid.rows` and `grid.cols` for a grid",
        "float" | "double" => "write `real(n)`",
        "forward" => "`forward` is an action of its own, and is short for `move heading`",
        "popleft" | "pop_front" | "heappop" => {
            "`const x = xs.pop_first()` takes out a list's first item, or a set's least"
        }
        "appendleft" | "push_front" => "write `xs.push_first(x)`",
        "wall" => "`#` starts a comment, so put a cell in single quotes: `wall '#'`",
        "sort" => "write `xs = sorted(xs)`",
        "up" | "down" => "the directions are `north`, `east`, `south` and `west`",
        "x" | "y" => "a position is `(row, col)`, so its parts are `.row` (y) and `.col` (x)",
        "width" | "height" => "write `grid.cols` or `grid.rows`",
        "True" | "False" => "write `true` or `false`",
        "inf" | "infinity" => "write `never`",
        "range" => "write `low..high`, which includes both ends",
        "str" | "string" => "write `text(x)`, or `\"{x}\"`",
        "ord" | "chr" => "write `code(c)` or `char(n)`",
        "append" | "push_back" | "heappush" | "add" | "insert" => {
            "write `xs.push(x)`, for a list or a set"
        }
        "remove" | "erase" | "discard" => "write `xs -= [x]` for a list, or `xs -= {x}` for a set",
        "filter" | "map" => "write a comprehension: `[f(x) for x in xs if …]`",
        "stop" | "exit" => "`stop => value` ends a run at once",
        "contains" => "write `x in xs`",
        "neighbors" => "write `neighbours(p, orthogonal)`",
        "fail" => "`require false` fails an action, which also ends a `repeat`",
        "pass" | "skip" | "nothing" => "`{}` does nothing, and `wait` also tests the walls",
        "cycle" => "write `cycle.start` or `cycle.length`",
        "best" => "write `best.count`, `best.visited(a)` or `best.ends(a)`",
        _ => return None,
    })
}
