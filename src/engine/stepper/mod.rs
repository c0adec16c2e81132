//! Goes through one call of a run a tick at a time, for those who want to watch.

mod call;
#[cfg(feature = "unstable-tools")]
mod outlook;
mod probes;
mod witness;

use super::Machine;
use super::interpreter::Flow;
use super::journal::Journal;
use crate::diagnostic::Fallible;
use crate::ir::{ActionKind, Expr, Run, Slot};
use crate::value::{Point, Value};
pub use call::{Aftermath, Call, Caught, Trap, Verdict};
pub use probes::Probes;
pub use witness::{Event, Witness};

/// Which outcome to take, at the start and in each tick.
#[derive(Clone, Copy)]
pub enum Guide<'g> {
    First,
    /// Those on this search's winning path.
    Winner(&'g Aftermath),
    /// Those of these numbers, counting from 0.
    Choices(&'g [usize]),
}

pub struct Stepper<'p> {
    machine: Machine<'p>,
    pub run: &'p Run,
    path: &'p [(Slot, Slot)],
    latest_event: Slot,
    witness: Option<Box<Witness<'p>>>,
    pub schedule: crate::drivers::Schedule,
}

/// What one tick did.
#[derive(Default)]
pub struct Testimony<'p> {
    pub events: Vec<Event<'p>>,
    /// Whether there were more events than these.
    pub is_cut: bool,
}

impl<'p> Stepper<'p> {
    /// Sets the run up. What `aftermath` computed once for the case is not computed again.
    pub fn new(
        mut machine: Machine<'p>,
        probes: &'p Probes,
        call: &Call,
        aftermath: &Aftermath,
    ) -> Fallible<Self> {
        let run = &machine.program.runs[call.run];
        machine.slots.clone_from(&aftermath.slots);
        let schedule = machine.set_up(run, &call.args.iter().collect::<Vec<_>>())?;

        let path = &probes.runs[call.run].path;
        let latest_event = probes.latest_event;
        let witness = Some(Box::new(Witness::new(run, latest_event)));
        Ok(Self { machine, run, path, latest_event, witness, schedule })
    }

    pub fn time(&self) -> i64 {
        self.value(self.run.time).as_int()
    }

    pub fn value(&self, slot: Slot) -> &Value {
        &self.machine.slots[slot]
    }

    /// Goes to time 0, if the run has a start.
    pub fn start(&mut self, guide: Guide) -> Fallible<bool> {
        self.take_outcome(guide)
    }

    /// Performs a tick. One that fails, or meets an error, leaves the state as it was.
    pub fn tick(&mut self, guide: Guide) -> Fallible<bool> {
        self.machine.watch.check()?;
        self.machine.slots[self.run.time] = Value::Int(self.time() + 1);
        self.take_outcome(guide)
    }

    pub fn witnessed_tick(&mut self, guide: Guide) -> (Fallible<bool>, Testimony<'p>) {
        self.witness.iter_mut().for_each(|witness| witness.begin_tick(&mut self.machine));
        self.machine.witness = self.witness.take();
        let succeeded = self.tick(guide);
        self.witness = self.machine.witness.take();
        let testimony = self.witness.as_mut().map(|witness| Testimony {
            events: witness.end_tick(&self.machine),
            is_cut: witness.is_full,
        });
        (succeeded, testimony.unwrap_or_default())
    }

    fn take_outcome(&mut self, guide: Guide) -> Fallible<bool> {
        let run = self.run;
        let path = self.path;
        let latest_event = self.latest_event;
        let time = self.time() as usize;
        let mut numbers = 0..;
        let mut is_wanted = |machine: &Machine| match guide {
            Guide::First => true,
            Guide::Choices(choices) => numbers.next() == choices.get(time).copied(),
            Guide::Winner(aftermath) => path.iter().enumerate().all(|(index, (slot, list))| {
                let step = if index < run.state.len() { Some(time) } else { time.checked_sub(1) };
                step.is_none_or(|step| {
                    aftermath.slots[*list].as_list()[step] == machine.slots[*slot]
                })
            }),
        };
        let machine = &mut self.machine;
        let mark = machine.journal.open();
        let flow =
            machine.outcomes(if time == 0 { &run.start } else { &run.tick }, &mut |machine| {
                if is_wanted(machine) {
                    return Ok(Flow::Keep);
                }
                if let Some(witness) = &mut machine.witness {
                    witness.reject_outcome(&machine.slots[latest_event]);
                }
                Ok(Flow::More)
            });
        if !matches!(flow, Ok(Flow::Keep)) {
            machine.journal.rewind(&mut machine.slots, mark);
        }
        // An error leaves inner marks open.
        machine.journal = Journal::default();
        Ok(flow? == Flow::Keep)
    }

    /// Takes on the state in which a simulation finished.
    pub fn jump(&mut self, to: &Aftermath) {
        for slot in self.run.state_slots().chain(self.run.carried_slots()) {
            self.machine.slots[slot] = to.slots[slot].clone();
        }
        self.machine.slots[self.run.time] = Value::Int(to.time);
    }

    /// Takes on a state, given in the order of `Run::state_slots`.
    pub fn restore(&mut self, state: &[Value], time: i64) {
        for (slot, value) in self.run.state_slots().zip(state) {
            self.machine.slots[slot] = value.clone();
        }
        self.machine.slots[self.run.time] = Value::Int(time);
    }

    /// Whether the state is the one in which the engine finished.
    pub fn agrees_with(&self, aftermath: &Aftermath) -> bool {
        let mut slots = self.run.state_slots().chain(self.run.carried_slots());
        slots.all(|slot| self.machine.slots[slot] == aftermath.slots[slot])
    }

    /// What `see` makes of the first `most` outcomes of the start, or of the next tick, and the
    /// requirements that failed on the way to them.
    pub fn options<T>(
        &mut self,
        of_start: bool,
        most: usize,
        mut see: impl FnMut(&dyn Fn(Slot) -> Value) -> T,
    ) -> Fallible<(Vec<T>, Vec<Event<'p>>)> {
        let run = self.run;
        let now = self.time();
        let machine = &mut self.machine;
        machine.slots[run.time] = Value::Int(if of_start { 0 } else { now + 1 });
        self.witness.iter_mut().for_each(|witness| witness.begin_tick(machine));
        machine.witness = self.witness.take();
        let mark = machine.journal.open();
        let mut options = Vec::new();
        let flow =
            machine.outcomes(if of_start { &run.start } else { &run.tick }, &mut |machine| {
                options.push(see(&|slot| machine.slots[slot].clone()));
                Ok(if options.len() < most { Flow::More } else { Flow::Keep })
            });
        machine.journal.rewind(&mut machine.slots, mark);
        machine.journal = Journal::default();
        machine.slots[run.time] = Value::Int(now);
        self.witness = machine.witness.take();
        let mut events: Vec<Event> =
            self.witness.iter_mut().flat_map(|witness| witness.end_tick(machine)).collect();
        events.retain(|event| matches!(event.site.action.kind, ActionKind::Require(..)));
        flow.map(|_| (options, events))
    }

    /// The index of the first `stop when` that holds.
    pub fn stop_that_holds(&mut self) -> Fallible<Option<usize>> {
        self.machine.stop_that_holds(self.run)
    }

    /// A wall that cannot be worked out for a position is not drawn there.
    pub fn is_wall(&mut self, point: Point, rank: u8) -> bool {
        self.run.walls.as_ref().is_some_and(|walls| {
            self.machine.slots[walls.pos] = Value::position(point, rank);
            self.evaluate(&walls.blocked) == Some(Value::Bool(true))
        })
    }

    /// The value in the present state, unless working it out is an error.
    pub fn evaluate(&mut self, expr: &Expr) -> Option<Value> {
        self.machine.eval(expr).ok()
    }
}
