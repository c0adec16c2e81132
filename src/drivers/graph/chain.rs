//! A graph as a Markov decision process. At a vertex there is a *draw*, then the choice of one of that
//! draw's *options*, and then chance picks one of that option's edges.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;

use super::numbers::Field;
use super::{Graph, ROOT};
use crate::diagnostic::Fallible;
use crate::ir::Tick;

pub struct Chain<'g, F: Field> {
    pub graph: &'g Graph,
    /// Each vertex's first draw, each draw's first option and each option's first edge, with a last
    /// entry for the end.
    draws: Vec<u32>,
    options: Vec<u32>,
    edges: Vec<u32>,
    pub draw_weights: Vec<F::Number>,
    /// For each option, what its tick and the stops that it comes to are worth on average.
    pub rewards: Vec<F::Number>,
    /// For each edge. Outcomes that failed have no edge, so the others share their chance.
    pub weights: Vec<F::Number>,
}

/// The stretches of edges that have the same key.
fn runs(mut edges: Range<usize>, key: impl Fn(usize) -> u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let first = edges.next()?;
        edges.start = edges.clone().find(|edge| key(*edge) != key(first)).unwrap_or(edges.end);
        Some(first..edges.start)
    })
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
        let mut latest = None;
        for vertex in 0..graph.arcs.len() {
            let first_draw = chain.draw_weights.len();
            for draw in runs(graph.arcs.edges(vertex), |edge| word(edge, Tick::Draw).unwrap_or(0)) {
                chain.draw_weights.push(number(draw.start, Tick::DrawWeight));
                for option in runs(draw, |edge| {
                    if vertex == ROOT { edge as u64 } else { word(edge, Tick::Option).unwrap_or(0) }
                }) {
                    for edge in option.clone() {
                        let denominator = word(edge, Tick::Denominator);
                        if latest.is_none_or(|(own, _)| own != denominator) {
                            let inverse = match inverses.entry(denominator) {
                                Entry::Occupied(known) => *known.get(),
                                Entry::Vacant(new) => {
                                    *new.insert(field.inverse(number(edge, Tick::Denominator))?)
                                }
                            };
                            latest = Some((denominator, inverse));
                        }
                        chain.weights.extend(latest.map(|(_, inverse)| {
                            field.multiply(number(edge, Tick::Numerator), inverse)
                        }));
                    }
                    normalise(field, &mut chain.weights[option.clone()])?;
                    let gain = |edge: usize| {
                        if vertex == ROOT { field.zero() } else { number(edge, Tick::Gain) }
                    };
                    let worths = option.clone().map(|edge| {
                        (chain.weights[edge], field.add(gain(edge), number(edge, Tick::Payoff)))
                    });
                    chain.rewards.push(field.dot(field.zero(), worths));
                    chain.edges.push(option.end as u32);
                }
                chain.options.push(chain.rewards.len() as u32);
            }
            normalise(field, &mut chain.draw_weights[first_draw..])?;
            chain.draws.push(chain.draw_weights.len() as u32);
        }
        Ok(chain)
    }

    #[inline]
    pub fn draws(&self, vertex: usize) -> Range<usize> {
        self.draws[vertex] as usize..self.draws[vertex + 1] as usize
    }

    #[inline]
    pub fn options(&self, draw: usize) -> Range<usize> {
        self.options[draw] as usize..self.options[draw + 1] as usize
    }

    #[inline]
    pub fn edges(&self, option: usize) -> Range<usize> {
        self.edges[option] as usize..self.edges[option + 1] as usize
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
