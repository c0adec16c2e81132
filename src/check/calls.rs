//! Lowers calls: of the scenario's functions and runs, and of the library.

use std::sync::LazyLock;

use super::scope::{Binding, Home};
use super::signature::takes_grid;
use super::{Checked, Checker, Reported};
use crate::diagnostic::{Cause, Diagnostic, Span, counted, one_of};
use crate::ir::{Expr, Op};
use crate::library::{self, Body, Form, Function};
use crate::source::{File, Source};
use crate::syntax::ast::{self, ExprKind, Name, StatementKind};

/// The library's function of this name that is written in gridrule.
fn written(name: &str) -> &'static ast::Function {
    static TREE: LazyLock<ast::Block> = LazyLock::new(|| {
        let file =
            File::of(Source { name: "<library>".to_owned(), text: library::PRELUDE.to_owned() });
        crate::syntax::parse_file(library::PRELUDE, file).expect("the prelude is tested").0
    });
    let found = TREE.iter().find_map(|statement| match &statement.kind {
        StatementKind::Function(function) if function.name.text == name => Some(function),
        _ => None,
    });
    found.expect("the prelude has each function that the table says it has")
}

impl<'a> Checker<'a> {
    pub(super) fn is_callable(&self, name: &str) -> bool {
        matches!(self.lookup(name), Some(Binding::Function(..) | Binding::Run(_)))
            || !library::overloads(name).is_empty()
    }

    pub(super) fn call(
        &mut self,
        name: &'a Name,
        args: &'a [ast::Expr],
        grid: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if args.first().and_then(ast::Expr::as_name) == Some("best")
            && self.lookup("best").is_none()
        {
            return self.about_run("best", name, &args[1..], span);
        }
        let rows = library::overloads(&name.text);
        match self.lookup(&name.text) {
            Some(Binding::Run(run)) => {
                self.exprs(args).and_then(|args| self.call_run(run, args, grid, span))
            }
            _ if grid.is_some() => self.refuse(
                name.span,
                format!("`on` gives a grid to a named run, which `{}` is not", name.text),
            ),
            Some(Binding::Function(function, home)) => {
                self.call_function(function, home, args, span)
            }
            Some(binding) if rows.is_empty() || matches!(binding, Binding::Rule(..)) => {
                let value = self.read_binding(binding, name)?;
                self.advise(
                    name.span,
                    format!("`{}` is {}, not a function", name.text, value.ty),
                    "an index goes in square brackets",
                )
            }
            _ if rows.is_empty() => {
                _ = self.exprs(args);
                Err(self.unknown(name, "function"))
            }
            _ if rows.iter().any(|row| matches!(row.body, Body::Written))
                && (rows.len() == 1
                    || args.iter().any(|arg| self.named_function(arg).is_some())) =>
            {
                let row =
                    rows.iter().find(|row| matches!(row.body, Body::Written)).unwrap_or(&rows[0]);
                if args.len() != written(&name.text).parameters.len() {
                    return self.advise(
                        span,
                        format!("`{}` cannot take {}", name.text, counted(args.len(), "argument")),
                        format!("it is `{}`", row.signature),
                    );
                }
                self.call_function(written(&name.text), Home::Library, args, span)
            }
            _ if let ("min" | "max", [first, default @ ..]) = (name.text.as_str(), args)
                && let (ExprKind::Ordered(keyed), 0 | 1) = (&*first.kind, default.len()) =>
            {
                self.extreme_by_key(&name.text, keyed, default.first(), span)
            }
            _ => match rows[0].body {
                Body::Form(Form::Edit) => {
                    _ = self.exprs(args);
                    let fault = "changes a variable, so it cannot be part of a value";
                    let help = "`xs.push(x)` is a statement, and `const x = xs.pop()` gives the \
                                item a name";
                    self.advise(span, format!("`{}` {fault}", name.text), help)
                }
                Body::Form(
                    form
                    @ (Form::Was | Form::Visited | Form::Arrival | Form::Route | Form::Reached),
                ) => self.history(form, args, span),
                _ => {
                    let args = self.linked(args.len(), span, |this| this.exprs(args))?;
                    self.call_library(&rows, args, span)
                }
            },
        }
    }

    pub(super) fn check_arity(
        &mut self,
        name: &Name,
        wanted: usize,
        given: usize,
        span: Span,
    ) -> Checked<()> {
        if wanted == given {
            return Ok(());
        }
        self.used.insert(name.span);
        let message = format!(
            "`{}` takes {}, but it is given {given}",
            name.text,
            counted(wanted, "argument")
        );
        Err(self.report(Diagnostic::scenario(message).at(span).label(name.span, "defined here")))
    }

    /// Inlines a function or a rule.
    pub(super) fn inline_call<T>(
        &mut self,
        name: &Name,
        arity: usize,
        home: Home,
        site: Span,
        lower: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.showing_call(arity, name.span, site, |this| this.inline(name.span, home, site, lower))
    }

    /// A mistake inside a definition may lie in the arguments, so it shows them.
    pub(super) fn showing_call<T>(
        &mut self,
        arity: usize,
        definition: Span,
        site: Span,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        const MOST_LABELS: usize = 4;
        let before = self.faults.len();
        let lowered = lower(self);
        for fault in self.faults[before..].iter_mut().filter(|_| arity > 0 && site != definition) {
            let is_new = fault.labels.iter().all(|(span, _)| *span != site);
            if fault.cause == Cause::Scenario && is_new && fault.labels.len() < MOST_LABELS {
                fault.labels.push((site, "in this call".to_owned()));
            }
        }
        lowered
    }

    /// Calls the library's function of this name, whatever the scenario calls its own.
    pub(super) fn library(&mut self, name: &str, args: Vec<Expr>, span: Span) -> Checked<Expr> {
        self.call_library(&library::overloads(name), args, span)
    }

    fn call_library(
        &mut self,
        rows: &[&'static Function],
        given: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if given.first().is_some_and(|first| first.ty.listed_cell().is_some())
            && let Some(lowered) = self.call_on_listed(rows, &given, span)
        {
            return lowered;
        }
        let gives_grid = given.first().is_some_and(|first| first.ty.grid().is_some());
        for row in rows {
            let implied = takes_grid(row) && !gives_grid;
            let is_overloaded =
                rows.iter().filter(|row| !matches!(row.body, Body::Written)).count() > 1;
            let has_too_many =
                given.len() >= super::signature::arity(row) && self.current_grid(span).is_none();
            if implied && (is_overloaded && !given.is_empty() || has_too_many) {
                continue;
            }
            if implied && self.listed_cells().is_some() {
                let args = [self.grid_value(span)?].into_iter().chain(given).collect();
                return self.call_library(rows, args, span);
            }
            let args: Vec<Expr> = if implied {
                [self.grid(span)?].into_iter().chain(given.clone()).collect()
            } else {
                given.clone()
            };
            let op = match row.body {
                Body::Op(op) => self.minding_never(op),
                Body::Rust(_) => Op::Library(row),
                Body::Written => continue,
                Body::Random(_) => match self.fit(row, &args) {
                    Some((args, ty)) => return self.random_call(row, args, ty, span),
                    None => continue,
                },
                Body::Form(form) => match self.form(form, args, span)? {
                    Some(lowered) => return Ok(lowered),
                    None => continue,
                },
            };
            if let Some((mut args, ty)) = self.fit(row, &args) {
                return Ok(if op == Op::Items {
                    args.remove(0)
                } else {
                    Expr::op(op, args, ty, span)
                });
            }
        }
        Err(self.no_overload(rows, &given, span))
    }

    fn no_overload(&mut self, rows: &[&'static Function], args: &[Expr], span: Span) -> Reported {
        let given: Vec<String> = args.iter().map(|arg| arg.ty.to_string()).collect();
        let given = if given.is_empty() { "no arguments".to_owned() } else { given.join(" and ") };
        let signatures: Vec<String> =
            rows.iter().map(|row| format!("`{}`", row.signature)).collect();
        let fault =
            Diagnostic::scenario(format!("`{}` cannot take {given}", rows[0].name())).at(span);
        match (rows[0].name(), args) {
            ("size", [only]) if only.ty.item().is_some() => {
                self.report(fault.help("write `count(xs)`"))
            }
            ("count", [grid, _]) if grid.ty.cell().is_some() => {
                self.report(fault.help("write `count(find_all(grid, what))`"))
            }
            ("count", [_, _]) => {
                self.report(fault.help("write `count(x for x in xs if x == wanted)`"))
            }
            _ => self.report(fault.help(format!("it is {}", one_of(&signatures)))),
        }
    }
}
