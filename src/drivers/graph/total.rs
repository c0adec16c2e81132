//! The sum of the values of all paths to a stop.

use super::numbers::Ring;
use super::simple::Junctions;
use super::{Graph, Poll, ROOT};
use crate::diagnostic::Fallible;
use crate::ir::Tick;
use crate::value::Value;

pub struct Task<'t> {
    pub graph: &'t Graph,
    /// The last tick, and whether a path that lasts until then counts for nothing.
    pub deadline: Option<i64>,
    pub is_cut: bool,
    pub is_distinct: bool,
    pub has_gains: bool,
    pub poll: Poll<'t>,
}

/// How many paths there are, and the sum of their values.
type Paths<R> = [<R as Ring>::Number; 2];

impl Task<'_> {
    /// `None` if there is no end of paths.
    pub fn total<R: Ring>(&self, ring: R) -> Fallible<Option<Value>> {
        let sum = match (self.is_distinct, self.deadline) {
            (true, None) => Some(self.of_simple_paths(ring)?),
            (true, Some(ticks)) => Some(self.of_simple_paths_until(ring, ticks)?),
            (false, Some(ticks)) => Some(self.by_sweeps(ring, ticks)?),
            (false, None) => self.backwards(ring),
        };
        sum.map(|sum| ring.value(sum)).transpose()
    }

    fn label<R: Ring>(&self, ring: R, edge: usize, label: Tick) -> R::Number {
        ring.of_word(self.graph.word(edge, label as usize))
    }

    /// A start is no tick, so it gains nothing.
    fn gain<R: Ring>(&self, ring: R, edge: usize) -> R::Number {
        if edge < self.graph.arcs.edges(ROOT).end {
            ring.zero()
        } else {
            self.label(ring, edge, Tick::Gain)
        }
    }

    /// The paths from the vertex, given those that follow each edge which is not a stop's.
    #[inline]
    fn paths_from<R: Ring>(
        &self,
        ring: R,
        vertex: usize,
        after: impl Fn(usize, usize) -> Paths<R>,
    ) -> Paths<R> {
        self.graph.arcs.edges(vertex).fold([ring.zero(); 2], |[count, sum], edge| {
            let [more, worth] = match self.graph.arcs.next(edge) {
                Some(next) => after(edge, next),
                None => [ring.one(), self.label(ring, edge, Tick::Payoff)],
            };
            match self.has_gains {
                true => [
                    ring.add(count, more),
                    ring.add(ring.add(sum, worth), ring.multiply(self.gain(ring, edge), more)),
                ],
                false => [count, ring.add(sum, worth)],
            }
        })
    }

    fn backwards<R: Ring>(&self, ring: R) -> Option<R::Number> {
        let arcs = &self.graph.arcs;
        let (mut paths, mut can_stop) =
            (vec![[ring.zero(); 2]; arcs.len()], vec![false; arcs.len()]);
        let summed = arcs.each_component(|component, is_loop| {
            let mut edges = component.iter().flat_map(|vertex| arcs.edges(*vertex));
            if edges.any(|edge| arcs.next(edge).is_none_or(|next| can_stop[next])) {
                if is_loop {
                    return Err(());
                }
                can_stop[component[0]] = true;
                paths[component[0]] = self.paths_from(ring, component[0], |_, next| paths[next]);
            }
            Ok(())
        });
        summed.ok().map(|()| paths[ROOT][1])
    }

    /// Works back from the last tick, one tick at a time.
    fn by_sweeps<R: Ring>(&self, ring: R, ticks: i64) -> Fallible<R::Number> {
        let mut later = vec![[ring.zero(); 2]; self.graph.arcs.len()];
        let mut now = later.clone();
        let mut time = ticks;
        while time >= 0 {
            time -= 1;
            (self.poll)()?;
            let count = if time < 0 { 1 } else { self.graph.reached_by(time) };
            for (vertex, paths) in now[..count].iter_mut().enumerate() {
                *paths = match time + 1 == ticks {
                    true if self.is_cut => self.paths_from(ring, vertex, |_, _| [ring.zero(); 2]),
                    true => self.paths_from(ring, vertex, |edge, _| {
                        [ring.one(), self.label(ring, edge, Tick::Last)]
                    }),
                    false => self.paths_from(ring, vertex, |_, next| later[next]),
                };
            }
            // Once a sweep of all states changes nothing, the others of all states will not.
            let all_reached = self.graph.layers.len() as i64;
            if time > all_reached && time + 1 < ticks && now == later {
                time = all_reached;
            }
            std::mem::swap(&mut now, &mut later);
        }
        Ok(later[ROOT][1])
    }

    fn step<R: Ring>(&self, ring: R, edge: usize) -> R::Number {
        ring.add(self.gain(ring, edge), self.label(ring, edge, Tick::Payoff))
    }

    fn of_simple_paths<R: Ring>(&self, ring: R) -> Fallible<R::Number> {
        let (junctions, mut sum) = (Junctions::of(self.graph), ring.zero());
        let worth = |corridor: &[usize]| {
            corridor.iter().fold(ring.zero(), |sum, edge| ring.add(sum, self.step(ring, *edge)))
        };
        let worths: Vec<R::Number> = junctions.corridors().map(worth).collect();
        junctions.each_path(
            ring.zero(),
            |so_far, edge| ring.add(so_far, worths[edge]),
            |worth, _| sum = ring.add(sum, worth),
            self.poll,
        )?;
        Ok(sum)
    }

    /// Paths can end inside a corridor here, so it goes state by state.
    fn of_simple_paths_until<R: Ring>(&self, ring: R, ticks: i64) -> Fallible<R::Number> {
        let (arcs, mut sum) = (&self.graph.arcs, ring.zero());
        let (mut is_on_path, mut path) =
            (vec![false; arcs.len()], vec![(ROOT, arcs.edges(ROOT), ring.zero())]);
        while let Some((vertex, edges, so_far)) = path.last_mut() {
            let Some(edge) = edges.next() else {
                is_on_path[*vertex] = false;
                path.pop();
                (self.poll)()?;
                continue;
            };
            let worth = ring.add(*so_far, self.step(ring, edge));
            match arcs.next(edge) {
                None => sum = ring.add(sum, worth),
                Some(next) if is_on_path[next] => {}
                Some(_) if path.len() as i64 > ticks => {
                    sum = ring.add(sum, ring.add(worth, self.label(ring, edge, Tick::Last)))
                }
                Some(next) => {
                    is_on_path[next] = true;
                    path.push((next, arcs.edges(next), worth));
                }
            }
        }
        Ok(sum)
    }
}
