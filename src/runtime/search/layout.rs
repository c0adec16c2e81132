//! Packs a state's fields into the bits of a few words.
//!
//! A position's field is as wide as the grid, and a variable's as its declared range. Any other
//! field starts narrow, around its first value. When a value does not fit, the field grows and the
//! search starts again, so an undeclared counter costs a few false starts and no more bits than it
//! needs. A second position starts as a distance from the first, which is short if they move together.

use super::alphabet::FIRST_ROOM;
use super::ranking::Ranking;
use crate::analysis::keys::{Field, FieldKind};
use crate::lir::Word;
use crate::runtime::frame::FieldRegisters;
use crate::value::Point;

/// A distance from another position is given up if it needs more bits than this.
const MOST_RELATIVE_BITS: u32 = 3;

/// Up to this many bits, a field gets only one to spare.
const FEW_BITS: u32 = 10;

/// All that a layout depends on, but for what it has learnt.
pub struct Occasion {
    pub grid: Option<Point>,
    /// The greatest value of the clock's field, as far as that is known.
    pub clock: Word,
    /// The most bits of a key that can index a table.
    pub dense_bits: u32,
    /// Each field's value after `setup`, if that is where its bounds are measured from.
    pub origins: Vec<Word>,
}

#[derive(Clone, Copy, Default)]
struct Learnt {
    /// The least and the greatest offset from the field's origin that it has room for.
    bounds: Option<(i128, i128)>,
    /// The same for those that have not fitted.
    needed: (i128, i128),
    is_absolute: bool,
    /// Whether a position has gone far enough to be given the whole grid.
    roams: bool,
}

#[derive(Default)]
pub struct Layout {
    pub fields: Vec<FieldRegisters>,
    /// For each field, the word of the key that it is in.
    pub words: Vec<usize>,
    /// The bits in use in the last word.
    pub bits: u32,
    learnt: Vec<Learnt>,
    /// What a pool has before it has needed more.
    pool_bits: u32,
    pub ranking: Ranking,
    /// `None` if the layout must be made again.
    pub occasion: Option<Occasion>,
}

fn bits_for(greatest: i128) -> u32 {
    (i128::BITS - greatest.max(0).leading_zeros()).min(Word::BITS)
}

impl Layout {
    /// The origin of a field, and its least and greatest offset from that.
    fn bounds(&self, index: usize, field: &Field, occasion: &Occasion) -> (Word, i128, i128) {
        let learnt = self.learnt[index];
        let extent = |axis: usize| occasion.grid.map_or(1, |size| size[axis]);
        let (origin, low, high) = match field.kind {
            FieldKind::Coordinate { axis, is_proved: true } => (0, 0, extent(axis) - 1),
            FieldKind::Coordinate { axis, .. } => (0, -1, extent(axis)),
            FieldKind::Offset { .. } if self.is_relative(index, field) => (0, -1, 2),
            FieldKind::Offset { axis } if learnt.roams => (0, 0, extent(axis) - 1),
            FieldKind::Offset { .. } => (occasion.origins[index], -1, 2),
            FieldKind::Bounded(low, high) | FieldKind::Likely(low, high) => (0, low, high),
            FieldKind::Number => (occasion.origins[index], 0, 3),
            FieldKind::Pooled => (0, 0, (1 << self.pool_bits) - 1),
            FieldKind::Letter => (0, 0, FIRST_ROOM as Word - 1),
            FieldKind::Clock => (0, 0, occasion.clock),
        };
        let (least, greatest) = learnt.bounds.unwrap_or((low.into(), high.into()));
        (origin, least.min(low.into()), greatest.max(high.into()))
    }

    fn is_relative(&self, index: usize, field: &Field) -> bool {
        field.base.is_some() && !self.learnt[index].is_absolute
    }

    /// Many pools need few numbers. So they start with fewer bits than usual if that lets a key index a table.
    fn room_for_pools(&self, fields: &[Field], occasion: &Occasion) -> u32 {
        const USUAL: u32 = 10;
        let mut pools = 0;
        let mut others = 0;
        for (index, field) in fields.iter().enumerate() {
            let (_, low, high) = self.bounds(index, field, occasion);
            match field.kind {
                FieldKind::Pooled => pools += 1,
                _ => others += bits_for(high - low),
            }
        }
        let each = occasion.dense_bits.saturating_sub(others) / u32::max(pools, 1);
        if (2..USUAL).contains(&each) { each } else { USUAL }
    }

    /// Keys that lie close together should be those of states that follow each other. So positions
    /// get the lowest bits, with columns below rows, and pools the highest, but for the fields that the
    /// ranking needs there.
    pub fn arrange(&mut self, fields: &[Field], occasion: Occasion) {
        self.learnt.resize(fields.len(), Learnt::default());
        self.fields.resize(fields.len(), FieldRegisters::default());
        self.words.resize(fields.len(), 0);
        self.pool_bits = self.room_for_pools(fields, &occasion);
        let mut order: smallvec::SmallVec<[usize; 8]> = (0..fields.len()).collect();
        tiny_sort::stable::sort_by_key(&mut order, |index| match fields[*index].kind {
            FieldKind::Coordinate { axis, .. } | FieldKind::Offset { axis }
                if !self.is_relative(*index, &fields[*index]) =>
            {
                (0, (*index + 2 - axis) * 3 + 2 - axis)
            }
            FieldKind::Pooled => (2, *index),
            _ => (1, *index),
        });
        order.retain(|index| self.ranking.deciding_fields().all(|own| own != *index));
        order.extend(self.ranking.deciding_fields().rev());
        let mut word = 0;
        self.bits = 0;
        for index in order {
            let (origin, low, high) = self.bounds(index, &fields[index], &occasion);
            let bits = bits_for(high - low);
            if self.bits + bits > Word::BITS {
                word += 1;
                self.bits = 0;
            }
            self.words[index] = word;
            self.fields[index] = FieldRegisters {
                bias: origin.wrapping_add(low as Word),
                shift: (self.bits % Word::BITS).into(),
                mask: ((1_u128 << bits) - 1) as Word,
                relative: -Word::from(self.is_relative(index, &fields[index])),
                ..self.fields[index]
            };
            self.bits += bits;
        }
        self.occasion = Some(occasion);
    }

    /// Makes the field hold this value from the next attempt on, with room to spare. A relative
    /// field's value is the distance.
    pub fn widen(&mut self, index: usize, field: &Field, value: Word) {
        let occasion = self.occasion.take().expect("the layout was in use");
        let (origin, low, high) = self.bounds(index, field, &occasion);
        let offset = i128::from(value.wrapping_sub(origin));
        let mut learnt = self.learnt[index];
        learnt.needed = (learnt.needed.0.min(offset), learnt.needed.1.max(offset));
        // Spare room would otherwise add up in a small number that goes both ways.
        let is_small = field.kind == FieldKind::Number && bits_for(high - low) < FEW_BITS;
        let (low, high) = if is_small { learnt.needed } else { (low, high) };
        let bits = bits_for(offset.max(high) - offset.min(low));
        let is_on_grid =
            |axis: usize| occasion.grid.is_some_and(|size| (0..size[axis]).contains(&value));
        self.learnt[index] = match field.kind {
            _ if self.is_relative(index, field) && bits > MOST_RELATIVE_BITS => {
                Learnt { is_absolute: true, ..Learnt::default() }
            }
            FieldKind::Offset { axis }
                if !self.is_relative(index, field) && !learnt.roams && is_on_grid(axis) =>
            {
                Learnt { bounds: None, roams: true, ..learnt }
            }
            kind => {
                // A few bits decide whether a table fits. Past that, a false start is what costs.
                let roomy = match bits {
                    _ if self.is_relative(index, field) || kind == FieldKind::Letter => bits,
                    _ if kind == FieldKind::Pooled => bits + 5,
                    _ if bits <= FEW_BITS => bits + 1,
                    ..15 => bits + bits / 2,
                    _ => 2 * bits + 4,
                };
                let span = (1_i128 << roomy.min(Word::BITS)) - 1;
                let spare = span - (offset.max(high) - offset.min(low)).min(span);
                // A field that has gone both ways from its origin gets its room on both sides.
                let below = if offset < low {
                    spare - spare / 4
                } else if low < -1 || is_small && low < 0 {
                    spare / 4
                } else {
                    0
                };
                let least = offset.min(low) - below;
                Learnt { bounds: Some((least, least + span)), ..learnt }
            }
        };
    }

    /// Gives a field the room that another has learnt, as well as its own.
    pub fn widen_like(&mut self, index: usize, model: usize) {
        let [own, more] = [index, model].map(|field| self.learnt[field].needed);
        self.learnt[index].needed = (own.0.min(more.0), own.1.max(more.1));
        let both = [index, model].into_iter().filter_map(|field| self.learnt[field].bounds);
        self.learnt[index].bounds =
            both.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
    }

    /// The field's value in the key.
    #[inline]
    pub fn value(&self, fields: &[Field], index: usize, key: &[Word]) -> Word {
        let own = |index: usize| self.fields[index].of(key[self.words[index]]);
        match fields[index].base {
            Some(base) if self.fields[index].relative != 0 => own(index).wrapping_add(own(base)),
            _ => own(index),
        }
    }
}
