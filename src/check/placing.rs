//! Lowers how agents and groups start: their places, headings and fields.

use super::agents::{AgentScope, handle};
use super::runs::StartStep;
use super::scope::{Binding, Place, Role, Scope};
use super::{Checked, Checker, Reported, all};
use crate::diagnostic::Span;
use crate::ir::{self, Clause, Expr, Fold, FoldKind, Group, Lets, Op, Slot, Type};
use crate::syntax::ast::{self, Choice, StatementKind};

impl<'a> Checker<'a> {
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
        let acting = self.known.growing.contains(&span).then(|| self.slot("", &Type::Int));
        self.run_scope().agents.push(AgentScope {
            ir,
            fields: Vec::new(),
            sorts: false,
            definition: agent,
            acting,
        });
        let value = group.map_or(handle(index, span), |group| self.members_of(index, group, span));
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
            let value = self.expr(&variable.value);
            let mut declared = self.variables(variable, value, &mut lets);
            if agent.is_group
                && lets
                    .iter()
                    .any(|(_, end)| member.as_load().is_some_and(|member| end.loads(member)))
            {
                declared[0].1 = self.refuse(
                    variable.pattern.span(),
                    "a range must be the same for all members of a group",
                );
            }
            self.run_scope()
                .start
                .extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));
            all(declared
                .into_iter()
                .map(|(name, declared)| self.add_field(member, &name.text, declared)))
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
        if place.ty == Type::Int.list()
            && matches!(*value.kind, ast::ExprKind::List(_))
            && !self
                .current_grid(value.span)
                .and_then(|grid| grid.ty.grid())
                .is_some_and(|grid| grid.of_numbers)
        {
            return self.advise(
                value.span,
                "this is a list of numbers, and not a position",
                "a position has round brackets: `at (0, 0)`",
            );
        }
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
