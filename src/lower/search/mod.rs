//! A search's functions: its starts, the expansion of its states, and following the winning path.

use std::cell::Cell;
use std::mem::offset_of;

use super::branching::{Continuation, Sieve, outcomes};
use super::calls::done;
use super::function::{Exit as Label, Lowering};
use super::packing::{Packing, Pose, Unpacked};
use super::recurrence::{Step, is_marked};
use super::ticks::enter_rules;
use super::traps::{self, Enclosing};
use super::value::Words;
use super::{guards, invariants, slots};
use crate::analysis::Tag;
use crate::engine::Moment;
use crate::ir::{
    Action, ActionKind, Change, Expr, ExprKind, Run, RunId, Slot, Usage, split_closing_tests,
};
use crate::lir::{FRAME, Operand, Range, Var, WORD_BYTES, Word};
use crate::runtime::frame::{Exit, RunRegisters};
use crate::runtime::search::SPARE_RECORDS;
use crate::runtime::{Keying, Output};

/// The offset in the frame of a field of a run's `RunRegisters`.
macro_rules! register {
    ($emitter:expr, $field:ident) => {
        $emitter.registers + offset_of!(RunRegisters, $field)
    };
}

mod backtracking;
mod outputs;

pub use backtracking::backtrack;

/// Writes a search's outcomes out.
struct Emitter<'a> {
    id: RunId,
    run: &'a Run,
    registers: usize,
    output: Output,
    packing: Packing<'a>,
    head: Var,
    /// Where the next record goes, or for `Output::Marks` the highest rank.
    tail: Var,
    /// The number of the state being expanded, in its batch, or in a whole sweep that keeps parents.
    number: Var,
    /// How many outcomes that state has had, if a result follows the path.
    choice: Option<Var>,
    /// The tests that end the tick and that only a new state needs, and whether anything else is
    /// worth skipping for a state that is not new.
    closing_tests: &'a [Action],
    skips_marked: bool,
    /// See `Keying::is_deferred`.
    is_deferred: bool,
    /// How many more places may write a record without making room.
    spare_records: Cell<usize>,
    exit: Var,
    end: Label,
}

/// The tallies whose changes a search can skip until it has a winner.
fn ignored_tallies(f: &Lowering, run: &Run) -> Vec<Slot> {
    let is_replaced = |slot: Slot| {
        Action::any(
            &run.tick,
            &|action| matches!(action.kind, ActionKind::Change(own, Change::Replace, _) if own == slot),
        )
    };
    let is_read = |slot: Slot| run.conditions().any(|(_, condition)| condition.loads(slot));
    run.tallies
        .iter()
        .copied()
        .filter(|slot| !f.type_of(*slot).is_flat() && !is_replaced(*slot) && !is_read(*slot))
        .collect()
}

/// Lowers a function that ends with its records from `base` to `tail`.
fn emitting<'a>(
    f: &mut Lowering<'a>,
    id: RunId,
    keying: &Keying,
    output: Output,
    body: impl FnOnce(&mut Lowering<'a>, &Emitter<'a>),
) {
    let b = f.b;
    let run = &f.program.runs[id];
    let registers = f.layout.runs[id].registers;
    f.rules.ignored = ignored_tallies(f, run);
    f.rules.is_in_order = matches!(output, Output::Marks | Output::Values(_));
    if output == Output::Marks {
        // The pass that needs them meets their errors too.
        let is_unread = |slot: &Slot| {
            let reads = |action: &Action| {
                action.changes() != Some(*slot)
                    && action.parts().0.iter().any(|expr| expr.loads(*slot))
            };
            !Action::any(&run.tick, &reads) && !run.conditions().any(|(_, test)| test.loads(*slot))
        };
        f.rules.skipped = run.tallies.iter().copied().filter(is_unread).collect();
    }
    let [head, tail, number] = [
        offset_of!(RunRegisters, head),
        if output == Output::Marks {
            offset_of!(RunRegisters, highest)
        } else {
            offset_of!(RunRegisters, tail)
        },
        offset_of!(RunRegisters, number),
    ]
    .map(|offset| (b.var(b.load(FRAME, registers + offset)), registers + offset));
    let exit = b.var(Exit::Done as Word);
    traps::within(f, Enclosing::Run(id, Moment::Placed), |f| {
        f.block(|f, end| {
            let packing = Packing::new(f, id, keying, (end, exit));
            let choice = run.winner_reads_history().then(|| b.var(0));
            let is_sweep = matches!(output, Output::Queue(_));
            let is_deferred = is_sweep && keying.is_deferred;
            let may_skip = is_sweep && !is_deferred && run.stops_read_only_state();
            let (_, tests) =
                split_closing_tests(&run.tick, &|slot| f.slots.is_of_members(f.analysis, slot));
            let closing_tests = if may_skip && choice.is_none() { tests } else { &[] };
            let is_slow = |part: &Expr| {
                !part.ty.is_flat() && part.ty.grid().is_none()
                    || matches!(part.kind, ExprKind::Fold(_) | ExprKind::Run(..))
            };
            let skips_marked = may_skip
                && (!closing_tests.is_empty()
                    || run
                        .conditions()
                        .any(|(_, test)| test.contains(&is_slow) || test.size() > 24));
            body(
                f,
                &Emitter {
                    id,
                    run,
                    closing_tests,
                    skips_marked,
                    is_deferred,
                    spare_records: Cell::new(0),
                    registers,
                    output,
                    packing,
                    head: head.0,
                    tail: tail.0,
                    number: number.0,
                    choice,
                    exit,
                    end,
                },
            );
        });
    });
    [head, tail, number].into_iter().for_each(|(var, offset)| b.store(FRAME, offset, b.get(var)));
    b.give(b.get(exit));
}

/// `Unit::Starts`.
pub fn starts(f: &mut Lowering, id: RunId, keying: &Keying) {
    let run = &f.program.runs[id];
    // What an error says of the agents depends on how far the start has got, in this one copy of it.
    f.budget = 0;
    f.slots.changes = Usage::of(&run.start).writes();
    f.traps.set_unplaced(
        run.agents
            .iter()
            .map(|agent| agent.pos)
            .filter(|pos| Usage::of(&run.start).bound.contains(pos))
            .collect(),
    );
    emitting(f, id, keying, Output::Records, |f, emitter| {
        f.b.set(emitter.number, 0);
        emitter.each_outcome(f, &run.start, None, &|f, skip| emitter.emit(f, None, skip));
    });
}

/// Whether nothing that the search gives depends on which of equal paths wins.
fn ignores_ties(run: &Run) -> bool {
    run.is_plain()
        && run.conditions().count() <= 1
        && run.surveys.is_empty()
        && run.cost.is_none()
        && (0..run.stops.len()).all(|stop| !run.reads_path(stop))
}

/// `Unit::Expand`.
pub fn expand(f: &mut Lowering, id: RunId, keying: &Keying, output: Output) {
    let b = f.b;
    let run = &f.program.runs[id];
    let is_listed = |slot: &Slot| keying.lengths.iter().any(|(own, _)| own == slot);
    let is_local = |slot: &Slot| {
        f.program.slots[*slot].ty.is_flat()
            || is_listed(slot)
            || keying.is_masked(*slot)
            || run.previous.contains(slot)
    };
    enter_rules(
        f,
        id,
        run.state_slots()
            .chain(run.carried_slots())
            .chain([run.time])
            .filter(is_local)
            .collect::<Vec<_>>(),
    );
    f.rules.was_at_no_stop = true;
    f.rules.ignores_ties = ignores_ties(run);
    for group in run.agents.iter().filter_map(|agent| agent.group) {
        if let Some((_, count)) = keying.lengths.iter().find(|(own, _)| *own == group.members) {
            slots::declare_listed(
                f,
                group.members,
                *count,
                &(0..*count as Word).map(Operand::Const).collect::<Words>(),
                false,
            );
        }
    }
    emitting(f, id, keying, output, |f, emitter| {
        invariants::declare_timed(f, run);
        super::place_tables::declare(f, id, keying.board);
        let layer_end = b.var(b.load(FRAME, register!(emitter, layer_end)));
        let time = b.var(b.load(FRAME, register!(emitter, time)));
        if !matches!(output, Output::Queue(_)) {
            b.set(emitter.number, 0);
        }
        b.repeat(|again| {
            let start = b.position();
            match output {
                Output::Queue(_) => emitter.next_in_queue(f, time),
                _ => f.leave_if(b.eq(b.get(emitter.head), b.get(layer_end)), emitter.end),
            }
            if output == Output::Marks {
                let head = b.get(emitter.head);
                let is_marked = is_marked(f, id, b.load(head, 0));
                b.when(b.not(is_marked), || {
                    b.set(emitter.head, b.add(head, WORD_BYTES));
                    b.jump(again);
                });
            }
            emitter.for_each_pose(f, |f, pose| emitter.expand_one(f, keying, b.get(time), pose));
            if b.may_take_long(start) {
                traps::poll(f);
            }
            b.jump(again);
        });
    });
}

impl<'a> Emitter<'a> {
    fn finish(&self, f: &mut Lowering, reason: Exit) {
        f.b.set(self.exit, reason as Word);
        f.leave(self.end);
    }

    /// Leaves if a sweep must pause or is over, and goes on to the next layer when that is due.
    fn next_in_queue(&self, f: &mut Lowering, time: Var) {
        let b = f.b;
        let head = b.get(self.head);
        b.rarely(b.eq(head, b.load(FRAME, register!(self, pause))), || {
            self.finish(f, Exit::Paused)
        });
        b.when(b.eq(head, b.load(FRAME, register!(self, layer_end))), || {
            f.leave_if(b.eq(head, b.get(self.tail)), self.end);
            b.set(time, b.add(b.get(time), 1));
            b.store(FRAME, register!(self, time), b.get(time));
            b.store(FRAME, register!(self, layer_end), b.get(self.tail));
            if self.run.within.is_some() {
                f.leave_if(b.le(b.load(FRAME, register!(self, within)), b.get(time)), self.end);
            }
        });
    }

    /// Expands the state at `head`, and moves on. Without costs the state is at this time.
    fn expand_one(&self, f: &mut Lowering<'a>, keying: &Keying, time: Operand, pose: Pose) {
        let b = f.b;
        let run = self.run;
        let state = self.packing.unpack(f, b.get(self.head), pose);
        let stride = keying.width()
            + usize::from(matches!(self.output, Output::Queue(Tag::Time | Tag::Parent)));
        b.set(self.head, b.add(b.get(self.head), WORD_BYTES * stride as Word));
        let time =
            if run.cost.is_some() { self.packing.clock(&state).unwrap_or(0.into()) } else { time };
        // No search lasts for so many ticks.
        let time = b.within(time, Range::new(0, 1 << 60));
        slots::set_word(f, run.time, 0, b.add(time, 1));
        if let Some(choice) = self.choice {
            b.set(choice, 0);
        }
        // No expansion keeps what it adds to a tally, so hot code knows where each starts from.
        for slot in run.tallies.iter().copied().filter(|slot| f.program.slots[*slot].ty.is_flat()) {
            let [words, _] = slots::inputs(f, slot);
            for (index, (input, range)) in words.into_iter().enumerate() {
                let word = f.input(input, range);
                slots::set_word(f, slot, index, word);
            }
        }
        let is_late = if run.cost.is_some() && run.within.is_some() {
            b.le(b.load(FRAME, register!(self, within)), time)
        } else {
            0.into()
        };
        self.spare_records.set(SPARE_RECORDS - 1);
        let tick = &run.tick[..run.tick.len() - self.closing_tests.len()];
        b.when(b.not(is_late), || {
            self.for_each_side(f, |f| match self.output {
                Output::Marks | Output::Values(_) => self.take_step(f, &state),
                _ => {
                    let sieve = self.may_sieve().then_some((self, &state));
                    let sieve = sieve.as_ref().map(|own| own as &dyn Sieve);
                    self.each_outcome(f, tick, sieve, &|f, skip| self.emit(f, Some(&state), skip))
                }
            })
        });
        if !f.rules.is_in_order {
            self.make_room(f);
        }
        if !f.rules.is_in_order && !matches!(self.output, Output::Queue(Tag::Nothing | Tag::Time)) {
            b.set(self.number, b.add(b.get(self.number), 1));
        }
    }

    /// Lowers `body` once for each pose that a sweep usually has, and once for any. The rules of a piece
    /// that covers two cells then come down to fixed steps.
    fn for_each_pose(&self, f: &mut Lowering<'a>, body: impl Fn(&mut Lowering<'a>, Pose)) {
        const MOST_POSES: usize = 4;
        let b = f.b;
        let is_sweep = matches!(self.output, Output::Queue(_));
        let mut poses = if is_sweep { self.packing.poses(f) } else { Vec::new() };
        if poses.len() > MOST_POSES {
            poses.clear();
        }
        f.block(|f, done| {
            for pose in poses {
                b.when(b.eq(b.and(b.load(b.get(self.head), 0), pose.mask), pose.bits), || {
                    f.scope(|f| body(f, pose));
                    f.leave(done);
                });
            }
            body(f, Pose::default());
        });
    }

    /// Lowers `body` once for each side of a game if it can, so that each copy knows who is to move.
    fn for_each_side(&self, f: &mut Lowering<'a>, body: impl Fn(&mut Lowering<'a>)) {
        match &self.run.sides {
            Some((mover, _)) if f.affords(2, Action::size(&self.run.tick) / 2) => {
                let has_first_moved = f.b.eq(slots::words(f, *mover)[0], 1);
                f.b.branch(has_first_moved, |_| f.scope(&body));
            }
            _ => body(f),
        }
    }

    /// One state's part in a pass of dynamic programming.
    fn take_step(&self, f: &mut Lowering<'a>, state: &Unpacked) {
        f.block(|f, done| {
            f.block(|f, declined| {
                let step = Step::new(f, self.id, state.key[0], declined);
                self.each_outcome(f, &self.run.tick, None, &|f, skip| {
                    let next = self.packing.pack(f, Some(state), None)[0];
                    match self.output {
                        Output::Values(recurrence) => step.add(f, recurrence, next),
                        _ => step.mark(f, next, self.tail, skip),
                    }
                });
                if let Output::Values(recurrence) = self.output {
                    step.finish(f, recurrence);
                }
                f.leave(done);
            });
            self.finish(f, Exit::Declined);
        });
    }

    /// `emit` is lowered at each outcome, and is given the way to the next.
    fn each_outcome(
        &self,
        f: &mut Lowering<'a>,
        block: &'a [Action],
        sieve: Option<&dyn Sieve>,
        emit: &dyn Fn(&mut Lowering<'a>, Label),
    ) {
        let conditions: usize = self
            .run
            .conditions()
            .map(|(_, condition)| condition)
            .chain(&self.run.labels)
            .map(Expr::size)
            .sum();
        let emit = |f: &mut Lowering<'a>| {
            let outer = f.predicate.get();
            f.block(|f, skip| {
                emit(f, skip);
                f.predicate.set(outer);
            });
        };
        guards::undoing(f, &Usage::of(block).writes(), |f, guard| {
            let size = conditions + Action::size(self.closing_tests) + 16;
            let last = Continuation::predicated(&emit, size, self.heeds_predicate(f));
            outcomes(f, block, &Continuation { sieve, ..last });
            guard.rewind(f);
        });
    }
}

/// `Unit::Follow`. The number of the outcome to keep is the first word of `detail`.
pub fn follow(f: &mut Lowering, id: RunId, is_tick: bool) {
    let b = f.b;
    let run = &f.program.runs[id];
    let block = if is_tick { &run.tick } else { &run.start };
    f.budget = 0;
    f.slots.changes = Usage::of(block).writes();
    let left = b.var(b.load(FRAME, f.layout.runs[id].registers + offset_of!(RunRegisters, detail)));
    traps::within(f, Enclosing::Run(id, Moment::Placed), |f| {
        f.block(|f, kept| {
            let count_down = |f: &mut Lowering| {
                f.leave_if(b.not(b.get(left)), kept);
                b.set(left, b.sub(b.get(left), 1));
            };
            outcomes(f, block, &Continuation::last(&count_down, 0));
        });
    });
    done(f);
}
