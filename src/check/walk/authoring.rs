//! Lowers subtasks and generators, and the random calls that generators make.

use super::actions::lower_block;
use super::context::Context;
use super::input::lower_requirements_or;
use crate::check::faults::Checked;
use crate::check::names::{Binding, Entry, GeneratorScope, Scope};
use crate::check::place::Role;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, ActionKind, Authoring, Expr, Generator, InputFormat, Item, Op, Subtask, Type, lets_then,
};
use crate::library::{BETWEEN, Function, NEXT_SEED};
use crate::syntax::ast::{self, ExprKind, InputKind, Name, StatementKind as Kind};

const MOST_POINTS: i64 = 1_000_000;

pub fn lower_authoring<'a>(
    cx: &mut Context<'a>,
    tree: &'a ast::Block,
    input: &InputFormat,
) -> Authoring {
    let mut authoring = Authoring { first_run: cx.runs.lowered.len(), ..Authoring::default() };
    let mut names = Vec::new();
    // A cell that only a generator mentions is still one that the rules have forgotten.
    let mentioned = cx.evidence.mentioned.clone();
    for statement in tree {
        let (kind, name) = match &statement.kind {
            Kind::Subtask(subtask) => {
                authoring.subtasks.extend(lower_subtask(cx, subtask));
                ("subtask", &subtask.name)
            }
            // With a mistake in `input`, its fields are unknown.
            Kind::Generator(name, body) if !cx.world.input_is_broken => {
                authoring.generators.extend(lower_generator(cx, name, body, input));
                ("generator", name)
            }
            _ => continue,
        };
        if input.items.is_empty() && !cx.world.input_is_broken {
            _ = cx.refuse::<()>(Mistake::Missing, name.span, format!("a {kind} needs an `input`"));
        } else if names.contains(&(kind, &name.text)) {
            _ = cx.refuse::<()>(
                Mistake::Repeated,
                name.span,
                format!("there are two {kind}s `{}`", name.text),
            );
        }
        names.push((kind, &name.text));
    }
    cx.evidence.mentioned = mentioned;
    authoring
}

fn lower_subtask<'a>(cx: &mut Context<'a>, subtask: &'a ast::Subtask) -> Checked<Subtask> {
    let name = &subtask.name.text;
    let unmet = format!("the input is not in subtask `{name}`");
    let requirements = lower_requirements_or(cx, &subtask.items, &unmet);
    let mut items = subtask.items.iter();
    if let Some(item) = items.find(|item| !matches!(item.kind, InputKind::Require(..))) {
        return cx.refuse(Mistake::Misplaced, item.span, "a subtask holds only `require` lines");
    }
    let ExprKind::Int(score @ 0..=MOST_POINTS) = *subtask.score.kind else {
        let message = format!("a subtask is worth at most {MOST_POINTS} points");
        return cx.refuse(Mistake::BadValue, subtask.score.span, message);
    };
    Ok(Subtask { name: name.clone(), score: score as u32, requirements: requirements? })
}

/// In the body, each field of the input is a variable that starts with the drawn value.
fn lower_generator<'a>(
    cx: &mut Context<'a>,
    name: &Name,
    body: &'a ast::Block,
    input: &InputFormat,
) -> Checked<Generator> {
    let seed = cx.build.slots.add("", &Type::Int);
    let mut own = GeneratorScope { seed, grid: None };
    let mut scope = Scope::default();
    let mut fields = Vec::new();
    let mut copies = Vec::new();
    for slot in input.items.iter().flat_map(Item::slots) {
        let info = cx.build.slots[slot].clone();
        let place = cx.build.slots.new_place(&info.name, &info.ty, Role::Plain);
        fields.push((slot, place.slot));
        copies.push((place.slot, Expr::load(slot, info.ty, name.span)));
        if cx.world.input_grid.as_ref().and_then(Expr::as_load) == Some(slot) {
            own.grid = Some(place);
        } else if let Some(field) = cx.names.global(&info.name) {
            scope.locals.push(Entry { binding: Binding::Place(place), ..*field });
        }
    }
    scope.generator = Some(own);
    let body = cx.within_scope(scope, |cx| lower_block(cx, body))?;
    let mut printing = None;
    Action::visit(&body, &mut |action| {
        if matches!(action.kind, ActionKind::Print(_)) {
            printing.get_or_insert(action.span);
        }
    });
    if let Some(span) = printing {
        let help = "assign to the input's fields, such as `grid = random_maze(rows, cols)`";
        return cx.advise(Mistake::Misplaced, span, "a generator prints nothing", help);
    }
    let body = lets_then(copies, body);
    Ok(Generator { name: name.text.clone(), span: name.span, seed, fields, body })
}

/// A call of a random function, with the generator's next seed as one more argument.
pub fn random_call(
    cx: &mut Context,
    mut function: &'static Function,
    mut args: Vec<Expr>,
    ty: Type,
    span: Span,
) -> Checked<Expr> {
    let Some(GeneratorScope { seed, .. }) = cx.names.scope.generator else {
        return cx.advise(
            Mistake::Misplaced,
            span,
            format!("`{}` belongs in a `generator`", function.name()),
            "an answer cannot depend on chance; a `fn` or `rule` that a generator calls may use it",
        );
    };
    // A range may be too long to list.
    let ends = args[0].as_op(Op::Range).filter(|_| ty == Type::Int);
    if let Some(ends) = ends.map(<[Expr]>::to_vec) {
        function = &BETWEEN;
        args = ends;
    }
    let load = Expr::load(seed, Type::Int, span);
    let next = Expr::op(Op::Library(&NEXT_SEED), vec![load.clone()], Type::Int, span);
    args.push(Expr::bind(seed, next, load));
    Ok(Expr::op(Op::Library(function), args, ty, span))
}
