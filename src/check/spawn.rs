//! Lowers `spawn`, and keeps a group that grows in order.
//!
//! In such a group `remove` only marks a member. At the end of each tick those that remain are
//! numbered again from 0, so a state holds no trace of the others.

use super::agents::AgentScope;
use super::scope::{Role, Scope};
use super::{Checked, Checker, all};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Clause, Expr, ExprKind, Group, Lets, Op, Slot, Stop, Type,
    Usage, lets_then,
};
use crate::syntax::ast::{self, Name, StatementKind};

/// The members with the numbers below `count`.
pub fn first_members(count: Expr, agent: usize) -> Expr {
    let span = count.span;
    Expr::op(Op::Range, vec![Expr::int(0, span), count.plus(-1)], Type::Agent(agent).list(), span)
}

impl<'a> Checker<'a> {
    /// What the group's name means.
    pub(super) fn members_of(&mut self, agent: usize, group: Group, span: Span) -> Expr {
        let members = self.load(group.members, span);
        if self.run_scope().agents[agent].acting.is_none() {
            return members;
        }
        let slot = self.slot("", &Type::Agent(agent));
        let member = self.load(slot, span);
        let clauses = vec![Clause::For(slot, members), Clause::If(self.is_present(&member))];
        Expr::list_of(member, clauses)
    }

    /// The group's index and its list of numbers, if the expression is a group's name.
    pub(super) fn whole_group(&self, value: &Expr) -> Option<(usize, Expr)> {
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
        let group = self.run.as_ref()?.agents.get(agent)?.ir.group?;
        (members.as_load() == Some(group.members)).then(|| (agent, members.clone()))
    }

    pub(super) fn spawn(&mut self, spawn: &'a ast::Spawn, span: Span) -> Checked<Block> {
        let is_it =
            |scope: &AgentScope| scope.ir.name == spawn.group.text && scope.ir.group.is_some();
        let Some(agent) = self.run.iter().flat_map(|run| &run.agents).position(is_it) else {
            let message = format!("`{}` is not a group of this run", spawn.group.text);
            return self.advise(
                spawn.group.span,
                message,
                "declare it with `agents`; one that starts empty is `at []`",
            );
        };
        let scope = &self.run_scope().agents[agent];
        let (ir, definition, fields) = (scope.ir.clone(), scope.definition, scope.fields.clone());
        self.learnt.growing.insert(definition.name.span);
        self.learnt.uses_remove = true;
        let mut lets = Lets::new();
        let number = Expr { ty: Type::Agent(agent), ..self.load(ir.pos, span).length() };
        let member = self.share(number, "", &mut lets);
        let given = self.given_fields(spawn, &member, &mut lets)?;
        let mut block = Block::new();
        for (name, place) in fields {
            let Some(place) = place else { continue };
            let value = match given.iter().rfind(|(own, _)| *own == name) {
                Some((_, value)) => value.clone(),
                None => self.first_value(definition, name, &member, span)?,
            };
            let value = self.coerce(value, &place.ty, &format!("`{name}`"))?;
            let value = self.admitted(value, &place.role, name);
            block.push(ActionKind::Change(place.slot, Change::Insert, value).at(span));
        }
        for Group { members, present } in ir.group.into_iter() {
            let added = present
                .map(|present| (present, Expr::bool(true, span)))
                .into_iter()
                .chain([(members, member.clone())]);
            block.extend(
                added.map(|(slot, value)| ActionKind::Change(slot, Change::Insert, value).at(span)),
            );
        }
        Ok(lets_then(lets, block))
    }

    fn given_fields(
        &mut self,
        spawn: &'a ast::Spawn,
        member: &Expr,
        lets: &mut Lets,
    ) -> Checked<Vec<(&'a str, Expr)>> {
        self.check_axis_order(&spawn.place)?;
        let placed = [("pos", &spawn.place)]
            .into_iter()
            .chain(spawn.facing.iter().map(|facing| ("heading", facing)));
        let named = spawn.fields.iter().map(|(name, value)| (name.text.as_str(), name.span, value));
        all(placed.map(|(name, value)| (name, value.span, value)).chain(named).map(
            |(name, span, value)| {
                self.field_place(member, &Name { text: name.to_owned(), span })?;
                Ok((name, self.expr(value).map(|value| self.share(value, "", lets))?))
            },
        ))
    }

    /// What the group's declaration gives a field, worked out now.
    fn first_value(
        &mut self,
        definition: &'a ast::Agent,
        name: &str,
        member: &Expr,
        span: Span,
    ) -> Checked<Expr> {
        let declares = |statement: &'a ast::Statement| match &statement.kind {
            StatementKind::Var(variable)
                if variable.pattern.names().iter().any(|own| own.text == name) =>
            {
                Some(variable)
            }
            _ => None,
        };
        let scope = Scope { agent: Some(member.clone()), ..Scope::default() };
        self.within_scope(scope, |this| {
            match (definition.body.iter().find_map(declares), &definition.facing) {
                (Some(variable), _) => {
                    let value = this.expr(&variable.value);
                    let parts = this.destructure(&variable.pattern, value).into_iter();
                    let (_, part) = parts
                        .into_iter()
                        .find(|(own, _)| *own == name)
                        .expect("it declares the name");
                    this.read_binding(part, &definition.name)
                }
                (None, Some(facing)) if name == "heading" => this.expr(&facing.value),
                _ => {
                    let place = this.field_place(member, &Name { text: name.to_owned(), span })?;
                    this.run_scope().left_blank.push((place.slot, span));
                    Ok(Expr::blank(&place.ty, span))
                }
            }
        })
    }

    /// The tick, with what it needs before and after it for each group that grows.
    pub(super) fn with_births(
        &mut self,
        mut tick: Block,
        stops: &[Stop],
        span: Span,
    ) -> Checked<Block> {
        let run = self.run.as_ref().expect("a run is being lowered");
        let used = stops
            .iter()
            .chain(&run.action_stops)
            .flat_map(Stop::exprs)
            .fold(Usage::of(&tick), Usage::and_expr);
        if let Some((slot, spawn)) = run.left_blank.iter().find(|(slot, _)| used.loads(*slot)) {
            let name = self.slots[*slot].name.rsplit('.').next().unwrap_or_default().to_owned();
            return self.advise(
                *spawn,
                format!("the new member needs its `{name}`"),
                format!("add `with {name} = …`"),
            );
        }
        for agent in 0..self.run_scope().agents.len() {
            let AgentScope { ir, acting, .. } = &self.run_scope().agents[agent];
            let (Some((group, acting)), pos) = (ir.group.zip(*acting), ir.pos) else { continue };
            self.check_no_member_is_kept(agent, group)?;
            tick.insert(0, ActionKind::Let(acting, self.load(pos, span).length()).at(span));
            tick.extend(self.renumbering(agent, group));
        }
        Ok(tick)
    }

    fn check_no_member_is_kept(&mut self, agent: usize, group: Group) -> Checked<()> {
        let run = self.run.as_ref().expect("a run is being lowered");
        let lasting =
            run.start.iter().map(|step| step.slot()).filter(|slot| !run.carried.contains(slot));
        let keeps_member = |slot: &Slot| {
            *slot != group.members
                && self.slots[*slot].ty.mentions(&|part| *part == Type::Agent(agent))
        };
        let Some(slot) = lasting.into_iter().find(keeps_member) else { return Ok(()) };
        let name = &run.agents[agent].definition.name;
        let message = format!(
            "`{}` keeps a member of `{}`, which `spawn` adds to",
            self.slots[slot].name, name.text
        );
        self.advise(
            name.span,
            message,
            "give the members a field that tells them apart, and keep that",
        )
    }

    fn renumbering(&mut self, agent: usize, group: Group) -> Block {
        // A trace does not show what has no place in the scenario.
        let span = Span::default();
        let (slot, kept) =
            (self.slot("", &Type::Agent(agent)), self.slot("", &Type::Agent(agent).list()));
        let (member, run) =
            (self.load(slot, span), self.run.as_ref().expect("a run is being lowered"));
        // The result of a `stop` among the actions may name a member.
        let has_stopped = run.stopped.map(|flag| self.load(flag, span).is(0).not());
        let stays = has_stopped.into_iter().fold(self.is_present(&member), Expr::or);
        let staying = Expr::list_of(
            member.clone(),
            vec![Clause::For(slot, self.load(group.members, span)), Clause::If(stays)],
        );
        let fields: Vec<Slot> = run.agents[agent]
            .fields
            .iter()
            .filter_map(|(_, place)| Some(place.as_ref()?.slot))
            .collect();
        let for_kept = |slot_to_set, value| {
            Action::assign(
                slot_to_set,
                Expr::list_of(value, vec![Clause::For(slot, self.load(kept, span))]),
                span,
            )
        };
        let own = |field: Slot| self.load(field, span).item(member.clone());
        let copies =
            run.previous.iter().filter(|(field, _)| fields.contains(field)).map(|(field, copy)| {
                let place = super::scope::Place {
                    slot: *field,
                    member: Some(member.clone()),
                    ty: own(*field).ty,
                    role: Role::Plain,
                };
                for_kept(*copy, place.read_or_present(*copy, span))
            });
        let moves =
            fields.iter().copied().chain(group.present).map(|field| for_kept(field, own(field)));
        let count = self.load(kept, span).length();
        let moves = moves
            .chain([Action::assign(group.members, first_members(count.clone(), agent), span)])
            .collect();
        let is_whole =
            count.compare(crate::ir::Comparison::Equal, self.load(group.members, span).length());
        let opening = [ActionKind::Let(kept, staying).at(span)].into_iter().chain(copies);
        opening.chain(Action::branch(is_whole, Vec::new(), moves, span)).collect()
    }
}
