//! Reads a judge's input as the scenario declares it, one case at a time.
//!
//! A slip with one possible meaning is repaired, and an ambiguous one is refused with its place.

mod cells;
mod clean;
mod clean_case;
mod closing;
mod comments;
mod cursor;
mod exact;
mod grid;
mod heading;
mod json;
mod layout;
mod line;
mod lookahead;
mod marks;
mod misfit;
mod packed;
mod pattern;
mod pattern_maker;
mod plain;
mod reader;
mod records;
mod row_pattern;
mod rows;
mod run_lengths;
mod source;
mod stretch;
mod table;
#[cfg(test)]
mod tests;

use crate::diagnostic::{Diagnostic, Fallible, Fault, Quote};
use crate::ir::{Expr, Program, Slot};
use crate::value::Value;
pub use layout::{Layout, Place};
pub use packed::Packed;
pub use reader::Reader;

/// Computes the sizes and limits that a format states in terms of earlier fields.
pub trait Evaluator {
    /// Another evaluator of the same program, with slots of its own.
    fn another(&self) -> Self;
    fn begin_case(&mut self, number: usize);
    fn slot(&mut self, slot: Slot) -> &mut Value;
    fn evaluate(&mut self, expr: &Expr) -> Fallible<Value>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    #[default]
    Repair,
    /// What would be repaired with a warning is an error.
    Strict,
    /// So is a value past the limits, and any byte that a judge's own file would not have.
    Exact,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// From 1.
    pub number: usize,
    /// Whether the input can hold more than one, so that a message should say which.
    pub is_one_of_many: bool,
    pub fields: Vec<(Slot, Value)>,
    /// See `Reader::pack_lists`. These slots are not among `fields`.
    pub packed: Vec<(Slot, Packed)>,
    /// Where each single number, word or character stands.
    pub quotes: Vec<(Slot, Quote)>,
}

impl Case {
    /// Makes values of the lists that are packed.
    pub fn unpack(&mut self, program: &Program) {
        for (slot, packed) in std::mem::take(&mut self.packed) {
            self.fields.push((slot, packed.unpacked(program.slots[slot].ty.parts()[0])));
        }
    }

    /// The case's output, or its error with what it had printed.
    pub fn conclude(&self, done: Fallible<()>, output: String) -> Fallible<String> {
        match done {
            Ok(()) => Ok(output),
            Err(fault) => {
                Err(self.blame(Box::new(Diagnostic { printed: output, ..fault.outside_library() })))
            }
        }
    }

    /// Names the case in the message.
    pub fn blame(&self, mut fault: Fault) -> Fault {
        if self.is_one_of_many && self.number > 0 {
            fault.message = format!("case {}: {}", self.number, fault.message);
        }
        fault
    }
}
