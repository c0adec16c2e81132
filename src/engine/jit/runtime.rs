//! The functions that generated code calls. Every argument and result is one word.
//!
//! A `*const Value` points to a machine's slot, into a collection that a slot holds, to a pinned
//! constant or to the caller's stack. It is valid until a slot changes, so each function reads or
//! clones its arguments before it changes one. A function that can fail gives 0 if it does.

use std::ptr;

use super::context::Context;
use super::words::{boxed, flatten};
use crate::diagnostic::Fallible;
use crate::engine::interpreter::Gatherer;
use crate::engine::{kernels, rewrite};
use crate::ir::{Expr, Op, Rewrite, Slot, Type};
use crate::plan::Stencil;
use crate::value::{Cells, Value};

/// A value that generated code points to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pointer(*const Value);

impl Pointer {
    fn get(&self) -> &Value {
        // SAFETY: only generated code makes a `Pointer`, and only to a live value, as said above.
        unsafe { &*self.0 }
    }
}

/// An array on the stack of generated code.
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T> Array<T> {
    fn first(&mut self, count: usize) -> &mut [T] {
        // SAFETY: generated code gives each call an array of its own, of the length that the call's
        // other arguments imply, and has filled it if the function reads it.
        unsafe { std::slice::from_raw_parts_mut(self.0, count) }
    }
}

fn slot(number: usize) -> Slot {
    Slot(number as u32)
}

impl Context<'_, '_> {
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Fallible<usize>) -> usize {
        self.machine.watch.check().and_then(|()| work(self)).unwrap_or_else(|fault| {
            self.fault = Some(fault);
            0
        })
    }

    fn put(&mut self, home: usize, value: Value) -> usize {
        self.machine.slots[slot(home)] = value;
        1
    }

    /// Makes a change, and gives one more than the journal's length.
    fn change(&mut self, records: usize, work: impl FnOnce(&mut Self) -> Fallible<()>) -> usize {
        self.machine.journal.set_recording(records != 0);
        self.attempt(|context| work(context).map(|()| context.machine.journal.len() + 1))
    }
}

pub extern "C" fn apply(
    context: &mut Context,
    op: &Op,
    mut args: Array<Pointer>,
    count: usize,
    home: usize,
) -> usize {
    context.attempt(|context| {
        let args = args.first(count);
        let value = match args {
            [first, second] => op.apply(&[first.get(), second.get()]),
            [first, second, third] => op.apply(&[first.get(), second.get(), third.get()]),
            _ => op.apply(&args.iter().map(Pointer::get).collect::<smallvec::SmallVec<[_; 4]>>()),
        }?;
        Ok(context.put(home, value))
    })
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

pub extern "C" fn call_run(
    context: &mut Context,
    run: usize,
    mut args: Array<Pointer>,
    count: usize,
    home: usize,
) -> usize {
    let args: smallvec::SmallVec<[Value; 4]> =
        args.first(count).iter().map(|arg| arg.get().clone()).collect();
    context.attempt(|context| {
        let value =
            context.machine.call(run, &args.iter().collect::<smallvec::SmallVec<[_; 4]>>())?;
        Ok(context.put(home, value))
    })
}

/// Fills the slot of a `Cached`.
pub extern "C" fn force(context: &mut Context, cached: &Expr) -> usize {
    context.attempt(|context| context.machine.eval(cached).map(|_| 1))
}

pub extern "C" fn copy(context: &mut Context, value: Pointer, home: usize) -> usize {
    context.put(home, value.get().clone())
}

pub extern "C" fn build(
    context: &mut Context,
    ty: &Type,
    mut words: Array<u64>,
    count: usize,
    home: usize,
) -> usize {
    context.put(home, boxed(ty, &mut words.first(count).iter().copied()))
}

pub extern "C" fn unpack(
    _: &mut Context,
    value: Pointer,
    mut words: Array<u64>,
    count: usize,
) -> usize {
    let mut words = words.first(count).iter_mut();
    flatten(value.get(), &mut |word| *words.next().expect("the array fits the type") = word);
    1
}

/// The address of a list's or a tuple's items, or of ASCII text's bytes. Their number goes to `length`.
pub extern "C" fn contents(_: &mut Context, value: Pointer, length: &mut usize) -> usize {
    let (address, count) = match value.get() {
        Value::List(items) | Value::Tuple(items) => (items.as_ptr() as usize, items.len()),
        text => text
            .as_text()
            .characters()
            .map_or((0, 0), |bytes| (bytes.as_ptr() as usize, bytes.len())),
    };
    *length = count;
    address
}

/// Like `contents`, for any collection. The slot keeps the items alive while a loop goes over them.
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

pub extern "C" fn collect(context: &mut Context, item: Pointer, home: usize) -> usize {
    let item = item.get().clone();
    context.attempt(|context| {
        Gatherer::collect(&mut context.machine.slots[slot(home)], item).map(|()| 1)
    })
}

/// The words that `view` fills.
pub const VIEW_WORDS: usize = 11;

/// Describes a grid: the address of its cells, its size, its window's size and origin, and its background.
pub extern "C" fn view(_: &mut Context, grid: Pointer, words: &mut [i64; VIEW_WORDS]) -> usize {
    let grid = grid.get().as_grid();
    words[0] = match &grid.cells {
        Cells::Chars(cells) => cells.as_ptr() as i64,
        Cells::Numbers(cells) => cells.as_ptr() as i64,
    };
    words[1..10].copy_from_slice([grid.shape.size, grid.window.size, grid.origin].as_flattened());
    grid.background
        .iter()
        .for_each(|background| flatten(background, &mut |word| words[10] = word as i64));
    1
}

/// Like `view`, for a grid that the code will write in place, which no other value may share.
pub extern "C" fn own_view(
    context: &mut Context,
    home: usize,
    words: &mut [i64; VIEW_WORDS],
) -> usize {
    let address = match &mut context.machine.slots[slot(home)].grid_mut().cells {
        Cells::Chars(cells) => cells.as_mut_ptr() as i64,
        Cells::Numbers(cells) => cells.as_mut_ptr() as i64,
    };
    let grid = Pointer(ptr::from_ref(&context.machine.slots[slot(home)]));
    view(context, grid, words);
    words[0] = address;
    1
}

pub extern "C" fn replace(
    context: &mut Context,
    home: usize,
    value: Pointer,
    records: usize,
) -> usize {
    let value = value.get().clone();
    context.workspace.holders = None;
    context.change(records, |context| {
        context.machine.set(slot(home), value);
        Ok(())
    })
}

pub extern "C" fn store(
    context: &mut Context,
    home: usize,
    value: Pointer,
    records: usize,
    key: Pointer,
) -> usize {
    let (key, value) = (key.get().clone(), value.get().clone());
    context.change(records, |context| {
        let machine = &mut *context.machine;
        if let Some(holders) =
            context.workspace.holders.as_mut().filter(|holders| holders.slot == slot(home))
        {
            holders.moves(machine.slots[slot(home)].as_list(), key.as_int(), &value);
        }
        machine.journal.store(&mut machine.slots, slot(home), &key, &value)
    })
}

pub extern "C" fn insert(
    context: &mut Context,
    home: usize,
    item: Pointer,
    records: usize,
) -> usize {
    let item = item.get().clone();
    context.change(records, |Context { machine, .. }| {
        machine.journal.insert(&mut machine.slots, slot(home), &item)
    })
}

pub extern "C" fn delete(
    context: &mut Context,
    home: usize,
    item: Pointer,
    records: usize,
) -> usize {
    let item = item.get().clone();
    context.change(records, |Context { machine, .. }| {
        machine.journal.delete(&mut machine.slots, slot(home), &item);
        Ok(())
    })
}

pub extern "C" fn rewind(context: &mut Context, mark: usize) -> usize {
    context.workspace.holders = None;
    context.machine.journal.rewind(&mut context.machine.slots, mark);
    1
}

/// Keeps the changes since the mark, and drops their records.
pub extern "C" fn commit(context: &mut Context, mark: usize) -> usize {
    context.machine.journal.forget(mark);
    1
}

pub extern "C" fn has_changed(context: &mut Context, homes: &Vec<Slot>, mark: usize) -> usize {
    usize::from(
        homes
            .iter()
            .rev()
            .any(|home| context.machine.journal.changed(&context.machine.slots, *home, mark)),
    )
}

/// Whether each of these slots equals the watched value with its index.
pub extern "C" fn is_watched(context: &mut Context, homes: &Vec<(usize, Slot)>) -> usize {
    usize::from(
        homes
            .iter()
            .rev()
            .all(|(index, home)| context.machine.slots[*home] == context.watched[*index]),
    )
}

/// 0 if a long `repeat` has come back to an earlier state.
pub extern "C" fn goes_on(
    context: &mut Context,
    homes: &Vec<Slot>,
    round: u64,
    site: usize,
) -> usize {
    context.attempt(|context| {
        let watch = context.workspace.repeats.entry(site).or_default();
        Ok(usize::from(!watch.has_returned(round, &context.machine.slots, homes)))
    })
}

/// Fills the slot with a list of the members at a place, and gives what `items` gives.
pub extern "C" fn holders(
    context: &mut Context,
    places: usize,
    place: Pointer,
    length: &mut usize,
    home: usize,
) -> usize {
    let (place, slots) = (place.get().clone(), &mut context.machine.slots);
    let index = context.workspace.holders_of(slot(places), slots[slot(places)].as_list());
    let Value::List(list) = &mut slots[slot(home)] else {
        slots[slot(home)] = Value::list([]);
        return holders(context, places, Pointer(&raw const place), length, home);
    };
    let list = std::sync::Arc::make_mut(list);
    list.clear();
    list.extend(index.at(&place).iter().map(|member| Value::Int((*member).into())));
    *length = list.len();
    list.as_ptr() as usize
}

pub extern "C" fn rewrite(
    context: &mut Context,
    home: usize,
    direction: Pointer,
    records: usize,
    rule: &Rewrite,
) -> usize {
    let direction = direction.get().as_point();
    context.change(records, |Context { machine, .. }| {
        let grid = rewrite::rewritten(machine.slots[slot(home)].as_grid(), direction, rule)?;
        grid.into_iter().for_each(|grid| machine.set(slot(home), grid.into()));
        Ok(())
    })
}

pub extern "C" fn settle(
    context: &mut Context,
    home: usize,
    direction: Pointer,
    records: usize,
    rule: &Rewrite,
) -> usize {
    let direction = direction.get().as_point();
    context.change(records, |Context { machine, .. }| {
        let grid = kernels::settled(machine.slots[slot(home)].as_grid(), direction, rule);
        machine.set(slot(home), grid.into());
        Ok(())
    })
}

/// Grows an endless grid to hold all that the stencil can change.
pub extern "C" fn cover(context: &mut Context, home: usize, stencil: &Stencil) -> usize {
    context.attempt(|context| {
        Ok(usize::from(kernels::cover(&mut context.machine.slots[slot(home)], stencil)?))
    })
}

pub extern "C" fn stencil(
    context: &mut Context,
    home: usize,
    stencil: &Stencil,
    records: usize,
) -> usize {
    context.change(records, |Context { machine, workspace, .. }| {
        let grid = workspace.planes.apply(stencil, machine.slots[slot(home)].as_grid());
        machine.set(slot(home), grid.into());
        Ok(())
    })
}

/// The bit of a set's item, which is given one if it is new. 0 if no bit is left; else one more.
pub extern "C" fn new_bit(context: &mut Context, item: usize) -> usize {
    context.workspace.universe.bit(item).map_or(0, |bit| bit + 1)
}

pub extern "C" fn to_mask(
    context: &mut Context,
    set: Pointer,
    mut words: Array<u64>,
    count: usize,
) -> usize {
    usize::from(context.workspace.universe.mask(set.get(), words.first(count)))
}

pub extern "C" fn from_mask(
    context: &mut Context,
    item: &Type,
    mut words: Array<u64>,
    count: usize,
    home: usize,
) -> usize {
    let set = context.workspace.universe.set(item, words.first(count));
    context.put(home, set)
}

/// The number of the value that a part of the state has now.
pub extern "C" fn intern(context: &mut Context, pool: usize, home: usize) -> usize {
    context.workspace.pools[pool].intern(&context.machine.slots[slot(home)])
}

pub extern "C" fn recall(context: &mut Context, pool: usize, home: usize, number: usize) -> usize {
    context.workspace.pools[pool].recall(number, &mut context.machine.slots[slot(home)]);
    1
}

/// Makes room for more records, and gives the address that `output` has moved to.
pub extern "C" fn grow_output(context: &mut Context, output: usize) -> usize {
    let buffer = &mut context.workspace.output;
    let written = output - buffer.as_ptr() as usize;
    context.attempt(|context| {
        let buffer = &mut context.workspace.output;
        buffer.resize(buffer.len() * 2 + 4096, 0);
        context.registers.output_end = buffer.as_mut_ptr_range().end as usize;
        context.registers.output = buffer.as_mut_ptr() as usize + written;
        Ok(context.registers.output)
    })
}
