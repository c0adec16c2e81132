//! Changes to slots, recorded so that they can be undone without copying a collection or a grid.

use std::sync::Arc;

use crate::diagnostic::Fallible;
use crate::ir::{Comparison, Slot, Slots};
use crate::value::Value;
use crate::{library, limits};

enum Undo {
    Restore(Value),
    /// The key had this value, or none.
    Store(Value, Option<Value>),
    Delete(Value),
    Insert(Value),
    Truncate(usize),
    /// The list had these items from this index on.
    PutBack(usize, Vec<Value>),
}

impl Undo {
    fn apply(&self, value: &mut Value) {
        match (self, value) {
            (Self::Restore(old), value) => *value = old.clone(),
            (Self::Store(key, Some(old)), value) => _ = library::store(value, key, old.clone()),
            (Self::Store(key, None), Value::Map(map)) => _ = Arc::make_mut(map).remove(key),
            (Self::Delete(item), Value::Set(set)) => _ = Arc::make_mut(set).remove(item),
            (Self::Insert(item), Value::Set(set)) => _ = Arc::make_mut(set).insert(item),
            (Self::Truncate(length), Value::List(items)) => Arc::make_mut(items).truncate(*length),
            (Self::Truncate(length), Value::Text(text)) => Arc::make_mut(text).truncate(*length),
            (Self::PutBack(start, old), Value::List(items)) => {
                _ = Arc::make_mut(items).splice(*start..*start, old.iter().cloned())
            }
            _ => unreachable!("a slot keeps its type"),
        }
    }
}

/// A moment to go back to.
pub type Mark = usize;

#[derive(Default)]
pub struct Journal {
    entries: Vec<(Slot, Undo)>,
    /// How many marks are open. With none, nothing is recorded.
    open: usize,
}

impl Journal {
    pub fn open(&mut self) -> Mark {
        self.open += 1;
        self.entries.len()
    }

    /// Keeps the changes since the latest open mark.
    pub fn close(&mut self) {
        self.open -= 1;
        if self.open == 0 {
            self.entries.clear();
        }
    }

    pub fn reset(&mut self) {
        self.open = 0;
        self.entries.clear();
    }

    /// Undoes the changes since the mark, which stays open.
    pub fn rewind(&mut self, slots: &mut Slots<Value>, mark: Mark) {
        while self.entries.len() > mark
            && let Some((slot, undo)) = self.entries.pop()
        {
            match undo {
                Undo::Restore(old) => std::mem::replace(&mut slots[slot], old).discard(),
                Undo::Store(Value::Int(index), Some(old))
                    if matches!(slots[slot], Value::List(_)) =>
                {
                    std::mem::replace(&mut slots[slot].list_mut()[index as usize], old).discard()
                }
                _ => undo.apply(&mut slots[slot]),
            }
        }
    }

    /// Whether the slot differs from what it was at the mark.
    pub fn changed(&self, slots: &Slots<Value>, slot: Slot, mark: Mark) -> bool {
        let undos = || {
            self.entries[mark..].iter().filter(move |(own, _)| *own == slot).map(|(_, undo)| undo)
        };
        let now = &slots[slot];
        match (undos().next(), now) {
            (None, _) => false,
            (Some(Undo::Restore(old)), _) => old != now,
            (Some(Undo::Store(key, old)), Value::Grid(grid))
                if grid.get(key.as_point()) != *old =>
            {
                true
            }
            (Some(Undo::Delete(item)), Value::Set(set)) if set.contains(item) => true,
            (Some(Undo::Insert(item)), Value::Set(set)) if !set.contains(item) => true,
            (Some(Undo::Truncate(length)), Value::List(items)) if items.len() != *length => true,
            _ => {
                let mut old = now.clone();
                undos().rev().for_each(|undo| undo.apply(&mut old));
                old != *now
            }
        }
    }

    #[inline]
    fn record(&mut self, slot: Slot, undo: Undo) {
        if self.open > 0 {
            self.entries.push((slot, undo));
        }
    }

    #[inline]
    pub fn replace(&mut self, slots: &mut Slots<Value>, slot: Slot, value: Value) {
        let old = std::mem::replace(&mut slots[slot], value);
        self.record(slot, Undo::Restore(old));
    }

    pub fn store(
        &mut self,
        slots: &mut Slots<Value>,
        slot: Slot,
        key: Value,
        value: Value,
    ) -> Fallible<()> {
        let old = library::store(&mut slots[slot], &key, value.clone())?;
        if self.open > 0 && old.as_ref().is_none_or(|old| Comparison::NotEqual.holds(old, &value)) {
            self.entries.push((slot, Undo::Store(key, old)));
        }
        value.discard();
        Ok(())
    }

    /// `store`, for an index that the list has.
    #[inline]
    pub fn store_item(&mut self, slots: &mut Slots<Value>, slot: Slot, index: usize, item: &Value) {
        let old = std::mem::replace(&mut slots[slot].list_mut()[index], item.clone());
        self.record(slot, Undo::Store(Value::count(index), Some(old)));
    }

    pub fn insert(&mut self, slots: &mut Slots<Value>, slot: Slot, item: &Value) -> Fallible<()> {
        let undo = match &mut slots[slot] {
            Value::Set(set) if set.contains(item) => return Ok(()),
            Value::Set(set) => {
                Arc::make_mut(set).insert(item);
                Undo::Delete(item.clone())
            }
            Value::List(items) => {
                let length = limits::collection(items.len() as u128 + 1)? - 1;
                Arc::make_mut(items).push(item.clone());
                Undo::Truncate(length)
            }
            Value::Text(text) => {
                let length = text.as_str().len();
                limits::collection((length + item.as_text().as_str().len()) as u128)?;
                Arc::make_mut(text).push(item.as_text());
                Undo::Truncate(length)
            }
            _ => unreachable!("the checker promised a set, a list or text"),
        };
        self.record(slot, undo);
        Ok(())
    }

    /// Takes these items out of a list.
    pub fn cut(&mut self, slots: &mut Slots<Value>, slot: Slot, gone: std::ops::Range<usize>) {
        let Value::List(items) = &mut slots[slot] else {
            unreachable!("the caller promised a list")
        };
        let undo = Undo::PutBack(gone.start, Arc::make_mut(items).drain(gone).collect());
        self.record(slot, undo);
    }

    pub fn delete(&mut self, slots: &mut Slots<Value>, slot: Slot, item: &Value) {
        let undo = match &mut slots[slot] {
            Value::Set(set) => (set.contains(item) && Arc::make_mut(set).remove(item))
                .then(|| Undo::Insert(item.clone())),
            Value::Map(map) => {
                Arc::make_mut(map).remove(item).map(|old| Undo::Store(item.clone(), Some(old)))
            }
            Value::List(items) => {
                let old = (self.open > 0).then(|| Undo::Restore(Value::List(Arc::clone(items))));
                match (Arc::make_mut(items), item) {
                    // A group's members are numbers, and there can be thousands.
                    (items, Value::Int(gone)) => {
                        items.retain(|own| !matches!(own, Value::Int(own) if own == gone))
                    }
                    (items, _) => items.retain(|own| own != item),
                }
                old
            }
            _ => unreachable!("the checker promised a set, a map or a list"),
        };
        undo.into_iter().for_each(|undo| self.record(slot, undo));
    }
}
