//! A run while it is being lowered.

use foldhash::HashMap;

use super::costs::Costs;
use super::history::History;
use super::questions::Asking;
use super::state::State;
use crate::check::faults::Checked;
use crate::check::names::Agents;
use crate::check::place::Place;
use crate::check::slots::SlotTable;
use crate::diagnostic::Span;
use crate::ir::{Action, Block, Edges, Ending, Expr, Slot, SlotSet, Stop, Trigger, Type, Winner};
use crate::syntax::ast::{self, RunKind};

/// Which part of a run is being lowered, which decides what may be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Zone {
    Top,
    Start,
    Rules,
    /// After the `=>` of a stop, with its ending if it is a `stop on`.
    Result(Option<Ending>),
}

/// What a run's agents move on.
#[derive(Default)]
pub struct Terrain<'a> {
    pub walls: Vec<&'a ast::Wall>,
    pub edges: Edges,
    pub background: Option<Expr>,
    pub grid: Option<Place>,
    /// If the grid is listed: its cells. `grid` is then its indexes.
    pub cells: Option<Place>,
}

pub struct RunBuilder<'a> {
    pub kind: RunKind,
    pub zone: Zone,
    pub terrain: Terrain<'a>,
    pub agents: Agents<'a>,
    pub state: State,
    pub history: History,
    pub costs: Costs,
    pub asking: Asking<'a>,
    /// The flag that a `stop` among the actions raises.
    pub stopped: Option<Slot>,
    pub action_stops: Vec<Stop>,
    /// The first slot that was made for the tick, once that has been begun.
    pub first_local: Option<Slot>,
    /// Each field that a `spawn` has no value for, with that `spawn`. Nothing may read it.
    pub left_blank: Vec<(Slot, Span)>,
    pub time: Slot,
    pub cycle_start: Slot,
    pub cycle_length: Slot,
}

impl RunBuilder<'_> {
    /// `cost_type` is what earlier passes found, if the run has costs.
    pub fn new(slots: &mut SlotTable, kind: RunKind, cost_type: Option<Type>) -> Self {
        Self {
            kind,
            zone: Zone::Start,
            terrain: Terrain::default(),
            agents: Agents::default(),
            state: State::default(),
            history: History::default(),
            costs: Costs::new(cost_type),
            asking: Asking::default(),
            stopped: None,
            action_stops: Vec::new(),
            first_local: None,
            left_blank: Vec::new(),
            time: slots.add("time", &Type::Int),
            cycle_start: slots.add("cycle.start", &Type::Int),
            cycle_length: slots.add("cycle.length", &Type::Int),
        }
    }

    /// Whether it follows every branch.
    pub fn searches(&self) -> bool {
        self.kind != RunKind::Simulate
    }

    /// Whether the slot is part of the state, or of a path's history.
    pub fn owns(&self, slot: Slot) -> bool {
        self.state.has_variable(slot)
            || self.state.carried.contains(&slot)
            || self.outlasts_tick(slot)
    }

    /// Whether the slot is one that results read and that was made only when one first did.
    fn outlasts_tick(&self, slot: Slot) -> bool {
        self.state.tallies.contains(&slot)
            || self.history.previous.iter().any(|(_, copy)| *copy == slot)
            || self.history.surveys.iter().any(|survey| survey.slot == slot)
            || self.costs.slots.is_some_and(|cost| cost.total == slot)
    }

    /// What a `repeat` may add to without that counting as a change.
    pub fn unwatched(&self) -> Vec<Slot> {
        self.state.tallies.iter().copied().chain(self.costs.slots.map(|cost| cost.tick)).collect()
    }

    /// Copies the tick's locals that a stop's value reads to slots that outlast the tick, and makes
    /// the value read those. `end` is the first slot that was made for the value itself.
    pub fn carry_locals(
        &mut self,
        slots: &mut SlotTable,
        result: &mut Expr,
        end: Slot,
        span: Span,
    ) -> Block {
        let mut block = Block::new();
        let mut renamed = HashMap::default();
        for slot in result.reads_or_shows().range(self.first_local.unwrap_or(end)..end).copied() {
            if !self.outlasts_tick(slot) {
                let local = slots.load(slot, span);
                let copy = self.state.carry(slots, Expr::blank(&local.ty, span));
                renamed.insert(slot, copy);
                block.push(Action::assign(copy, local, span));
            }
        }
        result.rename(&renamed);
        block
    }

    /// Adds a `stop` that stands among the actions. The action raises a flag, which is its condition.
    pub fn add_action_stop(
        &mut self,
        slots: &mut SlotTable,
        result: Expr,
        winner: Checked<Winner>,
        span: Span,
    ) -> Checked<Action> {
        let flag = *self.stopped.get_or_insert_with(|| self.state.carry(slots, Expr::int(0, span)));
        let number = self.action_stops.len() as i64 + 1;
        let trigger = Trigger::When(slots.load(flag, span).is(number));
        self.action_stops.push(Stop {
            trigger,
            winner: winner?,
            result,
            reads: SlotSet::new(),
            span,
        });
        Ok(Action::assign(flag, Expr::int(number, span), span))
    }
}
