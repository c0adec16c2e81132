//! The stages of one pass, and the steps that must keep several of them in line.

use super::budget::Budget;
use super::world::World;
use crate::check::build::Builder;
use crate::check::facts::Facts;
use crate::check::faults::Checked;
use crate::check::functions::{CallStack, Functions, Landings};
use crate::check::hoist::Hoister;
use crate::check::lints::Evidence;
use crate::check::names::{Binding, Environment, Scope, Symbols};
use crate::check::place::Place;
use crate::check::runs::Runs;
use crate::check::{Extras, Setting};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Expr, Type};
use crate::syntax::ast::Name;

pub struct Context<'a> {
    pub settings: &'a [Setting],
    pub extras: Extras,
    /// What earlier passes have learnt.
    pub known: &'a Facts,
    pub learnt: Facts,
    pub names: Environment<'a>,
    pub symbols: Symbols,
    pub build: Builder,
    pub calls: CallStack,
    pub landings: Landings,
    pub functions: Functions,
    pub runs: Runs<'a>,
    pub world: World<'a>,
    pub evidence: Evidence<'a>,
    pub budget: Budget,
}

impl<'a> Context<'a> {
    pub fn new(settings: &'a [Setting], extras: Extras, known: &'a Facts) -> Self {
        Self {
            settings,
            extras,
            known,
            learnt: known.clone(),
            names: Environment::default(),
            symbols: Symbols::new(extras.symbols),
            build: Builder::new(known),
            calls: CallStack::default(),
            landings: Landings::default(),
            functions: Functions::default(),
            runs: Runs::default(),
            world: World::default(),
            evidence: Evidence::default(),
            budget: Budget::default(),
        }
    }

    /// The scenario's own meaning for a name, if it has one.
    pub fn lookup(&self, name: &str) -> Option<Binding<'a>> {
        self.names.find(name, self.runs.agents()).map(|entry| entry.binding)
    }

    /// `lookup`, for a name that is used with this meaning.
    pub fn resolve(&mut self, name: &Name) -> Option<Binding<'a>> {
        let entry = self.names.find(&name.text, self.runs.agents())?;
        self.symbols.note_definition(name.span, entry.defined_at);
        Some(entry.binding)
    }

    /// The meaning of a name that is used for one of the agent's fields.
    pub fn resolve_field(&mut self, agent: &Expr, name: &Name) -> Option<Binding<'a>> {
        let entry = self.runs.agents().field(agent, &name.text)?;
        self.symbols.note_definition(name.span, entry.defined_at);
        Some(entry.binding)
    }

    pub fn position_of(&mut self, agent: &Expr) -> Checked<Place> {
        self.runs.agents().position_of(&mut self.build.faults, agent)
    }

    pub fn field_place(&mut self, agent: &Expr, name: &Name) -> Checked<Place> {
        self.runs.agents().field_place(&mut self.build.faults, agent, name)
    }

    /// The item type of the empty collection at `span`.
    pub fn hole(&mut self, span: Span) -> Type {
        self.build.types.hole(self.calls.chain_to(span))
    }

    pub fn note_type(&mut self, name: Span, ty: &Type) {
        self.symbols.note_type(name, || self.build.types.resolve(ty));
    }

    pub fn hoister(&mut self) -> Hoister<'_> {
        Hoister::new(&mut self.build.slots, &self.runs.lowered)
    }

    pub fn refuse<T>(
        &mut self,
        mistake: Mistake,
        span: Span,
        message: impl Into<String>,
    ) -> Checked<T> {
        self.build.faults.refuse(mistake, span, message)
    }

    pub fn advise<T>(
        &mut self,
        mistake: Mistake,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Checked<T> {
        self.build.faults.advise(mistake, span, message, help)
    }

    /// Runs `lower`, and drops its mistakes and warnings.
    pub fn quietly<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let checkpoint = self.build.faults.checkpoint();
        let suspects = self.evidence.suspects.len();
        let lowered = lower(self);
        self.build.faults.forget_since(checkpoint);
        self.evidence.suspects.truncate(suspects);
        lowered
    }

    /// Runs `lower` with locals of its own.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let locals = self.names.scope.locals.len();
        let lowered = lower(self);
        self.names.scope.locals.truncate(locals);
        lowered
    }

    pub fn within_scope<T>(&mut self, scope: Scope<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.names.scope, scope);
        let lowered = lower(self);
        self.names.scope = outer;
        lowered
    }
}
