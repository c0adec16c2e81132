//! The binary operators, by the types of their operands.

use super::Builder;
use crate::check::faults::Checked;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Arithmetic, Comparison, Edges, Expr, GridType, Lets, Op, Type, after};
use crate::syntax::ast::Operator;
use crate::value::Value;

/// Whether one end of a range is a character, and the other has been joined to more of them.
fn is_cut_range(end: &Expr, joined: &Expr) -> bool {
    let is_one_letter = matches!(joined.as_constant(), Some(Value::Text(text)) if text.len() == 1);
    end.ty == Type::Char && joined.ty.item() == Some(Type::Char) && !is_one_letter
}

impl Builder {
    pub fn operate(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let lowered = match operator {
            Operator::Or | Operator::And => {
                let left = self.coerce(left, &Type::Bool, "a condition");
                let right = self.coerce(right, &Type::Bool, "a condition");
                if operator == Operator::Or { left?.or(right?) } else { left?.and(right?) }
            }
            Operator::Equal => self.comparison(Comparison::Equal, left, right)?,
            Operator::NotEqual => self.comparison(Comparison::NotEqual, left, right)?,
            Operator::Less => self.comparison(Comparison::Less, left, right)?,
            Operator::LessOrEqual => self.comparison(Comparison::LessOrEqual, left, right)?,
            Operator::Greater => self.comparison(Comparison::Greater, left, right)?,
            Operator::GreaterOrEqual => self.comparison(Comparison::GreaterOrEqual, left, right)?,
            Operator::In => self.membership(left, right)?,
            Operator::NotIn => self.membership(left, right)?.not(),

            Operator::Range if is_cut_range(&left, &right) || is_cut_range(&right, &left) => {
                return self.faults.advise(
                    Mistake::WrongType,
                    span,
                    "`+` is worked out before `..`, so this is no range of characters",
                    "put the range in brackets, as in `\".#\" + ('1'..'9')`",
                );
            }
            Operator::Range => {
                let ty = if left.ty == Type::Char { Type::Char } else { Type::Int };
                let low = self.coerce(left, &ty, "a range's start");
                let high = self.coerce(right, &ty, "a range's end");
                Expr::op(Op::Range, vec![low?, high?], ty.list(), span)
            }
            Operator::On | Operator::Meets => unreachable!("the walk lowers what reads a run"),
            _ => self.combination(operator, left, right, span)?,
        };
        Ok(lowered.at(span))
    }

    fn comparison(&mut self, comparison: Comparison, left: Expr, right: Expr) -> Checked<Expr> {
        if matches!(left.ty, Type::Set(_) | Type::Map(..))
            && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
        {
            return self.faults.advise(
                Mistake::WrongType,
                left.span.to(right.span),
                format!("{} is not less or greater than another", left.ty),
                "for a subset, write `all(x in b for x in a)`",
            );
        }
        let (odd, wanted) = match (&left.ty, &right.ty) {
            // A character beside text would always differ or is a slip for single quotes.
            (Type::Text, Type::Char) if left.as_constant().is_some() => (&left, &right.ty),
            (Type::Int, Type::Real) => {
                return Ok(self.coerce(left, &Type::Real, "")?.compare(comparison, right));
            }
            _ => match self.convert(&right, &left.ty) {
                Some(right) => return Ok(compared(comparison, left, right)),
                None => (&right, &left.ty),
            },
        };
        let message = format!("cannot compare {} with {}", left.ty, right.ty);
        Err(self.wrong_type(odd, wanted, message))
    }

    fn membership(&mut self, item: Expr, collection: Expr) -> Checked<Expr> {
        let span = item.span;
        let (wanted, collection) = match &collection.ty {
            Type::Text if item.ty == Type::Text => (Type::Text, collection),
            Type::Map(key, _) => (Type::clone(key), collection),
            Type::Grid(_) => {
                return self.faults.advise(
                    Mistake::WrongType,
                    collection.span,
                    "`in` does not take a grid",
                    "write `inside(p)`, or `count(find_all(c)) > 0`",
                );
            }
            Type::Tuple(..) => {
                return self.faults.advise(
                    Mistake::WrongType,
                    collection.span,
                    "`in` does not take a tuple",
                    "write a list, in square brackets",
                );
            }
            ty => match ty.item() {
                Some(wanted) => (wanted, collection),
                None => {
                    return self.faults.refuse(
                        Mistake::WrongType,
                        collection.span,
                        format!("`in` needs a collection, but this is {ty}"),
                    );
                }
            },
        };
        let item =
            self.coerce(item, &wanted, &format!("what is looked for in {}", collection.ty))?;
        if let Some([low, high]) = collection.as_op(Op::Range) {
            let mut lets = Lets::new();
            let item = self.slots.share_briefly(item, "", &mut lets);
            let at_least = item.clone().compare(Comparison::GreaterOrEqual, low.clone());
            return Ok(after(
                lets,
                at_least.and(item.compare(Comparison::LessOrEqual, high.clone())),
            ));
        }
        if let Some(grid) = collection.as_cells_of().filter(|_| item.as_constant().is_some())
            && let Some(GridType { rank, edges: Edges::Wall | Edges::Open | Edges::Wrap, .. }) =
                grid.ty.grid()
        {
            let found =
                Expr::op(Op::FindAll, vec![grid.clone(), item], Type::position(rank).set(), span);
            return Ok(found.length().is(0).not());
        }
        Ok(Expr::op(Op::Contains, vec![collection, item], Type::Bool, span))
    }

    /// `subject == wanted` if the types agree, and otherwise `subject in wanted`.
    pub fn is_or_is_in(&mut self, subject: Expr, wanted: Expr) -> Checked<Expr> {
        let is_collection =
            matches!(wanted.ty, Type::Text | Type::List(_) | Type::Set(_) | Type::Map(..));
        if is_collection && !self.types.unify(&subject.ty, &wanted.ty) {
            self.membership(subject, wanted)
        } else {
            self.comparison(Comparison::Equal, subject, wanted)
        }
    }

    fn combination(
        &mut self,
        operator: Operator,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let (arithmetic, verb) = match operator {
            Operator::Add => (Arithmetic::Add, "add"),
            Operator::Subtract => (Arithmetic::Subtract, "subtract"),
            Operator::Multiply => (Arithmetic::Multiply, "multiply"),
            Operator::Divide => (Arithmetic::Divide, "divide"),
            Operator::Remainder => (Arithmetic::Remainder, "take the remainder of"),
            Operator::Union => (Arithmetic::BitOr, "apply `|` to"),
            Operator::Intersection => (Arithmetic::BitAnd, "apply `&` to"),
            Operator::ShiftLeft => (Arithmetic::ShiftLeft, "apply `<<` to"),
            _ => (Arithmetic::ShiftRight, "apply `>>` to"),
        };
        let is_bitwise = matches!(
            operator,
            Operator::Union | Operator::Intersection | Operator::ShiftLeft | Operator::ShiftRight
        );
        let a = left.ty.clone();
        let b = right.ty.clone();
        if matches!(operator, Operator::Add | Operator::Subtract) {
            for (ours, theirs) in [(&a, &b), (&b, &a)].into_iter().filter(|(_, ty)| ty.is_vector())
            {
                self.types.guess(ours, theirs.clone());
            }
        }
        let (op, ty) = match (operator, &a, &b) {
            (_, Type::Int, Type::Int) => (Op::Arithmetic(arithmetic), a),
            (_, Type::Int | Type::Real, Type::Int | Type::Real) if !is_bitwise => {
                let operands = self.reconcile(vec![left, right], false, "")?;
                return Ok(Expr::op(
                    self.minding_never(Op::Arithmetic(arithmetic)),
                    operands,
                    Type::Real,
                    span,
                ));
            }
            (_, Type::Tuple(..), _)
                if a.is_vector() && (b == Type::Int || self.types.unify(&a, &b)) =>
            {
                (Op::Arithmetic(arithmetic), Type::tuple(a.fields().to_vec()))
            }
            (_, Type::Int, Type::Tuple(..)) if b.is_vector() => {
                (Op::Arithmetic(arithmetic), Type::tuple(b.fields().to_vec()))
            }
            (Operator::Add, Type::Text | Type::Char, Type::Text | Type::Char) => {
                (Op::Concat, Type::Text)
            }
            (Operator::Add, Type::List(_), Type::List(_)) if self.types.unify(&a, &b) => {
                (Op::Concat, a)
            }
            (Operator::Multiply, Type::List(_) | Type::Text, Type::Int) => (Op::Repeated, a),
            (Operator::Add | Operator::Union, Type::Set(_) | Type::Map(..), _)
                if self.types.unify(&a, &b) =>
            {
                (Op::Union, a)
            }
            (Operator::Intersection, Type::Set(_), _) if self.types.unify(&a, &b) => {
                (Op::Intersection, a)
            }
            (
                Operator::Subtract,
                Type::Set(item) | Type::List(item) | Type::Map(item, _),
                Type::Set(other) | Type::List(other),
            ) if self.types.unify(item, other) => (Op::Difference, a),
            _ => {
                let message = format!("cannot {verb} {a} and {b}");
                return match (&a, &b) {
                    (Type::Text, _) | (_, Type::Text) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "to put a value in text, write \"… {value} …\"",
                    ),
                    (Type::Char, _) | (_, Type::Char) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "`digit(c)` and `code(c)` give a character's number",
                    ),
                    (Type::Map(..), Type::Set(_)) | (Type::Set(_), Type::Map(..)) => {
                        self.faults.advise(
                            Mistake::WrongType,
                            span,
                            message,
                            "`{}` is an empty map; an empty set is `set()`",
                        )
                    }
                    (Type::Set(_), Type::List(_)) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "`set(xs)` makes a set of a list",
                    ),
                    (Type::Set(_), _) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "put single items in braces: `s + {x}`",
                    ),
                    (Type::List(_), _) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "put single items in brackets: `xs + [x]`",
                    ),
                    (Type::Bool, _) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "conditions are joined by `and` and `or`",
                    ),
                    _ if a.rank().zip(b.rank()).is_some_and(|(a, b)| a != b) => self.faults.advise(
                        Mistake::WrongType,
                        span,
                        message,
                        "a direction such as `north` has a level only where `grid` is 3-D; elsewhere write `orthogonal(3)` or `(0, -1, 0)`",
                    ),
                    _ => self.faults.refuse(Mistake::WrongType, span, message),
                };
            }
        };
        Ok(Expr::op(self.minding_never(op), vec![left, right], ty, span))
    }

    /// The form of the operation that knows `never`, if the scenario uses that.
    pub fn minding_never(&self, op: Op) -> Op {
        use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
        match op {
            _ if !self.uses_never => op,
            Op::Arithmetic(arithmetic @ (Add | Subtract | Multiply | Divide | Remainder)) => {
                Op::Saturating(arithmetic)
            }
            Op::ToReal(_) => Op::ToReal(true),
            _ => op,
        }
    }
}

/// A set that is compared with an empty one is counted, which need not build it.
fn compared(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    let is_empty =
        |side: &Expr| matches!(side.as_constant(), Some(Value::Set(items)) if items.len() == 0);
    let zero = Expr::int(0, left.span);
    match [&left, &right].map(is_empty) {
        [false, true] => left.length().compare(comparison, zero),
        [true, false] => zero.compare(comparison, right.length()),
        _ => left.compare(comparison, right),
    }
}
