//! A scenario's machine code: each function is compiled when it is first needed, and then shared by
//! all cases and threads.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use crate::analysis::Analysis;
use crate::diagnostic::Fallible;
use crate::engine::Watch;
use crate::ir::Program;
use crate::runtime::frame::FrameLayout;
use crate::runtime::{Assumptions, Code, Compiler, Settings, Subject, Thresholds, Unit};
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

/// The program must not change once this has been used.
pub struct Cache {
    pub thresholds: Thresholds,
    facts: OnceLock<(Analysis, FrameLayout)>,
    codes: OnceMap<(Settings, Unit), Fallible<Arc<Code>>>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            facts: OnceLock::new(),
            codes: OnceMap(Mutex::default()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Jit<'s> {
    pub subject: Subject<'s>,
    cache: &'s Cache,
    watch: &'s Watch,
}

impl<'s> Jit<'s> {
    pub fn new(
        program: &'s Program,
        cache: &'s Cache,
        watch: &'s Watch,
        settings: Settings,
    ) -> Self {
        let (analysis, layout) = cache.facts.get_or_init(|| {
            let analysis = Analysis::of(program);
            let layout = FrameLayout::of(program, &analysis.storage);
            (analysis, layout)
        });
        Self { subject: Subject { program, analysis, layout, settings }, cache, watch }
    }
}

impl Compiler for Jit<'_> {
    fn duplicate(&self) -> Box<dyn Compiler + '_> {
        Box::new(*self)
    }

    fn code(&self, unit: &Unit) -> Fallible<Arc<Code>> {
        self.cache.codes.get((self.subject.settings, unit.clone()), || {
            self.specialised(unit, &Assumptions::default())
        })
    }

    fn specialised(&self, unit: &Unit, assumptions: &Assumptions) -> Fallible<Arc<Code>> {
        let lowered = limits::with_stack(|| lower::lower(self.subject, self, unit, assumptions))?;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    fn low_level_ir(text: &str, unit: &Unit) -> String {
        let scenario = Scenario::parse(text, &[]).unwrap();
        let settings = Settings {
            profile_words: 0,
            uses_kernels: false,
            has_wide_cells: false,
            observes_runs: false,
            spreads: false,
            polls: false,
            thresholds: Thresholds::default(),
        };
        let watch = Watch::default();
        let jit = Jit::new(&scenario.program, &scenario.cache, &watch, settings);
        lower::lower(jit.subject, &jit, unit, &Assumptions::default()).unwrap().function.to_string()
    }

    #[test]
    fn a_tuple_is_a_row_of_words() {
        let text = "input { line a, b }\nconst pair = (a, b + 1)\nprint pair[1] - pair[0]";
        insta::assert_snapshot!(low_level_ir(text, &Unit::Case(true)));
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
