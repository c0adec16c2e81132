//! Holds an input to its format, its limits and its requirements, byte for byte.

use std::io::BufRead;

use crate::diagnostic::Fallible;
use crate::engine::{Machine, Watch};
use crate::input::{Layout, Reader, Strictness};
use crate::scenario::{Options, Scenario, Solver};

pub struct Validator<'s> {
    pub(super) scenario: &'s Scenario,
    pub(super) watch: &'s Watch,
    pub(super) layout: Layout,
    /// For the expressions of the input's format.
    pub(super) machine: Machine<'s>,
    pub(super) solver: Solver<'s>,
}

impl<'s> Validator<'s> {
    pub fn new(scenario: &'s Scenario, watch: &'s Watch) -> Self {
        let format = &scenario.program.input;
        // A sample that cannot be read with these settings has nothing to show.
        let layout = scenario.samples().fold(Layout::default(), |layout, (sample, _)| {
            let evaluator = Machine::new(&scenario.program, watch);
            let input = sample.input.as_bytes();
            Reader::new(format, evaluator, input, Strictness::Repair)
                .learn(layout.clone())
                .unwrap_or(layout)
        });
        let machine = Machine::new(&scenario.program, watch);
        let solver = scenario.solver(Options::default(), watch);
        Self { scenario, watch, layout: layout.completed(format), machine, solver }
    }

    /// The number of cases, or the first fault.
    pub fn validate(&mut self, input: impl BufRead) -> Fallible<usize> {
        let program = &self.scenario.program;
        let evaluator = Machine::new(program, self.watch);
        let mut reader = Reader::exact(&program.input, evaluator, input, self.layout.clone());
        let mut cases = 0;
        while let Some(case) = reader.next_case()? {
            self.solver.admit(&case).map_err(|fault| case.blame(fault))?;
            cases += 1;
        }
        Ok(cases)
    }
}
