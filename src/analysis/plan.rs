//! How a run is to be done, as data, with the reason why each kernel does not apply.

use super::census::{Census, censuses};
use super::kernels::{
    self, BitFlood, Goal, Moves, Orbits, Passage, Recurrence, Spread, Swap, Unroller,
};
use super::masks::{MaskedSet, masked_sets};
use super::{Storage, keys, occupancy, tolls};
use crate::ir::{
    Action, ActionKind, Ending, Expr, ExprKind, Op, Program, Run, Slot, SlotSet, SurveyKind,
};

/// Why a kernel does not apply, in plain words.
pub type Obstacle = &'static str;

/// What a breadth-first sweep keeps with each key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tag {
    Nothing,
    Time,
    /// The state and the choice that led to it.
    Parent,
}

/// A way to search. The first two need keys that are short enough to index a table of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Breadth first, with a bit for each state.
    Sweep(Tag),
    /// Cheapest first, with a bit for each state.
    Cheapest,
    /// Either, with a number for each state. It can answer every question.
    Numbered,
}

pub struct RunPlan {
    /// The method that records no more than the results read.
    pub method: Method,
    /// See `keys::group_lists`.
    pub groups: Vec<(Slot, Vec<Slot>)>,
    /// See `keys::fixed_lists`.
    pub fixed_lists: Vec<(Slot, Option<usize>)>,
    pub masked_sets: Vec<MaskedSet>,
    /// See `keys::board_slot`.
    pub board: Option<Slot>,
    /// The lists of positions that have an occupancy index.
    pub indexed: Vec<Slot>,
    /// The collections and grids that a loop in the tick goes over.
    pub looped: SlotSet,
    /// The grids and the maps from positions to one word that a search's rules read and do not change.
    pub consulted: SlotSet,
    pub censuses: Vec<Census>,
    pub swaps_grid: bool,
    /// Whether a search can change the state that `setup` left in the frame before it is over. Numbers
    /// stay there as they are, unless another run reads them or the search goes on after an error.
    pub saves_state: bool,
    /// Whether `Method::Cheapest` may go on through free steps at its stop's price, and start again if it
    /// meets an error there.
    pub crosses_plateau: bool,
    /// See `tolls`.
    pub has_tolls: bool,
    /// Whether a search has a `within`, and gives the same if it takes some states for new ones again.
    pub allows_repeats: bool,
    pub moves: Result<Moves, Obstacle>,
    pub spread: Result<Spread, Obstacle>,
    /// The position, if the flood kernel applies.
    pub flood: Result<Slot, Obstacle>,
    pub bit_flood: Option<BitFlood>,
    /// The stop, if the component kernel applies.
    pub shared_graph: Result<usize, Obstacle>,
    pub shared_paths: Result<(), Obstacle>,
    pub recurrence: Result<Recurrence, Obstacle>,
    /// `None` unless a search edits a collection. A browser has none, because its stack cannot grow.
    pub backtracking: Option<Result<(), Obstacle>>,
    /// Set if the settling kernel does the whole run.
    pub swap: Option<Swap>,
    pub orbits: Result<Orbits, Obstacle>,
    /// The parameter, if the leap kernel applies.
    pub what_if: Result<Slot, Obstacle>,
}

impl RunPlan {
    pub fn of(program: &Program, storage: &Storage, run: &Run) -> Self {
        const NOT_PLAIN: Obstacle = "the run asks for more than a sum of costs, or has `debug`, a \
                                     function with statements or a `stop` among its actions";
        let moves = match run.searches {
            true if !run.is_plain() => Err(NOT_PLAIN),
            true => Moves::of(run, &Unroller::rules(program, run)),
            false => Err("it is not a search"),
        };
        let spread = moves.as_ref().map_err(|obstacle| *obstacle);
        let recurrence = Recurrence::of(program, run);
        let shared_graph = kernels::shared_graph(run);
        let flood = kernels::flooded_position(program, run);
        let method = method(run);
        let crosses_plateau = method == Method::Cheapest && kernels::can_be_abandoned(program, run);
        Self {
            crosses_plateau,
            has_tolls: tolls::has_tolls(run),
            recurrence,
            backtracking: (cfg!(not(target_family = "wasm"))
                && kernels::edits_collection(program, run))
            .then(|| kernels::can_backtrack(program, storage, run)),
            flood,
            bit_flood: flood.and(spread).ok().and_then(|moves| BitFlood::of(run, moves)),
            shared_graph,
            shared_paths: kernels::shares_paths(program, run),
            swap: kernels::settled_swap(program, run),
            method,
            groups: keys::group_lists(program, run),
            fixed_lists: keys::fixed_lists(program, run),
            masked_sets: if run.searches { masked_sets(program, storage, run) } else { Vec::new() },
            board: keys::board_slot(program, run),
            indexed: if run.searches { Vec::new() } else { occupancy::indexed_lists(program, run) },
            looped: looped_slots(&run.tick),
            consulted: consulted_slots(run),
            censuses: if run.searches { Vec::new() } else { censuses(run) },
            spread: spread.and_then(|moves| Spread::of(program, run, moves)),
            saves_state: recurrence.is_ok()
                || shared_graph.is_ok()
                || run.question.is_distinct()
                || crosses_plateau
                || run.state_slots().any(|slot| !program.slots[slot].ty.is_flat())
                || Action::exprs(&run.tick)
                    .into_iter()
                    .chain(run.outer_exprs())
                    .any(Expr::calls_run),
            allows_repeats: allows_repeats(run),
            swaps_grid: run.swaps_grid(),
            moves,
            orbits: if run.is_plain() { Orbits::of(program, run) } else { Err(NOT_PLAIN) },
            what_if: if run.is_plain() {
                kernels::what_if_parameter(program, run)
            } else {
                Err(NOT_PLAIN)
            },
        }
    }

    /// The two expressions that the run's kernel asks the values of.
    pub fn probe(&self, run: &Run, index: usize) -> Option<&Expr> {
        match (&self.orbits, &self.spread, index) {
            (Ok(orbits), ..) => Some(&orbits.parts[index].1),
            (_, Ok(Spread { passage: Passage::Entry(is_open), .. }), 0) => Some(is_open),
            (_, Ok(Spread { goal: Some((_, Goal::Cells(goal) | Goal::Place(goal))), .. }), _) => {
                Some(goal)
            }
            _ => self.target(run).ok(),
        }
    }

    /// The one position that a search with fixed moves waits for.
    pub fn target(&self, run: &Run) -> Result<&Expr, Obstacle> {
        self.moves.as_ref().map_err(|obstacle| *obstacle)?.target(run)
    }
}

fn looped_slots(block: &[Action]) -> SlotSet {
    let mut sources: Vec<&Expr> = Vec::new();
    Action::visit(block, &mut |action| {
        if let ActionKind::For(_, source, _) | ActionKind::ForWhile(_, source, ..) = &action.kind {
            sources.push(source);
        }
    });
    let whole = |source: &Expr| match &source.kind {
        ExprKind::Op(Op::Positions | Op::ReadingOrder | Op::Enumerate, args) => args[0].as_load(),
        _ => source.as_load(),
    };
    sources.into_iter().filter_map(whole).collect()
}

fn consulted_slots(run: &Run) -> SlotSet {
    let mut slots = SlotSet::new();
    let mut note = |part: &Expr| {
        if let ExprKind::Op(Op::Index | Op::Lookup, args) = &part.kind
            && let ExprKind::Load(slot) | ExprKind::Cached(slot, _) = args[0].kind
            && args.get(1).is_some_and(|key| key.ty.rank() == Some(2))
            && part.ty.width() == 1
        {
            slots.insert(slot);
        }
    };
    run.rules().for_each(|expr| expr.visit(&mut note));
    &slots - &run.varying_in_rules()
}

fn allows_repeats(run: &Run) -> bool {
    let ignores_time = |stop: usize| !run.stops[stop].reads.contains(&run.time);
    run.within.is_some()
        && run.is_plain()
        && !run.rules().any(|expr| expr.loads(run.time))
        && run.stop_on(Ending::Exhausted).is_some_and(ignores_time)
}

fn method(run: &Run) -> Method {
    if run.question != crate::ir::Question::Cheapest || run.has_estimate() {
        return Method::Numbered;
    }
    if run.cost.is_some() {
        // With no stop to wait for, a survey takes every state as it leaves the frontier.
        let needs_no_path = (run.surveys.is_empty()
            || run.conditions().next().is_none() && !run.surveys_best())
            && run.conditions().count() <= 1
            && run.conditions().all(|(stop, _)| !run.reads_history(stop));
        return if needs_no_path { Method::Cheapest } else { Method::Numbered };
    }
    let needs_times = run.surveys.iter().any(|survey| survey.kind == SurveyKind::Arrival);
    match (needs_times, run.winner_reads_history()) {
        _ if run.surveys_best() => Method::Numbered,
        (true, true) => Method::Numbered,
        (true, false) => Method::Sweep(Tag::Time),
        (false, true) => Method::Sweep(Tag::Parent),
        (false, false) => Method::Sweep(Tag::Nothing),
    }
}
