//! Mutation testing: copies of the scenario with one slip in the rules, as wrong solutions.
//!
//! They are run by the interpreter on an allowance of steps, and never against the clock, so that
//! a seed gives the same tests on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::check::Setting;
use crate::diagnostic::Span;
use crate::engine::{Engine, Halt, Watch};
use crate::scenario::{Options, Scenario, outputs_agree};
use crate::syntax::Rule;
use crate::syntax::concrete::{self, Part};

const MOST_MUTANTS: usize = 60;
/// In polls of a watch. An input that takes the scenario more is not used.
const ALLOWANCE: u64 = 16;
/// A mutant that needs this many times the scenario's steps counts as too slow.
const SLOWDOWN: u64 = 8;

/// A piece of the scenario, and what a mutant has in its place.
#[derive(Clone, PartialEq)]
pub struct Slip {
    pub span: Span,
    pub replacement: String,
}

pub struct Mutants<'s> {
    scenario: &'s Scenario,
    /// Each slip with its scenario.
    mutants: Vec<(Slip, Scenario)>,
    /// The polls that all runs so far have taken.
    pub spent: u64,
}

impl<'s> Mutants<'s> {
    pub fn new(scenario: &'s Scenario, text: &str, settings: &[Setting]) -> Self {
        let mut slips = Vec::new();
        if let Ok(root) = concrete::parse(text) {
            answering_steps(&root, text)
                .into_iter()
                .for_each(|step| gather(step, text, &mut slips));
        }
        let files = scenario.used_files();
        let stride = slips.len().div_ceil(MOST_MUTANTS).max(1);
        let mutants = slips.into_iter().step_by(stride).filter_map(|slip| {
            let Span { start, end, .. } = slip.span;
            let text = [&text[..start], &slip.replacement, &text[end..]].concat();
            Some((
                slip,
                Scenario::parse_using(&text, settings, &crate::syntax::among(&files)).ok()?,
            ))
        });
        Self { scenario, mutants: mutants.collect(), spent: 0 }
    }

    pub fn count(&self) -> usize {
        self.mutants.len()
    }

    pub fn slip(&self, mutant: usize) -> &Slip {
        &self.mutants[mutant].0
    }

    /// Those of the mutants that fail on the input.
    pub fn killed_by(
        &mut self,
        input: &str,
        mutants: impl IntoIterator<Item = usize>,
    ) -> Vec<usize> {
        let (answer, polls) = output_within(self.scenario, input, ALLOWANCE);
        self.spent += polls;
        let Some(answer) = answer else { return Vec::new() };
        let fails = |mutant: &usize| {
            let allowance = SLOWDOWN * (polls + 1);
            let (output, polls) = output_within(&self.mutants[*mutant].1, input, allowance);
            self.spent += polls;
            !output.is_some_and(|output| outputs_agree(&output, &answer))
        };
        mutants.into_iter().filter(fails).collect()
    }
}

/// The output, if there is one within the allowance, and the polls that it took.
fn output_within(scenario: &Scenario, input: &str, allowance: u64) -> (Option<String>, u64) {
    let polls = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&polls);
    let poll =
        move |_: &Watch| (counter.fetch_add(1, Relaxed) >= allowance).then_some(Halt::TimedOut);
    let watch = Watch::default().polled(Box::new(poll));
    let options = Options { engine: Engine::Interpreter, ..Options::default() };
    (scenario.output(input.as_bytes(), options, &watch).ok(), polls.load(Relaxed).max(1))
}

/// The top-level steps that an answer depends on. A definition is one only if they name it, so a
/// function that serves the input or a generator alone is left out.
fn answering_steps<'p>(root: &'p Part, text: &str) -> Vec<&'p Part> {
    use Rule::{generator, input, param, sample, subtask};
    let steps = root.children.iter().flat_map(|statement| &statement.children);
    let steps =
        steps.filter(|step| !matches!(step.rule, input | sample | param | subtask | generator));
    let defined = |step: &Part| {
        let is_definition =
            matches!(step.rule, Rule::function | Rule::named_rule | Rule::constant | Rule::run);
        let head =
            step.children.get(1).filter(|head| matches!(head.rule, Rule::name | Rule::pattern));
        head.filter(|_| is_definition).map_or_else(Vec::new, |head| names_in(head, text))
    };
    let (mut chosen, mut unused): (Vec<_>, Vec<_>) =
        steps.partition(|step| defined(step).is_empty());
    let mut visited = 0;
    while let Some(step) = chosen.get(visited) {
        let used = names_in(step, text);
        chosen.extend(
            unused.extract_if(.., |own| defined(own).iter().any(|name| used.contains(name))),
        );
        visited += 1;
    }
    chosen
}

fn names_in<'t>(part: &Part, text: &'t str) -> Vec<&'t str> {
    match part.rule {
        Rule::name => vec![part.text(text)],
        _ => part.children.iter().flat_map(|child| names_in(child, text)).collect(),
    }
}

fn gather(part: &Part, text: &str, slips: &mut Vec<Slip>) {
    let mut add = |span, replacement: &str| {
        slips.push(Slip { span, replacement: replacement.to_owned() });
    };
    match (part.rule, part.text(text)) {
        (Rule::look | Rule::limits, _) => return,
        (Rule::require, _) => add(part.span, "{}"),
        (Rule::if_step, _) => add(part.children[1].span, "true"),
        (Rule::wall, _) if part.children.len() > 3 => {
            let guard = &part.children[part.children.len() - 2..];
            add(guard[0].span.to(guard[1].span), "");
        }
        (Rule::operator, "<") => add(part.span, "<="),
        (Rule::operator, "<=") => add(part.span, "<"),
        (Rule::operator, ">") => add(part.span, ">="),
        (Rule::operator, ">=") => add(part.span, ">"),
        (Rule::name, "orthogonal") => add(part.span, "compass"),
        (Rule::name, "compass") => add(part.span, "orthogonal"),
        (Rule::integer, digits) => {
            if let Ok(number) = digits.replace('_', "").parse::<i128>() {
                add(part.span, &(number + 1).to_string());
                if number > 0 {
                    add(part.span, &(number - 1).to_string());
                }
            }
        }
        (Rule::expr, _) => {
            let joints = part.children.iter().filter(|child| child.rule == Rule::operator);
            for joint in joints.filter(|joint| matches!(joint.text(text), "and" | "or")) {
                add(part.span.to(joint.span), "");
                add(joint.span.to(part.span), "");
            }
        }
        _ => {}
    }
    part.children.iter().for_each(|child| gather(child, text, slips));
}
