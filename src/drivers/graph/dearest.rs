//! The dearest path to a stop. Of equal ones it is the shortest, and of those the first.

use std::ops::Add;

use super::digraph::Target;
use super::simple::Junctions;
use super::{Graph, Line, Poll, ROOT};
use crate::diagnostic::{Fallible, Fault};
use crate::drivers::search::{exhausted, too_costly};
use crate::drivers::stop_for;
use crate::ir::{Ending, Run};
use crate::value::Value;

pub trait Gain: Copy + Default + PartialOrd + Add<Output = Self> {
    fn of_word(word: u64) -> Self;
    fn value(self) -> Fallible<Value>;
}

impl Gain for i128 {
    fn of_word(word: u64) -> Self {
        (word as i64).into()
    }

    fn value(self) -> Fallible<Value> {
        i64::try_from(self).map(Value::Int).map_err(|_| too_costly())
    }
}

impl Gain for f64 {
    fn of_word(word: u64) -> Self {
        f64::from_bits(word)
    }

    fn value(self) -> Fallible<Value> {
        Value::real(self)
    }
}

/// A path's gain, and the negative of its length. So a loop that pays nothing is never taken.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Worth<G>(G, i64);

impl<G: Gain> Add for Worth<G> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

/// Without costs, every tick gains 1.
fn worth<G: Gain>(graph: &Graph, edge: usize) -> Worth<G> {
    Worth(G::of_word(if graph.stride == 0 { 1 } else { graph.word(edge, 0) }), -1)
}

/// Also gives the path's cost, if there is a path.
pub fn line<G: Gain>(
    graph: &Graph,
    run: &Run,
    is_distinct: bool,
    poll: Poll,
) -> Fallible<(Line, Option<Value>)> {
    let found = match if is_distinct {
        Ok(dearest_simple::<G>(graph, poll)?)
    } else {
        dearest(graph, poll)
    } {
        Ok(found) => found,
        Err(Obstacle::Halted(fault)) => return Err(fault),
        Err(Obstacle::Endless) => {
            let stop = stop_for(run, Ending::Endless, || {
                "can go around a loop that pays for ever".to_owned()
            });
            let stop = stop.map_err(|fault| {
                fault.help("add `stop on endless => …`, or `distinct` to come to no state twice")
            })?;
            return Ok((Line { choices: Vec::new(), stop }, None));
        }
    };
    match found.and_then(|(worth, edges)| Some((worth, graph.arcs.target(*edges.last()?), edges))) {
        Some((worth, Target::Stop(stop), edges)) => {
            Ok((Line { choices: graph.choices(edges), stop }, Some(worth.0.value()?)))
        }
        _ => Ok((Line { choices: Vec::new(), stop: exhausted(run)? }, None)),
    }
}

type Path<G> = Option<(Worth<G>, Vec<usize>)>;

enum Obstacle {
    Endless,
    Halted(Fault),
}

/// Bellman and Ford's method, in each strongly connected component.
fn dearest<G: Gain>(graph: &Graph, poll: Poll) -> Result<Path<G>, Obstacle> {
    let arcs = &graph.arcs;
    let mut best: Vec<Option<(Worth<G>, usize)>> = vec![None; arcs.len()];
    let improve = |best: &mut [Option<(Worth<G>, usize)>], vertex: usize| {
        let by = |edge: usize| {
            Some((
                worth(graph, edge)
                    + arcs.next(edge).map_or(Some(Worth::default()), |next| Some(best[next]?.0))?,
                edge,
            ))
        };
        let found = arcs
            .edges(vertex)
            .filter_map(by)
            .reduce(|first, later| if later.0 > first.0 { later } else { first });
        std::mem::replace(&mut best[vertex], found) != found
    };
    arcs.each_component(|component, is_loop| {
        if !is_loop {
            improve(&mut best, component[0]);
            return Ok(());
        }
        let is_inner = |edge: &usize| {
            arcs.next(*edge).is_some_and(|next| component.binary_search(&next).is_ok())
        };
        let gains = || {
            component
                .iter()
                .flat_map(|vertex| arcs.edges(*vertex))
                .filter(is_inner)
                .map(|edge| worth::<G>(graph, edge).0)
        };
        let plainly_pays =
            gains().all(|gain| gain >= G::default()) && gains().any(|gain| gain > G::default());
        for _ in 0..=component.len() + 1 {
            poll().map_err(Obstacle::Halted)?;
            match component.iter().rev().filter(|vertex| improve(&mut best, **vertex)).count() {
                0 => return Ok(()),
                _ if plainly_pays => break,
                _ => {}
            }
        }
        Err(Obstacle::Endless)
    })?;
    let edges = |(_, first): (Worth<G>, usize)| {
        std::iter::successors(Some(first), |edge| Some(best[arcs.next(*edge)?]?.1)).collect()
    };
    Ok(best[ROOT].map(|found| (found.0, edges(found))))
}

fn dearest_simple<G: Gain>(graph: &Graph, poll: Poll) -> Fallible<Path<G>> {
    let junctions = Junctions::of(graph);
    let total = |corridor: &[usize]| {
        corridor.iter().fold(Worth::default(), |sum, edge| sum + worth(graph, *edge))
    };
    let worths: Vec<Worth<G>> = junctions.corridors().map(total).collect();
    let mut best: Path<G> = None;
    let see = |worth: Worth<G>, edges: &dyn Fn() -> Vec<usize>| {
        if best.as_ref().is_none_or(|(own, _)| worth > *own) {
            best = Some((worth, edges()));
        }
    };
    junctions.each_path(Worth::default(), |so_far, edge| so_far + worths[edge], see, poll)?;
    Ok(best.map(|(worth, edges)| {
        (
            worth,
            edges.into_iter().flat_map(|edge| junctions.corridor(edge).iter().copied()).collect(),
        )
    }))
}
