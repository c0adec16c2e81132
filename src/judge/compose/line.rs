//! Composes a line: its numbers, words and lists.

use itertools::Itertools;

use super::{Composer, Wish, child};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::input::Evaluator;
use crate::ir::{Field, LinePart, Slot, Token};
use crate::judge::draft::{Draft, Number};
use crate::judge::size::{Size, UNSTATED, UNSTATED_LETTERS, UNSTATED_WORD_LENGTH};
use crate::value::Value;

/// A real is drafted as a count of these parts of 1.
const MILLIONTHS: i64 = 1_000_000;
/// How many values of a field are tried, to bring a length such as `2 * n + 1` to a wish.
const GUESSES: usize = 4096;

/// A longer word may be periodic.
const PERIODIC_LENGTH: usize = 100;

/// A field as it is drafted, as the scenario sees it, and as it is written.
type Composed = (Draft, Value, String);

impl Composer<'_, '_> {
    pub(super) fn line(
        &mut self,
        parts: &[LinePart],
        old: Option<&Draft>,
        wishes: &[Wish],
    ) -> Fallible<Draft> {
        let mut drafts = Vec::new();
        let mut line = String::new();
        for (index, part) in parts.iter().enumerate() {
            let follows_empty_list =
                matches!(drafts.last(), Some(Draft::List(items)) if items.is_empty());
            match part {
                _ if follows_empty_list && LinePart::is_spare_blank(parts, index) => {}
                LinePart::Literal(literal) => line += literal,
                LinePart::Field(field) => {
                    let old = child(old, drafts.len());
                    let (draft, value, text) = match &field.count {
                        Some(_) => self.list(field, old)?,
                        None => self.token(field, old, wishes)?,
                    };
                    *self.machine.slot(field.slot) = value;
                    drafts.push(draft);
                    line += &text;
                }
            }
        }
        match line.trim_end() {
            "" => self.page.empty_list(),
            line => self.page.line(line),
        }
        Ok(Draft::Group(drafts))
    }

    fn list(&mut self, field: &Field, old: Option<&Draft>) -> Fallible<Composed> {
        let lengths = self.lengths_of(field.slot, UNSTATED)?;
        let length = self.list_length(field.count.iter().flatten().next(), lengths, old)?;
        let arranged = match (old, field.token) {
            (None, Token::Int) => self.arrangement(field, length)?,
            _ => None,
        };
        let items = (0..length)
            .map(|index| self.token(field, child(old.or(arranged.as_ref()), index), &[]));
        let (drafts, values, texts): (_, Vec<_>, Vec<_>) = items.collect::<Fallible<_>>()?;
        Ok((
            Draft::List(drafts),
            Value::list(values),
            texts.join(self.page.layout.between_items(field.slot)),
        ))
    }

    /// Now and then a sorted list or a permutation, which drawing item by item would never give.
    fn arrangement(&mut self, field: &Field, length: usize) -> Fallible<Option<Draft>> {
        let limits = self.integer_limits(field.limits.as_ref())?;
        let (low, high) = self.size.numbers(limits);
        let values = match self.dice.below(6) {
            0 => (0..length).map(|_| self.dice.between(low, high)).sorted().collect(),
            1 => {
                let mut values: Vec<i64> = (low..=high).cycle().take(length).collect();
                self.dice.shuffle(&mut values);
                values
            }
            _ => return Ok(None),
        };
        Ok(Some(Draft::List(
            values.into_iter().map(|value| Draft::Number(Number { value, low, high })).collect(),
        )))
    }

    fn token(&mut self, field: &Field, old: Option<&Draft>, wishes: &[Wish]) -> Fallible<Composed> {
        if let Some(given @ Draft::Given(value)) = old {
            return Ok((given.clone(), value.clone(), value.to_string()));
        }
        let letters = || field.letters.clone().unwrap_or_else(|| UNSTATED_LETTERS.collect());
        let old_number = old.and_then(Draft::as_number);
        Ok(match field.token {
            Token::Int => {
                let number = self.integer(field, old_number, wishes)?;
                (Draft::Number(number), Value::Int(number.value), number.value.to_string())
            }
            Token::Real => {
                let number = self.real(field, old_number)?;
                let real = number.value as f64 / MILLIONTHS as f64;
                (Draft::Number(number), Value::real(real)?, real.to_string())
            }
            Token::Char => {
                let (draft, letter) = self.letter(&letters(), old_number);
                (draft, Value::Char(letter), letter.to_string())
            }
            Token::Word | Token::Text | Token::Raw => {
                let lengths = match field.count {
                    Some(_) => UNSTATED_WORD_LENGTH,
                    None => self.lengths_of(field.slot, UNSTATED_WORD_LENGTH)?,
                };
                let (draft, word) = self.word(&letters(), lengths, old)?;
                (draft, Value::text(word.as_str()), word)
            }
        })
    }

    fn letter(&mut self, letters: &[char], old: Option<i64>) -> (Draft, char) {
        let high = letters.len() as i64 - 1;
        let value = old.unwrap_or_else(|| self.dice.between(0, high));
        (Draft::Number(Number { value, low: 0, high }), letters[value as usize])
    }

    pub(super) fn word(
        &mut self,
        letters: &[char],
        lengths: (i64, i64),
        old: Option<&Draft>,
    ) -> Fallible<(Draft, String)> {
        if let Some(given @ Draft::Given(value)) = old {
            return Ok((given.clone(), value.to_string()));
        }
        let length = self.list_length(None, lengths, old)?;
        // A long word of random letters goes nowhere, so some repeat a short one.
        let period = match old {
            None if length > PERIODIC_LENGTH && self.dice.one_in(2) => self.dice.telling(1, 64),
            _ => 0,
        };
        let motif = (0..period).map(|_| self.dice.below(letters.len()) as i64).collect_vec();
        let mut motif = motif.into_iter().cycle();
        let (drafts, word): (_, String) = (0..length)
            .map(|index| {
                self.letter(letters, child(old, index).and_then(Draft::as_number).or(motif.next()))
            })
            .collect();
        Ok((Draft::List(drafts), word))
    }

    fn integer(&mut self, field: &Field, old: Option<i64>, wishes: &[Wish]) -> Fallible<Number> {
        let limits = match (&field.limits, &field.count) {
            (None, None) => self.amounts_of(field.slot, UNSTATED)?,
            (limits, _) => self.integer_limits(limits.as_ref())?,
        };
        if !self.measures.contains(&field.slot) || field.count.is_some() {
            let (low, high) = self.size.numbers(limits);
            let value = old.unwrap_or_else(|| match self.draws_evenly {
                true => self.dice.between(low, high),
                false => self.size.draw_number((low, high), self.dice),
            });
            return Ok(Number { value: value.clamp(low, high), low, high });
        }
        let limits = match (&field.limits, self.size) {
            // A default must not stand in the way of a size that was asked for.
            (None, Size::Grid { rows, cols }) => (limits.0, limits.1.max(rows).max(cols)),
            _ => self.size.lengths(limits),
        };
        let value = self.free_length(limits, old);
        let value = self.granting(wishes, field.slot, value, limits);
        let (low, high) = if self.size.is_elastic() { limits } else { (value, value) };
        Ok(Number { value, low, high })
    }

    /// The value that comes nearest to the first wish that `value` does not meet.
    fn granting(
        &mut self,
        wishes: &[Wish],
        slot: Slot,
        value: i64,
        (low, high): (i64, i64),
    ) -> i64 {
        for (length, wished) in wishes {
            if length.as_load() == Some(slot) && value != *wished {
                return low.max(*wished).min(high);
            }
            if length.as_load().is_some() || length.reads() != [slot].into() {
                continue;
            }
            let mut miss = |guess: &i64| {
                *self.machine.slot(slot) = Value::Int(*guess);
                self.machine
                    .evaluate(length)
                    .map_or(u64::MAX, |length| length.as_int().abs_diff(*wished))
            };
            if miss(&value) > 0 {
                return (low..=high).take(GUESSES).min_by_key(miss).unwrap_or(value);
            }
        }
        value
    }

    fn real(&mut self, field: &Field, old: Option<i64>) -> Fallible<Number> {
        let (low, high) = match &field.limits {
            Some(limits) => (
                self.machine.evaluate(&limits.low)?.as_real(),
                self.machine.evaluate(&limits.high)?.as_real(),
            ),
            None => (UNSTATED.0 as f64, UNSTATED.1 as f64),
        };
        let whole = self.size.numbers((low.floor() as i64, high.max(low).ceil() as i64));
        let low = (low * MILLIONTHS as f64).ceil() as i64;
        let high = (high * MILLIONTHS as f64).floor() as i64;
        if low > high {
            return Err(Diagnostic::input(format!(
                "no number of six decimals is within the limits of `{}`",
                field.name
            )));
        }
        let value = old.unwrap_or_else(|| {
            let step = self.dice.pick(&[MILLIONTHS, MILLIONTHS / 100, 1]);
            let fraction = self.dice.between(0, MILLIONTHS - 1) / step * step;
            self.size
                .draw_number(whole, self.dice)
                .saturating_mul(MILLIONTHS)
                .saturating_add(fraction)
        });
        Ok(Number { value: value.clamp(low, high), low, high })
    }
}
