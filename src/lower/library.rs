//! The library's functions that have code of their own, because the cost of converting their
//! operands would show.

use super::exprs::{borrow, own, word};
use super::function::{Lowering, layout_of};
use super::operations::{
    Typed, by_library, error_of, find_in_fixed_grid, is_in_fixed_grid, with_operands,
};
use super::traps::Enclosing;
use super::value::{COUNT, EXTENT, Val};
use super::{
    arithmetic, comparisons, grids, lists, sequences, slots, tables, tabulation, texts, traps,
};
use crate::ir::{Edges, Expr, ExprKind, GridType, Op, Type};
use crate::library::{Function, JOIN, PART};
use crate::lir::{Operand, Range, Unary, Word};
use crate::runtime::routines::{self, small_grids};
use crate::value::{Format, Value};

/// `None`, with nothing lowered, if the function has no code of its own.
pub fn function<'a>(
    f: &mut Lowering<'a>,
    function: &'static Function,
    args: &'a [Expr],
    expr: &'a Expr,
) -> Option<Val> {
    let b = f.b;
    let ty = &expr.ty;
    let op = Op::Library(function);
    let nothing = Default::default();
    Some(match (function.name(), args) {
        _ if *function == JOIN => texts::join(f, args),
        ("code", [character]) => Val::one(word(f, character)),
        ("char", _) => with_operands(f, args, |f, operands| {
            // Every code below the surrogates is a character.
            let code = operands[0].1[0];
            let plain = Range::new(0, 0xD7FF);
            arithmetic::unless(f, b.lt_unsigned(plain.high, code), op, operands, ty, |_| {
                Val::one(b.within(code, plain)).words
            })
        }),
        ("int", [text])
            if let ExprKind::Op(Op::Format(format, _), of) = &text.kind
                && (*format, &of[0].ty) == (Format::default(), &Type::Char)
                && !of[0].contains(&|part| {
                    matches!(part.kind, ExprKind::Run(..) | ExprKind::Call(..))
                }) =>
        {
            let digit = traps::within(f, Enclosing::Expr(text), |f| {
                b.sub(word(f, &of[0]), Word::from(b'0'))
            });
            Val::of(f.choose(b.lt_unsigned(9, digit), true, 1, |f, is_other| match is_other {
                true => with_operands(f, args, |f, operands| by_library(f, op, operands, ty)).words,
                false => Val::one(digit).words,
            }))
        }
        ("int", [Expr { ty: Type::Text, .. }]) => with_operands(f, args, |f, operands| {
            let is_plain = call!(f, routines::texts::integer, operands[0].1[0]);
            arithmetic::unless(f, b.not(is_plain), op, operands, ty, |f| f.result(ty).words)
        }),
        ("bits", [number]) => Val::one(b.unary(Unary::CountOnes, word(f, number))),
        ("pow", [_, _]) if *ty == Type::Int => {
            with_operands(f, args, |f, operands| arithmetic::power(f, op, operands))
        }
        ("sqrt", _) => with_operands(f, args, |f, operands| {
            let real = operands[0].1[0];
            let is_unusual = if b.constant(real).is_some() {
                1.into()
            } else {
                b.le_unsigned(f64::INFINITY.to_bits() as Word, real)
            };
            arithmetic::unless(f, is_unusual, op, operands, ty, |_| {
                Val::one(b.unary(Unary::SquareRoot, real)).words
            })
        }),
        (_, [Expr { ty: Type::Char, .. }]) if ty.is_flat() => {
            with_operands(f, args, |f, operands| tabulation::operation(f, op, operands[0].1[0], ty))
        }
        ("last", [list])
            if let Some([table @ Expr { ty: Type::Set(_) | Type::Map(..), .. }]) =
                list.as_op(Op::Items) =>
        {
            let table = borrow(f, table).word();
            traps::fail_if(f, b.not(tables::len(f, table)), &[], move |_| {
                error_of(op)(&[Value::list([])])
            });
            tables::extreme(f, table, true, ty)
        }
        ("find", _)
            if (is_in_fixed_grid(f, args) || grids::is_for_one_cell(args))
                && grids::grid_type(&args[0].ty).edges != Edges::Endless =>
        {
            with_operands(f, args, |f, operands| {
                let found = ty.clone().set();
                let [grid, cell] = [0, 1].map(|index| operands[index].1[0]);
                let set = match is_in_fixed_grid(f, args) {
                    true => find_in_fixed_grid(f, operands, &found),
                    false => {
                        Val::owned(call!(f, routines::finding::scan, grid, cell, layout_of(&found)))
                    }
                };
                let set = f.borrowed(&found, set).word();
                arithmetic::unless(f, b.ne(tables::len(f, set), 1), op, operands, ty, |f| {
                    tables::extreme(f, set, false, ty).words
                })
            })
        }
        ("last", [list]) => {
            let items = sequences::of(f, list, &nothing);
            traps::fail_if(f, b.not(items.len(b)), &[], move |_| error_of(op)(&[Value::list([])]));
            items.item(f, b.sub(items.len(b), 1))
        }
        ("sorted", [list]) => {
            let list = own(f, list).word();
            Val::owned(call!(f, routines::lists::sort, list))
        }
        ("index_of", [list, item])
            if let Some(index) = comparisons::index_in_constant(f, list, item) =>
        {
            Val::one(index)
        }
        ("index_of", _) => with_operands(f, args, |f, operands| {
            let index =
                call!(f, routines::lists::position, operands[0].1[0], f.pass(operands[1].1));
            Val::one(b.within(index, Range::new(-1, COUNT.high)))
        }),
        ("chunks" | "windows", _) => with_operands(f, args, |f, operands| {
            let size = operands[1].1[0];
            traps::fail_if(f, b.le(size, 0), operands, error_of(op));
            let overlaps = Word::from(function.name() == "windows");
            let groups =
                call!(f, routines::lists::groups, operands[0].1[0], layout_of(ty), size, overlaps);
            Val::owned(traps::limited(f, groups))
        }),
        ("shifted", [list @ Expr { ty: Type::List(_), .. }, places]) => {
            let list = own(f, list).word();
            let places = word(f, places);
            Val::owned(call!(f, routines::lists::shift, list, places))
        }
        ("grid_of", [rows]) if matches!(rows.ty.item(), Some(Type::List(_))) => {
            let of_numbers = Word::from(grids::grid_type(ty).of_numbers);
            by_routine(f, op, args, ty, |f, rows| {
                call!(f, routines::rows::grid_of_lists, rows, of_numbers)
            })
        }
        ("grid_of", [rows]) if rows.ty.item() == Some(Type::Text) => {
            by_routine(f, op, args, ty, |f, rows| call!(f, routines::rows::grid_of_texts, rows))
        }
        ("split", _) => with_operands(f, args, |f, operands| {
            let [text, separator] = [0, 1].map(|index| operands[index].1[0]);
            let pieces = call!(f, routines::texts::split, text, separator, layout_of(ty));
            traps::fail_if(f, b.not(pieces), operands, error_of(op));
            Val::owned(pieces)
        }),
        ("replace", _) => with_operands(f, args, |f, operands| {
            let [text, old, new] = [0, 1, 2].map(|index| operands[index].1[0]);
            let replaced = call!(f, routines::texts::replace, text, old, new);
            Val::owned(traps::limited(f, replaced))
        }),
        ("lines", _) => by_routine(f, op, args, ty, |f, grid| {
            call!(f, routines::rows::lines, grid, layout_of(ty))
        }),
        ("blank" | "filled", _) => with_operands(f, args, |f, operands| {
            let GridType { of_numbers, rank, .. } = grids::grid_type(ty);
            let words: Vec<Operand> = operands.iter().map(|(_, words)| words[0]).collect();
            let (size, cell) = words.split_at(rank.into());
            let cell = cell.first().copied().unwrap_or(Word::from(b'.').into());
            let [rank, of_numbers] = [rank.into(), Word::from(of_numbers)];
            let small = call!(f, small_grids::filled, f.pass(size), rank, cell, of_numbers);
            let mut grid = or_by_library(f, small, op, operands, ty);
            grid.view = slots::view(f, ty, &grid);
            let size = &mut grid.view[1..=grids::grid_type(ty).rank.into()];
            size.iter_mut()
                .zip(operands)
                .for_each(|(own, (_, given))| *own = b.within(given[0], EXTENT));
            grid
        }),
        ("rotated" | "mirrored" | "transposed", [grid]) if is_bounded(grid) => {
            let (grid, symmetry) = expr.without_turns();
            let grid = borrow(f, grid).word();
            Val::owned(call!(f, small_grids::turned, grid, symmetry.code()))
        }
        (_, [grid, ..]) if *function == PART && is_bounded(grid) => {
            with_operands(f, args, |f, operands| {
                let corners = f.pass(&[operands[1].1, operands[2].1].concat());
                let part = call!(f, small_grids::part, operands[0].1[0], corners);
                or_by_library(f, part, op, operands, ty)
            })
        }
        ("bounds", _) => lists::rectangle(f, expr),
        ("counts", [list]) => super::counts::counts(f, list, ty),
        ("keys", [map]) => {
            let map = borrow(f, map).word();
            Val::owned(call!(f, routines::tables::keys, map, layout_of(ty)))
        }
        ("values", _) => lists::collect(f, expr),
        _ => return None,
    })
}

/// A function of one object, by a routine that gives zero where the library must do the work.
fn by_routine<'a>(
    f: &mut Lowering<'a>,
    op: Op,
    args: &'a [Expr],
    ty: &Type,
    routine: impl FnOnce(&mut Lowering<'a>, Operand) -> Operand,
) -> Val {
    with_operands(f, args, |f, operands| {
        let result = routine(f, operands[0].1[0]);
        or_by_library(f, result, op, operands, ty)
    })
}

/// The object that a routine has made, or the library's if that is zero.
fn or_by_library(f: &mut Lowering, made: Operand, op: Op, operands: &[Typed], ty: &Type) -> Val {
    let usual = |_: &mut Lowering| Val::one(made).words;
    Val::owned(arithmetic::unless(f, f.b.not(made), op, operands, ty, usual).word())
}

fn is_bounded(grid: &Expr) -> bool {
    grid.ty.grid().is_some_and(|own| own.edges != Edges::Endless)
}
