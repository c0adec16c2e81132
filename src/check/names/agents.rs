//! A run's agents, and the names of their fields.
//!
//! A group keeps each field in a list, and a member is its index.

use std::ops::{Deref, DerefMut};

use super::binding::{Binding, Entry};
use super::hints::suggestion;
use crate::check::faults::{Checked, Faults, Reported};
use crate::check::place::{Place, Role};
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::ir::{self, Clause, Expr, ExprKind, Type};
use crate::syntax::ast::{self, Name, Pattern, StatementKind};
use crate::value::Value;

pub struct AgentScope<'a> {
    pub ir: ir::Agent,
    /// `None` for a field whose declaration has a mistake.
    pub fields: Vec<(&'a str, Option<Place>)>,
    /// Whether a group acts in reading order, having been found on the map.
    pub sorts: bool,
    pub definition: &'a ast::Agent,
    /// For a group that `spawn` adds to: how many members it had when the tick began.
    pub acting: Option<ir::Slot>,
}

impl AgentScope<'_> {
    /// Where a `var` or the group's `for` declares this field.
    fn declaration_of(&self, field: &str) -> Option<Span> {
        let variables = self.definition.body.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Var(variable) => Some(&variable.pattern),
            _ => None,
        });
        let patterns = self.definition.each.iter().map(|each| &each.pattern).chain(variables);
        patterns.flat_map(Pattern::names).rfind(|name| name.text == field).map(|name| name.span)
    }
}

pub fn handle(agent: usize, span: Span) -> Expr {
    Expr::constant(Value::Int(0), Type::Agent(agent), span)
}

/// `Type::Agent` holds an index into this.
#[derive(Default)]
pub struct Agents<'a>(Vec<AgentScope<'a>>);

impl<'a> Deref for Agents<'a> {
    type Target = [AgentScope<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Agents<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The agents outside any run.
pub const NO_AGENTS: &Agents = &Agents(Vec::new());

impl<'a> Agents<'a> {
    pub fn add(&mut self, agent: AgentScope<'a>) {
        self.0.push(agent);
    }

    pub fn scope_of(&self, agent: &Expr) -> Option<&AgentScope<'a>> {
        let Type::Agent(index) = agent.ty else { return None };
        self.get(index)
    }

    pub fn field_names(&self, agent: &Expr) -> Vec<&'a str> {
        self.scope_of(agent).iter().flat_map(|scope| &scope.fields).map(|(name, _)| *name).collect()
    }

    pub fn field(&self, agent: &Expr, name: &str) -> Option<Entry<'a>> {
        let scope = self.scope_of(agent)?;
        let (name, place) = scope.fields.iter().rfind(|(own, _)| *own == name)?;
        let member = scope.ir.group.map(|_| agent.clone());
        let binding = place
            .clone()
            .map_or(Binding::Broken, |place| Binding::Place(Place { member, ..place }));
        Some(Entry { name, defined_at: scope.declaration_of(name), binding })
    }

    pub fn position_of(&self, faults: &mut Faults, agent: &Expr) -> Checked<Place> {
        self.field_place(faults, agent, &Name { text: "pos".to_owned(), span: agent.span })
    }

    pub fn field_place(&self, faults: &mut Faults, agent: &Expr, name: &Name) -> Checked<Place> {
        match self.field(agent, &name.text).map(|entry| entry.binding) {
            Some(Binding::Place(place)) => Ok(place),
            Some(_) => Err(Reported),
            None => Err(self.no_such_field(faults, agent, name)),
        }
    }

    pub fn no_such_field(&self, faults: &mut Faults, agent: &Expr, name: &Name) -> Reported {
        let candidates: Vec<&str> =
            self.field_names(agent).into_iter().chain(["cell", "outside", "was"]).collect();
        let help = match name.text.as_str() {
            "heading" => Some("give it one where it is declared: `facing north`".to_owned()),
            "row" | "col" => Some(format!("write `.pos.{}`", name.text)),
            word => suggestion(word, &candidates),
        };
        let owner = self
            .scope_of(agent)
            .map_or("the agent".to_owned(), |scope| format!("`{}`", scope.ir.name));
        let fault = Diagnostic::mistake(
            Mistake::UnknownName,
            format!(
                "{owner} has no {}",
                if name.text == "heading" {
                    "heading".to_owned()
                } else {
                    format!("`{}`", name.text)
                }
            ),
        );
        faults.report(fault.at(name.span).maybe_help(help))
    }

    pub fn presence(&self, member: &Expr) -> Option<Place> {
        let slot = self.scope_of(member)?.ir.group?.present?;
        Some(Place { slot, member: Some(member.clone()), ty: Type::Bool, role: Role::Plain })
    }

    /// True for all but a member that has been removed.
    pub fn is_present(&self, member: &Expr) -> Expr {
        self.presence(member).map_or(Expr::bool(true, member.span), |place| place.read(member.span))
    }

    /// The group's index and its list of numbers, if the expression is a group's name.
    pub fn whole_group(&self, value: &Expr) -> Option<(usize, Expr)> {
        let Some(Type::Agent(agent)) = value.ty.item() else { return None };
        let members = match &value.kind {
            ExprKind::Fold(fold)
                if let [Clause::For(slot, members), Clause::If(test)] = &fold.clauses[..]
                    && fold.item.as_load() == Some(*slot)
                    && *test == self.is_present(&fold.item) =>
            {
                members
            }
            _ => value,
        };
        let group = self.get(agent)?.ir.group?;
        (members.as_load() == Some(group.members)).then(|| (agent, members.clone()))
    }
}
