//! Lowers how agents and groups start: their places, headings and fields.

use super::actions::allow_branching;
use super::assign::admitted;
use super::calls::call_on_grid;
use super::comprehensions::lower_clause;
use super::context::Context;
use super::expressions::lower_expr;
use super::names::lower_name;
use super::variables::lower_variables;
use super::world::current_grid;
use crate::check::faults::{Checked, Reported, all};
use crate::check::lints::check_axis_order;
use crate::check::names::{AgentScope, Binding, Scope, handle};
use crate::check::place::{Place, Role};
use crate::check::runs::{StartStep, members_of};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{self, Clause, Expr, Fold, FoldKind, Group, Lets, Op, Slot, Type};
use crate::syntax::ast::{self, Choice, StatementKind};

pub fn declare_agent<'a>(cx: &mut Context<'a>, agent: &'a ast::Agent) -> Checked<()> {
    let index = cx.runs.open().agents.len();
    let span = agent.name.span;
    let group = agent.is_group.then(|| Group {
        members: cx
            .runs
            .open()
            .state
            .add_variable(
                &mut cx.build.slots,
                &agent.name.text,
                &Type::Agent(index).list(),
                Role::Plain,
            )
            .slot,
        present: cx.known.uses_remove.then(|| {
            cx.runs
                .open()
                .state
                .add_variable(&mut cx.build.slots, "", &Type::Bool.list(), Role::Plain)
                .slot
        }),
    });
    let ir = ir::Agent { name: agent.name.text.clone(), pos: Slot(0), heading: None, group };
    let acting = cx.known.growing.contains(&span).then(|| cx.build.slots.add("", &Type::Int));
    cx.runs.open().agents.add(AgentScope {
        ir,
        fields: Vec::new(),
        sorts: false,
        definition: agent,
        acting,
    });
    let value = group.map_or(handle(index, span), |group| {
        members_of(&mut cx.build, cx.runs.agents(), index, group, span)
    });
    let member = if agent.is_group {
        Expr::load(cx.build.slots.add("", &Type::Agent(index)), Type::Agent(index), span)
    } else {
        value.clone()
    };

    let placed = if agent.is_group {
        place_group(cx, agent, &member)
    } else {
        place_single(cx, agent, &member)
    };
    if placed.is_err() {
        cx.runs.open().agents[index].fields.push(("pos", None));
    }
    let scope = Scope { agent: Some(member.clone()), ..Scope::default() };
    let fields = cx.within_scope(scope, |cx| declare_fields(cx, agent, &member));
    cx.names.declare_in_run(&mut cx.build.faults, &agent.name, Binding::Value(value));
    placed.and(fields)
}

fn declare_fields<'a>(cx: &mut Context<'a>, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
    let facing = agent.facing.as_ref().map(|Choice { any, value }| {
        let ty = cx.position_of(member).map(|place| place.ty);
        let value =
            lower_expr(cx, value).and_then(|value| start_choice(cx, *any, value, agent.is_group));
        let value = value.and_then(|value| cx.build.coerce(value, &ty?, "a heading"));
        add_field(cx, member, "heading", value.map(|value| (Role::Plain, value)))
    });
    let variables = agent.body.iter().filter_map(|statement| {
        if let StatementKind::Var(variable) = &statement.kind { Some(variable) } else { None }
    });
    let variables = all(variables.map(|variable| {
        let mut lets = Lets::new();
        let value = lower_expr(cx, &variable.value);
        let mut declared = lower_variables(cx, variable, value, &mut lets);
        if agent.is_group
            && lets.iter().any(|(_, end)| member.as_load().is_some_and(|member| end.loads(member)))
        {
            declared[0].1 = cx.refuse(
                Mistake::BadValue,
                variable.pattern.span(),
                "a range must be the same for all members of a group",
            );
        }
        cx.runs.open().state.start_with(lets);
        all(declared
            .into_iter()
            .map(|(name, declared)| add_field(cx, member, &name.text, declared)))
    }));
    facing.transpose().and(variables).map(|_| ())
}

/// The value, or with `any` one item of it.
fn start_choice(cx: &mut Context, any: Option<Span>, value: Expr, in_group: bool) -> Checked<Expr> {
    let Some(any) = any else { return Ok(value) };
    if in_group {
        return cx.advise(
            Mistake::Misplaced,
            any,
            "a group's start cannot branch",
            "let each member choose in its first tick",
        );
    }
    allow_branching(cx, "`any`", any)?;
    let (source, ty) = cx.build.source(value)?;
    let slot = cx.build.slots.add("", &ty);
    let span = source.span;
    cx.runs.open().state.start.push(StartStep::Choose(slot, source));
    Ok(Expr::load(slot, ty, span))
}

/// Gives every member the field, with a first value that may read `member`.
fn add_field<'a>(
    cx: &mut Context<'a>,
    member: &Expr,
    name: &'a str,
    declared: Checked<(Role, Expr)>,
) -> Checked<()> {
    let Type::Agent(index) = member.ty else { return Err(Reported) };
    let ir = cx.runs.open().agents[index].ir.clone();
    let place = declared.map(|(role, value)| {
        let ty = value.ty.clone();
        let value = ir.group.map_or(value.clone(), |group| for_members(group, member, value));
        let place = cx.runs.open().state.add_variable(
            &mut cx.build.slots,
            &format!("{}.{name}", ir.name),
            &value.ty,
            role,
        );
        cx.runs.open().state.start.push(StartStep::Let(place.slot, value));
        Place { ty, ..place }
    });
    let scope = &mut cx.runs.open().agents[index];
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

fn add_position(cx: &mut Context, member: &Expr, place: Expr) -> Checked<()> {
    let rank = current_grid(cx, place.span).and_then(|grid| grid.ty.grid()).map(|grid| grid.rank);
    let ty = Type::position(rank.or(place.ty.rank()).unwrap_or(2));
    let place = cx.build.coerce(place, &ty, "an agent's place")?;
    let place = admitted(cx, Expr { ty, ..place }, &Role::Position, "");
    add_field(cx, member, "pos", Ok((Role::Position, place)))
}

fn place_single<'a>(cx: &mut Context<'a>, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
    if agent.each.is_some() {
        return cx.advise(
            Mistake::Misplaced,
            agent.name.span,
            "`for` makes a group",
            "write `agents`",
        );
    }
    let Choice { any, value } = &agent.place;
    check_axis_order(&mut cx.build.faults, value)?;
    let mut place = lower_expr(cx, value)?;
    if place.ty == Type::Int.list()
        && matches!(*value.kind, ast::ExprKind::List(_))
        && !current_grid(cx, value.span)
            .and_then(|grid| grid.ty.grid())
            .is_some_and(|grid| grid.of_numbers)
    {
        return cx.advise(
            Mistake::WrongType,
            value.span,
            "this is a list of numbers, and not a position",
            "a position has round brackets: `at (0, 0)`",
        );
    }
    if names_cells(&place) {
        place = call_on_grid(
            cx,
            if any.is_some() { "find_all" } else { "find" },
            vec![place],
            value.span,
        )?;
    }
    let place = start_choice(cx, *any, place, false)?;
    add_position(cx, member, place)
}

fn place_group<'a>(cx: &mut Context<'a>, agent: &'a ast::Agent, member: &Expr) -> Checked<()> {
    let (Type::Agent(index), span) = (member.ty.clone(), agent.place.value.span) else {
        return Err(Reported);
    };
    check_axis_order(&mut cx.build.faults, &agent.place.value)?;
    // One row for each member: its place, then the names that `for` binds.
    let names = agent.each.as_ref().map_or(Vec::new(), |each| each.pattern.names());
    let rows = cx.scoped(|cx| {
        let clauses = agent.each.as_ref().map(|each| lower_clause(cx, each)).transpose()?;
        let place = lower_expr(cx, &agent.place.value)
            .and_then(|place| start_choice(cx, agent.place.any, place, true))?;
        let found = |cx: &mut Context<'a>, function, place| {
            if names_cells(&place) {
                call_on_grid(cx, function, vec![place], span)
            } else {
                Ok(place)
            }
        };
        let mut fold = match clauses {
            Some(clauses) => Fold {
                kind: FoldKind::Collect,
                clauses,
                item: found(cx, "find", place)?,
                otherwise: None,
            },
            None => {
                let places = found(cx, "find_all", place)?;
                cx.runs.open().agents[index].sorts = matches!(places.ty, Type::Set(_));
                cx.build.over(places)?
            }
        };
        let columns = [Ok(fold.item.clone())]
            .into_iter()
            .chain(names.iter().map(|name| lower_name(cx, name)));
        fold.item = Expr::tuple(all(columns)?, span);
        Ok(Expr::fold(fold.clone(), fold.item.ty.list(), span))
    })?;
    let mut lets = Lets::new();
    let rows = cx.build.slots.share(rows, "", &mut lets);
    let last = cx.build.library("count", vec![rows.clone()], span).and_then(|count| {
        cx.build.operate(ast::Operator::Subtract, count, Expr::int(1, span), span)
    })?;
    let group = cx.runs.open().agents[index].ir.group.ok_or(Reported)?;
    lets.push((
        group.members,
        Expr::op(Op::Range, vec![Expr::int(0, span), last], member.ty.clone().list(), span),
    ));
    lets.extend(
        group.present.map(|present| (present, for_members(group, member, Expr::bool(true, span)))),
    );
    cx.runs.open().state.start_with(lets);

    let row = Expr::op(
        Op::Index,
        vec![rows.clone(), member.clone()],
        rows.ty.item().unwrap_or_default(),
        span,
    );
    for (column, name) in names.into_iter().enumerate() {
        add_field(cx, member, &name.text, Ok((Role::Plain, row.clone().field(column + 1))))?;
    }
    add_position(cx, member, row.field(0))
}

/// The list of `value` for each member.
fn for_members(group: Group, member: &Expr, value: Expr) -> Expr {
    let ty = value.ty.clone().list();
    let span = value.span;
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
