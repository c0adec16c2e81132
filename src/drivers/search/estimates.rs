//! A*: Dijkstra's method, with each state's estimate added to its cost.
//!
//! An estimate is *consistent* if no tick lowers it by more than the tick costs. States then leave the
//! frontier at their least costs, as they would without it. Every tick that is followed is checked.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::costs::Cheapest;
use super::{Edge, Node, Price, ROOT, Search, Space};
use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::ir::{Program, Type};
use crate::value::NEVER;

/// Few enough that the states nearer to the goal are soon looked at.
const BATCH: usize = 64;

/// An estimate in reals is lowered by this factor, so that its rounding cannot make it too high.
const CAUTION: f64 = 1.0 - 1e-9;

/// As `Edge::cost` has it. `None` is `never`.
fn estimate_of(word: u64, ty: &Type) -> Option<u64> {
    match ty {
        Type::Real => Some(f64::from_bits(word))
            .filter(|real| *real != f64::INFINITY)
            .map(|real| (real.max(0.0) * CAUTION).to_bits()),
        _ => Some(word as i64).filter(|number| *number != NEVER).map(|number| number.max(0) as u64),
    }
}

impl<S: Space, P: Price> Search<'_, S, P> {
    /// Leaves the least cost of each state that can lie on a cheapest path, and of no other.
    pub(super) fn least_costs_by_estimate(
        &mut self,
        program: &Program,
    ) -> Result<Cheapest<P>, S::Error> {
        let run = self.run;
        let reads_time =
            |stop: usize| run.cost.is_some() && run.stops[stop].reads.contains(&run.time);
        let needs_ties = run.conditions().count() > 1
            || run.conditions().any(|(stop, _)| run.reads_path(stop) || reads_time(stop));
        // By the sum and then by the estimate, so that of equal sums the furthest state goes first.
        let mut frontier = BTreeMap::<(P, P), Vec<Node>>::new();
        let mut cheapest = None::<(P, Option<usize>)>;
        let mut batch = Vec::new();
        let mut price = P::default();
        let mut estimate = P::default();
        self.tables.layers.clear();
        self.space.labels().clone_from(&self.tables.first_estimates);
        let mut edges = self.tables.starts.clone();
        loop {
            let mut labels = std::mem::take(self.space.labels());
            for (edge, label) in edges.drain(..).zip(labels.drain(..)) {
                let to = edge.to as usize;
                self.least.resize(self.least.len().max(to + 1), P::UNREACHED);
                let Some(own) = (if edge.stop.is_some() {
                    Some(0)
                } else {
                    estimate_of(label, &run.labels[0].ty)
                }) else {
                    continue;
                };
                let paid = price.plus(if edge.from == ROOT { 0 } else { edge.cost });
                let Some((total, sum)) = paid.and_then(|total| Some((total, total.plus(own)?)))
                else {
                    return Ok(Cheapest::Unrepresentable);
                };
                if sum < price + estimate {
                    return Err(self
                        .too_high(program, edge, [estimate, total - price, sum - total])?
                        .into());
                }
                if run.cost.is_none()
                    && self.schedule.within.is_some_and(|bound| sum > P::of_ticks(bound))
                {
                    continue;
                }
                match (edge.stop.map(|stop| stop as usize), cheapest) {
                    (Some(stop), Some((least, other))) if total == least => {
                        cheapest = Some((least, other.filter(|other| *other == stop)))
                    }
                    (Some(stop), _) if cheapest.is_none_or(|(least, _)| total < least) => {
                        cheapest = Some((total, Some(stop)))
                    }
                    (None, _) if total < self.least[to] => {
                        self.least[to] = total;
                        frontier.entry((sum, sum - total)).or_default().push(edge.to);
                    }
                    _ => {}
                }
            }
            *self.space.labels() = labels;
            let is_wanted = |sum: P| {
                cheapest.is_none_or(|(least, _)| sum < least || sum == least && needs_ties)
            };
            let Some(mut entry) = frontier.first_entry().filter(|entry| is_wanted(entry.key().0))
            else {
                break;
            };
            price = entry.key().0 - entry.key().1;
            estimate = entry.key().1;
            // Free steps may have no end. The breadth-first pass follows them as far as the winner.
            if run.cost.is_some() && cheapest.is_some_and(|(least, _)| least == price) {
                entry.remove();
                self.has_plateau = true;
                cheapest = Some((price, run.only_condition()));
                continue;
            }
            let rest = entry.get().len().saturating_sub(BATCH);
            batch.clear();
            batch.extend(
                entry.get_mut().drain(rest..).filter(|node| self.least[*node as usize] == price),
            );
            if rest == 0 {
                entry.remove();
            }
            let time = if run.cost.is_none() { price.value().as_int() } else { 0 };
            if run.cost.is_some() || self.schedule.within.is_none_or(|bound| time < bound) {
                self.set_cost_so_far(price);
                self.space.count_states(batch.len());
                self.space.expand(&batch, time, false, &mut edges)?;
            }
        }
        for ((sum, estimate), nodes) in frontier {
            for node in nodes {
                let least = &mut self.least[node as usize];
                *least = if *least == sum - estimate { P::UNREACHED } else { *least };
            }
        }
        Ok(cheapest.map_or(Cheapest::Nothing, |(price, stop)| Cheapest::Stop(price, stop)))
    }

    #[cold]
    fn too_high(&mut self, program: &Program, edge: Edge, numbers: [P; 3]) -> Fallible<Fault> {
        let mut describe = |node: Node| -> Fallible<String> {
            self.space.load(node)?;
            let named = self.run.state_slots().filter(|slot| !program.slots[*slot].name.is_empty());
            let part = |slot| {
                format!(
                    "{} = {}",
                    program.slots[slot].name,
                    self.space.value(slot).quoted().replace('\n', " / ")
                )
            };
            Ok(named.map(part).join(", "))
        };
        let (from, to) = (describe(edge.from)?, describe(edge.to)?);
        let [before, cost, after] = numbers.map(P::value);
        let next = if edge.stop.is_some() {
            "a stop".to_owned()
        } else {
            format!("an estimate of {after}")
        };
        let mut fault = Diagnostic::run(format!(
            "the estimate is {before}, but a tick that costs {cost} leads to {next}"
        ));
        fault.during = Some(format!("in {}, from {from} to {to}", self.run.describe()));
        let help = "an estimate can be no more than the cost still to come, and no tick may lower \
                    it by more than that tick costs";
        Ok(fault.at(self.run.labels[0].span).help(help))
    }
}
