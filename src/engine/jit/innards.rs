//! Compiles reads of the values that are not flat, where they lie.
//!
//! Nothing that is read here is kept, so no change can leave it stale. Rust does not say how an
//! `Arc` or a `Vec` is laid out, so that is found out from samples.

use std::mem::offset_of;
use std::sync::{Arc, LazyLock};

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData};

use super::builder::{Builder, Word};
use crate::ir::{GridType, Type};
use crate::value::{CellMap, CellSet, Frame, Grid, Map, Set, Shape, Text, Value};

/// An enum with `repr(u64)` has its payload this far in.
const PAYLOAD: usize = 8;
/// An `Arc` points to its two counts, and its data comes after them.
const COUNTS: usize = 16;

/// Where a `Vec` or a `String` has the address and the number of its items.
#[derive(Clone, Copy)]
struct Buffer {
    address: usize,
    length: usize,
}

pub struct Innards {
    /// Where a tuple has its pointer, beside the number of its fields.
    tuple: usize,
    values: Buffer,
    string: Buffer,
    bytes: Buffer,
    numbers: Buffer,
    bits: Buffer,
    stamps: Buffer,
}

/// `None` if the samples are not as generated code needs them.
pub static INNARDS: LazyLock<Option<Innards>> = LazyLock::new(|| {
    fn of<T>() -> Option<Buffer> {
        let sample = Vec::<T>::with_capacity(3);
        Buffer::of(&sample, sample.as_ptr().addr())
    }
    let string = String::with_capacity(3);
    let are_counted = has_counts_first(Vec::<Value>::new())
        && [align_of::<Text>(), align_of::<Set>(), align_of::<Map>(), align_of::<Grid>()] == [8; 4];
    are_counted.then_some(Innards {
        tuple: pointer_in(Arc::new([Value::Unset]))?,
        values: of::<Value>()?,
        string: Buffer::of(&string, string.as_ptr().addr())?,
        bytes: of::<u8>()?,
        numbers: of::<i64>()?,
        bits: of::<u64>()?,
        stamps: of::<u32>()?,
    })
});

impl Buffer {
    /// The sample is empty, and has room at this address.
    fn of<T>(sample: &T, address: usize) -> Option<Self> {
        // SAFETY: a buffer has an address, a length and a capacity, which leave no padding in three words.
        let words = (size_of::<T>() == 24)
            .then(|| unsafe { std::mem::transmute_copy::<T, [usize; 3]>(sample) })?;
        let offset = |wanted| words.iter().position(|word| *word == wanted).map(|word| 8 * word);
        Some(Self { address: offset(address)?, length: offset(0)? })
    }
}

/// Whether an `Arc` starts with two words that are both 1 just while it is not shared.
fn has_counts_first<T>(data: T) -> bool {
    let sample = Arc::new(data);
    // SAFETY: an `Arc` of sized data is one pointer.
    let start = unsafe { std::mem::transmute_copy::<Arc<T>, *const [usize; 2]>(&sample) };
    // SAFETY: it is read only if the data comes that far after it, and no other thread has the sample.
    let counts = |_: &Arc<T>| unsafe { start.read_volatile() };
    Arc::as_ptr(&sample).addr() == start.addr() + COUNTS
        && counts(&sample) == [1, 1]
        && counts(&Arc::clone(&sample)).contains(&2)
}

fn pointer_in(sample: Arc<[Value]>) -> Option<usize> {
    // SAFETY: an `Arc` of a slice is a pointer and a length.
    let words = unsafe { std::mem::transmute_copy::<Arc<[Value]>, [usize; 2]>(&sample) };
    words.iter().position(|word| word + COUNTS == sample.as_ptr().addr()).map(|word| 8 * word)
}

fn innards() -> &'static Innards {
    INNARDS.as_ref().expect("nothing is compiled without them")
}

impl Builder<'_> {
    /// The address of what the `Arc` in the value holds.
    fn shared(&mut self, value: ir::Value) -> ir::Value {
        let start = self.load(value, PAYLOAD);
        self.code.ins().iadd_imm_s(start, COUNTS as i64)
    }

    /// Jumps unless no other value shares what this one holds.
    pub fn unless_unique(&mut self, value: ir::Value, otherwise: Block) {
        let first = self.load(value, PAYLOAD);
        let second = self.code.ins().iadd_imm_s(first, 8);
        let [strong, weak] = [first, second]
            .map(|count| self.code.ins().atomic_load(I64, MemFlagsData::trusted(), count));
        let both = self.code.ins().bor(strong, weak);
        let is_unique = self.test(IntCC::Equal, both, 1);
        self.unless(is_unique, otherwise);
    }

    /// The address of the fields of a tuple that is not a pair.
    pub fn fields_in(&mut self, value: ir::Value) -> ir::Value {
        let start = self.load(value, PAYLOAD + innards().tuple);
        self.code.ins().iadd_imm_s(start, COUNTS as i64)
    }

    /// The address and the number of the items of a list or of text. Text must be ASCII.
    pub fn items_in(&mut self, value: ir::Value, ty: &Type) -> (ir::Value, ir::Value) {
        let data = self.shared(value);
        let (start, buffer) = match ty {
            Type::Text => {
                let is_ascii = self.load_byte(data, Text::IS_ASCII_OFFSET);
                self.bail_unless(is_ascii);
                (Text::STRING_OFFSET, innards().string)
            }
            _ => (0, innards().values),
        };
        (self.load(data, start + buffer.address), self.load(data, start + buffer.length))
    }

    /// The address of a bounded grid's cells, and its three extents.
    pub fn cells_in(&mut self, value: ir::Value, ty: GridType) -> Vec<ir::Value> {
        let buffer = if ty.of_numbers { innards().numbers } else { innards().bytes };
        let (grid, size) = (self.shared(value), offset_of!(Grid, shape) + offset_of!(Shape, size));
        [offset_of!(Grid, cells) + PAYLOAD + buffer.address, size, size + 8, size + 16]
            .map(|offset| self.load(grid, offset))
            .to_vec()
    }

    /// For a position in a set or a map that is a table, something that is zero if it is absent: its
    /// bit or its stamp. Jumps to `outside` if the table does not cover it, and to `hashed` if there is none.
    pub fn entry_in(
        &mut self,
        value: ir::Value,
        ty: &Type,
        position: &[Word],
        outside: Block,
        hashed: Block,
    ) -> ir::Value {
        let is_set = matches!(ty, Type::Set(_));
        let (tag, frame, entries) = match is_set {
            true => (
                Set::CELLS_TAG,
                offset_of!(CellSet, frame),
                CellSet::WORDS_OFFSET + innards().bits.address,
            ),
            false => (
                Map::CELLS_TAG,
                offset_of!(CellMap, frame),
                offset_of!(CellMap, stamps) + innards().stamps.address,
            ),
        };
        let collection = self.shared(value);
        let own_tag = self.load(collection, 0);
        let is_table = self.test(IntCC::Equal, own_tag, tag as i64);
        self.unless(is_table, hashed);

        let (table, mut index) = (self.load(collection, PAYLOAD), None);
        let (origin, size) = (
            frame + offset_of!(Frame, origin),
            frame + offset_of!(Frame, shape) + offset_of!(Shape, size),
        );
        for (axis, word) in (3 - position.len()..).zip(position) {
            let (start, extent) =
                (self.load(table, origin + 8 * axis), self.load(table, size + 8 * axis));
            let offset = self.code.ins().isub(word.value, start);
            let is_inside = self.code.ins().icmp(IntCC::UnsignedLessThan, offset, extent);
            self.unless(is_inside, outside);
            index = Some(index.map_or(offset, |outer| {
                let start = self.code.ins().imul(outer, extent);
                self.code.ins().iadd(start, offset)
            }));
        }
        let (entries, index) =
            (self.load(table, entries), index.expect("a position has coordinates"));
        if !is_set {
            let entry = self.element(entries, index, 4);
            return self.code.ins().uload32(MemFlagsData::trusted(), entry, 0);
        }
        let word = self.code.ins().ushr_imm_s(index, 6);
        let entry = self.element(entries, word, 8);
        let bits = self.load(entry, 0);
        let shifted = self.code.ins().ushr(bits, index);
        self.code.ins().band_imm_s(shifted, 1)
    }
}
