//! Lowers the top level's `const`s and `param`s.

use super::context::Context;
use super::expressions::lower_expr;
use super::inlining::{apart, inline};
use super::names::destructure;
use crate::check::faults::Checked;
use crate::check::names::{Binding, Entry, Home};
use crate::diagnostic::{Diagnostic, Mistake, Span, closest};
use crate::ir::{self, Expr, Type};
use crate::syntax::ast::{self, Name, Statement, StatementKind as Kind};

/// Lowers a top-level `const` or `param`, which is computed on first use in each case.
pub fn define_global<'a>(
    cx: &mut Context<'a>,
    statement: &'a Statement,
    value: &'a ast::Expr,
    site: Span,
) -> Checked<()> {
    let run = cx.runs.current.take();
    let run_names = cx.names.replace_run(None);
    let scope = std::mem::take(&mut cx.names.scope);
    let open = cx.names.top.constants.len();
    if let Kind::Const(..) = statement.kind {
        cx.names.top.constants.push(statement.span);
    }
    let mut lowered = apart(cx, true, |cx| {
        inline(cx, statement.span, Home::Top, site, |cx| lower_expr(cx, value))
    });
    cx.names.top.constants.truncate(open);
    let names = match &statement.kind {
        Kind::Param(name, _) => {
            lowered = lowered.and_then(|default| lower_param(cx, name, default));
            vec![Entry::new(name, lowered.clone().map_or(Binding::Broken, Binding::Value))]
        }
        Kind::Const(pattern, _) => {
            lowered.iter().for_each(|value| note_constant(cx, statement.span, value));
            let value = lowered.clone().map(|value| cx.hoister().once_per_case(value));
            destructure(cx, pattern, value)
        }
        _ => unreachable!("nothing else is pending"),
    };
    names.into_iter().for_each(|entry| cx.names.set_global(entry));
    cx.runs.current = run;
    cx.names.replace_run(run_names);
    cx.names.scope = scope;
    lowered.map(|_| ())
}

/// A `const` below the first change of the grid sees that change, if it reads the grid.
fn note_constant(cx: &mut Context, statement: Span, value: &Expr) {
    let is_below = statement.is_in_scenario()
        && cx.known.first_grid_change.is_some_and(|change| change < statement);
    let grid = cx.world.input_grid.as_ref().and_then(Expr::as_load);
    let may_read_grid = |part: &Expr| {
        part.as_load().is_some_and(|slot| Some(slot) == grid)
            || matches!(
                part.kind,
                ir::ExprKind::Cached(..) | ir::ExprKind::Call(..) | ir::ExprKind::Run(..)
            )
    };
    if is_below && value.contains(&may_read_grid) {
        cx.learnt.ordered_constants.insert(statement);
    }
}

/// The setting for this `param`, or its default.
fn lower_param(cx: &mut Context, name: &Name, default: Expr) -> Checked<Expr> {
    if default.as_constant().is_none() {
        return cx.advise(
            Mistake::NotConstant,
            default.span,
            "a `param` must be known before the input is read",
            "write `const` for a computed value",
        );
    }
    let Some((_, setting)) = cx.settings.iter().rev().find(|(own, _)| *own == name.text) else {
        return Ok(default);
    };
    // A setting's spans may be in another text, so its mistakes give way to one at the `param`.
    let value = cx.quietly(|cx| match setting.as_name() {
        Some(word) if default.ty == Type::Text => Some(Expr::text(word, name.span)),
        _ => lower_expr(cx, setting).ok().and_then(|value| cx.build.convert(&value, &default.ty)),
    });
    match value.filter(|value| value.as_constant().is_some()) {
        Some(value) => Ok(value.at(name.span)),
        None => cx.refuse(
            Mistake::BadValue,
            name.span,
            format!("the value given for `{}` must be {}, written out", name.text, default.ty),
        ),
    }
}

pub fn check_settings(cx: &mut Context, tree: &ast::Block) {
    let params: Vec<&str> = tree
        .iter()
        .filter_map(|statement| {
            if let Kind::Param(name, _) = &statement.kind { Some(name.text.as_str()) } else { None }
        })
        .collect();
    for (name, _) in cx.settings.iter().filter(|(name, _)| !params.contains(&name.as_str())) {
        let help = match closest(name, params.iter().copied()) {
            Some(param) => format!("did you mean `{param}`?"),
            None if params.is_empty() => "it has none".to_owned(),
            None => format!("it has {}", params.join(", ")),
        };
        cx.build.faults.report(
            Diagnostic::mistake(
                Mistake::UnknownName,
                format!("the scenario has no `param {name}`"),
            )
            .help(help),
        );
    }
}
