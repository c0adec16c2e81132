//! The two passes of dynamic programming over keys. See `runtime::search::ordered`.

use std::mem::offset_of;

use super::calls::test_stops;
use super::exprs::word;
use super::function::{Exit as Label, Lowering};
use super::slots;
use crate::analysis::kernels::Recurrence;
use crate::ir::{Arithmetic, Run, RunId, Tick};
use crate::lir::{FRAME, Operand, Range, Var, Width};
use crate::runtime::Input;
use crate::runtime::frame::RunRegisters;

/// The state that is being expanded.
pub struct Step<'a> {
    run: &'a Run,
    registers: usize,
    key: Operand,
    /// In a game, 1 if the first side is to move and -1 if the second is.
    sign: Operand,
    /// The state's value, from the outcomes so far. In a game it is that for the side to move.
    value: Var,
    /// Where the code goes if it cannot go on, with this key and the next in `detail`.
    declined: Label,
}

fn value_range(recurrence: Recurrence) -> Range {
    match recurrence {
        Recurrence::Score(_) | Recurrence::Win(_) => Range::new(-1 << 60, 1 << 60),
        Recurrence::Dearest | Recurrence::Total(_) => Range::ANY,
    }
}

fn register(f: &mut Lowering, registers: usize, offset: usize) -> Operand {
    f.input(Input::at(registers + offset), Range::ANY)
}

fn rank(f: &mut Lowering, registers: usize, key: Operand) -> Operand {
    f.b.xor(key, register(f, registers, offset_of!(RunRegisters, flips)))
}

fn address_of_mark(f: &mut Lowering, registers: usize, rank: Operand) -> Operand {
    f.b.add(register(f, registers, offset_of!(RunRegisters, marks)), rank)
}

pub fn is_marked(f: &mut Lowering, id: RunId, key: Operand) -> Operand {
    let b = f.b;
    let registers = f.layout.runs[id].registers;
    let rank = rank(f, registers, key);
    b.ne(b.load_as(Width::Byte, address_of_mark(f, registers, rank), 0), 0)
}

impl<'a> Step<'a> {
    /// The state's slots must have their values.
    pub fn new(f: &mut Lowering<'a>, id: RunId, key: Operand, declined: Label) -> Self {
        let b = f.b;
        let run = &f.program.runs[id];
        let mover = run.sides.as_ref().map(|(mover, _)| slots::words(f, *mover)[0]);
        let sign = mover.map_or(1.into(), |mover| b.sub(b.mul(mover, 2), 3));
        let value = b.var(if matches!(run.question, crate::ir::Question::Total { .. }) {
            0
        } else {
            Recurrence::NO_PATH
        });
        Self { run, registers: f.layout.runs[id].registers, key, sign, value, declined }
    }

    fn address_of_value(&self, f: &mut Lowering, key: Operand) -> Operand {
        let b = f.b;
        b.add(
            register(f, self.registers, offset_of!(RunRegisters, values)),
            b.shl(rank(f, self.registers, key), 3),
        )
    }

    fn decline_if(&self, f: &mut Lowering, condition: Operand, next: Operand) {
        f.b.rarely(condition, || {
            let detail = self.registers + offset_of!(RunRegisters, detail);
            f.store_words(FRAME, detail, &[self.key, next]);
            f.leave(self.declined);
        });
    }

    /// Marks an outcome that is not at a stop, and keeps the highest rank that is marked.
    pub fn mark(&self, f: &mut Lowering<'a>, next: Operand, highest: Var, skip: Label) {
        let b = f.b;
        test_stops(f, self.run, &mut |f, _| f.leave(skip));
        let own = rank(f, self.registers, self.key);
        let rank = rank(f, self.registers, next);
        self.decline_if(f, b.le(rank, own), next);
        b.store_as(Width::Byte, address_of_mark(f, self.registers, rank), 0, 1);
        b.set(highest, b.max(b.get(highest), rank));
    }

    /// Takes an outcome into the state's value.
    pub fn add(&self, f: &mut Lowering<'a>, recurrence: Recurrence, next: Operand) {
        let b = f.b;
        let run = self.run;
        let after = f.b.join();
        // Every label is worked out, because that can be an error.
        let labels: Vec<Operand> = run.labels.iter().map(|label| word(f, label)).collect();
        f.block(|f, found| {
            test_stops(f, run, &mut |f, stop| {
                let worth = self.worth_of_stop(f, recurrence, stop as usize, &labels);
                b.set(after, worth);
                f.leave(found);
            });
            let value = b.load(self.address_of_value(f, next), 0);
            b.set(after, b.within(value, value_range(recurrence)));
        });
        let so_far = b.get(self.value);
        let after = b.get(after);
        let with_gain = |f: &mut Lowering, gain: Operand| {
            let limit = Recurrence::GAIN_LIMIT;
            let is_large = b.or(b.le(gain, -limit), b.le(limit, gain));
            self.decline_if(f, is_large, next);
            b.add(after, gain)
        };
        let value = match recurrence {
            Recurrence::Score(_) => b.max(so_far, b.mul(self.sign, with_gain(f, labels[0]))),
            Recurrence::Win(_) => {
                let later = b.sub(after, b.max(b.min(after, 1), -1));
                b.max(so_far, b.mul(self.sign, later))
            }
            Recurrence::Dearest => {
                let cost = run.cost.map_or(1.into(), |cost| slots::words(f, cost.tick)[0]);
                b.max(so_far, with_gain(f, cost))
            }
            Recurrence::Total(Some(modulus)) => {
                let sum = b.add(so_far, after);
                let modulus = slots::words(f, modulus)[0];
                b.select(b.le_unsigned(modulus, sum), b.sub(sum, modulus), sum)
            }
            Recurrence::Total(None) => {
                let (sum, overflows) = b.overflowing(crate::lir::Binary::Add, so_far, after);
                self.decline_if(f, overflows, next);
                sum
            }
        };
        b.set(self.value, value);
    }

    fn worth_of_stop(
        &self,
        f: &mut Lowering,
        recurrence: Recurrence,
        stop: usize,
        labels: &[Operand],
    ) -> Operand {
        let b = f.b;
        match recurrence {
            Recurrence::Score(_) | Recurrence::Dearest => 0.into(),
            Recurrence::Win(_) => {
                let side = |mover| i64::from(self.run.stops[stop].winner.side(mover));
                b.mul(b.add(b.mul(self.sign, side(1) - side(0)), side(0)), Recurrence::WIN)
            }
            Recurrence::Total(None) => labels[Tick::Payoff as usize],
            Recurrence::Total(Some(modulus)) => {
                let payoff = labels[Tick::Payoff as usize];
                let modulus = slots::words(f, modulus)[0];
                super::arithmetic::on_integers(f, Arithmetic::Remainder, payoff, modulus)
            }
        }
    }

    /// Stores the state's value, after its last outcome.
    pub fn finish(&self, f: &mut Lowering, recurrence: Recurrence) {
        let b = f.b;
        let best = f.b.get(self.value);
        let has_none = b.lt(best, Recurrence::NO_PATH / 2);
        let value = match recurrence {
            // A branch keeps the test out of the chain from one state's value to the next.
            Recurrence::Score(_) | Recurrence::Win(_) => {
                let stuck = if let Recurrence::Win(_) = recurrence { -Recurrence::WIN } else { 0 };
                b.rarely(has_none, || b.set(self.value, stuck));
                b.mul(self.sign, b.get(self.value))
            }
            Recurrence::Dearest => b.select(has_none, Recurrence::NO_PATH, best),
            Recurrence::Total(_) => best,
        };
        b.store(self.address_of_value(f, self.key), 0, value);
    }
}
