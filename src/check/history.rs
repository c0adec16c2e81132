//! What a run remembers: the clock, `was`, the cost, the cycle, and what results read of its paths.
//!
//! The history of one path is kept in hidden tallies. What concerns a whole search is a survey,
//! which the engine fills in. Neither exists unless a result reads it.

use super::runs::{StartStep, Zone};
use super::scope::{Place, Role};
use super::{Checked, Checker, Reported};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Change, Cost, Ending, Expr, Lets, Op, Slot, Survey, SurveyKind, Type, after,
};
use crate::library::Form;
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    pub(super) fn time(&mut self, span: Span) -> Checked<Expr> {
        match (&self.run, self.zone()) {
            (None, _) => self.advise(
                span,
                "`time` has a value only inside a run",
                "give it back with `stop … => time`",
            ),
            (_, Zone::Start) => Ok(Expr::int(0, span)),
            (Some(run), _) => Ok(Expr::load(run.time, Type::Int, span)),
        }
    }

    /// The cost of the tick so far. One real cost makes all of a run's costs real.
    pub(super) fn tick_cost(&mut self, is_real: bool) -> Place {
        self.note_cost_type(is_real);
        let slot = self.costs().tick;
        Place { slot, member: None, ty: self.slots[slot].ty.clone(), role: Role::Plain }
    }

    /// Gives the type that this pass takes the run's costs to have.
    pub(super) fn note_cost_type(&mut self, is_real: bool) -> Type {
        let key = self.run_scope().key.clone();
        let ty = self.learnt.cost_types.entry(key.clone()).or_default();
        *ty = if is_real { Type::Real } else { ty.clone() };
        self.known.cost_types.get(&key).cloned().unwrap_or_default()
    }

    fn costs(&mut self) -> Cost {
        let key = self.run_scope().key.clone();
        let ty = self.known.cost_types.get(&key).cloned().unwrap_or_default();
        let cost = self.run_scope().cost.unwrap_or_else(|| Cost {
            tick: self.new_place("cost", &ty, Role::Plain).slot,
            total: self.slot("cost", &ty),
            so_far: None,
        });
        *self.run_scope().cost.insert(cost)
    }

    pub(super) fn has_costs(&mut self) -> bool {
        let key = self.run_scope().key.clone();
        self.known.cost_types.contains_key(&key)
    }

    pub(super) fn total_cost(&mut self, span: Span) -> Checked<Expr> {
        match self.zone() {
            Zone::Result(Some(Ending::Exhausted)) => {
                self.refuse(span, "a search that is exhausted has no winning path, and so no cost")
            }
            Zone::Rules if self.asking().sees_cost => self.cost_so_far(span),
            Zone::Result(_) if self.run_kind() == Some(ast::RunKind::Game) => {
                self.advise(span, "a game has no costs", "`time` is the number of moves")
            }
            Zone::Result(_)
                if self.has_costs() && self.run_kind() != Some(ast::RunKind::Search) =>
            {
                Ok(self.points(false, span))
            }
            Zone::Result(_) if self.has_costs() => {
                let total = self.costs().total;
                Ok(Expr::load(total, self.slots[total].ty.clone(), span))
            }
            Zone::Result(_) => self.time(span),
            _ => self.advise(
                span,
                "`cost` can be read only after a stop's `=>`, and in `cost = …`",
                "to limit it, keep your own count in a `var`",
            ),
        }
    }

    /// The place's value at the start of the tick.
    pub(super) fn previous(&mut self, place: &Place, span: Span) -> Checked<Expr> {
        let Some(run) =
            self.run.as_ref().filter(|run| run.variables.iter().any(|own| own.slot == place.slot))
        else {
            return self.refuse(span, "`was` takes a run's `var`, an agent's field or `grid`");
        };
        let copy = match run.previous.iter().find(|(own, _)| *own == place.slot) {
            _ if self.zone() == Zone::Start => place.slot,
            Some((_, copy)) => *copy,
            None => {
                let info = self.slots[place.slot].clone();
                let copy = self.slot(&format!("was({})", info.name), &info.ty);
                self.run_scope().previous.push((place.slot, copy));
                copy
            }
        };
        let grows = place
            .member
            .as_ref()
            .and_then(|member| self.agent_scope(member))
            .is_some_and(|scope| scope.acting.is_some());
        Ok(if grows { place.read_or_present(copy, span) } else { place.read_from(copy, span) })
    }

    /// `cycle.start`, `best.count` and their kin.
    pub(super) fn about_run(
        &mut self,
        word: &str,
        name: &Name,
        args: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let (zone, searches) = (self.zone(), self.run.as_ref().is_some_and(|run| run.searches));
        match (word, name.text.as_str(), args) {
            ("cycle", ..) if zone != Zone::Result(Some(Ending::Cycle)) => {
                self.refuse(span, "`cycle` is known only after `stop on cycle =>`")
            }
            ("cycle", "start", _) => Ok(Expr::load(self.run_scope().cycle_start, Type::Int, span)),
            ("cycle", "length", _) => {
                Ok(Expr::load(self.run_scope().cycle_length, Type::Int, span))
            }
            ("cycle", ..) => self.refuse(name.span, "a cycle has a `start` and a `length`"),
            _ if !searches || zone != Zone::Result(None) => {
                self.refuse(span, "`best` is known only in a search, after `stop when … =>`")
            }
            _ if self.has_costs() && self.total_cost(span)?.ty == Type::Real => self.advise(
                span,
                "`best` needs whole costs, because rounding would decide which paths tie",
                "scale the costs to integers",
            ),
            (_, "count", []) => Ok(self.survey(SurveyKind::BestCount, 0, Type::Int, span)),
            (_, "visited" | "ends", [agent]) => {
                let (agent, position) = self.subject_of_history(agent)?;
                Ok(self.survey(
                    if name.text == "ends" {
                        SurveyKind::BestEnds
                    } else {
                        SurveyKind::BestVisited
                    },
                    agent,
                    position.set(),
                    span,
                ))
            }
            _ => self.refuse(span, "`best` has `count`, `visited(agent)` and `ends(agent)`"),
        }
    }

    /// The index of the agent or group, and the type of its positions.
    fn subject_of_history(&mut self, agent: &'a ast::Expr) -> Checked<(usize, Type)> {
        let value = self.expr(agent)?;
        let named =
            self.run.iter().flat_map(|run| &run.agents).position(|scope| match scope.ir.group {
                Some(group) => self
                    .whole_group(&value)
                    .is_some_and(|(_, members)| members.as_load() == Some(group.members)),
                None => self.agent_scope(&value).is_some_and(|own| own.ir.pos == scope.ir.pos),
            });
        let Some(index) = named else {
            return self
                .refuse(agent.span, "this must be the name of an agent or of a whole group");
        };
        Ok((index, self.position_of(&Expr { ty: Type::Agent(index), ..value })?.ty))
    }

    fn survey(&mut self, kind: SurveyKind, agent: usize, ty: Type, span: Span) -> Expr {
        let known = self
            .run_scope()
            .surveys
            .iter()
            .find(|survey| (survey.kind, survey.agent) == (kind, agent))
            .map(|survey| survey.slot);
        let slot = known.unwrap_or_else(|| {
            let slot = self.slot("", &ty);
            self.run_scope().surveys.push(Survey { kind, agent, slot });
            slot
        });
        Expr::load(slot, ty, span)
    }

    pub(super) fn history(
        &mut self,
        form: Form,
        args: &'a [ast::Expr],
        span: Span,
    ) -> Checked<Expr> {
        let [arg] = args else { return self.refuse(span, "this takes one argument") };
        if form == Form::Was {
            let mut lets = Lets::new();
            let place = self.whole_place(arg, &mut lets)?;
            let mut old = self.previous(&place, span)?;
            if self.listed_cells().is_some_and(|cells| cells.slot == place.slot) {
                old = super::listed::listed_grid(self.grid(span)?, old);
            }
            return Ok(after(lets, old));
        }
        if form == Form::Reached {
            return self.reached(arg, span);
        }
        let Zone::Result(ending) = self.zone() else {
            return self.advise(
                span,
                "a run's history can be read only after a stop's `=>`",
                "if rules depend on it, keep it in a `var`",
            );
        };
        let (agent, position) = self.subject_of_history(arg)?;
        let searches = self.run_scope().searches;
        let is_exhausted = searches && ending == Some(Ending::Exhausted);
        match form {
            Form::Route if is_exhausted => {
                self.refuse(span, "a search that is exhausted has no winning path, and so no route")
            }
            Form::Visited if is_exhausted => {
                Ok(self.survey(SurveyKind::Visited, agent, position.set(), span))
            }
            Form::Arrival if searches => {
                let cost =
                    if self.has_costs() { self.costs().total } else { self.run_scope().time };
                Ok(self.survey(
                    SurveyKind::Arrival,
                    agent,
                    position.map_to(self.slots[cost].ty.clone()),
                    span,
                ))
            }
            _ => {
                if form == Form::Route && self.run_scope().first_local.is_some() {
                    let name = self.run_scope().agents[agent].definition.name.span;
                    self.learnt.routed.insert(name);
                }
                self.path_tally(form, agent, position, span)
            }
        }
    }

    fn reached(&mut self, variable: &'a ast::Expr, span: Span) -> Checked<Expr> {
        if self.zone() != Zone::Result(Some(Ending::Exhausted)) || !self.run_scope().searches {
            return self.advise(
                span,
                "`reached` is known only in a search, after `stop on exhausted =>`",
                "along one path, add the values to a `tally`",
            );
        }
        match self.whole_place(variable, &mut Lets::new())? {
            Place { member: None, slot, ty, .. } => {
                Ok(self.survey(SurveyKind::Values(slot), 0, ty.set(), span))
            }
            _ => self.refuse(variable.span, "`reached` does not take a field of a group's member"),
        }
    }

    pub(super) fn path_tally(
        &mut self,
        form: Form,
        agent: usize,
        position: Type,
        span: Span,
    ) -> Checked<Expr> {
        let (op, ty) = match form {
            Form::Visited => (Op::Set, position.set()),
            Form::Arrival => (Op::Map, position.map_to(Type::Int)),
            _ => (Op::List, position.list()),
        };
        if let Some((.., slot)) = self
            .run_scope()
            .histories
            .iter()
            .find(|(own, owner, _)| (*own, *owner) == (form, agent))
        {
            return Ok(Expr::load(*slot, ty, span));
        }
        let slot = self.slot("", &ty);
        let (so_far, time) = (
            Expr::load(slot, ty.clone(), span),
            Expr::load(self.run_scope().time, Type::Int, span),
        );
        let record = self.at_each_position(agent, span, |pos| match form {
            Form::Visited => vec![ActionKind::Change(slot, Change::Insert, pos).at(span)],
            _ => {
                let is_new =
                    Expr::op(Op::Contains, vec![so_far.clone(), pos.clone()], Type::Bool, span)
                        .not();
                Action::branch(
                    is_new,
                    vec![ActionKind::Change(slot, Change::Store(pos), time).at(span)],
                    Vec::new(),
                    span,
                )
            }
        });
        let run = self.run.as_mut().ok_or(Reported)?;
        run.start.push(StartStep::Let(slot, Expr::op(op, Vec::new(), ty, span)));
        run.tallies.push(slot);
        run.histories.push((form, agent, slot));
        if form != Form::Route {
            run.recording.extend(record?);
        }
        Ok(so_far)
    }

    /// Starts to keep the routes that a `stop` among the actions reads, before any move is lowered.
    pub(super) fn keep_routes(&mut self, span: Span) -> Checked<()> {
        for agent in 0..self.run_scope().agents.len() {
            let name = self.run_scope().agents[agent].definition.name.span;
            if self.known.routed.contains(&name) {
                let position = self.position_of(&super::agents::handle(agent, span))?.ty;
                self.path_tally(Form::Route, agent, position, span)?;
            }
        }
        Ok(())
    }

    /// The tally that this agent's moves are added to, if a result reads its route.
    pub(super) fn route_tally(&self, agent: &Expr) -> Option<Slot> {
        let histories = &self.run.as_ref()?.histories;
        histories
            .iter()
            .find(|(form, owner, _)| *form == Form::Route && agent.ty == Type::Agent(*owner))
            .map(|(.., slot)| *slot)
    }
}
