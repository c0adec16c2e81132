//! Catches a case's first call of a run, and finds out how that call ends.

use super::Probes;
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault};
use crate::engine::Machine;
use crate::input::Case;
use crate::ir::{Expr, RunId, Slot, Slots};
use crate::value::Value;

/// A call that is about to begin, with all that the case has computed before it.
#[derive(Clone)]
pub struct Call {
    pub run: RunId,
    pub args: Vec<Value>,
    pub(super) slots: Slots<Value>,
}

/// Waits for a call, at one expression or at any.
pub struct Trap<'p> {
    at: Option<&'p Expr>,
    caught: Option<(RunId, Vec<Value>)>,
}

impl Trap<'_> {
    /// The error only unwinds the interpreter, and nobody sees it.
    #[cold]
    pub(in crate::engine) fn spring(
        &mut self,
        at: &Expr,
        run: RunId,
        args: &[&Value],
    ) -> Fallible<()> {
        if self.at.is_some_and(|wanted| !std::ptr::eq(wanted, at)) {
            return Ok(());
        }
        self.caught = Some((run, args.iter().copied().cloned().collect()));
        Err(Diagnostic::limit("the run was caught"))
    }
}

pub enum Caught {
    Call(Call),
    /// The case calls no run, and prints this.
    Nothing(String),
}

/// How a call ends.
pub struct Aftermath {
    pub time: i64,
    pub verdict: Verdict,
    /// For a search with an agent: the map from its positions to their least costs.
    pub arrival: Option<Value>,
    /// The slots as the engine left them.
    pub(super) slots: Slots<Value>,
}

impl Aftermath {
    /// For a call that no engine has worked on.
    pub fn unknown(call: &Call) -> Self {
        Self { time: 0, verdict: Verdict::GoesOn, arrival: None, slots: call.slots.clone() }
    }

    pub fn value(&self, slot: Slot) -> &Value {
        &self.slots[slot]
    }
}

pub enum Verdict {
    /// The stop's index, and its result.
    Stopped(usize, Value),
    /// The run is still going at the last tick that was asked for.
    GoesOn,
    Failed(Fault),
}

impl<'p> Machine<'p> {
    /// The program's own slots. A compiler keeps more behind them.
    fn saved_slots(&self) -> Slots<Value> {
        Slots(self.slots.0[..self.program.slots.0.len()].to_vec())
    }

    /// In place, because generated code relies on the room that the machine has reserved.
    pub(super) fn restore_slots(&mut self, saved: &Slots<Value>) {
        self.slots.0[..saved.0.len()].clone_from_slice(&saved.0);
    }

    /// Works on the case up to its first call of a run, or the first that `at` makes.
    pub fn catch_call(&mut self, case: &Case, at: Option<&'p Expr>) -> Fallible<Caught> {
        self.admit(case)?;
        self.trap = Some(Trap { at, caught: None });
        let done = self.perform(&self.program.main);
        match self.trap.take().and_then(|trap| trap.caught) {
            Some((run, args)) => Ok(Caught::Call(Call { run, args, slots: self.saved_slots() })),
            None => done.map(|_| Caught::Nothing(std::mem::take(&mut self.output))),
        }
    }

    /// Takes the call to its ending. A simulation goes no further than the tick `until`.
    pub fn finish_call(
        &mut self,
        probes: &Probes,
        call: &Call,
        until: Option<i64>,
    ) -> Fallible<Aftermath> {
        let (probe, run) = (&probes.runs[call.run], &self.program.runs[call.run]);
        let bounded = probe.until.zip(until.map(Value::Int));
        let args: Vec<&Value> =
            call.args.iter().chain(bounded.as_ref().map(|(_, tick)| tick)).collect();
        self.restore_slots(&call.slots);
        let verdict = match self.call(bounded.as_ref().map_or(probe.whole, |(id, _)| *id), &args) {
            Err(fault) if fault.cause == Cause::Limit => return Err(fault),
            Err(fault) => Verdict::Failed(fault),
            Ok(pair) => match pair.field(0).as_int() as usize {
                stop if stop < run.stops.len() => Verdict::Stopped(stop, pair.field(1)),
                _ => Verdict::GoesOn,
            },
        };
        let arrival = probe.arrival.map(|slot| self.slots[slot].clone());
        Ok(Aftermath {
            time: if let Value::Int(time) = self.slots[run.time] { time } else { 0 },
            verdict,
            arrival: arrival.filter(|arrival| *arrival != Value::Unset),
            slots: self.saved_slots(),
        })
    }
}
