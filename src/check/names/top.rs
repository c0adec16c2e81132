//! What definitions can see of the top level's variables.
//!
//! A top-level `const` is computed on first use, wherever it is written. One that turns out to read
//! what changes is an ordinary statement in the next pass.

use super::binding::{Entry, latest};
use super::built_in::is_built_in;
use crate::diagnostic::Span;

#[derive(Default)]
pub struct TopLevel<'a> {
    /// The statements that are done in order.
    pub statements: Vec<Span>,
    /// The names that those declare, wherever they stand.
    pub declared: Vec<&'a str>,
    /// The names that have been assigned to, and reported as unknown.
    pub undeclared: Vec<String>,
    /// The names that have been declared so far.
    entries: Vec<Entry<'a>>,
    redeclarations: usize,
    /// Set in a top-level `const`, in a named run, and after the last statement.
    pub is_hidden: bool,
    /// The top-level `const`s being lowered.
    pub constants: Vec<Span>,
}

impl<'a> TopLevel<'a> {
    /// It changes when a name comes to mean something else.
    pub fn version(&self) -> Option<usize> {
        (!self.is_hidden).then_some(self.redeclarations)
    }

    pub fn declare(&mut self, entry: Entry<'a>) {
        self.redeclarations += usize::from(latest(&self.entries, entry.name).is_some());
        self.entries.push(entry);
    }

    /// It never hides a name of the language. A run can only read it.
    pub fn find(&self, name: &str, is_in_run: bool) -> Option<Entry<'a>> {
        let mut entry = latest(&self.entries, name)?.clone();
        if self.is_hidden || is_built_in(name) {
            return None;
        }
        if is_in_run {
            entry.binding = entry.binding.read_only(Span::default());
        }
        Some(entry)
    }

    /// The `const`s being lowered that might know this unknown name if they were done in order.
    pub fn constants_that_need(&self, name: &str) -> impl Iterator<Item = Span> {
        let is_declared = self.declared.contains(&name);
        let may_see = move |constant: &Span| {
            is_declared && self.statements.iter().any(|statement| statement < constant)
        };
        self.constants.iter().copied().filter(may_see)
    }
}
