//! The questions that need a run's whole graph of states. The graph is written down once, whichever
//! engine expands the states, and each question is then a method from the textbook.

mod average;
mod chain;
mod dearest;
mod digraph;
mod equations;
mod game;
mod numbers;
mod simple;
mod total;

use super::search::{Edge, Node, Space};
use super::{Schedule, stop_for};
use crate::diagnostic::Fallible;
use crate::ir::{Ending, Program, Question, Run, Slot, Trigger, Type};
use crate::value::Value;
use digraph::{Digraph, Target};
#[cfg(feature = "unstable-tools")]
pub use game::with_replies;
use numbers::{Integers, Reals, Residues};

/// The vertex whose edges are the starts.
const ROOT: usize = 0;

/// Expanding a few states at a time keeps their edges in the cache.
const BATCH: usize = 1024;

/// Fails if the work must halt.
type Poll<'p> = &'p dyn Fn() -> Fallible<()>;

/// The states in breadth-first order. An edge to a stop leads to no state.
pub struct Graph {
    arcs: Digraph,
    /// For each edge its cost, if the run has costs, and the run's labels.
    words: Vec<u64>,
    stride: usize,
    /// For each time, the number of vertices up to the last one that is first reached then.
    layers: Vec<usize>,
    /// The vertices from here on are at the last time that the run allows, and have no edges.
    expanded: usize,
}

/// One path from the root: the choice at each vertex, and the index of the stop that it ends with.
struct Line {
    choices: Vec<u32>,
    stop: usize,
}

impl Graph {
    pub fn explore<S: Space>(
        run: &Run,
        schedule: Schedule,
        space: &mut S,
        starts: &[Edge],
    ) -> Result<Self, S::Error> {
        let stride = run.labels.len() + usize::from(run.cost.is_some());
        let mut graph = Self {
            arcs: Digraph::new(),
            words: Vec::new(),
            stride,
            layers: Vec::new(),
            expanded: 0,
        };
        let last = schedule
            .within
            .into_iter()
            .chain(schedule.deadline.map(|(tick, _)| tick))
            .min()
            .unwrap_or(i64::MAX);
        let (mut nodes, mut vertices, mut edges) =
            (vec![super::search::ROOT], Vec::<u32>::new(), starts.to_vec());
        let mut batch = ROOT..1;
        loop {
            let (mut outcomes, mut labels) = (edges.drain(..).peekable(), space.labels().drain(..));
            for vertex in batch.clone() {
                let from: Node = nodes[vertex];
                while let Some(Edge { to, stop, cost, .. }) =
                    outcomes.next_if(|edge| edge.from == from)
                {
                    if vertices.len() <= to as usize {
                        vertices.resize(2 * (to as usize + 1), 0);
                    }
                    let own = &mut vertices[to as usize];
                    if stop.is_none() && *own == 0 {
                        *own = nodes.len() as u32;
                        nodes.push(to);
                    }
                    graph.arcs.add_edge(
                        stop.map_or(Target::Vertex(*own as usize), |stop| {
                            Target::Stop(stop as usize)
                        }),
                    );
                    if stride > 0 {
                        graph.words.extend(run.cost.map(|_| cost));
                        graph.words.extend(labels.by_ref().take(run.labels.len()));
                    }
                }
                graph.arcs.end_vertex();
            }
            drop((outcomes, labels));
            if graph.layers.last().is_none_or(|end| *end == batch.end) {
                graph.layers.push(nodes.len());
            }
            let (time, end) = (graph.layers.len() as i64 - 1, graph.layers[graph.layers.len() - 1]);
            batch = batch.end..end.min(batch.end + BATCH);
            if batch.is_empty() || time >= last {
                break;
            }
            space.count_states(batch.len());
            space.expand(&nodes[batch.clone()], time, false, &mut edges)?;
        }
        graph.expanded = graph.arcs.len();
        (graph.expanded..nodes.len()).for_each(|_| graph.arcs.end_vertex());
        Ok(graph)
    }

    #[inline]
    fn word(&self, edge: usize, index: usize) -> u64 {
        self.words[edge * self.stride + index]
    }

    /// How many vertices can be reached by this time.
    fn reached_by(&self, time: i64) -> usize {
        self.layers.get(time as usize).copied().unwrap_or(self.arcs.len())
    }

    /// The line that takes these edges from the root.
    fn choices(&self, edges: impl IntoIterator<Item = usize>) -> Vec<u32> {
        let mut vertex = ROOT;
        let choice = |edge: usize| {
            let choice = edge - self.arcs.edges(vertex).start;
            vertex = self.arcs.next(edge).unwrap_or(vertex);
            choice as u32
        };
        edges.into_iter().map(choice).collect()
    }
}

/// The index of the stop that ends the run, with the slots as that stop's result reads them.
pub fn answer<S: Space>(
    program: &Program,
    run: &Run,
    schedule: Schedule,
    space: &mut S,
    starts: &[Edge],
) -> Result<usize, S::Error> {
    let graph = Graph::explore(run, schedule, space, starts)?;
    space.set_number(run.time, &Value::Int(graph.layers.len().saturating_sub(2) as i64));
    let is_real = |slot: Slot| program.slots[slot].ty == Type::Real;
    let (poll, deadline): (Poll, _) = (&|| space.check(), schedule.deadline.map(|(tick, _)| tick));
    let residues = |modulus: Option<Slot>| {
        modulus.map(|slot| Residues::new(space.value(slot).as_int())).transpose()
    };
    let (sum, value) = match run.question {
        Question::Cheapest => unreachable!("it needs no whole graph"),
        Question::Game => {
            let line = game::best_line(&graph, run, poll)?;
            return Ok(follow(run, space, line)?);
        }
        Question::Dearest { is_distinct } => {
            let (line, total) = match run.cost.filter(|cost| is_real(cost.total)) {
                Some(_) => dearest::line::<f64>(&graph, run, is_distinct, poll)?,
                None => dearest::line::<i128>(&graph, run, is_distinct, poll)?,
            };
            run.cost.zip(total).inspect(|(cost, total)| space.set_number(cost.total, total));
            return Ok(follow(run, space, line)?);
        }
        Question::Total { sum, is_distinct } => {
            let task = total::Task {
                graph: &graph,
                deadline,
                is_distinct,
                has_gains: sum.has_gains,
                poll,
            };
            (
                sum,
                match residues(sum.modulus)? {
                    Some(residues) => task.total(residues)?,
                    None if is_real(sum.answer) => task.total(Reals)?,
                    None => task.total(Integers)?,
                },
            )
        }
        Question::Average { sum, aim, endless } => {
            let task = average::Task {
                graph: &graph,
                deadline,
                aim,
                endless: endless.map(|slot| space.value(slot)),
                poll,
            };
            (
                sum,
                match residues(sum.modulus)? {
                    Some(residues) => task.average(residues)?,
                    None => task.average(Reals)?,
                },
            )
        }
    };
    let Some(value) = value else {
        let what = if let Question::Total { .. } = run.question {
            "has no end of paths, because a loop lies on the way to a stop"
        } else {
            "may go on for ever"
        };
        return Ok(stop_for(run, Ending::Endless, || what.to_owned())?);
    };
    space.set_number(sum.answer, &value);
    Ok(run
        .stops
        .iter()
        .position(|stop| !matches!(stop.trigger, Trigger::On(_)))
        .expect("the checker asks for such a stop"))
}

fn follow(run: &Run, space: &mut impl Space, Line { choices, stop }: Line) -> Fallible<usize> {
    if run.has_path(stop) {
        if run.reads_path(stop) {
            space.follow(&choices)?;
        }
        space.set_number(run.time, &Value::count(choices.len().saturating_sub(1)));
    }
    Ok(stop)
}
