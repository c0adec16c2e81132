//! Chooses how each operation is done. One that has no code of its own goes to the library.

use super::exprs::{borrow, evaluate, nothing, own, word};
use super::function::{Lowering, layout_of};
use super::value::{Val, field_offset, flat_constant, known, object_words};
use super::{
    arithmetic, comparisons, edits, grids, lengths, library, lists, sequences, tables, texts, traps,
};
use crate::analysis::places::editable_operands;
use crate::diagnostic::Fault;
use crate::ir::{Expr, ExprKind, Op, Type};
use crate::lir::Operand;
use crate::runtime::objects::scalars;
use crate::runtime::routines::{self, Operation};
use crate::value::Value;

/// An operand's type and words.
pub type Typed<'t> = (&'t Type, &'t [Operand]);

pub fn operation<'a>(f: &mut Lowering<'a>, op: Op, args: &'a [Expr], expr: &'a Expr) -> Val {
    let ty = &expr.ty;
    match (op, args.first().map(|first| &first.ty)) {
        (Op::Not, _) => {
            let truth = word(f, &args[0]);
            Val::one(f.b.not(truth))
        }
        (Op::Tuple, _) => {
            let fields: Vec<Val> = args.iter().map(|arg| own(f, arg)).collect();
            Val { is_owned: true, ..Val::of(fields.into_iter().flat_map(|field| field.words)) }
        }
        (Op::Field(index), Some(tuple)) => {
            let whole = evaluate(f, &args[0]);
            let first = field_offset(tuple, index);
            let kept = first..first + ty.width();
            let others = object_words(tuple)
                .into_iter()
                .filter(|word| whole.is_owned && !kept.contains(word));
            others.for_each(|word| f.release_object(whole.words[word]));
            Val { is_owned: whole.is_owned, ..Val::of(whole.words[kept].iter().copied()) }
        }
        (Op::Compare(comparison), _) => Val::one(comparisons::comparison(f, comparison, args)),
        (Op::ToReal(_) | Op::Negate | Op::Abs | Op::Sign | Op::Rotate, _)
        | (Op::Arithmetic(_) | Op::Saturating(_) | Op::Min | Op::Max, _) => {
            with_operands(f, args, |f, operands| arithmetic::apply(f, op, operands, ty))
        }
        (Op::Fail(_), _) => with_operands(f, args, |f, operands| {
            traps::fail(f, operands, error_of(op));
            nothing(ty)
        }),

        (Op::FindAll, _) if is_in_fixed_grid(f, args) => {
            with_operands(f, args, |f, operands| find_in_fixed_grid(f, operands, ty))
        }
        (Op::FindAll, _) if grids::is_for_one_cell(args) => {
            with_operands(f, args, |f, operands| {
                let [grid, cell] = [0, 1].map(|index| operands[index].1[0]);
                Val::owned(call!(f, routines::finding::scan, grid, cell, layout_of(ty)))
            })
        }
        (Op::Length, _) => Val::one(lengths::length(f, &args[0])),
        (Op::Index | Op::Lookup, Some(Type::Grid(_))) => grids::cell(f, args),
        (Op::Index | Op::Lookup, Some(Type::Map(..))) => tables::value(f, args, ty),
        (Op::Index, _) if let Some(line) = texts::line_of_grid(f, args) => line,
        (Op::Index | Op::Lookup, Some(Type::List(_) | Type::Text)) => lists::item(f, args, ty),
        (Op::Contains, _) => Val::one(comparisons::contains(f, args)),
        (Op::Inside, _) => {
            let axes = grids::axes_inside(f, args);
            Val::one(f.b.all(axes))
        }
        (Op::Size, Some(grid)) => {
            let value = borrow(f, &args[0]);
            Val::of(grids::size(f, grid, &value))
        }
        (Op::Background, _) => grids::with_background(f, args, ty),

        (Op::Concat | Op::Format(..), _) if *ty == Type::Text => texts::build(f, expr),
        (Op::Take | Op::Drop | Op::Slice, Some(Type::Text)) => texts::slice(f, op, args),
        (Op::Reversed, Some(Type::Text)) => {
            let text = borrow(f, &args[0]).word();
            Val::owned(call!(f, routines::texts::reversed, text))
        }
        (Op::Replaced, _) => edits::replaced(f, args),
        _ if !editable_operands(expr).is_empty() && !sequences::is_generated(expr) => {
            edits::edited(f, expr)
        }
        (Op::List, _) => {
            let items = args.iter().map(|arg| own(f, arg)).collect();
            lists::of_items(f, ty, items)
        }
        (Op::Set | Op::Map, _) => tables::of_entries(f, ty, args),
        (Op::Items, Some(Type::List(_))) => evaluate(f, &args[0]),
        (Op::Items, Some(Type::Set(_) | Type::Map(..))) => {
            let table = borrow(f, &args[0]).word();
            Val::owned(call!(f, routines::tables::sorted, table))
        }
        _ if sequences::is_generated(expr) => lists::collect(f, expr),
        (Op::Repeated, Some(Type::List(_) | Type::Text)) => {
            let made = with_operands(f, args, |f, operands| {
                let [whole, times] = [0, 1].map(|index| operands[index].1[0]);
                match ty {
                    Type::Text => call!(f, routines::texts::repeated, whole, times),
                    _ => call!(f, routines::lists::repeated, whole, times),
                }
            });
            Val::owned(traps::limited(f, made))
        }
        (Op::Intersection, _) => with_operands(f, args, |f, operands| {
            Val::owned(call!(f, routines::tables::intersection, operands[0].1[0], operands[1].1[0]))
        }),
        (Op::ReadingOrder, _) => with_operands(f, args, |f, operands| {
            Val::owned(call!(
                f,
                routines::members::reading_order,
                operands[0].1[0],
                operands[1].1[0]
            ))
        }),
        (Op::Library(function), _)
            if let Some(value) = library::function(f, function, args, expr) =>
        {
            value
        }
        _ => with_operands(f, args, |f, operands| by_library(f, op, operands, ty)),
    }
}

/// Whether these operands of `Op::FindAll` are a grid that never changes and a cell that varies.
pub fn is_in_fixed_grid(f: &Lowering, args: &[Expr]) -> bool {
    let is_fixed = match args[0].kind {
        ExprKind::Load(slot) => !f.analysis.storage.changed.contains(&slot),
        ref kind => matches!(kind, ExprKind::Cached(..)),
    };
    is_fixed && matches!(args[1].ty, Type::Char | Type::Int) && args[1].as_constant().is_none()
}

/// `Op::FindAll` for such operands.
pub fn find_in_fixed_grid(f: &mut Lowering, operands: &[Typed], ty: &Type) -> Val {
    let types = operands.iter().map(|(ty, _)| Type::clone(ty)).collect();
    let operation = f.pin(Operation { op: Op::FindAll, operands: types, result: scalars(ty) });
    let set = call!(f, routines::finding::find_all, operands[0].1[0], operands[1].1[0], operation);
    Val::owned(traps::checked(f, set))
}

/// Evaluates the arguments from left to right.
pub fn with_operands<'a, T>(
    f: &mut Lowering<'a>,
    args: &'a [Expr],
    work: impl FnOnce(&mut Lowering<'a>, &[Typed]) -> T,
) -> T {
    let values: Vec<Val> = args.iter().map(|arg| borrow(f, arg)).collect();
    work(
        f,
        &args
            .iter()
            .zip(&values)
            .map(|(arg, value)| (&arg.ty, &value.words[..]))
            .collect::<Vec<_>>(),
    )
}

/// The error that the library gives for operands on which the operation fails.
pub fn error_of(op: Op) -> impl Fn(&[Value]) -> Fault + Send + Sync + 'static {
    move |values| op.apply(&values.iter().collect::<Vec<_>>()).expect_err("the code found an error")
}

pub fn pass_all(f: &Lowering, operands: &[Typed]) -> Vec<Type> {
    f.pass(&operands.iter().flat_map(|(_, words)| words.iter().copied()).collect::<Vec<_>>());
    operands.iter().map(|(ty, _)| Type::clone(ty)).collect()
}

/// Has the library do the operation on the interpreter's values. Converting them costs no more than
/// looking at them once.
pub fn by_library(f: &mut Lowering, op: Op, operands: &[Typed], ty: &Type) -> Val {
    let constants: Option<Vec<Value>> =
        operands.iter().map(|(ty, words)| known(f.b, ty, words)).collect();
    if let Some(values) = constants.filter(|_| ty.is_flat())
        && let Ok(value) = op.apply(&values.iter().collect::<Vec<_>>())
    {
        return flat_constant(&value);
    }
    let operation = Operation { op, operands: pass_all(f, operands), result: scalars(ty) };
    let operation = f.pin(operation);
    let is_scalar = |ty: &Type| ty.is_flat() && !matches!(ty, Type::Tuple(..));
    let is_on_scalars = operands.len() <= routines::MOST_SCALARS
        && is_scalar(ty)
        && operands.iter().all(|(ty, _)| is_scalar(ty));
    let done = match is_on_scalars {
        true => call!(f, routines::apply_to_scalars, operation),
        false => call!(f, routines::apply, operation),
    };
    traps::checked(f, done);
    Val { is_owned: true, ..f.result(ty) }
}
