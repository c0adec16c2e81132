//! A second form of function, for kernels: straight-line code on vectors of small integers.

use indexmap::IndexSet;

use super::Binary;

pub const VECTOR_BYTES: usize = 16;

/// The number of one of the addresses that a function is given, and an offset from it in bytes.
pub type Place = (usize, i32);

/// A number is the index of an earlier vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vector {
    Splat(i32),
    Load(Place),
    /// Lane by lane. It may be `Add`, `Sub`, `Mul`, `Min`, `Max`, `And`, `Or`, `Xor`, `Eq` or `Lt`.
    Binary(Binary, usize, usize),
    /// The first vector's lanes are 1 or 0.
    Select(usize, usize, usize),
}

/// It takes the address of a row of addresses, and gives a bit for each lane that it has compared,
/// which is set if they differ. It must not load what it stores.
#[derive(Default)]
pub struct VectorFunction {
    pub lane_bytes: usize,
    pub vectors: IndexSet<Vector>,
    pub stored: Vec<(Place, usize)>,
    pub compared: Vec<[usize; 2]>,
}

impl VectorFunction {
    /// The vector's index. One that is there already is not worked out again.
    pub fn add(&mut self, vector: Vector) -> usize {
        self.vectors.insert_full(vector).0
    }
}
