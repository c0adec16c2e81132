//! Splits the input into cases, and reads each case's items in order.

use std::io::BufRead;

use super::exact::{self, Proofreader};
use super::layout::{Layout, Place};
use super::source::{Line, Source};
use super::{Case, Evaluator, Strictness};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault, Quote, counted};
use crate::ir::{Cases, Expr, InputFormat, Item, ItemKind, Limits, Token};
use crate::value::Value;

/// The kinds of warning. An input gets each at most once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    PastLimits,
    Sentinel,
    Heading,
    /// Cells in the wrong case, spaced out, or prettified by a page.
    Cells,
}

/// What may come after an item, which decides where a grid or a list with no size ends.
#[derive(Clone, Copy)]
pub enum Sequel<'f> {
    Nothing,
    /// More items or cases, or this sentinel.
    More(Option<&'f str>),
}

pub struct Reader<'r, E> {
    pub(super) format: &'r InputFormat,
    pub(super) source: Source<'r>,
    pub(super) evaluator: E,
    pub(super) case: Case,
    strictness: Strictness,
    /// The number of cases that the first line promises, and where.
    promised: Option<(usize, Quote)>,
    noticed: Vec<Notice>,
    warnings: Vec<Fault>,
}

impl<'r, E: Evaluator> Reader<'r, E> {
    pub fn new(
        format: &'r InputFormat,
        evaluator: E,
        bytes: impl BufRead + 'r,
        strictness: Strictness,
    ) -> Self {
        let case = Case { is_one_of_many: !matches!(format.cases, Cases::One), ..Case::default() };
        let mut source = Source::new(bytes);
        source.proofreader = (strictness == Strictness::Exact).then(Proofreader::default);
        Self {
            format,
            source,
            evaluator,
            case,
            strictness,
            promised: None,
            noticed: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Reads exactly, with blank lines and separators as the layout has them.
    pub fn exact(
        format: &'r InputFormat,
        evaluator: E,
        bytes: impl BufRead + 'r,
        layout: Layout,
    ) -> Self {
        Self::new(format, evaluator, bytes, Strictness::Exact)
            .proofread(Proofreader::new(layout, false))
    }

    fn proofread(mut self, proofreader: Proofreader) -> Self {
        self.source.proofreader = Some(proofreader);
        self
    }

    /// Reads to the end, and adds to the layout what this input is the first to show.
    pub fn learn(self, layout: Layout) -> Fallible<Layout> {
        let mut reader = self.proofread(Proofreader::new(layout, true));
        while reader.next_case()?.is_some() {}
        Ok(reader.source.proofreader.unwrap_or_default().layout)
    }

    pub(super) fn is_exact(&self) -> bool {
        self.strictness == Strictness::Exact
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.warnings)
    }

    /// `None` once the input is over. After an error there are no more cases to read.
    pub fn next_case(&mut self) -> Fallible<Option<Case>> {
        let is_first = self.case.number == 0;
        self.read_case().map_err(|fault| match is_first && self.source.looks_binary {
            true => Diagnostic::input("the input is not text: it holds a zero byte")
                .help("a binary file does, and so does UTF-16 with no byte-order mark"),
            false => fault,
        })
    }

    fn read_case(&mut self) -> Fallible<Option<Case>> {
        let format = self.format;
        if self.case.number == 0 && !format.items.is_empty() {
            self.open()?;
        }
        if !self.has_another_case()? {
            return self.source.finish().map(|()| None);
        }
        if self.case.number > 0 {
            self.source.arrive_at(Place::BetweenCases);
        }
        self.case.number += 1;
        self.evaluator.begin_case(self.case.number);
        let sequel = match &format.cases {
            Cases::One => Sequel::Nothing,
            Cases::Until(sentinel) => Sequel::More(Some(sentinel)),
            _ => Sequel::More(None),
        };
        self.items(&format.items, sequel).map_err(|fault| self.case.blame(fault))?;
        if let (Sequel::Nothing, false) = (sequel, format.items.is_empty())
            && let Some(extra) = self.source.peek_filled()?
        {
            return Err(Diagnostic::input("the input goes on after its one case")
                .quote(extra.quote_whole(), "nothing should be here")
                .help("for several, the scenario needs `input cases`"));
        }
        let fields = format
            .items
            .iter()
            .flat_map(Item::slots)
            .map(|slot| (slot, std::mem::take(self.evaluator.slot(slot))))
            .collect();
        Ok(Some(Case { fields, quotes: std::mem::take(&mut self.case.quotes), ..self.case }))
    }

    /// Passes over a heading, and reads the number of cases.
    fn open(&mut self) -> Fallible<()> {
        if !self.is_exact() {
            self.skip_heading()?;
        }
        if self.source.peek_filled_from(0)?.is_none() {
            return Err(Diagnostic::input("the input is empty")
                .label(self.format.items[0].span, "this is expected first"));
        }
        let Cases::Counted(limits) = &self.format.cases else { return Ok(()) };
        let line = self.source.take_filled()?.ok_or_else(|| self.cut_off("the number of cases"))?;
        let wrong = |_| {
            Diagnostic::input("the first line must be the number of cases")
                .quote(line.quote_whole(), "not a whole number")
        };
        let count: usize = line.text.trim().parse().map_err(wrong)?;
        if self.is_exact() {
            exact::expect_spacing(&line, "")?;
            exact::expect_plain_number(&line.text, Token::Int, || line.quote_whole())?;
        }
        if let Some(limits) = limits {
            self.check_limits(&Value::count(count), limits, "the number of cases", || {
                line.quote_whole()
            })?;
        }
        self.promised = Some((count, line.quote_whole()));
        Ok(())
    }

    fn has_another_case(&mut self) -> Fallible<bool> {
        let read = self.case.number;
        if let Cases::One = self.format.cases {
            return Ok(read == 0);
        }
        let next = self.source.peek_filled()?.cloned();
        match (&self.format.cases, &self.promised, next) {
            (_, Some((count, promise)), next) if (read < *count) != next.is_some() => {
                let found = if next.is_some() {
                    "it has more".to_owned()
                } else {
                    format!("it ends after {read}")
                };
                let fault = Diagnostic::input(format!(
                    "the input promises {}, but {found}",
                    counted(count, "case")
                ))
                .quote(promise.clone(), "promised here");
                Err(next.into_iter().fold(fault, |fault, line| {
                    fault.quote(line.quote_whole(), format!("case {} would start here", read + 1))
                }))
            }
            (Cases::Until(sentinel), ..) => {
                let is_over = self.take_sentinel(sentinel, Some(Place::BeforeSentinel))?;
                if is_over && let Some(extra) = self.source.peek_filled()?.map(Line::quote_whole) {
                    self.repair(Notice::Sentinel, || {
                        Diagnostic::warning(format!(
                            "what follows the closing `{sentinel}` is ignored"
                        ))
                        .quote(extra, "from here")
                    })?;
                }
                Ok(!is_over)
            }
            (.., next) => Ok(next.is_some()),
        }
    }

    /// Whether the sentinel comes next. The end of the input, or a last line that is the sentinel
    /// cut short, stands for it.
    pub(super) fn take_sentinel(&mut self, sentinel: &str, place: Option<Place>) -> Fallible<bool> {
        let wanted: Vec<&str> = sentinel.split_whitespace().collect();
        let Some(line) = self.source.peek_filled()?.cloned() else {
            self.repair(Notice::Sentinel, || {
                Diagnostic::warning(format!("the input ends without its closing `{sentinel}`"))
            })?;
            return Ok(true);
        };
        let found: Vec<&str> = line.text.split_whitespace().take(wanted.len() + 1).collect();
        if found != wanted {
            if !wanted.starts_with(&found) || self.source.peek_filled_from(1)?.is_some() {
                return Ok(false);
            }
            self.repair(Notice::Sentinel, || {
                Diagnostic::warning(format!("the last line is taken for the closing `{sentinel}`"))
                    .quote(line.quote_whole(), "cut short")
            })?;
        }
        place.into_iter().for_each(|place| self.source.arrive_at(place));
        self.source.take()?;
        if self.is_exact() {
            exact::expect_text(&line.text, sentinel, 0, |bytes| line.quote(bytes))?;
        }
        Ok(true)
    }

    pub(super) fn items(&mut self, items: &'r [Item], sequel: Sequel<'r>) -> Fallible<()> {
        for (index, item) in items.iter().enumerate() {
            let sequel = if index + 1 < items.len() { Sequel::More(None) } else { sequel };
            self.source.arrive_at(Place::BeforeItem(item.span));
            let read = match &item.kind {
                ItemKind::Line(parts) => self.line(parts),
                ItemKind::Grid(format) => self.grid(format, sequel),
                ItemKind::Records(records) => self.records(records, sequel),
                ItemKind::Rest(slot, letters) => self.rest(*slot, letters, sequel),
            };
            read.map_err(|fault| {
                if fault.labels.is_empty() && fault.quotes.is_empty() {
                    fault.label(item.span, "while reading this")
                } else {
                    fault
                }
            })?;
        }
        Ok(())
    }

    /// A size or a count, which cannot be negative.
    pub(super) fn amount(&mut self, expr: &Expr, what: &str) -> Fallible<usize> {
        let amount = self.evaluator.evaluate(expr)?.as_int();
        usize::try_from(amount).map_err(|_| {
            self.with_origin(Diagnostic::input(format!("{what} cannot be {amount}")), expr)
        })
    }

    /// Shows the input's numbers that the expression reads.
    pub(super) fn with_origin(&self, fault: Fault, expr: &Expr) -> Fault {
        let read = self.case.quotes.iter().filter(|(slot, _)| expr.loads(*slot));
        let fault = read.fold(fault, |fault, (_, quote)| fault.quote(quote.clone(), "given here"));
        if expr.reads().is_empty() { fault.label(expr.span, "given here") } else { fault }
    }

    pub(super) fn cut_off(&self, missing: &str) -> Fault {
        let fault = Diagnostic::input(format!("the input ends before {missing}"));
        self.source
            .latest
            .iter()
            .fold(fault, |fault, line| fault.quote(line.quote_whole(), "the last line"))
    }

    /// Warns of a value past the puzzle's limits. The run goes on with it, unless reading exactly.
    pub(super) fn check_limits(
        &mut self,
        value: &Value,
        limits: &Limits,
        what: impl std::fmt::Display,
        quote: impl FnOnce() -> Quote,
    ) -> Fallible<()> {
        let (low, high) =
            (self.evaluator.evaluate(&limits.low)?, self.evaluator.evaluate(&limits.high)?);
        if (*value < low || *value > high) && self.is_first(Notice::PastLimits) {
            let warning = Diagnostic::warning(format!(
                "{what} is {value}, outside the puzzle's limits of {low}..{high}"
            ));
            let warning = warning.quote(quote(), "");
            if self.is_exact() {
                return Err(Box::new(Diagnostic { cause: Cause::Input, ..*warning }));
            }
            self.warnings.push(self.case.blame(warning));
        }
        Ok(())
    }

    fn is_first(&mut self, notice: Notice) -> bool {
        let is_first = !self.noticed.contains(&notice);
        self.noticed.extend(is_first.then_some(notice));
        is_first
    }

    /// Allows a repair with a warning, or refuses it when reading strictly.
    pub(super) fn repair(
        &mut self,
        notice: Notice,
        warning: impl FnOnce() -> Fault,
    ) -> Fallible<()> {
        if self.strictness != Strictness::Repair {
            return Err(warning().unrepaired(Cause::Input));
        }
        if self.is_first(notice) {
            self.warnings.push(warning());
        }
        Ok(())
    }
}
