//! A guard remembers some slots, so that later changes to them can be undone or noticed.
//!
//! It keeps a number as an operand, which costs nothing unless it is used. It does not copy an
//! object: the edits that follow go on the slot's trail, and the guard keeps a mark there.

use std::mem::offset_of;

use super::boards::Numbered;
use super::comparisons::same_words;
use super::function::{Held, Lowering};
use super::value::{Val, Words, object_words};
use super::{census, fronts, grids, occupancy, slots, trails};
use crate::ir::{Slot, SlotSet, Type};
use crate::lir::{FRAME, Operand};
use crate::runtime::objects::{List, Table, Text};
use crate::runtime::{Trail, routines};

struct Saved {
    slot: Slot,
    words: Words,
    /// For each word that is an object, its index and the mark on its trail. Empty if the slot is
    /// not recorded.
    marks: Vec<(usize, Operand)>,
    /// The size of a collection that is not recorded, because it only grows or only shrinks.
    size: Option<Operand>,
}

#[derive(Default)]
pub struct Guard {
    saved: Vec<Saved>,
    /// A board needs only its number.
    board: Option<(Numbered, Operand)>,
}

pub fn trail_len(f: &Lowering, trail: usize) -> Operand {
    f.b.load(FRAME, trail + offset_of!(Trail, len))
}

pub fn commit_trail(f: &Lowering, trail: usize) {
    f.b.when(trail_len(f, trail), || _ = call!(f, routines::commit, f.frame_address(trail)));
}

/// The number of items of a list, a set or a map, or of bytes of text.
pub fn size_of(f: &mut Lowering, slot: Slot) -> Operand {
    if f.slots.universe(slot).is_some() {
        return super::masks::len(f, slot);
    }
    let object = slots::words(f, slot)[0];
    size(f, f.type_of(slot), object)
}

/// The same for any such object.
pub fn size(f: &Lowering, ty: &Type, object: Operand) -> Operand {
    f.b.load(
        object,
        match ty {
            Type::List(_) => offset_of!(List, len),
            Type::Text => offset_of!(Text, size),
            _ => offset_of!(Table, len),
        },
    )
}

/// The number of a grid's cells or of a collection's items, without those inside them.
pub fn items_in(f: &mut Lowering, slot: Slot) -> Operand {
    match f.type_of(slot) {
        _ if f.slots.is_unboxed(slot) => 0.into(),
        ty @ Type::Grid(_) => {
            let grid = slots::read(f, slot);
            grids::size(f, ty, &grid).iter().fold(1.into(), |cells, extent| f.b.mul(cells, *extent))
        }
        Type::List(_) | Type::Set(_) | Type::Map(..) | Type::Text => size_of(f, slot),
        _ => 0.into(),
    }
}

/// Lowers `body` under a guard that can undo changes to the `undone` slots and notice those to the
/// `watched` ones. For the `monotone` slots, a change is a change of size. What `body` has not undone
/// when it ends, in whatever way, is kept.
pub fn guarded<'a, T>(
    f: &mut Lowering<'a>,
    undone: &SlotSet,
    (watched, monotone): (&SlotSet, &SlotSet),
    body: impl FnOnce(&mut Lowering<'a>, &Guard) -> T,
) -> T {
    f.scope(|f| {
        let outer = f.slots.recording.len();
        let mut guard = Guard::default();
        for slot in undone.union(watched).copied() {
            if f.slots.rebound.contains(&slot) || f.rules.ignored.contains(&slot) {
                continue;
            }
            if let Some(board) = f.slots.board(slot) {
                guard.board = Some((board, f.b.get(board.number)));
                continue;
            }
            let mut saved =
                Saved { slot, words: slots::words(f, slot), marks: Vec::new(), size: None };
            if monotone.contains(&slot) && !undone.contains(&slot) {
                saved.size = Some(size_of(f, slot));
            } else if !f.slots.is_unboxed(slot) {
                let is_outermost = !f.slots.recording.contains(&slot);
                for index in object_words(f.type_of(slot)) {
                    let trail = f.layout.trail(slot, index);
                    saved
                        .marks
                        .push((index, if is_outermost { 0.into() } else { trail_len(f, trail) }));
                    f.held.extend(Some(Held::Trail(trail)).filter(|_| is_outermost));
                    f.slots.recording.push(slot);
                }
            }
            guard.saved.push(saved);
        }
        let result = body(f, &guard);
        f.slots.recording.truncate(outer);
        result
    })
}

/// A guard that only undoes.
pub fn undoing<'a, T>(
    f: &mut Lowering<'a>,
    slots: &SlotSet,
    body: impl FnOnce(&mut Lowering<'a>, &Guard) -> T,
) -> T {
    guarded(f, slots, (&SlotSet::new(), &SlotSet::new()), body)
}

impl Guard {
    /// Gives the numbers their saved values, which they may have already.
    pub fn restore_numbers(&self, f: &mut Lowering) {
        for saved in self.saved.iter().filter(|saved| saved.size.is_none()) {
            for (index, word) in saved.words.iter().enumerate() {
                if saved.marks.iter().all(|(object, _)| *object != index) {
                    slots::set_word(f, saved.slot, index, *word);
                }
            }
        }
    }

    /// Undoes every change since the guard began.
    pub fn rewind(&self, f: &mut Lowering) {
        self.restore_numbers(f);
        if let Some((board, number)) = self.board {
            board.change_to(f, number);
        }
        for Saved { slot, words, marks, .. } in &self.saved {
            for (index, mark) in marks {
                let trail = f.layout.trail(*slot, *index);
                f.b.when(f.b.ne(trail_len(f, trail), *mark), || {
                    trails::rewind(f, f.type_of(*slot), trail, *mark);
                    slots::set_word(f, *slot, *index, words[*index]);
                    slots::set_view(
                        f,
                        *slot,
                        &slots::view(f, f.type_of(*slot), &Val::one(words[*index])),
                    );
                    occupancy::forget(f, *slot);
                    census::forget(f, *slot);
                    fronts::forget(f, *slot);
                });
            }
        }
    }

    /// Whether any of these slots differs from what it was when the guard began.
    pub fn has_changed(&self, f: &mut Lowering, watched: &SlotSet) -> Operand {
        let b = f.b;
        let all = || self.saved.iter().filter(|saved| watched.contains(&saved.slot));
        let (mut old, mut new) = (Vec::new(), Vec::new());
        if let Some((board, number)) = self.board.filter(|(own, _)| watched.contains(&own.slot())) {
            old.push(number);
            new.push(b.get(board.number));
        }
        for saved in all() {
            if let Some(size) = saved.size {
                old.push(size);
                new.push(size_of(f, saved.slot));
                continue;
            }
            let is_number = |index: &usize| saved.marks.iter().all(|(object, _)| object != index);
            let now = slots::words(f, saved.slot);
            old.extend((0..now.len()).filter(is_number).map(|index| saved.words[index]));
            new.extend((0..now.len()).filter(is_number).map(|index| now[index]));
        }
        let numbers_differ = b.not(same_words(b, &old, &new));
        let objects: Vec<(Slot, usize, Operand)> = all()
            .flat_map(|saved| saved.marks.iter().map(|(index, mark)| (saved.slot, *index, *mark)))
            .collect();
        if objects.is_empty() {
            return numbers_differ;
        }
        let result = b.join();
        f.block(|f, decided| {
            b.set(result, 1);
            f.leave_if(numbers_differ, decided);
            // Comparing whole objects is slow, so every trail is asked first.
            let verdicts: Vec<Operand> = objects
                .iter()
                .map(|(slot, index, mark)| {
                    let object = slots::words(f, *slot)[*index];
                    let verdict = call!(
                        f,
                        routines::has_changed,
                        f.frame_address(f.layout.trail(*slot, *index)),
                        *mark,
                        object
                    );
                    f.leave_if(b.eq(verdict, 1), decided);
                    verdict
                })
                .collect();
            for ((slot, index, mark), verdict) in objects.iter().zip(verdicts) {
                b.rarely(verdict, || {
                    let object = slots::words(f, *slot)[*index];
                    let object = call!(
                        f,
                        routines::compare_whole,
                        f.frame_address(f.layout.trail(*slot, *index)),
                        *mark,
                        object
                    );
                    slots::set_word(f, *slot, *index, object);
                    slots::set_view(f, *slot, &slots::view(f, f.type_of(*slot), &Val::one(object)));
                    f.leave_if(f.result(&Type::Bool).word(), decided);
                });
            }
            b.set(result, 0);
        });
        b.get(result)
    }
}
