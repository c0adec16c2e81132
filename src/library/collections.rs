//! Lists, sets and maps.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fallible, Fault, counted};
use crate::limits;
use crate::value::{Map, Value, sort};

pub fn length(collection: &Value) -> Fallible<usize> {
    Ok(match collection {
        Value::Text(text) => text.len(),
        Value::Set(set) => set.len(),
        Value::Map(map) => map.len(),
        _ => collection.as_list().len(),
    })
}

pub fn picked(args: &[&Value]) -> Fallible<Value> {
    let item = |index: &Value| args[0].as_list()[index.as_int() as usize].clone();
    Ok(Value::list(args[1].as_list().iter().map(item)))
}

#[inline(always)]
pub fn lookup(collection: &Value, key: &Value) -> Fallible<Option<Value>> {
    let place = || usize::try_from(key.as_int()).unwrap_or(usize::MAX);
    Ok(match collection {
        Value::Grid(grid) => grid.get(key.as_point()),
        Value::Map(map) => map.get(key),
        Value::Text(text) => text.get(place()).map(Value::Char),
        _ => collection.as_list().get(place()).cloned(),
    })
}

#[inline(always)]
pub fn index(collection: &Value, key: &Value) -> Fallible<Value> {
    lookup(collection, key)?.ok_or_else(|| absent(collection, key))
}

#[cold]
fn absent(collection: &Value, key: &Value) -> Fault {
    match collection {
        Value::Grid(grid) => grid
            .off_grid(key.as_point())
            .help("test `inside(p)` first, or read `grid.get(p, default)`"),
        Value::Map(_) => Diagnostic::run(format!("the map has no key {}", key.quoted()))
            .help("`m.get(key, default)` gives a default"),
        _ => out_of_range(key.as_int(), length(collection).unwrap_or(0)),
    }
}

pub fn out_of_range(index: i64, length: usize) -> Fault {
    Diagnostic::run(format!("index {index} is out of range for {}", counted(length, "item")))
        .help("indexes count from 0, and `last(xs)` is the last item")
}

fn list_index(list: &Value, key: &Value) -> Fallible<usize> {
    usize::try_from(key.as_int())
        .ok()
        .filter(|index| *index < list.as_list().len())
        .ok_or_else(|| absent(list, key))
}

/// Sets a list's item, a map's entry or a grid's cell, and gives what was there.
pub fn store(collection: &mut Value, key: &Value, value: Value) -> Fallible<Option<Value>> {
    match collection {
        Value::Grid(grid) => {
            let old = grid.get(key.as_point());
            Arc::make_mut(grid).set(key.as_point(), &value)?;
            Ok(old)
        }
        Value::Map(map) => Ok(Arc::make_mut(map).insert(key, value)),
        // It is a listed grid.
        Value::Tuple(fields) => store(&mut Arc::make_mut(fields)[1], key, value),
        _ => {
            let index = list_index(collection, key)?;
            Ok(Some(std::mem::replace(&mut collection.list_mut()[index], value)))
        }
    }
}

pub fn contains(collection: &Value, item: &Value) -> bool {
    match (collection, item) {
        (Value::Set(set), _) => set.contains(item),
        (Value::Map(map), _) => map.get(item).is_some(),
        (Value::Text(text), Value::Text(part)) => text.as_str().contains(part.as_str()),
        (Value::Text(text), _) => text.as_str().contains(item.as_char()),
        _ => item.is_among(collection.as_list()),
    }
}

/// The indexes from `first` to `last` that a sequence of this length has.
pub fn clamped(length: usize, first: i64, last: i64) -> std::ops::Range<usize> {
    let end = last.saturating_add(1).clamp(0, length as i64);
    first.clamp(0, end) as usize..end as usize
}

/// The items from `first` to `last`, as far as there are any.
pub fn slice(sequence: &Value, first: i64, last: i64) -> Fallible<Value> {
    let range = clamped(length(sequence)?, first, last);
    Ok(match sequence {
        Value::Text(text) => Value::text(text.slice(range)),
        _ => Value::list(sequence.as_list()[range].iter().cloned()),
    })
}

pub fn concat(parts: &[&Value]) -> Fallible<Value> {
    if let [Value::List(_), ..] = parts {
        limits::collection(parts.iter().map(|part| part.as_list().len() as u128).sum())?;
        return Ok(Value::List(Arc::new(
            parts.iter().map(|part| part.as_list()).collect::<Vec<_>>().concat(),
        )));
    }
    let mut text = String::new();
    for part in parts {
        match part {
            Value::Char(character) => text.push(*character),
            _ => text += part.as_text().as_str(),
        }
    }
    limits::collection(text.len() as u128)?;
    Ok(Value::text(text))
}

pub fn repeated(sequence: &Value, times: i64) -> Fallible<Value> {
    let times = times.max(0) as u128;
    if let Value::Text(text) = sequence {
        let bytes = limits::collection(text.as_str().len() as u128 * times)?;
        return Ok(Value::text(text.as_str().repeat(bytes.min(times as usize))));
    }
    let items = sequence.as_list();
    Ok(Value::list(
        items.iter().cloned().cycle().take(limits::collection(items.len() as u128 * times)?),
    ))
}

pub fn union(left: &Value, right: &Value) -> Value {
    if let Value::Map(map) = left {
        return map.unordered().chain(right.as_map().unordered()).collect::<Map>().into();
    }
    let mut set = left.as_set().clone();
    right.as_set().unordered().for_each(|item| _ = set.insert(&item));
    set.into()
}

/// `left` without the items, or the keys, that `right` holds.
pub fn difference(left: &Value, right: &Value) -> Value {
    match (left, right) {
        (Value::Set(ours), Value::Set(theirs)) if theirs.len() < ours.len() => {
            let mut set = crate::value::Set::clone(ours);
            theirs.unordered().for_each(|item| _ = set.remove(&item));
            set.into()
        }
        (Value::Set(set), _) => Value::set(set.unordered().filter(|item| !contains(right, item))),
        (Value::Map(map), _) => {
            map.unordered().filter(|(key, _)| !contains(right, key)).collect::<Map>().into()
        }
        _ => Value::list(left.as_list().iter().filter(|item| !contains(right, item)).cloned()),
    }
}

pub fn last(args: &[&Value]) -> Fallible<Value> {
    args[0]
        .as_list()
        .last()
        .cloned()
        .ok_or_else(|| Diagnostic::run("an empty collection has no last item"))
}

pub fn reversed(sequence: &Value) -> Value {
    match sequence {
        Value::Text(text) => Value::text(text.characters().rev().collect::<String>()),
        list => Value::list(list.as_list().iter().rev().cloned()),
    }
}

pub fn sorted(args: &[&Value]) -> Fallible<Value> {
    Ok(Value::list(sort(args[0].as_list().into())))
}

pub fn index_of(args: &[&Value]) -> Fallible<Value> {
    Ok(args[0]
        .as_list()
        .iter()
        .position(|item| item == args[1])
        .map_or(Value::Int(-1), Value::count))
}

fn pair(first: &Value, second: &Value) -> Value {
    Value::couple(first.clone(), second.clone())
}

pub fn pairs(items: &[Value]) -> Fallible<Value> {
    limits::collection((items.len() as u128).pow(2) / 2)?;
    let with_later =
        |index: usize| items[index + 1..].iter().map(move |later| pair(&items[index], later));
    Ok(Value::list((0..items.len()).flat_map(with_later)))
}

pub fn enumerate(list: &Value) -> Value {
    Value::list(
        list.as_list().iter().enumerate().map(|(index, item)| pair(&Value::count(index), item)),
    )
}

pub fn zip(left: &Value, right: &Value) -> Value {
    Value::list(
        left.as_list().iter().zip(right.as_list()).map(|(first, second)| pair(first, second)),
    )
}

fn group_size(size: &Value) -> Fallible<usize> {
    let positive = (size.as_int() > 0).then(|| size.as_int().try_into().unwrap_or(usize::MAX));
    positive.ok_or_else(|| Diagnostic::run(format!("items cannot be taken {size} at a time")))
}

pub fn chunks(args: &[&Value]) -> Fallible<Value> {
    let chunks = args[0].as_list().chunks(group_size(args[1])?);
    Ok(Value::list(chunks.map(|chunk| Value::list(chunk.iter().cloned()))))
}

pub fn windows(args: &[&Value]) -> Fallible<Value> {
    let size = group_size(args[1])?;
    let windows = args[0].as_list().windows(size);
    limits::collection(windows.len() as u128 * size as u128)?;
    Ok(Value::list(windows.map(|window| Value::list(window.iter().cloned()))))
}

/// How many ways there are to choose `size` of `len` items, if a list can hold them all.
pub fn combination_count(len: usize, size: i64) -> Fallible<usize> {
    let Some(size) = usize::try_from(size).ok().filter(|size| *size <= len) else { return Ok(0) };
    let mut ways = 1;
    for chosen in 0..size.min(len - size) {
        ways = limits::collection(ways as u128 * (len - chosen) as u128 / (chosen as u128 + 1))?;
    }
    limits::collection(ways as u128 * size as u128).map(|_| ways)
}

pub fn combinations(args: &[&Value]) -> Fallible<Value> {
    let items = args[0].as_list();
    let size = args[1].as_int();
    if combination_count(items.len(), size)? == 0 {
        return Ok(Value::list([]));
    }
    let ways = itertools::Itertools::combinations(items.iter().cloned(), size as usize);
    Ok(Value::list(ways.map(Value::list)))
}

/// How many orders this many items have, if a list can hold them all.
pub fn permutation_count(len: usize) -> Fallible<usize> {
    let values = (1..=len)
        .try_fold(len, |values, factor| limits::collection(values as u128 * factor as u128))?;
    Ok(values.checked_div(len).unwrap_or(1))
}

pub fn permutations(args: &[&Value]) -> Fallible<Value> {
    let items = args[0].as_list();
    permutation_count(items.len())?;
    Ok(Value::list(
        itertools::Itertools::permutations(items.iter().cloned(), items.len()).map(Value::list),
    ))
}

pub fn counts(args: &[&Value]) -> Fallible<Value> {
    let mut counts = Map::from_iter([]);
    for item in args[0].as_list() {
        if let Some(before) = counts.insert(item, Value::Int(1)) {
            counts.insert(item, Value::Int(before.as_int() + 1));
        }
    }
    Ok(counts.into())
}

pub fn keys(args: &[&Value]) -> Fallible<Value> {
    Ok(Value::set(args[0].as_map().unordered().map(|(key, _)| key)))
}

pub fn values(args: &[&Value]) -> Fallible<Value> {
    Ok(Value::list(args[0].as_map().sorted().into_iter().map(|(_, value)| value)))
}

/// How many lists of this length can be made of `len` items, if a list can hold them all.
pub fn sequence_count(len: usize, length: i64) -> Fallible<usize> {
    let Ok(length) = u64::try_from(length) else { return Ok(0) };
    let count = (len as u128).saturating_pow(length.min(128) as u32);
    limits::collection(count.saturating_mul(length.into())).map(|_| count as usize)
}

pub fn sequences(args: &[&Value]) -> Fallible<Value> {
    let items = args[0].as_list();
    let count = sequence_count(items.len(), args[1].as_int())?;
    let length = args[1].as_int() as usize;
    let sequence = |mut number: usize| {
        let mut sequence = vec![Value::Unset; length];
        for item in sequence.iter_mut().rev() {
            *item = items[number % items.len()].clone();
            number /= items.len();
        }
        Value::list(sequence)
    };
    Ok(Value::list((0..count).map(sequence)))
}

pub fn shifted(args: &[&Value]) -> Fallible<Value> {
    let mut items = args[0].as_list().to_vec();
    let places = args[1].as_int().rem_euclid(items.len().max(1) as i64);
    items.rotate_right(places as usize);
    Ok(Value::list(items))
}
