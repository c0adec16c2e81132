//! The program's runs, and the one that is being lowered.

use super::builder::{RunBuilder, Zone};
use super::games::Sides;
use crate::check::build::Builder;
use crate::check::faults::Checked;
use crate::check::names::{Agents, NO_AGENTS};
use crate::check::place::Place;
use crate::diagnostic::Span;
use crate::ir::{Run, RunId, Slot, Type};
use crate::syntax::ast::RunKind;
use crate::value::Value;

/// All that the meaning of a named run's body depends on.
#[derive(PartialEq)]
pub struct RunKey {
    pub definition: Span,
    /// Each one's type, and its value if that is constant.
    pub arguments: Vec<(Type, Option<Value>)>,
    pub reports: bool,
}

/// A run that has been lowered.
#[derive(Clone)]
pub struct Callee {
    pub id: RunId,
    pub ty: Type,
    /// Where its value is kept if it has no arguments to vary.
    pub cache: Slot,
}

#[derive(Default)]
pub struct Runs<'a> {
    pub lowered: Vec<Run>,
    instances: Vec<(RunKey, Checked<Callee>)>,
    /// The innermost run that is being lowered.
    pub current: Option<RunBuilder<'a>>,
}

impl<'a> Runs<'a> {
    /// `current`, where there must be one.
    pub fn open(&mut self) -> &mut RunBuilder<'a> {
        self.current.as_mut().expect("only a run has agents and stops")
    }

    pub fn agents(&self) -> &Agents<'a> {
        self.current.as_ref().map_or(NO_AGENTS, |run| &run.agents)
    }

    pub fn zone(&self) -> Zone {
        self.current.as_ref().map_or(Zone::Top, |run| run.zone)
    }

    pub fn kind(&self) -> Option<RunKind> {
        self.current.as_ref().map(|run| run.kind)
    }

    pub fn searches(&self) -> bool {
        self.current.as_ref().is_some_and(RunBuilder::searches)
    }

    pub fn sides(&self) -> Option<&Sides> {
        self.current.as_ref()?.asking.sides.as_ref()
    }

    /// The cells of the run's grid, if that is listed.
    pub fn listed_cells(&self) -> Option<Place> {
        self.current.as_ref()?.terrain.cells.clone()
    }

    pub fn find(&self, key: &RunKey) -> Option<Checked<Callee>> {
        self.instances.iter().find(|(own, _)| own == key).map(|(_, callee)| callee.clone())
    }

    pub fn remember(&mut self, key: RunKey, callee: Checked<Callee>) {
        self.instances.push((key, callee));
    }

    pub fn add(&mut self, build: &mut Builder, run: Run) -> Callee {
        let ty = build.types.resolve(&run.stops[0].result.ty);
        self.lowered.push(run);
        Callee { id: self.lowered.len() - 1, cache: build.slots.add("", &ty), ty }
    }
}
