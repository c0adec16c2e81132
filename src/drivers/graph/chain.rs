//! A graph as a Markov decision process. At a vertex there is a *draw*, then the choice of one of that
//! draw's *options*, and then chance picks one of that option's edges.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;

use super::numbers::Field;
use super::{Graph, ROOT};
use crate::diagnostic::Fallible;
use crate::ir::Tick;

pub struct Chain<'g, F: Field> {
    pub graph: &'g Graph,
    /// Each vertex's first draw, each draw's first option and each option's first edge, with a last
    /// entry for the end.
    draws: Vec<usize>,
    options: Vec<usize>,
    edges: Vec<usize>,
    pub draw_weights: Vec<F::Number>,
    /// For each option, what its tick and the stops that it comes to are worth on average.
    pub rewards: Vec<F::Number>,
    /// For each edge. Outcomes that failed have no edge, so the others share their chance.
    pub weights: Vec<F::Number>,
}

/// The stretches of edges that have the same key.
fn runs(edges: Range<usize>, key: impl Fn(usize) -> u64) -> Vec<Range<usize>> {
    let starts = edges.clone().filter(|edge| *edge == edges.start || key(*edge) != key(*edge - 1));
    starts.chain([edges.end]).tuple_windows().map(|(start, end)| start..end).collect()
}

impl<'g, F: Field> Chain<'g, F> {
    pub fn of(graph: &'g Graph, field: F) -> Fallible<Self> {
        let mut chain = Self {
            graph,
            draws: vec![0],
            options: vec![0],
            edges: vec![0],
            draw_weights: Vec::new(),
            rewards: Vec::new(),
            weights: Vec::new(),
        };
        let word = |edge: usize, label: Tick| {
            Some(label as usize)
                .filter(|index| *index < graph.stride)
                .map(|index| graph.word(edge, index))
        };
        let number = |edge: usize, label: Tick| {
            word(edge, label).map_or(field.one(), |word| field.of_word(word))
        };
        // There are few denominators, and a modular inverse is slow.
        let mut inverses = HashMap::default();
        for vertex in 0..graph.arcs.len() {
            let first_draw = chain.draw_weights.len();
            for draw in runs(graph.arcs.edges(vertex), |edge| word(edge, Tick::Draw).unwrap_or(0)) {
                chain.draw_weights.push(number(draw.start, Tick::DrawWeight));
                for option in runs(draw, |edge| {
                    if vertex == ROOT { edge as u64 } else { word(edge, Tick::Option).unwrap_or(0) }
                }) {
                    for edge in option.clone() {
                        let denominator = word(edge, Tick::Denominator);
                        if !inverses.contains_key(&denominator) {
                            inverses.insert(
                                denominator,
                                field.inverse(number(edge, Tick::Denominator))?,
                            );
                        }
                        chain.weights.push(
                            field.multiply(number(edge, Tick::Numerator), inverses[&denominator]),
                        );
                    }
                    normalise(field, &mut chain.weights[option.clone()])?;
                    let gain = |edge: usize| {
                        if vertex == ROOT { field.zero() } else { number(edge, Tick::Gain) }
                    };
                    let worths = option.clone().map(|edge| {
                        (chain.weights[edge], field.add(gain(edge), number(edge, Tick::Payoff)))
                    });
                    chain.rewards.push(field.dot(field.zero(), worths));
                    chain.edges.push(option.end);
                }
                chain.options.push(chain.rewards.len());
            }
            normalise(field, &mut chain.draw_weights[first_draw..])?;
            chain.draws.push(chain.draw_weights.len());
        }
        Ok(chain)
    }

    #[inline]
    pub fn draws(&self, vertex: usize) -> Range<usize> {
        self.draws[vertex]..self.draws[vertex + 1]
    }

    #[inline]
    pub fn options(&self, draw: usize) -> Range<usize> {
        self.options[draw]..self.options[draw + 1]
    }

    #[inline]
    pub fn edges(&self, option: usize) -> Range<usize> {
        self.edges[option]..self.edges[option + 1]
    }

    /// Whether every edge of the option stays in the set, or comes to a stop if `may_stop`.
    pub fn stays_in(&self, option: usize, set: &[bool], may_stop: bool) -> bool {
        self.edges(option).all(|edge| self.graph.arcs.next(edge).map_or(may_stop, |next| set[next]))
    }
}

/// Makes the weights add up to one.
fn normalise<F: Field>(field: F, weights: &mut [F::Number]) -> Fallible<()> {
    let sum = weights.iter().fold(field.zero(), |sum, weight| field.add(sum, *weight));
    if sum != field.one() && !weights.is_empty() {
        let factor = field.inverse(sum)?;
        weights.iter_mut().for_each(|weight| *weight = field.multiply(*weight, factor));
    }
    Ok(())
}
