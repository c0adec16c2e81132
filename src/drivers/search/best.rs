//! What all cheapest paths have in common: `best.count`, `best.visited` and `best.ends`.

use itertools::Itertools;

use super::{Node, Price, ROOT, Search, Space};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::ir::SurveyKind;
use crate::value::Value;

#[derive(Default)]
pub struct Best {
    /// The edges that end a cheapest path at a stop.
    pub winners: Vec<(Node, Node)>,
    /// Every edge on a cheapest path to a node, but for those in `parents`.
    pub tight: Vec<(Node, Node)>,
    /// With costs: for each node, the first that led to it at its least cost.
    pub parents: Vec<Node>,
    /// For each node, whether a cheapest path to a stop passes through it.
    is_used: Vec<bool>,
    /// For each node, the number of cheapest paths to it, up to `u64::MAX`.
    paths: Vec<u64>,
    /// Room for the nodes of a survey.
    surveyed: Vec<Node>,
}

impl Best {
    pub fn clear(&mut self) {
        self.winners.clear();
        self.tight.clear();
        self.parents.clear();
    }
}

/// `best.count`, from a sum that stopped growing at `u64::MAX`.
fn path_count(count: u64) -> Fallible<Value> {
    i64::try_from(count).map(Value::Int).map_err(|_| {
        Diagnostic::run("`best.count` does not fit in a 64-bit integer")
            .help("a `total` with `modulo` counts paths modulo a number")
    })
}

impl<S: Space, P: Price> Search<'_, S, P> {
    fn node_count(&self) -> usize {
        self.tables.best.parents.len().max(self.tables.layers.times.len())
    }

    pub(super) fn survey_best(&mut self, stop: usize) -> Fallible<()> {
        let run = self.run;
        let mut surveys =
            run.surveys_read_by(stop).filter(|survey| survey.kind.is_best()).peekable();
        if run.cost.is_some() && surveys.peek().is_some() {
            self.sort_tight_edges()?;
        }
        for survey in surveys {
            if survey.kind == SurveyKind::BestCount {
                let count = self.count_paths()?;
                self.space.set_number(survey.slot, &count);
                continue;
            }
            let mut nodes = std::mem::take(&mut self.tables.best.surveyed);
            nodes.extend(self.tables.best.winners.iter().map(|(_, to)| *to));
            if survey.kind == SurveyKind::BestVisited {
                self.mark_used();
                let used = self.tables.best.is_used.iter().positions(|is_used| *is_used);
                nodes.extend(used.map(|node| node as Node));
            }
            self.space.survey(survey, nodes.drain(..).map(|node| (node, Value::Unset)))?;
            self.tables.best.surveyed = nodes;
        }
        Ok(())
    }

    /// Needs every edge into a node to come before those out of it.
    fn count_paths(&mut self) -> Fallible<Value> {
        let nodes = self.node_count();
        let Best { winners, tight, paths, .. } = &mut self.tables.best;
        paths.clear();
        paths.resize(nodes, 0);
        let to_node =
            |paths: &[u64], node: Node| if node == ROOT { 1 } else { paths[node as usize] };
        for (from, to) in tight {
            paths[*to as usize] = paths[*to as usize].saturating_add(to_node(paths, *from));
        }
        let counts = winners.iter().map(|(from, _)| to_node(paths, *from));
        path_count(counts.fold(0, u64::saturating_add))
    }

    /// Sweeps the edges backwards. In topological order one sweep is enough.
    fn mark_used(&mut self) {
        let nodes = self.node_count();
        let Best { winners, tight, is_used, .. } = &mut self.tables.best;
        is_used.clear();
        is_used.resize(nodes, false);
        for (from, _) in winners.iter().filter(|(from, _)| *from != ROOT) {
            is_used[*from as usize] = true;
        }
        for (from, to) in tight.iter().rev().filter(|(from, _)| *from != ROOT) {
            is_used[*from as usize] |= is_used[*to as usize];
        }
    }

    /// Keeps the edges that lead to a winner, and puts them in topological order, which a search
    /// without costs gives by itself.
    fn sort_tight_edges(&mut self) -> Fallible<()> {
        let nodes = self.node_count();
        let Best { winners, tight, parents, .. } = &mut self.tables.best;
        let mut by_end = std::mem::take(tight);
        by_end.sort_unstable_by_key(|(_, to)| *to);
        let entering = |node: Node| {
            let ties = by_end[by_end.partition_point(|(_, to)| *to < node)..].iter().copied();
            ties.take_while(move |(_, to)| *to == node).chain([(parents[node as usize], node)])
        };

        // Depth first and backwards. A node's edges are written once all nodes before it are done.
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let mut visits = vec![Visit::New; nodes];
        let mut pending: Vec<(Node, bool)> =
            winners.iter().map(|(from, _)| (*from, false)).collect();
        while let Some((node, is_leaving)) = pending.pop() {
            match (visits.get(node as usize), is_leaving) {
                (None | Some(Visit::Done), _) => {}
                (Some(Visit::New), _) => {
                    visits[node as usize] = Visit::Open;
                    pending.push((node, true));
                    pending.extend(entering(node).map(|(from, _)| (from, false)));
                }
                (Some(Visit::Open), true) => {
                    visits[node as usize] = Visit::Done;
                    tight.extend(entering(node));
                }
                (Some(Visit::Open), false) => {
                    let fault = Diagnostic::run(
                        "a cheapest path can go around a loop that costs nothing, so `best` has no end of paths",
                    );
                    return Err(fault.help("give every tick a cost"));
                }
            }
        }
        Ok(())
    }
}
