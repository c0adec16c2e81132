//! A flood of a small grid, with a bit for each cell. A move is a shift. Up to 64 cells, that is done
//! here on one word, and for more in `runtime::search::planes`.

use super::exprs::{borrow, word};
use super::function::Lowering;
use super::grids::Window;
use super::value::Val;
use super::{loops, traps};
use crate::analysis::kernels::{BitFlood, CELL};
use crate::lir::{Binary, Builder, Operand, Unary, Word};

/// The cells that a flood has reached, how many they are, and the time of the last.
pub struct Flooded {
    pub cells: Operand,
    pub count: Operand,
    pub time: Operand,
}

/// A bit for each of these 1 to 64 cells, which says whether what it holds lets a move enter it.
fn open_bits<'a>(
    f: &mut Lowering<'a>,
    flood: &'a BitFlood,
    window: &Window,
    [first, last]: [Operand; 2],
) -> Operand {
    let b = f.b;
    let open = f.b.var(0);
    loops::each_integer(f, 0.into(), b.sub(last, first), &mut |f, index| {
        f.slots.stand_in(CELL, window.load(f, b.sub(last, index)));
        let is_open = word(f, &flood.is_open);
        b.set(open, b.add(b.shl(b.get(open), 1), is_open));
    });
    b.get(open)
}

/// The position's index, and whether it is on the grid.
fn locate(b: &Builder, window: &Window, position: &Val) -> [Operand; 2] {
    let [row, col] = [0, 1].map(|axis| position.words[axis]);
    let [rows, cols] = [0, 1].map(|axis| window.extent[axis]);
    [b.add(b.mul(row, cols), col), b.and(b.lt_unsigned(row, rows), b.lt_unsigned(col, cols))]
}

/// `close` is lowered with the index of each blocked position, and a word with its bit or with none.
fn each_blocked<'a>(
    f: &mut Lowering<'a>,
    flood: &'a BitFlood,
    window: &Window,
    close: &dyn Fn(Operand, Operand),
) {
    let b = f.b;
    for blocked in &flood.blocked {
        loops::each(f, blocked, &Default::default(), usize::MAX, &mut |_, position| {
            let [cell, is_inside] = locate(b, window, &position);
            close(b.select(is_inside, cell, 0), b.shl(is_inside, cell));
        });
    }
}

/// A bit for each cell that a move may enter. It is zero, too, if a test is an error for some cell.
pub fn open_cells<'a>(f: &mut Lowering<'a>, flood: &'a BitFlood, window: &Window) -> Operand {
    let b = f.b;
    let whole = f.b.var(0);
    traps::ignoring_errors(f, |f| {
        let last = b.sub(b.mul(window.extent[0], window.extent[1]), 1);
        let open = b.var(open_bits(f, flood, window, [0.into(), last]));
        each_blocked(f, flood, window, &|_, bit| b.set(open, b.and(b.get(open), b.xor(bit, -1))));
        b.set(whole, b.get(open));
    });
    b.get(whole)
}

/// Writes the same for a larger grid at this address. Gives the index of the goal, or -1 for none, and
/// whether there has been no error.
pub fn write_open_cells<'a>(
    f: &mut Lowering<'a>,
    flood: &'a BitFlood,
    window: &Window,
    address: Operand,
) -> [Operand; 2] {
    let b = f.b;
    let goal = f.b.var(-1);
    let is_whole = f.b.var(0);
    traps::ignoring_errors(f, |f| {
        let last = b.sub(b.mul(window.extent[0], window.extent[1]), 1);
        loops::each_integer(f, 0.into(), b.shr(last, 6), &mut |f, index| {
            let first = b.shl(index, 6);
            let bits = open_bits(f, flood, window, [first, b.min(b.add(first, 63), last)]);
            b.store(b.add(address, b.shl(index, 3)), 0, bits);
        });
        each_blocked(f, flood, window, &|cell, bit| {
            let [place, bits, _] = b.load_bit(address, cell);
            b.store(place, 0, b.and(bits, b.xor(bit, -1)));
        });
        if let Some((_, target)) = &flood.goal {
            let [cell, is_inside] = locate(b, window, &borrow(f, target));
            b.set(goal, b.select(is_inside, cell, -1));
        }
        b.set(is_whole, 1);
    });
    [goal, is_whole].map(|var| b.get(var))
}

/// From 1 to 64 of the lowest bits.
fn ones(b: &Builder, count: Operand) -> Operand {
    b.shr_unsigned(-1, b.sub(Word::from(Word::BITS), count))
}

pub fn spread(
    b: &Builder,
    flood: &BitFlood,
    [rows, cols]: [Operand; 2],
    open: Operand,
    starts: Operand,
) -> Flooded {
    let first_row = ones(b, cols);
    let first_column = b.binary(Binary::DivUnsigned, ones(b, b.mul(rows, cols)), first_row);
    // For each move, how far it shifts and the cells that it can come to.
    let moves = flood.offsets.iter().map(|&[down, across]| {
        let columns = match across < 0 {
            true => b.shr_unsigned(first_row, -across),
            false => b.and(b.shl(first_row, across), first_row),
        };
        let targets = b.select(b.lt(down.abs(), rows), b.mul(columns, first_column), 0);
        ([down, across] < [0, 0], b.add(b.mul(cols, down), across), b.and(targets, open))
    });
    let moves: Vec<_> = moves.collect();
    let [front, seen, time] = [starts, starts, (-1).into()].map(|word| b.var(word));
    b.scan(|again| {
        let reached = moves.iter().fold(0.into(), |reached, (goes_back, distance, targets)| {
            let moved = match goes_back {
                true => b.shr_unsigned(b.get(front), b.sub(0, *distance)),
                false => b.shl(b.get(front), *distance),
            };
            b.or(reached, b.and(moved, *targets))
        });
        let new = b.and(reached, b.xor(b.get(seen), -1));
        b.set(front, new);
        b.set(seen, b.or(b.get(seen), new));
        b.set(time, b.add(b.get(time), 1));
        b.jump_if(new, again);
    });
    let cells = b.get(seen);
    Flooded { cells, count: b.unary(Unary::CountOnes, cells), time: b.get(time) }
}
