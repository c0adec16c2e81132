//! Draws cases until one is valid, and joins cases into an input.

use std::cmp::max_by_key;

use super::compose::gather_measures;
use super::draft::Draft;
use super::narrow::{narrow_limits, stated_amounts};
use super::size::Size;
use super::validate::Validator;
use crate::chance::Dice;
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault, counted};
use crate::engine::Watch;
use crate::input::{Case, Evaluator, Place};
use crate::ir::{self, Cases, Expr, InputFormat, Item, ItemKind, Limits, Slot, SlotSet};
use crate::scenario::Scenario;

const TRIES_A_CASE: usize = 20_000;
/// Large cases get fewer tries: as many as this much text allows.
const BYTES_TRIED: usize = 200 << 20;
/// Lengths are kept for this many tries, or the small cases that meet a requirement by luck would
/// be the only ones.
const TRIES_A_SHAPE: usize = 32;
/// After this many tries, and after each as many more, a size gives way a little: the largest
/// side may have to be odd, and the smallest grid may have no room for its marks.
pub(super) const TRIES_A_SLACK: usize = 512;
/// If no case is valid near its limits, the largest of this many of any size stands in.
const RIVALS: usize = 12;
const TRIES_AN_INPUT: usize = 20;
const INPUT_BYTES: usize = 128 << 20;

/// A valid case.
#[derive(Clone)]
pub struct Specimen {
    pub draft: Draft,
    pub text: String,
    pub case: Case,
}

pub struct Generator<'s> {
    pub(super) validator: Validator<'s>,
    pub(super) dice: Dice,
    /// The format of one case on its own.
    pub(super) single: InputFormat,
    pub(super) measures: SlotSet,
    pub(super) amounts: Vec<(Slot, Limits)>,
    /// The least and the most cases of an input.
    pub(super) cases: (usize, usize),
    /// The scenario's own generators that are in use.
    pub(super) scripts: Vec<&'s ir::Generator>,
    /// False if every case must be as a generator left it.
    pub(super) can_edit: bool,
    /// The length of the latest case's text, and whether it came as far as a grid or a list.
    pub(super) effort: (usize, bool),
}

impl<'s> Generator<'s> {
    /// Declines a scenario that reads nothing, or that has an `assume` and no generator.
    pub fn new(scenario: &'s Scenario, watch: &'s Watch, seed: u64) -> Fallible<Self> {
        let format = &scenario.program.input;
        if format.items.is_empty() {
            return Err(Diagnostic::scenario(
                "the scenario has no `input`, so there is nothing to generate",
            ));
        }
        let scripts: Vec<_> = scenario.program.authoring.generators.iter().collect();
        if let Some((promise, span)) = format.assumptions.first().filter(|_| scripts.is_empty()) {
            return Err(Diagnostic::scenario(format!(
                "inputs cannot be generated, because the scenario assumes that \"{promise}\""
            ))
            .at(*span)
            .help("write a `generator` that keeps the promise, or test it with a `require`"));
        }
        let mut validator = Validator::new(scenario, watch);
        let cases = match &format.cases {
            Cases::One => (1, 1),
            Cases::Counted(Some(limits)) => {
                let mut end =
                    |end| Ok::<_, Fault>(validator.machine.evaluate(end)?.as_int().max(1) as usize);
                let low = end(&limits.low)?;
                (low, end(&limits.high)?.max(low))
            }
            _ => (1, u32::MAX as usize),
        };
        let mut measures = SlotSet::new();
        gather_measures(&format.items, &mut measures);
        let amounts = stated_amounts(format);
        measures.extend(amounts.iter().flat_map(|(_, limits)| limits.high.reads()));
        let mut single = InputFormat { cases: Cases::One, ..format.clone() };
        narrow_limits(&mut single.items, &format.requirements);
        Ok(Self {
            validator,
            dice: Dice::new(seed),
            single,
            measures,
            amounts,
            cases,
            scripts,
            can_edit: format.assumptions.is_empty(),
            effort: (0, false),
        })
    }

    /// Makes every case with this one of the scenario's generators.
    pub fn keep_to_script(&mut self, index: usize) {
        self.scripts = vec![self.scripts[index]];
        self.can_edit = false;
    }

    pub fn scenario(&self) -> &'s Scenario {
        self.validator.scenario
    }

    /// Whether the format says how many cases an input may have.
    pub(super) fn has_case_limit(&self) -> bool {
        matches!(self.scenario().program.input.cases, Cases::One | Cases::Counted(Some(_)))
    }

    /// The shortest input that holds this case.
    pub(super) fn alone(&mut self, specimen: &Specimen) -> Option<String> {
        self.join(&vec![specimen.clone(); self.cases.0]).ok()
    }

    /// Refuses a size or a number of cases that no input of this format has.
    pub fn check_request(&self, size: Size, cases: Option<usize>) -> Fallible<()> {
        let (low, high) = self.cases;
        if let Some(cases) = cases.filter(|cases| !(low..=high).contains(cases)) {
            let allowed =
                if low == high { counted(low, "case") } else { format!("{low} to {high} cases") };
            return Err(Diagnostic::scenario(format!("an input holds {allowed}, not {cases}")));
        }
        if matches!(size, Size::Grid { .. }) && !has_grid(&self.single.items) {
            return Err(Diagnostic::scenario(
                "the input has no grid, so its size is `small` or `max`",
            ));
        }
        Ok(())
    }

    /// A whole input, of this many cases or of a number that suits the size.
    pub fn input(&mut self, size: Size, cases: Option<usize>) -> Fallible<String> {
        self.input_around(&[], size, cases).map(|(_, text)| text)
    }

    /// An input that begins with these cases.
    pub(super) fn input_around(
        &mut self,
        given: &[Specimen],
        size: Size,
        cases: Option<usize>,
    ) -> Fallible<(Vec<Specimen>, String)> {
        let mut tries = 0;
        loop {
            let limits = (self.cases.0 as i64, self.cases.1 as i64);
            let count = cases.unwrap_or_else(|| size.draw_cases(limits, &mut self.dice) as usize);
            let mut specimens = given.to_vec();
            let mut bytes = 0;
            while specimens.len() < count {
                let specimen = self.fresh(size)?;
                bytes += specimen.text.len();
                check_length(bytes)?;
                specimens.push(specimen);
            }
            tries += 1;
            match self.join(&specimens) {
                Ok(text) => return Ok((specimens, text)),
                Err(fault) if fault.cause == Cause::Limit => return Err(fault),
                Err(fault) if tries == TRIES_AN_INPUT => return Err(gave_up(fault, tries)),
                Err(_) => {}
            }
        }
    }

    /// Valid cases can still make an invalid input, as when nothing shows where one ends.
    pub(super) fn join(&mut self, specimens: &[Specimen]) -> Fallible<String> {
        let format = &self.scenario().program.input;
        let layout = &self.validator.layout;
        let blank_lines = |place| "\n".repeat(layout.blank_lines(place));
        let texts: Vec<&str> = specimens.iter().map(|specimen| specimen.text.as_str()).collect();
        let cases = self.opening() + &texts.join(&blank_lines(Place::BetweenCases));
        let text = match &format.cases {
            Cases::One | Cases::ToTheEnd => cases,
            Cases::Counted(_) => format!("{}\n{cases}", specimens.len()),
            Cases::Until(sentinel) => {
                format!("{cases}{}{sentinel}\n", blank_lines(Place::BeforeSentinel))
            }
        };
        match self.validator.validate(text.as_bytes())? {
            count if count == specimens.len() => Ok(text),
            _ => Err(Diagnostic::input("the format does not show where a case ends")),
        }
    }

    /// The blank lines before the first case.
    pub(super) fn opening(&self) -> String {
        "\n".repeat(self.validator.layout.blank_lines(Place::BeforeItem(self.single.items[0].span)))
    }

    pub(super) fn fresh(&mut self, size: Size) -> Fallible<Specimen> {
        if size != Size::Max {
            return self.draw(size, TRIES_A_CASE);
        }
        match self.draw(size, 3 * TRIES_A_SLACK) {
            Err(fault) if fault.cause != Cause::Limit => {
                let mut rivals = (0..RIVALS).map(|_| self.draw(Size::Any, TRIES_A_CASE));
                let first = rivals.next().expect("there are rivals")?;
                rivals.try_fold(first, |best, rival| {
                    Ok(max_by_key(best, rival?, |case| case.text.len()))
                })
            }
            drawn => drawn,
        }
    }

    fn draw(&mut self, size: Size, most_tries: usize) -> Fallible<Specimen> {
        let mut length_dice = self.dice.fork();
        let mut telling_fault = None::<Fault>;
        let mut tries = 0;
        let mut bytes = 0;
        loop {
            let fault = match self.create(None, size, tries, length_dice.clone()) {
                Err(fault) if !is_final(&fault) => fault,
                done => return done,
            };
            // A requirement says more than a grid that happened to be too small for its marks.
            let is_required = |(condition, _): &(Expr, _)| {
                fault.labels.iter().any(|(span, _)| *span == condition.span)
            };
            let is_telling =
                fault.help.is_some() || self.single.requirements.iter().any(is_required);
            if telling_fault.is_none() || is_telling {
                telling_fault = Some(fault);
            }
            let (written, has_used_lengths) = self.effort;
            tries += 1;
            bytes += written;
            if let Some(fault) =
                telling_fault.take_if(|_| tries == most_tries || bytes > BYTES_TRIED)
            {
                return Err(gave_up(fault, tries));
            }
            if tries % TRIES_A_SHAPE == 0 || !has_used_lengths {
                length_dice = self.dice.fork();
            }
        }
    }
}

/// Whether drawing again cannot help.
pub(super) fn is_final(fault: &Fault) -> bool {
    matches!(fault.cause, Cause::Limit | Cause::Scenario)
}

pub(super) fn check_length(bytes: usize) -> Fallible<()> {
    if bytes <= INPUT_BYTES {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("a generated input is limited to {} MiB", INPUT_BYTES >> 20))
        .help("ask for fewer `--cases` or a smaller `--size`"))
}

fn has_grid(items: &[Item]) -> bool {
    items.iter().any(|item| match &item.kind {
        ItemKind::Grid(_) => true,
        ItemKind::Records(records) => has_grid(&records.items),
        ItemKind::Line(_) | ItemKind::Rest(..) => false,
    })
}

fn gave_up(mut fault: Fault, tries: usize) -> Fault {
    fault.cause = Cause::Scenario;
    fault.message = format!("no valid input came of {tries} tries: {}", fault.message);
    fault.quotes.clear();
    fault.help.get_or_insert_with(|| {
        "try another `--size`; what chance cannot meet needs a `generator`".to_owned()
    });
    fault
}
