//! `Unit::Backtrack`: tries the ticks from the state in the frame, and calls itself after each.
//! See `runtime::search::backtracking`.

use std::mem::offset_of;

use crate::analysis::kernels::{seeks_nearest, surveyed_slot};
use crate::engine::Moment;
use crate::ir::{Clock, Expr, Question, Run, RunId, Slot, SlotSet, Tick, Usage};
use crate::lir::{Binary, Callee, FRAME, Operand, Range, Var, Word};
use crate::lower::branching::{Continuation, outcomes};
use crate::lower::calls::test_stops;
use crate::lower::comparisons::same_words;
use crate::lower::edits::Holder;
use crate::lower::exprs::word;
use crate::lower::function::{Exit as Label, Lowering};
use crate::lower::ticks::enter_rules;
use crate::lower::traps::{self, Enclosing};
use crate::lower::value::{Val, Words, object_words};
use crate::lower::{guards, place_tables, slots, tables};
use crate::runtime::frame::{Exit, PathRegisters, RunRegisters, WORD};
use crate::runtime::search::backtracking::{self, CAREFUL_LEVELS, Step};

/// About how many nodes of the IR the code after each outcome is worth.
const DESCENT_SIZE: usize = 60;

/// A tick beyond the nearest stop may have no end. After this many rounds of loops the search gives way.
const FUEL: Word = 1 << 16;

/// The visit to one state.
struct Visit<'a> {
    run: &'a Run,
    /// The offset of the `PathRegisters`.
    registers: usize,
    /// The address of its `Step`, and the bytes from one to the next.
    step: Operand,
    stride: Word,
    /// The parts of the state that a tick changes, and those of them that have objects.
    changed: Vec<Slot>,
    edited: SlotSet,
    /// How many outcomes there have been.
    choice: Var,
    declined: Label,
}

pub fn backtrack(f: &mut Lowering, id: RunId) {
    let b = f.b;
    let run = &f.program.runs[id];
    let is_flat = |slot: &Slot| f.program.slots[*slot].ty.is_flat();
    let own = run.state_slots().chain(run.carried_slots()).chain([run.time]);
    enter_rules(f, id, own.filter(|slot| is_flat(slot) || run.previous.contains(slot)));
    let history = run.tallies.iter().chain(&run.carried).copied();
    f.rules.ignored = history.filter(|slot| !is_flat(slot)).collect();
    let written = Usage::of(&run.tick).writes();
    let changed: Vec<Slot> = run.state_slots().filter(|slot| written.contains(slot)).collect();
    let edited: SlotSet = changed.iter().copied().filter(|slot| !is_flat(slot)).collect();
    // The earlier ticks of the path have their edits on the trails.
    f.slots.recording.extend(&edited);
    let registers = f.layout.runs[id].registers + offset_of!(RunRegisters, path);
    traps::within(f, Enclosing::Run(id, Moment::Placed), |f| {
        place_tables::declare(f, id, None);
        f.block(|f, declined| {
            let visit = Visit {
                run,
                registers,
                step: b.load(FRAME, registers + offset_of!(PathRegisters, step)),
                stride: (WORD * Step::stride(f.layout, run)) as Word,
                changed,
                edited,
                choice: b.var(0),
                declined,
            };
            f.block(|f, done| visit.try_ticks(f, &written, done));
            b.give(Exit::Done as Word);
        });
    });
    b.give(Exit::Declined as Word);
}

impl<'a> Visit<'a> {
    fn register(&self, f: &Lowering, offset: usize) -> Operand {
        f.b.load(FRAME, self.registers + offset)
    }

    fn time(&self, f: &mut Lowering) -> Operand {
        slots::words(f, self.run.time)[0]
    }

    /// Whether no tick may follow the state in the slots.
    fn is_last(&self, f: &mut Lowering) -> Operand {
        f.b.le(self.register(f, offset_of!(PathRegisters, last_time)), self.time(f))
    }

    /// Only a search for the fewest ticks gains nothing by coming back to a state.
    fn skips_loops(&self) -> bool {
        self.run.question == Question::Cheapest && !matches!(self.run.clock, Clock::Whole(_))
    }

    /// While this stays the same, so do the objects.
    fn edits(&self, f: &Lowering) -> Operand {
        let trails = self.edited.iter().flat_map(|slot| {
            object_words(f.type_of(*slot)).into_iter().map(|word| f.layout.trail(*slot, word))
        });
        trails.fold(0.into(), |sum, trail| f.b.add(sum, guards::trail_len(f, trail)))
    }

    fn changed_words(&self, f: &mut Lowering) -> Words {
        self.changed.iter().flat_map(|slot| slots::words(f, *slot)).collect()
    }

    fn try_ticks(&self, f: &mut Lowering<'a>, written: &SlotSet, done: Label) {
        let (b, run) = (f.b, self.run);
        traps::poll(f);
        if seeks_nearest(run) {
            let offset = self.registers + offset_of!(PathRegisters, fuel);
            b.store(FRAME, offset, FUEL);
            f.rules.fuel = Some(offset);
        }
        for survey in &run.surveys {
            let value = slots::words(f, surveyed_slot(run, survey).expect("it has been asked"));
            let set = slots::from_frame(f, survey.slot).word();
            tables::insert(f, Holder::fresh(f, f.type_of(survey.slot), set), &value);
        }
        let is_last = self.is_last(f);
        f.leave_if(is_last, done);
        let visits = offset_of!(Step, visits);
        b.store(self.step, visits, b.add(b.load(self.step, visits), 1));
        if self.skips_loops() {
            b.store(self.step, offset_of!(Step, edits), self.edits(f));
            let words = self.changed_words(f);
            f.store_words(self.step, size_of::<Step>(), &words);
        }
        let time = b.within(self.time(f), Range::new(0, 1 << 60));
        slots::set_word(f, run.time, 0, b.add(time, 1));
        let tests = run.conditions().map(|(_, test)| test).chain(&run.labels);
        let size = tests.map(Expr::size).sum::<usize>() + DESCENT_SIZE;
        let go_on = |f: &mut Lowering<'a>| f.block(|f, skip| self.after_tick(f, skip));
        guards::undoing(f, written, |f, guard| {
            let last = Continuation::last(&go_on, size);
            outcomes(f, &run.tick, &Continuation { writes: self.edited.clone(), ..last });
            guard.rewind(f);
        });
    }

    fn after_tick(&self, f: &mut Lowering<'a>, skip: Label) {
        let (b, run) = (f.b, self.run);
        b.store(self.step, offset_of!(Step, choice), b.get(self.choice));
        b.set(self.choice, b.add(b.get(self.choice), 1));
        let labels: Vec<Operand> = run.labels.iter().map(|label| word(f, label)).collect();
        let gain = self.gain(f);
        let arrive = |f: &mut Lowering, stop: Word, worth: Operand| {
            if let Question::Dearest { .. } = run.question {
                f.leave_if(
                    b.lt(worth, self.register(f, offset_of!(PathRegisters, best_gain))),
                    skip,
                );
            }
            let walk = self.register(f, offset_of!(PathRegisters, walk));
            call!(f, backtracking::arrive, walk, stop, self.time(f), worth);
            f.leave(skip);
        };
        let worth = labels.get(Tick::Payoff as usize).copied().unwrap_or(gain);
        test_stops(f, run, &mut |f, stop| arrive(f, stop, worth));
        let is_last = self.is_last(f);
        if run.has_deadline() {
            b.when(is_last, || arrive(f, 0, labels[Tick::Last as usize]));
        } else if run.surveys.is_empty() {
            f.leave_if(is_last, skip);
        }
        if self.skips_loops() {
            self.leave_if_on_path(f, skip);
        }
        self.descend(f, gain);
    }

    /// The cost of the path with this tick, in a search for the greatest.
    fn gain(&self, f: &mut Lowering) -> Operand {
        let b = f.b;
        let Question::Dearest { .. } = self.run.question else { return 0.into() };
        let Some(cost) = self.run.cost else { return self.time(f) };
        let so_far = b.load(self.step, offset_of!(Step, gain));
        let (sum, overflows) = b.overflowing(Binary::Add, so_far, slots::words(f, cost.tick)[0]);
        b.rarely(overflows, || f.leave(self.declined));
        sum
    }

    /// Looks back over the states since the last edit. A longer loop ends as a path that is too long.
    fn leave_if_on_path(&self, f: &mut Lowering, skip: Label) {
        let b = f.b;
        let (edits, words) = (self.edits(f), self.changed_words(f));
        let earlier = b.var(self.step);
        f.block(|f, is_new| {
            b.scan(|again| {
                let step = b.get(earlier);
                f.leave_if(b.ne(b.load(step, offset_of!(Step, edits)), edits), is_new);
                let old = f.load_words(step, size_of::<Step>(), &vec![Range::ANY; words.len()]);
                f.leave_if(same_words(b, &old.words, &words), skip);
                b.set(earlier, b.sub(step, self.stride));
                b.jump(again);
            });
        });
    }

    /// Visits the state in the slots, which is the same afterwards.
    fn descend(&self, f: &mut Lowering, gain: Operand) {
        let b = f.b;
        self.changed.iter().chain([&self.run.time]).for_each(|slot| slots::spill(f, *slot));
        let next = b.add(self.step, self.stride);
        b.store(FRAME, self.registers + offset_of!(PathRegisters, step), next);
        if self.run.cost.is_some() {
            b.store(next, offset_of!(Step, gain), gain);
        }
        let countdown = b.sub(self.register(f, offset_of!(PathRegisters, countdown)), 1);
        b.store(FRAME, self.registers + offset_of!(PathRegisters, countdown), countdown);
        let is_careful_level = b.not(b.and(self.time(f), CAREFUL_LEVELS - 1));
        let exit = crate::lower::profile::resuming(f, |f| {
            f.choose(b.or(b.not(countdown), is_careful_level), false, 1, |f, takes_care| {
                let walk = self.register(f, offset_of!(PathRegisters, walk));
                Val::one(match takes_care {
                    true => call!(f, backtracking::descend, walk),
                    false => b.call(Callee::ITSELF, &[FRAME]),
                })
                .words
            })[0]
        });
        b.rarely(b.ne(exit, Exit::Done as Word), || {
            f.leave_if(exit, self.declined);
            traps::limited(f, 0.into());
        });
        // Undoing leaves an object's items as they were, but perhaps in another place.
        for slot in self.edited.iter().filter(|slot| f.program.slots[**slot].ty.width() == 1) {
            let object = Val::one(slots::words(f, *slot)[0]);
            slots::set_view(f, *slot, &slots::view(f, f.type_of(*slot), &object));
        }
    }
}
