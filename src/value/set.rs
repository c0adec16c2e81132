//! Sets. The representation follows the use, and no scenario can tell which one it got.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::{CellSet, Terrain, Value, order_by, unordered_hash};

#[derive(Clone, Debug)]
pub enum Set {
    Hashed(HashSet<Value>),
    Cells(Box<CellSet>),
    /// A region, whose cells are listed only if something asks for more than their number.
    Region {
        terrain: Arc<Terrain>,
        seed: u32,
        len: u32,
        listed: OnceLock<Box<Set>>,
    },
}

impl Set {
    /// Keeps the bits if they are smaller than a hash table of the same cells.
    pub fn from_cells(cells: CellSet) -> Self {
        if cells.shape.cells() <= 1024 + cells.len() * 512 {
            return Self::Cells(Box::new(cells));
        }
        cells.indices().map(|index| cells.shape.position(index)).collect()
    }

    /// This set in one of the two representations that hold their items.
    fn listed(&self) -> &Self {
        let Self::Region { terrain, seed, listed, .. } = self else { return self };
        listed.get_or_init(|| {
            let (mut met, mut region) = (HashSet::default(), Vec::new());
            terrain.flood(*seed as usize, &mut region, |index| {
                terrain.cells.contains(index) && met.insert(index)
            });
            Box::new(
                region.iter().map(|index| terrain.cells.shape.position(*index as usize)).collect(),
            )
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Hashed(items) => items.len(),
            Self::Cells(cells) => cells.len(),
            Self::Region { len, .. } => *len as usize,
        }
    }

    pub fn contains(&self, item: &Value) -> bool {
        match self {
            Self::Hashed(items) => items.contains(item),
            Self::Cells(cells) => {
                cells.shape.index(item.as_point()).is_some_and(|index| cells.contains(index))
            }
            Self::Region { .. } => self.listed().contains(item),
        }
    }

    /// Whether the item is new.
    pub fn insert(&mut self, item: &Value) -> bool {
        if let Self::Cells(cells) = self
            && let Some(index) = cells.shape.index(item.as_point())
        {
            return cells.insert(index);
        }
        self.hashed().insert(item.clone())
    }

    /// Whether the item was there.
    pub fn remove(&mut self, item: &Value) -> bool {
        match self {
            Self::Cells(cells) => {
                cells.shape.index(item.as_point()).is_some_and(|index| cells.remove(index))
            }
            _ => self.hashed().remove(item),
        }
    }

    fn hashed(&mut self) -> &mut HashSet<Value> {
        if !matches!(self, Self::Hashed(_)) {
            *self = self.unordered().collect();
        }
        let Self::Hashed(items) = self else { unreachable!("just converted") };
        items
    }

    pub fn unordered(&self) -> impl Iterator<Item = Value> {
        let (hashed, cells) = match self.listed() {
            Self::Hashed(items) => (Some(items), None),
            Self::Cells(cells) => (None, Some(cells)),
            Self::Region { .. } => unreachable!("a region is listed"),
        };
        let positions = cells
            .into_iter()
            .flat_map(|cells| cells.indices().map(|index| cells.shape.position(index)));
        hashed.into_iter().flatten().cloned().chain(positions)
    }

    pub fn sorted(&self) -> Vec<Value> {
        let mut items = Vec::with_capacity(self.len());
        items.extend(self.unordered());
        if !matches!(self, Self::Cells(_)) {
            items.sort_unstable();
        }
        items
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::Hashed(items.into_iter().collect())
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Cells(ours), Self::Cells(theirs)) if ours.shape == theirs.shape => {
                ours == theirs
            }
            _ => self.len() == other.len() && self.unordered().all(|item| other.contains(&item)),
        }
    }
}

order_by!(Set, Set::sorted);

impl Hash for Set {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(unordered_hash(self.unordered()));
    }
}
