//! The breadth-first pass over the edges that lie on cheapest paths.

use super::{Edge, Node, Price, ROOT, Search, Space, too_costly};

const UNSEEN: u32 = u32::MAX;

/// Expanding a few nodes at a time keeps their edges in the cache.
const BATCH: usize = 1024;

#[derive(Default)]
pub struct Layers {
    /// The nodes, in the order that they were reached.
    pub order: Vec<Node>,
    /// Each node's time, or `UNSEEN`.
    pub times: Vec<u32>,
    /// The node and the choice that first led to each node, if a result follows the path.
    parents: Vec<(Node, u32)>,
}

impl Layers {
    pub fn clear(&mut self) {
        self.order.clear();
        self.times.clear();
        self.parents.clear();
    }

    pub fn last_time(&self) -> i64 {
        self.order.last().map_or(0, |node| self.times[*node as usize].into())
    }

    /// The choices of the start and of each tick on the way to this edge's end.
    pub fn choices_to(&self, edge: Edge) -> Vec<u32> {
        let steps = std::iter::successors(Some((edge.from, edge.choice)), |(from, _)| {
            (*from != ROOT).then(|| self.parents[*from as usize])
        });
        let mut choices: Vec<u32> = steps.map(|(_, choice)| choice).collect();
        choices.reverse();
        choices
    }
}

impl<S: Space, P: Price> Search<'_, S, P> {
    /// The last edge of the winning path, and its time. `cheapest` is its cost in a run with costs.
    pub(super) fn first_winner(
        &mut self,
        cheapest: Option<P>,
    ) -> Result<Option<(Edge, i64)>, S::Error> {
        let needs_all = cheapest.is_none() && self.run.surveys_best();
        let needs_parents = self.run.winner_reads_history();
        let mut winner = None;
        self.tables.layers.clear();
        self.tables.edges.clone_from(&self.tables.starts);
        // `order[next..layer_end]` is still to be expanded, and its edges arrive at `time`.
        let mut time = 0;
        let mut next = 0;
        let mut layer_end = 0;
        loop {
            let layers = &mut self.tables.layers;
            let best = &mut self.tables.best;
            for edge in self.tables.edges.drain(..) {
                let to = edge.to as usize;
                if layers.times.len() <= to {
                    layers.times.resize(to + 1, UNSEEN);
                }
                let is_tight = match cheapest {
                    None => edge.stop.is_some() || layers.times[to] >= time,
                    Some(cheapest) => {
                        if self.has_plateau {
                            self.least.resize(self.least.len().max(to + 1), P::UNREACHED);
                            self.least[to] = self.least[to].min(cheapest);
                        }
                        let total = if edge.from == ROOT {
                            P::default()
                        } else {
                            self.least[edge.from as usize].plus(edge.cost).ok_or_else(too_costly)?
                        };
                        if edge.stop.is_some() {
                            total == cheapest
                        } else {
                            total == self.least[to] && total <= cheapest
                        }
                    }
                };
                if is_tight && edge.stop.is_some() {
                    winner.get_or_insert((edge, i64::from(time)));
                    if needs_all {
                        best.winners.push((edge.from, edge.to));
                    }
                } else if is_tight {
                    if needs_all {
                        best.tight.push((edge.from, edge.to));
                    }
                    if layers.times[to] == UNSEEN {
                        layers.times[to] = time;
                        layers.order.push(edge.to);
                        if needs_parents {
                            layers.parents.resize(layers.times.len(), (ROOT, 0));
                            layers.parents[to] = (edge.from, edge.choice);
                        }
                    }
                }
            }
            let is_layer_done = next == layer_end;
            let is_over = match cheapest {
                _ if winner.is_some() && !needs_all => true,
                None => {
                    is_layer_done
                        && (winner.is_some()
                            || self.schedule.within.is_some_and(|bound| i64::from(time) >= bound))
                }
                Some(_) => false,
            };
            if is_over || next == layers.order.len() {
                return Ok(winner);
            }
            if is_layer_done {
                time += 1;
                layer_end = layers.order.len();
            }
            // Where the rules read the cost so far, the states of one batch must share it.
            let so_far = self.run.cost.and_then(|cost| cost.so_far);
            let batch =
                &layers.order[next..layer_end.min(next + if so_far.is_some() { 1 } else { BATCH })];
            if let Some(slot) = so_far {
                self.space.set_number(slot, &self.least[batch[0] as usize].value());
            }
            self.space.labels().clear();
            next += batch.len();
            if cheapest.is_none() {
                self.space.count_states(batch.len());
            }
            self.space.expand(
                batch,
                i64::from(time) - 1,
                cheapest.is_none() && !needs_all,
                &mut self.tables.edges,
            )?;
        }
    }
}
