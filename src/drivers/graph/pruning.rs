//! Finds who wins a game, where that is all that the results depend on. It goes depth first, and
//! leaves a position as soon as one of its moves wins.

use super::verdicts::Side;
use crate::drivers::search::{Edge, Node, Space};
use crate::ir::{Ending, Run};

#[derive(Clone, Copy, Default, PartialEq)]
enum Status {
    #[default]
    Unseen,
    /// On the way from the start to the present position.
    Open,
    Won(Side),
}

/// A position whose moves are being tried.
struct Frame {
    node: Option<Node>,
    chooser: Side,
    /// Where its edges begin. The untried ones are the last of all.
    first: usize,
    /// The best outcome so far.
    best: Side,
}

#[derive(Default)]
pub struct Pruning {
    statuses: Vec<Status>,
    frames: Vec<Frame>,
    edges: Vec<Edge>,
}

impl Pruning {
    /// `None` if play comes back to a position, or to an ending that the run has no stop for.
    pub(super) fn winner<S: Space>(
        &mut self,
        run: &Run,
        space: &mut S,
        starts: &[Edge],
    ) -> Result<Option<Side>, S::Error> {
        self.statuses.clear();
        self.frames.clear();
        starts.clone_into(&mut self.edges);
        if starts.is_empty() {
            return Ok(None);
        }
        // At a start nobody has moved, and the second side counts as the mover.
        self.open(run, Frame { node: None, chooser: 1, first: 0, best: -1 }, -1);
        loop {
            let time = self.frames.len() - 1;
            let frame = &mut self.frames[time];
            if frame.best == frame.chooser || self.edges.len() == frame.first {
                let Some(node) = frame.node else { return Ok(Some(frame.best)) };
                self.statuses[node as usize] = Status::Won(frame.best);
                self.edges.truncate(frame.first);
                self.frames.pop();
                continue;
            }
            let first = self.edges.len();
            let next = self.edges[self.edges.len() - 1].to;
            match self.statuses[next as usize] {
                Status::Won(winner) => {
                    frame.learn(winner);
                    self.edges.pop();
                }
                Status::Open => return Ok(None),
                Status::Unseen => {
                    let chooser = if time.is_multiple_of(2) { 1 } else { -1 };
                    self.statuses[next as usize] = Status::Open;
                    space.count_states(1);
                    space.expand(&[next], time as i64, false, &mut self.edges)?;
                    if self.edges.len() == first && run.stop_on(Ending::Stuck).is_none() {
                        return Ok(None);
                    }
                    self.open(
                        run,
                        Frame { node: Some(next), chooser, first, best: -chooser },
                        chooser,
                    );
                }
            }
        }
    }

    /// Takes in the frame's moves whose outcome is known, and keeps the others, with the first on top.
    fn open(&mut self, run: &Run, mut frame: Frame, mover: Side) {
        let mut kept = frame.first;
        for index in frame.first..self.edges.len() {
            let edge = self.edges[index];
            if let Some(stop) = edge.stop {
                frame.learn(run.stops[stop as usize].winner.side(mover));
                continue;
            }
            self.statuses.resize(self.statuses.len().max(edge.to as usize + 1), Status::Unseen);
            match self.statuses[edge.to as usize] {
                Status::Won(winner) => frame.learn(winner),
                _ => (self.edges[kept], kept) = (edge, kept + 1),
            }
        }
        self.edges.truncate(kept);
        self.edges[frame.first..].reverse();
        self.frames.push(frame);
    }
}

impl Frame {
    fn learn(&mut self, winner: Side) {
        self.best = self.chooser * (self.chooser * self.best).max(self.chooser * winner);
    }
}
