//! Calls of the library: which row fits, and its IR.

use super::Builder;
use crate::check::faults::{Checked, Reported};
use crate::diagnostic::{Diagnostic, Mistake, Span, one_of};
use crate::ir::{Expr, Op, Type};
use crate::library::{self, Body, Function};

impl Builder {
    /// Calls the library's function of this name. It must read nothing but its arguments.
    pub fn library(&mut self, name: &str, args: Vec<Expr>, span: Span) -> Checked<Expr> {
        let rows = library::overloads(name);
        if let Some(lowered) = self.call_on_listed(&rows, &args, span) {
            return lowered;
        }
        let gives_grid = args.first().is_some_and(|first| first.ty.grid().is_some());
        for row in rows.iter().filter(|row| gives_grid || !row.signature.takes_grid()) {
            if let Some(lowered) = self.apply(row, args.clone(), span)? {
                return Ok(lowered);
            }
        }
        Err(self.no_overload(&rows, &args, span))
    }

    /// `None` if the arguments do not fit the row, or if it reads more than its arguments.
    pub fn apply(
        &mut self,
        row: &'static Function,
        args: Vec<Expr>,
        span: Span,
    ) -> Checked<Option<Expr>> {
        let op = match row.body {
            Body::Op(op) => self.minding_never(op),
            Body::Rust(_) => Op::Library(row),
            Body::Form(form) => return self.form(form, args, span),
            Body::Random(_) | Body::Written => return Ok(None),
        };
        Ok(self.fit(row, &args).map(|(mut args, ty)| match op {
            Op::Items => args.remove(0),
            _ => Expr::op(op, args, ty, span),
        }))
    }

    pub fn no_overload(
        &mut self,
        rows: &[&'static Function],
        args: &[Expr],
        span: Span,
    ) -> Reported {
        let given: Vec<String> = args.iter().map(|arg| arg.ty.to_string()).collect();
        let given = if given.is_empty() { "no arguments".to_owned() } else { given.join(" and ") };
        let signatures: Vec<String> =
            rows.iter().map(|row| format!("`{}`", row.signature)).collect();
        let fault = Diagnostic::mistake(
            Mistake::WrongType,
            format!("`{}` cannot take {given}", rows[0].name()),
        )
        .at(span);
        match (rows[0].name(), args) {
            ("size", [only]) if only.ty.item().is_some() => {
                self.faults.report(fault.help("write `count(xs)`"))
            }
            ("count", [grid, _]) if grid.ty.cell().is_some() => {
                self.faults.report(fault.help("write `count(find_all(grid, what))`"))
            }
            (_, [grid, .., steps])
                if rows.iter().any(|row| row.signature.takes_grid())
                    && grid.ty.grid().is_some_and(|ty| ty.rank == 3)
                    && steps.ty == Type::position(2).list() =>
            {
                let help = "in three dimensions, write `orthogonal(3)` or `compass(3)`";
                self.faults.report(fault.help(help))
            }
            (_, [first, ..])
                if let Type::Tuple(_, Some(names)) = &first.ty
                    && let [name] = &names[..] =>
            {
                self.faults.report(fault.help(format!("write `.{name}` after the record")))
            }
            ("count", [_, _]) => {
                self.faults.report(fault.help("write `count(x for x in xs if x == wanted)`"))
            }
            _ => self.faults.report(fault.help(format!("it is {}", one_of(&signatures)))),
        }
    }
}
