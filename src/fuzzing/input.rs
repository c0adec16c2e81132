//! The input reader.

use super::assert_presentable;
use crate::diagnostic::Fallible;
use crate::engine::{Machine, Watch};
use crate::input::{Reader, Strictness};
use crate::ir::Slot;
use crate::judge::Validator;
use crate::scenario::Scenario;
use crate::value::Value;

/// A scenario, of which only the input format matters.
pub struct Format {
    text: &'static str,
    scenario: Scenario,
}

impl Format {
    /// The scenario must have no mistake.
    pub fn new(text: &'static str) -> Self {
        Self { text, scenario: Scenario::parse(text, &[]).expect("a format is sound") }
    }

    /// The inputs of the scenario's samples.
    pub fn samples(&self) -> Vec<&str> {
        self.scenario.samples().map(|(sample, _)| sample.input.as_str()).collect()
    }

    /// Every fault can be shown, a stricter reading never gives other values, and neither do the
    /// encoding and the line ends.
    pub fn input_is_handled(&self, input: &[u8]) {
        let repaired = self.read(input, Strictness::Repair);
        let strict = self.read(input, Strictness::Strict);
        assert!(strict.is_err() || strict == repaired, "{strict:?}\nis repaired to {repaired:?}");
        match Validator::new(&self.scenario, &Watch::default()).validate(input) {
            Ok(cases) => assert_eq!(strict.map(|strict| strict.len()), Ok(cases)),
            Err(fault) => assert_presentable(&fault, self.text),
        }

        let Ok(text) = str::from_utf8(input) else { return };
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [windows.as_bytes(), &utf16] {
            let read = self.read(saved, Strictness::Repair);
            assert_eq!(read.as_ref().ok(), repaired.as_ref().ok(), "{}", saved.escape_ascii());
        }
    }

    fn read(&self, input: &[u8], strictness: Strictness) -> Fallible<Vec<Vec<(Slot, Value)>>> {
        let program = &self.scenario.program;
        let watch = Watch::default();
        let mut reader =
            Reader::new(&program.input, Machine::new(program, &watch), input, strictness);
        let cases = std::iter::from_fn(|| reader.next_case().transpose());
        let cases: Fallible<Vec<_>> = cases.map(|case| Ok(case?.fields)).collect();
        for fault in reader.take_warnings().iter().chain(cases.as_ref().err()) {
            assert_presentable(fault, self.text);
        }
        cases
    }
}
