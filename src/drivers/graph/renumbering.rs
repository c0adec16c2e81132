//! Numbers a space's states again, in the order in which a breadth-first search meets them.

use crate::drivers::search::{Edge, Node, ROOT};

#[derive(Default)]
pub struct Renumbering {
    /// By the space's number. It is `ROOT` for a state that has not been met.
    new: Vec<Node>,
    old: Vec<Node>,
}

impl Renumbering {
    pub fn of_edges(&mut self, edges: &mut [Edge]) {
        for edge in edges {
            if edge.from != ROOT {
                edge.from = self.new[edge.from as usize];
            }
            if edge.stop.is_none() {
                edge.to = self.number(edge.to);
            }
        }
    }

    fn number(&mut self, node: Node) -> Node {
        self.new.resize(self.new.len().max(node as usize + 1), ROOT);
        let new = &mut self.new[node as usize];
        if *new == ROOT {
            *new = self.old.len() as Node;
            self.old.push(node);
        }
        *new
    }

    /// Gives the nodes the space's own numbers.
    pub fn in_space(&self, nodes: &mut [Node]) {
        nodes.iter_mut().for_each(|node| *node = self.old[*node as usize]);
    }
}
