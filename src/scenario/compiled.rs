//! A scenario's machine code: each function is compiled when it is first needed, and then shared by
//! all cases and threads. An input of one case can have code of its own, with its numbers as constants.

use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use crate::analysis::Analysis;
use crate::diagnostic::Fallible;
use crate::engine::Watch;
use crate::input::Case;
use crate::ir::Program;
use crate::runtime::frame::FrameLayout;
use crate::runtime::{Assumptions, Code, Compiler, Settings, Subject, Thresholds, Unit};
use crate::value::Value;
use crate::{backend, limits, lir, lower};

/// Values that are each made once, by whichever thread asks first.
struct OnceMap<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: Hash + Eq, V: Clone> OnceMap<K, V> {
    fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default(),
        );
        cell.get_or_init(make).clone()
    }
}

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// Functions that all take the same inputs for constants.
#[derive(Default)]
pub struct Codes {
    given: Assumptions,
    units: OnceMap<(Settings, Unit), Fallible<Arc<Code>>>,
}

/// The program must not change once this has been used.
#[derive(Default)]
pub struct Cache {
    pub thresholds: Thresholds,
    facts: OnceLock<(Analysis, FrameLayout)>,
    /// The code for any case.
    pub general: Arc<Codes>,
    /// How many cases have asked for code of their own.
    asked: AtomicUsize,
}

impl Cache {
    fn facts(&self, program: &Program) -> &(Analysis, FrameLayout) {
        self.facts.get_or_init(|| {
            let analysis = Analysis::of(program);
            let layout = FrameLayout::of(program, &analysis.storage);
            (analysis, layout)
        })
    }

    /// Room for code that is right for this case alone. `None` once the scenario has had several
    /// inputs, for which compiling once is quicker.
    pub fn tailored(&self, program: &Program, case: &Case) -> Option<Arc<Codes>> {
        (self.asked.fetch_add(1, Relaxed) < self.thresholds.tailored_inputs).then(|| {
            let (analysis, layout) = self.facts(program);
            let is_fixed = |(slot, value): &&_| match value {
                Value::Grid(_) => !analysis.storage.replaced.contains(slot),
                _ => !analysis.storage.changed.contains(slot),
            };
            let fields = case.fields.iter().filter(is_fixed);
            let given = fields.flat_map(|(slot, value)| layout.numbers_of(*slot, value)).collect();
            Arc::new(Codes { given, ..Codes::default() })
        })
    }
}

#[derive(Clone)]
pub struct Jit<'s> {
    pub subject: Subject<'s>,
    codes: Arc<Codes>,
    watch: &'s Watch,
}

impl<'s> Jit<'s> {
    pub fn new(
        program: &'s Program,
        cache: &'s Cache,
        codes: Arc<Codes>,
        watch: &'s Watch,
        settings: Settings,
    ) -> Self {
        let (analysis, layout) = cache.facts(program);
        Self { subject: Subject { program, analysis, layout, settings }, codes, watch }
    }

    fn compile(&self, subject: Subject, unit: &Unit, assumed: &Assumptions) -> Fallible<Arc<Code>> {
        let lowered = limits::with_stack(|| lower::lower(subject, self, unit, assumed))?;
        debug_assert_eq!(lir::verify(&lowered.function), Ok(()), "{unit:?}\n{}", lowered.function);
        let machine_code = backend::compile(&lowered.function)?;
        self.watch.count_compilation();
        Ok(Arc::new(Code {
            entry: machine_code.entry,
            inputs: lowered.inputs,
            may_fail: lowered.may_fail,
            _pinned: Box::new((machine_code, lowered.pinned)),
        }))
    }
}

impl Compiler for Jit<'_> {
    fn duplicate(&self) -> Box<dyn Compiler + '_> {
        Box::new(self.clone())
    }

    fn code(&self, unit: &Unit) -> Fallible<Arc<Code>> {
        let compile = || self.compile(self.subject, unit, &self.codes.given);
        self.codes.units.get((self.subject.settings, unit.clone()), compile)
    }

    fn specialised(&self, unit: &Unit, assumptions: &Assumptions) -> Fallible<Arc<Code>> {
        /// A function that has proved hot may grow this many times as much.
        const HOT_UNROLLING: usize = 4;
        let mut subject = self.subject;
        subject.settings.thresholds.unrolling *= HOT_UNROLLING;
        let all = assumptions.iter().chain(&self.codes.given);
        self.compile(subject, unit, &all.map(|(input, word)| (*input, *word)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    fn low_level_ir(text: &str, unit: &Unit) -> String {
        let scenario = Scenario::parse(text, &[]).unwrap();
        let settings = Settings {
            profile_words: 0,
            uses_kernels: true,
            has_wide_cells: false,
            numbers: crate::analysis::intervals::Numbers::Any,
            observes_runs: false,
            spreads: false,
            polls: false,
            thresholds: Thresholds::default(),
        };
        let watch = Watch::default();
        let jit = Jit::new(&scenario.program, &scenario.cache, Arc::default(), &watch, settings);
        lower::lower(jit.subject, &jit, unit, &Assumptions::default()).unwrap().function.to_string()
    }

    #[test]
    fn a_tuple_is_a_row_of_words() {
        let text = "input { line a, b }\nconst pair = (a, b + 1)\nprint pair[1] - pair[0]";
        insta::assert_snapshot!(low_level_ir(text, &Unit::Case(true)));
    }

    #[test]
    fn a_loop_that_is_a_reduction_calls_a_vector_routine() {
        let spellings = [
            "print count(x for x in xs if x < k)",
            "const ys = [x % 9 for x in xs]\nprint max(ys[i] for i in a..b if xs[i] < ys[k])",
            "print min(take(xs, k))",
            "print count(q for q in rectangle((a, a), (b, b)) if grid[q] == '#')",
            "var best = 0\nfor x in xs { if x < k { best = max(best, x) } }\nprint best",
        ];
        for rules in spellings {
            let text = format!("input {{ line n, k, a, b; line xs[n]; grid of \".#\" }}\n{rules}");
            assert!(low_level_ir(&text, &Unit::Case(true)).contains("reduce"), "{rules}");
        }
    }

    #[test]
    fn a_tick_is_a_loop_over_its_state() {
        let text = "input { line n }
            simulate {
              var x = n
              tick { x = x / 2 }
              stop when x == 0 => time
            }";
        insta::assert_snapshot!(low_level_ir(text, &Unit::Ticks(0)));
    }
}
