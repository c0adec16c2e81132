//! The functions for a whole case, a cache and a call of a run.

use std::mem::offset_of;

use super::actions;
use super::blocks::perform;
use super::exprs::{self, borrow, own, word};
use super::function::Lowering;
use super::traps::{self, Enclosing};
use super::value::Val;
use super::{flood, grid_rules, guards, loops, slots, tables};
use crate::analysis::kernels::CELL;
use crate::diagnostic::Diagnostic;
use crate::drivers::negative_deadline;
use crate::engine::Moment;
use crate::ir::{Action, Clock, Ending, Expr, ExprKind, Run, RunId, Slot, Trigger, Type, Usage};
use crate::lir::{FRAME, Operand, Range, Var, Word};
use crate::runtime::frame::{Exit, Registers, RunRegisters, WORD};
use crate::runtime::simulate::FIRST_TICKS;
use crate::runtime::{Unit, routines, search, simulate};

/// A simulation of up to this many nodes is lowered where it is called, and its first few ticks are
/// done there, so that a short run costs no more than a short loop.
const SMALL_RUN: usize = 200;

pub fn done(f: &Lowering) {
    f.b.give(Exit::Done as Word);
}

/// `Unit::Case`.
pub fn case(f: &mut Lowering, runs_program: bool) {
    let program = f.program;
    f.slots.changes = Usage::of(&program.main).writes();
    for (condition, message) in &program.input.requirements {
        exprs::branch(f, condition, &mut |f, holds| {
            if !holds {
                let text = borrow(f, message);
                let span = condition.span;
                traps::within(f, Enclosing::Expr(condition), |f| {
                    traps::fail(f, &[(&message.ty, &text.words)], move |values| {
                        Diagnostic::input(values[0].to_string()).label(span, "required here")
                    });
                });
            }
        });
    }
    if runs_program {
        f.block(|f, failed| perform(f, &program.main, failed));
    }
    super::profile::leave(f);
    done(f);
}

/// `Unit::Cache`.
pub fn fill_cache(f: &mut Lowering, slot: Slot) {
    let expr = &f.analysis.storage.caches[&slot];
    // A cache that a run fills is not spread over threads, which that run may be one of.
    f.settings.spreads &= !f.program.runs.iter().any(|run| run.caches.contains(&slot));
    let value = f.scope(|f| own(f, expr));
    tables::fix(f, slot, &value);
    slots::store_in_frame(f, slot, &value.words);
    f.b.store(FRAME, f.layout.slots[slot].flag, 1);
    done(f);
}

/// `Unit::Probe`.
pub fn probe(f: &mut Lowering, id: RunId, index: usize) {
    let expr = f
        .analysis
        .plan(f.program, id)
        .probe(&f.program.runs[id], index)
        .expect("the kernel has this probe");
    f.traps.is_silent = true;
    f.slots.stand_in(
        CELL,
        f.b.load(FRAME, f.layout.runs[id].registers + offset_of!(RunRegisters, detail)),
    );
    let value = f.scope(|f| own(f, expr));
    f.pass(&value.words);
    done(f);
}

/// `Unit::Call`.
pub fn whole_call(f: &mut Lowering, id: RunId) {
    let value = body(f, id);
    f.pass(&value.words);
    done(f);
}

fn is_small(f: &Lowering, run: &Run) -> bool {
    let blocks = [&run.setup, &run.start, &run.tick];
    let exprs = || blocks.iter().flat_map(|block| Action::exprs(block)).chain(run.outer_exprs());
    let is_timed = run.within.is_some()
        || run
            .stops
            .iter()
            .any(|stop| matches!(stop.trigger, Trigger::At(_) | Trigger::On(Ending::Stable)));

    !(run.searches || is_timed || f.settings.observes_runs || run.reporting.is_some())
        && run.conditions().next().is_some()
        && run.carried_slots().next().is_none()
        && run.state_slots().all(|slot| f.type_of(slot).is_flat())
        && run.is_plain()
        && !Action::any(&run.tick, &Action::is_loop)
        && !exprs().any(|expr| {
            expr.contains(&|part| matches!(part.kind, ExprKind::Run(..) | ExprKind::Fold(_)))
        })
        && exprs().map(Expr::size).sum::<usize>() <= SMALL_RUN
}

pub fn call<'a>(f: &mut Lowering<'a>, id: RunId, args: &'a [Expr], call: &'a Expr) -> Val {
    let run = &f.program.runs[id];
    let values: Vec<Val> = args.iter().map(|arg| f.scope(|f| own(f, arg))).collect();
    for (slot, value) in run.parameters.iter().zip(values) {
        slots::bind(f, *slot, value, true);
    }
    let value = traps::within(f, Enclosing::Call(call, Vec::new()), |f| {
        if is_small(f, run) {
            body(f, id)
        } else {
            f.call_unit(&Unit::Call(id));
            f.result(&call.ty)
        }
    });
    end_call(f, id);
    Val { is_owned: true, ..value }
}

/// Releases the run's objects and empties its caches.
fn end_call(f: &Lowering, id: RunId) {
    const MOST_INLINED: usize = 4;
    let cleared = &f.layout.runs[id].cleared;
    if cleared.len() > MOST_INLINED {
        call!(f, routines::end_call, id as Word);
        return;
    }
    for slot in cleared {
        let place = &f.layout.slots[*slot];
        slots::store_in_frame(f, *slot, &vec![0.into(); place.scalars.len()]);
        if place.flag != 0 {
            f.b.store(FRAME, place.flag, 0);
        }
    }
}

/// Adds to one of the frame's counts, and gives the sum.
pub fn add_to_count(f: &Lowering, offset: usize, more: Operand) -> Operand {
    let sum = f.b.add(f.b.load(FRAME, offset), more);
    f.b.store(FRAME, offset, sum);
    sum
}

/// All of a call but its arguments. The result is owned.
fn body<'a>(f: &mut Lowering<'a>, id: RunId) -> Val {
    let b = f.b;
    let run = &f.program.runs[id];
    let outer_rules = std::mem::take(&mut f.rules);
    let moved = std::mem::take(&mut f.slots.moved);
    let unplaced = f.traps.set_unplaced(run.agents.iter().map(|agent| agent.pos).collect());
    add_to_count(f, offset_of!(Registers, runs), 1.into());
    let stop = traps::within(f, Enclosing::Run(id, Moment::Placed), |f| {
        set_time(f, run, 0.into());
        f.block(|f, never| perform(f, &run.setup, never));
        let schedule = schedule(f, run);
        if let Some(swap) = &f.analysis.plan(f.program, id).swap
            && grid_rules::has_kernels(f)
            && !f.settings.observes_runs
        {
            grid_rules::settle(f, swap.grid, &swap.direction.map(Operand::Const), &swap.rule);
            return 0.into();
        }
        if !run.searches {
            return simulation(f, id, &schedule);
        }
        let stop = b.var(-1);
        let flood = f.analysis.plan(f.program, id).flood.ok();
        if let Some(pos) = flood.filter(|_| f.settings.uses_kernels && !f.settings.observes_runs) {
            f.block(|f, ended| flood::attempt(f, id, pos, stop, ended));
        }
        b.when(b.lt(b.get(stop), 0), || {
            f.store_words(FRAME, f.layout.runs[id].registers, &schedule)
        });
        b.get(stop)
    });
    f.traps.set_unplaced(Vec::new());
    let stop = f.choose(b.lt(stop, 0), false, 1, |f, needs_driver| {
        let search =
            |f: &mut Lowering| b.sub(traps::checked(f, call!(f, search::search, id as Word)), 1);
        Val::one(if needs_driver {
            traps::within(f, Enclosing::Run(id, Moment::Timed), search)
        } else {
            stop
        })
        .words
    })[0];
    let results: Vec<Var> = (0..run.stops[0].result.ty.width()).map(|_| b.join()).collect();
    f.block(|f, done| {
        for index in 0..run.stops.len() {
            let is_it =
                if index + 1 == run.stops.len() { 1.into() } else { b.eq(stop, index as Word) };
            b.when(is_it, || {
                let value = f.scope(|f| result(f, id, index));
                results.iter().zip(value.words).for_each(|(result, word)| b.set(*result, word));
                f.leave(done);
            });
        }
    });
    f.traps.set_unplaced(unplaced);
    f.slots.moved = moved;
    f.rules = outer_rules;
    Val::of(results.into_iter().map(|result| b.get(result)))
}

fn set_time(f: &mut Lowering, run: &Run, time: Operand) {
    slots::bind(f, run.time, Val::one(time), false);
}

fn result(f: &mut Lowering, id: RunId, stop: usize) -> Val {
    let run = &f.program.runs[id];
    if f.settings.observes_runs || run.reporting.is_some() {
        call!(f, routines::finish, id as Word, stop as Word);
    }
    let result = &run.stops[stop].result;
    for slot in result.reads().intersection(&run.own_slots()) {
        slots::declare(f, *slot, &slots::from_frame(f, *slot), false);
    }
    traps::within(f, Enclosing::Run(id, Moment::of_result(run, stop)), |f| own(f, result))
}

/// The words of `RunRegisters` from `period` to `deadline`.
fn schedule<'a>(f: &mut Lowering<'a>, run: &'a Run) -> [Operand; 4] {
    const {
        assert!(
            offset_of!(RunRegisters, period) == 0 && offset_of!(RunRegisters, deadline) == 2 * WORD
        )
    };
    let b = f.b;
    let period = b.var(Word::from(matches!(run.clock, Clock::Phase(_))));
    let include = |f: &mut Lowering, modulus: Val| {
        b.set(period, call!(f, routines::common_period, b.get(period), modulus.word()))
    };
    // A modulus that is zero or has no value is an error only when a rule comes to use it.
    for modulus in if let Clock::Phase(moduli) = &run.clock { &moduli[..] } else { &[] } {
        traps::ignoring_errors(f, |f| match modulus.ty {
            Type::Int => {
                let modulus = borrow(f, modulus);
                include(f, modulus);
            }
            _ => {
                loops::each(f, modulus, &Default::default(), 1, &mut |f, factor| include(f, factor))
            }
        });
    }
    let within = run.within.as_ref().map_or(Word::MAX.into(), |bound| word(f, bound));
    let mut deadline = None;
    for (index, stop) in (0..).zip(&run.stops) {
        let Trigger::At(due) = &stop.trigger else { continue };
        let tick = word(f, due);
        traps::within(f, Enclosing::Expr(due), |f| {
            traps::fail_if(f, b.lt(tick, 0), &[(&Type::Int, &[tick])], |values| {
                negative_deadline(values[0].as_int())
            });
        });
        let [earliest, its_stop] = deadline.unwrap_or([tick, index.into()]);
        deadline = Some([b.min(tick, earliest), b.select(b.lt(tick, earliest), index, its_stop)]);
    }
    let [tick, stop] = deadline.unwrap_or([0.into(); 2]);
    [b.get(period), within, tick, stop]
}

/// Calls `leave` with the index of each `stop when`, where it is the first that holds.
pub fn test_stops<'a>(
    f: &mut Lowering<'a>,
    run: &'a Run,
    leave: &mut dyn FnMut(&mut Lowering<'a>, Word),
) {
    for (index, condition) in run.conditions() {
        super::profile::at(f, run.stops[index].span, true, |f| {
            f.block(|f, goes_on| {
                f.leave_if(f.b.not(may_have_come_true(f, run, condition)), goes_on);
                exprs::leave_if(f, condition, false, goes_on);
                f.b.mark_rare();
                super::predication::settle(f);
                leave(f, index as Word);
            });
        });
    }
}

/// A condition that did not hold before the tick still does not, if it reads only collections that the
/// tick has left alone.
fn may_have_come_true(f: &Lowering, run: &Run, condition: &Expr) -> Operand {
    if !f.rules.was_at_no_stop || condition.calls_run() || f.analysis.storage.functions_show {
        return 1.into();
    }
    let mut varying = run.varying_slots();
    varying.extend(run.engine_slots());
    let is_edited = |slot: &Slot| {
        if let Some(board) = f.slots.board(*slot) {
            return Some(f.b.ne(f.b.get(board.number), f.b.get(board.unpacked)));
        }
        let is_recorded =
            f.type_of(*slot).width() == 1 && run.state_slots().any(|own| own == *slot);
        slots::trail(f, *slot, 0).filter(|_| is_recorded).map(|trail| guards::trail_len(f, trail))
    };
    let edits: Option<Vec<Operand>> =
        condition.reads().intersection(&varying).map(is_edited).collect();
    edits.map_or(1.into(), |edits| edits.into_iter().fold(0.into(), |any, own| f.b.or(any, own)))
}

/// The index of the stop that ends the simulation.
fn simulation(f: &mut Lowering, id: RunId, schedule: &[Operand]) -> Operand {
    let b = f.b;
    let run = &f.program.runs[id];
    let stop = b.var(-1);
    let test = |f: &mut Lowering, exit| {
        test_stops(f, &f.program.runs[id], &mut |f, index| {
            b.set(stop, index);
            f.leave(exit);
        });
    };
    f.block(|f, ended| {
        run.start.iter().for_each(|action| actions::action(f, action, ended));
        if is_small(f, run) {
            test(f, ended);
            guards::undoing(f, &Usage::of(&run.tick).writes(), |f, guard| {
                let offset =
                    f.layout.runs[id].registers + offset_of!(RunRegisters, more_first_ticks);
                let more = b.within(
                    b.load(FRAME, offset),
                    Range::new(-FIRST_TICKS, simulate::MOST_FIRST_TICKS),
                );
                // The driver starts again after a tick that fails, too.
                f.block(|f, failed| {
                    loops::each_integer(f, 1.into(), b.add(more, FIRST_TICKS), &mut |f, time| {
                        set_time(f, run, time);
                        add_to_count(f, offset_of!(Registers, ticks), 1.into());
                        perform(f, &run.tick, failed);
                        test(f, ended);
                    });
                });
                guard.rewind(f);
            });
            set_time(f, run, 0.into());
        } else {
            f.block(|f, tested| test(f, tested));
        }
        f.store_words(FRAME, f.layout.runs[id].registers, schedule);
        let ended = call!(f, simulate::simulate, id as Word, b.get(stop));
        traps::within(f, Enclosing::Run(id, Moment::Ended), |f| traps::checked(f, ended));
        b.set(stop, b.sub(ended, 1));
    });
    b.within(b.get(stop), Range::NATURAL)
}
