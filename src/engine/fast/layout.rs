//! Packs a state into the bit fields of one word.
//!
//! A position's field is as wide as the grid, and a variable's as its declared range. Any other
//! field starts narrow. When a value does not fit, the field grows and the run starts again, so an
//! undeclared counter costs a few false starts and no more bits than it needs.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Attempt;
use crate::diagnostic::Fallible;
use crate::engine::jit::{Part, bit_order, scalars};
use crate::ir::{Edges, Type};
use crate::value::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Field {
    pub bias: u64,
    pub shift: u64,
    pub mask: u64,
}

impl Field {
    #[inline]
    pub fn of(self, key: u64) -> u64 {
        (key.wrapping_shr(self.shift as u32) & self.mask).wrapping_add(self.bias)
    }
}

#[derive(Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// All fields together. Above 64, the state is not packed.
    pub bits: u32,
    /// For each field, the least and the greatest value that it can hold in this call.
    bounds: Vec<(i128, i128)>,
    /// Whether each field is a mask's word or another number that has no bias.
    is_unsigned: Vec<bool>,
    /// The bounds that earlier attempts were found to need.
    learnt: Vec<Option<(i128, i128)>>,
    /// `None` if it must be made again for each call.
    made_for: Option<Occasion>,
}

/// All that a layout depends on, where no declared range is worked out from the input.
#[derive(PartialEq)]
struct Occasion {
    plan: usize,
    mask_words: usize,
    size: Option<Point>,
    clock: [Option<i64>; 2],
}

pub fn bits_for(greatest: u128) -> u32 {
    u128::BITS - greatest.leading_zeros()
}

impl Layout {
    /// The key, or the index and the value of a field that does not fit.
    #[inline]
    pub fn pack(&self, words: &[u64]) -> Result<u64, (usize, u64)> {
        let mut key = 0;
        for (index, (field, word)) in self.fields.iter().zip(words).enumerate() {
            let bits = word.wrapping_sub(field.bias);
            if bits > field.mask {
                return Err((index, *word));
            }
            key |= bits.wrapping_shl(field.shift as u32);
        }
        Ok(key)
    }

    /// Makes the field hold this word from the next attempt on, with room to spare.
    pub fn widen(&mut self, index: usize, word: u64) {
        self.made_for = None;
        let (low, high) = self.bounds[index];
        let value =
            if self.is_unsigned[index] { i128::from(word) } else { i128::from(word as i64) };
        let span = value.max(high) - value.min(low);
        let bits = bits_for(span as u128);
        // A few bits decide whether a table fits. Past that, a false start is what costs.
        let roomy = match bits {
            ..=10 => bits + 1,
            15.. if !self.is_unsigned[index] => 2 * bits + 4,
            _ => bits + bits / 2,
        };
        let left_in_word = 63_u32.saturating_sub(self.bits - self.fields[index].mask.count_ones());
        let span = (1_i128 << roomy.min(if bits <= left_in_word { left_in_word } else { 64 })) - 1;
        self.learnt.resize(self.learnt.len().max(index + 1), None);
        self.learnt[index] =
            Some(if value < low { (high - span, high) } else { (low, low + span) });
    }

    /// Drops what was learnt, because the fields have changed.
    pub fn forget(&mut self) {
        self.learnt.clear();
        self.made_for = None;
    }
}

impl Attempt<'_, '_> {
    /// Lays out the fields for this call, and says whether that was needed. A part's last word gets its
    /// lowest bits.
    pub(super) fn lay_out(&mut self, parts: &[Part], mask_words: usize) -> Fallible<bool> {
        let occasion = Occasion {
            plan: Arc::as_ptr(&self.plan).addr(),
            mask_words,
            size: self.run.grid.map(|grid| self.machine.slots[grid].as_grid().shape.size),
            clock: [self.timetable.period, self.timetable.within],
        };
        if self.workspace.layout.made_for.as_ref() == Some(&occasion) {
            return Ok(false);
        }
        let mut layout = std::mem::take(&mut self.workspace.layout);
        let mut ranges = self.run.state.iter().flat_map(|variable| &variable.range);
        let are_constant =
            ranges.all(|(low, high)| low.as_constant().and(high.as_constant()).is_some());
        layout.made_for = are_constant.then_some(occasion);
        layout.bounds.clear();
        layout.is_unsigned.clear();
        layout.fields.clear();
        layout.bits = 0;
        let mut words = SmallVec::<[_; 8]>::new();
        for part in parts {
            let first = layout.bounds.len();
            let is_proved = self.first_bounds(*part, mask_words, &mut layout.bounds)?;
            layout.is_unsigned.resize(layout.bounds.len(), !matches!(part, Part::Flat(_)));
            layout.fields.resize(layout.bounds.len(), Field { bias: 0, shift: 0, mask: 0 });
            words.push((first..layout.bounds.len(), is_proved));
        }
        for (own, is_proved) in bit_order(self.run, parts.len()).map(|part| words[part].clone()) {
            for index in own.rev() {
                let (low, high) = &mut layout.bounds[index];
                if let Some(Some((least, greatest))) =
                    layout.learnt.get(index).filter(|_| !is_proved)
                {
                    (*low, *high) = (
                        if layout.is_unsigned[index] { 0 } else { *least.min(low) },
                        *greatest.max(high),
                    );
                }
                let bits = bits_for((*high - *low).max(0) as u128);
                layout.fields[index] = Field {
                    bias: *low as u64,
                    shift: layout.bits.into(),
                    mask: ((1_u128 << bits) - 1) as u64,
                };
                layout.bits += bits;
            }
        }
        self.workspace.layout = layout;
        Ok(true)
    }

    /// Adds the bounds of each word of the part, and says whether the checker keeps them.
    fn first_bounds(
        &mut self,
        part: Part,
        mask_words: usize,
        bounds: &mut Vec<(i128, i128)>,
    ) -> Fallible<bool> {
        let (run, rules) = (self.run, &self.plan.rules);
        let slot = match part {
            Part::Flat(slot) => slot,
            Part::Mask(_) => {
                return Ok(extend(
                    bounds,
                    (0..mask_words).map(|word| (0, if word == 0 { 15 } else { 0 })),
                    false,
                ));
            }
            Part::Pooled(_) => return Ok(extend(bounds, [(0, 1023)], false)),
            Part::Clock => {
                return Ok(extend(
                    bounds,
                    [(
                        0,
                        self.timetable
                            .period
                            .map(|period| period - 1)
                            .or(self.timetable.within)
                            .unwrap_or(0)
                            .into(),
                    )],
                    false,
                ));
            }
        };
        let width = part.width(rules, 0);
        if let Some((low, high)) = run
            .state
            .iter()
            .find(|variable| variable.slot == slot)
            .and_then(|variable| variable.range.as_ref())
        {
            let range =
                (self.machine.eval(low)?.as_int().into(), self.machine.eval(high)?.as_int().into());
            return Ok(extend(bounds, std::iter::repeat_n(range, width), true));
        }
        if let Some(grid) = run.grid.filter(|_| run.agents.iter().any(|agent| agent.pos == slot)) {
            let shape = self.machine.slots[grid].as_grid().shape;
            let is_closed = matches!(run.edges, Edges::Wall | Edges::Wrap);
            let axes = shape.size[3 - usize::from(shape.rank)..].iter().map(|extent| {
                if is_closed { (0, i128::from(*extent) - 1) } else { (-1, (*extent).into()) }
            });

            return Ok(extend(bounds, axes.cycle().take(width), is_closed && !rules.swaps_grid));
        }
        let is_heading = run.agents.iter().any(|agent| agent.heading == Some(slot));
        let of_type = |ty: &Type| match ty {
            _ if is_heading => (-1, 2),
            Type::Bool => (0, 1),
            Type::Char => (0, 127),
            _ => (0, 3),
        };
        Ok(extend(bounds, scalars(&rules.types[slot]).into_iter().map(of_type), false))
    }
}

fn extend(
    bounds: &mut Vec<(i128, i128)>,
    more: impl IntoIterator<Item = (i128, i128)>,
    is_proved: bool,
) -> bool {
    bounds.extend(more);
    is_proved
}
