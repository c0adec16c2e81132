//! The turns of a group whose members branch, but act without regard to each other.
//!
//! A member then has the same options whatever those before it chose. Its turn is performed once,
//! and its fields at each outcome are noted and set again for every later choice of the others.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::actions::{Flow, Next};
use crate::diagnostic::Fallible;
use crate::engine::Machine;
use crate::ir::{Action, Block, Slot, Type, Usage, keeps_to_itself};
use crate::library::Walk;
use crate::value::Value;

/// By the address of a loop's body: the lists that it writes, if its turns are apart.
pub type Apart = HashMap<usize, Option<Arc<[Slot]>>>;

struct Group<'g> {
    slot: Slot,
    body: &'g [Action],
    fields: &'g [Slot],
}

struct Member {
    number: Value,
    /// The fields at each outcome, end to end, once the turn has been performed.
    options: Option<Vec<Value>>,
}

impl<'p> Machine<'p> {
    /// `None` if the loop is not of this kind. Nothing has been performed then.
    pub(super) fn turns_apart(
        &mut self,
        slot: Slot,
        members: &Walk,
        body: &Block,
        next: Next<'_, 'p>,
    ) -> Option<Fallible<Flow>> {
        if self.witness.is_some() {
            // A replay shows every action.
            return None;
        }
        let types = &self.program.slots;
        let fields = self.apart.entry(body.as_ptr().addr()).or_insert_with(|| {
            let written = Usage::of(body).writes();
            let is_apart = matches!(types[slot].ty, Type::Agent(_))
                && !written.is_empty()
                && written.iter().all(|field| matches!(types[*field].ty, Type::List(_)))
                && keeps_to_itself(slot, body);
            is_apart.then(|| written.into_iter().collect())
        });
        let fields = fields.clone()?;
        let mut members: Vec<Member> =
            members.clone().map(|number| Member { number, options: None }).collect();
        // A member that acts twice sees its own first turn.
        let are_distinct = members.len() <= 16
            && members.iter().array_combinations().all(|[a, b]| a.number != b.number);
        are_distinct
            .then(|| self.take_turns(&Group { slot, body, fields: &fields }, &mut members, next))
    }

    fn take_turns(
        &mut self,
        group: &Group,
        members: &mut [Member],
        next: Next<'_, 'p>,
    ) -> Fallible<Flow> {
        let Some((Member { number, options }, later)) = members.split_first_mut() else {
            return next(self);
        };
        if let Some(options) = options {
            self.watch.check()?;
            // Each option sets every field, and whoever branched before this undoes the last.
            for option in options.chunks(group.fields.len()) {
                for (field, value) in group.fields.iter().zip(option) {
                    self.journal.store_item(
                        &mut self.slots,
                        *field,
                        number.as_int() as usize,
                        value,
                    );
                }
                if self.attempt(|machine| machine.take_turns(group, later, next))? == Flow::Keep {
                    return Ok(Flow::Keep);
                }
            }
            return Ok(Flow::More);
        }
        let options = options.insert(Vec::new());
        let index = number.as_int() as usize;
        self.set(group.slot, number.clone());
        self.outcomes(group.body, &mut |machine| {
            options.extend(
                group.fields.iter().map(|field| machine.slots[*field].as_list()[index].clone()),
            );
            machine.take_turns(group, later, next)
        })
    }
}
