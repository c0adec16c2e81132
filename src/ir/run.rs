//! A run: a state, a tick and its stops.

use itertools::Itertools;

use super::{
    Action, ActionKind, Block, Change, Edges, Ending, Expr, ExprKind, Question, Slot, SlotSet,
    Usage, Winner,
};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Run {
    /// With its constant arguments, such as `haul(4, 10)`. Empty for an unnamed run.
    pub name: String,
    /// Its keyword.
    pub span: Span,
    /// Whether it follows every branch.
    pub searches: bool,
    pub question: Question,
    /// Numbers that are worked out after each start and each tick, for the question.
    pub labels: Vec<Expr>,
    /// Where a call puts its arguments.
    pub parameters: Vec<Slot>,
    pub grid: Option<Slot>,
    /// The list of the cells, if the grid holds their indexes.
    pub listed_cells: Option<Slot>,
    /// In a game: the slot that is 1 or 2 for the side that has moved, and the sides' names.
    pub sides: Option<(Slot, [String; 2])>,
    pub edges: Edges,
    pub walls: Option<Walls>,
    pub agents: Vec<Agent>,
    pub looks: Vec<NamedLook>,

    /// Slots of `Cached` expressions that hold for one call only.
    pub caches: Vec<Slot>,
    /// Gives a value to all that is the same in every start. It neither fails nor branches.
    pub setup: Block,
    /// Its outcomes are the states at time 0.
    pub start: Block,
    pub tick: Block,
    pub stops: Vec<Stop>,
    pub within: Option<Expr>,

    /// With the clock's part, what makes two states the same.
    pub state: Vec<Variable>,
    pub clock: Clock,
    /// Added to by ticks and read only by results. `visited` and `route` are tallies too.
    pub tallies: Vec<Slot>,
    /// The slots behind `was`, which each tick sets first.
    pub previous: Vec<Slot>,
    /// More slots that are not state, and that a stop may read. `setup` gives them a value.
    pub carried: Vec<Slot>,
    pub surveys: Vec<Survey>,
    pub time: Slot,
    pub cost: Option<Cost>,
    pub cycle_start: Slot,
    pub cycle_length: Slot,
    /// Set if each call is to tell the `Watch` how it ended.
    pub reporting: Option<Reporting>,
}

#[derive(Clone, Copy, Debug)]
pub struct Reporting {
    /// The tally of the first agent's moves, in a search.
    pub route: Option<Slot>,
}

/// Whether the position in `pos`, which is on the grid, is a wall now.
#[derive(Clone, Debug)]
pub struct Walls {
    pub pos: Slot,
    pub blocked: Expr,
}

/// How pictures draw an agent or some positions. No engine reads it.
#[derive(Clone, Debug)]
pub struct NamedLook {
    pub name: String,
    pub drawn: Drawn,
    /// Red, green and blue, a byte each.
    pub colour: Option<u32>,
    pub glyph: Option<char>,
}

#[derive(Clone, Debug)]
pub enum Drawn {
    /// The agent or the group of the look's name.
    Agent,
    /// A position, a set or list of them, or a map from them to their glyphs.
    Positions(Expr),
}

/// An agent or a group. A group's slots hold lists, indexed by member number.
#[derive(Clone, Debug)]
pub struct Agent {
    pub name: String,
    pub pos: Slot,
    pub heading: Option<Slot>,
    pub group: Option<Group>,
}

#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// The numbers of the members that remain, ascending.
    pub members: Slot,
    /// The same as a list of booleans, in a scenario that uses `remove`.
    pub present: Option<Slot>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub slot: Slot,
    /// The declared range, as expressions that hold after `setup`.
    pub range: Option<(Expr, Expr)>,
}

/// The part of the clock that belongs to the state.
#[derive(Clone, Debug, PartialEq)]
pub enum Clock {
    /// The time modulo the least common multiple of these, which hold after `setup`. With none,
    /// the rules ignore the time or read it only as a deadline.
    Phase(Vec<Expr>),
    /// All of it, because of the use at this span.
    Whole(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// What this tick has cost so far. The tick starts by setting it to zero.
    pub tick: Slot,
    /// What the winning path cost.
    pub total: Slot,
    /// What the path cost before this tick, if the rules read that. The engine sets it.
    pub so_far: Option<Slot>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub trigger: Trigger,
    pub result: Expr,
    pub winner: Winner,
    /// The slots that the result reads, so that an engine works out no more than that.
    pub reads: SlotSet,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    When(Expr),
    At(Expr),
    On(Ending),
}

/// Something that a result reads about a search as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    pub kind: SurveyKind,
    /// An index into `Run::agents`. `Values` and `BestCount` have no use for it.
    pub agent: usize,
    pub slot: Slot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurveyKind {
    Visited,
    Arrival,
    /// The set of the values that this slot of the state had.
    Values(Slot),
    BestCount,
    BestVisited,
    BestEnds,
}

impl SurveyKind {
    /// Whether it is about where an agent got to.
    pub fn is_of_places(self) -> bool {
        matches!(self, Self::Visited | Self::Arrival)
    }

    pub fn is_best(self) -> bool {
        matches!(self, Self::BestCount | Self::BestVisited | Self::BestEnds)
    }
}

impl Stop {
    /// The trigger's expression, if it has one, and the result.
    pub fn exprs(&self) -> Vec<&Expr> {
        match &self.trigger {
            Trigger::When(expr) | Trigger::At(expr) => vec![expr, &self.result],
            Trigger::On(_) => vec![&self.result],
        }
    }
}

impl Run {
    /// Whether its paths must be distinct while its states have the whole clock.
    pub fn is_distinct_in_time(&self) -> bool {
        self.question.is_distinct() && matches!(self.clock, Clock::Whole(_))
    }

    /// The slots that can differ from one tick or start to another.
    pub fn varying_slots(&self) -> SlotSet {
        let mut slots = &Usage::of(&self.tick).varies() | &Usage::of(&self.start).varies();
        slots.insert(self.time);
        slots
    }

    /// `varying_slots`, with those that the stops' conditions bind.
    pub fn varying_in_rules(&self) -> SlotSet {
        let bound = self.conditions().flat_map(|(_, test)| Usage::of_expr(test).bound);
        self.varying_slots().into_iter().chain(bound).collect()
    }

    /// Whether the rules are of the kind that a kernel may skip or reorder.
    pub fn is_plain(&self) -> bool {
        let calls = |expr: &Expr| expr.contains(&|part| matches!(part.kind, ExprKind::Call(..)));
        self.carried.is_empty()
            && self.question == Question::Cheapest
            && self.labels.is_empty()
            && !Action::any(&self.tick, &|action| matches!(action.kind, ActionKind::Debug(_)))
            && !Action::exprs(&self.tick).into_iter().any(calls)
            && !self.conditions().any(|(_, condition)| calls(condition))
    }

    /// Whether a tick can replace the grid, perhaps by one of another size.
    pub fn swaps_grid(&self) -> bool {
        Action::any(
            &self.tick,
            &|action| matches!(action.kind, ActionKind::Change(slot, Change::Replace, _) if Some(slot) == self.grid),
        )
    }

    /// Whether `setup` gives the slot its grid, which is then only edited cell by cell.
    pub fn keeps_size_of(&self, grid: Slot) -> bool {
        let replaces = |action: &Action| matches!(action.kind, ActionKind::Change(slot, Change::Replace, _) if slot == grid);
        self.setup.iter().any(|action| action.binds() == Some(grid))
            && ![&self.start, &self.tick].iter().any(|block| Action::any(block, &replaces))
    }

    /// Calls `edit` on every outermost expression of the run.
    pub fn edit_exprs(&mut self, edit: &mut impl FnMut(&mut Expr)) {
        for block in [&mut self.setup, &mut self.start, &mut self.tick] {
            Action::edit_exprs(block, edit);
        }
        for stop in &mut self.stops {
            if let Trigger::When(expr) | Trigger::At(expr) = &mut stop.trigger {
                edit(expr);
            }
            edit(&mut stop.result);
        }
        if let Clock::Phase(moduli) = &mut self.clock {
            moduli.iter_mut().for_each(&mut *edit);
        }
        let ranges = self
            .state
            .iter_mut()
            .flat_map(|variable| &mut variable.range)
            .flat_map(|(low, high)| [low, high]);
        ranges
            .chain(&mut self.within)
            .chain(&mut self.labels)
            .chain(self.walls.as_mut().map(|walls| &mut walls.blocked))
            .chain(self.looks.iter_mut().filter_map(|look| match &mut look.drawn {
                Drawn::Positions(positions) => Some(positions),
                Drawn::Agent => None,
            }))
            .for_each(edit);
    }

    /// The expressions that an engine computes outside the run's blocks.
    pub fn outer_exprs(&self) -> Vec<&Expr> {
        let moduli = if let Clock::Phase(moduli) = &self.clock { &moduli[..] } else { &[] };
        self.stops
            .iter()
            .flat_map(Stop::exprs)
            .chain(moduli)
            .chain(&self.within)
            .chain(&self.labels)
            .collect()
    }

    /// The slots that last for a whole call, but for those of caches.
    pub fn own_slots(&self) -> SlotSet {
        let bound = self.setup.iter().filter_map(Action::binds);
        let mut slots: SlotSet =
            bound.chain(self.state_slots()).chain(self.carried_slots()).collect();
        slots.extend(&self.parameters);
        slots.extend(self.agents.iter().map(|agent| agent.pos));
        slots.extend(self.surveys.iter().map(|survey| survey.slot));
        slots.extend(self.cost.map(|cost| cost.total));
        slots.extend([self.time, self.cycle_start, self.cycle_length]);
        slots
    }

    /// The slots to which an engine may give values that no rule has made, but for those of surveys.
    pub fn engine_slots(&self) -> impl Iterator<Item = Slot> {
        let answer = match self.question {
            Question::Total { sum, .. } | Question::Average { sum, .. } => Some(sum.answer),
            Question::Cheapest | Question::Dearest { .. } | Question::Game => None,
        };
        let costs = self.cost.iter().flat_map(|cost| cost.so_far.into_iter().chain([cost.total]));
        let clock = [self.time, self.cycle_start, self.cycle_length];
        clock.into_iter().chain(answer).chain(costs).chain(self.carried_slots())
    }

    pub fn keyword(&self) -> &'static str {
        match self.question {
            _ if !self.searches => "simulate",
            Question::Cheapest | Question::Dearest { .. } => "search",
            Question::Game => "game",
            Question::Total { .. } => "total",
            Question::Average { .. } => "average",
        }
    }

    /// Whether this stop ends one path, whose last state its result can read.
    pub fn has_path(&self, stop: usize) -> bool {
        let is_sum = matches!(self.question, Question::Total { .. } | Question::Average { .. });
        !self.searches
            || !is_sum
                && matches!(self.stops[stop].trigger, Trigger::When(_) | Trigger::On(Ending::Stuck))
    }

    /// The expressions that are worked out for each tick: its own, the stops' conditions and the labels.
    pub fn rules(&self) -> impl Iterator<Item = &Expr> {
        let conditions = self.conditions().map(|(_, condition)| condition);
        Action::exprs(&self.tick).into_iter().chain(conditions).chain(&self.labels)
    }

    /// Whether a state gets a number when a stop holds at it. In a whole graph, stops are not states.
    pub fn numbers_stops(&self) -> bool {
        self.question == Question::Cheapest
    }

    pub fn has_estimate(&self) -> bool {
        self.question == Question::Cheapest && !self.labels.is_empty()
    }

    /// How a message names it.
    pub fn describe(&self) -> String {
        match (self.name.as_str(), self.searches) {
            ("", true) => format!("the {}", self.keyword()),
            ("", false) => "the simulation".to_owned(),
            (name, _) => format!("`{name}`"),
        }
    }

    /// Whether it has a `stop at`.
    pub fn has_deadline(&self) -> bool {
        self.stops.iter().any(|stop| matches!(stop.trigger, Trigger::At(_)))
    }

    /// The index of the stop whose result gives a `total` or an `average` its value.
    pub fn stop_of_sum(&self) -> usize {
        let stop = self.stops.iter().position(|stop| !matches!(stop.trigger, Trigger::On(_)));
        stop.expect("the checker asks for such a stop")
    }

    /// The index of the stop for this ending.
    pub fn stop_on(&self, ending: Ending) -> Option<usize> {
        self.stops.iter().position(|stop| matches!(stop.trigger, Trigger::On(own) if own == ending))
    }

    /// Each `stop when`, with its index.
    pub fn conditions(&self) -> impl Iterator<Item = (usize, &Expr)> {
        self.stops.iter().enumerate().filter_map(|(index, stop)| match &stop.trigger {
            Trigger::When(condition) => Some((index, condition)),
            _ => None,
        })
    }

    /// Whether the slot has an agent's position, or those of a group.
    pub fn has_agent_at(&self, slot: Slot) -> bool {
        self.agents.iter().any(|agent| agent.pos == slot)
    }

    /// The index of the `stop when`, if there is just one.
    pub fn only_condition(&self) -> Option<usize> {
        self.conditions().map(|(stop, _)| stop).exactly_one().ok()
    }

    /// The parts of the state that the scenario has named.
    pub fn state_names<'p>(&self, program: &'p super::Program) -> impl Iterator<Item = &'p str> {
        self.state_slots()
            .map(|slot| program.slots[slot].name.as_str())
            .filter(|name| !name.is_empty())
    }

    pub fn state_slots(&self) -> impl Iterator<Item = Slot> {
        self.state.iter().map(|variable| variable.slot)
    }

    /// The slots that are not state, but that a result may read after the last tick.
    pub fn carried_slots(&self) -> impl Iterator<Item = Slot> {
        self.tallies.iter().chain(&self.previous).chain(&self.carried).copied()
    }

    /// Whether the result of this `stop on cycle` depends on where the cycle starts.
    pub fn reads_cycle_start(&self, stop: usize) -> bool {
        self.reads_path(stop)
            || [self.time, self.cycle_start]
                .iter()
                .any(|slot| self.stops[stop].reads.contains(slot))
    }

    /// Whether the result of this stop reads a tally or a `was`, which only following the path gives.
    pub fn reads_history(&self, stop: usize) -> bool {
        self.carried_slots().any(|slot| self.stops[stop].reads.contains(&slot))
    }

    /// Whether the result of some `stop when` does.
    pub fn winner_reads_history(&self) -> bool {
        self.conditions().any(|(stop, _)| self.reads_history(stop))
    }

    /// Whether no `stop when` can tell one way into a state from another.
    pub fn stops_read_only_state(&self) -> bool {
        let mut others = self.carried_slots().chain([self.time]);
        others.all(|slot| self.conditions().all(|(_, condition)| !condition.loads(slot)))
    }

    /// Whether all cheapest paths to this stop give the same result.
    pub fn ignores_winner(&self, stop: usize) -> bool {
        !self.reads_path(stop)
            && !self.stops[stop].reads.contains(&self.time)
            && self.surveys_read_by(stop).all(|survey| survey.kind.is_best())
    }

    pub fn surveys_read_by(&self, stop: usize) -> impl Iterator<Item = &Survey> {
        self.surveys.iter().filter(move |survey| self.stops[stop].reads.contains(&survey.slot))
    }

    /// Whether any result reads `best`.
    pub fn surveys_best(&self) -> bool {
        self.surveys.iter().any(|survey| survey.kind.is_best())
    }

    /// Whether the result of this stop reads the final state, a tally or a `was`.
    pub fn reads_path(&self, stop: usize) -> bool {
        self.state_slots()
            .chain(self.carried_slots())
            .any(|slot| self.stops[stop].reads.contains(&slot))
    }
}
