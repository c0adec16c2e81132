//! Lowers a run for one kind of call.

use std::sync::Arc;

use super::actions::lower_block;
use super::agents::agent_turn;
use super::context::Context;
use super::declarations::{declare_item, declare_surroundings};
use super::expressions::lower_as;
use super::inlining::{apart, check_arity, inline};
use super::jumps::has_not_jumped;
use super::looks::named_looks;
use super::motion::walls_to_draw;
use super::stops::{finish_stops, lower_stops};
use super::world::outer_grid;
use crate::check::facts::Chain;
use crate::check::faults::{Checked, all};
use crate::check::hoist::Hoister;
use crate::check::lints::check_goal_cells;
use crate::check::names::{Binding, Entry, Home, Scope};
use crate::check::runs::{
    Callee, RunBuilder, RunKey, Sides, Zone, add_report, assemble, declare_sides, keep_route,
    prepare_report, read_time_for_latest_arrival, verify, with_births,
};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{self, Action, ActionKind, Block, Expr, Label, Run, Slot, Type};
use crate::syntax::ast::{self, Name, StatementKind as Kind};
use crate::value::Value;

/// Whether a run that is called from here reports how it ended.
fn call_reports(cx: &Context) -> bool {
    cx.extras.reports && cx.runs.current.is_none() && !cx.names.scope.in_comprehension
}

pub fn call_run<'a>(
    cx: &mut Context<'a>,
    run: &'a ast::Run,
    mut args: Vec<Expr>,
    grid: Option<Expr>,
    span: Span,
) -> Checked<Expr> {
    if let Some(name) = &run.name {
        check_arity(cx, name, run.parameters.len(), args.len(), span)?;
    }
    let starts_from_top = run.name.is_some()
        && run.grid.is_none()
        && cx.runs.current.is_none()
        && cx.world.changed_grid.is_some();
    args.extend(
        grid.or(outer_grid(cx, span).filter(|_| starts_from_top && !cx.names.top.is_hidden)),
    );
    if let Some(agent) =
        args.iter().find(|arg| arg.ty.mentions(&|part| matches!(part, Type::Agent(_))))
    {
        return cx.advise(
            Mistake::WrongType,
            agent.span,
            "an agent cannot leave its run",
            "pass its `.pos`",
        );
    }
    let arguments = args.iter().map(|arg| (arg.ty.clone(), arg.as_constant().cloned())).collect();
    let key = RunKey { definition: run.keyword, arguments, reports: call_reports(cx) };
    let Callee { id, ty, cache } = match cx.runs.find(&key).filter(|_| run.name.is_some()) {
        Some(callee) => callee?,
        None => {
            let callee = instantiate_run(cx, run, args.iter().cloned().map(Ok).collect(), span);
            cx.runs.remember(key, callee.clone());
            callee?
        }
    };
    args.retain(|arg| arg.as_constant().is_none());
    let is_fixed = args.is_empty() && run.name.is_some();
    let call = Expr::new(ir::ExprKind::Run(id, args), ty.clone(), span);
    Ok(if is_fixed {
        Expr::new(ir::ExprKind::Cached(cache, Arc::new(call)), ty, span)
    } else {
        call
    })
}

/// An argument past the parameters is the grid given with `on`.
pub fn instantiate_run<'a>(
    cx: &mut Context<'a>,
    run: &'a ast::Run,
    args: Vec<Checked<Expr>>,
    site: Span,
) -> Checked<Callee> {
    // An unnamed run can read, but not change, the names around it.
    let readable = |entry: &Entry<'a>| Entry { binding: entry.binding.read_only(site), ..*entry };
    let names = cx.names.scope.locals.iter().filter(|_| run.name.is_none()).map(readable).collect();
    let definition = run.name.as_ref().map_or(run.keyword, |name| name.span);
    let reports = call_reports(cx);
    let lowered = inline(cx, definition, Home::Run, site, |cx| {
        let chain: Chain = cx.calls.sites().collect();
        let cost_type = cx.known.cost_types.get(&chain).cloned();
        let own = RunBuilder::new(&mut cx.build.slots, run.kind, cost_type);
        let outer_run = cx.runs.current.replace(own);
        let outer_names = cx.names.replace_run(Some(names));
        let outer_outside = std::mem::take(&mut cx.evidence.outside);
        let lowered = cx.within_scope(Scope::default(), |cx| {
            apart(cx, run.name.is_some(), |cx| lower_run(cx, run, args, reports))
        });
        if let Some(ty) = cx.runs.open().costs.seen.take() {
            cx.learnt.learn_cost_type(chain, ty);
        }
        cx.runs.current = outer_run;
        cx.names.replace_run(outer_names);
        cx.evidence.outside = outer_outside;
        lowered
    })?;
    Ok(cx.runs.add(&mut cx.build, lowered))
}

/// The run's name with its constant arguments, as messages show it.
fn name_of_call(run: &ast::Run, args: &[Checked<Expr>]) -> String {
    let show = |(name, arg): (&Name, &Checked<Expr>)| {
        arg.as_ref().ok().and_then(Expr::as_constant).map_or(name.text.clone(), Value::quoted)
    };
    let shown: Vec<String> = run.parameters.iter().zip(args).map(show).collect();
    let name = run.name.as_ref().map_or(String::new(), |name| name.text.clone());
    if shown.is_empty() { name } else { format!("{name}({})", shown.join(", ")) }
}

/// Gives the slots of the arguments that are not constant, and the grid if one is given.
fn declare_parameters<'a>(
    cx: &mut Context<'a>,
    run: &'a ast::Run,
    args: Vec<Checked<Expr>>,
) -> Checked<(Vec<Slot>, Option<Expr>)> {
    let mut slots = Vec::new();
    let mut grid = None;
    for (index, arg) in args.into_iter().enumerate() {
        let name = run.parameters.get(index);
        let value = arg.map(|arg| {
            if arg.as_constant().is_some() {
                return arg;
            }
            let slot = cx.build.slots.add(name.map_or("grid", |name| &name.text), &arg.ty);
            slots.push(slot);
            Expr::load(slot, arg.ty, arg.span)
        });
        match name {
            Some(name) => {
                cx.names.set_in_run(Entry::new(name, value.map_or(Binding::Broken, Binding::Value)))
            }
            None => grid = Some(value?),
        }
    }
    Ok((slots, grid))
}

fn lower_run<'a>(
    cx: &mut Context<'a>,
    run: &'a ast::Run,
    args: Vec<Checked<Expr>>,
    reports: bool,
) -> Checked<Run> {
    let span = run.keyword;
    let name = name_of_call(run, &args);
    let (parameters, given_grid) = declare_parameters(cx, run, args)?;
    declare_surroundings(cx, run, given_grid)?;
    declare_sides(&mut cx.build, cx.runs.open(), run)?;
    let declared =
        all(run.body.iter().map(|statement| declare_item(cx, &statement.kind, statement.span)));
    let within =
        run.within.as_ref().map(|bound| lower_as(cx, bound, &Type::Int, "the bound of `within`"));
    // Stops come first, so that moves know whether a result reads their route.
    let stops = lower_stops(cx, run);
    let reporting =
        reports.then(|| prepare_report(&mut cx.build, cx.runs.open(), span)).transpose()?;
    cx.runs.open().zone = Zone::Rules;
    let tick = keep_routes(cx, span).and_then(|()| lower_tick(cx, run));
    let walls = walls_to_draw(cx);
    let looks = named_looks(cx, run);
    declared?;
    let stops = stops?;
    let mut tick = with_births(&mut cx.build, cx.runs.open(), tick?, &stops, span)?;
    let stops = finish_stops(cx, run, &mut tick, stops)?;
    let (mut lowered, reads_clock) =
        assemble(&mut cx.build, cx.runs.open(), span, tick, stops, within.transpose()?);
    lowered = Run { name, parameters, walls, looks, ..lowered };
    verify(&mut cx.build, &lowered, reads_clock)?;
    read_time_for_latest_arrival(&mut lowered);
    Hoister::new(&mut cx.build.slots, &cx.runs.lowered)
        .hoist_run(&mut lowered, cx.functions.all_mut());
    if lowered.grid.is_some()
        && lowered.grid == cx.world.input_grid.as_ref().and_then(Expr::as_load)
    {
        check_goal_cells(&mut cx.build.faults, &cx.evidence, &lowered)?;
    }
    Ok(add_report(lowered, reporting))
}

/// Starts to keep the routes that a `stop` among the actions reads.
fn keep_routes(cx: &mut Context, span: Span) -> Checked<()> {
    let run = cx.runs.open();
    for agent in 0..run.agents.len() {
        if cx.known.routed.contains(&run.agents[agent].definition.name.span) {
            keep_route(&mut cx.build, run, agent, span)?;
        }
    }
    Ok(())
}

fn lower_tick<'a>(cx: &mut Context<'a>, run: &'a ast::Run) -> Checked<Block> {
    cx.runs.open().first_local = Some(cx.build.slots.upcoming());
    let mut agents = 0..;
    let blocks = all(run.body.iter().map(|statement| match &statement.kind {
        Kind::Agent(agent) => {
            agent_turn(cx, agents.next().unwrap_or_default(), agent, statement.span)
        }
        Kind::Tick(body) => lower_block(cx, body),
        Kind::Side(name, body) => lower_block(cx, body).map(|body| {
            vec![ActionKind::Labelled(Label::Rule(name.text.clone()), body).at(statement.span)]
        }),
        Kind::Call(name, _) if name.text == "debug" => {
            lower_block(cx, std::slice::from_ref(statement))
        }
        Kind::Cells(_) | Kind::Rewrite { .. } => lower_block(cx, std::slice::from_ref(statement)),
        _ => Ok(Vec::new()),
    }))?;
    let followed_by = |rest: Block, mut block: Block| {
        let goes_on = has_not_jumped(cx, &block, run.keyword).filter(|_| !rest.is_empty());
        block.extend(Action::branch(
            goes_on.unwrap_or(Expr::bool(true, run.keyword)),
            rest,
            Vec::new(),
            Span::default(),
        ));
        block
    };
    let sides = cx.runs.sides();
    let turns = run.body.iter().zip(blocks).map(|(statement, block)| match sides {
        Some(sides) => sides.in_turn(statement.span, block),
        None => block,
    });
    Ok(sides
        .map(Sides::next_turn)
        .into_iter()
        .chain(turns.rev().fold(Block::new(), followed_by))
        .collect())
}
