//! Accepts any cheapest route: it replays a contestant's route through the rules, compares its
//! cost with the best, and holds the rest of the output to what the scenario prints for that route.

mod rewrite;
mod template;

use std::cell::RefCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::tokens::{TokenRules, shown, tokens};
use crate::check::Setting;
use crate::diagnostic::{Diagnostic, Fallible, Fault, counted};
use crate::engine::{Machine, Watch};
use crate::input::{Case, Reader, Strictness};
use crate::ir::{Op, Slot};
use crate::scenario::{Options, Scenario};
use crate::value::Value;
use rewrite::{BETWEEN, DEAR, OPEN, Router, STUCK};
use template::{PrintedRoute, Template};

/// A route is not replayed if it has this many more steps than ten times the scenario's own.
const SPARE_STEPS: usize = 100_000;
/// Real costs that differ by this share count as equal.
const REAL_ERROR: f64 = 1e-9;

/// Each case of an input, with the form of its output.
type Solved = Vec<(Case, Template)>;

pub struct RouteChecker {
    marked: Scenario,
    guided: Scenario,
    /// Each with the slot that takes its routes.
    routers: Vec<(Router, Slot)>,
    /// The latest input and its cases, since several outputs are often judged on one.
    solved: RefCell<(Vec<u8>, Solved)>,
}

impl RouteChecker {
    pub fn suits(scenario: &Scenario) -> bool {
        !rewrite::routers(&scenario.program).is_empty()
    }

    /// `settings` are those that the scenario has.
    pub fn new(scenario: &Scenario, settings: &[Setting]) -> Fallible<Self> {
        let routers = rewrite::routers(&scenario.program);
        if routers.is_empty() {
            return Err(Diagnostic::scenario("the scenario prints no route to check").help(
                "a search's `stop when` must give `spell(route(agent), letters)`, and read neither \
                 `best` nor `arrival`",
            ));
        }
        let copy = || scenario.variant(settings, None).map_err(|mut faults| faults.remove(0));
        let mut marked = copy()?;
        let mut guided = copy()?;
        let routers = routers.into_iter().map(|router| {
            router.mark(&mut marked.program);
            let slot = router.guide(&mut guided.program);
            (router, slot)
        });
        let routers = routers.collect();
        Ok(Self { marked, guided, routers, solved: RefCell::default() })
    }

    /// Why the output is wrong, if it is. `answer` is a right output.
    pub fn objection(
        &self,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        rules: TokenRules,
        watch: &Watch,
    ) -> Fallible<Option<String>> {
        let Some(difference) = rules.objection(output, answer) else { return Ok(None) };
        let mut solved = self.solved.borrow_mut();
        if solved.0 != input || solved.1.is_empty() {
            *solved = (input.to_vec(), self.solve(input, watch)?);
        }
        let mut got = tokens(output);
        let mut wanted = tokens(answer);
        for (case, template) in &solved.1 {
            let [got, wanted] =
                [&mut got, &mut wanted].map(|words| words.take(template.word_count).collect_vec());
            let Some(difference) = rules.objection(&got.join(&b' '), &wanted.join(&b' ')) else {
                continue;
            };
            let objection = match template.routes.is_empty() || got.len() < template.word_count {
                true => Some(difference),
                false => self.replay(case, template, &got, rules, watch)?,
            };
            if let Some(objection) = objection {
                return Ok(Some(case.blame(Diagnostic::input(objection)).message));
            }
        }
        Ok(match (got.next(), wanted.next()) {
            (Some(extra), _) => Some(format!("the output goes on with {}", shown(extra))),
            (None, Some(_)) => Some(difference),
            (None, None) => None,
        })
    }

    fn solve(&self, input: &[u8], watch: &Watch) -> Fallible<Solved> {
        let program = &self.marked.program;
        let evaluator = Machine::new(program, watch);
        let mut reader = Reader::new(&program.input, evaluator, input, Strictness::Repair);
        let mut machine = self.marked.solver(Options::default(), watch);
        let mut cases = Vec::new();
        while let Some(case) = reader.next_case()? {
            let template = Template::new(&machine.answer(case.clone())?);
            cases.push((case, template));
        }
        Ok(cases)
    }

    fn replay(
        &self,
        case: &Case,
        template: &Template,
        words: &[&[u8]],
        rules: TokenRules,
        watch: &Watch,
    ) -> Fallible<Option<String>> {
        let mut case = Case { is_one_of_many: false, ..case.clone() };
        let mut spelled: BTreeMap<&str, (&PrintedRoute, String)> = BTreeMap::new();
        for (router, slot) in &self.routers {
            let id = router.run.to_string();
            let mut entries = Vec::new();
            for own in template.routes.iter().filter(|own| own.key.split(' ').next() == Some(&id)) {
                let letters = String::from_utf8_lossy(own.counterpart(words).unwrap_or_default());
                let route = match directions(router, own, &letters) {
                    Ok(route) => route,
                    Err(objection) => return Ok(Some(objection)),
                };
                let entry = Value::tuple(vec![route, allowed_cost(&own.cost)?]);
                entries.push(Value::tuple(vec![Value::text(own.key.as_str()), entry]));
                spelled.insert(&own.key, (own, letters.into_owned()));
            }
            case.fields.push((*slot, Op::Map.apply(&entries.iter().collect_vec())?));
        }
        match Machine::new(&self.guided.program, watch).answer(case) {
            Ok(expected) => Ok(rules.objection(&words.join(&b' '), expected.as_bytes())),
            Err(fault) => explain(fault, &spelled).map(Some),
        }
    }
}

fn allowed_cost(cost: &str) -> Fallible<Value> {
    match cost.parse() {
        Ok(whole) => Ok(Value::Int(whole)),
        Err(_) => Value::real(cost.parse().unwrap_or(0.0) * (1.0 + REAL_ERROR)),
    }
}

/// The list of the moves that the letters stand for, or an objection.
fn directions(router: &Router, own: &PrintedRoute, letters: &str) -> Result<Value, String> {
    let length = letters.chars().count();
    if length > 10 * own.length + SPARE_STEPS {
        return Err(format!("the route has {length} steps, and a cheapest one has {}", own.length));
    }
    let alphabet = Value::text(own.alphabet.as_str());
    let levels = if router.rank == 3 { -1..=1 } else { 0..=0 };
    let with_letter = |point: (i64, i64, i64)| {
        let direction = Value::position(point.into(), router.rank);
        let letter = router.spell.apply(&[&Value::list([direction.clone()]), &alphabet]).ok()?;
        Some((letter.to_string().chars().next()?, direction))
    };
    let ways: BTreeMap<char, Value> =
        itertools::iproduct!(levels, -1..=1, -1..=1).filter_map(with_letter).collect();
    let direction = |(letter, step): (char, usize)| {
        ways.get(&letter).cloned().ok_or_else(|| {
            let letter = shown(letter.to_string().as_bytes());
            format!("step {step} is {letter}, which is none of `{}`", own.alphabet)
        })
    };
    letters.chars().zip(1..).map(direction).try_collect::<_, Vec<_>, _>().map(Value::list)
}

/// Puts the guided program's failure into words. Any other fault is passed on.
fn explain(fault: Fault, spelled: &BTreeMap<&str, (&PrintedRoute, String)>) -> Fallible<String> {
    let fields =
        fault.message.split_once(OPEN).and_then(|(_, rest)| rest.split(BETWEEN).collect_tuple());
    let Some((key, reason, detail)) = fields else { return Err(fault) };
    let Some((own, letters)) = spelled.get(key) else { return Err(fault) };
    Ok(match reason {
        DEAR => format!("the route costs {detail}, and the cheapest costs {}", own.cost),
        STUCK => {
            let counts = detail.split(|c: char| !c.is_ascii_digit());
            let made: usize = counts.filter_map(|count| count.parse().ok()).max().unwrap_or(0);
            match letters.chars().nth(made) {
                Some(letter) => format!("step {}, `{letter}`, breaks the rules", made + 1),
                None => format!("the route is not at the goal after its {}", counted(made, "step")),
            }
        }
        _ => "the route leads to another ending than the goal".to_owned(),
    })
}
