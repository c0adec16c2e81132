//! Calls a run: sets it up, has an engine take it to its ending, and computes the result.

use num_integer::Integer;

use super::Machine;

use super::search::{self, Interpreted};
use super::simulate::{self, Interpreter};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault};
use crate::ir::{Clock, Ending, Run, RunId, Trigger};
use crate::value::Value;

/// What a run's clock is held to in one call.
#[derive(Clone, Debug, Default)]
pub struct Timetable {
    /// States are the same only if their times agree modulo this. `None` keeps the whole clock.
    pub period: Option<i64>,
    pub within: Option<i64>,
    /// The earliest `stop at`: its tick, and its index.
    pub deadline: Option<(i64, usize)>,
}

impl Machine<'_> {
    pub(super) fn call(&mut self, id: RunId, args: &[&Value]) -> Fallible<Value> {
        let run = &self.program.runs[id];
        // The run's slots are its own, so a caller has nothing to undo in them.
        let outer = std::mem::take(&mut self.journal);
        self.watch.count_run();
        let result = self
            .accelerate_run(id, args)
            .unwrap_or_else(|| self.interpret(run, args))
            .and_then(|stop| {
                self.note_finish(id, stop);
                self.eval(&run.stops[stop].result)
            });
        self.journal = outer;
        result.map_err(|fault| self.during(fault, run))
    }

    pub(super) fn interpret(&mut self, run: &Run, args: &[&Value]) -> Fallible<usize> {
        let timetable = self.set_up(run, args)?;
        match run.searches {
            true => search::search(
                self,
                run,
                &timetable,
                &mut Interpreted::new(run, &timetable),
                &mut Default::default(),
            ),
            false => simulate::simulate(self, run, &timetable, &mut Interpreter(run)),
        }
    }

    pub(super) fn set_up(&mut self, run: &Run, args: &[&Value]) -> Fallible<Timetable> {
        self.journal.reset();
        run.caches
            .iter()
            .chain(run.agents.iter().map(|agent| &agent.pos))
            .for_each(|slot| self.slots[*slot] = Value::Unset);
        run.parameters
            .iter()
            .zip(args)
            .for_each(|(slot, value)| self.slots[*slot] = Value::clone(value));
        self.slots[run.time] = Value::Int(0);
        self.perform(&run.setup)?;

        let period = matches!(run.clock, Clock::Phase(_)).then_some(1);
        let mut timetable = Timetable { period, ..Timetable::default() };
        if let Clock::Phase(moduli) = &run.clock
            && !moduli.is_empty()
        {
            // A modulus that is zero or has no value is an error only when a rule comes to use it.
            let values: Vec<Value> =
                moduli.iter().filter_map(|modulus| self.eval(modulus).ok()).collect();
            let factors = values.iter().flat_map(|value| {
                if let Value::Int(_) = value {
                    vec![value.clone()]
                } else {
                    value.items().map(|fields| fields.to_vec()).unwrap_or_default()
                }
            });
            let lcm = |period: i64, factor: Value| {
                i64::try_from(i128::from(period).lcm(&factor.as_int().into()).max(period.into()))
                    .ok()
            };
            timetable.period = factors.into_iter().try_fold(1, lcm);
        }
        timetable.within = run
            .within
            .as_ref()
            .map(|bound| self.eval(bound))
            .transpose()?
            .map(|bound| bound.as_int());
        for (index, stop) in run.stops.iter().enumerate() {
            let Trigger::At(tick) = &stop.trigger else { continue };
            let tick = match self.eval(tick)?.as_int() {
                negative @ ..0 => {
                    return Err(self.blame_input(
                        Diagnostic::run(format!("a run cannot stop at tick {negative}"))
                            .at(tick.span),
                        tick,
                    ));
                }
                tick => tick,
            };
            timetable.deadline = timetable.deadline.into_iter().chain([(tick, index)]).min();
        }
        Ok(timetable)
    }

    /// The first `stop when` whose condition holds.
    pub(super) fn stop_that_holds(&mut self, run: &Run) -> Fallible<Option<usize>> {
        for (index, condition) in run.conditions() {
            if self.holds(condition)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Says in which run, at which tick and where the error arose, unless an inner run has.
    #[cold]
    fn during(&self, mut fault: Fault, run: &Run) -> Fault {
        let places = run.agents.iter().filter(|agent| {
            matches!(self.slots[agent.pos], Value::Pair(..) | Value::Tuple(_) | Value::List(_))
        });
        let places: Vec<String> = places
            .map(|agent| format!("{} at {}", agent.name, self.slots[agent.pos].quoted()))
            .collect();
        let mut note = format!("at tick {} of {}", self.slots[run.time], run.describe());
        if fault.cause == Cause::Limit {
            if run.cost.is_some() {
                // Cheapest first, it is at many ticks at once.
                note = format!("in {}", run.describe());
            }
            let parts: Vec<&str> = run
                .state_names(self.program)
                .chain(matches!(run.clock, Clock::Whole(_)).then_some("the whole clock"))
                .collect();
            let work = if run.searches {
                format!("{} states", self.watch.states())
            } else {
                format!("{} ticks", self.watch.ticks())
            };
            note += &format!(
                ", after {work} in all; its state is {}",
                if parts.is_empty() { "empty".to_owned() } else { parts.join(", ") }
            );
            if fault.during.is_none() {
                fault.labels = vec![(run.span, String::new())];
            }
        } else if fault.labels.is_empty() {
            // No rule raised it, so it is about the paths as a whole, and the slots hold any state.
            note = format!("in {}", run.describe());
            fault = fault.at(run.span);
        } else if !places.is_empty() {
            note += &format!(", with {}", places.join(" and "));
        }
        fault.during.get_or_insert(note);
        fault
    }
}

/// The index of the run's stop for this ending. Having none is an error.
pub fn stop_for(
    run: &Run,
    ending: Ending,
    what_happened: impl FnOnce() -> String,
) -> Fallible<usize> {
    run.stop_on(ending).ok_or_else(|| {
        let message =
            format!("{} {}, and it has no stop for that", run.describe(), what_happened());
        Diagnostic::run(message).at(run.span).help(format!("add `stop on {} => …`", ending.word()))
    })
}
