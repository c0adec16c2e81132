//! Lowers calls: of the scenario's functions and runs, and of the library.

use super::authoring::random_call;
use super::budget::linked;
use super::comprehensions::extreme_by_key;
use super::context::Context;
use super::expressions::lower_exprs;
use super::functions::{call_function, call_with, lower_arguments, named_function};
use super::history::{about_run, lower_history};
use super::motion::lower_free;
use super::names::{defines, read_binding, unknown};
use super::runs::call_run;
use super::world::{
    cell_at, current_grid, current_position, current_rank, grid_value, required_grid,
};
use crate::check::build::{counting, on_grid, wrapped};
use crate::check::faults::Checked;
use crate::check::functions::prelude_function;
use crate::check::names::{Binding, Home, Wanted};
use crate::check::runs::members_at;
use crate::diagnostic::{Mistake, Span, counted};
use crate::ir::{Clause, Expr, Fold, Lets, Op, Type, after};
use crate::library::{self, Body, Form, Scheme};
use crate::syntax::ast::{self, ExprKind, Name, Operator};

pub fn lower_call<'a>(
    cx: &mut Context<'a>,
    name: &'a Name,
    args: &'a [ast::Expr],
    grid: Option<Expr>,
    span: Span,
) -> Checked<Expr> {
    if args.first().and_then(ast::Expr::as_name) == Some("best") && cx.lookup("best").is_none() {
        return about_run(cx, "best", name, &args[1..], span);
    }
    let rows = library::overloads(&name.text);
    // A value hides no function of the library.
    let own = if rows.is_empty() || defines(cx, &name.text) {
        cx.resolve(name)
    } else {
        cx.symbols.note_definition(name.span, None);
        None
    };
    match own {
        Some(Binding::Run(run)) => {
            lower_exprs(cx, args).and_then(|args| call_run(cx, run, args, grid, span))
        }
        _ if grid.is_some() => cx.refuse(
            Mistake::WrongType,
            name.span,
            format!("`on` gives a grid to a named run, which `{}` is not", name.text),
        ),
        Some(Binding::Function(function, home)) => call_function(cx, function, home, args, span),
        Some(binding) => {
            let value = read_binding(cx, binding, name)?;
            cx.advise(
                Mistake::WrongType,
                name.span,
                format!("`{}` is {}, not a function", name.text, value.ty),
                "an index goes in square brackets",
            )
        }
        _ if rows.is_empty() => {
            _ = lower_exprs(cx, args);
            Err(unknown(cx, name, Wanted::Function))
        }
        _ if rows.iter().any(|row| matches!(row.body, Body::Written))
            && (rows.len() == 1 || args.iter().any(|arg| named_function(cx, arg).is_some())) =>
        {
            let row = rows.iter().find(|row| matches!(row.body, Body::Written)).unwrap_or(&rows[0]);
            call_written(cx, row, args, span)
        }
        _ if let ("min" | "max", [first, default @ ..]) = (name.text.as_str(), args)
            && let (ExprKind::Ordered(keyed), 0 | 1) = (&*first.kind, default.len()) =>
        {
            extreme_by_key(cx, &name.text, keyed, default.first(), span)
        }
        _ => match rows[0].body {
            Body::Form(Form::Edit) => {
                _ = lower_exprs(cx, args);
                let fault = "changes a variable, so it cannot be part of a value";
                let help = "`xs.push(x)` is a statement, and `const x = xs.pop()` gives the \
                                item a name";
                cx.advise(Mistake::Misplaced, span, format!("`{}` {fault}", name.text), help)
            }
            Body::Form(
                form @ (Form::Was | Form::Visited | Form::Arrival | Form::Route | Form::Reached),
            ) => lower_history(cx, form, args, span),
            _ => {
                let args = linked(cx, args.len(), span, |cx| lower_exprs(cx, args))?;
                call_library(cx, &rows, args, span)
            }
        },
    }
}

/// Calls a function of the library that is written in gridrule.
fn call_written<'a>(
    cx: &mut Context<'a>,
    row: &library::Function,
    args: &'a [ast::Expr],
    span: Span,
) -> Checked<Expr> {
    let function = prelude_function(row.name());
    let omits_grid = row.signature.takes_grid() && args.len() + 1 == function.parameters.len();
    if !omits_grid && args.len() != function.parameters.len() {
        return cx.advise(
            Mistake::Arity,
            span,
            format!("`{}` cannot take {}", row.name(), counted(args.len(), "argument")),
            format!("it is `{}`", row.signature),
        );
    }
    let mut args = lower_arguments(cx, args)?;
    if omits_grid {
        args.insert(0, Binding::Value(grid_value(cx, span)?));
    }
    call_with(cx, function, Home::Library, args, span)
}

/// Calls the library's function of this name, which may read the current grid.
pub fn call_on_grid(cx: &mut Context, name: &str, args: Vec<Expr>, span: Span) -> Checked<Expr> {
    call_library(cx, &library::overloads(name), args, span)
}

fn call_library(
    cx: &mut Context,
    rows: &[&'static library::Function],
    given: Vec<Expr>,
    span: Span,
) -> Checked<Expr> {
    if let Some(lowered) = cx.build.call_on_listed(rows, &given, span) {
        return lowered;
    }
    // A value of unknown type would fit the row for text, though it may turn out to be a list.
    let takes_text =
        |row: &&&library::Function| matches!(row.signature.parameters, [(_, Scheme::Text), ..]);
    if let Some(first) = given.first().filter(|first| matches!(first.ty, Type::Hole(_)))
        && (1..rows.len()).contains(&rows.iter().filter(takes_text).count())
    {
        cx.build.types.guess(&first.ty, Type::Text);
        return Err(cx.build.no_overload(rows, &given, span));
    }
    let gives_grid = given.first().is_some_and(|first| first.ty.grid().is_some());
    let is_overloaded = rows.iter().filter(|row| !matches!(row.body, Body::Written)).count() > 1;
    for row in rows {
        let mut args = given.clone();
        if row.signature.takes_grid() && !gives_grid {
            let has_too_many =
                given.len() >= row.signature.parameters.len() && current_grid(cx, span).is_none();
            if is_overloaded && !given.is_empty() || has_too_many {
                continue;
            }
            args.insert(0, grid_value(cx, span)?);
            if cx.runs.listed_cells().is_some() {
                return call_library(cx, rows, args, span);
            }
        }
        if let Some(lowered) = apply_here(cx, row, args, span)? {
            return Ok(lowered);
        }
    }
    Err(cx.build.no_overload(rows, &given, span))
}

/// `Builder::apply`, with the rows that read more than their arguments.
fn apply_here(
    cx: &mut Context,
    row: &'static library::Function,
    args: Vec<Expr>,
    span: Span,
) -> Checked<Option<Expr>> {
    let mut lets = Lets::new();
    let value = match (&row.body, &args[..]) {
        (Body::Random(_), _) => match cx.build.fit(row, &args) {
            Some((args, ty)) => random_call(cx, row, args, ty, span)?,
            None => return Ok(None),
        },
        (Body::Form(Form::Set), []) => Expr::op(Op::Set, Vec::new(), cx.hole(span).set(), span),
        (Body::Form(Form::At), [group, position])
            if matches!(group.ty.item(), Some(Type::Agent(_))) =>
        {
            let position = cx.build.slots.share_briefly(position.clone(), "", &mut lets);
            let fold = members_at(&mut cx.build, cx.runs.agents(), group.clone(), position)?;
            Expr::list_of(fold.item, fold.clauses)
        }
        (Body::Form(Form::Free), [position]) => lower_free(cx, position.clone())?,
        (Body::Form(Form::Around), [what, directions, from @ ..]) if from.len() < 2 => {
            let from = from.first().cloned().map_or_else(|| current_position(cx, span), Ok)?;
            let mut fold = neighbours(cx, from, directions.clone(), &mut lets)?;
            let cell = cell_at(cx, fold.item.clone())?;
            fold.clauses.push(Clause::If(cx.build.is_or_is_in(cell, what.clone())?));
            counting(fold, span)
        }
        (Body::Form(Form::Neighbours), [from, directions]) => {
            let fold = neighbours(cx, from.clone(), directions.clone(), &mut lets)?;
            Expr::fold(fold, from.ty.clone().list(), span)
        }
        _ => return cx.build.apply(row, args, span),
    };
    Ok(Some(after(lets, value)))
}

/// A fold whose items are the positions `from + d` that are on the grid.
fn neighbours(cx: &mut Context, from: Expr, directions: Expr, lets: &mut Lets) -> Checked<Fold> {
    let span = from.span;
    // The library's own flood fill keeps to the positions that it is given, on whatever grid they lie.
    let is_bounded = !span.file.is_library();
    let grid = if is_bounded { Some(required_grid(cx, span)?) } else { current_grid(cx, span) };
    let rank = if is_bounded { current_rank(cx, span) } else { from.ty.rank().unwrap_or(2) };
    let ty = Type::position(rank);
    let grid = grid.filter(|_| rank == current_rank(cx, span));
    let from = cx
        .build
        .coerce(from, &ty, "the place")
        .map(|from| cx.build.slots.share_briefly(from, "", lets))?;
    let mut fold = cx.build.over(directions)?;
    let direction = cx.build.coerce(fold.item.clone(), &ty, "each direction")?;
    fold.item = cx.build.operate(Operator::Add, from, direction, span)?;
    let Some(grid) = grid else { return Ok(fold) };
    fold.item = wrapped(&grid, fold.item);
    let neighbour = cx.build.slots.share_item(&mut fold);
    fold.clauses.extend(is_bounded.then(|| Clause::If(on_grid(&grid, &neighbour))));
    Ok(fold)
}
