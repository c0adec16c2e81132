//! Lowers a name, and binds the names of a pattern.

use super::agents::{acting_agent, agent_member};
use super::constants::define_global;
use super::context::Context;
use super::costs::total_cost;
use super::history::read_time;
use super::runs::call_run;
use super::world::{cell_at, current_position, current_rank, grid_value};
use crate::check::faults::{Checked, Reported};
use crate::check::names::{Binding, Entry, Wanted, is_built_in, unknown_name};
use crate::check::place::{Place, Role};
use crate::check::runs::{Zone, points_so_far};
use crate::diagnostic::{Diagnostic, Mistake, Span};
use crate::ir::{Expr, Slot, Type};
use crate::library;
use crate::syntax::ast::{Name, Pattern};
use crate::value::Value;

pub fn lower_name<'a>(cx: &mut Context<'a>, name: &'a Name) -> Checked<Expr> {
    match cx.resolve(name) {
        Some(binding) => read_binding(cx, binding, name),
        None => built_in(cx, name),
    }
}

pub fn read_binding<'a>(
    cx: &mut Context<'a>,
    binding: Binding<'a>,
    name: &'a Name,
) -> Checked<Expr> {
    let text = &name.text;
    let span = name.span;
    match binding {
        Binding::Value(value) => Ok(value.at(span)),
        Binding::Place(Place { role: Role::Tally, .. })
            if !matches!(cx.runs.zone(), Zone::Result(_)) =>
        {
            cx.advise(
                Mistake::Misplaced,
                span,
                format!("the tally `{text}` can be read only after a stop's `=>`"),
                "declare it with `var` if rules or conditions depend on it",
            )
        }
        Binding::Place(place) => Ok(place.read(span)),
        Binding::Run(run) => call_run(cx, run, Vec::new(), None, span),
        Binding::Pending(statement, value) => {
            define_global(cx, statement, value, span)?;
            let defined = cx.names.global(text).expect("it was pending").binding.clone();
            read_binding(cx, defined, name)
        }
        Binding::Function(..) => cx.advise(
            Mistake::WrongType,
            span,
            format!("`{text}` is a function"),
            format!("call it: `{text}(…)`"),
        ),
        Binding::Rule(..) => cx.refuse(
            Mistake::WrongType,
            span,
            format!("`{text}` is a rule, which is an action and has no value"),
        ),
        Binding::Broken => Err(Reported),
    }
}

fn built_in(cx: &mut Context, name: &Name) -> Checked<Expr> {
    let span = name.span;
    if is_built_in(&name.text) {
        cx.symbols.note_definition(span, None);
    }
    match name.text.as_str() {
        "grid" => grid_value(cx, span),
        "time" => read_time(cx, span),
        "cost" => total_cost(cx, span),
        "pos" => current_position(cx, span),
        "cell" => current_position(cx, span).and_then(|pos| cell_at(cx, pos)),
        "self" => acting_agent(cx, "`self`", span),
        "heading" | "outside" | "was" => {
            let agent = acting_agent(cx, &format!("`{}`", name.text), span)?;
            agent_member(cx, agent, name)
        }
        text if let Some(value) = about_game(cx, text, span) => value,
        text => {
            cx.learnt.uses_never |= text == "never";
            match library::constant(text, current_rank(cx, span)) {
                Some(value) => Ok(Expr::constant(value.clone(), type_of_constant(&value), span)),
                None => Err(unknown(cx, name, Wanted::Value)),
            }
        }
    }
}

/// The value of `mover`, of `opponent`, of a side's name or of `score`, in a game.
fn about_game(cx: &mut Context, word: &str, span: Span) -> Option<Checked<Expr>> {
    match cx.runs.sides()?.value_of(word, span) {
        Some(value) => Some(Ok(value)),
        None if word != "score" => None,
        None if matches!(cx.runs.zone(), Zone::Result(_)) => {
            Some(Ok(points_so_far(&mut cx.build, cx.runs.open(), false, span)))
        }
        None => Some(cx.advise(
            Mistake::Misplaced,
            span,
            "`score` can be read only after a stop's `=>`",
            "if rules depend on it, keep it in a `var` as well",
        )),
    }
}

/// Of one of the library's constants.
fn type_of_constant(value: &Value) -> Type {
    match value {
        Value::Bool(_) => Type::Bool,
        Value::Int(_) => Type::Int,
        Value::Turn(_) => Type::Turn,
        Value::List(directions) => type_of_constant(&directions[0]).list(),
        Value::Pair(..) => Type::position(2),
        _ => Type::position(3),
    }
}

pub fn unknown(cx: &mut Context, name: &Name, wanted: Wanted) -> Reported {
    match wanted {
        // One message is enough for a variable that was never declared.
        Wanted::Value if cx.names.top.undeclared.contains(&name.text) => return Reported,
        Wanted::Variable => cx.names.top.undeclared.push(name.text.clone()),
        _ => {}
    }
    if cx.runs.current.is_none() {
        cx.learnt.ordered_constants.extend(cx.names.top.constants_that_need(&name.text));
    }
    let is_starting = cx.runs.zone() == Zone::Start;
    cx.build.faults.report(unknown_name(&cx.names, cx.runs.agents(), name, wanted, is_starting))
}

/// Whether the scenario has a function, a rule or a run of this name.
pub fn defines(cx: &Context, name: &str) -> bool {
    matches!(cx.lookup(name), Some(Binding::Function(..) | Binding::Rule(..) | Binding::Run(_)))
}

pub fn is_callable(cx: &Context, name: &str) -> bool {
    matches!(cx.lookup(name), Some(Binding::Function(..) | Binding::Run(_)))
        || !library::overloads(name).is_empty()
}

/// The names of a pattern with their parts of `value`, which must be cheap to repeat.
pub fn destructure<'a>(
    cx: &mut Context<'a>,
    pattern: &'a Pattern,
    value: Checked<Expr>,
) -> Vec<Entry<'a>> {
    match (pattern, value) {
        (Pattern::Name(name), Ok(value)) => {
            cx.note_type(name.span, &value.ty);
            return vec![Entry::new(name, Binding::Value(value))];
        }
        (Pattern::Tuple(parts, _), Ok(value)) if value.ty.fields().len() == parts.len() => {
            return parts
                .iter()
                .enumerate()
                .flat_map(|(index, part)| destructure(cx, part, Ok(value.clone().field(index))))
                .collect();
        }
        (Pattern::Tuple(parts, _), Ok(value)) if matches!(value.ty, Type::Hole(_)) => {
            let fields: Vec<Type> = parts.iter().map(|part| cx.hole(part.span())).collect();
            let ty = Type::tuple(fields);
            cx.build.types.unify(&value.ty, &ty);
            return destructure(cx, pattern, Ok(Expr { ty, ..value }));
        }
        (Pattern::Tuple(parts, span), Ok(value)) => {
            let message =
                format!("this takes a tuple of {} apart, but it gets {}", parts.len(), value.ty);
            let help = matches!(value.ty, Type::List(_))
                .then(|| "name the list, and write `xs[0], xs[1]`".to_owned());
            let fault = Diagnostic::mistake(Mistake::WrongType, message).at(*span);
            cx.build.faults.report(fault.maybe_help(help));
        }
        (_, Err(Reported)) => {}
    }
    pattern.names().into_iter().map(|name| Entry::new(name, Binding::Broken)).collect()
}

pub fn bind_pattern<'a>(cx: &mut Context<'a>, pattern: &'a Pattern, value: Checked<Expr>) {
    let names = destructure(cx, pattern, value);
    cx.names.scope.locals.extend(names);
}

/// A fresh slot for a pattern that a loop or a choice fills with items of this type.
pub fn bind_item<'a>(cx: &mut Context<'a>, pattern: &'a Pattern, ty: &Type, span: Span) -> Slot {
    let slot =
        cx.build.slots.add(if let Pattern::Name(name) = pattern { &name.text } else { "" }, ty);
    bind_pattern(cx, pattern, Ok(Expr::load(slot, ty.clone(), span)));
    slot
}
