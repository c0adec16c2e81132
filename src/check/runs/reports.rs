//! Has a run report how it ended, for tools.

use super::builder::RunBuilder;
use super::history::keep_route;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::diagnostic::Span;
use crate::ir::{Reporting, Run};
use crate::syntax::ast::RunKind;

/// Starts to keep the route of a search's first agent. It must come before the tick is lowered.
pub fn prepare_report(build: &mut Builder, run: &mut RunBuilder, span: Span) -> Checked<Reporting> {
    let has_route = matches!(run.kind, RunKind::Search | RunKind::Game)
        && run.agents.first().is_some_and(|agent| agent.ir.group.is_none());
    let route = if has_route { keep_route(build, run, 0, span)?.as_load() } else { None };
    Ok(Reporting { route })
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
