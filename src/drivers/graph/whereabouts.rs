//! The vertices at which a path can be at each time.
//!
//! Vertices are in breadth-first order. Where paths cannot go back, as with a clock in the state, a sweep for
//! one tick needs only a few layers and not all the earlier ones.

use std::ops::Range;

use super::{Graph, ROOT};

pub struct Whereabouts<'g> {
    graph: &'g Graph,
    /// For each time from -1, no path is at an earlier vertex than this. The last holds for all later times.
    firsts: Vec<usize>,
}

impl<'g> Whereabouts<'g> {
    pub fn of(graph: &'g Graph) -> Self {
        let count = graph.arcs.len();
        // The least vertex that each vertex, or any later one, leads to.
        let mut least = vec![count as u32; count + 1];
        for vertex in (0..count).rev() {
            let successors = graph.arcs.successors(vertex).map(|next| next as u32);
            least[vertex] = successors.fold(least[vertex + 1], u32::min);
        }
        let after = |first: &usize| Some(least[*first] as usize).filter(|next| next > first);
        Self { graph, firsts: std::iter::successors(Some(ROOT), after).collect() }
    }

    /// Before time 0 a path is at the root.
    pub fn at(&self, time: i64) -> Range<usize> {
        let end = if time < 0 { ROOT + 1 } else { self.graph.reached_by(time) };
        let first = self.firsts[((time + 1) as usize).min(self.firsts.len() - 1)];
        first.min(end)..end
    }

    /// A time from which the vertices stay the same.
    pub fn steady_from(&self) -> i64 {
        self.graph.layers.len().max(self.firsts.len()) as i64
    }
}
