//! Splits the input into cases, and reads each case's items in order.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::rc::Rc;

use super::cells::Letters;
use super::exact::{self, Proofreader};
use super::layout::{Layout, Place};
use super::source::{Line, Source};
use super::{Case, Evaluator, Packed, Strictness, comments, plain};
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault, Quote, counted};
use crate::ir::{Cases, Expr, InputFormat, Item, ItemKind, Limits, Slot, SlotInfo, Slots, Token};
use crate::value::Value;

/// The kinds of warning. An input gets each at most once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notice {
    PastLimits,
    Closing,
    Heading,
    /// Cells in the wrong case, spaced out, or prettified by a page.
    Cells,
    /// A spreadsheet's or a program's way to write a grid or a line.
    Notation,
    /// Cells that look like such a notation, and are read as they stand.
    Doubt,
    Fence,
    LineBreaks,
    LostLayout,
}

/// What may come after an item, which decides where a grid or a list with no size ends.
#[derive(Clone, Copy)]
pub enum Sequel<'f> {
    Nothing,
    /// These items, which may be those of the next case or record, or else the closing text.
    More {
        next: &'f [Item],
        closing: Option<&'f str>,
    },
}

pub struct Reader<'r, E> {
    pub(super) format: &'r InputFormat,
    pub(super) source: Source<'r>,
    pub(super) evaluator: E,
    pub(super) case: Case,
    pub(super) packed: Vec<Slot>,
    /// The other slots that a case gives values to.
    fields: Vec<Slot>,
    /// That of each grid that has been read.
    pub(super) alphabets: BTreeMap<Slot, Rc<Letters>>,
    /// Room for `clean_case`.
    pub(super) scanned: Packed,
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
    ) -> Self
    where
        E: 'r,
    {
        let case = Case { is_one_of_many: !matches!(format.cases, Cases::One), ..Case::default() };
        let filter =
            comments::filter(format, evaluator.another(), strictness == Strictness::Repair);
        let mut source = Source::new(bytes, filter);
        source.skips_lines = !format.comments.is_empty();
        source.proofreader = (strictness == Strictness::Exact).then(Proofreader::default);
        Self {
            format,
            packed: Vec::new(),
            fields: format.items.iter().flat_map(Item::slots).collect(),
            alphabets: BTreeMap::new(),
            scanned: Packed::default(),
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
    ) -> Self
    where
        E: 'r,
    {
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
        let case = self.read_case();
        if let Some(fence) = self.source.fence.take() {
            self.warn(Notice::Fence, || {
                Diagnostic::warning("Markdown's code fences are ignored").quote(fence, "")
            });
        }
        case.map_err(|fault| match is_first && self.source.looks_binary {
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
        let next = self.case.number + 1;
        let may_come = match &self.promised {
            Some((count, _)) => next <= *count,
            None => !matches!(format.cases, Cases::One),
        };
        if may_come && self.clean_case(next)? {
            self.case.number = next;
            return Ok(Some(self.take_case()));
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
            Cases::Until(closing) => Sequel::More { next: &format.items, closing: Some(closing) },
            _ => Sequel::More { next: &format.items, closing: None },
        };
        let taken = self.source.lines_taken;
        self.items(&format.items, sequel).map_err(|fault| self.case.blame(fault))?;
        if matches!(format.cases, Cases::Until(_) | Cases::ToTheEnd) {
            self.expect_progress(taken, "case")?;
        }
        if let (Sequel::Nothing, false) = (sequel, format.items.is_empty())
            && let Some(extra) = self.source.peek_filled()?
        {
            return Err(Diagnostic::input("the input goes on after its one case")
                .quote(extra.quote_whole(), "nothing should be here")
                .help("for several, the scenario needs `input cases`"));
        }
        Ok(Some(self.take_case()))
    }

    fn take_case(&mut self) -> Case {
        let take = |slot: &Slot| (*slot, std::mem::take(self.evaluator.slot(*slot)));
        let fields = self.fields.iter().map(take).collect();
        let packed = std::mem::take(&mut self.case.packed);
        Case { fields, packed, quotes: std::mem::take(&mut self.case.quotes), ..self.case }
    }

    /// From now on, gives a list of records as `Case::packed`, unless a size or a limit reads it.
    pub fn pack_lists(&mut self, slots: &Slots<SlotInfo>) {
        let exprs: Vec<&Expr> = self.format.items.iter().flat_map(Item::exprs).collect();
        for item in &self.format.items {
            if let ItemKind::Records(records) = &item.kind
                && !records.fields.is_empty()
                && records.fields.iter().all(|field| Packed::suits(&slots[*field].ty))
                && !exprs.iter().any(|expr| expr.loads(records.slot))
            {
                self.packed.push(records.slot);
            }
        }
        self.fields.retain(|slot| !self.packed.contains(slot));
    }

    /// A case or record that has read no line would be read again for ever.
    pub(super) fn expect_progress(&mut self, taken_before: usize, what: &str) -> Fallible<()> {
        if self.source.lines_taken > taken_before {
            return Ok(());
        }
        let line = self.source.peek_filled()?.map(Line::quote_whole);
        let fault = Diagnostic::input(format!("this line cannot begin a {what}"));
        Err(line.into_iter().fold(fault, |fault, line| fault.quote(line, "")))
    }

    /// Skips a heading, and reads the number of cases.
    fn open(&mut self) -> Fallible<()> {
        if !self.is_exact() {
            self.skip_heading()?;
        }
        let first_needed = self.format.items.iter().find(|item| !item.is_optional());
        if self.source.peek_filled_from(0)?.is_none()
            && let Some(first) = first_needed
        {
            let message = match self.source.comments_read {
                0 => "the input is empty",
                _ if self.format.comments.is_empty() => "the input is empty",
                _ => "the input holds only lines that the scenario skips",
            };
            return Err(Diagnostic::input(message).label(first.span, "this is expected first"));
        }
        let Cases::Counted(limits) = &self.format.cases else { return Ok(()) };
        let line = self.source.take_filled()?.ok_or_else(|| self.cut_off("the number of cases"))?;
        let wrong = |_| {
            Diagnostic::input("the first line must be the number of cases")
                .quote(line.quote_whole(), "not a whole number")
        };
        let plain = plain::separated(&line.text, &[], " ").unwrap_or_default();
        let count: usize = line.text.trim().parse().or_else(|_| plain.parse()).map_err(wrong)?;
        if plain != line.text.trim() && !self.is_exact() && line.text.trim().parse() != Ok(count) {
            self.repair_line(&line, &plain)?;
        }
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
        let next = self.source.peek_filled()?;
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
            (Cases::Until(closing), ..) => Ok(!self.take_last_closing(closing)?),
            (.., next) => Ok(next.is_some()),
        }
    }

    pub(super) fn items(&mut self, items: &'r [Item], sequel: Sequel<'r>) -> Fallible<()> {
        for (index, item) in items.iter().enumerate() {
            let next = &items[index + 1..];
            let sequel =
                if next.is_empty() { sequel } else { Sequel::More { next, closing: None } };
            self.source.arrive_at(Place::BeforeItem(item.span));
            let read = match &item.kind {
                ItemKind::Line(parts) => self.line(parts, next.first().and_then(Item::as_line)),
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
        let low = self.evaluator.evaluate(&limits.low)?;
        let high = self.evaluator.evaluate(&limits.high)?;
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

    pub(super) fn has_noticed(&self, notice: Notice) -> bool {
        self.noticed.contains(&notice)
    }

    fn is_first(&mut self, notice: Notice) -> bool {
        let is_first = !self.has_noticed(notice);
        if is_first {
            self.noticed.push(notice);
        }
        is_first
    }

    /// Points out what may not be meant. Nothing is repaired, so strict reading goes on too.
    pub(super) fn warn(&mut self, notice: Notice, warning: impl FnOnce() -> Fault) {
        if self.is_first(notice) {
            self.warnings.push(warning());
        }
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
        self.warn(notice, warning);
        Ok(())
    }
}
