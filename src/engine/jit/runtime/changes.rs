//! Changes to collections, and undoing them.

use super::{Context, Pointer, slot};
use crate::ir::Slot;
use crate::value::Value;

pub extern "C" fn replace(
    context: &mut Context,
    home: usize,
    value: Pointer,
    records: usize,
) -> usize {
    let value = value.get().clone();
    context.workspace.holders.take_if(|holders| holders.slot == slot(home));
    context.change(records, |context| {
        context.machine.set(slot(home), value);
        Ok(())
    })
}

pub extern "C" fn store(
    context: &mut Context,
    home: usize,
    value: Pointer,
    records: usize,
    key: Pointer,
) -> usize {
    let (key, value) = (key.get().clone(), value.get().clone());
    context.change(records, |context| {
        if let Value::Int(member) = key {
            context.relocate(slot(home), member as usize, &value);
        }
        let machine = &mut *context.machine;
        machine.journal.store(&mut machine.slots, slot(home), key, value)
    })
}

pub extern "C" fn insert(
    context: &mut Context,
    home: usize,
    item: Pointer,
    records: usize,
) -> usize {
    let item = item.get().clone();
    context.change(records, |Context { machine, .. }| {
        machine.journal.insert(&mut machine.slots, slot(home), &item)
    })
}

pub extern "C" fn delete(
    context: &mut Context,
    home: usize,
    item: Pointer,
    records: usize,
) -> usize {
    let item = item.get().clone();
    context.change(records, |Context { machine, .. }| {
        machine.journal.delete(&mut machine.slots, slot(home), &item);
        Ok(())
    })
}

/// `take` or `drop` of a list, in place and with no record.
pub extern "C" fn cut(context: &mut Context, home: usize, count: i64, keeps_first: usize) -> usize {
    let items = context.machine.slots[slot(home)].list_mut();
    let count = count.clamp(0, items.len() as i64) as usize;
    items.drain(if keeps_first != 0 { count..items.len() } else { 0..count });
    1
}

pub extern "C" fn rewind(context: &mut Context, mark: usize) -> usize {
    context.workspace.holders = None;
    context.machine.journal.rewind(&mut context.machine.slots, mark);
    1
}

/// Keeps the changes since the mark, and drops their records.
pub extern "C" fn commit(context: &mut Context, mark: usize) -> usize {
    context.machine.journal.forget(mark);
    1
}

pub extern "C" fn has_changed(context: &mut Context, homes: &Vec<Slot>, mark: usize) -> usize {
    usize::from(
        homes
            .iter()
            .rev()
            .any(|home| context.machine.journal.changed(&context.machine.slots, *home, mark)),
    )
}

/// Whether each of these slots equals the watched value with its index.
pub extern "C" fn is_watched(context: &mut Context, homes: &Vec<(usize, Slot)>) -> usize {
    usize::from(
        homes
            .iter()
            .rev()
            .all(|(index, home)| context.machine.slots[*home] == context.watched[*index]),
    )
}

/// 0 if a long `repeat` has come back to an earlier state.
pub extern "C" fn goes_on(
    context: &mut Context,
    homes: &Vec<Slot>,
    round: u64,
    site: usize,
) -> usize {
    context.attempt(|context| {
        let watch = context.workspace.repeats.entry(site).or_default();
        Ok(usize::from(!watch.has_returned(round, &context.machine.slots, homes)))
    })
}

/// To be called just before an item of a list of places is set.
pub extern "C" fn relocate(
    context: &mut Context,
    home: usize,
    member: usize,
    to: Pointer,
) -> usize {
    context.relocate(slot(home), member, to.get());
    1
}

impl Context<'_, '_> {
    fn relocate(&mut self, places: Slot, member: usize, to: &Value) {
        if let Some(holders) =
            self.workspace.holders.as_mut().filter(|holders| holders.slot == places)
        {
            holders.moves(self.machine.slots[places].as_list(), member, to);
        }
    }
}
