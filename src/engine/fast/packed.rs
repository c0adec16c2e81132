//! Gives the general search driver a state space of packed keys.

use super::Setback;
use super::keys::{BATCH, Keys};
use super::nodes::Nodes;
use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::engine::jit::Tag;
use crate::engine::search::{self, Edge, Node, Space};
use crate::ir::Run;
use crate::value::Value;

pub struct Packed<'s> {
    pub keys: Keys<'s>,
    pub nodes: &'s mut Nodes,
    pub batch: &'s mut Vec<u64>,
    /// Why the driver has been given an error.
    pub setback: Option<Setback>,
}

impl Space for Packed<'_> {
    fn node(&mut self, machine: &mut Machine) -> Fallible<Node> {
        self.batch.clear();
        self.keys
            .encode(machine, self.batch)
            .map_err(|setback| setback.defer(&mut self.setback))?;
        let mut found = 0;
        self.nodes
            .number(self.batch, self.keys.width, self.keys.width, |_, node, _| found = node)?;
        Ok(found)
    }

    fn expand(
        &mut self,
        machine: &mut Machine,
        nodes: &[Node],
        time: i64,
        until_stop: bool,
        edges: &mut Vec<Edge>,
    ) -> Fallible<()> {
        let (width, has_costs) = (self.keys.width, self.keys.run.cost.is_some());
        if !has_costs {
            self.keys.expand_at(time);
        }
        self.keys.workspace.registers.ends_at_stop = until_stop.into();
        for batch in nodes.chunks(BATCH) {
            self.batch.clear();
            match width {
                1 => self.batch.extend(batch.iter().map(|node| self.nodes.key(*node)[0])),
                _ => batch
                    .iter()
                    .for_each(|node| self.batch.extend_from_slice(self.nodes.key(*node))),
            }
            let has_stopped = self
                .keys
                .expand(machine, self.batch)
                .map_err(|setback| setback.defer(&mut self.setback))?;

            let (records, words) = (self.keys.records(), width + 1 + usize::from(has_costs));
            let add = |record: &[u64], to, _| {
                let tag = Tag(record[width]);
                let cost = record.get(width + 1).copied().unwrap_or(1);
                edges.push(Edge {
                    from: batch[tag.parent()],
                    to,
                    choice: tag.choice(),
                    stop: tag.stop(),
                    cost,
                })
            };
            match width {
                1 => self.nodes.number(records, 1, words, add),
                _ => self.nodes.number(records, width, words, add),
            }?;
            if has_stopped {
                break;
            }
        }
        Ok(())
    }

    fn load(&mut self, machine: &mut Machine, node: Node) {
        self.keys.decode(machine, self.nodes.key(node));
    }

    fn place(&mut self, machine: &mut Machine, run: &Run, node: Node, agent: usize) -> Value {
        if self.keys.leads_with(agent) {
            return self.keys.leading_position(self.nodes.key(node));
        }
        self.load(machine, node);
        search::place_in_slots(machine, run, agent)
    }
}
