//! Dijkstra's method: the least cost of every state that costs no more than the cheapest stop.

use super::{Edge, Frontier, Price, Search};
use crate::diagnostic::Fallible;

impl<P: Price> Search<'_, '_, P> {
    /// The cheapest stop's price, and its index if no other stop is as cheap.
    pub(super) fn least_costs(&mut self) -> Fallible<Option<(P, Option<usize>)>> {
        let (mut frontier, mut batch) = (Frontier::new(), Vec::new());
        let mut cheapest: Option<(P, Option<usize>)> = None;
        let mut price = P::default();
        self.tables.edges.clone_from(&self.tables.starts);
        self.tables.layers.clear();
        loop {
            for Edge { to, stop, cost, .. } in self.tables.edges.drain(..) {
                let (total, stop) = (price.plus(cost)?, stop.map(|stop| stop as usize));
                if self.least.len() <= to as usize {
                    self.least.resize(to as usize + 1, P::UNREACHED);
                }
                match (stop, cheapest) {
                    (Some(_), Some((least, other))) if total == least && other != stop => {
                        cheapest = Some((least, None))
                    }
                    (Some(_), _) if cheapest.is_none_or(|(least, _)| total < least) => {
                        cheapest = Some((total, stop))
                    }
                    (None, _) if total < self.least[to as usize] => {
                        self.least[to as usize] = total;
                        frontier.push(total, to);
                    }
                    _ => {}
                }
            }
            let next = frontier.pop_batch(&mut batch);
            batch.retain(|node| Some(self.least[*node as usize]) == next);
            match next.filter(|next| cheapest.is_none_or(|(least, _)| *next <= least)) {
                Some(next) => price = next,
                None => return Ok(cheapest),
            }
            self.machine.watch.count_states(batch.len());
            self.space.expand(self.machine, &batch, 0, false, &mut self.tables.edges)?;
        }
    }
}
