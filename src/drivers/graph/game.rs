//! Perfect play by two sides that move in turn.
//!
//! A game for a win is solved backwards from its ends, by retrograde analysis. A position that this
//! never decides is a draw. A game for a score is solved by minimax.

use super::digraph::Target;
use super::{Graph, Line, Poll, ROOT};
use crate::diagnostic::Fallible;
use crate::drivers::stop_for;
use crate::ir::{Ending, Run};
use crate::value::zeroes;

/// What a position is worth to the first side. A win in `n` moves is `WIN - n`, so the winner
/// hurries and the loser delays. A draw is 0.
type Worth = i64;

const WIN: Worth = 1 << 40;

struct Game<'g> {
    graph: &'g Graph,
    run: &'g Run,
    /// For each vertex, 1 if the first side chooses there and -1 if the second does.
    signs: Vec<i8>,
    worths: Vec<Worth>,
}

impl<'g> Game<'g> {
    /// `None` if a game for a score can go round in a circle.
    fn solve(graph: &'g Graph, run: &'g Run, poll: Poll) -> Fallible<Option<Self>> {
        let mut signs = vec![1];
        for (time, end) in graph.layers.iter().enumerate() {
            signs.resize(*end, if time % 2 == 0 { 1 } else { -1 });
        }
        let mut game = Self { graph, run, signs, worths: zeroes(graph.arcs.len()) };
        if !game.is_for_score() {
            return game.work_backwards(poll).map(|()| Some(game));
        }
        let solved = graph.arcs.each_component(
            #[inline(always)]
            |component, is_loop| {
                if is_loop {
                    return Err(None);
                }
                let vertex = component[0];
                let sign = Worth::from(game.signs[component[0]]);
                let mut best = Worth::MIN;
                for edge in graph.arcs.edges(vertex) {
                    best = best.max(sign * game.worth_of(vertex, edge));
                }
                game.worths[vertex] = if best == Worth::MIN { 0 } else { sign * best };
                if game.worths[vertex].unsigned_abs() < i64::MAX as u64 {
                    Ok(())
                } else {
                    Err(Some(crate::library::overflow()))
                }
            },
        );
        solved.map_or_else(|fault| fault.map_or(Ok(None), Err), |()| Ok(Some(game)))
    }

    fn is_for_score(&self) -> bool {
        self.graph.stride > 0
    }

    #[cold]
    fn worth_of_stop(&self, vertex: usize, stop: usize) -> Worth {
        // At a start nobody has moved, and the second side counts as the mover.
        let mover = if vertex == ROOT { -1 } else { self.signs[vertex] };
        WIN * Worth::from(self.run.stops[stop].winner.side(mover))
    }

    #[inline(always)]
    fn worth_of(&self, vertex: usize, edge: usize) -> Worth {
        let after = match self.graph.arcs.target(edge) {
            Target::Vertex(next) => self.worths[next],
            Target::Stop(stop) => self.worth_of_stop(vertex, stop),
        };
        if self.is_for_score() {
            after.saturating_add(self.graph.word(edge, 0) as i64).max(-i64::MAX)
        } else {
            after - after.signum()
        }
    }

    /// Of equal moves, one that ends the game, and else the first.
    #[inline]
    fn best_move(&self, vertex: usize) -> Option<usize> {
        let key = |edge: &usize| {
            (
                -i64::from(self.signs[vertex]) * self.worth_of(vertex, *edge),
                self.graph.arcs.next(*edge).is_some(),
            )
        };
        self.graph.arcs.edges(vertex).min_by_key(key)
    }

    fn work_backwards(&mut self, poll: Poll) -> Fallible<()> {
        let arcs = &self.graph.arcs;
        // For each vertex: its moves that are not known to lose, or zero once it is decided.
        let mut open: Vec<u32> =
            (0..arcs.len()).map(|vertex| arcs.edges(vertex).len() as u32).collect();
        // The positions that are equally far from the end: those that the first side wins, then the others.
        let (mut layer, mut next): ([Vec<u32>; 2], [Vec<u32>; 2]) = Default::default();
        for stuck in (1..self.graph.expanded).filter(|vertex| open[*vertex] == 0) {
            layer[usize::from(self.signs[stuck] > 0)].push(stuck as u32);
        }
        for (vertex, open) in open.iter_mut().enumerate() {
            for edge in arcs.edges(vertex) {
                if let Target::Stop(stop) = arcs.target(edge)
                    && let sign @ (-1 | 1) = self.worth_of_stop(vertex, stop).signum() as i8
                    && learn(open, self.signs[vertex] == sign)
                {
                    next[usize::from(sign < 0)].push(vertex as u32);
                }
            }
        }
        let reversed = arcs.reversed();
        let mut worth = WIN;
        while layer.iter().chain(&next).any(|decided| !decided.is_empty()) {
            for ((decided, next), sign) in layer.iter_mut().zip(&mut next).zip([1, -1]) {
                // They can go in any order, and memory likes this one.
                decided.sort_unstable();
                for vertex in decided.drain(..).map(|vertex| vertex as usize) {
                    self.worths[vertex] = Worth::from(sign) * worth;
                    for before in reversed.successors(vertex) {
                        if learn(&mut open[before], self.signs[before] == sign) {
                            next.push(before as u32);
                        }
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next);
            worth -= 1;
            poll()?;
        }
        Ok(())
    }
}

/// Takes in that one of a position's `open` moves wins or loses, and says whether that decides it.
#[inline(always)]
fn learn(open: &mut u32, wins: bool) -> bool {
    let before = *open;
    *open = std::hint::select_unpredictable(wins, 0, before.saturating_sub(1));
    (before > 0) & (*open == 0)
}

pub(super) fn best_line(graph: &Graph, run: &Run, poll: Poll) -> Fallible<Line> {
    let ending = |ending, what: &str| stop_for(run, ending, || what.to_owned());
    let endless =
        || Ok(Line { choices: Vec::new(), stop: ending(Ending::Endless, "can go on for ever")? });
    let Some(game) = Game::solve(graph, run, poll)? else { return endless() };
    let mut edges = Vec::new();
    let mut vertex = ROOT;
    let stop = loop {
        let Some(edge) = game.best_move(vertex) else {
            let is_stuck = vertex != ROOT && vertex < graph.expanded;
            break if is_stuck {
                ending(Ending::Stuck, "comes to a side that has no move")?
            } else {
                ending(Ending::Exhausted, "has no start, or has reached its `within`")?
            };
        };
        edges.push(edge);
        match graph.arcs.target(edge) {
            Target::Stop(stop) => break stop,
            Target::Vertex(_) if edges.len() > graph.arcs.len() => return endless(),
            Target::Vertex(next) => vertex = next,
        }
    };
    Ok(Line { choices: graph.choices(edges), stop })
}

/// The choices of a whole game in which a person takes one side, and perfect play the other. `own`
/// are the person's choices after the start. They end where the person is next to move.
#[cfg(feature = "unstable-tools")]
pub fn with_replies(
    graph: &Graph,
    run: &Run,
    start: usize,
    is_first: bool,
    own: &[usize],
    poll: Poll,
) -> Fallible<Vec<usize>> {
    let game = Game::solve(graph, run, poll)?;
    let mut own = own.iter();
    let mut edges = Vec::new();
    let mut vertex = Some(ROOT);
    while let Some(at) = vertex {
        let mut options = graph.arcs.edges(at);
        let edge = match &game {
            _ if at == ROOT => options.nth(start),
            _ if (edges.len() % 2 == 1) == is_first => {
                own.next().and_then(|choice| options.nth(*choice))
            }
            Some(game) => game.best_move(at),
            None => options.next(),
        };
        edges.extend(edge);
        vertex = edge.and_then(|edge| graph.arcs.next(edge));
    }
    Ok(graph.choices(edges).into_iter().map(|choice| choice as usize).collect())
}
