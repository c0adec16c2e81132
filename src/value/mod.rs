//! The values that scenarios compute with. All are immutable and cheap to clone.

mod cell_set;
mod cells;
mod chunks;
mod endless;
mod flood_fill;
mod frame;
mod grid;
mod map;
mod print;
mod row_fill;
mod set;
mod shape;
mod sorting;
mod text;
mod tiling;
mod view;
mod word_fill;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ordered_float::OrderedFloat;

use crate::diagnostic::{Diagnostic, Fallible};
pub use cell_set::{CellSet, Terrain, bits_where, ones, packed_truths};
pub use cells::{Cells, ascii};
pub use chunks::{CHUNK_CELLS, Chunks, Corners, FARTHEST_CHUNK, extent, hull, volume, widened};
pub use endless::Room;
pub use flood_fill::FloodFill;
pub use frame::Frame;
pub use grid::Grid;
pub use map::Map;
pub use print::Format;
pub use print::Printer;
pub use set::Set;
pub use shape::{Point, Shape, point_of};
pub use sorting::sort;
pub use text::Text;
pub use tiling::{Shift, Tiling};
pub use view::{Symmetry, View};
pub use word_fill::WordFill;

/// The value of `never`, in a scenario that uses it. As a real it is infinity.
pub const NEVER: i64 = i64::MAX;

/// The checker gives every expression one type, so the accessors below panic on any other.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// A slot that nothing has been stored in.
    #[default]
    Unset,
    Int(i64),
    Real(OrderedFloat<f64>),
    Bool(bool),
    Char(char),
    /// Quarter turns clockwise, 0 to 3.
    Turn(u8),
    /// A tuple of two integers, kept inline because positions are everywhere.
    Pair(i64, i64),
    Tuple(Arc<[Value]>),
    Text(Arc<Text>),
    List(Arc<Vec<Value>>),
    Set(Arc<Set>),
    Map(Arc<Map>),
    Grid(Arc<Grid>),
}

impl Value {
    pub fn real(number: f64) -> Fallible<Self> {
        if !number.is_finite() {
            return Err(Diagnostic::run("the result is not a finite number"));
        }
        // Adding zero turns -0.0 into 0.0, so that equal reals have equal bits.
        Ok(Self::Real(OrderedFloat(number + 0.0)))
    }

    /// The character with a code that `code` gave.
    pub fn character(code: u64) -> Self {
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        Self::Char(character.expect("the code came from a character"))
    }

    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        match fields[..] {
            [Self::Int(first), Self::Int(second)] => Self::Pair(first, second),
            _ => Self::Tuple(fields.into()),
        }
    }

    /// A tuple of two.
    #[inline]
    pub fn couple(first: Self, second: Self) -> Self {
        match (&first, &second) {
            (Self::Int(first), Self::Int(second)) => Self::Pair(*first, *second),
            _ => Self::Tuple(Arc::new([first, second])),
        }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Arc::new(Text::new(text.into())))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Arc::new(items.into_iter().collect()))
    }

    pub fn set(items: impl IntoIterator<Item = Self>) -> Self {
        Set::from_iter(items).into()
    }

    /// A position with `rank` coordinates.
    #[inline]
    pub fn position([level, row, col]: Point, rank: u8) -> Self {
        match rank {
            2 => Self::Pair(row, col),
            _ => Self::Tuple(Arc::new([level, row, col].map(Self::Int))),
        }
    }

    /// Drops the value, without a call if it owns nothing.
    #[inline(always)]
    pub fn discard(self) {
        if let Self::Unset
        | Self::Int(_)
        | Self::Real(_)
        | Self::Bool(_)
        | Self::Char(_)
        | Self::Turn(_)
        | Self::Pair(..) = self
        {
            std::mem::forget(self);
        }
    }

    #[inline(never)]
    fn hash_rarer(&self, state: &mut impl Hasher) {
        match self {
            Self::Unset | Self::Int(_) | Self::Pair(..) => {}
            Self::Real(number) => number.hash(state),
            Self::Bool(truth) => truth.hash(state),
            Self::Char(character) => character.hash(state),
            Self::Turn(quarters) => quarters.hash(state),
            Self::Tuple(fields) => fields.hash(state),
            Self::List(items) => items.hash(state),
            Self::Text(text) => text.hash(state),
            Self::Set(set) => set.hash(state),
            Self::Map(map) => map.hash(state),
            Self::Grid(grid) => grid.hash(state),
        }
    }

    #[cold]
    #[track_caller]
    fn mistyped(&self, wanted: &str) -> ! {
        panic!("the checker promised {wanted}, but the value is {self:?}")
    }

    #[inline]
    pub fn as_int(&self) -> i64 {
        match self {
            Self::Int(number) => *number,
            _ => self.mistyped("an integer"),
        }
    }

    pub fn as_real(&self) -> f64 {
        match self {
            Self::Real(number) => number.0,
            _ => self.mistyped("a real"),
        }
    }

    #[inline]
    pub fn as_bool(&self) -> bool {
        match self {
            Self::Bool(truth) => *truth,
            _ => self.mistyped("a boolean"),
        }
    }

    #[inline]
    pub fn as_char(&self) -> char {
        match self {
            Self::Char(character) => *character,
            _ => self.mistyped("a character"),
        }
    }

    #[inline(always)]
    pub fn as_point(&self) -> Point {
        match self {
            Self::Pair(row, col) => [0, *row, *col],
            Self::Tuple(fields) => [fields[0].as_int(), fields[1].as_int(), fields[2].as_int()],
            _ => self.mistyped("a position"),
        }
    }

    pub fn as_text(&self) -> &Text {
        match self {
            Self::Text(text) => text,
            _ => self.mistyped("text"),
        }
    }

    pub fn as_list(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => self.mistyped("a list"),
        }
    }

    pub fn as_set(&self) -> &Set {
        match self {
            Self::Set(set) => set,
            _ => self.mistyped("a set"),
        }
    }

    pub fn as_map(&self) -> &Map {
        match self {
            Self::Map(map) => map,
            _ => self.mistyped("a map"),
        }
    }

    #[inline]
    pub fn as_grid(&self) -> &Grid {
        match self {
            Self::Grid(grid) => grid,
            _ => self.mistyped("a grid"),
        }
    }

    /// The items of a list, copied first if another value shares them.
    pub fn list_mut(&mut self) -> &mut Vec<Self> {
        match self {
            Self::List(items) => Arc::make_mut(items),
            _ => self.mistyped("a list"),
        }
    }

    #[inline]
    pub fn field(&self, index: usize) -> Self {
        match self {
            Self::Pair(first, second) => Self::Int([*first, *second][index]),
            Self::Tuple(fields) => fields[index].clone(),
            _ => self.mistyped("a tuple"),
        }
    }

    #[inline]
    pub fn is_among(&self, items: &[Self]) -> bool {
        match self {
            Self::Pair(row, col) => {
                items.iter().any(|item| matches!(item, Self::Pair(r, c) if r == row && c == col))
            }
            _ => items.contains(self),
        }
    }

    /// `<`, which is quick for positions.
    #[inline]
    fn precedes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pair(a, b), Self::Pair(c, d)) => (a, b) < (c, d),
            _ => self < other,
        }
    }

    /// The word of a number, a character, a boolean or a turn.
    #[inline]
    pub fn scalar_word(&self) -> Option<i64> {
        Some(match self {
            Self::Int(number) => *number,
            Self::Real(number) => number.to_bits() as i64,
            Self::Bool(truth) => (*truth).into(),
            Self::Char(character) => *character as i64,
            Self::Turn(quarters) => (*quarters).into(),
            _ => return None,
        })
    }

    /// Adds a word for each number, character, boolean or turn. False if the value has anything else.
    pub fn flatten(&self, words: &mut impl Extend<i64>) -> bool {
        match self {
            Self::Pair(first, second) => words.extend([*first, *second]),
            Self::Tuple(fields) => return fields.iter().all(|field| field.flatten(words)),
            _ if let Some(word) = self.scalar_word() => words.extend([word]),
            _ => return false,
        }
        true
    }

    /// What a `for` goes over: a set or a map in sorted order, text by character.
    pub fn items(&self) -> Fallible<Arc<Vec<Self>>> {
        Ok(match self {
            Self::List(items) => Arc::clone(items),
            Self::Tuple(fields) => Arc::new(fields.to_vec()),
            Self::Pair(first, second) => Arc::new(vec![Self::Int(*first), Self::Int(*second)]),
            Self::Text(text) => Arc::new(text.characters().map(Self::Char).collect()),
            Self::Set(set) => set.sorted(),
            Self::Map(map) => Arc::new(
                map.sorted().into_iter().map(|(key, value)| Self::couple(key, value)).collect(),
            ),
            _ => self.mistyped("a collection"),
        })
    }
}

/// Values that meet in one table have one type, so the tag is left out.
impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Int(number) => number.hash(state),
            Self::Pair(first, second) => (first, second).hash(state),
            _ => self.hash_rarer(state),
        }
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Self {
        Self::Set(Arc::new(set))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(Arc::new(map))
    }
}

impl From<Grid> for Value {
    fn from(grid: Grid) -> Self {
        Self::Grid(Arc::new(grid))
    }
}

/// Gives a type with several representations the order of a key that ignores them.
macro_rules! order_by {
    ($type:ty, $key:expr) => {
        impl Eq for $type {}

        impl Ord for $type {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                $key(self).cmp(&$key(other))
            }
        }

        impl PartialOrd for $type {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }
    };
}
use order_by;

/// A hash of items that does not depend on their order.
fn unordered_hash<T: Hash>(items: impl Iterator<Item = T>) -> u64 {
    use std::hash::BuildHasher;
    let hasher = foldhash::quality::FixedState::default();
    items.fold(0, |sum, item| sum.wrapping_add(hasher.hash_one(item)))
}

/// A table that is all going to be used. Unlike `vec![0; count]`, it is filled, which lets the
/// allocator give it large pages.
pub fn zeroes<T: Clone + Default>(count: usize) -> Vec<T> {
    let mut table = Vec::new();
    table.resize(count, T::default());
    table
}
