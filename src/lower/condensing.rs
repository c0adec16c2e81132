//! A trail holds each object that its slot has had. Undoing a loop needs only the one from before it, so a
//! loop that keeps replacing an object lets go of the others as it runs.

use super::function::Lowering;
use super::guards::trail_len;
use super::slots;
use super::value::object_words;
use crate::analysis::places::Update;
use crate::ir::{Action, ActionKind, Slot, SlotSet};
use crate::lir::{Operand, Var};
use crate::runtime::routines;

struct Stretch {
    trail: usize,
    /// The trail's length before the loop, and when it was last condensed.
    mark: Operand,
    recent: Var,
}

pub struct Condenser(Vec<Stretch>);

/// The slot to which the action gives a new value, if it does not edit the old one.
fn replaced(f: &Lowering, action: &Action) -> Option<Slot> {
    match &action.kind {
        ActionKind::Change(slot, change, value) => {
            Update::of(*slot, f.type_of(*slot), change, value).is_none().then_some(*slot)
        }
        _ => action.changes(),
    }
}

impl Condenser {
    /// Goes before a loop with this body.
    pub fn new(f: &Lowering, body: &[Action]) -> Self {
        let mut changed = SlotSet::new();
        if !f.slots.recording.is_empty() && !Action::branches(body) {
            Action::visit(body, &mut |action| changed.extend(replaced(f, action)));
        }
        let trails = changed.into_iter().flat_map(|slot| {
            object_words(f.type_of(slot))
                .into_iter()
                .filter_map(move |word| slots::trail(f, slot, word))
        });
        let stretch = |trail: usize| {
            let mark = trail_len(f, trail);
            Stretch { trail, mark, recent: f.b.var(mark) }
        };
        Self(trails.map(stretch).collect())
    }

    /// Goes between two rounds.
    pub fn condense(&self, f: &Lowering) {
        for &Stretch { trail, mark, recent } in &self.0 {
            f.b.when(f.b.ne(trail_len(f, trail), f.b.get(recent)), || {
                call!(f, routines::condense, f.frame_address(trail), mark, f.b.get(recent));
                f.b.set(recent, trail_len(f, trail));
            });
        }
    }
}
