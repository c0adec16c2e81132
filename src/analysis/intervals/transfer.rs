//! The bounds of an expression, from those of the slots. What is not listed here may be anything.

use super::{Bounds, COUNTS, Intervals, MOST_COUNTED};
use crate::ir::{Arithmetic, Clause, Edges, Expr, ExprKind, Fold, FoldKind, Op, Type};
use crate::lir::{Binary, Range, Word};
use crate::value::NEVER;

fn has_integers(ty: &Type) -> bool {
    ty.mentions(&|part| *part == Type::Int || part.grid().is_some_and(|grid| grid.of_numbers))
}

/// With either sign.
fn mirrored(range: Range) -> Range {
    range.union(Range::exactly(0).saturating(Binary::Sub, range))
}

fn arithmetic(op: Arithmetic, left: Range, right: Range) -> Range {
    match op {
        Arithmetic::Add => left.saturating(Binary::Add, right),
        Arithmetic::Subtract => left.saturating(Binary::Sub, right),
        Arithmetic::Multiply => left.saturating(Binary::Mul, right),
        Arithmetic::Divide if right.low >= 0 => left.union(Range::exactly(0)),
        Arithmetic::Divide => mirrored(left),
        Arithmetic::Remainder => Range::new(0, mirrored(right).high),
        Arithmetic::BitAnd => left.apply(Binary::And, right),
        Arithmetic::BitOr => left.apply(Binary::Or, right),
        Arithmetic::BitXor => left.apply(Binary::Xor, right),
        Arithmetic::ShiftLeft => left.apply(Binary::Shl, right),
        Arithmetic::ShiftRight => left.apply(Binary::Shr, right),
    }
}

/// The bounds of the positions that a grid of this type has cells at.
pub fn positions(grid: &Type) -> Bounds {
    if grid.grid().is_some_and(|grid| grid.edges != Edges::Endless) { COUNTS } else { Bounds::ANY }
}

impl Intervals {
    pub fn of(&self, expr: &Expr) -> Bounds {
        match &expr.kind {
            _ if !has_integers(&expr.ty) => COUNTS,
            ExprKind::Const(value) => Bounds::of_value(value),
            ExprKind::Load(slot) | ExprKind::Cached(slot, _) => self.of_slot(*slot),
            ExprKind::Let(_, parts) => self.of(&parts[1]),
            ExprKind::If(parts) => self.of(&parts[1]).union(self.of(&parts[2])),
            ExprKind::Op(op, args) => self.of_operation(*op, args),
            ExprKind::Fold(fold) => self.of_fold(fold),
            ExprKind::Call(function, _) => self.of_slot(self.results[*function]),
            ExprKind::Run(..) => Bounds::ANY,
        }
    }

    /// Of what a `for` gets, which for a tuple is each field.
    pub(super) fn of_items(&self, collection: &Expr) -> Bounds {
        let bounds = self.of(collection);
        if matches!(collection.ty, Type::Tuple(..)) { bounds.map(|range| range) } else { bounds }
    }

    /// Of what is added to a collection of this type when a key is set.
    pub(super) fn of_entry(&self, collection: &Type, key: &Expr, value: &Expr) -> Bounds {
        match collection {
            Type::Map(..) => Bounds::Fields(vec![self.of(key), self.of(value)]),
            Type::List(_) | Type::Grid(_) => self.of(value),
            _ => Bounds::ANY,
        }
    }

    fn of_fold(&self, fold: &Fold) -> Bounds {
        let items = self.of(&fold.item);
        let own = match fold.kind {
            FoldKind::Collect | FoldKind::First | FoldKind::Reduce(Op::Min | Op::Max) => items,
            FoldKind::Reduce(Op::Arithmetic(Arithmetic::Add) | Op::Saturating(Arithmetic::Add)) => {
                let counts = Range::new(0, self.most_items(fold));
                items.map(|range| range.saturating(Binary::Mul, counts))
            }
            FoldKind::Reduce(_) => Bounds::ANY,
        };
        fold.otherwise.iter().map(|otherwise| self.of(otherwise)).fold(own, Bounds::union)
    }

    fn most_items(&self, fold: &Fold) -> Word {
        let length = |clause: &Clause| match clause {
            Clause::For(_, source) => self.most_length(source),
            Clause::Let(..) | Clause::If(_) => 1,
        };
        fold.clauses.iter().map(length).fold(1, Word::saturating_mul)
    }

    fn most_length(&self, collection: &Expr) -> Word {
        match &collection.kind {
            ExprKind::Const(value) if let Ok(items) = value.items() => items.len() as Word,
            ExprKind::Let(_, parts) => self.most_length(&parts[1]),
            ExprKind::Fold(fold) if fold.kind == FoldKind::Collect => self.most_items(fold),
            // A range is not held to the limit of a list.
            ExprKind::Op(Op::Range, _) => self
                .of(collection)
                .range()
                .map_or(0, |ends| ends.high.saturating_sub(ends.low).saturating_add(1)),
            _ => MOST_COUNTED,
        }
    }

    fn of_operation(&self, op: Op, args: &[Expr]) -> Bounds {
        let arg = |index| self.of(&args[index]);
        let items = |index| self.of_items(&args[index]);
        let all = || (0..args.len()).map(arg).fold(Bounds::Nothing, Bounds::union);
        let value = || if let Type::Map(..) = args[0].ty { arg(0).field(1) } else { items(0) };
        match op {
            Op::Fail(_) => Bounds::Nothing,
            Op::Tuple => Bounds::Fields((0..args.len()).map(arg).collect()),
            Op::Field(index) => arg(0).field(index),
            Op::List | Op::Set | Op::Map | Op::Min | Op::Max | Op::Range | Op::Rectangle => all(),
            Op::Concat | Op::Union | Op::Background => {
                (0..args.len()).map(items).fold(Bounds::Nothing, Bounds::union)
            }
            Op::Items | Op::Reversed | Op::Take | Op::Drop | Op::Slice | Op::Repeated => items(0),
            Op::Difference | Op::Intersection | Op::ReadingOrder => items(0),
            Op::Index => value(),
            Op::Lookup => value().union(arg(2)),
            Op::Replaced => arg(0).union(self.of_entry(&args[0].ty, &args[1], &args[2])),
            Op::Enumerate => Bounds::Fields(vec![COUNTS, items(0)]),
            Op::Zip => Bounds::Fields(vec![items(0), items(1)]),
            Op::Pairs => Bounds::Fields(vec![items(0); 2]),
            Op::Length | Op::Size | Op::Positions | Op::Ray => COUNTS,
            Op::FindAll => positions(&args[0].ty),
            Op::Negate | Op::Rotate => arg(0).map(mirrored),
            Op::Abs => arg(0).map(|range| Range::new(0, mirrored(range).high)),
            Op::Sign => Bounds::All(Range::new(-1, 1)),
            Op::Arithmetic(own) | Op::Saturating(own) => {
                let Some((left, right)) = arg(0).range().zip(arg(1).range()) else {
                    return Bounds::Nothing;
                };
                let may_be_never =
                    op == Op::Saturating(own) && mirrored(left.union(right)).high == NEVER;
                Bounds::All(match may_be_never {
                    false => arithmetic(own, left, right),
                    true if own == Arithmetic::Add && left.union(right).low >= 0 => Range::NATURAL,
                    true => Range::ANY,
                })
            }
            Op::Library(function) => self.of_call(function.name(), args),
            _ => Bounds::ANY,
        }
    }

    fn of_call(&self, name: &str, args: &[Expr]) -> Bounds {
        let first = || self.of_items(&args[0]);
        match name {
            "last" | "sorted" | "chunks" | "windows" | "shifted" | "bounds" => first(),
            "combinations" | "permutations" | "sequences" => first(),
            "part" | "transposed" | "rotated" | "mirrored" | "grid_of" => first(),
            "painted" => first().union(self.of(&args[2])),
            "filled" => self.of(&args[args.len() - 1]),
            "keys" => first().field(0),
            "values" => first().field(1),
            "counts" => Bounds::Fields(vec![first(), COUNTS]),
            "find" => positions(&args[0].ty),
            "regions" => positions(&args[0].ty).union(self.of_items(&args[1])),
            "digit" | "digits" | "code" | "bits" | "rim" | "numbered" => COUNTS,
            "index_of" => Bounds::All(Range::new(-1, Word::from(u32::MAX))),
            "dir" => Bounds::All(Range::new(-1, 1)),
            _ => Bounds::ANY,
        }
    }
}
