//! Interprets the first cases of a small input, because most samples are over before the compiler
//! would be. A case that runs out of the trial's time leaves no trace, and goes to the compiler.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::diagnostic::{Cause, Fallible};
use crate::engine::{Halt, Machine, Technique, Watch};
use crate::input::Case;
use crate::ir::Program;
use crate::limits;
use crate::value::Value;

/// The most bytes of an input, and the most items of a case or of any one value. An operation of
/// the library does not look at the clock, so its operands must be small.
pub const SMALL: usize = 1 << 13;

pub struct Trial<'s> {
    program: &'s Program,
    watch: &'s Watch,
    time_left: Duration,
}

impl<'s> Trial<'s> {
    pub fn new(program: &'s Program, watch: &'s Watch, time: Duration) -> Self {
        Self { program, watch, time_left: time }
    }

    /// `None` if the case is too much for the trial, which is then over.
    #[inline]
    pub fn answer(&mut self, case: &Case) -> Option<Fallible<String>> {
        let time = std::mem::take(&mut self.time_left);
        if time.is_zero() || items_in_case(case) > SMALL {
            return None;
        }
        let deadline = Instant::now() + time;
        let mut case = case.clone();
        case.unpack(self.program);
        let answer = self.interpret(case, deadline)?;
        self.time_left = deadline.saturating_duration_since(Instant::now());
        Some(answer)
    }

    fn interpret(&self, case: Case, deadline: Instant) -> Option<Fallible<String>> {
        let is_late = move |_: &Watch| (Instant::now() >= deadline).then_some(Halt::TimedOut);
        let own = Watch::default().polled_every(1, Box::new(is_late));
        let (sender, debugged) = mpsc::channel();
        own.set_debugger(Box::new(move |place, text| _ = sender.send((place, text.to_owned()))));
        let answer =
            limits::with_small_values(SMALL, || Machine::new(self.program, &own).answer(case))?;
        if own.is_over() || answer.as_ref().is_err_and(|fault| fault.cause == Cause::Limit) {
            return None;
        }
        debugged.try_iter().for_each(|(place, text)| self.watch.debug(place, &text));
        own.take_reports().into_iter().for_each(|report| self.watch.add_report(report));
        self.watch.count_runs(own.runs());
        self.watch.count_ticks(own.ticks());
        self.watch.count_states(own.states() as usize);
        self.watch.note(Technique::Interpreter);
        Some(answer)
    }
}

fn items_in_case(case: &Case) -> usize {
    let packed = case.packed.iter().map(|(_, packed)| packed.size());
    packed.chain(case.fields.iter().map(|(_, value)| items_in(value))).sum()
}

fn items_in(value: &Value) -> usize {
    match value {
        Value::Text(text) => text.len(),
        Value::Grid(grid) => grid.shape.cells(),
        Value::List(items) if items.len() > SMALL => items.len(),
        Value::List(items) => items.iter().map(items_in).sum(),
        Value::Tuple(fields) => fields.iter().map(items_in).sum(),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::scenario::{Options, Scenario};

    const LONG: Duration = Duration::from_secs(600);

    /// The output, the text of each `debug`, and whether anything was compiled.
    fn run(text: &str, input: &str, trial: Duration) -> (Fallible<String>, Vec<String>, bool) {
        let watch = Watch::default();
        let lines = Arc::new(Mutex::new(Vec::new()));
        let shown = Arc::clone(&lines);
        watch.set_debugger(Box::new(move |_, text| shown.lock().unwrap().push(text.to_owned())));
        let scenario = Scenario::parse(text, &[]).unwrap();
        let output =
            scenario.output(input.as_bytes(), Options { trial, ..Options::default() }, &watch);
        (output, lines.lock().unwrap().clone(), watch.compilations() > 0)
    }

    /// Whether the trial left anything to the compiler. Either way it must change nothing.
    fn compiles(text: &str, input: &str, trial: Duration) -> bool {
        let (output, debugged, has_compiled) = run(text, input, trial);
        assert_eq!((output, debugged, true), run(text, input, Duration::ZERO));
        has_compiled
    }

    #[test]
    fn a_small_input_is_not_compiled() {
        let text = "input cases { line n; lines n moves \"{way: char} {steps}\" }
            debug n
            print moves, 6 / (n - 1)";
        assert!(!compiles(text, "2\nU 3\nD -4\n0\n", LONG));
        assert!(!compiles(text, "2\nU 3\nD -4\n1\nL 1\n", LONG));
    }

    #[test]
    fn a_large_value_ends_the_trial() {
        for value in ["count([0] * n)", "count(filled(n, 2, 0).positions)", "count(\"ab\" * n)"] {
            let text = format!("input cases {{ line n }}\ndebug n\nprint {value}");
            assert!(!compiles(&text, "1\n2\n", LONG), "{value}");
            assert!(compiles(&text, "1\n100000\n2\n", LONG), "{value}");
        }
    }

    #[test]
    fn a_large_input_has_no_trial() {
        assert!(compiles("input cases { line n }\nprint n", &"1\n".repeat(SMALL), LONG));
    }

    #[test]
    fn a_late_case_starts_again_and_shows_everything_once() {
        let text = "debug 1\nprint 2\nvar n = 0\nwhile n < 100 { n += 1 }\nprint n";
        assert!(compiles(text, "", Duration::from_nanos(1)));
    }
}
