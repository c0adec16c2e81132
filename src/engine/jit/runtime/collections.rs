//! Reads collections, and fills the ones that comprehensions make.

use std::sync::Arc;

use super::{Array, Context, Pointer, boxed, flatten, slot};
use crate::engine::interpreter::Gatherer;
use crate::ir::Type;
use crate::value::{Map, Set, Value};

pub const BATCH_ITEMS: usize = 64;

/// The number of items of a set or a map.
pub extern "C" fn size(_: &mut Context, collection: Pointer) -> usize {
    match collection.get() {
        Value::Set(set) => set.len(),
        map => map.as_map().len(),
    }
}

pub extern "C" fn contains(_: &mut Context, collection: Pointer, item: Pointer) -> usize {
    usize::from(crate::library::contains(collection.get(), item.get()))
}

/// Whether the map has the key. If so, the words of its flat value are in `words`.
pub extern "C" fn lookup(
    _: &mut Context,
    map: Pointer,
    key: Pointer,
    mut words: Array<u64>,
    count: usize,
) -> usize {
    let Some(value) = map.get().as_map().get(key.get()) else { return 0 };
    if let Value::Int(number) = value {
        words.first(1)[0] = number as u64;
        return 1;
    }
    let mut words = words.first(count).iter_mut();
    flatten(&value, &mut |word| *words.next().expect("the array fits the type") = word);
    1
}

/// The address of a collection's items, which the slot keeps alive. Their number goes to `length`.
pub extern "C" fn items(
    context: &mut Context,
    value: Pointer,
    length: &mut usize,
    home: usize,
) -> usize {
    context.attempt(|context| {
        let items = value.get().items()?;
        let address = items.as_ptr() as usize;
        *length = items.len();
        Ok(address * context.put(home, Value::List(items)))
    })
}

/// Empties the slot for a comprehension of this type. What it made last time shows how much room it needs.
pub extern "C" fn begin_collection(context: &mut Context, ty: &Type, home: usize) -> usize {
    let collection = &mut context.machine.slots[slot(home)];
    // Tuned code shares its slots with other code, so what is there may be of any type.
    if let (Value::List(items), Type::List(_)) = (&mut *collection, ty)
        && let Some(items) = Arc::get_mut(items)
        && items.capacity() <= 4 * items.len() + 16
    {
        items.clear();
        return 1;
    }
    *collection = match (&*collection, ty) {
        (Value::Set(old), Type::Set(item)) if item.rank() == Some(2) => old.emptied().into(),
        _ => Gatherer::empty(ty),
    };
    1
}

/// Like `collect`, for the words of a tuple.
pub extern "C" fn collect_words(
    context: &mut Context,
    ty: &Type,
    mut words: Array<u64>,
    count: usize,
    home: usize,
) -> usize {
    let mut words = words.first(count).iter().copied();
    context.attempt(|context| match (&mut context.machine.slots[slot(home)], ty.fields()) {
        (Value::Map(map), [key, value]) => {
            Arc::make_mut(map).insert(&boxed(key, &mut words), boxed(value, &mut words));
            Ok(1)
        }
        (collection, _) => Gatherer::collect(collection, boxed(ty, &mut words)).map(|()| 1),
    })
}

pub extern "C" fn collect(context: &mut Context, item: Pointer, home: usize) -> usize {
    let item = item.get().clone();
    context.attempt(|context| {
        Gatherer::collect(&mut context.machine.slots[slot(home)], item).map(|()| 1)
    })
}

/// Like `items`, for a list that the code will write in place, which no other value may share.
pub extern "C" fn own_contents(context: &mut Context, home: usize, length: &mut usize) -> usize {
    let items = context.machine.slots[slot(home)].list_mut();
    *length = items.len();
    items.as_mut_ptr() as usize
}

/// Like `items`, for the members at a place.
pub extern "C" fn holders(
    context: &mut Context,
    places: usize,
    place: Pointer,
    length: &mut usize,
    home: usize,
) -> usize {
    let slots = &mut context.machine.slots;
    let list = slots[slot(places)].as_list();
    let members = context.workspace.holders_of(slot(places), list).at(list, place.get());
    *length = members.len();
    let home = &mut slots[slot(home)];
    if let [only] = members[..] {
        *home = Value::Int(only.into());
        return std::ptr::from_ref(home) as usize;
    }
    *home = Value::list(members.iter().map(|member| Value::Int((*member).into())));
    home.as_list().as_ptr() as usize
}

/// Puts into `words` the next items of the set or the map in the slot, which is the loop's own. Gives
/// one more than their number. `cursor` starts at zero.
pub extern "C" fn next_batch(
    context: &mut Context,
    home: usize,
    cursor: &mut usize,
    mut words: Array<u64>,
    width: usize,
) -> usize {
    let (words, mut filled) = (words.first(BATCH_ITEMS * width), 0);
    let mut put = |word| {
        words[filled] = word;
        filled += 1;
    };
    context.attempt(|context| {
        let collection = &mut context.machine.slots[slot(home)];
        match &*collection {
            Value::Set(set) if let Set::Few(items) = set.listed() => {
                items[*cursor..].iter().for_each(|item| flatten(item, &mut put));
                *cursor = items.len();
            }
            Value::Set(set) if let Set::Cells(cells) = set.listed() => {
                for (index, point) in cells.points_from(*cursor).take(BATCH_ITEMS) {
                    point[3 - width..].iter().for_each(|axis| put(*axis as u64));
                    *cursor = index + 1;
                }
            }
            Value::Map(map) if let Map::Cells(table) = &**map => {
                let stamps = (*cursor..).zip(&table.stamps[*cursor..]);
                for (index, stamp) in stamps.filter(|(_, stamp)| **stamp != 0).take(BATCH_ITEMS) {
                    flatten(&table.frame.position(index), &mut put);
                    put((stamp - 1).into());
                    *cursor = index + 1;
                }
            }
            _ => {
                *collection = Value::List(collection.items()?);
                for item in collection.as_list()[*cursor..].iter().take(BATCH_ITEMS) {
                    flatten(item, &mut put);
                    *cursor += 1;
                }
            }
        }
        Ok(1)
    }) * (1 + filled / width)
}
