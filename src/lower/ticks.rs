//! The loop that performs a simulation's ticks.

use std::mem::offset_of;

use super::blocks::perform;
use super::calls::test_stops;
use super::census::Totals;
use super::comparisons::{equal, same_words};
use super::function::{Exit as Label, Lowering};
use super::tiles::Handover;
use super::traps::{self, Enclosing};
use super::value::{EXTENT, ranges};
use super::{fronts, guards, occupancy, slots, stepping};
use crate::analysis::effects::{changed_before_failure, monotone};
use crate::analysis::keys::is_closed;
use crate::engine::Moment;
use crate::ir::{Ending, Run, RunId, Slot, SlotSet, Usage};
use crate::lir::{FRAME, Range, Word};
use crate::runtime::frame::{Exit, RunRegisters, WORD, Watched};

/// Tells the lowering what the rules keep true of the run's slots, and which of those no other
/// function reads during a tick.
pub fn enter_rules(f: &mut Lowering, id: RunId, local: impl IntoIterator<Item = Slot>) {
    let run = &f.program.runs[id];
    f.rules.run = Some(id);
    let shared = f.analysis.storage.read_indirectly(f.program, run.rules());
    f.slots.deferred = local.into_iter().filter(|slot| !shared.contains(slot)).collect();
    f.slots.changes = run.state_slots().chain(run.carried_slots()).chain([run.time]).collect();
    f.slots.ranges.insert(run.time, Range::NATURAL);
    for variable in run.state.iter().filter(|variable| f.program.slots[variable.slot].ty.is_flat())
    {
        if let Some((low, high)) = variable
            .range
            .as_ref()
            .and_then(|(low, high)| low.as_constant().zip(high.as_constant()))
        {
            f.slots
                .ranges
                .insert(variable.slot, Range::new(low.as_int(), high.as_int().max(low.as_int())));
        }
    }
    for agent in run.agents.iter().filter(|_| is_closed(run)) {
        f.slots.on_grid.extend(run.grid.map(|grid| (agent.pos, grid)));
        if agent.group.is_none() {
            f.slots.ranges.insert(agent.pos, EXTENT);
        }
    }
    f.traps.shown = run.agents.iter().map(|agent| agent.pos).chain([run.time]).collect();
}

/// `Unit::Ticks`, or with the parameter `Unit::Leap`.
pub fn ticks(f: &mut Lowering, id: RunId, leap: Option<Slot>) {
    let b = f.b;
    let run = &f.program.runs[id];
    let registers = f.layout.runs[id].registers;
    let changing = || run.state_slots().chain(run.carried_slots()).chain([run.time]);
    enter_rules(f, id, changing().filter(|slot| f.program.slots[*slot].ty.is_flat()));
    f.slots.rebound.retain(|slot| !run.previous.contains(slot));
    f.rules.indexed.clone_from(&f.analysis.plan(f.program, id).indexed);
    f.rules.indexed.iter().for_each(|slot| occupancy::forget(f, *slot));
    f.rules.probed = leap.map(|parameter| {
        (parameter, [Word::MAX, Word::MAX, Word::MIN, Word::MIN].map(|corner| b.var(corner)))
    });

    let exit = b.var(Exit::Done as Word);
    let finish = |f: &mut Lowering, reason: Exit, end: Label| {
        b.set(exit, reason as Word);
        f.leave(end);
    };
    let until = b.load(FRAME, registers + offset_of!(RunRegisters, until));
    traps::within(f, Enclosing::Run(id, Moment::Placed), |f| {
        f.block(|f, end| {
            if f.settings.uses_kernels {
                let censuses = &f.analysis.plan(f.program, id).censuses;
                f.rules.totals = censuses.iter().map(|census| Totals::new(f, census)).collect();
                fronts::declare(f, run);
                stepping::declare(f, run);
            }
            let handover = Handover::of_run(f, run);
            b.repeat(|again| {
                let start = b.position();
                let time = slots::words(f, run.time)[0];
                f.leave_if(b.le(until, time), end);
                if let Some(handover) = &handover {
                    handover.attempt_run(f, run, |f| finish(f, Exit::Stable, end));
                }
                slots::set_word(f, run.time, 0, b.add(time, 1));
                let (is_stable, has_turned) =
                    tick(f, run, leap.is_some(), |f| finish(f, Exit::Stuck, end));
                test_stops(f, run, &mut |f, index| {
                    b.store(FRAME, registers + offset_of!(RunRegisters, detail), index);
                    finish(f, Exit::Stopped, end);
                });
                b.rarely(is_stable, || finish(f, Exit::Stable, end));
                f.leave_if(has_turned, end);
                if leap.is_none() {
                    when_watched(f, id, |f| finish(f, Exit::Returned, end));
                }
                if b.may_take_long(start) {
                    traps::poll(f);
                }
                b.jump(again);
            });
        });
    });
    changing().for_each(|slot| slots::spill(f, slot));
    if let Some((_, corners)) = f.rules.probed {
        f.store_words(
            FRAME,
            registers + offset_of!(RunRegisters, probed),
            &corners.map(|corner| b.get(corner)),
        );
    }
    b.give(b.get(exit));
}

/// Performs one tick. Gives whether that ends the run as stable, and if it `leaps`, whether more than
/// positions have changed.
fn tick<'a>(
    f: &mut Lowering<'a>,
    run: &'a Run,
    leaps: bool,
    stuck: impl Fn(&mut Lowering<'a>),
) -> (crate::lir::Operand, crate::lir::Operand) {
    let written = Usage::of(&run.tick).writes();
    // After a tick that fails, only what its result or its error reads must be as it was.
    let mut seen: SlotSet =
        run.agents.iter().filter(|agent| agent.group.is_none()).map(|agent| agent.pos).collect();
    seen.extend(run.stop_on(Ending::Stuck).iter().flat_map(|stop| &run.stops[*stop].reads));
    let undone = &changed_before_failure(&run.tick) & &seen;
    let state = || run.state_slots().filter(|slot| written.contains(slot));
    let steady: SlotSet = state().filter(|_| run.stop_on(Ending::Stable).is_some()).collect();
    let turning: SlotSet =
        state().filter(|slot| leaps && run.agents.iter().all(|agent| agent.pos != *slot)).collect();
    guards::guarded(
        f,
        &undone,
        (&(&steady | &turning), &monotone(f.program, &run.tick)),
        |f, guard| {
            f.block(|f, succeeded| {
                f.block(|f, failed| {
                    perform(f, &run.tick, failed);
                    f.leave(succeeded);
                });
                f.b.mark_rare();
                guard.rewind(f);
                stuck(f);
            });
            let has_changed = if run.stop_on(Ending::Stable).is_some() {
                guard.has_changed(f, &steady)
            } else {
                1.into()
            };
            (f.b.not(has_changed), guard.has_changed(f, &turning))
        },
    )
}

/// Lowers `then` for the case that the state is the watched one. Numbers are compared first.
fn when_watched<'a>(f: &mut Lowering<'a>, id: RunId, then: impl FnOnce(&mut Lowering<'a>)) {
    let b = f.b;
    let place = &f.layout.runs[id];
    let mut offset = place.state;
    let mut variables: Vec<(Slot, usize)> = Vec::new();
    for slot in f.program.runs[id].state_slots() {
        variables.push((slot, offset));
        offset += WORD * f.type_of(slot).width();
    }
    let (numbers, objects): (Vec<_>, Vec<_>) =
        variables.into_iter().partition(|(slot, _)| f.program.slots[*slot].ty.is_flat());
    f.block(|f, differs| {
        let watched = |f: &mut Lowering, slot: Slot, offset: usize| {
            (
                slots::words(f, slot),
                f.load_words(FRAME, offset, &vec![Range::ANY; ranges(f.type_of(slot)).len()]).words,
            )
        };
        for (slot, offset) in numbers {
            let (now, saved) = watched(f, slot, offset);
            f.leave_if(b.not(same_words(b, &now, &saved)), differs);
        }
        let watches = b.load(FRAME, place.registers + offset_of!(RunRegisters, watches));
        f.leave_if(b.eq(watches, Watched::Nothing as Word), differs);
        let compare = |f: &mut Lowering, objects: Vec<(Slot, usize)>| {
            for (slot, offset) in objects.into_iter().rev() {
                let (now, saved) = watched(f, slot, offset);
                let is_same = equal(f, f.type_of(slot), &now, &saved);
                f.leave_if(b.not(is_same), differs);
            }
        };
        let (positions, others): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|(slot, _)| f.program.runs[id].has_agent_at(*slot));
        compare(f, positions);
        if !others.is_empty() {
            b.rarely(b.eq(watches, Watched::State as Word), || {
                traps::poll(f);
                compare(f, others);
            });
        }
        then(f);
    });
}
