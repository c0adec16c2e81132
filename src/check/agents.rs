//! Lowers agents and groups. A group keeps each field in a list, and a member is its index.

use super::forms::on_grid;
use super::runs::StartStep;
use super::scope::{Binding, Lets, Place, Role, Scope, after};
use super::{Checked, Checker, Reported, all};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{
    self, Action, ActionKind, Block, Change, Clause, Comparison, Expr, Fold, FoldKind, Group,
    Label, Op, Slot, Type, Usage,
};
use crate::syntax::ast::{self, Choice, Name, Statement, StatementKind};
use crate::value::Value;

pub struct AgentScope<'a> {
    pub ir: ir::Agent,
    /// `None` for a field whose declaration has a mistake.
    pub fields: Vec<(&'a str, Option<Place>)>,
    /// Whether a group acts in reading order, having been found on the map.
    sorts: bool,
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

    pub(super) fn declare_agent(&mut self, agent: &'a ast::Agent) -> Checked<()> {
        let (index, span) = (self.run_scope().agents.len(), agent.name.span);
        let group = agent.is_group.then(|| Group {
            members: self
                .start_place(&agent.name.text, &Type::Agent(index).list(), Role::Plain)
                .slot,
            present: self
                .known
                .uses_remove
                .then(|| self.start_place("", &Type::Bool.list(), Role::Plain).slot),
        });
        let ir = ir::Agent { name: agent.name.text.clone(), pos: Slot(0), heading: None, group };
        self.run_scope().agents.push(AgentScope { ir, fields: Vec::new(), sorts: false });
        let value = group.map_or(handle(index, span), |group| {
            Expr::load(group.members, Type::Agent(index).list(), span)
        });
        let member = if agent.is_group {
            Expr::load(self.slot("", &Type::Agent(index)), Type::Agent(index), span)
        } else {
            value.clone()
        };

        let placed = if agent.is_group {
            self.place_group(agent, &member)
        } else {
            self.place_single(agent, &member)
        };
        if placed.is_err() {
            self.run_scope().agents[index].fields.push(("pos", None));
        }
        let scope = Scope { agent: Some(member.clone()), ..Scope::default() };
        let fields = self.within_scope(scope, |this| this.declare_fields(agent, &member));
        self.declare_in_run(&agent.name, Binding::Value(value));
        placed.and(fields)
    }

    fn declare_fields(&mut self, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
        let facing = agent.facing.as_ref().map(|Choice { any, value }| {
            let ty = self.position_of(member).map(|place| place.ty);
            let value =
                self.expr(value).and_then(|value| self.start_choice(*any, value, agent.is_group));
            let value = value.and_then(|value| self.coerce(value, &ty?, "a heading"));
            self.add_field(member, "heading", value.map(|value| (Role::Plain, value)))
        });
        let variables = agent.body.iter().filter_map(|statement| {
            if let StatementKind::Var(variable) = &statement.kind { Some(variable) } else { None }
        });
        let variables = all(variables.map(|variable| {
            let mut lets = Lets::new();
            let mut declared = self.variable(variable, &mut lets);
            if agent.is_group
                && lets
                    .iter()
                    .any(|(_, end)| member.as_load().is_some_and(|member| end.loads(member)))
            {
                declared = self.refuse(
                    variable.name.span,
                    "a range must be the same for all members of a group",
                );
            }
            self.run_scope()
                .start
                .extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));
            self.add_field(member, &variable.name.text, declared)
        }));
        facing.transpose().and(variables).map(|_| ())
    }

    /// The value, or with `any` one item of it.
    fn start_choice(&mut self, any: Option<Span>, value: Expr, in_group: bool) -> Checked<Expr> {
        let Some(any) = any else { return Ok(value) };
        if in_group {
            return self.advise(
                any,
                "a group's start cannot branch",
                "let each member choose in its first tick",
            );
        }
        self.allow_branching("`any`", any)?;
        let (source, ty) = self.source(value)?;
        let (slot, span) = (self.slot("", &ty), source.span);
        self.run_scope().start.push(StartStep::Choose(slot, source));
        Ok(Expr::load(slot, ty, span))
    }

    /// Gives every member the field, with a first value that may read `member`.
    fn add_field(
        &mut self,
        member: &Expr,
        name: &'a str,
        declared: Checked<(Role, Expr)>,
    ) -> Checked<()> {
        let Type::Agent(index) = member.ty else { return Err(Reported) };
        let ir = self.run_scope().agents[index].ir.clone();
        let place = declared.map(|(role, value)| {
            let ty = value.ty.clone();
            let value = ir.group.map_or(value.clone(), |group| for_members(group, member, value));
            let place = self.start_place(&format!("{}.{name}", ir.name), &value.ty, role);
            self.run_scope().start.push(StartStep::Let(place.slot, value));
            Place { ty, ..place }
        });
        let scope = &mut self.run_scope().agents[index];
        match (name, &place) {
            ("pos", Ok(place)) => scope.ir.pos = place.slot,
            ("heading", Ok(place)) => scope.ir.heading = Some(place.slot),
            _ => {}
        }
        scope.fields.push((name, place.clone().ok()));
        place.map(|_| ())
    }

    fn names_cells(value: &Expr) -> bool {
        value.ty.rank().is_none()
            && value.ty.item().is_none_or(|item| matches!(item, Type::Char | Type::Int))
    }

    fn add_position(&mut self, member: &Expr, place: Expr) -> Checked<()> {
        let rank =
            self.current_grid(place.span).and_then(|grid| grid.ty.grid()).map(|grid| grid.rank);
        let ty = Type::position(rank.or(place.ty.rank()).unwrap_or(2));
        let place = self.coerce(place, &ty, "an agent's place")?;
        let place = self.admitted(Expr { ty, ..place }, &Role::Position, "");
        self.add_field(member, "pos", Ok((Role::Position, place)))
    }

    fn place_single(&mut self, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
        if agent.each.is_some() {
            return self.advise(agent.name.span, "`for` makes a group", "write `agents`");
        }
        let Choice { any, value } = &agent.place;
        self.check_axis_order(value)?;
        let mut place = self.expr(value)?;
        if Self::names_cells(&place) {
            place = self.library(
                if any.is_some() { "find_all" } else { "find" },
                vec![place],
                value.span,
            )?;
        }
        let place = self.start_choice(*any, place, false)?;
        self.add_position(member, place)
    }

    fn place_group(&mut self, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
        let (Type::Agent(index), span) = (member.ty.clone(), agent.place.value.span) else {
            return Err(Reported);
        };
        self.check_axis_order(&agent.place.value)?;
        // One row for each member: its place, then the names that `for` binds.
        let names = agent.each.as_ref().map_or(Vec::new(), |each| each.pattern.names());
        let rows = self.scoped(|this| {
            let clauses = agent.each.as_ref().map(|each| this.clause(each)).transpose()?;
            let place = this
                .expr(&agent.place.value)
                .and_then(|place| this.start_choice(agent.place.any, place, true))?;
            let found = |this: &mut Self, function, place| {
                if Self::names_cells(&place) {
                    this.library(function, vec![place], span)
                } else {
                    Ok(place)
                }
            };
            let mut fold = match clauses {
                Some(clauses) => Fold {
                    kind: FoldKind::Collect,
                    clauses,
                    item: found(this, "find", place)?,
                    otherwise: None,
                },
                None => {
                    let places = found(this, "find_all", place)?;
                    this.run_scope().agents[index].sorts = matches!(places.ty, Type::Set(_));
                    this.over(places)?
                }
            };
            let columns =
                [Ok(fold.item.clone())].into_iter().chain(names.iter().map(|name| this.name(name)));
            fold.item = Expr::tuple(all(columns)?, span);
            Ok(Expr::fold(fold.clone(), fold.item.ty.list(), span))
        })?;
        let mut lets = Lets::new();
        let rows = self.share(rows, "", &mut lets);
        let last = self.library("count", vec![rows.clone()], span).and_then(|count| {
            self.operate(ast::Operator::Subtract, count, Expr::int(1, span), span)
        })?;
        let group = self.run_scope().agents[index].ir.group.ok_or(Reported)?;
        lets.push((
            group.members,
            Expr::op(Op::Range, vec![Expr::int(0, span), last], member.ty.clone().list(), span),
        ));
        lets.extend(
            group
                .present
                .map(|present| (present, for_members(group, member, Expr::bool(true, span)))),
        );
        self.run_scope()
            .start
            .extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));

        let row = Expr::op(
            Op::Index,
            vec![rows.clone(), member.clone()],
            rows.ty.item().unwrap_or_default(),
            span,
        );
        for (column, name) in names.into_iter().enumerate() {
            self.add_field(member, &name.text, Ok((Role::Plain, row.clone().field(column + 1))))?;
        }
        self.add_position(member, row.field(0))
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
        let AgentScope { ir, sorts, .. } = &self.run_scope().agents[index];
        let (Some((group, number)), pos, sorts) = (ir.group.zip(number), ir.pos, *sorts) else {
            return Ok(turn);
        };
        let mut order = Expr::load(group.members, ty.list(), span);
        if sorts {
            order = Expr::op(
                Op::ReadingOrder,
                vec![order.clone(), Expr::load(pos, self.slots[pos].ty.clone(), span)],
                order.ty,
                span,
            );
        }
        Ok(vec![self.each(number, order, turn, span)])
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
        Ok(super::actions::lets_then(lets, body))
    }

    fn presence(&self, member: &Expr) -> Option<Place> {
        let slot = self.agent_scope(member)?.ir.group?.present?;
        Some(Place { slot, member: Some(member.clone()), ty: Type::Bool, role: Role::Plain })
    }

    /// A loop, which passes over a member that has been removed since the loop began.
    pub(super) fn each(&self, slot: Slot, source: Expr, body: Block, span: Span) -> Action {
        let present = self
            .presence(&Expr::load(slot, self.slots[slot].ty.clone(), span))
            .map_or(Expr::bool(true, span), |place| place.read(span));
        ActionKind::For(slot, source, Action::branch(present, body, Vec::new(), span)).at(span)
    }

    /// Whether the acting member is still there, if this block could have removed it.
    pub(super) fn still_present(&self, block: &[Action]) -> Option<Expr> {
        let member = self.scope.agent.as_ref()?;
        self.presence(member)
            .filter(|place| Usage::of(block).writes().contains(&place.slot))
            .map(|place| place.read(member.span))
    }

    /// A loop's body, which a removed member does not go on with.
    pub(super) fn while_present(&self, body: Block, span: Span) -> Block {
        Action::branch(
            self.still_present(&body).unwrap_or(Expr::bool(true, span)),
            body,
            Vec::new(),
            span,
        )
    }

    pub(super) fn remove(&mut self, members: &'a [ast::Expr], span: Span) -> Checked<Block> {
        self.learnt.uses_remove = true;
        let (mut lets, mut block) = (Lets::new(), Block::new());
        for member in self.exprs(members)? {
            let Some(group) = self.agent_scope(&member).and_then(|scope| scope.ir.group) else {
                return self.advise(
                    member.span,
                    "only a member of a group can be removed",
                    "declare the group with `agents`; to take an item from a set, write `s -= {x}`",
                );
            };
            let member = self.share(member, "", &mut lets);
            block.extend(
                self.presence(&member)
                    .map(|place| Self::write(&place, Expr::bool(false, span), span)),
            );
            block.push(ActionKind::Change(group.members, Change::Delete, member).at(span));
        }
        Ok(super::actions::lets_then(lets, block))
    }

    /// Does `record` with the position of the agent or of each member, where that is on the grid.
    pub(super) fn at_each_position(
        &mut self,
        index: usize,
        span: Span,
        record: impl FnOnce(Expr) -> Block,
    ) -> Checked<Block> {
        let ty = Type::Agent(index);
        let group =
            self.run_scope().agents[index].ir.group.map(|group| (group, self.slot("", &ty)));
        let member =
            group.map_or(handle(index, span), |(_, number)| Expr::load(number, ty.clone(), span));
        let pos = self.position_of(&member)?.read(span);
        let inside =
            self.current_grid(span).map_or(Expr::bool(true, span), |grid| on_grid(&grid, &pos));
        let block = Action::branch(inside, record(pos), Vec::new(), span);
        Ok(match group {
            Some((group, number)) => vec![
                ActionKind::For(number, Expr::load(group.members, ty.list(), span), block).at(span),
            ],
            None => block,
        })
    }
}

/// The list of `value` for each member.
fn for_members(group: Group, member: &Expr, value: Expr) -> Expr {
    let (ty, span) = (value.ty.clone().list(), value.span);
    let each = Clause::For(
        member.as_load().expect("a member is a slot"),
        Expr::load(group.members, member.ty.clone().list(), span),
    );
    Expr::fold(
        Fold { kind: FoldKind::Collect, clauses: vec![each], item: value, otherwise: None },
        ty,
        span,
    )
}
