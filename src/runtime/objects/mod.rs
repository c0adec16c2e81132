//! Lists, text, sets, maps and grids, as compiled code keeps them.
//!
//! A value is a row of words, one for each leaf of its type, so a tuple lies inline at any width. A
//! leaf that is not a number is the address of an *object*. An object counts its holders, and is
//! changed in place only while it has one.

mod differing;
mod grid;
mod index;
mod layout;
mod list;
mod sorting;
pub mod table;
mod text;

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::{FixedState, FoldHasher};

use super::heap::Heap;
use super::ptr::Ptr;
use crate::lir::Word;
pub use grid::{Grid, MovedCells, SpareGrids, word_of as word_of_cell};
pub use index::{CACHED_BITS, Index, LANE_STRIDE, LANES};
pub use layout::{Kind, Layout, Scalar, scalars};
pub use list::List;
pub use table::Table;
pub use text::Text;

/// The start of every object.
#[repr(C)]
pub struct Header {
    pub holders: Word,
    pub layout: &'static Layout,
}

impl Header {
    #[inline]
    fn new(heap: &Heap, layout: &'static Layout) -> Self {
        heap.objects.set(heap.objects.get() + 1);
        Self { holders: 1, layout }
    }
}

pub type Object = Ptr<Header>;

pub enum Typed {
    List(Ptr<List>),
    Text(Ptr<Text>),
    Table(Ptr<Table>),
    Grid(Ptr<Grid>),
}

/// A type that starts with a `Header`.
pub trait IsObject: Sized {
    const KIND: Kind;
}

impl<T: IsObject> Ptr<T> {
    #[inline(always)]
    pub fn object(self) -> Object {
        // SAFETY: the type starts with a header.
        unsafe { Ptr::new(self.word()) }
    }
}

impl Object {
    #[inline(always)]
    pub fn downcast<T: IsObject>(self) -> Ptr<T> {
        assert!(self.layout.kind == T::KIND, "the checker promised another kind of object");
        // SAFETY: the layout says which type the object has.
        unsafe { Ptr::new(self.word()) }
    }

    #[inline(always)]
    pub fn typed(self) -> Typed {
        match self.layout.kind {
            Kind::List => Typed::List(self.downcast()),
            Kind::Text => Typed::Text(self.downcast()),
            Kind::Table => Typed::Table(self.downcast()),
            Kind::Grid => Typed::Grid(self.downcast()),
        }
    }

    /// The number of its cells, items or characters, without those inside them.
    pub fn items(self) -> usize {
        match self.typed() {
            Typed::List(list) => list.len(),
            Typed::Table(table) => table.len(),
            Typed::Text(text) => text.len as usize,
            Typed::Grid(grid) => grid.grid().shape.cells(),
        }
    }

    #[inline]
    pub fn is_shared(self) -> bool {
        self.holders > 1
    }

    #[inline]
    pub fn retain(mut self) -> Self {
        self.holders += 1;
        self
    }

    /// Gives up one holder's claim, after which that holder must not use the object.
    #[inline]
    pub fn release(mut self, heap: &Heap) {
        self.holders -= 1;
        if self.holders == 0 {
            self.destroy(heap);
        }
    }

    #[inline(always)]
    fn destroy(self, heap: &Heap) {
        heap.objects.set(heap.objects.get() - 1);
        match self.layout.kind {
            // SAFETY: the object has no holder left.
            Kind::List if self.layout.is_flat => unsafe { List::free(self.downcast(), heap) },
            _ => self.destroy_whole(heap),
        }
    }

    /// It stands apart so that freeing a list of numbers saves no registers.
    #[inline(never)]
    fn destroy_whole(self, heap: &Heap) {
        // SAFETY: the object has no holder left.
        unsafe {
            match self.typed() {
                Typed::List(list) => List::destroy(list, heap),
                Typed::Text(text) => Text::destroy(text, heap),
                Typed::Table(table) => Table::destroy(table, heap),
                Typed::Grid(grid) => Grid::destroy(grid, heap),
            }
        }
    }

    /// An equal object with one holder. The objects inside it are shared.
    pub fn copy(self, heap: &Heap) -> Self {
        match self.typed() {
            Typed::List(list) => list.copy(heap).object(),
            Typed::Text(text) => text.copy(heap).object(),
            Typed::Table(mut table) => table.copy(heap).object(),
            Typed::Grid(grid) => grid.copy(heap).object(),
        }
    }

    /// An equal object that shares nothing which could be changed in place.
    pub fn deep_copy(self, heap: &Heap) -> Self {
        let copy = self.copy(heap);
        let layout = self.layout;
        let unshare = |words: &mut [Word], scalars: &[Scalar]| {
            for (word, scalar) in words.iter_mut().zip(scalars.iter().cycle()) {
                if let Some(inner) = scalar.object(*word) {
                    *word = inner.deep_copy(heap).word();
                    inner.release(heap);
                }
            }
        };
        match copy.typed() {
            _ if layout.is_flat => {}
            Typed::List(mut list) => unshare(list.words_mut(), &layout.item),
            Typed::Table(mut table) => {
                table.edit_values(heap, |value| unshare(value, layout.value()))
            }
            Typed::Text(_) | Typed::Grid(_) => {}
        }
        copy
    }

    /// Whether it passes the test, or an object inside it does.
    pub fn has_part(self, heap: &Heap, test: &dyn Fn(Self) -> bool) -> bool {
        let mut is_found = test(self);
        let mut search = |words: &[Word]| {
            is_found |= objects_in(&self.layout.item, words).any(|part| part.has_part(heap, test));
        };
        match self.typed() {
            _ if self.layout.is_flat => {}
            Typed::List(list) => search(list.words()),
            Typed::Table(mut table) => table.each(heap, search),
            Typed::Text(_) | Typed::Grid(_) => {}
        }
        is_found
    }

    pub fn equals(self, heap: &Heap, other: Self) -> bool {
        match self.typed() {
            _ if self.word() == other.word() => true,
            Typed::List(list) => {
                self.layout.equal(heap, list.words(), other.downcast::<List>().words())
            }
            Typed::Text(text) => text.equals(&other.downcast()),
            Typed::Table(mut table) => table.equals(heap, other.downcast()),
            Typed::Grid(grid) => {
                differing::are_equal_grids(heap, grid.grid(), other.downcast::<Grid>().grid())
            }
        }
    }

    pub fn compare(self, heap: &Heap, other: Self) -> Ordering {
        match self.typed() {
            _ if self.word() == other.word() => Ordering::Equal,
            Typed::List(list) if self.layout.has_integer_key => {
                list.words().cmp(other.downcast::<List>().words())
            }
            Typed::List(list) => {
                compare(heap, &self.layout.item, list.words(), other.downcast::<List>().words())
            }
            Typed::Text(text) => text.as_str().cmp(other.downcast::<Text>().as_str()),
            Typed::Table(table) => {
                let lists = [table, other.downcast()].map(|mut table| table.sorted(heap).object());
                let order = lists[0].compare(heap, lists[1]);
                lists.into_iter().for_each(|list| list.release(heap));
                order
            }
            Typed::Grid(grid) => grid.grid().cmp(other.downcast::<Grid>().grid()),
        }
    }

    fn feed(self, heap: &Heap, hasher: &mut FoldHasher) {
        let scalars = &self.layout.item;
        match self.typed() {
            Typed::List(list) if self.layout.is_flat => list.words().hash(hasher),
            Typed::List(list) => feed(heap, scalars, list.words(), hasher),
            Typed::Text(text) => hasher.write(text.as_str().as_bytes()),
            Typed::Table(mut table) => {
                // A sum does not depend on the order of the entries.
                let mut sum = 0_u64;
                table.each(heap, |entry| sum = sum.wrapping_add(hash(heap, scalars, entry)));
                hasher.write_u64(sum);
            }
            Typed::Grid(grid) => grid.grid().hash(hasher),
        }
    }
}

// In the functions below, the words are any number of values that have these scalars.

#[inline]
pub fn retain_all(scalars: &[Scalar], words: &[Word]) {
    objects_in(scalars, words).for_each(|object| _ = object.retain());
}

#[inline]
pub fn release_all(heap: &Heap, scalars: &[Scalar], words: &[Word]) {
    objects_in(scalars, words).for_each(|object| object.release(heap));
}

fn objects_in(scalars: &[Scalar], words: &[Word]) -> impl Iterator<Item = Object> {
    words.iter().zip(scalars.iter().cycle()).filter_map(|(word, scalar)| scalar.object(*word))
}

/// The text, if the words are one text and nothing else, as many keys are.
#[inline(always)]
fn only_text(scalars: &[Scalar], words: &[Word]) -> Option<Ptr<Text>> {
    let ([scalar], [word]) = (scalars, words) else { return None };
    scalar.object(*word).filter(|object| object.layout.kind == Kind::Text).map(Object::downcast)
}

#[inline]
pub fn equal(heap: &Heap, scalars: &[Scalar], left: &[Word], right: &[Word]) -> bool {
    if let Some((left, right)) = only_text(scalars, left).zip(only_text(scalars, right)) {
        return left.equals(&right);
    }
    let are_equal = |((a, b), scalar): ((&Word, &Word), &Scalar)| {
        a == b || scalar.object(*a).zip(scalar.object(*b)).is_some_and(|(a, b)| a.equals(heap, b))
    };
    left.len() == right.len() && left.iter().zip(right).zip(scalars.iter().cycle()).all(are_equal)
}

pub fn compare(heap: &Heap, scalars: &[Scalar], left: &[Word], right: &[Word]) -> Ordering {
    let difference = left.iter().zip(right).zip(scalars.iter().cycle()).map(|((a, b), scalar)| {
        match scalar.object(*a).zip(scalar.object(*b)) {
            Some((a, b)) => a.compare(heap, b),
            None if *scalar == Scalar::Real => {
                f64::from_bits(*a as u64).total_cmp(&f64::from_bits(*b as u64))
            }
            None => a.cmp(b),
        }
    });
    difference.into_iter().find(|order| order.is_ne()).unwrap_or(left.len().cmp(&right.len()))
}

fn feed(heap: &Heap, scalars: &[Scalar], words: &[Word], hasher: &mut FoldHasher) {
    for (word, scalar) in words.iter().zip(scalars.iter().cycle()) {
        match scalar.object(*word) {
            Some(object) => object.feed(heap, hasher),
            None => hasher.write_i64(*word),
        }
    }
}

pub fn hash(heap: &Heap, scalars: &[Scalar], words: &[Word]) -> u64 {
    if let Some(text) = only_text(scalars, words) {
        return hash_numbers(&[FixedState::default().hash_one(text.as_str()) as Word]);
    }
    let mut hasher = FixedState::default().build_hasher();
    feed(heap, scalars, words, &mut hasher);
    hash_numbers(&[hasher.finish() as Word])
}

/// What `hash_each` multiplies by after each word, and at the end.
pub const HASH_FACTORS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];

/// The top bits are the good ones. Compiled code works it out too, in `lower/tables.rs`.
#[inline(always)]
pub fn hash_each(words: impl Iterator<Item = Word>) -> u64 {
    let mix = |hash: u64, word: Word| {
        let product = (hash ^ word as u64).wrapping_mul(HASH_FACTORS[0]);
        product ^ product >> 32
    };
    words.fold(0, mix).wrapping_mul(HASH_FACTORS[1])
}

#[inline(always)]
pub fn hash_numbers(words: &[Word]) -> u64 {
    hash_each(words.iter().copied())
}

/// `==` on a few words, without the call that comparing slices makes.
#[inline(always)]
pub fn same_words(left: &[Word], right: &[Word]) -> bool {
    match (left, right) {
        ([a], [b, ..]) => a == b,
        ([a, b], [c, d, ..]) => (a == c) & (b == d),
        _ => left.iter().zip(right).all(|(a, b)| a == b),
    }
}

/// `copy_from_slice` for a few words, likewise.
#[inline(always)]
pub fn copy_words(to: &mut [Word], from: &[Word]) {
    match (to, from) {
        ([], _) => {}
        ([to], [from]) => *to = *from,
        ([a, b], [c, d]) => (*a, *b) = (*c, *d),
        ([a, b, c], [d, e, f]) => (*a, *b, *c) = (*d, *e, *f),
        ([a, b, c, d], [e, f, g, h]) => (*a, *b, *c, *d) = (*e, *f, *g, *h),
        (to, _) => to.copy_from_slice(from),
    }
}
