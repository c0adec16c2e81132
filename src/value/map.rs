//! Maps: hashed in general, and a table where close positions have small whole numbers.

use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::frame::FEWEST_FRAMED;
use super::{Frame, Value, order_by, unordered_hash};

/// How many stamps are about as large as a hash table of this many entries.
fn most_cells(entries: usize) -> usize {
    256 + entries * 48
}

#[derive(Clone, Debug)]
pub enum Map {
    Cells(Box<CellMap>),
    Hashed(HashMap<Value, Value>),
}

/// A small whole number for some cells of a frame.
#[derive(Clone, Debug)]
pub struct CellMap {
    pub frame: Frame,
    /// One more than the number, so that zero means "absent".
    pub stamps: Vec<u32>,
    len: usize,
}

impl CellMap {
    pub fn new(frame: impl Into<Frame>) -> Self {
        let frame = frame.into();
        Self { frame, stamps: super::zeroes(frame.shape.cells()), len: 0 }
    }

    /// The stamp for a value, if a table can hold it.
    #[inline]
    pub fn stamp_of(value: &Value) -> Option<u32> {
        let Value::Int(number) = value else { return None };
        u32::try_from(*number).ok()?.checked_add(1)
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Value> {
        self.stamps[index].checked_sub(1).map(|number| Value::Int(number.into()))
    }

    #[inline]
    fn replace(&mut self, index: usize, stamp: u32) -> Option<Value> {
        let old = self.get(index);
        self.len = self.len + usize::from(stamp != 0) - usize::from(old.is_some());
        self.stamps[index] = stamp;
        old
    }

    /// The same entries in a frame that holds this one.
    fn reframed(&self, frame: Frame) -> Self {
        let mut table = Self { len: self.len, ..Self::new(frame) };
        self.frame.each_shared_row(frame, |from, to, cols| {
            table.stamps[to..][..cols].copy_from_slice(&self.stamps[from..][..cols]);
        });
        table
    }
}

impl Map {
    pub fn len(&self) -> usize {
        match self {
            Self::Hashed(entries) => entries.len(),
            Self::Cells(table) => table.len,
        }
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<Value> {
        match self {
            Self::Hashed(entries) => entries.get(key).cloned(),
            Self::Cells(table) => table.get(table.frame.index(key.as_point())?),
        }
    }

    /// Gives the value that the key had.
    #[inline]
    pub fn insert(&mut self, key: &Value, value: Value) -> Option<Value> {
        match self {
            Self::Cells(table)
                if let Some(index) = table.frame.index(key.as_point())
                    && let Some(stamp) = CellMap::stamp_of(&value) =>
            {
                table.replace(index, stamp)
            }
            Self::Hashed(entries) if entries.len() < entries.capacity() => {
                entries.insert(key.clone(), value)
            }
            _ => self.grow(key, value),
        }
    }

    /// `insert`, where there is no room. Growing takes time anyway, so the form is chosen afresh.
    #[inline(never)]
    fn grow(&mut self, key: &Value, value: Value) -> Option<Value> {
        let most = most_cells(self.len());
        let fits = |value: &Value| CellMap::stamp_of(value).is_some();
        match self {
            Self::Cells(table)
                if fits(&value)
                    && let Some(frame) = table.frame.grown(key, most) =>
            {
                **table = table.reframed(frame)
            }
            // Half the size leaves room to grow before the map must be hashed again.
            Self::Hashed(entries)
                if entries.len() >= FEWEST_FRAMED
                    && entries.values().chain([&value]).all(fits)
                    && let Some(frame) =
                        Frame::around(entries.keys().chain([key]).cloned(), most / 2) =>
            {
                let old = std::mem::replace(self, Self::Cells(Box::new(CellMap::new(frame))));
                old.unordered().for_each(|(key, value)| _ = self.insert(&key, value));
            }
            Self::Hashed(entries) => entries.reserve(entries.len() + 1),
            Self::Cells(table) => {
                let mut entries = HashMap::default();
                entries.reserve(2 * table.len + 1);
                entries.extend(self.unordered());
                *self = Self::Hashed(entries);
            }
        }
        self.insert(key, value)
    }

    pub fn remove(&mut self, key: &Value) -> Option<Value> {
        match self {
            Self::Hashed(entries) => entries.remove(key),
            Self::Cells(table) => table.replace(table.frame.index(key.as_point())?, 0),
        }
    }

    pub fn unordered(&self) -> impl Iterator<Item = (Value, Value)> {
        let (hashed, table) = match self {
            Self::Hashed(entries) => (Some(entries), None),
            Self::Cells(table) => (None, Some(table)),
        };
        let tabled = table.into_iter().flat_map(|table| {
            (0..table.stamps.len()).filter_map(|index| {
                table.get(index).map(|number| (table.frame.position(index), number))
            })
        });
        hashed.into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())).chain(tabled)
    }

    pub fn sorted(&self) -> Vec<(Value, Value)> {
        let mut entries: Vec<_> = self.unordered().collect();
        if let Self::Hashed(_) = self {
            entries.sort_unstable();
        }
        entries
    }
}

/// A later entry replaces an earlier one with the same key.
impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Self {
        let mut map = Self::Hashed(HashMap::default());
        entries.into_iter().for_each(|(key, value)| _ = map.insert(&key, value));
        map
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.unordered().all(|(key, value)| other.get(&key) == Some(value))
    }
}

order_by!(Map, Map::sorted);

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(unordered_hash(self.unordered()));
    }
}
