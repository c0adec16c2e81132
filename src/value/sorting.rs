//! Sorts values. Many tuples of integers are sorted as single numbers, which follow no pointers.

use std::borrow::Cow;

use super::Value;

const FEWEST_PACKED: usize = if cfg!(test) { 4 } else { 256 };

/// Gives `see` each integer or character of the value. False if it has anything else.
fn each_number(value: &Value, see: &mut impl FnMut(i64)) -> bool {
    match value {
        Value::Int(number) => see(*number),
        Value::Char(code) => see(u32::from(*code).into()),
        Value::Pair(first, second) => [*first, *second].into_iter().for_each(see),
        Value::Tuple(fields) => return fields.iter().all(|field| each_number(field, see)),
        _ => return false,
    }
    true
}

/// A value of the model's type, with these numbers.
fn like(model: &Value, next: &mut impl FnMut() -> i64) -> Value {
    match model {
        Value::Char(_) => Value::character(next() as u64),
        Value::Pair(..) => Value::Pair(next(), next()),
        Value::Tuple(fields) => {
            Value::Tuple(fields.iter().map(|field| like(field, next)).collect())
        }
        _ => Value::Int(next()),
    }
}

/// For each number of an item, the least that it is and the bits that it needs above that.
fn columns(items: &[Value]) -> Option<Vec<(i64, u32)>> {
    let mut ranges = Vec::new();
    each_number(&items[0], &mut |number| ranges.push((number, number))).then_some(())?;
    for item in items {
        let mut column = 0;
        each_number(item, &mut |number| {
            let (low, high) = ranges[column];
            ranges[column] = (low.min(number), high.max(number));
            column += 1;
        });
    }
    let columns: Vec<(i64, u32)> = ranges
        .into_iter()
        .map(|(low, high)| (low, u64::BITS - high.abs_diff(low).leading_zeros()))
        .collect();
    (columns.iter().map(|(_, bits)| bits).sum::<u32>() < u64::BITS).then_some(columns)
}

pub fn sort(items: Cow<[Value]>) -> Vec<Value> {
    let Some(columns) = (items.len() >= FEWEST_PACKED).then(|| columns(&items)).flatten() else {
        let mut items = items.into_owned();
        items.sort_unstable();
        return items;
    };
    let pack = |item| {
        let mut key = 0_u64;
        let mut column = 0;
        each_number(item, &mut |number| {
            let (low, bits) = columns[column];
            key = key << bits | number.abs_diff(low);
            column += 1;
        });
        key
    };
    let mut keys: Vec<u64> = items.iter().map(pack).collect();
    keys.sort_unstable();
    let all_bits: u32 = columns.iter().map(|(_, bits)| bits).sum();
    let unpack = |key: u64| {
        let mut shift = all_bits;
        let mut column = 0;
        like(&items[0], &mut || {
            let (low, bits) = columns[column];
            shift -= bits;
            column += 1;
            low + (key >> shift & ((1 << bits) - 1)) as i64
        })
    };
    keys.into_iter().map(unpack).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_items_come_out_in_the_order_of_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        for spread in [0, 3, 1000, 1 << 20, 1 << 40, i64::MAX] {
            let mut number = || rng.i64(-spread..=spread);
            let mut item = || {
                let place = Value::Pair(number(), number() % 5);
                Value::tuple(vec![
                    Value::character(number() as u64 % 9000),
                    place,
                    Value::Int(number()),
                ])
            };
            let items: Vec<Value> = (0..200).map(|_| item()).collect();
            let mut wanted = items.clone();
            wanted.sort();
            assert_eq!(sort(items.into()), wanted);
        }
    }
}
