//! The first states of a search whose state is one position, in the code of its call. A small search
//! then costs no more than a loop. See `runtime::search::flood`.

use std::mem::offset_of;

use super::branching::{Continuation, outcomes};
use super::calls::test_stops;
use super::function::{Exit, Lowering};
use super::value::{EXTENT, Val};
use super::{grids, guards, slots, traps};
use crate::ir::{Action, Ending, Expr, Run, RunId, Slot, Usage};
use crate::lir::{FRAME, Operand, Range, Var, Width, Word};
use crate::runtime::frame::{FloodRegisters, RunRegisters};
use crate::runtime::search::flood as routines;

const ENTRY_BYTES: Word = size_of::<routines::Entry>() as Word;

struct Flood<'a> {
    run: &'a Run,
    pos: Slot,
    size: [Operand; 2],
    marks: Operand,
    tail: Var,
    limit: Operand,
    given_up: Exit,
}

/// Leaves by `ended`, with the index of the stop in `stop` and the frame as its result reads it.
/// If the search is too large for that, it falls through with the state that `setup` left.
pub fn attempt<'a>(f: &mut Lowering<'a>, id: RunId, pos: Slot, stop: Var, ended: Exit) {
    let (b, run) = (f.b, &f.program.runs[id]);
    let registers = f.layout.runs[id].registers + offset_of!(RunRegisters, flood);
    let load = |offset: usize| b.load(FRAME, registers + offset);
    let grid = run.grid.expect("a closed run has a grid");
    let cells = slots::read(f, grid);
    let size = grids::size(f, f.type_of(grid), &cells);
    let is_placed = run.setup.iter().any(|action| action.binds() == Some(pos));
    let after_setup = is_placed.then(|| slots::words(f, pos));
    f.block(|f, skipped| {
        let cells = b.mul(size[0], size[1]);
        b.rarely(b.le(load(offset_of!(FloodRegisters, room)), cells), || {
            let is_ready = call!(f, routines::prepare, id as Word, cells);
            f.leave_if(b.not(is_ready), skipped);
        });
        b.store(FRAME, registers + offset_of!(FloodRegisters, room), 0);
        let queue = load(offset_of!(FloodRegisters, queue));
        let tail = b.var(queue);
        f.block(|f, given_up| {
            let limit = b.add(queue, ENTRY_BYTES * f.settings.thresholds.most_flooded as Word);
            let marks = load(offset_of!(FloodRegisters, marks));
            let flood = Flood { run, pos, size: [size[0], size[1]], marks, tail, limit, given_up };
            flood.start(f);
            let has_winner = b.var(1);
            f.block(|f, over| {
                flood.spread(f, queue, stop, over);
                let Some(exhausted) = run.stop_on(Ending::Exhausted) else {
                    return f.leave(given_up);
                };
                b.set(stop, exhausted as Word);
                b.set(has_winner, 0);
            });
            call!(f, routines::end, id as Word, b.get(tail), size[1], b.get(has_winner));
            f.leave(ended);
        });
        call!(f, routines::give_up, id as Word, b.get(tail), size[1]);
        after_setup.inspect(|words| slots::store_in_frame(f, pos, words));
        slots::store_in_frame(f, run.time, &[0.into()]);
    });
}

impl<'a> Flood<'a> {
    fn start(&self, f: &mut Lowering<'a>) {
        // What an error says of the agent depends on how far the start has got, in this one copy of it.
        let budget = std::mem::take(&mut f.budget);
        self.each_outcome(f, &self.run.start, &|f| {
            test_stops(f, self.run, &mut |f, _| f.leave(self.given_up));
            self.enqueue(f);
        });
        f.budget = budget;
    }

    /// Falls through when the queue runs out.
    fn spread(&self, f: &mut Lowering<'a>, queue: Operand, stop: Var, stopped: Exit) {
        let (b, head) = (f.b, f.b.var(queue));
        f.block(|f, exhausted| {
            b.repeat(|again| {
                f.leave_if(b.eq(b.get(head), b.get(self.tail)), exhausted);
                let start = b.position();
                let entry =
                    f.load_words(b.get(head), 0, &[EXTENT, EXTENT, Range::new(0, 1 << 30)]).words;
                b.set(head, b.add(b.get(head), ENTRY_BYTES));
                (0..2).for_each(|axis| b.assume(b.lt_unsigned(entry[axis], self.size[axis])));
                slots::bind(f, self.pos, Val::of([entry[0], entry[1]]), false);
                slots::bind(f, self.run.time, Val::one(b.add(entry[2], 1)), false);
                self.each_outcome(f, &self.run.tick, &|f| {
                    test_stops(f, self.run, &mut |f, index| {
                        self.write_entry(f);
                        b.set(stop, index);
                        f.leave(stopped);
                    });
                    self.enqueue(f);
                });
                if b.may_take_long(start) {
                    traps::poll(f);
                }
                b.jump(again);
            });
        });
    }

    fn each_outcome(
        &self,
        f: &mut Lowering<'a>,
        block: &'a [Action],
        emit: &dyn Fn(&mut Lowering<'a>),
    ) {
        let tests: usize = self.run.conditions().map(|(_, test)| Expr::size(test)).sum();
        guards::undoing(f, &Usage::of(block).writes(), |f, guard| {
            outcomes(f, block, &Continuation::last(emit, tests + 16));
            guard.rewind(f);
        });
    }

    /// Writes the state at the tail, and gives the index of its cell.
    fn write_entry(&self, f: &mut Lowering) -> Operand {
        let (position, time) = (slots::words(f, self.pos), slots::words(f, self.run.time)[0]);
        f.store_words(f.b.get(self.tail), 0, &[position[0], position[1], time]);
        f.b.add(f.b.mul(position[0], self.size[1]), position[1])
    }

    fn enqueue(&self, f: &mut Lowering) {
        let b = f.b;
        let address = b.add(self.marks, self.write_entry(f));
        // Without a branch, because whether a cell is new cannot be predicted.
        let is_new = b.xor(b.load_as(Width::Byte, address, 0), 1);
        b.store_as(Width::Byte, address, 0, 1);
        b.set(self.tail, b.add(b.get(self.tail), b.mul(is_new, ENTRY_BYTES)));
        b.rarely(b.eq(b.get(self.tail), self.limit), || f.leave(self.given_up));
    }
}
