//! The questions that need a run's whole graph of states. The graph is written down once, whichever
//! engine expands the states, and each question is then a method from the textbook.

mod average;
mod chain;
mod dearest;
mod digraph;
mod equations;
mod game;
mod numbers;
mod pruning;
mod renumbering;
mod simple;
mod total;
mod verdicts;
mod whereabouts;

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashMap;

use super::search::{Edge, Node, Space};
use super::{Schedule, stop_for};
use crate::diagnostic::Fallible;
use crate::ir::{Ending, Program, Question, Run, Slot, Type};
use crate::value::Value;
pub use digraph::{Digraph, Target};
#[cfg(feature = "unstable-tools")]
pub use game::with_replies;
use numbers::{Integers, Reals, Residues};
use pruning::Pruning;
use renumbering::Renumbering;
pub use verdicts::Verdicts;

/// The vertex whose edges are the starts.
const ROOT: usize = 0;

/// Expanding a few states at a time keeps their edges in the cache.
const BATCH: usize = 1024;

const RECENT_BITS: u32 = 9;

/// Fails if the work must halt.
type Poll<'p> = &'p dyn Fn() -> Fallible<()>;

/// The states in breadth-first order. An edge to a stop leads to no state.
#[derive(Default)]
pub struct Graph {
    arcs: Digraph,
    /// Rows of an edge's cost, if the run has costs, and the run's labels.
    words: Vec<u64>,
    /// Each edge's row, if rows have several words. Most edges then share theirs with an earlier one.
    rows: Vec<u32>,
    /// By its hash, the number of a row that was added lately.
    recent: Vec<u32>,
    stride: usize,
    /// For each time, the number of vertices up to the last one that is first reached then.
    layers: Vec<usize>,
    /// The vertices from here on are at the last time that the run allows, and have no edges.
    expanded: usize,
    /// How many vertices have been met. A node's vertex is one more than its number.
    met: usize,
    /// Set while the space has numbered some states in another order.
    renumbering: Option<Renumbering>,
    /// If paths must be distinct and states have the whole clock: for each vertex, the first one that
    /// differs from it only in that.
    timeless: Vec<usize>,
}

/// What one call of a run leaves for the next.
#[derive(Default)]
pub struct Memory {
    graph: Graph,
    pruning: Pruning,
    verdicts: OnceCell<Option<Verdicts>>,
}

/// One path from the root: the choice at each vertex, and the index of the stop that it ends with.
struct Line {
    choices: Vec<u32>,
    stop: usize,
}

impl Graph {
    /// Replaces the graph, and keeps its memory.
    pub fn explore<S: Space>(
        &mut self,
        run: &Run,
        schedule: Schedule,
        space: &mut S,
        starts: &[Edge],
    ) -> Result<(), S::Error> {
        self.stride = run.labels.len() + usize::from(run.cost.is_some());
        self.arcs.reset();
        self.words.clear();
        self.rows.clear();
        self.recent.clear();
        self.layers.clear();
        self.met = 1;
        let last = schedule
            .within
            .into_iter()
            .chain(schedule.deadline.map(|(tick, _)| tick))
            .min()
            .unwrap_or(i64::MAX);
        let mut edges = starts.to_vec();
        let mut batch = ROOT..1;
        let mut nodes = Vec::new();
        loop {
            self.arcs.admit(edges.len())?;
            self.renumbering.iter_mut().for_each(|numbers| numbers.of_edges(&mut edges));
            self.add_words(run, &edges, space.labels());
            self.add_edges(batch.clone(), &edges);
            edges.clear();
            if self.layers.last().is_none_or(|end| *end == batch.end) {
                self.layers.push(self.met);
            }
            let time = self.layers.len() as i64 - 1;
            let end = self.layers[self.layers.len() - 1];
            batch = batch.end..end.min(batch.end + BATCH);
            if batch.is_empty() || time >= last {
                break;
            }
            space.count_states(batch.len());
            nodes.clear();
            nodes.extend(batch.start as Node - 1..batch.end as Node - 1);
            self.renumbering.iter().for_each(|numbers| numbers.in_space(&mut nodes));
            space.expand(&nodes, time, false, &mut edges)?;
        }
        self.expanded = self.arcs.len();
        (self.expanded..self.met).for_each(|_| self.arcs.end_vertex());
        self.timeless.clear();
        if run.is_distinct_in_time() {
            self.forget_times(run, space)?;
        }
        Ok(())
    }

    fn forget_times(&mut self, run: &Run, space: &mut impl Space) -> Fallible<()> {
        let mut firsts = HashMap::<Vec<Value>, usize>::default();
        self.timeless.push(ROOT);
        for vertex in 1..self.met {
            space.check()?;
            space.load(vertex as Node - 1)?;
            let state = run.state_slots().map(|slot| space.value(slot)).collect();
            self.timeless.push(*firsts.entry(state).or_insert(vertex));
        }
        Ok(())
    }

    /// A number that is the same for the vertices which a distinct path counts as one state.
    fn identity(&self, vertex: usize) -> usize {
        self.timeless.get(vertex).copied().unwrap_or(vertex)
    }

    fn add_words(&mut self, run: &Run, edges: &[Edge], labels: &mut Vec<u64>) {
        match (run.cost, self.stride) {
            (None, 0 | 1) => self.words.extend_from_slice(labels),
            (_, 1) => self.words.extend(edges.iter().map(|edge| edge.cost)),
            _ => {
                self.recent.resize(1 << RECENT_BITS, 0);
                for (edge, own) in edges.iter().zip(labels.chunks(run.labels.len())) {
                    self.add_row(run.cost.map(|_| edge.cost), own);
                }
            }
        }
        labels.clear();
    }

    #[inline]
    fn add_row(&mut self, cost: Option<u64>, labels: &[u64]) {
        let row = || cost.iter().chain(labels).copied();
        let hash = row()
            .fold(0_u64, |hash, word| hash.rotate_left(23) ^ word)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let recent = &mut self.recent[(hash >> (u64::BITS - RECENT_BITS)) as usize];
        let known = self
            .words
            .get(*recent as usize * self.stride..)
            .and_then(|rest| rest.get(..self.stride));
        if !known.is_some_and(|known| {
            known.iter().zip(row()).fold(0, |bits, (old, new)| bits | (old ^ new)) == 0
        }) {
            *recent = (self.words.len() / self.stride) as u32;
            self.words.extend(row());
        }
        self.rows.push(*recent);
    }

    /// The edges are those of the batch's vertices, in order.
    fn add_edges(&mut self, batch: Range<usize>, edges: &[Edge]) {
        let vertex = |node: Node| node.wrapping_add(1) as usize;
        let target = |edge: &Edge| match edge.stop {
            Some(stop) => Target::Stop(stop as usize),
            None => Target::Vertex(vertex(edge.to)),
        };
        let edges = edges.iter().map(|edge| (vertex(edge.from), target(edge)));
        self.met = self.met.max(self.arcs.add_vertices(batch.end, edges) + 1);
    }

    /// Edges with the same row have the same words.
    #[inline]
    fn row(&self, edge: usize) -> usize {
        if self.stride == 1 { edge } else { self.rows[edge] as usize }
    }

    #[inline]
    fn word(&self, edge: usize, index: usize) -> u64 {
        self.words[self.row(edge) * self.stride + index]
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
    Memory { graph, pruning, verdicts }: &mut Memory,
) -> Result<usize, S::Error> {
    let verdicts =
        verdicts.get_or_init(|| Verdicts::of(run)).as_ref().filter(|_| !space.shows_stop());
    if let Some(verdicts) = verdicts
        && let Some(winner) = pruning.winner(run, space, starts)?
        && let Some(stop) = verdicts.declare(winner, space)
    {
        return Ok(stop);
    }
    graph.renumbering = verdicts.map(|_| Renumbering::default());
    graph.explore(run, schedule, space, starts)?;
    let graph = &*graph;
    space.set_number(run.time, &Value::count(graph.layers.partition_point(|end| *end < graph.met)));
    let is_real = |slot: Slot| program.slots[slot].ty == Type::Real;
    let poll: Poll = &|| space.check();
    let deadline = schedule.deadline.map(|(tick, _)| tick);
    let residues = |modulus: Option<Slot>| {
        modulus.map(|slot| Residues::new(space.value(slot).as_int())).transpose()
    };
    let (sum, value) = match run.question {
        Question::Cheapest => unreachable!("it needs no whole graph"),
        Question::Game => {
            let line = game::best_line(graph, run, poll)?;
            return Ok(follow(run, space, line)?);
        }
        Question::Dearest { .. } => {
            let has_reals = run.cost.is_some_and(|cost| is_real(cost.total));
            let (line, total) = dearest::line(graph, run, has_reals, poll)?;
            if let Some((cost, total)) = run.cost.zip(total) {
                space.set_number(cost.total, &total);
            }
            return Ok(follow(run, space, line)?);
        }
        Question::Total { sum, is_distinct } => {
            let cut = schedule
                .within
                .filter(|bound| !is_distinct && deadline.is_none_or(|last| *bound < last));
            let task = total::Task {
                graph,
                deadline: cut.or(deadline),
                is_cut: cut.is_some(),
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
                graph,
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
        } else if graph.expanded < graph.arcs.len() && deadline.is_none() {
            "may not have stopped when its `within` is over"
        } else {
            "may go on for ever"
        };
        return Ok(stop_for(run, Ending::Endless, || what.to_owned())?);
    };
    space.set_number(sum.answer, &value);
    Ok(run.stop_of_sum())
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
