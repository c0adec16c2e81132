//! Lowers what agents are asked and what they do. A group keeps each field in a list, and a member
//! is its index.

use super::scope::{Binding, Place, Scope};
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    self, ActionKind, Block, Comparison, Expr, Label, Lets, Op, Type, after, lets_then,
};
use crate::syntax::ast::{self, Name, Statement, StatementKind};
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

pub fn handle(agent: usize, span: Span) -> Expr {
    Expr::constant(Value::Int(0), Type::Agent(agent), span)
}

impl<'a> Checker<'a> {
    pub(super) fn agent_scope(&self, agent: &Expr) -> Option<&AgentScope<'a>> {
        let Type::Agent(index) = agent.ty else { return None };
        self.run.as_ref()?.agents.get(index)
    }

    pub(super) fn field_names(&self, agent: &Expr) -> Vec<&'a str> {
        self.agent_scope(agent)
            .iter()
            .flat_map(|scope| &scope.fields)
            .map(|(name, _)| *name)
            .collect()
    }

    pub(super) fn agent_field(&self, agent: &Expr, name: &str) -> Option<Binding<'a>> {
        let scope = self.agent_scope(agent)?;
        let (_, place) = scope.fields.iter().rev().find(|(own, _)| *own == name)?;
        let member = scope.ir.group.map(|_| agent.clone());
        Some(
            place
                .clone()
                .map_or(Binding::Broken, |place| Binding::Place(Place { member, ..place })),
        )
    }

    pub(super) fn position_of(&mut self, agent: &Expr) -> Checked<Place> {
        self.field_place(agent, &Name { text: "pos".to_owned(), span: agent.span })
    }

    pub(super) fn field_place(&mut self, agent: &Expr, name: &Name) -> Checked<Place> {
        match self.agent_field(agent, &name.text) {
            Some(Binding::Place(place)) => Ok(place),
            Some(_) => Err(Reported),
            None => Err(self.no_such_field(agent, name)),
        }
    }

    pub(super) fn no_such_field(&mut self, agent: &Expr, name: &Name) -> Reported {
        let candidates: Vec<&str> =
            self.field_names(agent).into_iter().chain(["cell", "outside", "was"]).collect();
        let help = match name.text.as_str() {
            "heading" => Some("give it one where it is declared: `facing north`".to_owned()),
            "row" | "col" => Some(format!("write `.pos.{}`", name.text)),
            word => Self::suggestion(word, &candidates),
        };
        let owner = self
            .agent_scope(agent)
            .map_or("the agent".to_owned(), |scope| format!("`{}`", scope.ir.name));
        let fault = Diagnostic::scenario(format!(
            "{owner} has no {}",
            if name.text == "heading" { "heading".to_owned() } else { format!("`{}`", name.text) }
        ));
        self.report(Box::new(Diagnostic { help, ..*fault.at(name.span) }))
    }

    pub(super) fn acting_agent(&mut self, what: &str, span: Span) -> Checked<Expr> {
        match self.scope.agent.clone() {
            Some(agent) => Ok(agent.at(span)),
            None => self.advise(
                span,
                format!("{what} needs an agent, and none is acting here"),
                "name the agent, as in `robot.pos` or `as robot { … }`",
            ),
        }
    }

    pub(super) fn agent_member(&mut self, agent: Expr, name: &Name) -> Checked<Expr> {
        let span = name.span;
        if self.agent_field(&agent, &name.text).is_some()
            || !matches!(name.text.as_str(), "cell" | "outside" | "was")
        {
            return self.field_place(&agent, name).map(|place| place.read(span));
        }
        let place = self.position_of(&agent)?;
        match name.text.as_str() {
            "cell" => self.cell_at(place.read(span)),
            "was" => self.previous(&place, span),
            _ => {
                self.evidence.outside.push(span);
                Ok(Expr::op(Op::Inside, vec![self.grid(span)?, place.read(span)], Type::Bool, span)
                    .not())
            }
        }
    }

    /// Two different agents on one position.
    pub(super) fn meeting(&mut self, left: Expr, right: Expr) -> Checked<Expr> {
        if let Some(other) =
            [&left, &right].into_iter().find(|side| !matches!(side.ty, Type::Agent(_)))
        {
            return self.advise(
                other.span,
                format!("`meets` takes two agents, but this is {}", other.ty),
                "compare positions with `==`",
            );
        }
        let mut lets = Lets::new();
        let (left, right) =
            (self.share_briefly(left, "", &mut lets), self.share_briefly(right, "", &mut lets));
        let together = self
            .position_of(&left)?
            .read(left.span)
            .compare(Comparison::Equal, self.position_of(&right)?.read(right.span));
        Ok(after(
            lets,
            if left.ty == right.ty {
                together.and(left.compare(Comparison::NotEqual, right))
            } else {
                together
            },
        ))
    }

    /// What the agent, or each member in turn, does in a tick.
    pub(super) fn agent_turn(
        &mut self,
        index: usize,
        agent: &'a ast::Agent,
        span: Span,
    ) -> Checked<Block> {
        let actions: Vec<&Statement> = agent
            .body
            .iter()
            .filter(|statement| !matches!(statement.kind, StatementKind::Var(_)))
            .collect();
        let ty = Type::Agent(index);
        let number = agent.is_group.then(|| self.slot(&agent.name.text, &ty));
        let member =
            number.map_or(handle(index, span), |number| Expr::load(number, ty.clone(), span));
        let body = self
            .within_scope(Scope { agent: Some(member), ..Scope::default() }, |this| {
                this.sequence(&actions)
            })?;
        let turn = vec![ActionKind::Labelled(Label::Agent(index, number), body).at(span)];
        let AgentScope { ir, sorts, acting, .. } = &self.run_scope().agents[index];
        let (Some((group, number)), pos, sorts, acting) =
            (ir.group.zip(number), ir.pos, *sorts, *acting)
        else {
            return Ok(turn);
        };
        let mut order = match acting {
            Some(count) => super::spawn::first_members(self.load(count, span), index),
            None => self.load(group.members, span),
        };
        if sorts {
            order = Expr::op(
                Op::ReadingOrder,
                vec![order.clone(), Expr::load(pos, self.slots[pos].ty.clone(), span)],
                order.ty,
                span,
            );
        }
        let goes_on = self.has_not_jumped(&turn, span).unwrap_or(Expr::bool(true, span));
        Ok(vec![self.each(number, order, turn, goes_on, span)])
    }

    pub(super) fn act_as(&mut self, agent: &'a ast::Expr, body: &'a [Statement]) -> Checked<Block> {
        let mut lets = Lets::new();
        let agent = self.expr(agent).map(|agent| self.share(agent, "", &mut lets))?;
        if !matches!(agent.ty, Type::Agent(_)) {
            return self
                .refuse(agent.span, format!("`as` takes an agent, but this is {}", agent.ty));
        }
        let body = self.within_scope(
            Scope { agent: Some(agent), here: None, ..self.scope.clone() },
            |this| this.block(body),
        )?;
        Ok(lets_then(lets, body))
    }
}
