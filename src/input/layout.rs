//! What a format leaves open and a judge's files do not: blank lines, and what parts a list's items.
//!
//! The scenario's samples show both. The exact reader holds an input to them, and the generator
//! writes by them.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::ir::{Cases, InputFormat, Item, ItemKind, Slot};

/// Where blank lines may stand. Of several that meet between two lines, the first counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    BeforeItem(Span),
    BetweenCases,
    BetweenRecords(Slot),
    BetweenLevels(Slot),
    BeforeSentinel,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub(super) blank_lines: BTreeMap<Place, usize>,
    /// Between the items of a list, or the rows of a spaced grid.
    pub(super) separators: BTreeMap<Slot, String>,
}

impl Layout {
    pub fn blank_lines(&self, place: Place) -> usize {
        self.blank_lines.get(&place).copied().unwrap_or(0)
    }

    pub fn between_items(&self, list: Slot) -> &str {
        self.separators.get(&list).map_or(" ", String::as_str)
    }

    pub fn between_rows(&self, grid: Slot) -> &str {
        self.separators.get(&grid).map_or("\n", String::as_str)
    }

    /// Where no sample has shown otherwise, a blank line follows an item that needs one to end.
    pub fn completed(mut self, format: &InputFormat) -> Self {
        // A sample of one case still shows what stands before each case, or after each.
        let like_between_cases = match (&format.cases, format.items.first()) {
            (Cases::Counted(_), Some(first)) => Place::BeforeItem(first.span),
            _ => Place::BeforeSentinel,
        };
        if let lines @ 1.. = self.blank_lines(like_between_cases) {
            self.blank_lines.entry(Place::BetweenCases).or_insert(lines);
        }
        self.close_open_ends(&format.items, Place::BetweenCases);
        self
    }

    /// Says whether the items are just one, and that needs a blank line to end.
    fn close_open_ends(&mut self, items: &[Item], after_last: Place) -> bool {
        let mut is_open = false;
        for (index, item) in items.iter().enumerate() {
            is_open = match &item.kind {
                ItemKind::Line(_) => false,
                ItemKind::Rest(..) => true,
                ItemKind::Grid(grid) => grid.size[0].is_none(),
                ItemKind::Records(records) => {
                    let between = Place::BetweenRecords(records.slot);
                    // The last record would run on into the first of the next list.
                    let runs_on = self.close_open_ends(&records.items, between) && items.len() == 1;
                    records.until.is_none() && (records.count.is_none() || runs_on)
                }
            };
            if is_open {
                let next = items.get(index + 1).map(|next| Place::BeforeItem(next.span));
                self.blank_lines.entry(next.unwrap_or(after_last)).or_insert(1);
            }
        }
        is_open && items.len() == 1
    }
}
