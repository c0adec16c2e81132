//! A set of tests from the smallest input to the largest: the ends of every limit, each kind of
//! map, every stop that can be reached, and cases that kill the scenario's mutants.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use super::finds::Finds;
use super::generate::Specimen;
use super::mutants::{Mutants, Slip};
use super::oracle::{Exam, Oracle};
use super::recipe::{Numbers, Outline, Recipe};
use super::size::Size;
use super::style::{Placing, Style};
use crate::chance::Dice;
use crate::chance::Pattern;
use crate::diagnostic::{Fallible, Span};

/// A longer input is not remembered, since it will hardly be drawn again.
const REMEMBERED_BYTES: usize = 1 << 20;
/// Mutants are not run on a longer test.
const MUTANT_BYTES: usize = 2000;
const TRIES_A_TEST: usize = 200;
/// After this many tries, a test gives up its recipe and keeps only its size.
const TRIES_A_RECIPE: usize = 3;

#[derive(Clone, Copy)]
pub struct Plan {
    pub count: usize,
    /// `Any` lets the tests grow.
    pub size: Size,
    pub cases: Option<usize>,
    /// Until when to look for long runs. With none, a fixed number of cases is tried.
    pub climb_until: Option<Instant>,
}

enum Order {
    /// An input that begins with these cases.
    Around(Vec<Specimen>),
    By(Recipe),
}

pub struct Suite<'s> {
    plan: Plan,
    orders: VecDeque<Order>,
    inputs: BTreeSet<String>,
    unreached: BTreeSet<Span>,
    mutants: Mutants<'s>,
    /// The mutants that no test is known to kill.
    alive: Vec<usize>,
}

/// What some tests leave untested.
pub struct Coverage {
    pub unreached: BTreeSet<Span>,
    /// The slips in the rules that no test is known to catch, and how many were tried.
    pub survivors: Vec<Slip>,
    pub mutant_count: usize,
}

impl Coverage {
    /// That of both sets of tests together.
    pub fn joined(mut self, other: Option<Self>) -> Self {
        if let Some(other) = other {
            self.unreached.retain(|stop| other.unreached.contains(stop));
            self.survivors.retain(|slip| other.survivors.contains(slip));
        }
        self
    }
}

/// The kinds of test, the most useful first. A short suite takes the first few.
fn standard_recipes() -> Vec<Recipe> {
    use Numbers::{Any, Ends, Greatest, Least};
    use Outline::{Column, Row, Whole};
    use Pattern::{Cave, Corridors, Full, Maze, Open, Spiral, Tree, Winding};
    use Placing::{Anywhere, Enclosed, FarApart};
    let recipe = |size, outline, pattern, placing, numbers| Recipe {
        outline,
        style: Some(Style { pattern, placing }),
        numbers,
        ..Recipe::plain(size)
    };
    let crowded = |recipe| Recipe { is_crowded: true, ..recipe };
    vec![
        recipe(Size::Max, Whole, Some(Maze), FarApart, Any),
        Recipe { outline: Outline::Least, numbers: Least, ..Recipe::plain(Size::UpTo(2)) },
        crowded(recipe(Size::Max, Whole, Some(Open), FarApart, Greatest)),
        crowded(Recipe::plain(Size::UpTo(4))),
        recipe(Size::Max, Whole, Some(Corridors), FarApart, Least),
        recipe(Size::Max, Row, Some(Open), FarApart, Ends),
        recipe(Size::Max, Whole, None, Anywhere, Any),
        recipe(Size::Max, Column, Some(Open), FarApart, Any),
        recipe(Size::Max, Whole, Some(Full), FarApart, Greatest),
        recipe(Size::Max, Whole, Some(Spiral), FarApart, Ends),
        recipe(Size::Max, Whole, Some(Tree), FarApart, Greatest),
        recipe(Size::Max, Whole, Some(Open), Enclosed, Least),
        recipe(Size::UpTo(12), Whole, Some(Cave), FarApart, Greatest),
        recipe(Size::Max, Whole, Some(Winding), FarApart, Any),
    ]
}

fn recipes(count: usize, size: Size, dice: &mut Dice) -> Vec<Recipe> {
    let mut recipes = standard_recipes();
    let sizes = [Size::UpTo(12), Size::Any, Size::SMALL, Size::UpTo(40), Size::Any, Size::Max];
    let more = sizes.into_iter().cycle().take(count).enumerate();
    recipes.extend(more.map(|(index, size)| match index % 5 {
        0 | 2 => Recipe::plain(size),
        _ => Recipe { is_crowded: false, ..Recipe::draw(size, dice) },
    }));
    recipes.truncate(count);
    if size != Size::Any {
        recipes.iter_mut().for_each(|recipe| recipe.size = size);
    }
    tiny_sort::stable::sort_by_key(&mut recipes, |recipe| match (recipe.outline, recipe.size) {
        (Outline::Least, _) => (0, 0),
        (_, Size::UpTo(most)) => (1, most),
        (Outline::Row | Outline::Column, _) | (_, Size::Any) => (2, 0),
        _ => (3, 0),
    });
    recipes
}

impl<'s> Suite<'s> {
    pub fn new(oracle: &mut Oracle, mut mutants: Mutants<'s>, plan: Plan) -> Fallible<Self> {
        let Finds { longest, mut killers } =
            Finds::search(oracle, &mut mutants, plan.size, plan.climb_until)?;
        let room = plan.cases.unwrap_or(oracle.generator.cases.1);
        // Every stop comes first. Beyond those, the finds get at most two tests in five.
        let most_tests = longest.len().div_ceil(room).max(plan.count * 2 / 5).min(plan.count);
        let most_killers = most_tests.saturating_mul(room).saturating_sub(longest.len());
        killers.truncate(most_killers);
        let survives = |mutant: &usize| killers.iter().all(|(_, killed)| !killed.contains(mutant));
        let alive = (0..mutants.count()).filter(survives).collect();
        let mut found = longest;
        for (killer, _) in killers {
            if found.iter().all(|known| known.text != killer.text) {
                found.push(killer);
            }
        }
        let found = found.chunks(room).take(most_tests).map(|cases| Order::Around(cases.to_vec()));
        let count = plan.count - found.len();
        let recipes = recipes(count, plan.size, &mut oracle.generator.dice);
        let mut orders: VecDeque<Order> = recipes.into_iter().map(Order::By).collect();
        let is_least =
            |order: &Order| matches!(order, Order::By(recipe) if recipe.outline == Outline::Least);
        let place = usize::from(orders.front().is_some_and(is_least));
        found.rev().for_each(|order| orders.insert(place, order));
        Ok(Self {
            plan,
            orders,
            inputs: BTreeSet::new(),
            unreached: oracle.stops(),
            mutants,
            alive,
        })
    }

    /// That of the tests so far.
    pub fn coverage(self) -> Coverage {
        Coverage {
            unreached: self.unreached,
            survivors: self.alive.iter().map(|mutant| self.mutants.slip(*mutant).clone()).collect(),
            mutant_count: self.mutants.count(),
        }
    }

    /// `None` after the last test.
    pub fn next(&mut self, oracle: &mut Oracle) -> Fallible<Option<Exam>> {
        let Some(order) = self.orders.pop_front() else { return Ok(None) };
        let Plan { cases, size: wanted, .. } = self.plan;
        let (given, mut recipe, mut size) = match &order {
            Order::Around(given) if wanted == Size::Any => (&given[..], None, Size::SMALL),
            Order::Around(given) => (&given[..], None, wanted),
            Order::By(recipe) => (&[][..], Some(*recipe), recipe.size),
        };
        let mut repeated = None;
        for tries in 0..TRIES_A_TEST {
            let too_slow = oracle.too_slow;
            recipe = recipe.filter(|_| tries < TRIES_A_RECIPE);
            let exam = oracle.attempt(|oracle| {
                let input = match recipe {
                    Some(recipe) => oracle.generator.input_by(recipe, cases)?,
                    None => oracle.generator.input_around(given, size, cases)?,
                };
                oracle.exam(input)
            })?;
            match exam {
                Some(exam) if given.is_empty() && self.inputs.contains(&exam.input) => {
                    repeated = Some(exam)
                }
                Some(exam) => return Ok(Some(self.accept(exam, oracle))),
                None if oracle.too_slow == too_slow => {}
                None if recipe.take().is_some() && wanted != Size::Any => {}
                None if size == Size::Max && wanted == Size::Any => size = Size::Any,
                None if size != Size::SMALL && wanted == Size::Any => size = Size::SMALL,
                None if oracle.too_slow > self.plan.count * 4 => break,
                None => {}
            }
        }
        // A format may have fewer inputs than there are tests.
        repeated.map(|exam| Some(self.accept(exam, oracle))).ok_or_else(|| oracle.failure())
    }

    fn accept(&mut self, exam: Exam, oracle: &Oracle) -> Exam {
        for finish in &exam.finishes {
            self.unreached.remove(&oracle.stop_of(finish));
        }
        if exam.input.len() < MUTANT_BYTES && !self.alive.is_empty() {
            let killed = self.mutants.killed_by(&exam.input, self.alive.iter().copied());
            self.alive.retain(|mutant| !killed.contains(mutant));
        }
        if exam.input.len() < REMEMBERED_BYTES {
            self.inputs.insert(exam.input.clone());
        }
        exam
    }
}
