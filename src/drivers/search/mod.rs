//! Takes a search to its ending, whichever engine expands the states.
//!
//! With costs, Dijkstra's method first finds each state's least cost. A breadth-first pass in
//! written order, over only the edges that achieve those costs, then meets the winner first: the
//! cheapest path, of those the shortest, and of those the one with the earliest choices. Without
//! costs that pass is the whole search.

mod best;
mod costs;
mod estimates;
mod frontier;
mod layers;
mod price;
mod radix_heap;
mod surveys;

use super::{Schedule, stop_for};
use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::ir::{Ending, Program, Question, Run, Slot, Survey, Type};
use crate::value::Value;
use costs::Cheapest;
pub use frontier::Frontier;
use price::{FinePrice, FinestPrice};
pub use price::{Price, too_costly};

/// A state, numbered in the order that states are first seen. See `Run::numbers_stops`.
pub type Node = u32;

/// Where the edges to the starts come from.
pub const ROOT: Node = Node::MAX;

/// An error if this many states cannot all be numbered.
pub fn admit_states(count: usize) -> Fallible<()> {
    match count < ROOT as usize {
        true => Ok(()),
        false => Err(Diagnostic::limit("a search holds at most 2^32 states")),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    /// Which outcome of the tick this is, counting from 0.
    pub choice: u32,
    /// The `stop when` that holds after it. Such an edge leads no further.
    pub stop: Option<u32>,
    /// An integer, or the bits of a real.
    pub cost: u64,
}

/// A search's states, and the slots that its results read.
pub trait Space {
    type Error: From<Fault>;

    /// Whether sums of real costs are first tried in few words, which is quicker and takes more code.
    const TRIES_COARSE_PRICES: bool;

    /// Adds an edge from `ROOT` for each start.
    fn start(&mut self, edges: &mut Vec<Edge>) -> Result<(), Self::Error>;

    /// Adds the edges that leave these nodes, in order. Without costs, the nodes are all at `time`.
    /// With `until_stop`, the first edge with a stop is the last.
    fn expand(
        &mut self,
        nodes: &[Node],
        time: i64,
        until_stop: bool,
        edges: &mut Vec<Edge>,
    ) -> Result<(), Self::Error>;

    /// The values of the run's labels for each edge that has been added, as integers or the bits of reals.
    /// Whoever reads them takes them out.
    fn labels(&mut self) -> &mut Vec<u64>;

    fn count_states(&mut self, count: usize);

    /// Whether anything but the result shows which stop has ended the run.
    fn shows_stop(&self) -> bool;

    /// Fails if the search must halt.
    fn check(&self) -> Fallible<()>;

    fn value(&self, slot: Slot) -> Value;

    /// Puts the node's state into the slots.
    fn load(&mut self, node: Node) -> Fallible<()>;

    /// Performs the start and then each tick with these choices, from what `setup` left.
    fn follow(&mut self, choices: &[u32]) -> Fallible<()>;

    fn set_number(&mut self, slot: Slot, number: &Value);

    /// Fills the survey's slot from these nodes. Each has its cost, and the costs rise.
    fn survey(
        &mut self,
        survey: &Survey,
        nodes: impl ExactSizeIterator<Item = (Node, Value)>,
    ) -> Fallible<()>;
}

/// Tables that one call of a search leaves for the next, so that a small search allocates nothing.
#[derive(Default)]
pub struct Tables {
    starts: Vec<Edge>,
    first_estimates: Vec<u64>,
    edges: Vec<Edge>,
    layers: layers::Layers,
    best: best::Best,
    graph: super::graph::Memory,
}

/// The index of the stop that ends the run, with the slots as that stop's result reads them.
pub fn search<S: Space>(
    program: &Program,
    run: &Run,
    schedule: Schedule,
    space: &mut S,
    tables: &mut Tables,
) -> Result<usize, S::Error> {
    tables.starts.clear();
    if schedule.within.is_none_or(|bound| bound >= 0) {
        space.start(&mut tables.starts)?;
    }
    if run.question != Question::Cheapest {
        return super::graph::answer(
            program,
            run,
            schedule,
            space,
            &tables.starts,
            &mut tables.graph,
        );
    }
    tables.first_estimates = std::mem::take(space.labels());
    let attempts: &[Attempt<S>] = match run.cost.map(|cost| &program.slots[cost.total].ty) {
        Some(Type::Real) if !S::TRIES_COARSE_PRICES => &[attempt::<S, FinestPrice>],
        Some(Type::Real) => {
            &[attempt::<S, u128>, attempt::<S, FinePrice>, attempt::<S, FinestPrice>]
        }
        _ => &[attempt::<S, u64>],
    };
    for attempt in attempts {
        if let Some(stop) = attempt(program, run, schedule, space, tables)? {
            return Ok(stop);
        }
    }
    Err(too_costly().into())
}

type Attempt<S> =
    fn(&Program, &Run, Schedule, &mut S, &mut Tables) -> Result<Option<usize>, <S as Space>::Error>;

/// `None` if some sum of costs does not fit `P`.
fn attempt<S: Space, P: Price>(
    program: &Program,
    run: &Run,
    schedule: Schedule,
    space: &mut S,
    tables: &mut Tables,
) -> Result<Option<usize>, S::Error> {
    tables.best.clear();
    let mut search =
        Search::<S, P> { run, schedule, space, tables, least: Vec::new(), has_plateau: false };
    let found = if run.has_estimate() {
        Some(search.least_costs_by_estimate(program))
    } else {
        run.cost.map(|_| search.least_costs())
    };
    let cheapest = match found.transpose()? {
        None => None,
        Some(Cheapest::Stop(price, stop)) => Some((price, stop)),
        Some(Cheapest::Nothing) => return Ok(Some(search.exhausted()?)),
        Some(Cheapest::Unrepresentable) => return Ok(None),
    };
    search.finish(cheapest).map(Some)
}

struct Search<'s, S, P> {
    run: &'s Run,
    schedule: Schedule,
    space: &'s mut S,
    tables: &'s mut Tables,
    /// In a run with costs, each node's least cost.
    least: Vec<P>,
    /// Whether `least` lacks some nodes that cost as much as the cheapest stop.
    has_plateau: bool,
}

impl<S: Space, P: Price> Search<'_, S, P> {
    fn finish(mut self, found: Option<(P, Option<usize>)>) -> Result<usize, S::Error> {
        let run = self.run;
        let cheapest = found.map(|(price, _)| price);
        if let (None, Some((ticks, Some(stop)))) = (run.cost, found)
            && !run.reads_path(stop)
        {
            self.space.set_number(run.time, &ticks.value());
            return Ok(stop);
        }
        if let Some((cost, (price, stop))) = run.cost.zip(found) {
            self.space.set_number(cost.total, &price.value());
            if let Some(stop) = stop.filter(|stop| run.ignores_winner(*stop)) {
                // The surveys can have its memory.
                self.least = Vec::new();
                self.survey_best(stop)?;
                return Ok(stop);
            }
        }
        let Some((winner, time)) = self.first_winner(cheapest)? else {
            return Ok(self.exhausted()?);
        };
        let stop = winner.stop.unwrap_or_default() as usize;
        self.survey_reached(stop, Some((winner.to, cheapest.unwrap_or(P::of_ticks(time)))))?;
        self.survey_best(stop)?;
        if run.reads_history(stop) {
            self.set_cost_so_far(P::default());
            self.space.follow(&self.tables.layers.choices_to(winner))?;
        } else if run.reads_path(stop) {
            self.space.load(winner.to)?;
        }
        self.space.set_number(run.time, &Value::Int(time));
        Ok(stop)
    }

    fn set_cost_so_far(&mut self, price: P) {
        if let Some(slot) = self.run.cost.and_then(|cost| cost.so_far) {
            self.space.set_number(slot, &price.value());
        }
    }

    fn exhausted(mut self) -> Fallible<usize> {
        self.space.set_number(self.run.time, &Value::Int(self.tables.layers.last_time()));
        let stop = exhausted(self.run)?;
        self.survey_reached(stop, None)?;
        Ok(stop)
    }
}

/// The stop for a search that has nowhere left to go.
pub fn exhausted(run: &Run) -> Fallible<usize> {
    stop_for(run, Ending::Exhausted, || "is exhausted".to_owned())
}
