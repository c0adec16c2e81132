//! Finds a `repeat` that comes back to an earlier state.

use super::comparisons::{equal, same_words};
use super::function::{Held, Lowering};
use super::slots::{self, Cell};
use super::value::{Words, object_words};
use super::{guards, traps};
use crate::diagnostic::Span;
use crate::engine::{FIRST_WATCHED_ROUND, endless_repeat};
use crate::ir::{Slot, SlotSet, Type};
use crate::lir::{Operand, Var, Word};

/// Brent's test.
pub struct CircleWatch {
    /// How many tests there have been.
    pub round: Var,
    /// The test at which the state is first saved, which is a power of two.
    pub first: Word,
    /// Each slot, with whether only its size is compared, and its saved words.
    saved: Vec<(Slot, bool, Vec<Var>)>,
}

impl CircleWatch {
    pub fn new(f: &mut Lowering, watched: &SlotSet, monotone: &SlotSet) -> Self {
        let mut saved = Vec::new();
        for slot in watched.iter().copied() {
            let by_size = monotone.contains(&slot);
            let width = Self::state(f, slot, by_size).0.len();
            let vars: Vec<Var> = (0..width).map(|_| f.b.var(0)).collect();
            if !by_size && !f.slots.is_unboxed(slot) {
                f.held.extend(
                    object_words(f.type_of(slot))
                        .into_iter()
                        .map(|index| Held::Object(Cell::Var(vars[index]))),
                );
            }
            saved.push((slot, by_size, vars));
        }
        Self { round: f.b.var(0), first: FIRST_WATCHED_ROUND as Word, saved }
    }

    /// The words to compare, with their type unless they are all numbers.
    fn state<'a>(f: &mut Lowering<'a>, slot: Slot, by_size: bool) -> (Words, Option<&'a Type>) {
        let ty = Some(f.type_of(slot)).filter(|ty| !ty.is_flat() && !f.slots.is_unboxed(slot));
        if by_size {
            (Words::from_elem(guards::size_of(f, slot), 1), None)
        } else {
            (slots::words(f, slot), ty)
        }
    }

    pub fn test(&self, f: &mut Lowering, span: Span) {
        self.test_unless(f, span, &|_, _| 0.into());
    }

    /// `surely_differs` is a quick test, which is given the words of all the saved slots.
    pub fn test_unless(
        &self,
        f: &mut Lowering,
        span: Span,
        surely_differs: &dyn Fn(&mut Lowering, &[Operand]) -> Operand,
    ) {
        let b = f.b;
        let round = b.add(b.get(self.round), 1);
        b.set(self.round, round);
        b.when(b.le(self.first, round), || {
            let mut states: Vec<_> = self
                .saved
                .iter()
                .map(|(slot, by_size, vars)| (Self::state(f, *slot, *by_size), vars))
                .collect();
            // A grid is the slowest to compare, and the likeliest to be nearly the same.
            tiny_sort::stable::sort_by_key(&mut states, |((_, ty), _)| {
                ty.map(|ty| ty.grid().is_some())
            });
            let saved = |vars: &[Var]| vars.iter().map(|var| b.get(*var)).collect::<Words>();
            f.block(|f, differs| {
                f.leave_if(b.eq(round, self.first), differs);
                let all: Words = self.saved.iter().flat_map(|(.., vars)| saved(vars)).collect();
                let is_sure = surely_differs(f, &all);
                f.leave_if(is_sure, differs);
                for ((words, ty), vars) in &states {
                    let is_same = ty.map_or_else(
                        || same_words(b, words, &saved(vars)),
                        |ty| equal(f, ty, words, &saved(vars)),
                    );
                    f.leave_if(b.not(is_same), differs);
                }
                traps::fail(f, &[], move |_| endless_repeat(span));
            });
            b.rarely(b.not(b.and(round, b.sub(round, 1))), || {
                for ((words, ty), vars) in &states {
                    if let Some(ty) = ty {
                        f.retain(ty, words);
                        f.release(ty, &saved(vars));
                    }
                    vars.iter().zip(words).for_each(|(var, word)| b.set(*var, *word));
                }
            });
        });
    }
}
