//! Encodes values as a few bytes, so that the interpreter compares two states without following
//! pointers. Equal values get equal bytes, and no others do.

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::value::Value;

pub type Encoding = SmallVec<[u8; 16]>;

const INT: u8 = 0;
const PAIR: u8 = 1;
const CHAR: u8 = 2;
const TUPLE: u8 = 3;
const LIST: u8 = 4;
const NUMBERED: u8 = 5;

/// For values of one type, since only those can be compared.
#[derive(Default)]
pub struct Encoder {
    /// The values that are encoded as their number here.
    numbered: IndexSet<Value, foldhash::fast::RandomState>,
    fields: Vec<Encoder>,
}

impl Encoder {
    /// The encoder for one field of a tuple, or for one variable of a state.
    #[inline]
    pub fn field(&mut self, index: usize) -> &mut Self {
        if self.fields.len() <= index {
            self.fields.resize_with(index + 1, Self::default);
        }
        &mut self.fields[index]
    }
    #[inline(always)]
    pub fn write(&mut self, value: &Value, bytes: &mut Vec<u8>) {
        match value {
            Value::Int(number) => write_tagged(INT, *number, bytes),
            Value::Char(code) => write_tagged(CHAR, *code as i64, bytes),
            Value::Pair(row, col) => {
                write_tagged(PAIR, *row, bytes);
                write_number(*col, bytes);
            }
            _ => self.write_whole(value, bytes),
        }
    }

    fn write_whole(&mut self, value: &Value, bytes: &mut Vec<u8>) {
        match value {
            Value::Tuple(fields) => {
                write_tagged(TUPLE, fields.len() as i64, bytes);
                fields
                    .iter()
                    .enumerate()
                    .for_each(|(index, field)| self.field(index).write(field, bytes));
            }
            Value::List(items) => {
                write_tagged(LIST, items.len() as i64, bytes);
                items.iter().for_each(|item| self.write(item, bytes));
            }
            _ => {
                let known = self.numbered.get_index_of(value);
                let number = known.unwrap_or_else(|| self.numbered.insert_full(value.clone()).0);
                write_tagged(NUMBERED, number as i64, bytes);
            }
        }
    }

    /// Takes one value from the front of the bytes.
    pub fn read(&mut self, bytes: &mut &[u8]) -> Value {
        match (read_byte(bytes), read_number(bytes)) {
            (INT, number) => Value::Int(number),
            (CHAR, code) => Value::character(code as u64),
            (PAIR, row) => Value::Pair(row, read_number(bytes)),
            (TUPLE, length) => Value::tuple(
                (0..length as usize).map(|index| self.field(index).read(bytes)).collect(),
            ),
            (LIST, length) => Value::list((0..length).map(|_| self.read(bytes))),
            (_, number) => self.numbered[number as usize].clone(),
        }
    }
}

#[inline]
fn write_tagged(tag: u8, number: i64, bytes: &mut Vec<u8>) {
    bytes.push(tag);
    write_number(number, bytes);
}

/// Seven bits to a byte, the sign first, and the top bit set if more follow.
#[inline]
fn write_number(number: i64, bytes: &mut Vec<u8>) {
    let mut bits = (number << 1 ^ number >> 63) as u64;
    while bits >= 128 {
        bytes.push(bits as u8 | 128);
        bits >>= 7;
    }
    bytes.push(bits as u8);
}

fn read_byte(bytes: &mut &[u8]) -> u8 {
    *bytes.split_off_first().expect("an encoding is whole")
}

fn read_number(bytes: &mut &[u8]) -> i64 {
    let mut bits = 0;
    let mut shift = 0;
    loop {
        let byte = read_byte(bytes);
        bits |= u64::from(byte & 127) << shift;
        if byte < 128 {
            return (bits >> 1) as i64 ^ -((bits & 1) as i64);
        }
        shift += 7;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_come_back_as_they_were_written() {
        let numbers = [0, -1, 63, 64, -65, 1 << 40, i64::MAX, i64::MIN].map(Value::Int);
        let values = [
            Value::list(numbers.clone()),
            Value::tuple(vec![Value::Char('█'), Value::Bool(true), Value::Pair(-300, 7)]),
            Value::list([Value::set(numbers), Value::set([])]),
            Value::list([]),
        ];
        let mut encoder = Encoder::default();
        let mut bytes = Vec::new();
        values
            .iter()
            .enumerate()
            .for_each(|(index, value)| encoder.field(index).write(value, &mut bytes));
        let mut rest = &bytes[..];
        assert_eq!(std::array::from_fn(|index| encoder.field(index).read(&mut rest)), values);
        assert!(rest.is_empty());
    }
}
