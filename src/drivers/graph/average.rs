//! The expected value of a run with chance, under the best choices.
//!
//! Whether a stop is certain is decided on the graph. Each strongly connected component is then
//! solved after those that it leads to: by one step if it is no loop, and else by Howard's policy
//! iteration, which starts from choices that are certain to leave it.

use super::chain::Chain;
use super::digraph::Digraph;
use super::equations::{Equation, solve};
use super::numbers::Field;
use super::whereabouts::Whereabouts;
use super::{Graph, Poll, ROOT};
use crate::diagnostic::Fallible;
use crate::ir::{Aim, Tick};
use crate::value::{NEVER, Value};

/// In a loop, another choice must be better by this fraction, or rounding could be taken for a gain.
const MARGIN: f64 = 1e-11;

pub struct Task<'t> {
    pub graph: &'t Graph,
    /// The tick of the `stop at`.
    pub deadline: Option<i64>,
    pub aim: Option<Aim>,
    /// What a path without end is worth, if it counts.
    pub endless: Option<Value>,
    pub poll: Poll<'t>,
}

struct Solver<'s, F: Field> {
    task: &'s Task<'s>,
    field: F,
    chain: Chain<'s, F>,
    endless: Option<F::Number>,
    /// Whether each vertex can keep from every stop, and be paid `endless` for it.
    may_stay: Vec<bool>,
    /// Whether some choices make an end certain from each vertex.
    is_sure: Vec<bool>,
    /// The policy: whether each vertex stays, and the option for each draw.
    stays: Vec<bool>,
    chosen: Vec<usize>,
    values: Vec<F::Number>,
}

impl Task<'_> {
    /// `None` if the run may go on for ever, and that has no value.
    pub fn average<F: Field>(&self, field: F) -> Fallible<Option<Value>> {
        let endless = match self.endless {
            Some(Value::Real(real)) if real.is_finite() => Some(field.of_word(real.to_bits())),
            Some(Value::Int(number)) if number.unsigned_abs() != NEVER as u64 => {
                Some(field.of_word(number as u64))
            }
            _ => None,
        };
        let chain = Chain::of(self.graph, field)?;
        let count = self.graph.arcs.len();
        let chosen = vec![0; chain.draw_weights.len()];
        let none = vec![false; count];
        let values = vec![field.zero(); count];
        let mut solver = Solver {
            task: self,
            field,
            chain,
            endless,
            may_stay: none.clone(),
            is_sure: vec![true; count],
            stays: none,
            chosen,
            values,
        };
        let has_value = match self.deadline {
            Some(ticks) => solver.sweep(ticks)?,
            None => solver.solve()?,
        };
        has_value.then(|| field.value(solver.values[ROOT])).transpose()
    }
}

impl<F: Field> Solver<'_, F> {
    fn is_better(&self, new: F::Number, old: F::Number, margin: f64) -> bool {
        self.field.size(new).zip(self.field.size(old)).is_some_and(|(new, old)| {
            let gain = if self.task.aim == Some(Aim::Most) { new - old } else { old - new };
            gain > margin * new.abs().max(old.abs())
        })
    }

    /// `after` gives the value of an edge's vertex.
    #[inline]
    fn worth(&self, option: usize, after: impl Fn(usize, usize) -> F::Number) -> F::Number {
        let term = |edge: usize| {
            Some((self.chain.weights[edge], after(edge, self.task.graph.arcs.next(edge)?)))
        };
        self.field.dot(self.chain.rewards[option], self.chain.edges(option).filter_map(term))
    }

    /// The vertex's value with the best of the options that are allowed, if each draw has one.
    #[inline]
    fn best(
        &self,
        vertex: usize,
        is_allowed: impl Fn(usize) -> bool,
        after: impl Fn(usize, usize) -> F::Number + Copy,
    ) -> Option<F::Number> {
        let best_of = |draw: usize| {
            let worths = self
                .chain
                .options(draw)
                .filter(|option| is_allowed(*option))
                .map(|option| self.worth(option, after));
            worths.reduce(|old, new| if self.is_better(new, old, 0.0) { new } else { old })
        };
        match self.chain.draws(vertex) {
            draws if draws.len() == 1 => best_of(draws.start),
            draws if draws.is_empty() => None,
            mut draws => {
                draws.try_fold(self.field.zero(), |sum, draw| {
                    Some(self.field.add(
                        sum,
                        self.field.multiply(self.chain.draw_weights[draw], best_of(draw)?),
                    ))
                })
            }
        }
    }

    /// Works back from the last tick, one tick at a time. Only a path that `within` cuts off is endless.
    fn sweep(&mut self, ticks: i64) -> Fallible<bool> {
        let graph = self.task.graph;
        let may_stick =
            self.endless.is_none() && ticks > 0 && graph.reached_by(ticks - 1) > graph.expanded;
        let mut values = self.values.clone();
        let mut is_sure = self.is_sure.clone();
        let whereabouts = Whereabouts::of(graph);
        for time in (-1..ticks).rev() {
            (self.task.poll)()?;
            let is_allowed =
                |option: usize| !may_stick || self.chain.stays_in(option, &self.is_sure, true);
            for vertex in whereabouts.at(time) {
                let value = match time + 1 == ticks {
                    true => self.best(vertex, is_allowed, |edge, _| {
                        self.field.of_word(graph.word(edge, Tick::Last as usize))
                    }),
                    false => self.best(vertex, is_allowed, |_, next| self.values[next]),
                };
                let value = value.or(self.endless);
                (values[vertex], is_sure[vertex]) =
                    (value.unwrap_or(self.field.zero()), value.is_some());
            }
            std::mem::swap(&mut self.values, &mut values);
            std::mem::swap(&mut self.is_sure, &mut is_sure);
        }
        Ok(self.is_sure[ROOT])
    }

    /// Finds the vertices from which an end is certain, and choices that make it so.
    fn find_sure_part(&mut self) -> Fallible<()> {
        let count = self.values.len();
        let reversed = self.task.graph.arcs.reversed();
        if self.endless.is_some() {
            self.may_stay = self.closed_part(vec![true; count], false, &reversed);
        }
        loop {
            (self.task.poll)()?;
            let reached = self.plan_ends(&reversed);
            if reached == self.is_sure {
                return Ok(());
            }
            self.is_sure = self.closed_part(reached, true, &reversed);
        }
    }

    fn solve(&mut self) -> Fallible<bool> {
        // Without choices, one vertex that is not sure makes the root so, and solving comes to it.
        if self.endless.is_none() && self.chain.rewards.len() == self.chosen.len() {
            self.chosen = (0..self.chosen.len()).collect();
        } else {
            self.find_sure_part()?;
        }
        if !self.is_sure[ROOT] {
            return Ok(false);
        }
        let mut own = Vec::new();
        let mut equations = Vec::new();
        let solved = self.task.graph.arcs.each_component(|component, is_loop| {
            own.clear();
            own.extend(component.iter().copied().filter(|vertex| self.is_sure[*vertex]));
            match own[..] {
                [] => {}
                [only] if !is_loop => {
                    let moving =
                        self.best(only, |option| self.is_safe(option), |_, next| self.values[next]);
                    let ways =
                        moving.into_iter().chain(self.endless.filter(|_| self.may_stay[only]));
                    self.values[only] = ways
                        .reduce(|old, new| if self.is_better(new, old, 0.0) { new } else { old })
                        .ok_or(None)?;
                }
                _ => loop {
                    equations.clear();
                    equations.extend(own.iter().map(|vertex| self.equation(*vertex, &own)));
                    // Choices that gain by never leaving have found a loop that pays for ever.
                    let values =
                        solve(self.field, &equations, self.task.poll).map_err(Some)?.ok_or(None)?;
                    own.iter().zip(values).for_each(|(vertex, value)| self.values[*vertex] = value);
                    if self.task.aim.is_none()
                        || own.iter().filter(|vertex| self.improve(**vertex)).count() == 0
                    {
                        break;
                    }
                },
            }
            Ok(())
        });
        solved.map_or_else(|fault: Option<_>| fault.map_or(Ok(false), Err), |()| Ok(true))
    }

    fn is_safe(&self, option: usize) -> bool {
        self.chain.stays_in(option, &self.is_sure, true)
    }

    /// The greatest part of the set in which every draw has an option that stays in that part.
    fn closed_part(&self, mut set: Vec<bool>, may_stop: bool, reversed: &Digraph) -> Vec<bool> {
        let mut doubtful: Vec<usize> = (0..set.len()).collect();
        while let Some(vertex) = doubtful.pop() {
            let can_stay = |draw: usize| {
                self.chain.options(draw).any(|option| self.chain.stays_in(option, &set, may_stop))
            };
            if set[vertex] && !self.chain.draws(vertex).all(can_stay) {
                set[vertex] = false;
                doubtful.extend(reversed.successors(vertex));
            }
        }
        set
    }

    /// Chooses, for as many vertices as it can, safe options of which one may come nearer to an end.
    fn plan_ends(&mut self, reversed: &Digraph) -> Vec<bool> {
        let mut reached = self.may_stay.clone();
        self.stays.clone_from(&self.may_stay);
        let mut pending: std::collections::VecDeque<usize> = (0..reached.len()).rev().collect();
        while let Some(vertex) = pending.pop_front() {
            if reached[vertex] || !self.is_sure[vertex] {
                continue;
            }
            let mut comes_nearer = false;
            for draw in self.chain.draws(vertex) {
                let is_nearer = |option: &usize| {
                    self.chain.edges(*option).any(|edge| {
                        self.task.graph.arcs.next(edge).is_none_or(|next| reached[next])
                    })
                };
                let safe = || self.chain.options(draw).filter(|option| self.is_safe(*option));
                let nearer = safe().find(is_nearer);
                comes_nearer |= nearer.is_some();
                let option = nearer.or(safe().next()).unwrap_or_default();
                self.chosen[draw] = option;
            }
            if comes_nearer {
                reached[vertex] = true;
                pending.extend(reversed.successors(vertex));
            }
        }
        reached
    }

    /// The vertex's value under the policy, in terms of those of the component.
    fn equation(&self, vertex: usize, component: &[usize]) -> Equation<F::Number> {
        let field = self.field;
        if let Some(endless) = self.endless.filter(|_| self.stays[vertex]) {
            return Equation {
                constant: endless,
                leaving: field.one(),
                may_leave: true,
                terms: Default::default(),
            };
        }
        let mut equation = Equation {
            constant: field.zero(),
            leaving: field.zero(),
            may_leave: false,
            terms: Default::default(),
        };
        for draw in self.chain.draws(vertex) {
            let option = self.chosen[draw];
            let chance = self.chain.draw_weights[draw];
            equation.constant =
                field.add(equation.constant, field.multiply(chance, self.chain.rewards[option]));
            for edge in self.chain.edges(option) {
                let weight = field.multiply(chance, self.chain.weights[edge]);
                let next = self.task.graph.arcs.next(edge);
                if let Some(Ok(inner)) = next.map(|next| component.binary_search(&next)) {
                    equation.terms.push((inner, weight));
                    continue;
                }
                let after = next.map_or(field.zero(), |next| self.values[next]);
                equation.constant = field.add(equation.constant, field.multiply(weight, after));
                equation.leaving = field.add(equation.leaving, weight);
                equation.may_leave = true;
            }
        }
        equation
    }

    /// Whether the vertex has a better way than the policy's, which it then takes.
    fn improve(&mut self, vertex: usize) -> bool {
        let moving = self.best(vertex, |option| self.is_safe(option), |_, next| self.values[next]);
        let is_better = |value: &F::Number| self.is_better(*value, self.values[vertex], MARGIN);
        let should_move = moving.as_ref().is_some_and(is_better);
        if !should_move {
            let should_stay = self.may_stay[vertex]
                && !self.stays[vertex]
                && self.endless.as_ref().is_some_and(is_better);
            self.stays[vertex] |= should_stay;
            return should_stay;
        }
        let was_staying = std::mem::replace(&mut self.stays[vertex], false);
        let mut has_changed = was_staying;
        for draw in self.chain.draws(vertex) {
            let worth = |option: usize| self.worth(option, |_, next| self.values[next]);
            let present = Some(self.chosen[draw]).filter(|_| !was_staying);
            let options = present
                .into_iter()
                .chain(self.chain.options(draw).filter(|option| self.is_safe(*option)));
            let best = options.reduce(|old, new| {
                if self.is_better(worth(new), worth(old), MARGIN) { new } else { old }
            });
            has_changed |= best != present;
            self.chosen[draw] = best.unwrap_or_default();
        }
        has_changed
    }
}
