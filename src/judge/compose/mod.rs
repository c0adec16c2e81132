//! Walks a format to write one case, keeping all that it can of an older draft and drawing the rest.
//!
//! A field that gives a later item's length follows that item. So a row that was cut from a draft's
//! board lowers `rows`, and `--size 8x12` sets it, by the same means: a `Wish`.

mod grid;
mod line;

use super::draft::Draft;
use super::page::Page;
use super::size::{Size, UNSTATED};
use crate::chance::Dice;
use crate::diagnostic::{Cause, Diagnostic, Fallible};
use crate::engine::Machine;
use crate::input::{Evaluator, Place};
use crate::ir::{Expr, ExprKind, Item, ItemKind, Limits, LinePart, Records, Slot, SlotSet};
use crate::value::Value;

/// The most cells that a case may have. A list's item counts as several.
pub const ROOM: usize = 1 << 25;
const CELLS_AN_ITEM: usize = 16;
const TRIES_A_RECORD: usize = 100;

/// A length in the format, and the value that it should come to.
type Wish<'f> = (&'f Expr, i64);

pub struct Composer<'c, 's> {
    pub machine: &'c mut Machine<'s>,
    pub page: Page<'c>,
    pub dice: &'c mut Dice,
    /// Draws the lengths, so that they can stay while the rest is drawn again.
    pub length_dice: Dice,
    pub size: Size,
    pub slack: i64,
    /// Numbers that favour the ends of their range seldom all differ, which may be required.
    pub draws_evenly: bool,
    /// The fields that lengths and upper limits depend on.
    pub measures: &'c SlotSet,
    /// What the requirements say about the lengths of fields, and about integers.
    pub amounts: &'c [(Slot, Limits)],
    /// Those of the whole case.
    pub requirements: &'c [(Expr, Expr)],
    pub room: usize,
}

impl Composer<'_, '_> {
    pub fn items(&mut self, items: &[Item], old: Option<&Draft>) -> Fallible<Draft> {
        let mut wishes = Vec::new();
        gather_wishes(items, old, self.size, &mut wishes);
        let drafts = items.iter().enumerate().map(|(index, item)| {
            let old = child(old, index);
            self.page.arrive_at(Place::BeforeItem(item.span));
            let draft = match &item.kind {
                ItemKind::Line(parts) => {
                    self.line(parts, old, &wishes).and_then(|line| self.screen().map(|()| line))
                }
                ItemKind::Grid(format) => self.grid(format, old.and_then(Draft::as_board)),
                ItemKind::Records(records) => self.records(records, old),
                ItemKind::Rest(slot, letters) => {
                    let lengths = self.lengths_of(*slot, UNSTATED)?;
                    let (draft, text) = self.word(letters, lengths, old)?;
                    self.page.line(&text);
                    *self.machine.slot(*slot) = Value::text(text);
                    Ok(draft)
                }
            };
            draft.map_err(|fault| if fault.labels.is_empty() { fault.at(item.span) } else { fault })
        });
        drafts.collect::<Fallible<_>>().map(Draft::Group)
    }

    fn records(&mut self, records: &Records, old: Option<&Draft>) -> Fallible<Draft> {
        let lengths = self.lengths_of(records.slot, UNSTATED)?;
        let count = self.list_length(records.count.as_ref(), lengths, old)?;
        let mut drafts = Vec::new();
        let mut values = Vec::new();
        for index in 0..count {
            if index > 0 {
                self.page.arrive_at(Place::BetweenRecords(records.slot));
            }
            drafts.push(self.valid_record(records, child(old, index))?);
            let fields = records.fields.iter().map(|slot| std::mem::take(self.machine.slot(*slot)));
            values.push(Value::tuple(fields.collect()));
        }
        records.until.iter().for_each(|sentinel| self.page.line(sentinel));
        *self.machine.slot(records.slot) = Value::list(values);
        Ok(Draft::List(drafts))
    }

    /// Each record is drawn again by itself, because many would never all be valid at once.
    fn valid_record(&mut self, records: &Records, old: Option<&Draft>) -> Fallible<Draft> {
        let bookmark = self.page.bookmark();
        let room = self.room;
        let mut record = self.record(records, old);
        for _ in 1..TRIES_A_RECORD {
            if !record.as_ref().is_err_and(|fault| fault.cause != Cause::Limit) {
                break;
            }
            self.page.go_back(bookmark);
            self.room = room;
            record = self.record(records, None);
        }
        record
    }

    fn record(&mut self, records: &Records, old: Option<&Draft>) -> Fallible<Draft> {
        let draft = self.items(&records.items, old)?;
        records.requirements.iter().try_for_each(|requirement| self.require(requirement))?;
        Ok(draft)
    }

    fn require(&mut self, (condition, message): &(Expr, Expr)) -> Fallible<()> {
        if self.machine.evaluate(condition)?.as_bool() {
            return Ok(());
        }
        let message = self.machine.evaluate(message)?.to_string();
        Err(Diagnostic::input(message).label(condition.span, "required here"))
    }

    /// Tests what the opening lines alone decide, such as `rows * cols <= 200_000`, before any
    /// work goes into a grid that is too large.
    fn screen(&mut self) -> Fallible<()> {
        let hides_reads =
            |expr: &Expr| matches!(expr.kind, ExprKind::Run(..) | ExprKind::Cached(..));
        for requirement @ (condition, message) in self.requirements {
            let mut is_known = |expr: &Expr| {
                !expr.contains(&hides_reads)
                    && expr.reads().into_iter().all(|slot| *self.machine.slot(slot) != Value::Unset)
            };
            if self.room == ROOM && is_known(condition) && is_known(message) {
                self.require(requirement)?;
            }
        }
        Ok(())
    }

    fn integer_limits(&mut self, limits: Option<&Limits>) -> Fallible<(i64, i64)> {
        let Some(Limits { low, high, span }) = limits else { return Ok(UNSTATED) };
        let low = self.machine.evaluate(low)?.as_int();
        let high = self.machine.evaluate(high)?.as_int();
        if low > high {
            return Err(Diagnostic::input(format!("nothing lies in {low}..{high}")).at(*span));
        }
        Ok((low, high))
    }

    fn lengths_of(&mut self, field: Slot, unstated: (i64, i64)) -> Fallible<(i64, i64)> {
        self.amounts_of(field, unstated).map(|(low, high)| (low.max(0), high.max(0)))
    }

    /// The limits on a field's length or value. `unstated` stands in for an end that no requirement gives.
    fn amounts_of(&mut self, field: Slot, unstated: (i64, i64)) -> Fallible<(i64, i64)> {
        let (mut low, mut high) = (i64::MIN, i64::MAX);
        for (_, limits) in self.amounts.iter().filter(|(slot, _)| *slot == field) {
            low = low.max(self.machine.evaluate(&limits.low)?.as_int());
            high = high.min(self.machine.evaluate(&limits.high)?.as_int());
        }
        // A stated end that lies beyond the stand-in keeps the stand-in's width.
        let width = unstated.1 - unstated.0;
        Ok(match (low, high) {
            (i64::MIN, i64::MAX) => unstated,
            (i64::MIN, _) if high < unstated.0 => (high.saturating_sub(width), high),
            (i64::MIN, _) => (unstated.0, high),
            (_, i64::MAX) if low >= unstated.1 => (low, low.saturating_add(width)),
            (_, i64::MAX) => (low, unstated.1),
            _ => (low, high.max(low)),
        })
    }

    /// A length that nothing before it gives.
    fn free_length(&mut self, limits: (i64, i64), old: Option<i64>) -> i64 {
        let (low, high) = self.size.lengths(limits);
        match old {
            Some(old) => old.clamp(low, high),
            None => self.size.draw_length((low, high), self.slack, &mut self.length_dice),
        }
    }

    fn list_length(
        &mut self,
        stated: Option<&Expr>,
        limits: (i64, i64),
        old: Option<&Draft>,
    ) -> Fallible<usize> {
        let length = match stated {
            Some(stated) => self.machine.evaluate(stated)?.as_int(),
            None => self.free_length(limits, old.map(|old| old.children().len() as i64)),
        };
        let length = usize::try_from(length)
            .map_err(|_| Diagnostic::input(format!("a list cannot have {length} items")))?;
        self.take_room(length.saturating_mul(CELLS_AN_ITEM))?;
        Ok(length)
    }

    fn take_room(&mut self, cells: usize) -> Fallible<()> {
        let too_large = || {
            let items = ROOM / CELLS_AN_ITEM;
            Diagnostic::input(format!(
                "a generated case is limited to {ROOM} cells or {items} items"
            ))
            .help("ask for a smaller `--size`")
        };
        self.room = self.room.checked_sub(cells).ok_or_else(too_large)?;
        Ok(())
    }
}

fn child(draft: Option<&Draft>, index: usize) -> Option<&Draft> {
    draft?.children().get(index)
}

fn gather_wishes<'f>(
    items: &'f [Item],
    old: Option<&Draft>,
    size: Size,
    wishes: &mut Vec<Wish<'f>>,
) {
    let length = |list: Option<&Draft>| list.map(|list| list.children().len() as i64);
    for (index, item) in items.iter().enumerate() {
        let old = child(old, index);
        match &item.kind {
            ItemKind::Line(parts) => {
                for (index, field) in parts.iter().filter_map(LinePart::as_field).enumerate() {
                    wishes.extend(field.count.iter().flatten().zip(length(child(old, index))));
                }
            }
            ItemKind::Records(records) => {
                wishes.extend(records.count.as_ref().zip(length(old)));
                gather_wishes(&records.items, child(old, 0), size, wishes);
            }
            ItemKind::Grid(format) => {
                let sides = grid::wished_sides(old.and_then(Draft::as_board), size);
                let axes = format.size.iter().rev().zip(sides.into_iter().rev());
                wishes.extend(axes.filter_map(|(stated, side)| stated.as_ref().zip(side)));
            }
            ItemKind::Rest(..) => {}
        }
    }
}

/// Adds the slots that the items' lengths and upper limits read.
pub fn gather_measures(items: &[Item], measures: &mut SlotSet) {
    for item in items {
        let exprs: Vec<&Expr> = match &item.kind {
            ItemKind::Line(parts) => {
                let fields = parts.iter().filter_map(LinePart::as_field);
                fields
                    .flat_map(|field| {
                        field
                            .count
                            .iter()
                            .flatten()
                            .chain(field.limits.iter().map(|limits| &limits.high))
                    })
                    .collect()
            }
            ItemKind::Records(records) => {
                gather_measures(&records.items, measures);
                records.count.iter().collect()
            }
            ItemKind::Grid(format) => format
                .size
                .iter()
                .flatten()
                .chain(format.limits.iter().flatten().map(|limits| &limits.high))
                .collect(),
            ItemKind::Rest(..) => Vec::new(),
        };
        measures.extend(exprs.into_iter().flat_map(Expr::reads));
    }
}
