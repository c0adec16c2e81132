//! Lowers what a run declares: its grid, edges and walls, its names, and its question.

use super::calls::call_on_grid;
use super::context::Context;
use super::expressions::{lower_as, lower_expr};
use super::misplaced::misplaced;
use super::names::destructure;
use super::placing::declare_agent;
use super::variables::{lower_variables, shared_among};
use super::world::outer_grid;
use crate::check::faults::{Checked, all};
use crate::check::names::{Binding, Entry, Home};
use crate::check::place::{Place, Role};
use crate::check::runs::{StartStep, Zone};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{Aim, Edges, Expr, GridType, Lets, Op, Type};
use crate::syntax::ast::{self, Name, RunKind, StatementKind as Kind};

/// The edges, walls, functions and rules, which hold for the whole run, and its grid.
pub fn declare_surroundings<'a>(
    cx: &mut Context<'a>,
    run: &'a ast::Run,
    given_grid: Option<Expr>,
) -> Checked<()> {
    let mut edges = cx.world.edges;
    for statement in &run.body {
        match &statement.kind {
            Kind::Edges(own) => edges = Some(own),
            Kind::Wall(wall) => cx.runs.open().terrain.walls.push(wall),
            Kind::Function(function) => cx.names.declare_in_run(
                &mut cx.build.faults,
                &function.name,
                Binding::Function(function, Home::Run),
            ),
            Kind::Rule(rule) => cx.names.declare_in_run(
                &mut cx.build.faults,
                &rule.name,
                Binding::Rule(rule, Home::Run),
            ),
            _ => {}
        }
    }
    // Until the run has its own, `grid` is the input's.
    let outer = outer_grid(cx, run.keyword);
    cx.runs.open().terrain.grid = outer.as_ref().and_then(|grid| {
        Some(Place { slot: grid.as_load()?, member: None, ty: grid.ty.clone(), role: Role::Plain })
    });
    let own = run
        .grid
        .as_ref()
        .filter(|_| given_grid.is_none())
        .map(|grid| lower_expr(cx, grid))
        .transpose()?;
    cx.runs.open().terrain.edges = match edges {
        None | Some(ast::Edges::Wall) => Edges::Wall,
        Some(ast::Edges::Open) => Edges::Open,
        Some(ast::Edges::Wrap) => Edges::Wrap,
        Some(ast::Edges::Endless(background)) => {
            cx.runs.open().terrain.background = Some(lower_expr(cx, background)?);
            Edges::Endless
        }
    };
    let Some(mut source) = given_grid.or(own).or(outer) else {
        cx.runs.open().terrain.edges = Edges::Endless;
        return Ok(());
    };
    if source.ty.listed_cell().is_some() {
        if cx.runs.open().terrain.edges == Edges::Endless {
            return cx.advise(
                Mistake::WrongType,
                source.span,
                "a grid with `edges endless` holds characters or integers",
                "keep other cells in a map: `var cells = {} default (0, 0)`",
            );
        }
        let whole = cx.build.slots.add("", &source.ty);
        let span = source.span;
        let cells = cx.build.slots.load(whole, span).field(1);
        let place = cx.runs.open().state.add_variable(
            &mut cx.build.slots,
            "grid.values",
            &cells.ty,
            Role::Plain,
        );
        cx.runs
            .open()
            .state
            .start
            .extend([StartStep::Let(whole, source), StartStep::Let(place.slot, cells)]);
        cx.runs.open().terrain.cells = Some(place);
        source = cx.build.slots.load(whole, span).field(0);
    }
    let source = with_run_edges(cx, source)?;
    let place =
        cx.runs.open().state.add_variable(&mut cx.build.slots, "grid", &source.ty, Role::Plain);
    cx.runs.open().state.start.push(StartStep::Let(place.slot, source));
    cx.runs.open().terrain.grid = Some(place);
    Ok(())
}

/// The grid with the edges of the run being lowered.
pub fn with_run_edges(cx: &mut Context, grid: Expr) -> Checked<Expr> {
    let Some(old) = grid.ty.grid() else {
        return cx.refuse(
            Mistake::WrongType,
            grid.span,
            format!("this must be a grid, but it is {}", grid.ty),
        );
    };
    let ty = Type::Grid(GridType { edges: cx.runs.open().terrain.edges, ..old });
    let span = grid.span;
    let mut background = cx.runs.open().terrain.background.clone();
    if background.is_some() && cx.runs.zone() != Zone::Start {
        background = Some(call_on_grid(cx, "background", Vec::new(), span)?);
    }
    let background = background
        .map(|background| cx.build.coerce(background, &old.cell(), "an endless grid's background"))
        .transpose()?;
    if background.is_none() && old.edges != Edges::Endless {
        return Ok(Expr { ty, ..grid });
    }
    Ok(Expr::op(Op::Background, [grid].into_iter().chain(background).collect(), ty, span))
}

pub fn declare_item<'a>(cx: &mut Context<'a>, kind: &'a Kind, span: Span) -> Checked<()> {
    let mut lets = Lets::new();
    let places = match kind {
        Kind::Agent(agent) => return declare_agent(cx, agent),
        Kind::Const(pattern, value) => {
            let value = lower_expr(cx, value)
                .map(|value| cx.build.slots.share(value, &pattern.names()[0].text, &mut lets));
            for (name, Entry { binding, .. }) in
                pattern.names().into_iter().zip(destructure(cx, pattern, value.clone()))
            {
                cx.names.declare_in_run(&mut cx.build.faults, name, binding);
            }
            cx.runs.open().state.start_with(lets);
            return value.map(|_| ());
        }
        Kind::Var(variable) => {
            let value = lower_expr(cx, &variable.value);
            let value = shared_among(cx, &variable.pattern, value, &mut lets);
            let declared = lower_variables(cx, variable, value, &mut lets).into_iter();
            declared
                .map(|(name, declared)| {
                    (
                        name,
                        declared.map(|(role, value)| {
                            (
                                cx.runs.open().state.add_variable(
                                    &mut cx.build.slots,
                                    &name.text,
                                    &value.ty,
                                    role,
                                ),
                                value,
                            )
                        }),
                    )
                })
                .collect()
        }
        Kind::Tally(name, value) => vec![(name, lower_tally(cx, name, value))],
        Kind::Call(name, _) if name.text == "debug" => return Ok(()),
        Kind::Call(name, args) if let Some(declared) = declare_question(cx, name, args) => {
            return declared;
        }
        Kind::Edges(_)
        | Kind::Wall(_)
        | Kind::Function(_)
        | Kind::Rule(_)
        | Kind::Stop(ast::Stop { trigger: Some(_), .. })
        | Kind::Side(..)
        | Kind::Tick(_)
        | Kind::Cells(_)
        | Kind::Look(ast::Look { subject: ast::LookSubject::Named(..), .. })
        | Kind::Rewrite { .. } => return Ok(()),
        _ => return Err(misplaced(&mut cx.build.faults, kind, span)),
    };
    let firsts = all(places.into_iter().map(|(name, place)| {
        cx.names.declare_in_run(
            &mut cx.build.faults,
            name,
            place.clone().map_or(Binding::Broken, |(place, _)| Binding::Place(place)),
        );
        place.map(|(place, value)| (place.slot, value))
    }));
    lets.extend(firsts?);
    cx.runs.open().state.start_with(lets);
    Ok(())
}

fn lower_tally<'a>(
    cx: &mut Context<'a>,
    name: &Name,
    value: &'a ast::Expr,
) -> Checked<(Place, Expr)> {
    let value = lower_expr(cx, value)?;
    if !matches!(value.ty, Type::Int | Type::Real | Type::Set(_) | Type::List(_) | Type::Text) {
        return cx.refuse(
            Mistake::WrongType,
            value.span,
            format!("a tally is a number, a set, a list or text, but this is {}", value.ty),
        );
    }
    let place = cx.build.slots.new_place(&name.text, &value.ty, Role::Tally);
    cx.runs.open().state.tallies.push(place.slot);
    Ok((place, value))
}

/// `None` if the line is none of these.
fn declare_question<'a>(
    cx: &mut Context<'a>,
    name: &Name,
    args: &'a [ast::Expr],
) -> Option<Checked<()>> {
    use RunKind::{Average, Search, Total};
    let (kinds, arity, places): (&[RunKind], _, _) = match name.text.as_str() {
        "maximise" | "maximize" => (&[Search, Average], 0, "a `search` or an `average`"),
        "minimise" | "minimize" => (&[Search, Average], 0, "a `search` or an `average`"),
        "distinct" => (&[Search, Total], 0, "a `search` or a `total`"),
        "estimate" => (&[Search], 1, "a `search`"),
        "modulo" => (&[Total, Average], 1, "a `total` or an `average`"),
        _ => return None,
    };
    if !kinds.contains(&cx.runs.open().kind) {
        return Some(cx.refuse(
            Mistake::Misplaced,
            name.span,
            format!("`{}` belongs in {places}", name.text),
        ));
    }
    if args.len() != arity {
        return Some(cx.refuse(
            Mistake::Arity,
            name.span,
            format!("`{}` takes {}", name.text, ["no value", "one value"][arity]),
        ));
    }
    let is_repeated = match name.text.as_str() {
        "distinct" => cx.runs.open().asking.distinct.replace(name.span).is_some(),
        "estimate" => cx.runs.open().asking.estimate.replace(&args[0]).is_some(),
        "modulo" => match lower_as(cx, &args[0], &Type::Int, "a modulus") {
            Ok(modulus) => {
                let slot = cx.runs.open().state.add_setting(&mut cx.build.slots, modulus);
                cx.runs.open().asking.modulus.replace(slot).is_some()
            }
            Err(reported) => return Some(Err(reported)),
        },
        word => cx
            .runs
            .open()
            .asking
            .aim
            .replace(if word.starts_with("max") { Aim::Most } else { Aim::Least })
            .is_some(),
    };
    Some(if is_repeated {
        cx.refuse(Mistake::Repeated, name.span, "the run has such a line already")
    } else {
        Ok(())
    })
}
