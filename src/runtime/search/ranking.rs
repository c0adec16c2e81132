//! Learns an order of keys that every tick follows: a lexicographic ranking function.
//!
//! It starts as the order of the keys themselves. Each tick that goes against it is remembered, and
//! the fields are then put into another order of significance, each counting up or down.

use std::cmp::Ordering;

use crate::lir::Word;
use crate::runtime::frame::FieldRegisters;

/// More kinds of tick than this are taken as a sign that there is no order.
const MOST_CHANGES: usize = 32;

#[derive(Default)]
pub struct Ranking {
    /// For each tick that was against the order, which way each field went.
    changes: Vec<Vec<Ordering>>,
    /// The fields that decide, the most significant first, each with whether it counts down.
    deciding: Vec<(usize, bool)>,
}

impl Ranking {
    pub fn deciding_fields(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.deciding.iter().map(|(field, _)| *field)
    }

    /// The bits in which a key differs from its rank.
    pub fn flips(&self, fields: &[FieldRegisters]) -> Word {
        let down = self.deciding.iter().filter(|(_, counts_down)| *counts_down);
        down.fold(0, |flips, (field, _)| flips | fields[*field].mask << fields[*field].shift)
    }

    /// Takes in a tick between two keys, and says whether there is still an order.
    pub fn learn(&mut self, fields: &[FieldRegisters], from: Word, to: Word) -> bool {
        let way = |field: &FieldRegisters| field.of(to).cmp(&field.of(from));
        self.changes.push(fields.iter().map(way).collect());
        self.deciding.clear();
        let mut undecided: Vec<&Vec<Ordering>> = self.changes.iter().collect();
        while !undecided.is_empty() {
            let goes = |field: usize, way| undecided.iter().any(|change| change[field] == way);
            let one_way = |field| goes(field, Ordering::Less) != goes(field, Ordering::Greater);
            // The most significant field stays so if it can, which keeps rows above columns.
            let candidates = (0..fields.len()).filter(|field| one_way(*field));
            let Some(field) = candidates.max_by_key(|field| fields[*field].shift) else {
                self.deciding.clear();
                return false;
            };
            self.deciding.push((field, goes(field, Ordering::Less)));
            undecided.retain(|change| change[field] == Ordering::Equal);
        }
        self.changes.len() <= MOST_CHANGES
    }
}
