//! The sum of the values of all paths to a stop.

use std::ops::Range;

use super::numbers::Ring;
use super::simple::Junctions;
use super::whereabouts::Whereabouts;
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

/// For each vertex, the indexes of the numbers that make its sum. They come in fours, filled up with a
/// zero, so that most vertices take the same number of rounds.
struct Terms {
    fours: Vec<[u32; 4]>,
    /// Where each vertex's fours end.
    ends: Vec<u32>,
}

impl Terms {
    /// `constant` gives the index of the payoff of an edge to a stop, or with no edge that of a zero.
    fn of(graph: &Graph, mut constant: impl FnMut(Option<usize>) -> u32) -> Self {
        let arcs = &graph.arcs;
        let zero = constant(None);
        let mut fours = Vec::new();
        let mut ends = Vec::new();
        for vertex in 0..arcs.len() {
            for (place, edge) in arcs.edges(vertex).enumerate() {
                if place % 4 == 0 {
                    fours.push([zero; 4]);
                }
                let last = fours.len() - 1;
                fours[last][place % 4] =
                    arcs.next(edge).map_or_else(|| constant(Some(edge)), |next| next as u32);
            }
            ends.push(fours.len() as u32);
        }
        Self { fours, ends }
    }

    fn add_up<R: Ring>(
        &self,
        ring: R,
        vertices: Range<usize>,
        numbers: &[R::Number],
        sums: &mut [R::Number],
    ) {
        let mut start = self.ends[..vertices.start].last().map_or(0, |end| *end as usize);
        for (sum, end) in sums[vertices.clone()].iter_mut().zip(&self.ends[vertices]) {
            let own = &self.fours[std::mem::replace(&mut start, *end as usize)..*end as usize];
            *sum = own.iter().fold(ring.zero(), |sum, four| {
                four.iter().fold(sum, |sum, index| ring.add(sum, numbers[*index as usize]))
            });
        }
    }
}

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
        let mut paths = vec![[ring.zero(); 2]; arcs.len()];
        let mut can_stop = vec![false; arcs.len()];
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
        if ticks < 0 {
            return Ok(ring.zero());
        }
        let mut last = vec![[ring.zero(); 2]; self.graph.arcs.len()];
        let whereabouts = Whereabouts::of(self.graph);
        for vertex in whereabouts.at(ticks - 1) {
            last[vertex] = self.paths_from(ring, vertex, |edge, _| match self.is_cut {
                true => [ring.zero(); 2],
                false => [ring.one(), self.label(ring, edge, Tick::Last)],
            });
        }
        if self.has_gains {
            let sweep = |vertices, later: &[Paths<R>], now: &mut [Paths<R>]| {
                for vertex in vertices {
                    now[vertex] = self.paths_from(ring, vertex, |_, next| later[next]);
                }
            };
            return Ok(self.sweep_back(&whereabouts, ticks, last, sweep)?[1]);
        }
        let mut sums: Vec<R::Number> = last.into_iter().map(|[_, sum]| sum).collect();
        let terms = Terms::of(self.graph, |edge| {
            sums.push(edge.map_or(ring.zero(), |edge| self.label(ring, edge, Tick::Payoff)));
            sums.len() as u32 - 1
        });
        self.sweep_back(&whereabouts, ticks, sums, |vertices, later, now| {
            terms.add_up(ring, vertices, later, now)
        })
    }

    /// The root's value, from the values before the last tick. `sweep` gives those of a tick earlier.
    fn sweep_back<T: Copy + PartialEq>(
        &self,
        whereabouts: &Whereabouts,
        ticks: i64,
        mut later: Vec<T>,
        sweep: impl Fn(Range<usize>, &[T], &mut [T]),
    ) -> Fallible<T> {
        let mut now = later.clone();
        let mut time = ticks - 1;
        while time >= 0 {
            time -= 1;
            (self.poll)()?;
            let vertices = whereabouts.at(time);
            sweep(vertices.clone(), &later, &mut now);
            // Once a sweep changes nothing, the others of the same vertices will not.
            if time > whereabouts.steady_from() && now[vertices.clone()] == later[vertices] {
                time = whereabouts.steady_from();
            }
            std::mem::swap(&mut now, &mut later);
        }
        Ok(later[ROOT])
    }

    fn step<R: Ring>(&self, ring: R, edge: usize) -> R::Number {
        ring.add(self.gain(ring, edge), self.label(ring, edge, Tick::Payoff))
    }

    fn of_simple_paths<R: Ring>(&self, ring: R) -> Fallible<R::Number> {
        let junctions = Junctions::of(self.graph);
        let mut sum = ring.zero();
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
        let arcs = &self.graph.arcs;
        let mut sum = ring.zero();
        let mut is_on_path = vec![false; arcs.len()];
        let mut path = vec![(ROOT, arcs.edges(ROOT), ring.zero())];
        while let Some((vertex, edges, so_far)) = path.last_mut() {
            let Some(edge) = edges.next() else {
                is_on_path[self.graph.identity(*vertex)] = false;
                path.pop();
                (self.poll)()?;
                continue;
            };
            let worth = ring.add(*so_far, self.step(ring, edge));
            match arcs.next(edge) {
                None => sum = ring.add(sum, worth),
                Some(next) if is_on_path[self.graph.identity(next)] => {}
                Some(_) if path.len() as i64 > ticks => {
                    sum = ring.add(sum, ring.add(worth, self.label(ring, edge, Tick::Last)))
                }
                Some(next) => {
                    is_on_path[self.graph.identity(next)] = true;
                    path.push((next, arcs.edges(next), worth));
                }
            }
        }
        Ok(sum)
    }
}
