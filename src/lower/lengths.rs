//! The number of a collection's items, without building it where that can be avoided.

use super::exprs::borrow;
use super::function::Lowering;
use super::operations::{by_library, is_in_fixed_grid, with_operands};
use super::traps::{self, Enclosing};
use super::value::{COUNT, EXTENT};
use super::{grids, invariants, loops, masks, rectangles, sequences, sifting, singly, tables};
use crate::ir::{Expr, Op, Type};
use crate::lir::Operand;
use crate::runtime::routines;

pub fn length<'a>(f: &mut Lowering<'a>, whole: &'a Expr) -> Operand {
    let b = f.b;
    match whole.ty {
        _ if let Some(args) =
            whole.as_op(Op::FindAll).filter(|args| !is_in_fixed_grid(f, args)) =>
        {
            let count = traps::within(f, Enclosing::Expr(whole), |f| {
                with_operands(f, args, |f, operands| match grids::is_for_one_cell(args) {
                    true => call!(f, routines::finding::count, operands[0].1[0], operands[1].1[0]),
                    false => by_library(f, Op::CountCells, operands, &Type::Int).word(),
                })
            });
            b.within(count, COUNT)
        }
        _ if let Some(map) = whole.as_call("keys").or(whole.as_call("values")) => {
            length(f, &map[0])
        }
        _ if let Some([grid]) = whole.as_op(Op::Positions)
            && grid.is_trivial() =>
        {
            let value = borrow(f, grid);
            let extents = grids::size(f, &grid.ty, &value).into_iter();
            let cells = extents.fold(1.into(), |cells, extent| b.mul(cells, extent));
            loops::admit_items(f, cells);
            b.within(cells, EXTENT)
        }
        _ if rectangles::is_rectangle(f, whole) => {
            let corners = traps::within(f, Enclosing::Expr(whole), |f| {
                rectangles::admitted_corners(f, whole)
            });
            b.within(rectangles::area(b, &corners), COUNT)
        }
        _ if let Some(slot) = masks::slot_of(f, whole) => masks::len(f, slot),
        Type::Set(_) | Type::Map(..) => {
            let table = borrow(f, whole).word();
            tables::len(f, table)
        }
        _ if sifting::is_siftable(f, whole, 0) => {
            let candidates = sifting::candidates(f, whole).into_iter();
            candidates.fold(0.into(), |count, (passes, _)| b.add(count, passes))
        }
        _ if let Some(count) = singly::count_regions(f, whole) => count,
        _ if singly::is_given(whole) => {
            let count = b.var(0);
            loops::each(f, whole, &Default::default(), 1, &mut |_, _| {
                b.set(count, b.add(b.get(count), 1))
            });
            b.within(b.get(count), EXTENT)
        }
        Type::List(_) if whole.is_comprehension() && !invariants::is_kept(f, whole) => {
            loops::each_counted(f, whole, &mut |_, _, _| {})
        }
        _ => sequences::of(f, whole, &Default::default()).len(b),
    }
}
