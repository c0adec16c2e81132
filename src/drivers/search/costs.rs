//! Dijkstra's method: the least cost of every state that costs no more than the cheapest stop.

use super::{Edge, Frontier, Price, ROOT, Search, Space};

pub enum Cheapest<P> {
    /// Its price, and its index if no other stop is as cheap.
    Stop(P, Option<usize>),
    Nothing,
    /// A sum of costs does not fit `P`.
    Unrepresentable,
}

impl<S: Space, P: Price> Search<'_, S, P> {
    pub(super) fn least_costs(&mut self) -> Result<Cheapest<P>, S::Error> {
        let mut frontier = Frontier::new();
        let mut batch = Vec::new();
        let mut cheapest: Option<(P, Option<usize>)> = None;
        let mut price = P::default();
        let needs_all = self.run.surveys_best();
        let mut ties = Vec::new();
        let mut has_begun = false;
        self.tables.edges.clone_from(&self.tables.starts);
        self.tables.layers.clear();
        loop {
            let best = &mut self.tables.best;
            for Edge { from, to, stop, cost, .. } in self.tables.edges.drain(..) {
                let Some(total) = price.plus(cost) else { return Ok(Cheapest::Unrepresentable) };
                let stop = stop.map(|stop| stop as usize);
                if self.least.len() <= to as usize {
                    self.least.resize(to as usize + 1, P::UNREACHED);
                }
                match (stop, cheapest) {
                    (Some(_), Some((least, other))) if total == least => {
                        cheapest = Some((least, stop.filter(|_| other == stop)));
                        best.winners.push((from, to));
                    }
                    (Some(_), _) if cheapest.is_none_or(|(least, _)| total < least) => {
                        cheapest = Some((total, stop));
                        best.winners.clear();
                        best.winners.push((from, to));
                    }
                    (None, _) if total < self.least[to as usize] => {
                        self.least[to as usize] = total;
                        frontier.push(total, to);
                        if needs_all {
                            best.parents.resize(self.least.len(), ROOT);
                            best.parents[to as usize] = from;
                        }
                    }
                    (None, _) if needs_all && total == self.least[to as usize] => {
                        ties.push((from, to, total))
                    }
                    _ => {}
                }
            }
            let next = frontier.pop_batch(&mut batch);
            batch.retain(|node| Some(self.least[*node as usize]) == next);
            match next.filter(|next| cheapest.is_none_or(|(least, _)| *next <= least)) {
                // Free steps may have no end. The breadth-first pass follows them as far as the winner.
                Some(next)
                    if has_begun
                        && next == price
                        && !needs_all
                        && cheapest.is_some_and(|(least, _)| least == price) =>
                {
                    self.has_plateau = true;
                    return Ok(Cheapest::Stop(price, self.run.only_condition()));
                }
                Some(next) => (price, has_begun) = (next, true),
                None => break,
            }
            self.space.count_states(batch.len());
            self.set_cost_so_far(price);
            self.space.expand(&batch, 0, false, &mut self.tables.edges)?;
        }
        let lasting = ties.into_iter().filter(|(_, to, total)| self.least[*to as usize] == *total);
        self.tables.best.tight.extend(lasting.map(|(from, to, _)| (from, to)));
        Ok(cheapest.map_or(Cheapest::Nothing, |(price, stop)| Cheapest::Stop(price, stop)))
    }
}
