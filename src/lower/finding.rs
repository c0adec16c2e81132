//! A loop over `find_all` of one value, which goes through a bit for each cell and makes no set.

use std::mem::offset_of;

use super::exprs::borrow;
use super::function::{Held, Lowering, layout_of};
use super::loops::Body;
use super::operations::is_in_fixed_grid;
use super::traps::{self, Enclosing};
use super::value::{EXTENT, Val};
use super::{grids, invariants};
use crate::ir::{Expr, Op, Type};
use crate::lir::{Binary, Unary};
use crate::runtime::objects::List;
use crate::runtime::routines::finding as routines;

/// Whether the source is such a `find_all` on a flat grid, and no earlier set can serve.
pub fn suits(f: &Lowering, source: &Expr) -> bool {
    source.as_op(Op::FindAll).is_some_and(|args| {
        grids::is_for_one_cell(args)
            && grids::grid_type(&args[0].ty).rank == 2
            && !is_in_fixed_grid(f, args)
            && !invariants::is_kept(f, source)
    })
}

/// `args` are the source's. The body may change the grid.
pub fn each<'a>(f: &mut Lowering<'a>, source: &'a Expr, args: &'a [Expr], body: Body<'_, 'a>) {
    let b = f.b;
    let [left, later, cells, cols] = f.scope(|f| {
        let [grid, cell] =
            traps::within(f, Enclosing::Expr(source), |f| [0, 1].map(|at| borrow(f, &args[at])));
        let size = grids::size(f, &args[0].ty, &grid);
        let first =
            call!(f, routines::bits, grid.word(), cell.word(), layout_of(&Type::Int.list()));
        [first, f.result(&Type::Int).word(), b.mul(size[0], size[1]), size[1]]
    });
    f.held.push(Held::Optional(later));
    let left = b.var(left);
    // The index of the cell that has the lowest bit of `left`.
    let first = b.var(0);
    f.block(|f, end| {
        b.repeat(|again| {
            let start = b.position();
            b.when(b.not(b.get(left)), || {
                b.scan(|empty| {
                    let done = b.get(first);
                    b.set(first, b.add(done, 64));
                    f.leave_if(b.le(cells, b.get(first)), end);
                    let words = b.load(later, offset_of!(List, data));
                    b.set(left, b.load(b.add(words, b.shr(done, 3)), 0));
                    b.jump_if(b.not(b.get(left)), empty);
                });
            });
            let bits = b.get(left);
            b.set(left, b.and(bits, b.sub(bits, 1)));
            let index = b.add(b.get(first), b.unary(Unary::TrailingZeros, bits));
            let row = b.binary(Binary::DivUnsigned, index, cols);
            let position = [row, b.sub(index, b.mul(row, cols))].map(|word| b.within(word, EXTENT));
            f.scope(|f| body(f, Val::of(position)));
            if b.may_take_long(start) {
                traps::poll(f);
            }
            b.jump(again);
        });
    });
}
