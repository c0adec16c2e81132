//! Answers cases on one thread. This is the one place where an engine is chosen.

use std::io::BufRead;
use std::time::Duration;

use super::native::Native;
use super::trial::{SMALL, Trial};
use super::{Options, Scenario};
use crate::diagnostic::Fallible;
use crate::engine::stepper::{Aftermath, Call, Probes};
use crate::engine::{Engine, Finish, Machine, Technique, Watch};
use crate::input::Case;

pub enum Solver<'s> {
    Interpreter(Box<Machine<'s>>),
    Compiler(Box<Native<'s>>),
}

impl Scenario {
    pub(super) fn compiles(&self, Options { engine, .. }: Options) -> bool {
        (engine == Engine::Jit || engine == Engine::Auto && crate::backend::is_available())
            && !self.program.reads_empty_records()
    }

    /// What may answer the input's first cases in the solver's place.
    pub(super) fn trial<'s>(
        &'s self,
        input: &mut impl BufRead,
        options: Options,
        watch: &'s Watch,
    ) -> Trial<'s> {
        let is_wanted =
            options.engine == Engine::Auto && self.compiles(options) && !options.trial.is_zero();
        let is_tried = is_wanted && input.fill_buf().is_ok_and(|start| start.len() <= SMALL);
        Trial::new(&self.program, watch, if is_tried { options.trial } else { Duration::ZERO })
    }

    pub fn solver<'s>(&'s self, options: Options, watch: &'s Watch) -> Solver<'s> {
        if self.compiles(options) {
            return Solver::Compiler(Box::new(Native::new(self, options, watch)));
        }
        watch.note(Technique::Interpreter);
        Solver::Interpreter(Box::new(Machine::new(&self.program, watch)))
    }
}

/// Both engines have the same methods.
macro_rules! either {
    ($solver:expr, $engine:ident => $call:expr) => {
        match $solver {
            Solver::Interpreter($engine) => $call,
            Solver::Compiler($engine) => $call,
        }
    };
}

impl Solver<'_> {
    /// Tests the input's requirements on the case.
    pub fn admit(&mut self, case: &Case) -> Fallible<()> {
        either!(self, engine => engine.admit(case))
    }

    /// What the scenario prints for the case.
    pub fn answer(&mut self, case: Case) -> Fallible<String> {
        either!(self, engine => engine.answer(case))
    }

    /// The same, for a solver that has all the cases of one input and no others.
    pub(super) fn answer_in_turn(&mut self, case: Case) -> Fallible<String> {
        match self {
            Self::Compiler(native) if !case.is_one_of_many => native.answer_only(case),
            _ => self.answer(case),
        }
    }

    /// From now on, keeps a `Finish` for every call that is completed.
    pub fn record_finishes(&mut self) {
        either!(self, engine => engine.record_finishes())
    }

    /// Those since the last call, in the order that the runs ended.
    pub fn take_finishes(&mut self) -> Vec<Finish> {
        either!(self, engine => engine.take_finishes())
    }

    /// Takes the call to its ending. A simulation goes no further than the tick `until`.
    pub fn finish_call(
        &mut self,
        probes: &Probes,
        call: &Call,
        until: Option<i64>,
    ) -> Fallible<Aftermath> {
        either!(self, engine => probes.finish(call, until, |run, slots| engine.call_run(run, slots)))
    }
}
