//! Goes through the paths that come to no state twice, depth first. There can be very many, so each
//! corridor of states is first made one edge.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::digraph::{Digraph, Target};
use super::{Graph, Poll, ROOT};
use crate::diagnostic::Fallible;

/// The graph of the junctions. Its first vertex is the root.
#[derive(Default)]
pub struct Junctions {
    pub arcs: Digraph,
    /// For each of its edges, the part of `steps` that it stands for.
    corridors: Vec<Range<usize>>,
    steps: Vec<usize>,
    /// For each vertex, the first that has its `Graph::identity`.
    identities: Vec<usize>,
}

impl Junctions {
    pub fn of(graph: &Graph) -> Self {
        let arcs = &graph.arcs;
        let reversed = graph.arcs.reversed();
        let can_stop = graph.arcs.can_stop();
        // A path that enters such a vertex has at most one way on, and no other path can enter it.
        let is_corridor = |vertex: usize| {
            let stops = arcs.edges(vertex).len() - arcs.successors(vertex).count();
            let neighbours = arcs.successors(vertex).chain(reversed.successors(vertex));
            vertex != ROOT
                && graph.timeless.is_empty()
                && arcs.edges(vertex).len() <= 2
                && arcs.successors(vertex).all_unique()
                && stops + neighbours.clone().unique().count() <= 2
                && neighbours.into_iter().all(|other| other != vertex && other != ROOT)
        };
        let junctions: Vec<usize> = (0..arcs.len())
            .filter(|vertex| *vertex == ROOT || can_stop[*vertex] && !is_corridor(*vertex))
            .collect();
        let mut firsts = HashMap::default();
        let first = |(number, vertex)| *firsts.entry(graph.identity(vertex)).or_insert(number);
        let identities = junctions.iter().copied().enumerate().map(first).collect();
        let mut made = Self { identities, ..Self::default() };
        for junction in &junctions {
            for first in arcs.edges(*junction) {
                let start = made.steps.len();
                let mut from = *junction;
                let mut edge = Some(first);
                let end = loop {
                    let Some(own) = edge else { break None };
                    made.steps.push(own);
                    match arcs.target(own) {
                        Target::Vertex(next) if !can_stop[next] => break None,
                        Target::Vertex(next) => match junctions.binary_search(&next) {
                            Ok(number) => break Some(Target::Vertex(number)),
                            Err(_) => {
                                (edge, from) = (
                                    arcs.edges(next)
                                        .find(|onward| arcs.next(*onward) != Some(from)),
                                    next,
                                )
                            }
                        },
                        stop => break Some(stop),
                    }
                };
                match end {
                    Some(target) => {
                        made.arcs.add_edge(target);
                        made.corridors.push(start..made.steps.len());
                    }
                    None => made.steps.truncate(start),
                }
            }
            made.arcs.end_vertex();
        }
        made
    }

    /// For each of its edges, the edges of the whole graph that it stands for.
    pub fn corridors(&self) -> impl Iterator<Item = &[usize]> {
        self.corridors.iter().map(|corridor| &self.steps[corridor.clone()])
    }

    pub fn corridor(&self, edge: usize) -> &[usize] {
        &self.steps[self.corridors[edge].clone()]
    }

    /// `extend` gives a path's value after one more edge. `see` gets the value of each path to a
    /// stop, and a way to list its edges.
    pub fn each_path<T: Copy>(
        &self,
        empty: T,
        extend: impl Fn(T, usize) -> T,
        see: impl FnMut(T, &dyn Fn() -> Vec<usize>),
        poll: Poll,
    ) -> Fallible<()> {
        match self.identities.iter().enumerate().all(|(vertex, own)| *own == vertex) {
            true => self.each_path_by(|vertex| vertex, empty, extend, see, poll),
            false => self.each_path_by(|vertex| self.identities[vertex], empty, extend, see, poll),
        }
    }

    fn each_path_by<T: Copy>(
        &self,
        identity: impl Fn(usize) -> usize,
        empty: T,
        extend: impl Fn(T, usize) -> T,
        mut see: impl FnMut(T, &dyn Fn() -> Vec<usize>),
        poll: Poll,
    ) -> Fallible<()> {
        let mut is_on_path = vec![false; self.arcs.len()];
        let mut path = Vec::<(usize, Range<usize>, T)>::new();
        let mut vertex = ROOT;
        let mut edges = self.arcs.edges(ROOT);
        let mut value = empty;
        let mut work = 0_u32;
        loop {
            let Some(edge) = edges.next() else {
                is_on_path[identity(vertex)] = false;
                let Some(outer) = path.pop() else { return Ok(()) };
                (vertex, edges, value) = outer;
                work += 1;
                if work == 1 << 16 {
                    poll()?;
                    work = 0;
                }
                continue;
            };
            match self.arcs.next(edge) {
                Some(next) if is_on_path[identity(next)] => {}
                Some(next) => {
                    is_on_path[identity(next)] = true;
                    path.push((vertex, edges, value));
                    vertex = next;
                    edges = self.arcs.edges(next);
                    value = extend(value, edge);
                }
                None => see(extend(value, edge), &|| {
                    path.iter().map(|(_, rest, _)| rest.start - 1).chain([edge]).collect()
                }),
            }
        }
    }
}
