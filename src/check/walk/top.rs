//! Lowers the top level: declarations hold everywhere, and the rest is done in order for each case.

use super::actions::lower_sequence;
use super::authoring::lower_authoring;
use super::constants::{check_settings, define_global};
use super::context::Context;
use super::input::lower_input;
use super::looks::lower_looks;
use super::runs::instantiate_run;
use super::world::copy_input_grid;
use crate::check::faults::Reported;
use crate::check::lints::lint;
use crate::check::names::{Binding, Entry, Home, Scope};
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::ir::{Action, ActionKind, Expr, InputFormat, Program, Type};
use crate::syntax::ast::{self, Name, Statement, StatementKind as Kind};

pub fn lower_scenario<'a>(cx: &mut Context<'a>, tree: &'a ast::Block) -> Program {
    cx.names.top.is_hidden = true;
    let mut title = None;
    let mut input = None;
    let mut actions = Vec::new();
    for statement in tree {
        let repeated = match &statement.kind {
            Kind::Title(text) => title.replace(text.clone()).map(|_| "a title"),
            Kind::Input(format) => input.replace((format, statement.span)).map(|_| "an `input`"),
            Kind::Edges(edges) => cx.world.edges.replace(edges).map(|_| "`edges`"),
            _ => {
                actions.extend(declare(cx, statement));
                None
            }
        };
        if let Some(what) = repeated {
            _ = cx.refuse::<()>(
                Mistake::Repeated,
                statement.span,
                format!("the scenario already has {what}"),
            );
        }
    }
    let case = cx.build.slots.add("case", &Type::Int);
    cx.build.slots.fix_for_case(case);
    cx.build.slots.case_number = Some(case);
    let input =
        input.map_or(Ok(InputFormat::default()), |(format, span)| lower_input(cx, format, span));
    cx.world.input_is_broken = input.is_err();
    if cx.names.global("case").is_none() {
        let binding = Binding::Value(Expr::load(case, Type::Int, Span::default()));
        cx.names.set_global(Entry { name: "case", defined_at: None, binding });
    }

    cx.names.top.statements = actions.iter().map(|statement| statement.span).collect();
    cx.names.top.is_hidden = false;
    let mut main = [copy_input_grid(cx), lower_sequence(cx, &actions).unwrap_or_default()].concat();
    cx.names.top.is_hidden = true;
    cx.hoister().hoist_top(&mut main, false);
    check_top_level(cx, &main, actions.is_empty());
    cx.names.scope = Scope::default();
    let input = input.unwrap_or_default();
    let authoring = lower_authoring(cx, tree, &input);
    tree.iter().for_each(|statement| check_unused(cx, statement));
    check_settings(cx, tree);
    lint(&cx.evidence, &mut cx.build.faults);
    Program {
        title,
        looks: lower_looks(cx, tree),
        authoring,
        input,
        slots: cx.build.slots.take(),
        runs: std::mem::take(&mut cx.runs.lowered),
        functions: cx.functions.take(),
        main,
        case,
        uses_never: cx.known.uses_never,
    }
}

/// Gives the statement back if it is not a declaration.
fn declare<'a>(cx: &mut Context<'a>, statement: &'a Statement) -> Option<&'a Statement> {
    let mut global = |name, binding| cx.names.declare_global(&mut cx.build.faults, name, binding);
    match &statement.kind {
        Kind::Wall(wall) => cx.world.walls.push(wall),
        Kind::Const(pattern, value) if !cx.known.ordered_constants.contains(&statement.span) => {
            pattern
                .names()
                .into_iter()
                .for_each(|name| global(name, Binding::Pending(statement, value)))
        }
        Kind::Param(name, value) => global(name, Binding::Pending(statement, value)),
        Kind::Function(function) => global(&function.name, Binding::Function(function, Home::Top)),
        Kind::Rule(rule) => global(&rule.name, Binding::Rule(rule, Home::Top)),
        Kind::Run(run @ ast::Run { name: Some(name), .. }) => global(name, Binding::Run(run)),
        Kind::Use(_) | Kind::Sample(_) | Kind::Look(_) | Kind::Subtask(_) | Kind::Generator(..) => {
        }
        Kind::Var(ast::Variable { pattern, .. }) | Kind::Const(pattern, _) => {
            cx.names
                .top
                .declared
                .extend(pattern.names().into_iter().map(|name| name.text.as_str()));
            return Some(statement);
        }
        _ => return Some(statement),
    }
    None
}

fn check_top_level(cx: &mut Context, main: &[Action], is_empty: bool) {
    if is_empty {
        cx.build.faults.report(
            Diagnostic::mistake(Mistake::Missing, "the scenario prints nothing")
                .help("add a `print`, or a run with no name; a named run is only a function"),
        );
    }
    if let Some(action) = main.iter().find(|action| Action::may_fail(std::slice::from_ref(action)))
    {
        let help = if matches!(action.kind, ActionKind::Require(..)) {
            "a condition on the input goes inside `input { … }`"
        } else {
            "put it under `repeat`, or add an `else`"
        };
        _ = cx.advise::<()>(
            Mistake::Misplaced,
            action.span,
            "this can fail, and outside a run nothing would be left to print",
            help,
        );
    }
}

/// Checks what nothing has used, as far as that can be done without arguments.
fn check_unused<'a>(cx: &mut Context<'a>, statement: &'a Statement) {
    let unchecked = |parameters: &[Name]| vec![Err(Reported); parameters.len()];
    let is_used = |name: &Name| cx.calls.is_used(name.span);
    let name = match &statement.kind {
        _ if !statement.span.is_in_scenario()
            || cx.known.ordered_constants.contains(&statement.span) =>
        {
            return;
        }
        Kind::Const(_, value) | Kind::Param(_, value) if !cx.calls.is_used(statement.span) => {
            _ = define_global(cx, statement, value, statement.span);
            return;
        }
        Kind::Function(function) if !is_used(&function.name) => &function.name,
        Kind::Rule(rule) if !is_used(&rule.name) => &rule.name,
        Kind::Run(run @ ast::Run { name: Some(name), .. }) if !is_used(name) => {
            let runs = cx.runs.lowered.len();
            if instantiate_run(cx, run, unchecked(&run.parameters), name.span).is_ok()
                && cx.runs.lowered.len() == runs + 1
            {
                cx.runs.lowered.pop();
            }
            name
        }
        _ => return,
    };
    if cx.build.faults.is_sound() {
        cx.build.faults.report(
            Diagnostic::warning(format!(
                "`{}` is never used, so it is not fully checked",
                name.text
            ))
            .at(name.span),
        );
    }
}
