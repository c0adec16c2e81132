//! Chooses the inputs that a solution is tried on: small ones first, then all sizes and long runs.
//!
//! A solution's process costs far more than a case does here, so the climbs try many cases and
//! hand on only those whose ending is of a new kind. Every source of inputs gets its share of the
//! time, and large inputs cannot crowd out small ones.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use super::climb::Climber;
use super::generate::Specimen;
use super::oracle::{Exam, Oracle};
use super::recipe::Recipe;
use super::size::Size;
use crate::diagnostic::{Fallible, Span};
use crate::engine::Finish;

/// The first inputs, which grow from the smallest.
const OPENING: usize = 48;
/// How long a climb goes on between two inputs.
const STINT: Duration = Duration::from_millis(40);
const WAITING: usize = 32;
const CLIMBED_CASES: usize = 8;

enum Source {
    Draw(Size),
    /// Inputs by recipes that are drawn at random.
    Recipes(Size),
    Climb(Climber),
}

struct Share {
    source: Source,
    weight: u32,
    spent: Duration,
}

/// A stop, and the rough time, cycle start and cycle length at it.
type Kind = (Span, [u32; 3]);

pub struct Hunt {
    shares: Vec<Share>,
    /// The share whose input is being tried, and since when.
    current: Option<(usize, Instant)>,
    rounds: usize,
    answered: usize,
    seen: HashSet<Kind>,
    longest: BTreeMap<Span, i64>,
    /// Cases that the solution has yet to see, the latest last.
    waiting: Vec<Specimen>,
}

impl Hunt {
    /// A size other than `Any` is that of every input.
    pub fn new(only: Size) -> Self {
        let kept = |size| if only == Size::Any { size } else { only };
        let draws =
            [Size::UpTo(2), Size::UpTo(4), Size::UpTo(8), Size::UpTo(20), Size::Any, Size::Max];
        let draws = draws.into_iter().map(|size| (Source::Draw(kept(size)), 1));
        let recipes = [(Size::UpTo(8), 1), (Size::UpTo(40), 1), (Size::Any, 1), (Size::Max, 4)];
        let recipes = recipes.map(|(size, weight)| (Source::Recipes(kept(size)), weight));
        let climbs = [(Size::UpTo(12), 6), (Size::Any, 2)];
        let climbs =
            climbs.map(|(size, weight)| (Source::Climb(Climber::new(None, kept(size))), weight));
        let shares = draws.chain(recipes).chain(climbs).map(|(source, weight)| Share {
            source,
            weight,
            spent: Duration::ZERO,
        });
        Self {
            shares: shares.collect(),
            current: None,
            rounds: if only == Size::Any { 0 } else { OPENING },
            answered: 0,
            seen: HashSet::new(),
            longest: BTreeMap::new(),
            waiting: Vec::new(),
        }
    }

    /// `None` once the oracle's budget has ended.
    pub fn next(&mut self, oracle: &mut Oracle) -> Fallible<Option<Exam>> {
        while oracle.has_time() {
            oracle.generator.validator.watch.check()?;
            if let Some(exam) = self.round(oracle)? {
                self.answered += 1;
                return Ok(Some(exam));
            }
        }
        if self.answered == 0 { Err(oracle.failure()) } else { Ok(None) }
    }

    fn round(&mut self, oracle: &mut Oracle) -> Fallible<Option<Exam>> {
        self.rounds += 1;
        if self.rounds <= OPENING {
            return self.draw(oracle, Size::UpTo(2 + self.rounds as i64 / 12));
        }
        if let Some((share, since)) = self.current.take() {
            self.shares[share].spent += since.elapsed();
        }
        let due = |index: &usize| self.shares[*index].spent / self.shares[*index].weight;
        let index = (0..self.shares.len()).min_by_key(due).unwrap_or(0);
        self.current = Some((index, Instant::now()));
        match self.shares[index].source {
            Source::Draw(size) => self.draw(oracle, size),
            Source::Recipes(size) => {
                let drawn = oracle.attempt(|oracle| {
                    let recipe = Recipe::draw(size, &mut oracle.generator.dice);
                    let input = oracle.generator.input_by(recipe, None)?;
                    oracle.exam(input)
                });
                Ok(drawn.unwrap_or(None))
            }
            Source::Climb(_) => self.climb(oracle, index),
        }
    }

    /// A size that has no valid input is no reason to stop while others have.
    fn draw(&mut self, oracle: &mut Oracle, size: Size) -> Fallible<Option<Exam>> {
        let drawn = oracle.attempt(|oracle| {
            let input = oracle.generator.input_around(&[], size, None)?;
            oracle.exam(input)
        });
        if self.answered > 0 { Ok(drawn.unwrap_or(None)) } else { drawn }
    }

    fn climb(&mut self, oracle: &mut Oracle, share: usize) -> Fallible<Option<Exam>> {
        let start = Instant::now();
        let mut latest = None;
        while start.elapsed() < STINT {
            let Source::Climb(climber) = &mut self.shares[share].source else { break };
            let Ok(Some((specimen, report))) = climber.step(oracle) else { continue };
            let news =
                report.finishes.iter().filter(|finish| self.is_new(oracle.stop_of(finish), finish));
            if news.count() > 0 {
                self.waiting.push(specimen);
            } else {
                latest = Some(specimen);
            }
        }
        self.waiting.drain(..self.waiting.len().saturating_sub(WAITING));
        let (least, most) = oracle.generator.cases;
        let mut cases =
            self.waiting.split_off(self.waiting.len().saturating_sub(most.min(CLIMBED_CASES)));
        cases.extend(latest.filter(|_| cases.is_empty()));
        let exam = oracle.attempt(|oracle| {
            let input = oracle.generator.input_around(&cases, Size::SMALL, Some(least))?;
            oracle.exam(input)
        });
        Ok(exam.unwrap_or(None))
    }

    fn is_new(&mut self, stop: Span, finish: &Finish) -> bool {
        let (start, length) = finish.cycle.unwrap_or_default();
        let magnitudes =
            [finish.time, start, length].map(|number| i64::BITS - number.leading_zeros());
        let longest = self.longest.entry(stop).or_default();
        let is_longest = finish.time > *longest;
        *longest = finish.time.max(*longest);
        self.seen.insert((stop, magnitudes)) || is_longest
    }
}
