//! What the runtime knows of a type: which words are numbers, and which are objects.

use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashSet;

use super::{Object, equal, release_all, retain_all};
use crate::ir::Type;
use crate::lir::Word;
use crate::runtime::heap::Heap;
use crate::runtime::ptr::Ptr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    List,
    Text,
    /// A set or a map.
    Table,
    Grid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// Also a boolean, a character, a turn or a member's number.
    Integer,
    Real,
    Object(&'static Layout),
}

impl Scalar {
    /// The object, if a word of this kind is one and has been given a value.
    #[inline(always)]
    pub fn object(self, word: Word) -> Option<Object> {
        // SAFETY: the runtime pairs a word only with the scalar of its own type.
        (matches!(self, Self::Object(_)) && word != 0).then(|| unsafe { Object::new(word) })
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub kind: Kind,
    /// A list's item, or a table's key and then its value.
    pub item: Vec<Scalar>,
    pub key_width: usize,
    pub is_flat: bool,
    /// Whether the key is only integers, so that words compare as keys do.
    pub has_integer_key: bool,
    /// For a table: the layout of the list of its entries.
    list: Option<&'static Layout>,
}

/// Layouts are few and small, so each is made once and kept.
static LAYOUTS: LazyLock<Mutex<HashSet<&'static Layout>>> = LazyLock::new(Mutex::default);

pub fn scalars(ty: &Type) -> Vec<Scalar> {
    let scalar = |leaf: &Type| match leaf {
        Type::Real => Scalar::Real,
        _ if leaf.is_flat() => Scalar::Integer,
        _ => Scalar::Object(Layout::of(leaf)),
    };
    ty.leaves().into_iter().map(scalar).collect()
}

impl Ptr<Layout> {
    pub fn lasting(self) -> &'static Layout {
        // SAFETY: no layout is ever freed.
        unsafe { &*self.raw() }
    }
}

impl Layout {
    /// For a list, a set, a map, text or a grid.
    pub fn of(ty: &Type) -> &'static Self {
        match ty {
            Type::List(item) => Self::list_of(scalars(item)),
            Type::Set(item) => Self::intern(Kind::Table, scalars(item), item.width()),
            Type::Map(key, value) => {
                Self::intern(Kind::Table, [scalars(key), scalars(value)].concat(), key.width())
            }
            Type::Text => Self::intern(Kind::Text, Vec::new(), 0),
            _ => Self::intern(Kind::Grid, Vec::new(), 0),
        }
    }

    pub fn list_of(item: Vec<Scalar>) -> &'static Self {
        let width = item.len();
        Self::intern(Kind::List, item, width)
    }

    fn intern(kind: Kind, item: Vec<Scalar>, key_width: usize) -> &'static Self {
        let layout = Self {
            kind,
            key_width,
            is_flat: !item.iter().any(|scalar| matches!(scalar, Scalar::Object(_))),
            has_integer_key: item[..key_width].iter().all(|scalar| *scalar == Scalar::Integer),
            list: (kind == Kind::Table).then(|| Self::list_of(item.clone())),
            item,
        };
        let mut layouts = LAYOUTS.lock().unwrap_or_else(PoisonError::into_inner);
        layouts.get(&layout).copied().unwrap_or_else(|| {
            let layout = &*Box::leak(Box::new(layout));
            layouts.insert(layout);
            layout
        })
    }

    /// The number of words in an item or an entry.
    #[inline]
    pub fn width(&self) -> usize {
        self.item.len()
    }

    /// How many whole items this many words hold.
    #[inline(always)]
    pub fn items_in(&self, words: usize) -> usize {
        match self.width() {
            width @ (1 | 2) => words >> (width - 1),
            3 => words / 3,
            4 => words / 4,
            width => words / width,
        }
    }

    pub fn key(&self) -> &[Scalar] {
        &self.item[..self.key_width]
    }

    pub fn value(&self) -> &[Scalar] {
        &self.item[self.key_width..]
    }

    pub fn list(&self) -> &'static Self {
        self.list.expect("a table has a list of entries")
    }

    #[inline]
    pub fn retain(&self, items: &[Word]) {
        if !self.is_flat {
            retain_all(&self.item, items);
        }
    }

    #[inline]
    pub fn release(&self, heap: &Heap, items: &[Word]) {
        if !self.is_flat {
            release_all(heap, &self.item, items);
        }
    }

    /// For whole items, or for one key each.
    #[inline]
    pub fn equal(&self, heap: &Heap, left: &[Word], right: &[Word]) -> bool {
        match (left, right) {
            _ if !self.is_flat => equal(heap, &self.item, left, right),
            // A call of `memcmp` costs more than a position.
            ([a, b], [c, d]) => (a, b) == (c, d),
            _ => super::differing::are_equal(heap, left, right),
        }
    }
}
