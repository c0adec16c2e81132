//! A set of tests that grows from the smallest input to the largest, and reaches every stop it can.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::climb::Climber;
use super::generate::Specimen;
use super::oracle::{Exam, Oracle};
use super::size::Size;
use crate::diagnostic::{Fallible, Span};

/// The search for the stops ends after this many cases, or this much text.
const SEARCH_STEPS: usize = 3000;
const SEARCH_BYTES: usize = 1 << 20;
const TRIES_A_TEST: usize = 200;

pub struct Plan {
    pub count: usize,
    /// `Any` lets the tests grow.
    pub size: Size,
    pub cases: Option<usize>,
}

pub struct Suite {
    plan: Plan,
    /// Cases that some test has yet to take in.
    witnesses: Vec<Specimen>,
    made: usize,
    inputs: BTreeSet<String>,
    pub unreached: BTreeSet<Span>,
}

impl Suite {
    /// Finds a case for each stop. With a budget, it goes on to the longest run at each.
    pub fn new(oracle: &mut Oracle, plan: Plan) -> Fallible<Self> {
        let runs = &oracle.generator.scenario().program.runs;
        let stops: BTreeSet<Span> =
            runs.iter().flat_map(|run| &run.stops).map(|stop| stop.span).collect();
        let sizes = if plan.size == Size::Any {
            vec![Size::UpTo(4), Size::UpTo(12)]
        } else {
            vec![plan.size]
        };
        let mut climbers: Vec<Climber> =
            sizes.into_iter().map(|size| Climber::new(None, size)).collect();
        let mut longest: BTreeMap<Span, (i64, Specimen)> = BTreeMap::new();
        let (mut steps, mut bytes) = (0, 0);
        while match oracle.deadline {
            Some(_) => oracle.has_time() && !stops.is_empty(),
            None => longest.len() < stops.len() && steps < SEARCH_STEPS && bytes < SEARCH_BYTES,
        } {
            steps += 1;
            let turn = steps % climbers.len();
            let Some((specimen, report)) = climbers[turn].step(oracle)? else { continue };
            bytes += specimen.text.len();
            for finish in &report.finishes {
                let stop = oracle.stop_of(finish);
                if longest.get(&stop).is_none_or(|(time, _)| finish.time > *time) {
                    longest.insert(stop, (finish.time, specimen.clone()));
                }
            }
        }
        let witnesses = longest
            .into_values()
            .map(|(_, specimen)| specimen)
            .unique_by(|specimen| specimen.text.clone());
        Ok(Self {
            plan,
            witnesses: witnesses.collect(),
            made: 0,
            inputs: BTreeSet::new(),
            unreached: stops,
        })
    }

    /// `None` after the last test.
    pub fn next(&mut self, oracle: &mut Oracle) -> Fallible<Option<Exam>> {
        let left = self.plan.count - self.made;
        if left == 0 {
            return Ok(None);
        }
        let room = self.plan.cases.unwrap_or(oracle.generator.cases.1);
        let share = self.witnesses.len().div_ceil(left).min(room);
        let given: Vec<Specimen> = self.witnesses.drain(..share).collect();
        let (mut size, mut repeated) = (self.size(), None);
        for _ in 0..TRIES_A_TEST {
            let too_slow = oracle.too_slow;
            let exam = oracle.attempt(|oracle| {
                let input = oracle.generator.input_around(&given, size, self.plan.cases)?;
                oracle.exam(input)
            })?;
            match exam {
                Some(exam) if given.is_empty() && self.inputs.contains(&exam.input) => {
                    repeated = Some(exam)
                }
                Some(exam) => return Ok(Some(self.accept(exam, oracle))),
                None if oracle.too_slow == too_slow => {}
                None if size == Size::Max && self.plan.size == Size::Any => size = Size::Any,
                None if size == Size::Any => size = Size::UpTo(12),
                None if oracle.too_slow > self.plan.count * 4 => break,
                None => {}
            }
        }
        // A format may have fewer inputs than there are tests.
        repeated.map(|exam| Some(self.accept(exam, oracle))).ok_or_else(|| oracle.failure())
    }

    fn accept(&mut self, exam: Exam, oracle: &Oracle) -> Exam {
        exam.finishes.iter().for_each(|finish| _ = self.unreached.remove(&oracle.stop_of(finish)));
        if exam.input.len() < SEARCH_BYTES {
            self.inputs.insert(exam.input.clone());
        }
        self.made += 1;
        exam
    }

    fn size(&self) -> Size {
        let Plan { count, size, .. } = self.plan;
        match self.made {
            _ if size != Size::Any => size,
            made if count - made <= count.div_ceil(5) && count > 1 => Size::Max,
            0 if count > 2 => Size::UpTo(2),
            made if made < count / 3 => Size::SMALL,
            _ => Size::Any,
        }
    }
}
