//! Messages for the mistakes that people make first.

use super::runs::Zone;
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Diagnostic, closest};
use crate::ir::{Expr, Type};
use crate::library;
use crate::syntax::ast::{self, ExprKind, Name};
use crate::value::Value;

pub const BUILT_IN: &[&str] = &[
    "grid", "time", "cost", "pos", "cell", "self", "heading", "outside", "was", "case", "cycle",
    "best", "forward", "wait",
];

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

impl Checker<'_> {
    pub(super) fn unknown(&mut self, name: &Name, what: &str) -> Reported {
        // One message is enough for a variable that was never declared.
        if what == "name" && self.top.undeclared.contains(&name.text) {
            return Reported;
        }
        self.top.undeclared.extend((what == "variable").then(|| name.text.clone()));
        self.note_unknown(&name.text);
        let run = self.run.iter().flat_map(|run| run.names.iter().map(|(name, _)| *name));
        let fields = self.scope.agent.iter().flat_map(|agent| self.field_names(agent));
        let own = self
            .scope
            .locals
            .iter()
            .map(|(name, _)| *name)
            .chain(run)
            .chain(fields)
            .chain(self.globals.keys().copied());
        let constants = library::CONSTANTS.iter().flat_map(|(names, _)| names.iter().copied());
        let candidates: Vec<&str> = own
            .chain(BUILT_IN.iter().copied())
            .chain(constants)
            .chain(library::functions().map(|function| function.name()))
            .collect();
        let owner = self
            .run
            .iter()
            .flat_map(|run| &run.agents)
            .find(|agent| agent.fields.iter().any(|(field, _)| *field == name.text));
        let help = match (owner, library::overloads(&name.text).first()) {
            (Some(agent), _) => {
                Some(format!("it belongs to an agent: `{}.{}`", agent.ir.name, name.text))
            }
            _ if self.top.declared.contains(&name.text.as_str()) => Some(
                "a top-level `var` is seen below it, but not by a named run; pass it as an \
                 argument"
                    .to_owned(),
            ),
            _ if what == "variable" => Some(
                closest(
                    &name.text,
                    candidates.iter().copied().filter(|own| self.lookup(own).is_some()),
                )
                .map_or(format!("declare it first: `var {} = …`", name.text), |own| {
                    format!("did you mean `{own}`?")
                }),
            ),
            _ if self.zone() == Zone::Start && self.scope.agent.is_some() && what == "name" => {
                Self::suggestion(&name.text, &candidates).or(Some(
                    "an agent's `var` gets its first value before the first tick; for a name that \
                     lasts one tick, write `const`"
                        .to_owned(),
                ))
            }
            (_, Some(function)) => {
                Some(format!("the library has the function `{}`", function.signature))
            }
            _ => Self::suggestion(&name.text, &candidates),
        };
        let fault = Diagnostic::scenario(format!("unknown {what} `{}`", name.text)).at(name.span);
        self.report(Box::new(Diagnostic { help, ..*fault }))
    }

    pub(super) fn suggestion(word: &str, candidates: &[&str]) -> Option<String> {
        let misspelt = || {
            closest(word, candidates.iter().copied().filter(|own| *own != word))
                .map(|own| format!("did you mean `{own}`?"))
        };
        habit(word).map(str::to_owned).or_else(misspelt)
    }

    pub(super) fn mismatch(&mut self, value: &Expr, wanted: &Type, role: &str) -> Reported {
        let (found, wanted) = (self.resolve(&value.ty), self.resolve(wanted));
        self.wrong_type(value, &wanted, format!("{role} must be {wanted}, but this is {found}"))
    }

    /// Reports the message, with a hint for how to get from the value to the wanted type.
    pub(super) fn wrong_type(&mut self, value: &Expr, wanted: &Type, message: String) -> Reported {
        let (found, wanted) = (self.resolve(&value.ty), self.resolve(wanted));
        let help = match (&found, &wanted, value.as_constant()) {
            (Type::Text, Type::Char, Some(Value::Text(text))) if text.len() == 1 => {
                Some(format!("a character goes in single quotes: '{}'", text.as_str()))
            }
            (Type::Text, Type::Char, _) => {
                Some("to test for any of several characters, write `cell in \"ab\"`".to_owned())
            }
            (Type::Int, Type::Char, Some(Value::Int(digit @ 0..=9))) => {
                Some(format!("a digit on a map of characters goes in single quotes: '{digit}'"))
            }
            (Type::Char, Type::Int, Some(Value::Char(digit @ '0'..='9'))) => {
                Some(format!("write the number without quotes: {digit}"))
            }
            (Type::Int, Type::Char, _) | (Type::Char, Type::Int, _) => {
                Some("`digit(c)` is the value of a digit, and `'1'` is the character".to_owned())
            }
            (Type::Real, Type::Int, _) => Some(
                "round it with `floor`, `ceil` or `round`, or start from a real such as `0.0`"
                    .to_owned(),
            ),
            (Type::Turn, Type::Tuple(..), _) => Some(
                "`left` and `right` are turns; the directions are `west` and `east`".to_owned(),
            ),
            (Type::Tuple(..), Type::Turn, _) => {
                Some("to face a direction, write `heading = …`".to_owned())
            }
            (Type::Char, Type::Tuple(..), _) => Some(
                "an agent stands on `.cell`, `find(c)` is where a character is, and `dir(c)` is \
                 the direction that it names"
                    .to_owned(),
            ),
            (Type::Agent(_), Type::Tuple(..), _) => {
                Some("an agent's position is `.pos`".to_owned())
            }
            (Type::List(item), _, _) if **item == wanted => {
                Some("to branch over the items, write `any` or `choose`".to_owned())
            }
            (Type::Map(..), Type::Set(_), _) | (Type::Set(_), Type::Map(..), _) => {
                Some("`{}` is an empty map; an empty set is `set()`".to_owned())
            }
            (Type::Char | Type::Text, Type::Bool, _) => Some(
                "each side of `or` is a whole condition; for one of several, write `cell in \
 \"ab\"`"
                    .to_owned(),
            ),
            (Type::Int, Type::Bool, _) => Some("compare it, as in `x != 0`".to_owned()),
            (Type::List(_) | Type::Set(_) | Type::Map(..), Type::Bool, _) => {
                Some("to test for items, write `count(xs) > 0`".to_owned())
            }
            (Type::Bool, Type::Int, _) => {
                Some("write `count(x for x in xs if …)`, or `if … then 1 else 0`".to_owned())
            }
            _ => None,
        };
        let fault = Diagnostic::scenario(message).at(value.span);
        self.report(Box::new(Diagnostic { help, ..*fault }))
    }

    /// Refuses `(x, y)` and `(col, row)` where a position is needed.
    pub(super) fn check_axis_order(&mut self, position: &ast::Expr) -> Checked<()> {
        fn axis(coordinate: &ast::Expr) -> Option<&str> {
            match &*coordinate.kind {
                ExprKind::Name(name) | ExprKind::Member(_, name) => {
                    Some(name.text.trim_end_matches(|c: char| c.is_ascii_digit()))
                }
                ExprKind::Binary(ast::Operator::Add | ast::Operator::Subtract, left, right)
                    if matches!(*right.kind, ExprKind::Int(_)) =>
                {
                    axis(left)
                }
                _ => None,
            }
        }
        let ExprKind::Tuple(parts) = &*position.kind else { return Ok(()) };
        let [first, second] = &parts[..] else { return Ok(()) };
        let is_reversed = |(first, second): (&str, &str)| {
            first.strip_suffix('x').is_some_and(|stem| second.strip_suffix('y') == Some(stem))
        };
        if axis(first).zip(axis(second)).is_some_and(is_reversed) {
            return self.advise(
                position.span,
                "a position is `(row, col)`, so y comes before x",
                "swap them; if this puzzle's x is the row, call the two `row` and `col`",
            );
        }
        Ok(())
    }
}
