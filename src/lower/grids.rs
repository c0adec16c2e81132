//! Reading and writing a grid's cells.

use std::mem::offset_of;

use super::edits::Holder;
use super::exprs::{borrow, word};
use super::function::Lowering;
use super::loops::{self, Body};
use super::operations::{by_library, error_of, with_operands};
use super::value::{Val, Words};
use super::{census, fronts, predication, slots, stepping, trails, traps};
use crate::ir::{Edges, Expr, GridType, Op, Type};
use crate::lir::{Binary, Operand, Range, Width, Word};
use crate::runtime::objects::Grid;
use crate::runtime::routines;
use crate::value::Chunks;

const ASCII: Range = Range::new(0, 127);

/// The part of a grid that is in memory.
pub struct Window {
    pub cells: Operand,
    /// Zeros, unless the grid is endless.
    pub origin: Words,
    pub extent: Words,
    pub width: Width,
}

pub fn grid_type(ty: &Type) -> GridType {
    ty.grid().expect("the checker promised a grid")
}

impl Window {
    pub fn of(f: &Lowering, ty: &Type, grid: &Val) -> Self {
        let GridType { of_numbers, rank, edges } = grid_type(ty);
        let view = slots::view(f, ty, grid);
        let axes =
            |part: usize| Words::from_slice(&view[1 + part * usize::from(rank)..][..rank.into()]);
        let (origin, extent) = if edges == Edges::Endless {
            (axes(1), axes(2))
        } else {
            (Words::from_elem(0.into(), rank.into()), axes(0))
        };
        let width = match f.settings.has_wide_cells {
            _ if of_numbers => Width::Word,
            true => Width::Half,
            false => Width::Byte,
        };
        Self { cells: view[0], origin, extent, width }
    }

    /// Whether the position is in the window along each axis, and its index then.
    fn locate(&self, f: &Lowering, position: &[Operand]) -> (Words, Operand) {
        let b = f.b;
        let offsets: Words =
            position.iter().zip(&self.origin).map(|(word, origin)| b.sub(*word, *origin)).collect();
        let axes = || offsets.iter().zip(&self.extent);
        let index =
            axes().fold(0.into(), |index, (offset, extent)| b.add(b.mul(index, *extent), *offset));
        (axes().map(|(offset, extent)| b.lt_unsigned(*offset, *extent)).collect(), index)
    }

    pub fn address(&self, f: &Lowering, index: Operand) -> Operand {
        f.b.add(self.cells, f.b.mul(index, self.width.bytes()))
    }

    pub fn load(&self, f: &Lowering, index: Operand) -> Operand {
        self.load_from(f, self.address(f, index))
    }

    fn load_from(&self, f: &Lowering, address: Operand) -> Operand {
        let cell = f.b.load_as(self.width, address, 0);
        if self.width == Width::Byte { f.b.within(cell, ASCII) } else { cell }
    }

    /// Starts the case again with wide cells, if the cell does not fit these.
    pub fn admit(&self, f: &mut Lowering, cell: Operand) {
        if self.width == Width::Byte {
            f.b.rarely(f.b.lt(ASCII.high, cell), || {
                call!(f, routines::grids::refuse_wide_cell);
                traps::limited(f, 0.into());
            });
        }
    }
}

/// Goes through the positions of the cells that a grid keeps, in the order of their indexes.
pub fn each_kept<'a>(f: &mut Lowering<'a>, ty: &Type, grid: &Val, body: Body<'_, 'a>) {
    let b = f.b;
    let window = Window::of(f, ty, grid);
    let GridType { rank, edges, .. } = grid_type(ty);
    if edges != Edges::Endless {
        return loops::each_position(f, &window.extent, body);
    }
    let axes = 3 - usize::from(rank)..3;
    let chunks = b.load(grid.word(), offset_of!(Grid, chunks));
    let size = Chunks::new(rank).shape.size;
    let extents = size[axes.clone()].iter().zip(&window.extent);
    let extent: Words = extents.map(|(chunk, own)| b.select(chunks, *chunk, *own)).collect();
    loops::each_index(f, b.max(chunks, 1), &mut |f, number| {
        let along =
            |axis| call!(f, routines::endless::patch_origin, grid.word(), number, axis as Word);
        let origin: Words = axes.clone().map(along).collect();
        loops::each_position(f, &extent, &mut |f, offsets| {
            body(f, Val::of(offsets.words.iter().zip(&origin).map(|(at, from)| b.add(*at, *from))));
        });
    });
}

/// The size of the map as it was given.
pub fn size(f: &Lowering, ty: &Type, grid: &Val) -> Words {
    Words::from_slice(&slots::view(f, ty, grid)[1..][..grid_type(ty).rank.into()])
}

/// The tests that `Op::Inside` is made of.
pub fn axes_inside<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Words {
    let [grid, position] = [borrow(f, &args[0]), borrow(f, &args[1])];
    position
        .words
        .iter()
        .zip(size(f, &args[0].ty, &grid))
        .map(|(word, extent)| f.b.lt_unsigned(*word, extent))
        .collect()
}

/// `Op::Index` or `Op::Lookup` of a grid.
pub fn cell<'a>(f: &mut Lowering<'a>, args: &'a [Expr]) -> Val {
    let b = f.b;
    let [grid, position] = [borrow(f, &args[0]), borrow(f, &args[1])];
    let default = args.get(2).map(|default| word(f, default));
    let window = Window::of(f, &args[0].ty, &grid);
    let (axes, index) = window.locate(f, &position.words);
    let refuse = |f: &mut Lowering, condition| {
        traps::fail_if(
            f,
            condition,
            &[(&args[0].ty, &grid.words), (&args[1].ty, &position.words)],
            error_of(Op::Index),
        );
    };
    let is_endless = grid_type(&args[0].ty).edges == Edges::Endless;
    // A listed grid's indexes count in reading order, so they need not be read.
    let is_numbered =
        args[0].as_op(Op::Field(0)).is_some_and(|whole| whole[0].ty.listed_cell().is_some());
    let load = |f: &Lowering| match stepping::address(f, &window, &position.words) {
        _ if is_numbered => index,
        Some(address) => window.load_from(f, address),
        None => window.load(f, index),
    };
    if default.is_none() && !is_endless {
        axes.into_iter().for_each(|is_inside| refuse(f, b.not(is_inside)));
        return Val::one(load(f));
    }
    let result = b.join();
    f.block(|f, done| {
        f.block(|f, outside| {
            axes.into_iter().for_each(|is_inside| f.leave_if(b.not(is_inside), outside));
            b.set(result, load(f));
            f.leave(done);
        });
        if !is_endless {
            b.mark_rare();
            return b.set(result, default.unwrap_or(0.into()));
        }
        let has_background = b.load(grid.word(), offset_of!(Grid, has_background));
        let background = b.load(grid.word(), offset_of!(Grid, background));
        if default.is_none() {
            refuse(f, b.not(has_background));
        }
        let cell = |word| if window.width == Width::Byte { b.within(word, ASCII) } else { word };
        b.set(
            result,
            b.select(has_background, cell(background), default.unwrap_or(cell(background))),
        );
        b.rarely(b.load(grid.word(), offset_of!(Grid, chunks)), || {
            let [level, row, col] = match position.words[..] {
                [row, col] => [0.into(), row, col],
                ref all => [all[0], all[1], all[2]],
            };
            b.set(
                result,
                cell(call!(f, routines::endless::cell_of_chunks, grid.word(), level, row, col)),
            );
        });
    });
    Val::one(b.get(result))
}

/// Whether these operands of `Op::FindAll` are a grid with edges and one value of its cells.
pub fn is_for_one_cell(args: &[Expr]) -> bool {
    args[0].ty.grid().is_some_and(|grid| {
        grid.edges != Edges::Endless
            && args[1].ty == if grid.of_numbers { Type::Int } else { Type::Char }
    })
}

/// Whether the position is on a grid with edges, and has this cell.
pub fn has_cell(
    f: &mut Lowering,
    ty: &Type,
    grid: &Val,
    position: &[Operand],
    cell: Operand,
) -> Operand {
    let b = f.b;
    let window = Window::of(f, ty, grid);
    let (axes, index) = window.locate(f, position);
    f.choose(b.all(axes), false, 1, |f, is_inside| {
        Val::one(if is_inside { b.eq(window.load(f, index), cell) } else { 0.into() }).words
    })[0]
}

fn window_of(f: &mut Lowering, holder: Holder) -> Window {
    let grid = holder.value(f);
    Window::of(f, holder.ty, &grid)
}

pub fn store(f: &mut Lowering, holder: Holder, position: &[Operand], cell: Operand) {
    let b = f.b;
    let (axes, mut index) = window_of(f, holder).locate(f, position);
    if grid_type(holder.ty).edges == Edges::Endless {
        let found = b.var(index);
        b.rarely(b.not(b.all(axes)), || {
            let grid = holder.object(f);
            let grown = call!(f, routines::endless::cover, holder.trail(f), grid, f.pass(position));
            b.set(found, f.result(&Type::Int).word());
            holder.set_limited(f, grown);
        });
        index = b.get(found);
    } else {
        let grid = holder.value(f);
        let operands =
            [(holder.ty, &grid.words[..]), (&Type::position(position.len() as u8), position)];
        for is_inside in axes {
            traps::fail_if(f, b.not(is_inside), &operands, |values| {
                values[0].as_grid().off_grid(values[1].as_point())
            });
        }
    }
    let window = window_of(f, holder);
    let cell = match f.predicate.get() {
        Some(_) => b.select(predication::holds(f), cell, window.load(f, index)),
        None => cell,
    };
    window.admit(f, cell);
    let Some(slot) = holder.slot() else { return write(f, holder, index, cell) };
    if let Some(board) = f.slots.board(slot) {
        board.note_write(f, index, cell);
    }
    census::count_cell(f, slot, Binary::Sub, position, |f| window.load(f, index));
    write(f, holder, index, cell);
    census::count_cell(f, slot, Binary::Add, position, |_| cell);
    fronts::note_write(f, slot, index);
}

/// Sets a cell that the grid keeps.
fn write(f: &mut Lowering, holder: Holder, index: Operand, cell: Operand) {
    let b = f.b;
    if !holder.is_recorded() {
        return write_in_place(f, holder, index, cell);
    }
    let old = window_of(f, holder).load(f, index);
    b.when(b.ne(old, cell), || {
        if holder.records_inline(f) {
            write_in_place(f, holder, index, cell);
            return trails::record(f, holder, [index, old]);
        }
        let grid = holder.object(f);
        let new = call!(f, routines::grids::set_cell, holder.trail(f), grid, index, cell);
        holder.renew(f, new, 1);
    });
}

fn write_in_place(f: &mut Lowering, holder: Holder, index: Operand, cell: Operand) {
    holder.unshare(f);
    let window = window_of(f, holder);
    f.b.store_as(window.width, window.address(f, index), 0, cell);
}

/// `Op::Background`, which usually changes only the grid's type.
pub fn with_background<'a>(f: &mut Lowering<'a>, args: &'a [Expr], ty: &Type) -> Val {
    with_operands(f, args, |f, operands| {
        let b = f.b;
        let grid = operands[0].1[0];
        let has_background = b.load(grid, offset_of!(Grid, has_background));
        let is_right = match operands.get(1) {
            Some((_, wanted)) => {
                b.and(has_background, b.eq(b.load(grid, offset_of!(Grid, background)), wanted[0]))
            }
            None => b.not(has_background),
        };
        let may_fail = f.traps.may_fail;
        let words = f.choose(is_right, false, 1, |f, is_right| match is_right {
            true => f.owned(ty, Val::one(grid)).words,
            false => by_library(f, Op::Background, operands, ty).words,
        });
        f.traps.may_fail = may_fail;
        Val { is_owned: true, ..Val::of(words) }
    })
}

/// Whether the direction is one step along a row or a column.
pub fn is_orthogonal(f: &Lowering, direction: &[Operand]) -> Operand {
    let b = f.b;
    let is_along = |own: Operand, other: Operand| {
        b.and(b.eq(other, 0), b.or(b.eq(own, 1 as Word), b.eq(own, -1 as Word)))
    };
    b.or(is_along(direction[0], direction[1]), is_along(direction[1], direction[0]))
}
