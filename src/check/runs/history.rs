//! What a run remembers for `was`, and for the results that read its paths.
//!
//! The history of one path is kept in hidden tallies. What concerns a whole search is a survey,
//! which the engine fills in. Neither exists unless a result reads it.

use super::builder::RunBuilder;
use crate::check::build::{Builder, on_grid};
use crate::check::faults::Checked;
use crate::check::names::handle;
use crate::check::slots::SlotTable;
use crate::diagnostic::Span;
use crate::ir::{Action, ActionKind, Block, Change, Expr, Op, Slot, Survey, SurveyKind, Type};
use crate::library::Form;

#[derive(Default)]
pub struct History {
    /// Each slot that `was` is applied to, with its copy.
    pub previous: Vec<(Slot, Slot)>,
    /// The tally for each function that has been applied to an agent.
    paths: Vec<(Form, usize, Slot)>,
    /// Adds to those tallies, at time 0 and after each tick.
    pub recording: Block,
    pub surveys: Vec<Survey>,
}

impl History {
    /// The slot that holds what this one did at the start of the tick.
    pub fn copy_of(&mut self, slots: &mut SlotTable, slot: Slot) -> Slot {
        if let Some((_, copy)) = self.previous.iter().find(|(own, _)| *own == slot) {
            return *copy;
        }
        let info = slots[slot].clone();
        let copy = slots.add(&format!("was({})", info.name), &info.ty);
        self.previous.push((slot, copy));
        copy
    }

    pub fn survey(
        &mut self,
        slots: &mut SlotTable,
        kind: SurveyKind,
        agent: usize,
        ty: Type,
        span: Span,
    ) -> Expr {
        let known = self.surveys.iter().find(|survey| (survey.kind, survey.agent) == (kind, agent));
        let slot = known.map(|survey| survey.slot).unwrap_or_else(|| {
            let slot = slots.add("", &ty);
            self.surveys.push(Survey { kind, agent, slot });
            slot
        });
        Expr::load(slot, ty, span)
    }

    fn path(&self, form: Form, agent: usize) -> Option<Slot> {
        let found = self.paths.iter().find(|(own, owner, _)| (*own, *owner) == (form, agent));
        found.map(|(.., slot)| *slot)
    }

    /// The tally that this agent's moves are added to, if a result reads its route.
    pub fn route_of(&self, agent: &Expr) -> Option<Slot> {
        let Type::Agent(agent) = agent.ty else { return None };
        self.path(Form::Route, agent)
    }
}

/// `visited`, `arrival` or `route` along one path.
pub fn path_tally(
    build: &mut Builder,
    run: &mut RunBuilder,
    form: Form,
    agent: usize,
    position: Type,
    span: Span,
) -> Checked<Expr> {
    let (op, ty) = match form {
        Form::Visited => (Op::Set, position.set()),
        Form::Arrival => (Op::Map, position.map_to(Type::Int)),
        _ => (Op::List, position.list()),
    };
    if let Some(slot) = run.history.path(form, agent) {
        return Ok(Expr::load(slot, ty, span));
    }
    let slot = build.slots.add("", &ty);
    let so_far = Expr::load(slot, ty.clone(), span);
    let time = Expr::load(run.time, Type::Int, span);
    let record = at_each_position(build, run, agent, span, |pos| match form {
        Form::Visited => vec![ActionKind::Change(slot, Change::Insert, pos).at(span)],
        _ => {
            let is_new =
                Expr::op(Op::Contains, vec![so_far.clone(), pos.clone()], Type::Bool, span).not();
            Action::branch(
                is_new,
                vec![ActionKind::Change(slot, Change::Store(pos), time).at(span)],
                Vec::new(),
                span,
            )
        }
    });
    run.state.start_with([(slot, Expr::op(op, Vec::new(), ty, span))]);
    run.state.tallies.push(slot);
    run.history.paths.push((form, agent, slot));
    if form != Form::Route {
        run.history.recording.extend(record?);
    }
    Ok(so_far)
}

/// Starts to keep the agent's route. It must come before any move is lowered.
pub fn keep_route(
    build: &mut Builder,
    run: &mut RunBuilder,
    agent: usize,
    span: Span,
) -> Checked<Expr> {
    let position = run.agents.position_of(&mut build.faults, &handle(agent, span))?.ty;
    path_tally(build, run, Form::Route, agent, position, span)
}

/// Does `record` with the position of the agent or of each member, where that is on the grid.
fn at_each_position(
    build: &mut Builder,
    run: &mut RunBuilder,
    index: usize,
    span: Span,
    record: impl FnOnce(Expr) -> Block,
) -> Checked<Block> {
    let ty = Type::Agent(index);
    let group = run.agents[index].ir.group.map(|group| (group, build.slots.add("", &ty)));
    let member =
        group.map_or(handle(index, span), |(_, number)| Expr::load(number, ty.clone(), span));
    let pos = run.agents.position_of(&mut build.faults, &member)?.read(span);
    let grid = run.terrain.grid.as_ref();
    let inside = grid.map_or(Expr::bool(true, span), |grid| on_grid(&grid.read(span), &pos));
    let block = Action::branch(inside, record(pos), Vec::new(), span);
    Ok(match group {
        Some((group, number)) => vec![
            ActionKind::For(number, Expr::load(group.members, ty.list(), span), block).at(span),
        ],
        None => block,
    })
}
