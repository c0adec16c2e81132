//! Answers cases with compiled code.

use std::sync::Arc;

use super::compiled::{Codes, Jit};
use super::{Options, Scenario};
use crate::analysis::intervals::Numbers;
use crate::diagnostic::Fallible;
use crate::engine::{Engine, Finish, Watch};
use crate::input::Case;
use crate::ir::{RunId, Slots};
use crate::lir::Range;
use crate::runtime::kernels::measure;
use crate::runtime::{Abort, Context, Explanation, Settings};
use crate::value::{Cells, Value};

pub struct Native<'s> {
    scenario: &'s Scenario,
    watch: &'s Watch,
    threads: usize,
    settings: Settings,
    codes: Arc<Codes>,
    /// One for cells of a byte, and one for wide cells. An error ends a context's use.
    contexts: [Option<Box<Context<'s>>>; 2],
    output: String,
    finishes: Option<Vec<Finish>>,
    /// One for each run, if they are wanted.
    pub explanations: Vec<Option<Explanation>>,
}

impl<'s> Native<'s> {
    pub fn new(scenario: &'s Scenario, options: Options, watch: &'s Watch) -> Self {
        let settings = Settings {
            uses_kernels: options.engine == Engine::Auto,
            has_wide_cells: false,
            numbers: Numbers::Counts,
            observes_runs: watch.profile.get().is_some(),
            profile_words: watch.profile.get().map_or(0, |profile| profile.words().len()),
            polls: watch.countdown().is_some(),
            spreads: options.threads > 1,
            thresholds: scenario.cache.thresholds,
        };
        let threads = options.threads;
        Self {
            scenario,
            watch,
            threads,
            settings,
            codes: Arc::clone(&scenario.cache.general),
            contexts: [None, None],
            output: String::new(),
            finishes: None,
            explanations: Vec::new(),
        }
    }

    /// Does the work with cells of one byte, and again with wide cells if it meets a character that
    /// needs them.
    fn with_context<T>(
        &mut self,
        mut work: impl FnMut(&mut Context) -> Result<T, Abort>,
    ) -> Fallible<T> {
        for has_wide_cells in [false, true] {
            let Scenario { program, cache, .. } = self.scenario;
            let kept = &mut self.contexts[usize::from(has_wide_cells)];
            let new_context = || {
                let settings = Settings { has_wide_cells, ..self.settings };
                let jit = Jit::new(program, cache, Arc::clone(&self.codes), self.watch, settings);
                Context::new(jit.subject, Box::new(jit), self.watch, self.threads).map(Box::new)
            };
            let context = kept.take().map_or_else(new_context, Ok);
            let mut finishes = None;
            let result = context.and_then(|mut context| {
                *context.finishes.get_mut() = self.finishes.as_ref().map(|_| Vec::new());
                std::mem::swap(context.explanations.get_mut(), &mut self.explanations);
                let result = work(&mut context);
                std::mem::swap(context.explanations.get_mut(), &mut self.explanations);
                self.output = context.output.take();
                finishes = context.finishes.take();
                let has_ignored_error = context.has_ignored_error.take();
                if result.is_ok() && context.is_clean() {
                    *kept = Some(context);
                } else if result.is_ok() && !has_ignored_error {
                    self.watch.count_leak();
                }
                result
            });
            let result = match result {
                Ok(done) => Ok(done),
                Err(Abort::Failed(fault)) => Err(fault),
                Err(Abort::NeedsWideCells) => continue,
            };
            self.finishes.iter_mut().for_each(|all| all.extend(finishes.iter().flatten()));
            return result;
        }
        unreachable!("wide cells hold every character")
    }

    /// From now on, uses code that is right for these numbers too.
    fn expect(&mut self, numbers: Numbers) {
        if numbers > self.settings.numbers {
            self.settings.numbers = numbers;
            self.contexts = [None, None];
        }
    }

    fn expect_those_of(&mut self, case: &Case) {
        if self.settings.numbers < Numbers::Any {
            self.expect(numbers_in(case));
        }
    }

    pub fn admit(&mut self, case: &Case) -> Fallible<()> {
        self.expect_those_of(case);
        self.with_context(|context| context.enter(&mut case.clone(), false))
    }

    pub fn answer(&mut self, mut case: Case) -> Fallible<String> {
        self.expect_those_of(&case);
        let done = self.with_context(|context| context.enter(&mut case, true));
        self.watch.forget_printed(case.number);
        case.conclude(done, std::mem::take(&mut self.output))
    }

    /// The same for the only case that this will be given.
    pub fn answer_only(&mut self, case: Case) -> Fallible<String> {
        if let Some(codes) = self.scenario.cache.tailored(&self.scenario.program, &case) {
            self.codes = codes;
        }
        self.answer(case)
    }

    pub fn call_run(&mut self, run: RunId, slots: &mut Slots<Value>) -> Fallible<Value> {
        self.expect(Numbers::Unknown);
        self.with_context(|context| context.call_run(run, slots))
    }

    pub fn record_finishes(&mut self) {
        self.observe_runs();
        self.finishes = Some(Vec::new());
    }

    pub fn take_finishes(&mut self) -> Vec<Finish> {
        self.finishes.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// From now on, explains each run at its first call, and stops with a limit after the last.
    pub fn start_explaining(&mut self) {
        self.observe_runs();
        self.explanations.resize_with(self.scenario.program.runs.len(), || None);
    }

    fn observe_runs(&mut self) {
        self.settings.observes_runs = true;
        self.contexts = [None, None];
    }
}

fn numbers_in(case: &Case) -> Numbers {
    fn range_of(value: &Value) -> Range {
        match value {
            Value::Int(number) => Range::exactly(*number),
            Value::Pair(first, second) => Range::exactly(*first).union(Range::exactly(*second)),
            Value::Tuple(parts) => around(parts.iter().map(range_of)),
            Value::List(items) => around(items.iter().map(range_of)),
            Value::Grid(grid) if matches!(grid.cells, Cells::Numbers(_)) => measure(grid),
            Value::Set(_) | Value::Map(_) => Range::ANY,
            _ => Range::exactly(0),
        }
    }
    fn around(ranges: impl Iterator<Item = Range>) -> Range {
        ranges.fold(Range::exactly(0), Range::union)
    }
    let words = case.packed.iter().flat_map(|(_, packed)| [&packed.words, &packed.items]);
    let rows = words.map(|words| around(words.iter().copied().map(Range::exactly)));
    let fields = case.fields.iter().map(|(_, value)| range_of(value));
    Numbers::holding(around(fields).union(around(rows)))
}
