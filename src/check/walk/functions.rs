//! Lowers calls of the scenario's functions.

use std::sync::Arc;

use super::actions::lower_block;
use super::budget::linked;
use super::context::Context;
use super::expressions::lower_expr;
use super::inlining::{check_arity, enter, inline_call, showing_call};
use super::jumps::{has_not_jumped, returning};
use super::names::bind_pattern;
use crate::check::faults::{Checked, Reported, all};
use crate::check::functions::{Construct, Key, Lifter, Surroundings, check_purity, unify_returns};
use crate::check::names::{Binding, Entry, Home};
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Block, Expr, Function, FunctionId, InlinedCall, Lets, Slot, Type, after,
    is_shown,
};
use crate::limits;
use crate::syntax::ast::{self, Statement, StatementKind as Kind};

/// A recursive function's type is guessed from its other values. A guess is corrected this often.
const MOST_REVISIONS: usize = 3;

/// The function that the argument names, if it is only such a name.
pub fn named_function<'a>(cx: &mut Context<'a>, arg: &ast::Expr) -> Option<Binding<'a>> {
    let ast::ExprKind::Name(name) = &*arg.kind else { return None };
    cx.resolve(name).filter(|binding| matches!(binding, Binding::Function(..)))
}

pub fn call_function<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    home: Home,
    args: &'a [ast::Expr],
    span: Span,
) -> Checked<Expr> {
    let args = lower_arguments(cx, args)?;
    call_with(cx, function, home, args, span)
}

/// An argument is a value or the name of a function.
pub fn lower_arguments<'a>(
    cx: &mut Context<'a>,
    args: &'a [ast::Expr],
) -> Checked<Vec<Binding<'a>>> {
    let argument =
        |arg| named_function(cx, arg).map_or_else(|| lower_expr(cx, arg).map(Binding::Value), Ok);
    all(args.iter().map(argument))
}

pub fn call_with<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    home: Home,
    args: Vec<Binding<'a>>,
    span: Span,
) -> Checked<Expr> {
    check_arity(cx, &function.name, function.parameters.len(), args.len(), span)?;
    let is_framed = function.is_memo || cx.known.recursive.contains(&function.name.span);
    match function.body.split_last() {
        Some((Statement { kind: Kind::Return(value), .. }, constants))
            if !is_framed && constants.iter().all(|own| matches!(own.kind, Kind::Const(..))) =>
        {
            inline_function(cx, function, home, args, (constants, value), span)
        }
        _ => call_framed(cx, function, home, args, span),
    }
}

fn inline_function<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    home: Home,
    args: Vec<Binding<'a>>,
    (constants, value): (&'a [Statement], &'a ast::Expr),
    site: Span,
) -> Checked<Expr> {
    if cx.calls.is_open(function.name.span) {
        cx.learnt.recursive.insert(function.name.span);
        return Err(Reported);
    }
    let arity = args.len();
    let outer = cx.names.scope.inlining.clone();
    let lower = |cx: &mut Context<'a>| {
        let mut lets = Lets::new();
        let mut shown = Vec::new();
        for (name, mut arg) in function.parameters.iter().zip(args) {
            if let Binding::Value(value) = &mut arg {
                *value = cx.build.slots.share_briefly(value.clone(), &name.text, &mut lets);
                shown.push(is_shown(shown.len(), &value.ty).then(|| value.clone()));
            }
            cx.names.declare_local(name, arg);
        }
        let name = function.name.text.clone();
        cx.names.scope.inlining =
            Some(Arc::new(InlinedCall { name, site, value: value.span, args: shown, outer }));
        for statement in constants {
            let Kind::Const(pattern, value) = &statement.kind else { continue };
            let value = lower_expr(cx, value)
                .map(|value| cx.build.slots.share_briefly(value, "", &mut lets));
            bind_pattern(cx, pattern, value);
        }
        Ok(after(lets, lower_expr(cx, value)?))
    };
    linked(cx, arity + constants.len(), site, |cx| {
        inline_call(cx, &function.name, arity, home, site, lower)
    })
}

fn call_framed<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    home: Home,
    args: Vec<Binding<'a>>,
    site: Span,
) -> Checked<Expr> {
    let mut definitions = vec![Some(function.name.span)];
    let mut values = Vec::new();
    for arg in &args {
        definitions.push(if let Binding::Function(own, _) = arg {
            Some(own.name.span)
        } else {
            None
        });
        if let Binding::Value(value) = arg {
            values.push(value.clone());
        }
    }
    let scope = &cx.names.scope;
    let surroundings = Surroundings {
        time: cx.runs.current.as_ref().map(|run| run.time),
        seed: scope.seed(),
        zone: cx.runs.zone(),
        agent: scope.agent.clone().map(|agent| (agent.clone(), agent.ty)),
        here: scope.here.clone(),
        top_level: cx.names.top.version(),
    };
    let types = values.iter().map(|value| value.ty.clone()).collect();
    let key = Key { definitions, types, surroundings };
    let id = match cx.functions.find(&mut cx.build.types, &key) {
        Some(id) => id,
        None => instantiate_function(cx, function, home, args, key, site)?,
    };
    cx.functions.call(&cx.build.slots, id, values, site)
}

fn instantiate_function<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    home: Home,
    args: Vec<Binding<'a>>,
    key: Key,
    site: Span,
) -> Checked<FunctionId> {
    if cx.functions.is_full() {
        return cx
            .build
            .faults
            .outgrown(site, format!("has more than {} functions", limits::FUNCTIONS));
    }
    let name = &function.name;
    let chain = cx.calls.chain_to(site);
    let guess = match cx.known.result_types.get(&chain) {
        Some((ty, _)) => ty.clone(),
        None => cx.hole(Span { start: site.end, ..site }),
    };
    let mut parameters = Vec::new();
    let mut locals = Vec::new();
    for (name, mut arg) in function.parameters.iter().zip(args) {
        if let Binding::Value(value) = &mut arg {
            let slot = cx.build.slots.add(&name.text, &value.ty);
            parameters.push(slot);
            *value = cx.build.slots.load(slot, name.span);
        }
        locals.push(Entry::new(name, arg));
    }
    let result = cx.build.slots.new_variable("", &guess);
    let empty = Function {
        name: name.text.clone(),
        arity: parameters.len(),
        parameters,
        result,
        blank: Expr::blank(&guess, site),
        body: Block::new(),
        locals: Vec::new(),
        is_recursive: false,
        memo: function.is_memo.then(Vec::new),
    };
    let begun = cx.functions.begin(key, empty);
    let id = begun.id;
    let body = showing_call(cx, locals.len(), name.span, site, |cx| {
        enter(cx, name.span, home, site, |cx| {
            cx.names.scope.locals = locals;
            cx.names.scope.in_comprehension = true;
            // Other calls share this body, so it must not read the arguments of what inlined this one.
            cx.names.scope.inlining = None;
            function_body(cx, function, result)
        })
    });
    let ty = body.and_then(|(body, ty)| {
        cx.build.slots.retype(result, ty.clone());
        cx.functions.define(id, body, Expr::blank(&ty, site));
        if cx.functions.has_recursed() && !cx.build.types.unify(&guess, &ty) {
            revise(cx, chain, &ty, name)?;
        }
        Ok(ty)
    });
    let lifter =
        Lifter { build: &mut cx.build, runs: &cx.runs.lowered, seed: cx.names.scope.seed() };
    cx.functions.end(begun, ty, lifter).map(|()| id)
}

/// Has the next pass assume this type for the function's calls of itself.
fn revise(cx: &mut Context, chain: Vec<Span>, ty: &Type, name: &ast::Name) -> Checked<()> {
    let revisions = cx.known.result_types.get(&chain).map_or(0, |(_, revisions)| *revisions);
    let ty = cx.build.types.resolve(ty);
    if revisions < MOST_REVISIONS && !ty.has_holes() {
        cx.learnt.result_types.insert(chain, (ty, revisions + 1));
    }
    cx.refuse(
        Mistake::WrongType,
        name.span,
        format!("the values of `{}` and of its calls of itself have different types", name.text),
    )
}

/// The body, and the type of all that it returns.
fn function_body<'a>(
    cx: &mut Context<'a>,
    function: &'a ast::Function,
    result: Slot,
) -> Checked<(Block, Type)> {
    let name = &function.name;
    let mut body = returning(cx, Construct::Function(result), name.span, |cx| {
        let mut body = lower_block(cx, &function.body)?;
        let Some(has_no_value) = has_not_jumped(cx, &body, name.span) else {
            let help = "end it with a value, or write `rule` for an action";
            return cx.advise(
                Mistake::Missing,
                name.span,
                format!("`{}` has no value", name.text),
                help,
            );
        };
        if !matches!(function.body.last(), Some(Statement { kind: Kind::Return(_), .. })) {
            let message =
                vec![Expr::text(format!("`{}` has ended without a value", name.text), name.span)];
            let failure =
                Expr::fail(message, "write a value on its last line", Type::Int, name.span);
            let failure =
                ActionKind::Let(cx.build.slots.add("", &Type::Int), failure).at(name.span);
            body.extend(Action::branch(has_no_value, vec![failure], Vec::new(), name.span));
        }
        Ok(body)
    })?;
    check_purity(&mut cx.build, &body, result)?;
    let ty = unify_returns(&mut cx.build, &mut body, result)?;
    Ok((body, ty))
}
