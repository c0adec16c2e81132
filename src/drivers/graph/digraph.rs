//! A directed graph in compressed rows, and the textbook's walks over it.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::value::zeroes;

/// Targets from here on are stops, by their indexes.
const FIRST_STOP: u32 = u32::MAX - (1 << 22);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Vertex(usize),
    Stop(usize),
}

pub struct Digraph {
    /// Each vertex's first edge, and then the number of edges.
    firsts: Vec<u32>,
    targets: Vec<u32>,
    /// Whether an edge may lead to an earlier vertex.
    may_go_back: bool,
}

impl Default for Digraph {
    fn default() -> Self {
        Self { firsts: vec![0], targets: Vec::new(), may_go_back: false }
    }
}

impl Digraph {
    /// Leaves no vertex, and keeps the memory.
    pub fn reset(&mut self) {
        self.firsts.truncate(1);
        self.targets.clear();
        self.may_go_back = false;
    }

    /// An error if this many more edges cannot all be numbered.
    pub fn admit(&self, edges: usize) -> Fallible<()> {
        if self.targets.len() + edges >= FIRST_STOP as usize {
            return Err(Diagnostic::limit("a whole graph holds at most 2^32 ticks"));
        }
        Ok(())
    }

    /// Adds an edge to the vertex that `end_vertex` will add.
    #[inline]
    pub fn add_edge(&mut self, target: Target) {
        self.may_go_back |= matches!(target, Target::Vertex(vertex) if vertex < self.len());
        self.targets.push(match target {
            Target::Vertex(vertex) => vertex as u32,
            Target::Stop(stop) => FIRST_STOP + stop as u32,
        });
    }

    /// Adds the vertices before `end`, with these edges from each in order. Gives the greatest vertex
    /// that one leads to.
    #[inline]
    pub fn add_vertices(
        &mut self,
        end: usize,
        edges: impl ExactSizeIterator<Item = (usize, Target)>,
    ) -> usize {
        let known = self.firsts.len();
        let first = self.targets.len() as u32;
        let mut greatest = 0;
        self.firsts.resize(end + 1, 0);
        // Without a branch, because where a vertex's edges end cannot be predicted.
        let firsts = &mut self.firsts[..];
        let mut goes_back = false;
        self.targets.extend(edges.enumerate().map(|(index, (from, target))| {
            firsts[from + 1] = first + index as u32 + 1;
            match target {
                Target::Vertex(vertex) => {
                    goes_back |= vertex < from;
                    greatest = greatest.max(vertex);
                    vertex as u32
                }
                Target::Stop(stop) => FIRST_STOP + stop as u32,
            }
        }));
        (known..=end).for_each(|vertex| firsts[vertex] = firsts[vertex].max(firsts[vertex - 1]));
        self.may_go_back |= goes_back;
        greatest
    }

    #[inline]
    pub fn end_vertex(&mut self) {
        self.firsts.push(self.targets.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline]
    pub fn edges(&self, vertex: usize) -> Range<usize> {
        self.firsts[vertex] as usize..self.firsts[vertex + 1] as usize
    }

    #[inline]
    pub fn target(&self, edge: usize) -> Target {
        let target = self.targets[edge];
        target
            .checked_sub(FIRST_STOP)
            .map_or(Target::Vertex(target as usize), |stop| Target::Stop(stop as usize))
    }

    #[inline]
    pub fn next(&self, edge: usize) -> Option<usize> {
        Some(self.targets[edge]).filter(|target| *target < FIRST_STOP).map(|target| target as usize)
    }

    #[inline]
    pub fn successors(&self, vertex: usize) -> impl Iterator<Item = usize> + Clone {
        self.targets[self.edges(vertex)]
            .iter()
            .filter(|target| **target < FIRST_STOP)
            .map(|target| *target as usize)
    }

    /// Every edge between two vertices, turned round.
    pub fn reversed(&self) -> Self {
        let mut firsts = zeroes::<u32>(self.len() + 1);
        self.targets
            .iter()
            .filter(|target| **target < FIRST_STOP)
            .for_each(|target| firsts[*target as usize] += 1);
        (1..firsts.len()).for_each(|vertex| firsts[vertex] += firsts[vertex - 1]);
        let mut targets = zeroes(firsts[self.len()] as usize);
        for vertex in (0..self.len()).rev() {
            for next in self.successors(vertex) {
                firsts[next] -= 1;
                targets[firsts[next] as usize] = vertex as u32;
            }
        }
        Self { firsts, targets, may_go_back: true }
    }

    /// For each vertex, whether it has a path to a stop.
    pub fn can_stop(&self) -> Vec<bool> {
        let mut can_stop: Vec<bool> = (0..self.len())
            .map(|vertex| self.edges(vertex).any(|edge| self.next(edge).is_none()))
            .collect();
        let reversed = self.reversed();
        let mut pending =
            itertools::Itertools::positions(can_stop.iter(), |can| *can).collect::<Vec<_>>();
        while let Some(vertex) = pending.pop() {
            pending.extend(
                reversed
                    .successors(vertex)
                    .filter(|before| !std::mem::replace(&mut can_stop[*before], true)),
            );
        }
        can_stop
    }

    /// Whether the vertices of a strongly connected component lie on a loop.
    fn is_loop(&self, component: &[usize]) -> bool {
        component.len() > 1 || self.successors(component[0]).any(|next| next == component[0])
    }

    /// Gives each strongly connected component, sorted, after all that it leads to, and whether it is a
    /// loop. This is Tarjan's method, with a stack of its own.
    pub fn each_component<E>(
        &self,
        mut see: impl FnMut(&[usize], bool) -> Result<(), E>,
    ) -> Result<(), E> {
        const DONE: u32 = u32::MAX;
        if !self.may_go_back {
            return (0..self.len())
                .rev()
                .try_for_each(|vertex| see(&[vertex], self.is_loop(&[vertex])));
        }
        // One more than a place in `open`, or zero for a vertex that has not been met.
        let mut lowest = zeroes(self.len());
        let mut open = Vec::new();
        let mut path = Vec::new();
        for root in 0..self.len() {
            let mut entering = Some(root).filter(|root| lowest[*root] == 0);
            while entering.is_some() || !path.is_empty() {
                if let Some(vertex) = entering.take() {
                    path.push((vertex, open.len(), self.successors(vertex)));
                    open.push(vertex);
                    lowest[vertex] = open.len() as u32;
                }
                let (vertex, place, successors) =
                    path.last_mut().expect("a vertex has been entered");
                let vertex = *vertex;
                let place = *place;
                match successors.next() {
                    Some(next) if lowest[next] == 0 => entering = Some(next),
                    Some(next) => lowest[vertex] = lowest[vertex].min(lowest[next]),
                    None => {
                        path.pop();
                        if lowest[vertex] as usize == place + 1 {
                            open[place..].sort_unstable();
                            see(&open[place..], self.is_loop(&open[place..]))?;
                            open.drain(place..).for_each(|own| lowest[own] = DONE);
                        } else if let Some((parent, ..)) = path.last() {
                            lowest[*parent] = lowest[*parent].min(lowest[vertex]);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
