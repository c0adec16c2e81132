//! Errors and warnings as values: what is wrong, where, and what to do about it.

use std::ops::Range;
use std::sync::Arc;

use crate::source::File;

/// An error shows this many of the calls that led to it.
pub const SHOWN_CALLS: usize = 6;

/// A range of bytes in a scenario's text, or in a file that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: File,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// In the scenario's own text.
    pub const fn new(start: usize, end: usize) -> Self {
        Self { file: File::SCENARIO, start, end }
    }

    /// The span's first bytes.
    pub fn opening(self, length: usize) -> Self {
        Self { end: self.start + length, ..self }
    }

    pub fn is_in_scenario(self) -> bool {
        self.file == File::SCENARIO
    }

    /// From 1. `scenario` is the scenario's own text.
    pub fn line(self, scenario: &str) -> usize {
        line_and_column(self.file.text(scenario), self.start).0
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }
}

/// What a diagnostic blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Scenario,
    Input,
    /// A rule could not be applied to this case.
    Run,
    Limit,
    Warning,
}

/// The kind of a mistake that the parser or the checker finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A bracket or a quote that nothing closes.
    Unclosed,
    /// A bracket that closes nothing.
    Unopened,
    /// Any other text that does not parse.
    Syntax,
    /// A `use` of a path that is not allowed, or that was not given.
    BadFile,
    UnknownName,
    /// A second definition or declaration, where there can be only one.
    Repeated,
    /// Something that must be written is not.
    Missing,
    /// A statement or a word in a place where it has no meaning.
    Misplaced,
    /// A definition or a file that depends on itself.
    Circular,
    WrongType,
    /// A call with too few or too many arguments.
    Arity,
    /// A value of the right type that is not allowed there.
    BadValue,
    NotConstant,
    NotAssignable,
    /// Parts of `input` that do not go together.
    InputFormat,
    /// A stop that cannot end its run.
    NeverFires,
    /// A run that no engine could answer.
    Unanswerable,
    /// Well typed, but hardly what was meant.
    Suspicious,
}

/// A place in the input. It carries its line, because the input is streamed and soon gone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote {
    pub line_number: usize,
    pub line: Arc<str>,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub cause: Cause,
    /// For an error that the parser or the checker finds, unless it is a limit.
    pub mistake: Option<Mistake>,
    pub message: String,
    pub labels: Vec<(Span, String)>,
    pub quotes: Vec<(Quote, String)>,
    /// The calls of functions that led here, innermost first, such as `f(1, 2)` with its place.
    pub calls: Vec<(Span, String)>,
    /// How many more calls there were.
    pub hidden_calls: usize,
    /// The run, the tick and the agents' places, for an error inside a run.
    pub during: Option<String>,
    pub help: Option<String>,
    /// What the case had printed when the error ended it.
    pub printed: String,
}

/// Boxed, so that a `Result` is no larger than its value.
pub type Fault = Box<Diagnostic>;
pub type Fallible<T> = Result<T, Fault>;

impl Diagnostic {
    /// Points at the scenario's call, in place of a line of the library.
    pub fn outside_library(mut self) -> Self {
        self.calls.retain(|(site, _)| !site.file.is_library());
        if let Some((site, _)) = self.calls.first() {
            let hidden = self.labels.iter_mut().filter(|(span, _)| span.file.is_library());
            hidden.for_each(|(span, _)| *span = *site);
        }
        self
    }

    #[cold]
    fn boxed(cause: Cause, message: String) -> Fault {
        Box::new(Self {
            cause,
            mistake: None,
            message,
            labels: Vec::new(),
            quotes: Vec::new(),
            calls: Vec::new(),
            hidden_calls: 0,
            during: None,
            help: None,
            printed: String::new(),
        })
    }

    pub fn scenario(message: impl Into<String>) -> Fault {
        Self::boxed(Cause::Scenario, message.into())
    }

    pub fn mistake(mistake: Mistake, message: impl Into<String>) -> Fault {
        Box::new(Self { mistake: Some(mistake), ..*Self::scenario(message) })
    }

    pub fn input(message: impl Into<String>) -> Fault {
        Self::boxed(Cause::Input, message.into())
    }

    pub fn run(message: impl Into<String>) -> Fault {
        Self::boxed(Cause::Run, message.into())
    }

    pub fn limit(message: impl Into<String>) -> Fault {
        Self::boxed(Cause::Limit, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Fault {
        Self::boxed(Cause::Warning, message.into())
    }

    /// A repair's warning as the error that it is to one who reads strictly.
    pub fn unrepaired(self, cause: Cause) -> Fault {
        Box::new(Self { cause, ..self }).help("strict reading repairs nothing")
    }

    pub fn at(self: Box<Self>, span: Span) -> Fault {
        self.label(span, "")
    }

    /// Points at this span, unless something nearer to the cause has been pointed at.
    #[cold]
    pub fn or_at(self: Box<Self>, span: Span) -> Fault {
        if self.labels.is_empty() { self.at(span) } else { self }
    }

    pub fn label(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Fault {
        self.labels.push((span, text.into()));
        self
    }

    /// Adds a call to those that led to the error. A limit is not any one call's fault.
    #[cold]
    pub fn called(mut self: Box<Self>, site: Span, call: impl FnOnce() -> String) -> Fault {
        match self.calls.len() {
            _ if self.cause == Cause::Limit => {}
            SHOWN_CALLS.. => self.hidden_calls += 1,
            _ => self.calls.push((site, call())),
        }
        self
    }

    /// The first place that is in the scenario's own text.
    pub fn place_in_scenario(&self) -> Option<Span> {
        let mut places = self.labels.iter().chain(&self.calls).map(|(span, _)| *span);
        places.find(|span| span.is_in_scenario())
    }

    pub fn quote(mut self: Box<Self>, quote: Quote, text: impl Into<String>) -> Fault {
        self.quotes.push((quote, text.into()));
        self
    }

    pub fn help(mut self: Box<Self>, text: impl Into<String>) -> Fault {
        self.help = Some(text.into());
        self
    }

    pub fn maybe_help(mut self: Box<Self>, text: Option<String>) -> Fault {
        self.help = text;
        self
    }
}

/// Both count from 1, and columns count characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.len() + 1) / 3;
    let scored = candidates.into_iter().map(|candidate| {
        (strsim::damerau_levenshtein(&word, &candidate.to_lowercase()), candidate)
    });
    scored
        .filter(|(distance, _)| *distance <= tolerance && *distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}

/// "1 row", "2 rows".
pub fn counted<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a, b or c".
pub fn one_of(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} or {last}", rest.join(", ")),
    }
}
