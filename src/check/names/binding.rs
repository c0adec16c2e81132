//! The meanings that a name can have.

use crate::check::place::Place;
use crate::diagnostic::Span;
use crate::ir::Expr;
use crate::syntax::ast::{self, Name};

#[derive(Clone)]
pub enum Binding<'a> {
    Value(Expr),
    Place(Place),
    Function(&'a ast::Function, Home),
    Rule(&'a ast::Rule, Home),
    Run(&'a ast::Run),
    /// A top-level `const` or `param` that nothing has used yet.
    Pending(&'a ast::Statement, &'a ast::Expr),
    /// Its definition has a mistake, which is already reported.
    Broken,
}

/// Where a definition was written. One at the top sees top-level names before the run's.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Home {
    Top,
    #[default]
    Run,
    /// It sees none of the scenario's names.
    Library,
}

impl Binding<'_> {
    /// The meaning for code that can read the name, but not change it.
    pub fn read_only(&self, span: Span) -> Self {
        match self {
            Self::Place(place) => Self::Value(place.read(span)),
            other => other.clone(),
        }
    }
}

/// A name with its meaning.
#[derive(Clone)]
pub struct Entry<'a> {
    pub name: &'a str,
    /// `None` for a name that the scenario has without writing it, such as an agent's `pos`.
    pub defined_at: Option<Span>,
    pub binding: Binding<'a>,
}

impl<'a> Entry<'a> {
    pub fn new(name: &'a Name, binding: Binding<'a>) -> Self {
        Self { name: &name.text, defined_at: Some(name.span), binding }
    }
}

/// The last entry of this name, which hides the others.
pub fn latest<'a, 'e>(entries: &'e [Entry<'a>], name: &str) -> Option<&'e Entry<'a>> {
    entries.iter().rfind(|entry| entry.name == name)
}
