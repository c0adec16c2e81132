//! A flood of a grid of up to 64 cells, on one word with a bit for each. A move is a shift.

use super::exprs::word;
use super::function::Lowering;
use super::grids::Window;
use super::{loops, traps};
use crate::analysis::kernels::{CELL, WordFlood};
use crate::lir::{Binary, Builder, Operand, Unary, Word};

/// The cells that a flood has reached, how many they are, and the time of the last.
pub struct Flooded {
    pub cells: Operand,
    pub count: Operand,
    pub time: Operand,
}

/// A bit for each cell that a move may enter. It is zero, too, if a test is an error for some cell.
pub fn open_cells<'a>(f: &mut Lowering<'a>, flood: &'a WordFlood, window: &Window) -> Operand {
    let (b, [rows, cols]) = (f.b, [window.extent[0], window.extent[1]]);
    let (open, whole) = (b.var(0), b.var(0));
    traps::ignoring_errors(f, |f| {
        let last = b.sub(b.mul(rows, cols), 1);
        loops::each_integer(f, 0.into(), last, &mut |f, index| {
            f.slots.stand_in(CELL, window.load(f, b.sub(last, index)));
            let is_open = word(f, &flood.is_open);
            b.set(open, b.add(b.shl(b.get(open), 1), is_open));
        });
        for blocked in &flood.blocked {
            loops::each(f, blocked, &Default::default(), usize::MAX, &mut |_, position| {
                let [row, col] = [position.words[0], position.words[1]];
                let is_inside = b.and(b.lt_unsigned(row, rows), b.lt_unsigned(col, cols));
                let bit = b.shl(is_inside, b.add(b.mul(row, cols), col));
                b.set(open, b.and(b.get(open), b.xor(bit, -1)));
            });
        }
        b.set(whole, b.get(open));
    });
    b.get(whole)
}

/// From 1 to 64 of the lowest bits.
fn ones(b: &Builder, count: Operand) -> Operand {
    b.shr_unsigned(-1, b.sub(Word::from(Word::BITS), count))
}

pub fn spread(
    b: &Builder,
    flood: &WordFlood,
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
