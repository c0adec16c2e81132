//! A search's functions: its starts, the expansion of its states, and following the winning path.

use std::mem::offset_of;

use super::branching::{Continuation, outcomes};
use super::calls::{done, test_stops};
use super::function::{Exit as Label, Lowering};
use super::packing::{Packing, Unpacked};
use super::recurrence::Step;
use super::ticks::enter_rules;
use super::traps::{self, Enclosing};
use super::value::Words;
use super::{actions, guards, slots};
use crate::analysis::Tag;
use crate::engine::Moment;
use crate::ir::{
    Action, ActionKind, Change, Ending, Expr, ExprKind, Run, RunId, Slot, Trigger, Type, Usage,
    split_closing_tests,
};
use crate::lir::{FRAME, Operand, Range, Var, WORD_BYTES, Word};
use crate::runtime::frame::{Exit, RunRegisters};
use crate::runtime::search::{self, RecordTag};
use crate::runtime::{Keying, Output};

/// The offset in the frame of a field of a run's `RunRegisters`.
macro_rules! register {
    ($emitter:expr, $field:ident) => {
        $emitter.registers + offset_of!(RunRegisters, $field)
    };
}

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
    /// The number of the state being expanded, in its batch or in the whole sweep.
    number: Var,
    /// See `Step::last`.
    last: [Var; 2],
    /// How many outcomes that state has had, if a result follows the path.
    choice: Option<Var>,
    /// The tests that end the tick and that only a new state needs, and whether anything else is
    /// worth skipping for a state that is not new.
    closing_tests: &'a [Action],
    skips_marked: bool,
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
            let may_skip = matches!(output, Output::Queue(_)) && run.stops_read_only_state();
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
                    registers,
                    output,
                    packing,
                    head: head.0,
                    tail: tail.0,
                    number: number.0,
                    last: [-1, 0].map(|word| b.var(word)),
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
        emitter.each_outcome(f, &run.start, &|f, skip| emitter.emit(f, None, skip));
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
pub fn expand(f: &mut Lowering, id: RunId, keying: &Keying, output: Output, may_reorder: bool) {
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
    f.rules.may_reorder = may_reorder && ignores_ties(run);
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
            emitter.expand_one(f, keying, b.get(time));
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
    fn expand_one(&self, f: &mut Lowering<'a>, keying: &Keying, time: Operand) {
        let b = f.b;
        let run = self.run;
        let state = self.packing.unpack(f, b.get(self.head));
        let stride = keying.width()
            + usize::from(matches!(self.output, Output::Queue(Tag::Time | Tag::Parent)));
        b.set(self.head, b.add(b.get(self.head), WORD_BYTES * stride as Word));
        let time =
            if run.cost.is_some() { self.packing.clock(&state).unwrap_or(0.into()) } else { time };
        // No search lasts for so many ticks.
        let time = b.within(time, Range::new(0, 1 << 60));
        slots::set_word(f, run.time, 0, b.add(time, 1));
        self.choice.inspect(|choice| b.set(*choice, 0));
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
        let tick = &run.tick[..run.tick.len() - self.closing_tests.len()];
        b.when(b.not(is_late), || {
            self.for_each_side(f, |f| match self.output {
                Output::Marks | Output::Values(_) => self.take_step(f, &state),
                _ => self.each_outcome(f, tick, &|f, skip| self.emit(f, Some(&state), skip)),
            })
        });
        b.set(self.number, b.add(b.get(self.number), 1));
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
                let step = Step::new(f, self.id, state.key[0], self.last, declined);
                self.each_outcome(f, &self.run.tick, &|f, skip| {
                    let next = self.packing.pack(f, Some(state))[0];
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
        emit: &dyn Fn(&mut Lowering<'a>, Label),
    ) {
        let conditions: usize = self
            .run
            .conditions()
            .map(|(_, condition)| condition)
            .chain(&self.run.labels)
            .map(Expr::size)
            .sum();
        let emit = |f: &mut Lowering<'a>| f.block(emit);
        guards::undoing(f, &Usage::of(block).writes(), |f, guard| {
            outcomes(
                f,
                block,
                &Continuation::last(&emit, conditions + Action::size(self.closing_tests) + 16),
            );
            guard.rewind(f);
        });
    }

    fn emit(&self, f: &mut Lowering<'a>, from: Option<&Unpacked>, skip: Label) {
        let b = f.b;
        let choice = self.choice.map_or(0.into(), |choice| b.get(choice));
        self.choice.inspect(|next| b.set(*next, b.add(choice, 1)));
        if self.has_last_layer() {
            // Nothing follows the last layer, so its states need no keys.
            b.when(
                b.le(b.load(FRAME, register!(self, within)), slots::words(f, self.run.time)[0]),
                || {
                    self.closing_tests.iter().for_each(|test| actions::action(f, test, skip));
                    self.stop_sweep(f, 0.into(), 0.into());
                    f.leave(skip);
                },
            );
        }
        let key = self.packing.pack(f, from);
        match self.output {
            Output::Queue(tag) => self.enqueue(f, key[0], tag, choice, skip),
            _ => self.record(f, key, choice, from.is_some(), skip),
        }
    }

    /// Whether the search has a `within`, and nothing reads the states that are reached at that time.
    fn has_last_layer(&self) -> bool {
        let run = self.run;
        self.output == Output::Queue(Tag::Nothing)
            && run.within.is_some()
            && run.surveys.is_empty()
            && run.conditions().all(|(stop, _)| !run.reads_path(stop))
            && run
                .stop_on(Ending::Exhausted)
                .is_some_and(|stop| run.stops[stop].result.as_constant().is_some())
            && !run.stops.iter().any(|stop| {
                matches!(stop.trigger, Trigger::On(_)) && stop.reads.contains(&run.time)
            })
            && run.reporting.is_none()
            && self.packing.has_pools()
    }

    /// The address of the word with the key's mark, that word, and the mark as 0 or 1.
    fn mark(&self, f: &Lowering, key: Operand) -> [Operand; 3] {
        let b = f.b;
        let address =
            b.add(b.load(FRAME, register!(self, marks)), b.shl(b.shr_unsigned(key, 6), 3));
        let marks = b.load(address, 0);
        [address, marks, b.and(b.shr_unsigned(marks, key), 1)]
    }

    fn enqueue(&self, f: &mut Lowering<'a>, key: Operand, tag: Tag, choice: Operand, skip: Label) {
        let b = f.b;
        let own = match tag {
            Tag::Nothing => 0.into(),
            Tag::Time => slots::words(f, self.run.time)[0],
            Tag::Parent => b.or(b.shl(b.get(self.number), 32), choice),
        };
        let [address, marks, is_marked] = self.mark(f, key);
        // No stop held when the state was marked, so none holds now unless it reads more.
        if self.skips_marked {
            f.leave_if(is_marked, skip);
        }
        self.closing_tests.iter().for_each(|test| actions::action(f, test, skip));
        self.stop_sweep(f, key, own);
        b.store(address, 0, b.or(marks, b.shl(1, key)));
        // Without a branch, because whether a state is new cannot be predicted.
        self.write(f, &[key, own][..1 + usize::from(tag != Tag::Nothing)], b.not(is_marked));
    }

    fn stop_sweep(&self, f: &mut Lowering<'a>, key: Operand, tag: Operand) {
        test_stops(f, self.run, &mut |f, index| {
            f.store_words(FRAME, register!(self, detail), &[index.into(), key, tag]);
            self.finish(f, Exit::Stopped);
        });
    }

    fn record(
        &self,
        f: &mut Lowering<'a>,
        mut words: Words,
        choice: Operand,
        is_tick: bool,
        skip: Label,
    ) {
        let b = f.b;
        let run = self.run;
        let cost = run.cost.map(|cost| {
            (if is_tick { slots::words(f, cost.tick)[0] } else { 0.into() }, f.type_of(cost.tick))
        });
        if let Some((cost, ty)) =
            cost.filter(|_| self.output == Output::Unmarked && run.stops_read_only_state())
        {
            // The driver must see a step that costs nothing, or so much that a sum could overflow.
            let most = if *ty == Type::Real { 2_f64.powi(40).to_bits() as Word } else { 1 << 40 };
            f.leave_if(b.and(self.mark(f, words[0])[2], b.lt_unsigned(b.sub(cost, 1), most)), skip);
        }
        let stop = b.join();
        f.block(|f, tested| {
            test_stops(f, run, &mut |f, index| {
                b.set(stop, index + 1);
                f.leave(tested);
            });
            b.set(stop, 0);
        });
        let stop = b.get(stop);
        let parent = b.shl(b.get(self.number), RecordTag::PARENT_SHIFT);
        words.push(b.or(b.or(parent, choice), b.shl(stop, RecordTag::STOP_SHIFT)));
        words.extend(cost.map(|(cost, _)| cost));
        words.extend(run.labels.iter().map(|label| super::exprs::word(f, label)));
        self.write(f, &words, 1.into());
        if is_tick && cost.is_none() {
            b.rarely(stop, || {
                b.when(b.load(FRAME, register!(self, ends_at_stop)), || {
                    self.finish(f, Exit::Stopped)
                })
            });
        }
    }

    /// Adds the words at `tail` if `is_kept` is 1, and makes room for the next record.
    fn write(&self, f: &mut Lowering, words: &[Operand], is_kept: Operand) {
        let b = f.b;
        f.store_words(b.get(self.tail), 0, words);
        b.set(self.tail, b.add(b.get(self.tail), b.mul(is_kept, WORD_BYTES * words.len() as Word)));
        b.rarely(b.lt_unsigned(b.load(FRAME, register!(self, limit)), b.get(self.tail)), || {
            let distance = call!(f, search::grow, f.frame_address(self.registers));
            b.set(self.tail, b.add(b.get(self.tail), distance));
            if let Output::Queue(_) = self.output {
                b.set(self.head, b.add(b.get(self.head), distance));
                for offset in [register!(self, layer_end), register!(self, pause)] {
                    b.store(FRAME, offset, b.add(b.load(FRAME, offset), distance));
                }
            }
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
