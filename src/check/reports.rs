//! What the checker does for tools: it notes the types of names, and has runs report their endings.

use super::agents::handle;
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{Expr, Reporting, Run, Type};
use crate::library::Form;
use crate::syntax::ast::{self, ExprKind};

/// What is wanted beside the program.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub types: bool,
    /// Runs called outside any other run or comprehension work out and report how they ended.
    pub reports: bool,
    pub ignores_estimates: bool,
}

impl Checker<'_> {
    pub(super) fn note_type(&mut self, name: Span, ty: &Type) {
        if self.extras.types {
            self.types.push((name, self.resolve(ty)));
        }
    }

    pub(super) fn note_type_of(&mut self, written: &ast::Expr, lowered: &Expr) {
        if let ExprKind::Name(name) | ExprKind::Member(_, name) | ExprKind::Call(name, _) =
            &*written.kind
        {
            self.note_type(name.span, &lowered.ty);
        }
    }

    /// Whether a run that is called from here reports.
    pub(super) fn call_reports(&self) -> bool {
        self.extras.reports && self.run.is_none() && !self.scope.in_comprehension
    }

    /// Starts to keep the route of a search's first agent. It must come before the tick is lowered.
    pub(super) fn prepare_report(&mut self, span: Span) -> Checked<Reporting> {
        let run = self.run_scope();
        let first = run.agents.first().filter(|agent| {
            matches!(run.kind, ast::RunKind::Search | ast::RunKind::Game)
                && agent.ir.group.is_none()
        });
        let Some(agent) = first.map(|_| handle(0, span)) else {
            return Ok(Reporting { route: None });
        };
        let position = self.position_of(&agent)?.ty;
        Ok(Reporting { route: self.path_tally(Form::Route, 0, position, span)?.as_load() })
    }
}

/// Makes the stops read what is reported, since an engine works out no more than they read.
pub fn add_report(mut run: Run, reporting: Option<Reporting>) -> Run {
    let Some(Reporting { route }) = reporting else { return run };
    for index in 0..run.stops.len() {
        let has_path = run.has_path(index);
        let stop = &mut run.stops[index];
        if has_path {
            stop.reads.insert(run.time);
            stop.reads.extend(route.into_iter().chain(run.cost.map(|cost| cost.total)));
        }
    }
    Run { reporting, ..run }
}
