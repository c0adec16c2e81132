//! What a name means where it is used.

use std::sync::Arc;

use super::authoring::GeneratorScope;
use super::runs::Zone;
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Expr, InlinedCall, Lets, Op, Slot, Type};
use crate::library;
use crate::syntax::ast::{self, Name, Pattern};
use crate::value::Value;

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

/// Something that can be assigned to.
#[derive(Clone)]
pub struct Place {
    pub slot: Slot,
    /// For a group's field, the member's number. The slot then holds a list.
    pub member: Option<Expr>,
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    Plain,
    Ranged(Box<(Expr, Expr)>),
    Position,
    Tally,
    Defaulted(Box<Expr>),
}

impl Place {
    pub fn read(&self, span: Span) -> Expr {
        self.read_from(self.slot, span)
    }

    /// `read_from` for a member that may be newer than the copy, and then has its present value.
    pub fn read_or_present(&self, copy: Slot, span: Span) -> Expr {
        let Some(member) = &self.member else { return self.read_from(copy, span) };
        let args =
            vec![Expr::load(copy, self.ty.clone().list(), span), member.clone(), self.read(span)];
        Expr::op(Op::Lookup, args, self.ty.clone(), span)
    }

    /// Reads this place in a copy of its slot.
    pub fn read_from(&self, slot: Slot, span: Span) -> Expr {
        match &self.member {
            None => Expr::load(slot, self.ty.clone(), span),
            Some(member) => Expr::op(
                Op::Index,
                vec![Expr::load(slot, self.ty.clone().list(), span), member.clone()],
                self.ty.clone(),
                span,
            ),
        }
    }
}

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub locals: Vec<(&'a str, Binding<'a>)>,
    pub home: Home,
    /// The agent that is acting.
    pub agent: Option<Expr>,
    /// What `pos` and `cell` speak of in a wall or in `cells`.
    pub here: Option<Expr>,
    pub in_comprehension: bool,
    pub generator: Option<GeneratorScope>,
    /// The innermost call of a function that is being inlined.
    pub inlining: Option<Arc<InlinedCall>>,
}

impl<'a> Checker<'a> {
    /// The scenario's own meaning for a name, if it has one.
    pub(super) fn lookup(&self, name: &str) -> Option<Binding<'a>> {
        let among = |names: &[(&'a str, Binding<'a>)]| {
            names.iter().rev().find(|(own, _)| *own == name).map(|(_, binding)| binding.clone())
        };
        let global = || self.globals.get(name).cloned();
        let in_run = || {
            let own_field = self
                .scope
                .agent
                .as_ref()
                .filter(|_| !matches!(name, "pos" | "heading"))
                .and_then(|agent| self.agent_field(agent, name));
            own_field.or_else(|| among(&self.run.as_ref()?.names))
        };
        among(&self.scope.locals).or_else(|| match self.scope.home {
            Home::Top => global().or_else(in_run).or_else(|| self.top_name(name)),
            Home::Run => in_run().or_else(global).or_else(|| self.top_name(name)),
            Home::Library => None,
        })
    }

    pub(super) fn name(&mut self, name: &'a Name) -> Checked<Expr> {
        match self.lookup(&name.text) {
            Some(binding) => self.read_binding(binding, name),
            None => self.built_in(name),
        }
    }

    pub(super) fn read_binding(&mut self, binding: Binding<'a>, name: &'a Name) -> Checked<Expr> {
        let (text, span) = (&name.text, name.span);
        match binding {
            Binding::Value(value) => Ok(value.at(span)),
            Binding::Place(Place { role: Role::Tally, .. })
                if !matches!(self.zone(), Zone::Result(_)) =>
            {
                self.advise(
                    span,
                    format!("the tally `{text}` can be read only after a stop's `=>`"),
                    "declare it with `var` if rules or conditions depend on it",
                )
            }
            Binding::Place(place) => Ok(place.read(span)),
            Binding::Run(run) => self.call_run(run, Vec::new(), None, span),
            Binding::Pending(statement, value) => {
                self.define_global(statement, value, span)?;
                self.read_binding(self.globals[text.as_str()].clone(), name)
            }
            Binding::Function(..) => self.advise(
                span,
                format!("`{text}` is a function"),
                format!("call it: `{text}(…)`"),
            ),
            Binding::Rule(..) => self
                .refuse(span, format!("`{text}` is a rule, which is an action and has no value")),
            Binding::Broken => Err(Reported),
        }
    }

    fn built_in(&mut self, name: &Name) -> Checked<Expr> {
        let span = name.span;
        match name.text.as_str() {
            "grid" => self.grid_value(span),
            "time" => self.time(span),
            "cost" => self.total_cost(span),
            "pos" => self.here(span),
            "cell" => self.here(span).and_then(|pos| self.cell_at(pos)),
            "self" => self.acting_agent("`self`", span),
            "heading" | "outside" | "was" => {
                let agent = self.acting_agent(&format!("`{}`", name.text), span)?;
                self.agent_member(agent, name)
            }
            text if let Some(value) = self.about_game(text, span) => value,
            text => {
                self.learnt.uses_never |= text == "never";
                match library::constant(text, self.rank(span)) {
                    Some(value) => {
                        Ok(Expr::constant(value.clone(), type_of_constant(&value), span))
                    }
                    None => Err(self.unknown(name, "name")),
                }
            }
        }
    }

    pub(super) fn current_grid(&self, span: Span) -> Option<Expr> {
        match &self.run {
            Some(run) => run.grid.as_ref().map(|place| place.read(span)),
            None => match &self.scope.generator {
                Some(generator) => generator.grid.as_ref().map(|place| place.read(span)),
                None => self.outer_grid(span),
            },
        }
    }

    /// How many coordinates a position has here.
    pub(super) fn rank(&self, span: Span) -> u8 {
        self.current_grid(span).and_then(|grid| grid.ty.grid()).map_or(2, |grid| grid.rank)
    }

    pub(super) fn grid(&mut self, span: Span) -> Checked<Expr> {
        match self.current_grid(span) {
            Some(grid) => Ok(grid),
            None if self.evidence.grid_is_broken => Err(Reported),
            None => self.advise(
                span,
                "this needs a grid, and there is none here",
                "read one in `input`, or give the run one: `search on blank(8, 8) { … }`",
            ),
        }
    }

    /// What `grid` means. Of a run on a listed grid, `grid` gives only the indexes.
    pub(super) fn grid_value(&mut self, span: Span) -> Checked<Expr> {
        let (grid, cells) = (self.grid(span)?, self.listed_cells());
        Ok(cells.map_or(grid.clone(), |cells| super::listed::listed_grid(grid, cells.read(span))))
    }

    pub(super) fn listed_cells(&self) -> Option<Place> {
        self.run.as_ref()?.cells.clone()
    }

    pub(super) fn here(&mut self, span: Span) -> Checked<Expr> {
        match self.scope.here.clone() {
            Some(here) => Ok(here.at(span)),
            None => self
                .acting_agent("this", span)
                .and_then(|agent| self.position_of(&agent))
                .map(|place| place.read(span)),
        }
    }

    /// Runs `lower` with locals of its own.
    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let locals = self.scope.locals.len();
        let lowered = lower(self);
        self.scope.locals.truncate(locals);
        lowered
    }

    pub(super) fn within_scope<T>(
        &mut self,
        scope: Scope<'a>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let lowered = lower(self);
        self.scope = outer;
        lowered
    }

    /// Lowers a definition at a place that uses it, without the locals of that place.
    pub(super) fn inline<T>(
        &mut self,
        definition: Span,
        home: Home,
        site: Span,
        lower: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.is_open(definition) {
            let fault = Diagnostic::scenario("this definition depends on itself")
                .label(definition, "defined here")
                .label(site, "used here");
            return Err(self.report(fault.help(
                "only a `fn` can call itself; loop with `while`, `repeat` or a comprehension",
            )));
        }
        self.enter(definition, home, site, lower)
    }

    pub(super) fn is_open(&self, definition: Span) -> bool {
        self.calls.iter().any(|(open, _)| *open == definition)
    }

    /// `inline`, for a definition that may be open already.
    pub(super) fn enter<T>(
        &mut self,
        definition: Span,
        home: Home,
        site: Span,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.used.insert(definition);
        self.calls.push((definition, site));
        let scope = Scope {
            locals: Vec::new(),
            home,
            agent: self.scope.agent.clone(),
            here: self.scope.here.clone(),
            in_comprehension: self.scope.in_comprehension,
            generator: self.scope.generator.clone(),
            inlining: self.scope.inlining.clone(),
        };
        let landings = std::mem::take(&mut self.landings);
        let lowered = self.within_scope(scope, lower);
        self.landings = landings;
        self.calls.pop();
        lowered
    }

    /// An expression that can be used many times and later, for the price of one `Let` at most.
    pub(super) fn share(&mut self, value: Expr, name: &str, lets: &mut Lets) -> Expr {
        if value.is_trivial() && value.reads().is_disjoint(&self.mutable) {
            return value;
        }
        let slot = self.slot(name, &value.ty);
        let load = Expr::load(slot, value.ty.clone(), value.span);
        lets.push((slot, value));
        load
    }

    /// Like `share`, inside one expression, where no slot can change.
    pub(super) fn share_briefly(&mut self, value: Expr, name: &str, lets: &mut Lets) -> Expr {
        if value.is_trivial() { value } else { self.share(value, name, lets) }
    }

    /// The names of a pattern with their parts of `value`, which must be cheap to repeat.
    pub(super) fn destructure(
        &mut self,
        pattern: &'a Pattern,
        value: Checked<Expr>,
    ) -> Vec<(&'a str, Binding<'a>)> {
        match (pattern, value) {
            (Pattern::Name(name), Ok(value)) => {
                self.note_type(name.span, &value.ty);
                return vec![(&name.text, Binding::Value(value))];
            }
            (Pattern::Tuple(parts, _), Ok(value)) if value.ty.fields().len() == parts.len() => {
                return parts
                    .iter()
                    .enumerate()
                    .flat_map(|(index, part)| {
                        self.destructure(part, Ok(value.clone().field(index)))
                    })
                    .collect();
            }
            (Pattern::Tuple(parts, _), Ok(value)) if matches!(value.ty, Type::Hole(_)) => {
                let fields: Vec<Type> = parts.iter().map(|part| self.hole(part.span())).collect();
                let ty = Type::tuple(fields);
                self.unify(&value.ty, &ty);
                return self.destructure(pattern, Ok(Expr { ty, ..value }));
            }
            (Pattern::Tuple(parts, span), Ok(value)) => {
                _ = self.refuse::<()>(
                    *span,
                    format!(
                        "this takes a tuple of {} apart, but it gets {}",
                        parts.len(),
                        value.ty
                    ),
                );
            }
            (_, Err(Reported)) => {}
        }
        pattern.names().into_iter().map(|name| (name.text.as_str(), Binding::Broken)).collect()
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: Checked<Expr>) {
        let names = self.destructure(pattern, value);
        self.scope.locals.extend(names);
    }

    /// A fresh slot for a pattern that a loop or a choice fills with items of this type.
    pub(super) fn bind_item(&mut self, pattern: &'a Pattern, ty: &Type, span: Span) -> Slot {
        let slot = self.slot(if let Pattern::Name(name) = pattern { &name.text } else { "" }, ty);
        self.bind(pattern, Ok(Expr::load(slot, ty.clone(), span)));
        slot
    }
}

/// Of one of the library's constants.
fn type_of_constant(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Int(_) => Type::Int,
        Value::Turn(_) => Type::Turn,
        Value::List(directions) => type_of_constant(&directions[0]).list(),
        Value::Pair(..) => Type::position(2),
        _ => Type::position(3),
    }
}
