//! Messages for a value of the wrong type.

use super::Builder;
use crate::check::faults::Reported;
use crate::diagnostic::{Diagnostic, Mistake};
use crate::ir::{Expr, Type};
use crate::value::Value;

impl Builder {
    pub fn mismatch(&mut self, value: &Expr, wanted: &Type, role: &str) -> Reported {
        let found = self.types.resolve(&value.ty);
        let wanted = self.types.resolve(wanted);
        self.wrong_type(value, &wanted, format!("{role} must be {wanted}, but this is {found}"))
    }

    /// Reports the message, with a hint for how to get from the value to the wanted type.
    pub fn wrong_type(&mut self, value: &Expr, wanted: &Type, message: String) -> Reported {
        let found = self.types.resolve(&value.ty);
        let wanted = self.types.resolve(wanted);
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
            (Type::Int, Type::Char, _) | (Type::Char, Type::Int, _) => Some(
                "`digit(c)` is the value of a digit, and `text(n)[0]` is the digit for a value"
                    .to_owned(),
            ),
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
            (_, Type::Turn, _) => Some(
                "the turns are `left`, `right`, `around` and `straight`; a name of your own \
                 hides the one that it shares"
                    .to_owned(),
            ),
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
        self.faults.report(
            Diagnostic::mistake(Mistake::WrongType, message).at(value.span).maybe_help(help),
        )
    }
}
