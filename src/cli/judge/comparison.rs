//! Decides whether an output is right.

use super::checker::{Checker, words_of};
use super::solution::text;
use crate::check::Setting;
use crate::cli::Outcome;
use crate::cli::load::Loaded;
use crate::cli::output::refuse;
use crate::engine::Watch;
use crate::judge::{RouteChecker, TokenRules, agree_within};
use crate::scenario::outputs_agree;

/// How an output is held against the answer.
#[derive(clap::Args)]
pub struct Comparison {
    /// Accept a number that is off by this much, absolutely or relatively
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Compare as a judge's default validator does: word by word, ignoring case
    #[arg(long, conflicts_with_all = ["tolerance", "checker", "any_route"])]
    tokens: bool,
    /// Flags for the default validator or the checker, such as "case_sensitive float_tolerance 1e-6"
    #[arg(long, value_name = "FLAGS", conflicts_with = "tolerance", allow_hyphen_values = true)]
    validator_flags: Option<String>,
    /// Accept any cheapest route, by replaying it through the rules
    #[arg(long, conflicts_with = "checker")]
    any_route: bool,
    /// Let this Kattis output validator decide: `COMMAND input answer feedback_dir < output`
    #[arg(long, value_name = "COMMAND", conflicts_with = "tolerance", value_parser = command)]
    checker: Option<String>,
    /// Call the checker as testlib expects: `COMMAND input output answer`
    #[arg(long, requires = "checker")]
    pub testlib: bool,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|tolerance| (0.0..f64::INFINITY).contains(tolerance));
    tolerance.ok_or("write a number that is not negative, such as `1e-6`")
}

fn command(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("name a program") } else { Ok(text.to_owned()) }
}

pub enum Method {
    /// Apart from blanks at the ends of lines, and with this tolerance for numbers.
    Lines(Option<f64>),
    Tokens,
    Routes(Box<RouteChecker>),
    Checker(Checker),
}

pub struct Judge<'j> {
    pub method: Method,
    /// Those of the default validator, or of the checker.
    pub flags: Vec<String>,
    pub loaded: &'j Loaded,
    pub watch: &'j Watch,
}

impl Comparison {
    pub const FLAGS: [&str; 5] = ["tolerance", "tokens", "validator_flags", "any_route", "checker"];

    pub fn is_chosen(&self) -> bool {
        let has_value =
            self.tolerance.is_some() || self.validator_flags.is_some() || self.checker.is_some();
        has_value || self.tokens || self.any_route
    }

    /// The checker's program and arguments, or nothing.
    pub fn checker(&self) -> Vec<String> {
        self.checker.as_deref().map_or_else(Vec::new, words_of)
    }

    /// `settings` are those that the scenario has.
    pub fn judge<'j>(
        &self,
        loaded: &'j Loaded,
        settings: &[Setting],
        watch: &'j Watch,
    ) -> Outcome<Judge<'j>> {
        let method = if self.checker.is_some() {
            Method::Checker(Checker::new(&self.checker(), self.testlib)?)
        } else if self.any_route {
            Method::routes(loaded, settings)?
        } else if self.tokens || self.validator_flags.is_some() {
            Method::Tokens
        } else {
            Method::Lines(self.tolerance)
        };
        let flags = match (&self.validator_flags, self.tolerance) {
            (Some(flags), _) => flags.clone(),
            _ if self.tokens || self.checker.is_some() => String::new(),
            (None, None) => "case_sensitive".to_owned(),
            (None, Some(tolerance)) => format!("case_sensitive float_tolerance {tolerance}"),
        };
        let flags = flags.split_whitespace().map(str::to_owned).collect();
        let judge = Judge { method, flags, loaded, watch };
        if self.checker.is_none() {
            judge.token_rules()?;
        }
        Ok(judge)
    }
}

impl Method {
    pub fn routes(loaded: &Loaded, settings: &[Setting]) -> Outcome<Self> {
        let checker = RouteChecker::new(&loaded.scenario, settings);
        Ok(Self::Routes(Box::new(checker.map_err(|fault| loaded.source.show_all(&[fault]))?)))
    }
}

impl Judge<'_> {
    fn token_rules(&self) -> Outcome<TokenRules> {
        TokenRules::parse(&self.flags).map_err(refuse)
    }

    /// Why the output is wrong, if it is. The reason may be empty.
    pub fn objection(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Outcome<Option<String>> {
        match &self.method {
            Method::Lines(None) => {
                Ok((!outputs_agree(&text(output), &text(answer))).then(String::new))
            }
            Method::Lines(Some(tolerance)) => {
                Ok((!agree_within(&text(output), &text(answer), *tolerance)).then(String::new))
            }
            Method::Tokens => Ok(self.token_rules()?.objection(output, answer)),
            Method::Routes(checker) => checker
                .objection(input, answer, output, self.token_rules()?, self.watch)
                .map_err(|fault| self.loaded.source.files("the input").show(&fault)),
            Method::Checker(checker) => checker.objection([input, answer, output], &self.flags),
        }
    }

    /// As `objection`, for the scenario's own output and an answer from elsewhere.
    pub fn compare_own(&self, input: &[u8], answer: &[u8], own: &str) -> Outcome<Option<String>> {
        match self.method {
            // The scenario's own route follows its rules, so the answer's is the one to replay.
            Method::Routes(_) => self.objection(input, own.as_bytes(), answer),
            _ => self.objection(input, answer, own.as_bytes()),
        }
    }

    /// Whether the scenario prints routes, and only its own are accepted.
    pub fn could_check_routes(&self) -> bool {
        matches!(self.method, Method::Lines(_) | Method::Tokens)
            && RouteChecker::suits(&self.loaded.scenario)
    }

    /// Whether an output that was rejected differs from the answer only by another cheapest route.
    pub fn is_other_route(
        &self,
        settings: &[Setting],
        [input, answer, output]: [&[u8]; 3],
    ) -> bool {
        let rules = TokenRules::EXACT;
        self.could_check_routes()
            && rules.objection(output, answer).is_some()
            && RouteChecker::new(&self.loaded.scenario, settings)
                .and_then(|checker| checker.objection(input, answer, output, rules, self.watch))
                .is_ok_and(|objection| objection.is_none())
    }
}
