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

trait Gain: Copy + Default + PartialOrd + Add<Output = Self> {}

impl Gain for i64 {}
impl Gain for i128 {}
impl Gain for f64 {}

/// A path's gain, and the negative of its length. So a loop that pays nothing is never taken.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Worth<G>(G, i64);

impl<G: Gain> Add for Worth<G> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

/// Whole numbers of this many bits can be added up along any path.
const UNIT_BITS: i32 = 86;

/// The power of two that every real cost is a whole number of, unless they differ too much in size.
/// Sums of such numbers do not depend on their order.
fn common_unit(graph: &Graph) -> Option<f64> {
    let costs = || graph.words.iter().step_by(graph.stride).map(|word| f64::from_bits(*word));
    let greatest = costs().fold(1e-200, |greatest: f64, cost| greatest.max(cost.abs()));
    let unit = 2_f64.powi((greatest.to_bits() >> 52) as i32 - 1023 - UNIT_BITS);
    costs().all(|cost| (cost / unit).trunc() * unit == cost).then_some(unit)
}

/// Whether the integer costs fit 64 bits along any walk that `dearest` tries, which takes each vertex at
/// most once in each of its rounds.
fn has_small_sums(graph: &Graph) -> bool {
    let costs = graph.words.iter().step_by(graph.stride.max(1));
    let greatest = costs.map(|word| (*word as i64).unsigned_abs()).max().unwrap_or(1);
    let longest = (graph.arcs.len() as u128 + 2).pow(2);
    longest.saturating_mul(greatest.into()) <= i64::MAX as u128
}

/// Also gives the path's cost, if there is a path.
pub fn line(
    graph: &Graph,
    run: &Run,
    is_real: bool,
    poll: Poll,
) -> Fallible<(Line, Option<Value>)> {
    // Without costs, every tick gains 1.
    let word = |edge| if graph.stride == 0 { 1 } else { graph.word(edge, 0) };
    let real = |edge| f64::from_bits(word(edge));
    let unit = is_real.then(|| common_unit(graph)).flatten();
    if is_real && unit.is_none() {
        return line_by(graph, run, real, Value::real, poll);
    }
    if !is_real && has_small_sums(graph) {
        return line_by(graph, run, |edge| word(edge) as i64, |sum| Ok(Value::Int(sum)), poll);
    }
    let gain = |edge| unit.map_or((word(edge) as i64).into(), |unit| (real(edge) / unit) as i128);
    let value = |sum: i128| match unit {
        Some(unit) => Value::real(sum as f64 * unit),
        None => i64::try_from(sum).map(Value::Int).map_err(|_| too_costly()),
    };
    line_by(graph, run, gain, value, poll)
}

fn line_by<G: Gain>(
    graph: &Graph,
    run: &Run,
    gain: impl Fn(usize) -> G,
    value: impl Fn(G) -> Fallible<Value>,
    poll: Poll,
) -> Fallible<(Line, Option<Value>)> {
    let is_distinct = run.question.is_distinct();
    let worth = |edge| Worth(gain(edge), -1);
    let found = match if is_distinct {
        Ok(dearest_simple(graph, worth, poll)?)
    } else {
        dearest(graph, worth, poll)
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
            Ok((Line { choices: graph.choices(edges), stop }, Some(value(worth.0)?)))
        }
        _ => Ok((Line { choices: Vec::new(), stop: exhausted(run)? }, None)),
    }
}

type Path<G> = Option<(Worth<G>, Vec<usize>)>;

enum Obstacle {
    Endless,
    Halted(Fault),
}

/// The best that is known of a vertex: a path's worth and its first edge. With a length of zero there is none.
#[derive(Clone, Copy, Default, PartialEq)]
struct Step<G> {
    worth: Worth<G>,
    edge: u32,
}

impl<G: Gain> Step<G> {
    fn worth(self) -> Option<Worth<G>> {
        (self.worth.1 != 0).then_some(self.worth)
    }
}

/// Bellman and Ford's method, in each strongly connected component.
fn dearest<G: Gain>(
    graph: &Graph,
    worth: impl Fn(usize) -> Worth<G>,
    poll: Poll,
) -> Result<Path<G>, Obstacle> {
    let arcs = &graph.arcs;
    let mut best = vec![Step::default(); arcs.len()];
    let improve = |best: &mut [Step<G>], vertex: usize| {
        let mut found = Step::default();
        for edge in arcs.edges(vertex) {
            let rest = arcs.next(edge).map_or(Some(Worth::default()), |next| best[next].worth());
            if let Some(whole) = rest.map(|rest| worth(edge) + rest)
                && found.worth().is_none_or(|known| whole > known)
            {
                found = Step { worth: whole, edge: edge as u32 };
            }
        }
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
                .map(|edge| worth(edge).0)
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
    let first = |vertex: usize| best[vertex].edge as usize;
    let edges = std::iter::successors(Some(first(ROOT)), |edge| arcs.next(*edge).map(first));
    Ok(best[ROOT].worth().map(|worth| (worth, edges.collect())))
}

fn dearest_simple<G: Gain>(
    graph: &Graph,
    worth: impl Fn(usize) -> Worth<G>,
    poll: Poll,
) -> Fallible<Path<G>> {
    let junctions = Junctions::of(graph);
    let total =
        |corridor: &[usize]| corridor.iter().fold(Worth::default(), |sum, edge| sum + worth(*edge));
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
